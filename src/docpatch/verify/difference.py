"""A change that nothing allowed."""

import msgspec

from docpatch.package.places import OUTSIDE_BLOCKS, Place
from docpatch.package.xml import Element


class Difference(msgspec.Struct, frozen=True):
    part: str
    message: str
    block: int = OUTSIDE_BLOCKS
    ordinal: int = -1
    """With `part` and `block`, the `Place` in the base; -1 for a whole part."""


class DifferenceError(Exception):
    """Ends the check of one step, part or block."""

    def __init__(self, element: Element, message: str) -> None:
        super().__init__(message)
        self.element = element
        self.message = message

    def at(self, place: Place | None, part: str) -> Difference:
        return Difference(place.part, self.message, *place[1:]) if place else Difference(part, self.message)

    def located(self, part: str, block: int, elements: list[Element]) -> Difference:
        return Difference(
            part, self.message, block, elements.index(self.element) if self.element in elements else 0
        )
