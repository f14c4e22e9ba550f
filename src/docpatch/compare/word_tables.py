"""A redline's table has the old cells and the new ones at once, and they must all fit one grid."""

from docpatch.compare import matching
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import Difference
from docpatch.compare.matching import Key, Match
from docpatch.compare.word_content import text_in
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.table import grid


def fits(old: Element, new: Element, found: list[Difference], back: Counterparts) -> bool:
    """Whether rows and cells can be tracked one by one."""
    lone = _coming_or_going(old, new, found)
    columns = count_columns(old), count_columns(new)
    if any(each.kind == "row" for each in lone) and not _are_merges_kept(old, new, lone, found):
        return False
    if any(each.kind == "control" for each in lone):
        return False
    if not any(each.kind == "cell" for each in lone):
        return columns[0] == columns[1]
    if old.find(W.tblGrid) is None:
        return False  # A tracked change of the grid cannot record that there was none.
    if columns[0] == columns[1]:
        return False  # Cells were merged, split or replaced, and the grid has no room for both sets.
    gone = {each.node.element for each in lone if each.new is None}
    widths = {grid.row_width(row) for row in grid.rows(old) if row in gone}
    for row in grid.rows(new):
        was = back.elements.get(row)
        widths.add(
            grid.row_width(row)
            + sum(cell.span for cell in ([] if was is None else grid.cells(was)) if cell.element in gone)
        )
    is_by_column = all(
        cell.span == 1 for row in grid.rows(old) for cell in grid.cells(row) if cell.element in gone
    )
    counts = {sum(cell.element in gone for cell in grid.cells(row)) for row in grid.rows(old)}
    return is_by_column and len(counts) == 1 and widths == {columns[1] + counts.pop()}


def aligned_columns(old: Element, new: Element) -> list[Match] | None:
    """How the cells of every row correspond, if a table without merged cells has gained or lost columns.

    Row by row, cells that read alike could be paired in different columns.
    """
    if count_columns(old) == count_columns(new):
        return None
    keys = []
    for table in (old, new):
        rows = [row.findall(W.tc) for row in grid.rows(table)]
        if {len(cells) for cells in rows} != {count_columns(table)}:
            return None
        keys.append([Key("cell", "\n".join(map(text_in, column))) for column in zip(*rows, strict=True)])
    return list(matching.align(*keys))


def count_columns(table: Element) -> int:
    return len(table.findall(f"{W.tblGrid}/{W.gridCol}"))


def reshaped_rows(old: Element, new: Element, found: list[Difference], back: Counterparts) -> set[Element]:
    """The rows to replace whole: those whose cells are divided otherwise, and all that are merged with one."""
    rows = grid.rows(new)
    partners = {row: was for row in rows if (was := back.of(row)) is not None}
    lone = (each.node.element for each in _coming_or_going(old, new, found))
    waiting = [own if own.tag == W.tr else grid.row_of(own) for own in lone]
    waiting += [row for row, was in partners.items() if _shape(row) != _shape(was)]
    partners |= {was: row for row, was in partners.items()}
    bands = _bands(grid.rows(old)) | _bands(rows)
    replaced: set[Element] = set()
    while waiting:
        if (row := waiting.pop()) not in replaced:
            replaced.update(bands[row])
            waiting += [partners[own] for own in bands[row] if own in partners]
    return replaced


def _coming_or_going(old: Element, new: Element, found: list[Difference]) -> list[Difference]:
    """The differences by which a row or a cell of these two tables is added, removed or moved.

    A control around cells counts too, since they come and go with it.
    """

    def is_of_the_grid(each: Difference) -> bool:
        if each.kind != "control":
            return each.kind in ("row", "cell")
        return bool(grid.through_wrappers(each.node.element, W.tc))

    own = (each for each in found if each.aspect in ("whole", "place") and is_of_the_grid(each))
    return [each for each in own if each.is_text and xml.ancestor(each.node.element, W.tbl) in (old, new)]


def _shape(row: Element) -> list[tuple[int, int, bool]]:
    return [(cell.column, cell.span, grid.continues_above(cell.element)) for cell in grid.cells(row)]


def _bands(rows: list[Element]) -> dict[Element, list[Element]]:
    """For each row, all the rows that vertical merges join it with."""
    found, band = {}, list[Element]()
    for row in rows:
        band = band if any(continues for *_, continues in _shape(row)) else []
        band.append(row)
        found[row] = band
    return found


def _are_merges_kept(old: Element, new: Element, lone: list[Difference], found: list[Difference]) -> bool:
    """Rows may come within a vertical merge, but a row that goes needs the one above it as it was."""
    if all(table.find(f".//{W.vMerge}") is None for table in (old, new)):
        return True
    is_restated = any("vMerge" in each.before + each.after for each in found if not each.is_text)
    return not is_restated and {each.change for each in lone if each.kind == "row"} in (
        {"added"},
        {"removed"},
    )


def widen_grid(wanted: Element, table: Element, gone: set[Element]) -> None:
    """Keep, in a copy of the new grid, a column for each of the table's cells that are tracked as deleted."""
    columns = table.findall(f"{W.tblGrid}/{W.gridCol}")
    for cell in (cell for row in grid.rows(table)[:1] for cell in grid.cells(row) if cell.element in gone):
        kept = columns[cell.column : cell.column + 1]
        wanted.insert(cell.column, xml.clone(kept[0]) if kept else xml.make(W.gridCol))
