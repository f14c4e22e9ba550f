"""A deck's theme, and the colours that its content states for itself."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.drawing import colors, fills
from docpatch.drawing.theme import SLOTS, theme_of
from docpatch.drawing.theme_writer import ThemeFields
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import THEME_SLOTS, Color
from docpatch.slides.formatting import themes
from docpatch.slides.model import slides_model
from docpatch.slides.objects import graphics, shapes


class SetTheme(ThemeFields, tag="set_theme", kw_only=True):
    """Change theme colours and fonts: of every theme, or of the target's.

    `preset` sets them all, and the other fields override it. Colours that content states itself stay; see
    replace_colors.
    """

    example: ClassVar = {"colors": {"accent1": "1F4E79"}, "heading_font": "Georgia"}

    def run(self, edit: Edit) -> None:
        model = slides_model(edit)
        targets = [] if self.target is None else [edit.target("theme", "master", "layout", "slide", "range")]
        parts = themes.parts(model, targets)
        if not parts:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "This deck has no theme. Save it from PowerPoint first."
            )
        overrides = themes.overrides(model)
        for part in parts:
            edit.changing(node := model.page(part))
            self.write(edit, node.element, [edit.package.xml(own) for own in overrides.get(part, ())])


class ReplaceColors(Operation, tag="replace_colors", kw_only=True):
    """Replace colours in text, fills, lines, backgrounds, tables, charts and SmartArt, on all slides or in the target.

    `colors` maps old to new. Tints and opacity stay. Layouts and masters change only when targeted.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {"colors": {"FF0000": "accent2", "0070C0": "1F4E79"}}

    colors: Annotated[dict[Color, Color], Meta(min_length=1)]

    def run(self, edit: Edit) -> None:
        model = slides_model(edit)
        kinds = ("slide", "layout", "master", "shape", "cell", "range")
        scopes = model.slides() if self.target is None else list(edit.target(*kinds).each)
        wanted = {_spelled(old): _spelled(new) for old, new in self.colors.items()}
        found = {scope: list(_stated(edit, scope)) for scope in scopes}
        present = Counter(name for stated in found.values() for _, name in stated)
        hints = list(self._hints(edit, scopes, wanted))
        if missing := [old for old in wanted if not present[old]]:
            message = " ".join([f"Nothing there states the colour {' or '.join(missing)}.", *hints])
            if len(missing) == len(wanted):
                raise DocpatchError("COUNT_MISMATCH", message, valid=[n for n, _ in present.most_common(30)])
            hints = [message]
        for hint in hints:
            edit.warn(hint)
        expected = Counter(wanted.get(name, name) for name in present.elements())
        for scope, stated in found.items():
            if matches := [(element, wanted[name]) for element, name in stated if name in wanted]:
                edit.changing(scope)
                for element, new in matches:
                    _replace(edit, element, new)
        seen = Counter(name for scope in scopes for _, name in _stated(edit, scope))
        edit.confirm(seen == expected, "just those colours changed")

    def _hints(self, edit: Edit, scopes: list[Node], wanted: dict[str, str]) -> Iterator[str]:
        """Where else a colour that a reader sees may come from."""
        model = slides_model(edit)
        if scopes:
            theme = theme_of(edit.package, scopes[0].part)
            for slot in SLOTS:
                if (color := colors.resolve(theme.slot(slot), theme)) and color.hex in wanted:
                    yield f"{color.hex} is also the theme's {slot}, which set_theme changes."
        owners = map(
            model.page, [*model.parts("master"), *model.parts("layout")] if self.target is None else ()
        )
        fixed = wanted.keys() - THEME_SLOTS
        if names := [model.path(page) for page in owners if any(n in fixed for _, n in _stated(edit, page))]:
            yield f"{', '.join(names)} also state such a colour, and change only when targeted."


def _spelled(color: str) -> str:
    return color if color in THEME_SLOTS else color.lstrip("#").upper()


def _stated(edit: Edit, scope: Node) -> Iterator[tuple[Element, str]]:
    """Each colour under a node and in its charts and diagrams, as a slot or as digits, before any transform."""
    package = edit.package
    holder = shapes.slot(scope.element) if scope.kind == "shape" else scope.element
    for root in (holder, *map(package.xml, graphics.parts(package, scope.part, holder))):
        for element in root.iter(*colors.TAGS):
            if element.tag == A.schemeClr:
                yield element, element.get("val", "")
            elif color := colors.untransformed(element):
                yield element, color.hex


def _replace(edit: Edit, old: Element, color: str) -> None:
    new = fills.color(edit.package, color)
    if new.tag == old.tag:
        edit.steps.set(old, {"val": new.get("val")})
    else:
        edit.steps.move(list(xml.children(old)), into=edit.steps.insert(new, after=old))
        edit.steps.remove(old)
