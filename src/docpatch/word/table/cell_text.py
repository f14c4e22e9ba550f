"""Gives a Word cell new text. A table in it stays, and its controls are filled as a person would fill them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, groupby

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.tables.content import plain
from docpatch.text import text_matches
from docpatch.text.alignment import common_ends
from docpatch.text.content import Content, MarkedLine, paragraphs
from docpatch.text.paragraph import Span, joined
from docpatch.text.rewriter import rewrite
from docpatch.text.words import difference
from docpatch.word.forms import control_text, control_values, controls
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import reader
from docpatch.word.table import grid
from docpatch.word.table import table_properties as markup

_WITH_A_VALUE = ("text", "rich_text", "date", "dropdown", "combo", "checkbox")
_BOXES = {"☐": "false", "☑": "true", "☒": "true"}

Passage = list[Span]
"""Paragraphs with no table or edge of a control between them."""


def write(edit: Edit, model: WordModel, cell: Node, contents: Sequence[Content]) -> None:
    every, own = model.spans(cell), markup.own_spans(model, cell)
    if not own or grid.continues_above(cell.element):
        model.writable_spans(edit, cell)  # It says why not.
    # Text that was copied from a read of the cell has a line for each paragraph of a nested table too.
    repeats_inner = len(every) == len(contents) and any(
        span.text == content.plain != "" and xml.ancestor(span.paragraph.element, W.tc) is not cell.element
        for span, content in zip(every, contents, strict=True)
    )
    spans = every if repeats_inner else own
    text_matches.require_unchanged(edit, spans)
    for passage, lines in _shared_out(_passages(spans), contents):
        control = _control_around(model, cell.part, passage)
        if control is not None and not isinstance(lines[0], MarkedLine):
            _fill(edit, model, control, lines)
        elif (
            not isinstance(lines[0], MarkedLine)
            and len(passage) == len(lines) == joined(passage).count("\n") + 1
        ):
            for span, line in zip(passage, lines, strict=True):
                _write_paragraph(edit, model, span, line)
        else:
            _rewrite(edit, passage, lines)


def _passages(spans: list[Span]) -> list[Passage]:
    def place(span: Span) -> tuple[Element | None, Element | None]:
        paragraph = span.paragraph.element
        return paragraph.getparent(), next(paragraph.itersiblings(W.tbl, *grid.WRAPPERS), None)

    return [list(passage) for _, passage in groupby(spans, place)]


def _shared_out(
    passages: list[Passage], contents: Sequence[Content]
) -> list[tuple[Passage, Sequence[Content]]]:
    """Passages that the new text starts or ends with keep their lines. The others take the rest in turn."""
    old = [span.text for passage in passages for span in passage]
    head, tail = common_ends(old, [content.plain for content in contents])
    starts = list(accumulate(map(len, passages), initial=0))
    kept_first = [n for n in range(len(passages) - 1) if starts[n + 1] <= head]
    kept_last = [n for n in range(len(kept_first) + 1, len(passages)) if len(old) - starts[n] <= tail]
    others = range(len(kept_first), len(passages) - len(kept_last))
    counts = [len(passage) for passage in passages]
    spare = len(contents) - len(old)
    # Lines too many go to the last passage with text. With too few, blank passages go without, then the last.
    has_text = {number: bool(joined(passages[number]).strip()) for number in others}
    if spare > 0:
        for number in (number for number in others if not has_text[number]):
            counts[number], spare = 0, spare + counts[number]
        counts[max(others, key=lambda number: number if has_text[number] else -1 - number)] += spare
    for number in sorted(others, key=lambda number: (has_text[number], -number)) if spare < 0 else ():
        taken = min(counts[number], -spare)
        counts[number], spare = counts[number] - taken, spare + taken
    lines = iter(contents)
    return [
        (passage, [next(lines) for _ in range(count)] or paragraphs(""))
        for passage, count in zip(passages, counts, strict=True)
    ]


def _control_around(model: WordModel, part: str, passage: Passage) -> Node | None:
    """The control that holds all of a passage's text and no other: around the cell, or inside it."""
    first = passage[0].paragraph.element
    elements = [span.paragraph.element for span in passage]
    inline = _inline_controls(part, first) if len(passage) == 1 else []
    if len(inline) == 1 and model.text(inline[0]) == passage[0].text:
        return inline[0]
    control = xml.ancestor(first, W.sdt)
    if control is None or not _has_a_value(control):
        return None
    node = Node("control", part, control)
    return node if [span.paragraph.element for span in model.spans(node)] == elements else None


