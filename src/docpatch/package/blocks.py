"""Finds the byte spans of a Word body's top-level blocks without building a tree."""

import copy
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from docpatch.package import limits, xml
from docpatch.package.archive import damaged

_ATTRIBUTES = rb"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>"""
_NOT_ELEMENTS = rb"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
START_TAG = re.compile(rb"<([^\s/>!?]++)" + _ATTRIBUTES)
_NAME = re.compile(rb"[^\s/>]+")
_BETWEEN = re.compile(rb"(?:[^<]++|" + _NOT_ELEMENTS + rb")*+", re.DOTALL)

LONG_BYTES = 50_000
_CONTAINERS = (b"tbl", b"tr", b"tc", b"sdt", b"sdtContent", b"customXml")
_PROPERTIES = (b"Pr", b"PrEx", b"tblGrid")


class BlockIndex:
    """Block `i` is `data[starts[i]:ends[i]]`. `data` is UTF-8; if it is not well-formed, it is refused.

    `like` is the index of another version. Bytes that both start or end with are not scanned again.
    """

    def __init__(self, data: bytes, part: str, like: "BlockIndex | None" = None) -> None:
        self.data = data
        self._part = part
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._pieces: dict[int, BlockIndex | None] = {}
        self._matching: dict[bytes, list[int]] = {}
        if like is None or not self._follow(like):
            with xml.checking_well_formed(data, part):
                self._scan()

    def _scan(self) -> None:
        data, part = self.data, self._part
        root = START_TAG.match(data, xml.prolog_size(data))
        if root is None:
            raise damaged(f"{part} has no root element")
        self.has_opaque = _has_opaque(data, root.end(), len(data))
        body = self._next_tag(root.end())
        while body is not None and body[1].rpartition(b":")[2] != b"body":
            body = self._next_tag(self._end_of(body))
        if body is None:
            raise damaged(f"{part} has no body")
        empty = body[0].endswith(b"/>")
        position = body.end() if empty else self._scan_blocks(body.end(), len(data))
        body_tag = body[0][:-2] + b">" if empty else body[0]
        self.head = data[: body.start()] + body_tag
        self.tail = (b"</" + body[1] + b">" if empty else b"") + data[position:]
        if empty:  # Written out, so that an untouched body is equal to its pieces.
            self.data = self.head + self.tail
        self.first_byte = len(self.head)
        self._opening = root[0] + body_tag
        self._closing = b"</" + body[1] + b"></" + root[1] + b">"

    def _follow(self, like: "BlockIndex") -> bool:
        """Reuse the spans of the blocks at both ends that `like` shares, and scan only those between."""
        data, growth = self.data, len(self.data) - len(like.data)
        same_start, same_end = _common_ends(like.data, data)
        if not like.ends or same_start < like.first_byte or same_end < len(like.tail):
            return False
        first, last = bisect_right(like.ends, same_start), bisect_left(like.starts, len(like.data) - same_end)
        start = like.ends[first - 1] if first else like.first_byte
        end = (like.starts[last] if last < len(like) else like.ends[-1]) + growth
        wrapped = b"".join(
            [like._opening, *like._unchecked(data, start, end, same_start, same_end), like._closing]
        )
        with xml.checking_well_formed(wrapped, self._part):
            self.has_opaque = like.has_opaque or _has_opaque(data, start, end)
            self.starts, self.ends = like.starts[:first], like.ends[:first]
            self._scan_blocks(start, end)
        self.starts += [position + growth for position in like.starts[last:]]
        self.ends += [position + growth for position in like.ends[last:]]
        self.head, self.first_byte = like.head, like.first_byte
        self.tail = data[self.ends[-1] if self.ends else self.first_byte :]
        self._opening, self._closing = like._opening, like._closing
        return True

    def _unchecked(self, data: bytes, start: int, end: int, same_start: int, same_end: int) -> list[bytes]:
        """A span of another version, less the pieces at the shared ends that are known to be well-formed."""
        pieces = self._pieces.get(bisect_right(self.ends, same_start))
        if pieces is None or pieces.first_byte >= same_start or _has_opaque(data, start, end):
            return [data[start:end]]
        growth = len(data) - len(self.data)
        # The piece next to the difference stays, so that what is left out lies between whole elements.
        before = range(bisect_right(pieces.ends, same_start))
        after = range(bisect_left(pieces.starts, len(self.data) - same_end) + 1, len(pieces))
        left = []
        for numbers, shift in ((before, 0), (after, growth)):
            for number in numbers:
                left.append(data[start : pieces.starts[number] + shift])
                start = pieces.ends[number] + shift
        return [*left, data[start:end]]

    def _scan_blocks(self, position: int, end: int) -> int:
        data, starts, ends, match = self.data, self.starts, self.ends, START_TAG.match  # The hottest loop.
        for _ in range(limits.BLOCKS + 1 - len(ends)):
            tag = match(data, position) or self._next_tag(position)
            if tag is None or (start := tag.start()) >= end:
                return position
            position = self._end_of(tag)
            starts.append(start)
            ends.append(position)
        limits.require("The number of blocks in the body", len(ends), limits.BLOCKS)
        return position

    def __len__(self) -> int:
        return len(self.starts)

    def block(self, index: int) -> bytes:
        return self.data[self.starts[index] : self.ends[index]]

    def name(self, index: int) -> bytes:
        """A block's name as it is written, with its prefix."""
        tag = _NAME.match(self.data, self.starts[index] + 1)
        return tag[0] if tag else b""

    def children(self, index: int) -> "BlockIndex":
        """The spans of a block's child elements, as if they were blocks."""
        inner, tag = self._like(self.data, [], []), START_TAG.match(self.data, self.starts[index])
        assert tag is not None
        inner.first_byte = tag.end()
        inner._scan_blocks(tag.end(), self.ends[index])
        return inner

    def lead(self, index: int) -> bytes:
        """The white space or comments that stand before a block."""
        return self.data[self.ends[index - 1] if index else self.first_byte : self.starts[index]]

    def parse(self, indexes: list[int]) -> list[xml.Element]:
        """Parse blocks, in one pass, under the root's namespace declarations."""
        return self.parse_markup(*map(self.block, indexes))

    def parse_markup(self, *blocks: bytes) -> list[xml.Element]:
        return list(xml.parse(b"".join([self._opening, *blocks, self._closing]), self._part)[0])

    def numbers_matching(self, pattern: bytes) -> list[int]:
        """The blocks whose bytes match a regular expression."""
        if pattern in self._matching:
            return self._matching[pattern]
        numbers: list[int] = []
        search, position = re.compile(pattern).search, self.first_byte
        while self.starts and (found := search(self.data, position, self.ends[-1])):
            number = bisect_right(self.starts, found.start()) - 1
            position = max(found.end(), self.ends[number] if number >= 0 else 0)
            if number >= 0 and number not in numbers[-1:]:
                numbers.append(number)
        self._matching[pattern] = numbers
        return numbers

    def is_long(self, index: int) -> bool:
        return self.ends[index] - self.starts[index] > LONG_BYTES

    def pieces(self, index: int) -> "BlockIndex | None":
        """The spans of the rows, cells or paragraphs in a long table or control, as if they were blocks.

        A piece that is long itself is divided likewise. None if a piece would read differently on its own.
        """
        if self.has_opaque or not self.is_long(index):
            return None
        if index not in self._pieces:
            pieces, start, end = self._like(self.data, [], []), self.starts[index], self.ends[index]
            pieces.first_byte = start
            pieces._scan_pieces(start, end)
            around = b"".join(
                [*map(pieces.lead, range(len(pieces))), self.data[max(pieces.ends, default=start) : end]]
            )
            is_plain = len(pieces) > 1 and b"xmlns" not in around and not re.search(rb">\s*+[^<]", around)
            self._pieces[index] = pieces if is_plain else None
        return self._pieces[index]

    def of_block(self, markup: bytes) -> "BlockIndex":
        """The index of one well-formed block, which has no comments or the like unless this body has."""
        return self._like(markup, [0], [len(markup)])

    def without(self, spans: Sequence[tuple[int, int]]) -> "BlockIndex":
        """The same blocks, less some spans of bytes within them. The spans are in order."""
        ends = [end for _, end in spans]
        lost = [0, *accumulate(end - start for start, end in spans)]
        left = zip([0, *ends], [*(start for start, _ in spans), len(self.data)], strict=True)
        starts, ends = ([at - lost[bisect_right(ends, at)] for at in own] for own in (self.starts, self.ends))
        return self._like(b"".join(self.data[start:end] for start, end in left), starts, ends)

    def _like(self, data: bytes, starts: list[int], ends: list[int]) -> "BlockIndex":
        other = copy.copy(self)
        other.data, other.starts, other.ends, other._pieces, other._matching = data, starts, ends, {}, {}
        return other

    def _scan_pieces(self, start: int, end: int) -> None:
        """Enter a long element as a piece, or else what it contains."""
        tag = START_TAG.match(self.data, start)
        assert tag is not None
        if tag[1].rpartition(b":")[2] not in _CONTAINERS:
            self.starts.append(start)
            self.ends.append(end)
            return
        end = tag.end()
        while child := START_TAG.match(self.data, end) or self._next_tag(end):
            start, end = child.start(), self._end_of(child)
            if child[1].endswith(_PROPERTIES):
                continue
            if end - start > LONG_BYTES:
                self._scan_pieces(start, end)
            else:
                self.starts.append(start)
                self.ends.append(end)

    def _next_tag(self, position: int) -> re.Match[bytes] | None:
        between = _BETWEEN.match(self.data, position)
        return START_TAG.match(self.data, between.end()) if between else None

    def _end_of(self, tag: re.Match[bytes]) -> int:
        data, position = self.data, tag.end()
        if data[position - 2] == 0x2F:  # "/>"
            return position
        depth, pattern = 1, _tags_named(tag[1], self.has_opaque)
        while depth:
            found = pattern.search(data, position)
            if found is None:
                raise damaged("an element of the body is never closed")
            position = found.end()
            if found[1]:
                depth -= 1
            elif found[2] and data[position - 2] != 0x2F:
                depth += 1
                if depth > limits.NESTING:
                    raise xml.too_deep(self._part)
        return position


