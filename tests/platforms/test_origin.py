"""Every file made from a download is marked as a download."""

import ctypes
import errno
import os
import sys
from pathlib import Path

import pytest

from docpatch import Document
from docpatch.commands import templates
from docpatch.store import origin
from support import build

REPLACE = {"op": "replace_text", "find": "30", "replace": "45"}
NAME, VALUE = {
    "win32": ("Zone.Identifier", b"[ZoneTransfer]\r\nZoneId=3\r\n"),
    "darwin": ("com.apple.quarantine", b"0081;00000000;Test;"),
}.get(sys.platform, ("user.xdg.origin.url", b"https://example.invalid/a.docx"))


def download(path, data):
    path.write_bytes(data)
    origin.put(path, {NAME: VALUE})
    assert is_marked(path)
    return path


def is_marked(path):
    if sys.platform == "win32":
        return os.path.exists(f"{path}:{NAME}") and Path(f"{path}:{NAME}").read_bytes() == VALUE  # noqa: PTH110
    return origin.marks_of([Path(path)]) == {NAME: VALUE}


def apply(document, operation=REPLACE, **options):
    patch = {"revision": document.inspect()["revision"], "operations": [operation]}
    return document.apply(patch | {"guard": {"allow_overwrite": True}}, **options)


@pytest.fixture
def contract(tmp_path):
    return download(tmp_path / "a.docx", build.word(build.p("Pay {{who}} within 30 days.")))


def test_versions_copies_and_backups(contract, tmp_path):
    document = Document(contract)
    assert is_marked(apply(document)["file"])
    backup = document.restore(backup=True)
    accepted = document.accept(document.diff()["review_token"], out=tmp_path / "sent.docx")
    made = [
        accepted["file"],
        accepted["out"],
        backup["backup_file"],
        document.restore(backup["backup"])["file"],
    ]
    assert [path for path in made if not is_marked(path)] == []


@pytest.mark.parametrize("exists", [False, True])
def test_an_output(contract, tmp_path, exists):
    if exists:
        (tmp_path / "new.docx").write_bytes(build.word(build.p("Mine")))
    assert is_marked(apply(Document(contract), out=tmp_path / "new.docx")["file"])


def test_a_redline_against_a_download(contract, tmp_path):
    (tmp_path / "ours.docx").write_bytes(build.word(build.p("Pay within 10 days.")))
    Document(tmp_path / "ours.docx").diff(contract, redline=tmp_path / "redline.docx")
    assert is_marked(tmp_path / "redline.docx")


def test_what_is_made_from_a_downloaded_template(contract, tmp_path):
    assert is_marked(templates.fill(contract, {"who": "us"}, tmp_path / "filled.docx")["file"])
    new = Document(tmp_path / "new.docx", folders=[tmp_path])
    assert is_marked(new.create({"blocks": ["Text"]}, template=contract)["file"])


def test_a_deck_that_takes_slides_from_a_download(tmp_path):
    download(tmp_path / "theirs.pptx", build.sample_deck())
    (tmp_path / "ours.pptx").write_bytes(build.sample_deck())
    document = Document(tmp_path / "ours.pptx", folders=[tmp_path])
    assert not is_marked(apply(document, {"op": "set_properties", "title": "Ours"})["file"])
    taking = {"op": "import_slides", "file": {"path": "theirs.pptx"}, "slides": [1]}
    assert is_marked(apply(document, taking)["file"])


@pytest.mark.windows
def test_the_less_trusted_zone_counts(contract, tmp_path):
    (local := tmp_path / "local.docx").touch()
    origin.put(local, {NAME: b"[ZoneTransfer]\r\nZoneId=1\r\n"})
    assert origin.marks_of([local, contract]) == origin.marks_of([contract, local]) == {NAME: VALUE}


def test_a_disk_without_marks_takes_the_file_but_a_full_one_does_not(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(codes.pop(), "refused")

    codes = [errno.ENOSPC, errno.ENOTSUP]
    monkeypatch.setattr(origin, "_write", refuse)
    origin.put(tmp_path / "a.docx", {NAME: VALUE})
    with pytest.raises(OSError):
        origin.put(tmp_path / "a.docx", {NAME: VALUE})


def test_quarantine_through_a_stand_in_for_the_macos_library(tmp_path, monkeypatch):
    held = {(os.fsencode(tmp_path / "old"), b"com.apple.quarantine"): b"0081;0;Safari;"}

    class Library:
        def getxattr(self, path, name, buffer, size, position, options):
            if (path, name) not in held:
                return -1
            ctypes.memmove(buffer, held[path, name], len(held[path, name]))
            return len(held[path, name])

        def setxattr(self, path, name, value, size, position, options):
            held[path, name] = value[: size.value]
            return 0

    with monkeypatch.context() as patch:
        patch.setattr(origin, "_system_library", Library)
        patch.setattr(sys, "platform", "darwin")
        origin.put(tmp_path / "new", origin.marks_of([tmp_path / "unmarked", tmp_path / "old"]))
    assert held[os.fsencode(tmp_path / "new"), b"com.apple.quarantine"] == b"0081;0;Safari;"
