"""Reads a ZIP directory, and members on demand, expanded or as stored (APPNOTE 4.3)."""

import hashlib
import io
import os
import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace
from zlib_ng import zlib_ng

from docpatch.errors import DocpatchError
from docpatch.package import limits, long_paths
from docpatch.package.background import Background

LOCAL = struct.Struct("<4sHHHIIIIHH")
CENTRAL = struct.Struct("<4sHHHHIIIIHHHHHII")
END = struct.Struct("<4sHHHHIIH")
END64 = struct.Struct("<4sQHHIIQQQQ")
STORED, DEFLATED = 0, 8
UTF8_FLAG = 0x800
CHUNK_BYTES = 1 << 18
LARGE_BYTES = 1 << 22
"""Hashing or syncing a larger file is worth a thread."""

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_TAIL_BYTES = 1 << 20
_IN_ZIP64 = 0xFFFFFFFF


class Member(msgspec.Struct, frozen=True):
    name: str
    raw_name: bytes
    flags: int
    method: int
    timestamp: int
    crc: int
    stored_size: int
    size: int
    offset: int


def damaged(reason: str) -> DocpatchError:
    return DocpatchError(
        "DAMAGED_FILE", f"The file is damaged: {reason}. Get a fresh copy, or open and save it in Office."
    )


