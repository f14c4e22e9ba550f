"""Word's comments: the text that each is on, which answer which, and which are resolved."""

from collections.abc import Iterable
from functools import cached_property

from docpatch.package import xml
from docpatch.package.lookup import STORIES, Key
from docpatch.package.namespaces import W14, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.text.paragraph import Span
from docpatch.word import anchors, node_lists
from docpatch.word.model import WordModel

MARKERS = (W.commentRangeStart, W.commentRangeEnd, W.commentReference)
COMMENT = Key(("comments",), W.comment, "id")
ENTRY = Key(("commentsExtended",), "{*}commentEx", "paraId")
_REPLY = ENTRY._replace(attribute="paraIdParent")
_PARAGRAPH = Key(("comments",), W.p, "paraId")
_IDS = Key(("commentsIds",), "{*}commentId", "paraId")
_EXTENSION = Key(("commentsExtensible",), "{*}commentExtensible", "durableId")


class Threads:
    """Threads are kept in a part of their own, keyed on the id of each comment's last paragraph."""

    def __init__(self, package: Package) -> None:
        self._package = package

    @cached_property
    def comments(self) -> list[Element]:
        package = self._package
        return [
            e for part in package.related(package.main, "comments") for e in package.xml(part).iter(W.comment)
        ]

    def entry(self, comment: Element) -> Element | None:
        keys = (key for key in reversed(keys_of(comment)) if self._keyed(key) is comment)
        return next((entry for key in keys for entry in reversed(self._package.having(ENTRY, key))), None)

    def parent(self, comment: Element) -> Element | None:
        entry = self.entry(comment)
        found = None if entry is None else self._keyed(entry.get(beside(entry, "paraIdParent")))
        return None if found is comment else found

    def thread(self, comment: Element) -> list[Element]:
        """The first comment of the thread that a comment is in, and then its replies."""
        first = comment if (parent := self.parent(comment)) is None else parent
        return [first, *self._replies(first)]

    def with_replies(self, comments: Iterable[Element]) -> list[Element]:
        return list(dict.fromkeys(e for comment in comments for e in (comment, *self._replies(comment))))

    def is_resolved(self, comment: Element) -> bool:
        entry = self.entry(self.thread(comment)[0])
        return entry is not None and xml.flag(entry.get(beside(entry, "done")))

    def _keyed(self, key: str | None) -> Element | None:
        holders = (xml.ancestor(own, W.comment) for own in reversed(self._package.having(_PARAGRAPH, key)))
        return next((comment for comment in holders if comment is not None), None)

    def _replies(self, comment: Element) -> list[Element]:
        entries = (entry for key in keys_of(comment) for entry in self._package.having(_REPLY, key))
        named = {self._keyed(entry.get(beside(entry, "paraId"))) for entry in entries}
        replies = [own for own in named if own is not None and self.parent(own) is comment]
        return sorted(replies, key=lambda own: xml.parent_of(own).index(own))


def beside(element: Element, name: str) -> str:
    """A name in an element's own namespace. Early builds of Word 2013 kept threads in another than today's."""
    return f"{xml.tag_of(element).rpartition('}')[0]}}}{name}"


def keys_of(comment: Element) -> list[str]:
    return [key.upper() for paragraph in comment.iter(W.p) if (key := paragraph.get(W14.paraId))]


def markers(model: WordModel) -> dict[str, list[Element]]:
    """The markers of each comment in every story, by its id."""
    found: dict[str, list[Element]] = {}
    for story in model.stories():
        for marker in story.find(*MARKERS):
            found.setdefault(marker.get(W.id, ""), []).append(marker)
    return found


def markers_of(package: Package, id_: str | None) -> list[Element]:
    """The markers of one comment."""
    found = (marker for tag in MARKERS for marker in package.having(Key(STORIES, tag, "id"), id_))
    return [own for own in found if xml.ancestor(own, W.comment) is None and not _is_second_copy(own)]


def _is_second_copy(marker: Element) -> bool:
    box = xml.ancestor(marker, W.txbxContent)
    return xml.in_fallback(marker) and (box is None or node_lists.is_second_copy(box))


def remains(package: Package, ids: Iterable[str | None]) -> list[Element]:
    """Some comments with their replies, their markers, and their records in the parts beside them."""
    ids = sorted(filter(None, ids))
    comments = Threads(package).with_replies(own for id_ in ids for own in package.having(COMMENT, id_))
    keys = [key for comment in comments for key in keys_of(comment)]
    records = [own for key in keys for kind in (ENTRY, _REPLY, _IDS) for own in package.having(kind, key)]
    records += [e for own in records for e in package.having(_EXTENSION, own.get(beside(own, "durableId")))]
    ids += [comment.get(W.id, "") for comment in comments]
    return list(
        dict.fromkeys([*(own for id_ in ids for own in markers_of(package, id_)), *comments, *records])
    )


def commented(model: WordModel, own_markers: Iterable[Element]) -> list[Span]:
    """The text that a comment is on. One without a range is on a point, and one without markers on nothing."""
    by_tag = {xml.tag_of(marker): marker for marker in own_markers}
    start, end, reference = map(by_tag.get, MARKERS)
    if start is not None and end is not None and model.story_of(start) is model.story_of(end):
        spans = anchors.spans_between(model, start, end)
        if spans:
            return spans
    point = next((marker for marker in (reference, end, start) if marker is not None), None)
    return [] if point is None else anchors.spans_between(model, point, point)
