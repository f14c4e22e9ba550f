"""Copies lists, each with its definition and its picture bullets."""

from collections.abc import Callable

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import lists
from docpatch.word.formatting.numbering import LEVELS, Numbering, Place
from docpatch.word.importer.markup import form
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs.reader import value
from docpatch.word.parts import ensure_part

Fitted = Callable[[Element, str, str], Element]
"""Gives a copy of an element of one of the source's parts that can stand in a part of the document."""


class Lists:
    def __init__(self, edit: Edit, source: WordModel, fitted: Fitted, *, is_version: bool) -> None:
        self._edit, self._model, self._fitted = edit, word_model(edit), fitted
        self.theirs = Numbering(source)
        self.ids: dict[str, str] = {}
        """This document's list for each of the source's. A caller may name lists that items are to join."""
        self._definitions: dict[Element, str] = {}
        self._pictures: dict[str, str] = {}
        ours = Numbering(self._model)
        for id_ in self.theirs.lists if is_version else ():
            if id_ in ours.lists and _levels(ours, id_) == _levels(self.theirs, id_):
                self.ids[id_] = id_

    def id_of(self, theirs: str) -> str:
        """The list here for one of the source's, which is copied when first asked for. "0" stands for none."""
        if theirs not in self.ids:
            definition = self.theirs.definition(theirs)
            if definition is None or definition.find(W.lvl) is None:
                return "0"
            if definition not in self._definitions:
                levels = [self._copy(level) for level in definition.iterchildren(W.lvl)]
                self._definitions[definition] = lists.add_definition(self._edit, self._model, levels)
            named = xml.make(W.abstractNumId, {W.val: self._definitions[definition]})
            overrides = map(self._copy, self.theirs.lists[theirs].iterchildren(W.lvlOverride))
            self.ids[theirs] = lists.add_list(
                self._edit, self._model, xml.make(W.num, None, named, *overrides)
            )
        return self.ids[theirs]

    def is_alike(self, theirs: Place, ours: Place) -> bool:
        """Whether two levels have the same marker."""
        one, other = self.theirs.level(theirs), Numbering(self._model).level(ours)
        return bool(one and other and (one.format, one.pattern) == (other.format, other.pattern))

    def _copy(self, original: Element) -> Element:
        copy = self._fitted(original, self.theirs.part or "", ensure_part(self._edit, "numbering"))
        for level in copy.iter(W.lvl):
            order.drop(level, W.pStyle)  # A style that is copied too ties itself to its level.
            order.drop(level.find(W.rPr), W.rStyle)
            for picture in level.findall(W.lvlPicBulletId):
                id_ = self._picture(picture.get(W.val, ""))
                picture.set(W.val, id_) if id_ else level.remove(picture)
        return copy

    def _picture(self, theirs: str) -> str:
        if theirs not in self._pictures:
            source = xml.parent_of(next(iter(self.theirs.lists.values())))
            found = (
                own for own in source.iterchildren(W.numPicBullet) if own.get(W.numPicBulletId) == theirs
            )
            if (original := next(found, None)) is None:
                return ""
            root = self._edit.package.xml(part := ensure_part(self._edit, "numbering"))
            copy = self._fitted(original, self.theirs.part or "", part)
            copy.set(W.numPicBulletId, id_ := self._model.lists(root).next_id(W.numPicBullet))
            self._edit.steps.add(root, copy)
            self._pictures[theirs] = id_
        return self._pictures[theirs]


def _levels(numbering: Numbering, id_: str) -> list[object]:
    levels = (numbering.level(Place(id_, depth)) for depth in range(LEVELS))
    shown = [own and (own.format, own.pattern, own.start, form(own.element.find(W.pPr))) for own in levels]
    return [value(numbering.definition(id_), W.nsid), *shown]
