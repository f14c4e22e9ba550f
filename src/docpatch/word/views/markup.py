"""Text with tracked changes and comments in place."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from docpatch.package import xml
from docpatch.package.namespaces import MC, M, W
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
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
        end = [mark for mark in paragraph.iterfind(f"{W.pPr}/{W.rPr}/*") if mark.tag in _AROUND_TEXT]
        pieces = list(self._pieces(paragraph, ()))
        pieces += [(self._named(end), "\n")] * bool(end)
        shown = {owner for owners, _ in pieces for owner in owners}
        text = "".join(f"{self._opening(o)}}}" for o in self._beside.get(paragraph, ()) if o not in shown)
        opened: tuple[Node, ...] = ()
        for owners, characters in [*pieces, ((), "")]:
            kept = next(
                (n for n, pair in enumerate(zip(opened, owners, strict=False)) if pair[0] != pair[1]), None
            )
            kept = min(len(opened), len(owners)) if kept is None else kept
            text += "}" * (len(opened) - kept) + "".join(map(self._opening, owners[kept:])) + characters
            opened = owners
        return {"at": node, "text": text, "label": self._labels.get(paragraph)}

    def _pieces(self, parent: Element, marks: tuple[Element, ...]) -> Iterator[tuple[tuple[Node, ...], str]]:
        """Each piece of text, with the revisions that it lies in."""
        for child in xml.children(parent):
            tag = child.tag
            if tag == W.commentRangeStart and (comment := self._comments.get(child.get(W.id))):
                if self._threads.parent(comment.element) is None:
                    yield self._named(marks), f"{{{self._model.path(comment)}>}}"
            elif tag == W.r:
                owners = self._named([*marks, *child.iterfind(f"{W.rPr}/{W.rPrChange}")])
                if text := revision_list.characters(child):
                    yield owners, _escaped(text)
                for leaf in child:
                    if leaf.tag == W.commentReference and (comment := self._comments.get(leaf.get(W.id))):
                        yield self._named(marks), self._said(comment)
                    elif leaf.tag in _OBJECTS and owners and not text:
                        yield owners, ""
                    elif leaf.tag == W.ruby:
                        yield from self._pieces(leaf, marks)
            elif tag == M.t:
                yield self._named(marks), _escaped(child.text or "")
            elif tag not in (W.pPr, W.sdtPr, W.rt, MC.Fallback):
                yield from self._pieces(child, (*marks, child) if tag in _AROUND_TEXT else marks)

    def _named(self, marks: Sequence[Element]) -> tuple[Node, ...]:
        return tuple(self._owners[mark] for mark in marks if mark in self._owners)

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
