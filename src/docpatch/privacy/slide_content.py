"""What a deck holds and does not show: hidden slides, hidden shapes and shapes beside the slide."""

from collections.abc import Collection, Iterator

from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.privacy.finding import Finding
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import geometry, removal, shapes
from docpatch.slides.operations.slides import DeleteSlide


def findings(model: SlidesModel) -> Iterator[Finding]:
    for slide in model.slides():
        if slide.element.get("show") in ("0", "false"):
            yield Finding("hidden slide", slide.part, model.text(slide), slide.element)
        animated = {target.get("spid", "") for target in slide.element.iter(P.spTgt)}
        yield from _of_shapes(model, slide.part, shapes.tree(slide.element), animated, is_inside=False)
    yield from _of_design(model)


def remove(edit: Edit, model: SlidesModel, kinds: Collection[str]) -> None:
    found = [(own.kind, own.part, own.element) for own in findings(model) if own.kind in kinds]
    slides = [model.page(part) for kind, part, _ in found if kind == "hidden slide"]
    for kind, part, element in found:
        if (
            element is not None
            and kind != "hidden slide"
            and edit.is_there(node := Node("shape", part, element))
        ):
            removal.delete(edit, node)
    if slides:
        with edit.aimed_at(one_or_range(slides)):
            DeleteSlide().run(edit)


def _of_design(model: SlidesModel) -> Iterator[Finding]:
    """Text on layouts and masters that no slide shows, but for the prompts of placeholders."""
    package = model.package
    shown = {owner for slide in model.parts("slide") for owner in inheritance.shown_owners(package, slide)}
    printed = package.related(package.main, "notesMaster", "handoutMaster")
    for part in (*model.parts("master"), *model.parts("layout"), *printed):
        for shape in package.xml(part).iter(P.sp):
            if (mark := shapes.placeholder(shape)) is None:
                is_unseen = part not in shown or xml.flag(shapes.properties(shape).get("hidden"))
            else:
                is_unseen = mark.get("type") in ("hdr", "ftr")
            if is_unseen and (text := "".join(leaf.text or "" for leaf in shape.iter(A.t)).strip()):
                yield Finding("design text", part, text, shape)


def _of_shapes(
    model: SlidesModel, part: str, holder: Element | None, animated: set[str], *, is_inside: bool
) -> Iterator[Finding]:
    """`is_inside` spares measuring the members of a group that lies wholly on the slide."""
    width, height = geometry.slide_size(model.package)
    for shape in shapes.members(holder):
        node = Node("shape", part, shape)
        box = None if is_inside else geometry.box(model.package, part, shape)
        x, y, across, down = box.bounds()[:4] if box else (0, 0, 0, 0)
        if xml.flag(shapes.properties(shape).get("hidden")):
            text = model.text(node).strip()
            yield Finding("hidden text" if text else "hidden shape", part, text, shape)
        elif _is_beyond(x, across, width) or _is_beyond(y, down, height):
            is_used = not animated.isdisjoint(map(str, shapes.ids(shape)))  # It may fly in, or be a sound.
            yield Finding(
                "animated off-slide shape" if is_used else "off-slide shape", part, model.text(node), shape
            )
        elif shape.tag == P.grpSp:
            fits = is_inside or (across > 0 and 0 <= x <= width - across and 0 <= y <= height - down)
            yield from _of_shapes(model, part, shape, animated, is_inside=fits)


def _is_beyond(start: int, length: int, extent: int) -> bool:
    """A line along the slide's edge still shows."""
    return start >= extent or start + length <= 0 if length else not 0 <= start <= extent
