"""Open files, hidden folders and long paths, as Windows has them."""

import os
import stat
import sys
from pathlib import Path

import pytest

from docpatch import Document
from docpatch.commands import templates
from docpatch.mcp.policy import Policy
from docpatch.package import long_paths
from docpatch.store import layout
from support import build
from support.driver import refused
from support.system import is_wine

pytestmark = pytest.mark.windows
CONTRACT = build.word(build.p("Pay within 30 days."))


def edit(document, text, **options):
    operation = {"op": "replace_text", "find": "Pay", "replace": f"Pay {text}"}
    return document.apply({"revision": document.inspect()["revision"], "operations": [operation]}, **options)


@pytest.mark.parametrize("held", ["a.agent.candidate.docx", "a.agent.docx"])
def test_the_file_that_is_open_is_the_one_named(tmp_path, held):
    (tmp_path / "a.docx").write_bytes(CONTRACT)
    document = Document(tmp_path / "a.docx")
    edit(document, "now")
    document.accept(document.diff()["review_token"])
    edit(document, "up")
    token = document.diff()["review_token"]
    with (tmp_path / held).open("rb"), refused("DOCUMENT_BUSY", f"{held} is open") as answer:
        document.accept(token)
    assert Path(answer["file"]).name == held
    assert document.accept(token)["version"] == "accepted"


def test_the_store_is_hidden(tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "STORE_FOLDER", "store")  # Wine calls every name with a leading dot hidden.
    (tmp_path / "a.docx").write_bytes(CONTRACT)
    edit(Document(tmp_path / "a.docx"), "now")
    assert (tmp_path / "store").stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN


@pytest.fixture
def too_long():
    """The paths used that Windows would refuse. Wine takes them, so they are watched instead."""
    found = []
    watching = [True]

    def watch(event, arguments):
        if watching and event in ("open", "os.mkdir", "os.rename", "os.remove", "os.scandir", "os.listdir"):
            names = [os.fspath(name) for name in arguments[:2] if isinstance(name, str | Path)]
            longest = 247 if event == "os.mkdir" else 259
            found.extend(name for name in names if len(name) > longest and not name.startswith("\\\\?\\"))

    sys.addaudithook(watch)
    yield found
    watching.clear()


@pytest.mark.parametrize("length", [225, 246, 255, 400])
def test_a_document_deep_in_folders(tmp_path, too_long, length, monkeypatch):
    if is_wine():  # It cannot give the final name of a path this long. There are no links here to follow.
        monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))  # noqa: PTH100
    folder = tmp_path
    while (room := length - len(str(folder / "contract.docx"))) > 1:
        folder /= "x" * min(room - 1, 90)
    long_paths.usable(folder).mkdir(parents=True)
    path = folder / "contract.docx"
    long_paths.usable(path).write_bytes(CONTRACT)
    long_paths.usable(folder / "logo.png").write_bytes(build.png())
    document = Document(Policy([tmp_path.resolve()]).document(str(path)), folders=[folder])
    receipt = edit(document, "now")
    assert Document(receipt["file"]).verify(against=path, audit=receipt["audit"])["verified"]
    picture = {"op": "add_image", "target": "p1", "file": {"path": "logo.png"}}
    document.apply(
        {"revision": receipt["revision"], "guard": {"require_preconditions": False}, "operations": [picture]}
    )
    document.restore(last=True)
    document.accept(document.diff()["review_token"], out=folder / "contract for the other side.docx")
    edit(document, "up", out=folder / "contract once more.docx")
    document.export(to="txt", out=folder / "contract as plain text.txt")
    templates.fill(path, [{}], folder, name="contract filled from a row.docx")
    assert Document(path).search("Pay now")["version"] == "accepted"
    assert too_long == []


def test_only_a_long_path_gets_the_prefix():
    share = "\\\\server\\share\\" + "x" * 250
    assert str(long_paths.usable(Path(share))) == "\\\\?\\UNC" + share[1:]
    assert long_paths.plain(long_paths.usable(Path(share))) == Path(share)
    assert str(long_paths.usable(Path("\\\\?\\C:\\a.docx"))) == "C:\\a.docx"
