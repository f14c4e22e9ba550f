"""Looks styles up. Ids are localized ("Titre1"), so requests and views use names."""

import re
from collections.abc import Iterator
from functools import cached_property

from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.word.paragraphs.reader import value

_BODY_TEXT_LEVEL = 9


class Styles:
    def __init__(self, package: Package) -> None:
        self.part = package.first_related(package.main, "styles")
        styles = package.xml(self.part).findall(W.style) if self.part else []
        self.by_id = {style.get(W.styleId, ""): style for style in styles}
        defaults = [s for s in styles if xml.flag(s.get(W.default)) and _type(s) == "paragraph"]
        self.default_id = defaults[-1].get(W.styleId) if defaults else None
        self._named: dict[tuple[str, str], str | None] = {}
        self._levels: dict[str | None, int | None] = {}

    def earlier_definitions(self, style: Element) -> list[Element]:
        """Google Docs defines some styles twice. The last one counts here, but other programs merge them."""
        return [
            own
            for own in style.itersiblings(W.style, preceding=True)
            if own.get(W.styleId) == style.get(W.styleId)
        ]

    @cached_property
    def can_hide(self) -> bool:
        """Whether any style makes text hidden."""
        return any(style.find(f"{W.rPr}/{W.vanish}") is not None for style in self.by_id.values())

    def name(self, id_: str | None) -> str:
        """As Word shows it: the file says "heading 1" for "Heading 1"."""
        name = value(self.by_id.get(id_ or ""), W.name) or id_ or ""
        built_in = name.split(" ")[0] in ("heading", "caption", "header", "footer")
        return name[:1].upper() + name[1:] if built_in else name

    @cached_property
    def of_prompts(self) -> frozenset[str]:
        """The ids of the character styles whose names say that they mark what is to be filled in."""
        return frozenset(
            id_
            for id_, style in self.by_id.items()
            if _type(style) == "character" and re.search(r"(?i)placeholder|prompt|fill.?in", self.name(id_))
        )

    def find(self, name: str, type_: str = "paragraph") -> str | None:
        """The id of the style with a name, in any case, or else with that id."""
        if (name, type_) not in self._named:
            self._named[name, type_] = self._find(name, type_)
        return self._named[name, type_]

    def _find(self, name: str, type_: str) -> str | None:
        ids = [id_ for id_, style in self.by_id.items() if _type(style) == type_]
        named = [id_ for id_ in ids if self.name(id_).casefold() == name.strip().casefold()]
        exact = [id_ for id_ in named if self.name(id_) == name]
        return next(iter(exact or named), name if name in ids else None)

    def require(self, name: str, type_: str = "paragraph") -> str:
        if (id_ := self.find(name, type_)) is not None:
            return id_
        valid = [self.name(id_) for id_, style in self.by_id.items() if _type(style) == type_]
        message = f'The document has no {type_} style "{name}".{nearest(name, valid)}'
        raise DocpatchError("INVALID_REQUEST", message, valid=valid[:100])

    def chain(self, id_: str | None) -> Iterator[Element]:
        """A style and those that it is based on."""
        seen = set()
        while id_ in self.by_id and id_ not in seen:
            seen.add(id_)
            yield (style := self.by_id[id_ or ""])
            id_ = value(style, W.basedOn)

    def of(self, paragraph: Element) -> str | None:
        return value(paragraph, W.pPr, W.pStyle) or self.default_id

    def heading_level(self, paragraph: Element) -> int | None:
        """From 1, or None for body text."""
        own = value(paragraph, W.pPr, W.outlineLvl)
        return self.level_of_style(self.of(paragraph)) if own is None else _level(own)

    def level_of_style(self, id_: str | None) -> int | None:
        if id_ not in self._levels:
            self._levels[id_] = None
            for style in self.chain(id_):
                kind, _, number = (value(style, W.name) or "").lower().partition(" ")
                named = str(int(number) - 1) if kind == "heading" and number in [*"123456789"] else None
                if (level := value(style, W.pPr, W.outlineLvl) or named) is not None:
                    self._levels[id_] = _level(level)
                    break
        return self._levels[id_]


def _type(style: Element) -> str:
    return style.get(W.type, "paragraph")


def _level(outline_level: str) -> int | None:
    return (
        int(outline_level) + 1
        if outline_level.isdecimal() and int(outline_level) < _BODY_TEXT_LEVEL
        else None
    )
