"""The envelope, addresses and checks, the order of operations, and the receipt."""

import hashlib
import json
from pathlib import Path

import pytest

from docpatch import DocpatchError
from docpatch.engine.files import Folders
from docpatch.protocol.patch import parse_json
from support import build
from support.build import bookmark, control, p, r, table, word
from support.driver import refused

THREE = word(p("One"), p("Two"), p("Three"))


def whole(target, text="New", **fields):
    return {"op": "replace_paragraph_text", "target": target, "text": text, **fields}


def after(target, text="New", **fields):
    return {"op": "insert_paragraph_after", "target": target, "text": text, **fields}


def test_an_empty_patch_gives_identical_bytes(load):
    driver = load(THREE)
    assert driver.apply()["revision"] == hashlib.sha256(THREE).hexdigest()[:16]
    assert driver.data == THREE


def test_the_revision_must_be_the_one_that_was_read(load):
    driver = load(THREE)
    with refused("REVISION_CONFLICT") as answer:
        driver.apply(whole("p1"), revision="0" * 16)
    assert answer["revision"] == driver.revision
    with refused("INVALID_REQUEST", "revision"):
        driver.apply(whole("p1"), revision=None)
    with refused("REVISION_CONFLICT", "document"):
        driver.apply(whole("p1"), document_id="other")
    identity = driver.document.inspect()["document_id"]
    full = hashlib.sha256(THREE).hexdigest()
    assert driver.apply(whole("p1"), revision=None, source_sha256=full, document_id=identity, strict=True)[
        "ok"
    ]


def test_any_revision_takes_only_find_and_named_anchors(load):
    driver = load(word(p(bookmark("B", r("One"))), p("Two")))
    with refused("INVALID_REQUEST", '"any"'):
        driver.apply(whole("p1"), revision="any")
    driver.apply(
        {"op": "replace_text", "find": "Two", "replace": "2"}, after("bm:B"), revision="any", checked=True
    )
    assert driver.texts() == ["One", "New", "2"]


def test_preconditions(load):
    driver = load(word(p(bookmark("B", r("One"))), p("Two"), p("Three")))
    for operation in (whole("p1"), after("p1"), whole("bm:B")):
        with refused("PRECONDITION_REQUIRED"):
            driver.apply(operation, checked=True)
    with refused("PRECONDITION_FAILED", '"One"'):
        driver.apply(whole("p1", expected_old_text="Uno"), checked=True)
    with refused("PRECONDITION_FAILED"):
        driver.apply(whole("p1", expected_old_sha256="0" * 64), checked=True)
    at, sha256 = driver.document.inspect("p2", fields=["sha256"])["rows"][0]
    assert at == f"p2#{sha256[:4]}"
    operations = [
        whole("p1", expected_old_text="One"),
        whole("p2", expected_old_sha256=sha256),
        whole(driver.address("p3")),
    ]
    assert driver.apply(*operations, checked=True)["verified"]


def test_a_stale_check_shows_what_is_there_and_where_the_node_went(load):
    driver = load(THREE)
    two = driver.address("p2")
    driver.apply(after("p1"))
    with refused("STALE_TARGET", 'p2 now reads "New"') as answer:
        driver.apply(whole("p1"), whole(two))
    assert (answer["candidates"], answer["operation_index"]) == ([two.replace("p2", "p3")], 1)


def test_empty_and_repeated_neighbours_have_their_own_checks(load):
    driver = load(word(p(""), p(""), table(*[["N/A", "N/A"]] * 3), p(""), table(*[["Yes", "No"]] * 3), p("")))
    checks = [row["at"][-4:] for row in driver.rows()]
    assert len(set(checks)) == len(checks)


def test_an_edit_leaves_the_checks_of_distant_repeats_alone(load):
    driver = load(word(*[p(f"Line {n % 150}") for n in range(450)]))
    distant = driver.address("p400")
    driver.apply(whole("p100"))
    assert driver.address("p400") == distant


