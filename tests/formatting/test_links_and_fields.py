import pytest

from support import build, oracle
from support.build import ap, bookmark, field, p, r
from support.driver import refused
from support.paragraphs import CONTENTS, LEGAL, NOTE, NOTES, both_ways

URL = "https://example.com/"
WEB = f'<Relationship Id="web" Type="{build.OFFICE}/hyperlink" Target="https://old.example" TargetMode="External"/>'


def link(**fields):
    return {"op": "set_hyperlink", **fields}


def links(driver):
    return [(row["text"], row["url"] or row["to"]) for row in driver.rows("hyperlinks")]


def linked():
    wrapper = f'<w:hyperlink r:id="web">{r("the ")}{r("list", "b")}</w:hyperlink>'
    return build.word(p("See ", wrapper, NOTE, " now"), links=WEB, footnotes=NOTES)


def test_a_link_spans_runs_and_anothers_insertion(load):
    source = build.word(p("See the ", build.inserted(r("price list now")), "."))
    driver = both_ways(load, source, link(find="the price", url=URL, expect_count="all"))
    assert links(driver) == [("the price", URL)]


def test_a_link_that_is_touched_is_replaced_whole_and_the_old_address_leaves(load):
    driver = both_ways(load, linked(), link(find="list", url=URL))
    assert links(driver) == [("the list", URL)]
    assert not any(b"old.example" in data for data in driver.members.values())


def test_removing_a_link_keeps_its_text_and_looks(load):
    driver = both_ways(load, linked(), {"op": "remove_hyperlink", "find": "the", "expect_count": "all"})
    assert (links(driver), oracle.styled(driver.xpath("//w:p")[0])) == ([], "See the **list** now")
    source = build.word(p(field('HYPERLINK "https://old.example"', "list")))
    driver = both_ways(load, source, {"op": "remove_hyperlink", "target": "p1", "range": [0, 1]})
    assert (driver.texts(), driver.xpath("//w:fldChar")) == (["list"], [])


def test_a_link_to_a_heading_gets_a_bookmark(load):
    source = build.word(p("Fees", style="Titre1"), p("See above"))
    driver = both_ways(load, source, link(find="above", to="h:Fees"))
    assert driver.texts(links(driver)[0][1]) == ["Fees"]


def test_an_address_or_tooltip_cannot_become_field_code(load):
    driver, tooltip = load(build.word(p("here"))), 'a" \\l "b\u201d \\'
    driver.apply(link(target="p1", url=URL + '" \\t "x', tooltip=tooltip), track=LEGAL)
    row = driver.rows("hyperlinks")[0]
    assert (row["url"], row["tooltip"]) == (URL + "%22%20%5Ct%20%22x", tooltip)


@pytest.mark.parametrize(
    "url", ["javascript:go()", "file:///c:/x.exe", "\\\\server\\share", "ms-msdt:x", "https://", ""]
)
def test_other_schemes_are_refused(load, url):
    with refused("INVALID_REQUEST", "url"):
        load(build.word(p("here"))).apply(link(target="p1", url=url))


def test_slide_text_and_shapes_are_linked_and_unlinked(load):
    driver = load(build.deck(ap("See the list"), ap("List")))
    driver.apply(link(find="the list", to="s2"), link(target="s1/title", url="mailto:legal@example.com"))
    found = [(text or "", where.partition("#")[0]) for text, where in links(driver)]
    assert found == [("", "mailto:legal@example.com"), ("the list", "s2")]
    driver.apply(*({"op": "remove_hyperlink", "target": target} for target in ("s1/title", "s1/sh3")))
    assert (links(driver), driver.members["ppt/slides/_rels/slide1.xml.rels"].count(b"Target=")) == ([], 1)


def test_a_picture_is_linked(load):
    driver = load(build.sample_word())
    driver.apply(link(target="img1", url=URL))
    assert [where for _, where in links(driver)] == [URL]


@pytest.mark.parametrize(
    ("fields", "code", "shown"),
    [
        ({"kind": "page"}, "PAGE", "1"),
        ({"kind": "page_count"}, "NUMPAGES", "1"),
        ({"kind": "date", "date_format": "iso"}, 'DATE \\@ "yyyy-MM-dd"', "2026-01-01"),
        ({"kind": "date", "date_format": "short"}, 'DATE \\@ "M/d/yyyy"', "1/1/2026"),
        ({"kind": "date", "date_format": "long"}, 'DATE \\@ "MMMM d, yyyy"', "January 1, 2026"),
        ({"kind": "date", "date_format": "day_first"}, 'DATE \\@ "d MMMM yyyy"', "1 January 2026"),
        ({"kind": "sequence", "name": "Figure"}, "SEQ Figure \\* ARABIC", "2"),
        ({"kind": "reference", "to": "bm:Fees", "show": "text"}, "REF Fees \\h", "The fees"),
        ({"kind": "reference", "to": "bm:Fees", "show": "number"}, "REF Fees \\w \\h", "(a)"),
    ],
)
def test_a_field_takes_the_place_and_look_of_text(load, fields, code, shown):
    source = build.word(
        p(bookmark("Fees", r("The fees")), field("SEQ Figure", "1")), p("See ", r("XX", "b"), ".")
    )
    listing = {"op": "set_list", "target": "p1", "marker": "(a)"}
    driver = both_ways(load, source, listing, {"op": "insert_field", "find": "XX", **fields})
    assert driver.xpath("//w:p[2]//w:instrText/text()") == [f" {code} "]
    assert oracle.styled(driver.xpath("//w:p")[1]) == f"See **{shown}**."


