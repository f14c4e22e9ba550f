"""Comments, bookmarks and fields that lie partly inside a revision, and tables whose cells were split or merged."""

from itertools import product

import pytest

from cases.revisions import marks_left
from support import build
from support.build import p, r

BY = 'w:author="Counsel" w:date="2025-01-01T00:00:00Z"'
COMMENTS = f'<w:comment w:id="0" {BY}>{p("Why?")}</w:comment>'
START, END = '<w:commentRangeStart w:id="0"/>', '<w:commentRangeEnd w:id="0"/>'
REFERENCE = '<w:r><w:commentReference w:id="0"/></w:r>'
BEGIN, SEPARATE, FINISH = (
    f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("begin", "separate", "end")
)
# Each revision with the operation that removes what it holds. An author narrows the scope.
REMOVALS = [
    ("ins", {"op": "reject_revisions"}),
    ("del", {"op": "accept_revisions", "author": "Counsel"}),
    ("moveTo", {"op": "reject_revisions", "author": "Counsel"}),
    ("moveFrom", {"op": "accept_revisions"}),
]


def code(text):
    return f'<w:r><w:instrText xml:space="preserve">{text}</w:instrText></w:r>'


def tracked(tag, pieces, inside):
    """A paragraph in which each piece is in a revision of its own, or in none."""
    deleted = {"w:t>": "w:delText>", "<w:t ": "<w:delText ", "w:instrText": "w:delInstrText"}
    content = ""
    for id_, (piece, is_inside) in enumerate(zip(pieces, inside, strict=True), 10):
        for live, name in deleted.items() if is_inside and tag == "del" else ():
            piece = piece.replace(live, name)
        content += f'<w:{tag} w:id="{id_}" {BY}>{piece}</w:{tag}>' if is_inside else piece
    return p(r("("), content, r(")"))


def ways(count):
    """Every way in which some of `count` pieces lie in a revision, taking the kinds of revision in turn."""
    every = [inside for inside in product((0, 1), repeat=count) if any(inside)]
    return [
        pytest.param(inside, *REMOVALS[(n + turn) % 4], id=f"{''.join(map(str, inside))}-{turn}")
        for n, inside in enumerate(every)
        for turn in (0, 1)
    ]


def settled(load, paragraph, operation, **parts):
    driver = load(build.word(paragraph, **parts))
    driver.apply(operation)
    assert not marks_left(driver.members)
    return driver


def left(words, inside):
    return "".join(word for word, is_inside in zip(words, inside, strict=True) if not is_inside)


@pytest.mark.parametrize(("inside", "tag", "operation"), ways(3))
def test_a_comment_stays_on_what_is_left_of_its_text(load, inside, tag, operation):
    pieces = [START + r("a"), r("b"), r("c") + END + REFERENCE]
    driver = settled(load, tracked(tag, pieces, inside), operation, comments=COMMENTS)
    text = left("abc", inside)
    assert driver.texts("p1") == [f"({text})"]
    assert [row["on"] for row in driver.rows("comments")] == ([text] if text else [])
    assert len(driver.xpath("//w:commentRangeStart|//w:commentRangeEnd|//w:commentReference")) == 3 * bool(
        text
    )


@pytest.mark.parametrize(("tag", "operation"), REMOVALS)
def test_a_comment_goes_with_a_reference_that_is_tracked_by_itself(load, tag, operation):
    paragraph = tracked(tag, [START + r("a") + END, REFERENCE], (0, 1))
    driver = settled(load, paragraph, operation, comments=COMMENTS)
    assert not driver.rows("comments") and not driver.xpath("//w:commentRangeStart|//w:commentRangeEnd")


@pytest.mark.parametrize(("inside", "tag", "operation"), ways(3)[:-2])
def test_a_bookmark_stays_on_what_is_left_of_its_text(load, inside, tag, operation):
    start, end = build.bookmark("terms", "|").split("|")
    driver = settled(load, tracked(tag, [start + r("a"), r("b"), r("c") + end], inside), operation)
    assert driver.texts("bm:terms") == [left("abc", inside)]