class Archive:
    """A ZIP file on disk or in memory. After `close` the file is opened again when next needed."""

    def __init__(self, source: Path | bytes) -> None:
        self.source = source
        self._stream: BinaryIO | None = None
        self._reading = threading.Lock()
        self._hashing: Background | None = None
        self._digest = ""
        try:
            self.size = self._file().seek(0, io.SEEK_END)
            limits.require("The file's size in bytes", self.size, limits.FILE_BYTES)
            self._require_zip()
            self.members = self._directory()
            self._require_bounded()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._wait_for_digest()
        if self._stream is not None:
            self._stream.close()
            self._stream = None

    @property
    def sha256(self) -> str:
        self._wait_for_digest()
        return self._digest or self._hash()

    def hash_ahead(self) -> None:
        """Start computing `sha256` on another thread, as that is slow for a file full of pictures."""
        if self.size > LARGE_BYTES and not (self._digest or self._hashing):
            self._hashing = Background(self._hash)

    def _wait_for_digest(self) -> None:
        if self._hashing is not None:
            self._hashing.wait()  # `sha256` will meet any error again.

    def _hash(self) -> str:
        digest = hashlib.sha256()
        for chunk in self.chunks(0, self.size):
            digest.update(chunk)
        self._digest = digest.hexdigest()
        return self._digest

    def chunks(self, offset: int, size: int) -> Iterator[bytes]:
        for start in range(offset, offset + size, CHUNK_BYTES):
            yield self._bytes_at(start, min(CHUNK_BYTES, offset + size - start))

    def stored(self, member: Member) -> Iterator[bytes]:
        """The member's bytes as they lie in the file, still compressed."""
        return self.chunks(self.start_of(member), member.stored_size)

    def start_of(self, member: Member) -> int:
        """Where the member's bytes start, after its header."""
        header = LOCAL.unpack(self._bytes_at(member.offset, LOCAL.size))
        if header[0] != b"PK\x03\x04":
            raise damaged(f"the header of {member.name} is missing")
        return member.offset + LOCAL.size + int(header[8] + header[9])

    def head(self, member: Member, size: int) -> bytes:
        """About so many of the member's first bytes, unchecked."""
        data = next(self.stored(replace(member, stored_size=min(size, member.stored_size))), b"")
        with suppress(zlib_ng.error):  # type: ignore[arg-type]
            return zlib_ng.decompressobj(-15).decompress(data, size) if member.method == DEFLATED else data
        return b""

    def read(self, member: Member) -> bytes:
        data = b"".join(self.stored(member))
        if member.method == DEFLATED:
            try:
                # The bound holds even when the directory understates the size.
                data = zlib_ng.decompressobj(-15).decompress(data, member.size + 1)
            except zlib_ng.error:  # type: ignore[misc]
                raise damaged(f"{member.name} cannot be expanded") from None
        if len(data) != member.size or zlib_ng.crc32(data) != member.crc:
            raise damaged(f"{member.name} does not match its checksum")
        return data

    def _file(self) -> BinaryIO:
        if self._stream is None:
            self._stream = io.BytesIO(self.source) if isinstance(self.source, bytes) else _open(self.source)
        return self._stream

    def _bytes_at(self, offset: int, size: int) -> bytes:
        if offset < 0 or offset + size > self.size:
            raise damaged("it is cut short")
        try:
            data = self._read_at(offset, size)
        except OSError as error:  # Such as a locked range, a lost share, or a cloud file while offline.
            message = f"The file cannot be read: {error.strerror}. Try again, or work on a local copy."
            raise DocpatchError("DOCUMENT_BUSY", message) from None
        if len(data) != size:
            raise DocpatchError("DOCUMENT_BUSY", "The file changed while it was being read. Try again.")
        return data

    def _read_at(self, offset: int, size: int) -> bytes:
        if sys.platform != "win32" and self._stream is not None and not isinstance(self.source, bytes):
            return os.pread(self._stream.fileno(), size, offset)  # No waiting for the thread that hashes.
        with self._reading:
            file = self._file()
            file.seek(offset)
            return file.read(size)

    def _require_zip(self) -> None:
        magic = self._bytes_at(0, min(4, self.size))
        if magic == _COMPOUND_FILE:
            marker = "EncryptedPackage".encode("utf-16-le")
            if any(marker in chunk for chunk in self.chunks(0, self.size)):
                raise _encrypted()
            raise DocpatchError(
                "UNSUPPORTED_FILE",
                "This is a legacy binary file (.doc or .ppt). Save it as .docx or .pptx in Office.",
            )
        if not magic.startswith(b"PK"):
            what = "is not a Word or PowerPoint file" if magic else "is empty"
            raise DocpatchError("UNSUPPORTED_FILE", f"The file {what}. Give a .docx or .pptx file.")

    def _directory(self) -> list[Member]:
        count, size, offset = self._directory_place()
        limits.require("The number of ZIP members", count, limits.MEMBERS)
        limits.require("The ZIP directory's size in bytes", size, 64 * limits.MEGABYTE)
        data = self._bytes_at(offset, size)
        members: list[Member] = []
        position = 0
        try:
            while data.startswith(b"PK\x01\x02", position):
                member, position = _entry(data, position)
                members.append(member)
                limits.require("The number of ZIP members", len(members), limits.MEMBERS)
        except (struct.error, UnicodeDecodeError):
            raise damaged("its ZIP directory cannot be read") from None
        if len(members) != count:
            raise damaged("its ZIP directory is incomplete")
        return members

    def _directory_place(self) -> tuple[int, int, int]:
        # Bytes may follow the end record, so it is searched for.
        start = max(0, self.size - _TAIL_BYTES)
        tail = self._bytes_at(start, self.size - start)
        at = len(tail) - END.size + 1
        while (at := tail.rfind(b"PK\x05\x06", 0, max(0, at + 3))) >= 0:
            count, size, offset = self._end_record(tail, at)
            # A comment, or a workbook stored inside, may hold what looks like one.
            if offset + size <= start + at and (
                self._bytes_at(offset, 4) == b"PK\x01\x02" if size else offset == start + at
            ):
                return count, size, offset
        raise damaged("it is truncated, as by an unfinished download or copy")

    def _end_record(self, tail: bytes, at: int) -> tuple[int, int, int]:
        if at >= 20 and tail.startswith(b"PK\x06\x07", at - 20):
            (offset,) = struct.unpack_from("<Q", tail, at - 12)
            record = END64.unpack(self._bytes_at(offset, END64.size))
            return record[7], record[8], record[9]
        record = END.unpack_from(tail, at)
        return record[4], record[5], record[6]

    def _require_bounded(self) -> None:
        if sum(member.stored_size for member in self.members) > self.size:
            raise damaged("its ZIP members overlap")
        expanded = sum(member.size for member in self.members)
        limits.require("The expanded size in bytes", expanded, limits.EXPANDED_BYTES)
        pairs = [(member.size, member.stored_size) for member in self.members]
        for size, stored_size in [*pairs, (expanded, self.size)]:
            if size > limits.EXPANSION_FLOOR_BYTES:
                limits.require("The expansion ratio", size // max(1, stored_size), limits.EXPANSION_RATIO)


def _entry(data: bytes, position: int) -> tuple[Member, int]:
    fields = CENTRAL.unpack_from(data, position)
    flags, method, timestamp, crc, stored_size, size, name_size, extra_size, comment_size = fields[3:12]
    name_start = position + CENTRAL.size
    extra_start = name_start + name_size
    raw_name = data[name_start:extra_start]
    name = (
        raw_name.decode("utf-8" if flags & UTF8_FLAG or raw_name.isascii() else "cp437")
        .replace("\\", "/")
        .lstrip("/")
    )
    if flags & 1:
        raise _encrypted()
    if method not in (STORED, DEFLATED):
        raise DocpatchError(
            "UNSUPPORTED_FILE",
            f"{name} uses ZIP method {method}, which Office does not. Zip it with deflate.",
        )
    sizes = [size, stored_size, fields[15]]
    if _IN_ZIP64 in sizes:
        sizes = _widen(sizes, data[extra_start : extra_start + extra_size])
    member = Member(name, raw_name, flags, method, timestamp, crc, sizes[1], sizes[0], sizes[2])
    return member, extra_start + extra_size + comment_size


def _widen(sizes: list[int], extra: bytes) -> list[int]:
    """Replace each overflowed size with its value from the ZIP64 extra field."""
    position = 0
    while (header := struct.unpack_from("<HH", extra, position))[0] != 1:
        position += 4 + header[1]
    wide = list(struct.unpack_from(f"<{sizes.count(_IN_ZIP64)}Q", extra, position + 4))
    return [wide.pop(0) if size == _IN_ZIP64 else size for size in sizes]


def _encrypted() -> DocpatchError:
    return DocpatchError(
        "ENCRYPTED_FILE",
        "The file is encrypted, by a password or a sensitivity label. Save an unprotected copy in Office.",
    )


def _open(path: Path) -> BinaryIO:
    try:
        if not long_paths.usable(path).is_file():
            raise DocpatchError("FILE_NOT_FOUND", f"There is no file at {path}. Check the path.")
        return long_paths.usable(path).open("rb")
    except PermissionError:
        raise DocpatchError(
            "DOCUMENT_BUSY", f"{path} cannot be read. Close it in Office, or check its permissions."
        ) from None
    except OSError as error:
        raise DocpatchError("FILE_NOT_FOUND", f"{path} cannot be opened: {error.strerror}.") from None
