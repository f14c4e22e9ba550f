"""Finds references that were typed, such as "Section 5.2" or "第三条", and the paragraphs that they mean."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol import utf16
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word.fields import captions
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_CLAUSES = ("section", "clause", "article", "paragraph", "chapter", "§")
_WORDS = r"(?i:\b(?:sub-?)?(section|clause|article|paragraph|chapter|schedule|annex|appendix|exhibit|figure|table)s?)"
_NUMBER = r"(?:\d{1,3}(?:[.\-–]\d{1,3})*|[IVXLC]{1,6}\b|[A-Z]\b)(?:\([a-zA-Z0-9]{1,5}\))*(?![0-9A-Za-z%])"
# Drafts put numbers in brackets, as in "clause [4]". But "this section [4]" cites a source.
_BRACKET = r"(?:(?i:(?<=clause\s)|(?<=clauses\s))\[|\[(?=\d+\.\d))?"
_REFERENCE = re.compile(
    rf"(?:{_WORDS}\s{_BRACKET}|(§)§?\s?|(?<![地插代发列报意试])([图表])\s?(?=\d))({_NUMBER})"
    r"|(第[0-9一二三四五六七八九十百零〇]{1,7}[条章节])"
)
_TITLE = r"\]?\s\(([^()]{3,80})\)"
_FURTHER = re.compile(rf"(?:{_TITLE}|\])?(?:,\s|,?\s(?:and|or|to|through)\s)\[?({_NUMBER})")
# After a title, only a number that has a title too, or a dot, is one of the list. "(Fees), 30 days" is not.
_LISTED = re.compile(rf"{_NUMBER}{_TITLE}|\d+\.\d")
# What follows, or comes before, a reference to a law or to another document.
_ELSEWHERE_AFTER = re.compile(
    r"\]?,?\s(?:of|in|to|under)\s(?:the\s|that\s)?(?!this\b|these\b|Agreement\b|Contract\b)[A-Z]|\s[A-Z]{3,}\b"
)
_TITLED_ELSEWHERE = re.compile(rf"{_TITLE}\sof\s(?:the\s)?(?!Agreement\b|Contract\b)[A-Z]")
_ELSEWHERE_BEFORE = re.compile(
    r"(?:》|法|条例|U\.?S\.?C\.?|C\.?F\.?R\.?|Code|Act|Stat\.|\b[A-Z]{3,}(?=\s))\s?$"
)
_TYPED_LABEL = re.compile(r"\s*(\d{1,3}(?:\.\d{1,3})*)[.)]?\s")
HINT = re.compile(
    r"(?i)(?:section|clause|article|paragraph|chapter|schedule|annex|appendix|exhibit|figure|table)s?\s\[?[0-9A-Z]|§|第|[图表]\s?\d"
)
"""Quickly passes over text without a reference."""


class Place(NamedTuple):
    paragraph: Element
    label: str
    """As a field would show it."""
    show: Literal["number", "label"] | None
    """None if the number is typed too, so that no field can show it."""


class Reference(NamedTuple):
    span: Span
    """With its word, if that stands right before its number."""
    word: str
    number: str
    places: list[Place]

    @property
    def place(self) -> Place | None:
        return self.places[0] if len(self.places) == 1 else None

    def shown_by(self, place: Place) -> Span:
        """The part of it that a field which leads to a place stands for."""
        is_whole = _key(place.label)[0] != "" and self.span.text != self.number
        return self.span if is_whole else self.span._replace(start=self.span.end - len(self.number))


class Finder:
    def __init__(self, model: WordModel) -> None:
        self._model = model

    def references(self) -> Iterator[Reference]:
        for story in self._model.stories():
            for index, text in enumerate(story.texts):
                if HINT.search(text) and _REFERENCE.search(text):
                    yield from self._in(Span.whole(self._model.paragraph(story.part, story.paragraph(index))))

    def has_any(self, word: str) -> bool:
        """Whether the document numbers anything that the word could mean. If not, it refers to another."""
        return any(own == word or (not own and word in _CLAUSES) for own, _ in self.places)

    @cached_property
    def places(self) -> dict[tuple[str, str], list[Place]]:
        """By their word, if their label has one, and their number."""
        model, found = self._model, dict[tuple[str, str], list[Place]]()
        items = {p: item for p, item in numbering.items(model).items() if model.story_of(p) is model.body}
        lists = numbering.Numbering(model)
        # Clauses are an outline or headings. A plain list's "2." is nobody's "Section 2" while there are those.
        outlines = {
            lists.definition(item.place.list_id)
            for p, item in items.items()
            if "." in item.full.rstrip(".") or model.styles.heading_level(p)
        }
        sizes = Counter(
            lists.definition(item.place.list_id) for item in items.values() if item.full[:1].isdecimal()
        )
        outlines = outlines or {own for own, _ in sizes.most_common(1)}
        for paragraph, item in items.items():
            key = _key(label := item.full.rstrip("."))
            if key[0] or (lists.definition(item.place.list_id) in outlines and label[:1].isalnum()):
                found.setdefault(key, []).append(Place(paragraph, label, "number"))
        for index, text in enumerate(model.body.texts):
            start, typed = _REFERENCE.match(text.lstrip()), _TYPED_LABEL.match(text)
            if (start or typed) and not self._is_entry(paragraph := model.body.paragraph(index)):
                caption = captions.label_of(model, model.body.part, paragraph) if start else None
                label = caption.text if caption else start[0] if start else typed[1] if typed else ""
                if caption or not start or _names_itself(text.lstrip(), start):
                    found.setdefault(_key(label), []).append(
                        Place(paragraph, label, "label" if caption else None)
                    )
        return found

    def _is_entry(self, paragraph: Element) -> bool:
        name = self._model.styles.name(self._model.styles.of(paragraph)).lower()
        return name.startswith(("toc ", "table of figures"))

    def _in(self, whole: Span) -> Iterator[Reference]:
        text, paragraph = whole.text, whole.paragraph
        for found in () if self._is_entry(paragraph.element) else _REFERENCE.finditer(text):
            word, number = _key(found[0])
            first = found.start(4) if "[" in found[0] else found.start()
            spans, end = [(first, found.end(), found[4] or found[5])], found.end()
            while found[1] and found[0].split()[0].endswith("s") and (more := _FURTHER.match(text, end)):
                if more[1] and not _LISTED.match(text, more.start(2)):
                    break
                spans.append((more.start(2), end := more.end(), more[2]))
            is_own_label = not text[: found.start()].strip() and _names_itself(text[found.start() :], found)
            if (
                is_own_label
                or _ELSEWHERE_AFTER.match(text, end)
                or _ELSEWHERE_BEFORE.search(text[: found.start()][-12:])
            ):
                continue
            for start, stop, written in spans:
                if not any(
                    e.kind == "field"
                    for piece in paragraph.pieces_in(stop - 1, stop)
                    for e in piece.enclosures
                ):
                    places = self._meant(word, written if found[4] else number)
                    titled = _by_title(places, text[stop:])
                    if titled or not _TITLED_ELSEWHERE.match(text, end):
                        yield Reference(Span(paragraph, start, stop), word, written, titled or places)

    def _meant(self, word: str, number: str) -> list[Place]:
        keys = [(word, number), *((own, number) for own in ("", *_CLAUSES) if word in _CLAUSES)]
        found = next((self.places[key] for key in keys if key in self.places), [])
        if (
            not found and (clause := number.partition("(")[0]) != number
        ):  # Its items may be lettered within the text.
            holders = self._meant(word, clause)
            return [
                own._replace(show=None)
                for own in holders
                if self._has_typed(own.paragraph, number[len(clause) :])
            ]
        return [own for own in found if own.show] or found

    def _has_typed(self, clause: Element, letters: str) -> bool:
        body = self._model.body
        start = body.index(clause)
        return any(letters[: letters.index(")") + 1] in text for text in body.texts[start : start + 30])


def renumbered(model: WordModel, base: WordModel) -> Iterator[tuple[Reference, Place]]:
    """The references whose paragraph had their number in `base` and has another now, each with that paragraph."""
    return ((reference, place) for reference, place in outdated(model, base) if place is not None)


def outdated(model: WordModel, base: WordModel) -> Iterator[tuple[Reference, Place | None]]:
    """Likewise, and with None those whose paragraph a patch has deleted, or left without its number."""
    yield from _imported(model)
    if not any(HINT.search(text) for story in base.stories() for text in story.texts):
        return
    now, before = Finder(model), Finder(base)
    meant = {
        (own.word, own.number): place for own in before.references() if (place := own.place) and place.show
    }
    by_origin = (
        {model.package.places.get(own.paragraph): own for each in now.places.values() for own in each}
        if meant
        else {}
    )
    by_text: dict[str, list[Place]] = {}
    for place in (own for each in now.places.values() for own in each) if meant else ():
        by_text.setdefault(_words(place), []).append(place)
    is_edit = model.package.archive is base.package.archive
    old_texts = {text for story in base.stories() for text in story.texts} if meant else set()
    for reference in now.references() if meant else ():
        old, element = meant.get((reference.word, reference.number)), reference.span.paragraph.element
        was_there = reference.span.paragraph.text in old_texts or (
            is_edit and _stood_in(base, model, reference, element)
        )
        if (
            old is None
            or not was_there
            or (element, reference.word, reference.number) in model.state.imported_references
        ):
            continue
        alike = by_text.get(_words(old), [])
        new = (by_origin.get(base.package.places.get(old.paragraph)) if is_edit else None) or (
            alike[0] if len(alike) == 1 else None
        )
        if new and new.show and _key(new.label) != _key(old.label):
            yield reference, new
        elif new is None and is_edit and not alike:
            yield reference, None


def note_imported(model: WordModel, source: WordModel, copies: dict[Element, Element]) -> None:
    """Remember what the references in imported paragraphs mean. `copies` are by their originals."""
    for own in Finder(source).references():
        holder, place = copies.get(own.span.paragraph.element), own.place
        if holder is not None and place and place.show and place.paragraph in copies:
            model.state.imported_references[holder, own.word, own.number] = (
                copies[place.paragraph],
                place.label,
            )


def _imported(model: WordModel) -> Iterator[tuple[Reference, Place]]:
    if meant := model.state.imported_references:
        finder = Finder(model)
        places = {own.paragraph: own for each in finder.places.values() for own in each if own.show}
        for own in finder.references():
            paragraph, label = meant.get((own.span.paragraph.element, own.word, own.number), (None, ""))
            if paragraph is not None and paragraph in places and _key(places[paragraph].label) != _key(label):
                yield own, places[paragraph]


def fix(model: WordModel, reference: Reference, place: Place) -> dict[str, Any]:
    """The operation that puts a field in a reference's place."""
    span = reference.shown_by(place)
    text, to = span.paragraph.text, model.address(Node("paragraph", model.body.part, place.paragraph))
    where: dict[str, Any] = {"find": span.text}
    if text.count(span.text) > 1:
        where = {"range": [utf16.units(text[:offset]) for offset in (span.start, span.end)]}
    return {
        "op": "insert_field",
        "target": span.paragraph.element,
        **where,
        "kind": "reference",
        "to": to,
        "show": place.show,
    }


