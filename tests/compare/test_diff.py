import io
import random

import pptx
import pytest

from docpatch import Document
from docpatch.compare import matching
from support import build, corpus
from support.build import bookmark, control, deleted, field, inserted, p, r, table, text_box, word
from support.driver import refused


@pytest.fixture
def diff(tmp_path):
    def rows(old, new, **options):
        suffix = ".pptx" if b"ppt/" in old else ".docx"
        paths = [tmp_path / f"{name}{suffix}" for name in ("old", "new")]
        for path, data in zip(paths, (old, new), strict=True):
            path.write_bytes(data)
        rows.answer = Document(paths[0]).diff(paths[1], max_chars=262_144, **options)
        return [(row[0].partition("#")[0], *row[1:]) for row in rows.answer["rows"]]

    return rows


def altered(data, part, old, new):
    members = build.unzipped(data)
    assert old in members[part]
    return build.zipped(members | {part: members[part].replace(old, new, 1)})


def link(target):
    return f'<Relationship Id="l" Type="{build.OFFICE}/hyperlink" Target="{target}" TargetMode="External"/>'


def test_the_candidate_against_its_baseline(load):
    driver = load(word(p("Pay in 30 days."), p("End")))
    with refused("NO_CANDIDATE"):
        driver.document.diff()
    driver.apply({"op": "replace_text", "find": "30", "replace": "45"})
    answer = driver.document.diff()
    assert answer["rows"] == [[driver.address("p1"), "text", "Pay in 30 days.", "Pay in 45 days."]]
    driver.document.accept(answer["review_token"])
    assert driver.document.diff(use="accepted")["rows"] == answer["rows"]


def test_a_document_without_a_baseline_is_all_added(tmp_path):
    (tmp_path / "new.agent.candidate.docx").write_bytes(word(p("One"), table(["a", "b"])))
    answer = Document(tmp_path / "new.docx").diff()
    assert [row[1:] for row in answer["rows"]] == [["added", "", "One"], ["added", "", "a\nb"]]
    assert answer["counts"]["tables"] == [0, 1]


def test_traces_of_editing_are_not_changes(diff):
    split = (
        '<w:p w:rsidR="00AB12CD" w14:paraId="1A2B3C4D"><w:pPr/>{}<w:proofErr w:type="spellStart"/>{}</w:p>'
    )
    new = split.format(r("Pay ", '<w:b w:val="true"/>'), bookmark("_GoBack", "") + r("now", "b"))
    assert diff(word(p(r("Pay now", "b"))), word(new)) == []


def test_added_removed_moved_and_edited_paragraphs(diff):
    old = word(*map(p, ["Title", "Wanders off", "Fees are due monthly.", "Obsolete clause", "One", "Two"]))
    new = word(*map(p, ["Title", "Fees are due yearly.", "One", "Fresh", "Two", "Wanders off"]))
    assert [row[:2] for row in diff(old, new)] == [
        ("p2", "text"),
        ("p4", "removed"),
        ("p4", "added"),
        ("p6", "moved"),
    ]


def test_tables_by_row_and_cell(diff):
    old = word(table(["Item", "Price"], ["Desk", "10"], ["Lamp", "5"]), p())
    new = word(table(["Item", "Price"], ["Sofa", "99"], ["Desk", "10"], ["Lamp", "6"]), p())
    assert diff(old, new) == [("t1/r2", "added", "", "Sofa\n99"), ("p8", "text", "5", "6")]


def test_long_paragraphs_keep_every_difference(diff):
    filler = "and so on " * 40
    old, new = (word(p(f"{filler}{a} {filler}{b} {filler}")) for a, b in (("one", "two"), ("uno", "dos")))
    [(_, _, _, after)] = diff(old, new)
    assert "uno" in after and "dos" in after and len(after) < 200
    assert diff(old, new, fields=["after_text"]) == [("p1", f"{filler}uno {filler}dos {filler}")]


def test_a_tracked_edit_is_told_from_a_silent_one(diff):
    old, tracked = p("Pay in 30 days"), (deleted("30"), inserted(r("45")))
    assert [row[1] for row in diff(word(old), word(p("Pay in ", *tracked, " days")))] == ["tracked"]
    assert [row[1] for row in diff(word(old), word(p("Pay in ", *tracked, " weeks")))] == ["text", "revision"]


CLAUSES = ["The Supplier shall deliver the Goods on time.", "Fees are due.", "English law applies.", "Signed"]
MOVE = {"op": "move_paragraph", "target": "p1", "after": "p3"}
EDIT = {"op": "replace_text", "find": "deliver", "replace": "install"}


def rows_after(driver, *operations, track):
    for operation in operations:
        driver.apply(operation, track=track and {"author": "Legal"})
    return [[cell.partition("#")[0] for cell in row] for row in driver.document.diff()["rows"]]


