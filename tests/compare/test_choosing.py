"""Accepting some changes, and merging two sides' changes."""

import hashlib
import random
import re

import pytest

from comments.test_comments import old_kind_deck
from docpatch import Document
from docpatch.commands import judge
from support import build, oracle, whole_reading
from support.build import p, table, word
from support.driver import refused

CLAUSES = [f"Clause {name} binds the parties for {n} days." for n, name in enumerate("ABCDEF", 10)]
WORD = word(*map(p, CLAUSES), table(["Item", "Price"], ["Desk", "10"], ["Lamp", "5"]), p("Signed"))


def replace(find, replacement):
    return {"op": "replace_text", "find": find, "replace": replacement}


# Each is one change that stands alone, with words that show whether a file has it.
EDITS = {
    "word": {
        "ninety": replace("10 days", "ninety days"),
        "See the annex": {"op": "add_note", "target": "p2", "text": "See the annex"},
        "Why so": {"op": "add_comment", "target": "p3", "text": "Why so"},
        "Schedule": {
            "op": "insert_paragraph_after",
            "target": "p4",
            "text": "Schedule",
            "style": "Heading 2",
        },
        "example.test": {"op": "set_hyperlink", "target": "p5", "url": "https://example.test/"},
        "Sofa": {"op": "insert_table_row", "target": "t1/r2", "cells": ["Sofa", "99"]},
        "Draft copy": {"op": "set_header_footer", "kind": "header", "text": "Draft copy"},
    },
    "slides": {
        "soaring": replace("flat", "soaring"),
        "Quartz": replace("Cell 4", "Quartz"),
        "Outlook": {"op": "add_slide", "layout": "Title Only", "title": "Outlook"},
        "Why so": {"op": "add_comment", "target": "s2", "text": "Why so"},
        "Badge": {
            "op": "add_shape",
            "target": "s1",
            "text": "Badge",
            "x": 9,
            "y": 9,
            "width": 90,
            "height": 40,
        },
        "Pause here": {"op": "set_notes", "target": "s3", "text": "Pause here"},
    },
}


def source(format_):
    return WORD if format_ == "word" else build.sample_deck()


def held(data, format_):
    content = b"".join(oracle.members(data).values())
    return {words for words in EDITS[format_] if words.encode() in content}


def listed(driver):
    answer = driver.document.diff(fields=["id", "description"])
    return answer["review_token"], {row[1]: row[2] for row in answer["rows"]}


@pytest.mark.parametrize("format_", EDITS)
def test_any_subset_is_exactly_those_changes(load, format_):
    edited, chance = load(source(format_)), random.Random(4)
    ids = {}
    for words, operation in EDITS[format_].items():
        single = load(edited.original)
        single.apply(operation)
        [ids[words]] = listed(single)[1]  # An id outlives the other changes of its candidate.
    edited.apply(*EDITS[format_].values())
    token, changes = listed(edited)
    assert set(changes) == set(ids.values())
    for wanted in [set(ids), set(), *(set(chance.sample(sorted(ids), n)) for n in (1, 2, 3, 5))]:
        driver = load(edited.original)
        driver.path.with_stem(f"{driver.path.stem}.agent.candidate").write_bytes(edited.data)
        choice = chance.choice(
            [{"only": [ids[w] for w in wanted]}, {"without": [ids[w] for w in ids.keys() - wanted]}]
        )
        answer = driver.document.accept(token, **choice)
        data = driver.document.data
        assert (held(data, format_), answer["kept"], driver.document.verify()["ok"]) == (
            wanted,
            len(wanted),
            True,
        )
        assert (data == edited.data, data == edited.original) == (wanted == set(ids), not wanted)
        if "rest" in answer:
            driver.document.restore(answer["rest"])
            assert driver.document.diff()["changes"] == len(ids) - len(wanted)


@pytest.mark.parametrize("format_", EDITS)
def test_a_merge_of_disjoint_edits_holds_both(load, format_):
    chance, edits = random.Random(9), EDITS[format_]
    for count in (1, 3, 4):
        own = chance.sample(sorted(edits), count)
        ours, theirs = load(source(format_)), load(source(format_))
        ours.apply(*(edits[words] for words in own))
        theirs.apply(*(operation for words, operation in edits.items() if words not in own))
        ours.path.write_bytes(theirs.data)
        with refused("ORIGINAL_CHANGED", "`merge`"):
            ours.document.inspect()
        answer = ours.document.merge()
        assert (answer["merged"], answer["collisions"], answer["file"]) == (count, [], str(ours.file))
        assert (held(ours.data, format_), ours.document.diff()["changes"]) == (set(edits), count)
        assert ours.path.read_bytes() == theirs.data


