"""The trial's jobs, as a person would ask for them, each with a check of its result."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import docx
import reading
from reading import same, slides, texts


class Job(NamedTuple):
    folder: str
    files: dict[str, str | None]
    """Each file's name, and its source in the corpus; None for one to be made."""
    request: str
    check: Callable[[Path, Path], None]
    """Takes the original and the result."""


SETS: dict[str, list[Job]] = {"first": [], "second": [], "third": [], "fourth": []}
_COMMON = "docx/openagreements-common-paper-{}-template.docx"
_COVENANT = "docx/openagreements-openagreements-restrictive-covenant-{}-template.docx"


def job(set_, files, request):
    def add(check):
        SETS[set_].append(Job(check.__name__, files, " ".join(request.split()), check))
        return check

    return add


def replaced(lines, pairs):
    pattern = "|".join(map(re.escape, pairs))
    assert all(any(old in line for line in lines) for old in pairs), "the job does not fit its file"
    return [re.sub(pattern, lambda match: pairs[match[0]], line) for line in lines]


def require_tracked(old, new, author):
    same(texts(new, "ins"), texts(old), "after rejecting")
    assert {own for _, own, _ in reading.revisions(new)} == {author}, "the changes' author"


@job(
    "first",
    {"nda.docx": _COMMON.format("one-way-nda")},
    """Fill in the cover page of nda.docx. The discloser is "Northwind Ltd, 4 Quay Street, Leeds", and the purpose
    "evaluating a supply contract". It is effective "3 May 2027" and expires after "2 years". Delaware law governs,
    with the courts in "Wilmington, Delaware". Leave everything else for them to fill in.""",
)
def form(old, new):
    values = {
        "{discloser_name_and_address}": "Northwind Ltd, 4 Quay Street, Leeds",
        "{purpose}": "evaluating a supply contract",
        "{effective_date}": "3 May 2027",
        "{nda_term}": "2 years",
        "{governing_law}": "Delaware",
        "{jurisdiction}": "Wilmington, Delaware",
    }
    same(map(str.lower, texts(new)), map(str.lower, replaced(texts(old), values)), "text")


@job(
    "first",
    {"pilot.docx": _COMMON.format("pilot-agreement")},
    """We say Vendor and Client, not Provider and Customer. Change those two defined terms all through pilot.docx,
    also where they are in capitals, without tracking. Keep the formatting, and leave the {fields} alone.""",
)
def parties(old, new):
    pairs = {"Provider": "Vendor", "Customer": "Client", "PROVIDER": "VENDOR", "CUSTOMER": "CLIENT"}
    same(texts(new), replaced(texts(old), pairs), "text")
    bold = re.sub("|".join(pairs), lambda match: pairs[match[0]], reading.bold_text(old))
    same([reading.bold_text(new)], [bold], "bold text")
    assert not reading.revisions(new), "it is tracked"


@job(
    "first",
    {"services.docx": _COMMON.format("professional-services-agreement")},
    """Put two comments from "Legal" in services.docx: "Allow transfers to affiliates." on the clause about assigning
    the agreement, and "Should this be mutual?" on the clause about injunctions. Change no text.""",
)
def comments(old, new):
    same(texts(new), texts(old), "text")
    found = sorted(
        (author, text, place.split(".")[0].strip()) for author, text, place in reading.comments(new)
    )
    wanted = [
        ("Legal", "Allow transfers to affiliates.", "Assignment"),
        ("Legal", "Should this be mutual?", "Injunctive Relief"),
    ]
    same(found, wanted, "comments")


@job(
    "first",
    {"article.docx": "docx/powertools-Source1.docx"},
    """article.docx came back with tracked changes. Accept the one that swaps "simplistic" for "primitive", and
    reject the deletion of the word "great". Leave the others pending.""",
)
def redline(old, new):
    pending = [
        each for each in reading.revisions(old) if each[2].strip() not in ("simplistic", "primitive", "great")
    ]
    same(reading.revisions(new), pending, "pending changes")
    same(texts(new, "ins"), replaced(texts(old, "ins"), {"simplistic": "primitive"}), "text")


