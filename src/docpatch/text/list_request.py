"""A list as a request describes it. Its marker is given by example: "•", "(a)" or "Article I"."""

import re
from typing import Annotated, NamedTuple

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.model import Node

MarkerText = Annotated[str, Meta(min_length=1, max_length=30, pattern=r"^[^%\x00-\x1f]+$")]

_FORMATS = {
    "1": "decimal", "01": "decimalZero", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman",
    "I": "upperRoman", "一": "chineseCountingThousand", "①": "decimalEnclosedCircle",
}  # fmt: skip
# A letter counts only where it stands alone, so not in "Article".
_FIRST = r"(.*?)((?<![0-9])(?:1\.)*0?1(?![0-9])|(?<![A-Za-z])[aAiI](?![A-Za-z])|[一①])(\D*)"


class Marker(NamedTuple):
    format: str
    """A value of `w:numFmt`."""
    before: str
    """For a bullet, the bullet."""
    after: str = ""
    depth: int = 0
    """How many levels above its own a label such as "1.1" shows."""

    @property
    def is_bullet(self) -> bool:
        return self.format == "bullet"


class ListRequest(NamedTuple):
    kind: str | None
    marker: Marker | None
    level: int | None
    start: int | None
    continued: Node | None
    color: str | None = None


def parsed(marker: str, kind: str | None) -> Marker:
    found = None if kind == "bullet" else re.fullmatch(_FIRST, marker)
    if found:
        return Marker(_FORMATS[found[2].rpartition(".")[2]], found[1], found[3], found[2].count("."))
    if kind == "number" or len(marker) > 1 or (kind is None and marker.isalnum()):
        message = (
            'A "marker" is one bullet character, or a first label such as "1.", "(a)" or "I.". See "start".'
        )
        raise DocpatchError("INVALID_REQUEST", message)
    return Marker("bullet", marker)
