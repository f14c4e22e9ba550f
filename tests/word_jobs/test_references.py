"""Markdown, captions, computed fields, typed references and defined terms."""

import json

import pytest

from docpatch import Document
from support import build, validator
from support.build import p, r, table
from support.driver import refused

MARKDOWN = """## Late fees

Fees are **due**[^a], see [the list](https://example.com/a) and <b>[scope](#scope)</b>.

1. One
   - Inner
2. Two

| Item | Price |
|---|--:|
| [Tea](https://example.com/t) | 4 |

> Quoted

```
x = 1
```

---

![A dot](dot.png)

[^a]: In *days*.
"""


@pytest.mark.parametrize("track", [False, True])
def test_markdown_keeps_pictures_and_notes_in_their_places(load, tmp_path, track):
    (tmp_path / "dot.png").write_bytes(build.png())
    driver = load(build.word(p("Start")))
    text = (
        "![A](dot.png) Press ![B](dot.png)[^a][^b] now.[^c]![C](dot.png)\n\n[^a]: One\n[^b]: Two\n[^c]: Three"
    )
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "markdown": text}, track=track)
    assert driver.rows("marked", "p2")[0]["text"] == "<img1/> Press <img2/><fn3/><fn4/> now.<fn5/><img6/>"
    assert [row["alt"] for row in driver.rows("images")] == ["A", "B", "C"]
    assert [row["text"] for row in driver.rows("notes")] == [" One", " Two", " Three"]


@pytest.mark.parametrize("track", [False, True])
def test_markdown_keeps_a_link_around_a_picture(load, tmp_path, track):
    (tmp_path / "dot.png").write_bytes(build.png())
    driver = load(build.word(p("Start")))
    text = "# Terms\n\n[![A](dot.png)](https://example.com/a) and [![B](dot.png)](#terms) ![C](dot.png)"
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "markdown": text}, track=track)
    links = driver.rows("hyperlinks")
    assert driver.xpath("//wp:docPr[*[local-name()='hlinkClick']]/@descr") == ["A", "B"]
    assert links[0]["url"] == "https://example.com/a" and links[1]["to"]


@pytest.mark.node
@pytest.mark.parametrize(
    ("op", "track"), [("insert_paragraph_after", False), ("insert_paragraph_before", True)]
)
def test_markdown_takes_the_documents_styles(load, tmp_path, op, track):
    (tmp_path / "dot.png").write_bytes(build.png())
    driver = load(build.sample_word())
    before = driver.texts()
    driver.apply({"op": op, "target": "p2", "markdown": MARKDOWN}, track=track)
    new = [(row["text"], row["style"]) for row in driver.rows("format")[2 - track :][:11]]
    assert [text for text, _ in new[2:]] == [
        "One",
        "Inner",
        "Two",
        "Item",
        "Price",
        "Tea",
        "4",
        "Quoted",
        "x = 1",
    ]
    assert [style for _, style in new[:5]] == [
        "Heading 2",
        "Normal",
        "List Number",
        "List Bullet 2",
        "List Number",
    ]
    assert "Fees are due, see the list and <b>scope</b>." in driver.texts()
    assert [row["text"].strip() for row in driver.rows("notes")] == ["In days."]
    assert [row["text"] for row in driver.rows("hyperlinks")] == ["the list", "scope", "Tea"]
    assert [row["label"] for row in driver.rows("numbering")][:3] == ["1.", "•", "2."]
    assert validator.new_errors(driver.path, driver.file) == []
    if track:
        driver.apply({"op": "reject_revisions"})
        assert driver.texts() == before


def test_markdown_in_a_new_document_and_a_link_that_could_run_a_program(load, tmp_path):
    made = Document(tmp_path / "new.docx").create({"blocks": [{"markdown": "# One\n\n- Two"}, "Three"]})
    driver = load(tmp_path / made["file"])
    assert driver.texts("p1..p3") == ["One", "Two", "Three"]
    with refused("INVALID_REQUEST", "https"):
        driver.apply({"op": "insert_paragraph_after", "target": "p1", "markdown": "[a](ms-msdt:x)"})


def field(target, kind, **more):
    return {"op": "insert_field", "target": target, "kind": kind, **more}


def test_captions_are_counted_listed_and_referred_to(load):
    driver = load(build.sample_word())
    driver.apply(
        {"op": "define_list", "levels": [{"marker": "1", "style": "Heading 1"}]},
        {"op": "insert_caption", "target": "img1", "text": "Map", "chapter": True},
        field("p2", "reference", to="img1", show="label"),
        {
            "op": "insert_caption",
            "target": "t1",
            "text": "Grid",
            "label": "Figure",
            "chapter": True,
            "before": False,
        },
        {
            "op": "insert_table_of_contents",
            "target": "p1",
            "before": True,
            "label": "Figure",
            "page_numbers": False,
        },
    )
    texts = driver.texts()
    assert texts[:2] == ["Figure 2-1: Grid\t?", "Figure 2-2: Map\t?"]
    assert texts[3].endswith("days.Figure 2-2")


