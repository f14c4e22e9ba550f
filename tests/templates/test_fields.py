import io
import json
import re

import docx
import pptx
import pytest
from lxml import etree

from docpatch.commands import templates
from docpatch.package import xml
from docpatch.package.kinds import MAIN_TYPES
from support import build, oracle, validator
from support.build import control, field, p, r, table, word
from support.driver import refused

PROMPT = "<w:showingPlcHdr/>"
DATE = '<w:date><w:dateFormat w:val="d MMMM yyyy"/><w:lid w:val="en-GB"/></w:date>'
PLAN = '<w:dropDownList><w:listItem w:displayText="Gold" w:value="g"/></w:dropDownList>'
BOX = '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>'


def texts(data, part="word/document.xml"):
    root = etree.fromstring(build.unzipped(data)[part])
    return ["".join(t.text or "" for t in paragraph.iter("{*}t")) for paragraph in root.iter("{*}p")]


def grid(data):
    return [[cell.text for cell in row.cells] for row in docx.Document(io.BytesIO(data)).tables[0].rows]


def test_a_field_split_over_runs_takes_the_look_of_its_name(fill):
    template = word(p("Dear {", r("{ ", "i"), r("na", "b"), "me }}, and ", r("{{other}}", "i"), "."))
    runs = docx.Document(io.BytesIO(fill(template, {"name": "A & <B>", "other": 7}))).paragraphs[0].runs
    looks = [(run.text, bool(run.bold), bool(run.italic)) for run in runs]
    assert "".join(run.text for run in runs) == "Dear A & <B>, and 7."
    assert ("A & <B>", True, False) in looks
    assert ("7", False, True) in looks


def test_every_story_is_filled_and_nothing_else_changes(fill):
    notes = f'<w:footnote w:id="1">{p("{{a}} note")}</w:footnote>'
    body = (
        p(build.text_box(p("{{a}} box"))),
        p('<w:r><w:footnoteReference w:id="1"/></w:r>'),
        table(["{{a}}"]),
    )
    template = word(*body, header=p("{{a}} head"), footer=p("Foot"), footnotes=notes)
    made = fill(template, {"a": "X"})
    assert texts(made).count("X box") == 2
    assert texts(made, "word/header.xml") == ["X head"]
    assert texts(made, "word/footnotes.xml") == ["X note"]
    assert grid(made) == [["X"]]
    assert set(oracle.changed_members(template, made)) == {
        f"word/{n}.xml" for n in ("document", "header", "footnotes")
    }


def test_a_value_is_never_searched_for_fields(fill):
    template = word(p("{{a}}{{b}}"), p(control("c", r("old"))), table(["{{items.name}}"]))
    data = {
        "a": "{{b}}",
        "b": "{{a}}",
        "c": "{{a}}",
        "items": [{"name": "{{a}}"}, {"name": "{{items.name}}"}],
    }
    assert texts(fill(template, data)) == ["{{b}}{{a}}", "{{a}}", "{{a}}", "{{items.name}}"]


def test_all_missing_values_are_named_and_nothing_is_written(fill, tmp_path):
    template = word(p("{{client}} {{date}} {{empty}}"), table(["{{items.qty}}"]))
    with refused("INVALID_REQUEST", '"client", "date", "items.qty in item 2". Did you mean "clint"'):
        fill(template, {"clint": "X", "date": None, "empty": "", "items": [{"qty": 1}, {}]})
    assert [path.name for path in tmp_path.iterdir()] == ["template.docx"]


def test_values_are_written_as_they_were_typed(fill, tmp_path):
    (data := tmp_path / "d.json").write_text('{"Unit Price":12.50,"to":{"city":"A\\r\\nB"},"paid":false}')
    made = fill(word(p("{{unit_price}}|{{to.city}}|{{paid}}")), data)
    assert [paragraph.text for paragraph in docx.Document(io.BytesIO(made)).paragraphs] == [
        "12.50|A\nB|false"
    ]


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ({"b": 1}, "not one value"),
        ([{"b": 1}], "not one value"),
        ("a\x00", "U+0000"),
        (float("nan"), "is nan"),
    ],
)
def test_what_is_no_text_is_refused_by_name(fill, value, words):
    with refused("INVALID_REQUEST", words):
        fill(word(p("{{a}}")), {"a": value})


