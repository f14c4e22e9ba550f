"""Footnotes and endnotes, each with the paragraph that refers to it."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.scope import within


def view(model: WordModel, targets: list[Node]) -> Listing:
    rows: list[Row] = []
    for kind in ("footnote", "endnote"):
        references = model.body.find(W(f"{kind}Reference"))
        holders = {reference.get(W.id): xml.ancestor(reference, W.p) for reference in references}
        for node in model.counted(kind):
            holder = holders.get(node.element.get(W.id))
            paragraph = None if holder is None else Node("paragraph", model.body.part, holder)
            if within(model, [node, paragraph or node], targets):
                rows.append({"at": node, "text": model.text(node), "paragraph": paragraph})
    return Listing(["at", "text", "paragraph"], rows)