@pytest.mark.office
def test_a_page_reference_is_laid_out(load):
    driver = load(build.word(p("See page "), p("Fees", properties="<w:pageBreakBefore/>")))
    driver.apply({"op": "insert_field", "target": "p1", "kind": "reference", "to": "p2", "show": "page"})
    assert driver.texts("p1") == ["See page 2"]


@pytest.mark.parametrize(
    "fields",
    [{"kind": "sequence", "name": 'x" INCLUDETEXT'}, {"kind": "reference"}, {"kind": "page", "name": "A"}],
)
def test_a_field_comes_from_the_list(load, fields):
    with refused("INVALID_REQUEST"):
        load(build.word(p("One"))).apply({"op": "insert_field", "target": "p1", **fields})


@pytest.mark.parametrize(
    "markup", [field("DATE", "today"), f'<w:fldSimple w:instr="DATE">{r("today")}</w:fldSimple>']
)
@pytest.mark.parametrize(("keep_text", "left"), [(True, "On today, 1"), (False, "On , 1")])
def test_one_field_is_removed_whole(load, markup, keep_text, left):
    source = build.word(p("On ", markup, ", ", field("PAGE", "1")))
    driver = both_ways(
        load, source, {"op": "remove_field", "target": "p1", "range": [4, 5], "keep_text": keep_text}
    )
    assert (driver.texts(), driver.xpath("//w:instrText/text()|//w:fldSimple")) == ([left], ["PAGE"])


@pytest.mark.parametrize(("keep_text", "left"), [(True, ["One", "Two", "", "End"]), (False, ["", "End"])])
def test_any_entry_stands_for_a_table_of_contents(load, keep_text, left):
    operation = {"op": "remove_field", "find": "Two", "keep_text": keep_text}
    driver = both_ways(load, build.word(*CONTENTS, p("End")), operation)
    assert (driver.texts(), driver.xpath("//w:fldChar")) == (left, [])


def test_a_slide_number_is_inserted_and_made_plain(load):
    driver = load(build.deck(ap("One"), ap("Slide ")))
    driver.apply({"op": "insert_field", "target": "s2/sh3", "kind": "slide_number"})
    assert driver.xpath("//a:fld[@type='slidenum']/a:t/text()", "ppt/slides/slide2.xml") == ["2"]
    driver.apply({"op": "remove_field", "target": "s2/sh3", "keep_text": True})
    assert (driver.texts("s2/sh3"), driver.xpath("//a:fld", "ppt/slides/slide2.xml")) == (["Slide 2"], [])


def dated():
    start = '<a:fld id="{8E5B29FD-D6CE-4129-9689-6432D9DCF3FF}" type="datetime1">'
    return build.deck(ap("Due ", start + '<a:rPr sz="1000"/><a:t>1/21/2010</a:t></a:fld>', " noon"))


@pytest.mark.parametrize(
    ("range_", "reached"), [([6, 8], "1/21/2010"), ([2, 5], "e 1/21/2010"), ([12, 15], "1/21/2010 n")]
)
@pytest.mark.parametrize(
    ("operation", "sign"),
    [
        (link(url=URL), "a:hlinkClick"),
        ({"op": "format_text", "bold": True}, "@b"),
        ({"op": "format_text", "size": "+2"}, "@sz=1200 or @sz=3400"),
    ],
)
def test_a_range_that_cuts_a_slides_field_takes_all_of_it(load, operation, sign, range_, reached):
    driver = load(dated())
    driver.apply(operation | {"target": "s1/sh3", "range": range_})
    assert "".join(driver.xpath(f"//*[a:rPr[{sign}]]/a:t/text()", "ppt/slides/slide1.xml")) == reached
    assert driver.xpath("//a:fld/a:t/text()", "ppt/slides/slide1.xml") == ["1/21/2010"]


def test_a_field_that_is_found_several_times_grows_once(load):
    driver = load(dated())
    driver.apply({"op": "format_text", "target": "s1/sh3", "find": "1", "expect_count": "all", "size": "+2"})
    assert driver.xpath("//a:fld/a:rPr/@sz", "ppt/slides/slide1.xml") == ["1200"]


def test_a_field_cannot_take_the_place_of_part_of_another(load):
    with refused("UNSUPPORTED_OPERATION", "partly in a field"):
        load(dated()).apply(
            {"op": "insert_field", "target": "s1/sh3", "range": [4, 5], "kind": "slide_number"}
        )


@pytest.mark.parametrize("operation", [{"op": "remove_field", "keep_text": True}, {"op": "remove_hyperlink"}])
def test_removing_what_is_not_there_is_refused(load, operation):
    with refused("TARGET_NOT_FOUND"):
        load(build.word(p("One"))).apply(operation | {"target": "p1"})
