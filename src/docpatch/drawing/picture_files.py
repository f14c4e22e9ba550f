"""Reads a picture that a patch names, makes it one that Office shows, and stores it in the package."""

import io
import re
import warnings
from typing import TYPE_CHECKING, NamedTuple

from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.media_metadata import without_metadata
from docpatch.package.namespaces import A, R, qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File

if TYPE_CHECKING:
    from PIL.Image import Image

_SHOWN = {"PNG": "png", "JPEG": "jpeg", "MPO": "jpeg", "GIF": "gif", "BMP": "bmp", "TIFF": "tiff"}
_CONVERTED = ("WEBP", "AVIF", "ICO")
_REFUSED = {
    "HEIC": rb"(?s)....ftyp(hei|mif)",
    "PDF": rb"%PDF",
    "EPS": rb"%!PS",
}
_SVG = rb"(?is)(\xef\xbb\xbf)?\s*<.{0,4000}?(?<=[<:])svg[\s>]"
_SVG_EXTENSION = "{96DAC541-7B7A-43D3-8B79-37D633B846F1}"
_EXIF_ORIENTATION = 0x0112
_EMU_PER_INCH = 914400


class Picture(NamedTuple):
    data: bytes
    extension: str
    size_emu: tuple[int, int]
    """Its natural width and height, upright."""
    vector: bytes | None = None
    """The SVG that `data` is a drawing of."""

    @property
    def aspect(self) -> float:
        return self.size_emu[0] / self.size_emu[1]


def load(edit: Edit, file: File) -> Picture:
    if (key := (file.path, file.ref)) not in edit.pictures:
        edit.pictures[key] = decode(edit.file(file), file.path or file.ref or "")
    return Picture(*edit.pictures[key])


def blank() -> Picture:
    """One white pixel."""
    from PIL import Image

    Image.new("RGB", (1, 1), "white").save(out := io.BytesIO(), "PNG")
    return decode(out.getvalue(), "")


def embed(edit: Edit, part: str, picture: Picture) -> str:
    """The id of a relationship from `part` to the picture, which the package holds only once."""
    package = edit.package
    content_type = f"image/{'x-' if picture.extension in ('emf', 'wmf') else ''}{picture.extension}"
    content_type += "+xml" if picture.extension == "svg" else ""
    folder = f"{'word' if package.format == 'word' else 'ppt'}/media/"
    alike = (p for p in package.parts if p.startswith(folder) and package.size(p) == len(picture.data))
    media = next(
        (p for p in alike if package.types.of(p) == content_type and package.read(p) == picture.data), None
    )
    media = media or edit.steps.add_part(f"{folder}image{{}}.{picture.extension}", picture.data, content_type)
    return edit.steps.relate(part, "image", media)


def attach_vector(edit: Edit, part: str, holder: Element, picture: Picture) -> None:
    """Give the pictures under `holder` their SVG, which Office draws in place of the PNG."""
    for blip in list(holder.iter(A.blip)) if picture.vector else ():
        id_ = embed(edit, part, picture._replace(data=picture.vector or b"", extension="svg"))
        vector = xml.make(qualified("asvg:svgBlip"), {R.embed: id_})
        edit.steps.put(blip, xml.make(A.extLst, None, xml.make(A.ext, {"uri": _SVG_EXTENSION}, vector)))


def confirm_shown(edit: Edit, part: str, id_: str | None, picture: Picture) -> None:
    media = edit.package.target(part, id_)
    edit.confirm(media is not None and edit.package.read(media) == picture.data, "the picture shows the file")


def decode(data: bytes, name: str) -> Picture:
    from PIL import Image, UnidentifiedImageError

    if re.match(_SVG, data):
        return _from_svg(data, name)
    Image.init()
    # Naming the formats keeps Pillow from trying those that start other programs.
    formats = [each for each in (*_SHOWN, *_CONVERTED, "WMF") if each in Image.OPEN]
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            if image.format == "WMF":
                return Picture(data, "emf" if data[40:44] == b" EMF" else "wmf", _size_emu(image))
            limits.require(
                f"The number of pixels in {name}", image.width * image.height, limits.PICTURE_PIXELS
            )
            return _as_shown(image, data)
    except Image.DecompressionBombError:
        message = f"{name} has more than {limits.PICTURE_PIXELS:,} pixels. Shrink it."
        raise DocpatchError("LIMIT_EXCEEDED", message) from None
    except UnidentifiedImageError:
        kind = next(
            (f"in the {k} format" for k, mark in _REFUSED.items() if re.match(mark, data)), "no picture"
        )
        message = (
            f"{name} is {kind}. Save it as PNG or JPEG; SVG, GIF, BMP, TIFF, WebP, EMF and WMF also work."
        )
        raise DocpatchError("UNSUPPORTED_FILE", message) from None
    except (OSError, SyntaxError, ValueError, EOFError, ArithmeticError):
        raise DocpatchError(
            "DAMAGED_FILE", f"The picture {name} is damaged or cut short. Save it again."
        ) from None


def _from_svg(data: bytes, name: str) -> Picture:
    from docpatch.drawing import svg

    try:
        if (vector := svg.scrubbed(data)) is not None:
            png, size_emu = svg.drawn(vector)
            return Picture(png, "png", size_emu, without_metadata(vector))
    except ValueError:
        pass
    raise DocpatchError("DAMAGED_FILE", f"The SVG {name} is damaged, or has no size. Save it again.")


def _as_shown(image: "Image", data: bytes) -> Picture:
    from PIL import ImageOps

    extension, size_emu = _SHOWN.get(image.format or ""), _size_emu(image)
    if extension and image.getexif().get(_EXIF_ORIENTATION) not in range(2, 9):
        image.draft(None, (1, 1))  # Decoding finds a file that is cut short; a JPEG can be decoded small.
        image.load()
        return Picture(without_metadata(data), extension, size_emu)
    # Only some versions of Office heed the orientation, so the pixels themselves are turned.
    upright, out = ImageOps.exif_transpose(image), io.BytesIO()
    profile = image.info.get("icc_profile")
    if extension == "jpeg":
        upright.save(out, "JPEG", quality=95, subsampling=0, icc_profile=profile)
    elif upright.mode in ("1", "L", "LA", "P", "RGB", "RGBA"):
        upright.save(out, "PNG", icc_profile=profile)
    else:
        upright.convert("RGBA").save(out, "PNG")
    return Picture(
        without_metadata(out.getvalue()), "jpeg" if extension == "jpeg" else "png", _size_emu(upright)
    )


def _size_emu(image: "Image") -> tuple[int, int]:
    stated = image.info.get("dpi", 96)
    per_inch = float(stated[0] if isinstance(stated, tuple) else stated)
    emu_per_pixel = _EMU_PER_INCH / (round(per_inch) if 20 <= per_inch <= 10_000 else 96)
    return max(1, round(image.width * emu_per_pixel)), max(1, round(image.height * emu_per_pixel))
