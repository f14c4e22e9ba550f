"""The theme that a part is drawn with: colour slots and their map, fonts and the format scheme."""

from typing import NamedTuple

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import A, C, P, W, local_name
from docpatch.package.package import Package
from docpatch.package.xml import Element

ACCENTS = [f"accent{number}" for number in range(1, 7)]
SLOTS = ("dk1", "lt1", "dk2", "lt2", *ACCENTS, "hlink", "folHlink")
USUAL_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}

_WORD_NAMES = {
    "t1": "tx1",
    "t2": "tx2",
    "dark1": "dk1",
    "dark2": "dk2",
    "light1": "lt1",
    "light2": "lt2",
    "hyperlink": "hlink",
    "followedHyperlink": "folHlink",
}
_FONT_SETS = {"+mj": A.majorFont, "+mn": A.minorFont}
_FONT_SCRIPTS = {"lt": A.latin, "ea": A.ea, "cs": A.cs}
_FORMAT_LISTS = {A.lnRef: A.lnStyleLst, A.effectRef: A.effectStyleLst}


class Theme(NamedTuple):
    part: str | None
    color_scheme: Element | None
    font_scheme: Element | None
    format_scheme: Element | None
    color_map: dict[str, str]
    """From the names that content uses ("tx1") to slots ("dk1")."""

    def slot(self, name: str) -> Element | None:
        """The colour element behind a slot or a mapped name."""
        if self.color_scheme is None or not name.isalnum():
            return None
        holder = self.color_scheme.find(A(self.color_map.get(name, name)))
        return None if holder is None else next(xml.children(holder), None)

    def font(self, typeface: str, script: str | None = None) -> str:
        """The family behind a reference such as "+mn-lt"; any other name is returned as it is.

        `script` ("Hans", "Jpan") picks the theme's font for it where the reference itself is empty.
        """
        which, _, kind = typeface.partition("-")
        if which not in _FONT_SETS or kind not in _FONT_SCRIPTS:
            return typeface
        fonts = None if self.font_scheme is None else self.font_scheme.find(_FONT_SETS[which])
        family = xml.attribute(fonts, _FONT_SCRIPTS[kind], "typeface")
        if not family and script:
            family = xml.attribute(fonts, f"{A.font}[@script='{script}']", "typeface")
        return family or ""

    def style(self, reference: Element) -> Element | None:
        """What an `a:fillRef`, `p:bgRef`, `a:lnRef` or `a:effectRef` picks from the format scheme."""
        index = int(values.number(reference.get("idx")))
        tag = _FORMAT_LISTS.get(xml.tag_of(reference), A.bgFillStyleLst if index > 1000 else A.fillStyleLst)
        styles = None if self.format_scheme is None else self.format_scheme.find(tag)
        listed = [] if styles is None else list(xml.children(styles))
        return listed[index % 1000 - 1] if 0 < index % 1000 <= len(listed) else None


NO_THEME = Theme(None, None, None, None, {})


def owners(package: Package, part: str) -> list[str]:
    """`part`, then each part that it inherits from: a slide's layout and master, or the notes master."""
    chain = [part]
    for kind in ("slideLayout", "slideMaster", "notesMaster"):
        # Masters list their layouts and the presentation lists its masters; neither inherits from them.
        if part == package.main or "Master" in (package.types.of(chain[-1]) or ""):
            break
        chain += package.related(chain[-1], kind)[:1]
    return chain


def theme_of(package: Package, part: str, host: str | None = None) -> Theme:
    """The theme of any part. For a chart or diagram on a slide, `host` is that slide."""
    chain = owners(package, part) + (owners(package, host) if host else [])
    if not any(package.related(owner, "theme") for owner in chain):
        chain += [*package.related(package.main, "slideMaster")[:1], package.main]
    overrides = [override for owner in chain for override in package.related(owner, "themeOverride")]
    themes = [theme for owner in chain for theme in package.related(owner, "theme")][:1]
    roots = [package.xml(theme) for theme in overrides + themes]

    def scheme(tag: str) -> Element | None:
        return next((found for root in roots for found in root.iter(tag)), None)

    color_map = _word_map(package) if package.is_body(package.main) else {}
    for owner in reversed(chain):
        if owner != package.main:
            color_map = _own_map(package.xml(owner)) or color_map
    return Theme(
        next(iter(themes), None),
        scheme(A.clrScheme),
        scheme(A.fontScheme),
        scheme(A.fmtScheme),
        USUAL_MAP | color_map,
    )


def _own_map(root: Element) -> dict[str, str]:
    for path in (P.clrMap, f"{P.clrMapOvr}/{A.overrideClrMapping}", C.clrMapOvr):
        if (mapping := root.find(path)) is not None:
            return {name: slot for name, slot in mapping.items() if slot in SLOTS}
    return {}


def _word_map(package: Package) -> dict[str, str]:
    settings = package.first_related(package.main, "settings")
    mapping = package.xml(settings).find(W.clrSchemeMapping) if settings else None
    pairs = [] if mapping is None else [(local_name(name), slot) for name, slot in mapping.items()]
    return {_WORD_NAMES.get(name, name): _WORD_NAMES.get(slot, slot) for name, slot in pairs}
