"""Sorts our changes by how they stand to somebody else's changes of the same version."""

from collections import Counter
from collections.abc import Hashable
from typing import Literal, NamedTuple

from docpatch.compare import file_properties
from docpatch.compare.changes import Change, Comparison
from docpatch.compare.difference import Difference
from docpatch.package.namespaces import A, W
from docpatch.package.xml import Element
from docpatch.text import words

Standing = Literal["free", "held", "colliding"]

_TABLES = (W.tbl, A.tbl)
_LIKE_OURS = 0.6


class Sorted(NamedTuple):
    free: list[Change]
    """Those that can be carried, less the differences that are held."""
    held: list[Change]
    """Those that the other side has made too."""
    colliding: list[Change]


def sort(ours: Comparison, theirs: Comparison) -> Sorted:
    """Both compare one opening of the same old version."""
    judge, found = _Judge(ours, theirs), Sorted([], [], [])
    for change in ours.changes:
        standings = [judge.standing(each) for each in change.differences]
        shown = set(map(id, change.shown))
        told = [own for each, own in zip(change.differences, standings, strict=True) if id(each) in shown]
        if set(told) == {"held"}:
            found.held.append(change)
        elif "colliding" in standings:
            found.colliding.append(change)
        else:
            found.free.append(
                Change([d for d, own in zip(change.differences, standings, strict=True) if own == "free"])
            )
    return found


class _Judge:
    def __init__(self, ours: Comparison, theirs: Comparison) -> None:
        self._ours, self._theirs = ours, theirs
        self._signatures = Counter(map(theirs.signature, theirs.differences))
        self._aspects: dict[Hashable, list[Difference]] = {}
        self._touched: set[Element] = set()
        self._added: dict[Element | None, list[Difference]] = {}
        for each in theirs.differences:
            if each.aspect != "anchors":
                self._aspects.setdefault(_aspect(each), []).append(each)
            if (old := _footing(theirs, each)) is not None and not (
                each.change == "removed" and each.is_text
            ):
                self._touched.update((old, *old.iterancestors()))
            if each.change == "added":
                self._added.setdefault(old, []).append(each)
        self._reshaped = [_tables(side, kind) for side in (ours, theirs) for kind in ("row", "cell")]

    def standing(self, each: Difference) -> Standing:
        if self._signatures[signature := self._ours.signature(each)] > 0 and (
            each.before or each.after or each.is_text
        ):
            self._signatures[signature] -= 1
            return "held"
        if each.aspect == "style" and each.old_subject is None:
            return "free"  # A style of that name that they have added serves too.
        if not each.aspect and each.kind == "paragraph" and self._ours.new.format == "slides":
            return "free"  # A diagram's text goes with the diagram, which has a difference of its own.
        old = _footing(self._ours, each)
        if old is not None and self._theirs.forth.of(old) is None:
            return "held" if each.new is None else "colliding"
        if each.aspect == "comments":
            return self._of_comment(each)
        if each.aspect == "whole" and each.new is None:
            return "colliding" if old in self._touched or self._is_reshaped(each, old) else "free"
        if each.aspect == "whole" and each.old is None:
            return "colliding" if self._was_reworded(each, old) or self._is_reshaped(each, old) else "free"
        if each.aspect in ("content", "anchors", "formatting") and old is not None and old.tag == W.p:
            return self._within_paragraph(each, old)
        others = self._aspects.get(_aspect(each), ()) if each.aspect else ()
        if ours := file_properties.changed(self._ours, each).keys():
            theirs = (name for own in others for name in file_properties.changed(self._theirs, own))
            is_there = all(own.new_subject is not None for own in others)
            return "free" if is_there and ours.isdisjoint(theirs) else "colliding"
        is_word, names = self._ours.new.format == "word", each.properties
        are_apart = (
            is_word and names and own.properties and names.isdisjoint(own.properties) for own in others
        )
        return "free" if all(are_apart) else "colliding"

    def _of_comment(self, each: Difference) -> Standing:
        """On a slide, new comments and replies stand beside those of the other side."""
        [first] = each.ties
        own = each.old.element if each.old else first
        assert isinstance(own, Element)
        if self._ours.sides[0].package.part_of(own) and self._theirs.forth.of(own) is None:
            return "held" if each.new is None else "colliding"
        others = (other for other in self._aspects.get(_aspect(each), ()) if other.ties == each.ties)
        if each.new is None:
            collides = any(other.new and (own is first or other.old == each.old) for other in others)
        else:
            collides = any(
                other.old and (other.old, other.change) == (each.old, each.change) for other in others
            )
        return "colliding" if collides else "free"

    def _within_paragraph(self, each: Difference, old: Element) -> Standing:
        from docpatch.compare.carry import word_paragraphs

        new = each.new_subject
        assert isinstance(new, Element)
        return word_paragraphs.standing(
            self._ours, self._theirs, old, new, is_formatting=each.change == "format"
        )

    def _was_reworded(self, each: Difference, parent: Element | None) -> bool:
        """Whether they have our addition already, in other words."""
        others = (own for own in self._added.get(parent, ()) if own.kind == each.kind != "shape")
        unmatched = (own for own in others if self._signatures[self._theirs.signature(own)] > 0)
        return len(each.after) > 20 and any(
            words.similarity(each.after, own.after) >= _LIKE_OURS for own in unmatched
        )

    def _is_reshaped(self, each: Difference, old: Element | None) -> bool:
        """New rows do not fit a table whose columns the other side has changed."""
        our_rows, our_cells, their_rows, their_cells = self._reshaped
        crossed = (our_rows & their_cells) | (our_cells & (their_rows | their_cells))
        return each.kind in ("row", "cell") and old is not None and _table_of(old) in crossed


def _aspect(each: Difference) -> Hashable:
    subject = each.old_subject
    return each.part if subject is None else subject, each.aspect


def _footing(comparison: Comparison, each: Difference) -> Element | None:
    """The old element that a difference changes, or in which it adds something."""
    if isinstance(old := each.old_subject, Element):
        return old
    new = each.new_subject
    holders = new.iterancestors() if isinstance(new, Element) else ()
    return next((found for holder in holders if (found := comparison.back.of(holder)) is not None), None)


def _table_of(element: Element) -> Element | None:
    if element.tag in _TABLES:
        return element
    return next(element.iterancestors(*_TABLES), next(element.iter(*_TABLES), None))


def _tables(comparison: Comparison, kind: str) -> set[Element | None]:
    """Those that gain or lose a row, or a cell."""
    lone = (each for each in comparison.differences if each.kind == kind and each.aspect == "whole")
    return {_table_of(old) for each in lone if (old := _footing(comparison, each)) is not None}
