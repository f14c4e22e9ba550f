"""What a slide still lacks: content for its placeholders, values for its fields, a title, alt text."""

from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import A, M, P
from docpatch.package.xml import Element
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import TEMPLATE_FIELD, Finding
from docpatch.slides.measure.drawn_page import DrawnShape
from docpatch.slides.objects import shapes


def findings(scene: Scene) -> Iterator[Finding]:
    titles = [item for item in scene.items if item.role == "title"]
    if not any(_has_text(title.element) for title in titles):
        where = titles[0].element if titles else scene.root
        message = (
            "The title is empty." if titles else "The slide has no title for outlines and screen readers."
        )
        yield Finding("missing_title", scene.part, where, message, None)
    for item in scene.own:
        if item.role == "body" and _is_empty(item.element):
            fix = {"op": "delete_shape", "target": item.element}
            yield scene.finding("empty_placeholder", item, "The placeholder is empty.", 0, fix)
        if fields := [field for text in _paragraphs(item.element) for field in TEMPLATE_FIELD.findall(text)]:
            message = f"Still to be filled in: {', '.join(dict.fromkeys(fields))}."
            yield scene.finding("leftover_field", item, message, len(fields))
        if (item.element.tag == P.pic or item.is_graphic) and not _is_described(item):
            yield scene.finding("missing_alt_text", item, "There is no alt text for those who cannot see it.")


def _paragraphs(shape: Element) -> Iterator[str]:
    for paragraph in shape.iter(A.p):
        yield "".join(text.text or "" for text in paragraph.iter(A.t, M.t))


def _has_text(shape: Element) -> bool:
    return any(text.strip() for text in _paragraphs(shape))


def _is_empty(shape: Element) -> bool:
    return shape.tag == P.sp and not _has_text(shape) and shape.find(f"{P.spPr}/{A.blipFill}") is None


def _is_described(item: DrawnShape) -> bool:
    """Whether a shape or its group has alt text, or is marked as decorative."""
    for shape in (item.element, *item.element.iterancestors(P.grpSp)):
        properties = shapes.properties(shape)
        if any(properties.get(name, "").strip() for name in ("descr", "title")):
            return True
        if xml.flag(xml.attribute(properties, ".//{*}decorative", "val")):
            return True
    return False
