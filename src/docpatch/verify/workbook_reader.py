"""The verifier's own reading of an embedded workbook: each cell with its value, formula and style."""

import math
import re
from collections.abc import Hashable
from functools import cached_property, lru_cache

from docpatch.package import xml
from docpatch.package.namespaces import URIS, Namespace, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.claims import CellValue
from docpatch.verify.canonical import attributes, canonical

X = Namespace("x")
Position = tuple[int, int]
"""A row and a column, from 1."""

_DRAFT_NAMESPACE = re.compile(rb"http://schemas.openxmlformats.org/spreadsheetml/2006/\d+/main")
_ESCAPE = re.compile(r"_x(005f|000[9ad])_", re.IGNORECASE)
_COORDINATE = re.compile(r"\$?(?:[A-Z]+|\d+)")
_LITERAL_OR_REFERENCE = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]"""
    r"|(?<![\w.$])(\$?[A-Z]{1,3}(?:\$?\d+|:\$?[A-Z]{1,3})|\$?\d+:\$?\d+)(?![\w(!])"
)


class Book:
    def __init__(self, content: bytes) -> None:
        self.package = package = Package(content)
        self._roots: dict[str, Element] = {}
        self.styles_part = package.first_related(package.main, "styles")
        self.strings_part = package.first_related(package.main, "sharedStrings")
        self.sheets = {
            entry.get("name", ""): part
            for entry in self.root(package.main).iter(X.sheet)
            if (part := package.target(package.main, entry.get(R.id)))
        }
        """The part of each, by name."""

    def root(self, part: str) -> Element:
        """Workbooks from Office 2007's beta have another namespace, which is read as the final one."""
        if part not in self._roots:
            markup = _DRAFT_NAMESPACE.sub(URIS["x"].encode(), self.package.markup(part))
            self._roots[part] = xml.parse(markup, part)
        return self._roots[part]

    @cached_property
    def strings(self) -> dict[str, Element]:
        items = self.root(self.strings_part).iterchildren(X.si) if self.strings_part else ()
        return {str(index): item for index, item in enumerate(items)}

    @cached_property
    def styles(self) -> list[Element]:
        return self.root(self.styles_part).findall(f"{X.cellXfs}/*") if self.styles_part else []

    @cached_property
    def number_formats(self) -> dict[str | None, str | None]:
        own = self.root(self.styles_part).findall(f"{X.numFmts}/*") if self.styles_part else []
        return {"0": "General"} | {entry.get("numFmtId"): entry.get("formatCode") for entry in own}

    def value(self, cell: Element | None) -> CellValue:
        if cell is None:
            return None
        kind, stored = cell.get("t", "n"), next((leaf.text for leaf in cell.iterchildren(X.v)), None)
        if kind == "n":
            return number(stored)
        if kind not in ("s", "inlineStr"):
            return stored or None
        return text_of(self.strings.get(stored or "", cell) if kind == "s" else cell) or None

    def content(self, cell: Element) -> Hashable:
        """All of a cell but its address, style and formula. A shared string counts with its formatting."""
        stored = [child for child in xml.children(cell) if child.tag != X.f]
        if cell.get("t") == "s" and (item := self.strings.get(cell.findtext(X.v) or "")) is not None:
            stored.append(item)
        return attributes(cell, {"@r": True, "@s": True}), tuple(map(canonical, stored))


class Sheet:
    def __init__(self, root: Element) -> None:
        self.cells: dict[Position, Element] = {}
        self.formulas: dict[Position, Element] = {}
        self.row_settings: dict[int, Hashable] = {}
        """Of the rows that have any, such as a height."""
        self.misplaced = 0
        """How many cells repeat an address or are out of order."""
        row_number, last = 0, (0, 0)
        for row in root.iterfind(f"{X.sheetData}/{X.row}"):
            row_number, column = int(number(row.get("r")) or row_number + 1), 0
            settings: list[Hashable] = [*attributes(row, {"@r": True, "@spans": True})]
            for child in xml.children(row):
                if child.tag != X.c:
                    settings.append(canonical(child))
                    continue
                name = child.get("r", "")
                column = _column(name.rstrip("0123456789")) or column + 1
                self.misplaced += (row_number, column) <= last or bool(
                    name and not name.endswith(str(row_number))
                )
                last = row_number, column
                self.cells[last] = child
                for formula in child.iterchildren(X.f):
                    if formula.text or formula.attrib:
                        self.formulas[last] = formula
            if settings:
                self.row_settings[row_number] = tuple(settings)
        self._shared = {
            f.get("si"): at for at, f in self.formulas.items() if f.get("t") == "shared" and f.text
        }

    def formula(self, position: Position) -> tuple[str, Hashable] | None:
        """Its text, with references counted from its cell, and its kind. A shared formula reads as if spelt out."""
        if (formula := self.formulas.get(position)) is None:
            return None
        if formula.get("t") == "shared":
            position = self._shared.get(formula.get("si"), position)
            return _relative(self.formulas[position].text or "", position), ()
        return _relative(formula.text or "", position), attributes(formula)


def number(text: str | None) -> float | None:
    try:
        found = float(text or "")
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def text_of(string: Element) -> str:
    """Without the phonetic guide."""
    return unescaped(
        "".join(leaf.text or "" for leaf in string.iter(X.t) if xml.parent_of(leaf).tag != X.rPh)
    )


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)


def cells_in(area: str) -> tuple[range, range]:
    """The rows and columns of "B2" or "$B$2:$C$5"."""
    ends = re.findall(r"([A-Z]+)\$?(\d+)", area.upper())
    rows, columns = [int(row) for _, row in ends], [_column(name) for name, _ in ends]
    return (
        (range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))
        if ends
        else (range(0), range(0))
    )


@lru_cache(1024)
def _column(name: str) -> int:
    return _column(name[:-1]) * 26 + ord(name[-1].upper()) - ord("A") + 1 if name else 0


def _relative(text: str, origin: Position) -> str:
    def offset(match: re.Match[str]) -> str:
        if match[0][0] == "$":
            return match[0]
        return (
            f"r{int(match[0]) - origin[0]}" if match[0].isdecimal() else f"c{_column(match[0]) - origin[1]}"
        )

    return _LITERAL_OR_REFERENCE.sub(lambda m: _COORDINATE.sub(offset, m[0]) if m[1] else m[0], text)