class Stretch(NamedTuple):
    """Neighbouring pieces of a long block that another version has too, `shift` bytes further on."""

    pieces: BlockIndex
    numbers: range
    shift: int


def _has_opaque(data: bytes, start: int, end: int) -> bool:
    """Whether there are comments, CDATA or processing instructions, in which text can pass for a tag."""
    for mark in b"!?":  # One rare byte is found far faster than a pair that starts with "<".
        position = start
        while (position := data.find(mark, position + 1, end)) >= 0:
            if data[position - 1] == 0x3C:
                return True
    return False


def _common_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes are the same at the start, and then at the end."""
    view, most = memoryview(old), min(len(old), len(new))
    head = tail = 0
    for step in (1 << 18, 1 << 12, 1 << 6, 1):
        while head + step <= most and new.startswith(view[head : head + step], head):
            head += step
    for step in (1 << 18, 1 << 12, 1 << 6, 1):
        while head + tail + step <= most:
            if not new.startswith(view[len(old) - tail - step : len(old) - tail], len(new) - tail - step):
                break
            tail += step
    return head, tail


@lru_cache(maxsize=64)
def _tags_named(name: bytes, has_opaque: bool) -> re.Pattern[bytes]:
    """Group 1 is set for an end tag, and 2 for a start tag. A pattern that starts with the name is found faster."""
    tags = rb"%s(?=[\s/>])(?:(?<=<(/)%s)|(?<=(<)%s))" % ((re.escape(name),) * 3) + _ATTRIBUTES
    return re.compile(tags + b"|" + _NOT_ELEMENTS if has_opaque else tags, re.DOTALL)
