"""The verifier's own reading of a paragraph: each character with its look, and the markers among them."""

from bisect import bisect_left
from collections.abc import Hashable
from typing import NamedTuple

from docpatch.package.namespaces import MC, A, W
from docpatch.package.xml import Element
from docpatch.verify.canonical import attributes, canonical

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
_FIXED = {W.tab: "\t", W.ptab: "\t", W.cr: "\v", W.noBreakHyphen: "\u2011"}


class Look(NamedTuple):
    properties: tuple[tuple[str, Hashable], ...] = ()
    """By name; an attribute's starts with "@"."""
    revisions: tuple[Hashable, ...] = ()
    """The insertions and deletions that it lies in."""
    change: Hashable = None
    """Its pending change of formatting."""


class Marker(NamedTuple):
    offset: int
    kind: str
    """"whole" for an element, "open" or "close" for a wrapper's edge, else deleted text."""
    element: Element
    look: Look


class Reading:
    """With tracked changes accepted; or, if `rejecting`, with those of `author` rejected."""

    def __init__(self, paragraph: Element, author: str | None, *, rejecting: bool = False) -> None:
        self._author, self._rejecting = author, rejecting
        self._chunks: list[str] = []
        self._starts: list[int] = []
        self.looks: list[Look] = []
        self.markers: list[Marker] = []
        if paragraph.tag == A.p:
            self._read_drawing(paragraph)
        else:
            self._read(paragraph, ())
        self.text = "".join(self._chunks).replace("\n", " ").replace("\r", " ")

    def changes_within(self, start: int, length: int) -> list[int]:
        """Where in a stretch the look may change, counted from its start."""
        starts = self._starts
        return [at - start for at in starts[bisect_left(starts, start) : bisect_left(starts, start + length)]]

    def _read_drawing(self, paragraph: Element) -> None:
        for child in paragraph.iterchildren("*"):
            is_field = child.tag == A.fld and bool(child.get("type"))
            if is_field:
                self._mark("open", child, Look())
            if child.tag in (A.r, A.fld, A.br):
                text = "\v" if child.tag == A.br else child.findtext(A.t) or ""
                self._add(text, Look(_properties(child.find(A.rPr))))
            elif child.tag not in PROPERTIES:
                self._mark("whole", child, Look())

    def _read(self, container: Element, revisions: tuple[tuple[str, str | None], ...]) -> None:
        for child in container.iterchildren("*"):
            tag = str(child.tag)
            if tag == W.r:
                self._read_run(child, revisions)
            elif tag in _INSERTIONS or tag in _DELETIONS:
                ours = self._author is not None and child.get(W.author) == self._author
                if not (ours and tag == (W.ins if self._rejecting else W.del_)):
                    restored = ours and tag == W.del_
                    self._read(child, revisions if restored else (*revisions, (tag, child.get(W.author))))
            elif tag in _WRAPPERS:
                self._read_wrapper(child, revisions)
            elif tag not in PROPERTIES:
                self._mark("whole", child, Look())

    def _read_wrapper(self, wrapper: Element, revisions: tuple[tuple[str, str | None], ...]) -> None:
        self._mark("open", wrapper, Look())
        self._read(wrapper, revisions)
        self._mark("close", wrapper, Look())

    def _read_run(self, run: Element, revisions: tuple[tuple[str, str | None], ...]) -> None:
        properties = run.find(W.rPr)
        change = None if properties is None else properties.find(W.rPrChange)
        if change is None:
            look = Look(_properties(properties), revisions)
        elif self._rejecting:
            look = Look(_properties(change.find(W.rPr)), revisions)
        else:
            look = Look(
                _properties(properties), revisions, (change.get(W.author), _properties(change.find(W.rPr)))
            )
        is_deleted = not self._rejecting and any(tag in _DELETIONS for tag, _ in revisions)
        for leaf in run.iterchildren("*"):
            text = _characters(leaf)
            if text and is_deleted:
                self.markers += [Marker(len(self.looks), character, leaf, look) for character in text]
            elif text is not None:
                self._add(text, look)
            elif leaf.tag == W.ruby:
                self._read_wrapper(leaf, revisions)
            elif leaf.tag != W.rPr:
                self._mark("whole", leaf, look)

    def _add(self, text: str, look: Look) -> None:
        self._chunks.append(text)
        self._starts.append(len(self.looks))
        self.looks += [look] * len(text)

    def _mark(self, kind: str, element: Element, look: Look) -> None:
        self.markers.append(Marker(len(self.looks), kind, element, look))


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
    children = [c for c in element.iterchildren("*") if c.tag not in (W.rPrChange, *_INSERTIONS, *_DELETIONS)]
    return (*own, *((str(child.tag), canonical(child)) for child in children))
