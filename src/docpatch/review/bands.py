"""Finds where two pictures of a page differ."""

from itertools import groupby
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops

_STRIPS = 100
_VISIBLE = 24


def of(old: Path | None, new: Path | None) -> dict[str, Any]:
    """The page's proportions, and each band that differs as its top and height in percent."""
    images = []
    for path in filter(None, (old, new)):
        with Image.open(path) as image:
            images.append(image.convert("L"))
    width, height = images[-1].size
    found = []
    if len(images) == 2 and images[0].size == images[1].size:
        mask = ImageChops.difference(*images).point(lambda value: 255 * (value > _VISIBLE))

        def differs(strip: int) -> bool:
            return bool(
                mask.crop((0, height * strip // _STRIPS, width, height * (strip + 1) // _STRIPS)).getbbox()
            )

        runs = (list(strips) for is_changed, strips in groupby(range(_STRIPS), differs) if is_changed)
        found = [[strips[0], len(strips)] for strips in runs]
    return {"ratio": f"{width}/{height}", "bands": found}
