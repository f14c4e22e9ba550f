"""A history that release 0.2.0 stored: four patches from "v0" to "v4", of which the first was accepted."""

import shutil
from pathlib import Path

import docx
import pytest

from docpatch import Document


@pytest.fixture
def document(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "format1" / "history.zip", tmp_path)
    return Document(tmp_path / "report.docx")


def text(answer):
    return docx.Document(answer["file"]).paragraphs[0].text


def test_each_backup_is_listed_and_comes_back_exactly(document):
    rows = document.restore()["rows"]
    assert [row[3] for row in rows] == ["replaced", "replaced", "requested", "first seen", "first seen"]
    for (name, _, revision, *_), number in zip(rows, [3, 2, 2, 1, 0], strict=True):
        answer = document.restore(name)
        assert (answer["revision"], text(answer)) == (revision, f"Draft v{number}.")


def test_a_new_patch_and_the_earlier_ones_are_undone_in_turn(document):
    operation = {"op": "replace_text", "find": "v4.", "replace": "v5."}
    document.apply({"revision": "ab269eb6817f9478", "operations": [operation]})
    assert [text(document.restore(last=True)) for _ in range(5)] == [f"Draft v{n}." for n in (4, 3, 2, 1, 0)]
