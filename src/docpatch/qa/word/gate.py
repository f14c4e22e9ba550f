"""Tells from the bytes alone that a patch cannot have added an error, as nearly none can."""

import re
from collections.abc import Collection

from docpatch.package.package import Package

# All that the error rules read. A pattern that starts with a literal is searched for much faster.
_READ_BY_RULES = (
    *(
        name + rb"\s[^>]*"
        for name in (b"bookmarkStart", b"fldSimple", b"hyperlink", b"gridCol", b"pgSz", b"pgMar")
    ),
    rb"instrText[^>]*>[^<]*",
    rb"tblPr>(?s:.*?)tblGrid",
)
_STORY_TYPES = ("main+xml", "header+xml", "footer+xml", "notes+xml")
_STEP_BYTES = 8192


def may_add_errors(old: Package, new: Package, changed_parts: Collection[str]) -> bool:
    for part in changed_parts:
        if ((new if new.has(part) else old).types.of(part) or "").endswith(_STORY_TYPES):
            before, after = _differing(_markup(old, part), _markup(new, part))
            if any(re.findall(pattern, before) != re.findall(pattern, after) for pattern in _READ_BY_RULES):
                return True
    return False


def _markup(package: Package, part: str) -> bytes:
    if not package.has(part):
        return b""
    return package.blocks.data if package.is_body(part) else package.markup(part)


def _differing(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """Both without their common start and end, less a step on each side so that no tag is cut."""
    shorter, start, end = min(len(old), len(new)), 0, 0
    while (
        start + _STEP_BYTES <= shorter
        and old[start : start + _STEP_BYTES] == new[start : start + _STEP_BYTES]
    ):
        start += _STEP_BYTES
    while start + end + _STEP_BYTES <= shorter and _tail(old, end) == _tail(new, end):
        end += _STEP_BYTES
    start, end = max(0, start - _STEP_BYTES), max(0, end - _STEP_BYTES)
    return old[start : len(old) - end], new[start : len(new) - end]


def _tail(data: bytes, skipped: int) -> bytes:
    return data[len(data) - skipped - _STEP_BYTES : len(data) - skipped]
