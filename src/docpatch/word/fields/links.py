"""Hyperlinks on a Word document's text and pictures."""

import re

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.fields import arguments, quoted
from docpatch.package.namespaces import WP, A, R, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.format_settings import Settings
from docpatch.text.links import Destination, links_in
from docpatch.text.paragraph import Span
from docpatch.text.stream import Enclosure
from docpatch.word.fields import field_codes
from docpatch.word.fields.destinations import bookmark_at
from docpatch.word.fields.field_writer import fields_of, unlink_fields
from docpatch.word.formatting import direct_format
from docpatch.word.ids import REVISIONS
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.paragraphs import block_deletion, extents, reader
from docpatch.word.paragraphs.paragraph import WordParagraph
from docpatch.word.revisions import tracked_blocks, tracking

_LINK_STYLES = ("hyperlink", "followedhyperlink", "internet link")
_USUAL_COLOR = "0563C1"


def link(edit: Edit, span: Span, destination: Destination) -> None:
    model, paragraph = word_model(edit), _paragraph(span)
    for linked in links_in(span).values():  # As in Word, a link that is touched is replaced whole.
        span = span._replace(start=min(span.start, linked.start), end=max(span.end, linked.end))
    _dissolve(edit, span)
    url, place, tooltip, _ = destination
    anchor = None if place is None else bookmark_at(edit, model, place).get(W.name, "")
    for piece in list(paragraph.pieces_in(span.start, span.end)):
        start, end = max(piece.start, span.start), min(piece.end, span.end)
        direct_format.write_runs(edit, paragraph, start, end, _link_formatting(model, piece.run))
    adds = (W.hyperlink,) if edit.author is None else field_codes.MARKERS
    with edit.steps.inline(paragraph.element, *adds):
        first, last = extents.edges(edit, span)
        if edit.author is not None:
            # A w:hyperlink cannot be tracked, but the markers of a field can.
            switches = (("", url), ("\\l ", anchor), ("\\o ", tooltip))
            code = " ".join(switch + quoted(text) for switch, text in switches if text)
            field_codes.enclose(edit, first, last, f"HYPERLINK {code}")
            return
        id_ = url and edit.steps.relate(paragraph.part, "hyperlink", url, external=True)
        attributes = {R.id: id_, W.anchor: anchor, W.tooltip: tooltip, W.history: "1"}
        content = extents.siblings(edit, first, last)
        content[0].addprevious(wrapper := xml.make(W.hyperlink, {n: v for n, v in attributes.items() if v}))
        wrapper.extend(content)


def unlink(edit: Edit, span: Span) -> None:
    model, paragraph = word_model(edit), _paragraph(span)
    linked = list(links_in(span).values())
    _dissolve(edit, span)
    for piece in [piece for own in linked for piece in paragraph.pieces_in(own.start, own.end)]:
        if settings := _plain_formatting(model, piece.run):
            direct_format.write_runs(edit, paragraph, piece.start, piece.end, settings)


def link_object(edit: Edit, picture: Node, destination: Destination | None) -> bool:
    """Set or remove a picture's link. Returns whether it had one."""
    frame = xml.ancestor(picture.element, WP.inline, WP.anchor)
    properties = None if frame is None else frame.find(WP.docPr)
    if properties is None:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "That picture is in an old form (VML) that takes no link here."
        )
    tracking.require_direct(edit, "a picture's link")
    holders = [properties, *picture.element.iter("{*}cNvPr")]
    had_link = any(holder.find(A.hlinkClick) is not None for holder in holders)
    for holder in holders:
        edit.steps.drop(holder, A.hlinkClick)
    if destination is not None:
        url, place, tooltip, _ = destination
        target = url if place is None else f"#{bookmark_at(edit, word_model(edit), place).get(W.name)}"
        id_ = edit.steps.relate(picture.part, "hyperlink", target or "", external=True)
        edit.steps.put(
            properties, xml.make(A.hlinkClick, {R.id: id_} | ({"tooltip": tooltip} if tooltip else {}))
        )
    edit.confirm((properties.find(A.hlinkClick) is None) == (destination is None), "the picture has its link")
    return had_link


