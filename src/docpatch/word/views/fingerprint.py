"""Counts, and digests that tell whether two files have the same text and the same structure."""

from docpatch.package.namespaces import W
from docpatch.protocol import element_counts
from docpatch.protocol.digests import digest
from docpatch.protocol.element_counts import tag
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import story_markup

_DIGITS = 16
_STRUCTURE = (
    W.p, W.tbl, W.tr, W.tc, W.gridSpan, W.vMerge, W.sdt, W.tag, W.sectPr, W.ilvl, W.hyperlink, W.drawing, W.pict,
    W.object, W.footnoteReference, W.endnoteReference, W.commentReference, W.fldSimple, W.fldChar, W.bookmarkStart,
)  # fmt: skip


def view(model: WordModel, targets: list[Node]) -> Listing:
    """One row a story or target. Rewording leaves `structure_digest` as it is."""
    nodes = targets or [*(story.node for story in model.stories()), *model.counted("comment")]
    rows = [
        {
            "at": "body" if node.kind == "body" else node,
            "text_digest": digest(model.text(node))[:_DIGITS],
            "structure_digest": digest(*(line for each in node.each for line in _structure(model, each)))[
                :_DIGITS
            ],
        }
        for node in nodes
    ]
    fields = ["at", "text_digest", "structure_digest"]
    summary = {field: digest(*(row[field] for row in rows))[:_DIGITS] for field in fields[1:]}
    return Listing(fields, rows, summary={"counts": counts(model), **summary})


def counts(model: WordModel) -> dict[str, int]:
    found = element_counts.count(
        story_markup(model.package),
        **{name: tag(name) for name in ("tbl", "pic", "imagedata", "fldSimple", "sdt", "bookmarkStart")},
        begin=rb"fldCharType=.begin",
        return_point=rb"name=._GoBack[\"']",
    )
    return {
        "paragraphs": len(model.body),
        "tables": found["tbl"],
        "images": found["pic"] + found["imagedata"],
        "fields": found["fldSimple"] + found["begin"],
        "comments": len(model.counted("comment")),
        "revisions": len(model.counted("revision")),
        "controls": found["sdt"],
        "headings": len(model.headings),
        "bookmarks": found["bookmarkStart"] - found["return_point"],
    }


def _structure(model: WordModel, node: Node) -> list[object]:
    if node.kind == "body":
        model.package.xml(node.part)
    return [
        (
            element.tag,
            len(list(element.iterancestors(W.tc, W.sdt))),
            model.styles.name(model.styles.of(element))
            if element.tag == W.p
            else element.get(W.name) or element.get(W.val),
        )
        for element in reader.own(node.element, *_STRUCTURE)
        if element.get(W.name) != "_GoBack"
    ]
