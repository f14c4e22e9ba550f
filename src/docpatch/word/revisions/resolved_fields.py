"""Keeps a field whole, or removes it whole, when only some of its markers and code go with a revision."""

from collections.abc import Sequence

from docpatch.package import xml
from docpatch.package.fields import LEAVES, Field, read_fields
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import dependents, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.stories import story_root

_COMPUTED = ("REF", "PAGEREF", "NOTEREF", "SEQ", "STYLEREF", "DOCPROPERTY", "=")


def divide(
    model: WordModel, going: Sequence[Element], marks: set[Element]
) -> tuple[list[Element], list[Element]]:
    """The markers and code within `going` that must stay, and those outside it that must go too.

    A field goes if its start is in one of the `marks`; what is left of its result is then plain text.
    """
    leaving = set(going)
    lost = dict.fromkeys(leaf for element in going for leaf in reader.own(element, *LEAVES))
    kept: list[Element] = []
    strays: list[Element] = []

    def is_marked(leaf: Element) -> bool:
        return not marks.isdisjoint(leaf.iterancestors())

    for root in dict.fromkeys(root for leaf in lost if (root := story_root(leaf)) is not None):
        leaves = model.story_of(root).find(*LEAVES)
        fields = read_fields(leaves)
        if not _are_whole(fields) and _are_whole(read_fields(own for own in leaves if own not in lost)):
            continue  # One end was replaced by another, so the markers pair up only once it is settled.
        for field in fields:
            if field.begin is None or field.end is None:
                continue
            if is_marked(field.begin) or (field.begin in lost and field.end in lost):
                strays += [leaf for leaf in field.leaves if leaf not in lost]
                strays += _later_updates(field, leaving) if is_marked(field.begin) else []
                continue
            kept += [
                leaf for leaf in field.leaves if leaf in lost and (leaf is field.end or not is_marked(leaf))
            ]
            separators = [leaf for leaf in field.leaves if leaf.get(W.fldCharType) == "separate"]
            # Without its separator, the result would be read as code.
            if field.separate is not None and all(own in lost for own in separators):
                kept += [field.separate] * dependents.shows_between(field.separate, field.end, leaving)
    return kept, list(dict.fromkeys(strays))


def _later_updates(field: Field, leaving: set[Element]) -> list[Element]:
    """The tracked new result of a computed field, if the result that it replaced goes with the field."""
    paragraph = None if field.separate is None else inline_holder(field.separate)
    if field.name not in _COMPUTED or paragraph is None or field.end is None:
        return []
    leaves = list(reader.own(paragraph, W.fldChar, W.t, W.delText))
    if field.separate not in leaves or field.end not in leaves:
        return []
    result = leaves[leaves.index(field.separate) + 1 : leaves.index(field.end)]
    updates: list[Element] = []
    updaters: set[str | None] = set()  # Whoever updates a field deletes its result, and inserts one after it.
    for leaf in (leaf for leaf in result if leaf.tag != W.fldChar):
        deletion, insertion = xml.ancestor(leaf, W.del_), xml.ancestor(leaf, W.ins)
        if leaving.isdisjoint(leaf.iterancestors()):
            if insertion is None or insertion.get(W.author) not in updaters:
                continue
            updates.append(leaf)
        if deletion is not None:
            updaters.add(deletion.get(W.author))
    return updates


def _are_whole(fields: list[Field]) -> bool:
    return all(field.is_whole for field in fields)
