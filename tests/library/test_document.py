import importlib.util
import json
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from docpatch import Document, operations
from docpatch.cli import main
from docpatch.protocol import schema
from support import build
from support.driver import refused

PROJECT = Path(__file__).parents[2]
SWAP = {"op": "replace_text", "find": "Hiring", "replace": "Growth"}
LOGO = {"op": "replace_image", "target": "s2/sh4", "file": {"ref": "logo"}}
GRANT = {"write": ["s1", "s2/sh4"], "resources": {"logo": "assets/7"}}


@pytest.fixture(params=["path", "bytes"])
def deck(request, tmp_path):
    path = tmp_path / "a.pptx"
    path.write_bytes(build.sample_deck())
    return lambda **options: Document(path if request.param == "path" else path.read_bytes(), **options)


def patch(document, *listed):
    revision = document.inspect()["revision"]
    return {"revision": revision, "operations": list(listed), "guard": {"require_preconditions": False}}


def test_paths_and_bytes_behave_alike(deck, tmp_path):
    document = deck()
    sent = patch(document, SWAP)
    preview = document.preview(sent)
    assert document.data == build.sample_deck()
    receipt = document.apply(sent)
    assert receipt["revision"] == preview["revision"] == Document(document.data).inspect()["revision"]
    assert document.apply(sent)["replayed"]
    assert len(document.diff()["rows"]) == len(document.search("Growth")["rows"]) == 1
    assert document.qa()["rows"] == []
    assert b"Growth" in Path(document.export(to="txt", out=tmp_path / "a.txt")["file"]).read_bytes()
    assert b"Growth" in Path(document.diff(html=tmp_path / "a.html")["html"]).read_bytes()
    with refused("REVISION_CONFLICT"):
        document.apply(sent | {"operations": [SWAP | {"find": "Costs"}]})
    document.discard()
    assert document.data == build.sample_deck()


def test_bytes_reach_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("logo.png").write_bytes(build.png())
    document = Document(build.sample_deck())
    with refused("NOT_GRANTED"):
        document.apply(patch(document, LOGO | {"file": {"path": "logo.png"}}))
    with refused("UNSUPPORTED_OPERATION", "on disk"):
        document.restore()
    assert Document(build.sample_word()).verify()["ok"]
    with refused("UNSUPPORTED_FILE"):
        Document(b"plain text")


def test_a_prepared_grant_is_tied_when_prepared(deck):
    document = deck()
    grant = document.prepare({"write": ["s1"]})
    document.apply(patch(document, {"op": "move_slide", "target": "s1", "after": "s3"}))
    with refused("NOT_GRANTED"):
        document.preview(patch(document, SWAP | {"find": "exclude"}), grant=grant)
    assert document.apply(patch(document, SWAP), grant=grant)["changes"][0]["at"].startswith("s3/")
    with refused("NOT_GRANTED", "another document"):
        other = Document(build.deck())
        other.apply(patch(other), grant=grant)
    document.cancel(grant)
    with refused("NOT_GRANTED", "cancelled"):
        document.apply(patch(document, SWAP | {"find": "Costs"}), grant=grant)
    with refused("INVALID_REQUEST"):
        document.prepare({}, seconds=301)
    with refused("TARGET_NOT_FOUND"):
        document.prepare({"write": ["s9"]})


def test_the_resolver_loads_what_the_grant_names(deck):
    picture = build.png(color="red")
    document = deck(resolver={"assets/7": picture}.__getitem__)
    with refused("FILE_NOT_FOUND", "KeyError"):
        document.apply(patch(document, LOGO), grant=GRANT | {"resources": {"logo": "missing"}})
    document.apply(patch(document, LOGO), grant=document.prepare(GRANT))
    assert picture in build.unzipped(document.data).values()


