"""The size of text in a chart or SmartArt, which does not inherit from a slide or from Word's styles."""

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element

_DEFAULTS = f"{A.pPr}/{A.defRPr}"
_TITLE_POINTS, _TEXT_POINTS, _TITLE_SCALE = 18, 10, 1.2


def size_points(paragraph: Element, run: Element) -> float | None:
    """None for SmartArt that fits its text by itself. The paragraph's own element stands for its mark."""
    own = paragraph.find(A.endParaRPr) if run is paragraph else run.find(A.rPr)
    if size := _stated(own) or _stated(paragraph.find(_DEFAULTS)):
        return size
    title = xml.ancestor(paragraph, C.title)
    is_main_title = title is not None and xml.parent_of(title).tag == C.chart
    for holder in paragraph.iterancestors():
        size = _stated(holder.find(f"{C.txPr}/{A.p}/{_DEFAULTS}"))
        if holder.tag == C.chartSpace and is_main_title:
            return round(size * _TITLE_SCALE, 1) if size else _TITLE_POINTS
        if size or holder.tag == C.chartSpace:
            return size or _TEXT_POINTS
    return None


def _stated(properties: Element | None) -> float | None:
    return None if properties is None else values.number(properties.get("sz")) / 100 or None
