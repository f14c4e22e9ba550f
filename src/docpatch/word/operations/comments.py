"""Comments in Word. They are never tracked changes themselves."""

from typing import ClassVar

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text import text_matches
from docpatch.text.comments import Adding, Deleting, Editing, Resolving, Signed
from docpatch.text.paragraph import Span, joined
from docpatch.text.rewriter import rewrite
from docpatch.word.comments import comment_threads, comment_writer
from docpatch.word.comments.comment_threads import Threads
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import block_deletion, node_text, reader, runs
from docpatch.word.revisions import revision_list, tracking


class AddComment(Adding, tag="add_comment", kw_only=True):
    """Comment on the target, on the text that `find` or `range` names in it, or on `find` anywhere."""

    example: ClassVar = {"target": "p5#a3f9", "find": "30 days", "text": "Too short.", "author": "Legal"}

    def run(self, edit: Edit) -> Node:
        self.require_place()
        model = word_model(edit)
        spans = self._spans(edit, model)
        node = comment_writer.write(edit, model, self.contents(), self.signature(edit), None)
        start, end, reference = comment_writer.new_markers(edit, model, node.element)
        wanted = joined(spans)
        _place_edge(edit, spans[-1], end, after=True)
        comment_writer.place(edit, reference, _outermost(end), after=True)
        if wanted or len(spans) > 1 or spans[0].is_whole:
            _place_edge(edit, spans[0], start, after=False)
        else:
            comment_writer.place(edit, start, end, after=False)
        edit.confirm(model.text(node) == self.plain(), "the comment has the text")
        # A comment on a rectangle of cells also covers those that lie between them in reading order.
        own = {span.paragraph.element for span in spans}
        covered = [s for s in comment_threads.commented(model, (start, end)) if s.paragraph.element in own]
        edit.confirm(wanted in joined(covered), "the comment is on the text")
        return edit.created(node)

    def _spans(self, edit: Edit, model: WordModel) -> list[Span]:
        target = edit.optional_target
        if target and target.kind == "revision" and self.find is None and self.range is None:
            spans = revision_list.place(model, target)
        elif target and self.find is None and self.range is None:
            spans = model.spans(model.as_paragraphs(target))
        else:
            [spans] = text_matches.selected(edit, self.find, self.range)
        if not spans and target and (holder := node_text.inline_holder(target.element)) is not None:
            spans = [Span.whole(model.paragraph(target.part, holder))]
        if not spans or spans[0].paragraph.element.tag != W.p:
            raise DocpatchError(
                "INVALID_REQUEST", "A comment goes on text. Address a paragraph, cell or table."
            )
        story = model.story_of(spans[0].paragraph.element)
        while story.node.kind == "box" and (holder := xml.ancestor(story.root, W.p)) is not None:
            edit.warn(
                "Word has no comments inside a text box, so this one is on the paragraph that holds the box."
            )
            spans, story = [Span.whole(model.paragraph(story.part, holder))], model.story_of(holder)
        if story.node.kind not in ("body", "note"):
            advice = (
                "Use reply_to_comment." if story.node.kind == "comment" else "Put it on text in the body."
            )
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", f"Word has no comments in a {story.node.kind}. {advice}"
            )
        return spans


class ReplyToComment(Signed, tag="reply_to_comment", kw_only=True):
    """Add a reply at the end of a comment's thread."""

    example: ClassVar = {"target": "comment2#5c1e", "text": "Agreed.", "author": "Legal"}

    def run(self, edit: Edit) -> Node:
        model, target = word_model(edit), edit.target("comment")
        thread = Threads(edit.package).thread(target.element)
        # Its markers follow those of the thread's latest comment that has them.
        latest = {
            m.tag: m
            for comment in thread
            for m in comment_threads.markers_of(edit.package, comment.get(W.id))
        }
        if W.commentReference not in latest:
            message = f"{model.path(target)} is not on any text, so Word does not show it. Use add_comment."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        node = comment_writer.write(edit, model, self.contents(), self.signature(edit), thread[0])
        start, end, reference = comment_writer.new_markers(edit, model, node.element)
        comment_writer.place(edit, reference, _outermost(latest[W.commentReference]), after=True)
        if W.commentRangeStart in latest and W.commentRangeEnd in latest:
            comment_writer.place(edit, start, latest[W.commentRangeStart], after=True)
            comment_writer.place(edit, end, latest[W.commentRangeEnd], after=True)
        is_threaded = Threads(edit.package).parent(node.element) is thread[0]
        edit.confirm(is_threaded and model.text(node) == self.plain(), "the reply is in the thread")
        return edit.created(node)


