"""Footnotes and endnotes, each with the paragraph that refers to it."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.scope import within


def view(model: WordModel, targets: list[Node]) -> Listing:
    paragraphs: dict[Node, Node | None] = {}
    for kind in ("footnote", "endnote"):
        references = model.body.find(W(f"{kind}Reference"))
        holders = {reference.get(W.id): xml.ancestor(reference, W.p) for reference in references}
        for note in model.counted(kind):
            holder = holders.get(note.element.get(W.id))
            paragraphs[note] = None if holder is None else Node("paragraph", model.body.part, holder)
    wanted = set(within(model, [*paragraphs, *filter(None, paragraphs.values())], targets))
    rows = (
        {"at": note, "text": model.text(note), "paragraph": paragraph}
        for note, paragraph in paragraphs.items()
        if note in wanted or paragraph in wanted
    )
    return Listing(["at", "text", "paragraph"], rows)
