"""The verifier's own reading of paragraphs: each character with its formatting, and the markers among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Sequence
from typing import Self

import msgspec
from msgspec.structs import replace

from docpatch.package import xml
from docpatch.package.body import SYMBOL_STYLES
from docpatch.package.namespaces import MC, SYMBOL_FONTS, A, W
from docpatch.package.xml import Element
from docpatch.verify.canonical import attributes, canonical

PARAGRAPHS = (W.p, A.p)
TEXTS = (W.t, W.delText, A.t)
PROPERTIES = (W.pPr, A.pPr, A.endParaRPr)

_WRAPPERS = {
    W.hyperlink,
    W.sdt,
    W.sdtContent,
    W.smartTag,
    W.customXml,
    W.fldSimple,
    W.dir,
    W.bdo,
    W.ruby,
    W.rubyBase,
}
_WRAPPERS |= {MC.AlternateContent, MC.Choice}
_INSERTIONS, _DELETIONS = (W.ins, W.moveTo), (W.del_, W.moveFrom)
INLINE_HOLDERS = {*_WRAPPERS, *_INSERTIONS, *_DELETIONS, W.r}
"""The elements through which a paragraph holds its text and markers."""
_NOT_FORMATTING = {W.rPrChange, W.pPrChange, W.rPr, W.sectPr, *_INSERTIONS, *_DELETIONS}
# Each half of a divided revision has an id of its own.
_BUT_THE_ID = {f"@{W.id}": True}
_FIXED = {W.tab: "\t", W.ptab: "\t", W.cr: "\v", W.noBreakHyphen: "\u2011"}


class Format(msgspec.Struct, frozen=True):
    properties: tuple[tuple[str, Hashable], ...] = ()
    """By name; an attribute's starts with "@"."""
    revisions: tuple[Hashable, ...] = ()
    """The insertions and deletions that it lies in."""
    change: Hashable = None
    """Its pending change of formatting."""
    attributes: tuple[tuple[str, str], ...] = ()
    """Those of its run, but for the ids of editing sessions."""

    @classmethod
    def of(cls, properties: Element) -> Self:
        return cls(_properties(properties))


class Marker(msgspec.Struct, frozen=True):
    offset: int
    kind: str
    """"whole" for an element, "open" or "close" for a wrapper's edge, else deleted text."""
    element: Element
    format: Format


class ParagraphMark(msgspec.Struct, frozen=True):
    properties: tuple[tuple[str, Hashable], ...]
    format: tuple[tuple[str, Hashable], ...]
    """That of the mark as a character."""
    revisions: tuple[tuple[str, str | None], ...]
    change: Hashable
    section: Hashable

    @classmethod
    def of(cls, paragraph: Element) -> Self:
        own = next(paragraph.iterchildren(W.pPr, A.pPr), None)
        run = paragraph.find(A.endParaRPr if paragraph.tag == A.p else f"{W.pPr}/{W.rPr}")
        change, section = (paragraph.find(f"{W.pPr}/{tag}") for tag in (W.pPrChange, W.sectPr))
        marks = () if run is None else run.iterchildren(*_INSERTIONS, *_DELETIONS)
        return cls(
            _properties(own),
            _properties(run),
            tuple((str(mark.tag), mark.get(W.author)) for mark in marks),
            None if change is None else (change.get(W.author), _properties(change.find(W.pPr))),
            None if section is None else canonical(section),
        )


