"""A COM server that stands in for Word, PowerPoint or WPS. It proves nothing about the real ones.

Members and the order of their parameters are those of Microsoft's VBA reference. It writes each call to
`calls.jsonl` in its folder, and behaves as `behaviour.json` there says.
"""

import inspect
import json
import os
import shutil
import sys
import time
import zipfile
from pathlib import Path

import pythoncom
import pywintypes
import win32con
import win32gui
from win32com.server import policy
from win32com.server.exception import COMException
from win32com.server.util import wrap

CLASS_ID, FORMAT, MAKER = sys.argv[1:4]
FOLDER = Path(sys.executable).parent
IS_THE_PERSONS = "-Embedding" not in sys.argv
STATE = {"open": int(IS_THE_PERSONS), "quit": False}


def note(call, **arguments):
    with (FOLDER / "calls.jsonl").open("a", encoding="utf-8") as calls:
        calls.write(json.dumps({"call": call, "pid": os.getpid(), **arguments}, default=repr) + "\n")


def behaves(how):
    return how in json.loads((FOLDER / "behaviour.json").read_text(encoding="utf-8"))


def noted(method):
    def call(self, *arguments):
        named = inspect.signature(method).bind(self, *arguments).arguments
        note(method.__name__, **{name: value for name, value in named.items() if name != "self"})
        return method(self, *arguments)

    return call


def show_window():
    style = win32con.WS_OVERLAPPEDWINDOW | win32con.WS_VISIBLE
    win32gui.CreateWindow("Static", "The person's file", style, 0, 0, 200, 200, 0, 0, 0, None)


class Member:
    """Whatever begins with a capital is offered."""

    def offered(self, lacking=()):
        names = [name for name in dir(self) if name[0].isupper() and name not in lacking]
        self._public_methods_ = [name for name in names if inspect.ismethod(getattr(self, name))]
        self._public_attrs_ = [name for name in names if name not in self._public_methods_]
        return wrap(self)

    def __setattr__(self, name, value):
        if name[0].isupper() and name in getattr(self, "_public_attrs_", ()):
            note("set", name=name, value=value)
        super().__setattr__(name, value)


class Range(Member):
    def __init__(self, page):
        self.page = page

    def Information(self, Type):
        return self.page if Type == 3 else -1


class Bookmark(Member):
    def __init__(self, page):
        self.Range = Range(page).offered()


class Bookmarks(Member):
    """The nth marked paragraph is on the nth page."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.markup = archive.read("word/document.xml").decode()

    def Exists(self, Name):
        return f'"{Name}"' in self.markup

    def Item(self, Index):
        return Bookmark(int(Index[-1]) + 1).offered()


class Document(Member):
    def __init__(self, path):
        self.Bookmarks = Bookmarks(path).offered()

    @noted
    def ExportAsFixedFormat(
        self, OutputFileName, ExportFormat, OpenAfterExport, OptimizeFor, Range, From, To, Item
    ):
        shutil.copyfile(FOLDER / "pages.pdf", OutputFileName)

    @noted
    def Close(self, SaveChanges):
        STATE["open"] -= 1


class Presentation(Member):
    @noted
    def SaveAs(self, FileName, FileFormat):
        shutil.copyfile(FOLDER / "slide.pdf", FileName)

    @noted
    def Close(self):
        STATE["open"] -= 1


class Files(Member):
    @property
    def Count(self):
        return STATE["open"]

    def opened(self, path):
        shutil.copyfile(path, FOLDER / "opened.zip")
        if behaves("joined"):  # The person opens a file of their own in this instance.
            STATE["open"] += 1
            show_window()
        if behaves("hang"):
            note("hanging")
        while behaves("hang"):
            time.sleep(0.1)
        if behaves("crash"):
            os._exit(1)
        if behaves("refuse"):
            raise COMException("The file appears to be corrupted.", scode=0x800A16A0 - (1 << 32))
        if behaves("unfinished"):
            raise COMException("Not implemented", scode=0x80004001 - (1 << 32))
        if behaves("save"):
            Path(path).write_bytes(b"saved")
        STATE["open"] += 1
        return (Document(path) if FORMAT == "word" else Presentation()).offered()


def open_document(
    self, FileName, ConfirmConversions, ReadOnly, AddToRecentFiles, PasswordDocument, PasswordTemplate, Revert,
    WritePasswordDocument, WritePasswordTemplate, Format, Encoding, Visible, OpenAndRepair,
):  # fmt: skip
    return self.opened(FileName)


class Documents(Files):
    if MAKER == "office":
        OpenNoRepairDialog = noted(open_document)
    else:
        Open = noted(open_document)


class Presentations(Files):
    @noted
    def Open2007(self, FileName, ReadOnly, Untitled, WithWindow, OpenAndRepair):
        if behaves("older"):
            raise COMException("Not implemented", scode=0x80004001 - (1 << 32))
        return self.opened(FileName)

    @noted
    def Open(self, FileName, ReadOnly, Untitled, WithWindow):
        return self.opened(FileName)


class Options(Member):
    UpdateLinksAtOpen = True


class Application(Member):
    AutomationSecurity = 1
    Visible = IS_THE_PERSONS

    def __init__(self):
        if FORMAT == "word":
            self.DisplayAlerts, self.Documents, self.Options = -1, Documents().offered(), Options().offered()
        else:
            self.DisplayAlerts, self.Presentations = 2, Presentations().offered()

    @noted
    def Quit(self, SaveChanges=None):
        STATE["quit"] = not behaves("stay")


def main():
    # A Word that the person started serves no client, and one started for a client serves only that one.
    is_word = (FORMAT, MAKER) == ("word", "office")
    if not (is_word and IS_THE_PERSONS):
        application = Application().offered(["AutomationSecurity"] if MAKER == "wps" else [])
        policy.CreateInstance = lambda _, interface: application  # What the factory of pywin32 calls.
        factory = pythoncom.MakePyFactory(pywintypes.IID(CLASS_ID))
        use = pythoncom.REGCLS_SINGLEUSE if is_word else pythoncom.REGCLS_MULTIPLEUSE
        pythoncom.CoRegisterClassObject(pywintypes.IID(CLASS_ID), factory, pythoncom.CLSCTX_LOCAL_SERVER, use)
    note("started")
    while not (STATE["quit"] or behaves("end")):
        pythoncom.PumpWaitingMessages()
        time.sleep(0.005)
    os._exit(0)


main()
