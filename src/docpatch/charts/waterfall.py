"""A waterfall, made of stacked columns on an unseen base, so that every program draws it.

Its last series is an unseen line along the tops of the columns, which carries the labels and the name.
"""

import colorsys
import math
from collections.abc import Collection
from itertools import islice

from docpatch.charts import chart_elements, chart_style, chart_xml, data, number_text, references
from docpatch.charts.chart import Chart
from docpatch.charts.data import Series
from docpatch.charts.kinds import Kind
from docpatch.charts.plots import Group
from docpatch.charts.references import Cell
from docpatch.charts.series_editor import Editor
from docpatch.charts.waterfall_sheet import COLUMNS, Waterfall, WaterfallStore, is_close, rounded
from docpatch.drawing import hues
from docpatch.drawing.fills import Paint
from docpatch.drawing.palette import Palette, Swatch
from docpatch.errors import DocpatchError
from docpatch.package import limits, order, xml
from docpatch.package.namespaces import A, C, Namespace
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

C15 = Namespace("c15")
_LABEL_EXTENSION = "{CE6537A1-D6FC-4f65-9D91-7224C49458BB}"
_RANGE_EXTENSION = "{02D57815-91ED-43cb-92C2-25804820EDAC}"
_BELOW_ZERO = 4
"""Where those columns start. Earlier releases left them out while they were empty."""
MOST_STEPS = 200


def of(series: Series, totals: Collection[str] | None) -> Waterfall:
    """By default the totals are the first value, any null, and a last value that equals the sum."""
    if "categories" not in series:
        raise DocpatchError("INVALID_REQUEST", 'Give the "categories".')
    names, given = list(map(data.text_of, data.points_of(series, "categories"))), data.points_of(series)
    limits.require("The number of steps in a waterfall", len(given), MOST_STEPS)
    if unknown := [name for name in totals or () if name not in names]:
        raise DocpatchError(
            "INVALID_REQUEST", f'"totals" names "{unknown[0][:100]}", which is no category.', valid=names
        )
    level, numbers, flags = 0.0, list[float](), list[bool]()
    for index, (name, value) in enumerate(zip(names, given, strict=True)):
        number = float(value) if isinstance(value, int | float) else level
        is_usual = not index or (index == len(given) - 1 and math.isclose(number, level))
        flags.append(value is None or (is_usual if totals is None else name in totals))
        numbers.append(number)
        level = rounded(number if flags[-1] else level + number)
    return Waterfall(
        data.name_of(series), series["categories"], series["values"]._replace(levels=(tuple(numbers),)), flags
    )


def read(chart: Chart) -> Waterfall | None:
    """None for any other chart."""
    if [plot.tag for plot in chart.plots] != [C.barChart, C.lineChart] or len(chart.series) not in (5, 7):
        return None
    *columns, line = chart.read()
    lengths = {
        len(data.points_of(one, role)) for one in (*columns, line) for role in ("categories", "values")
    }
    if tuple(map(data.name_of, columns)) != COLUMNS[: len(columns)] or len(lengths) > 1 or lengths == {0}:
        return None
    numbers, flags = [], []
    for _, total, *changes in zip(*map(data.points_of, columns), strict=True):
        flags.append(total is not None)
        signed = (abs(float(amount or 0)) * (-1 if index % 2 else 1) for index, amount in enumerate(changes))
        numbers.append(rounded(sum(signed) if total is None else float(total)))
    return Waterfall(
        data.name_of(line), line["categories"], line["values"]._replace(levels=(tuple(numbers),)), flags
    )


def write(
    edit: Edit, chart: Chart, wanted: Waterfall, *, labels: bool, embed: bool, palette: Palette | None = None
) -> None:
    """Into an empty chart, or one that `read` knows. Series that are there keep their formatting."""
    store = WaterfallStore(edit, chart, read(chart), wanted, embed=embed)
    editor, count = Editor(edit, chart, palette=palette, store=store), len(wanted.totals)
    old = list(editor.old)
    bars, line = old[:-1], old[-1] if old else editor.add(Group(Kind("line")), count, [])
    for index, paint in list(enumerate(_paints(editor)))[len(bars) :]:
        bars.append(editor.add(Group(Kind("column", stacked=True)), count, []))
        chart_style.put_fill(edit, bars[-1], paint)
        if index >= _BELOW_ZERO and (color := chart_style.color_of(bars[index - 2])) is not None:
            chart_style.paint(edit, bars[-1], Kind("column"), color)
    if not old:
        chart_style.outline(edit, line, "none")
        edit.steps.put(line, chart_xml.make("marker", symbol="none"))
        chart_xml.put(edit, chart.plots[0], gapWidth=40)
    chart_xml.drop(edit, line.find(C.dLbls), "dLbl")
    edit.steps.remove(*line.findall(f"{C.extLst}/{C.ext}[{C15.datalabelsRange}]"))
    names = (*COLUMNS, wanted.name or "Value")
    editor.write(
        {
            element: {"name": data.named(name), "categories": wanted.categories, "values": values}
            for element, name, values in zip((*bars, line), names, wanted.drawn(), strict=True)
        }
    )
    _put_label_range(edit, line, wanted, store.value_cells)
    if labels:
        show_labels(edit, line, wanted)
    seen = read(chart)
    edit.confirm(
        seen is not None
        and seen.totals == wanted.totals
        and all(map(is_close, seen.numbers, wanted.numbers)),
        "the waterfall has its steps",
    )


