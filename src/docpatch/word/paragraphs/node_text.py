"""Where the text of each kind of Word node lies, and where a paragraph beside it goes."""

import re
from itertools import islice

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W14, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Paragraph, Span
from docpatch.word import anchors
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.paragraph import WordParagraph
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph, ends_section, place_block
from docpatch.word.stories import EMPTY_SECTION, KINDS, WHOLE_SECTION
from docpatch.word.table import grid

_MANY_PARAGRAPHS = 200
_LISTINGS = r"^\s*(TOC|TOA|INDEX|BIBLIOGRAPHY)\b|ADDIN .*(BIBL|REFLIST|Bibliography)"
_SINGLE_VALUE = (W.text, W.date, W.dropDownList, W.comboBox, W.picture, W14.checkbox, W.dataBinding)


def spans(model: WordModel, node: Node) -> list[Span]:
    element = node.element
    if node.kind == "paragraph":
        return [Span.whole(WordParagraph(model, node.part, element))]
    if node.members:
        return _shown([span for member in node.members for span in spans(model, member)])
    if node.kind == "bookmark":
        end = anchors.bookmark_end(model, element)
        found = anchors.spans_between(model, element, element if end is None else end)
        is_empty = len(found) == 1 and not found[0].text and xml.parent_of(element).tag == W.p
        return [found[0]._replace(within=element)] if is_empty and not found[0].paragraph.text else found
    if node.kind == "control" and (holder := inline_holder(element)) is not None:
        return [_inline_span(Span.whole(WordParagraph(model, node.part, holder)), element)]
    if kind := model.kind(node.kind):
        return kind.spans(model, node)
    paragraphs = model.body.paragraphs() if node.kind == "body" else reader.paragraphs_in(element)
    return _shown([Span.whole(WordParagraph(model, node.part, paragraph)) for paragraph in paragraphs])


def of_long_block(model: WordModel, node: Node) -> str | None:
    """The text of a long table or control, from what its story knows. None where paragraphs must be read."""
    element = node.element
    if node.kind not in ("table", "row", "cell", "control") or node.members:
        return None
    if next(islice(element.iter(W.p), _MANY_PARAGRAPHS, None), None) is None:
        return None
    has_joins = any(xml.parent_of(own).tag == W.rPr for own in element.iter(*reader.REMOVED))
    if has_joins or xml.ancestor(element, W.p) is not None or xml.ancestor(element, W.body) is None:
        return None
    paragraphs = [] if xml.in_fallback(element) else reader.paragraphs_in(element)
    if len(paragraphs) < _MANY_PARAGRAPHS:
        return None
    first = model.body.index(paragraphs[0])
    return "\n".join(model.body.texts[first : first + len(paragraphs)])


def writable_spans(model: WordModel, node: Node) -> list[Span]:
    if node.kind == "cell" and grid.continues_above(node.element):
        message = f"{model.path(node)} is merged with the cell above it. Address the top cell of the merge."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    found = spans(model, node)
    if node.kind == "cell":
        own = [span for span in found if xml.ancestor(span.paragraph.element, W.tc) is node.element]
        if len(own) < len(found):
            message = f"{model.path(node)} holds a table. Address its paragraphs or the inner cells instead."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
    if not found:
        raise DocpatchError("UNSUPPORTED_OPERATION", f"{model.path(node)} has no text of its own to edit.")
    _require_live_row(model, node, found[0].paragraph.element)
    return found


