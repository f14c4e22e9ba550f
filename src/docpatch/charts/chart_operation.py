"""What the operations on an existing chart have in common."""

from docpatch.charts import chart as charts
from docpatch.charts import parts
from docpatch.charts.chart import Chart
from docpatch.charts.parts import Part
from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation


class ChartOperation(Operation, kw_only=True):
    def open(self, edit: Edit, *names: str) -> tuple[Chart, Part]:
        """The targeted chart, ready for editing, and the part, which must be one of `names` if any are given."""
        target = edit.target()
        part, frame = parts.of(target), parts.frame(target)
        if target.members or charts.reference_in(target.element) is None:
            message = f"{edit.model.path(target)} is not a chart. The charts view lists them."
            raise DocpatchError("INVALID_REQUEST", message)
        if names and part.name not in names:
            example = edit.model.path(frame) + ("" if "chart" in names else "/series1")
            raise DocpatchError(
                "INVALID_REQUEST", f"{self.op()} acts on a {' or '.join(names)}, such as {example}."
            )
        edit.changing(frame)
        edit.steps.touch(frame.element)
        return charts.own(edit, frame), part
