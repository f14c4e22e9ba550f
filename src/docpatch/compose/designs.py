"""Chooses the template's layout for a slide of a spec, and says what room that layout offers."""

import re
from typing import NamedTuple

from docpatch.drawing import values
from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.slides import free_space, geometry, layouts, placeholders, shapes
from docpatch.slides.geometry import Box
from docpatch.slides.model import SlidesModel

_USUAL_INSET_EMU = 91440


class Kind(NamedTuple):
    roles: tuple[str, ...]
    """What a layout must hold."""
    types: tuple[str, ...] = ()
    """PowerPoint's types for such a layout, which do not depend on the template's language."""
    aliases: tuple[str, ...] = ()


KINDS = {
    "title": Kind(("title", "subtitle"), ("title",), ("cover", "title slide", "closing")),
    "section": Kind(("title", "subtitle"), ("secHead", "title"), ("section header", "divider")),
    "bullets": Kind(("title", "body"), ("obj", "tx"), ("content", "text", "title and content")),
    "two columns": Kind(("title", "body", "body"), ("twoObj", "twoColTx"), ("two column", "two content")),
    "picture with text": Kind(
        ("title", "body", "body"), ("twoObj",), ("picture", "image", "image with text")
    ),
    "chart": Kind(("title", "body"), ("chart", "obj")),
    "table": Kind(("title", "body"), ("tbl", "obj")),
    "key figures": Kind(("title",), ("titleOnly",), ("figures",)),
    "quote": Kind(("title", "body"), ("obj", "tx")),
    "title only": Kind(("title",), ("titleOnly",)),
    "blank": Kind((), ("blank",)),
}


class Frame(NamedTuple):
    """A placeholder that a new slide will have."""

    step: str
    """Its address within the slide."""
    type: str
    box: Box

    @property
    def area(self) -> int:
        return self.box.width * self.box.height


class Design(NamedTuple):
    address: str
    name: str
    frames: list[Frame]
    room: Box
    """Where content goes that has no placeholder."""
    has_number: bool
    inset_emu: int
    """From a box's left edge to its text."""


class Designs:
    def __init__(self, model: SlidesModel) -> None:
        self._model = model
        self._known: dict[str, Design] = {}

    def named(self, name: str) -> Design:
        """The template's own layout of that name or address, or else its best one for that kind of slide."""
        if name not in self._known:
            self._known[name] = self._design(self._part(name))
        return self._known[name]

    def _part(self, name: str) -> str:
        model = self._model
        roots = {part: model.package.xml(part) for part in model.parts("layout")}
        by_name = {layouts.folded(layouts.name_of(root)): part for part, root in reversed(roots.items())}
        if layouts.folded(name) in by_name:
            return by_name[layouts.folded(name)]
        if re.fullmatch(r"layout\d+(#\w*)?", name):
            return model.resolve(name).part
        if (kind := kind_named(name)) is None:
            valid = list(dict.fromkeys([*map(layouts.name_of, roots.values()), *KINDS]))
            message = f'The template has no layout "{name[:100]}".{nearest(name, valid)}'
            raise DocpatchError("TARGET_NOT_FOUND", message, valid=valid, next_action="fix_request")
        roles, types, _ = KINDS[kind]
        named = (by_name[each] for each in [layouts.folded(kind)] if each in by_name)
        typed = (
            part
            for type_ in types
            for part, root in roots.items()
            if root.get("type") == type_ and len(layouts.roles(root)) >= len(roles)
        )
        return next(named, None) or next(typed, None) or layouts.suiting(model, list(roles), None)

    def _design(self, part: str) -> Design:
        package = self._model.package
        root, room = package.xml(part), free_space.content_area(package, part)
        own = [(s, mark) for s, mark in placeholders.of(root) if shapes.role(s) not in placeholders.FOOTERS]
        # `add_slide` numbers a slide's placeholders from 2, in the layout's order.
        frames = [
            Frame(f"sh{id_}", mark.get("type", "obj"), geometry.box(package, part, shape) or room)
            for id_, (shape, mark) in enumerate(own, 2)
        ]
        address = self._model.path(self._model.page(part))
        master = package.xml(owners(package, part)[-1])
        insets = (
            xml.attribute(s, f"{P.txBody}/{A.bodyPr}", "lIns") for s in placeholders.with_role(master, "body")
        )
        inset_emu = int(values.number(next(insets, None), _USUAL_INSET_EMU))
        has_number = bool(placeholders.with_role(root, "number"))
        return Design(address, layouts.name_of(root), frames, room, has_number, inset_emu)


def kind_named(name: str) -> str | None:
    return next(
        (k for k, kind in KINDS.items() if layouts.folded(name) in map(layouts.folded, (k, *kind.aliases))),
        None,
    )
