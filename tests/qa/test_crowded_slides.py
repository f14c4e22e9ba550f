"""A receipt examines only what a patch can have changed on a slide, and must name what examining all of it does."""

import random

import pytest
from pptx.util import Pt

from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.qa import report
from docpatch.slides.measure.drawn_page import DrawnPage
from docpatch.slides.measure.reach import Reaches
from docpatch.verify import crowded_slides
from support.layout_faults import SENTENCE, box, deck, filled


def crowd(slide):
    """Shapes 3 to 7 are the ones that the patches touch."""
    box(slide, "Label", 40, 160, 200, 40)
    box(slide, SENTENCE * 2, 500, 420, 200, 20, anchor="b")  # Its text stands far above its box.
    filled(box(slide, "", 40, 300, 200, 60), "102040")
    box(slide, "White words", 40, 310, 200, 40, color="FFFFFF")
    box(slide, "Short", 300, 300, 150, 40, wrap="none")
    for number in range(45):
        box(slide, f"D{number}", 20 + number % 15 * 60, 560 + number // 15 * 40, 60, 40, size=12)


@pytest.fixture(scope="module")
def crowded():
    return deck(crowd)


def on(shape, op, **fields):
    return {"op": op, "target": f"s1/sh{shape}", **fields}


EDITS = {
    "words that stay clear": (on(3, "replace_text", find="Label", replace="Name"), set()),
    "words that reach strayed text": (
        on(7, "replace_text", find="Short", replace=SENTENCE),
        {"text_overlap", "text_overflow"},
    ),
    "a move under strayed text": (on(3, "place_shape", x=500, y=300), {"text_overlap"}),
    "a cover moved": (on(5, "place_shape", x=40, y=150), {"text_covered", "low_contrast"}),
    "a backdrop deleted": (on(5, "delete_shape"), {"low_contrast"}),
    "a backdrop brought forward": (on(5, "order_shape", order="front"), {"text_covered", "low_contrast"}),
    "a backdrop recoloured": (on(5, "format_shape", fill="FFFFFF"), {"low_contrast"}),
    "the background": ({"op": "set_slide", "target": "s1", "background": "000000"}, {"low_contrast"}),
}


@pytest.mark.parametrize("least_bytes", [0, crowded_slides.LEAST_BYTES])
@pytest.mark.parametrize("name", EDITS)
def test_a_receipt_misses_nothing_in_a_crowd(load, crowded, monkeypatch, name, least_bytes):
    monkeypatch.setattr(crowded_slides, "LEAST_BYTES", least_bytes)
    operation, rules = EDITS[name]
    driver = load(crowded)
    warnings = [each for each in driver.apply(operation)["warnings"] if isinstance(each, dict)]
    assert {warning["rule"] for warning in warnings} == rules
    whole = report.added_errors(*(open_model(Package(data)) for data in (driver.data, crowded)))
    assert [each for each in warnings if each["severity"] == "error"] == whole


def test_new_words_lay_out_only_their_neighbours(load, crowded, monkeypatch):
    laid_out, lay_out = [], DrawnPage._laid_out
    monkeypatch.setattr(
        DrawnPage, "_laid_out", lambda page, item: laid_out.append(item) or lay_out(page, item)
    )
    load(crowded).apply(on(2, "replace_text", find="Results", replace="Plans"))
    assert 0 < len(laid_out) < 6


def test_neighbours_are_the_same_while_bounds_give_way_to_laid_out_text(crowded):
    model = open_model(Package(crowded))
    page, whole = (DrawnPage(model, model.parts("slide")[0]) for _ in range(2))
    for item in page.own:
        area = page.extent(item)
        meeting = [other.id for other in whole.own if whole.extent(other).meets(area)]
        assert [other.id for other in page.near(area) if other.id in meeting] == meeting
    assert [other.id for other in page.near(page.extent(page.own[10]))] == [page.own[10].id]


def test_no_text_lies_beyond_its_reach():
    def plant(slide):
        for number in range(150):
            form, words = random.Random(number // 5), random.Random(number)
            lines = [
                " ".join(
                    words.choices(["W", "il", "Wwwwwwwwwwww", "季度收入", "—"], k=words.randrange(1, 12))
                )
                for _ in range(form.randrange(1, 4))
            ]
            shape = box(
                slide,
                form.choice("\n\v").join(lines),
                width=words.choice([4, 30, 90, 400]),
                height=words.choice([4, 60]),
                size=form.choice([6, 18, 40]),
                anchor=form.choice(["t", "ctr", "b"]),
                wrap=form.choice(["square", "none"]),
            )
            for paragraph in shape.text_frame.paragraphs:
                paragraph.line_spacing, paragraph.space_before = (
                    form.choice([0.5, 1, 3]),
                    Pt(form.choice([0, 30])),
                )
                paragraph._pPr.attrib.update(
                    {"algn": form.choice(["l", "ctr", "r"]), "marL": form.choice(["0", "900000"])}
                )

    model = open_model(Package(deck(plant)))
    page = DrawnPage(model, model.parts("slide")[0])
    reaches = Reaches(model.package, page.part, page.theme)
    for item in page.own[1:]:
        assert max(page.extent(item).beyond(reaches.of(item.element, item.box))) < 0.01
