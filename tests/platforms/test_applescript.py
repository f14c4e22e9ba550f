"""Office on macOS, against a stand-in for `osascript`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from docpatch.commands import discovery
from docpatch.render.applications import installation, jobs
from support.driver import refused
from support.stand_ins import StandIn, eventually

pytestmark = pytest.mark.posix
APPLICATIONS = {"word": ("Microsoft Word", "Word"), "slides": ("Microsoft PowerPoint", "Powerpoint")}
SETTINGS = {
    "automation security": "msoAutomationSecurityByUI",
    "display alerts": "alerts all",
    "update links at open of settings": "true",
}
CLOSED = {"running": False, "open": [], "settings": SETTINGS}
IN_USE = {"running": True, "open": ["a.docx", "Budget"], "settings": SETTINGS}
either_way = pytest.mark.parametrize("before", [CLOSED, IN_USE], ids=["closed", "in use"])


class Mac(StandIn):
    def __init__(self, home, format_):
        super().__init__(home / "bin", format_)
        self.name, bundle = APPLICATIONS[format_]
        (home / "Applications" / f"{self.name}.app").mkdir(parents=True)
        self.container = home / f"Library/Containers/com.microsoft.{bundle}/Data"
        self.container.mkdir(parents=True)
        script = Path(__file__).with_name("osascript.py")
        (self.folder / "osascript").write_text(
            f'#!/bin/sh\nexec "{sys.executable}" -IS "{script}" "{self.folder}" "$@"\n'
        )
        (self.folder / "osascript").chmod(0o755)
        self.put(CLOSED)

    def put(self, state):
        (self.folder / "state.json").write_text(json.dumps(state), encoding="utf-8")

    def is_back_to(self, state):
        return (self.folder / "state.json").read_text(encoding="utf-8") == json.dumps(state) and not list(
            self.container.glob("tmp/*")
        )


@pytest.fixture(params=APPLICATIONS)
def mac(request, tmp_path, monkeypatch):
    home = tmp_path / "the person's home"
    home.mkdir()
    made = Mac(home, request.param)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{made.folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("DOCPATCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("DOCPATCH_APPLICATION", "office")
    return made


@either_way
def test_a_copy_in_the_container_is_drawn_and_the_application_left_as_it_was(mac, before):
    mac.put(before)
    answer = mac.document.render("p2" if mac.format == "word" else "s1")
    assert (answer["application"], answer["at"]) == (mac.name, ["page2" if mac.format == "word" else "s1"])
    (opening,) = mac.calls("open")
    assert Path(opening["path"]).is_relative_to(mac.container.resolve() / "tmp") and opening["mode"] == 0o400
    assert mac.format == "slides" or "read only true" in opening["statement"]
    assert mac.calls()[0]["value"] == "msoAutomationSecurityForceDisable"
    assert mac.is_back_to(before)


@pytest.mark.parametrize("way", ["refuse", "repair"])
def test_a_file_that_needs_repair_is_not_published(mac, way):
    mac.put(IN_USE)
    mac.behave(way)
    with refused("REPAIR_NEEDED", mac.name):
        mac.apply(reopen=True)
    assert mac.document.inspect()["version"] == "original" and mac.is_back_to(IN_USE)


@pytest.mark.parametrize(("way", "words"), [("crash", "crashed"), ("no consent", "Automation")])
def test_other_failures_are_no_verdict_on_the_file(mac, way, words):
    mac.behave(way)
    with refused("RENDER_FAILED", words):
        mac.apply(reopen=True)
    assert not json.loads((mac.folder / "state.json").read_bytes())["running"]


@pytest.mark.parametrize("mac", ["slides"], indirect=True)
def test_a_blocked_powerpoint_is_no_verdict_on_the_file(mac):
    mac.put(IN_USE)
    mac.behave("blocked")
    with refused("RENDER_FAILED", "-9074"):
        mac.apply(reopen=True)
    assert mac.document.inspect()["version"] == "original" and mac.is_back_to(IN_USE)


def test_a_hang_is_given_up_and_tidied(mac, monkeypatch):
    def wait(process, name):
        eventually(lambda: mac.calls("hanging"))
        waiting(process, name)

    waiting = jobs.wait
    monkeypatch.setattr(jobs, "wait", wait)
    monkeypatch.setenv("DOCPATCH_RENDER_TIMEOUT", "0.2")
    mac.put(IN_USE)
    mac.behave("hang")
    with refused("RENDER_FAILED", "had not finished"):
        mac.document.render()
    eventually(lambda: mac.is_back_to(IN_USE))
    with pytest.raises(ProcessLookupError):
        os.kill(mac.calls("hanging")[0]["pid"], 0)


def test_a_killed_host_is_tidied_after(mac):
    mac.behave("hang")
    with subprocess.Popen([sys.executable, "-m", "docpatch", "render", mac.path]) as host:
        eventually(lambda: mac.calls("hanging"))
        host.kill()
    eventually(lambda: mac.is_back_to(CLOSED))


def test_libreoffice_comes_first_and_the_option_chooses(mac, monkeypatch, tmp_path):
    monkeypatch.delenv("DOCPATCH_APPLICATION")
    monkeypatch.setattr(installation, "find", lambda: mac.folder / "osascript")
    assert discovery.doctor()["application"][mac.format] == "LibreOffice"
    assert (
        mac.document.export(to="pdf", out=tmp_path / "a.pdf", application="office")["application"] == mac.name
    )
    monkeypatch.setattr(installation, "find", lambda: None)
    assert discovery.doctor()["application"][mac.format] == mac.name
    with refused("RENDERER_UNAVAILABLE", "WPS was chosen"):
        mac.document.render(application="wps")
