"""What is remembered about tables from one operation to the next."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from docpatch.package import xml
from docpatch.package.namespaces import A, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.protocol.step_log import Step

if TYPE_CHECKING:
    from docpatch.tables.column_numbers import ColumnNumbers
    from docpatch.tables.grid import Grid

_CELLS = (W.tc, A.tc)
_OF_THE_GRID = r"\b(gridSpan|rowSpan|[hv]Merge|gridBefore|tcW|tblGrid|gridCol)\b|\bt[cr]Pr$"


class TableState:
    def __init__(self) -> None:
        self._grids: dict[Element, Grid] = {}
        self.column_numbers: dict[Node, ColumnNumbers] = {}
        """For each table whose columns have changed."""
        self.latest_rows: dict[Node, Node] = {}
        """For a row, the last new one that was asked to follow it."""

    def grid(self, table: Element, read: Callable[[Element], Grid]) -> Grid:
        if table not in self._grids:
            self._grids[table] = read(table)
        return self._grids[table]

    def outdate(self, step: Step) -> None:
        """Forget a table's grid if the step changed its rows, cells, spans, merges or widths."""
        if not self._grids or step.element.tag in (W.p, A.p):
            return
        if step.kind == "rewrite":
            self._grids.clear()
        elif step.kind != "properties" or _names_the_grid(xml.tag_of(step.element), step.paths):
            # None stands for what was inserted.
            inner = None if step.kind in ("insert", "append") else step.element
            for element in step.lineage:
                if element.tag in (W.tbl, A.tbl):
                    self._grids.pop(element, None)
                    return
                if element.tag in _CELLS and inner is not element and (inner is None or inner.tag != W.tcPr):
                    return  # Only the cell's content changed.
                inner = element


@cache
def _names_the_grid(tag: str, paths: tuple[str, ...]) -> bool:
    return any(re.search(_OF_THE_GRID, f"{tag}/{path}") for path in paths)
