"""The fonts installed on this machine, by family name. The list is cached until a font folder changes."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec

_INDEX_NAME = "fonts-1.json"  # The number is the format's version.
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_MACOS_ASSETS = Path("/System/Library/AssetsV2")  # Fonts that the system downloads, such as PingFang.
_FAMILY, _TYPOGRAPHIC_FAMILY = 1, 16


class Face(NamedTuple):
    path: str
    number: int
    """Its position in a collection file."""
    weight: int
    italic: bool
    is_named_exactly: bool
    """False for "Calibri Light" when it is listed under the wider family "Calibri"."""


class _Index(NamedTuple):
    roots: list[str]
    folders: dict[str, int]
    """Every font folder with the time of its last change."""
    families: dict[str, list[Face]]


def find(family: str, bold: bool, italic: bool) -> Face | None:
    """The face of a family that is nearest to a style."""
    weight = 700 if bold else 400
    return min(
        families().get(family.casefold(), []),
        key=lambda face: (not face.is_named_exactly, face.italic != italic, abs(face.weight - weight)),
        default=None,
    )


@cache
def families() -> dict[str, list[Face]]:
    if find_spec("uharfbuzz") is None:  # It is not built for Windows on ARM, so widths are estimated there.
        return {}
    path, roots = _cache_folder() / _INDEX_NAME, _roots()
    with suppress(OSError, msgspec.DecodeError):
        index = msgspec.json.decode(path.read_bytes(), type=_Index)
        if index.roots == roots and all(_changed_at(f) == time for f, time in index.folders.items()):
            return index.families
    index = _scan(roots)
    # A cache that cannot be written, or that is read half written, only costs another scan.
    with suppress(OSError, UnicodeError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(index))
    return index.families


def _cache_folder() -> Path:
    if chosen := os.environ.get("DOCPATCH_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("docpatch", appauthor=False)


def _roots() -> list[str]:
    if chosen := os.environ.get("DOCPATCH_FONT_DIRS"):
        return chosen.split(os.pathsep)
    if sys.platform == "win32":
        folders = [
            r"%WINDIR%\Fonts",
            r"%LOCALAPPDATA%\Microsoft\Windows\Fonts",
            r"%LOCALAPPDATA%\Microsoft\FontCache\4\CloudFonts",  # Where Office keeps Aptos.
        ]
    elif sys.platform == "darwin":
        folders = [
            "/System/Library/Fonts",
            "/Library/Fonts",
            "$HOME/Library/Fonts",
            "/Applications/Microsoft PowerPoint.app/Contents/Resources/DFonts",
            "/Applications/Microsoft Word.app/Contents/Resources/DFonts",
            "$HOME/Library/Group Containers/UBF8T346G9.Office/FontCache/4/CloudFonts",
            "/Applications/LibreOffice.app/Contents/Resources/fonts",
            *map(str, sorted(_MACOS_ASSETS.glob("com_apple_MobileAsset_Font*"))),
        ]
    else:
        folders = ["/usr/share/fonts", "/usr/local/share/fonts", "$HOME/.local/share/fonts", "$HOME/.fonts"]
    return [os.path.expandvars(folder) for folder in folders]


def _changed_at(folder: str) -> int:
    try:
        return Path(folder).stat().st_mtime_ns
    except OSError:
        return 0


def _scan(roots: list[str]) -> _Index:
    index = _Index(roots, {root: _changed_at(root) for root in roots}, {})
    for folder, _, names in sorted(entry for root in roots for entry in os.walk(root)):
        index.folders[folder] = _changed_at(folder)
        for name in sorted(names):
            if name.lower().endswith(_SUFFIXES):
                for family, face in _faces_in(str(Path(folder, name))):
                    index.families.setdefault(family, []).append(face)
    return index


def _faces_in(path: str) -> Iterator[tuple[str, Face]]:
    """Each face under each of its family names, in every language: "SimSun" is also "宋体"."""
    import uharfbuzz as hb

    try:
        blob = hb.Blob.from_file_path(path)
    except hb.HarfBuzzError:
        return
    for number in range(hb.Face(blob).count):
        face = hb.Face(blob, number)
        font = hb.Font(face)
        style = (
            round(font.get_style_value(hb.StyleTag.WEIGHT)),
            bool(font.get_style_value(hb.StyleTag.ITALIC)),
        )
        names = {
            (name.casefold(), name_id == _FAMILY)
            for name_id, language in face.list_names()
            if name_id in (_FAMILY, _TYPOGRAPHIC_FAMILY) and (name := face.get_name(name_id, language))
        }
        for name, is_named_exactly in sorted(names):
            yield name, Face(path, number, *style, is_named_exactly)
