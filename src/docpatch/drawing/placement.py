"""Where a request puts something, and how large. Word and PowerPoint share the fields."""

from docpatch.errors import DocpatchError
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Length, emu

_Pair = tuple[int | None, int | None]


class Placement(Operation, kw_only=True):
    x: Length | None = None
    y: Length | None = None
    width: Length | None = None
    height: Length | None = None

    def position_emu(self, old: _Pair = (None, None)) -> _Pair:
        """For something that has a place, `old`, a string with a sign or a percentage is relative to it."""
        return _length_emu(self.x, old[0]), _length_emu(self.y, old[1])

    def size_emu(self, least_emu: int = 1, old: _Pair = (None, None)) -> _Pair:
        width, height = _length_emu(self.width, old[0]), _length_emu(self.height, old[1])
        if any(length is not None and length < least_emu for length in (width, height)):
            bound = "be more than 0" if least_emu else "not be negative"
            raise DocpatchError("INVALID_REQUEST", f'"width" and "height" must {bound}.')
        return width, height

    def resized_emu(self, width_emu: int, height_emu: int) -> tuple[int, int]:
        """The requested size of a picture that now has this one. A length left out keeps the aspect."""
        width, height = self.size_emu(old=(width_emu, height_emu))
        if width and height:
            return width, height
        scale = width / (width_emu or width) if width else height / (height_emu or height) if height else 1
        return width or max(1, round(width_emu * scale)), height or max(1, round(height_emu * scale))


def _length_emu(length: float | str | None, old_emu: int | None) -> int | None:
    return None if length is None else emu(length, old_emu)
