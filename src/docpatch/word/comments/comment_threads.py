"""Word's comments: the text that each is on, which answer which, and which are resolved."""

from collections.abc import Iterable
from functools import cached_property

from docpatch.package import xml
from docpatch.package.namespaces import W14, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.text.paragraph import Span
from docpatch.word import anchors
from docpatch.word.model import WordModel

MARKERS = (W.commentRangeStart, W.commentRangeEnd, W.commentReference)


class Threads:
    """Threads are kept in a part of their own, keyed on the id of each comment's last paragraph."""

    def __init__(self, package: Package) -> None:
        def entries(kind: str, tag: str) -> list[Element]:
            return [e for part in package.related(package.main, kind) for e in package.xml(part).iter(tag)]

        self.comments = entries("comments", W.comment)
        self._by_key = {key: comment for comment in self.comments for key in keys_of(comment)}
        self._entries = {
            comment: entry
            for entry in entries("commentsExtended", "{*}commentEx")
            if (comment := self._by_key.get(entry.get(beside(entry, "paraId"), "").upper())) is not None
        }

    def entry(self, comment: Element) -> Element | None:
        return self._entries.get(comment)

    def parent(self, comment: Element) -> Element | None:
        entry = self.entry(comment)
        found = (
            None if entry is None else self._by_key.get(entry.get(beside(entry, "paraIdParent"), "").upper())
        )
        return None if found is comment else found

    def thread(self, comment: Element) -> list[Element]:
        """The first comment of the thread that a comment is in, and then its replies."""
        first = comment if (parent := self.parent(comment)) is None else parent
        return [first, *self._replies.get(first, ())]

    def with_replies(self, comments: Iterable[Element]) -> list[Element]:
        return list(
            dict.fromkeys(e for comment in comments for e in (comment, *self._replies.get(comment, ())))
        )

    def is_resolved(self, comment: Element) -> bool:
        entry = self.entry(self.thread(comment)[0])
        return entry is not None and entry.get(beside(entry, "done")) in ("1", "true", "on")

    @cached_property
    def _replies(self) -> dict[Element, list[Element]]:
        found: dict[Element, list[Element]] = {}
        for comment in self.comments:
            if (parent := self.parent(comment)) is not None:
                found.setdefault(parent, []).append(comment)
        return found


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
