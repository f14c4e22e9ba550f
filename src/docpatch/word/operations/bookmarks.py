"""Adding and deleting bookmarks."""

import re
from typing import ClassVar

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import text_matches
from docpatch.text.paragraph import joined
from docpatch.text.text_matches import Range
from docpatch.word import anchors
from docpatch.word.model import word_model, word_state
from docpatch.word.paragraphs import dependents, markers


class AddBookmark(Operation, tag="add_bookmark", kw_only=True):
    """Bookmark the target, or the text that `find` or `range` names."""

    risk = "medium"
    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "name": "Fee", "find": "30 days"}

    name: str
    find: str | None = None
    range: Range | None = None

    def run(self, edit: Edit) -> Node:
        model = word_model(edit)
        if not re.fullmatch(r"[^\W\d]\w{0,39}", self.name):
            message = (
                "A bookmark's name has up to 40 letters, digits and underscores, and starts with no digit."
            )
            raise DocpatchError("INVALID_REQUEST", message)
        seen = model.state.bookmark_names
        seen.update(() if seen else word_model(edit).bookmark_names())
        if self.name.casefold() in seen and self.name.casefold() in word_model(edit).bookmark_names():
            raise DocpatchError(
                "INVALID_REQUEST", f'There is a bookmark "{self.name}" already. Choose another name.'
            )
        seen.add(self.name.casefold())
        (spans,) = text_matches.selected(edit, self.find, self.range)
        markers.require_word_text(spans)
        wanted, id_ = joined(spans), word_state(edit).ids.annotation()
        start = xml.make(W.bookmarkStart, {W.id: id_, W.name: self.name})
        markers.put(edit, spans[-1], end := xml.make(W.bookmarkEnd, {W.id: id_}), at_end=True)
        if not wanted and len(spans) == 1:
            with edit.steps.inline(spans[0].paragraph.element, W.bookmarkStart):
                end.addprevious(start)
        else:
            markers.put(edit, spans[0], start, at_end=False)
        node = Node("bookmark", spans[0].paragraph.part, start)
        if len(spans) > 1 and len(model.spans(node)) > len(spans):
            message = (
                "A bookmark would also hold the cells between those. Address whole rows, or cells of one row."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
        edit.confirm(
            model.text(node).replace("\n", "") == wanted.replace("\n", ""), "the bookmark holds that text"
        )
        return edit.created(node)


class DeleteBookmark(Operation, tag="delete_bookmark", kw_only=True):
    """Delete a bookmark. Its text stays."""

    risk = "medium"
    overwrites = True
    example: ClassVar = {"target": "bm:Fee#77c1"}

    def run(self, edit: Edit) -> None:
        model, node = word_model(edit), edit.target("bookmark")
        edit.deleting(node)
        name = node.element.get(W.name, "")
        for marker in (node.element, anchors.bookmark_end(model, node.element)):
            if marker is not None:
                edit.steps.remove(marker)
        dependents.note_lost_bookmarks(model, {name})
        edit.confirm(node not in model.counted("bookmark"), "the bookmark is gone")
