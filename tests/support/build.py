"""Small files for tests, written as markup so that a case reads like the rule it checks."""

import functools
import io
import zipfile
from xml.sax.saxutils import escape

import docx
import pptx
from lxml import etree
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml."
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{OFFICE}" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml" '
    'xmlns:v="urn:schemas-microsoft-com:vml" mc:Ignorable="w14 w15"'
)
STYLES = (
    '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>'
    + "".join(
        f'<w:style w:type="paragraph" w:styleId="Titre{n}"><w:name w:val="heading {n}"/><w:basedOn w:val="Normal"/>'
        f'<w:next w:val="Normal"/><w:pPr><w:outlineLvl w:val="{n - 1}"/></w:pPr><w:rPr><w:b/></w:rPr></w:style>'
        for n in (1, 2)
    )
    + '<w:style w:type="paragraph" w:styleId="Quote"><w:name w:val="Quote"/></w:style>'
)
_ROOTS = {"header": "hdr", "footer": "ftr"}


def r(text, properties=""):
    """A run. `properties` is markup, or "b" or "i"."""
    properties = f"<w:{properties}/>" if properties in ("b", "i") else properties
    look = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{look}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def p(*content, style=None, properties=""):
    """A paragraph of markup and plain strings."""
    properties = (f'<w:pStyle w:val="{style}"/>' if style else "") + properties
    inner = "".join(item if item.startswith("<w:") or item.startswith("<m") else r(item) for item in content)
    return f"<w:p>{f'<w:pPr>{properties}</w:pPr>' if properties else ''}{inner}</w:p>"


def table(*rows):
    """Each cell is a string, blocks of markup, or a whole `w:tc`."""

    def cell(content):
        return (
            content
            if content.startswith("<w:tc")
            else f"<w:tc>{content if '<w:p' in content else p(content)}</w:tc>"
        )

    columns = '<w:gridCol w:w="2000"/>' * max(map(len, rows))
    body = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{columns}</w:tblGrid>{body}</w:tbl>"


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{r(result)}{end}"


def bookmark(name, content, id_=90):
    return f'<w:bookmarkStart w:id="{id_}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{id_}"/>'


def control(tag, content, properties=""):
    return f'<w:sdt><w:sdtPr><w:tag w:val="{tag}"/>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>'


def inserted(content, author="Counsel", id_=80):
    return f'<w:ins w:id="{id_}" w:author="{author}" w:date="2025-01-01T00:00:00Z">{content}</w:ins>'


def deleted(text, author="Counsel", id_=81):
    run = f'<w:r><w:delText xml:space="preserve">{escape(text)}</w:delText></w:r>'
    return f'<w:del w:id="{id_}" w:author="{author}" w:date="2025-01-01T00:00:00Z">{run}</w:del>'


def text_box(*blocks):
    content = f"<w:txbxContent>{''.join(blocks)}</w:txbxContent>"
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline>'
        '<wp:extent cx="1800000" cy="900000"/><wp:docPr id="7" name="Box"/><a:graphic>'
        '<a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">'
        f'<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr/><wps:txbx>{content}</wps:txbx><wps:bodyPr/></wps:wsp>'
        "</a:graphicData></a:graphic></wp:inline></w:drawing></mc:Choice><mc:Fallback><w:pict>"
        f"<v:rect><v:textbox>{content}</v:textbox></v:rect></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def word(*blocks, section="", links="", members=None, **parts):
    """A .docx as bytes. A keyword such as `footnotes="…"` or `settings="…"` is the content of that part.

    `header` and `footer` are attached to the section. `links` are more relationships, `members` more files.
    """
    parts = {"styles": STYLES, **parts}
    references = "".join(f'<w:{k}Reference w:type="default" r:id="{k}"/>' for k in _ROOTS if k in parts)
    body = f"<w:body>{''.join(blocks)}<w:sectPr>{references}{section}</w:sectPr></w:body>"
    files = {f"word/{kind}.xml": _part(_ROOTS.get(kind, kind), inner) for kind, inner in parts.items()}
    overrides = "".join(
        f'<Override PartName="/word/{k}.xml" ContentType="{WORD_TYPE}{k}+xml"/>' for k in parts
    )
    related = "".join(f'<Relationship Id="{k}" Type="{OFFICE}/{k}" Target="{k}.xml"/>' for k in parts)
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{WORD_TYPE}document.main+xml"/>{overrides}</Types>',
            "_rels/.rels": relationships(
                f'<Relationship Id="rId1" Type="{OFFICE}/officeDocument" Target="word/document.xml"/>'
            ),
            "word/document.xml": _part("document", body),
            "word/_rels/document.xml.rels": relationships(related + links),
            **files,
            **(members or {}),
        }
    )


