"""Changes the case or the width of letters. Each keeps its formatting."""

import re
from collections.abc import Sequence

from docpatch.protocol.edit import Edit
from docpatch.text.content import RunFormat
from docpatch.text.hunk_writer import apply_hunks
from docpatch.text.paragraph import Span
from docpatch.text.splice_plan import InFieldError, plan
from docpatch.text.words import difference

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_MINOR = re.compile("a|an|and|as|at|but|by|for|in|nor|of|on|or|the|to|vs|with")
_TO_FULL = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
_WIDTHS = {"full_width": _TO_FULL, "half_width": {full: half for half, full in _TO_FULL.items()}}


def change(edit: Edit, spans: Sequence[Span], case: str) -> None:
    for span in reversed(spans):  # A change may lengthen the text, as ß becomes SS.
        edits = []
        for (start, end), new in _changed_words(span.text, case):
            start, end = span.start + start, span.start + end
            for piece in list(span.paragraph.pieces_in(start, end)):
                first, last = max(piece.start, start), min(piece.end, end)
                part, offset = Span(span.paragraph, first, last), first - start
                is_last = last == end
                hunks = difference(
                    part.text, new[offset:] if is_last else new[offset : offset + last - first]
                )
                try:
                    plan(part, hunks)
                    edits.append((part, hunks))
                except InFieldError:
                    if case == "upper":  # Office would overwrite the letters, but keeps their formatting.
                        span.paragraph.format_runs(edit, first, last, RunFormat(all_caps=True))
                    else:
                        edit.warn("The results of fields were left as they are.")
        if edits:
            apply_hunks(edit, edits)


def _changed_words(text: str, case: str) -> list[tuple[tuple[int, int], str]]:
    """Title and sentence case keep "NASA" and "iPhone", unless all the text is in capitals."""
    if case in _WIDTHS:
        each = ((own.span(), own[0], own[0].translate(_WIDTHS[case])) for own in re.finditer(".", text))
        return [(span, new) for span, old, new in each if new != old]
    found, end, is_shouted = [], 0, text.isupper()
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
