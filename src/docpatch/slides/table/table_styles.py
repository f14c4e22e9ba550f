"""Which parts of a table's style reach a cell."""

from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.slides.table.style_ids import BUILTIN


def settings_of(table: Element) -> Element:
    """A table's `a:tblPr`, or an empty one. `find` would look ahead for a second, through all the rows."""
    first = next(xml.children(table), None)
    return first if first is not None and first.tag == A.tblPr else xml.make(A.tblPr)


def name_of(package: Package, part: str, table: Element) -> str:
    """The name of a table's style, or failing that its id."""
    id_, found = settings_of(table).findtext(A.tableStyleId) or "", style_of(package, part, table)
    usual = next((name for name, own in BUILTIN.items() if own == id_), id_)
    return usual if found is None else found[0].get("styleName") or usual


def style_of(package: Package, part: str, table: Element) -> tuple[Element, str] | None:
    """A table's style and the part that defines it. PowerPoint's built-in ones may be left undefined."""
    settings = settings_of(table)
    if (own := settings.find(A.tableStyle)) is not None:
        return own, part
    wanted = settings.findtext(A.tableStyleId)
    for owner in package.related(package.main, "tableStyles"):
        for style in package.xml(owner).iterchildren(A.tblStyle):
            if style.get("styleId") == wanted:
                return style, owner
    return None


def is_undefined(package: Package, part: str, cell: Element) -> bool:
    """Whether the cell's table names a style whose formatting only PowerPoint knows."""
    table = xml.parent_of(xml.parent_of(cell))
    return settings_of(table).find(A.tableStyleId) is not None and style_of(package, part, table) is None


def parts_for(package: Package, part: str, cell: Element) -> list[tuple[Element, str]]:
    """The style's parts that apply to a cell, strongest first, each with its owner."""
    table = xml.parent_of(xml.parent_of(cell))
    found = style_of(package, part, table)
    if found is None:
        return []
    style, owner = found
    by_tag = {child.tag: child for child in reversed(style)}
    parts = (by_tag.get(A(name)) for name in _part_names(table, cell))
    return [(element, owner) for element in parts if element is not None]


def _part_names(table: Element, cell: Element) -> list[str]:
    settings = settings_of(table)

    def is_on(option: str) -> bool:
        return xml.flag(settings.get(option))

    def edges_and_band(node: Element, kind: str, direction: str) -> tuple[list[str], list[str]]:
        tag = xml.tag_of(node)
        parent = xml.parent_of(node)
        before = parent.index(node) - parent.index(next(parent.iterchildren(tag)))
        at_edge = {f"first{kind}": not before, f"last{kind}": next(node.itersiblings(tag), None) is None}
        edges = [name for name, reached in at_edge.items() if reached and is_on(name)]
        band = f"band{(before - is_on(f'first{kind}')) % 2 + 1}{direction}"
        return edges, [band] if is_on(f"band{kind}") and not edges else []

    rows, row_band = edges_and_band(xml.parent_of(cell), "Row", "H")
    columns, column_band = edges_and_band(cell, "Col", "V")
    compass = {"firstRow": "n", "lastRow": "s", "firstCol": "w", "lastCol": "e"}
    corners = [f"{compass[row]}{compass[column]}Cell" for row in rows for column in columns]
    return [*corners, *rows, *columns, *column_band, *row_band, "wholeTbl"]
