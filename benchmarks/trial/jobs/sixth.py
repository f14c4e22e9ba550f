"""The sixth eight jobs."""

import docx
import reading
from reading import same, slides, texts

from jobs.declaration import COMMON_PAPER, job, lines_of, replaced, require_tracked, same_slides


@job(
    {"cloud.docx": COMMON_PAPER.format("csa-with-ai")},
    """Redline cloud.docx as "Procurement". They should delete our content within 30 days of our request. They may
    suspend us for an unpaid balance only after more than 45 days. And add this sentence at the end of the clause on
    logo rights: "Customer may withdraw this permission at any time." Other periods stay.""",
)
def cloud(old, new):
    logo = "as a user of Provider's products and services."
    pairs = {
        "Customer Content within 60 days": "Customer Content within 30 days",
        "account for more than 30 days": "account for more than 45 days",
        logo: f"{logo} Customer may withdraw this permission at any time.",
    }
    same(texts(new), replaced(texts(old), pairs), "text")
    require_tracked(old, new, "Procurement")


@job(
    {"plan.docx": "docx/oxsdk-Business_Plan_for_a_Startup_Business_July.docx"},
    """On the cover of plan.docx, put our details in place of the sample lines: "Harbour Bakery", "12 Mill Road",
    "Salem, OR 97301", the phone "555 0100" and the email "hello@example.org", with no labels. We have no second
    address line and no fax, so delete those two lines. Leave the rest alone.""",
)
def cover(old, new):
    wanted = texts(old)
    details = ["Harbour Bakery", "12 Mill Road", "Salem, OR 97301", "555 0100", "hello@example.org"]
    wanted[wanted.index("Your Business Name") : wanted.index("E-Mail") + 1] = details
    same(texts(new), wanted, "text")
    before, after = (len(docx.Document(str(path)).paragraphs) for path in (old, new))
    assert after == before - 2, "the two lines are left empty"
    assert {reading.style_of(reading.paragraph_with(new, text)) for text in details} == {
        "ContactInformation"
    }, "style"


@job(
    {"saturn.docx": "docx/clippit-DA286-Document-SolarSystem-Sub-Saturn.docx"},
    """There is a question in a comment in saturn.docx. Reply to it in the same thread, as "Teacher": "Jupiter, Uranus
    and Neptune." Also add "Titan is its largest moon." as the last bullet of the facts, without tracking.""",
)
def reply(old, new):
    wanted = texts(old)
    last = next(n for n, text in enumerate(wanted) if text.startswith("Although it is made mostly"))
    wanted.insert(last + 1, "Titan is its largest moon.")
    same(texts(new), wanted, "text")
    (added,) = [p for p in docx.Document(str(new)).paragraphs if "Titan is its" in p.text]
    assert reading.list_format(new, added) == "bullet" and not reading.revisions(new), "the bullet"
    (question,) = reading.comments(old)
    same(
        reading.comments(new),
        [question, ("Teacher", "Jupiter, Uranus and Neptune.", question[2])],
        "comments",
    )
    asked, answered = (
        own.xpath("string(*[local-name()='p'][last()]/@*[local-name()='paraId'])")
        for own in reading.part(new, "word/comments.xml")
    )
    thread = f"*[@*[local-name()='paraId']='{answered}'][@*[local-name()='paraIdParent']='{asked}']"
    assert reading.part(new, "word/commentsExtended.xml").xpath(thread), "it is no reply"


@job(
    {"addin.docx": "docx/docx4j-WordAddIn_walkthrough.docx"},
    """The table in addin.docx needs a last column, "Owner": "Core team" for Java, "Add-in team" for Word macros and
    "Unassigned" for .NET. Its first heading is misspelled, so fix that too.""",
)
def column(old, new):
    owners = ["Owner", "Core team", "Add-in team", "Unassigned"]
    rows = [[*row, owner] for row, owner in zip(reading.rows(old), owners, strict=True)]
    rows[0][0] = "Environment"
    same(reading.rows(new), rows, "rows")
    assert len(docx.Document(str(new)).tables[0].columns) == 4, "the table's grid"
    others = [text for text in texts(new) if text not in owners]
    same(others, replaced(texts(old), {"Enviroment": "Environment"}), "other text")


@job(
    {"tuning.pptx": "pptx/poi-2411-Performance_Up.pptx"},
    """In tuning.pptx, "Thank You" should be the very last slide. Hide "Conference Roadmap", but keep it in the file.
    And in the list of other monitoring tools, add "sar" right after "iostat".""",
)
def closing(old, new):
    wanted = lines_of(old)
    wanted[14].insert(wanted[14].index("iostat") + 1, "sar")
    wanted.append(wanted.pop(46))
    same_slides(new, wanted)
    same(reading.hidden(new), [*(n for n in reading.hidden(old) if n < 45), 45, 47], "hidden slides")


@job(
    {"regression.pptx": "pptx/msworkshop-intro-regression-R-tidymodels-slides.pptx"},
    """In regression.pptx, the slides titled "Question 1" to "Question 3" should be titled "Quiz 1" to "Quiz 3". On the
    slide "What is regression?", replace the speaker notes with "Ask for examples first." Other notes stay.""",
)
def quiz(old, new):
    same_slides(new, lines_of(old, {f"Question {n}": f"Quiz {n}" for n in (1, 2, 3)}))
    notes = [reading.notes(slide) for slide in slides(old)]
    notes[4] = "Ask for examples first."
    same(map(reading.notes, slides(new)), notes, "notes")


@job(
    {"quarter.pptx": "pptx/officeimo-presentation.generated.pptx"},
    """In the chart in quarter.pptx, the costs for Q4 were really 165. Add a third series, "Profit", which is revenue
    less costs in each quarter. On the first slide, revenue grew 23%.""",
)
def profit(old, new):
    values = [[120, 180, 260, 320], [85, 94, 132, 165], [35, 86, 128, 155]]
    same(reading.chart_data(slides(new)[2]), (["Q1", "Q2", "Q3", "Q4"], values), "chart")
    same(
        (own.name for own in reading.plot_of(slides(new)[2]).series), ["Revenue", "Costs", "Profit"], "names"
    )
    same_slides(new, lines_of(old, {"grew 18%": "grew 23%"}))


@job(
    {
        f"{name.lower()}.docx": f"docx/clippit-DA286-Document-SolarSystem-Sub-{name}.docx"
        for name in ("Mars", "Sun")
    },
    """Both handouts need "Year 5 Science" in the header of every page, and margins of one inch on all four sides.
    Keep "mars" or "sun" in each new file's name.""",
)
def handouts(old, new):
    same([text for text in texts(new) if text != "Year 5 Science"], texts(old), "text")
    (section,) = docx.Document(str(new)).sections
    same(
        (getattr(section, f"{side}_margin").inches for side in ("top", "right", "bottom", "left")),
        [1] * 4,
        "margins",
    )
    for own in [section.header, *[section.first_page_header] * section.different_first_page_header_footer]:
        same([p.text.strip() for p in own.paragraphs if p.text.strip()], ["Year 5 Science"], "header")