@pytest.mark.parametrize(("inside", "tag", "operation"), ways(5)[::2])
def test_a_field_stays_whole_or_goes_whole(load, inside, tag, operation):
    pieces = [BEGIN + code("PAGE"), code(" \\* Arabic"), SEPARATE, r("4"), FINISH]
    driver = settled(load, tracked(tag, pieces, inside), operation)
    assert driver.texts() == ["()" if inside[3] else "(4)"]
    has_separator = not (inside[2] and inside[3])
    markers = [] if inside[0] else ["begin", *["separate"] * has_separator, "end"]
    assert driver.xpath("//w:fldChar/@w:fldCharType") == markers
    assert "".join(driver.xpath("//w:instrText/text()")) == left(
        ["PAGE", " \\* Arabic"], (inside[0], any(inside[:2]))
    )
    assert not driver.xpath("//w:delInstrText")


@pytest.mark.parametrize(("op", "wanted"), [("accept_revisions", "NUMPAGES"), ("reject_revisions", "PAGE")])
def test_a_field_whose_start_was_replaced(load, op, wanted):
    old = f'<w:del w:id="1" {BY}>{BEGIN}<w:r><w:delInstrText>PAGE</w:delInstrText></w:r>{SEPARATE}</w:del>'
    new = build.inserted(BEGIN + code("NUMPAGES") + SEPARATE)
    driver = settled(load, p(old + new + r("4") + FINISH), {"op": op})
    assert driver.xpath("//w:fldChar/@w:fldCharType|//w:instrText/text()") == [
        "begin",
        wanted,
        "separate",
        "end",
    ]


def cell(width, span=1, was=None, mark=""):
    def size(width, span):
        return f'<w:tcW w:w="{width}" w:type="dxa"/>' + f'<w:gridSpan w:val="{span}"/>' * (span > 1)

    record = (
        f'<w:tcPrChange w:id="{was[0]}" {BY}><w:tcPr>{size(*was[1:])}</w:tcPr></w:tcPrChange>' if was else ""
    )
    return f"<w:tc><w:tcPr>{size(width, span)}{mark}{record}</w:tcPr>{p('x')}</w:tc>"


def columns(widths):
    return "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)


NEW_CELL = f'<w:cellIns w:id="1" {BY}/>'
SPLIT_IN_TWO = [
    cell(1000, was=(2, 2000, 1)) + cell(1000, mark=NEW_CELL) + cell(4000),
    cell(2000, 2, was=(3, 2000, 1)) + cell(4000),
]
UNMERGED = [cell(2000, was=(2, 6000, 2)) + cell(4000, mark=NEW_CELL), cell(2000) + cell(4000)]
MERGED = [cell(6000, 3, was=(2, 2000, 1)) + cell(0, mark=f'<w:cellDel w:id="1" {BY}/>', was=(3, 4000, 1))]


@pytest.mark.parametrize(
    ("grid", "former", "rows", "wanted"),
    [
        ((1000, 1000, 4000), None, SPLIT_IN_TWO, [[2000, 4000], [2000, 4000]]),
        ((1000, 1000, 4000), (2000, 4000), SPLIT_IN_TWO, [[2000, 4000], [2000, 4000]]),
        ((2000, 4000), (1, 1999, 1, 3999), UNMERGED, [[6000], [2000, 4000]]),
        ((2000, 2000, 1000, 1000), None, [*MERGED, cell(2000) + cell(4000, 3)], [[2000, 4000], [2000, 4000]]),
    ],
    ids=["split", "split with its grid", "a grid with spare lines", "merge"],
)
def test_rejecting_restores_the_widths_of_cells(load, grid, former, rows, wanted):
    record = (
        f'<w:tblGridChange w:id="9"><w:tblGrid>{columns(former)}</w:tblGrid></w:tblGridChange>'
        if former
        else ""
    )
    content = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    table = f"<w:tbl><w:tblPr/><w:tblGrid>{columns(grid)}{record}</w:tblGrid>{content}</w:tbl>"
    driver = settled(load, table + p("End"), {"op": "reject_revisions"})
    found = []
    for row in driver.xpath("//w:tr"):
        widths = iter(map(int, driver.xpath("//w:gridCol/@w:w")))
        spans = [int(own.xpath("string(*/*[local-name()='gridSpan']/@*)") or 1) for own in row.iter("{*}tc")]
        found.append([sum(next(widths) for _ in range(span)) for span in spans])
    assert found == wanted
