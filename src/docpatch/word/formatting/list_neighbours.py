"""What an item of a list takes from, or passes on to, the items around it."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from docpatch.package import order
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking
from docpatch.word.stories import neighbour

_FARTHEST = 400
_LONGEST_CLAUSE = 10


def around(edit: Edit, block: Element, *, after: bool) -> Iterator[Element]:
    """The paragraphs on one side of a block, nearest first."""
    found = neighbour(edit.package, block, after=after)
    while found is not None:
        if found.tag == W.p and not reader.is_deleted(found):
            yield found
        found = neighbour(edit.package, found, after=after)


def at_level(edit: Edit, model: WordModel, paragraph: Element, level: int) -> Element | None:
    """The nearest item with text that stands at a level of the list of a paragraph, or of its clause."""
    numbering = Numbering(model)
    above = chain([paragraph], islice(around(edit, paragraph, after=False), _LONGEST_CLAUSE))
    head = next((own for own in above if numbering.of(own) or model.styles.heading_level(own)), None)
    if head is None or (place := numbering.of(head)) is None:
        return None
    sides = (islice(around(edit, paragraph, after=side), _FARTHEST) for side in (False, True))
    for other in (paragraph, *(own for pair in zip_longest(*sides) for own in pair if own is not None)):
        if numbering.of(other) == place._replace(level=level) and reader.text_of(other):
            return other
    return None


def pass_on_restarts(edit: Edit, model: WordModel, going: Sequence[Element]) -> None:
    """Often only the first item of a restarted list names it. The next one takes over when that item goes."""
    numbering, doomed = Numbering(model), set(going)
    for paragraph in going:
        place = numbering.of(paragraph) if paragraph.find(f"{W.pPr}/{W.numPr}") is not None else None
        if place is None or reader.value(numbering.override(place), W.startOverride) is None:
            continue
        for other in islice(around(edit, paragraph, after=True), _FARTHEST):
            own = None if other in doomed else numbering.of(other)
            if own is None or numbering.definition(own.list_id) is not numbering.definition(place.list_id):
                continue
            if own.level == place.level and numbering.override(own) is None:
                with (
                    edit.steps.supporting(),
                    edit.steps.properties(other, "w:pPr/w:numPr", "w:pPr/w:ind", "w:pPr/w:pPrChange"),
                ):
                    _take_over(edit, order.ensure(other, W.pPr), order.ensure(paragraph, W.pPr))
            if own.level <= place.level:
                break


def _take_over(edit: Edit, properties: Element, first: Element) -> None:
    with tracking.changing(edit, properties):
        for own in list(tracking.recordable(first).iterchildren(W.numPr, W.ind)):
            if own.tag == W.numPr or properties.find(W.ind) is None:
                order.put(properties, own)
