"""Pairs each blank with its value, repeating the rows whose fields lead through a list."""

from typing import Any, NamedTuple

from docpatch.compose.templates import blanks, rows
from docpatch.compose.templates.blanks import Blank
from docpatch.compose.templates.values import Repeat, Values
from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.tables.content import MOST_ROWS
from docpatch.tables.table import BaseTable
from docpatch.text.model import format_model


class Pair(NamedTuple):
    blank: Blank
    value: Any
    """None if the data has none."""
    item: str
    """Which item of a list it belongs to, for messages."""
    values: Values


class Matcher:
    """All is found before anything is written, so no value is ever searched for fields."""

    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self._row_count = 0
        self.pairs: list[Pair] = []
        self.tables: dict[Element, tuple[BaseTable, list[Element]]] = {}
        """Those whose rows were repeated, with these rows."""

    def match(self, found: list[Blank], values: Values, item: str = "") -> None:
        pairs = [Pair(blank, values.find(blank.names), item, values) for blank in found]
        repeats = self._repeating(pairs)
        inside: dict[Element, list[Blank]] = {}
        for pair in pairs:
            if around := repeats and [row for row in pair.blank.rows if row in repeats]:
                inside.setdefault(around[-1], []).append(pair.blank)
            else:
                self.pairs.append(pair)
        while inside:
            node, repeat = repeats[next(iter(inside))]
            table = self._table_of(node)
            same = {row for row, (_, own) in repeats.items() if own.key == repeat.key}
            block = _adjacent(table.grid.rows, node.element, same)
            own = [blank for row in block for blank in inside.pop(table.grid.rows[row], [])]
            self._repeat(table, block, own, values, repeat)

    def _repeating(self, pairs: list[Pair]) -> dict[Element, tuple[Node, Repeat]]:
        repeats: dict[Element, tuple[Node, Repeat]] = {}
        for blank, value, *_ in pairs:
            for row in self._rows_of(blank, value) if isinstance(value, Repeat) and blank.rows else ():
                other = repeats.setdefault(row.element, (row, value))[1]
                if other.key != value.key:
                    message = (
                        f'One table row uses two lists, "{other.key}" and "{value.key}". Give each a row.'
                    )
                    raise DocpatchError("INVALID_REQUEST", message)
        return repeats

    def _rows_of(self, blank: Blank, repeat: Repeat) -> list[Node]:
        """The rows that a blank's cell spans. For a list within a list, those of the table around its own."""
        table = self._table_of(Node("row", blank.node.part, row := blank.rows[: repeat.depth][-1]))
        holders, number = set(blank.node.element.iterancestors()), table.grid.rows.index(row)
        spanned = (cell.area.rows for cell in table.grid.across(number) if cell.element in holders)
        return [table.row_node(each) for each in next(spanned, [number])]

    def _table_of(self, row: Node) -> BaseTable:
        table = rows.table_of(self._edit, row)
        return self.tables.setdefault(table.node.element, (table, []))[0]

    def _repeat(
        self, table: BaseTable, block: range, own: list[Blank], values: Values, repeat: Repeat
    ) -> None:
        self._row_count += len(block) * len(repeat.items)
        limits.require("The number of repeated rows", self._row_count, MOST_ROWS)
        model, repeated = format_model(self._edit), self.tables[table.node.element][1]
        repeated += table.grid.rows[block.start : block.stop]
        copies = rows.repeat(self._edit, table, block, len(repeat.items))
        repeated += [row.element for copy in copies for row in copy]
        groups = [own, *([blank for row in copy for blank in blanks.in_row(model, row)] for copy in copies)]
        for number, (group, item) in enumerate(zip(groups, repeat.items, strict=False), 1):
            self.match(group, values.within(repeat, item), f" in item {number}")

    def settle(self) -> None:
        """Once the rows have their text, a slide's table takes the height that they need."""
        for table, repeated in self.tables.values():
            if repeated and self._edit.is_there(table.node):
                wanted = set(repeated)
                table.settle(self._edit, [n for n, row in enumerate(table.grid.rows) if row in wanted])


def _adjacent(all_rows: list[Element], row: Element, same: set[Element]) -> range:
    """Neighbouring rows that use one list repeat together."""
    start = stop = all_rows.index(row)
    while start and all_rows[start - 1] in same:
        start -= 1
    while stop < len(all_rows) and all_rows[stop] in same:
        stop += 1
    return range(start, stop)
