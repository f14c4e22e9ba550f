"""A tag such as `<fn2 of="p4"/>` moves its thing from the paragraph of one operation to that of another.

The things are copied before the first operation runs, so the order of the two does not matter.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from docpatch.errors import DocpatchError
from docpatch.protocol import tags
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.tags import Tag, invalid
from docpatch.text import bookmark_places, marked_text
from docpatch.text.marks import Loan, Mark
from docpatch.text.model import format_model
from docpatch.text.paragraph import Paragraph

_REPEATABLE = ("formatting", "link")


def prepare(edit: Edit, operations: Sequence[Operation]) -> None:
    """A fault in a tag is left for its operation to report."""
    model, wanted = format_model(edit), dict[str, set[str]]()
    for marked in (own for operation in operations for own in operation.marked_texts()):
        with suppress(DocpatchError):
            for tag in _tags_in(marked):
                wanted.setdefault(tag.of or "", set()).add(tag.name)
    read = {}
    for address in wanted:
        with suppress(DocpatchError):
            spans = model.spans(model.resolve(address))
            read[address] = marked_text.readings(model, [span.paragraph for span in spans])
    for address, readings in read.items():
        for reading in readings:
            reading.lend_formatting(edit)
        for name in sorted(wanted[address]):
            if len(holders := [reading for reading in readings if name in reading.marks]) != 1:
                continue
            reading, mark = holders[0], holders[0].marks[name]
            if mark.is_fixed:
                continue
            extents = bookmark_places.extents(reading.markup.with_bookmarks(reading.items))
            bookmarks = [b for b, own in extents.items() if [reading.atoms[n].thing for n in own] == [mark]]
            for own in (mark, *bookmarks) if mark.kind != "formatting" else ():
                reading.markup.lend(edit, own)
                model.borrowed_markup.add(own.first)
            model.loans[address, name] = Loan(reading, mark, bookmarks)


def take(edit: Edit, tag: Tag, paragraph: Paragraph) -> Loan:
    if (loan := format_model(edit).loans.get((tag.of or "", tag.name))) is None:
        raise invalid(
            f'"{tag.of}" is no paragraph with a <{tag.name}> that can move. Read it with --view marked.'
        )
    mark = loan.mark
    if mark.kind not in _REPEATABLE:
        if loan.taker not in (None, paragraph):
            raise invalid(f"<{tag.name}> stands twice, but there is only one {mark.kind}.")
        if mark.paragraph.part != paragraph.part:
            raise invalid(
                f"a {mark.kind} cannot move to another slide, or between the body, headers and notes."
            )
    loan.taker = paragraph
    for node, name, own in loan.relationships:
        node.set(name, edit.steps.relate(paragraph.part, own.kind, own.target, external=own.external))
    return loan


def settle(edit: Edit) -> None:
    """After the last operation, each thing must have left its old place."""
    for (address, name), loan in format_model(edit).loans.items():
        if loan.mark.kind not in _REPEATABLE and not all(
            _has_left(edit, loan, m) for m in (loan.mark, *loan.bookmarks)
        ):
            raise invalid(
                f"<{name}> would stand twice, but there is only one {loan.mark.kind}. "
                f"Take it out of {address} in the same patch."
            )


def _has_left(edit: Edit, loan: Loan, mark: Mark) -> bool:
    paragraph = mark.paragraph
    is_edited = paragraph.element in edit.rewritten or not edit.is_there(paragraph.node)
    with edit.steps.supporting():
        return loan.taker is not None and is_edited and loan.reading.markup.withdraw(edit, mark)


def _tags_in(marked: str) -> Iterator[Tag]:
    for part in (part for line in tags.lines(marked) for part in line):
        yield from (tag for tag in (*part.around, part.tag) if tag and tag.of)
