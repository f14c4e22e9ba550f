"""Separates a picture or film from what is stored about it: its place, camera, author, comments and previews.

Pixels are copied as they are, since Pillow can drop metadata only by compressing them again.
"""

import io
import re
import struct
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

from zlib_ng import zlib_ng

from docpatch.package import limits
from docpatch.package.package import Package

_ORIENTATION = 0x0112
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd7]")
_JPEG_DRAWN = (b"\xe0JFIF\0", b"\xe2ICC_PROFILE", b"\xeeAdobe")
_PNG_DRAWN = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT CgBI".split()
# Names, descriptions, the camera, the author and date, XMP, IPTC, Photoshop's data, Exif, GPS and Windows' fields.
_TIFF_TAGS = (269, 270, 271, 272, 285, 305, 306, 315, 316, 700, 33432, 33723, 34377, 34665, 34853, 37724)
_WINDOWS_TAGS = range(40091, 40096)
_SVG_METADATA = re.compile(
    rb"""<metadata\b[^<>]*(?<!/)>.*?</metadata>|<!--.*?-->|\s(?:sodipodi:doc\w+|inkscape:export-filename)="[^"]*["]""",
    re.DOTALL,
)


class Split(NamedTuple):
    clean: bytes
    metadata: list[bytes]


def split(data: bytes) -> Split | None:
    """None for a format that is not known here, and for a file that is too damaged to take apart."""
    reader = next((reader for start, reader in _READERS if re.match(start, data[:2000], re.DOTALL)), None)
    try:
        return None if reader is None else reader(data)
    except (IndexError, struct.error, OSError, SyntaxError, ValueError, EOFError):
        return None


def without_metadata(data: bytes) -> bytes:
    found = split(data)
    return found.clean if found and found.metadata else data


def cleaned_parts(package: Package) -> dict[str, bytes]:
    """Each picture and film that has metadata, without it."""
    media = (
        part for part in package.parts if (package.types.of(part) or "").startswith(("image/", "video/"))
    )
    found = ((part, split(package.read(part))) for part in media)
    return {part: own.clean for part, own in found if own and own.metadata}


def inflated(data: bytes, window_bits: int = 15) -> bytes:
    """What a zlib or gzip stream holds, or the bytes themselves if they are none."""
    try:
        return zlib_ng.decompressobj(window_bits).decompress(data, limits.PICTURE_BYTES)
    except zlib_ng.error:  # type: ignore[misc]
        return data


def _jpeg(data: bytes) -> Split:
    metadata: list[bytes] = []
    kept, position = [data[:2]], 2
    while found := _JPEG_MARKER.search(data, position):
        start, marker = found.start(), found[0][1]
        kept.append(data[position:start])
        if marker == 0xD9:  # Phones append depth maps and short films after the end.
            rest = data[start + 2 :]
            return Split(b"".join([*kept, found[0]]), metadata + [rest] * bool(rest.strip(b"\0")))
        position = start + 2 + struct.unpack_from(">H", data, start + 2)[0]
        segment, body = data[start:position], data[start + 4 : position]
        if (0xE0 <= marker <= 0xEF or marker == 0xFE) and not (found[0][1:] + body).startswith(_JPEG_DRAWN):
            kept.append(needed := _orientation_alone(body))
            metadata += [body] * (needed != segment)
        else:
            kept.append(segment)
    return Split(b"".join([*kept, data[position:]]), metadata)


def _orientation_alone(body: bytes) -> bytes:
    """An Exif segment that only says which way is up, if the picture would otherwise turn."""
    if not body.startswith(b"Exif\0\0"):
        return b""
    from PIL import Image

    exif, alone = Image.Exif(), Image.Exif()
    try:
        with warnings.catch_warnings(action="ignore"):
            exif.load(body)
            orientation = exif.get(_ORIENTATION)
    except (SyntaxError, struct.error, OSError, ValueError):
        return b""
    if orientation not in range(2, 9):
        return b""
    alone[_ORIENTATION] = orientation
    return b"\xff\xe1" + struct.pack(">H", len(alone.tobytes()) + 2) + alone.tobytes()


