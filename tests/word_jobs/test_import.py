"""Content and styles from another file."""

import json
import re

import docx
import pytest

from docpatch.drawing import colors
from support import build, corpus, validator
from support.build import bookmark, field, p, r
from support.driver import refused

NORMAL = '<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:name w:val="Normal"/><w:rPr>{}</w:rPr></w:style>'
FONTS = {"Cover": "Georgia", "code": "Consolas", "重点": "SimHei"}
LANDSCAPE = '<w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/>'


@pytest.fixture
def imported(load, tmp_path):
    def run(base, data, op="import_content", track=False, **fields):
        (tmp_path / "source.docx").write_bytes(data)
        driver = load(base)
        driver.receipt = driver.apply({"op": op, "file": {"path": "source.docx"}, **fields}, track=track)
        return driver

    return run


def sizes(driver):
    return [
        next(own["size"] for own in row["format"].values() if "size" in own) for row in driver.rows("format")
    ]


@pytest.mark.parametrize(("look", "wanted"), [("destination", [10, 10, 10]), ("source", [10, 14, 20])])
def test_content_takes_one_look_or_the_other(imported, look, wanted):
    ours = build.word(p("Ours"), styles=NORMAL.format('<w:sz w:val="20"/>'))
    theirs = build.word(
        p("Few"), p(r("Most of the text", '<w:sz w:val="40"/>')), styles=NORMAL.format('<w:sz w:val="28"/>')
    )
    assert sizes(imported(ours, theirs, look=look)) == wanted


def test_references_follow_their_own_bookmarks(imported):
    def file(word):
        return build.word(p(bookmark("terms", r(word))), p(field("REF terms \\h", word)))

    driver = imported(file("Ours"), file("Theirs"), before=True)
    driver.apply({"op": "refresh_fields", "page_numbers": False})
    assert driver.texts() == ["Theirs", "Theirs", "Ours", "Ours"]
    partial = imported(file("Ours"), file("Theirs"), source="p2")
    assert len(partial.rows("fields")) == 1
    assert "plain text" in partial.receipt["warnings"][0]


def test_a_clause_is_counted_with_its_neighbours_and_a_whole_file_is_not(imported):
    def labels(driver):
        return "".join(row["label"] for row in driver.rows("numbering"))

    assert (
        labels(imported(build.sample_word(), build.sample_word(), source="p3", target="p3")) == "1.2.3.4.5."
    )
    assert labels(imported(build.sample_word(), build.sample_word())) == "1.2.3.4." * 2


@pytest.mark.parametrize("track", [False, True])
def test_sections_and_headers_around_the_content_stay(imported, track):
    ours = build.word(p("Before"), p("After"), header=p("Our header"))
    theirs = build.word(p("Wide"), header=p("Their header"), section=LANDSCAPE)
    driver = imported(ours, theirs, target="p1", look="source", track=track)
    assert [row["orientation"] for row in driver.rows("sections")] == ["portrait", "landscape", "portrait"]
    shown = {row["text"]: row["sections"] for row in driver.rows("headers_footers")}
    assert shown == {"Our header": ["sec1", "sec3"], "Their header": ["sec2"]}
    if track:
        driver.apply({"op": "reject_revisions"})
        assert (driver.texts("p1..p2"), len(driver.rows("sections"))) == (["Before", "After"], 1)


def test_a_last_section_comes_without_an_empty_page(imported):
    driver = imported(build.word(p("Before")), build.word(p("Wide"), section=LANDSCAPE))
    assert [row["orientation"] for row in driver.rows("sections")] == ["portrait", "landscape"]
    assert driver.texts()[-1] == "Wide"


def test_deleted_words_stay_behind(imported):
    driver = imported(
        build.word(p("Ours")), build.word(p("Price ", build.deleted("secret"), build.inserted(r("fair"))))
    )
    assert driver.texts() == ["Ours", "Price fair"]
    assert b"secret" not in driver.members["word/document.xml"]


