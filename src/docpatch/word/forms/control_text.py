"""Types text into a content control, as Word does: a placeholder goes whole, and so does its formatting."""

from collections.abc import Sequence

from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.text import blanks
from docpatch.text.content import Content, MarkedLine, Run
from docpatch.text.hunk_writer import apply_hunks
from docpatch.text.paragraph import Span
from docpatch.text.rewriter import rewrite
from docpatch.word.forms import controls
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import node_text, reader
from docpatch.word.revisions import tracking

_STAND_IN = "\ufffc"


def fill(edit: Edit, model: WordModel, node: Node, contents: Sequence[Content]) -> None:
    spans = _writable(model, node, len(contents))
    with blanks.filling(edit, (span.paragraph for span in spans)):
        if controls.shows_placeholder(node.element):
            _clear_placeholder(edit, model, node, spans)
            spans = _writable(model, node, len(contents))
        rewrite(edit, spans, _fitting(node, spans[0], contents))


def without_double_stop(model: WordModel, node: Node, text: str) -> str:
    """A bound control's value is data that others show too, and so stays as given."""
    if not text.endswith((".", "。")) or node.element.find(f"{W.sdtPr}/{{*}}dataBinding") is not None:
        return text
    for span in model.spans(node)[-1:]:
        is_empty = controls.shows_placeholder(node.element)
        text = blanks.without_double_stop(span.paragraph.text, span.start, span.end, text, is_known=is_empty)
    return text


def extend(edit: Edit, model: WordModel, node: Node, contents: Sequence[Content], *, at_end: bool) -> None:
    if controls.shows_placeholder(node.element):
        fill(edit, model, node, contents)
        return
    span = node_text.writable_spans(model, node)[-at_end]
    edge = span.end if at_end else span.start
    rewrite(edit, [span._replace(start=edge, end=edge)], _fitting(node, span, contents))


def drop_placeholder_state(edit: Edit, control: Element) -> None:
    if controls.shows_placeholder(control):
        with edit.steps.properties(control, "w:sdtPr/w:showingPlcHdr"):
            order.drop(control.find(W.sdtPr), W.showingPlcHdr)


def _writable(model: WordModel, node: Node, lines: int) -> list[Span]:
    """Of a control around several cells, all paragraphs if there is a line for each, else its only filled cell."""
    spans = node_text.writable_spans(model, node)
    holders: dict[Element | None, list[Span]] = {}
    for span in spans:
        holders.setdefault(xml.ancestor(span.paragraph.element, W.tc), []).append(span)
    if len(holders) == 1 or lines == len(spans):
        return spans
    filled = [own for own in holders.values() if any(span.text for span in own)]
    if len(filled) > 1:
        message = f"{model.path(node)} holds several cells. Give {len(spans)} lines, or address one cell."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    return (filled or list(holders.values()))[0]


def _fitting(node: Node, span: Span, contents: Sequence[Content]) -> Sequence[Content]:
    """A control inside a paragraph, or one of plain text, takes further lines as line breaks."""
    if len(contents) == 1 or (span.within is None and not node_text.holds_one_value(node.element)):
        return contents
    if isinstance(first := contents[0], MarkedLine):
        from docpatch.protocol.tags import Part

        parts = [own.parts if isinstance(own, MarkedLine) else [Part(own.plain, ())] for own in contents]
        text = "\v".join(own.plain for own in contents)
        return [
            replace(first, text=text, parts=[part for own in parts for part in (Part("\v", ()), *own)][1:])
        ]
    lines = [[Run(text="\v"), *(content.runs or [Run(text=content.plain)])] for content in contents]
    return [replace(contents[0], text=None, runs=[run for line in lines for run in line][1:])]


def _clear_placeholder(edit: Edit, model: WordModel, node: Node, spans: list[Span]) -> None:
    """Leave one stand-in character, formatted as real content, for the new text to replace."""
    drop_placeholder_state(edit, node.element)
    first = spans[0]
    for span in spans[1:]:
        apply_hunks(edit, [(span, [Hunk(0, len(span.text), "")])])
    apply_hunks(edit, [(first, [Hunk(0, len(first.text), _STAND_IN)])])
    paragraph = first.paragraph
    with edit.steps.format(paragraph.element, paragraph.text, first.start, first.start + 1, "*"):
        (run,) = paragraph.isolate(edit, first.start, first.start + 1)
        if (own := node.element.find(f"{W.sdtPr}/{W.rPr}")) is not None:
            order.put(run, tracking.recordable(own))
        else:
            order.drop(run.find(W.rPr), W.color, W.highlight, W.shd)
        if "placeholder" in model.styles.name(reader.value(run, W.rPr, W.rStyle)).casefold():
            order.drop(run.find(W.rPr), W.rStyle)
