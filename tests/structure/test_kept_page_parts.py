"""A footer's new text keeps its page number, and a tracked import brings its headers."""

import io

import docx
import pytest

from support.build import field, p, r, word
from support.paragraphs import LEGAL

PAGE, PAGES, TAB = field("PAGE", "7"), field("NUMPAGES", "9"), "<w:r><w:tab/></w:r>"


@pytest.mark.parametrize("track", [False, LEGAL])
@pytest.mark.parametrize(
    ("old", "fields", "lines", "codes"),
    [
        (p("Draft", TAB, "Page ", PAGE, " of ", PAGES), {}, ["Final\tPage 1 of 1"], ["PAGE", "NUMPAGES"]),
        (p("Draft ", PAGE), {}, ["Final 1"], ["PAGE"]),
        (p("Draft, page ", PAGE), {"text": "Final, page "}, ["Final, page 1"], ["PAGE"]),
        (p("Draft") + p("- ", PAGE, " -"), {}, ["Final", "- 7 -"], ["PAGE"]),
        (p(PAGE) + p(), {}, ["7", "Final"], ["PAGE"]),
        (p("Draft ", PAGE), {"page_number": False}, ["Final"], []),
        (p("Draft ", PAGE), {"text": ""}, [""], []),
    ],
)
def test_new_text_keeps_the_page_number(load, old, fields, lines, codes, track):
    driver = load(word(p("Body"), footer=old))
    driver.apply({"op": "set_header_footer", "kind": "footer", "text": "Final", **fields}, track=track)
    footer = docx.Document(io.BytesIO(driver.data)).sections[0].footer._element
    assert driver.texts("footer1") == lines
    assert [code.strip() for code in footer.xpath(".//w:instrText/text()")] == codes


def test_a_tracked_import_at_the_end_shows_its_own_header(load, tmp_path):
    (tmp_path / "annex.docx").write_bytes(word(p("Annex"), header=p("Theirs")))
    driver = load(word(p(r("Body")), header=p("Ours")))
    operation = {"op": "import_content", "target": "p1", "file": {"path": "annex.docx"}, "look": "source"}
    driver.apply(operation, track=LEGAL)

    def sections():
        found = docx.Document(io.BytesIO(driver.data)).sections
        return [(own.header.paragraphs[0].text, own.start_type.name) for own in found]

    assert sections() == [("Ours", "NEW_PAGE"), ("Theirs", "NEW_PAGE"), ("Ours", "CONTINUOUS")]
    driver.apply({"op": "reject_revisions", "author": "Legal"})
    assert (driver.texts(), sections()) == (["Body", "Ours"], [("Ours", "NEW_PAGE")])
