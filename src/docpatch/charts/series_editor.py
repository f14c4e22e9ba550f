"""Adds and removes a chart's series and points, and keeps all that counts them in step."""

from collections.abc import Sequence
from functools import cached_property

from docpatch.charts import (
    axes,
    bounds,
    cell_texts,
    chart_elements,
    chart_style,
    chart_xml,
    data,
    kinds,
    label_colors,
    parts,
    plots,
    requests,
)
from docpatch.charts import points as point_moves
from docpatch.charts.chart import Chart
from docpatch.charts.data import Series
from docpatch.charts.data_writer import Store
from docpatch.charts.plots import Group
from docpatch.drawing.palette import Palette
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_FIXED_SIZE = ("wMode", "hMode", "w", "h")
_SHARED_FORMATTING = (
    C.spPr,
    C.invertIfNegative,
    C.marker,
    C.explosion,
    C.dLbls,
    C.smooth,
    C.shape,
    C.bubble3D,
)


class Editor:
    """One change to a chart's data: `add` any new series, then `write` them all."""

    def __init__(
        self,
        edit: Edit,
        chart: Chart,
        *,
        embed: bool = False,
        palette: Palette | None = None,
        store: Store | None = None,
    ) -> None:
        self.edit, self.chart, self._palette = edit, chart, palette
        self._store = store or Store(edit, chart, embed=embed)
        self.old = self._store.old
        self._had_text_as_x, self._was_hidden = plots.has_text_as_x(chart), plots.hidden_by_pie(chart)
        self._axes = set(axes.named(chart).values())
        self._primary = next(iter(axes.groups(chart)), [])

    @cached_property
    def palette(self) -> Palette:
        return self._palette or chart_style.palette_of(self.edit, self.chart.part)

    @property
    def last_group(self) -> Group:
        if not self.chart.plots:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "This chart has no plot. Make a new one with add_chart."
            )
        plot = xml.parent_of([*self.old][-1]) if self.old else self.chart.plots[-1]
        return Group(kinds.of_plot(plot), axes.is_secondary(self.chart, plot))

    def add(self, group: Group, points: int, staying: Sequence[Element]) -> Element:
        """A series formatted like the last of its plot, in a colour that none of those `staying` has."""
        package, chart = self.edit.package, self.chart
        every = list(chart.area.iter("{*}ser"))  # Filtered series keep their numbers too.
        numbers = {
            name: max((chart_xml.parse_int(e, name) for e in every), default=-1) + 1
            for name in ("idx", "order")
        }
        element, color = (
            chart_xml.make("ser", **numbers),
            chart_style.free_color(package, list(staying), self.palette),
        )
        plots.add(self.edit, chart, element, group)
        like = next(element.itersiblings(C.ser, preceding=True), None)
        if like is None:
            over = (
                chart_style.line_color(package, list(staying), self.palette)
                if group.kind.is_lines and self.palette.theme.color_scheme is not None
                else None
            )
            chart_style.dress(
                self.edit, element, group.kind, color if over is None else over, points, self.palette
            )
            return element
        shared = list(like.iterchildren(*_SHARED_FORMATTING))
        self.edit.steps.insert([*map(xml.clone, shared)], into=element, copy_of=shared)
        chart_xml.drop(self.edit, element.find(C.dLbls), "dLbl", "extLst")
        if group.kind.is_round:
            for point in like.iterchildren(C.dPt):
                chart_xml.drop(self.edit, self.edit.steps.add(element, xml.clone(point)), "extLst")
        elif group.kind.flat not in ("stock", "surface"):
            color.extend(
                xml.clone(a)
                for old in [chart_style.color_of(like)]
                if old is not None
                for a in old.iterfind("{*}alpha")
            )
            chart_style.paint(self.edit, element, group.kind, color)
            label_colors.make_readable(self.edit, element, self.palette)
        return element

    def write(
        self, wanted: dict[Element, Series], *, transposed: bool = False, keeps_points: bool = False
    ) -> None:
        """Series that `wanted` lacks are removed. Within each plot, the others come in its order.

        A point's formatting follows its category, unless the categories were merely renamed: `keeps_points`.
        """
        chart = self.chart
        requests.require_size(len(wanted), sum(len(data.points_of(one)) for one in wanted.values()))
        if list(wanted) != list(self.old):
            self._rearrange(list(wanted))
        self._store.write({element: wanted[element] for element in chart.series}, transposed=transposed)
        for element, one in wanted.items():
            is_by_place = keeps_points or transposed or element not in self.old or data.is_xy(element)
            if not is_by_place and (moved := point_moves.moves(self.old[element], one)) is not None:
                cell_texts.require_unmoved(element, moved)
                point_moves.follow(self.edit, element, moved, len(data.points_of(one)))
            self._fit_points(element, len(data.points_of(one)))
        for axis in axes.misfits(chart) if self._categories_changed(wanted) else ():
            axes.retag(self.edit, axis, C.catAx)
        for element in (element for element in wanted if element not in self.old):
            chart_style.spell_out_colors(self.edit, element)
        self._format_new_axes(wanted)
        bounds.make_room(self.edit, self.old, wanted)
        plots.require_drawn(chart, had_text_as_x=self._had_text_as_x, was_hidden=self._was_hidden)
        if 0 < len(self.old) < len(wanted) and chart.body.find(C.legend) is None:
            self._add_legend()

    def _format_new_axes(self, wanted: dict[Element, Series]) -> None:
        """Not every program takes an axis's number format from its data."""
        for element, one in reversed(wanted.items()):
            pair, code = (
                axes.of_plot(xml.parent_of(element)),
                one["values"].number_format if "values" in one else None,
            )
            is_new = pair and pair[1] not in self._axes and kinds.of_series(element).stacked != "percent"
            if is_new and code != data.GENERAL:
                axes.set_number_format(self.edit, pair[1], code)

    def _categories_changed(self, wanted: dict[Element, Series]) -> bool:
        return any(
            one.get("categories") != self.old.get(e, {}).get("categories") for e, one in wanted.items()
        )

    def _rearrange(self, wanted: list[Element]) -> None:
        chart = self.chart
        self.edit.steps.remove(*(element for element in self.old if element not in wanted))
        for plot in chart.plots:
            own = [element for element in wanted if element.getparent() is plot]
            if plot.tag == C.stockChart and own and len(own) not in (3, 4):
                raise DocpatchError(
                    "INVALID_REQUEST", "A stock chart takes three or four series: open, high, low, close."
                )
            numbers, present = sorted(chart_xml.parse_int(each, "order") for each in own), plot.findall(C.ser)
            for element, number in zip(own, numbers, strict=True):
                if chart_xml.get(element, "order") != str(number):
                    chart_xml.put(self.edit, element, order=number)
                if own != present:
                    chart_xml.move_last(self.edit, element, plot)
        plots.drop_empty(self.edit, chart, self._primary)
        self._renumber_legend()
        for layout in chart.body.findall(f"{C.legend}/{C.layout}/{C.manualLayout}"):
            if len(wanted) > len(self.old):  # A legend of a fixed size would leave the new series out.
                chart_xml.drop(self.edit, layout, *_FIXED_SIZE)

    def _renumber_legend(self) -> None:
        """A legend's entries are counted by position. In a pie they stand for points."""
        legend, old, new = self.chart.body.find(C.legend), list(self.old), self.chart.series
        if legend is None or legend.find(C.legendEntry) is None or kinds.of_series(new[0]).is_round:
            return
        for entry in legend.findall(C.legendEntry):
            index = chart_xml.parse_int(entry, "idx")
            if index < len(old) and old[index] not in new:
                self.edit.steps.remove(entry)
                continue
            position = new.index(old[index]) if index < len(old) else index + len(new) - len(old)
            for number in entry.iterchildren(C.idx):
                self.edit.steps.set(number, {"val": str(position)})

    def _fit_points(self, element: Element, count: int) -> None:
        before = len(data.points_of(self.old.get(element, {})))
        # Slices that have a colour of their own keep theirs, and each new one gets another.
        points = [*element.iterchildren(C.dPt), *element.iterfind(f"{C.dLbls}/{C.dLbl}")]
        self.edit.steps.remove(*(point for point in points if chart_xml.parse_int(point, "idx") >= count))
        slices = element.findall(C.dPt)
        if kinds.of_series(element).is_round and 0 < before == len(slices) < count:
            bare = sorted(set(range(count)) - {chart_xml.parse_int(each, "idx") for each in slices})
            for index, place in enumerate(bare, before):
                point = chart_xml.put(self.edit, xml.clone(slices[-1]), idx=place)
                chart_xml.drop(self.edit, point, "explosion", "extLst")
                chart_style.put_fill(self.edit, point, chart_style.accent(index, self.palette))
                parts.insert_by_index(self.edit, element, point)
        if 0 < before < count and cell_texts.by_position(element):
            self.edit.warn(
                "The chart's labels or error bars come from cells, which have none for new points."
            )

    def _add_legend(self) -> None:
        """One series needs no legend, but a reader must be able to tell several apart."""
        chart = self.chart
        is_named = any("series" in chart_elements.content_of(own) for own in chart.area.iter(C.dLbls))
        if is_named or chart.area.find(C.dTable) is not None:
            return
        if len(self.old) == 1 and chart.area.find(f"{C.layout}/{C.manualLayout}") is None:
            chart_elements.set_legend(self.edit, chart, "bottom")
        else:  # Its author left the legend out, or left no room for one.
            self.edit.warn("The chart has several series and no legend. format_chart can add one.")
