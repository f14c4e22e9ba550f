"""Fits rendered pictures into one tool result, within what clients accept."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

LONGEST_SIDE_PX = 2000
MOST_IMAGES = 8
MOST_BYTES = 720_000  # In base64, with the answer beside them, that is under a mebibyte.


class Picture(NamedTuple):
    data: bytes
    mime_type: str


def fitted(paths: Sequence[Path]) -> list[Picture]:
    """The first few pictures. Each may use its share of the room that those before it have left."""
    pictures: list[Picture] = []
    room, shown = MOST_BYTES, paths[:MOST_IMAGES]
    for index, path in enumerate(shown):
        pictures.append(_within(path.read_bytes(), room // (len(shown) - index)))
        room -= len(pictures[-1].data)
    return pictures


def _within(png: bytes, most_bytes: int) -> Picture:
    image: Image.Image = Image.open(io.BytesIO(png))
    if len(png) <= most_bytes and max(image.size) <= LONGEST_SIDE_PX:
        return Picture(png, "image/png")
    image, side_px = image.convert("RGB"), min(max(image.size), LONGEST_SIDE_PX)
    while True:
        image.thumbnail((side_px, side_px))
        for format_ in ("PNG", "JPEG"):
            image.save(out := io.BytesIO(), format_, quality=80)
            if out.tell() <= most_bytes:
                return Picture(out.getvalue(), f"image/{format_.lower()}")
        side_px = side_px * 3 // 4