def test_named_anchors(load):
    named = p("Terms and/or #abcd", style="Titre1").replace("<w:p>", '<w:p w14:paraId="1A2B3C4D">')
    twins = p(control("twin", r("a")), control("twin", r("b")))
    driver = load(word(named, p("Inner", style="Titre2"), twins, p("Next", style="Titre1")))
    assert driver.texts("h:terms and/or #abcd") == ["Terms and/or #abcd", "Inner", "ab"]
    assert driver.texts("id:1a2b3c4d", "cc2", "p2..p3") == ["Terms and/or #abcd", "b", "Inner", "ab"]
    with refused("AMBIGUOUS_TARGET") as answer:
        driver.texts("cc:twin")
    assert driver.texts(*answer["candidates"]) == ["a", "b"]
    with refused("TARGET_NOT_FOUND", 'Did you mean "Next"'):
        driver.texts("h:Nxt")


@pytest.mark.parametrize(
    "address", ["p0", "p4", "t1", "x", "p1/r1", "p2..p1", "p1..t1", "/", "#abcd", "p1#zz", "header1", "cc:"]
)
def test_a_bad_address_is_refused_with_advice(load, address):
    with pytest.raises(Exception, match=r"^(TARGET_NOT_FOUND|INVALID_REQUEST)"):
        load(THREE).texts(address)


def test_addresses_refer_to_the_revision_read_and_results_to_what_was_made(load):
    driver = load(THREE)
    receipt = driver.apply(
        after(driver.address("p1"), "Late fees", result="late"),
        whole(driver.address("p2"), "2"),
        {"op": "replace_text", "find": "Late", "replace": "Later"},
        after("$late", "More"),
        checked=True,
    )
    assert driver.texts() == ["One", "Later fees", "More", "2", "Three"]
    assert receipt["results"] == {"late": driver.address("p2")}
    assert receipt["shifts"] == [["p2..p3", "p4..p5"]]
    assert receipt["changes"][1] == {
        "op": "replace_paragraph_text",
        "at": driver.address("p4"),
        "before": "Two",
        "after": "2",
    }


@pytest.mark.parametrize(
    "second", [whole("p1"), {"op": "replace_text_range", "target": "p1", "range": [0, 1], "text": "x"}]
)
def test_offsets_into_changed_text_are_stale(load, second):
    with refused("STALE_TARGET") as answer:
        load(THREE).apply({"op": "replace_text", "find": "One", "replace": "Uno"}, second)
    assert answer["operation_index"] == 1


@pytest.mark.parametrize("track", [False, True])
def test_a_deleted_target_is_stale_and_nothing_is_written(load, track):
    driver = load(THREE)
    with refused("STALE_TARGET", "deleted"):
        driver.apply(whole("p1..p2", "Two"), after("p1"), track=track)
    assert not list(driver.folder.glob("*.agent*"))


def test_all_invalid_operations_are_reported_at_once_with_hints(load):
    with refused("INVALID_REQUEST", 'Did you mean "replace"') as answer:
        load(THREE).apply(
            {"op": "replace_text", "find": "a", "replce": "b"},
            whole("p1"),
            {"op": "replace_txt"},
            whole("p1", "\f"),
            7,
        )
    assert [error["operation_index"] for error in answer["errors"]] == [0, 2, 3, 4]
    assert 'Did you mean "replace_text"' in answer["errors"][1]["message"]


def test_null_equals_omitted(load):
    assert load(THREE).apply(
        {"op": "replace_text", "target": None, "find": "One", "replace": "1", "expect_count": None},
        track=None,
    )["ok"]


def test_an_operation_of_the_other_format_is_unsupported(load):
    with refused("UNSUPPORTED_OPERATION", "Word documents"):
        load(THREE).apply({"op": "replace_shape_text", "target": "p1", "text": ""})


def test_verification_cannot_be_turned_off(load):
    with refused("INVALID_REQUEST", "turned off"):
        load(THREE).apply(strict=False)


def test_too_many_operations_are_refused(load):
    with refused("LIMIT_EXCEEDED"):
        load(THREE).apply(*[whole("p1")] * 10_001)


def test_a_dry_run_gives_the_same_receipt_with_risks_and_writes_nothing(load):
    driver = load(word(p(bookmark("B", r("One"))), p("Two")))
    operations = [
        {"op": "replace_text", "target": "bm:B", "find": "One", "replace": "1"},
        whole(driver.address("p2")),
        after("bm:B"),
    ]
    patch = {"revision": driver.revision, "operations": operations}
    dry = driver.document.apply(patch, dry_run=True)
    assert list(driver.folder.iterdir()) == [driver.path]
    assert [change.pop("risk") for change in dry["changes"]] == ["low", "medium", "medium_high"]
    real = driver.document.apply(patch)
    assert {**dry, "audit": real["audit"]} == {**real, "dry_run": True}


