"""Builds and divides runs, and writes planned text changes into a paragraph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import XML, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.paragraph import Paragraph, PlacedHunk
from docpatch.text.stream import Piece
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking

_LEAVES = {"\t": W.tab, "\v": W.br, "\u2011": W.noBreakHyphen}


def _has_special(text: str) -> bool:
    return any(character in text for character in _LEAVES)


def make_run(text: str, like: Element | None = None, symbol_fonts: Sequence[str] = ()) -> Element:
    """A run of literal text, with the formatting (but not the revisions) of a `w:rPr`.

    A sign that one of `symbol_fonts` has is written in that font.
    """
    run = xml.make(W.r)
    if like is not None and (len(properties := tracking.recordable(like)) or like.attrib):
        properties.attrib.update(like.attrib)  # Some programs keep attributes of their own there.
        run.append(properties)
    for chunk in filter(None, re.split(f"([{''.join(_LEAVES)}])", text) if _has_special(text) else [text]):
        if chunk in _LEAVES:
            run.append(xml.make(_LEAVES[chunk]))
        elif (own := reader.symbol_font(like)) or symbol_fonts or max(chunk) > "\uffff":
            run.extend(_with_symbols(chunk, own, symbol_fonts))
        else:
            run.append(_with_text(xml.make(W.t), chunk))
    return run


def _with_symbols(text: str, own_font: str, fonts: Sequence[str]) -> Iterator[Element]:
    from docpatch.package import symbols

    def font_of(character: str) -> str | None:
        having = (font for font in fonts if not character.isascii() and symbols.code(character, font))
        return None if own_font else next(having, None) or symbols.font_for(character)

    for font, group in groupby(text, font_of):
        if font is None:
            yield _with_text(xml.make(W.t), symbols.encoded("".join(group), own_font))
        else:
            yield from (
                xml.make(W.sym, {W.font: font, W.char: f"{symbols.code(c, font):04X}"}) for c in group
            )


def require_showable(paragraph: Element, texts: Iterable[str]) -> None:
    """Where the paragraph's own style has a symbol font, letters would come out as other signs."""
    if font := reader.styled_font(paragraph):
        from docpatch.package import symbols

        if any(symbols.decoded(text, font) != text for text in texts):
            message = f"That paragraph's style has the font {font}, which cannot show this text. Give it another style."
            raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")


def typing_properties(paragraph: Element) -> Element | None:
    """Those that text typed into an empty paragraph gets."""
    blank = next((run for run in paragraph.iterchildren(W.r) if reader.is_bare_run(run)), None)
    return paragraph.find(f"{W.pPr}/{W.rPr}") if blank is None else blank.find(W.rPr)


def divide(edit: Edit, piece: Piece, offset: int, *, after: bool) -> Element:
    """Make a run end (`after`) or start at an offset in or at the edge of a piece. Returns that run.

    What lies before the offset stays in the same elements, so pieces to the left remain valid.
    """
    leaf, at = piece.element, offset - piece.start
    text = _text_of(leaf)
    if leaf.tag == W.t and 0 < at < len(text):
        rest = _with_text(xml.make(W.t), text[at:])
        _with_text(leaf, text[:at]).addnext(rest)
        leaf = leaf if after else rest
    return tracking.step_out(edit, leaf, after=after)


def isolate(edit: Edit, piece: Piece, start: int, end: int) -> Element:
    """A run that holds nothing but a piece's characters within `[start, end)`."""
    divide(edit, piece, min(end, piece.end), after=True)
    return divide(edit, piece, max(start, piece.start), after=False)


def splice(edit: Edit, paragraph: Paragraph, placed_hunks: Sequence[PlacedHunk]) -> None:
    """Work from the right, and remove nothing until the end, so that the pieces as read stay usable."""
    require_showable(paragraph.element, (placed.hunk.text for placed in placed_hunks))
    doomed: list[Element] = []
    for placed in reversed(placed_hunks):
        start, end, text, like, _ = placed.hunk
        host = paragraph.piece_at(like) if like >= 0 else None
        in_place = host is not None and _fits_in_place(edit, host, placed)
        covered = [piece for piece in paragraph.pieces_in(start, end) if not (in_place and piece is host)]
        runs = {piece.start: isolate(edit, piece, start, end) for piece in reversed(covered)}
        doomed += runs.values()
        if host is not None and in_place:
            old = _text_of(host.element)
            kept_from = min(end, host.end) - host.start
            _with_text(host.element, old[: max(start - host.start, 0)] + text + old[kept_from:])
        elif text and host is not None and covered:
            anchor = _last_touching(runs[host.start], set(runs.values()))
            tracking.insert_runs(edit, [make_run(text, host.run.find(W.rPr))], anchor, after=True)
        elif text:
            _insert(edit, paragraph, placed, host)
    for run in doomed:
        delete(edit, run)


