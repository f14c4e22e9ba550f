"""A DrawingML picture fill (`blipFill`): which picture it shows, its crop and its colour effects."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from docpatch.drawing import colors, fills, values
from docpatch.drawing.picture_requests import FormatImageFields
from docpatch.drawing.theme import Theme
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import tidy

EFFECTS = ("opacity", "recolor", "duotone", "brightness", "contrast")
WASHOUT = (0.7, -0.7)
_DECORATIVE = """<a:ext uri="{C183D7F6-B498-43B3-948B-1728B52AA6E4}">
<decorative xmlns="http://schemas.microsoft.com/office/drawing/2017/decorative" val="1"/></a:ext>"""
Size = tuple[int, int]

_FILE_NAME = re.compile(
    r"(?i)\.(?:png|jpe?g|jfif|gif|bmp|tiff?|[ew]m[fz]|svg|webp|heic|avif|ico|eps|pdf|psd)(?:\?\S*)?\s*$|^(?:[a-z]:|\\)\\"
)


class Cut(NamedTuple):
    """The shares of a picture that a crop cuts off."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0

    @property
    def width(self) -> float:
        return 1 - self.left - self.right

    @property
    def height(self) -> float:
        return 1 - self.top - self.bottom

    def then(self, more: "Cut") -> "Cut":
        """This crop, and another of what it leaves."""
        return Cut(
            *(
                own + share * side
                for own, share, side in zip(self, more, (self.width, self.height) * 2, strict=True)
            )
        )

    def printed(self) -> dict[str, float] | None:
        return {side: tidy(share, 5) for side, share in self._asdict().items() if share} or None

    def resized(self, size: Size, old: "Cut") -> Size:
        """The size at which the picture keeps its scale, if it had `size` under the crop `old`."""
        if min(old.width, old.height) <= 0:
            return size
        return round(size[0] * self.width / old.width), round(size[1] * self.height / old.height)


def fitted(aspect: float, box: Size, fit: str) -> tuple[Size, Cut]:
    """The size and crop of a picture in a box."""
    wider = aspect * box[1] / box[0] if min(box) > 0 else 1
    if fit == "stretch" or abs(wider - 1) < 0.002:
        return box, Cut()
    if fit == "cover":
        across, down = max(0, 1 - 1 / wider) / 2, max(0, 1 - wider) / 2
        return box, Cut(across, down, across, down)
    return (max(1, round(box[0] * min(1, wider))), max(1, round(box[1] / max(1, wider)))), Cut()


def wanted_cut(request: FormatImageFields, old: Cut) -> Cut:
    if request.crop is None:
        return Cut() if "crop" in request.clear else old
    sides = {side: share for side in Cut._fields if (share := getattr(request.crop, side)) is not None}
    cut = old._replace(**sides)
    if min(cut.width, cut.height) < 0.001:
        raise DocpatchError(
            "INVALID_REQUEST", "That crop leaves nothing. Opposite sides must add up to under 1."
        )
    return cut


def new_fill(package: Package, tag: str, id_: str, cut: Cut) -> Element:
    fill = xml.make(
        tag, None, xml.make(A.blip, {R.embed: id_}), xml.make(A.stretch, None, xml.make(A.fillRect))
    )
    _put_cut(package, fill, cut)
    return fill


def cut_of(fill: Element) -> Cut:
    return Cut(*(values.fraction(xml.attribute(fill, A.srcRect, side)) for side in "ltrb"))


def crop(edit: Edit, fill: Element, cut: Cut) -> None:
    if cut != cut_of(fill):
        with edit.steps.properties(fill, A.srcRect):
            _put_cut(edit.package, fill, cut)
    edit.confirm(all(abs(a - b) < 1e-4 for a, b in zip(cut_of(fill), cut, strict=True)), "it is cropped")


def repoint(edit: Edit, fill: Element, id_: str, cut: Cut) -> None:
    """Show another picture, with the same effects."""
    blip = edit.steps.ensure(fill, A.blip)
    edit.steps.set(blip, {**dict.fromkeys(blip.keys()), R.embed: id_})
    # Extensions hold a vector copy and the unretouched original, both of the old picture.
    edit.steps.drop(blip, A.extLst, A.clrChange)
    for margins in fill.iterfind(f"{A.stretch}/{A.fillRect}"):
        edit.steps.set(margins, dict.fromkeys(margins.keys()))
    crop(edit, fill, cut)


def id_of(fill: Element) -> str | None:
    return xml.attribute(fill, A.blip, R.embed) or xml.attribute(fill, A.blip, R.link)


def put_effects(edit: Edit, fill: Element, request: FormatImageFields, theme: Callable[[], Theme]) -> None:
    if not request.asks(*EFFECTS):
        return
    blip = edit.steps.ensure(fill, A.blip)
    with edit.steps.properties(blip, A.alphaModFix, A.duotone, A.grayscl, A.biLevel, A.lum):
        _write_effects(edit.package, fill, blip, request)
    seen = effects_of(fill, theme())
    is_as_opaque = request.opacity is None or abs(seen.get("opacity", 1) - request.opacity) < 1e-4
    edit.confirm(is_as_opaque and request.recolor in (None, seen.get("recolor")), "it has its effects")


