"""Applies hunks to one paragraph: by plain splices, or through its atoms where marks could be misplaced."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress

from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.model import Typed, format_model
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.splice_plan import InFieldError, MarksNeededError, plan
from docpatch.text.words import tokens

_Changes = Sequence[tuple[Span, Sequence[Hunk]]]

_FEW_BREAKS = 16


def apply_hunks(edit: Edit, changes: _Changes, *, states_formatting: bool = False) -> list[Paragraph]:
    """Apply hunks to spans of one paragraph, splitting it at each new newline. Returns all its pieces."""
    paragraph = changes[0][0].paragraph
    breaks, growth = [], 0
    for span, hunks in changes:
        for hunk in hunks:
            lines = hunk.text.split("\n")
            offset = span.start + hunk.start + growth
            breaks += [offset := offset + len(line) for line in lines[:-1]]
            growth += sum(map(len, lines)) - (hunk.end - hunk.start)
    changes = [change for change in changes if change[1]]
    is_plain = all(_is_plain(*change) for change in changes)
    if edit.is_interactive:
        place = (edit.position, edit.optional_target, paragraph.node)
        format_model(edit).typed += [Typed(*place, s.text, hunks, states_formatting) for s, hunks in changes]
        if not is_plain or _may_leave_a_note(changes):
            from docpatch.text import moved_words

            moved_words.note_plain_changes(edit, changes)
    if is_plain or not _place_marks(edit, changes, states_formatting):
        unbroken = (
            (span, [h._replace(text=h.text.replace("\n", "")) for h in hunks]) for span, hunks in changes
        )
        paragraph.splice(edit, [placed for span, hunks in unbroken for placed in plan(span, hunks)])
    return split_at(edit, paragraph, breaks)


def require_editable(edit: Edit, span: Span, hunks: Sequence[Hunk]) -> None:
    """Raises `InFieldError` if the hunks change a field's result, rather than move or delete the field."""
    try:
        plan(span, hunks)
    except InFieldError:
        from docpatch.text import placement, thing_places

        with suppress(thing_places.DoubtError):
            placement.place(format_model(edit), [(span, hunks)])


def _is_plain(span: Span, hunks: Sequence[Hunk]) -> bool:
    """Whether nothing near the hunks could be misplaced. Between several, words may have moved."""
    if not span.paragraph.text or (span.within is not None and not span.text):
        return True
    start, end = span.start, span.end
    if start == end:
        start, end = start - 1, end + 1
    elif len(hunks) == 1:
        start, end = max(start, start + hunks[0].start - 2), min(end, start + hunks[0].end + 2)
    return span.paragraph.is_plain(start, end, len(hunks))


def _may_leave_a_note(changes: _Changes) -> bool:
    """Whether several words go from a paragraph that has a note, which may be on their sentence."""
    gone = (span.text[hunk.start : hunk.end] for span, hunks in changes for hunk in hunks)
    notes = changes[0][0].paragraph.element.iter(W.footnoteReference, W.endnoteReference) if changes else ()
    return any(True for _ in notes) and len(tokens(" ".join(gone))) > 1


def _place_marks(edit: Edit, changes: _Changes, states_formatting: bool) -> bool:
    """Returns False, having done nothing, if they are in doubt and nobody can be asked."""
    from docpatch.text import atom_writer, placement, thing_places

    try:
        reading, atoms = placement.place(format_model(edit), changes, states_formatting=states_formatting)
    except thing_places.DoubtError:
        if edit.is_interactive:
            raise MarksNeededError(changes[0][0].paragraph.node) from None
        return False
    atom_writer.write(edit, [reading], [[atom for atom in atoms if atom.text != "\n"]])
    return True


def split_at(edit: Edit, paragraph: Paragraph, breaks: Sequence[int]) -> list[Paragraph]:
    """Each split reads its whole paragraph, so one with many breaks is halved first."""
    middle = bisect_right(breaks, breaks[len(breaks) // 2]) if len(breaks) > _FEW_BREAKS else len(breaks)
    if middle == len(breaks):
        return [paragraph, *reversed([paragraph.split(edit, offset) for offset in reversed(breaks)])]
    *before, offset = breaks[:middle]
    rest = split_at(edit, paragraph.split(edit, offset), [own - offset for own in breaks[middle:]])
    return split_at(edit, paragraph, before) + rest
