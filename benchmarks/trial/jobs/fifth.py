"""The fifth eight jobs."""

import docx
import reading
from reading import same, slides, texts

from jobs.declaration import COMMON_PAPER, job, lines_of, replaced, same_slides


@job(
    {"order.docx": COMMON_PAPER.format("order-form-with-sla")},
    """Get order.docx ready for the customer, without tracking. There is no pilot, so delete that row. The cloud
    service is "Ledger Pro", and the subscription period "12 months". Take out every [Drafting note: …], and leave
    all other blanks and choices as they are.""",
)
def order(old, new):
    wanted = replaced(texts(old), {"{cloud_service}": "Ledger Pro", "{subscription_period}": "12 months"})
    del wanted[wanted.index("Pilot") : wanted.index("Subscription Period")]
    same(texts(new), [text for text in wanted if not text.startswith("[Drafting note")], "text")
    assert len(reading.rows(new)) == len(reading.rows(old)) - 1, "the number of rows"
    assert not reading.revisions(new), "it is tracked"


@job(
    {"water.docx": "docx/oxsdk-2003_Consumer_Confidence_Report.docx"},
    """Three corrections to water.docx. The report date is "JULY 15, 2004". Our phone number is now "(707) 555-0142".
    And we collected 12 samples for lead; the number for copper is right.""",
)
def water(old, new):
    wanted = replaced(texts(old), {"JUNE 27,2004": "JULY 15, 2004", "(707) 966-2161": "(707) 555-0142"})
    wanted[wanted.index("Lead (ppb)") + 1] = "12"
    same(texts(new), wanted, "text")


@job(
    {"jupiter.docx": "docx/clippit-DA286-Document-SolarSystem-Sub-Jupiter.docx"},
    """I don't want any of the tracked changes in jupiter.docx, so reject them all. Then rename the heading "Jupiter
    Facts" to "Did you know?", without tracking that.""",
)
def reject(old, new):
    same(texts(new), replaced(texts(old, "ins"), {"Jupiter Facts": "Did you know?"}), "text")
    assert next(reading.part(new).iter("{*}ins", "{*}del", "{*}pPrChange"), None) is None, (
        "changes are pending"
    )


@job(
    {"guide.docx": "docx/docx4j-Creating_SmartArt_with_docx4j.docx"},
    """In guide.docx, make all the Heading 1 headings dark green (2E7D32) and 18 points. The title and everything
    else should look as they do now.""",
)
def headings(old, new):
    same(texts(new), texts(old), "text")
    for name, value in (("color", "2E7D32"), ("sz", "36")):
        before = reading.formatting(old, name)
        wanted = [(style, {"val": value} if style == "Heading1" else own) for style, own in before]
        same(reading.formatting(new, name), wanted, name)


@job(
    {"flask.pptx": "pptx/msworkshop-flask-text-translator-slides.pptx"},
    """Each quiz question in flask.pptx has two slides in a row, and the second gives the answer away. Delete the
    second of each pair. The prerequisites should also ask for Python 3.11 or later.""",
)
def answers(old, new):
    kept = [n for n in range(40) if n + 1 not in (19, 24, 26, 36)]
    lines, before = lines_of(old, {"Python 3.6": "Python 3.11"}), slides(old)
    same_slides(new, [lines[n] for n in kept])
    same((slide.slide_id for slide in slides(new)), (before[n].slide_id for n in kept), "the slides kept")


@job(
    {"launch.pptx": "pptx/officecli-product_launch_morph.pptx"},
    """Update launch.pptx. The product is now called "Orbit Platform", though the email and web addresses stay. Its
    launch has slipped to Q3 2027, wherever the date is given. User satisfaction is up to 96%.""",
)
def launch(old, new):
    same_slides(new, lines_of(old, {"Nova Platform": "Orbit Platform", "Q1 2025": "Q3 2027", "94%": "96%"}))


@job(
    {"sales.pptx": "pptx/oxsdk-typical.pptx"},
    """In the table of regions by quarter in sales.pptx, Europe's third quarter should be 49,000,000. We have left
    Latin America, so remove its row. Delete the slide "Missing in Action" too.""",
)
def regions(old, new):
    rows = reading.table_rows(slides(old)[7])[:-1]
    rows[2][3] = "49,000,000"
    same(reading.table_rows(slides(new)[7]), rows, "table")
    wanted = lines_of(old, {"47,000,000": "49,000,000"})[:-1]
    start = wanted[7].index("Latin America")
    del wanted[7][start : start + 5]
    same_slides(new, wanted)


@job(
    {"minutes.docx": None},
    """Type up my minutes in Word, titled "Committee minutes". Under a heading "Decisions", a numbered list: "Renew the
    lease", "Raise the fee to $40" and "Meet monthly". Under a heading "Actions", a table with the columns Action,
    Owner and Due: "Sign the lease", Chair, 1 March; and "Tell the members", Secretary, 8 March.""",
)
def minutes(_, new):
    decisions = ["Renew the lease", "Raise the fee to $40", "Meet monthly"]
    paragraphs = {p.text: p for p in docx.Document(str(new)).paragraphs if p.text.strip()}
    same(paragraphs, ["Committee minutes", "Decisions", *decisions, "Actions"], "text")
    assert all(paragraphs[text].style.name.startswith("Heading") for text in ("Decisions", "Actions")), (
        "headings"
    )
    same((reading.list_format(new, paragraphs[text]) for text in decisions), ["decimal"] * 3, "numbers")
    rows = [["Sign the lease", "Chair", "1 March"], ["Tell the members", "Secretary", "8 March"]]
    same(reading.rows(new), [["Action", "Owner", "Due"], *rows], "table")
