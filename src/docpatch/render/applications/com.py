"""Word, PowerPoint and WPS on Windows, through COM. WPS copies Microsoft's object model."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import pythoncom
import pywintypes
import winerror

from docpatch.errors import DocpatchError
from docpatch.render.applications import session, windows_processes
from docpatch.render.applications.session import Target
from docpatch.render.applications.windows_processes import StartedProcess

# Constants of the object models, by their documented names.
MSO_TRUE, MSO_FALSE = -1, 0
MSO_AUTOMATION_SECURITY_FORCE_DISABLE = 3
WD_ALERTS_NONE = 0
WD_DO_NOT_SAVE_CHANGES = 0
WD_OPEN_FORMAT_AUTO = 0
WD_EXPORT_FORMAT_PDF = 17
WD_EXPORT_OPTIMIZE_FOR_PRINT = 0
WD_EXPORT_ALL_DOCUMENT = 0
WD_EXPORT_DOCUMENT_WITH_MARKUP = 7
WD_ACTIVE_END_PAGE_NUMBER = 3
PP_ALERTS_NONE = 1
PP_SAVE_AS_PDF = 32

_SERVER_OF_BITS = {0: 0, 32: 0x40000, 64: 0x80000}  # CLSCTX_ACTIVATE_32_BIT_SERVER and its twin.
_BUSY = (winerror.RPC_E_CALL_REJECTED, winerror.RPC_E_SERVERCALL_RETRYLATER)
_LACKING = (winerror.DISP_E_UNKNOWNNAME, winerror.DISP_E_MEMBERNOTFOUND)
# A file that is not found, by Word's code and by Windows', or may not be read. No repair would help.
_OUT_OF_REACH = (0x800A1436, 0x80070002, 0x80070003, 0x80070005)
_NOT_IMPLEMENTED = 0x80004001  # A member that is declared, and no more. It is no fault of the file.
_QUIT_S = 10.0


def driver(target: Target) -> session.Driver:
    return _Writer(target) if target.format == "word" else _Presenter(target)


class _Application:
    documents: ClassVar[str]
    """The name of its collection of open files."""
    quit_arguments: ClassVar[tuple[int, ...]] = ()

    def __init__(self, target: Target) -> None:
        self.target = target
        self.application: Any = None
        self.document: Any = None
        self.is_shared = True
        """Whether this instance may be one that somebody else started."""
        self._process: StartedProcess | None = None

    def connect(self) -> None:
        target = self.target
        programs = {
            Path(target.path).name.lower(),
            *(["wps.exe", "wpp.exe"] if target.maker == "wps" else []),
        }
        before = windows_processes.running(programs)
        context = pythoncom.CLSCTX_LOCAL_SERVER | _SERVER_OF_BITS[target.bits]
        try:
            self.application = pythoncom.CoCreateInstance(target.id, None, context, pythoncom.IID_IDispatch)
        except pythoncom.com_error as error:
            raise session.stopped(target.name, _words(error)) from None
        started = windows_processes.running(programs) - before
        # Word starts a process for each client. The others share whichever one is running.
        is_word = (target.maker, target.format) == ("office", "word")
        if not started or (before and not is_word):
            return
        if len(started) == 1:  # Of two that appeared at once, either may be the person's.
            with suppress(pywintypes.error):
                self._process = StartedProcess(*started)
        self.is_shared = self._is_in_use()
        if self.is_shared:
            self._process = None

    def get(self, setting: str) -> Any:
        try:
            return self.call(self.application, setting)
        except _LackingError:
            return None

    def set(self, setting: str, value: Any) -> None:
        self.call(self.application, setting, value, flags=pythoncom.DISPATCH_PROPERTYPUT)

    def disconnect(self) -> None:
        if not self.is_shared:
            with suppress(DocpatchError):  # It has crashed, or quits before it answers.
                if self._is_in_use():
                    self._process = None
                else:
                    self.call(self.application, "Quit", *self.quit_arguments)
        self.application = None
        if self._process:
            self._process.end(_QUIT_S)

    def interrupt(self) -> None:
        if process := self._process:
            process.end()

    def call(self, owner: Any, path: str, *arguments: object, flags: int = 0, opens: bool = False) -> Any:
        """Call a method or read a property, such as "Options.UpdateLinksAtOpen". A busy application is waited for.

        The wrappers of pywin32 are not used, as they report every failure to find a member as its absence.
        """
        parent, _, member = path.rpartition(".")
        owner = self.call(owner, parent) if parent else owner
        reads = pythoncom.DISPATCH_METHOD | pythoncom.DISPATCH_PROPERTYGET
        while True:
            try:
                return owner.Invoke(owner.GetIDsOfNames(member), 0, flags or reads, not flags, *arguments)
            except pythoncom.com_error as error:
                if error.hresult not in _BUSY:
                    raise self._explained(error, opens) from None
            time.sleep(0.2)

    def open_with(self, method: str, *arguments: object) -> None:
        self.document = self.call(self.application, f"{self.documents}.{method}", *arguments, opens=True)
        if self.document is None:
            raise session.needs_repair(self.target.name, "it gave no reason")

    def _is_in_use(self) -> bool:
        return bool(
            self.call(self.application, f"{self.documents}.Count") or self.call(self.application, "Visible")
        )

    def _explained(self, error: Any, opens: bool) -> DocpatchError:
        name, words = self.target.name, _words(error)
        if error.hresult in _LACKING or _code(error) == _NOT_IMPLEMENTED:
            return _LackingError("RENDER_FAILED", f"{name} lacks a call that docpatch needs. Update it.")
        if error.hresult not in (winerror.DISP_E_EXCEPTION, winerror.E_FAIL):
            return session.stopped(name, words)
        if opens and _code(error) not in _OUT_OF_REACH:
            return session.needs_repair(name, words)
        return session.failed(name, words)


class _LackingError(DocpatchError):
    """The application has no member of that name."""


class _Writer(_Application):
    documents = "Documents"
    quit_arguments = (WD_DO_NOT_SAVE_CHANGES,)  # Or it may ask about its Normal template.
    settings: Mapping[str, Any] = {
        "AutomationSecurity": MSO_AUTOMATION_SECURITY_FORCE_DISABLE,
        "DisplayAlerts": WD_ALERTS_NONE,
        "Options.UpdateLinksAtOpen": False,
    }

    def open(self, source: Path) -> None:
        arguments = {
            "FileName": str(source),
            "ConfirmConversions": False,
            "ReadOnly": True,
            "AddToRecentFiles": False,
            "PasswordDocument": "",
            "PasswordTemplate": "",
            "Revert": False,
            "WritePasswordDocument": "",
            "WritePasswordTemplate": "",
            "Format": WD_OPEN_FORMAT_AUTO,
            "Encoding": pythoncom.ArgNotFound,
            "Visible": not self.is_shared,  # Our own instance is hidden as a whole.
            "OpenAndRepair": False,
        }
        self.open_with("OpenNoRepairDialog" if self.target.maker == "office" else "Open", *arguments.values())

    def export(self, pdf: Path) -> None:
        arguments = {
            "OutputFileName": str(pdf),
            "ExportFormat": WD_EXPORT_FORMAT_PDF,
            "OpenAfterExport": False,
            "OptimizeFor": WD_EXPORT_OPTIMIZE_FOR_PRINT,
            "Range": WD_EXPORT_ALL_DOCUMENT,
            "From": 1,
            "To": 1,
            "Item": WD_EXPORT_DOCUMENT_WITH_MARKUP,
        }
        self.call(self.document, "ExportAsFixedFormat", *arguments.values())

    def pages_of(self, bookmarks: Sequence[str]) -> dict[str, int]:
        collection = self.call(self.document, "Bookmarks")
        return {
            name: int(
                self.call(self.call(collection, "Item", name), "Range.Information", WD_ACTIVE_END_PAGE_NUMBER)
            )
            for name in bookmarks
            if self.call(collection, "Exists", name)
        }

    def close(self, source: Path) -> None:
        document, self.document = self.document, None
        if document is not None:
            self.call(document, "Close", WD_DO_NOT_SAVE_CHANGES)


class _Presenter(_Application):
    documents = "Presentations"
    settings: Mapping[str, Any] = {
        "AutomationSecurity": MSO_AUTOMATION_SECURITY_FORCE_DISABLE,
        "DisplayAlerts": PP_ALERTS_NONE,
    }

    def open(self, source: Path) -> None:
        arguments = {
            "FileName": str(source),
            "ReadOnly": MSO_TRUE,
            "Untitled": MSO_FALSE,
            "WithWindow": MSO_FALSE,
        }
        try:
            self.open_with("Open2007", *{**arguments, "OpenAndRepair": MSO_FALSE}.values())
        except _LackingError:
            if self.target.maker == "office":
                raise
            # WPS declares members that some editions do not implement. `Open` has no argument for repair.
            self.open_with("Open", *arguments.values())

    def export(self, pdf: Path) -> None:
        self.call(self.document, "SaveAs", str(pdf), PP_SAVE_AS_PDF)

    def pages_of(self, bookmarks: Sequence[str]) -> dict[str, int]:
        return {}

    def close(self, source: Path) -> None:
        document, self.document = self.document, None
        if document is not None:
            self.call(document, "Close")


def _code(error: Any) -> int:
    return int(error.excepinfo[5] if error.excepinfo else error.hresult) & 0xFFFFFFFF


def _words(error: Any) -> str:
    said = (error.excepinfo and error.excepinfo[2]) or error.strerror or "error"
    return f"{' '.join(said.split())[:200]} 0x{_code(error):08X}"