def _by_title(places: list[Place], rest: str) -> list[Place]:
    """Those that have the title which follows the number, as in "Section 3 (Privacy)"."""
    title = re.match(_TITLE, rest)
    return [
        own
        for own in places
        if title and title[1].casefold() in reader.text_of(own.paragraph)[:100].casefold()
    ]


def _stood_in(base: WordModel, model: WordModel, reference: Reference, paragraph: Element) -> bool:
    origin = model.package.places.get(paragraph)
    old = None if origin is None else base.package.element_at(origin)
    return old is not None and old.tag == W.p and reference.span.text in reader.text_of(old)


def _words(place: Place) -> str:
    return reader.text_of(place.paragraph).removeprefix(place.label if place.show != "number" else "")


def _key(label: str) -> tuple[str, str]:
    found = _REFERENCE.fullmatch(label.strip())
    if found is None:
        return "", label.strip()
    return (found[5][-1], found[5]) if found[5] else ((found[1] or found[2] or found[3]).lower(), found[4])


def _names_itself(text: str, found: re.Match[str]) -> bool:
    """Whether a paragraph that starts with "Section 5" is that section, rather than a sentence about it."""
    rest = text[len(found[0]) :]
    return not re.match(r",?\s[a-z]|[的所规中至、]", rest)
