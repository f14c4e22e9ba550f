import re

import pytest
from lxml import etree
from PIL import Image, ImageChops, ImageStat
from pptx.util import Inches

from slides.decks import PRESENTATION, beside, changed, column, numbered, opened, parts, replaced, titles
from support import build, corpus
from support.driver import refused

THEME = "ppt/theme/theme1.xml"


def red(data):
    return replaced(data, THEME, "4F81BD", "CC0000")


def bring(deck, data, **fields):
    return {"op": "import_slides", "file": beside(deck, "source.pptx", data), **fields}


def test_a_matching_master_is_reused(load):
    deck = load(numbered(2))
    deck.apply(bring(deck, build.sample_deck(), slides=[3, 1], before="s2"))
    assert titles(deck) == ["1", "Revenue", "Results this quarter", "2"]
    assert (len(parts(deck, "slideMasters")), len(parts(deck, "slideLayouts"))) == (1, 11)


def test_another_design_comes_once_with_the_layouts_that_are_used(load):
    deck = load(numbered(1))
    for number in (1, 2, 3):
        deck.apply(bring(deck, red(build.sample_deck()), slides=[number], look="source", after="s1"))
    assert (len(parts(deck, "slideMasters")), len(parts(deck, "slideLayouts"))) == (2, 13)
    assert [column(deck, "colors", at, view="theme")[0]["accent1"] for at in ("s1", "s2")] == [
        "4F81BD",
        "CC0000",
    ]


def test_slides_can_take_this_decks_look(load):
    deck = load(numbered(1))
    deck.apply(bring(deck, red(build.sample_deck()), look="destination"))
    assert column(deck, "layout") == ["Title and Content"] * 2 + ["Title Only"] * 2
    assert not any(b"CC0000" in data for data in deck.members.values())


def test_a_slides_own_background_gives_way_only_to_this_decks_look(load):
    source = changed(numbered(1), lambda presentation: presentation.slides[0].background.fill.solid())
    deck = load(numbered(1))
    deck.apply(bring(deck, source), bring(deck, source, look="destination"))
    assert [len(slide._element.xpath("//p:bg")) for slide in opened(deck.data).slides] == [0, 1, 0]


def test_text_that_this_decks_look_enlarges_still_fits(load):
    source = build.deck(build.ap("The year was a good one for all of our ferries. " * 22))
    source = replaced(source, "ppt/slideMasters/slideMaster1.xml", 'sz="3200"', 'sz="1200"')
    deck = load(numbered(1))
    assert "overflow" not in str(deck.apply(bring(deck, source, look="destination")).get("warnings"))
    (scale,) = opened(deck.data).slides[1]._element.xpath("//a:normAutofit/@fontScale")
    assert 12 / 32 < int(scale) / 100_000 < 1


def test_a_chart_of_office_2007_gains_no_tick_marks_or_zeros(load):
    members = build.unzipped(build.sample_deck())
    members["docProps/app.xml"] = re.sub(
        rb"(<AppVersion>)[^<]*", rb"\g<1>12.0000", members["docProps/app.xml"]
    )
    for name in (name for name in members if name.startswith("ppt/charts/chart")):
        members[name] = re.sub(rb"<c:(m..orTickMark|dispBlanksAs)[^>]*/>", b"", members[name])
    deck = load(numbered(1))
    deck.apply(bring(deck, build.zipped(members)))
    (chart,) = parts(deck, "charts")
    stated = [
        deck.xpath(f"//c:{name}/@val", chart) for name in ("majorTickMark", "minorTickMark", "dispBlanksAs")
    ]
    assert stated == [["out"] * 2, ["none"] * 2, ["gap"]]


def test_this_decks_look_is_not_that_of_an_earlier_import(load):
    deck, source = load(numbered(2)), red(numbered(1))
    deck.apply(bring(deck, source), bring(deck, source, look="destination"))
    assert column(deck, "at", "s4", view="theme") == column(deck, "at", "s1", view="theme")


def test_another_size_is_scaled_and_centred_and_its_master_still_comes_once(load):
    def halve(presentation):
        presentation.slide_width, presentation.slide_height = Inches(7), Inches(3.75)

    deck = load(changed(numbered(1), halve))
    for _ in range(2):
        deck.apply(bring(deck, build.sample_deck(), slides=[2]))
    _, table, picture, box = opened(deck.data).slides[2].shapes
    assert (picture.left, picture.top, picture.width) == (Inches(5), Inches(1), Inches(0.5))
    assert table.table.columns[0].width == Inches(1)
    assert box._element.xpath(".//a:lstStyle/a:lvl1pPr/a:defRPr/@sz") == ["900"]
    assert (len(parts(deck, "slideMasters")), len(parts(deck, "media"))) == (2, 1)


