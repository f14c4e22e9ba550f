"""Puts a drawing into a paragraph and takes it out, directly or as a revision."""

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word import reading, tracking
from docpatch.word.ids import Ids

_ANCHORS = (W.bookmarkStart, W.bookmarkEnd, W.commentReference, W.sdt)


def insert(edit: Edit, paragraph: Element, drawing: Element, *, at_end: bool) -> None:
    edit.allow.inline(paragraph, reading.text_of(paragraph), xml.tag_of(drawing))
    position = len(paragraph) if at_end else int(paragraph.find(W.pPr) is not None)
    paragraph[position:position] = tracking.as_inserted(edit, [xml.make(W.r, None, drawing)])


def delete(edit: Edit, leaf: Element) -> None:
    """Delete a run's drawing. The rest of the run stays."""
    run = _claim_and_isolate(edit, leaf)
    link = xml.parent_of(run)
    tracking.delete_run(edit, run)
    if link.tag == W.hyperlink and not len(link):
        edit.allow.remove(link)
        xml.remove(link)


def revise(edit: Edit, leaf: Element) -> None:
    """Call it before changing a drawing. Word tracks that only as the deletion of one and the insertion of another.

    A copy is left behind as deleted, so that later operations of the patch still find the drawing itself.
    """
    if edit.author is None or tracking.is_own_insertion(edit, xml.parent_of(xml.parent_of(leaf))):
        return
    if next(leaf.iter(*_ANCHORS), None) is not None:
        message = (
            'Word cannot track a change to a group with bookmarks or controls. Send it with "track":false.'
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
    run = _claim_and_isolate(edit, leaf)
    leaf.addnext(xml.clone(leaf))
    revised = xml.make(W.r, None, *map(tracking.recordable, run.findall(W.rPr)), leaf)
    tracking.insert_runs(edit, [edit.kept(Ids).renew(revised)], run, after=True)
    tracking.delete_run(edit, run)


def _claim_and_isolate(edit: Edit, leaf: Element) -> Element:
    paragraph = next(leaf.iterancestors(W.p))
    edit.allow.inline(paragraph, reading.text_of(paragraph), xml.tag_of(leaf))
    edit.allow.remove(leaf)
    tracking.step_out(edit, leaf, after=True)
    return tracking.step_out(edit, leaf, after=False)
