import io

import pptx
import pytest
from PIL import Image

from docpatch.package.package import Package
from docpatch.qa import report
from docpatch.slides.format import SlidesFormat
from support import build, corpus
from support.driver import refused
from support.layout_faults import FAULTS, SENTENCE, append, box, deck, filled, findings, picture, rules, table

MORPH = '<p:transition><m:morph xmlns:m="http://schemas.microsoft.com/office/powerpoint/2015/09/main"/></p:transition>'


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found_and_nothing_else(load, name):
    make, rule, has_fix = FAULTS[name]
    [finding] = findings(load(make()), everything=True)
    assert (finding["rule"], bool(finding.get("fix"))) == (rule, has_fix)


def see_through():
    out = io.BytesIO()
    Image.new("RGBA", (200, 100), (0, 0, 0, 0)).save(out, "PNG")
    return out.getvalue()


def revealed(slide):
    box(slide, SENTENCE)
    target = f'<p:tgtEl><p:spTgt spid="{picture(slide).shape_id}"/></p:tgtEl>'
    append(slide._element, f'<p:timing><p:cTn presetClass="entr">{target}</p:cTn></p:timing>')


def shrunk(slide):
    body = box(slide, SENTENCE * 3).text_frame._txBody[0]
    body[:] = []
    append(body, '<a:normAutofit fontScale="55000" lnSpcReduction="20000"/>')


def veiled(slide):
    box(slide, SENTENCE)
    append(filled(box(slide, "", 0, 0, 960, 720))._element.xpath(".//a:srgbClr")[0], '<a:alpha val="85000"/>')
    filled(box(slide, "The point"))


def cropped(slide):
    picture(slide, width=100).crop_left = 0.5


CLEAN = {
    "a box that is just full": lambda s: filled(box(s, "One\nTwo\nThree", height=96)),
    "boxes overlap but their texts do not": lambda s: (box(s, "Left"), box(s, "Right", x=250)),
    "lines that nearly touch": lambda s: (box(s, "Upper", height=40), box(s, "Lower", y=226, height=40)),
    "a box past the edge with its text inside": lambda s: box(s, "Short", x=800),
    "text over a picture": lambda s: (picture(s), box(s, "Caption", color="FFFFFF")),
    "white on a dark panel": lambda s: (filled(box(s, ""), "102040"), box(s, SENTENCE, color="FFFFFF")),
    "a transparent picture": lambda s: (box(s, SENTENCE), picture(s, data=see_through())),
    "a picture brought in by an animation": revealed,
    "text that was shrunk to fit": shrunk,
    "trailing empty paragraphs": lambda s: box(s, "Short" + "\n" * 9),
    "two columns": lambda s: box(s, SENTENCE * 2, width=660, numCol="2"),
    "a hidden shape": lambda s: box(s, SENTENCE * 9)._element.xpath(".//p:cNvPr")[0].set("hidden", "1"),
    "parked for Morph": lambda s: (box(s, SENTENCE, x=1000), append(s._element, MORPH)),
    "a callout over dimmed content": veiled,
    "a cropped picture": cropped,
    "a table to the very edge": lambda s: table(s, "Cell", y=560),
    "a turned label": lambda s: setattr(
        box(s, "A label along the side", -120, 400, 300, 40), "rotation", 270
    ),
}


@pytest.mark.parametrize("name", CLEAN)
def test_a_tight_but_clean_slide_is_left_alone(load, name):
    assert findings(load(deck(CLEAN[name])), everything=True) == []


def test_hidden_slides_are_checked(load):
    data = deck(lambda slide: (box(slide, SENTENCE * 3), slide._element.set("show", "0")))
    assert rules(load(data), everything=True) == ["text_overflow"]


def test_a_substituted_font_is_named(load):
    answer = load(deck(lambda slide: box(slide, SENTENCE * 3, font="No Such Face"))).document.qa(
        everything=True
    )
    assert "No Such Face" in answer["substituted_fonts"]
    assert "No Such Face is not installed" in answer["rows"][0][3]


def rewrite(times):
    return {"op": "replace_shape_text", "target": "s1/sh3", "text": SENTENCE * times}


def added(receipt):
    return [warning["rule"] for warning in receipt.get("warnings", []) if isinstance(warning, dict)]


@pytest.mark.parametrize(("times", "reported"), [(3, []), (6, ["text_overflow"])])
def test_an_old_fault_is_reported_only_when_it_gets_worse(load, times, reported):
    driver = load(deck(lambda slide: box(slide, SENTENCE * 4)))
    assert added(driver.apply(rewrite(times))) == rules(driver) == reported
    assert rules(driver, everything=True) == ["text_overflow"]


def test_an_edit_of_the_master_is_checked_on_its_slides(load):
    presentation = pptx.Presentation(io.BytesIO(deck(lambda slide: box(slide, SENTENCE))))
    old = load(build.saved(presentation))
    presentation.slide_master.placeholders[0].top = 1_350_000
    presentation.slide_master.placeholders[0].left = -1_800_000
    presentation.slide_master.placeholders[0].width = 8_000_000

    before, after = (SlidesFormat(Package(data)) for data in (old.data, build.saved(presentation)))
    assert [
        row["rule"] for row in report.added_errors(after, before, ["ppt/slideMasters/slideMaster1.xml"])
    ] == ["text_overlap"]
    assert report.added_errors(after, before, ["docProps/core.xml"]) == []
    assert [row["rule"] for row in report.added_errors(after, before)] == ["text_overlap"]


def test_require_qa_refuses_a_patch_that_adds_an_error(load):
    driver = load(deck(lambda slide: box(slide, SENTENCE)))
    patch = {
        "revision": driver.revision,
        "guard": {"require_preconditions": False},
        "operations": [rewrite(4)],
    }
    with refused("VERIFICATION_FAILED", "s1/sh3"):
        driver.document.apply(patch, require_qa=True)


def test_a_warning_repeated_all_over_is_one_row(load):
    driver = load(deck(lambda slide: [picture(slide, 100 * n, 300, 80, 40, alt="") for n in range(8)]))
    [finding] = findings(driver, everything=True)
    assert "The same at 7 more: s1/sh4, s1/sh5" in finding["message"]


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(8), ids=lambda path: path.name)
def test_every_finding_in_a_real_file_has_an_address_that_resolves(load, path):
    driver = load(path)
    for finding in findings(driver, everything=True)[:5]:
        assert driver.document.inspect(finding["at"])["ok"]
