"""Conditional and repeated sections, formats, pictures, and data from workbooks."""

import io
from datetime import datetime

import docx
import openpyxl
import pptx
import pytest

from docpatch.commands import templates
from support import build
from support.build import ap, p, r, table, word
from support.driver import refused


def texts(data):
    return [
        "".join(own.xpath(".//w:t/text()")) for own in docx.Document(io.BytesIO(data)).element.xpath("//w:p")
    ]


CLAUSE = ["{{#vip}}", "Gold {{name}}", "{{else}}", "Plain", "{{/vip}}", "End"]
PEOPLE = {"people": [{"name": "A", "pets": ["x", "y"]}, {"name": "B {{z}}"}], "firm": "F"}


@pytest.mark.parametrize(
    ("lines", "data", "wanted"),
    [
        (CLAUSE, {"vip": True, "name": "A"}, ["Gold A", "End"]),
        (CLAUSE, {"vip": "No"}, ["Plain", "End"]),
        (["A{{#if land=DE}} VAT {{vat}}{{/if}}{{^land}}?{{/land}}."], {"land": "FR"}, ["A."]),
        (["A{{#if land=DE}} VAT {{vat}}{{/if}}."], {"land": "de", "vat": 19}, ["A VAT 19."]),
        (["{{#a}}One", "Two{{/a}}", "End"], {"a": 0}, ["End"]),
        (["Kept{{#a}}", "Two", "{{/a}}End"], {"a": None}, ["Kept", "End"]),
        (
            ["{{#each people}}", "{{name}} of {{firm}}{{#pets}} {{.}};{{/pets}}", "{{/each}}", "End"],
            PEOPLE,
            ["A of F x; y;", "B {{z}} of F", "End"],
        ),
        (
            ["{{#people}}{{people.name}}", "{{#pets}}", "{{.}}", "{{/pets}}", "{{/people}}"],
            PEOPLE,
            ["A", "x", "y", "B {{z}}"],
        ),
        (
            ["{{a|#,##0.00}} {{a|#,##0.0|de}} {{b|0%}} {{c|upper}}"],
            {"a": "1234.565", "b": 0.125, "c": "x"},
            ["1,234.57 1.234,6 13% X"],
        ),
        (
            ["{{d|d MMMM yyyy}}, {{d|yyyy年M月d日}}, {{d|MMMM|fr}}"],
            {"d": "2026/3/1"},
            ["1 March 2026, 2026年3月1日, mars"],
        ),
    ],
)
def test_sections_and_formats(fill, lines, data, wanted):
    assert texts(fill(word(*map(p, lines)), data)) == wanted


@pytest.mark.parametrize(
    ("lines", "data", "words"),
    [
        (["{{#a}}", "Text"], {"a": 1}, "has no {{/a}}"),
        (["{{#a}}{{/b}}"], {"a": 1}, "ends no section"),
        (["{{a|0.00}}"], {"a": "soon"}, "no number"),
        (["{{a|__import__('os')}}"], {"a": "x"}, "no format"),
        (["{{a}}"], {"a": "#REF!"}, "spreadsheet"),
    ],
)
def test_what_cannot_be_filled_is_refused(fill, lines, data, words):
    with refused("INVALID_REQUEST", words):
        fill(word(*map(p, lines)), data)


def test_sections_take_tables_rows_and_notes_along(fill):
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    rows = table(["Head", ""], ["{{#pets}}{{.}}", "of {{name}}{{/pets}}"])
    template = word(
        p("{{#people}}"),
        p("{{name}}{{#pets}} has", note, " pets{{/pets}}"),
        rows,
        p("{{/people}}"),
        p("End"),
        footnotes=f'<w:footnote w:id="1">{p("Note")}</w:footnote>',
    )
    made = fill(template, {"people": [{"name": "A", "pets": ["x"]}, {"name": "B", "pets": []}]})
    assert list(filter(None, texts(made))) == ["A has pets", "Head", "x", "of A", "B", "Head", "End"]
    assert build.unzipped(made)["word/footnotes.xml"].count(b"Note") == 1


def test_sections_on_a_slide(fill):
    made = fill(build.deck(ap("{{#people}}") + ap("{{name}}") + ap("{{/people}}")), PEOPLE, ".pptx")
    assert pptx.Presentation(io.BytesIO(made)).slides[0].placeholders[1].text == "A\nB {{z}}"


