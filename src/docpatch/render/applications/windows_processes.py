"""Tells which process Windows started for us, as COM does not say."""

import ctypes
from collections.abc import Collection
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Any

import pywintypes
import win32api
import win32con
import win32event
import win32gui
import win32process

# Unlike the calls that pywin32 offers, this one works between 32-bit and 64-bit processes.
_program_of = ctypes.windll.kernel32.QueryFullProcessImageNameW  # type: ignore[attr-defined, unused-ignore]


def running(programs: Collection[str]) -> set[int]:
    """The ids of the processes whose programs have these names, in lower case."""
    found = set()
    for id_ in win32process.EnumProcesses():
        with suppress(pywintypes.error):  # It has ended, or is the system's.
            handle = win32api.OpenProcess(win32con.PROCESS_QUERY_LIMITED_INFORMATION, False, id_)
            path, size = ctypes.create_unicode_buffer(32768), ctypes.c_ulong(32768)
            _program_of(ctypes.c_void_p(int(handle)), 0, path, ctypes.byref(size))
            if PureWindowsPath(path.value).name.lower() in programs:
                found.add(id_)
    return found


class StartedProcess:
    """A process that was started for us. While we hold it, no other can get its id."""

    def __init__(self, id_: int) -> None:
        self._id = id_
        self._handle = win32api.OpenProcess(win32con.PROCESS_TERMINATE | win32con.SYNCHRONIZE, False, id_)

    def end(self, wait_s: float = 0) -> None:
        """End it, unless it does so itself in time or a person has opened a window in it."""
        if not self._has_ended(wait_s) and not self._shows_a_document():
            with suppress(pywintypes.error):
                win32api.TerminateProcess(self._handle, 1)
            self._has_ended(2)

    def _has_ended(self, wait_s: float) -> bool:
        return bool(
            win32event.WaitForSingleObject(self._handle, int(wait_s * 1000)) == win32event.WAIT_OBJECT_0
        )

    def _shows_a_document(self) -> bool:
        """A document's window can be maximised, and a dialog cannot."""
        shown: list[Any] = []

        def note(window: int, _: object) -> bool:
            with suppress(pywintypes.error):  # It has just closed.
                if win32process.GetWindowThreadProcessId(window)[1] == self._id and win32gui.IsWindowVisible(
                    window
                ):
                    shown.append(win32gui.GetWindowLong(window, win32con.GWL_STYLE))
            return True

        win32gui.EnumWindows(note, None)
        return any(style & win32con.WS_MAXIMIZEBOX for style in shown)
