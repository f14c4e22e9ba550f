import pytest

from support.driver import refused
from support.layout_faults import FAULTS, SENTENCE, box, deck, filled, picture, rules

SLIDE = "ppt/slides/slide1.xml"
FIT = {"op": "fit_text", "target": "s1/sh3"}


def test_shrinking_is_stored_as_autofit_and_keeps_the_runs(load):
    driver = load(deck(lambda slide: box(slide, SENTENCE * 2)))
    driver.apply(FIT)
    assert 60000 < int(driver.xpath("//a:normAutofit/@fontScale", SLIDE)[0]) < 100000
    assert driver.xpath("//a:rPr/@sz", SLIDE) == ["1800"]
    assert rules(driver, everything=True) == []


@pytest.mark.parametrize(("anchor", "moves"), [("t", False), ("b", True)])
def test_growing_leaves_the_text_where_it_is(load, anchor, moves):
    driver = load(deck(lambda slide: filled(box(slide, SENTENCE * 2, y=400, anchor=anchor))))
    driver.apply(FIT | {"mode": "grow"})
    top, height = (int(driver.xpath(f"//p:sp//a:xfrm/{path}", SLIDE)[0]) for path in ("*/@y", "*/@cy"))
    assert top + height * moves == pytest.approx((400 + 100 * moves) * 9525, abs=2)
    assert rules(driver, everything=True) == []


def test_an_ellipse_grows_until_its_text_fits(load):
    def plant(slide):
        box(slide, SENTENCE * 2)._element.xpath(".//a:prstGeom")[0].set("prst", "ellipse")

    driver = load(deck(plant))
    driver.apply(FIT | {"mode": "grow"})
    assert rules(driver, everything=True) == []


def test_rows_give_up_spare_height_before_text_shrinks(load):
    driver = load(FAULTS["long table"][0]())
    driver.apply(FIT)
    assert driver.xpath("//a:rPr/@sz", SLIDE) == []
    assert rules(driver, everything=True) == []


def test_text_that_fits_is_left_alone(load):
    assert not load(deck(lambda slide: box(slide, "Short"))).apply(FIT).get("changed_parts")


def test_text_is_not_made_smaller_than_asked(load):
    driver = load(deck(lambda slide: box(slide, SENTENCE * 4)))
    with refused("PRECONDITION_FAILED", "even at 16 pt"):
        driver.apply(FIT | {"min_size": 16})
    driver.apply(FIT | {"min_size": 8})
    assert "text_overflow" not in rules(driver, everything=True)


def test_a_picture_has_nothing_to_fit(load):
    with refused("INVALID_REQUEST", "no text box"):
        load(deck(picture)).apply(FIT)
