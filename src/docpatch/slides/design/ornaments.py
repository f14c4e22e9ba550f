"""Shapes that an old design drew on the slides themselves, which would hide or clutter a new one."""

from collections.abc import Hashable, Sequence

from docpatch.package import xml
from docpatch.package.namespaces import A, P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.motion import timeline
from docpatch.slides.objects import geometry, locks, removal, shapes
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import placeholders

_FAINT = 0.25


def repeated(package: Package, slides: Sequence[Node]) -> set[Element]:
    """The plain shapes and logos that at least half of the slides have alike."""
    alike: dict[Hashable, dict[str, Element]] = {}
    for slide in slides:
        for shape in _plain(slide.element, with_pictures=True):
            shown = package.target(slide.part, xml.attribute(shape, f".//{A.blip}", R.embed))
            alike.setdefault((geometry.stated_box(shape), shown), {})[slide.part] = shape
    return {
        shape for each in alike.values() if len(each) >= max(3, len(slides) / 2) for shape in each.values()
    }


def remove(edit: Edit, slide: Node, usual: set[Element]) -> None:
    """Backdrops, bands, faint blobs, and rules at the title or on most slides go. What frames content stays."""
    package, (width, height) = edit.package, geometry.slide_size(edit.package)
    members, plain = list(shapes.members(shapes.tree(slide.element))), dict.fromkeys(_plain(slide.element))
    plain |= dict.fromkeys(shape for shape in members if shape in usual and shape.tag == P.pic)
    titles = [
        box
        for shape in placeholders.with_role(slide.element, "title")
        if (box := geometry.box(package, slide.part, shape))
    ]
    head = min(height / 4, max((box.y + box.height * 1.2 for box in titles), default=0))
    content = [
        rectangle(box)
        for s in members
        if s not in plain
        and shapes.role(s) not in ("title", *placeholders.FOOTERS)
        and (box := geometry.box(package, slide.part, s))
    ]
    going = []
    for shape in plain:
        if (box := geometry.stated_box(shape)) is None or timeline.index(edit, slide.element).effects_of(
            shapes.id_of(shape)
        ):
            continue
        is_outside = (
            box.y > height * 0.85 or box.y + box.height < height / 5 or box.x + box.width < width * 0.05
        )
        is_at_edge = box.y + box.height <= head or (shape in usual and is_outside)
        is_band = (
            box.width > 0.95 * width or box.height > 0.95 * height or any(_holds(box, t) for t in titles)
        )
        is_faint = inheritance.own_opacity(shape) < _FAINT
        goes_if_alone = is_at_edge or is_faint or (is_band and shape.tag == P.sp)
        if (
            (is_faint and _runs_off(box, (width, height)))
            or (shape is members[0] and is_backdrop(box, (width, height)))
            or (is_at_edge and shape.tag == P.pic)
            or (goes_if_alone and not any(map(rectangle(box).meets, content)))
        ):
            going.append(shape)
    if going:
        removal.discard(edit, slide.part, going)
        edit.warn("Backdrops, bands, rules and logos that the old design put on the slides were removed.")


def is_backdrop(box: Box, size: tuple[int, int]) -> bool:
    return box.width > 0.95 * size[0] and box.height > 0.95 * size[1]


def is_atmosphere(shape: Element, box: Box, size: tuple[int, int]) -> bool:
    """Whether a shape without text is faint or runs off the slide, so that its extent does not count."""
    if not _is_plain(shape):
        return False
    return inheritance.own_opacity(shape) < 0.5 or _runs_off(box, size)


def is_veil(shape: Element, box: Box, size: tuple[int, int]) -> bool:
    """Whether it is a translucent sheet over most of the slide, which dims what lies beneath it."""
    is_large = box.width * box.height > 0.7 * size[0] * size[1]
    return is_large and _is_plain(shape) and 0.5 <= inheritance.own_opacity(shape) < 1


def _runs_off(box: Box, size: tuple[int, int]) -> bool:
    return min(box.x, box.y) <= 0 or box.x + box.width >= size[0] or box.y + box.height >= size[1]


def _holds(band: Box, title: Box) -> bool:
    x, y = title.center
    return band.x < x < band.x + band.width and band.y < y < band.y + band.height


def _plain(root: Element, *, with_pictures: bool = False) -> list[Element]:
    return [
        shape
        for shape in shapes.members(shapes.tree(root))
        if _is_plain(shape)
        or (with_pictures and shapes.kind(shape) == "picture" and shapes.placeholder(shape) is None)
        if shapes.slot(shape) is shape and not locks.is_locked(shape)
    ]


def _is_plain(shape: Element) -> bool:
    """It shows no text or picture, leads nowhere, and joins nothing."""
    means = next(shape.iter(A.blip, A.hlinkClick, P.ph, A.stCxn, A.endCxn), None) is not None
    return (
        shape.tag in (P.sp, P.cxnSp)
        and not means
        and not any((leaf.text or "").strip() for leaf in shape.iter(A.t))
    )
