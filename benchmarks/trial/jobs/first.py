"""The first eight jobs."""

import re

import reading
from reading import same, slides, texts

from jobs.declaration import COMMON_PAPER, job, replaced, require_tracked


@job(
    {"nda.docx": COMMON_PAPER.format("one-way-nda")},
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
    {"pilot.docx": COMMON_PAPER.format("pilot-agreement")},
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
    {"services.docx": COMMON_PAPER.format("professional-services-agreement")},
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
