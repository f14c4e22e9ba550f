"""Office and WPS on Windows, against stand-in COM servers."""

import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from docpatch.commands import discovery
from docpatch.render import cache, office
from docpatch.render.applications import jobs, registration
from support.driver import refused
from support.stand_ins import StandIn, eventually

pytestmark = pytest.mark.wine
SERVER = Path(__file__).with_name("com_server.py")
PROGRAMS = {
    ("office", "word"): ("WINWORD", "Microsoft Word"),
    ("office", "slides"): ("POWERPNT", "Microsoft PowerPoint"),
    ("wps", "word"): ("wps", "WPS Writer"),
    ("wps", "slides"): ("wpp", "WPS Presentation"),
}
OPENING = ("open_document", "Open2007", "Open")
every_application = pytest.mark.parametrize(("maker", "format_"), PROGRAMS)
both_formats = pytest.mark.parametrize("format_", ["word", "slides"])


class Server(StandIn):
    """A copy of Python under the application's name. All its names are unique, so tests cannot meet."""

    def __init__(self, folder, maker, format_, answers_to):
        import winreg

        super().__init__(folder, format_)
        home, class_id = Path(sys.base_prefix), f"{{{uuid.uuid4()}}}"
        stem, self.name = PROGRAMS[maker, format_]
        self.program = folder / f"{stem}-{class_id[1:9]}.EXE"
        shutil.copyfile(home / "python.exe", self.program)
        for library in (*home.glob("python3*.dll"), *home.glob("vcruntime*.dll"), *home.glob("zlib.dll")):
            shutil.copyfile(library, folder / library.name)
        (folder / "pyvenv.cfg").write_text(f"home = {home}\ninclude-system-site-packages = true\n")
        self.command = [str(self.program), str(SERVER), class_id, format_, maker]
        self.keys = {
            rf"{registration.CLASSES[format_][answers_to]}\CLSID": class_id,
            rf"CLSID\{class_id}\LocalServer32": subprocess.list2cmdline(self.command),
        }
        for key, value in self.keys.items():
            winreg.SetValue(winreg.HKEY_CLASSES_ROOT, key, winreg.REG_SZ, value)

    def start_as_the_person(self):
        process = subprocess.Popen(self.command)
        eventually(lambda: self.calls("started"))
        return process

    def running(self):
        from docpatch.render.applications import windows_processes

        return windows_processes.running([self.program.name.lower()])

    def remove(self):
        import winreg

        self.behave("end")
        eventually(lambda: not self.running())
        for key in self.keys:
            winreg.DeleteKey(winreg.HKEY_CLASSES_ROOT, key)
            winreg.DeleteKey(winreg.HKEY_CLASSES_ROOT, key.rpartition("\\")[0])


@pytest.fixture
def install(tmp_path, monkeypatch):
    unique = {
        format_: {maker: f"{name}.{os.urandom(4).hex()}" for maker, name in names.items()}
        for format_, names in registration.CLASSES.items()
    }
    monkeypatch.setattr(registration, "CLASSES", unique)
    monkeypatch.setenv("DOCPATCH_CACHE_DIR", str(tmp_path / "cache"))
    servers = []

    def installed(maker, format_, answers_to=None):
        servers.append(
            Server(tmp_path / f"Program Files {len(servers)}", maker, format_, answers_to or maker)
        )
        return servers[-1]

    yield installed
    for server in servers:
        server.remove()


@pytest.fixture
def time_is_up_once_it_hangs(monkeypatch):
    """The limit starts with the hang, so that a slow machine changes nothing."""

    def arrange(server):
        def wait(process, name):
            eventually(lambda: server.calls("hanging"))
            waiting(process, name)

        waiting = jobs.wait
        monkeypatch.setattr(jobs, "wait", wait)
        monkeypatch.setenv("DOCPATCH_RENDER_TIMEOUT", "0.2")

    return arrange


