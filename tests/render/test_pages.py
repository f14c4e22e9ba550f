import docx
import pytest
from docx.enum.section import WD_SECTION
from docx.enum.text import WD_BREAK
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from PIL import Image

from docpatch import Document
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.package import Package
from docpatch.render import pages, pdf
from docpatch.render.applications.libreoffice import LibreOffice
from support.rendering import model_of, page_texts, render, saved

pytestmark = [pytest.mark.office, pytest.mark.usefixtures("warm")]


def document_of(*texts):
    """One paragraph on each page."""
    document = docx.Document()
    for text in texts:
        document.add_paragraph(text).paragraph_format.page_break_before = True
    return document


def test_pages_by_number_range_and_address():
    document = saved(document_of("One", "Two", "Three", "Four"))
    whole = render(document)
    assert (whole["at"], whole["pages"]) == (["page1", "page2", "page3", "page4"], 4)
    with Image.open(whole["images"][0]) as image:
        assert image.size == (816, 1056)
    assert render(document, "page2..page3", "page2")["images"] == whole["images"][1:3]
    assert render(document, "p4", "p1..p2")["at"] == ["page4", "page1", "page2"]
    assert page_texts(pdf.to_pdf(model_of(document), "p3", (), LibreOffice())) == ["Three"]


@pytest.mark.parametrize(
    ("target", "message"), [("page3", "Use page1 to page2"), ("page2..page1", "forwards")]
)
def test_a_wrong_page_is_named(target, message):
    with pytest.raises(DocpatchError, match=message):
        render(document_of("One", "Two"), target)


def test_a_paragraph_is_where_its_text_is_whatever_breaks_it_holds():
    document = document_of("One")
    run = document.add_paragraph().add_run()
    run.add_break(WD_BREAK.PAGE)
    run.add_text("Two")
    run.add_break(WD_BREAK.PAGE)
    document.add_paragraph("Three")
    assert render(document, "p2")["at"] == ["page2"]


def test_a_table_gives_all_its_pages_and_a_cell_its_own():
    document = document_of("Before")
    for number, row in enumerate(document.add_table(35, 1).rows):
        row.height = Pt(25)
        row.cells[0].text = f"Row {number}"
    assert render(document, "t1")["at"] == ["page1", "page2"]
    assert render(document, "t1/r35/c1")["at"] == ["page2"]


def test_headers_comments_and_hidden_text_lead_to_their_page():
    document = document_of("One", "Two", "Three")
    document.sections[0].different_first_page_header_footer = True
    document.sections[0].header.paragraphs[0].text = "From the second page on"
    document.add_comment(document.paragraphs[2].runs, "Why?", author="Legal")
    hidden = document.add_paragraph()
    hidden.add_run("Hidden").font.hidden = True
    hidden._p.get_or_add_pPr().append(OxmlElement("w:rPr"))
    hidden._p.pPr[-1].append(OxmlElement("w:vanish"))
    assert [render(document, at)["at"] for at in ("header1", "comment1", "p4")] == [
        ["page2"],
        ["page3"],
        ["page3"],
    ]


def test_changed_gives_the_pages_that_look_different():
    answer = render(document_of("New", "One", "2", "Three"), baseline=document_of("One", "Two", "Three"))
    assert (answer["at"], answer["baseline_pages"]) == (["page1", "page3"], 3)


def test_page_numbers_are_the_printed_ones():
    document = document_of("Cover", "Contents")
    section = document.add_section(WD_SECTION.NEW_PAGE)
    section._sectPr.insert(3, OxmlElement("w:pgNumType", {qn("w:start"): "10"}))
    document.add_paragraph("First")
    document.add_paragraph("Second").paragraph_format.page_break_before = True
    model = model_of(document)
    assert pages.page_numbers(
        model, [model.resolve(p).element for p in ("p5", "p2", "p4")], (), LibreOffice()
    ) == [
        11,
        2,
        10,
    ]


def test_notes_lead_to_the_page_that_prints_them():
    package = Package(saved(document_of("One", "Two", "Three")), editable=True)
    for kind in ("footnote", "endnote"):
        # As in Word's own files, the two separators come first.
        marks = [
            f'w:id="{id_}" w:type="{type_}"'
            for id_, type_ in [(-1, "separator"), (0, "continuationSeparator")]
        ]
        text = f"<w:p><w:r><w:t>The {kind}</w:t></w:r></w:p>"
        notes = "".join(f"<w:{kind} {mark}>{text}</w:{kind}>" for mark in [*marks, 'w:id="1"'])
        type_ = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}s+xml"
        package.write(f"word/{kind}s.xml", xml.fragment(f"<w:{kind}s>{notes}</w:{kind}s>"), type_)
        package.relate(package.main, f"{kind}s", f"word/{kind}s.xml")
        package.body.block(1).append(xml.fragment(f'<w:r><w:{kind}Reference w:id="1"/></w:r>'))
    model = model_of(package.to_bytes())
    assert page_texts(pdf.to_pdf(model, "fn1", (), LibreOffice())) == [
        page_texts(pdf.to_pdf(model, None, (), LibreOffice()))[1]
    ]
    assert ["The endnote" in text for text in page_texts(pdf.to_pdf(model, "en1", (), LibreOffice()))] == [
        True
    ]


def test_a_pdf_says_what_it_may_lack(tmp_path):
    package = Package(saved(document_of("One")), editable=True)
    package.write("word/page.html", b"<html><body>Imported</body></html>", "text/html")
    chunk = xml.fragment(f'<w:altChunk r:id="{package.relate(package.main, "aFChunk", "word/page.html")}"/>')
    package.xml(package.main).find("{*}body/{*}sectPr").addprevious(chunk)
    answer = Document(package.to_bytes()).export(to="pdf", out=tmp_path / "a.pdf")
    assert "imported HTML" in answer["warnings"][0]
