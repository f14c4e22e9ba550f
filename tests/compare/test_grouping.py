"""What is one change, and what is none, so that any choice of changes gives a sound file."""

import re
from itertools import combinations

import pytest

from compare.test_choosing import edited
from docpatch.commands import judge
from docpatch.compare.carry import run
from docpatch.compare.changes import Comparison
from support import build, oracle
from support.build import bookmark, p, r, word

OPEN_XML = "http://schemas.openxmlformats.org"
DIAGRAM = f"{OPEN_XML}/drawingml/2006/diagram"
DRAWING = "http://schemas.microsoft.com/office/drawing/2008/diagram"
PAGE_BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'
SECTION_BREAK = "<w:p><w:pPr><w:sectPr/></w:pPr></w:p>"


def changes(old, new):
    with judge.opened(old, new) as models:
        return [sorted({each.change for each in own.shown}) for own in Comparison(*models).changes]


def choices(old, new):
    """The file for each choice of one change or more. The last has them all."""
    with judge.opened(old, new) as models:
        comparison = Comparison(*models)
        every = comparison.changes
        return [run.carried(comparison, own) for n in range(len(every)) for own in combinations(every, n + 1)]


def rewritten(data, part, change):
    members = build.unzipped(data)
    markup = change(members[part].decode())
    assert markup.encode() != members[part]
    return build.zipped(members | {part: markup})


def test_a_bookmark_goes_to_another_paragraph_only_with_its_words():
    old = word(p("The rent is due monthly."), p(bookmark("Sum", r("90 EUR"))), p("Signed"))
    new = word(p(r("The rent is due weekly: "), bookmark("Sum", r("90 EUR"))), p("Signed"))
    [result] = choices(old, new)
    assert changes(result, new) == []


def test_a_comment_goes_to_another_paragraph_only_with_its_words():
    comments = f'<w:comment w:id="1" w:author="Ann">{p("Why")}</w:comment>'
    commented = (
        f'<w:commentRangeStart w:id="1"/>{r(" No pets")}<w:commentRangeEnd w:id="1"/>'
        '<w:r><w:commentReference w:id="1"/></w:r>'
    )
    rent, deposit = r("The rent is due monthly."), r("The deposit is held in trust.")
    old = word(p(rent, commented), p(deposit), comments=comments)
    new = word(p(rent), p(deposit, commented), comments=comments)
    [result] = choices(old, new)
    assert changes(result, new) == []


def test_a_new_form_field_comes_with_its_bookmark():
    begin = (
        '<w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="Box"/><w:checkBox/></w:ffData></w:fldChar>'
    )
    rest = '<w:r><w:instrText> FORMCHECKBOX </w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    new = word(p(r("Agreed "), f"<w:r>{begin}</w:r>", bookmark("Box", rest)))
    assert changes(word(p("Agreed ")), new) == [["bookmark", "field"]]


def test_a_new_bookmark_stands_apart_from_new_words():
    new = word(p(bookmark("Rent", r("The rent")), r(" is due weekly.")))
    assert changes(word(p("The rent is due monthly.")), new) == [["text"], ["bookmark"]]


def test_the_order_of_anchors_counts_only_if_something_lies_between():
    comments = ({"op": "add_comment", "find": "rent", "text": text} for text in ("Why", "How much"))
    old = edited(word(p("The rent is due.")), *comments)
    start = "(<w:commentRangeStart [^>]*>)"
    swapped = rewritten(old, "word/document.xml", lambda own: re.sub(start * 2, r"\2\1", own))
    assert changes(old, swapped) == []
    pages = [bookmark(name, '<w:r><w:br w:type="page"/></w:r>', ord(name)) for name in "AB"]
    assert changes(word(p(*pages)), word(p(*pages[::-1]))) == [["bookmark"]]


def test_the_order_of_properties_is_no_change_but_swapped_values_are():
    def with_properties(**custom):
        return edited(word(p("Text")), {"op": "set_properties", "custom": custom})

    old = with_properties(Client="Acme", Matter="Lease")
    assert changes(old, with_properties(Matter="Lease", Client="Acme")) == []
    assert changes(old, with_properties(Client="Lease", Matter="Acme")) == [["properties"]]


