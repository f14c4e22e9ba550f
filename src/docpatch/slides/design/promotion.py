"""Makes placeholders of the text boxes that serve as a slide's title, subtitle or body, and the reverse."""

import re
import statistics

from docpatch.drawing import values
from docpatch.drawing.paragraph import level_of
from docpatch.drawing.reader import text_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.design.layout_choice import has_low_title
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure.drawn_page import DrawnPage, DrawnShape
from docpatch.slides.measure.paint import Painter
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.model import slides_model
from docpatch.slides.objects import free_space, removal, shapes
from docpatch.slides.pages import placeholders, plain_shapes

_LONGEST_TITLE = 120
_SUBTITLE_LINES = 3
_TYPED_BULLET = re.compile(r"\s*([•·▪●◦■►➢*–-]|\d+[.)])\s|\s{2}|\t")


def promote(edit: Edit, slide: Node) -> None:
    model = slides_model(edit)
    page, is_first = DrawnPage(model, slide.part), model.number(slide.part) == 1
    shown = [
        item
        for item in page.own
        if not free_space.is_empty_placeholder(item.element)
        and item.role not in inheritance.FOOTER_TYPES
        and rectangle(item.box).meets(page.bounds)
    ]
    if not any(item.role == "title" for item in shown) and (title := _title(page, is_cover=is_first)):
        _make(edit, slide, title.element, {"type": "title"})
        shown.remove(title)
    elif not any(item.role == "title" for item in shown):
        return
    others = [item for item in shown if item.role != "title"]
    if is_first and has_low_title(edit.package, slide.part) and not any(i.role == "subtitle" for i in others):
        lines = [
            i
            for i in others
            if _is_plain_text(page, i) and len(i.element.findall(f".//{A.p}")) <= _SUBTITLE_LINES + 1
        ]
        if lines:
            largest = max(
                lines,
                key=lambda item: max((run.size for run in page.texts_of(item)[0].frame.text.runs), default=0),
            )
            _make(edit, slide, largest.element, {"type": "subTitle", "idx": "1"})
            return
    is_single = len(others) == 1 and _is_plain_text(page, others[0])
    if is_single and not (is_first and len(others[0].element.findall(f".//{A.p}")) > _SUBTITLE_LINES):
        _make(edit, slide, others[0].element, {"type": "subTitle", "idx": "1"} if is_first else {"idx": "1"})


def _title(page: DrawnPage, *, is_cover: bool) -> DrawnShape | None:
    """The largest text at the top, or on a cover anywhere, if it is short."""
    sized = [
        (max(run.size for run in text.frame.text.runs), -text.ink.top, n)
        for n, text in enumerate(page.texts)
        if text.frame.text.runs and (is_cover or text.ink.bottom < page.bounds.height / 4)
    ]
    if not sized:
        return None
    size, _, index = max(sized)
    text, height = page.texts[index], page.bounds.height
    is_short = 2 < sum(len(run.text) for run in text.frame.text.runs) <= _LONGEST_TITLE
    is_large = size >= max(
        height / 27, statistics.median(run.size for each in page.texts for run in each.frame.text.runs)
    )
    # Texts of one size side by side head columns.
    is_alone = sum(each[0] == size and abs(each[1] + text.ink.top) < size for each in sized) == 1
    is_free = _is_loose(text.item) or (
        is_cover and text.item.role == "body" and text.item.element.tag == P.sp
    )
    return text.item if is_free and is_short and is_large and is_alone else None


def _is_loose(item: DrawnShape) -> bool:
    return (
        item.element.tag == P.sp
        and xml.parent_of(item.element).tag == P.spTree
        and item.role is None
        and not item.box.rotation
    )


def _is_plain_text(page: DrawnPage, item: DrawnShape) -> bool:
    """Whether it can take a list's formatting: it has no box, typed bullets or indents that stand for levels."""
    if not _is_loose(item) or not page.texts_of(item) or Painter(page).shows_edges(item):
        return False
    paragraphs = [p for p in item.element.iter(A.p) if text_of(p).strip()]
    indents = {(level_of(p), values.emu(xml.attribute(p, A.pPr, "marL"))) for p in paragraphs}
    return len(indents) == len(dict(indents)) and not any(_TYPED_BULLET.match(text_of(p)) for p in paragraphs)


def _make(edit: Edit, slide: Node, shape: Element, attributes: dict[str, str]) -> None:
    mark = xml.make(P.ph, attributes)
    for empty, own in placeholders.of(slide.element):
        if inheritance.family(own) == inheritance.family(mark) and free_space.is_empty_placeholder(empty):
            removal.discard(edit, slide.part, [empty])
    if "type" not in attributes:
        pin_bare_lines(edit, Node("shape", slide.part, shape))
    edit.steps.put(shape, mark, within=(P.nvSpPr, P.nvPr))
    edit.steps.set(edit.steps.ensure(shape, P.nvSpPr, P.cNvSpPr), {"txBox": None})


def demote_surplus(edit: Edit, slide: Node, places: int) -> bool:
    """Make plain shapes of a slide's many text placeholders if the new layout has fewer `places`.

    They were laid out as a whole, and would otherwise lose the fills and sizes that their old layout gave them.
    """
    filled = [
        shape
        for shape, _ in placeholders.of(slide.element)
        if shapes.role(shape) not in ("title", *placeholders.FOOTERS)
        and not free_space.is_empty_placeholder(shape)
    ]
    if len(filled) <= max(2, places):
        return False
    for shape in (each for each in filled if each.tag == P.sp and shapes.slot(each) is each):
        plain = xml.clone(shape)
        plain_shapes.detach(edit.package, slide.part, shape, plain)
        for own in list(plain.iterchildren(P.spPr, P.style)):
            edit.steps.put(shape, own)
        for own in [*plain.iterfind(f"{P.txBody}/{A.bodyPr}"), *plain.iterfind(f"{P.txBody}/{A.lstStyle}")]:
            edit.steps.put(shape, own, within=[P.txBody])
        edit.steps.drop(shape.find(f"{P.nvSpPr}/{P.nvPr}"), P.ph)
        edit.steps.set(edit.steps.ensure(shape, P.nvSpPr, P.cNvSpPr), {"txBox": "1"})
    return True


def pin_bare_lines(edit: Edit, node: Node) -> None:
    """Say of each paragraph without a bullet that it has none, so that another style gives it none."""
    for body in node.element.iterchildren(P.txBody):
        styles = TextStyles(edit.package, node.part, body)
        for paragraph in body.findall(A.p):
            layers = styles.paragraph(paragraph)
            if (bullet := layers.child(*inheritance.BULLETS)) is None or bullet.element.tag == A.buNone:
                own = edit.steps.ensure(paragraph, A.pPr)
                edit.steps.set(own, {name: layers.get(name) or "0" for name in ("marL", "indent")})
                edit.steps.put(own, xml.make(A.buNone))
