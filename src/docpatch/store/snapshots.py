"""Keeps versions of a file so that what they have in common is stored once.

A snapshot is a list of byte ranges, stored under the digest of the whole file. The ranges lie in packs, each stored
under its own digest. A file is cut between its ZIP members, at places that depend on those members alone, and a
new snapshot's pack holds only the pieces that an earlier one lacks.

Making one is cheap: it is not synced, and it borrows its large members from the backup of the person's own file.
Before a snapshot stands in for a backup, `secure` makes it independent, syncs it and checks every byte.
"""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package.archive import CHUNK_BYTES, Archive, Member
from docpatch.store.files import copy_new, replace, sync_file, sync_folder
from docpatch.store.layout import DocumentPaths
from docpatch.store.permissions import create_file, create_folder
from docpatch.store.state import State

SMALL_BYTES = 64_000
"""A smaller file is one piece, and its backups are ordinary copies."""

_LARGE_MEMBER_BYTES = 16_000
_SMALL_MEMBERS_IN_A_PIECE = 16
_LIST = ".pieces"
_OWN = "next"


class _Piece(msgspec.Struct):
    """A line of a list, in this order. Format 1 has no heading, and its lines end after `length`."""

    pack: str
    length: int
    offset: int = 0
    key: str = ""
    """What another version's equal piece is recognised by."""


def keep(layout: DocumentPaths, state: State, path: Path, sha256: str) -> None:
    """Make a snapshot of a file, unless there is one."""
    if is_listed(layout, sha256):
        return
    create_folder(layout.snapshot_folder, layout.paths.values())
    known = _known(layout, state) if (is_large := path.stat().st_size >= SMALL_BYTES) else {}
    pieces, digest = [], hashlib.sha256()
    with _unfinished(layout) as pack:
        for key, length, chunks in _cut(path) if is_large else [_stretch(path.read_bytes())]:
            if key not in known:
                known[key] = _Piece(_OWN, length, pack.tell(), key)
                for chunk in chunks:
                    digest.update(chunk)
                    pack.write(chunk)
            pieces.append(known[key])
    name = digest.hexdigest()[:32]
    if not _pack(layout, name).exists():
        replace(_pack(layout, _OWN), _pack(layout, name))
    with _unfinished(layout) as listing:
        listing.write(b"format 2\n")
        for piece in pieces:
            holder = name if piece.pack == _OWN else piece.pack
            listing.write(f"{holder} {piece.length} {piece.offset} {piece.key}\n".encode())
    replace(_pack(layout, _OWN), _listing(layout, sha256))


def secure(layout: DocumentPaths, state: State, sha256: str) -> bool:
    """Make the snapshot of a large file fit to be its only copy. False if that cannot be done."""
    try:
        pieces = _pieces(_listing(layout, sha256))
        if sum(piece.length for piece in pieces) < SMALL_BYTES:
            return False
        for name in {piece.pack for piece in pieces}:
            if (lender := _source(layout, state, name)) != _pack(layout, name):
                _pack(layout, _OWN).unlink(missing_ok=True)
                copy_new(lender, _pack(layout, _OWN), layout.paths.values())
                replace(_pack(layout, _OWN), _pack(layout, name))
            sync_file(_pack(layout, name))
        sync_file(_listing(layout, sha256))
        sync_folder(layout.snapshot_folder)
        digest = hashlib.sha256()
        for chunk in _chunks(layout, state, pieces):
            digest.update(chunk)
    except OSError:
        return False
    return digest.hexdigest() == sha256


def is_listed(layout: DocumentPaths, sha256: str) -> bool:
    return _listing(layout, sha256).exists()


def read(layout: DocumentPaths, state: State, sha256: str) -> bytes | None:
    """None if the snapshot is missing or damaged."""
    try:
        data = b"".join(_chunks(layout, state, _pieces(_listing(layout, sha256))))
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == sha256 else None


