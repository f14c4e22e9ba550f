"""A finding's `fix` is sent as it is, checks and all, and cures the finding."""

import pytest

from support.build import STYLES, p, word
from support.layout_faults import DOCUMENT_FAULTS, FAULTS, findings

THIRD_LEVEL = '<w:style w:type="paragraph" w:styleId="Titre3"><w:name w:val="heading 3"/></w:style>'


def left_after_the_fix(driver):
    [finding] = findings(driver, everything=True)
    driver.apply(finding["fix"], checked=True)
    return findings(driver, everything=True)


@pytest.mark.parametrize("name", [name for name, (_, _, has_fix) in FAULTS.items() if has_fix])
def test_on_a_slide(load, name):
    assert left_after_the_fix(load(FAULTS[name][0]())) == []


@pytest.mark.parametrize("name", ["contents", "table"])
def test_in_a_document(load, name):
    assert left_after_the_fix(load(word(*DOCUMENT_FAULTS[name][0]))) == []


def test_of_a_skipped_heading_level(load):
    data = word(p("Scope", style="Titre1"), p("Detail", style="Titre3"), styles=STYLES + THIRD_LEVEL)
    assert left_after_the_fix(load(data)) == []
