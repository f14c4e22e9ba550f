"""A change that nothing allowed."""

from typing import NamedTuple

from docpatch.package.package import OUTSIDE_BLOCKS
from docpatch.package.xml import Element


class Difference(NamedTuple):
    part: str
    message: str
    block: int = OUTSIDE_BLOCKS
    ordinal: int = -1
    """With `part` and `block`, the `Place` in the base; -1 for a whole part."""


class DifferenceError(Exception):
    """Ends the comparison of one part or block."""

    def __init__(self, element: Element, message: str) -> None:
        super().__init__(message)
        self.element = element
        self.message = message

    def located(self, part: str, block: int, elements: list[Element]) -> Difference:
        return Difference(
            part, self.message, block, elements.index(self.element) if self.element in elements else 0
        )
