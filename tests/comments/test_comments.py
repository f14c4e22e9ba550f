import pytest

from support import build, validator
from support.build import control, field, inserted, p, r, text_box, word
from support.driver import refused

OLD_LIST = '<p:cmLst xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"/>'


def old_kind_deck():
    members = build.unzipped(build.sample_deck())
    link = f'<Relationship Id="c" Type="{build.OFFICE}/comments" Target="../comments/comment1.xml"/>'
    kind = "application/vnd.openxmlformats-officedocument.presentationml.comments+xml"
    cover = f'<Override PartName="/ppt/comments/comment1.xml" ContentType="{kind}"/>'
    for name, end, new in (
        ("ppt/slides/_rels/slide3.xml.rels", "</Relationships>", link),
        ("[Content_Types].xml", "</Types>", cover),
    ):
        members[name] = members[name].replace(end.encode(), (new + end).encode())
    return build.zipped(members | {"ppt/comments/comment1.xml": OLD_LIST})


KINDS = {
    "word": (build.sample_word, "Signed by", "comment"),
    "modern": (build.sample_deck, "are flat", "s1/comment"),
    "old": (old_kind_deck, "are flat", "s1/comment"),
}


def add(**fields):
    return {"op": "add_comment", "text": "Why?", **fields}


def said(driver, *fields):
    return [tuple(str(row[f]).partition("#")[0] for f in fields) for row in driver.rows("comments")]


@pytest.fixture(params=KINDS)
def thread(request, load):
    """A comment with two replies."""
    make, find, prefix = KINDS[request.param]
    driver = load(make())
    driver.apply(
        add(find=find, author="Legal", result="c"),
        {"op": "reply_to_comment", "target": "$c", "text": "Because.", "author": "Sales", "result": "r"},
        {"op": "reply_to_comment", "target": "$r", "text": "Fine."},
    )
    driver.kind, driver.find, driver.first, driver.second = request.param, find, f"{prefix}1", f"{prefix}2"
    return driver


def test_a_thread_has_one_level(thread):
    assert said(thread, "author", "text", "on", "reply_to") == [
        ("Legal", "Why?", "" if thread.kind == "old" else thread.find, ""),
        ("Sales", "Because.", "", thread.first),
        ("docpatch", "Fine.", "", thread.first),
    ]


@pytest.mark.node
def test_a_thread_is_valid(thread):
    assert validator.new_errors(thread.path, thread.file) == []


def test_the_diff_has_a_row_for_each_comment(thread):
    rows = [row for row in thread.document.diff()["rows"] if row[1] != "styles"]
    assert [row[1:] for row in rows] == [
        ["added", "", t] for t in ("Why? [by Legal]", "Because. [by Sales]", "Fine. [by docpatch]")
    ]


def test_editing_keeps_the_thread(thread):
    thread.apply({"op": "edit_comment", "target": thread.first, "text": ["Why?", "And when?"]})
    thread.apply({"op": "replace_text", "target": thread.second, "find": "Because.", "replace": "So\nit is."})
    assert said(thread, "text", "reply_to")[:2] == [("Why?\nAnd when?", ""), ("So\nit is.", thread.first)]
    thread.apply({"op": "edit_comment", "target": thread.first, "text": "Why?"})
    assert said(thread, "text", "reply_to")[:2] == [("Why?", ""), ("So\nit is.", thread.first)]


def test_resolving_and_reopening(thread):
    resolve = {"op": "resolve_comment", "target": thread.second}
    if thread.kind == "old":
        with refused("UNSUPPORTED_OPERATION", "old kind"):
            thread.apply(resolve)
        return
    thread.apply(resolve)
    assert said(thread, "resolved") == [("True",)] * 3
    thread.apply(resolve | {"resolved": False})
    assert said(thread, "resolved") == [("",)] * 3


def test_deleting_a_reply_and_then_the_thread(thread):
    thread.apply({"op": "delete_comment", "target": thread.second})
    assert said(thread, "text") == [("Why?",), ("Fine.",)]
    thread.apply({"op": "delete_comment", "target": thread.first})
    left = b"".join(thread.members.values())
    assert not [
        word for word in (b"Why?", b"Fine.", b"commentRange", b"commentEx ", b"commentRel") if word in left
    ]


@pytest.mark.parametrize("make", [build.sample_word, build.sample_deck])
def test_a_comment_needs_a_place_and_words(load, make):
    with refused("INVALID_REQUEST", "where"):
        load(make()).apply(add())
    with refused("INVALID_REQUEST", "text"):
        load(make()).apply(add(find="Cell 4", text=" "))
    with refused("COUNT_MISMATCH"):
        load(make()).apply(add(find="Cell"))