@job(
    "first",
    {"meeting.pptx": "pptx/poi-bug62513.pptx"},
    """In meeting.pptx make all the slide titles dark blue (1F4E79), and all the other text on the slides, tables
    included, 2 points smaller than it is now.""",
)
def restyle(old, new):
    for number, (before, after) in enumerate(zip(slides(old), slides(new), strict=True), 1):
        wanted = [
            (True, size, "1F4E79") if is_title else (False, size - 2, color)
            for is_title, size, color in reading.characters(before)
        ]
        same(reading.characters(after), wanted, f"slide {number}")
        same(reading.lines(after), reading.lines(before), f"slide {number}")


@job(
    "first",
    {"course.pptx": "pptx/msworkshop-intro-nlp-tensorflow-slides.pptx"},
    """Shorten course.pptx: take out the quiz question slides, and move the agenda in front of the prerequisites.
    After the last slide called Summary, add one called "Homework" with the bullets "Try the notebook" and "Join the
    study group", in the same layout as the agenda.""",
)
def restructure(old, new):
    before, after = slides(old), slides(new)
    kept = [before[n - 1] for n in (1, 2, 5, 3, 4, *range(6, 13), 23, 24, 25, 26)]
    added = after.pop(14)
    same(map(reading.lines, after), map(reading.lines, kept), "slides")
    same(map(reading.notes, after), map(reading.notes, kept), "notes")
    same(
        sorted(reading.lines(added)),
        ["Homework", "Join the study group", "Try the notebook"],
        "the new slide",
    )
    assert (reading.title(added), added.slide_layout.name) == ("Homework", before[4].slide_layout.name), (
        "layout"
    )


@job(
    "first",
    {"review.pptx": None},
    """Make me a four-slide deck. A title slide, "Q3 review", with "Operations" under it. "Highlights", with the bullets
    "Two depots opened", "Returns fell" and "Hiring is on plan". "Orders", a column chart I can edit: July 120, August
    135, September 160. "Owners", a table with the columns Area and Lead: Depots is Facilities, Returns is Support.""",
)
def build(_, new):
    made = slides(new)
    same(map(reading.title, made), ["Q3 review", "Highlights", "Orders", "Owners"], "titles")
    assert "Operations" in reading.lines(made[0]), "subtitle"
    same(reading.lines(made[1])[1:4], ["Two depots opened", "Returns fell", "Hiring is on plan"], "bullets")
    same(reading.chart_data(made[2]), (["July", "August", "September"], [[120, 135, 160]]), "chart")
    same(
        reading.table_rows(made[3]),
        [["Area", "Lead"], ["Depots", "Facilities"], ["Returns", "Support"]],
        "table",
    )


@job(
    "first",
    {"handbook.docx": "docx/officecli-employee-handbook.docx"},
    """Update handbook.docx with tracked changes as "HR". Senior staff now get 27 days of leave. New hire orientation
    moves to Tuesday. Add "Complete the annual ethics refresher" as the last bullet of the code of conduct.""",
)
def policy(old, new):
    wanted = replaced(texts(old), {"25 days": "27 days", "every Monday": "every Tuesday"})
    last = wanted.index("Foster an inclusive workplace free from discrimination and harassment")
    wanted.insert(last + 1, "Complete the annual ethics refresher")
    same(texts(new), wanted, "text")
    require_tracked(old, new, "HR")
    (added,) = [p for p in reading.part(new).iter("{*}p") if "ethics refresher" in reading.text_of(p)]
    assert added.find("{*}pPr/{*}numPr") is not None, "it is no bullet"


