"""Which parts of its style a table shows, such as a header row or bands (`w:tblLook`)."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

OPTIONS = {
    "header_row": ("firstRow", 0x20), "total_row": ("lastRow", 0x40), "first_column": ("firstColumn", 0x80),
    "last_column": ("lastColumn", 0x100), "banded_rows": ("noHBand", 0x200), "banded_columns": ("noVBand", 0x400),
}  # fmt: skip
_USUAL = 0x4A0


def read(table: Element) -> dict[str, bool]:
    """Word 2007 stated them only as bits."""
    properties = xml.child(table, W.tblPr)
    stated = None if properties is None else properties.find(W.tblLook)
    digits = "" if stated is None else stated.get(W.val, "0")
    bits = int(digits, 16) if digits and not digits.strip("0123456789abcdefABCDEF") else _USUAL
    found = {}
    for option, (name, bit) in OPTIONS.items():
        own = None if stated is None else stated.get(W(name))
        is_set = bool(bits & bit) if own is None else xml.flag(own)
        found[option] = is_set != name.startswith("no")
    return found


def made(edit: Edit, options: dict[str, bool]) -> Element:
    """The `w:tblLook` that shows these parts of a table's style."""
    flags = {pair: options.get(option, False) != pair[0].startswith("no") for option, pair in OPTIONS.items()}
    bits = (
        {} if edit.package.is_strict else {W.val: f"{sum(bit for (_, bit), on in flags.items() if on):04X}"}
    )
    return xml.make(W.tblLook, bits | {W(name): str(int(on)) for (name, _), on in flags.items()})
