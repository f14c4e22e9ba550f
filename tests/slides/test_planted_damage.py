"""A writer that damages content inside an operation on whole slides is caught."""

import pytest

from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.slides.pages.slide_scale import Scale
from slides.decks import beside, numbered
from support.driver import refused


def lose_a_word(root):
    for leaf in root.iter(A.t):
        leaf.text = leaf.text.removeprefix("Body")


def make_bold(root):
    for run in root.iter(A.r):
        run[:] = [xml.make(A.rPr, {"b": "1"}), run.find(A.t)]


@pytest.mark.parametrize("damage", [lose_a_word, make_bold])
def test_scaling_changes_nothing_but_sizes(load, monkeypatch, damage):
    deck, measures = load(numbered(1)), Scale.measures
    monkeypatch.setattr(Scale, "measures", lambda self, root: (measures(self, root), damage(root)))
    with refused("VERIFICATION_FAILED", "more changed than the properties"):
        deck.apply({"op": "set_slide_size", "width": 480, "height": 360})


@pytest.mark.parametrize("damage", [lose_a_word, make_bold])
@pytest.mark.parametrize("op", ["duplicate_slide", "import_slides"])
def test_a_copied_slide_keeps_its_text_and_formatting(load, monkeypatch, op, damage):
    deck, clone = load(numbered(1)), xml.clone
    source = (
        {"target": "s1"} if op == "duplicate_slide" else {"file": beside(deck, "other.pptx", numbered(1))}
    )

    def clone_badly(element):
        copy = clone(element)
        if copy.tag == P.sld:
            damage(copy)
        return copy

    monkeypatch.setattr(xml, "clone", clone_badly)
    with refused("VERIFICATION_FAILED", "the copy lost or changed"):
        deck.apply({"op": op, **source})
