"""Finds the byte spans of a Word body's top-level blocks without building a tree."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from docpatch.package import limits, xml
from docpatch.package.archive import damaged

_ATTRIBUTES = rb"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>"""
_NOT_ELEMENTS = rb"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
START_TAG = re.compile(rb"<([^\s/>!?]++)" + _ATTRIBUTES)
_BETWEEN = re.compile(rb"(?:[^<]++|" + _NOT_ELEMENTS + rb")*+", re.DOTALL)


class BlockIndex:
    """Block `i` is `data[starts[i]:ends[i]]`. `data` is UTF-8; if it is not well-formed, it is refused.

    `like` is the index of another version. Bytes that both start or end with are not scanned again.
    """

    def __init__(self, data: bytes, part: str, like: "BlockIndex | None" = None) -> None:
        self.data = data
        self._part = part
        self.starts: list[int] = []
        self.ends: list[int] = []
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
        wrapped = b"".join([like._opening, data[start:end], like._closing])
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

    def lead(self, index: int) -> bytes:
        """The white space or comments that stand before a block."""
        return self.data[self.ends[index - 1] if index else self.first_byte : self.starts[index]]

    def parse(self, indexes: list[int]) -> list[xml.Element]:
        """Parse blocks, in one pass, under the root's namespace declarations."""
        markup = b"".join([self._opening, *map(self.block, indexes), self._closing])
        return list(xml.parse(markup, self._part)[0])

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
