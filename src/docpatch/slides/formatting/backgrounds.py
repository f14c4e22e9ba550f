"""The background of a slide, layout or master."""

from docpatch.drawing import colors, fills
from docpatch.drawing.theme import theme_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import geometry

_NAMES = {A.gradFill: "gradient", A.blipFill: "picture", A.pattFill: "pattern", A.noFill: "none"}


class Background(fills.Fill, kw_only=True):
    """A `color`, a `gradient`, or a picture `file`, which is cropped to cover the slide."""

    file: File | None = None


def printed(package: Package, part: str) -> str | None:
    """The colour that the page shows, or the kind of fill."""
    found = inheritance.background(package, part)
    if found is None or found.element.tag in _NAMES:
        return found and _NAMES[xml.tag_of(found.element)]
    return colors.printed(
        found.element if found.style_color is None else found.style_color, theme_of(package, part)
    )


def write(edit: Edit, page: Node, wanted: str | Background) -> None:
    if isinstance(wanted, Background) and wanted.file:
        fill = _picture(edit, page.part, wanted, wanted.file)
    else:
        fill = fills.fill(edit.package, wanted)
    _replace(edit, page, xml.make(P.bgPr, None, fill, xml.make(A.effectLst)))
    shown = inheritance.background(edit.package, page.part)
    edit.confirm(shown is not None and shown.element is fill, "the page shows the background")


def clear(edit: Edit, page: Node) -> None:
    """A master has nothing to inherit from, so it goes back to its theme's."""
    usual = xml.fragment('<p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef>')
    _replace(edit, page, usual if page.kind == "master" else None)


def _replace(edit: Edit, page: Node, content: Element | None) -> None:
    holder = edit.steps.ensure(page.element, P.cSld)
    if content is None:
        edit.steps.drop(holder, P.bg)
    else:
        edit.steps.put(holder, xml.make(P.bg, None, content))


def _picture(edit: Edit, part: str, wanted: Background, file: File) -> Element:
    from docpatch.drawing import picture_files

    others = set(wanted.__struct_fields__) - {"file", "opacity"}
    if any(getattr(wanted, name) is not None for name in others):
        raise DocpatchError("INVALID_REQUEST", 'A background "file" goes only with "opacity".')
    picture = picture_files.load(edit, file)
    blip = xml.make(A.blip, {R.embed: picture_files.embed(edit, part, picture)})
    if wanted.opacity is not None:
        blip.append(xml.make(A.alphaModFix, {"amt": fills.percent(edit.package, wanted.opacity)}))
    width, height = geometry.slide_size(edit.package)
    excess = picture.aspect * height / width
    cut = fills.percent(edit.package, (1 - min(excess, 1 / excess)) / 2)
    crop = xml.make(A.srcRect, dict.fromkeys("lr" if excess > 1 else "tb", cut))
    stretch = xml.make(A.stretch, None, xml.make(A.fillRect))
    return xml.make(A.blipFill, {"dpi": "0", "rotWithShape": "1"}, blip, crop, stretch)
