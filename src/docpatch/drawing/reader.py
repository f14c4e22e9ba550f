"""Reads the paragraphs of shapes, tables and charts as a stream."""

from docpatch.package.namespaces import SYMBOL_FONTS, A, R
from docpatch.package.xml import Element
from docpatch.text.stream import Edge, Enclosure, Item, Marker, ParagraphMark, Piece, Stream, formatting

_RUNS = (A.r, A.fld, A.br)


def read(*paragraphs: Element, newline: str = " ") -> Stream:
    """The stream of paragraphs that follow one another. A run without text is a marker.

    A newline that is stored within a run's text ends no paragraph, and reads as `newline`.
    """
    items: list[Item] = []
    offset = 0
    for paragraph in paragraphs:
        properties = mark = link = link_id = None
        for child in paragraph.iterchildren("*"):
            tag = child.tag
            if tag == A.fld:
                items.append(Edge(offset, child, is_opening=True))
            if text := characters(child, newline):
                own = formatting(child)
                if own is None or (click := next(own.iterchildren(A.hlinkClick), None)) is None:
                    link = None
                elif link is None or click.get(R.id) != link_id:
                    link, link_id = Enclosure("link", child, child), click.get(R.id)
                else:
                    link.last = child
                enclosures: tuple[Enclosure, ...] = (link,) if link else ()
                if tag == A.fld and (type_ := child.get("type")):
                    enclosures += (Enclosure("field", child, child, type_),)
                items.append(Piece(offset, text, child, child, enclosures))
                offset += len(text)
            elif tag == A.pPr:
                properties = child if properties is None else properties
            elif tag == A.endParaRPr:
                mark = child
            else:
                items.append(Marker(offset, child, child if tag in _RUNS else None))
            if tag == A.fld:
                items.append(Edge(offset, child, is_opening=False))
        items.append(
            ParagraphMark(offset, "" if paragraph is paragraphs[-1] else "\n", paragraph, properties, mark)
        )
        offset += 1
    return Stream(items)


def text_of(paragraph: Element) -> str:
    return "".join(map(characters, paragraph))


def characters(child: Element, newline: str = " ") -> str:
    """The text of a paragraph's child."""
    if child.tag in (A.r, A.fld):
        text = (child.findtext(A.t) or "").replace("\n", newline).replace("\r", " ")
        for font in reversed(symbol_fonts(child)):
            from docpatch.package import symbols

            text = symbols.decoded(text, font.get("typeface", ""), only_private=font.tag == A.sym)
        return text
    return "\v" if child.tag == A.br else ""


def symbol_fonts(holder: Element) -> list[Element]:
    """In a run or its properties: `a:latin`, which serves all its text, and `a:sym`, for private codes."""
    return [font for font in holder.iter(A.latin, A.sym) if font.get("typeface") in SYMBOL_FONTS]
