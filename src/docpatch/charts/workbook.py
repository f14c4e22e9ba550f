"""An embedded workbook, patched cell by cell so that all else in it stays."""

import re
from collections.abc import Iterator
from functools import cached_property

from lxml import etree

from docpatch.charts import chart_xml, references
from docpatch.charts.data import GENERAL, Value
from docpatch.charts.references import Area, Cell
from docpatch.package import xml
from docpatch.package.namespaces import URIS, XML, Namespace, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.claims import CellStyle

X = Namespace("x")

_NAMESPACES = {"x": URIS["x"]}
_FIRST_CUSTOM_FORMAT = 164
# Office's own templates of 2007 hold workbooks saved by its beta, which differ only in this.
_DRAFT_NAMESPACE = re.compile(rb"http://schemas.openxmlformats.org/spreadsheetml/2006/\d+/main")


class Sheet:
    def __init__(self, name: str, part: str, root: Element) -> None:
        self.name, self.part, self.root = name, part, root
        self.rows: dict[int, Element] = {}
        self.cells: dict[Cell, Element] = {}
        number = 0
        for row in root.iterfind(f"{X.sheetData}/{X.row}"):
            number, column = int(chart_xml.number_in(row.get("r")) or number + 1), 0
            self.rows[number] = row
            for element in row.iterchildren(X.c):
                column = references.column_number(element.get("r", "").rstrip("0123456789")) or column + 1
                self.cells[Cell(name, number, column)] = element

    @cached_property
    def merged(self) -> list[Area]:
        names = (merge.get("ref", "") for merge in self.root.iter(X.mergeCell))
        return [area for name in names if (area := references.area(self.name, name))]

    @cached_property
    def hidden_rows(self) -> set[int]:
        return {number for number, row in self.rows.items() if xml.flag(row.get("hidden"))}

    @cached_property
    def hidden_columns(self) -> set[int]:
        spans = [
            [int(chart_xml.number_in(c.get(end)) or 0) for end in ("min", "max")]
            for c in self.root.iter(X.col)
            if xml.flag(c.get("hidden"))
        ]
        return {n for low, high in spans for n in range(max(low, 1), min(high, references.LAST_COLUMN) + 1)}

    def hides(self, cell: Cell) -> bool:
        return cell.row in self.hidden_rows or cell.column in self.hidden_columns

    def ensure(self, cell: Cell) -> Element:
        """New rows and cells are put in their places by `arrange`."""
        if cell not in self.cells:
            self.cells[cell] = self.root.makeelement(X.c, nsmap=_NAMESPACES)
        return self.cells[cell]

    def arrange(self) -> None:
        content = self.root.findall(X.sheetData)[0]
        for cell, element in sorted(self.cells.items()):
            if cell.row not in self.rows:
                self.rows[cell.row] = etree.SubElement(content, X.row)
            element.set("r", cell.name)
            self.rows[cell.row].append(element)
        for number, row in sorted(self.rows.items()):
            row.set("r", str(number))
            row.attrib.pop("spans", "")
            row.extend(list(row.iterchildren(X.extLst)))
            content.append(row)
        for dimension in self.root.iterchildren(X.dimension):
            dimension.set("ref", references.around(self.cells).name if self.cells else "A1")


