"""The second eight jobs."""

import docx
import reading
from reading import same, slides, texts

from jobs.declaration import COMMON_PAPER, job, replaced, require_tracked

_COVENANT = "docx/openagreements-openagreements-restrictive-covenant-{}-template.docx"


@job(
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
    {"pilot.docx": COMMON_PAPER.format("pilot-agreement")},
    """Redline pilot.docx as "Counsel". Terminating for no reason should take 60 days notice, but the time to cure a
    breach stays. Strike the whole clause on injunctive relief.""",
)
def negotiate(old, new):
    wanted = replaced(texts(old), {"no reason following 30 days": "no reason following 60 days"})
    same(texts(new), [text for text in wanted if not text.startswith("Injunctive Relief")], "text")
    require_tracked(old, new, "Counsel")


@job(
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
    {"course.pptx": "pptx/msworkshop-intro-nlp-tensorflow-slides.pptx"},
    """I am sending course.pptx to the students. Remove all my speaker notes, and hide the quiz question slides
    without deleting them.""",
)
def handout(old, new):
    made = slides(new)
    same(map(reading.lines, made), map(reading.lines, slides(old)), "slides")
    assert not any(map(reading.notes, made)), "notes are left"
    same(reading.hidden(new), range(13, 23), "hidden slides")


@job(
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
    {"links.docx": "docx/poi-delins.docx"},
    """I need a clean copy of links.docx, with all the tracked changes accepted.""",
)
def clean(old, new):
    same(["".join(texts(new)).replace(" ", "")], ["".join(texts(old)).replace(" ", "")], "text")
    assert not reading.revisions(new), "changes are pending"


@job(
    {f"{name}.docx": _COVENANT.format(name) for name in ("kansas", "minnesota", "district-of-columbia")},
    """In all three agreements, the defined term "Confidential Information" becomes "Protected Information", without
    tracking. Keep the state in each new file's name.""",
)
def rename(old, new):
    same(texts(new), replaced(texts(old), {"Confidential Information": "Protected Information"}), "text")