def test_a_tracked_move_is_one_row(load):
    rows = rows_after(load(word(*map(p, CLAUSES))), MOVE, track=True)
    assert rows == [["p4", "moved", "p1", f"{CLAUSES[0]} [tracked by Legal]"]]


@pytest.mark.parametrize(("track", "edit"), [(True, "tracked"), (False, "text")])
def test_a_moved_paragraph_shows_its_edits(load, track, edit):
    moved, edited = rows_after(load(word(*map(p, CLAUSES))), MOVE, EDIT, track=track)
    assert (moved[1:3], edited[1:]) == (
        ["moved", "p1"],
        [edit, CLAUSES[0], CLAUSES[0].replace("deliver", "install")],
    )


def test_a_silent_edit_in_a_tracked_move_is_shown(load, diff):
    driver = load(word(*map(p, CLAUSES)))
    driver.apply(MOVE, track=True)
    start, _, end = driver.members["word/document.xml"].rpartition(b"deliver")
    new = build.zipped(driver.members | {"word/document.xml": start + b"install" + end})
    gone, come = diff(driver.original, new)
    assert (gone[2], come[1], "install" in come[3]) == (CLAUSES[0], "added", True)


def test_styles_go_by_name_and_formatting_by_plain_words(load):
    restyle = {"op": "format_paragraph", "target": "p2", "style": "Heading 1"}
    define = {"op": "define_style", "name": "Heading 1", "size": 20, "italic": True}
    driver = load(word(*map(p, CLAUSES)))
    driver.apply(restyle, track={"author": "Legal"})
    assert rows_after(driver, define, track=False) == [
        ["p2", "style", "Normal", "Heading 1; tracked by Legal"],
        ["word/styles.xml", "styles", "Heading 1", "Heading 1: italic; size 20 pt"],
    ]


def test_another_language_of_style_ids_is_no_change(diff):
    english = word(p("a", style="Heading1"), styles=build.STYLES.replace("Titre1", "Heading1"))
    assert diff(word(p("a", style="Titre1")), english) == []


LINKED = p(f'<w:hyperlink r:id="l">{r("site")}</w:hyperlink>')
NOTED = p("a", '<w:r><w:footnoteReference w:id="1"/></w:r>')


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (word(p("a b")), word(p("a ", r("b", "b"))), ("p1", "format", "", 'bold on "b"')),
        (word(p("a")), word(p("a", style="Quote")), ("p1", "style", "Normal", "Quote")),
        (
            word(LINKED, links=link("http://a.test")),
            word(LINKED, links=link("http://b.test")),
            ("p1", "link"),
        ),
        (word(p(field("REF a", "1"))), word(p(field("REF b", "1"))), ("p1", "field")),
        (word(p(bookmark("x", r("a")), "b")), word(p("a", bookmark("x", r("b")))), ("p1", "bookmark")),
        (word(p(inserted(r("a")))), word(p("a")), ("p1", "revision")),
        (word(p("a", deleted("b"))), word(p("a", deleted("c"))), ("p1", "revision")),
        (word(control("x", p("a"))), word(control("y", p("a"))), ("cc:y", "control", "tag x", "tag y")),
        (word(p(text_box(p("a")))), word(p(text_box(p("b")))), ("box1/p1", "text", "a", "b")),
        (word(p(), header=p("a")), word(p(), header=p("b")), ("header1/p1", "text", "a", "b")),
        (word(p()), word(p(), section='<w:cols w:num="2"/>'), ("sec1", "section", "", "cols num=2")),
        (
            word(p()),
            word(p(), styles=build.STYLES.replace("<w:b/>", "<w:i/>", 1)),
            ("word/styles.xml", "styles"),
        ),
        (word(p()), word(p(), members={"extra.bin": "x"}), ("extra.bin", "added")),
        (
            *(word(NOTED, footnotes=f'<w:footnote w:id="1">{p(text)}</w:footnote>') for text in "xy"),
            ("fn1/p1", "text", "x", "y"),
        ),
    ],
    ids=lambda value: "-".join(value[:2]) if isinstance(value, tuple) else "",
)
def test_no_change_is_invisible(diff, old, new, expected):
    assert [row[: len(expected)] for row in diff(old, new)] == [expected]


def test_a_picture_replaced_under_its_own_name(diff):
    members = build.unzipped(build.sample_word())
    new = build.zipped(members | {"word/media/image1.png": build.png(color="red")})
    assert [row[1] for row in diff(build.sample_word(), new)] == ["picture"]


