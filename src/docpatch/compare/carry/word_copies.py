"""The importer, as two versions of one document need it: they share names, and content comes piece by piece."""

from collections import Counter
from collections.abc import Sequence

from docpatch.compare.carry.carrier import Carrier, Place, VersionCopier, holder_of
from docpatch.compare.word_ties import RANGES
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.comments.comment_threads import MARKERS, Threads
from docpatch.word.importer.anchors import Anchors
from docpatch.word.importer.content import Importer
from docpatch.word.importer.formatting import Restyler
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.revisions import tracked_blocks, tracking

_BOOKMARKS = (W.bookmarkStart, W.bookmarkEnd)


class VersionImporter(Importer):
    def __init__(self, carrier: Carrier) -> None:
        edit, source = carrier.edit, carrier.ours.new
        assert isinstance(source, WordModel)
        super().__init__(edit, source, is_version=True)
        self._parts = VersionCopier(edit, source.package)
        self.source_bookmarks = _bookmarks(source)
        self.anchors = _SharedAnchors(edit, source, self.source_bookmarks)
        self.restyler = _LiteralRestyler(edit, source, self.styles, self.lists, sheds=False, keeps=False)
        lists = carrier.theirs.forth.lists if carrier.theirs else None
        self.lists.ids = {
            new: own
            for new, old in carrier.ours.back.lists.items()
            if (own := old if lists is None else lists.get(old))
        }
        self._page_parts = {
            part: own for part in carrier.ours.back.parts if (own := carrier.target_part(part))
        }
        self._listed = {own.get(W.id): own for own in Threads(source.package).comments}
        pairs = ((own, carrier.counterpart(own)) for own in self._listed.values())
        self._comments = {own: other for own, other in pairs if other is not None}
        self._shared = set(self._comments)
        self.superseded: set[str] = set()
        """The ids of comments that were copied afresh with their words, and so are to be deleted."""

    def insert(self, originals: Sequence[Element], part: str, place: Place) -> list[Element]:
        """Put copies in place. Under tracking, their notes are marked as inserted; the caller marks the rest."""
        copies, notes = self._copies(originals, holder_of(place), part)
        self._edit.steps.insert(copies, copy_of=originals, **place)
        self._settle(copies)
        self._track([], notes)
        return copies

    def insert_words(self, runs: Sequence[Element], part: str, place: Place) -> None:
        """Put copies of runs that hold only text in place, tracked if the edit is."""
        copies, _ = self._copies(runs, holder_of(place), part)
        self._edit.steps.insert(tracking.as_inserted(self._edit, copies), copy_of=runs, **place)
        self._settle(copies)

    def properties(self, original: Element, part: str) -> Element:
        """A copy of a `w:pPr`, `w:rPr`, `w:sectPr`, style or the like, for the caller to put in place."""
        holder = xml.make(W.p, None, copy := xml.clone(original))
        with self._edit.steps.supporting():
            self._prepare([holder], part, self._page_parts.get(part) or self._edit.package.main)
            self.restyler.runs(holder)
        return copy

    def page_part(self, theirs: str, kind: str) -> str:
        is_new = theirs not in self._page_parts
        part = super().page_part(theirs, kind)
        if is_new and self._edit.author is not None:
            mark_story(self._edit, self._edit.package.xml(part), W.ins)
        return part

    def comment(self, original: Element) -> Element:
        """Its counterpart, which is made with the comment that it answers if there is none."""
        if original not in self._comments:
            if (parent := Threads(self._source.package).parent(original)) is not None:
                self.comment(parent)
            copy = self._comments[original] = xml.clone(original)
            copy.set(W.id, word_state(self._edit).ids.annotation())
            self.anchors.mend([copy])
            self._add_entry(original, copy)
            self._thread([original])
        return self._comments[original]

    def _new_comments(self, holders: list[Element], *, allowed: bool) -> list[tuple[Element, Element]]:
        markers = [marker for holder in holders for marker in holder.iter(*MARKERS)]
        counts = Counter(self._listed.get(marker.get(W.id)) for marker in markers)
        for whole in (
            own for own in list(self._shared) if self._edit.author is not None and counts[own] == len(MARKERS)
        ):
            self._shared.remove(whole)
            self.superseded.add(self._comments.pop(whole).get(W.id, ""))
        for marker in markers:
            original = self._listed.get(marker.get(W.id))
            # Under tracking the old markers are still there, and a comment has only one set.
            if original is None or (self._edit.author is not None and original in self._shared):
                xml.remove(marker)
            else:
                marker.set(W.id, self.comment(original).get(W.id, ""))
        return []


