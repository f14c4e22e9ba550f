"""A long table or control is verified piece by piece, and as strictly as a short one."""

import json
import re
from pathlib import Path

import pytest

from docpatch import Document
from docpatch.compare.abridged import Abridged
from docpatch.package import blocks
from docpatch.package.body import Body
from docpatch.package.package import Package
from docpatch.verify.integrity import new_faults
from docpatch.verify.long_blocks import LongBlock
from docpatch.word.paragraphs import node_text
from support import build
from support.build import p
from support.driver import refused

MAIN = "word/document.xml"
CELL = {"op": "replace_table_cell_text", "target": "t1/r6/c1", "text": "Changed"}


@pytest.fixture(autouse=True)
def _short_blocks_count_as_long(monkeypatch):
    monkeypatch.setattr(blocks, "LONG_BYTES", 700)


def rows(**others):
    return [others.get(f"r{n}", [f"Row {n}", "Open"]) for n in range(1, 13)]


def table(**others):
    return build.word(p("Start"), build.table(*rows(**others)), p("End"))


def altered(data, old, new):
    members = build.unzipped(data)
    assert old in members[MAIN]
    return build.zipped(members | {MAIN: members[MAIN].replace(old, new)})


LINES = "".join(p(f"Row {n}") for n in range(1, 25))
FILES = {
    "table": table(r3=[p("Row 3", build.deleted("x")), p(build.bookmark("Mark", build.r("Open")))]),
    "spaced": altered(table(), b"<w:tc>", b"<w:tc><w:tcPr><w:noWrap /></w:tcPr>"),
    "control": build.word(p("Start"), build.control("all", LINES), p("End")),
    "nested": build.word(p("Start"), build.table([LINES, build.table(*rows()) + "<w:p/>"]), p("End")),
}
EDITS = [
    {"op": "replace_text", "target": "p8", "find": "Row", "replace": "Line"},
    *({"op": "insert_paragraph_after", "target": at, "text": "More"} for at in ("p4", "p20")),
    {"op": "move_paragraph", "target": "p12", "after": "p22"},
    {"op": "add_comment", "target": "p14", "text": "Why?", "author": "Legal"},
]


@pytest.mark.parametrize("track", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_the_result_is_that_of_a_short_block(load, monkeypatch, name, track):
    def outcome():
        driver = load(FILES[name])
        receipt = driver.apply(*EDITS, track=track)
        assert Document(driver.file).verify(against=load(FILES[name]).path, audit=receipt["audit"])[
            "verified"
        ]
        proof = json.loads(Path(receipt["audit"]).read_text(encoding="utf-8"))["proof"]
        body = driver.members[MAIN].replace(b" />", b"/>")
        return proof["format"], body, receipt["changes"], receipt.get("shifts"), driver.texts()

    long = outcome()
    monkeypatch.setattr(blocks, "LONG_BYTES", 10**6)
    assert long == (2, *outcome()[1:])


def test_rows_that_no_step_reached_keep_their_bytes_and_are_not_parsed_again(load, monkeypatch):
    parsed, load_pieces = [], LongBlock._load
    monkeypatch.setattr(LongBlock, "_load", lambda *a: (parsed.extend(a[2]), load_pieces(*a)))
    driver = load(FILES["spaced"])
    driver.apply(CELL, {"op": "delete_table_row", "target": "t1/r10"})
    assert (parsed, driver.members[MAIN].count(b"<w:noWrap />")) == ([5, 9], 20)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"Row 2<", b"Row two<"),
        (b"Row 11<", b"Row 1 1<"),
        (b"Changed", b"Chanced"),
        (b"</w:tbl>", b"<w:tr><w:tc><w:p/></w:tc><w:tc><w:p/></w:tc></w:tr></w:tbl>"),
        (b"<w:tblPr/>", b"<w:tblPr><w:bidiVisual/></w:tblPr>"),
        (b"Changed</w:t>", b"Changed"),
    ],
)
def test_damage_anywhere_in_the_block_is_refused_now_and_found_later(load, monkeypatch, old, new):
    driver = load(table())
    audit = driver.apply(CELL)["audit"]
    with refused("VERIFICATION_FAILED"):
        load(altered(driver.data, old, new)).document.verify(against=load(table()).path, audit=audit)
    write = Body.changed_bytes
    monkeypatch.setattr(Body, "changed_bytes", lambda body: write(body).replace(old, new))
    with refused("VERIFICATION_FAILED"):
        load(table()).apply(CELL)


