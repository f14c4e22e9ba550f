"""SVG pictures: made harmless, and drawn as the PNG that older programs show."""

import base64
import io
import re

from lxml import etree

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import local_name
from docpatch.package.xml import Element
from docpatch.protocol import units

_LONGEST_SIDE_PX = 1600
_PIXELS_PER_INCH = 96
_PICTURE_MARKS = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM|II\*\0|MM\0\*|RIFF....WEBP"
    rb"|\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0"  # Windows metafiles.
    rb"|[^<]{512}.{10}(?:\0\x11\x02\xff|\x11\x01)",  # Macintosh PICT.
    re.DOTALL,
)


def is_plain_picture(data: bytes) -> bool:
    """Whether it is of a format that cannot refer to other files. LibreOffice goes by content, not name."""
    return _PICTURE_MARKS.match(data) is not None


def scrub(root: Element) -> None:
    """Leave only references to the drawing's own elements, and to plain pictures held inline."""
    etree.strip_elements(root, "{*}script", "{*}foreignObject", etree.ProcessingInstruction, with_tail=False)
    for element in root.iter("*"):
        for name, value in element.items():
            own = local_name(name).lower()
            if own.startswith("on") or (own in ("href", "src", "base") and not _is_inline(value)):
                del element.attrib[name]
            elif "(" in value:
                element.set(name, _without_addresses(value))
    for style in root.iter("{*}style"):
        style[:], style.text = [], _without_addresses("".join(style.itertext()))


def _is_inline(address: str) -> bool:
    start = re.match(r"data:image/(?:png|jpe?g|gif);base64,\s*([A-Za-z0-9+/]{16})", address)
    return is_plain_picture(base64.b64decode(start[1])) if start else address.startswith("#")


def _without_addresses(css: str) -> str:
    return re.sub(r"""(?i)@import[^;]*;?|url\((?!\s*["']?#)[^)]*\)?""", "", css)


def scrubbed(data: bytes) -> bytes | None:
    """None if it is no SVG. It is parsed apart, because SVG often has a document type, which Office parts may not."""
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities="internal", no_network=True))
    except etree.XMLSyntaxError:
        return None
    if local_name(xml.tag_of(root)) != "svg":
        return None
    scrub(root)
    if root.tag == "svg":  # As copied out of a web page.
        root.set("xmlns", "http://www.w3.org/2000/svg")
    return xml.DECLARATION + etree.tostring(root, encoding="utf-8")


def drawn(data: bytes) -> tuple[bytes, tuple[int, int]]:
    """A scrubbed SVG as a PNG, with its natural size in EMU. Raises `ValueError` if it cannot be drawn."""
    import resvg_py
    from PIL import Image

    root = etree.fromstring(data)
    box = [values.number(each) for each in root.get("viewBox", "").replace(",", " ").split()[2:]]
    width, height = (
        units.measure_emu(root.get(name), units.EMU_PER_PIXEL) or 0 for name in ("width", "height")
    )
    png = bytes(
        resvg_py.svg_to_bytes(
            svg_string=data.decode(), width=_LONGEST_SIDE_PX, height=_LONGEST_SIDE_PX, dpi=_PIXELS_PER_INCH
        )
    )
    across, down = Image.open(io.BytesIO(png)).size
    width = width or height * across / down or (box[0] if box else 300) * units.EMU_PER_PIXEL
    width = min(max(width, units.EMU_PER_PIXEL), units.LARGEST_EMU / 50 * min(1, across / down))
    return png, (round(width), max(1, round(width * down / across)))
