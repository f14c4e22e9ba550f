"""Reads a Word document's lists, and counts out the label that a reader sees before each item."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import MC, W
from docpatch.package.xml import Element
from docpatch.word.formatting import inheritance
from docpatch.word.formatting.list_index import ListIndex
from docpatch.word.formatting.number_formats import formatted
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.reader import value

LEVELS = 9

_PLACEHOLDER = re.compile("%([1-9])")
# What the usual characters of the Symbol and Wingdings fonts look like.
_SYMBOLS = {"\uf0a7": "▪", "\uf0d8": "➢", "\uf0fc": "✓", "\uf076": "❖", "\uf06e": "■", "\uf02d": "-"}


class Place(NamedTuple):
    """Where a paragraph stands in a list."""

    list_id: str
    level: int


class Level(NamedTuple):
    element: Element
    format: str
    pattern: str
    """Such as "%1.%2", or the bullet."""
    start: int


class Item(NamedTuple):
    place: Place
    label: str
    """As it stands before the paragraph: "(b)"."""
    full: str
    """As people cite it: "4.2(b)". For a bullet, the bullet."""


class Numbering:
    """The list definitions as they now stand."""

    def __init__(self, model: WordModel) -> None:
        self._styles = model.styles
        self.part = model.package.first_related(model.package.main, "numbering")
        self.index = (
            model.lists(model.package.xml(self.part)) if self.part else ListIndex(xml.make(W.numbering))
        )
        self.lists, self.definitions = self.index.lists, self.index.definitions
        self._levels: dict[Place, Level | None] = {}
        self._of_styles: dict[str | None, tuple[str | None, int]] = {}

    def definition(self, list_id: str) -> Element | None:
        """A list's `w:abstractNum`. One that only names a list style stands for that style's."""
        found = self.definitions.get(value(self.lists.get(list_id), W.abstractNumId))
        if linked := value(found, W.numStyleLink):
            return next((d for d in self.definitions.values() if value(d, W.styleLink) == linked), found)
        return found

    def override(self, place: Place) -> Element | None:
        return _at_level(self.lists.get(place.list_id), W.lvlOverride, place.level)

    def level(self, place: Place) -> Level | None:
        if place not in self._levels:
            override = self.override(place)
            element = None if override is None else override.find(W.lvl)
            if element is None:
                element = _at_level(self.definition(place.list_id), W.lvl, place.level)
            self._levels[place] = None if element is None else _read_level(element, override)
        return self._levels[place]

    def of(self, paragraph: Element) -> Place | None:
        list_id, level = self.of_style(self._styles.of(paragraph))
        if (own := paragraph.find(f"{W.pPr}/{W.numPr}")) is not None:
            list_id, level = value(own, W.numId) or list_id, parse_int(value(own, W.ilvl), level)
        if list_id is None or list_id == "0" or self.definition(list_id) is None:
            return None
        return Place(list_id, level) if 0 <= level < LEVELS else None

    def shown(self, paragraph: Element) -> Place | None:
        """As `of`, for a paragraph that has a label."""
        place = self.of(paragraph)
        return place if place and self.level(place) and _counts(paragraph) else None

    def of_style(self, id_: str | None) -> tuple[str | None, int]:
        if id_ not in self._of_styles:
            chain = list(self._styles.chain(id_))
            list_id, level = (
                next(filter(None, (value(style, W.pPr, W.numPr, tag) for style in chain)), None)
                for tag in (W.numId, W.ilvl)
            )
            # The level that names the style decides, whatever the style says itself.
            definition = self.definition(list_id or "")
            levels = () if definition is None else definition.iterchildren(W.lvl)
            named = next((own.get(W.ilvl) for own in levels if value(own, W.pStyle) == id_), level)
            self._of_styles[id_] = list_id, parse_int(named, 0)
        return self._of_styles[id_]


def labels(model: WordModel) -> dict[Element, str]:
    """The label of each list paragraph of every story, as people cite it: "4.2(b)", or a bullet."""
    return {paragraph: item.full for paragraph, item in items(model).items() if item.full}


def items(model: WordModel) -> dict[Element, Item]:
    numbering = Numbering(model)
    found: dict[Element, Item] = {}
    counters: dict[object, _Counter] = {}
    for flow, paragraph in _candidates(model, numbering) if numbering.lists else ():
        if (place := numbering.shown(paragraph)) and found.keys().isdisjoint(_continued(paragraph)):
            # The lists of one definition count together.
            key = (flow, numbering.definition(place.list_id))
            found[paragraph] = counters.setdefault(key, _Counter(numbering)).count(
                place, partial(_language, model, paragraph)
            )
    return found


def _language(model: WordModel, paragraph: Element, level: Level) -> str:
    """A label has the formatting of its level, and else that of its paragraph's mark."""
    mark = paragraph.find(W.pPr)
    return value(level.element, W.rPr, W.lang) or inheritance.language(
        model, paragraph, paragraph if mark is None else mark
    )


