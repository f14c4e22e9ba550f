"""Counts, risks, and the headings with their list numbers."""

from functools import partial

from docpatch.package import risks
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word import protection
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel

_LONGEST = 80  # A contract's headings may be whole clauses.


def view(model: WordModel, targets: list[Node]) -> Listing:
    story = model.body
    within = {span.paragraph.element for target in targets for span in model.spans(target)}
    indexes = [
        i for i in model.headings if story.texts[i].strip() and (not targets or story.paragraph(i) in within)
    ]
    places = numbering.Numbering(model)
    labels = numbering.labels(model) if any(places.of(story.paragraph(index)) for index in indexes) else {}

    def row(index: int) -> Row:
        element = story.paragraph(index)
        node = Node("paragraph", story.part, element)
        return {
            "at": node,
            "text": excerpt(story.texts[index], _LONGEST),
            "level": model.headings[index],
            "label": labels.get(element),
        }

    return Listing(
        ["at", "text", "level", "label"], (partial(row, index) for index in indexes), summary=summary(model)
    )


def summary(model: WordModel) -> Row:
    counts = {"paragraphs": len(model.body), "tables": model.body.table_count}
    series = ("image", "chart", "control", "form_field", "comment", "footnote", "endnote", "section")
    counts |= {f"{name}s": len(model.counted(name)) for name in series}
    tracked = protection.is_tracking(model)
    counts["revisions"] = (
        len(model.counted("revision")) if tracked or b"Change " in model.package.blocks.data else 0
    )
    found: list[str] = [
        *risks.scan(model.package),
        *(["protection"] if protection.restriction(model) else []),
    ]
    summary = {"counts": {name: count for name, count in counts.items() if count}, "risks": found}
    return summary | ({"tracked": True} if tracked else {})
