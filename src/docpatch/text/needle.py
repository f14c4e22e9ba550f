"""What `find` and `search` look for, and how a replacement keeps the document's typography."""

import re
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.text.folding import KINDS, fold
from docpatch.text.words import difference

UNSEEN = "\u00ad\u200b\u2060\ufeff"
"""Soft hyphens and spaces of no width, which a match passes over."""
_LONGEST_PATTERN = 2000
_MOST_REPEATS = 100_000
_SECONDS_PER_CHARACTER = 1e-6


class Hit(NamedTuple):
    start: int
    end: int
    match: Any = None
    searched: str = ""
    """The text that `match` counts in, if that lacks unseen characters."""
    needle: "Needle | None" = None
    """Which of several was found."""


class Needle:
    def __init__(
        self,
        find: str,
        *,
        regex: bool = False,
        ignore_case: bool = False,
        whole_word: bool = False,
        exact: bool = False,
    ) -> None:
        if not find:
            raise DocpatchError("INVALID_REQUEST", "The text to find is empty. Give at least one character.")
        self.find = find
        self.literal = "" if regex else find
        self.query: tuple[object, ...] = (find, regex, ignore_case, whole_word, exact)
        self.crosses_paragraphs = "\n" in find or (regex and "\\n" in find.replace("[^\\n]", ""))
        self.is_regex, self._whole_word, self._exact = regex, whole_word, exact
        self._sees_all = exact or any(
            c in find or (regex and f"{ord(c):02x}" in find.lower()) for c in UNSEEN
        )
        self._hunks: dict[tuple[str, str], list[Hunk]] = {}
        self._seconds_left = limits.REGEX_SECONDS
        self._literal = find if exact else fold(find)
        self._pattern: Any = None
        if regex:
            self._pattern = _compile(find if exact else _fold_pattern(find), ignore_case=ignore_case)
        elif ignore_case or len(_spellings(self._literal)) > 1:
            self._pattern = re.compile(
                "|".join(map(re.escape, _spellings(self._literal))), re.I * ignore_case
            )
        # Only characters that are stored one way: no entity, typographic variant or accent.
        stable = re.findall("[0-9A-Za-z.,:;()%$/_" + ("]+" if find.isascii() else "\u4e00-\u9fff]+"), find)
        self.fragment: str = "" if regex or ignore_case else max(stable, key=len, default="")
        """A string that every text with a match holds, so that most can be passed over unparsed."""

    def hits(self, text: str) -> list[Hit]:
        if text.isascii() or self._sees_all or not any(character in text for character in UNSEEN):
            found: Iterable[Hit] = (
                self._all(text if self._exact else fold(text)) if self.fragment in text else ()
            )
        else:
            found = self._seen_through(text)
        return [
            hit
            for hit in found
            if (not self._whole_word or _stands_alone(text, hit))
            and (self.is_regex or _is_of_whole_letters(text, hit))
        ]

    def _seen_through(self, text: str) -> Iterator[Hit]:
        pieces = re.split(f"[{UNSEEN}]", text)
        seen, gaps = "".join(pieces), list(accumulate(map(len, pieces[:-1])))
        for hit in self._all(fold(seen)):
            start = hit.start + bisect_right(gaps, hit.start)
            yield hit._replace(
                start=start, end=max(start, hit.end + bisect_left(gaps, hit.end)), searched=seen
            )

    def expanded(self, text: str, hit: Hit, replace: str, quote: Callable[[str], str] = str) -> str:
        """A replacement with a pattern's groups filled in, each passed through `quote`."""
        return _expanded(replace, hit.searched or text, hit.match, quote) if self.is_regex else replace

    def hunks(self, text: str, hit: Hit, replace: str) -> list[Hunk]:
        """The changes that replace a hit, counted from its start."""
        old = text[hit.start : hit.end]
        new = self.expanded(text, hit, replace)
        if (old, new) not in self._hunks:  # Most matches read alike.
            is_plain = self._exact or (fold(old), fold(new)) == (old, new)
            typed = self.find if not self.is_regex and len(self.find) == len(old) else old
            self._hunks[old, new] = difference(old, new if is_plain else _with_typography(old, typed, new))
        return self._hunks[old, new]

    def replaced(self, text: str, hit: Hit, replace: str) -> str:
        return spliced(text[hit.start : hit.end], self.hunks(text, hit, replace))

    def _all(self, text: str) -> Iterator[Hit]:
        if self.is_regex:
            yield from self._bounded(text)
        elif self._pattern is not None:
            yield from (Hit(match.start(), match.end()) for match in self._pattern.finditer(text))
        else:
            start = text.find(self._literal)
            while start >= 0:
                hit = Hit(start, start + len(self._literal))
                yield hit
                rejected = self._whole_word and not _stands_alone(text, hit)
                start = text.find(self._literal, start + 1 if rejected else hit.end)

    def _bounded(self, text: str) -> list[Hit]:
        self._seconds_left += (len(text) + 50) * _SECONDS_PER_CHARACTER
        began = time.process_time()
        try:
            matches = list(self._pattern.finditer(text, timeout=max(self._seconds_left, 0.001)))
        except (TimeoutError, MemoryError):
            message = "The regular expression takes too long. Avoid a repeat inside a repeat."
            raise DocpatchError("LIMIT_EXCEEDED", message) from None
        self._seconds_left -= time.process_time() - began
        return [Hit(match.start(), match.end(), match) for match in matches]