def parse_int(digits: str | None, default: int) -> int:
    return int(digits) if digits and re.fullmatch(r"-?[0-9]{1,9}", digits) else default


class _Counter:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._numbers: dict[int, int] = {}
        self._cited: dict[int, str] = {}
        self._restarted: set[Place] = set()

    def count(self, place: Place, language: Callable[[Level], str]) -> Item:
        # Of the levels below, only those that are counting matter.
        depths = range(max([place.level, *self._numbers]) + 1)
        levels = [self._numbering.level(Place(place.list_id, depth)) for depth in depths]
        own = levels[place.level]
        assert own is not None
        self._advance(place, levels)
        if own.format == "bullet":
            bullet = _bullet(own)
            return Item(place, bullet, bullet)
        is_legal = reader.is_on(own.element.find(W.isLgl))

        def number(match: re.Match[str]) -> str:
            depth = int(match[1]) - 1
            level = levels[depth] if depth <= place.level else None
            if level is None or level.format == "bullet":
                return ""
            is_arabic = is_legal and level.format not in ("decimalZero", "none")
            return formatted(
                self._numbers[depth], "decimal" if is_arabic else level.format, partial(language, own)
            )

        label = _PLACEHOLDER.sub(number, own.pattern).strip()
        self._cited[place.level] = self._in_context(label, own.pattern)
        return Item(place, label, self._cited[place.level])

    def _advance(self, place: Place, levels: list[Level | None]) -> None:
        if value(self._numbering.override(place), W.startOverride) and place not in self._restarted:
            self._restarted.add(place)
            self._numbers.pop(place.level, None)
        self._cited = {depth: label for depth, label in self._cited.items() if depth < place.level}
        for depth, level in enumerate(levels):
            start = level.start if level else 0
            if depth < place.level:
                self._numbers.setdefault(depth, start)  # A level that was skipped has used its first number.
                continue
            if depth == place.level:
                self._numbers[depth] = self._numbers.get(depth, start - 1) + 1
            elif level is None or place.level < parse_int(value(level.element, W.lvlRestart), depth):
                self._numbers.pop(depth, None)

    def _in_context(self, label: str, pattern: str) -> str:
        """A label goes after that of the nearest level above those that it shows itself."""
        shown = [int(depth) - 1 for depth in _PLACEHOLDER.findall(pattern)]
        above = [depth for depth in self._cited if depth < min(shown, default=0)]
        context = self._cited[max(above)] if above and label else ""
        if not context:
            return label
        if label[0] in "(（[":
            return context.rstrip(". ") + label
        return context + (" " if context[-1].isalnum() or label[:2].isalpha() else "") + label


def _candidates(model: WordModel, numbering: Numbering) -> Iterator[tuple[object, Element]]:
    """The paragraphs that may be in a list, each with the flow of text in which it is counted."""
    styles, body = model.styles, model.body
    ids = dict.fromkeys(id_ for id_ in styles.by_id if numbering.of_style(id_)[0] not in (None, "0"))
    indexes = body.indexes_with(W.numPr, ids, styles.default_id)
    for story in model.stories():
        paragraphs = story.paragraphs(indexes if story is body else None)
        yield from (((story.part, story.root.tag), paragraph) for paragraph in paragraphs)


def _counts(paragraph: Element) -> bool:
    """A paragraph that is deleted has no number, nor has one that only holds a section break."""
    is_bare = reader.is_mark_deleted(paragraph) or paragraph.find(f"{W.pPr}/{W.sectPr}") is not None
    if is_bare and not reader.text_of(paragraph):
        return False
    return not reader.is_row_deleted(paragraph)


def _continued(paragraph: Element) -> Iterator[Element]:
    """The paragraphs that run on into this one, since the deletion of their marks is tracked."""
    return takewhile(
        reader.is_mark_deleted, paragraph.itersiblings(W.p, W.tbl, W.sdt, UNLOADED, preceding=True)
    )


def _at_level(parent: Element | None, tag: str, level: int) -> Element | None:
    return None if parent is None else parent.find(f"{tag}[@{W.ilvl}='{level}']")


def _read_level(element: Element, override: Element | None) -> Level:
    custom = xml.attribute(element, f"{MC.AlternateContent}/{MC.Choice}/{W.numFmt}", W.format)
    format_ = value(element, W.numFmt) or custom or "decimal"
    start = parse_int(value(override, W.startOverride), parse_int(value(element, W.start), 0))
    return Level(element, format_, value(element, W.lvlText) or "", start)


def _bullet(level: Level) -> str:
    if level.pattern == "o":
        return "◦"
    return "".join(_SYMBOLS.get(c, "•") if "\uf000" <= c <= "\uf0ff" else c for c in level.pattern).strip()
