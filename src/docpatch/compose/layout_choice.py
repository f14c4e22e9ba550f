"""Chooses the template's layout for a slide of a spec, and says what space that layout offers."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from docpatch.compose import boxes
from docpatch.drawing import values
from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import free_space, geometry, shapes
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import layout_names, layouts, placeholders

_USUAL_INSET_EMU = 91440


TITLES = ("title", "ctrTitle")


class SlideKind(NamedTuple):
    """What a kind of slide needs of a layout."""

    contents: int | None
    """How many roomy placeholders it needs; None for a cover or a divider."""
    types: tuple[str, ...] = ()
    """PowerPoint's types for such a layout, which do not depend on the template's language."""
    aliases: tuple[str, ...] = ()


KINDS = {
    "title": SlideKind(None, ("title",), ("cover", "title slide", "closing")),
    "section": SlideKind(None, ("secHead", "title"), ("section header", "divider")),
    "bullets": SlideKind(1, ("obj", "tx"), ("content", "text", "title and content")),
    "two columns": SlideKind(2, ("twoObj", "twoColTx"), ("two column", "two content", "comparison")),
    "picture with text": SlideKind(2, ("twoObj",), ("picture", "image", "image with text")),
    "chart": SlideKind(1, ("chart", "obj")),
    "table": SlideKind(1, ("tbl", "obj")),
    "key figures": SlideKind(0, ("titleOnly",), ("figures",)),
    "quote": SlideKind(1, ("obj", "tx")),
    "title only": SlideKind(0, ("titleOnly",)),
    "blank": SlideKind(0, ("blank",)),
}


class Placeholder(NamedTuple):
    """A placeholder that a new slide will have."""

    step: str
    """Its address within the slide."""
    type: str
    box: Box
    is_roomy: bool
    """Whether it is meant for content, rather than for a title, a label or a caption."""
    inherits_box: bool
    """False if it shares its index, as in LibreOffice's layouts, so that a slide must state the box."""

    @property
    def area(self) -> int:
        return self.box.width * self.box.height


class SlideLayout(NamedTuple):
    """One of the template's layouts."""

    address: str
    name: str
    type: str
    is_cover: bool
    placeholders: list[Placeholder]
    room: Box
    """Where content goes that has no placeholder."""
    has_number: bool
    inset_emu: int
    """From a box's left edge to its text."""


class LayoutChooser:
    def __init__(self, model: SlidesModel) -> None:
        self._all = [_read_layout(model, part) for part in model.parts("layout")]
        self._chosen: dict[str, SlideLayout] = {}
        if not self._all:
            message = "The template has no layout. Save it from PowerPoint first, or choose another."
            raise DocpatchError("UNSUPPORTED_FILE", message)

    def named(self, name: str) -> SlideLayout:
        """The template's own layout of that name or address, or else its best one for that kind of slide."""
        if name not in self._chosen:
            self._chosen[name] = self._own(name) or self._of_kind(name)
        return self._chosen[name]

    def _own(self, name: str) -> SlideLayout | None:
        folded, address = layouts.folded(name), name.partition("#")[0]
        return next((d for d in self._all if layouts.folded(d.name) == folded or d.address == address), None)

    def _of_kind(self, name: str) -> SlideLayout:
        if (kind := kind_named(name)) is None:
            valid = list(dict.fromkeys([*(layout.name for layout in self._all), *KINDS]))
            message = f'The template has no layout "{name[:100]}".{nearest(name, valid)}'
            raise DocpatchError("TARGET_NOT_FOUND", message, valid=valid, next_action="fix_request")
        return self._own(kind) or min(self._all, key=lambda layout: tuple(_misfits(layout, KINDS[kind])))


def _misfits(layout: SlideLayout, kind: SlideKind) -> Iterator[int]:
    """Scores for how badly a layout suits a kind of slide, the most important first."""
    roomy = [
        placeholder
        for placeholder in layout.placeholders
        if placeholder.is_roomy and placeholder.type in ("obj", "body", *kind.types)
    ]
    yield "blank" not in kind.types and not any(
        placeholder.type in TITLES for placeholder in layout.placeholders
    )
    yield kind.contents is not None and layout.type in ("title", "secHead")
    yield max(0, (kind.contents or 0) - len(roomy))
    yield kind.types.index(layout.type) if layout.type in kind.types else len(kind.types)
    yield layout.is_cover != (kind.contents is None)
    yield layout.type.startswith("vert")
    yield len(layout.placeholders) < 2 if kind.contents is None else len(roomy)
    yield len(layout.placeholders)
    yield -sum(placeholder.area for placeholder in roomy)


def _read_layout(model: SlidesModel, part: str) -> SlideLayout:
    package = model.package
    root, master = package.xml(part), owners(package, part)[-1]
    room = _room(package, part, master)
    width, height = geometry.slide_size(package)
    found: list[Placeholder] = []
    indexes = Counter(ph.get("idx", "0") for _, ph in placeholders.of(root))
    for shape, ph in placeholders.of(root):
        if shapes.role(shape) not in placeholders.FOOTERS:
            type_, box = ph.get("type", "obj"), geometry.box(package, part, shape) or room
            is_roomy = type_ not in TITLES and box.width > width / 5 and box.height > height / 4
            # `add_slide` numbers a slide's placeholders from 2, in the layout's order.
            found.append(
                Placeholder(f"sh{len(found) + 2}", type_, box, is_roomy, indexes[ph.get("idx", "0")] == 1)
            )
    bodies = placeholders.with_role(package.xml(master), "body")
    inset = xml.attribute(next(iter(bodies), None), f"{P.txBody}/{A.bodyPr}", "lIns")
    return SlideLayout(
        address=model.path(model.page(part)),
        name=layout_names.name_of(root),
        type=root.get("type", ""),
        is_cover=any(f.type in TITLES and f.box.y > height / 4 for f in found),
        placeholders=found,
        room=room,
        has_number=bool(placeholders.with_role(root, "number")),
        inset_emu=int(values.number(inset, _USUAL_INSET_EMU)),
    )


def _room(package: Package, layout: str, master: str) -> Box:
    """The space for content: below the title, even one that `add_slide` adds, and within the master's text."""
    room, height = free_space.content_area(package, layout), geometry.slide_size(package)[1]
    if not placeholders.with_role(package.xml(layout), "title"):
        room = boxes.below(free_space.content_area(package, master), height * 21 // 100)
    for shape in placeholders.with_role(package.xml(master), "body")[:1]:
        if (body := geometry.box(package, master, shape)) and body.y + body.height - room.y > height // 2:
            room = room._replace(height=min(room.height, body.y + body.height - room.y))
    return room


def kind_named(name: str) -> str | None:
    return next(
        (k for k, kind in KINDS.items() if layouts.folded(name) in map(layouts.folded, (k, *kind.aliases))),
        None,
    )
