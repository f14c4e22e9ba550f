import io
from pathlib import Path

import pytest
from lxml import etree
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Emu

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.package import Package
from docpatch.render import pdf
from docpatch.render.applications import libreoffice
from docpatch.render.applications.libreoffice import LibreOffice
from docpatch.render.deck import Deck, SlidePage
from support.rendering import deck_of, members, model_of, page_texts, red_pixels, red_png, render, saved

pytestmark = [pytest.mark.office, pytest.mark.usefixtures("warm")]

NUMBER = """<p:sp><p:nvSpPr><p:cNvPr id="77" name="Number"/><p:cNvSpPr/><p:nvPr>{}</p:nvPr></p:nvSpPr>
<p:spPr>{}</p:spPr><p:txBody><a:bodyPr/><a:lstStyle/><a:p>
<a:fld id="{{C1FF6DA9-008F-8B48-92A6-B652298478BF}}" type="slidenum"><a:rPr lang="en-US"/><a:t>9</a:t></a:fld>
</a:p></p:txBody></p:sp>"""
FRAME = '<a:xfrm><a:off x="0" y="5000000"/><a:ext cx="900000" cy="400000"/></a:xfrm>'


def px(*lengths):
    return [Emu(length * 9525) for length in lengths]


def red_box(shapes, *box):
    shape = shapes.add_shape(1, *px(*box))
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor(255, 0, 0)
    shape.line.fill.background()
    xml.remove(shape.element.find("{*}style"))  # It has a shadow.
    return shape


def size(path):
    with Image.open(path) as image:
        return image.size


def test_picture_and_patch_coordinates_agree():
    deck = deck_of("One")
    deck.slide_width, deck.slide_height = px(1280, 720)
    red_box(deck.slides[0].shapes, 1000, 600, 200, 100)
    answer = render(deck)
    with Image.open(answer["images"][0]) as image:
        assert (answer["at"], image.size) == (["s1"], (1280, 720))
        assert image.getpixel((1001, 601)) == image.getpixel((1198, 698)) == (255, 0, 0)
        assert image.getpixel((998, 598)) == image.getpixel((1201, 701)) == (255, 255, 255)
    assert size(render(deck, dpi=48)["images"][0]) == (640, 360)


@pytest.mark.parametrize("owner", ["placeholder", "slide", "layout", "master"])
def test_slide_numbers_stay_right_in_a_cut_down_deck(owner):
    deck = deck_of("A", "B", "C", "D")
    deck.element.set("firstSlideNum", "11")
    mark = '<p:ph type="sldNum" sz="quarter" idx="12"/>'
    markup = NUMBER.format(mark, "") if owner == "placeholder" else NUMBER.format("", FRAME)
    holders = {"layout": [deck.slide_layouts[5]], "master": [deck.slide_master]}.get(owner, deck.slides)
    for holder in holders:
        holder.shapes._spTree.insert(2, etree.fromstring(etree.tostring(xml.fragment(markup))))
    texts = page_texts(pdf.to_pdf(model_of(deck), "s3..s4", (), LibreOffice()))
    assert [sorted(text.split()) for text in texts] == [["13", "C"], ["14", "D"]]


def test_hidden_slides_render_but_stay_out_of_a_whole_pdf():
    deck = deck_of("Shown", "Hidden")
    deck.slides[1].element.set("show", "0")
    red_box(deck.slides[1].shapes, 10, 300, 50, 50)
    answer = render(deck, "s2")
    assert answer["hidden"] == ["s2"] and red_pixels(answer["images"][0]) > 2000
    assert page_texts(pdf.to_pdf(model_of(deck), None, (), LibreOffice())) == ["Shown"]
    assert page_texts(pdf.to_pdf(model_of(deck), "s2", (), LibreOffice())) == ["Hidden"]


def test_a_shape_is_drawn_without_what_covers_it():
    deck = deck_of("One")
    group = deck.slides[0].shapes.add_group_shape()
    shape = red_box(group.shapes, 100, 300, 200, 100)
    group.shapes.add_shape(1, *px(50, 250, 400, 200))
    answer = render(deck, f"s1/sh{shape.shape_id}")
    (image,) = answer["images"]
    assert size(image) == pytest.approx((200, 100), abs=2) and red_pixels(image) > 19_000
    assert answer["origins"][answer["at"][0]] == pytest.approx([100, 300], abs=1)


def test_a_shape_is_shown_with_the_text_that_runs_out_of_it():
    deck = deck_of("One")
    box = deck.slides[0].shapes.add_textbox(*px(100, 300, 200, 30))
    box.text_frame.text = "a\nb\nc\nd\ne\nf"
    box.text_frame.auto_size = MSO_AUTO_SIZE.NONE
    assert size(render(deck, f"s1/sh{box.shape_id}")["images"][0])[1] > 120


