"""Replay, audit records, --out, other outputs, open files and permissions."""

import json
import os
import stat
from pathlib import Path

import pytest

from docpatch.store import lock
from docpatch.store.backups import list_backups, make_backup, restore, restore_last
from docpatch.store.files import write_output
from docpatch.store.retention import MAX_BACKUPS
from docpatch.store.review import discard
from docpatch.store.transaction import Transaction
from store.opaque import accept, apply, backed_up, refused, sha256, tree, type_into, working


def test_audit_record_is_the_callers_plus_ours(doc):
    receipt = apply(doc, "a", request_id="../../合同 1")
    record = json.loads(Path(receipt["audit"]).read_bytes())
    assert (record["changes"], record["format"], record["receipt"]) == (["a"], 1, receipt)
    assert (record["request_id"], record["fingerprint"]) == ("../../合同 1", "a")


def test_repeat_returns_the_first_receipt_even_after_accept(doc, versions):
    first = apply(doc, "a")
    assert apply(doc, "a") == first | {"replayed": True}
    accept(doc)
    assert apply(doc, "a") == first | {"replayed": True, "file": str(versions.accepted)}
    assert working(doc) == "text a"


@pytest.mark.parametrize("undo", [discard, restore_last, lambda versions: versions.candidate.unlink()])
def test_repeat_runs_again_once_its_result_is_gone(doc, versions, undo):
    first = apply(doc, "a")
    undo(versions)
    assert "replayed" not in apply(doc, "a")
    assert working(doc) == "text a"
    assert Path(first["audit"]).exists()


@pytest.mark.parametrize("out", [None, "new.docx"])
def test_same_id_with_other_content(doc, out):
    out = out and doc.with_name(out)
    apply(doc, "a", request_id="1", out=out)
    with refused("REQUEST_ID_REUSED"):
        apply(doc, "b", request_id="1", out=out)


@pytest.mark.parametrize("out", [None, "new.docx"])
def test_failure_keeps_only_a_record_and_frees_its_id(doc, versions, out):
    out = out and doc.with_name(out)
    with Transaction(versions, out=out) as tx:
        tx.temporary().write_text("wrong")
        path = tx.record_failure("1", {"error": "x"})
    assert json.loads(path.read_bytes())["error"] == "x"
    assert b"wrong" not in tree(doc.parent).values()
    assert "replayed" not in apply(doc, "a", request_id="1", out=out)


def test_out_writes_two_files_and_replays_before_it_refuses(doc):
    new = doc.with_name("new.docx")
    first = apply(doc, "a", out=new)
    assert apply(doc, "a", out=new) == first | {"replayed": True}
    for dry_run in (False, True):
        with refused("OUTPUT_EXISTS"):
            apply(doc, "b", out=new, dry_run=dry_run)
    assert sorted(os.listdir(doc.parent)) == [".docpatch", "new.docx", "new.docx.audit.json", doc.name]  # noqa: PTH208
    type_into(new, "typed")
    with refused("OUTPUT_EXISTS"):
        apply(doc, "a", out=new)
    new.unlink()
    assert "replayed" not in apply(doc, "a", out=new)


def test_overwritten_output_and_its_record_are_kept(doc):
    new = doc.with_name("new.docx")
    record = Path(apply(doc, "a", out=new)["audit"]).read_bytes()
    apply(doc, "b", out=new, allow_overwrite=True)
    assert (new.read_text(), backed_up(new)) == ("text b", ["text a"])
    assert record in tree(doc.parent).values()


def test_word_original_can_be_overwritten_and_brought_back(doc, versions):
    with refused("OUTPUT_EXISTS"):
        apply(doc, "a", out=doc)
    apply(doc, "a", out=doc, allow_overwrite=True)
    assert apply(doc, "a", out=doc, allow_overwrite=True)["replayed"]
    apply(doc, "b", out=doc, allow_overwrite=True)
    for text in ("text a", "text"):
        restore_last(versions)
        assert working(doc) == text
    with refused("NO_CANDIDATE"):
        restore_last(versions)


def test_backups_of_our_own_outputs_are_bounded(doc):
    for number in range(MAX_BACKUPS + 5):
        apply(doc, str(number), out=doc, allow_overwrite=True)
    assert (len(backed_up(doc)), backed_up(doc)[0]) == (MAX_BACKUPS + 1, "text")


@pytest.mark.symlinks
@pytest.mark.parametrize("name", ["deck.pptx", "DECK.PPSM"])
def test_original_deck_is_never_written(tmp_path, name):
    deck, link = tmp_path / name, tmp_path / f"link-{name}"
    deck.write_text("text")
    link.symlink_to(deck)
    apply(deck, "a")
    for out in (deck, link):
        with refused("OUTPUT_EXISTS"):
            apply(deck, "b", out=out, allow_overwrite=True)
        with refused("OUTPUT_EXISTS"):
            accept(deck, out=out, overwrite=True)
    assert (deck.read_text(), working(deck)) == ("text", "text a")


def test_out_cannot_pass_for_an_accepted_file_or_hit_a_strangers_file(doc, versions):
    in_other_case = doc.with_name("report.Agent.docx"), doc.parent / ".DocPatch" / "new.docx"
    for out in (versions.accepted, versions.candidate, versions.state_file, *in_other_case):
        with refused("INVALID_REQUEST"):
            apply(doc, "a", out=out, allow_overwrite=True)
    doc.with_name("new.docx.audit.json").write_text("my notes")
    with refused("OUTPUT_EXISTS"):
        apply(doc, "a", out=doc.with_name("new.docx"))
    with refused("WRITE_FAILED"):
        apply(doc, "a", out=doc.parent / "absent" / "new.docx")


