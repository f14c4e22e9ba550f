"""The fields of format_chart, and which parts take them."""

from typing import Annotated, Literal

from msgspec import Meta

from docpatch.charts.chart_elements import LabelContent, LegendPosition
from docpatch.charts.chart_operation import ChartOperation
from docpatch.charts.parts import Part
from docpatch.charts.requests import Number, NumberFormat, Trend
from docpatch.drawing import fills
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked, require_not_cleared
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Color, FontPoints

Position = Literal[
    "top",
    "bottom",
    "left",
    "right",
    "top_right",
    "center",
    "inside_end",
    "inside_base",
    "outside_end",
    "best_fit",
]
Clearable = Literal[
    "fill", "line", "number_format", "rotation", "min", "max", "major_unit", "minor_unit", "log_base"
]
Unit = Annotated[float, Meta(gt=0, le=1e300)]

_FONT = "bold italic size font color"
_PLOT = "gap_width overlap hole_size start_angle"
_POINT = "color fill line marker marker_size explosion"
_TAKES = {
    "chart": f"title legend labels blanks fill line {_FONT} {_PLOT}",
    "title": f"show text overlay rotation fill line {_FONT}",
    "legend": f"show position overlay fill line {_FONT}",
    "plot": f"fill line {_PLOT}",
    "table": f"show line {_FONT}",
    "axis": "show title labels min max major_unit minor_unit log_base reverse crosses ticks "
    f"number_format rotation line {_FONT}",
    "gridlines": "show line",
    "minor_gridlines": "show line",
    "series": f"labels smooth {_POINT} {_PLOT}",
    "point": _POINT,
    "labels": f"show content position number_format rotation fill line {_FONT}",
    "error_bars": "show error amount direction line",
    "trendline": "show trend amount equation forward line",
}


def invalid(message: str) -> DocpatchError:
    return DocpatchError("INVALID_REQUEST", message)


class ChartFormat(ChartOperation, kw_only=True):
    show: bool | None = None
    text: str | None = None
    marked: Marked | None = None
    title: Annotated[str, Meta(description='Of a chart or axis; "" removes it.')] | None = None
    legend: LegendPosition | None = None
    labels: bool | None = None
    position: Position | None = None
    content: Annotated[list[LabelContent], Meta(min_length=1)] | None = None
    overlay: bool | None = None
    bold: bool | None = None
    italic: bool | None = None
    size: FontPoints | None = None
    font: Annotated[str, Meta(min_length=1)] | None = None
    color: Annotated[Color, Meta(description="Of text, or of a series or point.")] | None = None
    rotation: Annotated[float, Meta(ge=-90, le=90)] | None = None
    fill: fills.AnyFill | None = None
    line: fills.AnyLine | None = None
    number_format: NumberFormat | None = None
    min: Number | None = None
    max: Number | None = None
    major_unit: Unit | None = None
    minor_unit: Unit | None = None
    log_base: Annotated[float, Meta(ge=2, le=1000)] | None = None
    reverse: bool | None = None
    crosses: (
        Annotated[Literal["auto", "min", "max"] | Number, Meta(description="Where on the other axis.")] | None
    ) = None
    ticks: Literal["none", "inside", "outside", "cross"] | None = None
    marker: Literal["none", "circle", "square", "diamond", "triangle", "x", "plus"] | None = None
    marker_size: Annotated[int, Meta(ge=2, le=72)] | None = None
    smooth: bool | None = None
    explosion: Annotated[float, Meta(ge=0, le=4, description="In radii.")] | None = None
    gap_width: Annotated[float, Meta(ge=0, le=5, description="In bar widths.")] | None = None
    overlap: Annotated[float, Meta(ge=-1, le=1)] | None = None
    hole_size: Annotated[float, Meta(ge=0.1, le=0.9)] | None = None
    start_angle: Annotated[int, Meta(ge=0, le=360)] | None = None
    blanks: Literal["gap", "zero", "span"] | None = None
    error: Literal["fixed", "percent", "deviation", "standard_error"] | None = None
    amount: Unit | None = None
    direction: Literal["both", "plus", "minus"] | None = None
    trend: Trend | None = None
    equation: Annotated[bool, Meta(description="Show it, with R².")] | None = None
    forward: Annotated[float, Meta(ge=0, le=1000, description="Periods to forecast.")] | None = None
    clear: tuple[Clearable, ...] = ()

    @property
    def given(self) -> set[str]:
        own = set(self.__struct_fields__) - {*Operation.__struct_fields__, "clear"}
        return {name for name in own if getattr(self, name) is not None}

    @property
    def changes_font(self) -> bool:
        return not self.given.isdisjoint(_FONT.split())

    def require_suited(self, part: Part) -> None:
        valid = _TAKES[part.name].split() + (
            ["text"] if part.name == "labels" and part.point is not None else []
        )
        asked = self.given | set(self.clear)
        if not asked:
            raise DocpatchError(
                "INVALID_REQUEST", f"Say what to change. This part takes: {', '.join(valid)}."
            )
        if wrong := sorted(asked.difference(valid)):
            takers = [name for name, fields in _TAKES.items() if wrong[0] in fields.split()]
            message = f'"{wrong[0]}" is for: {", ".join(takers)}. The target ({part.name}) takes: {", ".join(valid)}.'
            raise invalid(message)
        require_not_cleared(self.given, self.clear)
        if self.show is False and len(asked) > 1 and part.name != "axis":
            raise invalid('"show":false removes the part, so it takes nothing else.')

    def write_font(self, edit: Edit, font: Element, *, keeps_size: bool) -> None:
        """`font` is an `a:rPr` or an `a:defRPr`."""
        for name, switch in (("b", self.bold), ("i", self.italic)):
            if switch is not None:
                edit.steps.set(font, {name: str(int(switch))})
        if self.size is not None and not keeps_size:
            edit.steps.set(font, {"sz": str(round(self.size * 100))})
        for tag in (A.latin, A.ea, A.cs) if self.font else ():
            edit.steps.put(font, xml.make(tag, {"typeface": self.font or ""}))
        if self.color:
            edit.steps.put(font, fills.fill(edit.package, self.color))