class Stream:
    """Paragraphs as one text, with a newline between them.

    Tracked changes are accepted; or, if `rejecting`, those of `author` are rejected.
    """

    def __init__(
        self, paragraphs: Sequence[Element], author: str | None = None, *, rejecting: bool = False
    ) -> None:
        self._author, self._rejecting = author, rejecting
        self._chunks: list[str] = []
        self._starts: list[int] = []
        self._plain_leaves: dict[int, Element] = {}
        self.formats: list[Format] = []
        self.markers: list[Marker] = []
        for paragraph in paragraphs:
            if paragraph.tag == A.p:
                self._read_drawing(paragraph.iterchildren("*"))
            else:
                self._read(paragraph.iterchildren("*"), ())
            is_last = paragraph is paragraphs[-1]
            if not is_last and not (rejecting and (W.ins, author) in ParagraphMark.of(paragraph).revisions):
                self._add("\n", Format(), is_mark=True)
        self.text = "".join(self._chunks)

    @classmethod
    def of_inline(cls, elements: Sequence[Element]) -> Self:
        """Runs and wrappers, read as if a paragraph held them."""
        stream = cls([])
        stream._read(elements, ())
        stream._read_drawing(elements)
        stream.text = "".join(stream._chunks)
        return stream

    def changes_within(self, start: int, length: int) -> list[int]:
        """Where in a stretch the formatting may change, counted from its start."""
        starts = self._starts
        return [at - start for at in starts[bisect_left(starts, start) : bisect_left(starts, start + length)]]

    def plain_leaf(self, offset: int) -> tuple[int, Element | None]:
        """Where the stretch with a character starts, and its `w:t` if that stores characters as they are shown."""
        start = self._starts[bisect_right(self._starts, offset) - 1] if 0 <= offset < len(self.text) else -1
        return start, self._plain_leaves.get(start)

    def _read_drawing(self, children: Iterable[Element]) -> None:
        for child in children:
            is_field = child.tag == A.fld and bool(child.get("type"))
            if is_field:
                self._mark("open", child, Format())
            if child.tag in (A.r, A.fld, A.br):
                text = "\v" if child.tag == A.br else _drawn_text(child)
                self._add(text, Format(_properties(child.find(A.rPr))))
            elif child.tag not in PROPERTIES:
                self._mark("whole", child, Format())

    def _read(self, children: Iterable[Element], revisions: tuple[tuple[str, Hashable], ...]) -> None:
        for child in children:
            tag = str(child.tag)
            if tag == W.r:
                self._read_run(child, revisions)
            elif tag in _INSERTIONS or tag in _DELETIONS:
                ours = self._author is not None and child.get(W.author) == self._author
                if not (ours and tag == (W.ins if self._rejecting else W.del_)):
                    restored = ours and tag == W.del_
                    self._read(
                        child.iterchildren("*"),
                        revisions if restored else (*revisions, (tag, attributes(child, _BUT_THE_ID))),
                    )
            elif tag in _WRAPPERS:
                self._read_wrapper(child, revisions)
            elif tag not in PROPERTIES and tag != W.proofErr:
                self._mark("whole", child, Format())

    def _read_wrapper(self, wrapper: Element, revisions: tuple[tuple[str, Hashable], ...]) -> None:
        self._mark("open", wrapper, Format())
        self._read(wrapper.iterchildren("*"), revisions)
        self._mark("close", wrapper, Format())

    def _read_run(self, run: Element, revisions: tuple[tuple[str, Hashable], ...]) -> None:
        properties = xml.child(run, W.rPr)
        change = None if properties is None else xml.child(properties, W.rPrChange)
        if change is None:
            format_ = Format(_properties(properties), revisions)
        elif self._rejecting:
            format_ = Format(_properties(change.find(W.rPr)), revisions)
        else:
            format_ = Format(
                _properties(properties), revisions, (change.get(W.author), _properties(change.find(W.rPr)))
            )
        if own := [item for item in run.items() if "}rsid" not in item[0]]:
            format_ = replace(format_, attributes=tuple(sorted(own)))
        is_deleted = not self._rejecting and any(tag in _DELETIONS for tag, _ in revisions)
        for leaf in run.iterchildren("*"):
            text = _characters(leaf)
            if text and leaf.tag in (W.t, W.delText, W.sym):
                font = leaf.get(W.font) if leaf.tag == W.sym else _font(run, properties)
                text = _in_font(text, font)
                if leaf.tag == W.t and font not in SYMBOL_FONTS and not is_deleted and not len(leaf):
                    self._plain_leaves[len(self.formats)] = leaf
            if text and is_deleted:
                self.markers += [Marker(len(self.formats), character, leaf, format_) for character in text]
            elif text is not None:
                self._add(text, format_)
            elif leaf.tag == W.ruby:
                self._read_wrapper(leaf, revisions)
            elif leaf.tag != W.rPr:
                self._mark("whole", leaf, format_)

    def _add(self, text: str, format_: Format, *, is_mark: bool = False) -> None:
        self._chunks.append(text if is_mark else text.replace("\n", " ").replace("\r", " "))
        self._starts.append(len(self.formats))
        self.formats += [format_] * len(text)

    def _mark(self, kind: str, element: Element, format_: Format) -> None:
        self.markers.append(Marker(len(self.formats), kind, element, format_))


def _font(run: Element, properties: Element | None) -> str | None:
    if SYMBOL_STYLES:
        from docpatch.package import symbol_styles

        return symbol_styles.font_of(run)
    fonts = None if properties is None else xml.child(properties, W.rFonts)
    return None if fonts is None or fonts.get(W.asciiTheme) is not None else fonts.get(W.ascii)


def _drawn_text(run: Element) -> str:
    text = run.findtext(A.t) or ""
    for font in reversed(
        [own for properties in run.iterchildren(A.rPr) for own in properties.iter(A.latin, A.sym)]
    ):
        text = _in_font(text, font.get("typeface"), only_private=font.tag == A.sym)
    return text


def _in_font(text: str, font: str | None, *, only_private: bool = False) -> str:
    if font not in SYMBOL_FONTS:
        return text
    from docpatch.package import symbols

    return symbols.decoded(text, font, only_private=only_private)


def _characters(leaf: Element) -> str | None:
    tag = leaf.tag
    if tag in (W.t, W.delText):
        return (leaf.text or "") + "".join(child.tail or "" for child in leaf)
    if tag == W.br:
        return "\v" if leaf.get(W.type) in (None, "textWrapping") else None
    if tag == W.sym:
        code = leaf.get(W.char, "")
        number = int(code, 16) if code and not code.strip("0123456789abcdefABCDEF") else 0
        return chr(number if 0x20 <= number < 0xFFFE and not 0xD800 <= number < 0xE000 else 0xFFFD)
    if tag == MC.AlternateContent:
        texts = (own for own in leaf.iterfind(f"{MC.Fallback}/*") if own.tag in (W.t, W.delText))
        return "".join(text.text or "" for text in texts) or None
    return _FIXED.get(str(tag))


def _properties(element: Element | None) -> tuple[tuple[str, Hashable], ...]:
    if element is None:
        return ()
    own = [(f"@{name}", value) for name, value in attributes(element)]
    children = [c for c in element.iterchildren("*") if c.tag not in _NOT_FORMATTING]
    return (*own, *((str(child.tag), canonical(child)) for child in children))