def test_a_footnote_is_one_change_with_a_plain_description(load):
    driver = load(WORD)
    driver.apply(EDITS["word"]["See the annex"], replace("14 days", "two weeks"))
    assert sorted(listed(driver)[1].values()) == [
        "Footnote 1: Note added: “See the annex”",
        "Paragraph 5: Wording changed: “14 days” → “two weeks”",
    ]
    assert len(driver.document.diff()["rows"]) == 2


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "split_paragraph", "target": "p1", "find": "the parties"},
        {"op": "insert_table_column", "target": "t1/r1/c1"},
        {"op": "merge_cells", "target": "t1/r2/c1..r3/c1"},
        {"op": "add_bookmark", "target": "p1..p3", "name": "terms"},
    ],
    ids=lambda operation: operation["op"],
)
def test_changes_that_cannot_stand_apart_go_together(load, operation):
    driver, single = load(WORD), load(WORD)
    single.apply(operation)
    driver.apply(operation, replace("Signed", "Sealed"))
    token, changes = listed(driver)
    assert len(changes) == 2
    driver.document.accept(token, without=[next(id_ for id_, said in changes.items() if "Sealed" in said)])
    assert whole_reading.first_difference(driver.document.data, single.data, accept=True) is None


def test_a_transition_is_one_change_and_a_kept_slide_is_the_same_slide(load):
    driver = load(build.sample_deck())
    slides = ({"op": "add_slide", "layout": "Title Only", "title": title} for title in ("First", "Second"))
    driver.apply(
        *slides, {"op": "set_slide", "target": "s1", "transition": {"effect": "fade", "duration": 900}}
    )
    token, changes = listed(driver)
    rest = driver.document.accept(token, only=[id_ for id_ in changes if "Second" in changes[id_]])["rest"]
    driver.document.restore(rest)
    assert (len(changes), [row[1] for row in driver.document.diff()["rows"]]) == (3, ["transition", "added"])


def test_a_wrong_choice_changes_nothing(load):
    driver = load(WORD)
    driver.apply(replace("Signed", "Sealed"))
    token, changes = listed(driver)
    with refused("INVALID_REQUEST", "no change"):
        driver.document.accept(token, only=["c0"])
    with refused("INVALID_REQUEST", "not both"):
        driver.document.accept(token, only=list(changes), without=list(changes))
    assert listed(driver) == (token, changes)


def typed(driver, path, *operations):
    """The owner edits a file by hand."""
    path.write_bytes(edited(path.read_bytes(), *operations))


def edited(data, *operations):
    document = Document(data)
    document.apply(
        {
            "revision": hashlib.sha256(data).hexdigest(),
            "guard": {"require_preconditions": False},
            "operations": operations,
        }
    )
    return document.data


