"""Which parts of a table's style reach a cell."""

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.package import Package
from docpatch.package.xml import Element


def style_of(package: Package, part: str, table: Element) -> tuple[Element, str] | None:
    """A table's style and the part that defines it. PowerPoint's built-in ones may be left undefined."""
    if (own := table.find(f"{A.tblPr}/{A.tableStyle}")) is not None:
        return own, part
    wanted = table.findtext(f"{A.tblPr}/{A.tableStyleId}")
    for owner in package.related(package.main, "tableStyles"):
        for style in package.xml(owner).iterchildren(A.tblStyle):
            if style.get("styleId") == wanted:
                return style, owner
    return None


def is_undefined(package: Package, part: str, cell: Element) -> bool:
    """Whether the cell's table names a style whose look only PowerPoint knows."""
    table = xml.parent_of(xml.parent_of(cell))
    return table.find(f"{A.tblPr}/{A.tableStyleId}") is not None and style_of(package, part, table) is None


def parts_for(package: Package, part: str, cell: Element) -> list[tuple[Element, str]]:
    """The style's parts that apply to a cell, strongest first, each with its owner."""
    table = xml.parent_of(xml.parent_of(cell))
    found = style_of(package, part, table)
    if found is None:
        return []
    style, owner = found
    parts = (style.find(A(name)) for name in _part_names(table, cell))
    return [(element, owner) for element in parts if element is not None]


def _part_names(table: Element, cell: Element) -> list[str]:
    def is_on(option: str) -> bool:
        return values.flag(xml.attribute(table, A.tblPr, option))

    def edges_and_band(node: Element, kind: str, direction: str) -> tuple[list[str], list[str]]:
        tag = xml.tag_of(node)
        before = len(list(node.itersiblings(tag, preceding=True)))
        at_edge = {f"first{kind}": not before, f"last{kind}": next(node.itersiblings(tag), None) is None}
        edges = [name for name, reached in at_edge.items() if reached and is_on(name)]
        band = f"band{(before - is_on(f'first{kind}')) % 2 + 1}{direction}"
        return edges, [band] if is_on(f"band{kind}") and not edges else []

    rows, row_band = edges_and_band(xml.parent_of(cell), "Row", "H")
    columns, column_band = edges_and_band(cell, "Col", "V")
    compass = {"firstRow": "n", "lastRow": "s", "firstCol": "w", "lastCol": "e"}
    corners = [f"{compass[row]}{compass[column]}Cell" for row in rows for column in columns]
    return [*corners, *rows, *columns, *column_band, *row_band, "wholeTbl"]
