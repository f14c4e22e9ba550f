"""Continues a list or a table that is too long for its slide on copies of that slide."""

from collections.abc import Callable
from itertools import takewhile

from docpatch.drawing import values
from docpatch.drawing.paragraph import level_of
from docpatch.errors import DocpatchError
from docpatch.package import limits, order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.shaped_text import Autofit
from docpatch.slides.model import slides_model
from docpatch.slides.objects import fitting, free_space, removal, shape_moves, shapes
from docpatch.slides.pages import placeholders
from docpatch.slides.pages.slide_copies import copy_slides
from docpatch.slides.pages.slide_list import SlideList

MOST_SLIDES = 50


def run_on(edit: Edit, node: Node) -> list[Node]:
    """Returns the new slides, which keep the title, the footers and a table's header row."""
    model, package = slides_model(edit), edit.package
    is_table = shapes.table(node.element) is not None
    pieces = _rows(edit, node) if is_table else _paragraphs(edit, node)
    if len(pieces) < 2:
        return []
    layout, slide = package.first_related(node.part, "slideLayout"), model.page(node.part)
    if layout is None or slide.kind != "slide" or xml.ancestor(node.element, P.grpSp) is not None:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "Only an ungrouped shape on a slide with a layout can continue."
        )
    edit.changing(node)
    index, made = model.shapes(slide).index(node), [slide]
    before = [_text(item) for item in _items(node)]
    shown = [node]
    for _ in pieces[1:]:
        [part] = copy_slides(edit, package, [node.part], {node.part: layout}, with_notes=False)
        made.append(edit.created(SlideList(edit).add(part, made[-1], before=False)))
        shown.append(model.shapes(made[-1])[index])
        _clear_around(edit, shown[-1])
        placeholders.renumber(edit, made[-1])
    for each, piece in zip(shown, pieces, strict=True):
        items = _items(each)
        if not is_table:
            _keep_counting(edit, each, items, piece[0])
            edit.steps.drop(each.element.find(f"{P.txBody}/{A.bodyPr}"), A.normAutofit)
        edit.steps.remove(*(item for number, item in enumerate(items) if number not in piece))
        if is_table:
            fitting.set_row_heights(edit, each, fitting.table_of(edit, each).heights_emu())
        edit.confirm(
            [_text(item) for item in _items(each)] == [before[n] for n in piece], "each slide has its share"
        )
    edit.confirm({n for piece in pieces for n in piece} == set(range(len(before))), "nothing is left out")
    return made[1:]


def _items(node: Node) -> list[Element]:
    return list(node.element.iter(A.tr)) or node.element.findall(f"{P.txBody}/{A.p}")


def _text(item: Element) -> str:
    return "".join(leaf.text or "" for leaf in item.iter(A.t))


def _divided(
    first: int, count: int, fits: Callable[[int, int], bool], may_start: Callable[[int], bool], *, must: bool
) -> list[list[int]]:
    """Stretches that each fit, and begin where one may. Unless they `must`, they would rather begin elsewhere."""
    pieces, start = list[list[int]](), first
    while start < count:
        limits.require("The number of slides that this would fill", len(pieces) + 1, MOST_SLIDES)
        end = start + 1
        while end < count and fits(start, end + 1):
            end += 1
        later = next((n for n in range(end, count) if may_start(n)), count) if must else end
        end = next((n for n in range(end, start, -1) if n == count or may_start(n)), later)
        pieces.append(list(range(start, end)))
        start = end
    return pieces


def _paragraphs(edit: Edit, node: Node) -> list[list[int]]:
    box, items = free_space.room_of(edit.package, node.part, node.element), _items(node)
    probe = node._replace(element=xml.clone(node.element))
    body = order.ensure(probe.element, P.txBody)

    def fits(start: int, end: int) -> bool:
        order.drop(body, A.p)
        body.extend(map(xml.clone, items[start:end]))
        return box is None or text_fit.fits(fitting.frame_of(edit, probe), box, Autofit())

    pieces = _divided(0, len(items), fits, lambda n: level_of(items[n]) == 0, must=False)
    if box and len(pieces) > 1:
        shape_moves.place(edit, node, box)
    return pieces


def _rows(edit: Edit, node: Node) -> list[list[int]]:
    rows, heights = _items(node), fitting.table_of(edit, node).heights_emu()
    box, area = shape_moves.box_of(edit, node), free_space.content_area(edit.package, node.part)

    def may_start(number: int) -> bool:
        return not any(xml.flag(cell.get("vMerge")) for cell in rows[number])

    has_header = xml.flag(xml.attribute(node.element, f".//{A.tblPr}", "firstRow"))
    header = next((n for n in range(1, len(rows)) if may_start(n)), 0) if has_header else 0
    room = area.y + area.height - box.y - sum(heights[:header])
    pieces = _divided(
        header,
        len(rows),
        lambda start, end: sum(heights[start:end]) <= room + EMU_PER_POINT,
        may_start,
        must=True,
    )
    return [[*range(header), *piece] for piece in pieces]


def _clear_around(edit: Edit, kept: Node) -> None:
    """The slide's other content is not repeated."""
    for shape in list(shapes.members(shapes.tree(edit.package.xml(kept.part)))):
        is_content = shape.tag == P.graphicFrame or shapes.role(shape) in ("body", "picture")
        if shape is not kept.element and is_content:
            removal.discard(edit, kept.part, [shape])


def _keep_counting(edit: Edit, node: Node, items: list[Element], first: int) -> None:
    """A numbered list goes on from the number that it had reached."""
    styles = TextStyles(edit.package, node.part, order.ensure(node.element, P.txBody))

    def numbering(paragraph: Element) -> Element | None:
        bullet = styles.paragraph(paragraph).child(*inheritance.BULLETS)
        return bullet.element if bullet and bullet.element.tag == A.buAutoNum else None

    def run_of(paragraphs: list[Element]) -> list[Element]:
        return list(
            takewhile(
                lambda p: numbering(p) is not None, (p for p in paragraphs if level_of(p) == 0 and _text(p))
            )
        )

    if earlier := len(run_of(items[:first][::-1])):
        for paragraph in run_of(items[first:]):
            own = dict(numbering(paragraph).items())  # type: ignore[union-attr]
            own["startAt"] = str(int(values.number(own.get("startAt"), 1)) + earlier)
            edit.steps.put(paragraph, xml.make(A.buAutoNum, own), within=[A.pPr])
