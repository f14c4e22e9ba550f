"""The paragraphs whose pages show a Word node, whichever story it is in."""

from collections.abc import Sequence
from typing import NamedTuple

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.namespaces import URIS, R, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node


class Paragraph(NamedTuple):
    part: str
    element: Element


class Span(NamedTuple):
    first: Paragraph
    last: Paragraph
    header: Element | None = None
    """For a header or footer: its reference in the section that the span covers."""


def span_of(package: Package, node: Node, address: str) -> Span:
    spans = [_span(package, end.part, end.element) for end in (node.each[0], node.each[-1])]
    if spans[0] is None or spans[1] is None:
        message = f"{address} is on no page: nothing in the body shows it. Name a paragraph or a page."
        raise DocpatchError("TARGET_NOT_FOUND", message)
    return spans[0]._replace(last=spans[1].last)


def sections(package: Package) -> dict[Element, Span]:
    """Each section's properties, with its paragraphs."""
    found = {}
    first = last = None
    for element in package.xml(package.main).iter(W.p, W.sectPr):
        if element.tag == W.p and xml.ancestor(element, W.p) is None:
            last = Paragraph(package.main, element)
            first = first or last
        elif element.tag == W.sectPr and last and xml.ancestor(element, W.sectPr, W.txbxContent) is None:
            found[element], first = Span(first or last, last), None
    return found


def neighbours(
    package: Package, paragraphs: Sequence[Paragraph], distances: Sequence[int]
) -> dict[Paragraph, list[Paragraph]]:
    """For each paragraph, those that stand so far after it in its story."""
    stories = {part: _outermost_paragraphs(package, part, package.xml(part)) for part in dict(paragraphs)}
    positions = {element: position for story in stories.values() for position, element in enumerate(story)}
    return {
        paragraph: [
            Paragraph(paragraph.part, stories[paragraph.part][position])
            for distance in distances
            if 0 <= (position := positions[paragraph.element] + distance) < len(stories[paragraph.part])
        ]
        for paragraph in paragraphs
    }


def pages_showing(span: Span, first: int, last: int, *, facing: bool) -> range:
    """All the span's pages; for a header or footer, the first that has it."""
    pages = range(min(first, last), max(first, last) + 1)
    if span.header is None:
        return pages
    has_title_page = is_on(xml.parent_of(span.header).find(W.titlePg))
    for page in pages:
        kind = (
            "first" if has_title_page and page == first else "even" if facing and page % 2 == 0 else "default"
        )
        if kind == span.header.get(W.type, "default"):
            return range(page, page + 1)
    return pages[:1]


def is_on(toggle: Element | None) -> bool:
    return toggle is not None and toggle.get(W.val) not in ("0", "false", "off")


def _span(package: Package, part: str, element: Element) -> Span | None:
    main = package.main
    if element.tag == W.sectPr:
        return sections(package).get(element)
    notes = [*package.related(main, "footnotes"), *package.related(main, "endnotes")]
    if part == main or part in notes:
        paragraphs = _outermost_paragraphs(package, part, element)
        return Span(Paragraph(part, paragraphs[0]), Paragraph(part, paragraphs[-1])) if paragraphs else None
    comment = element if element.tag == W.comment else xml.ancestor(element, W.comment)
    if comment is not None:
        for story in (main, *notes):
            for mark in package.xml(story).iter(W.commentRangeStart, W.commentReference):
                if mark.get(W.id) == comment.get(W.id):
                    return _span(package, story, mark)
        return None
    for user, name in relationships.ids_in(package.xml(main)):
        if package.target(main, user.get(name)) == part:
            if user.tag not in (W.headerReference, W.footerReference):
                return _span(package, main, user)
            if name == R.id and (section := sections(package).get(xml.parent_of(user))):
                return section._replace(header=user)
    return None


def _outermost_paragraphs(package: Package, part: str, element: Element) -> list[Element]:
    """A text box is on the page of the paragraph that it is anchored to."""
    if around := [*element.iterancestors(W.p)]:
        return around[-1:]
    if inside := [p for p in element.iter(W.p) if xml.ancestor(p, W.p) is None]:
        return inside
    package.xml(part)  # A marker between blocks: its neighbours have to be loaded.
    beside = element.xpath("following::w:p[1] | preceding::w:p[1]", namespaces={"w": URIS["w"]})
    return _outermost_paragraphs(package, part, beside[-1]) if beside else []
