"""The one source of new ids in a Word document. Get it with `word_state(edit).ids`."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import count

from docpatch.package.namespaces import MC, URIS, W14, WP, V, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.digests import digest
from docpatch.word.stories import story_markup

REVISIONS = (
    W.ins, W.del_, W.moveFrom, W.moveTo, W.rPrChange, W.pPrChange, W.numberingChange, W.sectPrChange,
    W.tblPrChange, W.tblPrExChange, W.tblGridChange, W.trPrChange, W.tcPrChange, W.cellIns, W.cellDel, W.cellMerge,
)  # fmt: skip

_VML = (V.shape, V.rect, V.roundrect, V.oval, V.line, V.group)
_LARGEST = 0x7FFFFFFF


class _Pool:
    """Counts on from the highest number in use, and falls back on gaps when that would overflow."""

    def __init__(self, used: set[int]) -> None:
        self._used = used
        highest = max(used, default=0)
        self._next = max(highest, 0) + 1 if highest < _LARGEST - 10_000_000 else 1

    def take(self) -> str:
        while self._next in self._used:
            self._next += 1
        self._next += 1
        return str(self._next - 1)


class Ids:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._notes: dict[Element, Iterator[str]] = {}

    @cached_property
    def _seed(self) -> int:
        return int(digest(self._package.revision)[:8], 16)

    def annotation(self) -> str:
        """For a revision, bookmark or comment: they share one pool over all stories."""
        return self._annotations.take()

    def drawing(self) -> str:
        return self._drawings.take()

    def control(self) -> str:
        return self._controls.take()

    def note(self, notes: Element) -> str:
        """The lowest free id among these footnotes or endnotes: Word has refused ids in the millions."""
        if notes not in self._notes:
            used = {note.get(W.id) for note in notes}
            self._notes[notes] = (id_ for id_ in map(str, count(1)) if id_ not in used)
        return next(self._notes[notes])

    def paragraph(self) -> str:
        """A `w14:paraId`, or any other id of eight hex digits below 7FFFFFFF."""
        while True:
            self._seed = (self._seed * 48271 + 1) % (_LARGEST - 2)
            if (id_ := f"{self._seed + 1:08X}") not in self._paragraphs:
                self._paragraphs.add(id_)
                return id_

    def stamp(self, paragraph: Element, near: Element | None = None) -> None:
        """Give a paragraph or row a fresh id, if its part uses them. A detached one will go `near` an element."""
        root = (paragraph if near is None else near).getroottree().getroot()
        ignorable = root.get(MC.Ignorable, "").split()
        paragraph.attrib.pop(W14.paraId, "")
        if any(root.nsmap.get(prefix) == URIS["w14"] for prefix in ignorable):
            paragraph.set(W14.paraId, self.paragraph())

    def renew(self, copy: Element) -> Element:
        """Give fresh ids to the revisions, paragraphs, rows, drawings and controls in copied markup."""
        for element in copy.iter(*REVISIONS, W.p, W.tr, WP.docPr, W.sdtPr):
            if element.tag == WP.docPr:
                element.set("id", self.drawing())
            elif element.tag == W.sdtPr:
                for id_ in element.iterchildren(W.id):
                    id_.set(W.val, self.control())
            elif element.get(W14.paraId):
                element.set(W14.paraId, self.paragraph())
            elif element.get(W.id) is not None:
                element.set(W.id, self.annotation())
        # Word knows a watermark by its id.
        olds = (
            old
            for element in copy.iter(*_VML)
            if (old := element.get("id")) and "watermark" not in old.lower()
        )
        shapes = {old: f"_x0000_i{self._shapes.take()}" for old in olds}
        seen = set()
        for element in copy.iter(*_VML, "{*}OLEObject", W.control) if shapes else ():
            if element.tag in _VML and (own := element.get("id", "")) in shapes:
                if (
                    own in seen
                ):  # Two shapes of the original share an id. What follows one refers to that one.
                    shapes[own] = f"_x0000_i{self._shapes.take()}"
                seen.add(own)
            for name in {"id", "ShapeID", W.shapeid}.intersection(element.attrib):
                element.set(name, shapes.get(old := element.get(name, ""), old))
        return copy

    @cached_property
    def _shapes(self) -> _Pool:
        return _Pool({1024, *map(int, self._found(rb"_x0000_i([0-9]{1,9})"))})

    @cached_property
    def _annotations(self) -> _Pool:
        return _Pool(set(map(int, self._found(rb""":id\s*=\s*["'](-?[0-9]{1,12})["']"""))))

    @cached_property
    def _drawings(self) -> _Pool:
        return _Pool(set(map(int, self._found(rb"""docPr\s(?:[^<>]*?\s)?id\s*=\s*["']([0-9]{1,12})"""))))

    @cached_property
    def _controls(self) -> _Pool:
        return _Pool(set(map(int, self._found(rb""":id\s+\w+:val\s*=\s*["'](-?[0-9]{1,12})"""))))

    @cached_property
    def _paragraphs(self) -> set[str]:
        return {id_.decode().upper() for id_ in self._found(rb"""paraId\s*=\s*["'](\w+)""")}

    def _found(self, pattern: bytes) -> list[bytes]:
        holders = story_markup(self._package, "comments", "styles", "numbering")
        return [id_ for data in holders for id_ in re.findall(pattern, data)]
