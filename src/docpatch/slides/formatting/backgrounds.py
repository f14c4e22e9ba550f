"""The background of a slide, layout or master."""

from docpatch.drawing import colors
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import effects, inheritance
from docpatch.slides.formatting.effects import Texture
from docpatch.slides.objects import geometry

_NAMES = {A.gradFill: "gradient", A.blipFill: "picture", A.pattFill: "pattern", A.noFill: "none"}


def printed(package: Package, part: str) -> str | None:
    """The colour that the page shows, or the kind of fill."""
    found = inheritance.background(package, part)
    if found is None or found.element.tag in _NAMES:
        return found and _NAMES[xml.tag_of(found.element)]
    return colors.printed(
        found.element if found.style_color is None else found.style_color, theme_of(package, part)
    )


def write(edit: Edit, page: Node, wanted: str | Texture) -> None:
    fill = effects.fill(edit, page.part, wanted, geometry.slide_size(edit.package))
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
