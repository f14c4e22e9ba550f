"""Recognises the audio and video files that PowerPoint plays, and draws a stand-in poster frame."""

import io
import re
import struct
from typing import NamedTuple

from docpatch.errors import DocpatchError

# The start of the file, its extension and its content type. The first that fits counts.
_FORMATS = (
    (rb"....ftypM4[AB]", "m4a", "audio/mp4"),
    (rb"....(ftypqt|moov|wide)", "mov", "video/quicktime"),
    (rb"....ftyp(?!hei|mif|avif)", "mp4", "video/mp4"),
    (rb"RIFF....WAVE", "wav", "audio/x-wav"),
    (rb"RIFF....AVI ", "avi", "video/avi"),
    (rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]", "mp3", "audio/mpeg"),
    (rb"\x30\x26\xb2\x75.{0,65536}?\xc0\xef\x19\xbc", "wmv", "video/x-ms-wmv"),
    (rb"\x30\x26\xb2\x75", "wma", "audio/x-ms-wma"),
    (rb"\x00\x00\x01[\xba\xb3]", "mpg", "video/mpeg"),
)


class Media(NamedTuple):
    extension: str
    content_type: str
    size: tuple[int, int] | None
    """A video's width and height in pixels, where the file says."""

    @property
    def kind(self) -> str:
        return self.content_type.partition("/")[0]


def recognise(data: bytes, name: str) -> Media:
    for start, extension, content_type in _FORMATS:
        if re.match(start, data, re.DOTALL):
            sizes = _track_sizes(data) if extension in ("mp4", "mov") else []
            if extension == "mp4" and sizes and not any(map(all, sizes)):
                return Media("m4a", "audio/mp4", None)
            return Media(extension, content_type, next(filter(all, sizes), None))
    message = f"{name} is no audio or video that PowerPoint plays. Save it as MP4 (H.264), MP3, M4A or WAV."
    raise DocpatchError("UNSUPPORTED_FILE", message)


def poster(media: Media) -> bytes:
    """A PNG of a play button, in the proportions of the video."""
    from PIL import Image, ImageDraw

    across, down = media.size or ((16, 9) if media.kind == "video" else (1, 1))
    longest = 960 if media.kind == "video" else 192
    width, height = (max(1, round(longest * side / max(across, down))) for side in (across, down))
    image, out = Image.new("RGB", (width, height), "#30343A"), io.BytesIO()
    radius = max(1, min(width, height) // (7 if media.kind == "video" else 3))
    ImageDraw.Draw(image).regular_polygon((width / 2, height / 2, radius), 3, rotation=270, fill="white")
    image.save(out, "PNG")
    return out.getvalue()


def _track_sizes(data: bytes) -> list[tuple[int, int]]:
    """A track header ends with its display matrix, then its width and height. A phone's video is turned."""
    sizes = []
    for header in re.finditer(rb"\x00\x00\x00(?:\x5ctkhd\x00.{83}|\x68tkhd\x01.{95})", data, re.DOTALL):
        upright, *_, width, height = struct.unpack(">9i2I", header[0][-44:])
        sizes.append((width >> 16, height >> 16) if upright else (height >> 16, width >> 16))
    return sizes