def keep_only(layout: DocumentPaths, wanted: Collection[str]) -> None:
    """Delete the other snapshots, and the packs that only they had."""
    folder = layout.snapshot_folder
    present = set(folder.iterdir()) if folder.is_dir() else set()
    lists = present & {_listing(layout, sha256) for sha256 in wanted}
    if any(path.suffix == _LIST for path in present - lists):
        packs = {folder / name for name in {piece.pack for own in lists for piece in _pieces(own)}}
        for path in sorted(present - lists - packs, key=lambda path: path.suffix == _LIST):
            path.unlink()


def _listing(layout: DocumentPaths, sha256: str) -> Path:
    return layout.snapshot_folder / ("".join(filter(str.isalnum, sha256))[:24] + _LIST)


def _pack(layout: DocumentPaths, name: str) -> Path:
    return layout.snapshot_folder / name


def _source(layout: DocumentPaths, state: State, name: str) -> Path:
    """The pack, or else the backup that has its digest."""
    if (path := _pack(layout, name)).exists():
        return path
    lenders = (own for own in state.backups if own.permanent and own.sha256.startswith(name))
    return next((layout.backup_folder / own.name for own in lenders), path)


def _unfinished(layout: DocumentPaths) -> BinaryIO:
    (path := _pack(layout, _OWN)).unlink(missing_ok=True)
    create_file(path, layout.paths.values())
    return path.open("r+b")


def _pieces(listing: Path) -> list[_Piece]:
    lines = re.findall(r"([0-9a-f]{32}) ([0-9]+)(?: ([0-9]+) (\S+))?", listing.read_text("ascii", "replace"))
    return [_Piece(pack, int(length), int(offset or 0), key) for pack, length, offset, key in lines]


def _chunks(layout: DocumentPaths, state: State, pieces: list[_Piece]) -> Iterator[bytes]:
    with ExitStack() as stack:
        name = None
        for piece in pieces:
            if piece.pack != name:
                stack.close()
                file = stack.enter_context(_source(layout, state, name := piece.pack).open("rb"))
            file.seek(piece.offset)
            for done in range(0, piece.length, CHUNK_BYTES):
                if not (chunk := file.read(min(CHUNK_BYTES, piece.length - done))):
                    return
                yield chunk


def _known(layout: DocumentPaths, state: State) -> dict[str, _Piece]:
    """The pieces of the last secured snapshot, and the large members of the person's last file."""
    pieces: list[_Piece] = []
    for backup in [own for own in state.backups if own.permanent][-1:]:
        name = backup.sha256[:32]
        try:
            with closing(Archive(_source(layout, state, name))) as lender:
                large = filter(_is_large, lender.members)
                pieces += (_Piece(name, own.stored_size, lender.start_of(own), _key(own)) for own in large)
        except DocpatchError:  # It was deleted, or saved over with something else.
            pieces.clear()
    for backup in [own for own in state.backups if own.is_snapshot][-1:]:
        pieces += _pieces(_listing(layout, backup.sha256))
    return {piece.key: piece for piece in pieces if piece.key}


def _cut(path: Path) -> Iterator[tuple[str, int, Iterable[bytes]]]:
    """The key, length and bytes of each piece: a large member's data, or a stretch of all else."""
    with closing(Archive(path)) as archive:
        position = 0
        for member in sorted(archive.members, key=lambda member: member.offset):
            if _is_large(member) or member.crc % _SMALL_MEMBERS_IN_A_PIECE == 0:
                start = archive.start_of(member)
                yield _stretch(b"".join(archive.chunks(position, start - position)))
                position = start
            if _is_large(member):
                yield _key(member), member.stored_size, archive.chunks(position, member.stored_size)
                position += member.stored_size
        yield _stretch(b"".join(archive.chunks(position, archive.size - position)))


def _stretch(data: bytes) -> tuple[str, int, Iterable[bytes]]:
    return hashlib.sha256(data).hexdigest()[:16], len(data), [data]


def _is_large(member: Member) -> bool:
    return member.stored_size >= _LARGE_MEMBER_BYTES


def _key(member: Member) -> str:
    return f"{member.crc:x}-{member.size:x}-{member.stored_size:x}"
