import copy
import io
import json

import pptx
import pytest

from docpatch import Document
from docpatch.commands import selection
from docpatch.commands.source import Source
from support import build
from support.build import bookmark, control, p, r, table, word
from support.driver import refused

THREE = word(p("Alpha one"), p("Fees are due in 30 days at most."), p("Gamma three"))


def under(driver, grant, *operations, **options):
    """As a new command would: nothing is carried over in memory."""
    patch = {"revision": driver.revision, "guard": {"require_preconditions": False}}
    patch |= {"operations": list(operations), "track": options.pop("track", None)}
    return Document(driver.path, folders=[driver.folder]).apply(patch, grant=grant, **options)


def denied(driver, grant, *operations, **options):
    before = driver.revision
    with refused("NOT_GRANTED") as answer:
        under(driver, grant, *operations, **options)
    assert driver.revision == before
    return answer


def swap(find, replace, target=None, **more):
    return {"op": "replace_text", "find": find, "replace": replace, "target": target, **more}


def insert(target, text="New", side="after"):
    return {"op": f"insert_paragraph_{side}", "target": target, "text": text}


def test_only_the_granted_paragraph_and_operations(load):
    doc, grant = load(THREE), {"operations": ["replace_text"], "write": ["p2"]}
    answer = denied(doc, grant, swap("30", "45"), swap("Alpha", "Beta"))
    assert (answer["operation_index"], answer["granted"]) == (1, {"write": [doc.address("p2")]})
    denied(doc, grant, swap("Alpha", "Alpha", "p1"))
    assert denied(doc, grant, {"op": "delete_paragraph", "target": "p2"})["valid"] == ["replace_text"]
    under(doc, grant, swap("30", "45"))
    assert "45" in doc.texts()[1]


@pytest.mark.parametrize("track", [False, True])
def test_a_range_follows_the_edits_inside_it(load, track):
    doc, grant = load(THREE), {"write": [{"target": "p2", "range": [16, 23]}]}
    under(doc, grant, swap("30 days", "forty-five working days"), swap("days", "weeks"), track=track)
    denied(doc, grant, swap("at most", "at least"))
    denied(doc, grant, swap("in forty", "by fifty"))
    denied(doc, grant, {"op": "format_text", "target": "p2", "bold": True})
    denied(doc, grant, {"op": "format_paragraph", "target": "p2", "alignment": "center"})
    denied(doc, grant, {"op": "add_comment", "target": "p2", "find": "Fees", "text": "Why?"})
    under(doc, grant, {"op": "format_text", "target": "p2", "find": "weeks", "bold": True})
    under(doc, grant, {"op": "add_comment", "target": "p2", "find": "weeks", "text": "Why?"})
    under(doc, grant, swap("forty-five working weeks", "a day"))
    denied(doc, grant, {"op": "replace_text_range", "target": "p2", "range": [16, 23], "text": "a day a"})
    assert doc.texts("p2") == ["Fees are due in a day at most."]


def test_a_range_counts_utf16_units(load):
    doc, grant = load(word(p("😀😀 one two"))), {"write": [{"target": "p1", "range": [5, 8]}]}
    denied(doc, grant, swap("two", "2"))
    under(doc, grant, swap("one", "1"))


def test_targets_stay_on_their_nodes(load):
    doc, grant = load(THREE), {"write": ["p2"], "destination": ["p1"]}
    under(doc, grant, insert("p1", "Inserted"))
    denied(doc, grant, swap("Inserted", "Mine", "p2"))
    doc.apply(insert("p1", "By someone else"))
    denied(doc, grant, swap("Inserted", "Mine"))
    under(doc, grant, swap("30", "45", "p4"))
    doc.document.discard()
    under(doc, grant, swap("30", "60", "p2"))


def test_a_target_that_is_gone_refuses_every_write(load):
    doc, grant = load(THREE), {"write": ["p1", "p2"]}
    under(doc, grant, {"op": "delete_paragraph", "target": "p1"})
    assert "p1" in denied(doc, grant, swap("30", "45"))["message"]
    denied(doc, {"write": ["p1", "p9"]}, swap("30", "45"))
    under(doc, grant | {"id": "second"}, swap("30", "45"))


