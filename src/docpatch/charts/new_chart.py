"""A new chart with its workbook, for either format to put in a frame."""

import posixpath
from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from docpatch.charts import (
    axes,
    bounds,
    chart_elements,
    chart_style,
    data,
    kinds,
    label_colors,
    label_room,
    plots,
    requests,
    source_range,
    trendlines,
    waterfall,
)
from docpatch.charts.chart import Chart
from docpatch.charts.data import Series
from docpatch.charts.kinds import Kind
from docpatch.charts.plots import Group
from docpatch.charts.requests import Categories, DateFormat, NewSeries
from docpatch.charts.series_editor import Editor
from docpatch.drawing import fills
from docpatch.drawing.palette import GOOD_CONTRAST, Palette
from docpatch.drawing.placement import Placement
from docpatch.drawing.theme import theme_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import URIS, A, C, R
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import EMU_PER_POINT, THEME_SLOTS

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
_EMPTY = """<c:chartSpace xmlns:a="{a}" xmlns:r="{r}"><c:date1904 val="0"/><c:roundedCorners val="0"/><c:chart>
    <c:autoTitleDeleted val="1"/><c:plotArea><c:layout/><c:spPr><a:noFill/></c:spPr></c:plotArea>
    <c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart>
    <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr></c:chartSpace>"""