def test_contents_of_other_styles_keep_their_own_leader(load):
    driver = load(build.sample_word())
    stops = [{"position": 300, "alignment": "right", "leader": "hyphen"}]
    contents = {"op": "insert_table_of_contents", "target": "p1", "before": True, "page_numbers": False}
    driver.apply(
        {"op": "define_style", "name": "TOC 2", "tab_stops": stops}, contents | {"styles": {"List Number": 2}}
    )
    assert driver.rows("format", "p2")[0]["format"]["direct"]["tab_stops"][1:] == stops
    assert "First duty" in driver.texts("p2")[0]


def test_computed_fields(load):
    driver = load(build.word(p("Prices"), table(["1,200.50"], ["(0.25)"], [""]), p(""), header=p("")))
    driver.apply(
        {"op": "set_properties", "title": "Bid"},
        {"op": "format_paragraph", "target": "p1", "style": "Heading 1"},
        field("t1/r3/c1", "formula", name="SUM(ABOVE)", format="$#,##0.00"),
        field("p5", "property", name="Title"),
        field("p5", "date", format="yyyy年M月d日"),
        field("p5", "section_page_count", format="I"),
        field("header1", "heading"),
    )
    assert driver.texts()[3:] == ["$1,200.25", "Bid2026年1月1日I", "Prices"]
    driver.apply({"op": "replace_text", "find": "(0.25)", "replace": "10"})
    assert driver.texts()[3] == "$1,210.50"
    with refused("INVALID_REQUEST", "formula"):
        driver.apply(field("t1/r3/c1", "formula", name='SUM(ABOVE) DDEAUTO "x"'))


@pytest.fixture
def contract(load):
    clauses = [
        "Fees",
        "Monthly",
        "Term",
        "A year",
        "See Sections 1.1 and 2.1, Section 9.9 and Section 12 of the Act.",
    ]
    driver = load(build.word(*map(p, clauses)))
    levels = ({"op": "set_list", "target": at, "level": 1} for at in ("p2", "p4"))
    driver.apply({"op": "set_list", "target": "p1..p4", "marker": "1.1", "level": 0}, *levels)
    return driver


NEW_CLAUSE = {"op": "insert_paragraph_before", "target": "p3", "text": "Data"}


def test_typed_references_are_listed_linked_and_then_follow(contract):
    rows = [(row["text"], row["state"]) for row in contract.rows("references")]
    assert rows == [("Sections 1.1", "linkable"), ("2.1", "linkable"), ("Section 9.9", "nowhere")]
    assert [row[1] for row in contract.document.qa()["rows"]] == ["dangling_reference"]
    contract.apply({"op": "link_references"})
    contract.apply(NEW_CLAUSE)
    assert contract.texts("p6")[0].startswith("See Sections 1.1 and 3.1,")


@pytest.mark.parametrize("track", [False, True])
def test_renumbering_names_a_typed_reference_with_its_fix(contract, track):
    (warning,) = contract.apply(NEW_CLAUSE, track=track)["warnings"]
    contract.apply(json.loads(warning.partition("Fix: ")[2]), checked=True)
    assert contract.texts("p6")[0].startswith("See Sections 1.1 and 3.1,")


def test_linking_in_the_patch_that_renumbers_keeps_the_meaning(contract):
    contract.apply(NEW_CLAUSE, {"op": "link_references"})
    assert contract.texts("p6")[0].startswith("See Sections 1.1 and 3.1,")


@pytest.mark.parametrize(
    "sentence",
    [
        "See Sections 1 (Fees) and @ (Term).",
        "See Sections 1.1 (Monthly), @ (Term), and @.1.",
        "See Sections 1 (Fees) and @ (Term), 2 days later.",
        "See Section @ (Term) of the Standard Terms.",
        "See Sections 1 (Scope) and 2 (Price) of the Master Agreement, and Section @.",
        "See clause [@] and Sections [1.1] and [@.1].",
        "See clause [2] of the Lease, and this article [2], and Section @.",
    ],
)
def test_references_with_titles_or_brackets_follow(contract, sentence):
    contract.apply({"op": "replace_paragraph_text", "target": "p5", "text": sentence.replace("@", "2")})
    contract.apply({"op": "link_references"})
    contract.apply(NEW_CLAUSE)
    assert contract.texts("p6") == [sentence.replace("@", "3")]


