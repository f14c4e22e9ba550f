"""Which file a command works on, and what happens when a person changes one."""

import os
import shutil
import time

import pytest

from docpatch.store import digests
from docpatch.store.layout import Version
from docpatch.store.review import discard
from docpatch.store.versions import Versions
from store.opaque import accept, apply, backed_up, refused, tree, type_into, working


def test_three_paths_name_one_document(doc, versions):
    assert (versions.accepted.name, versions.candidate.name) == (
        "report.agent.docx",
        "report.agent.candidate.docx",
    )
    for path in versions.paths.values():
        assert (Versions(path).original, Versions(path).document_id) == (doc, versions.document_id)
    assert Versions(doc.with_name("other.docx")).document_id != versions.document_id


def test_working_version_is_candidate_then_accepted_then_original(doc, versions):
    assert versions.select() == Version("original", doc)
    apply(doc, "a")
    assert versions.select() == Version("candidate", versions.candidate)
    assert versions.baseline().name == "original"
    accept(doc)
    assert versions.select() == versions.baseline() == Version("accepted", versions.accepted)
    assert versions.select("original").path.read_text() == "text"


@pytest.mark.parametrize(
    ("use", "code"), [("candidate", "NO_CANDIDATE"), ("accepted", "FILE_NOT_FOUND"), ("x", "INVALID_REQUEST")]
)
def test_missing_version(versions, use, code):
    with refused(code):
        versions.select(use)


def test_reads_dry_runs_and_wrong_paths_create_nothing(doc, versions):
    versions.select()
    apply(doc, "a", dry_run=True)
    apply(doc, "a", dry_run=True, out=doc.with_name("new.docx"))
    for wrong in (doc.with_name("absent.docx"), doc.parent, doc / "inside.docx"):
        with refused("FILE_NOT_FOUND"):
            apply(wrong, "a")
    with refused("NO_CANDIDATE"):
        discard(versions)
    assert list(doc.parent.iterdir()) == [doc]
    apply(doc, "a")
    before = tree(doc.parent)
    apply(doc, "b", dry_run=True)
    assert (working(doc), tree(doc.parent)) == ("text a", before)


def test_changed_original_names_both_sides_and_both_ways_on(doc):
    apply(doc, "a")
    accept(doc)
    apply(doc, "b")
    type_into(doc, "theirs")
    for command in (working, accept, lambda path: apply(path, "c")):
        with refused("ORIGINAL_CHANGED") as caught:
            command(doc)
        assert caught.value.details["our_changes"] == ["a", "b"]
        assert caught.value.details["their_changes"] == ["theirs"]
        assert all(way in caught.value.message for way in ("`merge`", "--use original", "--use candidate"))


def test_discard_all_continues_from_the_persons_file(doc, versions):
    apply(doc, "a")
    accept(doc)
    apply(doc, "b")
    type_into(doc, "theirs")
    assert discard(versions, everything=True)["version"] == "original"
    apply(doc, "c")
    assert working(doc) == "text theirs c"
    assert {"text a", "text a b"} <= set(backed_up(doc))


def test_use_continues_from_ours_and_notes_the_original(doc):
    apply(doc, "a")
    type_into(doc, "theirs")
    apply(doc, "b", use="candidate", dry_run=True)
    with refused("ORIGINAL_CHANGED"):
        working(doc)
    apply(doc, "b", use="candidate")
    assert working(doc) == "text a b"
    type_into(doc, "more")
    with refused("ORIGINAL_CHANGED") as caught:
        working(doc)
    assert caught.value.details["their_changes"] == ["more"]


@pytest.mark.parametrize("name", ["accepted", "candidate"])
def test_original_that_is_a_copy_of_ours_is_no_conflict(doc, versions, name):
    apply(doc, "a")
    accept(doc)
    apply(doc, "b")
    type_into(versions.candidate, "typed")
    shutil.copy(versions.paths[name], doc)
    apply(doc, "c")
    accept(doc)
    assert working(doc) == "text a b typed c"


def test_nothing_conflicts_once_our_files_are_gone(doc, versions):
    apply(doc, "a")
    versions.candidate.unlink()
    type_into(doc, "theirs")
    apply(doc, "b")
    assert working(doc) == "text theirs b"


