"""Shapes that just miss lining up, and pictures that are out of proportion."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.protocol.units import EMU_PER_PIXEL, pixels
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding, Fix
from docpatch.slides.measure.drawn_page import DrawnShape
from docpatch.slides.measure.paint import Picture
from docpatch.slides.measure.text_layout import rectangle

_SAME_EMU = EMU_PER_PIXEL
_NEAR_EMU = range(round(1.5 * EMU_PER_PIXEL), round(6.5 * EMU_PER_PIXEL))
_LEAST_SIDE_EMU = 24 * EMU_PER_PIXEL
_MOST_DISTORTION = 1.15
_LEAST_PICTURE_PIXELS = 32  # Smaller ones are rules and gradients, made to be stretched.


def findings(scene: Scene) -> Iterator[Finding]:
    # What is grouped is a drawing, whose parts need not line up.
    loose = [
        item
        for item in scene.own
        if item.element.tag != P.cxnSp
        and not item.box.rotation
        and min(item.box.width, item.box.height) >= _LEAST_SIDE_EMU
        and xml.ancestor(item.element, P.grpSp) is None
    ]
    for axis in (0, 1):
        yield from _misaligned(scene, loose, axis)
    for item in scene.own:
        if item.element.tag == P.pic:
            yield from _stretched(scene, item)


def _misaligned(scene: Scene, items: list[DrawnShape], axis: int) -> Iterator[Finding]:
    """A shape is out of line with one of its own size, or with an edge that several share."""

    def start_of(item: DrawnShape) -> int:
        return _span(item, axis)[0]

    ranked = sorted(items, key=start_of)
    starts = Counter(map(start_of, items))
    for item in items:
        start, length = _span(item, axis)
        if item.box.owner != scene.part or starts[start] > 1:
            continue
        first, last = (bisect_left(ranked, start + side * _NEAR_EMU.stop, key=start_of) for side in (-1, 1))
        for other in ranked[first:last]:
            other_start, other_length = _span(other, axis)
            miss = abs(start - other_start)
            is_twin = abs(length - other_length) < _SAME_EMU and other.depth < item.depth
            if (
                miss in _NEAR_EMU
                and (is_twin or starts[other_start] > 1)
                and _is_meant_to_align(item, other, axis)
            ):
                edge, name = (("left edge", "x"), ("top", "y"))[axis]
                message = f"Its {edge} is {round(pixels(miss))} px off that of {{other}}."
                fix = {"op": "place_shape", "target": item.element, name: pixels(other_start)}
                yield scene.finding("misaligned", item, message, miss, fix, other)
                break


def _span(item: DrawnShape, axis: int) -> tuple[int, int]:
    """A shape's start and length along an axis: 0 is horizontal and 1 vertical."""
    return (item.box.y, item.box.height) if axis else (item.box.x, item.box.width)


def _is_meant_to_align(item: DrawnShape, other: DrawnShape, axis: int) -> bool:
    """Whether two shapes are alike and apart, and not already aligned by their centres or far edges."""

    def centre_and_end(one: DrawnShape) -> tuple[float, float]:
        start, length = _span(one, axis)
        return start + length / 2, start + length

    def kind(one: DrawnShape) -> tuple[object, ...]:
        outline = one.element.find(f"{P.spPr}/{A.prstGeom}")
        return one.element.tag, one.role is None, "rect" if outline is None else outline.get("prst")

    return (
        kind(item) == kind(other)
        and not rectangle(item.box).meets(rectangle(other.box))
        and all(
            abs(a - b) >= _SAME_EMU for a, b in zip(centre_and_end(item), centre_and_end(other), strict=True)
        )
    )


def _stretched(scene: Scene, item: DrawnShape) -> Iterator[Finding]:
    fill = item.element.find(P.blipFill)
    box = item.box
    if fill is None or fill.find(A.tile) is not None or min(box.width, box.height) < _LEAST_SIDE_EMU:
        return
    if (
        fill.find(f"{A.stretch}/{A.fillRect}[@l]") is not None
        or fill.find(f"{A.stretch}/{A.fillRect}[@t]") is not None
    ):
        return  # The picture is not fitted to the shape's own box.
    picture = Picture(scene, item.part, fill)
    left, top, right, bottom = picture.crop
    if (
        picture.image is None
        or min(picture.image.size) < _LEAST_PICTURE_PIXELS
        or max(left + right, top + bottom) >= 1
    ):
        return
    width, height = picture.image.size
    aspects = [width / height] + ([height / width] if picture.is_stored_sideways else [])
    widening = min(
        (box.width / box.height / (aspect * (1 - left - right) / (1 - top - bottom)) for aspect in aspects),
        key=lambda factor: max(factor, 1 / factor),
    )
    distortion = max(widening, 1 / widening)
    if distortion > _MOST_DISTORTION:
        message = f"The picture is {distortion - 1:.0%} too {'wide' if widening > 1 else 'tall'}."
        yield scene.finding("stretched_picture", item, message, distortion, _restored(item, widening))


def _restored(item: DrawnShape, widening: float) -> Fix:
    """The fix for a stretched picture: the largest box of the right proportions inside its present one."""
    box = item.box
    if widening > 1:
        place = {
            "x": box.center[0] - box.width / widening / 2,
            "width": box.width / widening,
            "height": box.height,
        }
    else:
        place = {
            "y": box.center[1] - box.height * widening / 2,
            "width": box.width,
            "height": box.height * widening,
        }
    return {
        "op": "place_shape",
        "target": item.element,
        **{name: pixels(length) for name, length in place.items()},
    }
