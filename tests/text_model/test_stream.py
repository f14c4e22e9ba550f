"""The stream of both formats, the field parser and alignment."""

import random

import pytest
from lxml import etree

from docpatch.drawing import reader as drawing_reader
from docpatch.package import fields
from docpatch.package.namespaces import URIS, local_name
from docpatch.text import alignment
from docpatch.word.paragraphs import reader, runs
from support.build import bookmark, deleted, field, inserted, p, r, word
from support.driver import refused

BEGIN, SEPARATE, END = (f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("begin", "separate", "end"))


def parsed(*markup):
    return etree.fromstring(f'<root xmlns:w="{URIS["w"]}" xmlns:a="{URIS["a"]}">{"".join(markup)}</root>')


def code(text):
    return f'<w:r><w:instrText xml:space="preserve">{text}</w:instrText></w:r>'


def outline(stream):
    return [
        (item.start, type(item).__name__, getattr(item, "text", "") or local_name(item.element.tag))
        for item in stream.items
    ]


def test_word_paragraphs_are_one_stream():
    struck = '<w:jc w:val="right"/><w:rPr><w:del w:id="1" w:author="A"/></w:rPr>'
    link = f"<w:hyperlink>{inserted(r('60'))}</w:hyperlink>"
    stream = reader.read(
        *parsed(p(bookmark("b", r("Pay"))), p(deleted("30"), link, properties=struck), p("!"))
    )
    assert stream.text == "Pay\n60!"
    assert outline(stream) == [
        (0, "Marker", "bookmarkStart"),
        (0, "Piece", "Pay"),
        (3, "Marker", "bookmarkEnd"),
        (3, "ParagraphMark", "\n"),
        (4, "Deleted", "30"),
        (4, "Edge", "hyperlink"),
        (4, "Piece", "60"),
        (6, "Edge", "hyperlink"),
        (6, "ParagraphMark", "p"),
        (6, "Piece", "!"),
        (7, "ParagraphMark", "p"),
    ]
    removed, added, mark = (stream.items[index] for index in (4, 6, 8))
    assert [local_name(item.revisions[0].tag) for item in (removed, added, mark)] == ["del", "ins", "del"]
    assert [enclosure.kind for enclosure in added.enclosures] == ["link"]
    assert local_name(mark.properties[0].tag) == "jc"


def test_slide_paragraphs_are_one_stream():
    first = '<a:p><a:pPr lvl="1"/><a:r><a:t>a\nb</a:t></a:r><a:br/><a:r><a:t/></a:r></a:p>'
    second = '<a:p><a:fld type="slidenum"><a:t>7</a:t></a:fld><a:endParaRPr sz="900"/></a:p>'
    paragraphs = parsed(first, second)
    stream = drawing_reader.read(*paragraphs)
    assert stream.text == "a b\v\n7" == "\n".join(map(drawing_reader.text_of, paragraphs))
    assert outline(stream)[2:6] == [
        (4, "Marker", "r"),
        (4, "ParagraphMark", "\n"),
        (5, "Edge", "fld"),
        (5, "Piece", "7"),
    ]
    assert stream.items[3].properties.get("lvl") == "1" and stream.mark.formatting.get("sz") == "900"
    assert [enclosure.source for enclosure in stream.pieces[-1].enclosures] == ["slidenum"]


def test_a_field_encloses_text_across_paragraphs():
    root = parsed(p(BEGIN, code("TO"), code("C"), SEPARATE, r("a")), p(field("PAGE", "1"), END, r("b")))
    whole = reader.read(*root).pieces
    rest = reader.read(root[1], open_fields=reader.fields_after((), root[0])).pieces
    sources = [[enclosure.source.strip() for enclosure in piece.enclosures] for piece in (*whole, *rest)]
    assert sources == [["TOC"], ["TOC", "PAGE"], [], ["TOC", "PAGE"], []]


def test_text_after_a_deleted_field_of_several_paragraphs_can_be_edited(load):
    def struck(runs, id_):
        return f'<w:del w:id="{id_}" w:author="A">{runs}</w:del>'

    opening = (BEGIN + code("TOC") + SEPARATE).replace("instrText", "delInstrText")
    driver = load(word(p(struck(opening, 1)), p(struck(END, 2), r("Pay now"))))
    driver.apply({"op": "replace_text", "find": "now", "replace": "later"})
    assert driver.rows()[-1]["text"] == "Pay later"


def test_a_splice_keeps_the_attributes_of_runs(load, monkeypatch):
    def losing(edit, paragraph, placed_hunks):
        splice(edit, paragraph, placed_hunks)
        paragraph.element[0].attrib.clear()

    source = word(p('<w:r xmlns:x="urn:x" x:key="1"><w:t>Pay now</w:t></w:r>'))
    patch, splice = {"op": "replace_text", "find": "now", "replace": "later"}, runs.splice
    (driver := load(source)).apply(patch)
    assert driver.xpath("//w:r/@*") == ["1"]
    monkeypatch.setattr(runs, "splice", losing)
    with refused("VERIFICATION_FAILED"):
        driver.apply(patch | {"find": "Pay"})


def test_a_field_in_anothers_code_is_part_of_that_code():
    inner = BEGIN + code("MERGEFIELD Sex") + SEPARATE + code("f") + END
    root = parsed(p(BEGIN, code("IF "), inner, code(" = f"), SEPARATE, field("PAGE", "1"), END))
    condition, merged, page = fields.read_fields(root.iter(*fields.LEAVES))
    assert (condition.instruction, merged.instruction) == ("IF  = f", "MERGEFIELD Sex")
    assert (merged.host, page.host, page.parent) == (condition, None, condition)
    assert condition.leaves == [leaf for leaf in root.iter(*fields.LEAVES) if leaf not in page.leaves]


@pytest.mark.parametrize(
    ("instruction", "name", "arguments"),
    [
        (r" ref _Ref1 \r \H ", "REF", {"": "_Ref1", "\\r": "", "\\h": ""}),
        (r"REF _Ref1\h", "REF", {"": "_Ref1", "\\h": ""}),
        (r"PAGE\*Roman", "PAGE", {"\\*": "Roman"}),
        (r'HYPERLINK"C:\\a b" \o "say \"hi\""', "HYPERLINK", {"": "C:\\a b", "\\o": 'say "hi"'}),
        (r"TOC \o “1-3” \h", "TOC", {"\\o": "1-3", "\\h": ""}),
        ("", "", {}),
    ],
)
def test_instructions(instruction, name, arguments):
    assert (fields.name_of(instruction), fields.arguments(instruction)) == (name, arguments)


def test_quoted_text_stays_one_argument():
    rng = random.Random(1)
    for _ in range(300):
        text = "".join(rng.choices('a "\\“”„*', k=rng.randrange(1, 8)))
        assert fields.arguments(f"HYPERLINK {fields.quoted(text)} \\h") == {"": text, "\\h": ""}


def test_aligned_items_are_equal_and_in_order():
    rng = random.Random(2)
    for size in [*range(60), 2500]:
        old = rng.choices("abcdef", k=size)
        new = [item if index % 20 != 7 else "x" for index, item in enumerate(old)]
        pairs = alignment.common(old, new)
        assert all(old[i] == new[j] for i, j in pairs) and len(pairs) >= size * 0.8
        assert all(list(side) == sorted(set(side)) for side in zip(*pairs, strict=True))
