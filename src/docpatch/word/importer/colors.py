"""Puts one document's colours in place of those that make up another's design.

A new colour is as light as the old one, so all text stays as legible as it was. Greys stay. So do reds, ambers
and greens, which often mean bad and good, unless they are plainly decoration.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from docpatch.drawing import colors
from docpatch.drawing.colors import Color
from docpatch.drawing.hues import SAME_HUE, apart, hue, is_grey
from docpatch.drawing.theme import ACCENTS, theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, C, R, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import inheritance
from docpatch.word.formatting.colors import COLORED, Attributes, shade_of, stored_colors
from docpatch.word.model import WordModel

_PURE = ("FF0000", "0000FF", "0563C1", "1155CC", "467886")
"""The red of warnings and official letterheads, and the blues that Word and Google Docs give links."""
_DARK = 0.3
_LIKE_CONTRAST = 2
_Values = dict[str, str | None]
"""Attributes by name. None removes one."""


class _Target(NamedTuple):
    color: Color
    slot: str | None


class Recolorer:
    """For markup of `source` that is to look like `target`."""

    def __init__(self, source: WordModel, target: WordModel) -> None:
        self._source, self._target = source, target
        self._replaced: dict[str, None] = {}
        self._renewed: dict[object, _Values] = {}

    def changes(self, root: Element) -> list[tuple[Element, _Values]]:
        """The attributes to set on the colours in some markup."""
        found = [
            (element, values)
            for element in root.iter(*COLORED)
            for names, old in stored_colors(element)
            if names.theme in element.attrib and (values := self._of_theme(element, names, old))
        ]
        for element, own_names, digits in _fixed(root):
            if (target := self._target_of(digits)) is not None:
                self._replaced[digits] = None
                found.append((element, _written(target, _color(digits), own_names)))
        return found

    def charts(self, edit: Edit, part: str, root: Element) -> None:
        """Those in markup that is in the document. A chart changes wholly or not at all, to keep its series apart."""
        charts = (edit.package.target(part, reference.get(R.id)) for reference in root.iter(C.chart))
        for space in map(edit.package.xml, dict.fromkeys(filter(None, charts))):
            vivid = [digits for *_, digits in _fixed(space) if not is_grey(_color(digits))]
            for element, values in self.changes(space) if all(map(self._target_of, vivid)) else ():
                edit.steps.set(element, values)

    def report(self, edit: Edit, remedy: str) -> None:
        if self._replaced:
            edit.warn(f"Colours were replaced by the design's: {', '.join([*self._replaced][:8])}. {remedy}")

    def _of_theme(self, element: Element, names: Attributes, old: Color) -> _Values:
        """A theme colour keeps its slot. It gets a tint or a shade if that slot is far lighter or darker here."""
        if (key := (names, *element.items())) not in self._renewed:
            slot, new = (
                element.get(names.theme, ""),
                _color(shade_of(self._target, element, names) or old.hex),
            )
            self._renewed[key] = {} if new == old else {names.value: new.hex}
            if colors.contrast(old, new) > _LIKE_CONTRAST:
                plain = shade_of(self._target, xml.make(W.color, {W.themeColor: slot})) or ""
                self._renewed[key] = _written(_Target(_color(plain), slot), old, names)
        return self._renewed[key]

    def _target_of(self, digits: str) -> _Target | None:
        color = _color(digits)
        if is_grey(color) or digits in self._kept or (_is_signal(color) and digits not in self._decoration):
            return None
        return _family(self._families, self._targets, color)

    @cached_property
    def _families(self) -> dict[float, _Target | None]:
        """The commonest hue gets the main colour. One that the other document uses too keeps its place."""
        families: dict[float, _Target | None] = {}
        body = self._source.package.xml(self._source.package.main)
        for digits, _ in Counter(digits for *_, digits in _fixed(body)).most_common():
            color = _color(digits)
            if not is_grey(color) and (not _is_signal(color) or digits in self._decoration):
                if digits not in self._kept:
                    _family(families, self._targets, color)
                elif digits not in _PURE and not any(apart(own, hue(color)) < SAME_HUE for own in families):
                    families[hue(color)] = None
        return families

    @cached_property
    def _targets(self) -> list[_Target]:
        """Any colour that the headings state for themselves, then the accents. No two are of one hue."""
        model, found = self._target, []
        heading = model.styles.by_id.get(model.styles.find("Heading 1") or "")
        layers = [] if heading is None else inheritance.of_style(model, heading, W.rPr)
        if stated := inheritance.nearest(layers, W.color):
            found += [_Target(_color(digits), None) for *_, digits in _fixed(stated.properties)]
        theme = theme_of(model.package, model.package.main)
        found += [_Target(own, slot) for slot in ACCENTS if (own := colors.resolve(theme.slot(slot), theme))]
        distinct: list[_Target] = []
        for target in (own for own in found if not is_grey(own.color)):
            if all(apart(hue(own.color), hue(target.color)) >= SAME_HUE for own in distinct):
                distinct.append(target)
        return distinct

    @cached_property
    def _kept(self) -> set[str]:
        """Colours that the other document uses itself."""
        package = self._target.package
        parts = package.related(package.main, "styles", "theme")
        markup = b"".join([package.read(package.main), *map(package.current, parts)])
        used = re.findall(rb'(?:val|fill|color)="([0-9A-Fa-f]{6})"', markup)
        return {*_PURE, *(digits.decode().upper() for digits in used)}

    @cached_property
    def _decoration(self) -> set[str]:
        """The colours of dark banners and their text, and of tables' dark header rows with their bands and rules."""
        body, found = self._source.package.xml(self._source.package.main), set[str]()
        for shading in body.iterfind(f".//{W.pPr}/{W.shd}"):
            fill = colors.from_hex(shading.get(W.fill))
            if fill and fill.luminance < _DARK and not _is_signal(fill):
                found.update(digits for *_, digits in _fixed(xml.parent_of(xml.parent_of(shading))))
        for table in body.iter(W.tbl):
            fills = [_fill_of(row) for row in table.iterchildren(W.tr)]
            if fills and (header := fills[0]) and header.luminance < _DARK and not is_grey(header):
                rules = (_color(d) for own in table.iter(W.tblBorders, W.tcBorders) for *_, d in _fixed(own))
                alike = (own for own in (*fills, *rules) if own and apart(hue(own), hue(header)) < SAME_HUE)
                found.update(own.hex for own in alike)
        return found


