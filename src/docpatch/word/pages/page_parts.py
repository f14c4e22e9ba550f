"""Gives a section a header or a footer."""

from collections.abc import Sequence

from docpatch.package import relationships, xml
from docpatch.package.namespaces import R, V, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.drawings import picture_runs, watermarks
from docpatch.word.model import word_model
from docpatch.word.pages import sections
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.parts import CONTENT_TYPE


def empty(edit: Edit, kind: str, style_id: str | None = None) -> str:
    """A new "header" or "footer" part."""
    root = xml.make(W.hdr if kind == "header" else W.ftr, None, blank_paragraph(style_id))
    return edit.steps.add_part(f"word/{kind}{{}}.xml", root, CONTENT_TYPE.format(kind))


def keep_watermark(edit: Edit, targets: Sequence[Element], pages: str) -> None:
    """Call it before sections get "first" or "even" pages of their own, which would otherwise lose a watermark."""
    model, package = word_model(edit), edit.package
    wanted = set(targets)
    every = [node.element for node in model.counted("section")]
    for section, usual in zip(every, sections.in_use(model, "header", "default"), strict=True):
        if usual is None or section not in wanted:
            continue
        marks = watermarks.in_header(package.xml(usual))
        if marks and sections.in_use(model, "header", pages)[every.index(section)] is None:
            with edit.steps.supporting():
                part = empty(edit, "header", model.style_id(edit, "header"))
                show(edit, section, "header", pages, part)
                for copy in (model.state.ids.renew(xml.clone(mark)) for mark in marks):
                    for node, name in relationships.ids_in(copy):
                        if link := package.relationship(usual, node.get(name, "")):
                            node.set(
                                name, edit.steps.relate(part, link.type, link.target, external=link.external)
                            )
                    for shape in copy.iter(V.shape):
                        shape.set("id", shape.get("id", "").rstrip("0123456789") + model.state.ids.drawing())
                    picture_runs.insert(edit, package.xml(part)[0], copy, at_end=True)


def show(edit: Edit, section: Element, kind: str, pages: str, part: str) -> None:
    id_ = edit.steps.relate(edit.package.main, kind, part)
    edit.steps.add(section, xml.make(W(f"{kind}Reference"), {W.type: pages, R.id: id_}))
