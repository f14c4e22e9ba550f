"""Works out a table of contents from its field's switches, and writes its entries as Word does."""

import re
import sys
from itertools import groupby
from typing import NamedTuple

from docpatch.package import order, xml
from docpatch.package.fields import Field, arguments
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_TWIP
from docpatch.text.paragraph import Span
from docpatch.word import anchors
from docpatch.word.fields import field_codes, field_writer
from docpatch.word.fields.destinations import hidden_bookmarks
from docpatch.word.formatting import decorations, inheritance, numbering
from docpatch.word.model import WordModel
from docpatch.word.pages import text_area
from docpatch.word.paragraphs import hidden_text, reader, runs
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.revisions import tracking

_UNDERSTOOD = {"", "\\o", "\\u", "\\t", "\\c", "\\b", "\\h", "\\z", "\\n", "\\w", "\\x", "\\*"}
_NO_ENTRIES = "No table of contents entries found."


class Entry(NamedTuple):
    paragraph: Element
    level: int
    text: str
    """With its list label and a tab before it, if it has one. Hidden words are left out."""
    shifts: tuple[str | None, ...]
    """For each character, whether it is a "superscript" or "subscript"."""
    page: str = "?"


class Line(NamedTuple):
    """An entry as the document shows it."""

    paragraph: Element
    text: str
    page: str

    @property
    def words(self) -> list[str]:
        return self.text.split()


def entries(model: WordModel, instruction: str) -> list[Entry] | None:
    """None if the field has a switch that is not understood, or names a bookmark that is gone."""
    switches = arguments(instruction)
    if not switches.keys() <= _UNDERSTOOD:
        return None
    if (listed := _covered(model, switches.get("\\b"))) is None:
        return None
    items, found = numbering.items(model), []
    for index, level in sorted(own for own in _levels(model, switches).items() if own[0] in listed):
        paragraph = model.body.paragraph(index)
        pieces = hidden_text.shown(model, Span.whole(model.paragraph(model.body.part, paragraph)))
        own = "".join(text for text, _ in pieces)
        if text := " ".join(own.split()):
            label = items[paragraph].label if paragraph in items else ""
            label = f"{label}\t" if any(map(str.isalnum, label)) else ""
            shifts = (
                reader.value(piece.run, W.rPr, W.vertAlign)
                for part, piece in pieces
                for _ in "".join(part.split())
            )
            found.append(
                Entry(
                    paragraph,
                    level,
                    label + text,
                    (*[None] * len(label), *(None if c == " " else next(shifts) for c in text)),
                )
            )
    return found


def paragraphs(
    edit: Edit, model: WordModel, instruction: str, wanted: list[Entry], beside: Element, *, ends: bool = True
) -> list[Element]:
    """The field, not yet in place, with its end marker if it `ends`. Page numbers are "?" until refreshed."""
    switches = arguments(instruction)
    width_twips = text_area.size_emu(model, beside)[0] // EMU_PER_TWIP
    headings = [Span.whole(model.paragraph(model.body.part, entry.paragraph)) for entry in wanted]
    starts = hidden_bookmarks(edit, model, headings, "_Toc")
    made = [
        _entry(edit, model, entry, start.get(W.name, ""), switches, width_twips)
        for entry, start in zip(wanted, starts, strict=True)
    ]
    if not made:
        made = [xml.make(W.p, None, *tracking.as_inserted(edit, [runs.make_run(_NO_ENTRIES)]))]
    *opening, end = field_codes.make_field(instruction, [])
    model.state.made_contents.add(opening[0][-1])
    position = reader.content_start(made[0])
    made[0][position:position] = tracking.as_inserted(edit, opening)
    if ends:
        made[-1].extend(tracking.as_inserted(edit, [end]))
    return made


def texts(instruction: str, wanted: list[Entry]) -> list[str]:
    """What each of `paragraphs` must read as."""
    has_pages = "\\n" not in arguments(instruction)
    return [entry.text + f"\t{entry.page}" * has_pages for entry in wanted] or [_NO_ENTRIES]


def paragraphs_of(model: WordModel, field: Field, first: Element, last: Element) -> list[Element]:
    """Those from `first` to `last`, which hold the field's ends, but for a last that holds none of its text.

    Word ends a table of contents at the start of the paragraph after it, which may be a heading.
    """
    shown = model.body.paragraphs(range(model.body.index(first), model.body.index(last) + 1))
    if first is last or field.end is None or reader.is_mark_deleted(last):
        return shown
    has_text = anchors.offset_of(Span.whole(model.paragraph(model.body.part, last)), field.end, 0) > 0
    return shown if has_text else shown[:-1]


