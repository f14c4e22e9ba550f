"""Finds where a deck may hold some text, without parsing the parts that cannot."""

import re
from collections.abc import Iterator

from docpatch.package.namespaces import A, M, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.text.needle import UNSEEN, Needle
from docpatch.text.paragraph import Paragraph

_TEXTS = re.compile(rb"[:<](?:t|v)(?:\s[^<>]*)?>([^<]+)")
_SHOWN_ON_SLIDES = ("footer", "date", "header")


def paragraphs_for(model: SlidesModel, needle: Needle) -> Iterator[Paragraph]:
    package = model.package
    for part in model.parts("slide"):
        holders = [part, *package.related(part, "notesSlide"), *package.related(part, "diagramData")]
        if any(_may_hold(package, holder, needle) for holder in holders):
            slide = model.page(part)
            nodes = [node for node in model.shapes(slide) if _shape_may_hold(node.element, needle)]
            yield from (span.paragraph for node in (*nodes, model.notes(slide)) for span in model.spans(node))


def texts_aside(model: SlidesModel, needle: Needle) -> Iterator[tuple[Node, str]]:
    package = model.package
    for part in model.parts("slide"):
        if any(_may_hold(package, chart, needle) for chart in package.related(part, "chart")):
            charts = [node for node in model.shapes(model.page(part)) if shapes.kind(node.element) == "chart"]
            yield from ((node, model.text(node)) for node in charts)
        if package.related(part, "comments"):
            comments = model.children(model.page(part), "comment")
            yield from ((node, model.text(node)) for node in comments)
    for part in (*model.parts("layout"), *model.parts("master")):
        for node in model.shapes(model.page(part)) if _may_hold(package, part, needle) else ():
            is_prompt = (
                shapes.placeholder(node.element) is not None
                and shapes.role(node.element) not in _SHOWN_ON_SLIDES
            )
            if node.element.tag != P.grpSp and not is_prompt:
                yield from ((model.holder(span.paragraph), span.text) for span in model.spans(node))


def _shape_may_hold(shape: Element, needle: Needle) -> bool:
    """A group's members count apart, and so does a chart's text."""
    if shape.tag != P.sp:
        return shape.tag != P.grpSp and shapes.kind(shape) != "chart"
    text = "".join([leaf.text or "" for leaf in shape.iter(A.t, M.t)])
    return any(map(text.__contains__, (needle.fragment, *UNSEEN)))


def _may_hold(package: Package, part: str, needle: Needle) -> bool:
    if package.is_parsed(part) or not needle.fragment:
        return True
    data = package.markup(part)
    at = data.find(needle.fragment.encode())
    if at > 0 and data.rfind(b">", 0, at) > data.rfind(b"<", 0, at):
        return True  # It stands whole and outside a tag, so the text need not be joined.
    text = b"".join(_TEXTS.findall(data))
    return any(own.encode() in text for own in (needle.fragment, *UNSEEN)) or b"&#" in data or b"<!" in data
