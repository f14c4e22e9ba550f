"""Speaker notes."""

from typing import ClassVar

from docpatch.protocol.edit import Change, Edit
from docpatch.protocol.model import Node
from docpatch.slides.model import slides_model
from docpatch.slides.pages import notes, placeholders
from docpatch.text.content import WithText


class SetNotes(WithText, tag="set_notes", kw_only=True):
    """Give a slide or a range of slides speaker notes, in place of any that it has; "" empties them."""

    risk = "medium"
    overwrites = True
    example: ClassVar = {"target": "s3#9f2c", "text": "Pause for questions."}

    def run(self, edit: Edit) -> Node | None:
        written = [self._write(edit, target) for target in edit.target("slide", "notes", "range").each]
        return written[0] if len(written) == 1 else None

    def _write(self, edit: Edit, target: Node) -> Node:
        model = slides_model(edit)
        slide = target if target.kind == "slide" else model.page(str(target.detail))
        old = model.notes(slide)
        if not self.given and not model.text(old):
            return old
        edit.note_as_read(old)
        before = model.text(old)
        if old.part == slide.part:
            edit.steps.touch(slide.element)
        node = notes.writable(edit, slide)
        edit.changes.append(Change(node, before if node == old else None))
        placeholders.write(edit, node, self.given)
        return node
