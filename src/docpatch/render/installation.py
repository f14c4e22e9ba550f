"""Finds LibreOffice, and says how to get it."""

import os
import re
import shutil
import sys
from pathlib import Path

from docpatch.errors import DocpatchError

VARIABLE = "DOCPATCH_SOFFICE"
OLDEST = (7, 4)  # The first to take PDF options on its command line.

_COMMANDS = {
    "darwin": "brew install --cask libreoffice",
    "win32": "winget install TheDocumentFoundation.LibreOffice",
}
_LINUX_COMMAND = "sudo apt install libreoffice-writer libreoffice-impress libreoffice-math"


def find() -> Path | None:
    if chosen := os.environ.get(VARIABLE):
        # On Windows, soffice.exe has no console: only the soffice.com beside it prints its version.
        places = [re.sub(r"(?i)\.exe$", ".com", chosen), chosen]
    else:
        places = ["soffice", "libreoffice", *map(str, _usual_places())]
    found = next(filter(None, map(shutil.which, places)), None)
    return Path(found).absolute() if found else None


def require() -> Path:
    program = find()
    if program is None:
        cause = f"{VARIABLE} names no program" if os.environ.get(VARIABLE) else "it was not found"
        message = f"This needs LibreOffice, and {cause}. Reading and editing work without it. {advice()}"
        raise DocpatchError("RENDERER_UNAVAILABLE", message)
    return program


def advice() -> str:
    return (
        f"Install LibreOffice {OLDEST[0]}.{OLDEST[1]} or later with "
        f'"{_COMMANDS.get(sys.platform, _LINUX_COMMAND)}" or from libreoffice.org, '
        f"or set {VARIABLE} to its soffice program."
    )


def lacks_equations() -> bool:
    """Whether LibreOffice Math is missing. Linux packages it apart, and without it equations are left blank."""
    program = find()
    if program is None:
        return False
    folder = program.resolve().parent
    return (folder / "libswlo.so").exists() and not (folder / "libsmlo.so").exists()


def _usual_places() -> list[Path]:
    if sys.platform == "win32":
        folders = filter(None, map(os.environ.get, ["PROGRAMFILES", "PROGRAMW6432", "PROGRAMFILES(X86)"]))
        return [Path(folder, "LibreOffice", "program", "soffice.com") for folder in folders]
    if sys.platform == "darwin":
        return [
            top / "Applications/LibreOffice.app/Contents/MacOS/soffice" for top in (Path("/"), Path.home())
        ]
    folders = [Path(top, "libreoffice") for top in ("/usr/lib", "/usr/lib64", "/usr/local/lib")]
    folders += sorted(Path("/opt").glob("libreoffice*"), reverse=True)
    return [folder / "program" / "soffice" for folder in folders]
