"""Keeps the colour and label of a point with its category when the categories change."""

from collections import Counter

from docpatch.charts import categories, chart_xml, data, kinds
from docpatch.charts.data import Series
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit


def moves(old: Series, new: Series) -> dict[int, int] | None:
    """Each old point's new index, where its category stays. None if points keep their places."""
    before, after = (_keys(one) for one in (old, new))
    # With no category in common, they were translated or are those of the next period.
    if before == after or set(before).isdisjoint(after):
        return None
    places = {key: index for index, key in enumerate(after)}
    return {index: places[key] for index, key in enumerate(before) if key in places}


def follow(edit: Edit, series: Element, moved: dict[int, int], count: int) -> None:
    """What marked out a category that has gone goes too. A slice's colour passes to a new slice."""
    is_sliced = kinds.of_series(series).is_round
    vacant = iter([index for index in range(count) if index not in moved.values()] if is_sliced else ())
    legend = (
        series.getroottree().find(f".//{C.legend}")
        if is_sliced and xml.parent_of(series).find(C.ser) is series
        else None
    )
    for holder, tag in ((series, C.dPt), (series.find(C.dLbls), C.dLbl), (legend, C.legendEntry)):
        if holder is None:
            continue
        for point in holder.findall(tag):
            index = moved.get(chart_xml.parse_int(point, "idx"))
            if index is None and tag == C.dPt and (index := next(vacant, None)) is not None:
                chart_xml.drop(edit, point, "explosion")
            if index is None:
                edit.steps.remove(point)
            elif index != chart_xml.parse_int(point, "idx"):
                chart_xml.put(edit, point, idx=index)
        left = holder.findall(tag)
        if (ordered := sorted(left, key=lambda point: chart_xml.parse_int(point, "idx"))) != left:
            for point in ordered:
                chart_xml.move_last(edit, point, holder)


def _keys(series: Series) -> list[tuple[str, int]]:
    """Each category with the number of times that it came before."""
    seen: Counter[str] = Counter()
    keys = []
    for category in categories.shown(series.get("categories"), from_1904=False):
        text = repr(category) if isinstance(category, list) else data.text_of(category).strip()
        keys.append((text, seen[text]))
        seen[text] += 1
    return keys