def _require_live_row(model: WordModel, node: Node, paragraph: Element) -> None:
    if reader.is_row_deleted(paragraph):
        message = (
            f"{model.path(node)} is in a row whose deletion is tracked. Reject that first, or add a row."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")


def inline_holder(element: Element) -> Element | None:
    """The paragraph of its own story that an element lies in."""
    holder = xml.ancestor(element, W.p, *KINDS)
    return holder if holder is not None and holder.tag == W.p else None


def add_paragraph(
    edit: Edit,
    model: WordModel,
    anchor: Node,
    previous: Paragraph | None,
    *,
    after: bool,
    style: str | None,
    peer: Element | None = None,
) -> Paragraph:
    """It is formatted like `peer`, if that is given."""
    fill_if_bare(edit, anchor)
    is_past_break = anchor.detail == EMPTY_SECTION
    like, beside = edge(model, anchor, after=(after := after or is_past_break))
    if peer is not None:
        element = WordParagraph(model, anchor.part, peer).blank_like(edit, None, after=False)
    elif like is not None:
        element = WordParagraph(model, anchor.part, like).blank_like(edit, style, after=after)
    else:
        element = blank_paragraph(None if style is None else model.style_id(edit, style))
    if after:
        beside = in_turn(edit, anchor, beside if previous is None else previous.element, element)
    elif previous is not None:
        beside, after = previous.element, True
    place_block(edit, element, beside, after=after, in_section=not is_past_break)
    return WordParagraph(model, anchor.part, element)


def in_turn(edit: Edit, anchor: Node, beside: Element, new: Element) -> Element:
    """The block that `new` follows, so that paragraphs and tables put after one anchor keep patch order."""
    latest = word_state(edit).latest_blocks
    earlier, latest[anchor] = latest.get(anchor), new
    is_next = earlier is not None and W.tbl in (earlier.tag, new.tag) and earlier.getparent() is not None
    return earlier if earlier is not None and is_next else beside


def fill_if_bare(edit: Edit, node: Node) -> None:
    """Some programs write a header or footer with no paragraph. Word shows it with an empty one."""
    if node.kind in ("header", "footer") and next(node.element.iter(W.p, W.altChunk), None) is None:
        with edit.steps.supporting():
            edit.steps.insert(blank_paragraph(), into=node.element)


def body_edge(edit: Edit, model: WordModel, *, after: bool) -> Element:
    """The last or first block of the body, which is given one if it has none."""
    for child in model.body.root.iterchildren("*", reversed=after):
        block = edit.package.body.loaded(child)
        if block.tag in reader.BLOCKS:
            return block
    root = model.body.root
    return edit.steps.insert(blank_paragraph(), before=next(xml.children(root), None), into=root)


def edge(model: WordModel, anchor: Node, *, after: bool) -> tuple[Element | None, Element]:
    """The paragraph whose formatting a new one takes, if any, and the block that it stands beside."""
    element = anchor.element
    if anchor.kind in ("table", "imported"):
        return None, element
    found = spans(model, anchor) if anchor.kind != "row" else []
    if not found or found[0].paragraph.element.tag != W.p:
        message = f"A paragraph cannot stand beside {model.path(anchor)}. Address a paragraph or a table."
        raise DocpatchError("INVALID_REQUEST", message)
    paragraph = found[-1 if after else 0].paragraph.element
    if anchor.kind == "heading":
        if after and len(found) > 1 and not found[-1].text and ends_section(paragraph):
            paragraph = found[-2].paragraph.element  # What follows that break belongs to the next heading.
        level = (
            model.body.root if anchor.detail == WHOLE_SECTION else xml.parent_of(found[0].paragraph.element)
        )
        block = next(
            (e for e in (paragraph, *paragraph.iterancestors()) if e.getparent() is level), paragraph
        )
        return None if xml.ancestor(paragraph, W.tbl) is block else paragraph, block
    _require_live_row(model, anchor, paragraph)
    if after and (end := _end_of_listing(model, paragraph)) is not None:
        return None, end
    if anchor.kind == "control" and inline_holder(element) is None and _is_block(element):
        return paragraph, element
    block = paragraph
    while (control := _single_value_control(block)) is not None:
        block = control
    return paragraph, block


def _end_of_listing(model: WordModel, paragraph: Element) -> Element | None:
    """The last block of a table of contents, index or bibliography that a paragraph is part of.

    Whatever stood inside it would be lost at its next update.
    """
    opening = model.open_fields(paragraph)
    still_open = reader.fields_after(opening, paragraph)
    if not any(re.search(_LISTINGS, instruction) for instruction, _ in (*opening[:1], *still_open[:1])):
        return None
    story, last = model.story_of(paragraph), paragraph
    for index in range(story.index(paragraph) + 1, len(story)):
        if not still_open:
            break
        still_open = reader.fields_after(still_open, last := story.paragraph(index))
    if still_open:
        return None
    control = xml.parent_of(last).getparent()
    is_its_own = control is not None and control.tag == W.sdt and reader.paragraphs_in(control)[-1] is last
    return control if is_its_own else last


def _single_value_control(block: Element) -> Element | None:
    """The control around a block, if it holds one value and so can take no second paragraph."""
    control = xml.parent_of(block).getparent()
    if control is None or control.tag != W.sdt or not _is_block(control):
        return None
    return control if holds_one_value(control) else None


def holds_one_value(control: Element) -> bool:
    return any(control.find(f"{W.sdtPr}/{kind}") is not None for kind in _SINGLE_VALUE)


def _is_block(control: Element) -> bool:
    holder = xml.ancestor(control, W.tbl, W.tr, W.tc, *KINDS)
    return holder is not None and holder.tag not in (W.tbl, W.tr)


def _shown(found: list[Span]) -> list[Span]:
    """Leave out paragraphs whose deletion is tracked, and those that only end the text before them."""
    shown: list[Span] = []
    is_open = False
    for span in found:
        runs_on = reader.is_mark_deleted(span.paragraph.element)
        only_ends = (
            is_open
            and not shown[-1].paragraph.ending(span.paragraph)
            and not reader.shows_anything(span.paragraph.element)
        )
        if span.text or not (runs_on or only_ends):
            shown.append(span)
        is_open = runs_on and (is_open or bool(span.text))
    return shown or found[-1:]


def _inline_span(whole: Span, wrapper: Element) -> Span:
    leaves = set(wrapper.iter())
    start = anchors.offset_of(whole, wrapper, 0)
    length = sum(len(piece.text) for piece in whole.paragraph.pieces if piece.element in leaves)
    return Span(whole.paragraph, start, start + length, wrapper)