def _inline_controls(part: str, paragraph: Element) -> list[Node]:
    return [Node("control", part, own) for own in reader.own(paragraph, W.sdt) if _has_a_value(own)]


def _has_a_value(control: Element) -> bool:
    return controls.type_of(control) in _WITH_A_VALUE and next(control.iterdescendants(W.sdt), None) is None


def _write_paragraph(edit: Edit, model: WordModel, span: Span, content: Content) -> None:
    paragraph = span.paragraph
    inside = _inline_controls(paragraph.part, paragraph.element)
    edges = [edge for control in inside for own in model.spans(control) for edge in (own.start, own.end)]
    edges = [0, *edges, len(span.text)]
    labels = [span.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    values = _between(labels, content.plain) if inside else None
    if values is not None:
        for control, value in zip(inside, values, strict=True):
            _fill(edit, model, control, paragraphs(value))
    elif inside:
        for control, value in zip(inside, _in_place_of_controls(labels, content.plain), strict=True):
            if controls.shows_placeholder(control.element) and model.text(control) not in content.plain:
                control_text.fill(edit, model, control, paragraphs(value))
    # A date or a checkbox shows its value in its own way, to which the offsets of runs do not apply.
    if values is None or paragraph.text == content.plain:
        _rewrite(edit, [Span.whole(paragraph)], [content])


def _between(labels: list[str], text: str) -> list[str] | None:
    """What a text has between the labels that stand around controls, if it keeps them all."""
    first, *inner, last = labels
    if not (text.startswith(first) and text[len(first) :].endswith(last) and all(inner)):
        return None
    values, rest = [], text[len(first) :].removesuffix(last)
    for label in inner:
        value, found, rest = rest.partition(label)
        if not found:
            return None
        values.append(value)
    return [*values, rest]


def _in_place_of_controls(labels: list[str], text: str) -> list[str]:
    """Where the labels have changed too, the words that a comparison puts where each control stands."""
    hunks = difference("\ufffc".join(labels), text)
    ends = accumulate(len(label) + 1 for label in labels[:-1])
    return ["".join(h.text for h in hunks if end - 1 <= h.start and h.end <= end).strip() for end in ends]


def _fill(edit: Edit, model: WordModel, control: Node, contents: Sequence[Content]) -> None:
    text, type_ = plain(contents), controls.type_of(control.element)
    if text == model.text(control):
        rewrite(edit, model.spans(control), contents)
    elif not text:
        control_values.clear(edit, model, control)
    elif type_ in ("dropdown", "combo", "checkbox") or (type_ == "date" and _is_iso_date(text)):
        control_values.put(edit, model, control, _BOXES.get(text, text) if type_ == "checkbox" else text)
    else:
        control_text.fill(edit, model, control, contents)
        word_state(edit).handled_controls.discard(control.element)  # Its bound XML has yet to follow.
        shown = model.text(control).replace("\v", "\n")
        edit.confirm(shown == text.replace("\v", "\n"), "the cell's control has its new text")


def _is_iso_date(text: str) -> bool:
    from docpatch.word.forms import dates

    with suppress(DocpatchError):
        return bool(dates.parsed(text))
    return False


def _rewrite(edit: Edit, passage: Passage, contents: Sequence[Content]) -> None:
    written = rewrite(edit, passage, contents)
    if len(passage) <= len(contents):  # Tracked joins leave the old marks in place.
        edit.confirm("\n".join(each.text for each in written) == plain(contents), "the cell has its new text")