def test_two_shapes_with_one_id_each_get_a_picture():
    deck = deck_of("One")
    for name, width in (("Narrow", 50), ("Wide", 300)):
        shape = red_box(deck.slides[0].shapes, 10, 300, width, 50)
        shape.name, shape.element[0][0].attrib["id"] = name, "9"
    images = render(deck, "s1/name:Narrow", "s1/name:Wide")["images"]
    assert [size(image)[0] for image in images] == pytest.approx([50, 300], abs=2)


def test_a_jump_to_a_slide_left_out_does_not_stop_the_application():
    deck = deck_of("A", "B", "C", "D")
    red_box(deck.slides[2].shapes, 10, 300, 50, 50).click_action.target_slide = deck.slides[3]
    assert red_pixels(render(deck, "s3")["images"][0]) > 2000


def test_changed_gives_edited_new_and_moved_slides_only():
    before = saved(deck_of("A", "B", "C", "D", "E", "F"))
    after = deck_of("A", "B!", "C", "D", "E", "F", "G")
    after.slides[3].notes_slide.notes_text_frame.text = "Not on the slide"
    order = after.slides._sldIdLst
    order.insert(0, order[5])
    order.remove(order[3])
    answer = render(after, baseline=before)
    assert (answer["at"], answer["removed"]) == (["s1", "s3", "s6"], ["s3"])
    assert render(before, baseline=before)["images"] == []


def test_a_change_to_the_master_changes_its_slides():
    after = deck_of("A", "B")
    after.slide_master.background.fill.solid()
    after.slide_master.background.fill.fore_color.rgb = RGBColor(255, 0, 0)
    answer = render(after, baseline=deck_of("A", "B"))
    assert answer["at"] == ["s1", "s2"] and red_pixels(answer["images"][1]) > 600_000


def test_an_untouched_slide_needs_no_application_after_an_edit_elsewhere(monkeypatch):
    first = render(deck_of("Kept", "Before"), "s1")
    monkeypatch.setenv("DOCPATCH_SOFFICE", "no-such-program")
    assert render(deck_of("Kept", "After"), "s1") == first
    with pytest.raises(DocpatchError, match=r"RENDERER_UNAVAILABLE.*Install LibreOffice"):
        render(deck_of("Kept", "After"), "s2")


def test_a_cut_down_copy_holds_nothing_of_other_slides():
    source = deck_of("First", "Second")
    source.slides[0].shapes.add_picture(io.BytesIO(red_png()), 0, 0)
    deck = Deck(Package(saved(source)))
    copy = members(deck.copy([SlidePage(deck.slides[1])]))
    assert sum("slideLayouts/slideLayout" in name for name in copy) == 1
    assert not any(b"First" in data or name.endswith(".png") for name, data in copy.items())


def test_a_long_job_reports_progress_and_fills_sheets(caplog):
    caplog.set_level("INFO", "docpatch")
    answer = render(deck_of(*(f"Secret {n}" for n in range(26))), sheet=True, dpi=24)
    assert [len(at.split()) for at in answer["at"]] == [20, 6] and max(size(answer["images"][0])) <= 1600
    assert "Rendered 25 of 26 slides" in caplog.messages and "Secret" not in caplog.text


def test_out_is_never_overwritten_unasked(tmp_path):
    deck, out = deck_of("A", "B"), tmp_path / "new" / "folder"
    assert render(deck, "s2", out=out)["images"] == [str(out.resolve() / "s2.png")]
    with pytest.raises(DocpatchError, match="OUTPUT_EXISTS"):
        render(deck, out=out)
    assert [path.name for path in out.iterdir()] == ["s2.png"]
    assert all(Path(image).is_file() for image in render(deck, out=out, overwrite=True)["images"])


@pytest.mark.parametrize(
    ("target", "dpi", "code"),
    [
        ("s9", 96, "TARGET_NOT_FOUND"),
        ("layout1", 96, "INVALID_REQUEST"),
        ("s1", 0, "INVALID_REQUEST"),
        ("s1", 1200, "LIMIT_EXCEEDED"),
    ],
)
def test_bad_requests_are_named(target, dpi, code):
    with pytest.raises(DocpatchError, match=code):
        render(deck_of("A"), target, dpi=dpi)


def test_reopen_passes_a_sound_deck_and_fails_what_the_application_cannot_read():
    package = Package(saved(deck_of("A", "B")), editable=True)
    pdf.reopen([package], (), LibreOffice())
    package.write("ppt/slides/slide2.xml", b"<p:sld")
    with pytest.raises(DocpatchError, match=r"RENDER_FAILED.*slide2.xml"):
        pdf.reopen([package], (), LibreOffice())
    with pytest.raises(DocpatchError, match="RENDER_FAILED"):
        libreoffice.to_pdf([b"Not a deck"], "slides")