class NewChart(Placement, kw_only=True):
    risk = "medium_high"

    kind: Literal[kinds.Name, "waterfall"]
    categories: Categories | None = None
    series: Annotated[list[NewSeries], Meta(max_length=requests.MOST_SERIES)] = field(default_factory=list)
    source: Annotated[requests.Source, Meta(description="In place of categories and series.")] | None = None
    totals: requests.Totals | None = None
    stacked: kinds.Stacked = False
    title: str | None = None
    legend: (
        Annotated[chart_elements.LegendPosition, Meta(description="By default only where needed.")] | None
    ) = None
    labels: (
        Annotated[bool, Meta(description="Values on the points; by default on pies and waterfalls.")] | None
    ) = None
    category_title: str | None = None
    value_title: str | None = None
    date_format: DateFormat | None = None
    alt: str | None = None

    @property
    def description(self) -> str:
        """What a screen reader says of the chart."""
        usual = f"{self.kind.capitalize()} chart" + (f": {self.title}" if self.title else "")
        return usual if self.alt is None else self.alt

    def build(
        self, edit: Edit, host: str, width_emu: int, font_points: float, palette: Palette | None = None
    ) -> Element:
        """Add the parts, and give the `c:chart` that a frame in the part `host` shows them by."""
        if (self.source is None) != bool(self.series) or (self.source and self.categories):
            raise DocpatchError("INVALID_REQUEST", 'Give "categories" and "series", or a "source".')
        if self.source is not None:
            table = source_range.read(edit, self.source)
            filled = replace(
                self,
                source=None,
                categories=table.categories,
                series=table.series,
                date_format=self.date_format or table.date_format,
            )
            return filled.build(edit, host, width_emu, font_points, palette)
        palette = palette or Palette(theme_of(edit.package, host))
        groups = self._groups()
        shared = requests.categories_of(self.categories, {}, self.date_format, from_1904=False)
        series = [
            requests.series_of(request, shared, {"name": data.named(f"Series {number}")}, group.kind)
            for number, (request, group) in enumerate(zip(self.series, groups, strict=True), 1)
        ]
        self._require_suitable(series, groups[0].kind)
        root = xml.fragment(_EMPTY.format_map(URIS))
        pattern = posixpath.join(posixpath.dirname(edit.package.main), "charts/chart{}.xml")
        chart = Chart(edit.steps.add_part(pattern, root, _CONTENT_TYPE), root)
        font = chart_style.text_properties(edit, root)
        edit.steps.set(font, {"sz": str(round(font_points * 100))})
        is_soft = palette.contrast(palette.swatch("tx1", 0.25).color) >= GOOD_CONTRAST
        edit.steps.put(font, fills.fill(edit.package, chart_style.TEXT if is_soft else palette.text.paint))
        elements: dict[int, Element] = {}
        if self.kind == "waterfall":
            steps = waterfall.of(series[0], self.totals)
            waterfall.write(edit, chart, steps, labels=self.labels is not False, embed=True, palette=palette)
        else:
            editor = Editor(edit, chart, embed=True, palette=palette)
            for index in sorted(range(len(series)), key=lambda index: groups[index].secondary):
                elements[index] = editor.add(
                    groups[index], len(self.series[index].values), [*elements.values()]
                )
            editor.write({elements[index]: one for index, one in enumerate(series)})
        for index, element in elements.items():
            if self.series[index].trendline:
                trendlines.put(edit, element, self.series[index].trendline)
            if self.kind == "pie" if self.labels is None else self.labels:
                chart_elements.show_labels(edit, element, show=True)
                label_colors.make_readable(edit, element, palette)
        self._furnish(edit, chart, groups[0].kind, series)
        label_room.make(edit, chart, width_emu / EMU_PER_POINT, font_points)
        if (
            self.kind == "waterfall"
        ):  # It needs no fixed bound, which would cut off a fall below zero on Edit Data.
            waterfall.trim_legend(edit, chart)
        else:
            bounds.start_bars_at_zero(edit, chart)
        for color in (
            root.findall(f".//{A.ln}//{A.schemeClr}[@val='tx1']") if palette.text.name in THEME_SLOTS else ()
        ):
            edit.steps.set(color, {"val": palette.text.name})  # Rules follow the text onto a dark ground.
        chart_style.spell_out_colors(edit, root)
        return xml.make(C.chart, {R.id: edit.steps.relate(host, "chart", chart.part)})

    def _groups(self) -> list[Group]:
        if self.kind == "waterfall":
            first = self.series[0]
            if len(self.series) > 1 or self.stacked or first.kind or first.secondary or first.trendline:
                raise DocpatchError(
                    "INVALID_REQUEST", "A waterfall takes one plain series: its totals and changes."
                )
            return [Group(Kind("column"))]
        if self.totals is not None:
            raise DocpatchError("INVALID_REQUEST", '"totals" is for a waterfall.')
        names = [series.kind or self.kind for series in self.series]
        groups = [
            Group(
                Kind(name, self.stacked if name == self.kind and not series.secondary else False),
                bool(series.secondary),
            )
            for name, series in zip(names, self.series, strict=True)
        ]
        plots.require_possible(groups)
        return groups

    def _require_suitable(self, series: list[Series], kind: Kind) -> None:
        problem = None
        if kind.name == "pie" and len(series) > 1:
            problem = "A pie shows one series. Use a doughnut or stacked columns for several."
        elif kind.is_round and (self.category_title or self.value_title):
            problem = f"A {kind.name} chart has no axes to title."
        elif not all("categories" in one for one in series):
            problem = 'Give each series its "x".' if kind.is_xy else 'Give the "categories".'
        elif kind.is_xy and any(one["categories"].number_format is None for one in series):
            problem = (
                f"A {kind.name} chart takes numbers or dates as its categories. For text, use a line chart."
            )
        if problem:
            raise DocpatchError("INVALID_REQUEST", problem)

    def _furnish(self, edit: Edit, chart: Chart, kind: Kind, series: list[Series]) -> None:
        chart_elements.set_title(edit, chart.body, self.title or "")
        chart_elements.set_legend(
            edit, chart, self.legend or ("bottom" if len(series) > 1 or kind.is_round else "none")
        )
        named = axes.named(chart)
        for name in ("category", "category2") if self.date_format else ():
            if name in named:
                axes.retag(edit, named[name], C.valAx if kind.is_xy else C.dateAx)
                axes.set_number_format(edit, named[name], self.date_format)
        for name, title in (("category", self.category_title), ("value", self.value_title)):
            if title:
                chart_elements.set_title(edit, named[name], title)