@job(
    "second",
    {"licence.docx": "docx/docx4j-docx4j_IndividualContributor.docx"},
    """Fill in my details at the top of licence.docx: the name is "A. Contributor", the country "Ireland", the phone
    "555 0100" and the email "contributor@example.org". Leave the address blank.""",
)
def details(old, new):
    values = {
        "Full name": "A. Contributor",
        "Country": "Ireland",
        "Telephone": "555 0100",
        "Email": "contributor@example.org",
    }
    wanted = [[row[0], values[row[0]]] if row[0] in values else row for row in reading.rows(old)]
    same(reading.rows(new), wanted, "rows")
    same([text for text in texts(new) if text not in values.values()], texts(old), "text")


@job(
    "second",
    {"pilot.docx": _COMMON.format("pilot-agreement")},
    """Redline pilot.docx as "Counsel". Terminating for no reason should take 60 days notice, but the time to cure a
    breach stays. Strike the whole clause on injunctive relief.""",
)
def negotiate(old, new):
    wanted = replaced(texts(old), {"no reason following 30 days": "no reason following 60 days"})
    same(texts(new), [text for text in wanted if not text.startswith("Injunctive Relief")], "text")
    require_tracked(old, new, "Counsel")


@job(
    "second",
    {"summit.pptx": "pptx/poi-aascu.org_hbcu_leadershipsummit_cooper.pptx"},
    """One chart in summit.pptx compares 2000 with 2008. Add 2016 to it: less than high school 19, diploma 31, college
    enrollment 42, degree 8. The slide's title should then say "2000, 2008 and 2016".""",
)
def chart(old, new):
    wanted = ["2000", "2008", "2016"], [[34, 26, 19], [29, 30, 31], [32, 37, 42], [5, 6, 8]]
    same(reading.chart_data(slides(new)[6]), wanted, "chart")
    same(reading.chart_data(slides(new)[5]), reading.chart_data(slides(old)[5]), "the other chart")
    lines = [reading.lines(slide) for slide in slides(old)]
    lines[6] = replaced(lines[6], {"2000 and 2008": "2000, 2008 and 2016"})
    same(map(reading.lines, slides(new)), lines, "slides")


@job(
    "second",
    {"course.pptx": "pptx/msworkshop-intro-nlp-tensorflow-slides.pptx"},
    """I am sending course.pptx to the students. Remove all my speaker notes, and hide the quiz question slides
    without deleting them.""",
)
def handout(old, new):
    made = slides(new)
    same(map(reading.lines, made), map(reading.lines, slides(old)), "slides")
    assert not any(map(reading.notes, made)), "notes are left"
    hidden = [n for n, slide in enumerate(made, 1) if slide.element.get("show") in ("0", "false")]
    same(hidden, range(13, 23), "hidden slides")


@job(
    "second",
    {"meeting.pptx": "pptx/poi-bug62513.pptx"},
    """Correct the treasurer's table in meeting.pptx: in 2011 PayPal held $7,139.35, so cash on hand was $43,692.74.
    Also put the title of the agenda slide in capitals, and add "Auditor" after "Finance" in its list.""",
)
def figures(old, new):
    wanted = [reading.lines(slide) for slide in slides(old)]
    wanted[11] = replaced(wanted[11], {"$7,039.35": "$7,139.35", "$43,592.74": "$43,692.74"})
    wanted[2].insert(wanted[2].index("Finance") + 1, "Auditor")
    found = [reading.lines(slide) for slide in slides(new)]
    if slides(new)[2].shapes.title.element.find(".//{*}rPr[@cap='all']") is None:
        wanted[2] = replaced(wanted[2], {"Agenda": "AGENDA"})
    same(found, wanted, "slides")


@job(
    "second",
    {"memo.docx": None},
    """Write a Word memo titled "Office move". Under a heading "When": "We move on 14 June." Under "What to pack",
    the bullets "Laptop", "Desk items" and "Plants". Under "Floors", a table with the columns Team and Floor: Sales
    on 2, Support on 3.""",
)
def memo(_, new):
    wanted = [
        "Office move",
        "When",
        "We move on 14 June.",
        "What to pack",
        "Laptop",
        "Desk items",
        "Plants",
        "Floors",
    ]
    paragraphs = {p.text: p for p in docx.Document(str(new)).paragraphs if p.text.strip()}
    same(paragraphs, wanted, "text")
    assert all(paragraphs[text].style.name.startswith("Heading") for text in ("When", "Floors")), "headings"
    bullet = paragraphs["Laptop"]
    assert "List" in bullet.style.name or "numPr" in bullet._p.xml, "bullets"
    same(reading.rows(new), [["Team", "Floor"], ["Sales", "2"], ["Support", "3"]], "table")


