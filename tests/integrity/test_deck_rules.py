import pytest

from integrity.files import CHART, PRESENTATION, SLIDE, deck
from integrity.judging import blamed, found, replaced
from package.archives import OFFICE, rels

DECK = deck()
TYPES, END = "[Content_Types].xml", "</Relationships>"
SECOND_SLIDE = '<p:sldId id="257" r:id="rId4"/>'


def links(name):
    return f"ppt/_rels/{name}.xml.rels"


def link(kind, target, id_="rId9"):
    return f'<Relationship Id="{id_}" Type="{OFFICE}/{kind}" Target="{target}"/>{END}'


IN_A_SLIDE = [
    ("repeated-id", SLIDE, 'id="3"', 'id="2"'),
    ("repeated-id", SLIDE, 'id="7"', 'id="1"'),
    ("missing-shape", SLIDE, '<a:stCxn id="2"', '<a:stCxn id="8"'),
    ("missing-shape", SLIDE, 'spid="2"', 'spid="8"'),
    ("paragraph-build", SLIDE, 'end="0"', 'end="1"'),
    ("timing-reference", SLIDE, '<p:tn val="1"', '<p:tn val="4"'),
    ("timing-reference", SLIDE, "</p:timing>", "<p:bldLst/></p:timing>"),
    ("fractional-measure", SLIDE, 'x="10"', 'x="10.5"'),
    ("repeated-child", SLIDE, "<a:solidFill>", "<a:noFill/><a:solidFill>"),
    ("child-order", SLIDE, "<a:endParaRPr/>", "<a:endParaRPr/><a:r/>"),
    ("color-value", SLIDE, "FF0000", "red"),
    ("text-body", SLIDE, "<a:bodyPr/>", ""),
    ("table-grid", SLIDE, "<a:tc/>", ""),
    ("table-merge", SLIDE, ' hMerge="1"', ""),
    ("table-merge", SLIDE, "<a:tc/>", '<a:tc vMerge="1"/>'),
    ("table-merge", SLIDE, "<a:tc/>", '<a:tc rowSpan="2"/>'),
    ("table-id", SLIDE, 'rowId val="2"', 'rowId val="1"'),
    ("missing-relationship", SLIDE, "rId3", "rId8"),
    ("relationship-type", SLIDE, "rId3", "rId1"),
    ("chart-axis", CHART, 'crossAx val="6"', 'crossAx val="9"'),
    ("chart-axis", CHART, '<c:axId val="5"/>', '<c:axId val="9"/>'),
    ("chart-series", CHART, 'c:idx val="1"', 'c:idx val="0"'),
    ("chart-series", CHART, 'order val="1"', 'order val="0"'),
    ("chart-points", CHART, 'ptCount val="2"', 'ptCount val="1"'),
    ("chart-points", CHART, 'pt idx="1"', 'pt idx="0"'),
    ("label-position", CHART, "ctr", "outEnd"),
    ("missing-target", links("slide1"), END, link("image", "gone.png")),
    ("repeated-id", links("slide1"), END, link("slideLayout", "layout.xml", "rId1")),
    ("slide-layout", links("slide1"), END, link("slideLayout", "layout.xml")),
    ("shared-part", SLIDE, "</p:spTree>", '<c:chart r:id="rId3"/></p:spTree>'),
]
BETWEEN_PARTS = [
    ("shared-part", links("slide2"), END, link("chart", "chart1.xml")),
    ("notes-link", links("notes"), "slide1.xml", "slide2.xml"),
    ("sections", PRESENTATION, '<p14:sldId id="257"/>', ""),
    ("slide-list sections", PRESENTATION, SECOND_SLIDE, ""),
    ("slide-list sections custom-show", PRESENTATION, '<p:sldId id="256" r:id="rId3"/>', ""),
    ("repeated-id sections", PRESENTATION, "257", "256"),
    ("id-range sections", PRESENTATION, "257", "5"),
    ("repeated-id", "ppt/master.xml", "2147483649", "2147483648"),
    ("slide-layout", "ppt/master.xml", "<p:sldLayoutId ", "<p:other "),
    ("master-list", PRESENTATION, '<p:notesMasterId r:id="rId2"/>', ""),
    ("content-type", TYPES, "</Types>", '<Override PartName="/gone.xml" ContentType="a/b"/></Types>'),
    ("content-type", TYPES, "presentationml.chart", "presentationml.other"),
    ("unreadable-part", SLIDE, "</p:sld>", ""),
    ("unreadable-part", links("slide2"), END, ""),
]


