"""Links a slide's placeholders to those of another layout. No content is lost."""

from collections.abc import Callable
from functools import partial

from docpatch.drawing.colors import FILLS
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.motion import timing
from docpatch.slides.objects import free_space, geometry, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import placeholders

# PowerPoint gives this index to a placeholder that its layout does not have.
_ORPHAN = "4294967295"
_ROOMY_EMU = 1_000_000
_FOR_TEXT = ("obj", "body", "subTitle")
_LINKING = ("type", "orient", "sz", "idx")


def adopt(edit: Edit, root: Element, layout: Element, box_before: Callable[[Element], Box | None]) -> None:
    """Content without a counterpart stays where it was, and empty placeholders come and go with the layout."""
    own, part = placeholders.of(root), edit.package.part_of(layout) or ""
    places = {mark: geometry.box(edit.package, part, shape) for shape, mark in placeholders.of(layout)}
    boxes = {shape: box_before(shape) for shape, _ in own}
    # Those with content choose first. The main content takes a roomy place, and each column its own side.
    own.sort(key=lambda pair: (free_space.is_empty_placeholder(pair[0]), *_rank(boxes[pair[0]])))
    offered = sorted(places, key=lambda mark: _rank(places[mark]))
    matches: dict[Element, Element] = {}
    for is_empty in (False, True):
        waiting = [pair for pair in own if free_space.is_empty_placeholder(pair[0]) == is_empty]
        for least in (3, 2, 1):
            for shape, mark in waiting:
                fitting = (
                    other
                    for other in offered
                    if _likeness(shape, mark, other) >= least
                    and (least == 1 or not _is_heading_for(other, places[other], boxes[shape]))
                )
                if shape not in matches and (match := next(fitting, None)) is not None:
                    matches[shape] = match
                    offered.remove(match)
    # Moving only some of the content would put it on top of the rest.
    content = [shape for shape, mark in own if inheritance.family(mark) == "body"]
    is_crowded = any(shape not in matches and not _is_unused(root, shape) for shape in content)
    for shape, _ in own:
        # A picture was cropped for its old box, and would be distorted in a new one.
        stays = shape not in matches or shape.tag != P.sp or (is_crowded and shape in content)
        if shape not in matches and _is_unused(root, shape):
            edit.steps.remove(shapes.slot(shape))
            continue
        for form in shapes.forms(shape):
            _link(edit, form, matches.get(shape), boxes[shape] if stays else None)
    for mark in (mark for _, mark in placeholders.of(layout) if mark in offered):
        if mark.get("type") not in inheritance.FOOTER_TYPES:
            placeholders.add(edit, root, mark)


def change(edit: Edit, slide: Node, layout: str) -> None:
    """Put a slide on another layout of its deck."""
    package = edit.package
    links = [link for link in package.relationships(slide.part) if link.kind == "slideLayout"]
    if [link.target for link in links] == [layout]:
        return
    edit.steps.touch(slide.element)
    adopt(edit, slide.element, package.xml(layout), partial(geometry.box, package, slide.part))
    for link in links:
        edit.steps.unrelate(slide.part, link.id)
    edit.steps.relate(slide.part, "slideLayout", layout, id_=links[0].id if links else "")
    edit.confirm(package.related(slide.part, "slideLayout") == [layout], "the slide has the layout")


def drop_own_design(edit: Edit, slide: Node) -> None:
    """What a slide states for itself would hide the design that it is to take."""
    if (background := slide.element.find(f"{P.cSld}/{P.bg}")) is not None:
        edit.steps.remove(background)
        edit.warn("A slide's own background gave way to that of its new design.")
    edit.steps.set(slide.element, {"showMasterSp": None})
    edit.steps.drop(slide.element, P.clrMapOvr)
    edit.steps.unrelate_all(slide.part, "themeOverride")


def _likeness(shape: Element, mark: Element, other: Element) -> int:
    """3 for the same slot, 2 for the same purpose, 1 if the content merely fits, else 0."""
    if inheritance.family(mark) != inheritance.family(other):
        return 0
    kind, other_kind = mark.get("type", "obj"), other.get("type", "obj")
    if inheritance.family(mark) != "body" or kind == other_kind:
        return 3 if mark.get("idx") == other.get("idx") else 2
    if shape.tag == P.sp:
        return int(kind in _FOR_TEXT and other_kind in _FOR_TEXT)
    held = {"picture": "pic", "table": "tbl", "smartart": "dgm"}.get(shapes.kind(shape), shapes.kind(shape))
    return int(other_kind in ("obj", held))


def _is_heading_for(mark: Element, place: Box | None, content: Box | None) -> bool:
    """A strip for a heading has the same type as the main text of many decks, which needs a roomy place."""
    if mark.get("type") != "body" or place is None or content is None:
        return False
    return place.height < _ROOMY_EMU <= content.height


def _rank(box: Box | None) -> tuple[bool, int, int]:
    return (True, 0, 0) if box is None else (box.height < _ROOMY_EMU, box.x // _ROOMY_EMU, box.y)


def _is_unused(root: Element, shape: Element) -> bool:
    """Empty, without a fill of its own, and named by no animation or connector."""
    id_ = shapes.id_of(shape)
    named = [end.get("id") for end in root.iter(A.stCxn, A.endCxn)]
    named += [
        target.get("spid") for tree in [timing.of(root)] if tree is not None for target in tree.iter("*")
    ]
    is_filled = any(shape.find(f"{P.spPr}/{tag}") is not None for tag in FILLS[1:])
    return free_space.is_empty_placeholder(shape) and id_ not in named and not is_filled


def _link(edit: Edit, shape: Element, match: Element | None, box: Box | None) -> None:
    mark = shapes.placeholder(shape)
    if mark is None:
        return
    if match is not None:
        edit.steps.set(mark, {name: match.get(name) for name in _LINKING})
    elif inheritance.family(mark) != "title":
        edit.steps.set(mark, {"idx": _ORPHAN})
    if box and geometry.stated_box(shape) is None:
        transforms.write(edit, shape, geometry.to_group(box, xml.parent_of(shape)))
