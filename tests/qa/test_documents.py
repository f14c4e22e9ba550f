import pytest

from docpatch.package.package import Package
from docpatch.qa import report
from docpatch.word.format import WordFormat
from support.build import bookmark, control, field, p, r, table, word
from support.driver import refused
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


@pytest.mark.parametrize(("entries", "messages"), [(["Fees"], ['lacks "Scope".']), (["Scope", "Fees"], [])])
def test_a_heading_that_holds_the_end_of_the_contents_must_be_listed(load, entries, messages):
    listed = contents(*(f"{entry}\t2" for entry in entries), ending_in=[r("Scope")], style="Titre1")
    found = findings(load(word(listed, heading("Fees", 1))), everything=True)
    assert [each["message"].removeprefix("The table of contents ") for each in found] == messages


def test_only_new_findings_are_reported(load):
    driver = load(word(p("Dear {{name}}"), p("Regards")))
    driver.apply({"op": "insert_paragraph_before", "target": "p1", "text": "On {{date}}"})
    assert [finding["message"] for finding in findings(driver)] == ["Still to be filled in: {{date}}."]
    assert rules(driver, everything=True) == ["leftover_field"] * 2


ANNEX_END = f"<w:p><w:pPr><w:sectPr>{LANDSCAPE}</w:sectPr></w:pPr>{r('End')}</w:p>"
ANNEX = [p("Before"), table(["a"] * 7), p("After"), ANNEX_END, p("Portrait"), p("Last")]
HARMFUL = {
    "table moved to a narrow page": (
        ANNEX,
        {"op": "move_paragraph", "target": "p1..p9", "after": "p11"},
        "table_too_wide",
    ),
    "page narrowed": (ANNEX, {"op": "format_section", "paper": "A5"}, "table_too_wide"),
    "table widened": (ANNEX, {"op": "resize_table", "target": "t1", "width": 2000}, "table_too_wide"),
}


@pytest.mark.parametrize("name", HARMFUL)
def test_an_added_error_is_in_the_receipt_or_refused(load, name):
    blocks, operation, rule = HARMFUL[name]
    strict, usual = load(word(*blocks), require_qa=True), load(word(*blocks))
    with refused("VERIFICATION_FAILED", "layout error"):
        strict.apply(operation)
    warnings = usual.apply(operation)["warnings"]
    assert [each["rule"] for each in warnings if isinstance(each, dict)] == rules(usual) == [rule]


def test_a_lost_bookmark_is_an_added_error():
    old, new = (
        WordFormat(Package(word(p(field("REF Total", "9")), p(total))))
        for total in (bookmark("Total", r("9")), "9")
    )
    assert [row["rule"] for row in report.added_errors(new, old)] == ["broken_reference"]


def test_an_old_error_does_not_stop_a_patch(load):
    driver = load(word(p(field("REF Gone", "9")), table(["a"] * 7), p("Old")), require_qa=True)
    assert driver.apply({"op": "insert_paragraph_before", "target": "p1", "text": "New"})["warnings"] == []


@pytest.mark.parametrize("track", [False, True])
def test_a_change_of_text_runs_the_rules_only_when_they_are_required(load, monkeypatch, track):
    runs = []
    monkeypatch.setattr(report, "added_errors", lambda *_: runs.append(1) or [])
    for require_qa in (False, True):
        driver = load(word(p(field("REF Gone", "9"), r("Old"))), require_qa=require_qa)
        driver.apply({"op": "replace_text", "find": "Old", "replace": "New"}, track=track)
        assert len(runs) == require_qa