@job(
    "second",
    {"links.docx": "docx/poi-delins.docx"},
    """I need a clean copy of links.docx, with all the tracked changes accepted.""",
)
def clean(old, new):
    same(["".join(texts(new)).replace(" ", "")], ["".join(texts(old)).replace(" ", "")], "text")
    assert not reading.revisions(new), "changes are pending"


@job(
    "second",
    {f"{name}.docx": _COVENANT.format(name) for name in ("kansas", "minnesota", "district-of-columbia")},
    """In all three agreements, the defined term "Confidential Information" becomes "Protected Information", without
    tracking. Keep the state in each new file's name.""",
)
def rename(old, new):
    same(texts(new), replaced(texts(old), {"Confidential Information": "Protected Information"}), "text")


@job(
    "third",
    {"report.docx": "docx/officecli-annual-report.docx"},
    """In the financial table of report.docx, drop the earnings per share, and add a last row for "Free Cash Flow":
    $300M in 2024, $360M in 2025, a change of +20.0%.""",
)
def table(old, new):
    wanted = [row for row in reading.rows(old) if row[0] != "Earnings Per Share"]
    same(reading.rows(new), [*wanted, ["Free Cash Flow", "$300M", "$360M", "+20.0%"]], "rows")
    cells = {cell for path in (old, new) for row in reading.rows(path) for cell in row}
    same(*([text for text in texts(path) if text not in cells] for path in (new, old)), "other text")


@job(
    "third",
    {"menu.docx": "docx/officecli-restaurant-menu.docx"},
    """We no longer serve the foie gras or the lava cake, so take them and their descriptions off menu.docx. The
    three teas each go up by $2.""",
)
def menu(old, new):
    wanted = texts(old)
    for dish in ("Pan-Seared Foie Gras", "Matcha Lava Cake"):
        start = next(n for n, text in enumerate(wanted) if text.startswith(dish))
        del wanted[start : start + 2]
    prices = {"Longjing $10": "Longjing $12", "Oolong $8": "Oolong $10", "Pu-erh $18": "Pu-erh $20"}
    same(texts(new), replaced(wanted, prices), "text")


@job(
    "third",
    {"cover.docx": "docx/openagreements-bonterms-professional-services-agreement-template.docx"},
    """On cover.docx, tick the box for assigned deliverables and not the licensed one. The governing law and
    the courts are both "Ontario". Nothing else is agreed yet.""",
)
def tick(old, new):
    values = {"{governing_law}": "Ontario", "{courts}": "Ontario", "☐Assigned": "☒Assigned"}
    same([text.replace("☑", "☒") for text in texts(new)], replaced(texts(old), values), "text")


@job(
    "third",
    {"partner.docx": _COMMON.format("design-partner-agreement")},
    """Highlight the word "Feedback" in yellow wherever partner.docx has it with a capital F, so that I can check how
    it is used. Just the word, and no changes to the text.""",
)
def highlight(old, new):
    same(texts(new), texts(old), "text")
    count = reading.text_of(reading.part(old)).count("Feedback")
    before, after = reading.yellow_text(old), reading.yellow_text(new)
    assert after.count("Feedback") == count > before.count("Feedback"), "not each one is highlighted"
    same([after.replace("Feedback", "")], [before.replace("Feedback", "")], "other highlights")