def test_a_text_box_keeps_the_size_that_its_presentation_gave_it(load):
    deck = load(numbered(1))
    deck.apply(bring(deck, replaced(build.sample_deck(), PRESENTATION, 'sz="1800"', 'sz="1400"'), slides=[2]))
    assert opened(deck.data).slides[1].shapes[3]._element.xpath(".//a:defRPr/@sz") == ["1400"]


def test_links_lead_to_the_copies_and_never_drag_a_slide_along(load):
    def link(presentation):
        first, second, third = presentation.slides
        first.shapes[0].click_action.target_slide = second
        first.shapes[1].click_action.target_slide = third

    deck = load(numbered(1))
    receipt = deck.apply(bring(deck, changed(numbered(3), link), slides=[1, 2]))
    _, first, second = opened(deck.data).slides
    assert [shape.click_action.target_slide for shape in first.shapes] == [second, None]
    assert not any(b"Body 3" in data for data in deck.members.values())
    assert any("not imported" in warning for warning in receipt["warnings"])


def test_a_tables_style_comes_along(load):
    style = '<a:tblStyle styleId="{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}" styleName="House"/>'
    source = replaced(build.sample_deck(), "ppt/tableStyles.xml", '}"/>', f'}}">{style}</a:tblStyleLst>')
    deck = load(numbered(1))
    deck.apply(bring(deck, source), bring(deck, source))
    assert deck.xpath("//a:tblStyle/@styleName", "ppt/tableStyles.xml") == ["House"]


def test_risks_that_come_along_are_named(load):
    links = "ppt/slides/_rels/slide2.xml.rels"
    remote = 'https://example.com/logo.png" TargetMode="External'
    deck = load(numbered(1))
    receipt = deck.apply(bring(deck, replaced(build.sample_deck(), links, "../media/image1.png", remote)))
    assert any("remote_media" in warning for warning in receipt["warnings"])


@pytest.mark.parametrize(
    ("data", "fields", "code", "words"),
    [
        (numbered(2), {"slides": [3]}, "TARGET_NOT_FOUND", "has 2 slides"),
        (numbered(2), {"slides": [1, 1]}, "INVALID_REQUEST", "twice"),
        (build.sample_word(), {}, "UNSUPPORTED_FILE", "source.pptx"),
        (b"words", {}, "UNSUPPORTED_FILE", "source.pptx"),
    ],
    ids=["past the end", "twice", "Word", "text"],
)
def test_a_wrong_source_is_named(load, data, fields, code, words):
    deck = load(numbered(1))
    with refused(code, words):
        deck.apply(bring(deck, data, **fields))


@pytest.mark.corpus
def test_strict_and_transitional_decks_take_each_others_spelling(load):
    strict = corpus.FOLDER / "pptx/clippit-StrictPresentation.pptx"
    deck = load(strict)
    changed_parts = deck.apply(bring(deck, red(build.sample_deck())))["changed_parts"]
    written = b"".join(
        deck.members[part] for part in changed_parts if part in deck.members and part[-4:] == ".xml"
    )
    assert b"openxmlformats.org/drawingml/2006/main" not in written and b'<a:tint val="50%"' in written
    deck = load(numbered(1))
    deck.apply(bring(deck, strict.read_bytes()))
    assert not any(
        b"purl.oclc.org" in data or b'%"' in data for n, data in deck.members.items() if n[-4:] == ".xml"
    )


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(4, "pptx"), ids=lambda path: path.name)
def test_every_real_slide_can_be_imported_duplicated_and_deleted(load, path):
    """The verifier refuses a patch that adds an integrity fault."""
    deck, other = load(path, allow_risks=["signature", "protection"]), load(numbered(1))
    if before := titles(deck):
        other.apply(bring(other, path.read_bytes()))
        assert titles(other)[1:] == before
        every = f"s1..s{len(before)}"
        deck.apply({"op": "duplicate_slide", "target": every}, {"op": "delete_slide", "target": every})
    assert titles(deck) == before


@pytest.mark.office
def test_an_imported_slide_looks_as_it_did(load):
    def picture(driver, at):
        return Image.open(driver.document.render(at, dpi=40)["images"][0]).convert("RGB")

    source, deck = load(red(build.sample_deck())), load(build.sample_deck())
    deck.apply(bring(deck, source.data, slides=[3]))
    apart = [
        sum(ImageStat.Stat(ImageChops.difference(picture(source, "s3"), picture(deck, at))).mean)
        for at in ("s4", "s3")
    ]
    assert apart[0] == 0 < apart[1]


