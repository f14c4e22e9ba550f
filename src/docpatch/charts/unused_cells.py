"""Finds and removes what a chart's workbook holds beyond the cells that the chart shows."""

import re
from collections.abc import Iterable, Sequence

from docpatch.charts import references
from docpatch.charts.references import Area, Cell
from docpatch.charts.workbook import Workbook, X
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import R, qualified
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element

_SHEET_KEPT = ("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "pageMargins")
_BOOK_KEPT = ("fileVersion", "workbookPr", "bookViews", "sheets", "definedNames", "calcPr")
_RELATED_KEPT = ("worksheet", "styles", "theme", "sharedStrings")


class ChartBook:
    """A workbook, and the areas of it that some charts show."""

    def __init__(self, book: Workbook, areas: Sequence[Area], names: set[str]) -> None:
        self._book, self._areas, self._names = book, areas, names
        shown = {area.first.sheet.casefold() for area in areas}
        self._sheets = [name for name in book.names if name.casefold() in shown]
        self.other_sheets = [e for e in book.root.iter(X.sheet) if e.get("name") not in self._sheets]

    @classmethod
    def of(cls, content: bytes, charts: Iterable[Element]) -> "ChartBook | None":
        """None if the workbook cannot be read, or if it is unclear which cells the charts show."""
        try:
            book = Workbook(content)
        except DocpatchError:
            return None
        defined = {e.get("name", "").casefold(): e.text or "" for e in book.root.iter(X.definedName)}
        areas, names = [], set()
        for formula in (f.text for chart in charts for f in chart.iter("{*}f", "{*}sqref") if f.text):
            name = formula.rpartition("!")[2].casefold()
            names.add(name)
            if not (found := references.parse(defined.get(name, formula))):
                return None
            areas += found
        known = {name.casefold() for name in book.names}
        is_clear = areas and all(area.first.sheet.casefold() in known for area in areas)
        return cls(book, areas, names) if is_clear else None

    def unused(self) -> dict[Cell, str]:
        """Each cell that holds something and is not shown, with what it holds."""
        book = self._book
        cells = (cell for name in book.names for cell in book.sheet(name).cells if not self._is_shown(cell))
        return {cell: text for cell in cells if (text := str(book.value(cell) or "").strip())}

    def without_other_sheets(self) -> bytes:
        """Formulas that reach into the sheets that go keep their results."""
        book = self._book
        names = [entry.get("name", "") for entry in self.other_sheets]
        names += self._drop_sheets()
        outside = re.compile("|".join([r"\[\d+\]", *(re.escape(n.replace("'", "''")) for n in names)]), re.I)
        for name in self._sheets:
            root = book.sheet(name).root
            if any(outside.search(formula.text or "") for formula in root.iter(X.f)):
                self._freeze(root)
            for rules in list(root.iterchildren(X.conditionalFormatting, X.dataValidations, X.extLst)):
                if outside.search("".join(rules.itertext())):
                    xml.remove(rules)
            for links in list(root.iterchildren(X.hyperlinks)):
                if any(outside.search(link.get("location", "")) for link in links):
                    xml.remove(links)
            self._drop_links(book.sheet(name).part, "pivotTable", "queryTable")
        return self._finished()

    def without_unused(self) -> bytes:
        """Only the shown cells stay, as values."""
        book = self._book
        self._drop_sheets()
        for entry in list(book.root.iter(X.definedName)):
            if entry.get("name", "").casefold() not in self._names:
                xml.remove(entry)
        for name in self._sheets:
            sheet = book.sheet(name)
            self._freeze(sheet.root)
            for cell, element in sheet.cells.items():
                if self._is_shown(cell):
                    element.set("r", cell.name)
                else:
                    xml.remove(element)
            _keep_children(sheet.root, _SHEET_KEPT)
            self._drop_links(sheet.part)
        return self._finished()

    def _is_shown(self, cell: Cell) -> bool:
        sheet = cell.sheet.casefold()
        return any(
            area.first.sheet.casefold() == sheet and cell.row in area.rows and cell.column in area.columns
            for area in self._areas
        )

    def _drop_sheets(self) -> list[str]:
        """Returns the defined names that went with them."""
        book, lost = self._book, []
        entries = list(book.root.iter(X.sheet))
        kept = [str(number) for number, entry in enumerate(entries) if entry not in self.other_sheets]
        for entry in self.other_sheets:
            book.package.unrelate(book.package.main, entry.get(R.id, ""))
            xml.remove(entry)
        for entry in book.root.iter(X.sheet):
            entry.attrib.pop("state", "")  # A workbook needs a visible sheet.
        for entry in list(book.root.iter(X.definedName)):
            areas, local = references.parse(entry.text or ""), entry.get("localSheetId")
            if areas and all(area.first.sheet in self._sheets for area in areas) and local in (None, *kept):
                entry.attrib.update({} if local is None else {"localSheetId": str(kept.index(local))})
            else:
                lost.append(entry.get("name", ""))
                xml.remove(entry)
        for view in book.root.iter(X.workbookView):
            for name in ("activeTab", "firstSheet"):
                view.attrib.pop(name, "")
        package = book.package
        tables = (
            t
            for n in book.names
            if n not in self._sheets
            for t in package.related(book.sheet(n).part, "table")
        )
        return lost + [package.xml(table).get("displayName", "") for table in tables]

    def _freeze(self, sheet: Element) -> None:
        for formula in list(sheet.iter(X.f)):
            xml.remove(formula)

    def _drop_links(self, source: str, *kinds: str) -> None:
        for link in self._book.package.relationships(source):
            if not kinds or link.kind in kinds:
                self._book.package.unrelate(source, link.id)

    def _finished(self) -> bytes:
        """Caches, connections and shared strings hold the data of what went."""
        book, package = self._book, self._book.package
        _keep_children(book.root, _BOOK_KEPT)
        for names in [e for e in book.root.iterchildren(X.definedNames) if not len(e)]:
            xml.remove(names)
        for link in package.relationships(package.main):
            if link.kind not in _RELATED_KEPT:
                package.unrelate(package.main, link.id)
        self._drop_links(ROOT, "thumbnail", "custom-properties")
        for part in package.related(ROOT, "extended-properties"):
            order.drop(package.xml(part), qualified("ep:HeadingPairs"), qualified("ep:TitlesOfParts"))
        cells = (cell for name in self._sheets for cell in book.sheet(name).root.iter(X.c))
        used = {cell.findtext(X.v) for cell in cells if cell.get("t") == "s"}
        for part in package.related(package.main, "sharedStrings"):
            package.xml(part).attrib.pop("count", "")
            for index, item in enumerate(package.xml(part).iterchildren(X.si)):
                if str(index) not in used:
                    item[:] = [xml.make(X.t)]
        for part in package.unreachable():
            package.remove(part)
        return package.to_bytes()


def _keep_children(root: Element, names: Sequence[str]) -> None:
    for child in [child for child in root if xml.tag_of(child) not in map(X, names)]:
        xml.remove(child)
