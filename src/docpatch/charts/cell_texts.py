"""Titles, labels and error bars can show cells of their own. New data must not leave those wrong."""

from docpatch.charts import chart_elements, formulas, series_cells
from docpatch.charts.chart import Chart
from docpatch.charts.workbook import Workbook
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element

_LABELS = '"labels":false on the series hides them, and "text" on a point\'s /labels types one.'
_ERROR_BARS = '"show":false on /error_bars removes them.'


def by_position(series: Element) -> bool:
    """Whether its labels or error bars are a list of their own, with an entry for each point."""
    return bool(_label_ranges(series) or _error_lists(series))


def require_unmoved(series: Element, moved: dict[int, int]) -> None:
    if by_position(series) and any(old != new for old, new in moved.items()):
        what, cure = ("labels", _LABELS) if _label_ranges(series) else ("error bars", _ERROR_BARS)
        raise _refusal(f"The chart's {what} come from cells that would stay behind their categories", cure)


def require_current(chart: Chart, book: Workbook) -> None:
    """Call it once the data is written. Only Office can calculate a formula, and it does so on Edit Data."""
    if not book.changed:
        return
    labels = [own for series in chart.series for own in _label_ranges(series)]
    shown = [
        *((own, "labels", _LABELS) for own in labels),
        *((own, "error bars", _ERROR_BARS) for series in chart.series for own in _error_lists(series)),
        *(
            (own, "title", '"text" types one.')
            for own in chart.root.iterfind(f".//{C.title}/{C.tx}/{C.strRef}")
        ),
    ]
    for reference, what, cure in shown:
        areas = series_cells.areas_of(book, reference.findtext("{*}f") or "")
        cells = [cell for area in areas for cell in area.cells()]
        wrong = formulas.outdated(book, cells) | book.changed.intersection(
            cells if reference in labels else ()
        )
        if wrong:
            raise _refusal(f"The chart's {what} would still show the old value of {min(wrong).name}", cure)


def _label_ranges(series: Element) -> list[Element]:
    return list(series.iter("{*}datalabelsRange")) if chart_elements.shows_cells(series) else []


def _error_lists(series: Element) -> list[Element]:
    """One value alone serves every point."""
    bars = (own for own in series.iterfind(C.errBars) if xml.attribute(own, C.errValType, "val") == "cust")
    lists = (
        each for own in bars for side in own.iterchildren(C.plus, C.minus) for each in xml.children(side)
    )
    return [each for each in lists if len(each.findall(f".//{C.pt}")) > 1]


def _refusal(reason: str, cure: str) -> DocpatchError:
    message = f"{reason}. Change the data in Office, or first send format_chart: {cure}"
    return DocpatchError("UNSUPPORTED_OPERATION", message)
