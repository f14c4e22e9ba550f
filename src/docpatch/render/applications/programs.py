"""Finds programs, but never in the working folder, where a download may lie beside the documents."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path


def find(name: str, also_in: Sequence[Path] = ()) -> Path | None:
    """A program on the search path, or the very file if `name` has a folder."""
    if Path(name).name != name:
        folders = [Path()]
    else:
        folders = [*(folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute()), *also_in]
    # LibreOffice's .exe has no console: only the .com beside it prints its version.
    endings = [".com", ".exe"] if sys.platform == "win32" and not Path(name).suffix else [""]
    paths = (folder / (name + ending) for folder in folders for ending in endings)
    return next((path.absolute() for path in paths if os.access(path, os.X_OK) and path.is_file()), None)
