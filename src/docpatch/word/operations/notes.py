"""Adding and deleting footnotes and endnotes."""

from typing import ClassVar, Literal

from docpatch.package import xml
from docpatch.package.lookup import Key
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import content, text_matches
from docpatch.text.content import WithText
from docpatch.text.rewriter import rewrite
from docpatch.word import notes
from docpatch.word.model import word_model
from docpatch.word.paragraphs import block_deletion, extents, markers, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import tracking


class AddNote(WithText, tag="add_note", kw_only=True):
    """Add a footnote or endnote, at the end of the target or after the text that `find` names."""

    risk = "medium_high"
    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "find": "30 days", "text": "Calendar days."}

    kind: Literal["footnote", "endnote"] = "footnote"
    find: str | None = None

    def run(self, edit: Edit) -> Node:
        model = word_model(edit)
        (spans,) = text_matches.selected(edit, self.find, None)
        markers.require_word_text(spans)
        node = notes.add(edit, model, self.kind, spans[-1].paragraph.element)
        with edit.steps.supporting():
            rewrite(edit, [model.spans(node)[0]._replace(start=1)], content.paragraphs(self.given))
        reference = notes.reference(edit, model, node)
        markers.put(edit, spans[-1], tracking.as_inserted(edit, [reference])[0], at_end=True)
        edit.confirm(edit.is_there(node) and inline_holder(reference) is not None, "the note is there")
        return edit.created(node)


class DeleteNote(Operation, tag="delete_note", kw_only=True):
    """Delete a footnote or endnote with its reference."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "fn2#90ab"}

    def run(self, edit: Edit) -> None:
        model, node = word_model(edit), edit.target("note")
        key, id_ = Key(("body",), f"{node.element.tag!s}Reference", "id"), node.element.get(W.id)

        def in_body() -> list[Element]:
            found = edit.package.having(key, id_)
            return [own for own in found if edit.package.part_of(own) == edit.package.main]

        references = in_body()
        edit.deleting(node)
        block_deletion.delete(
            edit, model, [run for found in references for run in _runs_of(edit, found)] or [node.element]
        )
        is_gone = all(reader.is_removed(own) for own in in_body())
        edit.confirm(is_gone, "the reference is gone")


def _runs_of(edit: Edit, reference: Element) -> list[Element]:
    """A mark of the author's own, such as "*", is the text that follows the reference in its run."""
    if xml.flag(reference.get(W.customMarkFollows)):
        with edit.steps.divide(next(reference.iterancestors(W.p))):
            return [tracking.step_out(edit, reference, after=False)]
    return [extents.own_run(edit, reference)]