def _png(data: bytes) -> Split:
    kept, metadata, position, name = [data[:8]], [], 8, b""
    while name != b"IEND":
        size, name = struct.unpack_from(">I4s", data, position)
        chunk, position = data[position : position + size + 12], position + size + 12
        if name in _PNG_DRAWN:
            kept.append(chunk)
        elif packed := re.match(rb"zTXt[^\0]*\0\0|iTXt[^\0]*\0\x01\0[^\0]*\0[^\0]*\0", chunk[4:]):
            metadata.append(packed[0] + inflated(chunk[4 + packed.end() : -4]))
        else:
            metadata.append(name + b"\0" + chunk[8:-4])
    return Split(b"".join(kept), metadata + [data[position:]] * (position < len(data)))


def _gif(data: bytes) -> Split:
    def palette_size(flags: int) -> int:
        return 3 << (flags & 7) + 1 if flags & 0x80 else 0

    position = 13 + palette_size(data[10])
    kept, metadata = [data[:position]], []
    while (kind := data[position]) != 0x3B:
        start = position
        position += 11 + palette_size(data[position + 9]) if kind == 0x2C else 2
        pieces = []
        while size := data[position]:
            pieces.append(data[position + 1 : position + 1 + size])
            position += 1 + size
        position += 1
        block = data[start:position]
        if block.startswith((b"!\xfe", b"!\xff")) and not block.startswith(b"!\xff\x0bNETSCAPE"):
            metadata.append(b"".join(pieces) if block[1] == 0xFE else block)
        else:
            kept.append(block)
    return Split(b"".join([*kept, b";"]), metadata + [data[position + 1 :]] * (position + 1 < len(data)))


def _tiff(data: bytes) -> Split | None:
    """Its tags point into the file, so it is saved again, without loss."""
    from PIL import Image, TiffImagePlugin

    with warnings.catch_warnings(action="ignore"), TiffImagePlugin.TiffImageFile(io.BytesIO(data)) as image:
        if image.width * image.height > limits.PICTURE_PIXELS:
            return None
        values = [image.tag_v2[tag] for tag in (*_TIFF_TAGS, *_WINDOWS_TAGS) if tag in image.tag_v2]
        if not values:
            return Split(data, [])
        plain: Image.Image = image.copy()
    plain.info = {name: plain.info[name] for name in ("icc_profile", "dpi") if name in plain.info}
    plain.save(out := io.BytesIO(), "TIFF", compression="tiff_lzw", dpi=plain.info.get("dpi"))
    return Split(out.getvalue(), [own if isinstance(own, bytes) else str(own).encode() for own in values])


def _svg(data: bytes) -> Split:
    return Split(_SVG_METADATA.sub(b"", data), _SVG_METADATA.findall(data))


def _film(data: bytes) -> Split:
    """MP4 and QuickTime. The boxes become padding of the same size, since tracks point into the file."""
    clean, metadata = bytearray(data), []
    for start, end in _metadata_boxes(data, 0, len(data), 0):
        metadata.append(data[start:end])
        clean[start + 4 : end] = b"free".ljust(end - start - 4, b"\0")
    return Split(bytes(clean), metadata)


def _metadata_boxes(data: bytes, position: int, end: int, depth: int) -> Iterator[tuple[int, int]]:
    while position + 8 <= end:
        stated, name = struct.unpack_from(">I4s", data, position)
        size = struct.unpack_from(">Q", data, position + 8)[0] if stated == 1 else stated
        if size < 8 or position + size > end:
            return
        if name in (b"moov", b"trak") and depth < 2:
            yield from _metadata_boxes(data, position + 8, position + size, depth + 1)
        elif stated != 1 and (name in (b"udta", b"meta") or data.startswith(_XMP_BOX, position + 4)):
            yield position, position + size
        position += size


_XMP_BOX = b"uuid\xbe\x7a\xcf\xcb"
_READERS: list[tuple[bytes, Callable[[bytes], Split | None]]] = [
    (rb"\xff\xd8\xff", _jpeg),
    (rb"\x89PNG", _png),
    (rb"GIF8", _gif),
    (rb"II\*\0|MM\0\*", _tiff),
    (rb"....(?:ftyp(?!hei|mif|avif)|moov|wide)", _film),
    (rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^<]*)*<svg[\s>]", _svg),
]
