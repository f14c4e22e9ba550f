"""A series' data, and the copy of it that the chart part keeps to draw from."""

from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from docpatch.charts import chart_xml, references
from docpatch.charts.references import Cell
from docpatch.package import limits, xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.claims import ChartData
from docpatch.protocol.edit import Edit

Value = str | float | None
GENERAL = "General"
MOST_POINTS = 100_000

_SLOTS = {"name": ("tx", "tx"), "categories": ("cat", "xVal"), "values": ("val", "yVal")}
_SLOTS["sizes"] = ("bubbleSize", "bubbleSize")
_STORES = (C.numCache, C.strCache, C.multiLvlStrCache, C.numLit, C.strLit)


class Column(NamedTuple):
    """A name, the categories, the values or the sizes of a series."""

    levels: tuple[tuple[Value, ...], ...]
    """Only categories have more than one, the outermost first."""
    number_format: str | None = None
    """None for text."""

    @property
    def points(self) -> tuple[Value, ...]:
        return self.levels[-1]


Series = dict[str, Column]
"""By role: "name", "categories" (or x values), "values" and "sizes". Any may be missing."""


def named(name: str) -> Column:
    return Column(((name,),))


def name_of(series: Series) -> str:
    return str(series["name"].points[0]) if "name" in series else ""


def points_of(series: Series, role: str = "values") -> tuple[Value, ...]:
    return series[role].points if role in series else ()


def is_xy(element: Element) -> bool:
    return xml.parent_of(element).tag in (C.scatterChart, C.bubbleChart)


def slots(element: Element) -> dict[str, Element]:
    """The children of a `c:ser` that hold its data, by role."""
    return {role: slot for role, names in _SLOTS.items() for slot in element.iterchildren(*map(C, names))}


def slot_name(element: Element, role: str) -> str:
    return _SLOTS[role][is_xy(element)]


def formula_of(slot: Element) -> str:
    return slot.findtext(f"*/{C.f}") or ""


def read(element: Element) -> Series:
    found = {role: read_column(slot, role) for role, slot in slots(element).items()}
    return {role: column for role, column in found.items() if column.points}


def write(edit: Edit, element: Element, role: str, column: Column, lines: Sequence[Sequence[Cell]]) -> None:
    """Fill a slot of a series, whose data stands in these lines of cells. Only a name can do without any."""
    chart_xml.drop(edit, element, *_SLOTS[role])
    slot = edit.steps.add(element, xml.make(C(slot_name(element, role))))
    cells = [cell for line in lines for cell in line]
    with edit.steps.rewrite(ChartData(slot, column.levels, column.number_format, cells)):
        if not lines:
            slot.append(xml.make(C.v, text=str(column.points[0])))
            return
        kind = "multiLvlStr" if len(column.levels) > 1 else "str" if column.number_format is None else "num"
        reference = etree.SubElement(slot, C(f"{kind}Ref"))
        etree.SubElement(reference, C.f).text = references.formula(lines)
        _fill(etree.SubElement(reference, C(f"{kind}Cache")), column)


def replace_cache(edit: Edit, old: Element, values: Sequence[Value]) -> None:
    """Give a `c:numCache` or `c:strCache` other values."""
    column = Column((tuple(values),), old.findtext(C.formatCode, GENERAL) if old.tag == C.numCache else None)
    cache = edit.steps.insert(xml.make(xml.tag_of(old)), after=old)
    edit.steps.remove(old)
    with edit.steps.rewrite(ChartData(cache, column.levels, column.number_format)):
        _fill(cache, column)


def _fill(cache: Element, column: Column) -> None:
    if column.number_format is not None:
        etree.SubElement(cache, C.formatCode).text = column.number_format
    etree.SubElement(cache, C.ptCount, val=str(len(column.points)))
    for level in reversed(column.levels):
        holder = etree.SubElement(cache, C.lvl) if len(column.levels) > 1 else cache
        for index, value in enumerate(level):
            if value is not None:
                etree.SubElement(etree.SubElement(holder, C.pt, idx=str(index)), C.v).text = text_of(value)


def text_of(value: Value) -> str:
    return value or "" if value is None or isinstance(value, str) else chart_xml.number_text(value)


def read_column(slot: Element, role: str) -> Column:
    if role == "name":
        texts = [leaf.text or "" for leaf in slot.iter(C.v)]
        return named(" ".join(texts)) if texts else Column(((),))
    store = next(slot.iter(*_STORES), None)
    if store is None:
        return Column(((),))
    holders = store.findall(C.lvl)[::-1] or [store]
    levels = [_points_in(holder) for holder in holders]
    count = max(chart_xml.parse_int(store, "ptCount"), *(max(level, default=-1) + 1 for level in levels))
    limits.require("The number of points in a series", count, 2**20)
    texts_by_level = tuple(tuple(map(level.get, range(count))) for level in levels)
    if role == "categories" and store.tag not in (C.numCache, C.numLit):
        return Column(texts_by_level)
    numbers = tuple(map(chart_xml.number_in, texts_by_level[-1]))
    if role == "categories":
        has_words = any(
            text and number is None for text, number in zip(texts_by_level[-1], numbers, strict=True)
        )
        if has_words:
            return Column(texts_by_level)
    return Column((numbers,), store.findtext(C.formatCode) or GENERAL)


def _points_in(holder: Element) -> dict[int, str | None]:
    found, index = {}, ""
    for element in holder.iter(C.pt, C.v):
        if element.tag == C.pt:
            index = element.get("idx", "")
        elif index.isdecimal():
            found[int(index)] = element.text or None
    return found
