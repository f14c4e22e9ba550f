"""Keeps the markers of a field that spans paragraphs together in a redline: all of them are tracked, or none."""

from collections.abc import Collection, Iterator

from docpatch.package import xml
from docpatch.package.fields import read_fields
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import story_root


def shared_ends(
    model: WordModel, inserted: Collection[Element], deleted: Collection[Element]
) -> Iterator[tuple[Element, bool]]:
    """The end markers that close both a deleted and an inserted field, as when a table of contents has a new code.

    With each comes whether the inserted field starts later, and so must end first.
    """
    for root in dict.fromkeys(root for own in inserted if (root := story_root(own)) is not None):
        markers = model.story_of(root).find(W.fldChar)
        live = {own for own in markers if xml.ancestor(own, *reader.REMOVED) is None}
        before = (own for own in markers if own not in inserted and (own in live or own in deleted))
        starts = {field.end: field.begin for field in read_fields(before)}
        for field in read_fields(own for own in markers if own in live):
            old, new = starts.get(field.end), field.begin
            if field.end is not None and old in deleted and new in inserted:
                assert old is not None and new is not None
                yield field.end, markers.index(old) < markers.index(new)