def test_threads_notes_and_pictures_are_copied_within_a_file(load):
    driver = load(build.sample_word())
    driver.apply(
        {"op": "add_comment", "target": "p2", "text": "Why?", "result": "first"},
        {"op": "reply_to_comment", "target": "$first", "text": "Because."},
        {"op": "add_note", "target": "p2", "text": "A note"},
    )
    driver.apply({"op": "import_content", "source": "p1..p18"})
    assert [len(driver.rows(view)) for view in ("comments", "notes", "images")] == [4, 2, 2]
    assert len(driver.xpath("//@w15:paraIdParent", "word/commentsExtended.xml")) == 2


def test_a_deck_is_refused(imported):
    with refused("UNSUPPORTED_FILE", "deck"):
        imported(build.word(p("Ours")), build.deck(build.ap("Slide")))


def test_a_template_restyles_and_brings_its_header(imported):
    ours = build.word(
        p(r("Most of the text", '<w:sz w:val="40"/>')), header=p("Old"), styles=NORMAL.format("")
    )
    brand = build.word(p(), header=p("Brand"), styles=NORMAL.format('<w:sz w:val="28"/>'))
    driver = imported(ours, brand, "apply_template", include=["headers"])
    assert (sizes(driver), driver.texts("header1")) == ([14, 14], ["Brand"])
    assert sizes(imported(ours, brand, "apply_template", keep_direct=True, styles=["Normal"])) == [20, 14]


@pytest.mark.corpus
@pytest.mark.node
@pytest.mark.parametrize("path", corpus.sample(2, "docx"), ids=lambda path: path.name)
def test_a_real_file_imports_whole_in_both_looks(load, tmp_path, path):
    theirs = load(path, allow_risks=("protection", "signature"))
    theirs.apply({"op": "accept_revisions"}, {"op": "define_style", "name": "Accepted", "bold": True})
    (tmp_path / "source.docx").write_bytes(path.read_bytes())
    driver = load(build.sample_word())
    before = contents(driver)
    operation = {"op": "import_content", "file": {"path": "source.docx"}}
    driver.apply(operation, operation | {"look": "source"})
    found, wanted = (
        contents(driver),
        [ours + own * 2 for ours, own in zip(before, contents(theirs), strict=True)],
    )
    if any(row["code"].startswith("SEQ") for row in theirs.rows("fields")):  # The second copy counts on.
        found[0], wanted[0] = (re.sub(r"\d+", "#", own[0]) for own in (found, wanted))
    assert found == wanted
    errors = faults(driver.file)
    assert not errors or errors <= faults(path) | faults(driver.path)


def contents(driver):
    tags = ("tbl", "drawing", "pict", "footnoteReference", "endnoteReference")
    root = driver.xml()
    word = root.tag.removesuffix("document")
    return [
        "".join(root.itertext(f"{word}t", with_tail=False)),
        *(len(list(root.iter(word + tag))) for tag in tags),
    ]


def faults(path):
    """Without the validator's list of what it expected instead, which depends on the neighbours."""
    return {error.partition(" List of possible")[0] for error in validator.errors(path)}


def test_a_template_brings_its_theme(imported, load):
    brand = load(build.sample_word())
    brand.apply({"op": "set_theme", "colors": {"accent1": "112233"}, "body_font": "Georgia"})
    driver = imported(build.sample_word(), brand.data, "apply_template")
    assert driver.rows("format", "p2")[0]["format"]["default"]["font"] == "Georgia"
    assert len([name for name in driver.members if "theme" in name]) == 1


def test_tables_and_pictures_are_narrowed_to_their_new_page(imported):
    narrow = build.word(p("Ours"), section='<w:pgSz w:w="3300" w:h="16838"/>')
    for driver in (
        imported(narrow, build.sample_word()),
        imported(build.sample_word(), narrow, "apply_template", include=["page_setup"]),
    ):
        assert sum(map(int, driver.xpath("//w:gridCol/@w:w"))) == 420
        assert driver.rows("images")[0]["width"] == 28


def test_a_template_is_not_applied_unseen_in_a_tracked_patch(imported):
    with refused("UNSUPPORTED_OPERATION", "cannot track"):
        imported(build.word(p("Ours")), build.word(p("Theirs")), "apply_template", track=True)


def test_content_in_another_format_is_not_imported_untracked(imported):
    with refused("UNSUPPORTED_OPERATION", "another format"):
        imported(build.word(p("Ours")), build.word("<w:altChunk/>", p("Theirs")), track=True)


