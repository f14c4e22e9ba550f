"""Font sizes that are relative to what each run has."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text import format_settings, selection
from docpatch.text.content import RunFormat
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span


def format_spans(edit: Edit, spans: Sequence[Span], wanted: RunFormat, change: str) -> None:
    """A slide's field that several of the spans reach into changes only once."""
    done: dict[Element, int] = {}
    for span in spans:
        start, end = span.paragraph.widened(span.start, span.end)
        start = max(start, done.get(span.paragraph.element, 0))
        if start < end or not span.text:
            format_span(edit, span._replace(start=start, end=end), wanted, change)
            done[span.paragraph.element] = end


def format_span(edit: Edit, span: Span, wanted: RunFormat, change: str) -> None:
    model, paragraph = format_model(edit), span.paragraph
    catalogue = model.catalogue
    # All sizes are read before any is written, since formatting text may format the paragraph's mark too.
    parts = [(part, values.get("size")) for part, values in selection.stretches(model, span)]
    textless = catalogue.textless(paragraph) if span.is_whole else []
    blanks = [(run, catalogue.run_values(paragraph, run).get("size")) for run in textless]
    if format_settings.settings(rest := replace(wanted, size=None), RunFormat):
        paragraph.format_runs(edit, span.start, span.end, rest)
    for size, group in groupby(parts, lambda pair: pair[1]):
        own = [part for part, _ in group]
        if size is None:
            edit.warn("SmartArt text that fits itself to its shape was left at that size.")
        else:
            paragraph.format_runs(edit, own[0].start, own[-1].end, RunFormat(size=_changed(size, change)))
    for run, size in blanks:
        if size is not None:
            catalogue.resize_textless(edit, paragraph, run, _changed(size, change))


def _changed(size: float, change: str) -> float:
    if change.endswith("%"):
        size = round(size * float(change[:-1]) / 50) / 2
    else:
        size += float(change.removesuffix("pt"))
    return min(1638, max(1, size))
