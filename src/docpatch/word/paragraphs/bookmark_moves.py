"""A bookmark has no tag, so it follows its words when they move within their paragraph."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.stream import Marker
from docpatch.word.paragraphs import markers

Covered = dict[tuple[Element, Element], str]


def covered(paragraph: Paragraph) -> Covered:
    """The text between the two ends of each bookmark that lies in the paragraph."""
    found = [item for item in paragraph.stream.items if type(item) is Marker]
    ends = {own.element.get(W.id): own for own in found if own.element.tag == W.bookmarkEnd}
    return {
        (start.element, end.element): paragraph.text[start.start : end.start]
        for start in found
        if start.element.tag == W.bookmarkStart and (end := ends.get(start.element.get(W.id)))
    }


def follow(edit: Edit, paragraph: Paragraph, before: Covered) -> None:
    """A figure that turns up elsewhere may be another one, so only a bookmark left empty follows that."""
    text = paragraph.text
    for (start, end), now in covered(paragraph).items() if before else ():
        was = before.get((start, end), "")
        is_telling = not now.strip() or sum(map(str.isalpha, was)) > 3
        if was.strip() and was not in now and text.count(was) == 1 and is_telling:
            span = Span(paragraph, text.index(was), text.index(was) + len(was))
            with edit.steps.inline(paragraph.element, drops=[start, end]):
                for marker in (start, end):
                    xml.remove(marker)
            markers.put(edit, span, xml.clone(end), at_end=True)
            markers.put(edit, span, xml.clone(start), at_end=False)
