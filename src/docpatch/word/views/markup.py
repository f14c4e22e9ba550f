"""Text with tracked changes and comments in place."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import takewhile

from docpatch.package.namespaces import MC, M, W
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.text.alignment import common_ends
from docpatch.text.stream import Deleted, Marker, Piece, Revisions, Stream
from docpatch.word.comments.comment_threads import Threads
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import revision_list
from docpatch.word.stories import Story

_LEGEND = (
    "{kind address author|text}; \\n is a paragraph's mark; a comment is on the text since its {address>}; "
    "\\ escapes { } \\"
)
_OBJECTS = (W.footnoteReference, W.endnoteReference, W.drawing, W.pict, W.object, W.br, MC.AlternateContent)
_AROUND_TEXT = (*reader.INSERTED, *reader.REMOVED)
_COMMENT_MARKERS = (W.commentRangeStart, W.commentReference)

_Shown = tuple[tuple[Node, ...], str]
"""The revisions that some text lies in, and the text."""


def view(model: WordModel, targets: list[Node]) -> Listing:
    markup = _Markup(model)
    if targets:
        rows = [partial(markup.row, node) for target in targets for node in _paragraphs(model, target)]
    else:
        rows = [partial(markup.row_at, story, n) for story in model.stories() for n in range(len(story))]
    return Listing(["at", "text", "label"], rows, summary={"legend": _LEGEND})


def _paragraphs(model: WordModel, target: Node) -> Iterator[Node]:
    """Whole paragraphs, those whose deletion is tracked among them."""
    found: list[Element | None] = []
    for node in target.each:
        if node.kind == "revision":
            found += [
                revision_list.paragraph_of(model, element)
                for element in revision_list.of(model, node).elements
            ]
        elif node.kind == "body":
            found += model.body.paragraphs()
        else:
            found += reader.paragraphs_in(node.element) or [s.paragraph.element for s in model.spans(node)]
            found.append(inline_holder(node.element) if node.kind != "paragraph" else None)
    return (Node("paragraph", target.part, p) for p in dict.fromkeys(found) if p is not None and p.tag == W.p)


class _Markup:
    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._threads = Threads(model.package)
        self._comments = {node.element.get(W.id): node for node in model.counted("comment")}
        self._owners = {
            e: node for node in model.counted("revision") for e in revision_list.of(model, node).elements
        }

    def row_at(self, story: Story, index: int) -> Row:
        return self.row(Node("paragraph", story.part, story.paragraph(index)))

    def row(self, node: Node) -> Row:
        paragraph = node.element
        pieces = list(self._pieces(reader.read(paragraph)))
        shown = {owner for owners, _ in pieces for owner in owners}
        text = "".join(f"{self._opening(o)}}}" for o in self._beside.get(paragraph, ()) if o not in shown)
        opened: tuple[Node, ...] = ()
        for owners, characters in [*pieces, ((), "")]:
            kept = common_ends(opened, owners)[0]
            text += "}" * (len(opened) - kept) + "".join(map(self._opening, owners[kept:])) + characters
            opened = owners
        return {"at": node, "text": text, "label": self._labels.get(paragraph)}

    def _pieces(self, stream: Stream) -> Iterator[_Shown]:
        for item in stream.items:
            if isinstance(item, Piece | Deleted):
                yield self._named(item.revisions, item.run), _escaped(item.text)
            elif isinstance(item, Marker) and item.element.tag in (M.oMath, M.oMathPara):
                yield from self._equation(item)
            elif isinstance(item, Marker):
                yield from self._marker(item.element, item.revisions, item.run)
        if stream.mark.revisions:
            yield self._named(stream.mark.revisions), "\n"

    def _marker(self, element: Element, revisions: Revisions, run: Element | None = None) -> Iterator[_Shown]:
        if element.tag in _COMMENT_MARKERS and (comment := self._comments.get(element.get(W.id))):
            if element.tag == W.commentReference:
                yield self._named(revisions), self._said(comment)
            elif self._threads.parent(comment.element) is None:
                yield self._named(revisions), f"{{{self._model.path(comment)}>}}"
        elif element.tag in _OBJECTS and (owners := self._named(revisions, run)):
            yield owners, ""

    def _equation(self, equation: Marker) -> Iterator[_Shown]:
        """It is one marker in the stream, but can hold revisions and comments."""
        for leaf in equation.element.iter(M.t, W.t, W.delText, *_COMMENT_MARKERS):
            above = takewhile(lambda element: element is not equation.element, leaf.iterancestors())
            revisions = (*equation.revisions, *reversed([e for e in above if e.tag in _AROUND_TEXT]))
            if leaf.tag in _COMMENT_MARKERS:
                yield from self._marker(leaf, revisions)
            else:
                yield self._named(revisions), _escaped(leaf.text or "")

    def _named(self, revisions: Revisions, run: Element | None = None) -> tuple[Node, ...]:
        """With any change of the run's formatting."""
        changes = () if run is None else run.iterfind(f"{W.rPr}/{W.rPrChange}")
        return tuple(self._owners[each] for each in (*revisions, *changes) if each in self._owners)

    def _opening(self, node: Node) -> str:
        revision = revision_list.of(self._model, node)
        return f"{{{revision.kind} {self._model.address(node)} {_escaped(revision.author, '|')}|"

    def _said(self, node: Node) -> str:
        comment = node.element
        is_reply = self._threads.parent(comment) is not None
        kind = "reply" if is_reply else "resolved" if self._threads.is_resolved(comment) else "comment"
        author = _escaped(comment.get(W.author, ""), "|")
        return f"{{{kind} {self._model.address(node)} {author}|{_escaped(self._model.text(node))}}}"

    @cached_property
    def _beside(self) -> dict[Element | None, list[Node]]:
        """The revisions that start in each paragraph. Those that cover no text are shown before it."""
        found: dict[Element | None, list[Node]] = {}
        for node in self._model.counted("revision"):
            found.setdefault(revision_list.paragraph_of(self._model, node.element), []).append(node)
        return found

    @cached_property
    def _labels(self) -> dict[Element, str]:
        return numbering.labels(self._model)


def _escaped(text: str, more: str = "") -> str:
    return re.sub(rf"[\\{{}}{more}]", r"\\\g<0>", text)
