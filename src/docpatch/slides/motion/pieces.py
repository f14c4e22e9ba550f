"""The pieces in which a chart or SmartArt is brought in: its series, its categories or its nodes."""

from docpatch.charts import chart as charts
from docpatch.charts import data
from docpatch.drawing.part_copies import drawing_part
from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.namespaces import DSP, A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.motion import timing
from docpatch.slides.objects import shapes
from docpatch.slides.paragraphs import smartart

KINDS = ("series", "category", "node")
_MOST_PIECES = 200


def build(by: str) -> Element:
    """What a `p:bldGraphic` holds."""
    how = xml.make(A.bldDgm, {"bld": "one"}) if by == "node" else xml.make(A.bldChart, {"bld": by})
    return xml.make(P.bldSub, None, how)


def targets(package: Package, node: Node, by: str) -> list[Element]:
    """A `p:tgtEl` for each. A chart's axes and legend come first."""
    found: list[Element] = []
    if by == "node" and (part := smartart.data_part(package, node.part, node.element)):
        drawing = drawing_part(package, node.part, part)
        found = [
            xml.make(A.dgm, {"id": shape.get("modelId", "")})
            for shape in (package.xml(drawing).iter(DSP.sp) if drawing else ())
        ]
    elif by != "node" and (chart := charts.find(package, node)):
        count = (
            len(chart.series)
            if by == "series"
            else max(map(len, map(data.points_of, chart.read())), default=0)
        )
        # PowerPoint writes -3 for "none" and -4 for "all".
        steps = [
            (-3, -3, "gridLegend"),
            *((n, -4, by) if by == "series" else (-4, n, by) for n in range(count)),
        ]
        found = [
            xml.make(A.chart, {"seriesIdx": str(s), "categoryIdx": str(c), "bldStep": step})
            for s, c, step in steps
        ]
    if not found:
        raise DocpatchError(
            "INVALID_REQUEST",
            f"Only {'SmartArt with a stored drawing' if by == 'node' else 'a chart'} is animated by {by}.",
        )
    limits.require("The number of pieces to animate", len(found), _MOST_PIECES)
    made = [timing.target_of(shapes.id_of(node.element)) for _ in found]
    for target, piece in zip(made, found, strict=True):
        target[0].append(xml.make(P.graphicEl, None, piece))
    return made
