import io
import re

import docx
import pptx
import pytest

from support import build, oracle
from support.driver import refused

NEW = build.png(300, 100, "red")
FILE = {"path": "new.png"}
TRACK = {"author": "Legal"}
VML = (
    '<w:r><w:t>Before</w:t><w:pict><v:shape id="s" alt="Old" style="{}width:60pt;height:30pt">'
    '<v:imagedata r:id="img" cropleft="16384f"/></v:shape></w:pict><w:t>After</w:t></w:r>'
)


@pytest.fixture(autouse=True)
def new_file(tmp_path):
    (tmp_path / "new.png").write_bytes(NEW)


@pytest.fixture(params=["word", "slides"])
def subject(request, load):
    """A file with one picture of 96 by 48 pixels, its address, and a place for another."""
    if request.param == "slides":
        return load(build.sample_deck()), "s2/sh4", "s3"
    document = docx.Document()
    document.add_picture(io.BytesIO(build.png()), 914400)
    return load(build.saved(document)), "img1", "p1"


def vml_document(style=""):
    link = f'<Relationship Id="img" Type="{build.OFFICE}/image" Target="media/a.png"/>'
    members = build.unzipped(
        build.word(build.p(VML.format(style)), links=link, members={"word/media/a.png": build.png()})
    )
    png = b'<Default Extension="png" ContentType="image/png"/><Override'
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(b"<Override", png, 1)
    return build.zipped(members)


def size(driver, *at):
    row = driver.rows("images", *at)[-1]
    return row["width"], row["height"]


def media(driver):
    return [data for name, data in driver.members.items() if "/media/" in name]


@pytest.mark.parametrize(
    ("fields", "wanted", "crop"),
    [
        ({}, (300, 100), None),
        ({"height": 20}, (60, 20), None),
        ({"width": 90, "height": 90, "fit": "contain"}, (90, 30), None),
        ({"width": 150, "height": 100, "fit": "cover"}, (150, 100), {"left": 0.25, "right": 0.25}),
        ({"width": 90, "height": 90, "fit": "stretch", "x": 5, "y": 6}, (90, 90), None),
    ],
)
def test_a_new_picture_keeps_its_aspect_unless_told(subject, fields, wanted, crop):
    driver, _, place = subject
    driver.apply({"op": "add_image", "target": place, "file": FILE, "alt": "New", **fields})
    (row,) = [row for row in driver.rows("images") if row["alt"] == "New"]
    assert ((row["width"], row["height"]), row["crop"] or None) == (wanted, crop)


@pytest.mark.parametrize(
    ("fit", "wanted"), [(None, (96, 32)), ("contain", (96, 32)), ("cover", (96, 48)), ("stretch", (96, 48))]
)
def test_a_replaced_picture_leaves_the_file_with_its_crop(subject, fit, wanted):
    driver, at, _ = subject
    driver.apply(
        {"op": "format_image", "target": at, "crop": {"top": 0.5}, "width": 96, "height": 48, "opacity": 0.5}
    )
    driver.apply({"op": "replace_image", "target": at, "file": FILE, "fit": fit, "alt": "New"})
    (row,) = driver.rows("images")
    assert (media(driver), size(driver), row["effects"], row["alt"]) == (
        [NEW],
        wanted,
        {"opacity": 0.5},
        "New",
    )
    assert "top" not in (row["crop"] or {})


def test_alt_text_goes_with_the_picture_that_it_describes(subject):
    driver, at, _ = subject
    driver.apply({"op": "format_image", "target": at, "alt": "Our old office"})
    receipt = driver.apply({"op": "replace_image", "target": at, "file": FILE})
    assert "Our old office" in str(receipt["warnings"])
    assert not any(b"Our old office" in data for data in driver.members.values())


def test_a_shared_file_is_stored_once_and_replaced_for_one_picture_only(subject):
    driver, at, place = subject
    (driver.folder / "same.png").write_bytes(build.png())
    driver.apply({"op": "add_image", "target": place, "file": {"path": "same.png"}})
    assert media(driver) == [build.png()]
    driver.apply({"op": "replace_image", "target": at, "file": FILE})
    assert [driver.members[row["part"]] for row in driver.rows("images")] == [NEW, build.png()]