def _fixed(root: Element) -> Iterator[tuple[Element, Attributes | None, str]]:
    """Each colour that is not the theme's. Those of drawings come without attribute names."""
    for element in root.iter(*COLORED, A.srgbClr):
        if element.tag != A.srgbClr:
            for names, color in stored_colors(element):
                if names.theme not in element.attrib:
                    yield element, names, color.hex
        elif xml.ancestor(element, A.blip) is None and (own := colors.from_hex(element.get("val"))):
            yield element, None, own.hex


def _family(families: dict[float, _Target | None], targets: list[_Target], color: Color) -> _Target | None:
    """Each hue has a target of its own, so that what was told apart by colour still is. None once all are taken."""
    own = next((own for own in families if apart(own, hue(color)) < SAME_HUE), hue(color))
    return families.setdefault(own, next((free for free in targets if free not in families.values()), None))


@lru_cache(maxsize=256)
def _written(target: _Target, old: Color, names: Attributes | None) -> _Values:
    def shade(step: int) -> Color:
        return colors.brightened(target.color, step / 255)

    step = bisect_left(range(-254, 254), old.luminance, key=lambda step: shade(step).luminance) - 254
    if names is None or target.slot is None:
        return {names.value if names else "val": shade(step).hex}
    change = {names.tint if step > 0 else names.shade: f"{255 - abs(step):02X}"} if step else {}
    return {
        names.value: shade(step).hex,
        names.theme: target.slot,
        names.tint: None,
        names.shade: None,
        **change,
    }


def _fill_of(row: Element) -> Color | None:
    """The colour that all of its two or more cells have."""
    fills = [xml.attribute(cell, f"{W.tcPr}/{W.shd}", W.fill) for cell in row.iterchildren(W.tc)]
    return colors.from_hex(fills[0]) if len(fills) > 1 and len(set(fills)) == 1 else None


def _is_signal(color: Color) -> bool:
    return not 0.47 < hue(color) < 0.93


def _color(digits: str) -> Color:
    return colors.from_hex(digits) or colors.BLACK
