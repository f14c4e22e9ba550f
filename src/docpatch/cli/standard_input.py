"""Reads JSON from standard input, and notices text that the shell lost on the way."""

import codecs
import re
import sys

from docpatch.errors import DocpatchError
from docpatch.package import limits

_URL_QUERY = rb"((?:https?://|mailto:)[^\s\"?]*+)(?:\?(?=\w))?"
_PATTERN = rb'"find"\s*:\s*"(?:[^"\\]|\\.)*+"'
# An honest question mark follows a word, and no word of the same sentence follows it.
_LOST = rb"""\?[\w?]|[\s(\[/-]\?|[:,\[]\s*"\?|\? [a-z]"""


def read(what: str) -> bytes:
    if not sys.stdin:
        return b""
    data = sys.stdin.buffer.read(limits.PATCH_BYTES + 1)
    if not sys.stdin.isatty() and has_lost_text(data):
        message = (
            f'The {what} has "?" where text may have been lost: Windows PowerShell pipes only ASCII. '
            f"Save it as a UTF-8 file, and give --{what} that file's name."
        )
        raise DocpatchError("INVALID_REQUEST", message)
    return data


def has_lost_text(data: bytes) -> bool:
    """Windows PowerShell puts "?" for each character outside ASCII, and ends what it pipes with CR LF."""
    if b"?" not in data or not data.endswith(b"\r\n") or not data.removeprefix(codecs.BOM_UTF8).isascii():
        return False
    if re.search(rb'"regex"\s*:\s*true', data):
        data = re.sub(_PATTERN, b"", data)
    return re.search(_LOST, re.sub(_URL_QUERY, rb"\1", data)) is not None