def assert_settings_put_back(server, maker="office"):
    changes = [("AutomationSecurity", 1, 3)] if maker == "office" else []
    word = [("DisplayAlerts", -1, 0), ("UpdateLinksAtOpen", True, False)]
    changes += word if server.format == "word" else [("DisplayAlerts", 2, 1)]
    made = [(name, ours) for name, _, ours in changes]
    assert server.settings() == made + [(name, theirs) for name, theirs, _ in reversed(changes)]


def copies_left():
    return list(cache.folder("office").glob("docpatch-job-*"))


@every_application
def test_a_copy_is_opened_safely_and_drawn(install, maker, format_):
    server = install(maker, format_)
    answer = server.document.render()
    assert (answer["application"], len(answer["images"])) == (server.name, 3 if format_ == "word" else 1)
    (opening,) = server.calls(*OPENING)
    assert Path(opening["FileName"]).is_relative_to(cache.folder("office"))
    assert opening["ReadOnly"] and not opening.get("OpenAndRepair")
    assert not (opening.get("AddToRecentFiles") or opening.get("WithWindow"))
    (export,) = server.calls("ExportAsFixedFormat", "SaveAs")
    assert export.get("ExportFormat", export.get("FileFormat")) == (17 if format_ == "word" else 32)
    order = [call["call"] for call in server.calls()]
    middle = order.index(opening["call"])
    assert order[middle - 1 : middle + 4] == ["set", opening["call"], export["call"], "Close", "set"]
    assert_settings_put_back(server, maker)
    assert (order[-1], server.running(), copies_left()) == ("Quit", set(), [])


def test_page_numbers_are_words_own(install):
    server = install("office", "word")
    receipt = server.apply({"op": "insert_table_of_contents", "target": "p1", "before": True})
    assert "Page numbers come from Microsoft Word's layout." in receipt["warnings"]
    assert [server.document.search(text)["rows"] != [] for text in ("One\t2", "Two\t3")] == [True, True]


@every_application
def test_a_file_that_needs_repair_is_not_published(install, maker, format_):
    server = install(maker, format_)
    server.behave("refuse")
    with refused("REPAIR_NEEDED", "appears to be corrupted") as answer:
        server.apply(reopen=True)
    assert (answer["application"], server.document.inspect()["version"]) == (server.name, "original")
    assert_settings_put_back(server, maker)
    assert server.running() == set()


@every_application
def test_a_crash_is_no_verdict_on_the_file(install, maker, format_):
    server = install(maker, format_)
    server.behave("crash")
    with refused("RENDER_FAILED", f"{server.name} crashed"):
        server.apply(reopen=True)
    assert copies_left() == []


def test_a_call_that_is_not_implemented_is_no_verdict_on_the_file(install):
    server = install("wps", "slides")
    server.behave("unfinished")
    with refused("RENDER_FAILED", "lacks a call"):
        server.apply(reopen=True)


def test_wps_opens_a_deck_without_repair_wherever_it_has_that_call(install):
    server = install("wps", "slides")
    server.apply(reopen=True)
    assert [(call["call"], call["OpenAndRepair"]) for call in server.calls(*OPENING)] == [("Open2007", 0)]


def test_wps_without_that_call_still_draws_a_deck(install):
    server = install("wps", "slides")
    server.behave("older")
    assert len(server.document.render()["images"]) == 1
    assert [call["call"] for call in server.calls(*OPENING)] == ["Open2007", "Open"]


def test_a_worker_that_cannot_start_is_no_failure_to_write(install, monkeypatch, tmp_path):
    server = install("office", "word")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing.exe"))
    with refused("RENDER_FAILED", "could not start"):
        server.document.render()
    assert copies_left() == []


@every_application
def test_a_hang_ends_the_process_that_we_started(install, time_is_up_once_it_hangs, maker, format_):
    server = install(maker, format_)
    server.behave("hang")
    time_is_up_once_it_hangs(server)
    with refused("RENDER_FAILED", "had not finished"):
        server.document.render()
    eventually(lambda: not server.running() and not copies_left())


