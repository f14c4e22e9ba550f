"""The text that may lie in bytes whose format is not read, in each encoding that Office's programs use."""

import re
from collections.abc import Iterator
from contextlib import suppress

from docpatch.errors import DocpatchError
from docpatch.package import media_metadata
from docpatch.package.archive import Archive

DEEPEST_PACKAGE = 8

_CHUNK_BYTES, _OVERLAP_BYTES = 1 << 22, 1 << 12
_LEAST_ODDS = 10_000
_IN_EVERY_JPEG = b"456789:cdefghijstuvwxyzcdefghijstuvwxyz"  # Its table of codes.
_SOUND_OR_PIXELS = (
    rb"(?s)ID3|\xff[\xd8\xe0-\xff]|RIFF|BM|OggS|\x30\x26\xb2\x75|\x00\x00\x01[\xba\xb3]|\x89PNG|II\xbc"
)


def readings(data: bytes, literal: str, depth: int = 0) -> Iterator[str]:
    """Texts to search. Pixels and sound spell short words by chance, so there only a long `literal` counts."""
    if data.startswith(b"\x1f\x8b"):
        data = media_metadata.inflated(data, 31)
    if data.startswith(b"PK\x03\x04") and depth < DEEPEST_PACKAGE:
        with suppress(DocpatchError):
            archive = Archive(data)
            for member in archive.members:
                yield member.name
                yield from readings(archive.read(member), literal, depth + 1)
            return
    found = media_metadata.split(data)
    if found is None and not re.match(_SOUND_OR_PIXELS, data):
        yield from decodings(data)
        return
    for block in found.metadata if found else re.findall(rb"[ -~]{16,}|(?:[ -~]\0){4,}", data):
        yield from decodings(block)
    lowered = data.lower() if literal else b""
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        wanted = literal.encode(encoding).lower()
        if (
            256 ** min(len(wanted.replace(b"\0", b"")), 8) > _LEAST_ODDS * len(data)
            and wanted not in _IN_EVERY_JPEG
        ):
            starts = (match.start() for match in re.finditer(re.escape(wanted), lowered))
            yield from (data[start : start + len(wanted)].decode(encoding, "replace") for start in starts)


def decodings(data: bytes) -> Iterator[str]:
    for start in range(0, len(data), _CHUNK_BYTES):
        chunk = data[start : start + _CHUNK_BYTES + _OVERLAP_BYTES]
        yield (text := chunk.decode("utf-8", "replace"))
        if chunk.startswith((b"<", b"\xef\xbb\xbf<")):
            yield re.sub(r"<[^<>]*>", "", text)
        if not chunk.isascii():
            yield chunk.decode("cp1252", "replace")
        for encoding in ("utf-16-le", "utf-16-be") if b"\0" in chunk or not chunk.isascii() else ():
            yield from (chunk[offset:].decode(encoding, "replace") for offset in (0, 1))
