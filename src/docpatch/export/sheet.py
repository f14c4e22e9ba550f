"""A table as CSV that a spreadsheet opens without running anything."""

import csv
import io
import re
import unicodedata

from docpatch.errors import DocpatchError
from docpatch.export.blocks import Rows
from docpatch.export.plain import text_of
from docpatch.package import xml
from docpatch.protocol.model import Node
from docpatch.tables.model import table_type
from docpatch.tables.table import BaseTable
from docpatch.text.model import FormatModel

_NUMBER = re.compile(r"[-+] ?[$€£¥]?(?:\d[\d,. \u00a0\u202f]*|\.\d+)(?:[eE][-+]?\d+| ?[%€£])?|-")


def chosen(model: FormatModel, target: Node | None) -> tuple[BaseTable, Node]:
    """The table that a target is, lies in or alone holds, and the part of it to write."""
    kind = table_type(model)
    table = None if target is None else kind.holding(model, target.each[0])
    if target is not None and table is not None and table.node not in target.members:
        return table, target
    found = {t.node: t for scope in (target.each if target else [None]) for t in kind.within(model, scope)}
    elements = {node.element for node in found}
    outermost = [t for node, t in found.items() if xml.ancestor(node.element, "{*}tbl") not in elements]
    if len(outermost) == 1:
        return outermost[0], outermost[0].node
    where = "The document" if target is None else model.path(target)
    if not outermost:
        raise DocpatchError("TARGET_NOT_FOUND", f"{where} holds no table. Export it as txt or md.")
    candidates = [model.address(own.node) for own in outermost[:30]]
    message = f"{where} holds {len(outermost)} tables, and a CSV file holds one. Name it as the target."
    raise DocpatchError("AMBIGUOUS_TARGET", message, candidates=candidates)


def written(rows: Rows) -> bytes:
    """With a byte order mark, without which Excel does not read UTF-8."""
    out = io.StringIO()
    for row in rows.cells:
        texts = [_inert("\n".join(map(text_of, cell))) for cell in row]
        # Spreadsheets may be set to divide at these too, which would start a new cell inside the text.
        divides = any(";" in text or "\t" in text for text in texts)
        csv.writer(out, quoting=csv.QUOTE_ALL if divides else csv.QUOTE_MINIMAL).writerow(texts)
    return out.getvalue().encode("utf-8-sig")


def _inert(text: str) -> str:
    """Spreadsheets skip leading space, and take full-width signs for the usual ones."""
    core = text.strip()
    starts_formula = unicodedata.normalize("NFKC", core[:1]) in ("=", "+", "-", "@") or text.startswith("\t")
    return f"'{text}" if starts_formula and not _NUMBER.fullmatch(text.strip(" ")) else text