def test_a_list_alone_in_a_paragraph_repeats_it(fill):
    assert texts(fill(word(p("{{a}}"), p("End")), {"a": ["One", "Two", 3]})) == ["One", "Two", "3", "End"]


def test_track_changes_makes_no_revision(fill):
    made = fill(word(p("{{a}}"), settings="<w:trackRevisions/>"), {"a": "X"})
    assert texts(made) == ["X"]
    assert b"<w:ins" not in build.unzipped(made)["word/document.xml"]


def test_protection_holds_but_a_form_may_be_filled(fill):
    guard = '<w:documentProtection w:edit="forms" w:enforcement="1"/>'
    assert texts(fill(word(p(control("a", r("old"))), settings=guard), {"a": "X"})) == ["X"]
    with refused("RISK_BLOCKED"):
        fill(word(p("{{a}}"), settings=guard), {"a": "X"}, out="b.docx")
    assert texts(
        fill(word(p("{{a}}"), settings=guard), {"a": "X"}, out="b.docx", allow_risks=["protection"])
    ) == ["X"]


def test_controls_take_typed_values_by_tag_or_title(fill):
    template = word(
        p(control("start", r("Pick"), PROMPT + DATE)),
        p(control("x1", r("Choose"), '<w:alias w:val="Plan"/>' + PLAN)),
        p(control("agreed", r("☐"), BOX)),
        p(control("note", r("Type {{here}}"))),
        p(control("later", r("Type"), PROMPT)),
    )
    made = fill(template, {"start": "2026-03-31", "plan": "gold", "agreed": True, "note": "N", "typo": 1})
    assert texts(made) == ["31 March 2026", "Gold", "☒", "N", "Type"]
    assert ['"later"' in fill.answer["warnings"][0], '"typo"' in fill.answer["warnings"][1]] == [True, True]
    with refused("INVALID_REQUEST", '"start": A date control takes an ISO date'):
        fill(template, {"start": "01/02/2026", "note": ""}, out="b.docx")


def test_a_picture_comes_only_from_the_allowed_folders(fill, tmp_path):
    document = docx.Document()
    document.add_picture(io.BytesIO(build.png()))
    run = document.paragraphs[0].runs[0]._r
    wrapper = etree.fromstring(f"<x {build.NAMESPACES}>{control('logo', '', '<w:picture/>')}</x>")[0]
    run.addprevious(wrapper)
    wrapper[1].append(run)
    (inside := tmp_path / "in").mkdir()
    for folder in (inside, tmp_path):
        (folder / "logo.png").write_bytes(build.png(color="red"))
    made = fill(build.saved(document), {"logo": "logo.png"}, folders=[inside])
    assert build.png(color="red") in build.unzipped(made).values()
    with refused("NOT_GRANTED"):
        fill(build.saved(document), {"logo": {"path": "../logo.png"}}, out="b.docx", folders=[inside])


def test_merge_fields_become_plain_text(fill):
    simple = f'<w:fldSimple w:instr=" MERGEFIELD City \\* Upper ">{r("«City»", "b")}</w:fldSimple>'
    titled = field(' MERGEFIELD Title \\f " " ', "«Title»") + field('MERGEFIELD "Last Name"', "«Last Name»")
    made = fill(
        word(p(titled, " of ", simple, field("PAGE", "1"))), {"title": "Dr", "last_name": "X", "city": "Bonn"}
    )
    assert texts(made) == ["Dr X of BONN1"]
    assert b"MERGEFIELD" not in build.unzipped(made)["word/document.xml"]


def test_a_merged_letter_forgets_its_list_of_recipients(fill):
    source = '<w:mailMerge><w:mainDocumentType w:val="formLetters"/><w:query w:val="all.xlsx"/></w:mailMerge>'
    made = fill(word(p(field("MERGEFIELD a", "«a»")), settings=source), {"a": "X"})
    assert b"all.xlsx" not in build.unzipped(made)["word/settings.xml"]


def test_a_field_in_a_link_is_filled(fill):
    target = 'Target="mailto:%7b%7bmail%7d%7d" TargetMode="External"'
    link = f'<Relationship Id="h" Type="{build.OFFICE}/hyperlink" {target}/>'
    made = fill(
        word(p(f'<w:hyperlink r:id="h">{r("Write")}</w:hyperlink>'), links=link), {"mail": "a@b.org?cc=x"}
    )
    assert re.findall(rb"mailto:[^\"]*", b"".join(build.unzipped(made).values())) == [
        b"mailto:a@b.org%3Fcc%3Dx"
    ]


