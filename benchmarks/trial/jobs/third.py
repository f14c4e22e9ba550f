"""The third eight jobs."""

import re
import zipfile

import docx
import reading
from reading import same, slides, texts

from jobs.declaration import COMMON_PAPER, job, replaced


@job(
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
    {"cover.docx": "docx/openagreements-bonterms-professional-services-agreement-template.docx"},
    """On cover.docx, tick the box for assigned deliverables and not the licensed one. The governing law and
    the courts are both "Ontario". Nothing else is agreed yet.""",
)
def tick(old, new):
    values = {"{governing_law}": "Ontario", "{courts}": "Ontario", "☐Assigned": "☒Assigned"}
    same([text.replace("☑", "☒") for text in texts(new)], replaced(texts(old), values), "text")


@job(
    {"partner.docx": COMMON_PAPER.format("design-partner-agreement")},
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
    {"addendum.docx": COMMON_PAPER.format("ai-addendum")},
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
    {"budget.pptx": "pptx/officecli-budget_review_v2.pptx"},
    """In budget.pptx I want a second copy of the slide with the action items, right after it. In the copy only, the
    owner "FP&A Team / IT" becomes "Controller", and everything due in Q2 2025 is due in Q3 2025.""",
)
def copy(old, new):
    wanted = [reading.lines(slide) for slide in slides(old)]
    wanted.append(replaced(wanted[7], {"FP&A Team / IT": "Controller", "Q2 2025": "Q3 2025"}))
    same(map(reading.lines, slides(new)), wanted, "slides")


@job(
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
