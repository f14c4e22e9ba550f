"""Divides the space on a slide into boxes."""

from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.objects.geometry import Box

GAP_EMU = 24 * EMU_PER_PIXEL
LINE_EMU = 44 * EMU_PER_PIXEL


def fields(box: Box) -> dict[str, str]:
    """A box as the fields of an operation."""
    return {name: f"{getattr(box, name)}emu" for name in ("x", "y", "width", "height")}


def columns(room: Box, count: int) -> list[Box]:
    width = max(1, (room.width - (count - 1) * GAP_EMU) // count)
    return [room._replace(x=room.x + index * (width + GAP_EMU), width=width) for index in range(count)]


def grid(room: Box, count: int, most_across: int, tallest_emu: int) -> list[Box]:
    """Equal boxes in even rows, set a little above the middle so that they appear centred."""
    rows = -(-count // most_across)
    height = max(1, min(tallest_emu, (room.height - (rows - 1) * GAP_EMU) // rows))
    top = room.y + (room.height + GAP_EMU - rows * (height + GAP_EMU)) // 3
    across = columns(room, -(-count // rows))
    return [
        b._replace(y=top + row * (height + GAP_EMU), height=height) for row in range(rows) for b in across
    ][:count]


def below(box: Box, top: int) -> Box:
    return box if box.y >= top else box._replace(y=top, height=max(LINE_EMU, box.y + box.height - top))


def clipped(box: Box, room: Box) -> Box:
    """The part of a box that lies in the room, unless little of it does."""
    x, y = max(box.x, room.x), max(box.y, room.y)
    width, height = (
        min(box.x + box.width, room.x + room.width) - x,
        min(box.y + box.height, room.y + room.height) - y,
    )
    is_worth_it = (
        width > box.width * 0.6
        and height > box.height * 0.6
        and width * height < 0.97 * box.width * box.height
    )
    return Box(x, y, width, height) if is_worth_it else box