class Workbook:
    def __init__(self, content: bytes) -> None:
        self.package = package = Package(content, editable=True)
        if _DRAFT_NAMESPACE.search(package.read(package.main)):
            for name in (name for name in package.parts if name.endswith(".xml")):
                package.write(name, _DRAFT_NAMESPACE.sub(URIS["x"].encode(), package.read(name)))
        self.root = package.xml(package.main)
        worksheets = package.related(package.main, "worksheet")
        self._parts = {
            entry.get("name", ""): part
            for entry in self.root.iter(X.sheet)
            if (part := package.target(package.main, entry.get(R.id))) and part in worksheets
        }
        self.changed: set[Cell] = set()
        self._sheets: dict[str, Sheet] = {}
        self._released: set[str] = set()
        self._styles: dict[CellStyle, str] = {}

    @property
    def names(self) -> list[str]:
        return list(self._parts)

    def sheet(self, name: str) -> Sheet:
        if name not in self._sheets:
            self._sheets[name] = Sheet(name, self._parts[name], self.package.xml(self._parts[name]))
        return self._sheets[name]

    def formulas(self) -> Iterator[Element]:
        for part in self._parts.values():
            if re.search(rb"[<:]f[\s>]", self.package.read(part)):
                yield from self.package.xml(part).iter(X.f)

    def element(self, cell: Cell) -> Element | None:
        return self.sheet(cell.sheet).cells.get(cell)

    def is_empty(self, cell: Cell) -> bool:
        element = self.element(cell)
        return element is None or (element.find(X.f) is None and self.value(cell) is None)

    def value(self, cell: Cell) -> Value:
        element = self.element(cell)
        if element is None:
            return None
        kind, stored = element.get("t", "n"), _stored(element)
        if kind == "n":
            return chart_xml.number_in(stored)
        if kind == "s":
            element = self._strings.get(stored, element)
        elif kind != "inlineStr":
            return stored or None
        text = "".join(leaf.text or "" for leaf in element.iter(X.t) if xml.parent_of(leaf).tag != X.rPh)
        return unescaped(text) or None

    def write(self, cell: Cell, value: Value) -> None:
        """Text is stored as a string, so it is never a formula."""
        if self.value(cell) == value:
            return
        self.changed.add(cell)
        element = self.sheet(cell.sheet).ensure(cell)
        if element.get("t") == "s":
            self._released.add(_stored(element))
        for name in element.keys():  # noqa: SIM118 (an element is no mapping)
            if name in ("t", "cm", "vm"):
                del element.attrib[name]
        element[:] = [child for child in element[:] if child.tag == X.f]
        if isinstance(value, str):
            element.set("t", "inlineStr")
            etree.SubElement(etree.SubElement(element, X.is_), X.t, {XML.space: "preserve"}).text = escaped(
                value
            )
        elif value is not None:
            etree.SubElement(element, X.v).text = chart_xml.number_text(value)

    def add_formula(self, cell: Cell, text: str) -> None:
        """The number that the cell holds, or else an empty text, becomes the formula's stored result."""
        element = self.sheet(cell.sheet).ensure(cell)
        if self.value(cell) is None:
            element.set("t", "str")
            element[:] = [xml.make(X.v)]
        element.insert(0, xml.make(X.f, text=text))

    def style(self, cell: Cell) -> str | None:
        element = self.element(cell)
        return None if element is None else element.get("s")

    def restyle(self, cell: Cell, wanted: CellStyle) -> None:
        like, code = wanted
        if code is not None and wanted not in self._styles:
            self._styles[wanted] = self._with_format(like, code)
        style = self._styles.get(wanted, like)
        if style != (self.style(cell) or "0"):
            self.changed.add(cell)
            self.sheet(cell.sheet).ensure(cell).set("s", style)

    def _with_format(self, style: str, code: str) -> str:
        """A style like another, with this number format. Charts take theirs from the cells on Edit Data."""
        part = self.package.first_related(self.package.main, "styles")
        styles = None if part is None else self.package.xml(part).find(X.cellXfs)
        if styles is None or not len(styles):
            return style
        index = min(int(chart_xml.number_in(style) or 0), len(styles) - 1)
        wanted = {"numFmtId": _format_id(xml.parent_of(styles), code), "applyNumberFormat": "1"}
        if wanted.items() <= set(styles[index].items()):
            return str(index)
        made = xml.clone(styles[index])
        made.attrib.update(wanted)
        styles.append(made)
        styles.set("count", str(len(styles)))
        return str(len(styles) - 1)

    def to_bytes(self) -> bytes:
        for name in {cell.sheet for cell in self.changed}:
            self.sheet(name).arrange()
        self._forget_strings()
        return self.package.to_bytes()

    @cached_property
    def _strings(self) -> dict[str, Element]:
        part = self.package.first_related(self.package.main, "sharedStrings")
        items = self.package.xml(part).iterchildren(X.si) if part else ()
        return {str(index): item for index, item in enumerate(items)}

    def _forget_strings(self) -> None:
        """Replaced text leaves the file. Its entry stays, empty, since other sheets count on the numbers."""
        unused = self._released & self._strings.keys()
        for part in self._parts.values() if unused else ():
            unused -= {_stored(c) for c in self.package.xml(part).iter(X.c) if c.get("t") == "s"}
        for index in unused:
            self._strings[index][:] = [xml.make(X.t)]
        for index in self._released & self._strings.keys():
            xml.parent_of(self._strings[index]).attrib.pop("count", "")


def escaped(text: str) -> str:
    """A sheet reads "_x000A_" as a character's code (ECMA-376 22.9.2.19)."""
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)


def unescaped(text: str) -> str:
    return re.sub(r"_x(005[Ff]|000[9ADad])_", lambda code: chr(int(code[1], 16)), text)


def _stored(cell: Element) -> str:
    for child in cell[:]:  # `findtext` takes several times as long, and a chart may have 200,000 cells.
        if child.tag == X.v:
            return child.text or ""
    return ""


def _format_id(styles: Element, code: str) -> str:
    if code == GENERAL:
        return "0"
    formats = styles.find(X.numFmts)
    if formats is None:
        styles.insert(0, formats := xml.make(X.numFmts))
    ids = {
        each.get("formatCode"): int(chart_xml.number_in(each.get("numFmtId")) or 0)
        for each in xml.children(formats)
    }
    if code not in ids:
        ids[code] = max([_FIRST_CUSTOM_FORMAT - 1, *ids.values()]) + 1
        formats.append(xml.make(X.numFmt, {"numFmtId": str(ids[code]), "formatCode": code}))
        formats.set("count", str(len(formats)))
    return str(ids[code])