class EditComment(Editing, tag="edit_comment", kw_only=True):
    """Give a comment new text. Its author, date and thread stay."""

    example: ClassVar = {"target": "comment2#5c1e", "text": "Too short; we ask for 45 days."}

    def run(self, edit: Edit) -> None:
        model, target = word_model(edit), edit.target("comment")
        spans = model.writable_spans(edit, target)
        text_matches.require_unchanged(edit, spans)
        if fields := [run for span in spans for run in _fields_left_out(span, self.plain())]:
            block_deletion.remove(edit, model, fields)
            spans = model.writable_spans(edit, target)
        with tracking.suspended(edit):
            rewrite(edit, spans, self.contents())
        edit.confirm(model.text(target) == self.plain(), "the comment has the text")


class ResolveComment(Resolving, tag="resolve_comment", kw_only=True):
    """Mark a comment's thread as resolved, or with `"resolved":false` reopen it."""

    example: ClassVar = {"target": "comment2#5c1e"}

    def run(self, edit: Edit) -> None:
        threads = Threads(edit.package)
        for target in edit.target("comment", "range").each:
            for comment in threads.thread(target.element):
                entry = comment_writer.entry(edit, comment)
                edit.steps.set(entry, {comment_threads.beside(entry, "done"): str(int(self.resolved))})
            holds = Threads(edit.package).is_resolved(target.element) == self.resolved
            edit.confirm(holds, "the thread has that state")


class DeleteComment(Deleting, tag="delete_comment", kw_only=True):
    """Delete a comment or a range of them. The first of a thread takes its replies with it."""

    example: ClassVar = {"target": "comment2#5c1e"}

    def run(self, edit: Edit) -> None:
        model, threads = word_model(edit), Threads(edit.package)
        named = edit.target("comment", "range").each
        doomed = threads.with_replies(node.element for node in named)
        for comment in doomed:
            edit.deleting(Node("comment", named[0].part, comment))
        comment_writer.delete(edit, model, doomed)
        left = comment_threads.remains(edit.package, [comment.get(W.id) for comment in doomed])
        edit.confirm(not left, "the comment and its markers are gone")


def _fields_left_out(span: Span, text: str) -> list[Element]:
    """The markup of the fields whose result is not in a new text. Older Word opened each comment with one."""
    children, found = list(span.paragraph.element), []
    for piece in span.paragraph.pieces:
        for field in piece.enclosures[:1] if piece.text not in text else ():
            if field.kind == "field" and field.first is not None and field.last is not None:
                first, last = (children.index(_outermost(edge)) for edge in (field.first, field.last))
                found += children[first : last + 1]
    return [child for child in dict.fromkeys(found) if child.find(W.annotationRef) is None]


def _place_edge(edit: Edit, span: Span, marker: Element, *, after: bool) -> None:
    """Put a marker at the end of a span, or at its start."""
    with edit.steps.inline(span.paragraph.element, xml.tag_of(marker)):
        _write_edge(edit, span, marker, after=after)


def _write_edge(edit: Edit, span: Span, marker: Element, *, after: bool) -> None:
    paragraph, offset = span.paragraph, span.end if after else span.start
    element = paragraph.element
    if span.is_whole or not paragraph.text:
        element.append(marker) if after else element.insert(reader.content_start(element), marker)
        return
    is_left = offset > 0 if after else offset == len(paragraph.text)
    piece = paragraph.piece_at(offset - is_left)
    # Office rewrites a field's result, and lets no comment into a control that holds one value.
    closed = (e for e in piece.enclosures if e.kind != "link" and e.first is not None and e.last is not None)
    if (whole := next((e for e in closed if not _is_rich_text(e.first)), None)) is not None:
        edge = whole.last if after else whole.first
        assert edge is not None
        anchor = tracking.step_out(edit, edge, after=after) if edge.tag == W.fldChar else edge
        is_left = after
    else:
        anchor = runs.divide(edit, piece, offset, after=is_left)
    while (parent := xml.parent_of(anchor)).tag in tracking.MARKS and parent[-is_left] is anchor:
        anchor = parent
    anchor.addnext(marker) if is_left else anchor.addprevious(marker)


def _is_rich_text(control: Element | None) -> bool:
    return control is not None and control.tag == W.sdt and not node_text.holds_one_value(control)


def _outermost(inline: Element) -> Element:
    """A reference stands outside revisions and links, so that the comment outlives them."""
    while xml.parent_of(inline).tag != W.p and node_text.inline_holder(inline) is not None:
        inline = xml.parent_of(inline)
    return inline