def test_a_crop_keeps_the_scale_and_clear_undoes_it(subject):
    driver, at, _ = subject
    crop = {"left": 0.25, "top": 0.125, "right": 0.25, "bottom": 0.125}
    driver.apply({"op": "format_image", "target": at, "crop": crop, "alt": "A"})
    assert (size(driver), driver.rows("images")[0]["crop"]) == ((48, 36), crop)
    with refused("INVALID_REQUEST", "leaves nothing"):
        driver.apply({"op": "format_image", "target": at, "crop": {"left": 0.75}})
    driver.apply({"op": "format_image", "target": at, "clear": ["crop", "alt"], "x": 7, "y": 8})
    assert (
        driver.rows("images", fields=["x", "y", "width", "height"])[0].items()
        >= {"x": 7, "y": 8, "width": 96}.items()
    )


def test_effects_read_back_as_sent(subject):
    driver, at, _ = subject
    for effects in (
        *({"recolor": name} for name in ("washout", "grayscale", "black_white")),
        {"duotone": "accent1", "brightness": 0.2, "contrast": -0.4, "opacity": 0.9},
    ):
        driver.apply({"op": "format_image", "target": at, **effects})
        assert driver.rows("images")[0]["effects"] == effects
    driver.apply({"op": "format_image", "target": at, "clear": ["recolor", *effects]})
    assert not driver.rows("images")[0]["effects"]


def test_a_deleted_picture_leaves_the_file(subject):
    driver, at, _ = subject
    driver.apply({"op": "delete_image", "target": at})
    assert (driver.rows("images"), media(driver)) == ([], [])


def test_the_vector_copy_goes_with_the_old_picture(load):
    members, part = build.unzipped(build.sample_deck()), "ppt/slides/slide2.xml"
    vector = '<s:svgBlip xmlns:s="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="rId2"/>'
    extended = f'r:embed="rId2"><a:extLst><a:ext uri="x">{vector}</a:ext></a:extLst></a:blip>'
    members[part] = members[part].replace(b'r:embed="rId2"/>', extended.encode())
    deck = load(build.zipped(members))
    assert b"svgBlip" in deck.members[part]
    deck.apply({"op": "replace_image", "target": "s2/sh4", "file": FILE})
    assert (b"svgBlip" in deck.members[part], media(deck)) == (False, [NEW])


@pytest.mark.parametrize(("layout", "target", "is_filled"), [(8, "s1/picture", True), (1, "s1", False)])
def test_an_empty_placeholder_is_taken_over(load, layout, target, is_filled):
    presentation = pptx.Presentation()
    presentation.slides.add_slide(presentation.slide_layouts[layout])
    deck = load(build.saved(presentation))
    before = deck.rows("shapes", "s1")
    deck.apply({"op": "add_image", "target": target, "file": FILE})
    after = deck.rows("shapes", "s1")
    assert (len(after), after[1]["kind"], after[1]["placeholder"]) == (
        len(before),
        "picture",
        before[1]["placeholder"],
    )
    assert (after[1]["width"], after[1]["height"] == before[1]["height"]) == (before[1]["width"], is_filled)


def test_a_word_picture_fits_its_column_or_cell_in_a_plain_paragraph(load, tmp_path):
    (tmp_path / "wide.png").write_bytes(build.png(3000, 1000))
    document = load(build.word(build.p("Scope", style="Titre1"), build.table(["", "b"]), build.p("End")))
    add = {"op": "add_image", "file": {"path": "wide.png"}}
    document.apply(add | {"target": "p1", "position": "before"}, add | {"target": "t1/r1/c1"})
    assert [row["width"] for row in document.rows("images")] == [624, 118.93]
    assert (len(document.xpath("//w:pStyle")), len(document.xpath("//w:tc/w:p"))) == (1, 2)


def test_positions_and_patch_order_in_word(load):
    exact = '<w:spacing w:line="200" w:lineRule="exact"/>'
    document = load(build.word(build.p("Text", properties=exact), header=build.p("Head")))
    add = {"op": "add_image", "target": "p1", "file": FILE}
    document.apply(
        add | {"position": "after", "alignment": "center"},
        {"op": "insert_paragraph_after", "target": "p1", "text": "Caption"},
        add | {"position": "start", "alignment": "left"},
        add | {"position": "end", "target": "header1", "alignment": "right"},
    )
    assert [row["in"].split("#")[0] for row in document.rows("images")] == ["p1", "p2", "header1/p1"]
    assert document.xpath("//w:p[w:r/w:drawing]/w:pPr/w:spacing/@w:lineRule") == ["atLeast"]
    ids = document.xpath("//wp:docPr/@id") + document.xpath("//wp:docPr/@id", "word/header.xml")
    assert len(set(ids)) == 3


