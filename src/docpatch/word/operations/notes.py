"""Adding and deleting footnotes and endnotes."""

from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import content, text_matches
from docpatch.text.content import Text
from docpatch.text.paragraph import Span
from docpatch.text.rewriter import rewrite
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.paragraphs import block_deletion, extents, markers, reader, runs
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.parts import ensure_notes
from docpatch.word.revisions import tracking


class AddNote(Operation, tag="add_note", kw_only=True):
    """Add a footnote or endnote, at the end of the target or after the text that `find` names."""

    risk = "medium_high"
    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "find": "30 days", "text": "Calendar days."}

    text: Text
    kind: Literal["footnote", "endnote"] = "footnote"
    find: str | None = None

    def run(self, edit: Edit) -> Node:
        model = word_model(edit)
        (spans,) = text_matches.selected(edit, self.find, None)
        markers.require_word_text(spans)
        if model.story_of(spans[-1].paragraph.element) is not model.body:
            raise DocpatchError(
                "INVALID_REQUEST", "Word allows notes only in the body, not in headers, notes or boxes."
            )
        with edit.steps.supporting():
            node = self._add_note(edit, model)
        reference = xml.make(W(f"{self.kind}Reference"), {W.id: node.element.get(W.id, "")})
        markers.put(edit, spans[-1], self._raised(edit, model, reference), at_end=True)
        edit.confirm(edit.is_there(node) and inline_holder(reference) is not None, "the note is there")
        return edit.created(node)

    def _add_note(self, edit: Edit, model: WordModel) -> Node:
        part = ensure_notes(edit, self.kind)
        root, tag = edit.package.xml(part), W(self.kind)
        element, ids = blank_paragraph(model.style_id(edit, f"{self.kind} text")), word_state(edit).ids
        element.append(self._raised(edit, model, xml.make(W(f"{self.kind}Ref"))))
        element.extend(tracking.as_inserted(edit, [runs.make_run(" ")]))
        note = edit.steps.add(root, xml.make(tag, {W.id: ids.note(root)}, element), text=" ")
        with edit.steps.properties(element, "@w14:paraId"):
            ids.stamp(element)
        rewrite(edit, [Span(model.paragraph(part, element), 1, 1)], content.paragraphs(self.text))
        return Node("note", part, note)

    def _raised(self, edit: Edit, model: WordModel, leaf: Element) -> Element:
        style = xml.make(W.rStyle, {W.val: model.style_id(edit, f"{self.kind} reference", "character")})
        return tracking.as_inserted(edit, [xml.make(W.r, None, xml.make(W.rPr, None, style), leaf)])[0]


class DeleteNote(Operation, tag="delete_note", kw_only=True):
    """Delete a footnote or endnote with its reference."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "fn2#90ab"}

    def run(self, edit: Edit) -> None:
        model, node = word_model(edit), edit.target("note")
        tag, id_ = f"{node.element.tag!s}Reference", node.element.get(W.id)
        references = [found for found in edit.package.body.find(tag) if found.get(W.id) == id_]
        edit.deleting(node)
        block_deletion.delete(
            edit, model, [run for found in references for run in _runs_of(edit, found)] or [node.element]
        )
        left = (
            found for found in edit.package.body.find(tag) if xml.ancestor(found, *reader.REMOVED) is None
        )
        edit.confirm(all(found.get(W.id) != id_ for found in left), "the reference is gone")


def _runs_of(edit: Edit, reference: Element) -> list[Element]:
    """A mark of the author's own, such as "*", is the text that follows the reference in its run."""
    if reference.get(W.customMarkFollows) in ("1", "true", "on"):
        with edit.steps.divide(next(reference.iterancestors(W.p))):
            return [tracking.step_out(edit, reference, after=False)]
    return [extents.own_run(edit, reference)]