@pytest.mark.parametrize("linking", [[], [{"op": "link_references"}]])
def test_rejecting_a_clause_does_not_take_an_older_reference_for_wrong(contract, linking):
    before = contract.texts()
    contract.apply({"op": "delete_paragraph", "target": "p1..p2"}, track=True)
    warnings = contract.apply({"op": "reject_revisions"}, *linking)["warnings"]
    assert any("2.1, unless it was written before the rejected changes" in own for own in warnings)
    assert contract.texts() == before


@pytest.mark.parametrize(("first_clauses", "number"), [([NEW_CLAUSE], "2.1"), ([], "3.1")])
def test_rejecting_a_field_leaves_one_result(contract, first_clauses, number):
    contract.apply({"op": "link_references"}, *first_clauses, track={"author": "A"})
    contract.apply(NEW_CLAUSE, track={"author": "B"})
    contract.apply({"op": "reject_revisions", "author": "A"})
    assert contract.texts()[-1].startswith(f"See Sections 1.1 and {number},")
    contract.apply({"op": "reject_revisions"})
    assert contract.texts()[-1].startswith("See Sections 1.1 and 2.1,")


def test_rejecting_a_paragraph_takes_the_later_updates_of_its_fields(contract):
    before = contract.texts()
    new = {"op": "insert_paragraph_after", "target": "p5", "text": "See Section 2.", "result": "new"}
    contract.apply(new, {"op": "link_references", "target": "$new"}, track={"author": "A"})
    contract.apply(NEW_CLAUSE, track={"author": "B"})
    assert contract.texts()[-1] == "See Section 3."
    contract.apply({"op": "reject_revisions", "author": "A"})
    assert contract.texts() == [*before[:2], "Data", *before[2:]]


def test_rejecting_a_field_keeps_the_inserted_words_that_it_was_made_of(contract):
    new = {"op": "insert_paragraph_after", "target": "p5", "text": "See Section 2."}
    contract.apply(new, track={"author": "A"})
    contract.apply({"op": "link_references"}, NEW_CLAUSE, track={"author": "B"})
    contract.apply({"op": "reject_revisions", "author": "B"})
    assert contract.texts()[-1] == "See Section 2."


def test_defined_terms(load):
    lines = [
        "Acme (the “Buyer”) pays Fees.",
        "“Fee” means money.",
        "“Goods” means things.",
        "“Fee” means cash for the Buyer’s use.",
    ]
    found = load(build.word(*(p(r(line)) for line in lines))).document.qa()["rows"]
    assert [(row[0][:2], row[1]) for row in found] == [("p4", "duplicate_term"), ("p3", "unused_term")]


def test_markdown_as_models_write_it(load):
    driver = load(build.word(p("Start")))
    markdown = "请**注意：**此处\n\n- [ ] Open\n- [x] Done\n\n|One<br>two|`<br>`|\n|-|-|\n\n[x] a<br>b"
    driver.apply({"op": "insert_paragraph_before", "target": "p1", "markdown": markdown})
    assert driver.texts()[:-1] == ["请注意：此处", "☐ Open", "☒ Done", "One\vtwo", "<br>", "[x] a<br>b"]
    assert driver.xpath("//w:p[1]/w:r[w:rPr/w:b]/w:t/text()") == ["注意："]


@pytest.mark.parametrize("track", [False, True])
def test_deleting_a_clause_names_the_typed_references_to_it(load, track):
    driver = load(build.word(*map(p, ["Scope", "Fees", "Term", "See Section 2."])))
    driver.apply({"op": "define_list", "target": "p1..p3", "levels": [{"marker": "1."}]})
    (warning,) = driver.apply({"op": "delete_paragraph", "target": "p2"}, track=track)["warnings"]
    assert warning.startswith('The typed "Section 2"')
    assert "now gone" in warning


def test_fields_follow_a_style_that_is_renamed_or_merged(load):
    fields = (p(build.field(code, "x")) for code in ('TOC \\t "Old Two,2,Old,1"', "STYLEREF Old \\* Upper"))
    driver = load(build.word(*fields))
    driver.apply(*({"op": "define_style", "name": name, "bold": True} for name in ("Old", "Last")))
    for operation, name in (
        ({"op": "define_style", "name": "Old", "new_name": "New one"}, "New one"),
        ({"op": "delete_style", "name": "New one", "replace_with": "Last"}, "Last"),
    ):
        driver.apply(operation)
        codes = [row["code"] for row in driver.rows("fields")]
        assert codes == [f'TOC \\t "Old Two,2,{name},1"', f'STYLEREF "{name}" \\* Upper']
