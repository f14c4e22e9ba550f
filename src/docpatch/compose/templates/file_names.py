"""Gives each row a file name that is valid on every system and stays inside the output folder."""

import re
import unicodedata
from pathlib import Path, PurePosixPath

from docpatch.compose.templates import formats, tags
from docpatch.compose.templates.blanks import name_of
from docpatch.compose.templates.records import Record
from docpatch.compose.templates.values import Values, missing
from docpatch.errors import DocpatchError
from docpatch.package.kinds import MAIN_TYPES
from docpatch.qa.finding import TEMPLATE_FIELD
from docpatch.store.layout import original_of

NUMBER = "#"
_LONGEST_STEM_BYTES = 150
# What Windows forbids, and characters that hide or reverse what follows them.
_FORBIDDEN = re.compile('[<>:"/\\\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)")


def names_in(pattern: str) -> list[str]:
    return [name for field in TEMPLATE_FIELD.findall(pattern) if (name := name_of(field)) != NUMBER]


def split(pattern: str, usual: str) -> tuple[str, str]:
    """A pattern's stem and extension."""
    if _FORBIDDEN.search(TEMPLATE_FIELD.sub("", pattern)):
        message = (
            'The name is that of a file, without a folder or any of <>:"|?*. Give the folder as the output.'
        )
        raise DocpatchError("INVALID_REQUEST", message)
    suffix = PurePosixPath(pattern).suffix
    is_extension = suffix.lower() in (*MAIN_TYPES, ".pdf", ".doc", ".ppt", ".odt")
    return (pattern.removesuffix(suffix), suffix) if is_extension else (pattern, usual)


class Namer:
    def __init__(self, stem: str, extension: str, count: int) -> None:
        self._stem, self._extension, self._digits = stem, extension, len(str(count))
        self._taken: dict[str, int] = {}

    def name(self, record: Record) -> str:
        values = Values({**record.values, NUMBER: f"{record.number:0{self._digits}}"})
        if absent := [name for name in names_in(self._stem) if values.find([name]) is None]:
            raise missing(absent, record.values)

        def value(field: re.Match[str]) -> str:
            name = name_of(field[0])
            return formats.text(values.find([name]), name, tags.parsed(field[0]).option)

        if not (stem := _safe(TEMPLATE_FIELD.sub(value, self._stem))):
            raise DocpatchError("INVALID_REQUEST", "Its values leave the file without a name.")
        name = stem + self._extension
        if original_of(lower := Path(name.lower())) != lower:
            name = stem.replace(".", "_") + self._extension  # It must not pass for an accepted version.
        # Windows and macOS take names that differ in case or in Unicode form for one.
        first = self._taken.setdefault(unicodedata.normalize("NFKC", name).upper().casefold(), record.number)
        if first != record.number:
            message = f"Row {first} has the name {name} too. Put {{{{#}}}}, the row's number, into the name."
            raise DocpatchError("OUTPUT_EXISTS", message)
        return name


def _safe(stem: str) -> str:
    stem = _FORBIDDEN.sub("_", " ".join(unicodedata.normalize("NFC", stem).split()))
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").lstrip(". ~").rstrip(". ")
    return "_" + stem if _DEVICE.match(stem) else stem