def lines(instruction: str, shown: list[Element]) -> list[Line]:
    """The entries among a table's paragraphs."""
    has_pages, found = "\\n" not in arguments(instruction), []
    for paragraph in shown:
        if (text := reader.text_of(paragraph)).strip() and text != _NO_ENTRIES:
            words, _, page = text.rpartition("\t") if has_pages and "\t" in text else (text, "", "")
            found.append(Line(paragraph, words, page))
    return found


def is_current(wanted: list[Entry], shown: list[Element]) -> bool:
    """Whether the entries say the same and lead to their pages, so that only the numbers need renewing."""
    references = sum(field.name == "PAGEREF" for field in field_codes.fields_in(shown))
    return references == len(wanted) and [line.words for line in lines("TOC", shown)] == [
        entry.text.split() for entry in wanted
    ]


def _covered(model: WordModel, name: str | None) -> range | None:
    """The indexes of the paragraphs in a bookmark, or without one of all. None if the body has no such bookmark."""
    if name is None:
        return range(sys.maxsize)
    starts = (
        own for own in model.body.find(W.bookmarkStart) if own.get(W.name, "").casefold() == name.casefold()
    )
    start = next(starts, None)
    spans = [] if start is None else model.spans(Node("bookmark", model.body.part, start))
    indexes = [model.body.index(span.paragraph.element) for span in (*spans[:1], *spans[-1:])]
    return range(indexes[0], indexes[-1] + 1) if spans else None


def _levels(model: WordModel, switches: dict[str, str]) -> dict[int, int]:
    """The level of each listed paragraph, by its index."""
    story = model.body
    if "\\c" in switches:
        fields = (f for f in field_writer.fields_of(story) if f.name == "SEQ" and f.begin is not None)
        own = (
            f.begin
            for f in fields
            if arguments(f.instruction).get("", "").casefold() == switches["\\c"].casefold()
        )
        return {story.index(next(begin.iterancestors(W.p))): 1 for begin in own if begin is not None}
    levels: dict[int, int] = {}
    if "\\o" in switches or "\\t" not in switches:
        bounds = [int(digit) for digit in re.findall("[1-9]", switches.get("\\o", ""))] or [1, 9]
        for index, level in model.headings.items():
            paragraph = story.paragraph(index)
            is_styled = model.styles.level_of_style(model.styles.of(paragraph)) is not None
            if bounds[0] <= level <= bounds[-1] and (is_styled or "\\u" in switches):
                levels[index] = level
    listed = re.split("[,;]", switches.get("\\t", ""))
    styles = {
        model.styles.find(name): numbering.parse_int(level.strip(), 1)
        for name, level in zip(listed[::2], listed[1::2], strict=False)
    }
    for index, paragraph in enumerate(story.paragraphs() if styles else ()):
        if (style := model.styles.of(paragraph)) and style in styles:
            levels[index] = min(max(styles[style], 1), 9)
    return levels


def _entry(
    edit: Edit, model: WordModel, entry: Entry, name: str, switches: dict[str, str], width_twips: int
) -> Element:
    """`name` is that of the bookmark to which it leads."""
    style = "table of figures" if "\\c" in switches else f"toc {entry.level}"
    element = blank_paragraph(model.style_id(edit, style))
    is_strict = edit.package.is_strict
    stops = [{W.val: "end" if is_strict else "right", W.leader: "dot", W.pos: str(width_twips)}]
    if "\t" in entry.text:
        after_label = 220 * entry.level + 120 * max(2, entry.text.index("\t"))
        stops.insert(0, {W.val: "start" if is_strict else "left", W.pos: str(after_label)})
    own = decorations.read_tabs(inheritance.of_paragraph(model, element))
    if any(stop.get("alignment") == "right" and stop["position"] * 15 <= width_twips + 20 for stop in own):
        stops = stops[: -1 if len(own) == 1 else 0]  # The style's own leader and place for the number hold.
    if stops:
        order.insert(element[0], xml.make(W.tabs, None, *(xml.make(W.tab, stop) for stop in stops)))
    content = []
    for shift, group in groupby(zip(entry.text, entry.shifts, strict=True), lambda pair: pair[1]):
        properties = xml.make(W.rPr, None, *([xml.make(W.vertAlign, {W.val: shift})] if shift else []))
        content.append(runs.make_run("".join(character for character, _ in group), properties))
    if "\\n" not in switches:
        content += [
            runs.make_run("\t"),
            *field_codes.make_field(f"PAGEREF {name} \\h", [runs.make_run(entry.page)]),
        ]
    inserted = tracking.as_inserted(edit, content)
    element.extend([xml.make(W.hyperlink, {W.anchor: name}, *inserted)] if "\\h" in switches else inserted)
    return element
