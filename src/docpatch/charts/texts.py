"""The text of a chart and its parts: titles and labels, which text operations can edit, and the data."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Self

from lxml import etree

from docpatch.charts import categories, data, parts
from docpatch.charts import chart as charts
from docpatch.drawing.paragraph import DrawingParagraph
from docpatch.drawing.reader import text_of
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model, Node
from docpatch.text.content import RunFormat
from docpatch.text.model import FormatModel
from docpatch.text.paragraph import PlacedHunk, Span


class ChartParagraph(DrawingParagraph):
    """Its words and their formatting can change. A title as a whole is set by format_chart."""

    def splice(self, edit: Edit, placed_hunks: Sequence[PlacedHunk]) -> None:
        with self._editing(edit):
            super().splice(edit, placed_hunks)

    def format_runs(self, edit: Edit, start: int, end: int, wanted: RunFormat) -> None:
        with self._editing(edit):
            super().format_runs(edit, start, end, wanted)

    def add(self, edit: Edit, beside: Element, *, after: bool, style: str | None = None) -> Self:
        raise _refusal("A chart's text cannot gain a paragraph this way")

    def join(self, edit: Edit, following: Self) -> None:
        raise _refusal("A chart's paragraphs cannot be joined")

    def dissolve(self, edit: Edit) -> None:
        raise _refusal("A chart's text cannot lose a paragraph this way")

    def _split(self, edit: Edit, offset: int) -> Self:
        raise _refusal("A chart's paragraph cannot be split")

    @contextmanager
    def _editing(self, edit: Edit) -> Iterator[None]:
        """A tracked patch can change only a chart that it added, where no edit is a revision of its own."""
        if charts.is_shared(edit.package, self.part):
            raise _refusal("Another frame shows the same chart, and would change too")
        charts.require_untracked(edit, self.part)
        with edit.steps.as_author(None):
            yield


def spans(model: Model, node: Node) -> list[Span]:
    chart = charts.find(model.package, node)
    element = None if chart is None else parts.element_of(chart, parts.of(node))
    if chart is None or element is None:
        return []
    return [Span.whole(ChartParagraph(model, chart.part, p)) for p in element.iterfind(f".//{C.rich}/{A.p}")]


def text(model: FormatModel, node: Node) -> str:
    """A patch asks for it at each address and digest, and it may hold 200,000 values."""
    chart = charts.find(model.package, node)
    if chart is None:
        return ""
    digest = hashlib.sha256(etree.tostring(chart.root)).digest()
    if node not in model.chart_texts or model.chart_texts[node][0] != digest:
        model.chart_texts[node] = digest, _text(chart, node)
    return model.chart_texts[node][1]


def _text(chart: charts.Chart, node: Node) -> str:
    element = parts.element_of(chart, parts.of(node))
    series = set(chart.series)
    holders = [] if element is None else [tx for tx in element.iter(C.tx) if tx.getparent() not in series]
    return "\n".join([*map(own_text, holders), *parts.data_lines(chart, parts.of(node))])


def points(chart: charts.Chart) -> Iterator[str]:
    """Each as "East, Q3: 90", with a bubble's size after its value."""
    for one in chart.read():
        labels = categories.shown(one.get("categories"), from_1904=chart.from_1904)
        name, rows = data.name_of(one), zip_longest(labels, data.points_of(one), data.points_of(one, "sizes"))
        for number, (label, value, size) in enumerate([*rows] or [(None, None, None)], 1):
            category = categories.text_of(label)
            amount = (data.text_of(value) or "blank") + ("" if size is None else f" size {size}")
            yield f"{name}, {category or number}: {amount}"


def own_text(holder: Element | None) -> str:
    """What a `c:tx` says, typed or taken from a cell."""
    if holder is None:
        return ""
    return "\n".join([*map(text_of, holder.iter(A.p)), *(leaf.text or "" for leaf in holder.iter(C.v))])


def _refusal(reason: str) -> DocpatchError:
    return DocpatchError("UNSUPPORTED_OPERATION", f'{reason}. Use format_chart with "title" or "text".')