def test_a_greeting_line_and_a_control_without_a_name_can_be_filled(fill):
    template = word(p(field('GREETINGLINE \\f "Dear"', "«GreetingLine»")), p(control("", r("Type"), PROMPT)))
    assert texts(fill(template, {"greeting_line": "Dear all,", "cc1": "X"})) == ["Dear all,", "X"]


def test_a_field_that_a_table_of_contents_repeats_is_filled_there_too(fill):
    assert texts(fill(word(p(field("TOC", "For {{a}}")), p("For {{a}}")), {"a": "X"})) == ["For X", "For X"]


def invoice():
    name = p(build.bookmark("first", r("{{items.name}}", "b")), " for {{client}}")
    return word(table(["Item", "Qty"], [name, p(control("items.qty", r("0")))], ["Total", "{{total}}"]), p())


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_row_stands_once_for_each_item(fill, count):
    items = [{"name": f"N{n}", "qty": n} for n in range(count)]
    made = fill(invoice(), {"client": "C", "total": 9, "items": items})
    rows = [text for n in range(count) for text in (f"N{n} for C", str(n))]
    assert texts(made) == ["Item", "Qty", *rows, "Total", "9", ""]
    body = build.unzipped(made)["word/document.xml"]
    assert body.count(b"<w:b/>") == count
    assert body.count(b"<w:bookmarkStart") <= 1


def test_neighbouring_rows_repeat_together_and_lists_nest(fill):
    inner = table(["{{orders.lines.name}} of {{orders.id}}"]) + p()
    template = word(table(["Order {{orders.id}}"], [inner]), p())
    orders = [
        {"id": 1, "lines": [{"name": "a"}, {"name": "b"}]},
        {"id": 2, "lines": []},
        {"id": 3, "lines": [{"name": "c"}]},
    ]
    made = [text for text in texts(fill(template, {"orders": orders})) if text]
    assert made == ["Order 1", "a of 1", "b of 1", "Order 2", "Order 3", "c of 3"]


def test_a_list_of_objects_outside_a_table_is_refused(fill):
    with refused("INVALID_REQUEST", "must stand in a table row"):
        fill(word(p("{{items.name}}")), {"items": [{"name": "A"}]})


def test_a_row_cannot_follow_two_lists(fill):
    with refused("INVALID_REQUEST", "two lists"):
        fill(word(table(["{{a.x}}", "{{b.x}}"])), {"a": [{"x": 1}], "b": [{"x": 2}]})


def merged_word():
    document = docx.Document()
    own = document.add_table(2, 2)
    own.cell(0, 0).merge(own.cell(1, 0)).text = "Goods"
    own.cell(0, 1).text, own.cell(1, 1).text = "{{items.name}}", "Sum"
    return build.saved(document)


def merged_deck():
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[5])
    slide.shapes.title.text = "For {{ client }}"
    slide.notes_slide.notes_text_frame.text = "Greet {{client}}"
    own = slide.shapes.add_table(2, 2, 0, 2_000_000, 6_000_000, 800_000).table
    own.cell(0, 0).merge(own.cell(1, 0))
    own.cell(0, 0).text, own.cell(0, 1).text, own.cell(1, 1).text = "Goods", "{{items.name}}", "Sum"
    return build.saved(presentation)


THREE = {"client": "C", "items": [{"name": name} for name in "abc"]}


def test_a_merged_cell_grows_over_the_copies(fill):
    assert grid(fill(merged_word(), THREE)) == [["Goods", text] for text in ("a", "b", "c", "Sum")]


def test_a_row_with_pending_changes_repeats(fill):
    struck = p(
        "Old ", build.deleted("gone"), properties='<w:rPr><w:del w:id="7" w:author="Counsel"/></w:rPr>'
    )
    row = [struck + p("{{items.name}}", build.inserted(r("!", "b")))]
    assert texts(fill(word(table(row), p()), THREE))[2:] == ["Old b!", "Old c!", ""]


@pytest.mark.parametrize(("make", "suffix"), [(merged_word, ".docx"), (merged_deck, ".pptx")])
def test_a_repeated_row_cannot_lose_text(fill, monkeypatch, make, suffix):
    clone = xml.clone

    def clone_badly(element):
        copy = clone(element)
        for leaf in copy.iter("{*}t") if copy.tag.endswith("}tr") else ():
            leaf.text = leaf.text[1:]
        return copy

    monkeypatch.setattr(xml, "clone", clone_badly)
    with refused("VERIFICATION_FAILED", "the copy lost or changed"):
        fill(make(), THREE, suffix)


