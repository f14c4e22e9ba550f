import pytest

from docpatch.package.package import Package
from docpatch.qa import report
from docpatch.word.format import WordFormat
from support.build import bookmark, control, field, p, r, table, word
from support.layout_faults import DOCUMENT_FAULTS, contents, findings, heading, rules

LANDSCAPE = '<w:pgSz w:w="20000" w:h="12240"/>'


@pytest.mark.parametrize("name", DOCUMENT_FAULTS)
def test_a_planted_fault_is_found_and_nothing_else(load, name):
    blocks, rule, at = DOCUMENT_FAULTS[name]
    [finding] = findings(load(word(*blocks)), everything=True)
    assert (finding["rule"], finding["at"].partition("#")[0]) == (rule, at)


def test_a_sound_document_is_left_alone(load):
    data = word(
        contents("1.\tScope\t2", "Detail\t2"),
        p(bookmark("Scope", r("Scope")), style="Titre1"),
        heading("Detail", 2),
        p(field("REF scope \\h", "Scope"), f'<w:hyperlink w:anchor="_top">{r("Top")}</w:hyperlink>'),
        p(f'<w:del w:id="5" w:author="Legal">{field("REF Gone", "")}</w:del>'),
        p(control("client", r("A client"))),
        table(["a"] * 7),
        p(),
        section=LANDSCAPE,
    )
    assert findings(load(data), everything=True) == []


def test_only_new_findings_are_reported(load):
    driver = load(word(p("Dear {{name}}"), p("Regards")))
    driver.apply({"op": "insert_paragraph_before", "target": "p1", "text": "On {{date}}"})
    assert [finding["message"] for finding in findings(driver)] == ["Still to be filled in: {{date}}."]
    assert rules(driver, everything=True) == ["leftover_field"] * 2


def added(before, after):
    old, new = (WordFormat(Package(data)) for data in (before, after))
    return [row["rule"] for row in report.added_errors(new, old, ["word/document.xml"])], new.package


@pytest.mark.parametrize("filler", [0, 1, 900])
def test_a_lost_bookmark_is_an_added_error(filler):
    around = [p(f"Paragraph {number}") for number in range(filler)]
    before, after = (
        word(p(field("REF Total", "9")), *around, p(total), *around)
        for total in (bookmark("Total", r("9")), "9")
    )
    assert added(before, after)[0] == ["broken_reference"]


def test_a_change_of_text_parses_no_block():
    found, package = added(*(word(p(field("REF Gone", "9")), p(text)) for text in ("Old", "New")))
    assert found == []
    assert [block.tag for block in package.body.element[:2]] == ["unloaded-block"] * 2
