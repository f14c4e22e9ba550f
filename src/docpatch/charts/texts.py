"""The text of a chart and its parts: titles and labels, which text operations can edit, and the data."""

from collections.abc import Sequence

from docpatch.charts import chart as charts
from docpatch.charts import parts
from docpatch.drawing.paragraph import DrawingParagraph, text_of
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import A, C
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span, Step


class ChartParagraph(DrawingParagraph):
    def splice(self, edit: Edit, steps: Sequence[Step]) -> None:
        if steps and charts.is_shared(edit.package, self.part):
            message = 'Another frame shows the same chart. format_chart with "text" changes this one alone.'
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        super().splice(edit, steps)


def spans(package: Package, node: Node) -> list[Span]:
    chart = charts.find(package, node)
    element = None if chart is None else parts.element_of(chart, parts.of(node))
    if chart is None or element is None:
        return []
    return [Span.whole(ChartParagraph(chart.part, p)) for p in element.iterfind(f".//{C.rich}/{A.p}")]


def text(package: Package, node: Node) -> str:
    chart = charts.find(package, node)
    if chart is None:
        return ""
    element = parts.element_of(chart, parts.of(node))
    holders = (
        [] if element is None else [tx for tx in element.iter(C.tx) if tx.getparent() not in chart.series]
    )
    return "\n".join([*map(own_text, holders), *parts.data_lines(chart, parts.of(node))])


def own_text(holder: Element | None) -> str:
    """What a `c:tx` says, typed or taken from a cell."""
    if holder is None:
        return ""
    return "\n".join([*map(text_of, holder.iter(A.p)), *(leaf.text or "" for leaf in holder.iter(C.v))])