@job(
    "third",
    {"addendum.docx": _COMMON.format("ai-addendum")},
    """addendum.docx goes to the printer. Make all its pages A4, and set its title in the file's properties to "AI
    Addendum 2027". Leave the text as it is.""",
)
def paper(old, new):
    same(texts(new), texts(old), "text")
    document = docx.Document(str(new))
    sizes = {(round(own.page_width.mm), round(own.page_height.mm)) for own in document.sections}
    assert sizes == {(210, 297)}, f"the pages are {sizes}"
    same([document.core_properties.title], ["AI Addendum 2027"], "title")


@job(
    "third",
    {"functions.pptx": "pptx/msworkshop-azure-functions-slides.pptx"},
    """In functions.pptx, give the agenda slide the speaker notes "Keep this to one minute." The two slides that are
    just called "Exercise" should be "Exercise 1" and "Exercise 2". Move "Next Steps" in front of "Knowledge
    check".""",
)
def speaker(old, new):
    order = [*range(36), 43, *range(36, 43), 44]
    before, after = slides(old), slides(new)
    lines, notes = [reading.lines(slide) for slide in before], [reading.notes(slide) for slide in before]
    lines[18][0], lines[32][0], notes[4] = "Exercise 1", "Exercise 2", "Keep this to one minute."
    same(map(reading.lines, after), (lines[n] for n in order), "slides")
    same(map(reading.notes, after), (notes[n] for n in order), "notes")


@job(
    "third",
    {"budget.pptx": "pptx/officecli-budget_review_v2.pptx"},
    """In budget.pptx I want a second copy of the slide with the action items, right after it. In the copy only, the
    owner "FP&A Team / IT" becomes "Controller", and everything due in Q2 2025 is due in Q3 2025.""",
)
def copy(old, new):
    wanted = [reading.lines(slide) for slide in slides(old)]
    wanted.append(replaced(wanted[7], {"FP&A Team / IT": "Controller", "Q2 2025": "Q3 2025"}))
    same(map(reading.lines, slides(new)), wanted, "slides")


@job(
    "third",
    {"git.pptx": "pptx/msworkshop-intro-git-github-version-control-slides.pptx"},
    """Cut git.pptx down to a taster: keep everything before the first exercise, and "Next Steps". The removed slides
    must not stay in the file. Put the agenda's title in italics.""",
)
def taster(old, new):
    before, after = slides(old), slides(new)
    same(map(reading.lines, after), map(reading.lines, [*before[:9], before[30]]), "slides")
    runs = [run for p in after[1].shapes.title.text_frame.paragraphs for run in p.runs if run.text.strip()]
    assert all(run.font.italic for run in runs), "the title is upright"
    with zipfile.ZipFile(new) as archive:
        parts = [name for name in archive.namelist() if re.fullmatch(r"ppt/slides/[^/]+\.xml", name)]
    assert len(parts) == len(after), "removed slides are still in the file"


@job(
    "fourth",
    {"dpa.docx": _COMMON.format("data-processing-agreement")},
    """Mark up dpa.docx with tracked changes from "Privacy". We must hear of a security incident within 48 hours, and
    we want 45 days to object to a new subprocessor. How early they have to tell us of one can stay.""",
)
def deadlines(old, new):
    pairs = {"72 hours": "48 hours", "has 30 days": "has 45 days", "within 30 days of": "within 45 days of"}
    same(texts(new), replaced(texts(old), pairs), "text")
    require_tracked(old, new, "Privacy")


@job(
    "fourth",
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
    "fourth",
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
    "fourth",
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
    "fourth",
    {"schedule.docx": "docx/docx2python-Weekly_Schedule.docx"},
    """We have moved from room GL 263 to PC 214, so update schedule.docx. Then make the whole lines that announce tests
    1 to 4 dark red (C00000), so that nobody misses them.""",
)
def room(old, new):
    same(texts(new), replaced(texts(old), {"GL 263": "PC 214"}), "text")
    tests = [text for text in texts(new) if re.match(r"Test \d", text)]
    same([reading.text_in_color(new, "C00000")], ["".join("".join(tests).split())], "dark red text")


@job(
    "fourth",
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
    "fourth",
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
    "fourth",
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