def relationships(entries):
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{entries}</Relationships>'


def _part(root, inner):
    return (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<w:{root} {NAMESPACES}>{inner}</w:{root}>'
    )


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def png(width=40, height=20, color="navy"):
    out = io.BytesIO()
    Image.new("RGB", (width, height), color).save(out, "PNG")
    return out.getvalue()


def saved(document):
    """A python-docx or python-pptx document as bytes."""
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def deck(*bodies):
    """A slide for each body, which is the markup of its `a:p` elements. Shape 2 is its title, and 3 its body."""
    presentation = pptx.Presentation()
    for number, markup in enumerate(bodies, 1):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = f"Title {number}"
        body = slide.placeholders[1].text_frame._txBody
        body[2:] = list(etree.fromstring(f"<x {NAMESPACES}>{markup}</x>"))
    return saved(presentation)


def ap(*runs, properties=""):
    """A slide paragraph. Each run is markup, a string, or a pair of its text and its attributes."""

    def run(item):
        text, attributes = (item, "") if isinstance(item, str) else item
        return (
            text if text.startswith("<a:") else f"<a:r><a:rPr {attributes}/><a:t>{escape(text)}</a:t></a:r>"
        )

    return f"<a:p>{properties}{''.join(map(run, runs))}</a:p>"


@functools.cache
def sample_word():
    """An ordinary document with a little of everything."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Services agreement"
    for title in ("Scope", "Payment"):
        document.add_heading(title, 1)
        paragraph = document.add_paragraph(f"The {title.lower()} terms are ")
        paragraph.add_run("binding ").bold = True
        paragraph.add_run("on both parties").italic = True
        paragraph.add_run(" for 30 days.")
        for item in ("First", "Second"):
            document.add_paragraph(f"{item} duty under {title}.", "List Number")
    grid = document.add_table(3, 3, "Table Grid")
    for index, cell in enumerate(cell for row in grid.rows for cell in row.cells):
        cell.text = f"Cell {index}"
    document.add_picture(io.BytesIO(png()))
    document.add_paragraph("Signed by the parties.")
    return saved(document)


@functools.cache
def sample_deck():
    """An ordinary deck: bullets with notes, a table with a picture, and a chart."""
    presentation = pptx.Presentation()
    slides = [presentation.slides.add_slide(presentation.slide_layouts[n]) for n in (1, 5, 5)]
    for slide, title in zip(slides, ("Results this quarter", "Prices", "Revenue"), strict=True):
        slide.shapes.title.text = title
    slides[0].placeholders[1].text = "Revenue is up\nCosts are flat\nHiring goes on"
    run = slides[0].placeholders[1].text_frame.paragraphs[0].add_run()
    run.text, run.font.bold = " by a tenth", True
    slides[0].notes_slide.notes_text_frame.text = "Speak slowly here"
    grid = slides[1].shapes.add_table(3, 3, Inches(1), Inches(2), Inches(6), Inches(2)).table
    for index, cell in enumerate(grid.iter_cells()):
        cell.text = f"Cell {index}"
    slides[1].shapes.add_picture(io.BytesIO(png()), Inches(8), Inches(2), Inches(1))
    slides[1].shapes.add_textbox(
        Inches(1), Inches(5), Inches(4), Inches(1)
    ).text_frame.text = "Prices exclude tax"
    data = CategoryChartData()
    data.categories = ["Q1", "Q2", "Q3"]
    data.add_series("North", (1, 2, 3))
    data.add_series("South", (2, 3, 4))
    slides[2].shapes.add_chart(
        XL_CHART_TYPE.COLUMN_CLUSTERED, Inches(1), Inches(2), Inches(8), Inches(5), data
    )
    return saved(presentation)
