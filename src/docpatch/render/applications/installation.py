"""Finds LibreOffice, and says how to get it."""

import os
import re
import sys
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.render.applications import programs

VARIABLE = "DOCPATCH_SOFFICE"
OLDEST = (7, 4)  # The first to take PDF options on its command line.

_COMMANDS = {
    "darwin": "brew install --cask libreoffice",
    "win32": "winget install TheDocumentFoundation.LibreOffice",
}
_LINUX_COMMAND = "sudo apt install libreoffice-writer libreoffice-impress libreoffice-math"


def find() -> Path | None:
    if chosen := os.environ.get(VARIABLE):
        return programs.find(re.sub(r"(?i)\.exe$", ".com", chosen)) or programs.find(chosen)
    return (
        programs.find("soffice") or programs.find("libreoffice") or programs.find("soffice", _usual_folders())
    )


def require() -> Path:
    program = find()
    if program is None:
        cause = f"{VARIABLE} names no program" if os.environ.get(VARIABLE) else "LibreOffice was not found"
        message = (
            f"This needs an office application, and {cause}. Reading and editing work without one. {advice()} "
            "Microsoft Office, and WPS on Windows, also serve."
        )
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


def _usual_folders() -> list[Path]:
    if sys.platform == "win32":
        folders = filter(None, map(os.environ.get, ["PROGRAMFILES", "PROGRAMW6432", "PROGRAMFILES(X86)"]))
        return [Path(folder, "LibreOffice", "program") for folder in folders]
    if sys.platform == "darwin":
        return [top / "Applications/LibreOffice.app/Contents/MacOS" for top in (Path("/"), Path.home())]
    folders = [Path(top, "libreoffice") for top in ("/usr/lib", "/usr/lib64", "/usr/local/lib")]
    folders += sorted(Path("/opt").glob("libreoffice*"), reverse=True)
    return [folder / "program" for folder in folders]
