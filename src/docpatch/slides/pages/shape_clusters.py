"""Which shapes must keep their proportions, and their places among each other, when a slide is reshaped."""

from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import geometry, shapes, transforms
from docpatch.slides.objects.geometry import Box

_TOUCHING_EMU = 30_000
_MOST_SHAPES = 300
_ELASTIC = ("table", "chart", "chartex", "placeholder", "text_box")


def is_rigid(shape: Element, box: Box) -> bool:
    """Pictures, drawings, circles and whatever is turned would be distorted by stretching."""
    if shapes.placeholder(shape) is not None and shape.tag == P.sp and shape.find(f".//{A.blip}") is None:
        return bool(box.rotation % 180)
    if box.rotation % 180 or next(shape.iter(A.blip, A.custGeom), None) is not None:
        return True
    if shape.tag == P.grpSp:
        return any(
            is_rigid(member, inner)
            for member in shapes.members(shape)
            if (inner := geometry.stated_box(member))
        )
    is_square = shape.tag == P.sp and abs(box.width - box.height) < 0.1 * box.width
    return shapes.kind(shape) not in _ELASTIC and (is_square or shape.tag in (P.graphicFrame, P.contentPart))


def rigid(boxes: dict[Element, Box]) -> dict[Element, Box]:
    """For each rigid shape, and each that touches one, such as a label or an arrow: the box around all that touch."""
    loose = {s: b.bounds() for s, b in boxes.items() if shapes.placeholder(s) is None or is_rigid(s, b)}
    found = {s: loose.pop(s) for s in list(loose) if _is_faint(s) and is_rigid(s, boxes[s])}
    seeds = [shape for shape in loose if is_rigid(shape, boxes[shape])]
    if len(loose) > _MOST_SHAPES:
        return found | (dict.fromkeys(loose, transforms.union(list(loose.values()))) if seeds else {})
    for seed in (seed for seed in seeds if seed not in found):
        cluster = {seed: loose.pop(seed)}
        for box in (waiting := list(cluster.values())):
            for other in [other for other, near in loose.items() if _touch(box, near)]:
                waiting.append(cluster.setdefault(other, loose.pop(other)))
        found |= dict.fromkeys(cluster, transforms.union(list(cluster.values())))
    return found


def _is_faint(shape: Element) -> bool:
    """Whether it is a pale ornament without text, to which nothing belongs."""
    return inheritance.own_opacity(shape) < 0.25 and not any(leaf.text for leaf in shape.iter(A.t))


def _touch(one: Box, other: Box) -> bool:
    return all(
        abs(a - b) <= (m + n) / 2 + _TOUCHING_EMU
        for a, b, m, n in zip(one.center, other.center, one[2:4], other[2:4], strict=True)
    )
