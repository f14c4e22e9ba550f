"""Puts a drawing into a paragraph and takes it out, directly or as a revision."""

from collections.abc import Iterator
from contextlib import contextmanager

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.drawings import images
from docpatch.word.formatting import inheritance
from docpatch.word.model import word_model, word_state
from docpatch.word.paragraphs import extents, node_text, reader, runs
from docpatch.word.revisions import tracked_blocks, tracking

_IDS = ("@id", "@w:id", "@w14:paraId", "@ShapeID", "@w:shapeid")
_ANCHORS = (W.bookmarkStart, W.bookmarkEnd, W.commentReference, W.sdt)


def target_or_end(edit: Edit) -> Node:
    """Without a target, a drawing goes after the body's last block."""
    if edit.optional_target is not None:
        return edit.optional_target
    block = node_text.body_edge(edit, word_model(edit), after=True)
    return Node(
        {W.p: "paragraph", W.sdt: "control"}.get(xml.tag_of(block), "table"), edit.package.main, block
    )


def new_paragraph(edit: Edit, anchor: Node, *, after: bool) -> Element:
    """An empty paragraph for a drawing. Several at one anchor keep patch order."""
    anchor = anchor.members[-after] if anchor.kind == "range" else anchor
    latest, side = word_model(edit).latest_inserts, (anchor.kind, anchor.element, after)
    previous = latest[side] if side in latest and edit.is_there(latest[side].node) else None
    latest[side] = word_model(edit).add_paragraph(edit, anchor, previous, after=after, style=None)
    _make_plain(edit, latest[side].element)
    return latest[side].element


def insert(edit: Edit, paragraph: Element, drawing: Element, *, at_end: bool) -> None:
    position = len(paragraph) if at_end else reader.content_start(paragraph)
    with edit.steps.inline(paragraph, xml.tag_of(drawing)):
        paragraph[position:position] = tracking.as_inserted(edit, [xml.make(W.r, None, drawing)])


def require_present(edit: Edit, drawing: Node) -> None:
    if images.revision_of(drawing.element) == "deleted":
        message = (
            f"The deletion of {edit.model.path(drawing)} is being tracked. Reject it first, or leave it."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)


@contextmanager
def deleting(edit: Edit, drawing: Node) -> Iterator[None]:
    """Report and confirm that the body deletes a picture, a chart or a box."""
    require_present(edit, drawing)
    edit.deleting(drawing)
    yield
    is_gone = (
        edit.package.part_of(drawing.element) is None or images.revision_of(drawing.element) == "deleted"
    )
    edit.confirm(is_gone, f"the {drawing.kind} is gone")


def delete(edit: Edit, leaf: Element) -> None:
    """Delete a run's drawing. The rest of the run stays."""
    run = extents.own_run(edit, leaf)
    link = xml.parent_of(run)
    if edit.author is None:
        edit.steps.remove(leaf)
        with edit.steps.inline(next(run.iterancestors(W.p))):
            tracking.delete_run(edit, run)
    else:
        tracked_blocks.mark_runs(edit, [run], W.del_)
    if link.tag == W.hyperlink and not len(link):
        edit.steps.remove(link)


def revise(edit: Edit, leaf: Element) -> None:
    """Call it before changing a drawing. Word tracks that only as the deletion of one and the insertion of another.

    A copy is left behind as deleted, so that later operations of the patch still find the drawing itself.
    """
    if edit.author is None or tracking.is_own_insertion(edit, xml.parent_of(xml.parent_of(leaf))):
        return
    if next(leaf.iter(*_ANCHORS), None) is not None:
        tracking.require_direct(edit, "a change to a group with bookmarks or controls")
    run = extents.own_run(edit, leaf)
    revised = runs.make_run("", run.find(W.rPr))
    with edit.steps.inline(next(run.iterancestors(W.p))):
        tracking.insert_runs(edit, [revised], run, after=True)
    with edit.steps.supporting():
        edit.steps.insert(xml.clone(leaf), after=leaf, copy_of=[leaf])
        edit.steps.move(leaf, into=revised)
        with edit.steps.deep_properties(leaf, *_IDS):
            word_state(edit).ids.renew(leaf)
        tracked_blocks.mark_runs(edit, [run], W.del_)


def _make_plain(edit: Edit, paragraph: Element) -> None:
    """A picture's own paragraph is no list item or heading, whatever its neighbour is."""
    edit.steps.drop(paragraph, W.r)
    for properties in paragraph.findall(W.pPr):
        before = tracking.recordable(properties)
        tags = [xml.tag_of(child) for child in before if child.tag != W.bidi]
        with edit.steps.properties(properties, *tags, W.pPrChange):
            order.drop(properties, *tags)
            if tracking.mark_of(paragraph, W.ins) is None:
                tracking.record_change(edit, properties, before)


def make_room(edit: Edit, paragraph: Element) -> None:
    """Lines of an exact height would show only a strip of the picture."""
    layers = inheritance.of_paragraph(word_model(edit), paragraph)
    found = inheritance.nearest(layers, W.spacing, W.line, W.lineRule)
    if found is not None and found.properties.get(W.lineRule) == "exact":
        height = found.properties.get(W.line, "240")
        with (
            edit.steps.properties(paragraph, "w:pPr/w:spacing", "w:pPr/w:pPrChange"),
            tracking.changing(edit, properties := order.ensure(paragraph, W.pPr)),
        ):
            order.ensure(properties, W.spacing).attrib.update({W.line: height, W.lineRule: "atLeast"})