def test_a_range_that_someone_else_edited_is_not_guessed_at(load):
    doc, grant = load(THREE), {"write": [{"target": "p2", "range": [16, 23]}]}
    under(doc, grant, swap("30", "45"))
    doc.apply(swap("Fees", "All the fees"))
    denied(doc, grant, swap("due", "paid"))


def test_the_halves_of_a_split_paragraph_stay_granted(load):
    doc, grant = load(THREE), {"write": ["p2"]}
    under(doc, grant, {"op": "split_paragraph", "target": "p2", "find": "in 30"})
    under(doc, grant, swap("30", "45"), swap("Fees", "Costs"))
    denied(doc, grant, swap("Gamma", "Delta"))
    denied(doc, grant, {"op": "merge_paragraphs", "target": "p3"})


def test_inserts_need_a_destination_or_the_inside_of_a_range(load):
    doc = load(THREE)
    denied(doc, {"write": ["p2"]}, insert("p2"))
    denied(doc, {"write": ["p1..p2"]}, insert("p2"))
    denied(doc, {"destination": ["p2"]}, swap("30", "45"))
    under(doc, {"write": ["p1..p2"]}, insert("p1", "Between"))
    under(doc, {"write": ["p1..p2"]}, swap("Between", "Inside"))


def test_a_section_takes_in_its_table_and_its_end(load):
    heading = {"style": "Titre1"}
    doc = load(word(p("One", **heading), table(["a", "b"]), p("Text"), p("Two", **heading), p("Other")))
    grant = {"write": ["h:One"]}
    under(
        doc, grant, insert("h:One", "Last"), {"op": "append_table_row", "target": "t1", "cells": ["c", "d"]}
    )
    under(doc, grant, swap("Last", "Final"), swap("d", "e", whole_word=True))
    denied(doc, grant, swap("Other", "Mine"))


@pytest.mark.parametrize("track", [False, True])
def test_a_move_needs_source_and_destination(load, track):
    doc, move = load(THREE), {"op": "move_paragraph", "target": "p1", "after": "p2"}
    denied(doc, {"source": ["p1"]}, move)
    denied(doc, {"destination": ["p2"]}, move)
    grant = {"source": ["p1"], "destination": ["p2"]}
    denied(doc, grant, swap("Alpha", "Beta"))
    under(doc, grant, move, track=track)
    assert [text for text in doc.texts() if text][1] == "Alpha one"


def test_a_control_or_bookmark_gives_nothing_around_it(load):
    doc = load(
        word(p(r("Dear "), control("name", r("Sir")), r(", pay "), bookmark("Sum", r("ten")), r(" now")))
    )
    grant = {"write": ["cc:name", "bm:Sum"]}
    under(doc, grant, swap("Sir", "Madam Chair"), swap("ten", "twenty"))
    for word_ in ("Dear", "pay", "now"):
        denied(doc, grant, swap(word_, "x"))
    assert doc.texts() == ["Dear Madam Chair, pay twenty now"]


def test_a_bound_twin_is_a_write(load):
    binding = (
        '<w:dataBinding w:prefixMappings="xmlns:dc=\'http://purl.org/dc/elements/1.1/\'" w:xpath="/*/dc:title" '
        'w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/><w:text/>'
    )
    members = build.unzipped(build.sample_word())
    body = p(control("a", r("Old"), binding)) + p(control("b", r("Old"), binding))
    members["word/document.xml"] = members["word/document.xml"].replace(
        b"<w:body>", f"<w:body>{body}".encode()
    )
    doc = load(build.zipped(members))
    denied(doc, {"write": ["cc:a"]}, swap("Old", "New", "cc:a"))
    under(doc, {"write": ["cc:a", "cc:b"]}, swap("Old", "New", "cc:a"))
    assert doc.texts("p1..p2") == ["New", "New"]


@pytest.mark.parametrize(("sample", "at"), [(build.sample_word, "t1"), (build.sample_deck, "s2/sh3")])
def test_a_range_of_cells(load, sample, at):
    doc, grant = load(sample()), {"write": [f"{at}/r2/c1..r3/c2"]}
    under(doc, grant, {"op": "replace_table_cell_text", "target": f"{at}/r3/c2", "text": "One\nTwo"})
    denied(doc, grant, {"op": "replace_table_cell_text", "target": f"{at}/r2/c3", "text": "No"})
    denied(doc, grant, swap("Cell", "Box", at, expect_count="all"))
    denied(doc, grant, {"op": "delete_table_row", "target": f"{at}/r2"})


