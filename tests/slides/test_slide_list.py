import io

import pytest

from slides.decks import (
    FIRST,
    PRESENTATION,
    beside,
    changed,
    column,
    markup,
    numbered,
    opened,
    parts,
    replaced,
    titles,
)
from support import build
from support.driver import refused


def test_new_slides_keep_patch_order_and_addresses_do_not_shift(load):
    deck = load(numbered(2))
    deck.apply(
        {"op": "add_slide", "after": "s1", "title": "a"},
        {"op": "add_slide", "after": "s1", "title": "b"},
        {"op": "add_slide", "before": "s2", "title": "c", "result": "c"},
        {"op": "duplicate_slide", "target": "$c", "before": "s1"},
        {"op": "duplicate_slide", "target": "s1..s1", "after": "s2"},
        {"op": "add_slide", "title": "d"},
    )
    assert titles(deck) == ["c", "1", "a", "b", "c", "2", "1", "d"]


def test_a_new_slide_fills_the_real_placeholders_of_its_layout(load):
    deck = load(numbered(1))
    deck.apply(
        {"op": "add_slide", "layout": "title slide", "title": "Plan", "subtitle": "2026"},
        {"op": "add_slide", "layout": "layout1", "body": "Under the title"},
        {"op": "add_slide", "body": ["One", {"text": "Two", "level": 1}], "result": "new"},
        {"op": "replace_shape_text", "target": "$new/title", "text": "Late"},
    )
    cover, second, bullets = list(opened(deck.data).slides)[1:]
    assert [shape.text for shape in cover.placeholders] == ["Plan", "2026"]
    assert second.placeholders[1].text == "Under the title"
    assert (bullets.slide_layout.name, bullets.shapes.title.text) == ("Title and Content", "Late")
    assert [p.level for p in bullets.placeholders[1].text_frame.paragraphs] == [0, 1]


def test_the_default_layout_is_not_a_divider_with_the_same_placeholders(load):
    def disguise(presentation):
        listed = presentation.slide_master.element.sldLayoutIdLst
        for layout in presentation.slide_layouts:
            layout.element.attrib.pop("type")
        listed.insert(0, listed[2])

    deck = load(changed(build.deck(), disguise))
    deck.apply({"op": "add_slide"})
    assert column(deck, "layout") == ["Title and Content"]


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"layout": "Two Contnet"}, "TARGET_NOT_FOUND", "Two Content"),
        ({"layout": "Blank", "title": "Lost"}, "INVALID_REQUEST", 'no placeholder for "title"'),
        ({"after": "s1", "before": "s1"}, "INVALID_REQUEST", "not both"),
        ({"target": "s1"}, "INVALID_REQUEST", '"after"'),
    ],
)
def test_a_new_slide_is_refused_rather_than_guessed(load, fields, code, words):
    with refused(code, words):
        load(numbered(1)).apply({"op": "add_slide", **fields})


def test_ids_counted_down_from_the_top_stay_and_the_new_one_is_in_range(load):
    deck = load(replaced(numbered(2), PRESENTATION, 'id="257"', 'id="2147483647"'))
    deck.apply({"op": "add_slide"})
    assert deck.xpath("//p:sldId/@id", PRESENTATION) == ["256", "2147483647", "257"]


def test_a_new_slide_does_not_take_the_identity_of_one_just_deleted(load):
    deck = load(numbered(2))
    deck.apply({"op": "delete_slide", "target": "s2"}, {"op": "add_slide"})
    assert deck.xpath("//p:sldId/@id", PRESENTATION) == ["256", "258"]


def test_a_copy_owns_its_chart_workbook_and_notes_and_shares_pictures(load):
    deck = load(build.sample_deck())
    deck.apply(
        {"op": "duplicate_slide", "target": "s1..s3"},
        {"op": "set_notes", "target": "s1/notes", "text": "Only the original"},
    )
    folders = ("charts", "embeddings", "notesSlides", "media")
    assert [len(parts(deck, folder)) for folder in folders] == [2, 2, 2, 1]
    assert column(deck, "text", view="notes") == ["Only the original", "Speak slowly here"]


def test_a_copy_takes_the_edits_made_before_it(load):
    deck = load(numbered(1))
    edit = {"op": "replace_shape_text", "target": "s1/title", "text": "New"}
    deck.apply(edit, {"op": "duplicate_slide", "target": "s1"})
    assert titles(deck) == ["New", "New"]