def show_labels(edit: Edit, line: Element, steps: Waterfall) -> None:
    """They show the cells of the steps' values, since the line's own values are the tops of the columns."""
    holder = chart_elements.show_labels(edit, line, show=True)
    has_range = line.find(f".//{C15.datalabelsRange}") is not None
    # Such a label does not take the chart's text formatting in every program.
    usual = line.getroottree().getroot().findall(f"{C.txPr}/{A.p}/{A.pPr}/{A.defRPr}")
    for index, text in enumerate(_label_texts(steps)):
        fonts = (xml.make(A.rPr, dict(each.items()), *map(xml.clone, each)) for each in usual)
        field = {"id": f"{{6B1F0C52-8E3A-4D79-A4C1-{index:012X}}}", "type": "CELLRANGE"}
        run = xml.make(
            A.fld if has_range else A.r, field if has_range else None, *fonts, xml.make(A.t, text=text)
        )
        label = chart_xml.make("dLbl", idx=index, dLblPos="t")
        order.ensure(label, C.tx).append(xml.make(C.rich, None, xml.make(A.bodyPr), xml.make(A.p, None, run)))
        chart_elements.set_content(edit, edit.steps.add(holder, label, text=text), ["value"])
        if has_range:
            _show_cells(edit, label)
    if has_range:
        chart_elements.set_content(edit, holder, [])
        _show_cells(edit, holder)


def trim_legend(edit: Edit, chart: Chart) -> None:
    """Leave only the entries for totals, increases and decreases, if the chart is a waterfall."""
    legend = chart.body.find(C.legend)
    if legend is not None and legend.find(C.legendEntry) is None and read(chart):
        for index in (0, *range(_BELOW_ZERO, len(chart.series))):
            edit.steps.add(
                legend,
                xml.make(
                    C.legendEntry,
                    None,
                    xml.make(C.idx, {"val": str(index)}),
                    xml.make(C.delete, {"val": "1"}),
                ),
            )


def _label_texts(steps: Waterfall) -> list[str]:
    return list(map(number_text.label, steps.numbers, steps.label_formats()))


def _put_label_range(edit: Edit, line: Element, steps: Waterfall, cells: list[Cell]) -> None:
    points = (
        xml.make(C.pt, {"idx": str(n)}, xml.make(C.v, text=text))
        for n, text in enumerate(_label_texts(steps))
    )
    cache = xml.make(C15.dlblRangeCache, None, xml.make(C.ptCount, {"val": str(len(cells))}), *points)
    shown = xml.make(C15.datalabelsRange, None, xml.make(C15.f, text=references.formula([cells])), cache)
    edit.steps.add(edit.steps.ensure(line, C.extLst), xml.make(C.ext, {"uri": _RANGE_EXTENSION}, shown))


def _show_cells(edit: Edit, labels: Element) -> None:
    extensions = edit.steps.ensure(labels, C.extLst)
    edit.steps.remove(*extensions.findall(f"{C.ext}[@uri='{_LABEL_EXTENSION}']"))
    switch = xml.make(C15.showDataLabelsRange, {"val": "1"})
    edit.steps.add(extensions, xml.make(C.ext, {"uri": _LABEL_EXTENSION}, switch))


def _paints(editor: Editor) -> list[str | Paint]:
    """Totals take the leading accent; rises the theme's nearest to green, and falls its nearest to red."""
    palette = editor.palette
    if palette.theme.color_scheme is None:
        return ["none", "4472C4", *["70AD47", "ED7D31"] * 2]
    total = palette.accent
    left = [
        each for each in islice(palette.accents(), 12) if math.dist(each.color[:3], total.color[:3]) > 0.33
    ] or [palette.text]

    def nearest_to(hue: float, among: list[Swatch]) -> Swatch:
        def distance(swatch: Swatch) -> float:
            own, _, saturation = colorsys.rgb_to_hls(*swatch.color[:3])
            return (
                min(abs(own - hue), 1 - abs(own - hue))
                + 0.3 * (saturation < 0.15)
                + 0.08 * bool(swatch.paint.brightness)
            )

        return min(among, key=distance, default=palette.text)

    # A fall in green would mislead.
    fall = nearest_to(
        0, [each for each in left if hues.is_grey(each.color) or not 0.2 < hues.hue(each.color) < 0.47]
    )
    rise = nearest_to(0.36, [each for each in left if math.dist(each.color[:3], fall.color[:3]) > 0.3])
    return ["none", total.paint, *[rise.paint, fall.paint] * 2]