def test_high_risk_operations_follow_the_candidate_until_accepted(doc, versions):
    def unaccepted(**options):
        return apply(doc, "probe", dry_run=True, out=doc.with_name("new.docx"), **options)["unaccepted"]

    apply(doc, "a", high_risk=["delete_slide"])
    type_into(versions.candidate, "typed")
    apply(doc, "b")
    assert (unaccepted(), unaccepted(use="original"), unaccepted(restart=True)) == (["delete_slide"], [], [])
    restore(versions, discard(versions)["backups"][0])
    assert unaccepted() == ["delete_slide"]
    accept(doc)
    apply(doc, "c", high_risk=["delete_table"])
    assert unaccepted() == ["delete_table"]
    restore_last(versions)
    assert unaccepted() == []


def test_write_output(tmp_path):
    path = tmp_path / "out.txt"
    write_output(path, b"one", overwrite=False)
    with refused("OUTPUT_EXISTS"):
        write_output(path, b"two", overwrite=False)
    with refused("OUTPUT_EXISTS"):
        write_output(tmp_path, b"two", overwrite=True)
    with refused("INVALID_REQUEST"):
        write_output(tmp_path / "a\0b", b"two", overwrite=True)
    write_output(path, b"three", overwrite=True)
    assert tree(tmp_path) == {"out.txt": b"three"}


def test_second_writer_gives_up_with_advice(doc, versions, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_S", 0.05)
    with Transaction(versions) as tx:
        temporary = tx.temporary()
        with refused("DOCUMENT_BUSY"):
            apply(doc, "a")
        assert (working(doc), temporary.exists()) == ("text", True)


@pytest.mark.posix
@pytest.mark.parametrize("owner", ["~$port.agent.candidate.docx", ".~lock.report.agent.candidate.docx#"])
def test_file_open_in_office_is_not_replaced_unless_the_marker_is_old(doc, versions, owner):
    doc.with_name("~$port.docx").touch()  # The original is only read, so it may stay open.
    apply(doc, "a")
    doc.with_name(owner).touch()
    for command in (lambda: apply(doc, "b"), lambda: accept(doc), lambda: discard(versions)):
        with refused("DOCUMENT_BUSY") as caught:
            command()
        assert owner in caught.value.message
    assert working(doc) == "text a"
    os.utime(doc.with_name(owner), (0, 0))
    apply(doc, "b")
    assert working(doc) == "text a b"


@pytest.mark.posix
@pytest.mark.parametrize("mode", [0o600, 0o400, 0o640])
def test_new_files_are_no_more_readable_than_the_original(doc, versions, mode):
    doc.chmod(mode)
    apply(doc, "a")
    accept(doc, out=doc.with_name("copy.docx"))
    apply(doc, "b", out=doc.with_name("copy.docx"), allow_overwrite=True)
    apply(doc, "c")
    make_backup(versions)
    restore(versions, list_backups(versions)["rows"][-1][0])
    write_output(doc.with_name("out.txt"), b"text", overwrite=False, like=doc)
    for name in tree(doc.parent):
        assert stat.S_IMODE((doc.parent / name).stat().st_mode) & 0o077 & ~mode == 0, name
    assert versions.candidate.stat().st_mode & stat.S_IWUSR


def test_on_windows_a_read_only_file_is_refused_as_such_and_backups_are_copies(doc, versions, monkeypatch):
    apply(doc, "a")
    monkeypatch.setattr("sys.platform", "win32")
    versions.candidate.chmod(0o444)
    for command in (lambda: apply(doc, "b"), lambda: accept(doc), lambda: discard(versions)):
        with refused("WRITE_FAILED") as caught:
            command()
        assert "read-only" in caught.value.message
    versions.candidate.chmod(0o644)
    replaced = versions.candidate.stat()
    apply(doc, "b")
    assert not os.path.samestat(replaced, max(versions.backup_folder.iterdir()).stat())
    assert backed_up(doc) == ["text", "text a"]


def test_dry_run_clears_its_file_and_that_of_a_killed_one(doc, versions, tmp_path_factory, monkeypatch):
    system = tmp_path_factory.mktemp("system")
    monkeypatch.setattr("tempfile.tempdir", str(system))
    (system / "docpatch-dry-run-killed").mkdir()
    (system / "docpatch-dry-run-killed" / "result.tmp").write_text("secret")
    with Transaction(versions, dry_run=True) as tx:
        running = tx.temporary()
        apply(doc, "a", dry_run=True)
        assert list(system.iterdir()) == [running.parent]
    assert list(system.iterdir()) == []


def test_a_name_that_is_not_unicode_does_not_stop_the_audit_record(doc, versions):
    with Transaction(versions) as tx:
        tx.temporary().write_text("new")
        receipt = {"file": "caf\udce9.docx", "audit": "caf\udce9.json"}
        fields = {"request_id": "1", "fingerprint": "1", "high_risk": [], "audit": {}}
        tx.publish(base_sha256=sha256(b"text"), result_sha256=sha256(b"new"), receipt=receipt, **fields)
    assert apply(doc, "1")["file"] == str(versions.candidate)