def test_pictures_alt_text_properties_and_charts(fill, load, tmp_path):
    (tmp_path / "logo.png").write_bytes(build.png(60, 60, "red"))
    driver = load(build.sample_word())
    driver.apply(
        {"op": "format_image", "target": "img1", "alt": "{{logo|picture}}"},
        {"op": "insert_paragraph_after", "target": "p1", "text": "See {{logo|picture 2cm}}."},
        {"op": "add_image", "file": {"path": "logo.png"}, "alt": "Logo of {{firm}}"},
        {"op": "set_properties", "title": "For {{firm}}"},
        {
            "op": "add_chart",
            "kind": "column",
            "categories": ["{{firm}}"],
            "series": [{"name": "{{year}}", "values": [1]}],
        },
    )
    made = load(fill(driver.data, {"logo": "logo.png", "firm": "A&B", "year": 2026}, folders=[tmp_path]))
    assert "warnings" not in fill.answer
    assert [row["alt"] or "" for row in made.rows("images")] == ["", "", "Logo of A&B"]
    assert made.rows("images")[0]["width"] == 75.59
    assert [name for name, data in made.members.items() if name.endswith(".xml") and b"{{" in data] == []
    assert b"For A&amp;B" in made.members["docProps/core.xml"]


@pytest.fixture
def each(tmp_path):
    def run(template, name, content, **options):
        (tmp_path / "t.docx").write_bytes(template)
        (tmp_path / name).write_bytes(content)
        run.answer = templates.fill(tmp_path / "t.docx", tmp_path / name, tmp_path / "out", **options)
        return [texts(path.read_bytes()) for path in sorted((tmp_path / "out").iterdir())]

    return run


def test_a_workbook_is_read_as_it_is_displayed(each):
    cells = [
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-5, "#,##0.00_);[Red](#,##0.00)", "(5.00)"),
        (0.256, "0.0%", "25.6%"),
        (7, "000", "007"),
        (0.1 + 0.2, "General", "0.3"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (datetime(2026, 3, 1, 14, 5), "d mmm yyyy h:mm", "1 Mar 2026 14:05"),
        (datetime(2026, 3, 1), 'yyyy"年"m"月"d"日"', "2026年3月1日"),
    ]
    book = openpyxl.Workbook()
    book.active.append(["Price list"])
    book.active.append(["value"])
    for row, (value, code, _) in enumerate([*cells, ("#N/A", "General", ""), ("=1+1", "General", "")], 3):
        book.active.cell(row, 1, value).number_format = code
    assert each(word(p("{{value}}")), "d.xlsx", build.saved(book)) == [[shown] for *_, shown in cells]
    assert [(row[1], "spreadsheet" in row[3]) for row in each.answer["rows"]] == [(11, True), (12, True)]


@pytest.mark.parametrize(("stored", "named"), [("utf-16", None), ("utf-16-le", None), ("gb18030", "gb18030")])
def test_encodings(each, stored, named):
    assert each(word(p(r("{{a}}"))), "d.txt", "a\tb\n张三\t1\n".encode(stored), encoding=named) == [["张三"]]


def test_rows_are_grouped_into_one_document(each):
    template = word(p("{{client}}"), table(["{{lines.item}}"]), p())
    data = b"no,client,item\n1,A,Tea\n2,B,Jam\n1,,Milk\n3,C,Egg\n3,D,Ham\n"
    assert each(template, "d.csv", data, group_by="no") == [["A", "Tea", "Milk", ""], ["B", "Jam", ""]]
    assert 'differ in "client"' in each.answer["message"]


def test_fractions_chinese_numerals_and_a_formatted_zero(each):
    cells = [
        (1.5, "# ?/?", "1 1/2"),
        (-0.3, "?/8", "-2/8"),
        (100_205.06, '[DBNum2][$-804]General"元"', "壹拾万零贰佰零伍.零陆元"),
        (datetime(2026, 12, 21), '[DBNum1][$-804]yyyy"年"m"月"d"日"', "二〇二六年十二月二十一日"),
        (0, '#,##0.00;-#,##0.00;"-"', "none"),
    ]
    book = openpyxl.Workbook()
    book.active.append(["value"])
    for row, (value, code, _) in enumerate(cells, 2):
        book.active.cell(row, 1, value).number_format = code
    template = word(p("{{#value}}{{value}}{{else}}none{{/value}}"))
    assert each(template, "d.xlsx", build.saved(book)) == [[shown] for *_, shown in cells]
