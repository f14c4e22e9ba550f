"""Slides with one layout fault each, and the means to build more. Lengths are pixels on a 960 by 720 slide."""

import io

import pptx
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Pt

from support import build

SENTENCE = "Revenue grew in every region this quarter, and costs stayed flat. "
FAULTS = {}


def emu(*pixels):
    return [round(length * 9525) for length in pixels]


def deck(plant, layout=5):
    """One slide with a title (shape 2), to which `plant` adds."""
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[layout])
    if slide.shapes.title is not None:
        slide.shapes.title.text = "Results"
    plant(slide)
    return build.saved(presentation)


def box(holder, text, x=100, y=200, width=300, height=100, size=18, color=None, font=None, **body):
    """A text box of a fixed size. Other keywords are attributes of its `a:bodyPr`."""
    shape = holder.shapes.add_textbox(*emu(x, y, width, height))
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.text = True, MSO_AUTO_SIZE.NONE, text
    frame._txBody[0].attrib.update(body)
    for run in (run for paragraph in frame.paragraphs for run in paragraph.runs):
        run.font.size, run.font.name = Pt(size), font
        if color:
            run.font.color.rgb = RGBColor.from_string(color)
    return shape


def filled(shape, color="DDDDDD"):
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor.from_string(color)
    return shape


def picture(slide, x=100, y=200, width=200, height=100, data=None, alt="A flag"):
    shape = slide.shapes.add_picture(io.BytesIO(data or build.png(200, 100)), *emu(x, y, width, height))
    shape._element.xpath(".//p:cNvPr")[0].set("descr", alt)
    return shape


def table(slide, text, rows=4, y=300, row_height=40):
    shape = slide.shapes.add_table(rows, 2, *emu(100, y, 600, rows * row_height))
    for cell in shape.table.iter_cells():
        cell.text = text
    return shape


def append(parent, markup):
    namespaces = f'{build.NAMESPACES} xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'
    parent.extend(etree.fromstring(f"<x {namespaces}>{markup}</x>"))


def findings(driver, **options):
    answer = driver.document.qa(**options)
    return [dict(zip(answer["fields"], row, strict=False)) for row in answer["rows"]]


def rules(driver, **options):
    return [finding["rule"] for finding in findings(driver, **options)]


def _fault(name, rule, plant, *, layout=5, has_fix=True):
    FAULTS[name] = (lambda: deck(plant, layout), rule, has_fix)


def _in_shrunken_group(slide):
    group = slide.shapes.add_group_shape()
    box(group, SENTENCE * 2, height=200)
    group.height //= 4


def _bullets(slide):
    slide.placeholders[1].text = "\n".join(["One more point"] * 8)
    slide.slide_layout.slide_master.placeholders[1].height = emu(300)[0]


def _chart(slide):
    data = CategoryChartData()
    data.categories = ["Q1"]
    data.add_series("North", (1,))
    chart = slide.shapes.add_chart(XL_CHART_TYPE.PIE, *emu(750, 250, 400, 300), data)
    chart._element.xpath(".//p:cNvPr")[0].set("descr", "Sales")


def _cards(slide):
    for x, y in ((100, 300), (350, 300), (600, 304)):
        filled(box(slide, "Card", x, y, 200))


_fault("own box", "text_overflow", lambda s: box(s, SENTENCE * 3))
_fault("inherited box", "text_overflow", _bullets, layout=1)
_fault("grouped box", "text_overflow", _in_shrunken_group)
_fault("Chinese", "text_overflow", lambda s: box(s, "本季度各地区的收入均有增长，成本保持不变。" * 3))
_fault(
    "vertical",
    "text_overflow",
    lambda s: box(s, "売上は全地域で伸びました。" * 4, 300, 200, 80, 300, vert="eaVert"),
)
_fault("columns", "text_overflow", lambda s: box(s, SENTENCE * 4, width=600, numCol="2"))
_fault(
    "unwrapped", "text_overflow", lambda s: filled(box(s, "Revenue grew everywhere", width=200, wrap="none"))
)
_fault("far too long", "text_overflow", lambda s: box(s, SENTENCE * 3, height=30))
_fault("text on text", "text_overlap", lambda s: (box(s, SENTENCE), box(s, "Costs were flat", y=205)))
_fault("text on a table", "text_overlap", lambda s: (table(s, "Some cell"), box(s, "Costs were flat", y=340)))
_fault("under a picture", "text_covered", lambda s: (box(s, SENTENCE), picture(s)))
_fault("under a shape", "text_covered", lambda s: (box(s, SENTENCE), filled(box(s, "", x=150))))
_fault("off the side", "text_off_slide", lambda s: box(s, SENTENCE, x=800))
_fault("beside the slide", "text_off_slide", lambda s: box(s, SENTENCE, x=1000))
_fault("grown table", "table_off_slide", lambda s: table(s, SENTENCE * 2))
_fault("long table", "table_off_slide", lambda s: table(s, "Cell", rows=9, row_height=60))
_fault("chart off the side", "chart_off_slide", _chart)
_fault("grey on white", "low_contrast", lambda s: box(s, SENTENCE, color="CCCCCC"))
_fault("on a dark panel", "low_contrast", lambda s: (filled(box(s, ""), "102040"), box(s, SENTENCE)))
_fault("tiny", "tiny_text", lambda s: box(s, SENTENCE, size=6))
_fault("near miss", "misaligned", _cards)
_fault("stretched", "stretched_picture", lambda s: picture(s, width=400))
_fault("empty body", "empty_placeholder", lambda s: None, layout=1)
_fault("field", "leftover_field", lambda s: box(s, "Dear {{name}}"), has_fix=False)
_fault("untitled", "missing_title", lambda s: box(s, SENTENCE), layout=6, has_fix=False)
_fault("undescribed", "missing_alt_text", lambda s: picture(s, alt=""), has_fix=False)


def heading(text, level):
    return build.p(text, properties=f'<w:outlineLvl w:val="{level - 1}"/>')


def contents(*entries, ending_in=(), style=None):
    """`ending_in` is what follows the field's end in its last paragraph, which has the `style`."""
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    start = f'{begin}<w:r><w:instrText>TOC \\o "1-2" \\u</w:instrText></w:r>{separate}'
    return (
        build.p(start, entries[0])
        + "".join(map(build.p, entries[1:]))
        + build.p(end, *ending_in, style=style)
    )


_LINK = f'<w:hyperlink w:anchor="Gone">{build.r("there")}</w:hyperlink>'
DOCUMENT_FAULTS = {
    "field": ([build.p("One"), build.p(build.field("PAGEREF Gone \\h", "2"))], "broken_reference", "p2"),
    "link": ([build.p(_LINK)], "broken_reference", "p1"),
    "contents": ([contents("Scope\t1"), heading("Scope", 1), heading("Fees", 1)], "stale_contents", "p1"),
    "control": (
        [build.p(build.control("a", build.r("Type"), "<w:showingPlcHdr/>"))],
        "unfilled_control",
        "cc:a",
    ),
    "level": ([heading("Scope", 1), heading("Detail", 3)], "skipped_heading_level", "p2"),
    "table": ([build.table(["a"] * 7), build.p()], "table_too_wide", "t1"),
    "template": ([build.p("Dear {{", "name}}")], "leftover_field", "p1"),
}
