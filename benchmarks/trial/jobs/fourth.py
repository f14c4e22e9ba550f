"""The fourth eight jobs."""

import re
import zipfile

import docx
import reading
from reading import same, slides, texts

from jobs.declaration import COMMON_PAPER, job, replaced, require_tracked


@job(
    {"dpa.docx": COMMON_PAPER.format("data-processing-agreement")},
    """Mark up dpa.docx with tracked changes from "Privacy". We must hear of a security incident within 48 hours, and
    we want 45 days to object to a new subprocessor. How early they have to tell us of one can stay.""",
)
def deadlines(old, new):
    pairs = {"72 hours": "48 hours", "has 30 days": "has 45 days", "within 30 days of": "within 45 days of"}
    same(texts(new), replaced(texts(old), pairs), "text")
    require_tracked(old, new, "Privacy")


@job(
    {"cases.docx": "docx/poi-IllustrativeCases.docx"},
    """Take Eddie's case out of cases.docx altogether, with his heading and his table. And Siobhan is spelled
    Siobhán.""",
)
def example(old, new):
    wanted = replaced(texts(old), {"Siobhan": "Siobhán"})
    del wanted[wanted.index("Eddie") : wanted.index("Mary")]
    same(texts(new), wanted, "text")
    assert len(docx.Document(str(new)).tables) == len(docx.Document(str(old)).tables) - 1, "his table is left"


@job(
    {"audit.docx": "docx/officeimo-word-business-delivery-summary.docx"},
    """In the engagement table of audit.docx, add a row under the analyst: "Reviewer", "Internal Audit". Every page
    should say "Confidential" in its footer, centred.""",
)
def footer(old, new):
    wanted = reading.rows(old)
    wanted.insert(wanted.index(["Analyst", "Example Analyst"]) + 1, ["Reviewer", "Internal Audit"])
    same(reading.rows(new), wanted, "rows")
    added = ("Reviewer", "Internal Audit", "Confidential")
    same(*([text for text in texts(path) if text not in added] for path in (new, old)), "other text")
    (section,) = docx.Document(str(new)).sections
    for own in [section.footer, *[section.first_page_footer] * section.different_first_page_header_footer]:
        found = [(p.text.strip(), p.alignment) for p in own.paragraphs if p.text.strip()]
        same(found, [("Confidential", docx.enum.text.WD_ALIGN_PARAGRAPH.CENTER)], "footer")


@job(
    {"paper.docx": "docx/markitdown-test_with_comment.docx"},
    """paper.docx is going out for review. Get rid of the comments, and see that the file's properties no longer say
    who wrote or last saved it. The text stays as it is.""",
)
def anonymous(old, new):
    same(texts(new), texts(old), "text")
    assert next(reading.part(new).iter("{*}commentReference", "{*}commentRangeStart"), None) is None, (
        "anchors"
    )
    with zipfile.ZipFile(new) as archive:
        markup = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    properties = docx.Document(str(old)).core_properties
    for words in filter(None, ["12df-321a", "55yiyi-asd09", properties.author, properties.last_modified_by]):
        assert words.encode() not in markup, f"{words} is still in the file"


@job(
    {"schedule.docx": "docx/docx2python-Weekly_Schedule.docx"},
    """We have moved from room GL 263 to PC 214, so update schedule.docx. Then make the whole lines that announce tests
    1 to 4 dark red (C00000), so that nobody misses them.""",
)
def room(old, new):
    same(texts(new), replaced(texts(old), {"GL 263": "PC 214"}), "text")
    tests = [text for text in texts(new) if re.match(r"Test \d", text)]
    same([reading.text_in_color(new, "C00000")], ["".join("".join(tests).split())], "dark red text")


@job(
    {"capstone.pptx": "pptx/poi-ececapstonespring2012.pptx"},
    """Before I share capstone.pptx, call my client Jane and not Rosemary. On the slide with the total cost, parts came
    to $100 more than it says, so correct that and raise the total by as much. Drop the time analysis slide.""",
)
def costs(old, new):
    pairs = {"Rosemary": "Jane", "Parts: $325": "Parts: $425", "$8,962": "$9,062"}
    kept = [slide for slide in slides(old) if "Time Analysis" not in reading.lines(slide)]
    wanted = replaced(["\n".join(reading.lines(slide)) for slide in kept], pairs)
    same(("\n".join(reading.lines(slide)) for slide in slides(new)), wanted, "slides")


@job(
    {"data.pptx": "pptx/msworkshop-clean-prepare-data-python-slides.pptx"},
    """Anaconda is no longer a prerequisite in data.pptx. After the agenda, add a slide called "Timetable" with a table:
    the columns are Time and Topic, 9:00 is "Missing data", and 10:30 is "Statistics".""",
)
def timetable(old, new):
    wanted, after = [reading.lines(slide) for slide in slides(old)], slides(new)
    wanted[2].remove("Anaconda environment")
    added = after.pop(5)
    same(map(reading.lines, after), wanted, "slides")
    same([reading.title(added)], ["Timetable"], "title")
    rows = [["Time", "Topic"], ["9:00", "Missing data"], ["10:30", "Statistics"]]
    same(reading.table_rows(added), rows, "table")


@job(
    {"equity.pptx": "pptx/poi-aascu.org_workarea_downloadasset.aspx_id_5864.pptx"},
    """In equity.pptx, find the table of predicted months of learning. The figure for the Stanford test should be 3.1
    months. Make that slide the second one. The census address under the first chart should read
    "https://www.census.gov/popest".""",
)
def lead(old, new):
    wanted = [reading.lines(slide) for slide in slides(old)]
    wanted[4] = replaced(
        wanted[4], {"http://www.census.gov/popest/estimates.php": "https://www.census.gov/popest"}
    )
    wanted.insert(1, replaced(wanted.pop(24), {"2.9 months": "3.1 months"}))
    same(map(reading.lines, slides(new)), wanted, "slides")
