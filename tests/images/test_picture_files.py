import io
import struct
import zlib

import pytest
from PIL import Image

from docpatch.drawing.picture_files import decode
from support import build
from support.driver import refused


def saved(format_, size=(40, 20), **options):
    image, out = Image.new("RGB", size, "red"), io.BytesIO()
    image.paste("blue", (0, 0, size[0] // 2, size[1]))
    image.save(out, format_, **options)
    return out.getvalue()


@pytest.mark.parametrize("format_", ["PNG", "JPEG", "GIF", "BMP", "TIFF"])
def test_what_office_shows_is_stored_as_it_is_whatever_its_name(format_):
    assert decode(saved(format_), "a.png")[:3] == (saved(format_), format_.lower(), (381000, 190500))


def test_webp_becomes_png():
    assert Image.open(io.BytesIO(decode(saved("WEBP"), "a").data)).format == "PNG"


def test_resolution_gives_the_natural_size():
    assert decode(saved("PNG", (300, 150), dpi=(300, 300)), "a").size_emu == (914400, 457200)


@pytest.mark.parametrize("format_", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_a_photo_taken_sideways_is_stored_upright(format_):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture = decode(saved(format_, exif=exif), "a")
    image = Image.open(io.BytesIO(picture.data))
    assert (image.size, picture.aspect, image.getexif().get(0x0112)) == ((20, 40), 0.5, None)
    assert image.getpixel((10, 2))[2] > 200


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (b'<?xml version="1.0"?>\n<svg xmlns="x"/>', "DAMAGED_FILE", "SVG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "UNSUPPORTED_FILE", "HEIC"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "UNSUPPORTED_FILE", "EPS"),
        (b"", "UNSUPPORTED_FILE", "no picture"),
        (saved("PNG", (900, 900))[:-900], "DAMAGED_FILE", "cut short"),
        (saved("JPEG", (900, 900))[:-900], "DAMAGED_FILE", "cut short"),
    ],
    ids=range(6),
)
def test_other_files_are_refused_by_name(data, code, words):
    with refused(code, words):
        decode(data, "a.png")


@pytest.mark.parametrize("side", [12_500, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = build.png()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with refused("LIMIT_EXCEEDED", "pixels"):
        decode(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:], "a.png")