@pytest.mark.parametrize("size", [10, 3_000_000])
def test_change_that_keeps_size_and_time_is_noticed(doc, size):
    doc.write_bytes(b"x" * size)
    time.sleep(digests.SETTLED_AFTER_NS / 1e9 * 1.2)
    apply(doc, "a")
    before = doc.stat()
    with doc.open("r+b") as file:
        file.write(b"y")
    os.utime(doc, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(digests.SETTLED_AFTER_NS / 1e9 * 1.2)
    with refused("ORIGINAL_CHANGED"):
        Versions(doc).select()
    assert backed_up(doc) == ["x" * size]


@pytest.mark.parametrize(
    ("way_on", "result"), [({"restart": True}, "text a theirs c"), ({"use": "candidate"}, "text a b c")]
)
def test_changed_baseline(doc, versions, way_on, result):
    apply(doc, "a")
    accept(doc)
    apply(doc, "b")
    type_into(versions.accepted, "theirs")
    assert working(doc) == "text a b"
    for command in (accept, lambda path: apply(path, "c")):
        with refused("BASELINE_CHANGED") as caught:
            command(doc)
        assert (caught.value.details["our_changes"], caught.value.details["their_changes"]) == (
            ["b"],
            ["theirs"],
        )
    apply(doc, "c", **way_on)
    accept(doc)
    assert working(doc) == result
    assert {"text a theirs", "text a b"} <= set(backed_up(doc))


def test_typing_in_the_candidate_or_a_lone_accepted_file_is_its_next_revision(doc, versions):
    apply(doc, "a")
    type_into(versions.candidate, "one")
    apply(doc, "b")
    accept(doc)
    type_into(versions.accepted, "two")
    apply(doc, "c")
    assert working(doc) == "text a one b two c"


@pytest.mark.parametrize("name", ["original", "candidate"])
def test_save_during_a_patch_is_not_overwritten(doc, versions, name):
    if name == "candidate":
        apply(doc, "a")
    with refused("REVISION_CONFLICT"):
        apply(doc, "b", meanwhile=lambda: type_into(versions.paths[name], "typed"))
    assert working(doc).endswith("typed")


@pytest.mark.parametrize(
    "name", ["合同 (终稿).docx", "DECK.PPTX", "v1.2.agenda.dotm", "合" * 74 + ".docx", "~a[1].potx"]
)
def test_names(tmp_path, name):
    path = tmp_path / name
    path.write_text("text")
    apply(path, "a")
    accept(Versions(path).candidate)
    apply(Versions(path).accepted, "b")
    assert working(path) == "text a b"
    assert Versions(path).candidate.suffix == path.suffix


@pytest.mark.posix  # Windows bounds the whole path.
def test_name_with_no_room_for_a_candidate_can_be_read_and_written_elsewhere(tmp_path):
    path = tmp_path / ("x" * 249 + ".docx")
    path.write_text("text")
    with refused("WRITE_FAILED"):
        apply(path, "a")
    assert working(path) == "text"
    apply(path, "a", out=tmp_path / "short.docx")
    assert (tmp_path / "short.docx").read_text() == "text a"


@pytest.mark.symlinks
def test_link_names_the_document_that_it_points_to(doc):
    link = doc.with_name("latest.docx")
    link.symlink_to(doc)
    apply(link, "a")
    assert working(doc) == "text a"
    assert link.is_symlink()


def test_copied_folder_is_a_document_of_its_own(doc, tmp_path_factory):
    apply(doc, "a")
    copy = shutil.copytree(doc.parent, tmp_path_factory.mktemp("to") / "copy") / doc.name
    assert apply(copy, "a")["file"] == str(Versions(copy).candidate)
    apply(copy, "b")
    assert (working(doc), working(copy)) == ("text a", "text a b")
    type_into(copy, "theirs")
    with refused("ORIGINAL_CHANGED"):
        working(copy)


@pytest.mark.parametrize("loss", ["folder", "state", "garbage"])
def test_files_with_no_state_are_adopted_and_kept(doc, versions, loss):
    apply(doc, "a")
    accept(doc)
    apply(doc, "b")
    if loss == "folder":
        shutil.rmtree(versions.folder.parent)
    else:
        versions.state_file.write_bytes(b"\xff{" if loss == "garbage" else b"")
    apply(doc, "c")
    accept(doc)
    assert working(doc) == "text a b c"
    assert {"text", "text a", "text a b"} <= set(backed_up(doc))


def test_state_of_a_later_format_is_left_alone(doc, versions):
    apply(doc, "a")
    versions.state_file.write_text('{"format":99}')
    with refused("UNSUPPORTED_FILE"):
        apply(doc, "b")
    assert versions.state_file.read_text() == '{"format":99}'


def test_created_document(tmp_path):
    path = tmp_path / "deck.pptx"
    apply(path, "a", creating=True)
    assert (working(path), Versions(path).baseline(), path.exists()) == ("new a", None, False)
    assert apply(path, "a", creating=True)["replayed"]
    with refused("OUTPUT_EXISTS"):
        apply(path, "b", creating=True)
    accept(path, out=path)
    apply(path, "c")
    assert (path.read_text(), working(path)) == ("new a", "new a c")


def test_original_that_appears_beside_a_created_document_conflicts(tmp_path):
    path = tmp_path / "deck.pptx"
    apply(path, "a", creating=True)
    path.write_text("somebody's deck")
    with refused("ORIGINAL_CHANGED"):
        working(path)
