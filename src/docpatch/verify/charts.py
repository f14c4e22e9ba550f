"""Checks a chart's typed text, and the data that it keeps to draw from, against the request."""

import re
from collections.abc import Hashable, Sequence

from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.claims import Cell, CellValue, ChartData, ChartText
from docpatch.verify.canonical import canonical
from docpatch.verify.difference import DifferenceError
from docpatch.verify.stream import Stream
from docpatch.verify.workbook_reader import cells_in, number

_AREA = re.compile(r"(?:'((?:[^']|'')+)'|([^'!,()]+))!([$A-Z\d:]+)")


def check(claim: ChartData | ChartText, twin: Element) -> None:
    _check_data(claim, twin) if isinstance(claim, ChartData) else _check_text(claim, twin)


def _check_text(claim: ChartText, twin: Element) -> None:
    body, paragraphs = claim.element, claim.element.findall(A.p)
    if [Stream([paragraph]).text for paragraph in paragraphs] != claim.text.split("\n"):
        raise DifferenceError(body, "the chart's text is not what the request said")
    of_paragraph, of_run = (
        [*map(canonical, twin.findall(path)[:1])] for path in (f"{A.p}/{A.pPr}", f"{A.p}/{A.r}/{A.rPr}")
    )
    if (
        (body.items(), _besides(body, A.p)) != (twin.items(), _besides(twin, A.p))
        or any(_besides(paragraph, A.r, A.br) != of_paragraph for paragraph in paragraphs)
        or any(_besides(run, A.t) != of_run for run in body.iter(A.r, A.br))
    ):
        raise DifferenceError(body, "the chart's text lost or changed its formatting")


def _besides(element: Element, *tags: str) -> list[Hashable]:
    return [canonical(child) for child in element.iterchildren("*") if child.tag not in tags]


def _check_data(claim: ChartData, twin: Element) -> None:
    element = claim.element
    if len(twin) or element.items() != twin.items():
        raise DifferenceError(element, "more changed than the chart's data")
    if sorted(_cells(element.findtext(f"*/{C.f}") or "")) != sorted(claim.cells):
        raise DifferenceError(element, "the chart refers to other cells than those that hold its data")
    cache = next(element.iter(C.numCache, C.strCache, C.multiLvlStrCache), None)
    if cache is None:
        is_right = [[leaf.text or "" for leaf in element]] == list(map(list, claim.levels))
    else:
        is_right = _holds(cache, claim)
    if not is_right:
        raise DifferenceError(element, "the chart's data is not what the request said")


def _holds(cache: Element, claim: ChartData) -> bool:
    holders = cache.findall(C.lvl)[::-1] or [cache]
    return (
        len(holders) == len(claim.levels)
        and (cache.tag == C.numCache) == (claim.number_format is not None)
        and cache.findtext(C.formatCode) == claim.number_format
        and [count.get("val") for count in cache.iterchildren(C.ptCount)] == [str(len(claim.levels[0]))]
        and all(map(_holds_level, holders, claim.levels))
    )


def _holds_level(holder: Element, level: Sequence[CellValue]) -> bool:
    points = list(holder.iterchildren(C.pt))
    wanted = [(index, value) for index, value in enumerate(level) if value is not None]
    return len(points) == len(wanted) and all(
        point.items() == [("idx", str(index))]
        and len(point) == 1
        and ((point[0].text or "") if isinstance(value, str) else number(point[0].text)) == value
        for point, (index, value) in zip(points, wanted, strict=True)
    )


def _cells(formula: str) -> list[Cell]:
    return [
        (plain or quoted.replace("''", "'"), row, column)
        for quoted, plain, area in _AREA.findall(formula)
        for rows, columns in [cells_in(area)]
        for row in rows
        for column in columns
    ]
