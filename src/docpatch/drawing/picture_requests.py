"""The fields of the picture operations, which are the same in Word and PowerPoint."""

from typing import Annotated, Literal

from msgspec import Meta

from docpatch.drawing.format_requests import require_a_change
from docpatch.drawing.placement import Placement
from docpatch.errors import DocpatchError
from docpatch.protocol.fields import Fields, File
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Color, Fraction

Fit = Annotated[
    Literal["contain", "cover", "stretch"],
    Meta(description="In a box of another aspect: all of it (the default), cropped to fill, or distorted."),
]
Share = Annotated[float, Meta(ge=-10, le=1)]
Shift = Annotated[float, Meta(ge=-1, le=1)]


class Crop(Fields, kw_only=True):
    """The share of the whole picture that is cut off each side."""

    left: Share | None = None
    top: Share | None = None
    right: Share | None = None
    bottom: Share | None = None


class AddImageFields(Placement, kw_only=True):
    risk = "medium_high"

    file: File
    fit: Fit | None = None
    alt: str | None = None


class ReplaceImageFields(Operation, kw_only=True):
    risk = "medium"
    overwrites = True

    file: File
    fit: Fit | None = None
    alt: str | None = None


class FormatImageFields(Placement, kw_only=True):
    risk = "medium"

    crop: Crop | None = None
    opacity: Fraction | None = None
    recolor: Literal["grayscale", "black_white", "washout"] | None = None
    duotone: Annotated[Color, Meta(description="Recolours in shades of this colour.")] | None = None
    brightness: Shift | None = None
    contrast: Shift | None = None
    alt: str | None = None
    clear: tuple[Literal["crop", "opacity", "recolor", "duotone", "brightness", "contrast", "alt"], ...] = ()

    def require_consistent(self) -> None:
        require_a_change(self, self.clear)
        if self.recolor and self.duotone:
            raise DocpatchError("INVALID_REQUEST", 'Give "recolor" or "duotone", not both.')
        if self.recolor == "washout" and (self.brightness, self.contrast) != (None, None):
            raise DocpatchError("INVALID_REQUEST", 'A washout sets "brightness" and "contrast" itself.')

    def asks(self, *names: str) -> bool:
        return any(getattr(self, name) is not None or name in self.clear for name in names)


class DeleteImageFields(Operation, kw_only=True):
    risk = "high"
    overwrites = True