def test_a_merged_cell_with_a_list_repeats_all_its_rows(fill):
    document = docx.Document(io.BytesIO(merged_word()))
    document.tables[0].cell(0, 0).text = "No. {{items.name}}"
    made = grid(fill(build.saved(document), THREE))
    assert made == [[f"No. {name}", text] for name in "abc" for text in (name, "Sum")]


def test_a_long_table_keeps_its_bytes_around_a_field(fill):
    template = word(table(*[["Item", "Price"]] * 600, ["Total", "{{total}}"]), p())
    before, after = (
        build.unzipped(data)["word/document.xml"] for data in (template, fill(template, {"total": 9}))
    )
    assert after == before.replace(b"{{total}}", b"9")


def test_a_deck_has_its_slides_notes_and_tables_filled(fill):
    slide = pptx.Presentation(io.BytesIO(fill(merged_deck(), THREE, ".pptx"))).slides[0]
    frame = slide.shapes[1]
    assert (slide.shapes.title.text, slide.notes_slide.notes_text_frame.text) == ("For C", "Greet C")
    assert [row.cells[1].text for row in frame.table.rows] == ["a", "b", "c", "Sum"]
    assert frame.table.cell(0, 0).span_height == 4
    assert frame.height == sum(row.height for row in frame.table.rows)


@pytest.mark.node
@pytest.mark.parametrize(("make", "suffix"), [(merged_word, ".docx"), (merged_deck, ".pptx")])
def test_repeated_rows_are_valid(fill, tmp_path, make, suffix):
    fill(make(), THREE, suffix)
    assert not validator.new_errors(tmp_path / f"template{suffix}", tmp_path / f"filled{suffix}")


@pytest.mark.parametrize(
    ("make", "kind", "plain"), [(merged_word, ".dotx", ".docx"), (merged_deck, ".potx", ".pptx")]
)
def test_a_template_file_becomes_what_the_name_says(fill, make, kind, plain):
    members = build.unzipped(make())
    types = members["[Content_Types].xml"]
    members["[Content_Types].xml"] = types.replace(MAIN_TYPES[plain].encode(), MAIN_TYPES[kind].encode())
    for suffix in (plain, kind):
        made = fill(build.zipped(members), THREE, kind, out=f"made{suffix}")
        assert MAIN_TYPES[suffix].encode() in build.unzipped(made)["[Content_Types].xml"]
    with refused("INVALID_REQUEST", f"makes {plain}"):
        fill(build.zipped(members), THREE, kind, out="made.docm")


@pytest.mark.parametrize(("writer", "value"), [("_substitute", "X"), ("_write", "X\tY")])
def test_a_stray_change_is_caught_before_anything_is_written(fill, tmp_path, monkeypatch, writer, value):
    from docpatch.compose.templates import fill_operations

    write = getattr(fill_operations, writer)

    def carelessly(edit, paragraph, texts):
        write(edit, paragraph, texts)
        next(edit.package.body.block(1).iter("{*}t")).text = "60 days"

    monkeypatch.setattr(fill_operations, writer, carelessly)
    with refused("VERIFICATION_FAILED"):
        fill(word(p("{{a}}"), p("30 days")), {"a": value})
    assert not (tmp_path / "filled.docx").exists()


def test_inspect_lists_each_name_once(tmp_path):
    body = (
        p("{{a}} {", r("{ a }}", "b")),
        p(control("plan", r("?"), PLAN)),
        p(field("MERGEFIELD City", "«City»")),
    )
    (path := tmp_path / "t.docx").write_bytes(word(*body, header=p("{{b}}")))
    rows = templates.inspect(path)["rows"]
    assert [row[1:] for row in rows] == [
        ["field", "a", 2],
        ["field", "b", 1],
        ["control", "plan", 1, "dropdown", "", ["Gold"]],
        ["merge_field", "City", 1],
    ]
    assert rows[1][0].startswith("header1/p1#")


def test_each_built_in_template_can_be_inspected():
    answers = [templates.inspect(name) for name, _ in templates.list_templates()["rows"]]
    assert '"layout", "Title' in json.dumps(answers)