def test_other_words_of_one_paragraph_merge_and_the_same_words_collide(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"), replace("11 days", "46 days"), replace("12 days", "47 days"))
    theirs = (
        replace("Clause A", "Article A"),
        replace("11 days", "60 days"),
        {"op": "delete_paragraph", "target": "p3"},
    )
    typed(driver, driver.path, *theirs)
    answer = driver.document.merge()
    assert driver.texts()[:2] == ["Article A binds the parties for 45 days.", CLAUSES[1].replace("11", "60")]
    assert [(own.get("at"), own["ours"][-8:], own["theirs"][-8:]) for own in answer["collisions"]] == [
        ("p2", "46 days.", "60 days."),
        (None, "47 days.", ""),
    ]


def test_a_merge_settles_the_conflict_only_while_it_stands(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    driver.document.accept(listed(driver)[0])
    typed(driver, driver.path, replace("Signed", "Sealed"))
    driver.document.merge()
    driver.document.discard()
    with refused("ORIGINAL_CHANGED"):
        driver.document.inspect()
    driver.document.merge()
    driver.document.accept(listed(driver)[0])
    assert (driver.texts()[0][-8:], driver.texts()[-1]) == ("45 days.", "Sealed")


def test_a_changed_accepted_file_merges_too(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    accepted = driver.folder / driver.document.accept(listed(driver)[0])["file"]
    driver.apply(replace("11 days", "46 days"))
    typed(driver, accepted, replace("Signed", "Sealed"))
    assert driver.document.merge()["merged"] == 1
    driver.document.accept(listed(driver)[0])
    assert (driver.texts()[1][-8:], driver.texts()[-1]) == ("46 days.", "Sealed")


def test_an_original_saved_unchanged_is_no_conflict(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    members = build.unzipped(WORD)
    driver.path.write_bytes(
        build.zipped({name: data.replace(b"/><", b" /><") for name, data in members.items()})
    )
    assert driver.document.accept(listed(driver)[0])["version"] == "accepted"


def test_work_goes_on_from_an_original_that_holds_all_our_edits(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    token = listed(driver)[0]
    driver.path.write_bytes(edited(driver.data, replace("Clause A", "Article A")))
    with refused("NO_CANDIDATE", "holds them all"):
        driver.document.accept(token)
    driver.apply(replace("Signed", "Sealed"), revision=driver.document.inspect()["revision"])
    assert driver.texts()[0] == "Article A binds the parties for 45 days."
    assert driver.document.diff()["changes"] == 1


def test_undo_keeps_what_the_owner_typed_and_can_be_repeated(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    driver.apply(replace("11 days", "46 days"))
    typed(driver, driver.file, replace("Signed", "Sealed"))
    for _ in range(2):
        driver.document.restore(last=True)
    assert (driver.texts()[:2], driver.texts()[-1]) == (CLAUSES[:2], "Sealed")


def test_an_undo_that_can_undo_nothing_is_refused_and_keeps_the_patch_in_the_history(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    patched = driver.file.read_bytes()
    typed(driver, driver.file, replace("45 days", "50 days"))
    with refused("REVISION_CONFLICT", "nothing was undone"):
        driver.document.restore(last=True)
    assert "50 days" in driver.texts()[0]
    driver.file.write_bytes(patched)
    assert driver.document.restore(last=True)["version"] == "original"


def test_patches_that_an_old_window_saved_over_are_noticed_and_put_back(load):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    window = edited(driver.data, replace("Signed", "Sealed"))
    driver.apply(replace("11 days", "46 days"))
    driver.apply(replace("12 days", "47 days"))
    driver.file.write_bytes(window)
    driver.apply(replace("13 days", "48 days"))
    assert "2 patches" in driver.document.diff()["warnings"][0]
    driver.document.merge()
    answer = driver.document.diff()
    assert (answer["changes"], "warnings" in answer) == (5, False)


@pytest.mark.parametrize("typing", [[], [replace("Signed", "Sealed")]], ids=["as it was", "typed in"])
def test_edits_follow_a_renamed_original_on_request(load, typing):
    driver = load(WORD)
    driver.apply(replace("10 days", "45 days"))
    renamed = driver.path.rename(driver.folder / "final.docx")
    typed(driver, renamed, *typing)
    document = Document(renamed)
    assert driver.file.name in document.inspect()["warnings"][0]
    assert "warnings" not in load(word(p("Another document"))).document.inspect()
    document.merge()
    assert ("warnings" in document.inspect(), document.diff()["changes"]) == (False, 1)


def test_the_accepted_file_is_read_by_its_name_and_is_what_others_import(load):
    driver, other = load(word(p("Fee is 100."))), load(word(p("Start")))
    driver.apply(replace("100", "200"))
    accepted = Document(driver.document.accept(listed(driver)[0])["file"])
    driver.apply(replace("200", "999"))
    other.apply({"op": "import_content", "file": {"path": driver.path.name}})
    assert (accepted.search("200")["version"], other.texts()[-1]) == ("accepted", "Fee is 200.")
    assert accepted.diff()["version"] == "candidate"


def formatted(find, **formatting):
    return {"op": "format_text", "target": "p3", "find": find, **formatting}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (formatted("binds", bold=True), formatted("days", italic=True)),
        (
            {"op": "format_paragraph", "target": "p3", "alignment": "center"},
            {"op": "format_paragraph", "target": "p3", "space_after": 20},
        ),
        (EDITS["word"]["Draft copy"], {"op": "set_header_footer", "kind": "footer", "text": "Page"}),
        ({"op": "format_section", "orientation": "landscape"}, EDITS["word"]["Draft copy"]),
        (EDITS["word"]["Why so"], replace("12 days.", "12 weeks!")),
        (replace("Clause C", "Article C"), EDITS["word"]["Why so"]),
        tuple({"op": "insert_paragraph_after", "target": at, "text": "Reserved."} for at in ("p1", "p4")),
    ],
    ids=["words", "paragraph", "header and footer", "page", "our comment", "their comment", "same words"],
)
def test_edits_that_are_close_or_alike_but_apart_merge(ours, theirs):
    data, report = judge.merged(WORD, edited(WORD, ours), edited(WORD, theirs))
    assert report["collisions"] == []
    assert whole_reading.first_difference(data, edited(WORD, theirs, ours), accept=True) is None


@pytest.mark.parametrize("sample", [build.sample_word, build.sample_deck])
def test_different_file_properties_merge_and_the_same_one_collides(load, sample):
    def described(**values):
        return edited(base, {"op": "set_properties", **values})

    base = sample()
    ours = described(title="Offer", custom={"Matter": "14"})
    data, report = judge.merged(base, ours, described(subject="Sale", custom={"Client": "Acme"}))
    found = dict(list(row.values())[:2] for row in load(data).rows("properties"))
    assert [found[name] for name in ("title", "subject", "Matter", "Client")] == [
        "Offer",
        "Sale",
        "14",
        "Acme",
    ]
    assert report["collisions"] == []
    assert len(judge.merged(base, ours, described(title="Bid"))[1]["collisions"]) == 1


def test_both_sides_comment_on_one_paragraph(load):
    ours, theirs = (
        edited(WORD, {"op": "add_comment", "target": "p3", "text": text}) for text in ("A?", "B?")
    )
    assert sorted(row["text"] for row in load(judge.merged(WORD, ours, theirs)[0]).rows("comments")) == [
        "A?",
        "B?",
    ]


def test_their_formatting_of_the_same_words_is_never_overwritten():
    theirs = edited(WORD, formatted("binds", italic=True))
    data, report = judge.merged(WORD, edited(WORD, formatted("binds", bold=True), replace("12", "9")), theirs)
    assert (len(report["collisions"]), whole_reading.first_difference(data, theirs, accept=True)) == (1, None)


def test_merged_comments_on_slides_keep_their_authors(load):
    deck, comment = build.sample_deck(), {"op": "add_comment", "text": "Why?"}
    ours, theirs = (edited(deck, comment | {"target": at, "author": at}) for at in ("s1", "s2"))
    merged = load(judge.merged(deck, ours, theirs)[0])
    assert [row["author"] for row in merged.rows("comments")] == ["s1", "s2"]


def commented(text, author="Ann", target="s2"):
    return {"op": "add_comment", "target": target, "text": text, "author": author}


def answered(text, author="Ann"):
    return {"op": "reply_to_comment", "target": "s2/comment1", "text": text, "author": author}


REWORDED = {"op": "edit_comment", "target": "s2/comment1", "text": "Sure?"}
DELETED = {"op": "delete_comment", "target": "s2/comment1"}


@pytest.mark.parametrize("sample", [build.sample_deck, old_kind_deck])
@pytest.mark.parametrize(
    ("ours", "theirs", "threads", "collisions"),
    [
        (commented("A"), commented("B"), [["Eve: Why?"], ["Ann: B"], ["Ann: A"]], 0),
        (commented("A"), commented("B", "Bob"), [["Eve: Why?"], ["Bob: B"], ["Ann: A"]], 0),
        (commented("A"), commented("A"), [["Eve: Why?"], ["Ann: A"]], 0),
        (commented("A"), commented("A", target="s3"), [["Eve: Why?"], ["Ann: A"], ["Ann: A"]], 0),
        (answered("A"), answered("B", "Bob"), [["Eve: Why?", "Bob: B", "Ann: A"]], 0),
        (REWORDED, answered("B"), [["Eve: Sure?", "Ann: B"]], 0),
        (DELETED, commented("B"), [["Ann: B"]], 0),
        (commented("A"), DELETED, [["Ann: A"]], 0),
        (REWORDED, REWORDED | {"text": "Final?"}, [["Eve: Final?"]], 1),
        (DELETED, answered("B"), [["Eve: Why?", "Ann: B"]], 1),
        (answered("A"), DELETED, [], 1),
    ],
)
def test_comments_of_one_slide_merge_one_by_one(load, sample, ours, theirs, threads, collisions):
    base = edited(sample(), commented("Why?", "Eve"))
    data, report = judge.merged(base, edited(base, ours), edited(base, theirs))
    found, ids = [], []
    for row in load(data).rows("comments"):
        found += [] if row.get("reply_to") else [[]]
        found[-1].append(f"{row['author']}: {row['text']}")
    for content in oracle.members(data).values():
        ids += re.findall(rb'<\w+:(?:cm|reply) (?:id="([^"]+)"|authorId="(\d+)"[^>]* idx="(\d+)")', content)
    assert (found, len(report["collisions"])) == (threads, collisions)
    assert len(set(ids)) == sum(map(len, threads))


def test_we_resolve_the_comment_that_they_reword(load):
    base = edited(build.sample_deck(), commented("Why?"))
    ours = edited(base, {"op": "resolve_comment", "target": "s2/comment1"})
    [row] = load(judge.merged(base, ours, edited(base, REWORDED))[0]).rows("comments")
    assert (row["text"], row["resolved"]) == ("Sure?", True)


def test_both_sides_write_the_first_comment_of_a_deck_and_add_a_slide(load):
    deck, slide = build.sample_deck(), EDITS["slides"]["Outlook"] | {"result": "x"}
    ours = edited(deck, commented("A"), slide, commented("C", target="$x"))
    merged = load(judge.merged(deck, ours, edited(deck, commented("B", "Bob")))[0])
    assert [(row["author"], row["text"]) for row in merged.rows("comments")] == [
        ("Bob", "B"),
        ("Ann", "A"),
        ("Ann", "C"),
    ]


@pytest.mark.parametrize(("kind", "at"), [("note", "fn1"), ("comment", "comment1")])
def test_an_edit_of_a_note_that_they_deleted_goes_into_no_other(kind, at):
    base = edited(WORD, *({"op": f"add_{kind}", "target": f"p{n}", "text": "See the annex"} for n in (1, 2)))
    base = edited(base, replace("annex", "annex below") | {"target": at})
    theirs = edited(base, {"op": f"delete_{kind}", "target": at})
    data, report = judge.merged(base, edited(base, replace("See", "Read") | {"target": at}), theirs)
    assert (len(report["collisions"]), whole_reading.first_difference(data, theirs, accept=True)) == (1, None)


def test_a_new_slide_brings_the_parts_that_its_markup_does_not_name():
    deck = build.sample_deck()
    members = build.unzipped(edited(deck, EDITS["slides"]["Outlook"]))
    [links] = (name for name in members.keys() - build.unzipped(deck) if name.endswith(".rels"))
    link = f'<Relationship Id="v" Type="{build.OFFICE}/vmlDrawing" Target="../drawings/old.vml"/></Rel'
    kind = '<Default Extension="vml" ContentType="application/vnd.openxmlformats-officedocument.vmlDrawing"/>'
    members[links] = members[links].replace(b"</Rel", link.encode())
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(
        b"<Default", f"{kind}<Default".encode(), 1
    )
    ours = build.zipped(members | {"ppt/drawings/old.vml": "<xml/>"})
    data, report = judge.merged(deck, ours, edited(deck, EDITS["slides"]["soaring"]))
    assert report == {"merged": 1, "collisions": []}
    assert sum(name.endswith(".vml") for name in oracle.members(data)) == 1


def test_our_new_note_outlasts_their_deleting_the_only_other(load):
    base = edited(WORD, EDITS["word"]["See the annex"])
    ours = edited(base, {"op": "add_note", "target": "p4", "text": "Ours"})
    data, report = judge.merged(base, ours, edited(base, {"op": "delete_note", "target": "fn1"}))
    assert (report["collisions"], [row["text"].strip() for row in load(data).rows("notes")]) == ([], ["Ours"])
