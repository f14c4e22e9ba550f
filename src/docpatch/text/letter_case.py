"""Changes the case or the width of letters. Each keeps its formatting."""

import re
from collections.abc import Sequence

from docpatch.package.fields import name_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.text.content import RunFormat
from docpatch.text.hunk_writer import apply_hunks
from docpatch.text.model import FormatModel, format_model
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.splice_plan import InFieldError
from docpatch.text.stream import Enclosure, Piece
from docpatch.text.words import difference

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_MINOR = re.compile("a|an|and|as|at|but|by|for|in|nor|of|on|or|the|to|vs|with")
_TO_FULL = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
_WIDTHS = {"full_width": _TO_FULL, "half_width": {full: half for half, full in _TO_FULL.items()}}


def change(edit: Edit, spans: Sequence[Span], case: str) -> None:
    for span in reversed(spans):  # A change may lengthen the text, as ß becomes SS.
        paragraph, edits = span.paragraph, []
        results: dict[Enclosure, list[Piece]] = {}
        for piece in paragraph.pieces:
            if field := _field_of(piece):
                results.setdefault(field, []).append(piece)
        in_fields: dict[Enclosure | None, list[Hunk]] = {}
        for (start, end), new in _changed_words(span.text, case, is_shouted=_is_shouted(span)):
            start, end = span.start + start, span.start + end
            for piece in paragraph.pieces_in(start, end):
                first, last = max(piece.start, start), min(piece.end, end)
                part = Span(paragraph, first, last)
                text = new[first - start : None if last == end else last - start]
                if field := _field_of(piece):
                    in_fields.setdefault(field, []).append(Hunk(first, last, text))
                else:
                    edits.append((part, difference(part.text, text)))
        for field, pieces in results.items():
            result = Span(paragraph, pieces[0].start, pieces[-1].end)
            if result.start < span.end and span.start < result.end:
                _change_field(edit, span, field, result, in_fields.get(field, []), case)
        if edits:
            apply_hunks(edit, edits)


def _field_of(piece: Piece) -> Enclosure | None:
    return next((own for own in piece.enclosures if own.kind == "field"), None)


def _is_shouted(span: Span) -> bool:
    """Whether all that was typed is in capitals. A field shows its own through formatting."""
    typed = (own for own in span.paragraph.pieces_in(span.start, span.end) if not _field_of(own))
    text = "".join(own.text[max(span.start - own.start, 0) : span.end - own.start] for own in typed)
    return (text.strip() or span.text).isupper()


def _change_field(
    edit: Edit, span: Span, field: Enclosure, result: Span, hunks: list[Hunk], case: str
) -> None:
    """Office would overwrite the letters of a result, but keeps its formatting and obeys the field's switches.

    The text keeps its length.
    """
    model, paragraph = format_model(edit), span.paragraph
    start, end = max(span.start, result.start), min(span.end, result.end)
    if case == "upper":
        if hunks:
            paragraph.format_runs(edit, start, end, RunFormat(all_caps=True))
        return
    if case not in _WIDTHS and _alone_has_capitals(model, paragraph, paragraph.piece_at(start)):
        paragraph.format_runs(edit, start, end, RunFormat(all_caps=False))
    wanted = [spliced(paragraph.text[: result.end], hunks)[result.start :]]
    if case == "title" and (start, end) == (result.start, result.end):  # Word's switch knows no minor words.
        wanted.append(_WORD.sub(lambda word: word[0][:1].upper() + word[0][1:], wanted[0]))
    if wanted[0] == result.text or model.switch_field_case(edit, result, field, wanted):
        return
    if name_of(field.source) in ("TOC", "REF"):
        edit.warn("Contents and references follow the text that they repeat. Change the case there.")
    elif case not in ("title", "sentence") or result.text.isupper():  # Else its capitals are those of names.
        raise InFieldError(field)


def _alone_has_capitals(model: FormatModel, paragraph: Paragraph, result: Piece) -> bool:
    """Whether a result is formatted in capitals, as "upper" leaves it, and the typed text is not."""

    def has_capitals(piece: Piece) -> bool:
        return bool(model.catalogue.run_values(paragraph, piece.run).get("all_caps"))

    return has_capitals(result) and not any(has_capitals(p) for p in paragraph.pieces if not _field_of(p))


def _changed_words(text: str, case: str, *, is_shouted: bool) -> list[tuple[tuple[int, int], str]]:
    """Title and sentence case keep "NASA" and "iPhone", unless all the text is in capitals."""
    if case in _WIDTHS:
        each = ((own.span(), own[0], own[0].translate(_WIDTHS[case])) for own in re.finditer(".", text))
        return [(span, new) for span, old, new in each if new != old]
    found, end = [], 0
    words = list(_WORD.finditer(text))
    for match in words:
        word, is_first = match[0], not end or bool(re.search(r"[.!?]\s", text[end : match.start()]))
        if case in ("upper", "lower"):
            new = word.upper() if case == "upper" else word.lower()
        elif not is_shouted and (word[1:] != word[1:].lower() or re.fullmatch("I(['’].+)?", word)):
            new = word
        elif is_first or (case == "title" and (match is words[-1] or not _MINOR.fullmatch(word.lower()))):
            new = word.capitalize()
        else:
            new = word.lower()
        found += [(match.span(), new)] * (new != word)
        end = match.end()
    return found
