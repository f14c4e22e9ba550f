"""Reads the files that a patch names, from inside the allowed folders only."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.package import kinds, limits, long_paths
from docpatch.protocol.fields import File

# A URL, or a Windows path that leads to a share or a device: resolving one would already go there.
_NOT_LOCAL = r"[A-Za-z][A-Za-z0-9+.-]+:|[\\/]{2}|[\\/]\?\?[\\/]"


class Folders:
    def __init__(self, folders: Sequence[Path], version: Callable[[Path], Path] = Path) -> None:
        """`version` gives the file that stands for an Office document."""
        self._version = version
        self._folders = [long_paths.real(folder) for folder in folders]
        self.documents: list[Path] = []
        """The Office files that were asked for. If one is a download, so is what is made from it."""

    def __call__(self, file: File, most_bytes: int) -> bytes:
        if (file.path is None) == (file.ref is None):
            raise DocpatchError("INVALID_REQUEST", 'A file is {"path":"logo.png"} or {"ref":"logo"}.')
        if file.path is None:
            raise DocpatchError("NOT_GRANTED", f'No grant names a resource "{file.ref}". Use "path".')
        return read(self.find(file.path), most_bytes)

    def find(self, name: str) -> Path:
        if re.match(_NOT_LOCAL, name) or len(name) > 4096:
            raise DocpatchError("INVALID_REQUEST", "A patch names local files only: no URL, share or base64.")
        paths = [long_paths.real(folder / name) for folder in self._folders]
        inside = [
            path for path in paths if any(long_paths.is_inside(path, folder) for folder in self._folders)
        ]
        if not inside:
            raise DocpatchError(
                "NOT_GRANTED", f"{name} is outside the allowed folders. Copy it into one of them."
            )
        found = next((path for path in inside if os.path.isfile(path)), None)  # noqa: PTH113 (never raises)
        if found is None:
            raise DocpatchError(
                "FILE_NOT_FOUND", f"There is no file {name} in {', '.join(map(str, self._folders))}."
            )
        if found.suffix.lower() in kinds.MAIN_TYPES and not (accepted := self._version(found)).is_symlink():
            found = accepted
        self.note(found)
        return found

    def note(self, path: Path) -> None:
        if path.suffix.lower() in kinds.MAIN_TYPES:
            self.documents.append(path)


def read(path: Path, most_bytes: int) -> bytes:
    path = long_paths.usable(path)
    try:
        limits.require(f"The size of {path.name} in bytes", path.stat().st_size, most_bytes)
        with path.open("rb") as file:
            data = file.read(most_bytes + 1) if not path.is_file() else file.read()
    except OSError as error:
        raise DocpatchError(
            "FILE_NOT_FOUND", f"{path} cannot be read: {error.strerror}. Check the path."
        ) from None
    limits.require(f"The size of {path.name} in bytes", len(data), most_bytes)
    return data
