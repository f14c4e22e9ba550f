"""The lists of a numbering part and their definitions, by id."""

from collections.abc import Iterable

from docpatch.package.namespaces import W
from docpatch.package.xml import Element


class ListIndex:
    def __init__(self, numbering: Element) -> None:
        self.lists: dict[str, Element] = {}
        self.definitions: dict[str | None, Element] = {}
        self._highest = {W.num: 0, W.abstractNum: 0, W.numPicBullet: -1}
        self.enter(numbering)

    def enter(self, children: Iterable[Element]) -> None:
        for child in children:
            if child.tag == W.num:
                self.lists[id_ := child.get(W.numId, "")] = child
            elif child.tag == W.abstractNum:
                self.definitions[id_ := child.get(W.abstractNumId, "")] = child
            elif child.tag == W.numPicBullet:
                id_ = child.get(W.numPicBulletId, "")
            else:
                continue
            if id_.isascii() and id_.isdecimal() and len(id_) < 10:
                self._highest[child.tag] = max(self._highest[child.tag], int(id_))

    def next_id(self, tag: str) -> str:
        """For a `w:num`, a `w:abstractNum` or a `w:numPicBullet`."""
        return str(self._highest[tag] + 1)
