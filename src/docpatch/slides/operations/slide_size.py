"""The size of a deck's slides."""

from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Length, emu
from docpatch.slides.objects import geometry
from docpatch.slides.pages import resizing
from docpatch.slides.pages.slide_scale import Size

_PRESETS = {
    "16:9": (12192000, 6858000),
    "4:3": (9144000, 6858000),
    "16:10": (10972800, 6858000),
    "a4": (9906000, 6858000),
}
_LEAST_EMU, _MOST_EMU = 914400, 51206400


class SetSlideSize(Operation, tag="set_slide_size", kw_only=True):
    """Change the slide size to a `preset`, or to `width` and `height`.

    Content spreads over the new size and pictures keep their proportions, unless `scale` is false.
    """

    risk = "high"
    needs_target = False
    example: ClassVar = {"preset": "16:9"}

    preset: Literal["16:9", "4:3", "16:10", "a4"] | None = None
    width: Length | None = None
    height: Length | None = None
    scale: bool | None = None

    def run(self, edit: Edit) -> None:
        resizing.resize(edit, self._size(geometry.slide_size(edit.package)), scales=self.scale is not False)

    def _size(self, old: Size) -> Size:
        lengths = (self.width, self.height)
        if self.target is not None or (self.preset is None) == (lengths == (None, None)):
            message = 'Give a "preset", or "width" and "height", and no "target": all slides have one size.'
            raise DocpatchError("INVALID_REQUEST", message)
        if self.preset:
            return _PRESETS[self.preset]
        width, height = (
            was if length is None else emu(length, was) for length, was in zip(lengths, old, strict=True)
        )
        if not all(_LEAST_EMU <= length <= _MOST_EMU for length in (width, height)):
            raise DocpatchError(
                "INVALID_REQUEST", "A slide's sides are from 96 to 5,376 pixels (1 to 56 inches)."
            )
        return width, height
