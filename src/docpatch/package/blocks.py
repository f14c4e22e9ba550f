"""Finds the byte spans of a Word body's top-level blocks without building a tree."""

import re
from functools import lru_cache

from docpatch.package import limits, xml
from docpatch.package.archive import damaged

_ATTRIBUTES = rb"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>"""
_NOT_ELEMENTS = rb"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
START_TAG = re.compile(rb"<([^\s/>!?]++)" + _ATTRIBUTES)
_BETWEEN = re.compile(rb"(?:[^<]++|" + _NOT_ELEMENTS + rb")*+", re.DOTALL)


class BlockIndex:
    """Block `i` is `data[starts[i]:ends[i]]`. `data` must be well-formed UTF-8."""

    def __init__(self, data: bytes, part: str) -> None:
        self.data = data
        root = START_TAG.match(data, xml.prolog_size(data))
        if root is None:
            raise damaged(f"{part} has no root element")
        # Text that only looks like a tag can hide in these; without them a plain search is exact.
        self.has_opaque = data.find(b"<!", root.end()) >= 0 or data.find(b"<?", root.end()) >= 0
        body = self._next_tag(root.end())
        while body is not None and body[1].rpartition(b":")[2] != b"body":
            body = self._next_tag(self._end_of(body))
        if body is None:
            raise damaged(f"{part} has no body")
        self.starts: list[int] = []
        self.ends: list[int] = []
        empty = body[0].endswith(b"/>")
        position = body.end()
        while not empty and (tag := self._next_tag(position)):
            position = self._end_of(tag)
            self.starts.append(tag.start())
            self.ends.append(position)
            if len(self.ends) > limits.BLOCKS:
                limits.require("The number of blocks in the body", len(self.ends), limits.BLOCKS)
        body_tag = body[0][:-2] + b">" if empty else body[0]
        self.head = data[: body.start()] + body_tag
        self.tail = (b"</" + body[1] + b">" if empty else b"") + data[position:]
        if empty:  # Written out, so that an untouched body is equal to its pieces.
            self.data = self.head + self.tail
        self.first_byte = len(self.head)
        self._opening = root[0] + body_tag
        self._closing = b"</" + body[1] + b"></" + root[1] + b">"
        self._part = part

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
        if tag := START_TAG.match(self.data, position):
            return tag
        between = _BETWEEN.match(self.data, position)
        return START_TAG.match(self.data, between.end()) if between else None

    def _end_of(self, tag: re.Match[bytes]) -> int:
        data, name, position = self.data, tag[1], tag.end()
        depth = 0 if data[position - 2] == 0x2F else 1  # "/>"
        pattern = _tags_named(name, self.has_opaque)
        while depth:
            found = pattern.search(data, position)
            if found is None:
                raise damaged("an element of the body is never closed")
            position = found.end()
            if found[1]:
                depth -= 1
            elif found[1] is not None and data[position - 2] != 0x2F:
                depth += 1
        return position


@lru_cache(maxsize=64)
def _tags_named(name: bytes, has_opaque: bool) -> re.Pattern[bytes]:
    tags = rb"<(/?)" + re.escape(name) + rb"(?=[\s/>])" + _ATTRIBUTES
    return re.compile(tags + b"|" + _NOT_ELEMENTS if has_opaque else tags, re.DOTALL)
