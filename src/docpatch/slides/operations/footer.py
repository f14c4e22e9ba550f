"""The footer text, date and number at the foot of slides."""

from typing import ClassVar

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.protocol.operation import Operation
from docpatch.slides.design import readability
from docpatch.slides.model import slides_model
from docpatch.slides.objects import free_space, geometry, removal, shapes, transforms
from docpatch.slides.pages import placeholders
from docpatch.text import content

_FIELD_IDS = {
    "slidenum": "{6B1F0C52-3D47-4E8A-9C15-7A2E5D90B341}",
    "datetime1": "{0E94A7D3-58C2-4B61-8F3D-C41B6E2A7F09}",
}


class SetFooter(Operation, tag="set_footer", kw_only=True):
    """Set the footer `text`, `slide_number` and `date`, on every slide or on the target.

    `date` is true for one that updates, or a fixed text. "" or false removes; what is left out stays.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {"text": "Confidential", "slide_number": True, "skip_title_slides": True}

    text_field = "text"
    needs_text = False

    text: str | None = None
    marked: Marked | None = None
    slide_number: bool | None = None
    date: bool | str | None = None
    skip_title_slides: bool | None = None

    def run(self, edit: Edit) -> None:
        model = slides_model(edit)
        text = self.text if self.marked is None else self.marked and content.either(None, self.marked)
        wanted = {"date": self.date, "footer": text, "number": self.slide_number}
        if all(value is None for value in wanted.values()):
            raise DocpatchError("INVALID_REQUEST", 'Give "text", "slide_number" or "date".')
        pages = model.slides() if self.target is None else edit.target(*PAGE_KINDS, "range").each
        for page in pages:
            edit.changing(page)
            is_skipped = self.skip_title_slides and _is_title_slide(page.element)
            had = {shape for shape, _ in placeholders.of(page.element)}
            for role, value in wanted.items():
                if value and not is_skipped:
                    _show(edit, page, role, value)
                elif value is not None:
                    _remove(edit, page, role)
            new = [shape for shape, _ in placeholders.of(page.element) if shape not in had]
            if new and page.kind == "slide" and not _is_as_designed(page.element, new):
                readability.recolor(edit, page.part, new)


def follow(edit: Edit, slide: Node, beside: str) -> None:
    """Give a new slide the footers that the slide `beside` shows although its layout has no place for them."""
    package = edit.package
    layout = package.first_related(beside, "slideLayout")
    for role in ("date", "footer", "number"):
        for shape in placeholders.with_role(package.xml(beside), role)[:1]:
            is_offered = layout and placeholders.with_role(package.xml(layout), role)
            is_field = role != "footer" and shape.find(f".//{A.fld}") is not None
            value = is_field or slides_model(edit).text(Node("shape", beside, shape))
            if value and not is_offered and not placeholders.with_role(slide.element, role):
                _show(edit, slide, role, value)


def _is_as_designed(root: Element, footers: list[Element]) -> bool:
    """Whether the footers lie where the layout has them, on the background that their colour was chosen for."""
    return (
        root.find(f"{P.cSld}/{P.bg}") is None
        and all(geometry.stated_box(shape) is None for shape in footers)
        and all(shapes.placeholder(shape) is not None for shape in shapes.walk(root))
    )


def _is_title_slide(root: Element) -> bool:
    return any(mark.get("type") == "ctrTitle" for _, mark in placeholders.of(root))


def _remove(edit: Edit, page: Node, role: str) -> None:
    for shape in placeholders.with_role(page.element, role):
        removal.delete(edit, Node("shape", page.part, shape))


def _show(edit: Edit, page: Node, role: str, value: content.Text | bool) -> None:
    for shape in placeholders.with_role(page.element, role) or [_provide(edit, page, role)]:
        has_field = shape.find(f".//{A.fld}") is not None
        if value is True and has_field:
            continue
        if value is True:
            _replace_paragraphs(edit, shape, *_field(edit, page, role))
        elif value:
            if has_field:
                _replace_paragraphs(edit, shape)
            placeholders.write(edit, Node("shape", page.part, shape), value)
    edit.confirm(geometry.box(edit.package, page.part, shape) is not None, f"the {role} has a place")


def _provide(edit: Edit, page: Node, role: str) -> Element:
    """Designs that use no footers often put a logo or a line of their own where those would be."""
    shape = placeholders.provide(edit, page, role)
    box = geometry.box(edit.package, page.part, shape)
    if (
        box
        and page.kind == "slide"
        and (clear := free_space.clear_stretch(edit.package, page.part, box)) != box
    ):
        transforms.write(edit, shape, clear)
    return shape


def _replace_paragraphs(edit: Edit, shape: Element, field: Element | None = None, shown: str = "") -> None:
    """Leave one paragraph, which holds `field` or nothing, with the formatting that the shape's text had."""
    body = xml.parent_of(edit.steps.ensure(shape, P.txBody, A.bodyPr))
    paragraph = xml.make(A.p, None, *map(xml.clone, body.findall(f"{A.p}[1]/{A.pPr}")))
    if field is not None:
        paragraph.append(field)
    if (properties := body.find(f".//{A.rPr}")) is not None:
        paragraph.append(xml.make(A.endParaRPr, dict(properties.items()), *map(xml.clone, properties)))
    edit.steps.remove(*body.findall(A.p))
    edit.steps.insert(paragraph, into=body, text=shown)


def _field(edit: Edit, page: Node, role: str) -> tuple[Element, str]:
    """A date or slide number field, and the text that it stores."""
    year, month, day = map(int, edit.local_time[:10].split("-"))
    kind, shown = "datetime1", f"{month}/{day}/{year}"
    if role == "number":
        kind, shown = "slidenum", placeholders.number_shown(slides_model(edit), page)
    return xml.make(A.fld, {"id": _FIELD_IDS[kind], "type": kind}, xml.make(A.t, text=shown)), shown