def test_sections_follow_slides_that_are_added_moved_and_deleted(load):
    deck = load(numbered(4))
    deck.apply(
        {"op": "set_sections", "sections": [{"name": "B", "start": "s3"}, {"name": "A", "start": "s1"}]}
    )
    deck.apply(
        {"op": "add_slide", "before": "s3", "title": "new"},
        {"op": "move_slide", "target": "s1..s2", "after": "s4"},
        {"op": "move_slide", "target": "s2", "before": "s1"},
        {"op": "delete_slide", "target": "s3"},
    )
    assert (titles(deck), column(deck, "section")) == (["new", "4", "2", "1"], ["B"] * 4)
    deck.apply({"op": "set_sections", "sections": []})
    assert b"section" not in deck.members[PRESENTATION]


def test_a_slide_cannot_move_beside_itself(load):
    with refused("INVALID_REQUEST", "not being moved"):
        load(numbered(3)).apply({"op": "move_slide", "target": "s1..s3", "after": "s2"})


def test_a_deleted_slide_leaves_nothing(load):
    def entangle(presentation):
        first, second, _ = presentation.slides
        second.shapes[0].click_action.target_slide = first
        id_ = second.part.relate_to(first.part, f"{build.OFFICE}/slide")
        run = second.shapes.title.text_frame.paragraphs[0].runs[0]._r.get_or_add_rPr()
        run.append(markup(f'<a:hlinkMouseOver r:id="{id_}" action="ppaction://hlinksldjump"/>'))
        entry = f'<p:sldLst><p:sld r:id="{presentation.element.sldIdLst[0].rId}"/></p:sldLst>'
        shows = markup(f'<p:custShowLst><p:custShow name="Short" id="0">{entry}</p:custShow></p:custShowLst>')
        presentation.element.find("{*}notesSz").addnext(shows)

    data = changed(build.sample_deck(), entangle)
    data = replaced(data, "docProps/app.xml", "Office Theme", "Results this quarter")
    data = replaced(data, "ppt/viewProps.xml", "<p:gridSpacing", OUTLINE_VIEW + "<p:gridSpacing")
    deck = load(build.zipped({**build.unzipped(data), "ppt/_rels/viewProps.xml.rels": OUTLINE_LINKS}))
    receipt = deck.apply(
        {"op": "replace_text", "target": "s2/title", "find": "Prices", "replace": "Fees"},
        {"op": "delete_slide", "target": "s1"},
        {"op": "delete_slide", "target": "s3"},
    )
    everything = b"".join([*deck.members.values(), *map(str.encode, deck.members)])
    for trace in (
        "Results this",
        "Speak slowly",
        "thumbnail",
        "hlinksldjump",
        "<p:sld r:id",
        "charts/",
        ".xlsx",
    ):
        assert trace.encode() not in everything
    assert titles(deck) == ["Fees"]
    assert any("link to a deleted slide" in warning for warning in receipt["warnings"])


OUTLINE_VIEW = '<p:outlineViewPr><p:sldLst><p:sld r:id="rId1"/></p:sldLst></p:outlineViewPr>'
OUTLINE_LINKS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{build.OFFICE}/slide" Target="slides/slide1.xml"/></Relationships>'
)


def test_the_thumbnail_lasts_as_long_as_its_slide_is_first(load):
    deck = load(numbered(3))
    deck.apply({"op": "delete_slide", "target": "s2"})
    assert "docProps/thumbnail.jpeg" in deck.members
    deck.apply({"op": "move_slide", "target": "s1", "after": "s2"})
    assert "docProps/thumbnail.jpeg" not in deck.members


def test_a_zoom_goes_with_the_slide_that_it_shows(load):
    zoom = markup(
        '<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="9" name="Zoom"/><p:cNvGraphicFramePr/><p:nvPr/>'
        '</p:nvGraphicFramePr><a:graphic><a:graphicData uri="urn:zoom/slidezoom">'
        '<z:sldZmObj xmlns:z="urn:zoom" sldId="257"/></a:graphicData></a:graphic></p:graphicFrame>'
    )

    def add(presentation):
        presentation.slides[0].shapes._spTree.append(zoom)
        presentation.slides[0].part.relate_to(presentation.slides[1].part, f"{build.OFFICE}/slide")

    deck = load(changed(numbered(2), add))
    deck.apply({"op": "delete_slide", "target": "s2"})
    assert b"Zoom" not in deck.members[FIRST]


