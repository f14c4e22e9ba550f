"""Works out a table cell's formula, such as SUM(ABOVE) or AVERAGE(B2:B9)."""

import math
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.tables import figures
from docpatch.word.paragraphs import reader
from docpatch.word.table import grid

FORMULA = re.compile(
    r"(?i)\s*=?\s*(SUM|AVERAGE|COUNT|MIN|MAX|PRODUCT)\((ABOVE|BELOW|LEFT|RIGHT|([A-Z])(\d{1,5})[:,]([A-Z])(\d{1,5}))\)"
    r'\s*(?:\\#\s*"?([^"#0\\]*)(#,##0|0)(?:\.(0+))?([^"#0\\;]*?)"?\s*)?(?:\\\* MERGEFORMAT\s*)?'
)
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": math.fsum, "AVERAGE": lambda own: math.fsum(own) / len(own), "COUNT": len, "MIN": min, "MAX": max,
    "PRODUCT": math.prod,
}  # fmt: skip


def result(place: Element, instruction: str) -> str | None:
    """None if the formula is of another kind, stands in no cell, or finds no number."""
    found, cell = FORMULA.fullmatch(instruction), xml.ancestor(place, W.tc)
    if found is None or cell is None:
        return None
    texts = [
        " ".join(map(reader.text_of, reader.paragraphs_in(own)))
        for own in _cells(cell, found)
        if own is not cell
    ]
    if not (numbers := [number for number in figures.numbers(texts) if number is not None]):
        return None
    if not abs(value := _FUNCTIONS[found[1].upper()](numbers)) < 1e18:
        return None
    places, is_grouped = len(found[9] or "") if found[8] else 2, "," in (found[8] or "".join(texts))
    rounded = Decimal(f"{value:.15g}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    text = f"{abs(rounded):{',' * is_grouped}f}"
    if not found[8] and not any(re.search(r"\.\d\d", own) for own in texts):
        text = text.rstrip("0").rstrip(".")
    return "-" * (rounded < 0) + (found[7] or "") + text + (found[10] or "")


def _cells(cell: Element, found: re.Match[str]) -> list[Element]:
    row, side = grid.row_of(cell), found[2].upper()
    rows = [
        own for own in grid.rows(grid.table_of(cell)) if own is row or own.find(f"{W.trPr}/{W.del_}") is None
    ]
    if side in ("LEFT", "RIGHT"):
        cells = [own.element for own in grid.cells(row)]
        return cells[: cells.index(cell)] if side == "LEFT" else cells[cells.index(cell) :]
    if side in ("ABOVE", "BELOW"):
        chosen = rows[: rows.index(row)] if side == "ABOVE" else rows[rows.index(row) :]
        chosen = [own for own in chosen if not reader.is_on(own.find(f"{W.trPr}/{W.tblHeader}"))]
        return [own.element for each in chosen if (own := grid.cell_at(each, grid.placed(cell).column))]
    left, right = (ord(found[n].upper()) - ord("A") for n in (3, 5))
    corners = [(int(found[4]) - 1, left), (int(found[6]) - 1, right)]
    places = (
        corners
        if "," in side
        else [
            (r, c)
            for r in range(corners[0][0], min(corners[1][0] + 1, len(rows)))
            for c in range(left, right + 1)
        ]
    )
    return [own.element for r, c in places if 0 <= r < len(rows) for own in grid.cells(rows[r])[c : c + 1]]
