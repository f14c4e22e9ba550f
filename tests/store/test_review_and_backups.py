"""accept, discard and restore."""

import os

import pytest

from docpatch.store import review
from docpatch.store.backups import list_backups, make_backup, restore, restore_last
from docpatch.store.retention import MAX_BACKUPS
from docpatch.store.review import discard
from store.opaque import accept, apply, backed_up, refused, token, tree, type_into, working


def test_accept_moves_the_candidate_and_delivers_a_copy(doc, versions):
    apply(doc, "a")
    copy = doc.with_name("final.docx")
    with refused("INVALID_REQUEST"):
        accept(doc, out=copy.with_suffix(".pdf"))
    answer = accept(doc, out=copy)
    assert (answer["file"], answer["out"]) == (str(versions.accepted), str(copy))
    assert (doc.read_text(), versions.accepted.read_text(), copy.read_text()) == ("text", "text a", "text a")
    with refused("NO_CANDIDATE"):
        review.accept(versions, "any")


def test_token_fits_only_the_bytes_that_were_reviewed(doc, versions):
    apply(doc, "a")
    reviewed = token(doc)
    type_into(versions.candidate, "typed")
    with refused("REVIEW_TOKEN_STALE"):
        review.accept(versions, reviewed, out=doc.with_name("final.docx"))
    reviewed = token(doc)
    doc.write_bytes(versions.candidate.read_bytes())
    with refused("REVIEW_TOKEN_STALE"):
        review.accept(versions, reviewed)
    assert not versions.accepted.exists() and not doc.with_name("final.docx").exists()


@pytest.mark.parametrize("name", ["final.docx", "report.docx"])
def test_delivery_over_a_file_needs_overwrite_and_backs_it_up(doc, versions, name):
    out = doc.with_name(name)
    out.write_text("text")
    apply(doc, "a")
    with refused("OUTPUT_EXISTS"):
        accept(doc, out=out)
    assert versions.select().name == "candidate"
    accept(doc, out=out, overwrite=True)
    apply(doc, "b")
    assert (out.read_text(), working(doc)) == ("text a", "text a b")
    assert "text" in backed_up(out)


def test_discard_and_restart_back_up_what_they_drop(doc, versions):
    apply(doc, "a")
    accept(doc)
    apply(doc, "b")
    apply(doc, "c", restart=True)
    assert working(doc) == "text a c"
    assert discard(versions)["version"] == "accepted"
    with refused("NO_CANDIDATE"):
        discard(versions)
    assert discard(versions, everything=True)["discarded"] == ["accepted"]
    assert {"text a", "text a b", "text a c"} <= set(backed_up(doc))


def test_restore_last_undoes_patch_after_patch(doc, versions):
    apply(doc, "a")
    apply(doc, "b")
    type_into(versions.candidate, "typed")
    apply(doc, "c")
    apply(doc, "d", restart=True)
    for text in ("text a b typed c", "text a b typed", "text a", "text"):
        restore_last(versions)
        assert working(doc) == text
    assert versions.select().name == "original"
    with refused("NO_CANDIDATE"):
        restore_last(versions)


def test_undoing_an_accepted_patch_gives_a_candidate(doc, versions):
    apply(doc, "a")
    accept(doc)
    apply(doc, "b")
    assert restore_last(versions)["version"] == "accepted"
    assert restore_last(versions)["version"] == "candidate"
    assert (working(doc), versions.accepted.read_text()) == ("text", "text a")


def test_backup_on_request_comes_back_as_the_candidate(doc, versions):
    assert (list_backups(versions)["rows"], list(tree(doc.parent))) == ([], ["report.docx"])
    name = make_backup(versions)["backup"]
    assert make_backup(versions)["backup"] == name
    type_into(doc, "typed")
    restore(versions, name)
    assert (working(doc), doc.read_text()) == ("text", "text typed")
    with refused("FILE_NOT_FOUND") as caught:
        restore(versions, "../../../report.docx")
    assert name in caught.value.details["candidates"]


def test_backups_are_bounded_but_originals_and_typing_stay(doc, versions):
    apply(doc, "a")
    type_into(versions.candidate, "typed")
    apply(doc, "b")
    requested = make_backup(versions)["backup"]
    apply(doc, "c")
    type_into(versions.backup_folder / list_backups(versions)["rows"][0][0], "in-backup")
    for number in range(MAX_BACKUPS + 10):
        apply(doc, str(number))
    assert len(backed_up(doc)) == MAX_BACKUPS + 4
    assert {"text", "text a typed", "text a typed b in-backup"} <= set(backed_up(doc))
    restore(versions, requested)
    assert working(doc) == "text a typed b"


def test_backup_does_not_follow_a_file_that_has_another_name(doc, versions):
    apply(doc, "a")
    os.link(versions.candidate, doc.with_name("linked.docx"))
    apply(doc, "b")
    type_into(doc.with_name("linked.docx"), "typed")
    restore_last(versions)
    assert working(doc) == "text a"


def test_damaged_backup_is_not_restored(doc, versions):
    apply(doc, "a")
    name = discard(versions)["backups"][0]
    (versions.backup_folder / name).write_text("te")
    with refused("DAMAGED_FILE"):
        restore(versions, name)
    assert working(doc) == "text"
