"""Warnings of what pictures and PDFs lack or show wrongly."""

import re
from collections.abc import Collection

from docpatch.package.package import Package
from docpatch.render.applications import installation
from docpatch.render.applications.interface import Application
from docpatch.render.applications.libreoffice import LibreOffice

_TRACKED_MARK = rb"rPr>\s*<\w+:(?:ins|del|moveFrom|moveTo)\s"


def of(package: Package, risks: Collection[str], application: Application) -> list[str]:
    """`risks` are those that the file has."""
    return _not_shown(package, risks) + (
        _drawn_wrongly(package) if isinstance(application, LibreOffice) else []
    )


def _not_shown(package: Package, risks: Collection[str]) -> list[str]:
    warnings = []
    if "remote_media" in risks:
        warnings.append("Linked pictures are not fetched; they show only where the file holds a copy.")
    if package.related(package.main, "aFChunk"):
        warnings.append("Word lays out this file's imported HTML or RTF on opening; it may be missing here.")
    return warnings


def _drawn_wrongly(package: Package) -> list[str]:
    """The faults of LibreOffice that this file would meet."""
    warnings = []
    if package.format == "word" and b"oMath" in package.blocks.data and installation.lacks_equations():
        warnings.append("Equations are left blank. Install LibreOffice Math (libreoffice-math) to see them.")
    if (
        package.format == "word"
        and b"numPr" in package.blocks.data
        and re.search(_TRACKED_MARK, package.blocks.data)
    ):
        warnings.append(
            "LibreOffice may draw list numbers near tracked changes wrongly, as 4.6[4.7]. Trust inspect."
        )
    return warnings
