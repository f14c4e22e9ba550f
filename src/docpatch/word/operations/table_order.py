"""Sorting a Word table's rows, moving them, and splitting the table."""

import re
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.tables import figures
from docpatch.tables.model import targeted
from docpatch.tables.table import BaseTable
from docpatch.text.alignment import common_ends
from docpatch.word.model import word_model, word_state
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph, place_block
from docpatch.word.revisions import tracked_move
from docpatch.word.table import style_options, table_rows
from docpatch.word.table import table_properties as markup


class SortKey(Fields, kw_only=True):
    column: Annotated[int, Meta(ge=1, le=63)]
    descending: bool = False
    type: Literal["text", "number", "day_first", "month_first"] | None = None


class SortTable(Operation, tag="sort_table", kw_only=True):
    """Sort a range of rows, or a table's rows between its header and any row of totals. Empty cells come last.

    A column of numbers or of dates sorts as such. `header` says whether the first row is one, if it is not marked.
    """

    risk = "medium_high"
    example: ClassVar = {"target": "t1#7c2e", "by": [{"column": 2, "descending": True}]}

    by: Annotated[list[SortKey], Meta(min_length=1, max_length=5)]
    header: bool = True

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "table", "range", "row")
        rows = table.area_of(target).rows if target.kind != "table" else self._body(table)
        _require_whole_rows(table, range(rows.start, rows.stop + 1))
        order = [row for row in rows if not table.is_deleted(row)]
        old = [table.grid.rows[row] for row in order]
        for key in reversed(self.by):
            if key.column > len(table.grid.widths_emu):
                raise DocpatchError("INVALID_REQUEST", f"The table has {len(table.grid.widths_emu)} columns.")
            texts = {row: _text(table, row, key.column - 1) for row in order}
            value = _reader([text for text in texts.values() if text], key)
            filled = sorted(
                (row for row in order if texts[row]),
                key=lambda row: value(texts[row]),
                reverse=key.descending,
            )
            order = filled + [row for row in order if not texts[row]]
        new = [table.grid.rows[row] for row in order]
        head, tail = common_ends(old, new)
        edit.changing(table.node)
        if head < len(old):
            _move(edit, table, new[head : len(new) - tail], old[len(old) - tail - 1], after=True)

    def _body(self, table: BaseTable) -> range:
        rows = table.grid.rows
        start = next((n for n, row in enumerate(rows) if not table_rows.repeats(row)), len(rows)) or int(
            self.header
        )
        has_totals = style_options.read(table.element)["total_row"] and len(rows) > 2
        return range(
            start, len(rows) - bool(has_totals or figures.TOTAL.fullmatch(_text(table, len(rows) - 1, 0)))
        )


class MoveTableRow(Operation, tag="move_table_row", kw_only=True):
    """Move a row, or a range of rows, `after` or `before` another row of its table."""

    risk = "medium_high"
    address_fields = ("after", "before")
    example: ClassVar = {"target": "t1/r4#91d4", "before": "t1/r2#5be0"}

    after: str | None = None
    before: str | None = None

    def run(self, edit: Edit) -> Node:
        table, target = targeted(edit, "row", "range")
        if (self.after is None) == (self.before is None):
            raise DocpatchError("INVALID_REQUEST", 'Give "after" or "before".')
        beside, rows, every = (
            edit.node(self.after or self.before or "", "row").element,
            table.area_of(target).rows,
            table.grid.rows,
        )
        if beside not in every or every.index(beside) in rows:
            raise DocpatchError(
                "INVALID_REQUEST", "Name another row of the same table, outside those that move."
            )
        _require_whole_rows(table, (rows.start, rows.stop, every.index(beside) + (self.after is not None)))
        edit.changing(table.node)
        moved = _move(edit, table, every[rows.start : rows.stop], beside, after=self.after is not None)
        nodes = [Node("row", table.node.part, row) for row in moved]
        return one_or_range(nodes)


