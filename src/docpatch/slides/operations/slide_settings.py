"""What a slide is set to: whether it shows, its layout, its background and its transition."""

from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import require_not_cleared
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Color
from docpatch.slides.formatting import backgrounds
from docpatch.slides.formatting.effects import Texture
from docpatch.slides.model import slides_model
from docpatch.slides.motion import transitions
from docpatch.slides.pages import layouts, relayout
from docpatch.text.content import Name


class SetSlide(Operation, tag="set_slide", kw_only=True):
    """Hide a slide or a range, or set its layout, background or transition.

    `layout` is a name or an address; content moves into its placeholders. `master_shapes` false hides the
    master's logos and art. `readable` recolours text that is too faint: "all", or only that which is "inherited".
    A layout or master takes a background, a transition, `master_shapes` and a `name`.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3#9f2c", "background": "F2F2F2", "transition": {"effect": "fade"}}

    hidden: bool | None = None
    layout: str | None = None
    background: Color | Texture | None = None
    transition: transitions.Transition | None = None
    name: Name | None = None
    master_shapes: bool | None = None
    readable: Literal["all", "inherited"] | None = None
    clear: list[Literal["background", "transition", "advance_after"]] | None = None

    def run(self, edit: Edit) -> None:
        pages, cleared = edit.target("slide", "layout", "master", "range").each, self.clear or []
        self._require_sense(pages[0].kind, cleared)
        for page in pages:
            edit.changing(page)
            if self.name is not None:
                layouts.rename(edit, page, self.name)
            if self.hidden is not None:
                _switch(edit, page, "show", on=not self.hidden)
            if self.master_shapes is not None:
                _switch(edit, page, "showMasterSp", on=self.master_shapes)
            if self.layout is not None:
                relayout.change(edit, page, layouts.named(slides_model(edit), self.layout, page.part))
            if "background" in cleared:
                backgrounds.clear(edit, page)
            if self.background is not None:
                backgrounds.write(edit, page, self.background)
            if "transition" in cleared:
                transitions.remove(edit, page.element)
            for form in transitions.forms(page.element) if "advance_after" in cleared else ():
                edit.steps.set(form, {"advTm": None})
            if self.transition is not None:
                transitions.write(edit, page.element, self.transition)
            if self.readable:
                from docpatch.slides.design import readability

                readability.recolor(edit, page.part, spare_stated=self.readable == "inherited")

    def _require_sense(
        self, kind: str, cleared: list[Literal["background", "transition", "advance_after"]]
    ) -> None:
        given = {
            name: getattr(self, name)
            for name in ("hidden", "layout", "background", "transition", "master_shapes", "readable", "name")
        }
        if not cleared and all(value is None for value in given.values()):
            raise DocpatchError("INVALID_REQUEST", "Say what to set.", valid=list(given))
        given["advance_after"] = self.transition and self.transition.advance_after
        require_not_cleared([name for name, value in given.items() if value is not None], cleared)
        unfit = {
            "layout": ("hidden", "layout", "readable"),
            "master": ("hidden", "layout", "master_shapes", "readable"),
        }.get(kind, ())
        if self.name is not None and kind == "slide":
            raise DocpatchError(
                "INVALID_REQUEST", 'A slide is known by its title. "name" is for a layout or master.'
            )
        if wrong := [name for name in unfit if given[name] is not None]:
            raise DocpatchError("INVALID_REQUEST", f'A {kind} has no "{wrong[0]}". Target a slide.')


def _switch(edit: Edit, page: Node, name: str, *, on: bool) -> None:
    """Both switches are on unless stated. One that is stated as on stays as it is spelled."""
    stated = page.element.get(name)
    edit.steps.set(page.element, {name: "0" if not on else stated if xml.flag(stated, True) else None})