def test_one_series(load):
    doc, grant = load(build.sample_deck()), {"write": ["s3/sh3/series2"]}

    def data(north, south, **more):
        series = [{"name": "North", "values": north}, {"name": "South", "values": south}]
        return {"op": "set_chart_data", "target": "s3/sh3", "series": series, **more}

    under(doc, grant, data([1, 2, 3], [7, 8, 9]))
    under(doc, grant, {"op": "format_chart", "target": "s3/sh3/series2/point1", "fill": "FF0000"})
    denied(doc, grant, data([1, 2, 4], [7, 8, 9]))
    denied(doc, grant, data([1, 2, 3], [7, 8, 9], categories=["A", "B", "C"]))
    denied(doc, grant, {"op": "format_chart", "target": "s3/sh3/series1", "fill": "FF0000"})
    denied(doc, grant, {"op": "format_chart", "target": "s3/sh3", "title": "Mine"})
    denied(doc, grant, {"op": "delete_chart_series", "target": "s3/sh3/series1"})
    under(doc, grant, {"op": "delete_chart_series", "target": "s3/sh3/series2"})


@pytest.mark.parametrize(
    ("sample", "on", "at"), [(build.sample_word, "p2", ""), (build.sample_deck, "s1", "s1/")]
)
def test_one_reply(load, sample, on, at):
    doc = load(sample())
    reply = {"op": "reply_to_comment", "target": "$first", "text": "Reply"}
    doc.apply({"op": "add_comment", "target": on, "text": "First", "result": "first"}, reply, reply)
    grant = {"write": [f"{at}comment2"]}
    under(doc, grant, {"op": "edit_comment", "target": f"{at}comment2", "text": "Mine"})
    for number in (1, 3):
        denied(doc, grant, {"op": "edit_comment", "target": f"{at}comment{number}", "text": "No"})
    denied(doc, grant, {"op": "resolve_comment", "target": f"{at}comment2"})
    denied(doc, {"write": [f"{at}comment1"]}, {"op": "delete_comment", "target": f"{at}comment1"})
    under(doc, grant, {"op": "delete_comment", "target": f"{at}comment2"})


def test_a_slide_gives_its_notes_and_charts_but_not_its_layout(load):
    deck, grant = load(build.sample_deck()), {"write": ["s3"]}
    deck_notes = {"op": "set_notes", "target": "s3", "text": "Pause"}
    under(deck, grant, deck_notes, {"op": "format_chart", "target": "s3/sh3", "title": "Sales"})
    under(deck, grant, swap("Pause", "Wait"))
    denied(deck, grant, {"op": "format_text", "target": "layout6/title", "bold": True})
    denied(deck, grant, {"op": "move_slide", "target": "s3", "before": "s1"})
    denied(deck, grant, {"op": "add_slide"})
    deck.apply({"op": "move_slide", "target": "s3", "before": "s1"})
    denied(deck, grant, deck_notes)
    under(deck, grant, deck_notes | {"target": "s1"})


def test_a_slide_with_a_granted_shape_is_animated_and_then_copied(load):
    grant = {"write": ["s1/title"], "source": ["s1"], "destination": ["s1"]}
    fade = {"op": "add_animation", "target": "s1/title", "effect": "fade"}
    under(
        deck := load(build.sample_deck()),
        grant,
        fade,
        {"op": "duplicate_slide", "target": "s1", "after": "s1"},
    )
    assert len(deck.rows("animations")) == 2


def test_new_copied_and_imported_slides_need_a_destination(load, tmp_path):
    deck = load(build.sample_deck())
    (tmp_path / "other.pptx").write_bytes(build.sample_deck())
    grant = {"source": ["s3"], "destination": ["s1"], "resources": {"other": str(tmp_path / "other.pptx")}}
    added = [
        {"op": "add_slide", "title": "New"},
        {"op": "duplicate_slide", "target": "s3"},
        {"op": "import_slides", "file": {"ref": "other"}, "slides": [1]},
    ]
    for operation in added:
        denied(deck, grant, operation | {"after": "s2"})
    denied(deck, grant, {"op": "duplicate_slide", "target": "s2", "after": "s1"})
    denied(deck, {}, added[0])
    under(deck, grant, *(operation | {"after": "s1"} for operation in added))
    assert len(deck.rows("outline")) == 6


