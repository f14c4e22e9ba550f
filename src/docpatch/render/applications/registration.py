"""Finds Microsoft Office and WPS in the Windows registry."""

import os
import re
import sys
from pathlib import Path

from docpatch.package.kinds import Format
from docpatch.render.applications.automation import Automated
from docpatch.render.applications.session import Maker, Target

CLASSES = {
    "word": {"office": "Word.Application", "wps": "KWPS.Application"},
    "slides": {"office": "PowerPoint.Application", "wps": "KWPP.Application"},
}
_NAMES = {
    "word": {"office": "Microsoft Word", "wps": "WPS Writer"},
    "slides": {"office": "Microsoft PowerPoint", "wps": "WPS Presentation"},
}


def find(maker: Maker, format_: Format) -> Automated | None:
    """WPS can answer to Microsoft's names too, so the program behind such a name says whose it is."""
    classes = CLASSES[format_]
    own = _servers(classes["wps"]) if maker == "wps" else {}
    servers = own or _servers(classes["office"])
    fitting = own or {
        bits: server for bits, server in servers.items() if _is_wps(server[1]) == (maker == "wps")
    }
    if not fitting:
        return None
    bits, (class_id, program) = next(iter(fitting.items()))
    contested_bits = bits if len(fitting) < len(servers) else 0
    return Automated(
        Target(_NAMES[format_][maker], maker, format_, "com", str(program), class_id, contested_bits)
    )


def _is_wps(program: Path) -> bool:
    return program.name.lower().startswith(("wps", "wpp", "kso"))


def _servers(name: str) -> dict[int, tuple[str, Path]]:
    """The class and the program for a name in the registry's 64-bit and 32-bit views, if still installed."""
    found = {}
    for bits in (64, 32):
        class_id = _value(rf"{name}\CLSID", bits)
        command = class_id and _value(rf"CLSID\{class_id}\LocalServer32", bits)
        program = re.match(r'(?i)\s*"?(.+?\.exe)(?=["\s]|$)', os.path.expandvars(command))
        if program and Path(program[1]).is_file():
            found[bits] = class_id, Path(program[1])
    return found


def _value(key: str, bits: int) -> str:
    if sys.platform == "win32":
        import winreg

        view = winreg.KEY_WOW64_64KEY if bits == 64 else winreg.KEY_WOW64_32KEY
        try:
            with winreg.OpenKey(winreg.HKEY_CLASSES_ROOT, key, access=winreg.KEY_READ | view) as opened:
                return str(winreg.QueryValueEx(opened, "")[0])
        except OSError:
            pass
    return ""
