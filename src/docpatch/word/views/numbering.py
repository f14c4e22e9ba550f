"""Every list paragraph: its label, its list and level, and how that level counts."""

from functools import partial

from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word.formatting import numbering
from docpatch.word.formatting.numbering import Item, Numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_SHOWN = 40


def view(model: WordModel, targets: list[Node]) -> Listing:
    wanted = {span.paragraph.element for target in targets for span in model.spans(target)}
    lists = Numbering(model)
    rows = [
        partial(_row, model, lists, paragraph, item)
        for paragraph, item in numbering.items(model).items()
        if paragraph in wanted or not targets
    ]
    return Listing(
        ["at", "label", "level", "list", "text"], rows, more=["full", "format", "pattern", "start"]
    )


def _row(model: WordModel, lists: Numbering, paragraph: Element, item: Item) -> Row:
    level = lists.level(item.place)
    assert level is not None
    return {
        "at": Node("paragraph", model.story_of(paragraph).part, paragraph),
        "label": item.label,
        "level": item.place.level,
        "list": item.place.list_id,
        "text": excerpt(reader.text_of(paragraph), _SHOWN),
        "full": item.full,
        "format": level.format,
        "pattern": level.pattern,
        "start": level.start,
    }
