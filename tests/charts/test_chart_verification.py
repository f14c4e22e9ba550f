"""A fault inside a chart operation must end in VERIFICATION_FAILED."""

import pytest

from charts import decks
from docpatch.charts import chart_elements, chart_style, data, plots, references, series_cells
from docpatch.charts.workbook import Workbook
from docpatch.package.namespaces import A, C
from support import build, charts
from support.driver import Driver, refused

SHEET, NOTES = "xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml"
DATA = {
    "op": "set_chart_data",
    "target": decks.AT,
    "series": decks.series(North=[500, 2, 3], South=[4, 5, 6]),
}
NEW = {
    "op": "add_chart",
    "target": "s1",
    "kind": "column",
    "title": "Sales of 500",
    "categories": ["Q1"],
    "series": decks.series(North=[500]),
}
AS_LINES = {"op": "set_chart_type", "target": decks.AT + "/series1", "kind": "line"}


def fill(book, sheet):
    decks.write_table(sheet)
    sheet.write("A5", "Source", book.add_format({"bold": True}))
    sheet.write_formula("F1", "=SUM(B2:B4)", value=6)
    sheet.set_row(7, 33)
    sheet.set_column("H:H", 40)
    notes = book.add_worksheet("Notes")
    notes.write("A1", "Confidential")
    notes.write("B1", 42)
    book.define_name("Rate", "=Notes!$B$1")


@pytest.fixture
def driver(tmp_path):
    path = tmp_path / "deck.pptx"
    path.write_bytes(decks.deck(fill))
    driver = Driver(tmp_path, path)
    driver.apply(
        {"op": "format_chart", "target": decks.AT, "title": "Revenue"},
        {"op": "format_chart", "target": decks.AT + "/series1", "color": "112233"},
        {"op": "format_chart", "target": decks.AT + "/series2", "color": "445566"},
    )
    return driver


def after(monkeypatch, owner, name, damage):
    """`damage` gets the writer's arguments once it has run."""
    writer = getattr(owner, name)

    def faulty(*arguments):
        result = writer(*arguments)
        damage(*arguments)
        return result

    monkeypatch.setattr(owner, name, faulty)


def in_saved_workbook(monkeypatch, damage):
    save = Workbook.to_bytes

    def faulty(book):
        members = build.unzipped(save(book))
        damage(members)
        return build.zipped(members)

    monkeypatch.setattr(Workbook, "to_bytes", faulty)


def assert_refused(driver, operation, words=""):
    before = driver.data
    with refused("VERIFICATION_FAILED", words):
        driver.apply(operation)
    assert driver.data == before


@pytest.mark.parametrize("operation", [DATA, NEW, AS_LINES])
def test_the_operations_pass_without_damage(driver, monkeypatch, operation):
    in_saved_workbook(monkeypatch, lambda members: None)
    assert driver.apply(operation)["verified"]


@pytest.mark.parametrize(
    ("member", "old", "new", "words"),
    [
        (SHEET, b"<v>500</v>", b"<v>5000</v>", "wrong value"),
        (SHEET, b"<v>5</v>", b"", "wrong value"),
        (SHEET, b"<v>500</v>", b"<f>1+1</f><v>500</v>", "wrong formula"),
        (SHEET, b'<c r="B2">', b'<c r="B2" s="1">', "wrong style"),
        (SHEET, b'<c r="B2">', b'<c r="B2"><v>7</v></c><c r="B2">', "rows"),
        (SHEET, b"SUM(B2:B4)", b"SUM(B2:B3)", "wrong formula"),
        (SHEET, b"<f>SUM(B2:B4)</f>", b"", "wrong formula"),
        (SHEET, b'r="A5" s="1"', b'r="A5"', "wrong style"),
        (SHEET, b'ht="33"', b'ht="3"', "rows"),
        (SHEET, b'customWidth="1"', b'hidden="1"', "sheet1.xml changed"),
        (NOTES, b'<c r="B1"><v>42</v></c>', b"", '"Notes"'),
        ("xl/sharedStrings.xml", b"Confidential", b"", '"Notes"'),
        ("xl/sharedStrings.xml", b"Source", b"Sauce", "sharedStrings.xml changed"),
        ("xl/styles.xml", b"<b/>", b"<i/>", "styles.xml changed"),
        ("xl/workbook.xml", b"$B$1", b"$B$2", "workbook.xml changed"),
        ("xl/theme/theme1.xml", b"Cambria", b"Arial", "theme1.xml changed"),
        ("xl/_rels/workbook.xml.rels", b"theme1.xml", b"theme2.xml", "relationship"),
    ],
)
def test_damage_in_the_workbook_is_refused(driver, monkeypatch, member, old, new, words):
    in_saved_workbook(
        monkeypatch, lambda members: members.update({member: members[member].replace(old, new)})
    )
    assert_refused(driver, DATA, words)


def test_a_lost_member_of_the_workbook_is_refused(driver, monkeypatch):
    in_saved_workbook(monkeypatch, lambda members: members.pop("docProps/app.xml"))
    assert_refused(driver, DATA, "is missing")


