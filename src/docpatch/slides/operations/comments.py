"""Comments on slides."""

from typing import ClassVar

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides import addresses
from docpatch.slides.comments import comment_threads, comment_writer
from docpatch.slides.comments.comment_text import PlainText
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.text import text_matches
from docpatch.text.comments import Adding, CommentText, Deleting, Editing, Resolving, Signed
from docpatch.text.paragraph import Span, joined
from docpatch.text.rewriter import rewrite


class AddComment(Adding, tag="add_comment", kw_only=True):
    """Comment on the target, on the text that `find` or `range` names in it, or on `find` anywhere."""

    example: ClassVar = {"target": "s3/sh7#a3f9", "text": "Is this figure final?", "author": "Finance"}

    def run(self, edit: Edit) -> Node:
        self.require_place()
        model, spans = slides_model(edit), []
        if self.find is None and self.range is None:
            node = edit.target().each[0]
            spans = model.spans(edit.target()) if node.kind in ("paragraph", "run") else []
        else:
            [spans] = text_matches.selected(edit, self.find, self.range)
            node = model.holder(spans[0].paragraph) if spans else edit.target()
        if node.kind == "comment":
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "A comment cannot be on a comment. Use reply_to_comment."
            )
        shape = None
        while node.kind not in addresses.PAGES:
            # Speaker notes take no comments, so one on them is on their slide.
            shape = node if node.kind == "shape" else None if node.kind == "notes" else shape
            is_of_chart = node.kind.startswith("chart")
            node = (
                model.resolve(model.path(node).rpartition("/")[0])
                if is_of_chart
                else addresses.parent_of(model, node)
            )
        if node.kind != "slide":
            raise DocpatchError("UNSUPPORTED_OPERATION", f"Comments go on slides, not on a {node.kind}.")
        quoted = _quoted(model, shape, spans) if shape and spans else None
        made = comment_writer.add(edit, model, node, self.signature(edit), shape and shape.element, quoted)
        _say(edit, model, made, self)
        return edit.created(made)


class ReplyToComment(Signed, tag="reply_to_comment", kw_only=True):
    """Add a reply at the end of a comment's thread."""

    example: ClassVar = {"target": "s3/comment1#5c1e", "text": "Yes.", "author": "Finance"}

    def run(self, edit: Edit) -> Node:
        target = edit.target("comment")
        made = comment_writer.reply(edit, target, self.signature(edit))
        _say(edit, slides_model(edit), made, self)
        edit.confirm(comment_threads.thread(target.element)[-1] is made.element, "the reply is in the thread")
        return edit.created(made)


class EditComment(Editing, tag="edit_comment", kw_only=True):
    """Give a comment new text. Its author, date and thread stay."""

    example: ClassVar = {"target": "s3/comment1#5c1e", "text": "Is this figure audited?"}

    def run(self, edit: Edit) -> None:
        model, target = slides_model(edit), edit.target("comment")
        text_matches.require_unchanged(edit, model.spans(target))
        _say(edit, model, target, self)


class ResolveComment(Resolving, tag="resolve_comment", kw_only=True):
    """Mark a comment's thread as resolved, or with `"resolved":false` reopen it."""

    example: ClassVar = {"target": "s3/comment1#5c1e"}

    def run(self, edit: Edit) -> None:
        for target in _comments(edit):
            first = comment_threads.thread(target.element)[0]
            if not comment_threads.is_modern(first):
                message = "This deck's comments are of the old kind, which has no resolved state. Reply, or delete it."
                raise DocpatchError("UNSUPPORTED_OPERATION", message)
            state = {"status": "resolved"} if self.resolved else dict.fromkeys(("status", "complete"))
            edit.steps.set(first, state)
            edit.confirm(
                comment_threads.is_resolved(target.element) == self.resolved, "the thread has that state"
            )


class DeleteComment(Deleting, tag="delete_comment", kw_only=True):
    """Delete a comment, a range of them, or all those of some slides. A thread goes with its first comment."""

    example: ClassVar = {"target": "s3/comment1#5c1e"}

    def run(self, edit: Edit) -> None:
        model, named = slides_model(edit), _comments(edit)
        doomed: dict[xml.Element, Node] = {}
        for node in named:
            thread = comment_threads.thread(node.element)
            doomed |= {
                e: node._replace(element=e) for e in (thread if thread[0] is node.element else [node.element])
            }
        for node in doomed.values():
            edit.deleting(node)
        for node in reversed(doomed.values()):
            comment_writer.delete(edit, node)
        pages = dict.fromkeys(str(node.detail) for node in named)
        left = [node for page in pages for node in comment_threads.nodes(model, model.page(page))]
        edit.confirm(not any(node.element in doomed for node in left), "the comment is gone")


def _comments(edit: Edit) -> list[Node]:
    """The comments that the target is, or that are on its slides."""
    model, named = slides_model(edit), edit.target("comment", "slide", "range").each
    return [
        c for node in named for c in (comment_threads.nodes(model, node) if node.kind == "slide" else [node])
    ]


def _say(edit: Edit, model: SlidesModel, comment: Node, request: CommentText) -> None:
    spans = model.writable_spans(edit, comment)
    paragraph, contents = spans[0].paragraph, request.contents()
    if isinstance(paragraph, PlainText):
        paragraph.write(edit, request.plain())
        if any(content.runs for content in contents):
            edit.warn("This deck's comments are of the old kind, which holds no formatting.")
    else:
        rewrite(edit, spans, contents)
    if comment.element not in edit.package.places:
        edit.rewritten.difference_update(comment.element.iter())
    edit.confirm(model.text(comment) == request.plain(), "the comment has the text")


def _quoted(model: SlidesModel, shape: Node, spans: list[Span]) -> tuple[str, str] | None:
    """The text before the spans and their own. A table's or a diagram's text is commented on as a whole."""
    if shape.element.tag != P.sp:
        return None
    paragraphs = model.paragraphs(shape)
    earlier = paragraphs[: [paragraph.element for paragraph in paragraphs].index(spans[0].paragraph.element)]
    return "".join(f"{p.text}\n" for p in earlier) + spans[0].paragraph.text[: spans[0].start], joined(spans)