def mark_story(edit: Edit, story: Element, tag: str) -> None:
    """Track all of a header or footer but its last paragraph mark."""
    tracked_blocks.mark_content(edit, story, tag)
    for block in story.findall("*")[:-1]:
        tracked_blocks.mark_structure(edit, block, tag)


class _SharedAnchors(Anchors):
    """The other end of a field or range comes with another piece, or is there already."""

    def __init__(self, edit: Edit, source: WordModel, theirs: dict[str, str]) -> None:
        super().__init__(edit, source, is_version=True)
        self._names = {id_: name for name, id_ in theirs.items()}
        self._ids: dict[tuple[str, str | None], str] = {}
        self._present = _bookmarks(word_model(edit))
        if (
            edit.author is None
        ):  # A move that both have keeps its ids, as only one end of a range may be copied.
            own = _moves(word_model(edit))
            self._ids.update(
                ((id_, ""), own[key]) for key, id_ in (_moves(source) if own else {}).items() if key in own
            )

    def mend(self, copies: Sequence[Element]) -> None:
        markers = [marker for copy in copies for marker in copy.iter(*_BOOKMARKS, *RANGES)]
        ends = {marker.get(W.id): marker for marker in markers if marker.tag == W.permEnd}
        for marker in markers:
            id_ = marker.get(W.id, "")
            if marker.tag == W.bookmarkStart:  # Some programs number the bookmarks of each story anew.
                self._names[id_] = marker.get(W.name, "")
            name = marker.get(W.name) or self._names.get(id_) if marker.tag in _BOOKMARKS else ""
            if name in ("_GoBack", None) or (name in self._present and self._edit.author is not None):
                xml.remove(marker)
            elif name in self._present and not xml.in_fallback(marker):
                marker.set(W.id, self._present[name])
            elif marker.tag == W.permStart and id_ in ends and self._edit.author is not None:
                # The range that it replaces is still there under this id.
                marker.set(W.id, fresh := word_state(self._edit).ids.annotation())
                ends[id_].set(W.id, fresh)
            elif marker.tag not in (W.permStart, W.permEnd):
                if (key := (id_, name)) not in self._ids:
                    self._ids[key] = word_state(self._edit).ids.annotation()
                marker.set(W.id, self._ids[key])


def _moves(model: WordModel) -> dict[tuple[str, str | None], str]:
    starts = model.body.find(W.moveFromRangeStart, W.moveToRangeStart)
    return {(xml.tag_of(start), start.get(W.name)): start.get(W.id, "") for start in starts}


def _bookmarks(model: WordModel) -> dict[str, str]:
    starts = (start for story in model.stories(with_comments=True) for start in story.find(W.bookmarkStart))
    return {start.get(W.name, ""): start.get(W.id, "") for start in starts}


class _LiteralRestyler(Restyler):
    """Only ids change, so that a copy states exactly what its original does."""

    def _paragraph(self, paragraph: Element) -> None:
        for properties in paragraph.iterchildren(W.pPr):
            for named in properties.iter(W.pStyle):
                self._rename(named)
            for listed in properties.iter(W.numId):
                if (id_ := listed.get(W.val, "")) in self._lists.theirs.lists:
                    listed.set(W.val, self._lists.id_of(id_))

    def _rename(self, named: Element) -> None:
        if named.get(W.val) in self._source.styles.by_id:
            super()._rename(named)
