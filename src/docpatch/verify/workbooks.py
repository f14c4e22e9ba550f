"""Compares two versions of an embedded workbook, cell by cell and member by member."""

import re
from collections.abc import Hashable, Iterator
from functools import cache

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.xml import Element
from docpatch.protocol.claims import Cell, CellStyle, CellValue, WorkbookCells
from docpatch.verify.canonical import Mask, attributes, canonical, is_same, own_text
from docpatch.verify.difference import DifferenceError
from docpatch.verify.members import changed_members, is_plumbing
from docpatch.verify.workbook_reader import Book, Position, Sheet, X, cells_in, number, text_of, unescaped

_RELATIVE_CELL = re.compile(r"(?:\$[A-Z]{1,3}|c-?\d+)(?:\$\d+|r-?\d+)")
_CELLS: Mask = {X.sheetData: True, X.dimension: {"@ref": True}}
_RECALCULATION: Mask = {X.calcPr: {"@fullCalcOnLoad": True}}
_NUMBER_FORMAT: Mask = {"@numFmtId": True, "@applyNumberFormat": True}
_STYLE_LISTS: Mask = {X.numFmts: True, X.cellXfs: True}
_TABLE_RANGE: Mask = dict.fromkeys(
    ["@ref", "@headerRowCount", X.autoFilter, X.sortState, X.tableColumns], True
)
_COLUMN_NAME: Mask = {"@name": True, X.calculatedColumnFormula: True}


def check(claim: WorkbookCells, before: bytes) -> None:
    try:
        problem = next(_Comparison(claim, Book(before), Book(claim.content)).problems(), None)
    except DocpatchError as error:
        if error.code == "LIMIT_EXCEEDED":
            raise
        problem = "a part cannot be read"
    if problem:
        raise DifferenceError(claim.chart, f"in the chart's workbook, {problem}")