@pytest.mark.parametrize("ending", ["cancelled", "expired"])
def test_a_grant_that_ends_while_a_resource_loads_commits_nothing(deck, ending, monkeypatch):
    def resolver(name):
        if ending == "expired":
            later = time.monotonic() + 61
            monkeypatch.setattr(time, "monotonic", lambda: later)
        else:
            thread = threading.Thread(target=document.cancel, args=[grant])
            thread.start()
            thread.join()
        return build.png(color="red")

    document = deck(resolver=resolver)
    grant = document.prepare(GRANT)
    with refused("NOT_GRANTED", ending):
        document.apply(patch(document, SWAP, LOGO), grant=grant)
    assert document.data == build.sample_deck()


def test_saved_means_that_the_hook_succeeded_for_the_current_revision(deck):
    stored, steps = {}, ["fail", "store", "edit", "store", "store"]

    def save(data, revision):
        step = steps.pop(0)
        if step == "fail":
            raise OSError
        if step == "edit":
            document.apply(patch(document, SWAP | {"find": "flat"}))
        stored[revision] = data

    document = deck(save=save)
    receipt = document.apply(patch(document, SWAP))
    assert (receipt["saved"], document.saved) == (False, False)
    assert document.save()["saved"] and document.saved and stored == {receipt["revision"]: document.data}
    assert not document.apply(patch(document, SWAP | {"find": "Costs"}))["saved"]
    assert document.save()["saved"]
    document.discard()
    assert not document.saved


def test_operations_as_typed_objects(deck):
    document = deck()
    series = [operations.SeriesData(name="North", values=[4, None, 6])]
    chart = operations.SetChartData(target="s3/sh3", series=series)
    receipt = document.apply(patch(document, operations.ReplaceText(find="Hiring", replace="Growth"), chart))
    assert [change["op"] for change in receipt["changes"]] == ["replace_text", "set_chart_data"]
    offered = {kind.op() for name in operations.__all__ if hasattr(kind := getattr(operations, name), "op")}
    assert offered >= set(schema.catalogue())


def test_the_generated_lists_of_operations_are_fresh():
    spec = importlib.util.spec_from_file_location("typed", PROJECT / "scripts" / "typed_operations.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    assert script.STUB.read_text(encoding="utf-8") == script.stub(), "run scripts/typed_operations.py"
    assert script.INDEX.read_text(encoding="utf-8") == script.index(), "run scripts/typed_operations.py"


def test_a_plain_patch_loads_nothing_for_grants(tmp_path):
    (tmp_path / "a.pptx").write_bytes(build.sample_deck())
    sent = {"revision": "any", "operations": [SWAP]}
    code = f"import sys, docpatch; docpatch.Document(sys.argv[1]).apply({sent}); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "a.pptx"],
        cwd=PROJECT / "src",
        capture_output=True,
        check=True,
    )
    assert b"docpatch.engine" in done.stdout and b"docpatch.grants" not in done.stdout


def test_the_command_takes_a_grant(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.pptx").write_bytes(build.sample_deck())
    Path("patch.json").write_text(json.dumps({"revision": "any", "operations": [SWAP]}))
    for slide, status in (("s2", 1), ("s1", 0)):
        Path("grant.json").write_text(json.dumps({"write": [slide]}))
        assert main(["apply", "a.pptx", "--patch", "patch.json", "--grant", "grant.json"]) == status
    assert "NOT_GRANTED" in capsys.readouterr().out.splitlines()[0]


def test_the_skill_is_small_and_installs(tmp_path, capsys):
    folder = tmp_path / "skills" / "docpatch"
    assert main(["skill", "--out", str(folder)]) == main(["skill", "--out", str(folder)]) == 0
    path = Path(json.loads(capsys.readouterr().out.splitlines()[0])["file"])
    assert path.read_bytes().startswith(b"---\nname: docpatch") and path.stat().st_size <= 4000
    path.write_text("Mine")
    assert (main(["skill", "--out", str(folder)]), path.read_text()) == (1, "Mine")