def test_a_merge_of_two_properties_equals_setting_both():
    base = edited(word(p("Text")), {"op": "set_properties", "title": "Old", "subject": "Old"})
    title, subject = ({"op": "set_properties", name: "New"} for name in ("title", "subject"))
    merged, _ = judge.merged(base, edited(base, title), edited(base, subject))
    assert changes(merged, edited(base, title, subject)) == []


@pytest.mark.parametrize("added", [PAGE_BREAK, SECTION_BREAK])
def test_a_new_break_is_not_taken_for_the_empty_paragraph_beside_it(added):
    assert changes(word(p("Text"), "<w:p/>"), word(p("Text"), added, "<w:p/>")) == [["added"]]


def diagram_deck(text="Plan", width=100, left=0, id_="drawing"):
    members = build.unzipped(build.deck(build.ap("Body")))
    parts = {
        "data": (
            f"{build.OFFICE}/diagramData",
            "vnd.openxmlformats-officedocument.drawingml.diagramData",
            f'<dataModel xmlns="{DIAGRAM}"><ptLst><pt modelId="1"><t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></t></pt>'
            f'</ptLst><extLst><a:ext uri="{DRAWING}"><dataModelExt xmlns="{DRAWING}" relId="{id_}"/></a:ext></extLst>'
            "</dataModel>",
        ),
        id_: (
            "http://schemas.microsoft.com/office/2007/relationships/diagramDrawing",
            "vnd.ms-office.drawingml.diagramDrawing",
            f'<drawing xmlns="{DRAWING}"><a:ext cx="{width}" cy="1"/><a:t>{text}</a:t></drawing>',
        ),
    }

    def put(part, end, markup):
        members[part] = members[part].replace(end.encode(), (markup + end).encode())

    for name, (kind, content_type, markup) in parts.items():
        part = f"ppt/diagrams/{name}1.xml"
        members[part] = markup.replace(" ", f' xmlns:a="{OPEN_XML}/drawingml/2006/main" ', 1)
        link = f'<Relationship Id="{name}" Type="{kind}" Target="/{part}"/>'
        put("ppt/slides/_rels/slide1.xml.rels", "</Relationships>", link)
        entry = f'<Override PartName="/{part}" ContentType="application/{content_type}+xml"/>'
        put("[Content_Types].xml", "</Types>", entry)
    frame = (
        '<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="9" name="Steps"/><p:cNvGraphicFramePr/><p:nvPr/>'
        f'</p:nvGraphicFramePr><p:xfrm><a:off x="{left}0000" y="0"/><a:ext cx="{width}0000" cy="900000"/></p:xfrm>'
        f'<a:graphic><a:graphicData uri="{DIAGRAM}"><relIds xmlns="{DIAGRAM}" r:dm="data"/></a:graphicData>'
        "</a:graphic></p:graphicFrame>"
    )
    put("ppt/slides/slide1.xml", "</p:spTree>", frame)
    return build.zipped(members)


@pytest.mark.parametrize("edit", [{"text": "Build"}, {"width": 200}])
def test_a_diagram_goes_with_its_stored_picture(edit):
    new = diagram_deck(**edit)
    [result] = choices(diagram_deck(), new)
    assert changes(result, new) == []
    pictures = [
        [own for own in oracle.members(data).values() if b"<drawing " in own] for data in (result, new)
    ]
    assert pictures[0] == pictures[1] != []


def test_a_diagram_is_moved_apart_from_its_text_and_its_ids_are_no_change():
    assert changes(diagram_deck(), diagram_deck("Build", left=50)) == [["smartart", "text"], ["geometry"]]
    assert changes(diagram_deck(), diagram_deck(id_="other")) == []


def test_a_diagram_merges_with_other_edits_and_collides_with_its_own():
    base, ours = diagram_deck(), diagram_deck("Build")
    retitle = {"op": "replace_text", "find": "Title 1", "replace": "Steps"}
    merged, report = judge.merged(base, ours, edited(base, retitle))
    assert (report["collisions"], changes(merged, edited(ours, retitle))) == ([], [])
    for theirs in (diagram_deck("Ship"), diagram_deck(width=200)):
        merged, report = judge.merged(base, ours, theirs)
        assert (len(report["collisions"]), changes(merged, theirs)) == (1, [])
