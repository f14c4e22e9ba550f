"""Chooses the office application that opens our copies."""

import os
import sys
from collections.abc import Iterator
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.package.kinds import Format
from docpatch.render.applications import installation
from docpatch.render.applications.interface import Application
from docpatch.render.applications.libreoffice import LibreOffice, keep_warm

__all__ = ["choose", "keep_warm", "status"]

VARIABLE = "DOCPATCH_APPLICATION"
MAKERS = {"libreoffice": "LibreOffice", "office": "Microsoft Office", "wps": "WPS"}
"""In the order in which they are looked for."""


def choose(format_: Format, wanted: str | None = None) -> Application:
    """The application that is wanted, or else the first found.

    With none, it is LibreOffice: the cache may hold the answer, and otherwise it says how to install it.
    """
    wanted = wanted or os.environ.get(VARIABLE, "").strip().lower()
    if wanted == "libreoffice" or (not wanted and os.environ.get(installation.VARIABLE)):
        return LibreOffice()
    if not wanted:
        return next(_installed(format_), LibreOffice())
    if wanted not in MAKERS:
        message = f'There is no application "{wanted[:100]}". Check --application and {VARIABLE}.'
        raise DocpatchError("INVALID_REQUEST", message, valid=list(MAKERS))
    if (found := _find(wanted, format_)) is None:
        kind = "documents" if format_ == "word" else "decks"
        message = f"{MAKERS[wanted]} was chosen, but is not installed for {kind}. `doctor` lists what is."
        raise DocpatchError("RENDERER_UNAVAILABLE", message, next_action="ask_user")
    return found


def status(wanted: str | None = None) -> dict[str, Any]:
    """For `doctor`: what is installed, and which application each format would use."""
    formats: tuple[Format, ...] = ("word", "slides")
    found = {application.name: application for format_ in formats for application in _installed(format_)}
    used: dict[str, str | None] = dict.fromkeys(formats)
    for format_ in formats:
        try:
            used[format_] = name if (name := choose(format_, wanted).name) in found else None
        except DocpatchError as error:
            if error.code != "RENDERER_UNAVAILABLE":
                raise
    others = {name: each.status()["path"] for name, each in found.items() if name != LibreOffice.name}
    return {"application": used, "libreoffice": LibreOffice().status(), "other_applications": others}


def _installed(format_: Format) -> Iterator[Application]:
    return filter(None, (_find(maker, format_) for maker in MAKERS))


def _find(maker: str, format_: Format) -> Application | None:
    if maker == "libreoffice":
        return LibreOffice() if installation.find() else None
    from docpatch.render.applications import applescript, registration

    if sys.platform == "win32":
        return registration.find("wps" if maker == "wps" else "office", format_)
    return applescript.find(format_) if maker == "office" else None
