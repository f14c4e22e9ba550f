"""The command as a process: its output, exit status and encodings."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from docpatch.cli import main
from support.build import p, word

SOURCE = Path(__file__).parents[2] / "src"


def docpatch(*arguments, cwd, stdin=b""):
    environment = os.environ | {"PYTHONPATH": str(SOURCE), "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-m", "docpatch", *arguments],
        cwd=cwd,
        input=stdin,
        env=environment,
        capture_output=True,
    )
    assert done.stdout.count(b"\n") == 1 and done.stderr == b""
    return done.returncode, json.loads(done.stdout.decode("utf-8"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "stdin"])
def test_from_read_to_accept_with_chinese_names(tmp_path, encoding):
    (tmp_path / "合同 一.docx").write_bytes(word(p("甲方付款")))
    _, read = docpatch("search", "合同 一.docx", "甲方", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == [tmp_path / "合同 一.docx"]
    operation = {"op": "replace_text", "target": read["rows"][0][0], "find": "甲", "replace": "乙"}
    patch = json.dumps({"revision": read["revision"], "operations": [operation]}, ensure_ascii=False)
    (tmp_path / "补丁.json").write_bytes(patch.encode(encoding.replace("stdin", "utf-8")))
    name = "-" if encoding == "stdin" else "补丁.json"
    status, receipt = docpatch("apply", "合同 一.docx", "--patch", name, cwd=tmp_path, stdin=patch.encode())
    assert (status, Path(receipt["file"])) == (0, tmp_path.resolve() / "合同 一.agent.candidate.docx")
    _, diff = docpatch("diff", "合同 一.docx", cwd=tmp_path)
    docpatch("accept", "合同 一.docx", "--token", diff["review_token"], cwd=tmp_path)
    _, read = docpatch("inspect", "合同 一.docx", "--fields", "text", "p1", cwd=tmp_path)
    assert (read["version"], read["rows"][0][1]) == ("accepted", "乙方付款")


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        ([], 2, "INVALID_REQUEST"),
        (["inspekt"], 2, "INVALID_REQUEST"),
        (["apply", "a.docx"], 2, "INVALID_REQUEST"),
        (["inspect", "a.docx", "--max-chars", "many"], 2, "INVALID_REQUEST"),
        (["inspect", "missing.docx"], 1, "FILE_NOT_FOUND"),
        (["inspect", "bad.json"], 1, "UNSUPPORTED_FILE"),
        (["apply", "a.docx", "--patch", "missing.json"], 1, "FILE_NOT_FOUND"),
        (["apply", "a.docx", "--patch", "bad.json"], 1, "INVALID_REQUEST"),
        (["apply", "a.docx", "--patch", "."], 1, "FILE_NOT_FOUND"),
        (["verify", "a.docx", "--touched", "p1"], 1, "INVALID_REQUEST"),
        (["verify", "a.docx", "--against", "a.docx", "--audit", "bad.json"], 1, "INVALID_REQUEST"),
        (["schema", "apply", "--op", "nothing"], 1, "INVALID_REQUEST"),
    ],
)
def test_errors_are_json(tmp_path, monkeypatch, capsys, arguments, status, code):
    (tmp_path / "a.docx").write_bytes(word(p("a")))
    (tmp_path / "bad.json").write_text("{nope")
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == status
    answer = json.loads(capsys.readouterr().out)
    assert (answer["ok"], answer["error_code"], bool(answer["next_action"])) == (False, code, True)


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        (["capabilities"], "rows"),
        (["doctor"], "libreoffice"),
        (["schema", "apply", "--full"], "schema"),
        (["schema", "apply", "--op", "replace_text"], "example"),
    ],
)
def test_discovery(capsys, arguments, key):
    assert main(arguments) == 0
    assert json.loads(capsys.readouterr().out)[key]
