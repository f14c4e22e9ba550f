"""The kinds of chart, and what each allows."""

from typing import Literal, NamedTuple

from docpatch.charts import chart_xml
from docpatch.package import xml
from docpatch.package.namespaces import local_name
from docpatch.package.xml import Element

Name = Literal["column", "bar", "line", "area", "pie", "doughnut", "scatter", "bubble", "radar"]
Stacked = bool | Literal["percent"]

COMBINABLE = ("column", "line", "area")
GROUPINGS: dict[Stacked, str] = {True: "stacked", "percent": "percentStacked"}

_AROUND = {"center": "ctr", "left": "l", "right": "r", "top": "t", "bottom": "b"}
_INSIDE = {"center": "ctr", "inside_end": "inEnd"}


class Kind(NamedTuple):
    name: str
    """One of `Name`, or one that is only read, such as "stock" or "column_3d"."""
    stacked: Stacked = False

    @property
    def flat(self) -> str:
        return self.name.removesuffix("_3d")

    @property
    def is_xy(self) -> bool:
        return self.name in ("scatter", "bubble")

    @property
    def is_round(self) -> bool:
        return self.flat in ("pie", "doughnut", "of_pie")

    @property
    def is_bars(self) -> bool:
        return self.flat in ("column", "bar")

    @property
    def is_lines(self) -> bool:
        """Whether a series is drawn as a line with markers, rather than filled."""
        return self.name in ("line", "scatter", "radar", "stock")

    @property
    def can_stack(self) -> bool:
        return self.flat in ("column", "bar", "line", "area")

    @property
    def label_positions(self) -> dict[str, str]:
        """Office repairs a chart whose labels are anywhere else."""
        if self.name in ("column", "bar"):
            return _INSIDE | {"inside_base": "inBase"} | ({} if self.stacked else {"outside_end": "outEnd"})
        if self.flat in ("pie", "of_pie"):
            return _INSIDE | {"outside_end": "outEnd", "best_fit": "bestFit"}
        return _AROUND if self.name in ("line", "scatter", "bubble", "stock") else {}


def of_plot(plot: Element) -> Kind:
    name = local_name(xml.tag_of(plot)).removesuffix("Chart").replace("3D", "_3d").replace("ofPie", "of_pie")
    if name.startswith("bar") and chart_xml.get(plot, "barDir") != "bar":
        name = name.replace("bar", "column")
    if chart_xml.get(plot, "radarStyle") == "filled":
        name = "filled_radar"
    return Kind(
        name,
        next((key for key, value in GROUPINGS.items() if value == chart_xml.get(plot, "grouping")), False),
    )


def of_series(element: Element) -> Kind:
    return of_plot(xml.parent_of(element))
