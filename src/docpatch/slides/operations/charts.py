"""Adding a chart to a slide."""

from typing import ClassVar

from docpatch.charts.new_chart import NewChart
from docpatch.package.namespaces import URIS
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.design import readability
from docpatch.slides.model import slides_model
from docpatch.slides.objects import insertion, shapes

_ROOMY_EMU = 560 * EMU_PER_PIXEL


class AddChart(NewChart, tag="add_chart", kw_only=True):
    """Add a native chart with its own workbook, in the theme's colours.

    The target is a slide or an empty placeholder. Without `x` and `y` it takes a free placeholder or free space.
    """

    example: ClassVar = {
        "target": "s3#9f2c",
        "kind": "column",
        "categories": ["Q1", "Q2"],
        "series": [{"name": "Sales", "values": [4.2, 5.1]}],
    }

    def run(self, edit: Edit) -> Node:
        spot = insertion.spot(edit, self, role="chart")
        palette = readability.palette(slides_model(edit), spot.page.part, spot.box)
        reference = self.build(
            edit, spot.page.part, spot.box.width, 14 if spot.box.width >= _ROOMY_EMU else 12, palette
        )
        frame = insertion.graphic_frame(URIS["c"], reference)
        shapes.properties(frame).set("descr", self.description)
        return insertion.add(edit, spot, frame, "Chart")