def _last_touching(run: Element, replaced: set[Element]) -> Element:
    """New text follows what it replaces, but stays on the near side of a picture, note reference or marker."""
    for following in run.itersiblings("*"):
        if following in replaced:
            run = following
        elif following.tag not in (W.proofErr, *reader.REMOVED) and _leaves(following) != []:
            break
    return run


def _leaves(element: Element) -> list[str] | None:
    """The names of what a run, or an insertion of one, holds. None for anything else."""
    run = element[0] if element.tag in reader.INSERTED and len(element) == 1 else element
    names = [
        xml.tag_of(leaf) for leaf in xml.children(run) if leaf.tag not in (W.rPr, W.lastRenderedPageBreak)
    ]
    return names if run.tag == W.r else None


def _fits_in_place(edit: Edit, host: Piece, placed: PlacedHunk) -> bool:
    """Whether the new text can simply be typed into the `w:t` whose formatting it takes."""
    start, end, text, *_ = placed.hunk
    wrapper = xml.ancestor(host.run, *reader.INSERTED, W.p)
    pending = wrapper is not None and wrapper.tag != W.p
    if not (tracking.is_own_insertion(edit, wrapper) if edit.author is not None else not pending):
        return False
    touches = host.start <= end and start <= host.end and placed.past is None
    empties = not text and start <= host.start and host.end <= end
    skips_note = start == end == host.end and past_notes(host.run, text) is not host.run
    is_sign = max(text, default="") > "\uffff" or bool(reader.symbol_font(host.run.find(W.rPr)))
    return (
        host.element.tag == W.t and touches and not (empties or skips_note or is_sign or _has_special(text))
    )


def _insert(edit: Edit, paragraph: Paragraph, placed: PlacedHunk, host: Piece | None) -> None:
    offset, text = placed.hunk.start, placed.hunk.text
    if placed.within is not None or not paragraph.pieces:
        _fill(edit, paragraph.element if placed.within is None else placed.within, text)
        return
    run = make_run(text, None if host is None else host.run.find(W.rPr))
    if placed.past is None:
        anchor = divide(edit, paragraph.piece_at(offset - placed.after), offset, after=placed.after)
    elif placed.past.tag == W.fldChar:
        anchor = tracking.step_out(edit, placed.past, after=placed.after)
    else:
        anchor = placed.past
    tracking.insert_runs(
        edit, [run], past_notes(anchor, text) if placed.after else anchor, after=placed.after
    )


def past_notes(anchor: Element, text: str) -> Element:
    """A note reference belongs to the word before it, so a new word goes after both."""
    last = anchor
    while last.getnext() is None and xml.parent_of(last).tag in reader.INSERTED:
        last = xml.parent_of(last)
    for following in last.itersiblings("*") if text[:1].isspace() else ():
        if _leaves(following) in ([W.footnoteReference], [W.endnoteReference]):
            anchor = following
        elif following.tag not in reader.REMOVED:
            break
    return anchor


def _fill(edit: Edit, holder: Element, text: str) -> None:
    """Write into a paragraph, control or bookmark that has no text, formatted as typing there would be."""
    paragraph = holder if holder.tag == W.p else xml.ancestor(holder, W.p)
    assert paragraph is not None
    like = paragraph.find(f"{W.pPr}/{W.rPr}")
    if holder.tag == W.bookmarkStart:
        tracking.insert_runs(edit, [make_run(text, like)], holder, after=True)
        return
    container = order.ensure(holder, W.sdtContent) if holder.tag == W.sdt else holder
    blank = next((run for run in container.iterchildren(W.r) if reader.is_bare_run(run)), None)
    if blank is not None:
        like = blank.find(W.rPr)
        container.remove(blank)
    elif (own := holder.find(f"{W.sdtPr}/{W.rPr}")) is not None:
        like = own
    runs = tracking.as_inserted(edit, [make_run(text, like)])
    closers = (W.bookmarkEnd, W.commentRangeEnd, W.permEnd)
    position = len(container)
    while position and container[position - 1].tag in closers:
        position -= 1
    container[position:position] = runs


def delete(edit: Edit, run: Element) -> None:
    parent = xml.parent_of(run)
    is_last = parent.tag in (W.p, W.sdtContent) and all(r is run for r in parent.iter(W.r))
    if edit.author is None and is_last and run.find(W.rPr) is not None:
        run[:] = run.findall(W.rPr)  # An empty run keeps the formatting for whatever is typed here next.
        return
    tracking.delete_run(edit, run)
    if parent.tag == W.hyperlink and not len(parent):
        edit.steps.remove(parent)


def _text_of(leaf: Element) -> str:
    return reader.characters(leaf) if len(leaf) else leaf.text or ""


def _with_text(leaf: Element, text: str) -> Element:
    leaf[:] = []
    leaf.text = text
    if text != text.strip() or "  " in text:
        leaf.set(XML.space, "preserve")
    return leaf