@pytest.mark.parametrize(
    ("part", "old", "new", "expected"),
    [
        ("slides/slide1", b"flat", b"down", ("s1/sh3/p2", "text", "Costs are flat", "Costs are down")),
        ("slides/slide2", b"Cell 4", b"Four", ("s2/sh3/r2/c2/p1", "text")),
        ("slides/slide2", b'x="7315200"', b'x="952500"', ("s2/sh4", "geometry", "x 768", "x 100")),
        ("slides/slide1", b"</p:sld>", b"<p:timing><p:tnLst/></p:timing></p:sld>", ("s1", "animation")),
        ("slides/slide1", b"<p:sld ", b'<p:sld show="0" ', ("s1", "slide")),
        ("notesSlides/notesSlide1", b"slowly", b"loudly", ("s1/notes/p1", "text")),
        (
            "charts/chart*",
            b"<c:v>4</c:v>",
            b"<c:v>40</c:v>",
            ("s3/sh3", "chart", "South, Q3: 4", "South, Q3: 40"),
        ),
        ("slideMasters/slideMaster1", b'sz="4400"', b'sz="2000"', ("master1", "master")),
        ("theme/theme1", b"4F81BD", b"000000", ("ppt/theme/theme1.xml", "theme")),
    ],
)
def test_no_change_to_a_deck_is_invisible(diff, part, old, new, expected):
    deck = build.sample_deck()
    name = next(name for name in build.unzipped(deck) if name.startswith(f"ppt/{part.rstrip('*')}"))
    assert [row[: len(expected)] for row in diff(deck, altered(deck, name, old, new))] == [expected]


def test_a_moved_slide_is_a_move(diff):
    presentation = pptx.Presentation(io.BytesIO(build.sample_deck()))
    listed = presentation.slides._sldIdLst
    listed.append(listed[0])
    [(at, change, was, _)] = diff(build.sample_deck(), build.saved(presentation))
    assert (at, change, was[:3]) == ("s3", "moved", "s1#")


def test_two_kinds_of_file_are_refused(load):
    with refused("INVALID_REQUEST", "same kind"):
        load(build.sample_word()).document.diff(load(build.sample_deck()).path)


def test_edits_among_repeated_paragraphs_stay_single_rows(diff):
    texts = ["Same"] * 5000
    changed = [text if n % 20 else "Same but not" for n, text in enumerate(texts)]
    assert [row[1] for row in diff(word(*map(p, texts)), word(*map(p, changed)))] == ["text"] * 250


def test_alignment_accounts_for_every_item_once():
    rng = random.Random(3)
    for _ in range(300):
        old, new = (
            [matching.Key("paragraph", rng.choice("abcdefg ")) for _ in range(rng.randrange(12))]
            for _ in "12"
        )
        matches = list(matching.align(old, new))
        assert sorted(m.old for m in matches if m.old is not None) == list(range(len(old)))
        assert [m.new for m in matches if m.new is not None] == list(range(len(new)))


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(8), ids=lambda path: path.name)
def test_other_bytes_with_the_same_meaning_are_no_change(diff, path):
    members = build.unzipped(path.read_bytes())
    respaced = {
        n: d.replace(b"/><", b" /><") if n.endswith(".xml") and b"\0" not in d else d
        for n, d in members.items()
    }
    assert diff(path.read_bytes(), build.zipped(respaced)) == []


def test_a_ticked_legacy_box_goes_by_its_own_address(diff):
    def form(state):
        data = f'<w:ffData><w:checkBox><w:default w:val="0"/>{state}</w:checkBox></w:ffData>'
        return word(p(field("FORMCHECKBOX", "").replace('"begin"/>', f'"begin">{data}</w:fldChar>')))

    assert diff(form(""), form("<w:checked/>")) == [("ff1", "control", "☐", "☒")]


@pytest.mark.linux
@pytest.mark.parametrize(("option", "suffix"), [("html", ".html"), ("redline", ".docx")])
def test_an_output_may_have_a_name_that_is_not_utf8(load, option, suffix):
    old, new = (load(build.word(build.p(text))) for text in ("One", "Two"))
    out = old.folder / f"\udcff{suffix}"
    assert old.document.diff(new.path, **{option: out})["ok"] and out.is_file()


def test_tracked_formatting_is_told_without_its_record_of_the_former(load):
    driver = load(word(p(r("Fees", "i"))))
    driver.apply({"op": "format_text", "target": "p1", "bold": True}, track={"author": "Legal"})
    assert driver.document.diff()["rows"][0][3] == 'bold; tracked by Legal on "Fees"'


def test_the_page_shows_indents_in_characters_and_spacing_in_lines(load):
    counted = (
        '<w:spacing w:beforeLines="50" w:afterLines="100"/><w:ind w:leftChars="200" w:hangingChars="100"/>'
    )
    driver = load(word(p("Rent is due.", properties=counted)))
    driver.apply({"op": "replace_text", "find": "due", "replace": "paid"})
    driver.document.diff(html=(out := driver.folder / "changes.html"))
    assert "text-indent:-14px;padding-top:6pt;padding-bottom:12pt" in out.read_text(encoding="utf-8")
