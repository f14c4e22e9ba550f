"""Writes run and paragraph formatting."""

from docpatch.drawing.paragraph import DrawingParagraph
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import THEME_SLOTS
from docpatch.text.content import ParagraphFormat, RunFormat


def format_runs(edit: Edit, paragraph: DrawingParagraph, start: int, end: int, wanted: RunFormat) -> None:
    edit.allow.looks(paragraph.element, paragraph.text, start, end, "*")
    for run in paragraph.isolate(edit, start, end):
        properties = order.ensure(run, A.rPr)
        for name, switch in (("b", wanted.bold), ("i", wanted.italic)):
            if switch is not None:
                properties.set(name, str(int(switch)))
        if wanted.underline is not None:
            properties.set("u", "sng" if wanted.underline else "none")
        if wanted.size is not None:
            properties.set("sz", str(round(wanted.size * 100)))
        for tag in (A.latin, A.ea, A.cs) if wanted.font else ():
            order.put(properties, xml.make(tag, {"typeface": wanted.font or ""}))
        if color := wanted.color:
            value = (
                xml.make(A.schemeClr, {"val": color})
                if color in THEME_SLOTS
                else xml.make(A.srgbClr, {"val": color.lstrip("#").upper()})
            )
            order.put(properties, xml.make(A.solidFill, None, value))


def format_paragraph(edit: Edit, paragraph: DrawingParagraph, wanted: ParagraphFormat) -> None:
    if wanted.style is not None:
        raise DocpatchError("INVALID_REQUEST", 'Slides have no paragraph styles. Use "level" instead.')
    if wanted.level is not None:
        edit.allow.properties(paragraph.element, "a:pPr/@lvl")
        order.ensure(paragraph.element, A.pPr).set("lvl", str(wanted.level))