def test_a_hang_spares_the_persons_own_word(install, time_is_up_once_it_hangs):
    server = install("office", "word")
    theirs = server.start_as_the_person()
    server.behave("hang")
    time_is_up_once_it_hangs(server)
    with refused("RENDER_FAILED", "had not finished"):
        server.document.render()
    eventually(lambda: server.running() == {theirs.pid})
    assert [call["call"] for call in server.calls() if call["pid"] == theirs.pid] == ["started"]


@pytest.mark.parametrize(("maker", "format_"), list(PROGRAMS)[1:])
def test_an_instance_that_was_running_is_left_as_it_was(install, maker, format_):
    server = install(maker, format_)
    theirs = server.start_as_the_person()
    receipt = server.apply(reopen=True)
    assert (receipt["reopened"], receipt["application"]) == (True, server.name)
    assert not server.calls(*OPENING)[0].get("Visible")
    assert_settings_put_back(server, maker)
    assert (len(server.calls("Close")), server.calls("Quit"), server.running()) == (1, [], {theirs.pid})


def test_the_persons_instance_is_tidied_once_it_answers_again(install, time_is_up_once_it_hangs):
    server = install("office", "slides")
    theirs = server.start_as_the_person()
    server.behave("hang")
    time_is_up_once_it_hangs(server)
    with refused("RENDER_FAILED", "had not finished"):
        server.document.render()
    server.behave()
    eventually(lambda: len(server.settings()) == 4)
    assert_settings_put_back(server)
    assert (len(server.calls("Close")), server.calls("Quit", "SaveAs"), server.running()) == (
        1,
        [],
        {theirs.pid},
    )


@both_formats
def test_our_instance_stays_once_the_person_opens_a_file_in_it(install, format_):
    server = install("office", format_)
    server.behave("joined")
    server.document.render()
    assert (server.calls("Quit"), len(server.running())) == ([], 1)


def test_nor_is_it_ended_when_it_then_hangs(install, time_is_up_once_it_hangs):
    server = install("office", "word")
    server.behave("joined", "hang")
    time_is_up_once_it_hangs(server)
    with refused("RENDER_FAILED", "had not finished"):
        server.document.render()
    server.behave()
    eventually(lambda: len(server.settings()) == 6)
    assert (server.calls("Quit"), len(server.running())) == ([], 1)


def test_an_instance_that_ignores_quit_is_ended(install):
    server = install("office", "word")
    server.behave("stay")
    assert server.apply(reopen=True)["reopened"]
    assert server.running() == set()


def test_a_copy_that_was_saved_is_noticed(install):
    server = install("office", "slides")
    server.behave("save")
    with refused("RENDER_FAILED", "changed the temporary copy"):
        server.document.render()


def test_office_comes_before_wps_unless_wps_is_chosen(install, monkeypatch):
    install("wps", "word")
    assert office.choose("word").name == "WPS Writer"
    install("office", "word")
    assert [office.choose("word", wanted).name for wanted in (None, "wps")] == [
        "Microsoft Word",
        "WPS Writer",
    ]
    monkeypatch.setenv("DOCPATCH_APPLICATION", "wps")
    found = discovery.doctor()
    assert found["application"] == {"word": "WPS Writer", "slides": None}
    assert list(found["other_applications"]) == ["Microsoft Word", "WPS Writer"]


def test_wps_under_microsofts_name_is_known_for_what_it_is(install):
    install("wps", "slides", answers_to="office")
    assert office.choose("slides").name == "WPS Presentation"
    with refused("RENDERER_UNAVAILABLE", "Microsoft Office was chosen"):
        office.choose("slides", "office")


def test_each_view_of_the_registry_may_name_another_maker(monkeypatch):
    views = {64: ("{1}", Path("WINWORD.EXE")), 32: ("{1}", Path("wps.exe"))}
    monkeypatch.setattr(registration, "_servers", lambda name: views if name == "Word.Application" else {})
    assert [registration.find(maker, "word").target.bits for maker in ("office", "wps")] == [64, 32]
