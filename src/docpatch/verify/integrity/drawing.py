"""Rules for DrawingML wherever it stands: text bodies, colours and tables."""

import re
from collections.abc import Iterator
from itertools import product

from docpatch.package.namespaces import A, C, P, qualified
from docpatch.package.xml import Element, flag
from docpatch.verify.integrity.fault import Finding, parse_int, repeated

_HEX = re.compile("[0-9A-Fa-f]{6}")


def findings(root: Element) -> Iterator[Finding]:
    for body in root.iter(P.txBody, A.txBody, C.rich, C.txPr):
        if next(body.iterchildren(A.bodyPr), None) is None or next(body.iter(A.p), None) is None:
            yield "text-body", "A text body lacks its a:bodyPr or has no paragraph."
    for color in root.iter(A.srgbClr):
        if not _HEX.fullmatch(value := color.get("val", "")):
            yield "color-value", f'The colour "{value}" is not six hexadecimal digits.'
    for table in root.iter(A.tbl):
        yield from _table(table)


def _table(table: Element) -> Iterator[Finding]:
    rows = [row.findall(A.tc) for row in table.iterchildren(A.tr)]
    columns = len(table.findall(f"{A.tblGrid}/{A.gridCol}"))
    if not rows or not columns:
        yield "table-grid", "A table has no rows or no columns."
    elif any(len(row) != columns for row in rows):
        yield "table-grid", "A table row does not have one cell for each column."
    elif not _merges_agree(rows):
        yield "table-merge", "The spans of a table do not match its covered cells."
    for name in ("rowId", "colId"):
        for id_ in repeated(element.get("val") for element in table.iter(qualified(f"a16:{name}"))):
            yield "table-id", f"A table repeats the {name} {id_}."


def _merges_agree(rows: list[list[Element]]) -> bool:
    flagged: set[tuple[int, int]] = set()
    covered: set[tuple[int, int]] = set()
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            if flag(cell.get("hMerge")) or flag(cell.get("vMerge")):
                flagged.add((top, left))
                continue
            bottom, right = top + parse_int(cell.get("rowSpan"), 1), left + parse_int(cell.get("gridSpan"), 1)
            if bottom > len(rows) or right > len(row) or (top, left) in covered:
                return False
            area = set(product(range(top, bottom), range(left, right))) - {(top, left)}
            if area & covered:
                return False
            covered |= area
    return flagged == covered