@pytest.mark.parametrize("operation", [DATA, NEW])
def test_a_wrong_value_in_a_cell_is_refused(driver, monkeypatch, operation):
    write = Workbook.write
    monkeypatch.setattr(Workbook, "write", lambda book, cell, v: write(book, cell, 5000 if v == 500 else v))
    assert_refused(driver, operation, "wrong value")


@pytest.mark.parametrize("operation", [DATA, NEW])
def test_a_workbook_that_was_not_written_is_refused(driver, monkeypatch, operation):
    monkeypatch.setattr(Workbook, "write", lambda *_: None)
    assert_refused(driver, operation, "wrong value")


@pytest.mark.parametrize("operation", [DATA, NEW])
def test_a_wrong_value_in_the_cache_is_refused(driver, monkeypatch, operation):
    def damage(cache, column):
        for leaf in cache.iter(C.v):
            leaf.text = leaf.text.replace("500", "5000")

    after(monkeypatch, data, "_fill", damage)
    assert_refused(driver, operation, "not what the request said")


def test_a_reference_to_other_cells_is_refused(driver, monkeypatch):
    monkeypatch.setattr(references, "formula", lambda lines: "Sheet1!$D$2:$D$4")
    assert_refused(driver, DATA, "other cells")


def test_data_that_grows_over_another_cell_is_refused(driver, monkeypatch):
    monkeypatch.setattr(series_cells, "is_free", lambda *_: True)
    longer = {"categories": list("abcd"), "series": decks.series(North=[1, 2, 3, 4])}
    assert_refused(driver, DATA | longer, "overwrite")


def test_a_wrong_number_format_in_a_cell_is_refused(driver, monkeypatch):
    with_format = Workbook._with_format
    monkeypatch.setattr(Workbook, "_with_format", lambda book, style, code: with_format(book, style, "0.000"))
    series = [{"values": [1, 2, 3], "number_format": "0%"}]
    assert_refused(driver, DATA | {"series": series}, "wrong style")


def lose_colour(root):
    (fill,) = root.xpath("//*[*/@val='445566']")
    fill.getparent().remove(fill)


def change_title(root):
    next(root.iter(A.t)).text = "Costs"


def change_cached_value(root):
    next(leaf for leaf in root.iter(C.v) if leaf.text == "5").text = "50"


def hide_axis(root):
    root.find(f".//{C.valAx}/{C.delete}").set("val", "1")


@pytest.mark.parametrize("damage", [lose_colour, change_title, change_cached_value, hide_axis])
@pytest.mark.parametrize(
    ("operation", "owner", "writer"),
    [
        (DATA, data, "write"),
        (AS_LINES, plots, "_convert"),
        ({"op": "format_chart", "target": decks.AT + "/series1", "color": "FF0000"}, chart_style, "paint"),
    ],
)
def test_what_the_request_does_not_name_must_stay(driver, monkeypatch, operation, owner, writer, damage):
    after(monkeypatch, owner, writer, lambda edit, series, *_: damage(series.getroottree().getroot()))
    assert_refused(driver, operation)


def test_a_series_must_keep_its_colour_in_another_kind(driver, monkeypatch):
    monkeypatch.setattr(chart_style, "paint", lambda *_: None)
    assert_refused(driver, AS_LINES, "colour")


@pytest.mark.parametrize("operation", [NEW, {"op": "format_chart", "target": decks.AT, "title": "Up 500"}])
def test_a_title_must_read_as_requested(driver, monkeypatch, operation):
    make_runs = chart_elements.make_runs
    monkeypatch.setattr(
        chart_elements, "make_runs", lambda text, formatting: make_runs(text + "0", formatting)
    )
    assert_refused(driver, operation, "not what the request said")


def test_a_title_must_keep_its_formatting(driver, monkeypatch):
    decks.send(driver, "format_chart", "/title", italic=True)
    make_runs = chart_elements.make_runs
    monkeypatch.setattr(chart_elements, "make_runs", lambda text, _: make_runs(text, None))
    assert_refused(driver, {"op": "format_chart", "target": decks.AT, "title": "Costs"}, "formatting")


@pytest.mark.parametrize("title", ["a\nb", "a\n\nb\n", "a\vb", "a\tb", " a "])
def test_titles_with_breaks_and_spaces_verify(driver, title):
    assert decks.send(driver, "format_chart", title=title)["verified"]


def test_a_shared_formula_over_whole_columns_is_spelt_out_for_each_cell(tmp_path):
    def share(members, part):
        name = charts.workbook_part(members, part)
        book = build.unzipped(members[name])
        first = b'<c r="B2"><f t="shared" ref="B2:D2" si="0">SUM(F:F,$G:$G)+1</f>'
        book[SHEET] = book[SHEET].replace(b'<c r="B2">', first)
        other = b'<v>4</v></c><c r="D2"><f t="shared" si="0"/><v>1</v></c></row>'
        book[SHEET] = book[SHEET].replace(b"<v>4</v></c></row>", other)
        members[name] = build.zipped(book)

    path = tmp_path / "deck.pptx"
    path.write_bytes(decks.altered(decks.deck(lambda book, sheet: decks.write_table(sheet)), share))
    driver = Driver(tmp_path, path)
    driver.apply(DATA)
    assert decks.book(driver).worksheets[0]["D2"].value == "=SUM(H:H,$G:$G)+1"