def test_a_style_that_the_source_does_not_define_is_taken_by_its_name(imported):
    heading = '<w:style w:type="paragraph" w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
    ours = build.word(p("Ours"), styles=NORMAL.format("") + heading)
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{id_}"/></w:pPr>{r(id_)}</w:p>'
        for id_ in ("Heading1", "Heading2", "Normal", "Fancy")
    )
    theirs = build.word(body, styles=NORMAL.format(""))
    driver = imported(ours, theirs)
    assert driver.xpath("//w:pStyle/@w:val") == ["Titre1", "Heading2"]
    assert driver.receipt["warnings"] == [
        'The source does not define its style "Fancy", so that was dropped.'
    ]
    assert '"Heading1"' in imported(ours, theirs, look="source").receipt["warnings"][0]


def test_controls_come_along_and_a_watermark_left_behind_is_named(imported, load):
    control = (
        f'<w:sdt><w:sdtPr><w:tag w:val="client"/></w:sdtPr><w:sdtContent>{p("Acme")}</w:sdtContent></w:sdt>'
    )
    source = load(build.word(control, p("Text")))
    source.apply({"op": "set_watermark", "text": "DRAFT"})
    driver = imported(build.word(p("Ours")), source.file.read_bytes())
    assert [row["tag"] for row in driver.rows("controls")] == ["client"]
    assert "watermark" in driver.receipt["warnings"][0]


def styled(id_, text):
    return f'<w:p><w:pPr><w:pStyle w:val="{id_}"/></w:pPr>{r(text)}</w:p>'


def shaded_table(*rows, style=""):
    cell = '<w:tc><w:tcPr><w:shd w:val="clear" {}/></w:tcPr><w:p/></w:tc>'
    body = "".join(f"<w:tr>{''.join(map(cell.format, row))}</w:tr>" for row in rows)
    grid = '<w:tblGrid><w:gridCol w:w="900"/><w:gridCol w:w="900"/></w:tblGrid>'
    return f"<w:tbl><w:tblPr>{style}</w:tblPr>{grid}{body}</w:tbl>"


def test_undefined_character_and_table_styles_are_taken_by_name_or_named(imported):
    runs = (r(id_, f'<w:rStyle w:val="{id_}"/>') for id_ in ("Strong", "Loud"))
    tables = (
        shaded_table(["", ""], style=f'<w:tblStyle w:val="{id_}"/>') + p() for id_ in ("TableGrid", "Zebra")
    )
    theirs = build.word(p(*runs), *tables, styles=NORMAL.format(""))
    driver = imported(build.word(p("Ours"), styles=NORMAL.format("")), theirs)
    assert driver.xpath("//w:rStyle/@w:val | //w:tblStyle/@w:val") == ["Strong", "TableGrid"]
    assert sorted(warning.split('"')[1] for warning in driver.receipt["warnings"]) == ["Loud", "Zebra"]


@pytest.fixture
def teal(load):
    brand = load(build.sample_word())
    brand.apply({"op": "set_theme", "colors": {"accent1": "008080"}})
    return brand.data


@pytest.mark.parametrize("how", ["import", "tracked import", "template"])
@pytest.mark.parametrize(("header", "band"), [("4A1080", "F3E8FF"), ("7A0019", "FBE5E9")])
def test_a_design_is_recoloured_and_signals_stay(imported, teal, how, header, band):
    rows = [[f'w:fill="{own}"' for own in row] for row in ([header] * 2, [band] * 2, ["C6EFCE", "F2F2F2"])]
    table = shaded_table(*rows, ['w:fill="4472C4" w:themeFill="accent1"', ""])
    theirs = build.word(table, p("It was a ", r("loss", '<w:color w:val="C00000"/>')))
    if how == "template":
        driver = imported(theirs, teal, "apply_template")
    else:
        driver = imported(teal, theirs, track=how != "import")
    dark, pale, *rest = driver.xpath("//w:tcPr/w:shd/@w:fill")[-7::2]
    assert (rest, driver.xpath("//w:color/@w:val")[-1]) == (["C6EFCE", "008080"], "C00000")
    for old, new in ((header, dark), (band, pale)):
        assert new[2:4] == new[4:] > new[:2]
        assert colors.contrast(colors.from_hex(old), colors.from_hex(new)) < 1.05
    assert f"{header}, {band}" in driver.receipt["warnings"][0]


