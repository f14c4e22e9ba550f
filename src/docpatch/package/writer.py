"""Writes a changed archive, copying every untouched member still compressed."""

from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO

from msgspec.structs import replace
from zlib_ng import zlib_ng

from docpatch.package import limits
from docpatch.package.archive import CENTRAL, DEFLATED, END, LOCAL, STORED, UTF8_FLAG, Archive, Member

_EPOCH = 0x21 << 16  # 1980-01-01, as Office writes it; a clock would make the same patch give other bytes.
_VERSION = 20
_ALREADY_COMPRESSED = (".png", ".jpg", ".jpeg", ".gif", ".mp3", ".mp4", ".m4a", ".m4v", ".mov", ".xlsx")


def write(archive: Archive, changes: Mapping[str, bytes | None], out: BinaryIO) -> None:
    """Write `archive` with members replaced, added or (for None) removed."""
    out.writelines(_chunks(archive, changes) if changes else archive.chunks(0, archive.size))


def _chunks(archive: Archive, changes: Mapping[str, bytes | None]) -> Iterator[bytes]:
    directory: list[bytes] = []
    offset = 0
    for member, data in _members(archive, changes):
        # Sizes go in the header, so the flag that announces a data descriptor is dropped.
        shared = (member.flags & (UTF8_FLAG | 6), member.method, member.timestamp, member.crc)
        sizes = (member.stored_size, member.size, len(member.raw_name), 0)
        entry = CENTRAL.pack(b"PK\x01\x02", _VERSION, _VERSION, *shared, *sizes, 0, 0, 0, 0, offset)
        directory.append(entry + member.raw_name)
        offset += LOCAL.size + len(member.raw_name) + member.stored_size
        limits.require("The result's size in bytes", offset, limits.FILE_BYTES)
        limits.require("The result's number of ZIP members", len(directory), limits.MEMBERS)
        yield LOCAL.pack(b"PK\x03\x04", _VERSION, *shared, *sizes) + member.raw_name
        yield from data
    listing = b"".join(directory)
    yield listing + END.pack(b"PK\x05\x06", 0, 0, len(directory), len(directory), len(listing), offset, 0)


def _members(
    archive: Archive, changes: Mapping[str, bytes | None]
) -> Iterator[tuple[Member, Iterable[bytes]]]:
    pending = dict(changes)
    for member in archive.members:
        if member.name not in pending:
            yield member, archive.stored(member)
        elif (data := pending.pop(member.name)) is not None:
            yield _packed(member, data)
    for name, data in pending.items():
        if data is not None:
            flags = 0 if name.isascii() else UTF8_FLAG
            yield _packed(Member(name, name.encode(), flags, DEFLATED, _EPOCH, 0, 0, 0, 0), data)


def _packed(member: Member, data: bytes) -> tuple[Member, Iterable[bytes]]:
    method, stored = STORED, data
    if not member.name.lower().endswith(_ALREADY_COMPRESSED):
        method, stored = DEFLATED, zlib_ng.compress(data, 3, -15)
    packed = replace(
        member,
        flags=member.flags & UTF8_FLAG,
        method=method,
        crc=zlib_ng.crc32(data),
        stored_size=len(stored),
        size=len(data),
    )
    return packed, [stored]
