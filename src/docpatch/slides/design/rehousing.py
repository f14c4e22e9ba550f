"""Moves a slide's content into the placeholders and the room of a layout from another design."""

import re
from collections.abc import Sized

from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.design import ornaments, promotion, squeezing
from docpatch.slides.design.slide_layout import SlideLayout
from docpatch.slides.measure.drawn_page import DrawnPage
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import (
    fitting,
    free_space,
    geometry,
    removal,
    shape_moves,
    shapes,
    transforms,
)
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import placeholders, relayout, reset


def move(edit: Edit, slide: Node, layout: SlideLayout) -> None:
    """`layout` is one of the deck's own."""
    model, package = slides_model(edit), edit.package
    top = [Node("shape", slide.part, shape) for shape in shapes.members(shapes.tree(slide.element))]
    before = {node: box for node in top if (box := geometry.box(package, slide.part, node.element))}
    sizes = {
        node: _run_sizes(edit, node) for node in before if shapes.role(node.element) in ("body", "subtitle")
    }
    inheriting = {node for node in before if shapes.placeholder(node.element) is not None}
    inks = _inks(model, slide, inheriting)
    for node in list(sizes)[len(layout.contents) :] if len(sizes) > 1 and not layout.is_cover else ():
        promotion.pin_bare_lines(edit, node)
    relayout.change(edit, slide, layout.part)
    # Other text has its new font by now, and may be wider.
    inks |= _inks(model, slide, before.keys() - inheriting)
    for shape, _ in placeholders.of(slide.element):
        if (
            free_space.is_empty_placeholder(shape)
            and shapes.role(shape) != "title"
            and (len(top) > 2 or Node("shape", slide.part, shape) not in before)
        ):
            removal.discard(edit, slide.part, [shape])
    nodes = [node for node in before if edit.is_there(node)]
    for veil in (n for n in nodes if ornaments.is_veil(n.element, before[n], layout.slide_size)):
        before[veil] = Box(0, 0, *layout.slide_size)
        transforms.put(edit, veil.element, before[veil])
    content = {
        node: before[node]
        for node in nodes
        if shapes.role(node.element) not in ("title", *placeholders.FOOTERS)
        and not ornaments.is_backdrop(before[node], layout.slide_size)
    }
    # Text that shares the slide with pictures or drawings was placed around them.
    is_composed = not layout.is_cover and any(
        not reset.is_linked(edit, node) or _is_placed_by_hand(node, before[node], content) for node in content
    )
    for node in nodes:
        is_linked = reset.is_linked(edit, node)
        if is_linked and not (is_composed and node in content):
            reset.place(edit, node)
        elif node in content:
            shape_moves.place(edit, node, before[node], is_new=True)
        if shapes.placeholder(node.element) is not None:
            reset.formatting(edit, node, keeps_stress=True)
        if node in sizes and (is_composed or not is_linked):
            _keep_sizes(edit, node, sizes[node])
    extents = {node: inks.get(node, box.bounds()) for node, box in content.items()}
    if is_composed:
        has_title = any(shapes.role(node.element) == "title" and model.text(node) for node in nodes)
        squeezing.fit_in(
            edit,
            extents,
            layout.room
            if has_title or not layout.title
            else transforms.union([layout.room, layout.title.box]),
        )
    elif loose := {node: box for node, box in extents.items() if not reset.is_linked(edit, node)}:
        _clear_of_placeholders(
            edit,
            loose,
            [
                shape_moves.box_of(edit, n).bounds()
                for n in nodes
                if n not in loose and shapes.placeholder(n.element) is not None
            ],
        )
    for title in (node for node in nodes if shapes.role(node.element) == "title"):
        text = model.text(title)
        # Its line breaks were made for the old box.
        if ("\v" in text or "\n" in text) and fitting.overflows(edit, title, shape_moves.box_of(edit, title)):
            placeholders.write(edit, title, re.sub(r" *[\v\n]+ *", " ", text).strip())


def _clear_of_placeholders(edit: Edit, loose: dict[Node, Box], taken: list[Box]) -> None:
    """On a cover, what would lie on the title goes into the room that suits it best."""
    if not any(rectangle(box).meets(rectangle(other)) for box in loose.values() for other in taken):
        return
    (width, height), whole = geometry.slide_size(edit.package), transforms.union(list(loose.values()))
    areas = free_space.areas_around(
        Box(width // 25, height // 25, width * 23 // 25, height * 23 // 25), taken
    )
    if areas:
        squeezing.fit_in(
            edit,
            loose,
            max(
                areas,
                key=lambda a: (
                    min(1, a.width / max(1, whole.width), a.height / max(1, whole.height)),
                    a.width,
                ),
            ),
        )


def _is_placed_by_hand(node: Node, box: Box, content: Sized) -> bool:
    return len(content) > 1 and box.owner == node.part and node.element.tag == P.pic


def _inks(model: SlidesModel, slide: Node, nodes: set[Node]) -> dict[Node, Box]:
    """What tables and bare text really cover, which may be more than their box or less."""
    page = DrawnPage(model, slide.part)
    found = {}
    for item in page.own:
        if (node := Node("shape", slide.part, item.element)) in nodes and (item.table or page.texts_of(item)):
            ink, box = page.ink(item), item.box.bounds()
            left, top, right, bottom = (round(edge * EMU_PER_POINT) for edge in ink)
            left, top, right = min(left, box.x), min(top, box.y), max(right, box.x + box.width)
            found[node] = Box(left, top, right - left, bottom - top)
    return found


def _run_sizes(edit: Edit, node: Node) -> dict[Element, float]:
    if node.element.find(P.txBody) is None:
        return {}
    frame = fitting.frame_of(edit, node)
    return {run.element: frame.autofit.scaled(run.size) for run in frame.text.runs if run.element is not None}


def _keep_sizes(edit: Edit, node: Node, sizes: dict[Element, float]) -> None:
    """Text among pictures must not grow into them."""
    for run, size in _run_sizes(edit, node).items():
        if size > sizes.get(run, size):
            edit.steps.set(edit.steps.ensure(run, A.rPr), {"sz": str(round(sizes[run] * 100))})