def test_colours_stay_on_request_and_where_the_document_has_them_too(imported, teal):
    table = shaded_table(['w:fill="4A1080"'] * 2)
    own = imported(teal, build.word(table, p()), look="source")
    assert imported(own.data, build.word(table, p())).xpath("//w:shd/@w:fill")[-4:] == ["4A1080"] * 4


@pytest.mark.parametrize(("second", "is_recoloured"), [("9060C0", True), ("C00000", False)])
def test_a_chart_is_recoloured_wholly_or_not_at_all(imported, load, teal, second, is_recoloured):
    theirs = load(build.word(p("Sales")))
    series = [{"name": name, "values": [1]} for name in "AB"]
    theirs.apply(
        {"op": "add_chart", "kind": "column", "categories": ["Q1"], "series": series, "result": "c"},
        {"op": "format_chart", "target": "$c/series1", "color": "4A1080"},
        {"op": "format_chart", "target": "$c/series2", "color": second},
    )
    charts = b"".join(data for name, data in imported(teal, theirs.data).members.items() if "charts/" in name)
    assert (b'val="4A1080"' not in charts) == is_recoloured


def test_prose_takes_the_body_style_and_font_and_code_keeps_its_font(imported):
    body = '<w:style w:type="paragraph" w:styleId="B"><w:name w:val="Body Text"/></w:style>'
    ours = build.word(styled("B", "Our own prose, which is long enough."), styles=NORMAL.format("") + body)
    fonts = (p(r(text, f'<w:rFonts w:ascii="{font}"/>')) for text, font in FONTS.items())
    driver = imported(ours, build.word(p("Most of the text is plain"), *fonts, styles=NORMAL.format("")))
    assert driver.xpath("//w:pStyle/@w:val") == ["B"] * 5
    assert driver.xpath("//w:rFonts/@w:ascii") == ["Consolas", "SimHei"]


def test_an_imported_table_of_contents_lists_its_own_headings(imported):
    def file(name):
        heading = '<w:style w:type="paragraph" w:styleId="H"><w:name w:val="heading 1"/></w:style>'
        return build.word(p(field('TOC \\o "1-3"', "Old")), styled("H", name), p("Text"), styles=heading)

    driver = imported(imported(file("Ours"), file("First")).data, file("Second"))
    driver.apply({"op": "refresh_fields", "page_numbers": False})
    entries = [text.removesuffix("\t?") for text in driver.texts() if text.endswith("\t?")]
    assert entries == ["Ours", "First", "Second", "First", "Second"]


@pytest.mark.parametrize(("after", "wanted"), [("0", ["240"]), ("120", [])])
def test_spacing_gives_way_only_to_a_style_that_sets_paragraphs_apart(imported, after, wanted):
    normal = NORMAL.format("").replace("<w:rPr>", f'<w:pPr><w:spacing w:after="{after}"/></w:pPr><w:rPr>')
    theirs = build.word(p("All of the text", properties='<w:spacing w:after="240"/>'))
    assert imported(build.word(p("Ours"), styles=normal), theirs).xpath("//w:spacing/@w:after") == wanted


@pytest.mark.parametrize("how", ["import", "template"])
def test_a_pale_theme_fill_stays_pale_in_a_darker_theme(imported, teal, how):
    theirs = build.word(shaded_table(['w:fill="E0E9F4" w:themeFill="accent1"'] * 2), p())
    driver = imported(teal, theirs) if how == "import" else imported(theirs, teal, "apply_template")
    fill = driver.xpath("//w:shd[@w:themeFill='accent1']/@w:fill")[-1]
    assert fill[2:4] == fill[4:]
    assert colors.contrast(colors.from_hex(fill), colors.from_hex("E0E9F4")) < 1.05