def _write_effects(package: Package, fill: Element, blip: Element, request: FormatImageFields) -> None:
    if request.asks("opacity"):
        order.drop(blip, A.alphaModFix)
    if request.opacity is not None and request.opacity < 1:
        order.insert(blip, xml.make(A.alphaModFix, {"amt": fills.percent(package, request.opacity)}))
    if request.asks("recolor", "duotone"):
        order.drop(blip, A.duotone, A.grayscl, A.biLevel)
    if request.duotone:
        ends = (fills.color(package, color) for color in (request.duotone, "FFFFFF"))
        order.insert(blip, xml.make(A.duotone, None, *ends))
    elif request.recolor == "grayscale":
        order.insert(blip, xml.make(A.grayscl))
    elif request.recolor == "black_white":
        order.insert(blip, xml.make(A.biLevel, {"thresh": fills.percent(package, 0.5)}))
    if (light := wanted_light(request, _light(fill))) != _light(fill):
        order.drop(blip, A.lum)
        stated = {
            n: fills.percent(package, v) for n, v in zip(("bright", "contrast"), light, strict=True) if v
        }
        if stated:
            order.insert(blip, xml.make(A.lum, stated))


def wanted_light(request: FormatImageFields, old: tuple[float, float]) -> tuple[float, float]:
    """Brightness and contrast. Office's washout is one setting of the two."""
    if request.recolor == "washout":
        return WASHOUT
    if old == WASHOUT and request.asks("recolor", "duotone"):
        old = (0, 0)
    return (
        request.brightness or 0 if request.asks("brightness") else old[0],
        request.contrast or 0 if request.asks("contrast") else old[1],
    )


def effects_of(fill: Element, theme: Theme) -> dict[str, Any]:
    """As `format_image` names them."""
    found: dict[str, Any] = {}
    if (amount := xml.attribute(fill, f"{A.blip}/{A.alphaModFix}", "amt")) is not None:
        found["opacity"] = tidy(values.fraction(amount), 5)
    for tag, name in ((A.grayscl, "grayscale"), (A.biLevel, "black_white")):
        if fill.find(f"{A.blip}/{tag}") is not None:
            found["recolor"] = name
    if (duotone := fill.find(f"{A.blip}/{A.duotone}")) is not None:
        ends = [colors.printed(color, theme) for color in xml.children(duotone)]
        found["duotone"] = next((end for end in ends if end not in ("000000", "FFFFFF")), "000000")
    return light_effects(_light(fill)) | found


def light_effects(light: tuple[float, float]) -> dict[str, Any]:
    if light == WASHOUT:
        return {"recolor": "washout"}
    return {name: tidy(v, 5) for name, v in zip(("brightness", "contrast"), light, strict=True) if v}


def source(package: Package, part: str, id_: str | None) -> dict[str, Any]:
    """The columns that say where a picture is stored."""
    link, media = package.relationship(part, id_), package.target(part, id_)
    return {
        "part": media,
        "bytes": package.size(media) if media else None,
        "link": link.target if link and link.external else None,
    }


def describe(edit: Edit, holder: Element, alt: str | None, attribute: str = "descr") -> None:
    """Set or, given "", remove the alt text of a `cNvPr` or `wp:docPr`."""
    if alt is None:
        return
    edit.steps.set(holder, {attribute: alt or None})
    if alt:
        # Screen readers pass over what is marked as decorative.
        for mark in holder.iterfind(f"{A.extLst}/{A.ext}/{{*}}decorative"):
            edit.steps.set(mark, {"val": "0"})


def forget_file_name(edit: Edit, *holders: Element) -> None:
    """Programs put a picture's file name or path in its name, title and alt text."""
    for holder in holders:
        stale = [
            name for name in ("name", "descr", "title", "alt") if _FILE_NAME.search(holder.get(name, ""))
        ]
        if stale:
            edit.steps.set(holder, {name: "Picture" if name == "name" else None for name in stale})


def mark_decorative(edit: Edit, holder: Element, *, decorative: bool) -> None:
    """For a `cNvPr` or `wp:docPr`. As in Office, what is decorative loses its alt text."""
    edit.steps.remove(
        *(xml.parent_of(mark) for mark in holder.findall(f"{A.extLst}/{A.ext}/{{*}}decorative"))
    )
    if decorative:
        edit.steps.set(holder, {"descr": None, "title": None})
        edit.steps.insert(xml.fragment(_DECORATIVE), into=edit.steps.ensure(holder, A.extLst))


def alt_after_replacing(edit: Edit, old: str | None, given: str | None) -> str:
    """The old alt text describes the old picture, so it goes with it."""
    if old and given is None and not _FILE_NAME.search(old):
        edit.warn(f'The alt text "{old[:80]}" went with the old picture. Give "alt" to describe the new one.')
    return given or ""


def _light(fill: Element) -> tuple[float, float]:
    bright, contrast = (xml.attribute(fill, f"{A.blip}/{A.lum}", name) for name in ("bright", "contrast"))
    return values.fraction(bright), values.fraction(contrast)


def _put_cut(package: Package, fill: Element, cut: Cut) -> None:
    order.drop(fill, A.srcRect)
    if sides := {
        side: fills.percent(package, share) for side, share in zip("ltrb", cut, strict=True) if share
    }:
        order.insert(fill, xml.make(A.srcRect, sides))