def described(model: WordModel, part: str, link: Element | str) -> dict[str, str | None]:
    """A `w:hyperlink`, an `a:hlinkClick` or a field's code, as the hyperlinks view prints it."""
    if isinstance(link, str):
        switches = arguments(link)
        url, anchor, tooltip = (switches.get(switch) for switch in ("", "\\l", "\\o"))
    else:
        relationship = model.package.relationship(part, link.get(R.id))
        url, anchor = relationship.target if relationship else None, link.get(W.anchor)
        tooltip = link.get(W.tooltip) or link.get("tooltip")
    address = (url or "") + (f"#{anchor}" if anchor else "")
    place = re.fullmatch("#(.*)", address)
    return {"url": None if place else address, "to": place and f"bm:{place[1]}", "tooltip": tooltip}


def _paragraph(span: Span) -> WordParagraph:
    if not isinstance(span.paragraph, WordParagraph):
        raise DocpatchError("UNSUPPORTED_OPERATION", "Text in a chart takes no link.")
    return span.paragraph


def _dissolve(edit: Edit, span: Span) -> None:
    """Take away the links that a span touches, and leave their text as it is formatted."""
    paragraph = _paragraph(span)
    for enclosure in links_in(span):
        wrapper = enclosure.first
        if wrapper is None or enclosure.last is None or wrapper.tag != W.hyperlink:
            _unfield(edit, paragraph, enclosure)
        elif edit.author is not None:
            _retype(edit, paragraph, wrapper)
        else:
            edit.steps.unwrap(wrapper)


def _unfield(edit: Edit, paragraph: WordParagraph, link: Enclosure) -> None:
    model, holders = paragraph.model, (link.first, link.last)
    fields = fields_of(model.story_of(paragraph.element))
    found = [f for f in fields if any(own is not None and own in holders for own in (f.begin, f.end))]
    if not found:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "That link crosses paragraphs. Address its first or last one."
        )
    unlink_fields(edit, model, found)


def _retype(edit: Edit, paragraph: WordParagraph, wrapper: Element) -> None:
    """A `w:hyperlink` goes with its text, so under tracking that is deleted and typed again after it."""
    for simple in tracked_blocks.inside(wrapper, W.fldSimple):
        field_codes.expand(edit, simple)
    runs = [
        run
        for run in reader.own(wrapper, W.r)
        if not reader.is_removed(run) and xml.parent_of(run).tag not in (W.rt, W.rubyBase)
    ]
    copies = [xml.clone(run) for run in runs]
    references = (*reader.NOTE_REFERENCES, W.commentReference)
    for copy in copies:
        order.drop(copy, *references)
        order.drop(copy.find(W.rPr), *REVISIONS)
        word_state(edit).ids.renew(copy)
    leaves = [leaf for run in runs for leaf in run.iterchildren(*references)]
    with edit.steps.divide(paragraph.element):
        anchor = tracking.step_out_of_marks(edit, wrapper)
    edit.steps.insert(tracking.as_inserted(edit, copies), after=anchor, copy_of=runs)
    with edit.steps.divide(paragraph.element):
        staying = {extents.own_run(edit, leaf) for leaf in leaves}
    block_deletion.delete(
        edit, paragraph.model, [run for run in reader.own(wrapper, W.r) if run not in staying]
    )


def _link_formatting(model: WordModel, run: Element) -> Settings:
    style = model.styles.name(reader.value(run, W.rPr, W.rStyle)).casefold()
    if style and style not in _LINK_STYLES:  # A run has one character style, and this one may make it bold.
        return {"underline": True, "color": _USUAL_COLOR}
    return {"character_style": "Hyperlink"}


def _plain_formatting(model: WordModel, run: Element) -> Settings:
    if model.styles.name(reader.value(run, W.rPr, W.rStyle)).casefold() in _LINK_STYLES:
        return {"character_style": None}
    # Some programs colour and underline a link directly.
    is_marked = reader.value(run, W.rPr, W.u) == "single" and reader.value(run, W.rPr, W.color)
    return {"underline": None, "color": None} if is_marked else {}