class _Comparison:
    def __init__(self, claim: WorkbookCells, old: Book, new: Book) -> None:
        self._claim, self._old, self._new = claim, old, new
        self._owned, self._frozen = set(claim.owned), set(claim.frozen)
        self._has_style = cache(self._is_styled)

    def problems(self) -> Iterator[str]:
        old, new = self._old.package, self._new.package
        changed = changed_members(old, new, {part: part for part in old.parts if new.has(part)})
        yield from self._compare_listing(changed)
        for part in changed:
            if old.has(part) and not is_plumbing(part) and new.has(part) and not self._is_kept(part):
                yield f"{part} changed"
        values: dict[str, dict[Position, CellValue]] = {}
        for (name, row, column), value in self._claim.values.items():
            values.setdefault(name, {})[row, column] = value
        yield from (f'there is no sheet "{name}"' for name in values if name not in self._new.sheets)
        is_any_affected = self._claim.is_new or self._old.strings_part in changed
        for name, part in self._old.sheets.items():
            if name in values or part in changed or is_any_affected:
                yield from self._compare_sheet(name, part, values.get(name, {}))

    def _compare_listing(self, changed: list[str]) -> Iterator[str]:
        """Only the order of calculation may go, which Excel works out again."""
        old, new = self._old.package, self._new.package
        dropped = {part for part in old.related(old.main, "calcChain") if not new.has(part)}
        for part in changed:
            if not new.has(part) and part not in dropped:
                yield f"{part} is missing"
            elif not old.has(part):
                yield f"{part} was added"
        for part in ("", *new.parts):
            links = [
                link for link in old.relationships(part) if link.kind != "calcChain" or new.has(link.target)
            ]
            if links != [
                link for link in new.relationships(part) if link.kind != "calcChain" or link in links
            ]:
                yield f"a relationship of {part or 'the package'} changed"
            if part and old.types.of(part) != new.types.of(part):
                yield f"the content type of {part} changed"
        if any(link.target in dropped for link in new.relationships(new.main)):
            yield "a relationship leads to a part that is gone"

    def _is_kept(self, part: str) -> bool:
        """Whether a member changed no more than writing the cells needs. Cells are compared afterwards."""
        old, new = self._old.root(part), self._new.root(part)
        if part in self._old.sheets.values():
            return _without(old, _CELLS) == _without(new, _CELLS)
        if part == self._old.package.main:
            return _without(old, _RECALCULATION) == _without(new, _RECALCULATION)
        if part == self._old.styles_part:
            return _without(old, _STYLE_LISTS) == _without(new, _STYLE_LISTS) and all(
                _starts_with(new.findall(f"{tag}/*"), old.findall(f"{tag}/*")) for tag in _STYLE_LISTS
            )
        if part == self._old.strings_part:  # An entry may be emptied, if no cell that stays uses it.
            return (
                attributes(old, {"@count": True}) == attributes(new, {"@count": True})
                and len(old) == len(new)
                and all(not text_of(b) or is_same(a, b) for a, b in zip(old, new, strict=True))
            )
        if part in self._claim.tables:
            return _without(old, _TABLE_RANGE) == _without(new, _TABLE_RANGE) and all(
                _without(a, _COLUMN_NAME) == _without(b, _COLUMN_NAME) for a, b in self._columns(part)
            )
        return is_same(old, new)

    def _compare_sheet(self, name: str, part: str, values: dict[Position, CellValue]) -> Iterator[str]:
        old, new = Sheet(self._old.root(part)), Sheet(self._new.root(part))
        if old.row_settings != new.row_settings or new.misplaced > old.misplaced:
            yield f'the rows of "{name}" changed'
        befores = {} if self._claim.is_new else old.cells
        # An array formula cannot lose one of its cells, so it gives way to its values.
        arrays = {at for at, formula in old.formulas.items() if _is_array_over(formula, values)}
        renames = self._renames() if old.formulas else []
        for at in {**befores, **new.cells, **values}:
            before, after, cell = befores.get(at), new.cells.get(at), (name, *at)
            if (
                at in values
                and cell not in self._owned
                and (at in old.formulas or self._old.value(before) is not None)
            ):
                yield f"{_name(cell)} is not the chart's to overwrite"
            if at in values or at in arrays:
                has_value = self._holds(
                    after, values[at] if at in values else self._old.value(before), before
                )
            else:
                has_value = (
                    before is not None
                    and after is not None
                    and self._old.content(before) == self._new.content(after)
                )
            formula = new.formula(at)
            if cell in self._claim.new_formulas:
                own = new.formulas.get(at)
                has_formula = (
                    own is not None and not own.attrib and own.text == self._claim.new_formulas[cell]
                )
            elif formula is None:
                has_formula = at not in old.formulas or cell in self._frozen or at in arrays
            elif cell in self._claim.formulas:
                was = (_renamed(old.formula(at), renames) or ("",))[0]
                is_as_claimed = new.formulas[at].text == self._claim.formulas[cell]
                has_formula = is_as_claimed and _RELATIVE_CELL.sub("", was) == _RELATIVE_CELL.sub(
                    "", formula[0]
                )
            else:  # One that stays in a changed cell would bring the old value back.
                is_unchanged = self._old.value(before) == self._new.value(after)
                has_formula = is_unchanged and formula == _renamed(old.formula(at), renames)
            style = self._claim.styles.get(cell) or CellStyle(_style(before))
            if not (has_value and has_formula and self._has_style(_style(after), style)):
                what = "style" if has_value and has_formula else "formula" if has_value else "value"
                yield f"{_name(cell)} has the wrong {what}"

    def _holds(self, cell: Element | None, wanted: CellValue, before: Element | None) -> bool:
        found = self._new.value(cell)
        if isinstance(wanted, str) and isinstance(found, float):  # A chart has the year 2026 as text.
            return found == number(wanted) == self._old.value(before)
        return found == (None if wanted == "" else wanted)

    def _is_styled(self, found: str, wanted: CellStyle) -> bool:
        olds, news = self._old.styles, self._new.styles
        if wanted.number_format is None or not olds:
            return found == wanted.like
        if not found.isdecimal() or int(found) >= len(news):
            return False
        like, style = olds[min(int(number(wanted.like) or 0), len(olds) - 1)], news[int(found)]
        has_format = self._new.number_formats.get(style.get("numFmtId")) == wanted.number_format
        return has_format and _without(like, _NUMBER_FORMAT) == _without(style, _NUMBER_FORMAT)

    def _columns(self, table: str) -> Iterator[tuple[Element, Element]]:
        return zip(*(book.root(table).iter(X.tableColumn) for book in (self._old, self._new)), strict=False)

    def _renames(self) -> list[tuple[str, dict[str, str]]]:
        """For each table, how a formula names it, and the columns that it must now name otherwise."""
        return [
            (f"{self._old.root(table).get('displayName')}[", names)
            for table in self._claim.tables
            if (names := {_label(a): _label(b) for a, b in self._columns(table) if _label(a) != _label(b)})
        ]


def _renamed(
    formula: tuple[str, Hashable] | None, renames: list[tuple[str, dict[str, str]]]
) -> tuple[str, Hashable] | None:
    for table, names in renames:
        if formula and table in formula[0]:
            pieces = re.split(f"({'|'.join(map(re.escape, names))})", formula[0])
            formula = "".join(names.get(piece, piece) for piece in pieces), formula[1]
    return formula


def _name(cell: Cell) -> str:
    return f'the cell in row {cell[1]}, column {cell[2]} of "{cell[0]}"'


def _label(column: Element) -> str:
    return "[" + re.sub(r"(?=[\[\]#'])", "'", unescaped(column.get("name", ""))) + "]"


def _is_array_over(formula: Element, cells: dict[Position, CellValue]) -> bool:
    rows, columns = cells_in(formula.get("ref", "") if formula.get("t") == "array" else "")
    return len(rows) * len(columns) > 1 and any(row in rows and column in columns for row, column in cells)


def _style(cell: Element | None) -> str:
    return "0" if cell is None else cell.get("s") or "0"


def _starts_with(longer: list[Element], shorter: list[Element]) -> bool:
    return len(longer) >= len(shorter) and all(map(is_same, longer, shorter))


def _without(element: Element, mask: Mask) -> Hashable:
    """The canonical form less what the mask names. None if nothing is left."""
    children = (
        canonical(child)
        if (inner := mask.get(str(child.tag))) is None
        else inner is not True and _without(child, inner)
        for child in xml.children(element)
    )
    form = attributes(element, mask), own_text(element), tuple(filter(None, children))
    return (str(element.tag), *form) if any(form) else None
