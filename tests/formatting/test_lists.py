import pytest

from docpatch.word.formatting.number_formats import formatted
from support import build
from support.build import ap, p
from support.driver import refused
from support.paragraphs import both_ways

SLIDE = "ppt/slides/slide1.xml"


def level(depth, format_, pattern, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format_}"/>{more}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def numbered(*paragraphs, levels=None):
    """Lists 1 and 2 share a definition; list 3 restarts it at 7."""
    levels = levels or level(0, "decimal", "%1.") + level(1, "decimal", "%1.%2") + level(
        2, "lowerLetter", "(%3)"
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    lists = "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{restart * (n == 3)}</w:num>' for n in (1, 2, 3)
    )
    return build.word(
        *paragraphs, numbering=f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>{lists}'
    )


def item(depth, list_id=1, text="Item", mark=""):
    return p(
        text, properties=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>{mark}'
    )


def labels(driver, field="full"):
    return [row[field] for row in driver.rows("numbering", fields=[field])]


def listing(target, **fields):
    return {"op": "set_list", "target": target, **fields}


def test_labels_are_cited_in_context_and_lists_of_one_definition_count_together(load):
    source = numbered(
        item(0), item(1), item(2), item(2), item(0, 2), item(2), item(0, 3), item(0, 3), item(0, 0)
    )
    assert labels(load(source)) == ["1.", "1.1", "1.1(a)", "1.1(b)", "2.", "2(a)", "7.", "8."]


def test_a_paragraph_whose_deletion_is_tracked_does_not_count(load):
    gone = item(0, text=build.deleted("Old"), mark='<w:rPr><w:del w:id="1" w:author="Counsel"/></w:rPr>')
    assert labels(load(numbered(item(0), gone, item(0)))) == ["1.", "2."]


def test_legal_numbering_and_levels_that_never_restart(load):
    levels = level(0, "upperRoman", "Article %1") + level(
        1, "decimal", "%1.%2", '<w:lvlRestart w:val="0"/><w:isLgl/>'
    )
    source = numbered(item(0), item(1), item(0), item(1), levels=levels)
    assert labels(load(source)) == ["Article I", "1.1", "Article II", "2.2"]


@pytest.mark.parametrize(
    ("number", "format_", "shown"),
    [
        (28, "lowerLetter", "bb"), (1994, "upperRoman", "MCMXCIV"), (7, "decimalZero", "07"), (22, "ordinal", "22nd"),
        (42, "ordinalText", "Forty-second"), (11, "chineseCounting", "十一"), (20, "chineseCounting", "二十"),
        (115, "chineseCountingThousand", "一百一十五"), (12, "chineseLegalSimplified", "壹拾贰"),
        (3, "ideographTraditional", "丙"), (21, "decimalEnclosedCircle", "21"), (5, "unknown", "5"),
    ],
)  # fmt: skip
def test_number_formats(number, format_, shown):
    assert formatted(number, format_) == shown


def test_a_new_list_skips_blank_lines_and_the_next_item_carries_it_on(load):
    source = build.word(p("One"), p(), p("Two"), p("Three"), p("Aside"), p("Four"))
    driver = both_ways(load, source, listing("p1..p3", marker="(a)"), listing("p4", kind="number"))
    driver.apply(listing("p6", continue_from="p1"), listing("p5", kind="bullet", level=1))
    assert labels(driver) == ["(a)", "(b)", "(c)", "◦", "(d)"]


def test_a_legal_outline(load):
    source = build.word(p("One"), p("Two"), p("Three"))
    driver = both_ways(load, source, listing("p1..p3", marker="1.1", level=0), listing("p2", level=1))
    assert labels(driver) == ["1", "1.1", "2"]


def test_a_restart_takes_the_following_items_along(load):
    driver = both_ways(load, numbered(item(0), item(0), item(1), item(0)), listing("p2", restart=True))
    assert labels(driver) == ["1.", "1.", "1.1", "2."]
    driver.apply(listing("p2", start=5))
    assert labels(driver) == ["1.", "5.", "5.1", "6."]


def test_a_list_given_by_a_style_is_restarted_indented_and_left(load):
    driver = both_ways(load, build.sample_word(), listing("p7", restart=True), listing("p4", kind="none"))
    assert labels(driver) == ["1.", "1.", "2."]
    driver.apply({"op": "insert_paragraph_after", "target": "p3", "text": [{"text": "Detail", "level": 1}]})
    assert driver.rows("text", "p4")[0]["style"] == "List Number 2"


def test_slide_lists(load):
    driver = load(build.deck(ap("One") + ap("Two") + ap("Three") + ap("Four")))
    driver.apply(
        listing("s1/sh3/p1..p2", marker="a)", start=3),
        listing("s1/sh3/p3", kind="none"),
        listing("s1/sh3/p4", marker="→", level=1),
    )
    assert driver.xpath("//a:buAutoNum/@*|//a:buChar/@char", SLIDE) == ["alphaLcParenR", "3"] * 2 + ["→"]
    assert driver.xpath("//a:pPr[a:buNone]/@*", SLIDE) == ["0", "0"]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"kind": "none", "level": 1},
        {"kind": "bullet", "restart": True},
        {"marker": "7."},
        {"restart": True},
    ],
)
def test_contradictions_are_refused(load, fields):
    with refused("INVALID_REQUEST"):
        load(build.word(p("One"))).apply(listing("p1", **fields))


@pytest.mark.parametrize("gap", [0, 30])
@pytest.mark.parametrize("list_id", [1, 2])
def test_a_new_marker_leaves_other_items_of_its_level_however_far_away(load, gap, list_id):
    driver = load(numbered(item(0), item(1), *[p("Text")] * gap, item(0, list_id), item(1, list_id)))
    driver.apply(listing("p2", marker="(a)"))
    assert labels(driver, "label") == ["1.", "(a)", "2.", "2.1"]