def test_a_summary_zoom_keeps_no_picture_of_a_deleted_slide(load):
    secret, other = build.png(color="red"), build.png(color="green")

    def add(presentation):
        host, tiles, pictures = presentation.slides[0], "", ""
        for number, data in ((1, secret), (2, other)):
            blip = f'<a:blip r:embed="{host.part.get_or_add_image_part(io.BytesIO(data))[1]}"/>'
            link = host.part.relate_to(presentation.slides[number].part, f"{build.OFFICE}/slide")
            tiles += f"<z:summaryZmObj><z:zmPr><z:blipFill>{blip}</z:blipFill></z:zmPr></z:summaryZmObj>"
            pictures += (
                f'<p:pic><p:nvPicPr><p:cNvPr id="1{number}" name="Tile"><a:hlinkClick r:id="{link}"/></p:cNvPr>'
                f"<p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill>{blip}</p:blipFill><p:spPr/></p:pic>"
            )
        host.shapes._spTree.append(
            markup(
                '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
                'xmlns:z="urn:zoom"><mc:Choice Requires="z"><p:graphicFrame><p:nvGraphicFramePr>'
                '<p:cNvPr id="9" name="Zoom"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><a:graphic>'
                f'<a:graphicData uri="urn:zoom/summaryzoom"><z:summaryZm>{tiles}</z:summaryZm></a:graphicData>'
                "</a:graphic></p:graphicFrame></mc:Choice><mc:Fallback><p:grpSp><p:nvGrpSpPr>"
                '<p:cNvPr id="9" name="Zoom"/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
                f"{pictures}</p:grpSp></mc:Fallback></mc:AlternateContent>"
            )
        )

    deck = load(changed(numbered(3), add))
    deck.apply({"op": "delete_slide", "target": "s2"})
    assert (secret in deck.members.values(), other in deck.members.values()) == (False, True)
    assert len(deck.xpath("//a:blip[@r:embed]", FIRST)) == 4


def test_the_first_notes_bring_a_listed_master_with_its_own_theme(load):
    deck = load(numbered(2))
    deck.apply(*({"op": "set_notes", "target": at, "text": "Hello"} for at in ("s1", "s2")))
    assert len(deck.xpath("//p:notesMasterId", PRESENTATION)) == 1
    assert (len(parts(deck, "notesMasters")), len(parts(deck, "theme"))) == (1, 2)
    assert opened(deck.data).slides[1].notes_slide.notes_text_frame.text == "Hello"
    deck.apply({"op": "set_notes", "target": "s1", "text": ""})
    assert len(deck.rows("notes")) == 1


def test_notes_can_be_added_and_then_named_by_the_address_that_was_read(load):
    deck = load(numbered(1))
    deck.apply(*({"op": "set_notes", "target": "s1/notes", "text": text} for text in ("First", "Second")))
    assert deck.texts("s1/notes") == ["Second"]


def test_adding_importing_and_deleting_in_one_patch(load):
    deck = load(numbered(3))
    beside(deck, "last-quarter.pptx", build.sample_deck())
    deck.apply(
        {
            "op": "add_slide",
            "after": "s1",
            "title": "Outlook",
            "result": "outlook",
            "body": ["Hire", {"text": "Two engineers", "level": 1}, "Open in Asia"],
            "notes": "Keep it short.",
        },
        {"op": "add_animation", "target": "$outlook/body", "effect": "fade", "paragraphs": "all"},
        {"op": "import_slides", "file": {"path": "last-quarter.pptx"}, "slides": [3], "before": "s3"},
        {"op": "delete_slide", "target": "s2"},
        {"op": "set_footer", "text": "Confidential", "slide_number": True},
        {"op": "set_theme", "colors": {"accent1": "1F4E79"}},
    )
    assert titles(deck) == ["1", "Outlook", "Revenue", "3"]
    assert column(deck, "holds")[1:3] == ["3 animations, notes", "chart"]


def test_the_files_title_goes_with_the_last_slide_that_has_it(load):
    deck = load(numbered(2))
    deck.apply({"op": "set_properties", "title": "Title 1"}, {"op": "duplicate_slide", "target": "s1"})
    for title in ("Title 1", ""):
        deck.apply({"op": "delete_slide", "target": "s1"})
        assert opened(deck.data).core_properties.title == title
