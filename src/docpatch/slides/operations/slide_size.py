"""The size of a deck's slides."""

from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Length, emu
from docpatch.slides.model import slides_model
from docpatch.slides.objects import geometry, graphics, transforms
from docpatch.slides.pages import placeholders
from docpatch.slides.pages.slide_scale import GRAPHIC_PROPERTIES, PAGE_PROPERTIES, Scale, Size

_PRESETS = {
    "16:9": (12192000, 6858000),
    "4:3": (9144000, 6858000),
    "16:10": (10972800, 6858000),
    "a4": (9906000, 6858000),
}
_LEAST_EMU, _MOST_EMU = 914400, 51206400


class SetSlideSize(Operation, tag="set_slide_size", kw_only=True):
    """Change the slide size to a `preset`, or to `width` and `height`.

    Slides, layouts and masters are scaled in proportion and centred, unless `scale` is false.
    """

    risk = "high"
    needs_target = False
    example: ClassVar = {"preset": "16:9"}

    preset: Literal["16:9", "4:3", "16:10", "a4"] | None = None
    width: Length | None = None
    height: Length | None = None
    scale: bool | None = None

    def run(self, edit: Edit) -> None:
        old = geometry.slide_size(edit.package)
        new = self._size(old)
        if new == old:
            return
        size = xml.make(P.sldSz, {"cx": str(new[0]), "cy": str(new[1])})
        edit.steps.put(slides_model(edit).presentation, size)
        if self.scale is not False:
            _scale_content(edit, Scale(old, new))
        _reshape_pictures_in_notes(edit, new)
        edit.confirm(geometry.slide_size(edit.package) == new, "the slides have the size")

    def _size(self, old: Size) -> Size:
        lengths = (self.width, self.height)
        if self.target is not None or (self.preset is None) == (lengths == (None, None)):
            message = 'Give a "preset", or "width" and "height", and no "target": all slides have one size.'
            raise DocpatchError("INVALID_REQUEST", message)
        if self.preset:
            return _PRESETS[self.preset]
        width, height = (
            was if length is None else emu(length) for length, was in zip(lengths, old, strict=True)
        )
        if not all(_LEAST_EMU <= length <= _MOST_EMU for length in (width, height)):
            raise DocpatchError(
                "INVALID_REQUEST", "A slide's sides are from 96 to 5,376 pixels (1 to 56 inches)."
            )
        return width, height


def _scale_content(edit: Edit, scale: Scale) -> None:
    model, package, steps = slides_model(edit), edit.package, edit.steps
    pages = [part for kind in ("master", "layout", "slide") for part in model.parts(kind)]
    shown = dict.fromkeys(own for part in pages for own in graphics.parts(package, part, package.xml(part)))
    # Sizes change, not words, so a lock on a shape's text is not passed.
    with steps.supporting():
        for defaults in model.presentation.findall(P.defaultTextStyle):
            with steps.deep_properties(defaults, *PAGE_PROPERTIES):
                scale.measures(defaults)
        for root in map(package.xml, pages):
            with steps.deep_properties(root, *PAGE_PROPERTIES):
                scale.page(root)
        for root in map(package.xml, shown if scale.factor != 1 else ()):
            with steps.deep_properties(root, *GRAPHIC_PROPERTIES):
                scale.graphic(root)


def _reshape_pictures_in_notes(edit: Edit, size: Size) -> None:
    """A notes page shows its slide in a frame of the slide's proportions."""
    package = edit.package
    pages = [
        page for slide in slides_model(edit).parts("slide") for page in package.related(slide, "notesSlide")
    ]
    for part in (*package.related(package.main, "notesMaster"), *pages):
        for shape, mark in placeholders.of(package.xml(part)):
            if mark.get("type") == "sldImg" and (box := geometry.stated_box(shape)):
                fitted = Scale(size, (box.width, box.height)).box(geometry.Box(0, 0, *size))
                with edit.steps.supporting():
                    transforms.write(edit, shape, fitted._replace(x=box.x + fitted.x, y=box.y + fitted.y))
