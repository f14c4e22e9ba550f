"""Chooses what stands for redacted words inside a name, where not every character may go."""

import re
from collections.abc import Iterable, Iterator

from docpatch.errors import DocpatchError
from docpatch.privacy.finder import Finder
from docpatch.privacy.passages import Passage

_LONGEST = {"bookmark": 40, "sheet name": 31}
_USUAL_LONGEST = 255
_SHEET = re.compile(r"'((?:[^']|'')+)'!|([\w.]+)!")


class StandIns:
    """The same words always get the same stand-in, so that links and formulas still fit the names they use."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._chosen: dict[str, str] = {}
        self._taken: set[tuple[str, str]] = set()
        self._affected: dict[str, set[tuple[str, str]]] = {}
        """By redacted words: the names that hold them, each with its place."""

    def learn(self, passages: Iterable[Passage]) -> None:
        for passage in passages:
            names = []
            if passage.syntax in ("name", "style"):
                names = [(passage.place, passage.text)]
            elif passage.syntax == "formula":
                names = [("sheet name", quoted or plain) for quoted, plain in _SHEET.findall(passage.text)]
            for place, name in names:
                if (place, name.casefold()) not in self._taken:
                    self._taken.add((place, name.casefold()))
                    for match in self._finder.matches(name, "name"):
                        self._affected.setdefault(match.words.casefold(), set()).add((place, name.casefold()))

    def of(self, words: str, replacement: str) -> str:
        """Letters of the replacement, such that no name grows too long or comes to equal another."""
        if (key := words.casefold()) not in self._chosen:
            affected = self._affected.get(key, ())
            for candidate in _candidates(replacement):
                renamed = [(place, old, old.replace(key, candidate.casefold())) for place, old in affected]
                if not self._finder.matches(candidate, "name") and all(
                    (place, new) not in self._taken
                    and len(new) <= max(len(old), _LONGEST.get(place, _USUAL_LONGEST))
                    for place, old, new in renamed
                ):
                    self._taken.update((place, new) for place, _, new in renamed)
                    self._chosen[key] = candidate
                    break
            else:
                message = "That pattern matches any name that could replace it. Make it narrower."
                raise DocpatchError("INVALID_REQUEST", message)
        return self._chosen[key]


def _candidates(replacement: str) -> Iterator[str]:
    base = re.sub(r"[\W_]+", "_", replacement).strip("_")
    base = base if base[:1].isalpha() else f"x{base}"
    for stem in dict.fromkeys([base, base[:20], base[:8], base[:3], "x", "q"]):
        yield stem
        yield from (f"{stem}_{number}" for number in range(2, 1000))