def test_a_chart_that_another_slide_shows_is_not_the_granted_slides_own(load):
    presentation = pptx.Presentation(io.BytesIO(build.sample_deck()))
    first, _, third = presentation.slides
    third.shapes[1].chart.chart_title.text_frame.text = "Shared"
    first.shapes._spTree.append(frame := copy.deepcopy(third.shapes[1].element))
    frame.xpath("*/p:cNvPr")[0].set("id", "99")
    frame.xpath(".//c:chart")[0].set(
        f"{{{build.OFFICE}}}id", first.part.relate_to(third.shapes[1].chart.part, f"{build.OFFICE}/chart")
    )
    deck = load(build.saved(presentation))
    under(deck, {"write": ["s3"]}, {"op": "format_chart", "target": "s3/sh3", "title": "Mine"})
    assert [row["title"] for row in deck.rows("charts")] == ["Shared", "Mine"]


def test_notes_give_nothing_of_their_slide(load):
    deck, grant = load(build.sample_deck()), {"write": ["s2/notes"]}
    denied(deck, grant, swap("exclude", "include"))
    denied(deck, grant, {"op": "set_slide", "target": "s2", "hidden": True})
    under(deck, grant, {"op": "set_notes", "target": "s2", "text": "One"})
    under(deck, grant, {"op": "set_notes", "target": "s2", "text": "Two"})


def test_a_change_of_relationships_alone_does_not_slip_through(load):
    deck = load(build.sample_deck())
    denied(deck, {"write": ["s2/sh5"]}, {"op": "set_slide", "target": "s2", "layout": "layout7"})


def test_files_come_from_the_grant(load, tmp_path):
    deck = load(build.sample_deck())
    for name in ("logo", "secret"):
        (tmp_path / f"{name}.png").write_bytes(build.png(color="red"))
    grant = tmp_path / "grant.json"
    grant.write_text(json.dumps({"write": ["s2/sh4"], "resources": {"logo": "logo.png"}}))
    for file in ({"path": "secret.png"}, {"ref": "secret"}):
        denied(deck, grant, {"op": "replace_image", "target": "s2/sh4", "file": file})
    under(deck, grant, {"op": "replace_image", "target": "s2/sh4", "file": {"ref": "logo"}})


def test_a_grant_is_no_way_to_drop_other_edits(load):
    doc = load(THREE)
    doc.apply(swap("Alpha", "Beta"))
    denied(doc, {"write": ["p2"]}, swap("30", "45"), restart_from_baseline=True)
    denied(doc, {"write": ["p2"]}, swap("30", "45"), use="original")


def test_a_grant_for_another_file_or_with_an_unknown_key(load):
    doc = load(THREE)
    denied(doc, {"write": ["*"], "file": "other.docx"}, swap("30", "45"))
    with refused("INVALID_REQUEST", "In the grant"):
        under(doc, {"writes": ["p2"]}, swap("30", "45"))


def test_a_selection_is_reported_and_limits_until_cleared(load, tmp_path):
    doc = load(THREE)
    source = Source(doc.path)
    with refused("REVISION_CONFLICT"):
        selection.select(source, ["p1"], "0" * 16)
    selection.select(source, [{"target": "p2", "range": [16, 23]}], doc.revision)
    doc.apply(swap("30", "forty"))
    wanted = [{"target": doc.address("p2"), "range": [16, 26], "text": "forty days"}]
    assert doc.document.inspect("p1")["selection"] == selection.current(source)["selection"] == wanted
    denied(doc, None, swap("Alpha", "Beta"))
    denied(doc, None, swap("Alpha", "Beta"), out=tmp_path / "new.docx")
    denied(doc, {"write": ["*"]}, swap("Alpha", "Beta"))
    selection.clear(source)
    doc.apply(swap("Alpha", "Beta"))
    assert "selection" not in doc.document.inspect("p1")


def test_a_damaged_selection_refuses_writes_but_not_reads(load):
    doc = load(THREE)
    source = Source(doc.path)
    selection.select(source, ["p1"], doc.revision)
    source.versions.selection_file.write_text("{")
    assert "damaged" in doc.document.inspect("p1")["selection_error"]
    denied(doc, None, swap("Alpha", "Beta"))