def test_a_repeat_is_replayed(load):
    driver = load(THREE)
    patch = {"revision": driver.revision, "operations": [after(driver.address("p1"))]}
    first = driver.document.apply(patch)
    assert driver.document.apply(patch) == first | {"replayed": True}
    driver.apply(whole("p1"), request_id="mine")
    with refused("REQUEST_ID_REUSED"):
        driver.apply(whole("p2", "Other"), request_id="mine")


def test_out_writes_only_the_file_and_its_audit_record(load):
    driver = load(THREE)
    patch = {"revision": driver.revision, "operations": [whole(driver.address("p1"))]}
    with refused("INVALID_REQUEST", ".docx"):
        driver.document.apply(patch, out=driver.folder / "new.pptx")
    receipt = driver.document.apply(patch, out=driver.folder / "new.docx")
    assert {path.name for path in driver.folder.iterdir()} == {
        driver.path.name,
        "new.docx",
        "new.docx.audit.json",
        ".docpatch",
    }
    assert "changes" not in json.loads(Path(receipt["audit"]).read_bytes())
    (full,) = (driver.folder / ".docpatch").rglob("*.json")
    (change,) = json.loads(full.read_bytes())["changes"]
    assert (change["old_sha256"], change["new_sha256"]) == tuple(
        hashlib.sha256(t).hexdigest() for t in (b"One", b"New")
    )


def test_an_edit_of_a_shared_owner_needs_approval_and_names_its_slides(load):
    driver = load(build.deck(build.ap("a"), build.ap("b")))
    operation = {"op": "replace_text", "target": "layout2/title", "find": "Click", "replace": "Tap"}
    patch, out = {"revision": driver.revision, "operations": [operation]}, driver.folder / "new.pptx"
    with refused("APPROVAL_REQUIRED", "--approve replace_text"):
        driver.document.apply(patch, out=out)
    assert "s1..s2" in driver.document.apply(patch, out=out, approve=["replace_text", "other"])["warnings"][0]


def test_a_long_receipt_counts_what_it_leaves_to_the_audit_record(load):
    receipt = load(word(*[p(f"Line {n}") for n in range(400)])).apply(
        *({"op": "replace_text", "target": f"p{n}", "find": "Line", "replace": "Row"} for n in range(1, 401))
    )
    assert len(receipt["changes"]) + receipt["more_changes"] == 400
    assert len(json.dumps(receipt, separators=(",", ":"))) < 20_000


def test_all_wrong_targets_are_reported_at_once(load):
    with refused("TARGET_NOT_FOUND") as answer:
        load(THREE).apply(whole("p9"), whole("p2"), whole("p3#0000"), checked=True)
    assert [e["error_code"] for e in answer["errors"]] == [
        "TARGET_NOT_FOUND",
        "PRECONDITION_REQUIRED",
        "STALE_TARGET",
    ]


def test_an_error_keeps_to_a_budget_and_counts_what_it_leaves_out():
    answer = DocpatchError("INVALID_REQUEST", "No.", valid=["x" * 50] * 100).answer(2048)
    assert len(json.dumps(answer)) <= 2048 and len(answer["valid"]) + answer["more_valid"] == 100


def test_a_control_that_the_patch_has_changed_is_not_replaced_whole(load):
    fill = {"op": "replace_content_control_text", "target": "cc:t", "text": "c"}
    with refused("STALE_TARGET"):
        load(word(p("x ", control("t", r("a"))))).apply(
            {"op": "replace_text", "find": "a", "replace": "b"}, fill
        )


@pytest.mark.parametrize("name", ["file:logo.png", r"\\share\logo.png", r"\??\UNC\share\logo.png"])
def test_a_patch_names_local_files_only(tmp_path, name):
    with refused("INVALID_REQUEST", "local files only"):
        Folders([tmp_path]).find(name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("```json\n{}\n```", "fence"),
        ("// a\n{}", "comment"),
        ('{"a":[1,\n]}', "comma"),
        ("{'a':1}", "quotes"),
    ],
)
def test_the_cause_of_bad_json_is_named(text, cause):
    with refused("INVALID_REQUEST", cause):
        parse_json(text)


def test_the_cells_of_a_specs_table_keep_their_digits():
    assert parse_json('{"table":[[1.50]],"size":1.50}') == {"table": [["1.50"]], "size": 1.5}
