import json
import subprocess
import sys
from pathlib import Path

import pytest

import docpatch
from docpatch import DocpatchError, Document
from docpatch.compose import builtin
from support import build

MEMO = {"blocks": ["Text"]}


def refusal(document, request, **options):
    with pytest.raises(DocpatchError) as caught:
        document.create(request, **options)
    return caught.value.code


def test_it_writes_a_candidate_repeats_its_receipt_and_overwrites_only_when_told(tmp_path):
    document = Document(tmp_path / "memo.docx")
    assert document.create(MEMO, dry_run=True)["dry_run"]
    assert not list(tmp_path.iterdir())
    first = document.create(MEMO)
    assert Path(first["file"]).name == "memo.agent.candidate.docx"
    assert document.create(MEMO) == first | {"replayed": True}
    assert refusal(document, {"blocks": ["Other"]}) == "OUTPUT_EXISTS"
    old = Path(first["file"]).read_bytes()
    assert Path(document.create({"blocks": ["Other"]}, overwrite=True)["backup"]).read_bytes() == old


def test_out_skips_review(tmp_path):
    out = tmp_path / "memo.docx"
    assert Document(out).create(MEMO, out=out)["file"] == str(out)
    assert Document(out).inspect()["version"] == "original"


def test_the_name_the_spec_and_the_template_must_agree(tmp_path):
    assert refusal(Document(tmp_path / "a.pptx"), MEMO) == "INVALID_REQUEST"
    assert refusal(Document(tmp_path / "a.pdf"), MEMO) == "INVALID_REQUEST"
    assert refusal(Document(tmp_path / "a.docx"), MEMO, template="dark") == "INVALID_REQUEST"
    assert (
        refusal(Document(tmp_path / "a.pptx"), {"slides": [{}], "theme": "dark"}, template="light")
        == "INVALID_REQUEST"
    )


def test_files_outside_the_hosts_folders_and_creating_under_a_grant_are_refused(tmp_path):
    (inside := tmp_path / "inside").mkdir()
    (tmp_path / "own.docx").write_bytes(builtin.load("document"))
    (tmp_path / "picture.png").write_bytes(build.png())
    document = Document(inside / "memo.docx", folders=[inside])
    assert refusal(document, MEMO, template=tmp_path / "own.docx") == "NOT_GRANTED"
    assert refusal(document, {"blocks": [{"image": "../picture.png"}]}) == "NOT_GRANTED"
    assert refusal(Document(inside / "memo.docx", grant={"write": ["p1"]}), MEMO) == "NOT_GRANTED"


def test_on_the_command_line_a_template_may_lie_anywhere_but_opens_its_folder_to_nothing(
    tmp_path, monkeypatch
):
    (inside := tmp_path / "inside").mkdir()
    (tmp_path / "own.docx").write_bytes(builtin.load("document"))
    (tmp_path / "picture.png").write_bytes(build.png())
    monkeypatch.setenv("PYTHONPATH", str(Path(docpatch.__file__).parents[1]))

    def run(request):
        command = [
            sys.executable,
            "-m",
            "docpatch",
            "create",
            "a.docx",
            "--spec",
            "-",
            "--template",
            "../own.docx",
        ]
        done = subprocess.run(
            command, input=json.dumps(request).encode(), cwd=inside, capture_output=True, check=False
        )
        return json.loads(done.stdout)

    assert run({"blocks": [{"image": "../picture.png"}]})["error_code"] == "NOT_GRANTED"
    assert run(MEMO)["verified"]
