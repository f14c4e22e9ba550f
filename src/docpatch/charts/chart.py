"""Finds the chart part behind a frame, and makes sure that an edit reaches no other frame."""

import re
from typing import NamedTuple

from docpatch.charts import chart_xml, data
from docpatch.drawing.part_copies import PartCopier
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import C, R, qualified
from docpatch.package.order_table import PLOTS
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node

EXTENDED = qualified("cx:chart")


class Chart(NamedTuple):
    part: str
    root: Element

    @property
    def body(self) -> Element:
        return self.root.findall(C.chart)[0]

    @property
    def area(self) -> Element:
        return self.body.findall(C.plotArea)[0]

    @property
    def plots(self) -> list[Element]:
        return list(self.area.iterchildren(*map(C, PLOTS)))

    @property
    def series(self) -> list[Element]:
        """Plot by plot, as Office counts them."""
        return [
            element
            for plot in self.plots
            for element in sorted(
                plot.iterchildren(C.ser), key=lambda each: chart_xml.parse_int(each, "order")
            )
        ]

    @property
    def from_1904(self) -> bool:
        return chart_xml.is_on(self.root, "date1904")

    def read(self) -> list[data.Series]:
        return [data.read(element) for element in self.series]


def reference_in(element: Element) -> Element | None:
    """The `c:chart` or `cx:chart` of a slide's frame; in Word the node's element is that itself."""
    if element.tag in (C.chart, EXTENDED):
        return element
    return element.find("{*}graphic/{*}graphicData/{*}chart")


def part_of(package: Package, node: Node) -> str | None:
    reference = reference_in(node.element)
    return None if reference is None else package.target(node.part, reference.get(R.id))


def find(package: Package, node: Node) -> Chart | None:
    part = part_of(package, node)
    if part is None or package.xml(part).find(f"{C.chart}/{C.plotArea}") is None:
        return None
    return Chart(part, package.xml(part))


def require(package: Package, node: Node) -> Chart:
    if chart := find(package, node):
        return chart
    reference = reference_in(node.element)
    if reference is None:
        raise DocpatchError("INVALID_REQUEST", "The target is not a chart. The charts view lists them.")
    what = "This chart's content is missing from the file"
    if reference.tag == EXTENDED:
        what = (
            f"This {extended_kind(package, node)} chart is of Office 2016's kinds, which are kept, not edited"
        )
    raise DocpatchError(
        "UNSUPPORTED_OPERATION", f"{what}. Delete it and use add_chart, or change it in Office."
    )


def extended_kind(package: Package, node: Node) -> str:
    part = part_of(package, node)
    layout = xml.attribute(package.xml(part), ".//{*}series", "layoutId") if part else None
    return {"clusteredColumn": "histogram"}.get(layout or "", layout or "unknown")


def own(edit: Edit, node: Node) -> Chart:
    """The chart, for editing. A frame that shares its chart with another is first given a copy."""
    chart = require(edit.package, node)
    require_untracked(edit, chart.part)
    reference = reference_in(node.element)
    if reference is None or not is_shared(edit.package, chart.part):
        return chart
    part = PartCopier(edit).copy(chart.part)
    edit.steps.set(reference, {R.id: edit.steps.relate(node.part, "chart", part)})
    return Chart(part, edit.package.xml(part))


def require_untracked(edit: Edit, part: str) -> None:
    """A chart that this patch has added is one tracked insertion, whatever is then done inside it."""
    if edit.author is not None and edit.package.xml(part) in edit.package.places:
        message = 'Word cannot track changes to a chart. Send them in a patch with "track":false.'
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")


def is_shared(package: Package, part: str) -> bool:
    links = package.incoming.links_to(part)
    return sum(max(1, _frames(package, s, link.id)) if link.kind == "chart" else 1 for s, link in links) > 1


def link_workbook(edit: Edit, chart: Chart, workbook: str) -> None:
    id_ = edit.steps.relate(chart.part, "package", workbook)
    edit.steps.put(chart.root, xml.make(C.externalData, {R.id: id_}, xml.make(C.autoUpdate, {"val": "0"})))


def _frames(package: Package, source: str, id_: str) -> int:
    """A text box stores its content twice, and the second copy is no other frame."""
    pattern = rb"""[:<]chart\s[^<>]*:id\s*=\s*["']%s["']""" % re.escape(id_.encode())
    if len(re.findall(pattern, package.current(source))) < 2:
        return 1
    references = package.body.find(C.chart) if package.is_body(source) else package.xml(source).iter(C.chart)
    return sum(each.get(R.id) == id_ and not xml.in_fallback(each) for each in references)
