"""Hyperlinks on a deck's text and shapes."""

from urllib.parse import parse_qsl

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, R
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.links import Destination, links_in
from docpatch.text.paragraph import Span

_TO_SLIDE = "ppaction://hlinksldjump"
_JUMPS = {
    "next": "nextslide",
    "previous": "previousslide",
    "first": "firstslide",
    "last": "lastslide",
    "back": "lastslideviewed",
    "end_show": "endshow",
}
_BUTTONS = {
    "ForwardNext": "next",
    "BackPrevious": "previous",
    "Beginning": "first",
    "Home": "first",
    "End": "last",
    "Return": "back",
}


def usual_action(preset: str) -> str | None:
    """What PowerPoint makes a new action button do."""
    return _BUTTONS.get(preset.removeprefix("actionButton"))


def link(edit: Edit, span: Span, destination: Destination) -> None:
    unlink(edit, span)
    _write(edit, span, _click(edit, span.paragraph.part, destination))


def unlink(edit: Edit, span: Span) -> None:
    for linked in links_in(span).values():
        _write(edit, linked, None)


def link_object(edit: Edit, shape: Node, destination: Destination | None) -> bool:
    """Set or remove a shape's own link. Returns whether it had one."""
    properties = shapes.properties(shape.element)
    old = properties.find(A.hlinkClick)
    if old is not None and old.get("action", "").startswith(("ppaction://media", "ppaction://ole")):
        raise DocpatchError("UNSUPPORTED_OPERATION", "A click on that shape plays it, so it takes no link.")
    if destination is None:
        edit.steps.drop(properties, A.hlinkClick)
    else:
        edit.steps.put(properties, _click(edit, shape.part, destination))
    edit.confirm((properties.find(A.hlinkClick) is None) == (destination is None), "the shape has its link")
    return old is not None


def described(model: SlidesModel, part: str, click: Element) -> dict[str, object]:
    """A link as the hyperlinks view prints it."""
    relationship = model.package.relationship(part, click.get(R.id))
    name, _, query = click.get("action", "").removeprefix("ppaction://").partition("?")
    found: dict[str, object] = {"tooltip": click.get("tooltip")}
    if relationship is not None and relationship.target in model.parts("slide"):
        return found | {"to": model.page(relationship.target)}
    url = relationship.target if relationship is not None and relationship.external else None
    return found | {"url": url, "action": dict(parse_qsl(query)).get("jump", name)}


def _write(edit: Edit, span: Span, click: Element | None) -> None:
    paragraph = span.paragraph
    if not isinstance(paragraph, SlideParagraph) or paragraph.is_smartart:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "Text in a chart or SmartArt takes no link. Link its shape."
        )
    with paragraph.formatting(edit, span.start, span.end, "a:hlinkClick") as runs:
        for run in runs:
            order.drop(run.find(A.rPr), A.hlinkClick)
            if click is not None:
                order.insert(order.ensure(run, A.rPr), xml.clone(click))


def _click(edit: Edit, part: str, destination: Destination) -> Element:
    url, place, tooltip, action = destination
    if action:
        attributes = {R.id: "", "action": f"ppaction://hlinkshowjump?jump={_JUMPS[action]}"}
    elif place is None:
        attributes = {R.id: edit.steps.relate(part, "hyperlink", url or "", external=True)}
    elif place.kind == "slide":
        attributes = {R.id: edit.steps.relate(part, "slide", place.part), "action": _TO_SLIDE}
    else:
        raise DocpatchError("INVALID_REQUEST", 'In a deck, "to" is a slide, such as "s3".')
    return xml.make(A.hlinkClick, attributes | ({"tooltip": tooltip} if tooltip else {}))
