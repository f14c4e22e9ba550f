"""Gives a section a header or a footer."""

from docpatch.package import xml
from docpatch.package.namespaces import R, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.parts import CONTENT_TYPE


def empty(edit: Edit, kind: str, style_id: str | None = None) -> str:
    """A new "header" or "footer" part."""
    root = xml.make(W.hdr if kind == "header" else W.ftr, None, blank_paragraph(style_id))
    return edit.steps.add_part(f"word/{kind}{{}}.xml", root, CONTENT_TYPE.format(kind))


def show(edit: Edit, section: Element, kind: str, pages: str, part: str) -> None:
    id_ = edit.steps.relate(edit.package.main, kind, part)
    edit.steps.add(section, xml.make(W(f"{kind}Reference"), {W.type: pages, R.id: id_}))
