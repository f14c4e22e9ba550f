"""Reads and writes the grid of a slide's table, where every row stores one cell for each column."""

from itertools import count, product

from docpatch.drawing import values
from docpatch.drawing.paragraph import renamed
from docpatch.package import order, xml
from docpatch.package.namespaces import MC, A, qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.model import slides_state
from docpatch.slides.objects import shapes
from docpatch.tables import grid as shared
from docpatch.tables.grid import Area, Cell

_ID_EXTENSIONS = {
    "rowId": "{0D108BD9-81ED-4DB2-BD59-A6C34878D82A}",
    "colId": "{9D8B030D-6E8A-4147-A177-3AD203B41FA5}",
}


def columns(table: Element) -> list[Element]:
    grid = next((child for child in table if child.tag == A.tblGrid), None)  # `find` would pass every row.
    return [] if grid is None else grid.findall(A.gridCol)


def widths_emu(table: Element) -> list[int]:
    return [values.emu(column.get("w")) for column in columns(table)]


class Grid(shared.Grid):
    """A span reaches only as far as cells are marked as covered, and a cell that none reaches stands alone."""

    def __init__(self, table: Element) -> None:
        super().__init__(list(table.iterchildren(A.tr)), widths_emu(table))

    def _may_continue(self, row: Element) -> bool:
        return any(xml.flag(cell.get("vMerge")) for cell in row.iterchildren(A.tc))

    def _read(self, rows: range) -> tuple[list[Cell], dict[Element, Area]]:
        width = len(self.widths_emu)
        at = {(r, c): cell for r in rows for c, cell in enumerate(self.rows[r].findall(A.tc)[:width])}
        stored = {cell: Area(r, c, r + 1, c + 1) for (r, c), cell in at.items()}
        cells = []
        for (top, left), element in list(at.items()):
            if at.pop((top, left), None) is None:
                continue
            bottom, right = top + 1, left + 1
            while right < left + values.number(element.get("gridSpan")) and _is_covered(at.get((top, right))):
                right += 1
            while bottom < top + values.number(element.get("rowSpan")) and all(
                _is_covered(at.get((bottom, column))) for column in range(left, right)
            ):
                bottom += 1
            area = Area(top, left, bottom, right)
            cells.append(Cell(element, area, tuple(map(at.pop, [*product(area.rows, area.columns)][1:]))))
        return cells, stored


def state_merges(edit: Edit, table: Element, areas: list[Area]) -> None:
    """Make each of `areas` one cell, as PowerPoint writes it: spans along its top and left, flags elsewhere."""
    rows = list(table.iterchildren(A.tr))
    for area in areas:
        for row in area.rows:
            for column, cell in enumerate(rows[row].findall(A.tc)[area.left : area.right], area.left):
                wanted = {
                    "rowSpan": len(area.rows) if row == area.top and len(area.rows) > 1 else 0,
                    "gridSpan": len(area.columns) if column == area.left and len(area.columns) > 1 else 0,
                    "hMerge": int(column > area.left),
                    "vMerge": int(row > area.top),
                }
                for name, number in wanted.items():
                    set_attribute(edit, cell, name, str(number) if number else None)


def mirror(edit: Edit, table: Element, second: Element, twins: dict[Element, Element]) -> None:
    """A table with equations is stored again for older programs, with a picture in each cell that has one."""
    equation, copy = qualified("a14:m"), xml.clone(table)
    originals = [
        twins.get(cell, cell) if cell.find(f".//{equation}") is not None else cell
        for cell in table.iter(A.tc)
    ]
    for original, own in zip(originals, list(copy.iter(A.tc)), strict=True):
        if xml.ancestor(original, A.tbl) is second:
            own[:] = map(xml.clone, xml.children(original))
    for unknown in list(copy.iter(equation, MC.AlternateContent)):
        xml.remove(unknown)
    old = list(xml.children(second))
    edit.steps.insert(list(xml.children(copy)), into=second, copy_of=originals)
    edit.steps.remove(*old)


def set_attribute(edit: Edit, element: Element, name: str, value: str | None) -> None:
    if element.get(name) != value:
        edit.steps.set(element, {name: value})


def identify(edit: Edit, table: Element, tracks: list[Element], name: str) -> None:
    """Give detached rows ("rowId") or columns ("colId") ids of their own, by which PowerPoint merges edits."""
    tag, known = qualified(f"a16:{name}"), slides_state(edit).table_ids
    if (table, name) not in known:
        used = {id_.get("val") for id_ in table.iter(tag)}
        known[table, name] = (id_ for id_ in map(str, count(10_000)) if id_ not in used)
    for track, id_ in zip(tracks, known[table, name], strict=False):
        extension = xml.make(A.ext, {"uri": _ID_EXTENSIONS[name]}, xml.make(tag, {"val": id_}))
        track.append(xml.make(A.extLst, None, extension))


def blank_cell(paragraph: Element | None = None) -> Element:
    blank = xml.make(A.p) if paragraph is None else paragraph
    body = xml.make(A.txBody, None, xml.make(A.bodyPr), xml.make(A.lstStyle), blank)
    return xml.make(A.tc, None, body, xml.make(A.tcPr))


def cell_like(like: Element) -> Element:
    """An empty cell with another's formatting, and none of its links, ids or merges."""
    paragraphs = like.findall(f"{A.txBody}/{A.p}")
    model = next((p for p in paragraphs if p.find(A.r) is not None), paragraphs[0] if paragraphs else None)
    cell = blank_cell(None if model is None else _paragraph_like(model))
    for own in like.findall(f"{A.txBody}/{A.bodyPr}") + like.findall(f"{A.txBody}/{A.lstStyle}"):
        order.put(cell[0], xml.clone(own))
    for own in like.findall(A.tcPr):
        order.drop(order.put(cell, xml.clone(own)), A.headers)
    return cell


def _paragraph_like(model: Element) -> Element:
    paragraph = xml.make(A.p, None, *map(xml.clone, model.findall(A.pPr)))
    run = max(model.findall(A.r), key=lambda each: len(each.findtext(A.t) or ""), default=None)
    for properties in model.findall(A.endParaRPr) if run is None else run.findall(A.rPr):
        paragraph.append(renamed(properties, A.endParaRPr))
    return paragraph


def _is_covered(cell: Element | None) -> bool:
    return cell is not None and shapes.is_covered(cell)
