"""Keeps versions of a file so that what they have in common is stored once.

A file is cut between its ZIP members, at places that depend on those members alone. Each piece is stored under its
digest, and a snapshot is the list of its pieces, stored under the digest of the whole file.
"""

import hashlib
import re
from collections.abc import Collection
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.package.archive import LOCAL, Archive
from docpatch.store.files import replace, sync_file, sync_folder, write_new
from docpatch.store.layout import DocumentPaths
from docpatch.store.permissions import create_folder

SMALL_BYTES = 64_000
"""A smaller file is one piece, and its backups are ordinary copies."""

_LARGE_MEMBER_BYTES = 16_000
_SMALL_MEMBERS_IN_A_PIECE = 16
_LIST = ".pieces"
_PIECE = re.compile(r"([0-9a-f]{32}) ([0-9]+)")


def keep(layout: DocumentPaths, path: Path, sha256: str) -> None:
    """Make a snapshot of a file, unless it has changed from `sha256` meanwhile."""
    folder, like = layout.snapshot_folder, list(layout.paths.values())
    cuts = _cuts(path)
    is_relied_on = cuts[-1] >= SMALL_BYTES
    create_folder(folder, like)

    def store(name: str, data: bytes) -> None:
        (unfinished := folder / "next").unlink(missing_ok=True)
        write_new(unfinished, data, like)
        if is_relied_on:
            sync_file(unfinished)
        replace(unfinished, folder / name)

    whole, lines = hashlib.sha256(), []
    with path.open("rb") as file:
        for start, stop in pairwise(cuts):
            whole.update(data := file.read(stop - start))
            name = hashlib.sha256(data).hexdigest()[:32]
            if _size(folder / name) != len(data):
                store(name, data)
            lines.append(f"{name} {len(data)}\n")
    if whole.hexdigest() == sha256:
        store(_name(sha256), "".join(lines).encode())
        if is_relied_on:
            sync_folder(folder)


def is_listed(layout: DocumentPaths, sha256: str) -> bool:
    return _size(layout.snapshot_folder / _name(sha256)) > 0


def size(layout: DocumentPaths, sha256: str) -> int:
    """That of the file, if all its pieces are there; else 0."""
    pieces = _pieces(layout.snapshot_folder / _name(sha256))
    is_whole = all(_size(layout.snapshot_folder / name) == length for name, length in pieces)
    return sum(length for _, length in pieces) if is_whole else 0


def read(layout: DocumentPaths, sha256: str) -> bytes | None:
    """None if the snapshot is missing or damaged."""
    try:
        pieces = _pieces(layout.snapshot_folder / _name(sha256))
        data = b"".join((layout.snapshot_folder / name).read_bytes() for name, _ in pieces)
    except OSError:
        return None
    return data if pieces and hashlib.sha256(data).hexdigest() == sha256 else None


def keep_only(layout: DocumentPaths, wanted: Collection[str]) -> None:
    """Delete the other snapshots, and the pieces that only they had."""
    folder = layout.snapshot_folder
    lists = set(map(_name, wanted))
    present = list(folder.iterdir()) if folder.is_dir() else []
    if any(path.suffix == _LIST and path.name not in lists for path in present):
        used = lists | {name for own in present if own.name in lists for name, _ in _pieces(own, strict=True)}
        for path in sorted(present, key=lambda path: path.suffix == _LIST):
            if path.name not in used:
                path.unlink()


def _name(sha256: str) -> str:
    return re.sub("[^0-9a-f]", "", sha256)[:24] + _LIST


def _pieces(path: Path, *, strict: bool = False) -> list[tuple[str, int]]:
    try:
        return [(name, int(length)) for name, length in _PIECE.findall(path.read_text("ascii", "replace"))]
    except OSError:
        if strict:
            raise
        return []


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return -1


def _cuts(path: Path) -> list[int]:
    total = path.stat().st_size
    if total < SMALL_BYTES:
        return [0, total]
    try:
        with closing(Archive(path)) as archive:
            members = sorted(archive.members, key=lambda member: member.offset)
    except DocpatchError:
        return [0, total]
    cuts = {0, total}
    for member in members:
        if member.stored_size >= _LARGE_MEMBER_BYTES or member.crc % _SMALL_MEMBERS_IN_A_PIECE == 0:
            # The end is where we write it. In another program's file it may be a few bytes on, which does no harm.
            cuts.update(
                (member.offset, member.offset + LOCAL.size + len(member.raw_name) + member.stored_size)
            )
    return sorted(cut for cut in cuts if cut <= total)
