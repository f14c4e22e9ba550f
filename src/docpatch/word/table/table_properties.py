"""Writes the properties of a Word table, row or cell, and makes new cells."""

from collections.abc import Iterator
from contextlib import contextmanager

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_TWIP
from docpatch.text.paragraph import Span
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.paragraphs.paragraph import WordParagraph
from docpatch.word.revisions import tracking
from docpatch.word.table import grid

CELL_MARGINS_EMU = 2 * 108 * EMU_PER_TWIP
"""What Word leaves at the two sides of a cell by default."""

_PROPERTIES = {W.tbl: W.tblPr, W.tr: W.trPr, W.tc: W.tcPr}
# A place in the table, a revision or a link to other cells is not formatting.
_NOT_FORMATTING = (W.cnfStyle, W.hMerge, W.vMerge, W.headers, W.cellIns, W.cellDel, W.cellMerge)
_LONGEST_TWIPS = 31680


@contextmanager
def changing(edit: Edit, holder: Element, *paths: str) -> Iterator[Element]:
    """Gives the properties of a table, row or cell, of which those at `paths` may change. Tracks the change."""
    name = _PROPERTIES[xml.tag_of(holder)]
    with edit.steps.properties(holder, *(f"{name}/{path}" for path in (*paths, name + "Change"))):
        had = holder.find(name) is not None
        properties = order.ensure(holder, name)
        with tracking.changing(edit, properties):
            yield properties
        if not had and not len(properties):
            holder.remove(properties)


def put_count(properties: Element, tag: str, count: int, default: int) -> None:
    order.drop(properties, tag)
    if count != default:
        order.insert(properties, xml.make(tag, {W.val: str(count)}))


def set_span(edit: Edit, cell: Element, span: int) -> None:
    with changing(edit, cell, W.gridSpan) as properties:
        put_count(properties, W.gridSpan, span, 1)


def put_merge(properties: Element, place: int, count: int) -> None:
    """Make a cell the one at `place`, from 0, among `count` that are merged vertically."""
    order.drop(properties, W.vMerge)
    if count > 1:
        order.insert(properties, xml.make(W.vMerge, None if place else {W.val: "restart"}))


def set_merge(edit: Edit, cell: Element, place: int, count: int) -> None:
    with changing(edit, cell, W.vMerge) as properties:
        put_merge(properties, place, count)


def in_twips(length_emu: int) -> str:
    """Also in Strict files: the Open XML SDK accepts no unit on a table's widths."""
    return str(round(length_emu / EMU_PER_TWIP))


def require_possible(length_emu: int) -> None:
    if length_emu > _LONGEST_TWIPS * EMU_PER_TWIP:
        raise DocpatchError(
            "INVALID_REQUEST", "Word allows no table wider, and no row higher, than 22 inches."
        )


def width(tag: str, length_emu: int) -> Element:
    return xml.make(tag, {W.w: in_twips(length_emu), W.type: "dxa"})


def share(tag: str, fraction: float) -> Element:
    return xml.make(tag, {W.w: str(round(fraction * 5000)), W.type: "pct"})


def side_name(edit: Edit, side: str) -> str:
    return {"left": "start", "right": "end"}.get(side, side) if edit.package.is_strict else side


def cell_like(edit: Edit, part: str, like: Element) -> Element:
    """An empty cell with another's span and formatting, and none of its ids, bookmarks, controls or revisions."""
    cell = xml.make(W.tc)
    if (properties := like.find(W.tcPr)) is not None:
        cell.append(copy := tracking.recordable(properties))
        order.drop(copy, *_NOT_FORMATTING)
    cell.append(_paragraph_like(edit, word_model(edit), part, like))
    return cell


def _paragraph_like(edit: Edit, model: WordModel, part: str, cell: Element) -> Element:
    own = [
        WordParagraph(model, part, span.paragraph.element)
        for span in own_spans(model, Node("cell", part, cell))
    ]
    like = next((paragraph for paragraph in own if paragraph.text), own[0] if own else None)
    if like is None:
        return xml.make(W.p)
    paragraph = like.blank_like(edit, None, after=False)
    order.drop(paragraph.find(W.pPr), W.cnfStyle)
    run, usual = paragraph.find(W.r), like.usual_run()
    if run is None or usual is None:
        return paragraph
    if any(sdt.find(f"{W.sdtPr}/{W.showingPlcHdr}") is not None for sdt in usual.iterancestors(W.sdt)):
        paragraph.remove(run)  # A prompt's grey is not the formatting of the text.
    elif paragraph.find(f"{W.pPr}/{W.numPr}") is None:
        # What is typed into an empty cell takes the formatting of its mark. In a list, that is the label's.
        paragraph.remove(run)
        order.drop(paragraph.find(W.pPr), W.rPr)
        for properties in run.findall(W.rPr):
            order.insert(order.ensure(paragraph, W.pPr), properties)
    return paragraph


def own_spans(model: WordModel, cell: Node) -> list[Span]:
    """Without those of nested tables."""
    return [span for span in model.spans(cell) if xml.ancestor(span.paragraph.element, W.tc) is cell.element]


def outermost(element: Element, *, before: bool = True, after: bool = True) -> Element:
    """A row or cell, or the widest control around it that holds no other on the given sides."""
    own = element
    while (parent := xml.parent_of(element)).tag in grid.WRAPPERS:
        kin = (xml.tag_of(own), W.sdt, W.customXml)
        sides = [side for side, wanted in ((True, before), (False, after)) if wanted]
        if any(next(element.itersiblings(*kin, preceding=side), None) is not None for side in sides):
            break
        element = parent
    return element


def with_controls(going: list[Element]) -> list[Element]:
    """Rows or cells to remove, with each control in their place that would be left empty."""
    found, all_going = {}, set(going)
    for own in going:
        element = own
        while (parent := xml.parent_of(element)).tag in grid.WRAPPERS:
            if not all_going.issuperset(grid.through_wrappers(parent, xml.tag_of(own))):
                break
            element = parent
        found[element] = True
    return list(found)


def place(edit: Edit, new: list[Element], beside: Element, *, after: bool) -> None:
    """Insert empty tables, rows or cells. Their rows and paragraphs get ids, and are tracked as inserted."""
    for element in [inner for each in new for inner in each.iter(W.tr, W.p)]:
        word_state(edit).ids.stamp(element, near=beside)
        if edit.author is not None:
            marked = order.ensure(element, *([W.trPr] if element.tag == W.tr else [W.pPr, W.rPr]))
            order.put(marked, tracking.revision(edit, W.ins))
    edit.steps.insert(new, after=beside) if after else edit.steps.insert(new, before=beside)


def place_cell(edit: Edit, cell: Element, beside: Element, *, after: bool) -> None:
    place(edit, [cell], outermost(beside, before=not after, after=after), after=after)
