"""Word and PowerPoint on macOS, through `osascript`. Names and paths are arguments, never part of a script."""

import re
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Event
from typing import Any, ClassVar

from docpatch.errors import DocpatchError
from docpatch.package.kinds import Format
from docpatch.render.applications import programs, session
from docpatch.render.applications.automation import Automated
from docpatch.render.applications.session import Target

_BUNDLES = {
    "word": ("Microsoft Word", "com.microsoft.Word"),
    "slides": ("Microsoft PowerPoint", "com.microsoft.Powerpoint"),
}
_TELL = """on run argv
with timeout of 86400 seconds
tell application id "{id}"
{statements}
end tell
end timeout
end run"""
_LINES = "set AppleScript's text item delimiters to linefeed\nreturn {} as text"
# Variables have names that are no terms of Word's dictionary.
_PAGES = """set pageLines to {}
set ourCopy to document (item 1 of argv)
repeat with markIndex from 2 to count argv
set markName to item markIndex of argv
if exists bookmark markName of ourCopy then
set markRange to text object of bookmark markName of ourCopy
set markPage to get range information markRange information type active end page number
set end of pageLines to markName & " " & markPage
end if
end repeat
"""
_NO_CONSENT = -1743
_BLOCKED = -9074  # PowerPoint gives it for a sound file too, when a dialog or its sandbox is in the way.
_GONE = (-600, -609, -10810)
_LACKING = (-1728, -2740, -2741, -2753)
_APPEARS_WITHIN_S = 3.0


def find(format_: Format) -> Automated | None:
    """Office is sandboxed. It reads a copy in its own container without asking the person for access."""
    name, id_ = _BUNDLES[format_]
    osascript = _osascript()
    for folder in (Path("/"), Path.home()) if osascript else ():
        if (bundle := folder / "Applications" / f"{name}.app").is_dir():
            target = Target(name, "office", format_, "applescript", str(bundle), id_)
            return Automated(target, Path.home() / "Library/Containers" / id_ / "Data/tmp")
    return None


def driver(target: Target) -> session.Driver:
    return _Word(target) if target.format == "word" else _PowerPoint(target)


def _osascript() -> Path | None:
    return programs.find("osascript", [Path("/usr/bin")])


class _ScriptError(DocpatchError):
    number = 0
    """AppleScript's number for the error, or 0 if `osascript` itself died."""
    words = ""


class _Application:
    """There is one instance, which the system starts. It is never ended by force."""

    document: ClassVar[str]
    """The dictionary's word for an open file."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.name = ""
        """What the application calls the open copy."""
        self._was_running = True
        self._given_up = Event()
        self._working: subprocess.Popen[bytes] | None = None

    def connect(self) -> None:
        self._was_running = self._is_running()

    def get(self, setting: str) -> Any:
        try:
            value = self.tell(f"get {setting}")
        except _ScriptError as error:
            if error.number in _LACKING:
                return None
            raise
        # It is put back as a word of the script, so anything else is left alone.
        return value if re.fullmatch(r"[A-Za-z ]+", value) and value != "missing value" else None

    def set(self, setting: str, value: Any) -> None:
        if self._is_running():
            self.tell(f"set {setting} to {value}")

    def open_with(self, statement: str, source: Path) -> None:
        source.chmod(0o400)  # PowerPoint has no other way to open a file read-only.
        try:
            self.work(statement, str(source))
        except _ScriptError as error:
            if error.number in (0, _NO_CONSENT, _BLOCKED, *_GONE, *_LACKING):
                raise
            raise session.needs_repair(self.target.name, error.words) from None
        deadline = time.monotonic() + _APPEARS_WITHIN_S
        while not (names := self._names_of(source)) and time.monotonic() < deadline:
            time.sleep(0.2)
        # A repaired file is opened under another name.
        self.name = next((name for name in names if name in (source.name, source.stem)), "")
        if not self.name:
            raise session.needs_repair(self.target.name, "it did not open under its own name")

    def close(self, source: Path) -> None:
        for name in self._names_of(source) if self._is_running() else ():
            self.tell(f"close {self.document} (item 1 of argv) saving no", name)

    def disconnect(self) -> None:
        if not self._was_running and self._is_running():
            self.tell(f"if (count {self.document}s) is 0 then quit")

    def interrupt(self) -> None:
        self._given_up.set()
        if working := self._working:
            working.kill()

    def work(self, statements: str, *arguments: str) -> str:
        """Like `tell`, for a step that may be cut short."""
        return self._run(_TELL.format(id=self.target.id, statements=statements), arguments, is_work=True)

    def tell(self, statements: str, *arguments: str) -> str:
        return self._run(_TELL.format(id=self.target.id, statements=statements), arguments)

    def _names_of(self, source: Path) -> list[str]:
        names = self.tell(_LINES.format(f"(get name of every {self.document})")).splitlines()
        return [name for name in names if source.stem in name]

    def _is_running(self) -> bool:
        return self._run(f'return application id "{self.target.id}" is running', ()) == "true"

    def _run(self, script: str, arguments: Sequence[str], *, is_work: bool = False) -> str:
        command = [str(_osascript()), "-e", script, *arguments]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as process:
            self._working = process if is_work else None
            if is_work and self._given_up.is_set():
                process.kill()
            printed, complaint = (each.decode(errors="replace").strip() for each in process.communicate())
        if process.returncode:
            raise self._explained(complaint)
        return printed

    def _explained(self, complaint: str) -> _ScriptError:
        name, words = self.target.name, complaint.rpartition("error: ")[2][:200] or "osascript gave no reason"
        number = int(found[1]) if (found := re.search(r"\((-?\d+)\)$", complaint)) else 0
        message = (session.stopped if number in (0, *_GONE) else session.failed)(name, words).message
        if number == _NO_CONSENT:
            message = (
                f"macOS does not let this program control {name}. "
                "Allow it in System Settings, under Privacy & Security, Automation."
            )
        error = _ScriptError("RENDER_FAILED", message)
        error.number, error.words = number, words
        return error


class _Word(_Application):
    document = "document"
    settings: Mapping[str, Any] = {
        "automation security": "msoAutomationSecurityForceDisable",
        "display alerts": "alerts none",
        "update links at open of settings": "false",
    }

    def open(self, source: Path) -> None:
        options = "read only true confirm conversions false add to recent files false repair false"
        self.open_with(f"open file name (item 1 of argv) {options}", source)

    def export(self, pdf: Path) -> None:
        self.work(
            "save as document (item 1 of argv) file name (item 2 of argv) file format format PDF",
            self.name,
            str(pdf),
        )

    def pages_of(self, bookmarks: Sequence[str]) -> dict[str, int]:
        printed = self.work(_PAGES + _LINES.format("pageLines"), self.name, *bookmarks)
        return {name: int(page) for name, page in re.findall(r"(?m)^(\w+) (\d+)$", printed)}


class _PowerPoint(_Application):
    document = "presentation"
    settings: Mapping[str, Any] = {"automation security": "msoAutomationSecurityForceDisable"}

    def open(self, source: Path) -> None:
        self.open_with("open ((item 1 of argv) as POSIX file)", source)

    def export(self, pdf: Path) -> None:
        statement = "save presentation (item 1 of argv) in ((item 2 of argv) as POSIX file) as save as PDF"
        self.work(statement, self.name, str(pdf))

    def pages_of(self, bookmarks: Sequence[str]) -> dict[str, int]:
        return {}