def test_wrapping_reads_back_as_sent(load):
    document, wraps = (
        load(build.word(build.p("Text"))),
        ["square", "top_and_bottom", "behind", "in_front", "inline"],
    )
    document.apply(
        *({"op": "add_image", "target": "p1", "position": "end", "file": FILE, "wrap": w} for w in wraps)
    )
    assert [row["wrap"] or "inline" for row in document.rows("images")] == wraps
    turned = wraps[1:] + wraps[:1]
    document.apply(*({"op": "format_image", "target": f"img{n}", "wrap": w} for n, w in enumerate(turned, 1)))
    assert [row["wrap"] or "inline" for row in document.rows("images")] == turned


def test_a_vml_picture_is_edited_in_its_own_form(load):
    document = load(vml_document("position:absolute;"))
    assert (size(document), document.rows("images")[0]["crop"]) == ((80, 40), {"left": 0.25})
    document.apply({"op": "format_image", "target": "img1", "height": 20, "recolor": "washout", "x": 8})
    assert (size(document), document.rows("images")[0]["effects"]) == ((40, 20), {"recolor": "washout"})
    document.apply({"op": "replace_image", "target": "img1", "file": FILE})
    assert (media(document), document.xpath("//v:imagedata/@cropleft")) == ([NEW], [])
    document.apply({"op": "delete_image", "target": "img1"})
    assert (document.texts(), media(document)) == (["BeforeAfter"], [])


def test_tracked_edits_of_one_picture_make_one_deletion_and_one_insertion(load):
    document = load(vml_document())
    before = oracle.reading(document.xml())
    document.apply(
        {"op": "replace_image", "target": "img1", "file": FILE},
        {"op": "replace_text", "target": "p1", "find": "Before", "replace": "Ahead"},
        {"op": "format_image", "target": "img1", "width": 30},
        track=TRACK,
    )
    rows = document.rows("images")
    assert [(row["revision"], row["width"]) for row in rows] == [("deleted", 80), ("inserted", 30)]
    assert oracle.reading(oracle.resolved(document.xml(), accept=False)) == before
    with refused("UNSUPPORTED_OPERATION", "being tracked"):
        document.apply({"op": "delete_image", "target": "img1"})


def test_a_picture_in_a_text_box_is_in_both_copies_and_counted_once(load):
    document = load(build.word(build.p(build.text_box(build.p("Inside")))))
    document.apply({"op": "add_image", "target": "box1/p1", "file": FILE})
    assert (len(document.xpath("//a:blip")), len(document.rows("images"))) == (2, 1)
    document.apply({"op": "delete_image", "target": "img1"})
    assert media(document) == []


def test_a_picture_that_word_for_mac_stored_twice_is_replaced_in_both(load):
    members, part = build.unzipped(build.sample_word()), "word/document.xml"
    (fill,) = re.findall(r"(?s)<pic:blipFill>.*</pic:blipFill>", text := members[part].decode())
    both = (
        f'<mc:AlternateContent><mc:Choice Requires="mv">{fill}</mc:Choice><mc:Fallback>{fill}</mc:Fallback>'
    )
    members[part] = text.replace(fill, f"{both}</mc:AlternateContent>")
    document = load(build.zipped(members))
    document.apply({"op": "replace_image", "target": "img1", "file": FILE})
    assert (media(document), len(document.xpath("//a:blip"))) == ([NEW], 2)


def test_a_tracked_change_of_a_picture_whose_formatting_has_a_foreign_attribute(load):
    members = build.unzipped(build.sample_word())
    marked = b'<w:r><w:rPr xmlns:x="urn:x" x:note="1"><w:noProof/></w:rPr><w:drawing>'
    members["word/document.xml"] = members["word/document.xml"].replace(b"<w:r><w:drawing>", marked)
    document = load(build.zipped(members))
    document.apply({"op": "format_image", "target": "img1", "width": 30}, track=TRACK)
    assert len(document.xpath("//w:rPr[@x:note]/../w:drawing")) == 2
