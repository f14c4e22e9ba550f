"""The grammar of what stands between {{ and }}. It is only ever looked up, never run."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

_SECTION = re.compile(
    r"(?:(#unless\s|\^)|#(?:(?:if|each)\s|(?=\S)))\s*([^=]+?)\s*(?:==?\s*[\"“']?(.*?)[\"”']?)?"
)


class Tag(NamedTuple):
    role: Literal["value", "if", "unless", "else", "end"]
    name: str
    option: str = ""
    """A value's format, or what a condition compares with."""

    @property
    def opens(self) -> bool:
        return self.role in ("if", "unless")


@lru_cache(maxsize=1024)
def parsed(field: str) -> Tag:
    text = field[2:-2].strip()
    if text.startswith("/"):
        return Tag("end", text[1:].strip())
    if text.casefold() == "else":
        return Tag("else", "else")
    if section := _SECTION.fullmatch(text):
        return Tag("unless" if section[1] else "if", section[2], section[3] or "")
    name, _, option = text.partition("|")
    return Tag("value", name.strip(), option.strip())
