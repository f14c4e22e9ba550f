"""Fits what was arranged for one room into a smaller one. Pictures and drawings keep their proportions."""

from docpatch.drawing.paragraph import sized_holders
from docpatch.package import order
from docpatch.package.namespaces import A, P
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.design import ornaments
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.shaped_text import Run
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.objects import fitting, geometry, graphics, shape_moves, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import reset, shape_clusters
from docpatch.slides.pages.slide_scale import GRAPHIC_PROPERTIES, PAGE_PROPERTIES, Scale, state_usual_margins

_SMALLEST_SHARE = 0.5


def fit_in(edit: Edit, extents: dict[Node, Box], room: Box) -> None:
    """Shift the content as a whole into the room, and shrink it if it must. `extents` are what each shape covers."""
    size = geometry.slide_size(edit.package)
    # What is parked beside the slide, as for Morph, stays there.
    extents = {
        node: box for node, box in extents.items() if rectangle(box).meets(rectangle(Box(0, 0, *size)))
    }
    on_slide = [box for node, box in extents.items() if not ornaments.is_atmosphere(node.element, box, size)]
    if not on_slide:
        return
    whole = transforms.union(on_slide)
    ratios = [
        max(_SMALLEST_SHARE, min(1, new / max(1, old)))
        for old, new in zip(whole[2:4], room[2:4], strict=True)
    ]
    factor = min(ratios)
    boxes = {node: shape_moves.box_of(edit, node) for node in extents}
    clusters = shape_clusters.rigid({node.element: box for node, box in boxes.items()})
    if any(shape.tag == P.sp for shape in clusters):
        ratios = [factor, factor]  # Shapes that line up with a drawing's must go on doing so.
    corner = [
        _start(middle, length * ratio, start, span)
        for middle, length, ratio, start, span in zip(
            whole.center, whole[2:4], ratios, room[:2], room[2:4], strict=True
        )
    ]
    for node, old in boxes.items():
        # What keeps its proportions shrinks about the middle of its cluster.
        cluster = clusters.get(node.element)
        shares = [factor, factor] if cluster else ratios
        x, y = (
            round(new + (middle - first) * ratio + (own - middle) * share)
            for new, middle, first, ratio, own, share in zip(
                corner, (cluster or old).center, whole[:2], ratios, old[:2], shares, strict=True
            )
        )
        box = old._replace(x=x, y=y, width=round(old.width * shares[0]), height=round(old.height * shares[1]))
        is_placeholder = node.element.tag == P.sp and shapes.placeholder(node.element) is not None
        if is_placeholder and not box.rotation:
            most = max(room.y + room.height - box.y, round(extents[node].height * shares[1]))
            box = box._replace(height=max(1, min(box.height, most)))
        transforms.put(edit, node.element, box)
        # A placeholder that has its box to itself keeps the template's sizes, as far as they fit.
        is_free = (
            is_placeholder
            and reset.is_linked(edit, node)
            and not any(
                rectangle(old).meets(rectangle(other)) for each, other in extents.items() if each != node
            )
        )
        if factor < 1 and not is_free:
            has_text = node.element.find(P.txBody) is not None
            has_room = has_text and text_fit.fits(fitting.frame_of(edit, node), old)
            _shrink_inside(
                edit,
                node,
                Scale(size, (round(size[0] * factor), round(size[1] * factor))),
                text_fit.READABLE_SIZE if has_room else 0,
            )


def _start(middle: float, length: float, first: int, span: int) -> float:
    """Where a length starts that keeps its middle as far as the span allows, or else is centred on the span."""
    if length > span:
        return min(max(first, middle - length / 2), max(0, first + (span - length) / 2))
    return min(max(first, middle - length / 2), first + span - length)


def _shrink_inside(edit: Edit, node: Node, scale: Scale, least_size: float) -> None:
    """Text stops at `least_size`, unless it was smaller."""
    slot, package = shapes.slot(node.element), edit.package
    with edit.steps.deep_properties(slot, *PAGE_PROPERTIES, A.rPr, A.endParaRPr):
        for body in slot.iter(P.txBody, A.txBody):
            styles = TextStyles(package, node.part, body)
            for paragraph in body.iterchildren(A.p):
                for holder, tag in sized_holders(paragraph):
                    own = order.ensure(holder, tag)
                    size = Run("", styles.run(paragraph, own)).size
                    size = max(size, min(size, least_size) / scale.factor)
                    own.set("sz", str(round(100 * size)))
        state_usual_margins(slot)
        scale.measures(slot)
    for part in graphics.parts(package, node.part, slot):
        with edit.steps.deep_properties(package.xml(part), *GRAPHIC_PROPERTIES):
            scale.graphic(package.xml(part))
