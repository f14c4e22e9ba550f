"""A waterfall, made of stacked columns on an unseen base, so that every program draws it.

Its last series is an unseen line along the tops of the columns, which carries the labels and the name.
"""

import colorsys
import math
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from docpatch.charts import chart_elements, chart_style, chart_xml, data
from docpatch.charts.chart import Chart
from docpatch.charts.data import GENERAL, Column, Series, Value
from docpatch.charts.kinds import Kind
from docpatch.charts.number_text import formatted
from docpatch.charts.plots import Group
from docpatch.charts.series_editor import Editor
from docpatch.drawing import hues
from docpatch.drawing.fills import Paint
from docpatch.drawing.palette import Swatch
from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_COLUMNS = ("Base", "Total", "Increase", "Decrease", "Increase below zero", "Decrease below zero")
_ALWAYS = 4
MOST_STEPS = 200


class Waterfall(NamedTuple):
    name: str
    categories: Column
    values: Column
    """Each change, or each total."""
    totals: list[bool]

    @property
    def total_names(self) -> list[str]:
        return [
            data.text_of(name)
            for name, is_total in zip(self.categories.points, self.totals, strict=True)
            if is_total
        ]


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
        level = _rounded(number if flags[-1] else level + number)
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
    if tuple(map(data.name_of, columns)) != _COLUMNS[: len(columns)] or len(lengths) > 1 or lengths == {0}:
        return None
    numbers, flags = [], []
    for _, total, *changes in zip(*map(data.points_of, columns), strict=True):
        flags.append(total is not None)
        signed = (abs(float(amount or 0)) * (-1 if index % 2 else 1) for index, amount in enumerate(changes))
        numbers.append(_rounded(sum(signed) if total is None else float(total)))
    return Waterfall(
        data.name_of(line), line["categories"], line["values"]._replace(levels=(tuple(numbers),)), flags
    )


def write(edit: Edit, editor: Editor, wanted: Waterfall, *, labels: bool) -> None:
    """Into an empty chart, or one that `read` knows. Series that are there keep their formatting."""
    chart, count = editor.chart, len(wanted.totals)
    columns, tops = _columns(wanted)
    old = list(editor.old)
    bars, line = old[:-1][: len(columns)], old[-1] if old else editor.add(Group(Kind("line")), count, [])
    paints = _paints(editor)
    for index in range(len(bars), len(columns)):
        bars.append(editor.add(Group(Kind("column", stacked=True)), count, []))
        chart_style.put_fill(edit, bars[-1], paints[index])
        if index >= _ALWAYS and (color := chart_style.color_of(bars[index - 2])) is not None:
            chart_style.paint(edit, bars[-1], Kind("column"), color)
    if not old:
        chart_style.outline(edit, line, "none")
        edit.steps.put(line, chart_xml.make("marker", symbol="none"))
        chart_xml.put(edit, chart.plots[0], gapWidth=40)
    chart_xml.drop(edit, line.find(C.dLbls), "dLbl")
    editor.write(
        {
            element: {
                "name": data.named(name),
                "categories": wanted.categories,
                "values": wanted.values._replace(levels=(tuple(numbers),)),
            }
            for element, name, numbers in zip(
                (*bars, line), (*_COLUMNS[: len(bars)], wanted.name or "Value"), (*columns, tops), strict=True
            )
        }
    )
    if labels:
        _label(edit, line, wanted)
    seen = read(chart)
    edit.confirm(
        seen is not None
        and seen.totals == wanted.totals
        and all(
            math.isclose(float(a or 0), float(b or 0), abs_tol=1e-6, rel_tol=1e-6)
            for a, b in zip(seen.values.points, wanted.values.points, strict=True)
        ),
        "the waterfall has its steps",
    )


def _columns(wanted: Waterfall) -> tuple[list[list[Value]], list[Value]]:
    """The values of each of `_COLUMNS` that is needed, and the top of each step."""
    columns: list[list[Value]] = [[None] * len(wanted.totals) for _ in _COLUMNS]
    tops: list[Value] = []
    level = 0.0
    for index, (value, is_total) in enumerate(zip(wanted.values.points, wanted.totals, strict=True)):
        number = float(value or 0)
        start, level = (0.0, number) if is_total else (level, _rounded(level + number))
        low, high = sorted((start, level))
        tops.append(high)
        own = 2 + (number < 0)
        if is_total:
            columns[1][index] = number
        elif low < 0 < high:  # Office stacks what is above zero and what is below it apart.
            columns[own][index], columns[own + 2][index] = high, low
        else:
            columns[0][index], columns[own][index] = (low, abs(number)) if low >= 0 else (high, -abs(number))
    crosses_zero = any(value is not None for column in columns[_ALWAYS:] for value in column)
    return columns if crosses_zero else columns[:_ALWAYS], tops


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


def _label(edit: Edit, line: Element, wanted: Waterfall) -> None:
    holder = chart_elements.show_labels(edit, line, show=True)
    for index, (value, is_total) in enumerate(zip(wanted.values.points, wanted.totals, strict=True)):
        number = float(value or 0)
        label = edit.steps.add(holder, chart_xml.make("dLbl", idx=index, dLblPos="t"))
        chart_elements.set_content(edit, label, ["value"])
        sign = "\u2212" if number < 0 else "" if is_total else "+"
        chart_elements.set_text(
            edit, label, sign + formatted(abs(number), wanted.values.number_format or GENERAL)
        )
        # A typed label does not take the chart's text formatting in every program.
        for usual in line.getroottree().getroot().findall(f"{C.txPr}/{A.p}/{A.pPr}/{A.defRPr}"):
            for run in label.iter(A.r):
                own = xml.make(A.rPr, dict(usual.items()), *map(xml.clone, usual))
                edit.steps.put(run, own)


def _rounded(number: float) -> float:
    """Without the noise that sums of decimals gather."""
    return float(f"{number:.13g}")
