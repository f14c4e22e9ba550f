import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import locket
import pytest

import docpatch
from docpatch.commands import discovery
from docpatch.errors import DocpatchError
from docpatch.render import cache, office
from docpatch.render.applications import installation, jobs, libreoffice, process, profile
from support.rendering import deck_of, page_texts, saved
from support.stand_ins import eventually

# Stands in for a LibreOffice that hangs: its child holds a lock for as long as it lives.
HANGING = """
import locket, pathlib, subprocess, sys, time
if sys.argv[1:] == ["child"]:
    with locket.lock_file({0!r} + ".lock"):
        pathlib.Path({0!r}).touch()
        time.sleep(60)
else:
    subprocess.run([sys.executable, __file__, "child"])
"""
HOST = """
from docpatch.render.applications import libreoffice
with libreoffice.keep_warm():
    libreoffice.to_pdf([b""], "word")
"""


@pytest.fixture
def hanging(tmp_path, monkeypatch):
    """The file that appears once the stand-in runs."""
    started, script = tmp_path / "started", tmp_path / "hang.py"
    script.write_text(HANGING.format(str(started)), encoding="utf-8")
    program = tmp_path / ("soffice.cmd" if os.name == "nt" else "soffice")
    program.write_text(("" if os.name == "nt" else "#!/bin/sh\n") + f'"{sys.executable}" "{script}"\n')
    program.chmod(0o755)
    monkeypatch.setenv("DOCPATCH_SOFFICE", str(program))
    return started


def assert_ends(started):
    with locket.lock_file(f"{started}.lock", timeout=20):
        assert started.exists()


def test_a_time_out_ends_our_processes_and_leaves_no_copy(hanging, monkeypatch):
    def wait(process, name):
        eventually(hanging.exists)  # The limit starts only now, so that a slow machine changes nothing.
        waiting(process, name)

    waiting = jobs.wait
    monkeypatch.setattr(jobs, "wait", wait)
    monkeypatch.setenv("DOCPATCH_RENDER_TIMEOUT", "0.2")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        with pytest.raises(DocpatchError, match=r"RENDER_FAILED.*after 0.2 s"):
            libreoffice.to_pdf([b"text"], "word")
        assert_ends(hanging)
        assert bystander.poll() is None
        bystander.communicate(b"\n")
    assert not list(cache.folder("office").rglob("*.docx"))


def test_the_application_dies_with_a_killed_host(hanging):
    environment = {**os.environ, "PYTHONPATH": str(Path(docpatch.__file__).parents[1])}
    with subprocess.Popen([sys.executable, "-c", HOST], env=environment) as host:
        while not hanging.exists() and host.poll() is None:
            time.sleep(0.02)
        host.kill()
    assert_ends(hanging)


def test_without_libreoffice_doctor_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("DOCPATCH_SOFFICE", "no-such-program")
    status = discovery.doctor()["libreoffice"]
    assert not status["found"] and "libreoffice.org" in status["install"]


@pytest.mark.office
def test_doctor_reports_the_version():
    status = discovery.doctor()["libreoffice"]
    assert status["found"] and int(status["version"].split(".")[0]) >= 7 and "install" not in status


def texts_at_once(titles):
    def text(title):
        return page_texts(libreoffice.to_pdf([saved(deck_of(title))], "slides")[0])[0]

    with ThreadPoolExecutor() as pool:
        return list(pool.map(text, titles))


@pytest.mark.office
def test_jobs_at_the_same_time_each_get_their_own_result():
    assert texts_at_once(["One", "Two"]) == ["One", "Two"]


@pytest.mark.office
def test_a_warm_application_serves_every_thread_and_is_replaced_when_it_dies(monkeypatch):
    applications = []

    def recorded(private, arguments):
        started = process.Process(private, arguments)
        if "--convert-to" not in arguments:
            applications.append(started)
        return started

    monkeypatch.setattr(libreoffice, "Process", recorded)
    with office.keep_warm():
        assert texts_at_once("ABC") == list("ABC")
        assert [application.has_ended() for application in applications] == [False]
        discovery.cache(clear=True)
        applications[0].end()
        assert texts_at_once("D") == ["D"]
    assert [application.has_ended() for application in applications] == [True, True]


def test_a_profile_has_one_user_at_a_time():
    with profile.claimed() as first, profile.claimed() as second:
        assert first.settings != second.settings


@pytest.mark.parametrize("name", ["a;b", "a%20b"])
def test_a_cache_path_that_libreoffice_misreads_is_named(hanging, tmp_path, monkeypatch, name):
    monkeypatch.setenv("DOCPATCH_CACHE_DIR", str(tmp_path / name))
    with pytest.raises(DocpatchError, match="Set DOCPATCH_CACHE_DIR"):
        libreoffice.to_pdf([b"text"], "word")
    assert not hanging.exists()


def test_the_console_program_is_preferred(tmp_path, monkeypatch):
    for name in ("soffice.exe", "soffice.com"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("DOCPATCH_SOFFICE", str(tmp_path / "soffice.exe"))
    assert installation.find() == tmp_path / "soffice.com"


def test_a_program_in_the_working_folder_is_never_taken(tmp_path, monkeypatch):
    for name in ("soffice", "soffice.bat", "soffice.com", "soffice.exe", "libreoffice", "libreoffice.bat"):
        (tmp_path / name).touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", "."]))
    found = installation.find()
    assert found is None or found.parent != tmp_path
    monkeypatch.setenv("DOCPATCH_SOFFICE", "soffice")
    assert installation.find() is None
