"""What both formats' fields share: the forms of a date, and putting a field's first result in place."""

from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.hunk_writer import apply_hunks
from docpatch.text.paragraph import Span

DATE_PICTURES = {"short": "M/d/yyyy", "long": "MMMM d, yyyy", "day_first": "d MMMM yyyy", "iso": "yyyy-MM-dd"}


def today(edit: Edit, date_format: str) -> str:
    """In English. Office writes it anew, in the text's language, when the file is opened."""
    from datetime import date

    from babel.dates import format_date

    return format_date(date.fromisoformat(edit.local_time[:10]), DATE_PICTURES[date_format], locale="en")


def write_result(edit: Edit, span: Span, result: str) -> Span:
    """Type the result over a span, so that it takes the formatting that any new text would."""
    if span.text != result:
        apply_hunks(edit, [(span, [Hunk(0, len(span.text), result)])])
    return Span(span.paragraph, span.start, span.start + len(result))