def duplicated(members):
    """The deck with a copy of its first slide, as a sound edit would make it."""
    copies = {"slide1": "slide3", "notes": "notes3", "chart1": "chart3"}

    def renamed(text):
        for name, copy in copies.items():
            text = text.replace(f"{name}.xml", f"{copy}.xml")
        return text

    members = {**members, **{renamed(n): renamed(text) for n, text in members.items() if renamed(n) != n}}
    added = [renamed(entry) + "/>" for entry in members[TYPES].split("/>") if renamed(entry) != entry]
    members = replaced(members, TYPES, "</Types>", "".join(added) + "</Types>")
    members = replaced(members, links("presentation"), END, link("slide", "slide3.xml"))
    members = replaced(members, PRESENTATION, SECOND_SLIDE, SECOND_SLIDE + '<p:sldId id="258" r:id="rId9"/>')
    return replaced(members, PRESENTATION, "</p14:section>", '<p14:sldId id="258"/></p14:section>')


def test_a_sound_deck_has_no_faults():
    assert found(DECK) == found(duplicated(DECK)) == set()
    assert blamed(DECK, duplicated(DECK)) == blamed(duplicated(DECK), DECK) == set()


@pytest.mark.parametrize(("rules", "part", "before", "after"), IN_A_SLIDE + BETWEEN_PARTS)
def test_a_planted_fault_is_found_and_blamed_on_the_edit_that_planted_it(rules, part, before, after):
    faulty = replaced(DECK, part, before, after)
    assert found(faulty) == blamed(DECK, faulty) == set(rules.split())
    assert blamed(faulty, {**faulty, part: faulty[part] + " "}) == set()


@pytest.mark.parametrize(("rule", "part", "before", "after"), IN_A_SLIDE)
def test_duplicating_a_faulty_slide_is_not_blamed(rule, part, before, after):
    faulty = replaced(DECK, part, before, after)
    assert blamed(faulty, duplicated(faulty)) == set()
    assert blamed(DECK, {**duplicated(faulty), part: DECK[part]}) == {rule}


def test_repeated_ids_on_one_slide_do_not_excuse_those_on_another():
    old = replaced(duplicated(DECK), SLIDE, 'id="3"', 'id="2"')
    assert blamed(old, replaced(old, "ppt/slide3.xml", 'id="3"', 'id="2"')) == {"repeated-id"}


def test_a_new_part_needs_a_content_type_and_a_relationship():
    assert blamed(DECK, {**DECK, "ppt/a.png": "picture"}) == {"unreachable-part"}
    related = replaced(DECK, links("slide2"), END, link("image", "a.gif"))
    assert blamed(DECK, {**related, "ppt/a.gif": "picture"}) == {"content-type"}


def test_dropping_a_relationship_or_a_part_leaves_the_other_behind():
    assert blamed(DECK, {**DECK, links("master"): rels(("slideLayout", "layout.xml"))}) == {"master-list"}
    pictured = {**replaced(DECK, links("slide2"), END, link("image", "a.png")), "ppt/a.png": "picture"}
    assert blamed(pictured, {**DECK, "ppt/a.png": "picture"}) == {"unreachable-part"}
    assert blamed(pictured, {n: text for n, text in pictured.items() if n != "ppt/a.png"}) == {
        "missing-target"
    }


def test_what_office_opens_is_not_a_fault():
    odd = replaced(DECK, links("slide2"), END, link("image", "NULL"))
    fallback = '<mc:AlternateContent><mc:Fallback><p:sp><p:nvSpPr><p:cNvPr id="2"/></p:nvSpPr></p:sp>'
    odd = replaced(odd, SLIDE, "</p:spTree>", fallback + "</mc:Fallback></mc:AlternateContent></p:spTree>")
    assert found({**odd, "[trash]/0000.dat": ""}) == set()
