"""Finds the markup that holds a range of a paragraph's text, to put something around it or take it away."""

from collections.abc import Iterator

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.paragraph import Span
from docpatch.text.splice_plan import InFieldError
from docpatch.word.revisions import tracking


def edges(edit: Edit, span: Span) -> tuple[Element, Element]:
    """The first and last inline element of a span. Fields and controls lie inside or around it."""
    paragraph = span.paragraph
    runs = paragraph.isolate(edit, span.start, span.end)
    pieces = list(paragraph.pieces_in(span.start, span.end))
    outside = {e for p in paragraph.pieces if not span.start <= p.start < span.end for e in p.enclosures}
    inner = []
    for enclosure in dict.fromkeys(e for piece in pieces for e in piece.enclosures):
        if enclosure not in outside and enclosure.first is not None and enclosure.last is not None:
            inner.append(enclosure)
        elif enclosure.kind == "field":
            raise InFieldError(enclosure)
        elif not all(enclosure in piece.enclosures for piece in pieces):
            message = f"That text lies partly in a {enclosure.kind}. Take all of it or none."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
    first = next((e.first for e in pieces[0].enclosures if e in inner), None)
    last = next((e.last for e in pieces[-1].enclosures if e in inner), None)
    ends = [
        _whole(edit, runs[0] if first is None else first),
        _whole(edit, runs[-1] if last is None else last),
    ]
    return ends[0], ends[1]


def siblings(edit: Edit, first: Element, last: Element) -> list[Element]:
    """From one inline element to another, outside any revision.

    Wrappers that reach beyond them are divided, so call it within an `inline` step.
    """
    above_last = set(last.iterancestors())
    holder = next(e for e in first.iterancestors() if e in above_last and e.tag not in tracking.MARKS)
    for anchor, after in ((last, True), (first, False)):
        while anchor.getparent() is not holder:
            anchor = tracking.step_out(edit, anchor, after=after)
    start, end = (holder.index(_child_holding(holder, element)) for element in (first, last))
    return holder[start : end + 1]


def stretch(holder: Element, first: Element | None, last: Element | None) -> Iterator[Element]:
    """The largest elements from `first` to `last`, which lie in `holder` at any depth. None is its edge."""
    if first is not None and first is last:
        yield first
        return
    children = [child for child in xml.children(holder) if not xml.tag_of(child).endswith("Pr")]
    start = 0 if first is None else children.index(_child_holding(holder, first))
    end = len(children) - 1 if last is None else children.index(_child_holding(holder, last))
    for index, child in enumerate(children[start : end + 1], start):
        own = (first if index == start else None, last if index == end else None)
        if all(edge is None or edge is child for edge in own):
            yield child
        else:
            yield from stretch(child, *(None if edge is child else edge for edge in own))


def own_run(edit: Edit, leaf: Element) -> Element:
    """Divide a leaf's run so that one holds nothing else, and give that."""
    run = xml.parent_of(leaf)
    if all(child is leaf or child.tag == W.rPr for child in run):
        return run
    with edit.steps.divide(next(leaf.iterancestors(W.p), run)):
        tracking.step_out(edit, leaf, after=True)
        return tracking.step_out(edit, leaf, after=False)


def _whole(edit: Edit, element: Element) -> Element:
    if element.tag == W.fldChar:
        return own_run(edit, element)
    # The base text of a ruby lies in a run within a run.
    ruby = xml.ancestor(element, W.ruby, W.p)
    return xml.parent_of(ruby) if ruby is not None and ruby.tag == W.ruby else element


def _child_holding(holder: Element, element: Element) -> Element:
    return next(e for e in (element, *element.iterancestors()) if e.getparent() is holder)