def font_file(name, subset=False):
    return bytes(12) + bytes([4 + subset, 0, 0, 0]) + name.encode()


def in_font(name):
    return build.deck(build.ap(f'<a:r><a:rPr><a:latin typeface="{name}"/></a:rPr><a:t>Words</a:t></a:r>'))


def embedding(data, fonts):
    """`fonts` has a file for each face of each font."""
    entries, links, files = "", "", {}
    for name, faces in fonts.items():
        entries += f'<p:embeddedFont><p:font typeface="{name}"/>'
        for face, file in faces.items():
            files[f"ppt/fonts/{name}{face}.fntdata"] = file
            entries += f'<p:{face} r:id="{name}{face}"/>'
            links += f'<Relationship Id="{name}{face}" Type="{build.OFFICE}/font" Target="fonts/{name}{face}.fntdata"/>'
        entries += "</p:embeddedFont>"
    listed = f"<p:embeddedFontLst>{entries}</p:embeddedFontLst>"
    data = replaced(data, PRESENTATION, "<p:defaultTextStyle>", listed + "<p:defaultTextStyle>")
    data = replaced(data, "ppt/_rels/presentation.xml.rels", "</Relationships>", links + "</Relationships>")
    type_ = '<Default Extension="fntdata" ContentType="application/x-fontdata"/>'
    data = replaced(data, "[Content_Types].xml", "</Types>", type_ + "</Types>")
    return build.zipped(build.unzipped(data) | files)


def embedded(deck):
    part = opened(deck.data).part
    return [
        (
            entry[0].get("typeface"),
            [(etree.QName(e).localname, part.related_part(*e.values()).blob) for e in entry[1:]],
        )
        for entry in deck.xpath("/*[@embedTrueTypeFonts=1]//p:embeddedFont")
    ]


@pytest.mark.parametrize("look", ["source", "destination"])
@pytest.mark.parametrize("subset", [False, True])
def test_the_embedded_fonts_that_the_slides_use_come_once(load, look, subset):
    faces = {face: font_file(face, subset) for face in ("regular", "bold")}
    source = embedding(in_font("LATO"), {"Unused": {"regular": font_file("unused")}, "Lato": faces})
    deck = load(numbered(1))
    for _ in range(2):
        assert "font" not in str(deck.apply(bring(deck, source, look=look)).get("warnings"))
    assert (embedded(deck), len(parts(deck, "fonts"))) == ([("Lato", list(faces.items()))], 2)


def test_a_font_that_the_deck_embeds_gains_only_the_faces_that_it_lacks(load):
    deck = load(embedding(in_font("Lato"), {"Lato": {"bold": font_file("ours")}}))
    deck.apply(
        bring(deck, embedding(in_font("Lato"), {"Lato": {f: font_file(f) for f in ("regular", "bold")}}))
    )
    assert embedded(deck) == [("Lato", [("regular", font_file("regular")), ("bold", font_file("ours"))])]


def test_a_subset_does_not_take_over_the_decks_own_text(load):
    deck = load(in_font("Lato"))
    receipt = deck.apply(
        bring(deck, embedding(in_font("Lato"), {"Lato": {"regular": font_file("few", True)}}))
    )
    assert (parts(deck, "fonts"), '"Lato"' in " ".join(receipt["warnings"])) == ([], True)


@pytest.mark.parametrize("op", ["import_slides", "apply_template"])
def test_a_themes_embedded_font_comes_with_the_theme(load, op):
    source = embedding(
        replaced(numbered(1), THEME, '"Calibri"', '"Lato"'), {"Lato": {"regular": font_file("all")}}
    )
    deck = load(numbered(1))
    deck.apply(bring(deck, source) | {"op": op})
    assert embedded(deck) == [("Lato", [("regular", font_file("all"))])]


def test_a_slide_that_is_accepted_alone_keeps_its_font(load):
    deck, source = load(numbered(1)), embedding(in_font("Lato"), {"Lato": {"regular": font_file("all")}})
    deck.apply({"op": "replace_text", "find": "Body", "replace": "Text"}, bring(deck, source))
    answer = deck.document.diff(fields=["id", "change"])
    deck.document.accept(
        answer["review_token"], only=[row[1] for row in answer["rows"] if row[2] == "added"][:1]
    )
    deck = load(deck.document.data)
    assert (deck.texts("s1/sh3"), embedded(deck)) == (["Body 1"], [("Lato", [("regular", font_file("all"))])])
