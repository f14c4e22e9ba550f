"""The areas that a crop cuts off a picture, which the file still holds."""

import io
import math
import warnings
from collections.abc import Iterator
from typing import Any

from docpatch.drawing import picture_files, pictures
from docpatch.drawing.pictures import Cut
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, R, V
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.privacy import passages
from docpatch.privacy.finding import Finding
from docpatch.protocol.edit import Edit
from docpatch.word.drawings import vml

_SMALLEST_SHARE = 0.001
_RASTERS = ("PNG", "JPEG", "GIF", "BMP", "TIFF")


def findings(package: Package) -> Iterator[Finding]:
    for part, holder, _, cut in _cropped(package):
        if not xml.in_fallback(holder):
            sides = (
                f"{side} {share:.0%}" for side, share in cut._asdict().items() if share > _SMALLEST_SHARE
            )
            yield Finding("cropped area", part, ", ".join(sides), holder)


def remove(edit: Edit) -> None:
    """Each crop gets a picture of its own, since others may show more of the same one."""
    for part, holder, media, cut in list(_cropped(edit.package)):
        if (picture := _cut_out(edit.package.read(media), cut)) is None:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION",
                f"The cropped area of {media} in {part} cannot be cut off, as it is a drawing or is unreadable. "
                'Replace or delete that picture, or leave out "cropped_areas".',
                next_action="fix_request",
            )
        id_, inner = picture_files.embed(edit, part, picture), Cut(*(max(share, 0) for share in cut))
        sizes = (inner.width, inner.height) * 2
        margins = Cut(*(min(share, 0) / size for share, size in zip(cut, sizes, strict=True)))
        if holder.tag == V.imagedata:
            vml.repoint(edit, holder, id_, margins)
        else:
            edit.steps.set(blip := edit.steps.ensure(holder, A.blip), {R.embed: id_, R.link: None})
            edit.steps.drop(blip, A.extLst)  # It holds a vector copy or the unretouched original, uncropped.
            pictures.crop(edit, holder, margins)


def _cropped(package: Package) -> Iterator[tuple[str, Element, str, Cut]]:
    """Each cropped fill or VML picture, with its part, its picture's part and its crop."""
    for part in list(package.reachable()):
        root = passages.tree(package, part) if package.related(part, "image") else None
        for holder in () if root is None else list(root.iter("{*}blipFill", V.imagedata)):
            is_old = holder.tag == V.imagedata
            cut = vml.cut_of(holder) if is_old else pictures.cut_of(holder)
            media = package.target(part, vml.id_of(holder) if is_old else pictures.id_of(holder))
            if media and max(cut) > _SMALLEST_SHARE:
                yield part, holder, media, cut


def _cut_out(data: bytes, cut: Cut) -> picture_files.Picture | None:
    from PIL import Image, ImageSequence

    try:
        upright = picture_files.decode(data, "The picture")
    except DocpatchError:
        return None
    left, top, right, bottom = (max(share, 0) for share in cut)
    if upright.extension in ("emf", "wmf") or left + right >= 1 or top + bottom >= 1:
        return None
    with (
        warnings.catch_warnings(action="ignore"),
        Image.open(io.BytesIO(upright.data), formats=_RASTERS) as image,
    ):
        x, y = math.floor(left * image.width + 0.5), math.floor(top * image.height + 0.5)
        x, y = min(x, image.width - 1), min(y, image.height - 1)
        box = (
            x,
            y,
            max(x + 1, round((1 - right) * image.width)),
            max(y + 1, round((1 - bottom) * image.height)),
        )
        shown = image.crop(box)
        options: dict[str, Any] = {
            name: image.info[name] for name in ("icc_profile", "dpi") if name in image.info
        }
        if image.format in ("GIF", "PNG") and getattr(image, "is_animated", False):
            first, *others = frames = [own.convert("RGBA").crop(box) for own in ImageSequence.Iterator(image)]
            options = {"duration": [own.info.get("duration", 0) for own in frames]}
            options |= {"loop": image.info["loop"]} if "loop" in image.info else {}
            options |= {"disposal": 2} if image.format == "GIF" else {}
            first.save(out := io.BytesIO(), image.format, save_all=True, append_images=others, **options)
        elif image.format == "JPEG":
            shown.save(out := io.BytesIO(), "JPEG", quality=95, subsampling=0, **options)
        else:
            (shown.convert("RGB") if shown.mode == "CMYK" else shown).save(
                out := io.BytesIO(), "PNG", **options
            )
    return picture_files.decode(out.getvalue(), "The picture")