class SplitTable(Operation, tag="split_table", kw_only=True):
    """Start a new table at the target row, after an empty paragraph. With `repeat_header` it has the header too."""

    risk = "medium_high"
    trackable = False
    example: ClassVar = {"target": "t1/r4#91d4"}

    repeat_header: bool = False

    def run(self, edit: Edit) -> Node:
        from docpatch.word.forms import repeating_sections

        table, target = targeted(edit, "row")
        at, rows, steps = table.area_of(target).top, table.grid.rows, edit.steps
        first = markup.outermost(rows[at], after=False)
        if not at or first.getparent() is not table.element:
            raise DocpatchError(
                "INVALID_REQUEST", "Name a row below the first, and outside a repeating section."
            )
        _require_whole_rows(table, [at])
        new = xml.make(W.tbl, None, *map(xml.clone, table.element.iterchildren(W.tblPr, W.tblGrid)))
        edit.changing(table.node)
        steps.insert(word_state(edit).ids.renew(new), after=table.element)
        steps.move([first, *first.itersiblings("*")], into=new)
        place_block(edit, blank_paragraph(), new, after=False)
        header = (
            ([row for row in rows[:at] if table_rows.repeats(row)] or rows[:1]) if self.repeat_header else []
        )
        steps.insert([repeating_sections.copy_of(edit, row) for row in header], before=first, copy_of=header)
        edit.confirm(
            len(word_model(edit).rows(new)) == len(rows) - at + len(header), "the new table has the rows"
        )
        return edit.created(Node("table", table.node.part, new))


def _require_whole_rows(table: BaseTable, edges: range | list[int] | tuple[int, ...]) -> None:
    """No merged cell may reach across the top of any of these rows."""
    for row in (row for row in edges if row < len(table.grid.rows)):
        for cell in table.grid.across(row):
            if cell.area.top < row:
                raise DocpatchError(
                    "UNSUPPORTED_OPERATION",
                    f"The merged cell {cell.area} is in the way. Use split_cell first.",
                )


def _move(
    edit: Edit, table: BaseTable, rows: list[Element], beside: Element, *, after: bool
) -> list[Element]:
    """Put rows, in this order, beside a row that may be one of them. Returns them, or under tracking their copies."""
    model, before = word_model(edit), sorted(_shown(table))
    if len({markup.outermost(row).getparent() for row in (*rows, beside)}) > 1:
        raise DocpatchError("UNSUPPORTED_OPERATION", "Rows cannot move into or out of a repeating section.")
    place = markup.outermost(beside)
    if edit.author is None:
        edit.steps.move(
            list(map(markup.outermost, rows)), after=place if after else None, before=None if after else place
        )
    else:
        copies: list[Element] = []
        for row in rows:
            copies += tracked_move.move(
                edit,
                model,
                [markup.outermost(row)],
                copies[-1] if copies else place,
                after=after or bool(copies),
            )
        rows = [next(copy.iter(W.tr)) for copy in copies]
    edit.confirm(sorted(_shown(table)) == before, "the table has the same rows")
    return rows


def _shown(table: BaseTable) -> list[str]:
    return [
        table.model.text(table.row_node(row)) for row in table.grid.area.rows if not table.is_deleted(row)
    ]


def _text(table: BaseTable, row: int, column: int) -> str:
    cell = table.grid.at(row, column)
    return "" if cell is None else table.text(cell).strip()


def _reader(texts: list[str], key: SortKey) -> Callable[[str], Any]:
    """Gives what a cell's text sorts by."""
    if key.type in (None, "number"):
        numbers = dict(zip(texts, figures.numbers(_without_unit(texts)), strict=True))
        if key.type or all(
            own is not None or not re.search(r"\w{4}|\d", text) for text, own in numbers.items()
        ):
            last = float("-inf") if key.descending else float("inf")
            if any(own is not None for own in numbers.values()):
                return lambda text: last if numbers[text] is None else numbers[text]
    order = key.type if key.type in ("day_first", "month_first") else None
    readings = [] if key.type in ("text", "number") else figures.dates(texts, order)
    if len(readings) > 1:
        message = (
            f'Dates such as "{texts[0]}" can be read two ways. Give "type":"day_first" or "month_first".'
        )
        raise DocpatchError("INVALID_REQUEST", message)
    if order and not readings:
        raise DocpatchError("INVALID_REQUEST", f"Not every cell of column {key.column} holds such a date.")
    return readings[0].get if readings else _alphabetical


def _without_unit(texts: list[str]) -> list[str]:
    """Amounts of one thing, such as "1 day" and "1,500 days", sort by their numbers."""
    found = [re.fullmatch(r"(.*\d)\s?([^\W\d]{1,20})", text) for text in texts if re.search(r"\d", text)]
    if len({own and own[2].removesuffix("s") for own in found}) != 1:
        return texts
    amounts = {own[0]: own[1] for own in found if own}
    return [amounts.get(text, text) for text in texts]


def _alphabetical(text: str) -> list[tuple[int, bytes]]:
    """Without case and accents, "Item 2" before "Item 10", and common Chinese characters in pinyin order."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    plain = re.sub(r"(?<![\d,])\d{1,3}(,\d{3})+(?!\d)", lambda number: number[0].replace(",", ""), plain)
    return [
        (int(digits or -1), word.encode("gb18030")) for word, digits in re.findall(r"(\D+)|(\d{1,18})", plain)
    ]
