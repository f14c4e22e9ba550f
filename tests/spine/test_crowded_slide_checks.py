"""A crowded slide is verified by the shapes that changed, and as strictly as any other."""

import json
from pathlib import Path

import pytest

from docpatch.package import xml
from docpatch.package.package import Package
from docpatch.verify import crowded_slides
from docpatch.verify.integrity import new_faults
from support import build
from support.driver import refused
from support.layout_faults import box, deck

SLIDE = "ppt/slides/slide1.xml"
WORD = {"op": "replace_text", "find": "Second", "replace": "Changed"}


@pytest.fixture(autouse=True)
def _any_slide_counts_as_crowded(monkeypatch):
    monkeypatch.setattr(crowded_slides, "LEAST_BYTES", 0)


@pytest.fixture(scope="module")
def boxes():
    """Shape 3 is a box, and 4 a group of the boxes 5 and 6."""

    def plant(slide):
        box(slide, "First", y=150)
        group = slide.shapes.add_group_shape()
        box(group, "Second", y=300)
        box(group, "Third", y=450)

    return deck(plant)


def altered(data, old, new):
    members = build.unzipped(data)
    assert old in members[SLIDE]
    return build.zipped(members | {SLIDE: members[SLIDE].replace(old, new)})


@pytest.mark.parametrize(
    ("operations", "routes"),
    [
        ([WORD], [[0, 0, 4, 2]]),
        ([WORD, {"op": "format_shape", "target": "s1/sh3", "fill": "accent2"}], [[0, 0, 3], [0, 0, 4, 2]]),
        ([WORD, {"op": "order_shape", "target": "s1/sh5", "order": "front"}], [[0, 0, 4]]),
        ([WORD, {"op": "delete_shape", "target": "s1/sh5"}], [[0, 0, 4]]),
        ([WORD, {"op": "delete_shape", "target": "s1/sh3"}], None),
        ([WORD, {"op": "set_slide", "target": "s1", "hidden": True}], None),
    ],
)
def test_the_audit_holds_for_a_file_that_another_program_saved(load, boxes, operations, routes):
    driver = load(boxes)
    audit = driver.apply(*operations)["audit"]
    proof = json.loads(Path(audit).read_text(encoding="utf-8"))["proof"]
    assert (proof["format"], proof["allowed"].get("shapes")) == (
        (3, {SLIDE: routes}) if routes else (1, None)
    )
    saved = load(altered(driver.data, b"<p:sp>", b"\n <!-- A shape --><p:sp >"))
    assert saved.document.verify(against=load(boxes).path, audit=audit)["verified"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b">First<", b">1st<"),
        (b">Third<", b">3rd<"),
        (b">Changed<", b">Chanced<"),
        (b'<p:cNvPr id="5"', b'<p:cNvPr hidden="1" id="5"'),
        (b"</p:grpSp>", b"<p:sp/></p:grpSp>"),
        (b"<p:cSld>", b"<p:cSld/><p:cSld>"),
    ],
)
def test_damage_anywhere_on_the_slide_is_refused_now_and_found_later(load, boxes, monkeypatch, old, new):
    driver = load(boxes)
    audit = driver.apply(WORD)["audit"]
    with refused("VERIFICATION_FAILED"):
        load(altered(driver.data, old, new)).document.verify(against=load(boxes).path, audit=audit)
    write = xml.serialize
    monkeypatch.setattr(xml, "serialize", lambda *given: write(*given).replace(old, new))
    with refused("VERIFICATION_FAILED"):
        load(boxes).apply(WORD)


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (b'<p:cNvPr id="5"', b'<p:cNvPr id="3"', "repeated-id"),
        (b"<a:t>Second", b"<a:rPr/><a:t>Second", "repeated-child"),
        (
            b"<a:t>Second</a:t></a:r>",
            b'<a:t>Second</a:t></a:r><a:endParaRPr sz="9.5"/>',
            "fractional-measure",
        ),
    ],
)
def test_a_fault_in_a_changed_shape_is_found(boxes, old, new, rule):
    packages = Package(boxes), Package(altered(boxes, old, new))
    assert [fault.rule for fault in new_faults(*packages, [SLIDE], shapes={SLIDE: [[0, 0, 4, 2]]})] == [rule]
