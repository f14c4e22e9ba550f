"""A deck's half of deleting, moving and merging paragraphs."""

from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.model import slides_model
from docpatch.slides.pages import related_parts
from docpatch.slides.paragraphs.paragraph import SlideParagraph


def delete(edit: Edit, target: Node) -> None:
    paragraphs = _paragraphs(edit, target)
    _keep_one(edit, paragraphs)
    edit.steps.remove(*(paragraph.element for paragraph in paragraphs))


def move(edit: Edit, target: Node, place: Node, *, after: bool) -> Node:
    model, paragraphs = slides_model(edit), _paragraphs(edit, target)
    staying = [s.paragraph for s in model.writable_spans(edit, place) if s.paragraph.node not in target.each]
    if not staying:
        return target
    neighbour = _paragraphs(edit, staying[-1 if after else 0].node)[0]
    previous, following = (neighbour.element, None) if after else (None, neighbour.element)
    elements = [paragraph.element for paragraph in paragraphs]
    if neighbour.part == target.part:
        edit.changing(target)
        _keep_one(edit, paragraphs)
        edit.steps.move(elements, after=previous, before=following)
        return target
    edit.deleting(target)
    copies = [xml.clone(element) for element in elements]
    for copy in copies:
        related_parts.copy_relationships(edit, edit.package, target.part, neighbour.part, copy)
    edit.steps.insert(copies, after=previous, before=following, copy_of=elements)
    delete(edit, target)
    nodes = [Node("paragraph", neighbour.part, copy) for copy in copies]
    return edit.created(one_or_range(nodes))


def to_merge(edit: Edit, target: Node) -> list[SlideParagraph]:
    paragraphs = _paragraphs(edit, target)
    following = next(target.element.itersiblings(A.p), None) if len(paragraphs) == 1 else None
    return (
        paragraphs
        if following is None
        else [*paragraphs, SlideParagraph(slides_model(edit), target.part, following)]
    )


def _paragraphs(edit: Edit, target: Node) -> list[SlideParagraph]:
    paragraphs = [SlideParagraph(slides_model(edit), node.part, node.element) for node in target.each]
    paragraphs[0].require_plain_shape()
    return paragraphs


def _keep_one(edit: Edit, leaving: list[SlideParagraph]) -> None:
    """A text body holds at least one paragraph."""
    if len(xml.parent_of(leaving[0].element).findall(A.p)) == len(leaving):
        leaving[0].add(edit, leaving[0].element, after=False)