def test_a_title_style_on_small_cell_text_makes_no_title(imported):
    title = '<w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/></w:style>'
    small = p(r("Rate", '<w:sz w:val="18"/>'), style="Title")
    theirs = build.word(build.table([small]), p("Most of the text"), styles=NORMAL.format("") + title)
    row = imported(build.sample_word(), theirs).rows("format", "t2")[0]
    assert (row["style"], row["format"]["direct"]["size"]) == ("Normal", 9)


def test_typed_references_are_named_when_the_import_renumbers_their_clause(imported, load):
    def numbered(*texts):
        driver = load(build.word(*map(p, texts)))
        driver.apply(
            {"op": "define_list", "levels": [{"marker": "1.", "style": "Heading 1"}]},
            {"op": "format_paragraph", "target": "p1", "style": "Heading 1"},
        )
        return driver.data

    driver = imported(numbered("Ours", "See Section 1."), numbered("Theirs", "Under Section 1."))
    (warning,) = driver.receipt["warnings"]
    driver.apply(json.loads(warning.partition("Fix: ")[2]), checked=True)
    assert driver.texts() == ["Ours", "See Section 1.", "Theirs", "Under Section 2."]


def test_the_title_of_the_contents_gets_no_heading_number(imported, load):
    outline = {"op": "define_list", "levels": [{"marker": "Part 1", "style": "Heading 1"}]}
    contents = {"op": "insert_table_of_contents", "target": "p1", "title": "Contents", "page_numbers": False}
    plain, numbered = load(build.sample_word()), load(build.word(p("Ours")))
    plain.apply(contents)
    numbered.apply(outline)
    drivers = imported(numbered.data, plain.data), imported(plain.data, numbered.data, "apply_template")
    plain.apply(outline)
    for driver in (*drivers, plain):
        parts = [row["text"] for row in driver.rows("numbering") if row["label"].startswith("Part")]
        assert parts == ["Scope", "Payment"]


def test_newer_markup_is_declared_and_other_programs_markup_is_dropped(imported):
    line = '<w:r><w:pict><v:line xmlns:v="urn:schemas-microsoft-com:vml" w14:anchorId="1A2B3C4D"/></w:pict></w:r>'
    theirs = build.word(p(line, r("Bold", '<w:b xmlns:x="urn:other" x:id="1"/>')), header=p(line))
    bare = {
        name: re.sub(rb' mc:Ignorable="[^"]*"', b"", data)
        for name, data in build.unzipped(build.word(p("Ours"))).items()
    }
    driver = imported(build.zipped(bare), theirs, look="source")
    parts = [name for name, data in driver.members.items() if b"anchorId" in data]
    assert [driver.xpath("/*/@mc:Ignorable", part) for part in parts] == [["w14"], ["w14"]]
    assert driver.xpath("//w:b/@*") == []


def test_paragraph_properties_are_put_in_order(imported):
    theirs = build.word(p("Text", properties='<w:ind w:left="720"/><w:keepNext/>'))
    found = imported(build.word(p("Ours")), theirs).xpath("//w:pPr/*")
    assert [own.tag.partition("}")[2] for own in found] == ["keepNext", "ind"]


def test_shapes_that_share_an_id_get_one_each(imported):
    shape = '<w:r><w:pict><v:shape id="_x0000_i1025"/></w:pict></w:r>'
    driver = imported(build.word(p("Ours")), build.word(p(shape), p(shape)))
    assert len(set(driver.xpath("//v:shape/@id"))) == 2


def test_a_chart_of_office_2007_keeps_its_defaults(imported, load):
    theirs = load(build.saved(docx.Document()))
    theirs.apply(
        {"op": "add_chart", "kind": "column", "categories": ["Q1"], "series": [{"name": "A", "values": [1]}]}
    )
    members = theirs.members
    members["docProps/app.xml"] = re.sub(
        rb"(<AppVersion>)[^<]*", rb"\g<1>12.0000", members["docProps/app.xml"]
    )
    (chart,) = (name for name in members if re.search(r"charts/chart\d+\.xml$", name))
    members[chart] = re.sub(rb"<c:minorTickMark[^>]*/>", b"", members[chart])
    driver = imported(build.word(p("Ours")), build.zipped(members))
    assert driver.xpath("//c:minorTickMark/@val", chart) == ["none"] * 2