def test_the_audit_holds_for_a_file_that_another_program_saved(load):
    driver = load(table())
    audit = driver.apply(CELL)["audit"]
    saved = load(altered(driver.data, b"<w:tr>", b"\n <w:tr >"))
    assert saved.document.verify(against=load(table()).path, audit=audit)["verified"]


def test_a_long_tables_text_is_read_as_a_short_ones(load, monkeypatch):
    def outcome():
        driver = load(FILES["table"])
        row = {"op": "append_table_row", "target": "t1", "cells": ["Last", "Open"]}
        driver.apply(CELL, row, {"op": "format_table", "target": "t1", "header_row": True})
        return driver.address("t1"), driver.texts("t1")

    short = outcome()
    monkeypatch.setattr(node_text, "_MANY_PARAGRAPHS", 3)
    assert outcome() == short


@pytest.mark.parametrize(
    ("operation", "is_abridged"),
    [
        (CELL | {"target": "t1/r40/c1"}, True),
        ({"op": "delete_table_row", "target": "t1/r40"}, True),
        ({"op": "insert_table_row", "target": "t1/r70", "cells": ["New", "Open"]}, True),
        ({"op": "insert_table_column", "target": "t1", "after": 1}, False),
    ],
)
def test_a_redline_of_the_changed_rows_alone_is_that_of_the_whole(load, monkeypatch, operation, is_abridged):
    driver = load(build.word(p("Start"), build.table(*([f"Row {n}", "Open"] for n in range(70))), p("End")))
    driver.apply(operation)

    def redline():
        driver.document.diff(redline=(out := driver.folder / "redline.docx"), overwrite=True)
        return re.sub(rb'paraId="\w+"', b"", build.unzipped(out.read_bytes())[MAIN])  # Seeded by the file.

    monkeypatch.setattr("docpatch.compare.abridged.WORTHWHILE_BYTES", blocks.LONG_BYTES)
    results, restored = [], Abridged.restored
    monkeypatch.setattr(Abridged, "restored", lambda *a: results.append(restored(*a)) or results[-1])
    quick = redline()
    assert any(results) == is_abridged
    monkeypatch.setattr(Abridged, "__bool__", lambda _: False)
    assert not is_abridged or quick == redline()


def merged(how):
    return [f"<w:tc><w:tcPr><w:vMerge{how}/></w:tcPr><w:p/></w:tc>", "Open"]


@pytest.mark.parametrize(
    ("others", "rule"),
    [
        ({"r6": merged(' w:val="restart"'), "r7": merged("")}, "no cell above"),
        (
            {
                "r6": ['<w:bookmarkStart w:id="1" w:name="A"/><w:p/>', "x"],
                "r10": ['<w:bookmarkEnd w:id="1"/><w:p/>', "x"],
            },
            "one start",
        ),
    ],
)
def test_a_fault_between_a_changed_row_and_an_unchanged_one_is_found(load, monkeypatch, others, rule):

    def only_the_row(self, edit):
        edit.steps.remove(edit.target("row").element)

    monkeypatch.setattr("docpatch.tables.operations.table_rows.DeleteTableRow.run", only_the_row)
    with refused("VERIFICATION_FAILED", rule):
        load(table(**others)).apply({"op": "delete_table_row", "target": "t1/r6"})


def test_a_fault_that_an_unchanged_row_had_is_tolerated():
    old, new = Package(table(r2=["Alone"])), Package(table(r2=["Alone"], r9=["Alone too"]))
    pieces = old.blocks.pieces(1)
    assert new_faults(old, new, [MAIN], (), [blocks.Stretch(pieces, range(8), 0)]) == []