@pytest.mark.parametrize(
    ("blocks", "place", "on"),
    [
        ([p(r("one two", "b"), " three")], {"target": "p1", "range": [4, 10]}, "two th"),
        ([p("one"), p("two")], {"target": "p1..p2"}, "one\ntwo"),
        ([p("one")], {"target": "p1", "range": [1, 1]}, ""),
        ([p()], {"target": "p1"}, ""),
        ([p("on ", field("DATE", "1 May"), ".")], {"find": "May"}, "1 May"),
        ([p(control("x", r("Acme Ltd"), "<w:text/>"), ".")], {"find": "Acme"}, "Acme Ltd"),
        ([p("a ", inserted(r("new words")), ".")], {"target": "rev1"}, "new words"),
        ([p("Beside", text_box(p("boxed")))], {"find": "boxed"}, "Beside"),
    ],
)
def test_the_text_that_a_word_comment_is_on(load, blocks, place, on):
    driver = load(word(*blocks))
    driver.apply(add(**place))
    assert said(driver, "on") == [(on,)]


def test_a_comment_is_not_tracked_and_outlives_the_insertion_that_it_is_on(load):
    driver = load(word(p("a ", inserted(r("new words here")))))
    driver.apply(add(find="words"), track={"author": "Legal"})
    assert [row["author"] for row in driver.rows("revisions")] == ["Counsel"]
    driver.apply({"op": "reject_revisions"})
    assert said(driver, "author") == [("Legal",)]


def test_a_comment_among_tracked_edits_of_the_same_paragraph(load):
    driver = load(word(p("Pay in 30 days net.")))
    driver.apply(
        {"op": "replace_text", "find": "30", "replace": "45"},
        add(find="45 days"),
        {"op": "replace_text", "find": "net", "replace": "gross"},
        track=True,
    )
    assert said(driver, "on") == [("45 days",)]


def test_a_reply_to_a_comment_from_an_older_program(load):
    comment = f'<w:comment w:id="0" w:author="Counsel">{p("Old")}</w:comment>'
    driver = load(word(p('<w:r><w:t>a</w:t><w:commentReference w:id="0"/></w:r>'), comments=comment))
    driver.apply({"op": "reply_to_comment", "target": "comment1", "text": "New"})
    assert said(driver, "text", "reply_to") == [("Old", ""), ("New", "comment1")]
    driver.apply({"op": "delete_comment", "target": "comment1"})
    assert driver.texts() == ["a"] and not driver.xpath("//w:commentReference")


def test_editing_a_comment_that_opens_with_a_page_field(load):
    comment = f'<w:comment w:id="0" w:author="Counsel">{p(field("PAGE", "Page: 1"), "Old")}</w:comment>'
    driver = load(word(p('<w:r><w:commentReference w:id="0"/></w:r>'), comments=comment))
    driver.apply({"op": "edit_comment", "target": "comment1", "text": "New"})
    assert said(driver, "text") == [("New",)]


def test_threads_in_the_namespace_of_early_word_2013(load):
    driver = load(word(p("a")))
    driver.apply(add(find="a"))
    members, name = driver.members, "word/commentsExtended.xml"
    driver = load(build.zipped(members | {name: members[name].replace(b"2012/wordml", b"2010/11/wordml")}))
    driver.apply(
        {"op": "reply_to_comment", "target": "comment1", "text": "So."},
        {"op": "resolve_comment", "target": "comment1"},
    )
    assert said(driver, "reply_to", "resolved") == [("", "True"), ("comment1", "True")]
    assert b"2012/wordml" not in driver.members[name]


def test_places_that_take_no_comment(load):
    with refused("UNSUPPORTED_OPERATION", "header"):
        load(word(p(), header=p("Top"))).apply(add(find="Top"))
    with refused("UNSUPPORTED_OPERATION", "layout"):
        load(build.sample_deck()).apply(add(target="layout1"))


@pytest.mark.parametrize(
    ("target", "shape"), [("s2", ""), ("s2/sh4", "s2/sh4"), ("s2/sh3/r1/c1", "s2/sh3"), ("s1/notes", "")]
)
def test_the_shape_that_a_comment_is_on(load, target, shape):
    driver = load(build.sample_deck())
    driver.apply(add(target=target))
    assert said(driver, "in") == [(shape,)]
    assert len(driver.rows("comments", shape or target[:2])) == 1 and not driver.rows("comments", "s3")


def test_a_comment_on_a_rectangle_of_cells(load):
    driver = load(build.word(build.table(["A", "B", "C"], ["D", "E", "F"]), p("End")))
    driver.apply({"op": "add_comment", "target": "t1/r1/c1..r2/c2", "text": "Why?"})
    assert driver.xpath("//w:commentRangeStart/..//w:t/text()") == ["A"]
    assert driver.xpath("//w:commentRangeEnd/..//w:t/text()") == ["E"]
