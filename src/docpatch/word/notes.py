"""Makes a footnote or endnote, and the mark that refers to it."""

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import runs
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.parts import ensure_notes
from docpatch.word.revisions import tracking


def add(edit: Edit, model: WordModel, kind: str, beside: Element) -> Node:
    """A note that holds its number and a space, for the paragraph `beside`."""
    if model.story_of(beside) is not model.body:
        raise DocpatchError(
            "INVALID_REQUEST", "Word allows notes only in the body, not in headers, notes or boxes."
        )
    with edit.steps.supporting():
        part = ensure_notes(edit, kind)
        root = edit.package.xml(part)
        element, ids = blank_paragraph(model.style_id(edit, f"{kind} text")), word_state(edit).ids
        for run in (_raised(edit, model, kind, xml.make(W(f"{kind}Ref"))), runs.make_run(" ")):
            element.extend(tracking.as_inserted(edit, [run]))
        note = edit.steps.add(root, xml.make(W(kind), {W.id: ids.note(root)}, element), text=" ")
        with edit.steps.properties(element, "@w14:paraId"):
            ids.stamp(element)
    return Node("note", part, note)


def reference(edit: Edit, model: WordModel, note: Node) -> Element:
    """The run of a note's mark, not yet in place."""
    kind = local_name(xml.tag_of(note.element))
    return _raised(edit, model, kind, xml.make(W(f"{kind}Reference"), {W.id: note.element.get(W.id, "")}))


def _raised(edit: Edit, model: WordModel, kind: str, leaf: Element) -> Element:
    style = xml.make(W.rStyle, {W.val: model.style_id(edit, f"{kind} reference", "character")})
    return xml.make(W.r, None, xml.make(W.rPr, None, style), leaf)
