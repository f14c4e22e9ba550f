"""Writes the formatting of each part of a chart."""

from docpatch.charts import (
    axes,
    chart_elements,
    chart_style,
    chart_xml,
    kinds,
    label_colors,
    parts,
    trendlines,
    waterfall,
)
from docpatch.charts.chart import Chart
from docpatch.charts.format_fields import ChartFormat, invalid
from docpatch.charts.parts import Part
from docpatch.drawing import fills
from docpatch.drawing.colors import FILLS
from docpatch.package import order, xml
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_TICKS = {"none": "none", "inside": "in", "outside": "out", "cross": "cross"}
_ERRORS = {"fixed": "fixedVal", "percent": "percentage", "deviation": "stdDev", "standard_error": "stdErr"}
_CROSSES = {"auto": "autoZero", "min": "min", "max": "max"}


class Formatter:
    """Has a method for each name of a part."""

    def __init__(self, edit: Edit, chart: Chart, part: Part, wanted: ChartFormat) -> None:
        self._edit, self._chart, self._part, self._wanted = edit, chart, part, wanted

    def chart(self) -> None:
        chart, wanted = self._chart, self._wanted
        self._paint(chart.root)
        self._font(chart.root)
        self._titled(chart.body, wanted.title)
        if wanted.legend:
            chart_elements.set_legend(self._edit, chart, wanted.legend)
            waterfall.trim_legend(self._edit, chart)
        if wanted.blanks:
            self._put(chart.body, dispBlanksAs=wanted.blanks)
        self._show_labels(self._labelled())
        self._shape_plots(chart.plots)

    def title(self) -> None:
        owner, wanted = self._axis() if self._part.axis else self._chart.body, self._wanted
        self._titled(owner, "" if wanted.show is False else wanted.text)
        if (title := owner.find(C.title)) is not None:
            self._decorate(title)
        elif wanted.show is not False and wanted.text is None:
            raise invalid('There is no title yet. Give its "text".')

    def legend(self) -> None:
        body, position = self._chart.body, self._wanted.position
        if position and position not in chart_elements.LEGEND_POSITIONS:
            raise invalid(f"A legend stands at: {', '.join(chart_elements.LEGEND_POSITIONS)}.")
        if self._wanted.show is False or position or body.find(C.legend) is None:
            chart_elements.set_legend(
                self._edit, self._chart, "none" if self._wanted.show is False else position or "bottom"
            )
        waterfall.trim_legend(self._edit, self._chart)
        for legend in body.findall(C.legend):
            self._decorate(legend)
        self._confirm_shown(body, C.legend)

    def plot(self) -> None:
        self._paint(self._chart.area)
        self._shape_plots(self._chart.plots)

    def table(self) -> None:
        if not all(kind.can_stack or kind.name == "stock" for kind in map(kinds.of_plot, self._chart.plots)):
            raise invalid("Only column, bar, line and area charts can have a data table.")
        if (table := self._shown(self._chart.area, C.dTable)) is not None:
            if not len(table):
                chart_xml.put(
                    self._edit,
                    table,
                    showHorzBorder=True,
                    showVertBorder=True,
                    showOutline=True,
                    showKeys=True,
                )
                chart_style.outline(self._edit, table, chart_style.GRIDLINE)
            self._decorate(table)

    def axis(self) -> None:
        axis, wanted = self._axis(), self._wanted
        self._scale(axis)
        if wanted.show is not None:
            self._put(axis, delete=not wanted.show)
        if wanted.labels is not None:
            self._put(axis, tickLblPos="nextTo" if wanted.labels else "none")
        if wanted.ticks:
            self._put(axis, majorTickMark=_TICKS[wanted.ticks])
        if wanted.crosses is not None:
            self._cross(axis, wanted.crosses)
        self._titled(axis, wanted.title)
        self._decorate(axis)

    def gridlines(self, tag: str = C.majorGridlines) -> None:
        if (lines := self._shown(self._axis(), tag)) is not None:
            if not len(lines):
                chart_style.outline(self._edit, lines, chart_style.GRIDLINE)
            self._paint(lines)

    def minor_gridlines(self) -> None:
        self.gridlines(C.minorGridlines)

    def series(self) -> None:
        series, wanted = self._series(), self._wanted
        if wanted.smooth is not None:
            self._require_kind("smooth", kinds.of_series(series).name in ("line", "scatter"))
            self._put(series, smooth=wanted.smooth)
        self._mark(series, series)
        for point in series.findall(C.dPt) if kinds.of_series(series).is_round else ():
            self._mark(point, series)  # Each slice has formatting of its own, which would hide the series'.
        self._show_labels([series])
        self._shape_plots([xml.parent_of(series)])

    def point(self) -> None:
        series, index = self._series(), self._part.point or 0
        if (point := parts.for_point(series, C.dPt, index)) is None:
            point = chart_xml.make("dPt", idx=index)
            # A point's formatting replaces that of its series, so it starts as a copy.
            point.extend(map(xml.clone, series.iterchildren(C.invertIfNegative, C.marker, C.explosion)))
            point.extend(map(xml.clone, series.iterchildren(C.spPr)))
            parts.insert_by_index(self._edit, series, point)
        self._mark(point, series)

    def labels(self) -> None:
        for series in self._labelled():
            labels = (
                self._labels_of(series, show=self._wanted.show is not False)
                if self._part.point is None
                else self._label(series)
            )
            if self._wanted.show is not False:
                for each in (labels, *labels.findall(C.dLbl)):
                    self._fill_in_label(each, series)
            self._edit.confirm(
                chart_elements.are_shown(labels) != (self._wanted.show is False), "the labels show"
            )

    def error_bars(self) -> None:
        series, wanted = self._series(), self._wanted
        kind = kinds.of_series(series)
        self._require_kind("error bars", kind.name in ("column", "bar", "line", "area") or kind.is_xy)
        if (bars := self._shown(series, C.errBars)) is None:
            return
        if not len(bars):
            chart_xml.put(self._edit, bars, errBarType="both", errValType="stdErr", noEndCap=False)
            chart_xml.put(self._edit, bars, **({} if kind.is_bars else {"errDir": "y"}))
        if wanted.direction:
            self._put(bars, errBarType=wanted.direction)
        if wanted.error or wanted.amount is not None:
            error = wanted.error or next(
                (k for k in ("percent", "deviation") if _ERRORS[k] == chart_xml.get(bars, "errValType")),
                "fixed",
            )
            if (wanted.amount is None) != (error == "standard_error"):
                raise invalid(
                    'Error bars need an "amount", except those of the standard error, which take none.'
                )
            chart_xml.drop(self._edit, bars, "plus", "minus", "val")
            self._put(bars, errValType=_ERRORS[error], val=wanted.amount)
        self._paint(bars)

    def trendline(self) -> None:
        series, wanted = self._series(), self._wanted
        if wanted.show is False:
            self._shown(series, C.trendline)
            return
        line = trendlines.put(self._edit, series, wanted.trend, wanted.amount)
        self._put(line, dispEq=wanted.equation, dispRSqr=wanted.equation, forward=wanted.forward)
        self._paint(line)

    def keep_labels_readable(self) -> None:
        """After a change to where labels lie, or to what they lie on. A colour that was asked for stays."""
        wanted, name = self._wanted, self._part.name
        is_moved = (
            name == "labels" and not wanted.color and wanted.fill is None and (wanted.position or wanted.show)
        )
        is_repainted = name == "series" and (wanted.color or wanted.fill)
        if self._part.point is None and (is_moved or is_repainted or (wanted.labels and name != "axis")):
            palette = chart_style.palette_of(self._edit, self._chart.part)
            for series in self._chart.series if self._part.series is None else [self._series()]:
                label_colors.make_readable(self._edit, series, palette)

    def _axis(self) -> Element:
        return parts.require_axis(self._chart, self._part)

    def _series(self) -> Element:
        return parts.require_series(self._chart, self._part)

    def _put(self, parent: Element, **settings: chart_xml.Setting | None) -> None:
        for name, value in settings.items():
            if value is not None:
                chart_xml.put(self._edit, parent, **{name: value})
                stored = chart_xml.get(parent, name)
                self._edit.confirm(
                    value in (stored, chart_xml.number_in(stored)), f"the chart's {name} is set"
                )

    def _require_kind(self, what: str, fits: bool) -> None:
        if not fits:
            plots = self._chart.plots if self._part.series is None else [xml.parent_of(self._series())]
            raise invalid(
                f"A {' and '.join(kinds.of_plot(plot).name for plot in plots)} chart takes no {what}."
            )

    def _shown(self, parent: Element, tag: str) -> Element | None:
        if self._wanted.show is False:
            self._edit.steps.remove(*parent.iterchildren(tag))
        else:
            self._edit.steps.ensure(parent, tag)
        self._confirm_shown(parent, tag)
        return parent.find(tag)

    def _confirm_shown(self, parent: Element, tag: str) -> None:
        self._edit.confirm(
            (parent.find(tag) is None) == (self._wanted.show is False), "the part shows as asked"
        )

    def _titled(self, owner: Element, text: str | None) -> None:
        if text is not None:
            chart_elements.set_title(self._edit, owner, text)
            self._edit.confirm(chart_elements.title_of(owner) == text, "the title reads as asked")

    def _decorate(self, element: Element) -> None:
        wanted = self._wanted
        self._put(element, overlay=wanted.overlay)
        if wanted.number_format or "number_format" in wanted.clear:
            axes.set_number_format(self._edit, element, wanted.number_format)
        self._paint(element)
        self._font(element)

    def _paint(self, element: Element) -> None:
        wanted, old = self._wanted, element.find(C.spPr)
        self._edit.steps.drop(
            old, *(FILLS if "fill" in wanted.clear else ()), *([A.ln] if "line" in wanted.clear else ())
        )
        if wanted.fill is not None:
            chart_style.put_fill(self._edit, element, wanted.fill)
        if wanted.line is not None:
            chart_style.outline(self._edit, element, wanted.line)

    def _font(self, element: Element) -> None:
        """The font reaches all text inside, since Office states it again on each part and run."""
        wanted = self._wanted
        if not wanted.changes_font and wanted.rotation is None and "rotation" not in wanted.clear:
            return
        rich = element.find(f"{C.tx}/{C.rich}")
        if rich is None:
            chart_style.text_properties(self._edit, element)
        for paragraph in () if rich is None else rich.iterchildren(A.p):
            self._edit.steps.ensure(paragraph, A.pPr, A.defRPr)
            for run in paragraph.iterchildren(A.r):
                if run.find(A.rPr) is None:
                    self._edit.steps.add(run, xml.make(A.rPr))
        for frame in (*element.iterfind(f"{C.txPr}/{A.bodyPr}"), *element.iterfind(f"{C.tx}/*/{A.bodyPr}")):
            if wanted.rotation is not None:
                self._edit.steps.set(frame, {"rot": str(round(wanted.rotation * 60_000)), "vert": "horz"})
            elif "rotation" in wanted.clear:
                self._edit.steps.set(frame, {"rot": None})
        for font in list(element.iter(A.defRPr, A.rPr)) if wanted.changes_font else ():
            is_title = element.tag != C.title and xml.ancestor(font, C.title) is not None
            wanted.write_font(self._edit, font, keeps_size=is_title)

    def _scale(self, axis: Element) -> None:
        wanted = self._wanted
        numbers = {
            "min": "min",
            "max": "max",
            "log_base": "logBase",
            "major_unit": "majorUnit",
            "minor_unit": "minorUnit",
        }
        if axis.tag not in (C.valAx, C.dateAx) and (given := numbers.keys() & wanted.given):
            raise invalid(f'An axis of categories has no "{min(given)}". Target axis:value.')
        scaling = self._edit.steps.ensure(axis, C.scaling)
        if (
            wanted.log_base and chart_xml.get(scaling, "min") == "0"
        ):  # As bars have it, which no logarithm reaches.
            chart_xml.drop(self._edit, scaling, "min")
        for field, name in numbers.items():
            holder = axis if field.endswith("unit") else scaling
            chart_xml.drop(self._edit, holder, *([name] if field in wanted.clear else []))
            self._put(holder, **{name: getattr(wanted, field)})
        if wanted.reverse is not None:
            self._put(scaling, orientation="maxMin" if wanted.reverse else "minMax")
        if numbers.keys().isdisjoint(wanted.given):
            return
        low, high, base = (
            chart_xml.number_in(chart_xml.get(scaling, name)) for name in ("min", "max", "logBase")
        )
        major, minor = (chart_xml.number_in(chart_xml.get(axis, name)) for name in ("majorUnit", "minorUnit"))
        if low is not None and high is not None and low >= high:
            raise invalid(f'The axis would run from {low} to {high}. "min" must be below "max".')
        if base and any(bound is not None and bound <= 0 for bound in (low, high)):
            raise invalid('A logarithmic axis needs a "min" and "max" above 0.')
        if major and minor and minor > major:
            raise invalid('"minor_unit" cannot exceed "major_unit".')

    def _cross(self, axis: Element, where: str | float) -> None:
        if isinstance(where, str):
            self._put(axis, crosses=_CROSSES[where])
        else:
            self._put(axis, crossesAt=where)

    def _mark(self, element: Element, series: Element) -> None:
        """Format a series, or one of its points."""
        wanted, kind = self._wanted, kinds.of_series(series)
        if wanted.marker or wanted.marker_size:
            self._require_kind("markers", kind.is_lines)
            marker, color = self._edit.steps.ensure(element, C.marker), chart_style.color_of(series)
            self._put(marker, symbol=wanted.marker, size=wanted.marker_size)
            if marker.find(C.spPr) is None and color is not None:
                chart_style.paint(self._edit, element, kind, color)
        if wanted.explosion is not None:
            self._require_kind("explosion", kind.is_round)
            self._put(element, explosion=round(wanted.explosion * 100))
        if wanted.color and wanted.fill is not None and not kind.is_lines:
            raise invalid('Give "color" or "fill", not both.')
        if wanted.color:
            chart_style.paint(self._edit, element, kind, fills.color(self._edit.package, wanted.color))
        if kind.is_lines and wanted.fill is not None:
            chart_style.put_fill(self._edit, self._edit.steps.ensure(element, C.marker), wanted.fill)
        self._paint(element)

    def _show_labels(self, every: list[Element]) -> None:
        for series in every if self._wanted.labels is not None else ():
            self._require_kind("labels", kinds.of_series(series).flat != "surface")
            self._labels_of(series, show=bool(self._wanted.labels))

    def _labelled(self) -> list[Element]:
        """The series whose labels are meant. A waterfall's are all on its last."""
        if self._part.series is not None:
            return [self._series()]
        is_waterfall = (
            self._wanted.labels is not False
            and self._wanted.show is not False
            and waterfall.read(self._chart)
        )
        return self._chart.series[-1:] if is_waterfall else self._chart.series

    def _labels_of(self, series: Element, *, show: bool) -> Element:
        is_new = (
            show and series is self._chart.series[-1] and not chart_elements.are_shown(series.find(C.dLbls))
        )
        if is_new and (steps := waterfall.read(self._chart)):
            chart_xml.drop(self._edit, series.find(C.dLbls), "dLbl")
            waterfall.show_labels(self._edit, series, steps)
        return chart_elements.show_labels(self._edit, series, show=show)

    def _label(self, series: Element) -> Element:
        """One point's label, which starts as a copy of its series' settings."""
        labels, index = chart_elements.labels_of(self._edit, series), self._part.point or 0
        if (label := parts.for_point(labels, C.dLbl, index)) is None:
            label = chart_xml.make("dLbl", idx=index)
            shared = [
                c for c in xml.children(labels) if c.tag in order.ranks_of(C.dLbl) and c.tag != C.extLst
            ]
            label.extend(map(xml.clone, shared))
            parts.insert_by_index(self._edit, labels, label, shared)
        if self._wanted.show is False:
            self._edit.steps.remove(*(child for child in xml.children(label) if child.tag != C.idx))
            chart_xml.put(self._edit, label, delete=True)
        else:
            chart_elements.set_content(self._edit, label, chart_elements.content_of(label) or ["value"])
        return label

    def _fill_in_label(self, label: Element, series: Element) -> None:
        wanted, kind = self._wanted, kinds.of_series(series)
        self._require_kind("labels", kind.flat != "surface")
        if chart_xml.is_on(label, "delete"):
            return
        if wanted.content:
            self._require_kind('"percent" in its labels', "percent" not in wanted.content or kind.is_round)
            self._require_kind('"size" in its labels', "size" not in wanted.content or kind.name == "bubble")
            chart_elements.set_content(self._edit, label, wanted.content)
        if wanted.position:
            valid = kind.label_positions
            if wanted.position not in valid:
                name = ("stacked " if kind.stacked else "") + kind.name
                raise invalid(f"Labels of a {name} chart stand at: {', '.join(valid) or 'one place only'}.")
            self._put(label, dLblPos=valid[wanted.position])
        if wanted.text is not None:
            chart_elements.set_text(self._edit, label, wanted.text)
        self._decorate(label)

    def _shape_plots(self, plots: list[Element]) -> None:
        wanted = self._wanted
        for field, name, scale, fitting in (
            ("gap_width", "gapWidth", 100, (C.barChart, C.bar3DChart, C.ofPieChart)),
            ("overlap", "overlap", 100, (C.barChart,)),
            ("hole_size", "holeSize", 100, (C.doughnutChart,)),
            ("start_angle", "firstSliceAng", 1, (C.pieChart, C.doughnutChart)),
        ):
            if (value := getattr(wanted, field)) is not None:
                found = [plot for plot in plots if plot.tag in fitting]
                self._require_kind(f'"{field}"', bool(found))
                for plot in found:
                    self._put(plot, **{name: round(value * scale)})
