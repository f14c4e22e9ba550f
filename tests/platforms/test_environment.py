"""Shells, clocks and fonts outside Linux."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from docpatch.cli.standard_input import has_lost_text
from docpatch.drawing.measure import fonts, installed
from support import build


def from_powershell(value):
    return json.dumps(value, ensure_ascii=False).encode("ascii", "replace") + b"\r\n"


@pytest.mark.parametrize(
    "text",
    [
        "四十五天",
        "天",
        "Müller",
        "don’t",
        "€100",
        "one — two",
        "café au lait",
        "“Fees”",
        "http://a.example/中文",
    ],
)
def test_text_that_powershell_lost_is_noticed(text):
    assert has_lost_text(from_powershell({"text": text}))


@pytest.mark.parametrize(
    "data",
    [
        from_powershell({"text": "Is this final? Ask Legal (why?)."}),
        from_powershell({"url": "https://example.com/list?page=2"}),
        from_powershell({"find": "(?i)colou?r", "regex": True}),
        b'{"text":"???"}\n',
        '{"text":"天???"}\r\n'.encode(),
    ],
)
def test_question_marks_that_are_meant_pass(data):
    assert not has_lost_text(data)


def test_lost_text_is_not_written(load):
    driver = load(build.word(build.p("Pay within 30 days.")))
    operation = {"op": "replace_text", "find": "30 days", "replace": "四十五天"}
    piped = from_powershell({"revision": driver.revision, "operations": [operation]})
    command = [sys.executable, "-m", "docpatch", "apply", driver.path, "--patch", "-"]
    assert (
        "PowerShell"
        in json.loads(subprocess.run(command, input=piped, capture_output=True).stdout)["message"]
    )
    assert list(driver.folder.iterdir()) == [driver.path]


def test_word_gets_the_local_time_and_the_audit_record_utc(load, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    monkeypatch.setattr(time, "time", lambda: 1767222000.0)  # An hour before 2026, in UTC.
    monkeypatch.setattr(time, "localtime", lambda seconds: time.gmtime(seconds + 8 * 3600))
    driver = load(build.word(build.p("Pay within 30 days.")))
    comment = {"op": "add_comment", "target": "p1", "text": "Why?", "author": "Legal"}
    receipt = driver.apply(
        {"op": "replace_text", "find": "30", "replace": "45"}, comment, track={"author": "Legal"}
    )
    dates = driver.xpath("//@w:date") + driver.xpath("//@w:date", "word/comments.xml")
    assert set(dates) == {"2026-01-01T07:00:00Z"}
    assert json.loads(Path(receipt["audit"]).read_bytes())["time"] == "2025-12-31T23:00:00Z"


def test_macos_font_folders(tmp_path, monkeypatch):
    (tmp_path / "com_apple_MobileAsset_Font7").mkdir()
    monkeypatch.setattr(installed, "_MACOS_ASSETS", tmp_path)
    monkeypatch.delenv("DOCPATCH_FONT_DIRS", raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        roots = installed._roots()
    assert str(tmp_path / "com_apple_MobileAsset_Font7") in roots
    assert any(root.endswith("UBF8T346G9.Office/FontCache/4/CloudFonts") for root in roots)


def test_without_the_font_reader_widths_are_estimated(monkeypatch):
    monkeypatch.setitem(sys.modules, "uharfbuzz", None)
    monkeypatch.setattr(installed, "families", installed.families.__wrapped__)
    assert fonts.choose.__wrapped__(fonts.Font("Arial")).name == fonts.ESTIMATE
