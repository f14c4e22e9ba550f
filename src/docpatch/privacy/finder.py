"""Finds words in a stored string, however they are spelled there: escaped, broken by markup, or run together."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from docpatch.package import vocabulary, xml
from docpatch.package.vocabulary import MASK, NAMES, Syntax
from docpatch.privacy.passages import DELETED, Passage, Slot
from docpatch.text.needle import Hit, Needle

Range = tuple[int, int]

_BYTE = "%(?:25)*"
_ESCAPE = (
    rf"(?i:{_BYTE}(?:[cd][0-9a-f]|e[0-9a-f]{_BYTE}[89ab][0-9a-f]|f[0-4](?:{_BYTE}[89ab][0-9a-f]){{2}}){_BYTE}[89ab][0-9a-f]"
    rf"|{_BYTE}[0-9a-f]{{2}}|&(?:amp;)*#?\w{{1,10}};|_x[0-9a-f]{{4}}_|\\u[0-9a-f]{{4}})"
    r"|[\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]"  # Ligatures, and letters of full width.
    r"|[\xad\u200b-\u200f\u2060\ufeff]|\s{2,}|[\t\v\r\n]"
)
# These are compiled when first used, which most patches never do.
_ESCAPE_OR_TAG = rf"<!--|-->|<!\[CDATA\[|\]\]>|<[^<>]*>|{_ESCAPE}"
_BLOCK_TAG = r"(?i)</?(?:\w+:)?(?:p|div|td|th|li|h\d|br|text|title|desc)\b"
_WORDED_ATTRIBUTE = (
    r"""(?i)(?:(?<!pkg:)(?<!w:)\b(?:title|alt|descr|href|src|id|name|content|label|value|author|instr|target|tooltip"""
    r"""|docname|filename)\s*=\s*["'](?!data:)|url\(#)([^"')<>]*)"""
)
_TYPED_ADDRESS = r"(?<![!-~])(?=[!-~]*?\w(?:@\w|\.[a-z]{2,}\b))[!-~]++"
"""A web or mail address, or a file's name, among other text."""
_SHORTEST_UNMISTAKABLE = 4
_LONGEST_REPEATED = 100  # Names and short texts come again and again.
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


class Match(NamedTuple):
    ranges: list[Range]
    """Where its characters are stored. Markup may lie between them."""
    text: str
    """The decoded text, in which `hit` counts."""
    hit: Hit

    @property
    def words(self) -> str:
        return self.text[self.hit.start : self.hit.end]


class Cut(NamedTuple):
    """The share of a match that lies in one slot."""

    slot: Slot
    start: int
    end: int


class Finder:
    """With `loose`, names and addresses match in any letter case, and with any separator between the words."""

    def __init__(self, needle: Needle, *, loose: bool) -> None:
        self.needle = needle
        find, (is_regex, _, whole_word, exact) = needle.find, map(bool, needle.query[1:])
        self.literal = needle.literal
        self.any_case = Needle(find, regex=is_regex, ignore_case=True, whole_word=whole_word, exact=exact)
        self._is_loose = loose
        self._misses: set[tuple[str, Syntax]] = set()
        self._joined = None if is_regex or not loose else _joined_pattern(find, whole_word=whole_word)

    def in_passage(self, passage: Passage) -> Iterator[tuple[Match, list[Cut]]]:
        """Each match once, though it may be in several readings."""
        seen = set()
        for slots in passage.readings():
            text = slots[0].text if len(slots) == 1 else "".join([slot.text for slot in slots])
            if not (matches := self.matches(text, passage.syntax)):
                continue
            for match, cuts in zip(matches, _cuts(slots, matches), strict=True):
                if cuts and (key := tuple(cuts)) not in seen:
                    seen.add(key)
                    yield match, cuts

    def matches(self, text: str, syntax: Syntax) -> list[Match]:
        """In order of their starts. They may overlap."""
        if (text, syntax) in self._misses:
            return []
        if not (found := self._matches(text, syntax)) and len(text) <= _LONGEST_REPEATED:
            self._misses.add((text, syntax))
        return found

    def _matches(self, text: str, syntax: Syntax) -> list[Match]:
        if syntax == "number":
            return [Match([(0, len(text))], text, Hit(0, len(text)))] if self._is_number(text) else []
        if syntax == "packed":
            return []
        if syntax == "markup":
            values = only(text, (found.span(1) for found in re.finditer(_WORDED_ATTRIBUTE, text)))
            found = [
                *self._decoded(text, re.compile(_ESCAPE_OR_TAG), "prose"),
                *self.matches(values, "address"),
            ]
        elif re.search(_ESCAPE, text):
            text = vocabulary.masked(text, syntax)
            found = [*self._plain(text, syntax), *self._decoded(text, re.compile(_ESCAPE), syntax)]
        elif found := self._plain(text, syntax):  # Most texts have no match, and are spared the masking.
            found = self._plain(vocabulary.masked(text, syntax), syntax) if syntax != "prose" else found
        return sorted(
            {tuple(match.ranges): match for match in found}.values(), key=lambda match: match.ranges
        )

    def _plain(self, text: str, syntax: Syntax) -> list[Match]:
        return [Match([(hit.start, hit.end)], text, hit) for hit in self._hits(text, syntax)]

    def _decoded(self, text: str, escapes: re.Pattern[str], syntax: Syntax) -> Iterator[Match]:
        plain = escapes.sub(_meaning, text)
        if not (hits := self._hits(plain, syntax)):
            return
        stored: list[Range] = []
        position = 0
        for found in escapes.finditer(text):
            stored += [(at, at + 1) for at in range(position, found.start())]
            is_tag = found[0][0] == "<"
            stored += [(found.start(), found.start() if is_tag else found.end())] * len(_meaning(found))
            position = found.end()
        stored += [(at, at + 1) for at in range(position, len(text))]
        for hit in hits:
            # The space that a tag stands for is stored nowhere.
            if ranges := _merged(stored[hit.start : hit.end], text):
                yield Match(ranges, plain, hit)

    def _hits(self, text: str, syntax: Syntax) -> list[Hit]:
        hits = self.needle.hits(text)
        if self._is_loose and syntax in NAMES:
            if self._joined is not None:
                hits = [*hits, *(Hit(*found.span()) for found in self._joined.finditer(text))]
            else:
                hits = [*hits, *self.needle.hits(re.sub("[_+]", " ", text))]
        elif self._joined is not None and syntax == "prose" and self._joined.search(text):
            typed = only(text, (found.span() for found in re.finditer(_TYPED_ADDRESS, text)))
            # Letter case alone is left to the needle.
            spelled = (own for own in self._joined.finditer(typed) if own[0].lower() != self.literal.lower())
            hits = [*hits, *(Hit(*found.span()) for found in spelled)]
        if hits and syntax == "font":
            hits = [
                hit
                for hit in hits
                if not (text[hit.start - 1 : hit.start] + text[hit.end : hit.end + 1]).strip()
            ]
        return [hit for hit in hits if hit.end > hit.start and MASK not in text[hit.start : hit.end]]

    def _is_number(self, text: str) -> bool:
        """A figure is stored without its currency and its thousands' separators."""
        bare = re.sub(r"^[$€£¥]\s?|(?<=\d)[, \xa0'](?=\d{3}\b)", "", self.literal)
        return text == bare or any(hit[:2] == (0, len(text)) for hit in self.needle.hits(text))


def distinct(
    passage: Passage, found: Iterable[tuple[Match, list[Cut]]]
) -> Iterator[tuple[Match, list[Cut], str]]:
    """The matches that count, each with its kind of place: one for each start, and none in a second copy."""
    starts = set()
    for match, cuts in found:
        if cuts[0][:2] not in starts and not xml.in_fallback(cuts[0].slot.element):
            starts.add(cuts[0][:2])
            is_deleted = passage.syntax == "prose" and any(cut.slot.marks & DELETED for cut in cuts)
            yield match, cuts, "deleted text" if is_deleted else passage.place


def only(text: str, kept: Iterable[Range]) -> str:
    """The text with all but some ranges masked."""
    pieces, position = [], 0
    for start, end in kept:
        pieces += [MASK * (start - position), text[start:end]]
        position = end
    return "".join([*pieces, MASK * (len(text) - position)])


def _joined_pattern(find: str, *, whole_word: bool) -> re.Pattern[str] | None:
    """The words as addresses and names spell them: "Müller & Co" as "mueller-co" or "MullerCo"."""
    lowered = unicodedata.normalize("NFC", find.lower())
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", lowered))
    if not re.search(r"[^\W\d_]{2}", lowered) or re.search(r"[+#]", lowered):
        return None  # In a figure, or in a name such as C++, the signs are the point.
    forms = dict.fromkeys([lowered, bare, lowered.translate(_DIGRAPHS)])
    words = "|".join(r"(?:[^\w\0]|_){0,3}".join(re.findall(r"[^\W_]+", form)) for form in forms)
    if not whole_word and sum(map(str.isalnum, find)) >= _SHORTEST_UNMISTAKABLE:
        return re.compile(f"(?i:{words})")
    hump = "(?<=[a-z])(?=[A-Z])"
    return re.compile(rf"(?:(?<![^\W_])|{hump})(?i:{words})(?:(?![^\W_])|{hump})")


def _meaning(found: re.Match[str]) -> str:
    escape = found[0]
    match escape[0]:
        case "%":
            data = bytes.fromhex("".join(byte[-2:] for byte in escape.split("%")))
            return data.decode("utf-8", "replace") if len(data) > 1 else data.decode("latin-1")
        case "&":
            import html

            return html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", escape))
        case "_" | "\\":
            return chr(int(escape[2:6], 16))
        case "<" | "-" | "]":
            return " " if re.match(_BLOCK_TAG, escape) or escape in ("<!--", "-->") else ""
    return " " if escape.isspace() else unicodedata.normalize("NFKC", escape) if escape.isalnum() else ""


def _merged(ranges: Sequence[Range], text: str) -> list[Range]:
    """What lies between two characters goes with them, unless it is markup."""
    merged: list[Range] = []
    for start, end in (own for own in ranges if own[1] > own[0]):
        if merged and not re.search("[<>]", text[merged[-1][1] : start]):
            merged[-1] = merged[-1][0], end
        else:
            merged.append((start, end))
    return merged


def _cuts(slots: Sequence[Slot], matches: Sequence[Match]) -> Iterator[list[Cut]]:
    first, offset = 0, 0
    for match in matches:
        while first < len(slots) and offset + len(slots[first].text) <= match.ranges[0][0]:
            offset += len(slots[first].text)
            first += 1
        cuts = []
        for start, end in match.ranges:
            index, at = first, offset
            while index < len(slots) and at < end:
                slot = slots[index]
                if (
                    not slot.is_fixed
                    and (own := (max(start - at, 0), min(end - at, len(slot.text))))[0] < own[1]
                ):
                    cuts.append(Cut(slot, *own))
                index, at = index + 1, at + len(slot.text)
        yield cuts
