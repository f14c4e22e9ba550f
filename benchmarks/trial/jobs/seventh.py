"""The seventh eight jobs."""

import re
import zipfile

import reading
from reading import same, slides, texts

from jobs.declaration import job, lines_of, replaced, require_tracked, same_slides


@job(
    {"procedure.docx": "docx/docx2python-240-DOP-1013A_Lay_Down_Tubulars.docx"},
    """We are reissuing procedure.docx. Its last issue date becomes "4 January 2027", and its revision number goes up
    by one. The specific PPE should read "Safety Harness, Impact Gloves".""",
)
def reissue(old, new):
    pairs = {
        "11 December 2017": "4 January 2027",
        "Revision: 1": "Revision: 2",
        "Safety Harness": "Safety Harness, Impact Gloves",
    }
    same(texts(new), replaced(texts(old), pairs), "text")


@job(
    {"design.docx": "docx/docx4j-OpenDoPE_Flat_OPC_XML_processing.docx"},
    """In design.docx, add a section just before "Additional Capability". Its heading, at the same level, is
    "Limitations", and it has one ordinary paragraph: "Headers and footers cannot be bound." Also delete the line with
    the date under the title.""",
)
def section(old, new):
    wanted, added = texts(old), ["Limitations", "Headers and footers cannot be bound."]
    wanted.remove("Thursday, January 23, 2014")
    start = wanted.index("Additional Capability")
    wanted[start:start] = added
    same(texts(new), wanted, "text")
    same(
        (reading.style_of(reading.paragraph_with(new, text)) for text in added),
        ["Heading1", "Normal"],
        "styles",
    )


@job(
    {"statutes.docx": "docx/poi-Bug51170.docx"},
    """statutes.docx is in Portuguese. Propose two amendments as tracked changes by "Direcção", in Portuguese and with
    the numbers in words as now: the governing bodies' term of office goes from three years to four, and the notice for
    a general assembly from fifteen days to twenty.""",
)
def amend(old, new):
    pairs = {
        "mandato é de três anos": "mandato é de quatro anos",
        "mínima de quinze dias": "mínima de vinte dias",
    }
    same(texts(new), replaced(texts(old), pairs), "text")
    require_tracked(old, new, "Direcção")


@job(
    {"budget.docx": "docx/tika-018367.docx"},
    """In budget.docx, the overview says how many claimants have had awards. Put a footnote right after the words
    "18,885 claimants" there, which reads "Source: Civil Division case records." Change nothing else.""",
)
def footnote(old, new):
    source = "Source: Civil Division case records."
    same([text for text in texts(new) if text != source], texts(old), "text")
    (note,) = [own for own in reading.part(new, "word/footnotes.xml") if source in reading.text_of(own)]
    leaves = list(reading.paragraph_with(new, "18,885 claimants").iter("{*}t", "{*}footnoteReference"))
    (place,) = [
        n for n, leaf in enumerate(leaves) if leaf.get(reading.W + "id") == note.get(reading.W + "id")
    ]
    assert "".join(leaf.text or "" for leaf in leaves[:place]).endswith("18,885 claimants"), "its place"


@job(
    {"forum.pptx": "pptx/poi-45545_Comment.pptx"},
    """I am giving the talk in forum.pptx again. Wherever the slides say so, the event is now "Regional Water Summit"
    instead of the IV World Water Forum, and the talk's date is "May 4, 2027". Drop the slide "Water financing
    model", and remove the reviewers' comments.""",
)
def again(old, new):
    wanted = lines_of(old, {"IV World Water Forum": "Regional Water Summit", "March 17, 2006": "May 4, 2027"})
    del wanted[8]
    same_slides(new, wanted)
    with zipfile.ZipFile(new) as archive:
        names = [name for name in archive.namelist() if re.fullmatch(r"ppt/comments/[^/]+\.xml", name)]
    assert not any(len(reading.part(new, name)) for name in names), "comments are left"


@job(
    {"geometry.pptx": "pptx/poi-ae.ac.uaeu.faculty_nafaachbili_GeomLec1.pptx"},
    """In geometry.pptx, "subtracted" is misspelled on the slide of common notions, and the city should be spelled
    Baghdad. Two slides are called "Definitions": call the second "More definitions". Underline the words "Father of
    Geometry".""",
)
def proofread(old, new):
    wanted = lines_of(old, {"susbtracted": "subtracted", "Bagdad": "Baghdad"})
    wanted[5][wanted[5].index("Definitions")] = "More definitions"
    same_slides(new, wanted)
    runs = slides(new)[1].element.xpath(".//a:r[a:rPr/@u!='none']/a:t/text()")
    underlined = re.sub("[“”]", "", "".join(runs))  # "Elements" is underlined already.
    same([underlined], ["Father of GeometryElements"], "underlined text")


@job(
    {"standards.pptx": "pptx/poi-customGeo.pptx"},
    """One slide of standards.pptx gives the school years for field testing, standard setting and the start of the new
    tests. On that slide only, move each a year later. Shantelle Hill has left, so take her name and her details off
    the contact slide.""",
)
def postpone(old, new):
    wanted = lines_of(old)
    wanted[45] = replaced(
        wanted[45], {f"{year}-{year + 1}": f"{year + 1}-{year + 2}" for year in (2012, 2013, 2014)}
    )
    start = wanted[47].index("Shantelle Hill")
    del wanted[47][start : start + 4]
    same_slides(new, wanted)


@job(
    {"survey.pptx": None},
    """I need three slides. A title slide, "Staff survey", with "Spring results" under it. "How we travel", with a pie
    chart I can edit: Bus 40, Bicycle 25, Car 20, Walk 15. "Next steps", with the bullets "Add cycle racks" and
    "Subsidise bus passes", and the speaker notes "Ask for volunteers.\"""",
)
def survey(_, new):
    made = slides(new)
    same(map(reading.title, made), ["Staff survey", "How we travel", "Next steps"], "titles")
    assert "Spring results" in reading.lines(made[0]), "subtitle"
    same(reading.chart_data(made[1]), (["Bus", "Bicycle", "Car", "Walk"], [[40, 25, 20, 15]]), "chart")
    assert type(reading.plot_of(made[1])).__name__ == "PiePlot", "it is no pie"
    same(reading.lines(made[2])[1:3], ["Add cycle racks", "Subsidise bus passes"], "bullets")
    same([reading.notes(made[2])], ["Ask for volunteers."], "notes")
