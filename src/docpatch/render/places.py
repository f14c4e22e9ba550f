"""Finds the body paragraphs whose pages show a Word node, whichever story the node is in."""

from collections.abc import Sequence
from typing import NamedTuple

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.namespaces import URIS, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word.paragraphs import reader

_REFERENCES = {W.footnote: (W.footnoteReference,), W.comment: (W.commentRangeStart, W.commentReference)}


class Span(NamedTuple):
    first: Element
    last: Element
    header: Element | None = None
    """For a header or footer: its reference in the section that the span covers."""
    endnote: str | None = None
    """For an endnote, which follows the span: its text."""


def span_of(package: Package, node: Node, address: str) -> Span:
    first, last = (_span(package, end.part, end.element) for end in (node.each[0], node.each[-1]))
    if first is None or last is None:
        message = f"{address} is on no page: nothing in the body shows it. Name a paragraph or a page."
        raise DocpatchError("TARGET_NOT_FOUND", message)
    return first._replace(last=last.last)


def body_paragraphs(package: Package) -> list[Element]:
    return _outermost_paragraphs(package, package.xml(package.main))


def sections(package: Package) -> dict[Element, Span]:
    """Each section's properties, with its paragraphs."""
    found = {}
    first = last = None
    for element in package.xml(package.main).iter(W.p, W.sectPr):
        if element.tag == W.p and xml.ancestor(element, W.p) is None:
            first, last = element if first is None else first, element
        elif element.tag == W.sectPr and last is not None and xml.ancestor(element, W.sectPr) is None:
            found[element], first = Span(last if first is None else first, last), None
    return found


def neighbours(
    package: Package, paragraphs: Sequence[Element], distances: Sequence[int]
) -> dict[Element, list[Element]]:
    """For each paragraph, those that stand so far after it."""
    body = dict(enumerate(body_paragraphs(package)))
    positions = {paragraph: position for position, paragraph in body.items()}
    return {
        paragraph: [body[near] for distance in distances if (near := positions[paragraph] + distance) in body]
        for paragraph in paragraphs
    }


def header_page(reference: Element, pages: range, *, facing: bool) -> int:
    """The first of a section's pages that has this header or footer."""
    has_title_page = reader.is_on(xml.parent_of(reference).find(W.titlePg))

    def kind(page: int) -> str:
        if has_title_page and page == pages[0]:
            return "first"
        return "even" if facing and page % 2 == 0 else "default"

    return next((page for page in pages if kind(page) == reference.get(W.type, "default")), pages[0])


def _span(package: Package, part: str, element: Element) -> Span | None:
    if element.tag == W.sectPr:
        return sections(package).get(element)
    if part == package.main:
        paragraphs = _outermost_paragraphs(package, element)
        return Span(paragraphs[0], paragraphs[-1]) if paragraphs else None
    for owner in (element, *element.iterancestors()):
        if owner.tag == W.endnote and (body := body_paragraphs(package)):
            return Span(body[-1], body[-1], endnote="".join(t.text or "" for t in element.iter(W.t)))
        if owner.tag in _REFERENCES:
            return _referring(package, _REFERENCES[owner.tag], owner.get(W.id))
    for user, name in relationships.ids_in(package.xml(package.main)):
        if package.target(package.main, user.get(name)) == part:
            if user.tag not in (W.headerReference, W.footerReference):
                return _span(package, package.main, user)
            if section := sections(package).get(xml.parent_of(user)):
                return section._replace(header=user)
    return None


def _referring(package: Package, tags: Sequence[str], id_: str | None) -> Span | None:
    main = package.main
    for story in (main, *package.related(main, "footnotes"), *package.related(main, "endnotes")):
        for reference in package.xml(story).iter(*tags):
            if reference.get(W.id) == id_ and (story == main or reference.tag != W.footnoteReference):
                return _span(package, story, reference)
    return None


def _outermost_paragraphs(package: Package, element: Element) -> list[Element]:
    """The paragraphs outside text boxes, since a text box is on the page of the paragraph that anchors it."""
    if around := [*element.iterancestors(W.p)]:
        return around[-1:]
    if inside := [p for p in element.iter(W.p) if xml.ancestor(p, W.p) is None]:
        return inside
    package.xml(package.main)  # A marker between blocks: its neighbours have to be loaded.
    beside = element.xpath("following::w:p[1] | preceding::w:p[1]", namespaces={"w": URIS["w"]})
    return _outermost_paragraphs(package, beside[-1]) if beside else []
