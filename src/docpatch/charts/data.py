"""A series' data, and the copy of it that the chart part keeps to draw from."""

from typing import NamedTuple

from docpatch.charts import chart_xml
from docpatch.package import limits, order, xml
from docpatch.package.namespaces import C, local_name
from docpatch.package.xml import Element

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


def write(element: Element, role: str, column: Column, formula: str | None) -> None:
    """Only a name can do without a formula."""
    if formula is None:
        content = xml.make(C.v, text=str(column.points[0]))
    else:
        kind = "multiLvlStr" if len(column.levels) > 1 else "str" if column.number_format is None else "num"
        content = xml.make(C(f"{kind}Ref"), None, xml.make(C.f, text=formula), cache(f"{kind}Cache", column))
    chart_xml.drop(element, *_SLOTS[role])
    order.insert(element, xml.make(C(slot_name(element, role)), None, content))


def cache(name: str, column: Column) -> Element:
    element = xml.make(C(name))
    if column.number_format is not None:
        element.append(xml.make(C.formatCode, text=column.number_format))
    element.append(xml.make(C.ptCount, {"val": str(len(column.points))}))
    for level in reversed(column.levels):
        points = [
            xml.make(C.pt, {"idx": str(index)}, xml.make(C.v, text=text_of(value)))
            for index, value in enumerate(level)
            if value is not None
        ]
        element.extend([xml.make(C.lvl, None, *points)] if len(column.levels) > 1 else points)
    return element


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
    levels = [
        {
            int(index): point.findtext(C.v)
            for point in holder.iterchildren(C.pt)
            if (index := point.get("idx", "")).isdecimal()
        }
        for holder in holders
    ]
    count = max(chart_xml.parse_int(store, "ptCount"), *(max(level, default=-1) + 1 for level in levels))
    limits.require("The number of points in a series", count, 2**20)
    texts_by_level = tuple(tuple(level.get(index) or None for index in range(count)) for level in levels)
    numbers = tuple(map(chart_xml.number_in, texts_by_level[-1]))
    if role == "categories":
        has_words = any(
            text and number is None for text, number in zip(texts_by_level[-1], numbers, strict=True)
        )
        if has_words or not local_name(xml.tag_of(store)).startswith("num"):
            return Column(texts_by_level)
    return Column((numbers,), store.findtext(C.formatCode) or GENERAL)