class AnyOf(Needle):
    """Several texts at once. Where two overlap, the one that starts first is taken, and then the longer."""

    def __init__(self, needles: list[Needle]) -> None:
        super().__init__(" | ".join(needle.find for needle in needles))
        self.needles, self.fragment = needles, ""
        self.query = tuple(needle.query for needle in needles)
        self.crosses_paragraphs = any(needle.crosses_paragraphs for needle in needles)

    def hits(self, text: str) -> list[Hit]:
        every = (hit._replace(needle=needle) for needle in self.needles for hit in needle.hits(text))
        found: list[Hit] = []
        for hit in sorted(every, key=lambda hit: (hit.start, -hit.end)):
            if not found or found[-1].end <= hit.start:
                found.append(hit)
        return found


def _spellings(text: str) -> list[str]:
    """An accent may be stored within its letter or after it."""
    if text.isascii():
        return [text]
    from unicodedata import normalize

    return list(dict.fromkeys([text, normalize("NFC", text), normalize("NFD", text)]))


def _is_of_whole_letters(text: str, hit: Hit) -> bool:
    """Not without an accent, a skin tone or the other half of a flag."""
    edges = [edge for edge in hit[:2] if 0 < edge < len(text)]
    beside = (character for edge in edges for character in text[edge - 1 : edge + 1])
    if all(
        c < "\u0300" or c.isalnum() or "\u2010" <= c <= "\u205e" or "\u3000" <= c <= "\u3020" for c in beside
    ):
        return True
    import regex

    letters = {edge: regex.findall(r"\X", text[max(0, edge - 64) : edge + 1]) for edge in edges}
    return all(len(own[-1]) == 1 for own in letters.values())


def _stands_alone(text: str, hit: Hit) -> bool:
    def joins(offset: int) -> bool:
        pair = text[max(offset - 1, 0) : offset + 1]
        return len(pair) == 2 and all(
            (c.isalnum() or c == "_") and not "\u2e80" <= c <= "\u9fff" for c in pair
        )

    return not joins(hit.start) and not joins(hit.end)


def _with_typography(old: str, typed: str, new: str) -> str:
    """`new`, with the document's own quotes, hyphens and spaces wherever the request did not change them."""
    pieces, old_at, new_at = [], 0, 0
    for hunk in [*difference(fold(old), fold(new), splits_at_apostrophes=True), Hunk(len(old), len(old), "")]:
        for offset in range(old_at, hunk.start):
            asked = new[new_at + offset - old_at]
            pieces.append(old[offset] if asked in KINDS or asked == typed[offset] else asked)
        new_at += hunk.start - old_at
        pieces.append(new[new_at : new_at + len(hunk.text)])
        old_at, new_at = hunk.end, new_at + len(hunk.text)
    return "".join(pieces)


def _fold_pattern(pattern: str) -> str:
    return re.sub(r"\\?(.)", lambda m: m[0] if fold(m[1]) == m[1] else "\\" + fold(m[1]), pattern)


def _compile(pattern: str, *, ignore_case: bool) -> Any:
    import regex

    limits.require("The regular expression's length", len(pattern), _LONGEST_PATTERN)
    # Compiling unrolls counted repeats, and cannot be timed out.
    counts = [(max(1, int(count[:9])), closer) for closer, count in re.findall(r"(?=(.)\{(\d+))", pattern)]
    repeats = prod(c for c, closer in counts if closer in ")}") * max((c for c, _ in counts), default=1)
    limits.require("The regular expression's repeat count", repeats, _MOST_REPEATS)
    try:
        return regex.compile(pattern, regex.IGNORECASE * ignore_case)
    except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
        raise DocpatchError("INVALID_REQUEST", f"The regular expression is not valid: {error}.") from None


def _expanded(template: str, text: str, match: Any, quote: Callable[[str], str]) -> str:
    """Fill in \\1 and \\g<name> from the text itself, since the match was made on its folded form."""

    if any(
        0 < int(group) <= match.re.groups
        for group in re.findall(r"(?<!\\)\$([0-9])(?![0-9,.]?[0-9])", template)
    ):
        raise DocpatchError("INVALID_REQUEST", "Write \\1 for a group, or \\$1 for an amount in dollars.")

    def value(reference: re.Match[str]) -> str:
        group = reference[1] or reference[2]
        if group is None:
            return {"n": "\n", "t": "\t", "\\": "\\", "$": "$"}[reference[3]]
        try:
            start, end = match.span(int(group) if group.isdecimal() else group)
        except IndexError:
            raise DocpatchError("INVALID_REQUEST", f"The pattern has no group {group}.") from None
        return quote(text[start:end]) if start >= 0 else ""

    return re.sub(r"\\(?:([0-9]{1,2})|g<(\w{1,40})>|([nt\\$]))", value, template)
