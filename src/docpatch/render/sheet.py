"""A contact sheet: many pictures on one, each with its address under it."""

import math
from collections.abc import Mapping
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

TILES = 20
SIDE_PX = 1600  # Within what agents' models take without shrinking it much.
GAP_PX = 12
LABEL_PX = 26


def draw(pictures: Mapping[str, Path]) -> Image.Image:
    """`pictures` maps at most `TILES` labels to PNG files."""
    columns = math.ceil(math.sqrt(len(pictures)))
    rows = math.ceil(len(pictures) / columns)
    room = ((SIDE_PX - GAP_PX) // columns - GAP_PX, (SIDE_PX - GAP_PX) // rows - GAP_PX - LABEL_PX)
    tiles = {label: _tile(path, room) for label, path in pictures.items()}
    font = ImageFont.load_default(LABEL_PX - 8)
    width = max(max(tile.width, math.ceil(font.getlength(label))) for label, tile in tiles.items()) + GAP_PX
    height = max(tile.height for tile in tiles.values()) + LABEL_PX + GAP_PX
    sheet = Image.new("RGB", (columns * width + GAP_PX, rows * height + GAP_PX), "#e3e3e3")
    pen = ImageDraw.Draw(sheet)
    for index, (label, tile) in enumerate(tiles.items()):
        x, y = GAP_PX + index % columns * width, GAP_PX + index // columns * height
        sheet.paste(tile, (x, y))
        pen.rectangle((x - 1, y - 1, x + tile.width, y + tile.height), outline="#8a8a8a")
        pen.text((x, y + tile.height + 3), label, "black", font)
    return sheet


def _tile(path: Path, room: tuple[int, int]) -> Image.Image:
    with Image.open(path) as image:
        image.thumbnail(room, Image.Resampling.LANCZOS)
        return image.copy()
