"""LibreOffice profiles of our own. One profile means one application, so each has one user at a time."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import locket
from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.render import cache

COUNT = 16
WAIT_S = 300.0

_REGISTRY = "http://openoffice.org/2001/registry"
_SETTINGS = {
    "Office.Common/Security/Scripting": {
        "BlockUntrustedRefererLinks": "true",
        "DisableActiveContent": "true",
        "DisableMacrosExecution": "true",
        "MacroSecurityLevel": "3",
    },
    "Office.Common/Misc": {"CrashReport": "false", "FirstRun": "false"},
    "Office.Common/History": {"PickListSize": "0"},
    "Office.Recovery/AutoSave": {"Enabled": "false"},
    # Never, as Writer reads it (sw/inc/linkenum.hxx). The schema's description has the values reversed.
    "Office.Writer/Content/Update": {"Link": "0"},
    "Office.Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments": {"AutoCheckEnabled": "false"},
}


class Profile:
    def __init__(self, folder: Path) -> None:
        self.settings = folder / "settings"
        self.scratch = folder / "scratch"
        """Our copies, and LibreOffice's own temporary files."""

    def prepare(self) -> None:
        """Make it ready for an application to start in, whatever an earlier one left."""
        self.clean()
        self.scratch.mkdir(parents=True, exist_ok=True)
        registry = self.settings / "user" / "registrymodifications.xcu"
        registry.parent.mkdir(parents=True, exist_ok=True)
        registry.write_bytes(_registry(registry))

    def clean(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)


@contextmanager
def claimed() -> Iterator[Profile]:
    """The first free profile. They are kept, as LibreOffice starts more slowly in a new one."""
    deadline = time.monotonic() + WAIT_S
    while time.monotonic() < deadline:
        for number in range(COUNT):
            with ExitStack() as stack:
                if folder := _claim(number, stack):
                    profile = Profile(folder)
                    stack.callback(profile.clean)
                    yield profile
                    return
        time.sleep(0.1)
    raise DocpatchError("DOCUMENT_BUSY", f"{COUNT} other renders are running. Try again when one has ended.")


def remove_idle() -> None:
    """Delete each profile that is not in use."""
    for number in range(COUNT):
        with ExitStack() as stack:
            if folder := _claim(number, stack):
                shutil.rmtree(folder, ignore_errors=True)


def _claim(number: int, stack: ExitStack) -> Path | None:
    folder = cache.folder("office") / str(number)
    try:
        stack.enter_context(locket.lock_file(folder.with_suffix(".lock"), timeout=0))
    except locket.LockError:
        return None
    return folder


def _registry(earlier: Path) -> bytes:
    """Our settings, with LibreOffice's note that it is set up: without that it starts twice."""
    root = etree.Element(f"{{{_REGISTRY}}}items", nsmap={"oor": _REGISTRY})
    path, name = f"{{{_REGISTRY}}}path", f"{{{_REGISTRY}}}name"
    try:
        items = list(etree.fromstring(earlier.read_bytes()))
    except (OSError, etree.XMLSyntaxError):
        items = []
    root.extend(item for item in items if item.get(path) == "/org.openoffice.Setup/Office")
    for group, settings in _SETTINGS.items():
        item = etree.SubElement(root, "item", {path: "/org.openoffice." + group})
        for setting, value in settings.items():
            etree.SubElement(etree.SubElement(item, "prop", {name: setting}), "value").text = value
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
