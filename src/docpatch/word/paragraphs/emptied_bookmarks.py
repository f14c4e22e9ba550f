"""A bookmark whose words one operation cuts, and another types, follows them."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import dependents, markers
from docpatch.word.revisions import move_anchors


def follow(edit: Edit, model: WordModel) -> None:
    steps = (step for step in edit.steps.log if step.kind == "splice" and step.element.tag == W.p)
    nodes = dict.fromkeys(Node("paragraph", step.part or "", step.element) for step in steps)
    edited = list(filter(edit.is_there, nodes))
    texts: dict[Node, str] = {}
    for node in (own for own in edited if next(own.element.iter(W.bookmarkStart), None) is not None):
        ends = {own.get(W.id): own for own in node.element.iter(W.bookmarkEnd)}
        for start in list(node.element.iter(W.bookmarkStart)):
            bookmark, end = Node("bookmark", node.part, start), ends.get(start.get(W.id))
            if (
                end is None
                or _was_a_point(model, start, end)
                or model.text(bookmark).strip()
                or sum(map(str.isalpha, was := _old_text(model, bookmark))) < 4
            ):
                continue
            texts = texts or {own: model.text(own) for own in edited}
            holders = [
                own
                for own, text in texts.items()
                if was in text and own.part == node.part and (own == node or was not in _old_text(model, own))
            ]
            is_new_there = holders != [node] or _old_text(model, node).count(was) == 1
            if len(holders) == 1 and texts[holders[0]].count(was) == 1 and is_new_there:
                offset = texts[holders[0]].index(was)
                _move(
                    edit,
                    start,
                    end,
                    Span(model.paragraph(node.part, holders[0].element), offset, offset + len(was)),
                )


def _was_a_point(model: WordModel, start: Element, end: Element) -> bool:
    first, last = map(model.package.places.get, (start, end))
    return first is not None and last == first._replace(ordinal=first.ordinal + 1)


def _old_text(model: WordModel, node: Node) -> str:
    original = model.in_base(node)
    return "" if original is None else model.base.text(original).strip()


def _move(edit: Edit, start: Element, end: Element, span: Span) -> None:
    name = "" if edit.author is None else f"move{word_state(edit).ids.annotation()}"
    if name:
        move_anchors.enclose(edit, start, end, W.moveFromRangeStart, name)
    first, last = xml.clone(start), xml.clone(end)
    for marker in (start, end):
        dependents.take_out(edit, marker)
    markers.put(edit, span, last, at_end=True)
    markers.put(edit, span, first, at_end=False)
    if name:
        move_anchors.enclose(edit, first, last, W.moveToRangeStart, name)
