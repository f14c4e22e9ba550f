"""Adding and deleting charts in a Word document."""

from typing import ClassVar, Literal

from docpatch.charts.new_chart import NewChart
from docpatch.package import xml
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.word.drawings import images, picture_frames, picture_runs
from docpatch.word.model import word_model
from docpatch.word.pages import text_area
from docpatch.word.revisions import tracking

_USUAL_WIDTH_EMU = 5_943_600
_USUAL_ASPECT = 12 / 7
_FONT_POINTS = 10


class AddChart(NewChart, tag="add_chart", kw_only=True):
    """Add a native chart with its own workbook, in a new paragraph after the target.

    It fits the column. With `x` or `y` it floats, measured from that paragraph.
    """

    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {
        "target": "p5#a3f9",
        "kind": "column",
        "categories": ["Q1", "Q2"],
        "series": [{"name": "Sales", "values": [4.2, 5.1]}],
    }

    position: Literal["after", "before"] = "after"

    def run(self, edit: Edit) -> Node:
        anchor = picture_runs.target_or_end(edit)
        paragraph = picture_runs.new_paragraph(edit, anchor, after=self.position == "after")
        room, (width, height) = text_area.size_emu(word_model(edit), paragraph), self.size_emu()
        width = width or min(room[0], _USUAL_WIDTH_EMU)
        size = width, height or max(1, min(room[1], round(width / _USUAL_ASPECT)))
        reference = self.build(edit, anchor.part, width, _FONT_POINTS)
        drawing = picture_frames.new_frame(edit, "Chart", reference, size)
        for label in drawing.iter("{*}docPr"):
            label.set("descr", self.description)
        picture_frames.arrange(edit, reference, None, self.position_emu())
        picture_runs.insert(edit, paragraph, drawing, at_end=True)
        picture_runs.make_room(edit, paragraph)
        return edit.created(Node("chart", anchor.part, reference))


class DeleteChart(Operation, tag="delete_chart", kw_only=True):
    """Delete a chart with its workbook. Its paragraph stays."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "chart1#41b0"}

    def run(self, edit: Edit) -> None:
        node = edit.target("chart")
        with picture_runs.deleting(edit, node):
            if (member := xml.ancestor(node.element, "{*}graphicFrame")) is None:
                picture_runs.delete(edit, images.leaf_of(node.element))
            else:
                tracking.require_direct(edit, "the deletion of a chart in a group")
                edit.steps.remove(member)
