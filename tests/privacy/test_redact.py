import base64
import io
import json
from pathlib import Path

import pytest

from docpatch import Document
from docpatch.privacy import passages, redaction
from privacy import files
from privacy.files import NAME
from slides.decks import numbered, opened
from support import build, scan, validator
from support.build import bookmark, deleted, field, inserted, p, r, word
from support.driver import refused

REDACT = {"op": "redact", "find": NAME, "replace": "[client]"}
OLE = "application/vnd.openxmlformats-officedocument.oleObject"


def test_a_name_leaves_every_place_in_a_contract(load):
    driver = load(files.contract())
    receipt = driver.apply(REDACT)
    assert scan.holders(driver.data, NAME) == []
    assert NAME not in json.dumps(receipt) and "tracked_as" not in receipt
    assert driver.texts("p1..p4") == [
        "Agreement with [client]",
        "Fees are fixed.",
        "[client]ba pays.",
        "[client] signs. Tell [client] no.",
    ]
    assert NAME.encode() not in base64.b64decode(driver.xpath("//w:fldData")[0].text)
    assert len(driver.rows("revisions")) == len(load(files.contract()).rows("revisions"))
    assert {"text", "deleted text", "comment", "link address", "custom XML"} < set(
        receipt["changes"][0]["removed"]
    )


def test_what_uses_a_name_still_fits_it(load):
    driver = load(files.contract())
    driver.apply(REDACT)
    assert driver.xpath("//w:bookmarkStart/@w:name") == ["client_fees"]
    assert " REF client_fees \\h " in driver.xpath("//w:instrText/text()")
    assert driver.xpath("//w:pStyle/@w:val")[0] in driver.xpath("//w:style/@w:styleId", "word/styles.xml")
    assert driver.xpath("//w:comment/@w:initials", "word/comments.xml") == ["A"]
    driver.apply({"op": "replace_text", "target": "p7", "find": "Fee", "replace": "Price"}, track=False)
    assert b">Price of [client]<" in driver.members["customXml/item1.xml"]


def test_a_name_leaves_every_place_in_a_deck(load):
    driver = load(files.deck())
    receipt = driver.apply(REDACT)
    assert scan.holders(driver.data, NAME) == []
    assert files.workbook_of(driver.data)["client data"]["A2"].value == "[client]"
    chart = next(name for name in driver.members if name.startswith("ppt/charts/chart"))
    assert driver.xpath("//c:f/text()", chart)[0] == "'client data'!$B$1"
    assert not any("thumbnail" in name for name in driver.members)
    assert any("picture (ppt/media/image1.jpg)" in warning for warning in receipt["warnings"])


@pytest.mark.node
@pytest.mark.parametrize("make", [files.contract, files.deck])
def test_the_validator_finds_nothing_new(load, make):
    driver = load(make())
    driver.apply(REDACT, {"op": "sanitize", "cropped_areas": True, "unused_cells": True, "custom_xml": True})
    assert validator.new_errors(driver.path, driver.file) == []


def test_the_record_beside_an_output_names_no_renamed_part(load, tmp_path):
    driver, out = load(files.deck()), tmp_path / "out.pptx"
    patch = {"revision": driver.revision, "request_id": f"drop {NAME}", "operations": [REDACT]}
    audit = driver.document.apply(patch, out=out, approve=["redact"])["audit"]
    assert NAME not in Path(audit).read_text(encoding="utf-8")
    assert Document(out).verify(against=driver.path, audit=audit)["verified"]


@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        ("Acme, ACME", {"find": "Acme"}, "X, ACME"),
        ("Acme, ACME", {"find": "Acme", "ignore_case": True, "expect_count": 2}, "X, X"),
        ("Ann, Annex", {"find": "Ann", "whole_word": True}, "X, Annex"),
        ("O’Neil, O'Neil", {"find": "O'Neil"}, "X, X"),
        ("O’Neil, O'Neil", {"find": "O'Neil", "exact": True}, "O’Neil, X"),
        ("Acme\u00a0Corp, Acme  Corp", {"find": "Acme Corp"}, "X, X"),
        ("Mu\u0308ller, Müller", {"find": "Müller"}, "X, X"),
        ("4111 2222 or 12", {"find": r"\d{4} (\d\d)\d\d", "regex": True, "replace": r"…\1"}, "…22 or 12"),
        ("Grif\ufb01n, Ｇｒｉｆｆｉｎ", {"find": "Griffin"}, "X, X"),
        ("AcAcmeme", {"find": "Acme", "replace": ""}, ""),
        ("Acme", {"find": "Acme", "replace": '<&"'}, '<&"'),
    ],
)
def test_matching(load, before, fields, after):
    driver = load(word(p(before)))
    driver.apply({"op": "redact", "replace": "X", **fields})
    assert driver.texts() == [after]


def test_other_letter_case_is_reported(load):
    receipt = load(word(p("Acme"), p("ACME"))).apply({"op": "redact", "find": "Acme"})
    assert 'remains in: text (p2). Set "ignore_case"' in receipt["warnings"][0]


@pytest.mark.parametrize(
    ("find", "address", "after"),
    [
        ("Müller & Co", "https://a.example/M%C3%BCller%20%26%20Co", "https://a.example/X"),
        ("Müller & Co", "https://mueller-co.example/?q=muller+co", "https://X.example/?q=X"),
        ("张三", "https://a.example/%25E5%25BC%25A0%25E4%25B8%2589", "https://a.example/X"),
        ("IT", "https://site.example/it/", "https://site.example/X/"),
        ("AT&T", "https://att.example/attach", "https://X.example/attach"),
        ("mail", "mailto:mail@a.example", "mailto:X@a.example"),
    ],
)
def test_addresses_are_matched_as_they_are_spelled(load, find, address, after):
    driver = load(word(p(field(f'HYPERLINK "{address}"', "Link"))))
    driver.apply({"op": "redact", "find": find, "replace": "X"})
    assert driver.xpath("//w:instrText/text()") == [f'HYPERLINK "{after}"']


def test_words_across_breaks_and_tracked_paragraph_marks(load):
    joined = '<w:rPr><w:del w:id="5" w:author="A"/></w:rPr>'
    driver = load(
        word(
            p("Acme", "<w:r><w:br/></w:r>", "Corp"),
            p("Acme C", properties=joined),
            p("orp"),
            p("Acme ", deleted("Inc"), inserted(r("Corp"))),
            p("One"),
            p("Two"),
        )
    )
    driver.apply(
        {"op": "redact", "find": "Acme Corp", "replace": "X"},
        {"op": "redact", "find": "One\nTwo", "replace": "Y"},
    )
    assert [text for _, text in scan.paragraphs(driver.data)] == ["X ", "X", "XInc", "Y"]


def test_the_formats_own_words_stay(load):
    centred = '<w:jc w:val="center"/>'
    driver = load(
        word(p("Page heading center", field(" PAGE \\* Arabic ", "1"), style="Titre1", properties=centred))
    )
    driver.apply({"op": "redact", "find": "page|heading|center|arabic", "regex": True, "ignore_case": True})
    assert driver.xpath("//w:instrText/text() | //w:jc/@w:val") == ["center", " PAGE \\* Arabic "]
    assert driver.members["word/styles.xml"] == build.unzipped(driver.original)["word/styles.xml"]


def test_keywords_in_attributes_stay(load):
    driver = load(word(p("first Page"), section='<w:pgBorders w:display="firstPage"/>'))
    driver.apply({"op": "redact", "find": "Page"})
    assert driver.xpath("//@w:display") == ["firstPage"]


def test_names_stay_apart_and_within_their_length(load):
    names = ["Ann", "Bob", "witness", "Cy_" + "x" * 37]
    driver = load(word(p(*(bookmark(name, r("a"), id_) for id_, name in enumerate(names)))))
    driver.apply({"op": "redact", "find": "Ann|Bob|Cy", "regex": True, "replace": "[witness]"})
    assert driver.xpath("//w:bookmarkStart/@w:name") == ["witness_2", "witness_3", "witness", "x_" + "x" * 37]


def test_a_figure_leaves_a_chart_and_its_workbook(load):
    driver = load(files.deck())
    driver.apply({"op": "redact", "find": "$1,500,000"})
    assert scan.holders(driver.data, "1500000") == []
    assert files.workbook_of(driver.data).worksheets[1]["B3"].value == 2


def test_a_date_control_forgets_its_date(load):
    date = '<w:date w:fullDate="1980-03-01T00:00:00Z"/>'
    driver = load(word(p(build.control("born", r("1 March 1980"), date))))
    driver.apply({"op": "redact", "find": "1 March 1980"})
    assert scan.holders(driver.data, "1980") == []


@pytest.mark.parametrize(
    ("type_", "content"),
    [
        ("text/html", f'<p title="{NAME}">Z<b>or</b>bl&#97;tt</p>'.encode()),
        ("text/plain", NAME.encode("utf-16")),
        ("image/svg+xml", f'<svg xmlns="http://www.w3.org/2000/svg"><text>{NAME}</text></svg>'.encode()),
        (
            "message/rfc822",
            b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Zorb=\nlatt</p>",
        ),
        (f"{build.WORD_TYPE}document", word(p("Zor", "blatt"))),
        *((f"image/{kind.lower()}", files.photo(kind)) for kind in ("JPEG", "PNG", "GIF", "TIFF")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_inside_the_file(load, type_, content):
    driver = load(
        files.with_parts(word(p("Text")), ("word/document.xml", "aFChunk", "word/chunk.dat", type_, content))
    )
    driver.apply(REDACT)
    assert driver.members["word/chunk.dat"] != content
    assert scan.holders(driver.data, NAME) == []


def test_the_gap_between_two_tags_is_no_space_to_remove(load):
    chunk = ("word/document.xml", "aFChunk", "word/chunk.dat", "text/html", b"<p>one</p><p>two</p>")
    driver = load(files.with_parts(word(p("a b")), chunk))
    driver.apply({"op": "redact", "find": " ", "replace": "_"})
    assert (driver.texts("p1"), driver.members["word/chunk.dat"]) == (["a_b"], chunk[-1])


@pytest.mark.parametrize("encoding", scan.ENCODINGS)
def test_an_object_whose_bytes_hold_the_words_is_refused(load, encoding):
    def with_object(text):
        content = b"\xd0\xcf\x11\xe0\x01" + text.encode(encoding) + bytes(9)
        return files.with_parts(
            word(p(NAME)), ("word/document.xml", "oleObject", "word/embeddings/a.bin", OLE, content)
        )

    everywhere = {"op": "replace_text", "find": NAME, "replace": "Acme", "expect_count": "all"}
    assert (
        "object's bytes (word/embeddings/a.bin)" in load(with_object(NAME)).apply(everywhere)["warnings"][0]
    )
    with refused("UNSUPPORTED_OPERATION", "word/embeddings/a.bin"):
        load(with_object(NAME)).apply(REDACT)
    assert "OLE object (word/embeddings/a.bin)" in load(with_object("Other")).apply(REDACT)["warnings"][0]


def test_the_refusal_names_the_shape_to_delete(load):
    deck = opened(numbered(2))
    deck.slides[0].shapes.title.text = NAME
    content = io.BytesIO(b"\xd0\xcf\x11\xe0\x01" + NAME.encode() + bytes(9))
    shape = deck.slides[1].shapes.add_ole_object(content, "Package", 0, 0, 914400, 914400)
    driver, at = load(build.saved(deck)), f"s2/sh{shape.shape_id}"
    with refused("UNSUPPORTED_OPERATION", f"(in {at})"):
        driver.apply(REDACT)
    driver.apply({"op": "delete_shape", "target": at}, REDACT)
    assert scan.holders(driver.data, NAME) == []


@pytest.mark.parametrize(
    "overlooked",
    ["deleted text", "link address", "field code", "author", "property", "workbook", "name", "bookmark"],
)
def test_the_verifier_finds_a_place_that_the_editor_overlooks(load, monkeypatch, overlooked):
    change = redaction.Redaction._change

    def careless(self, steps, passage):
        is_deleted = any(slot.marks & passages.DELETED for slot in passage.slots)
        return (
            None
            if ("deleted text" if is_deleted else passage.place) == overlooked
            else change(self, steps, passage)
        )

    monkeypatch.setattr(redaction.Redaction, "_change", careless)
    with refused("VERIFICATION_FAILED", "redacted words are still in"):
        load(files.deck() if overlooked in ("workbook", "name") else files.contract()).apply(REDACT)


def test_words_that_a_later_operation_brings_back_are_refused_by_name(load):
    driver = load(word(p(f"For {NAME}"), p("Signed")))
    with refused("INVALID_REQUEST", "text (p3). Put redact last"):
        driver.apply(REDACT, {"op": "insert_paragraph_after", "target": "p2", "text": NAME})
    driver.apply(REDACT, {"op": "insert_paragraph_after", "target": "p2", "text": "Dated"})
    assert driver.texts() == ["For [client]", "Signed", "Dated"]


def test_a_stray_change_in_a_workbook_is_refused(load, monkeypatch):
    def stray(steps, passage, slot):
        if passage.place == "workbook":
            slot.element.getroottree().getroot().set("stray", "1")

    monkeypatch.setattr(redaction, "_follow", stray)
    with refused("VERIFICATION_FAILED", ".xlsx/xl/"):
        load(files.deck()).apply(REDACT)


def test_a_picture_is_refused_for_words_but_not_for_its_tables(load):
    def with_picture(content):
        part = "word/document.xml", "image", "word/media/a.jpg", "image/jpeg", content
        return load(files.with_parts(word(p("ZEBRA 56789")), part))

    with_picture(files.photo()).apply(
        REDACT | {"find": "56789"}, REDACT | {"find": "[A-Z]{5}", "regex": True}
    )
    with refused("UNSUPPORTED_OPERATION", "a.jpg"):
        with_picture(files.photo()[:-2] + b"ZEBRA\xff\xd9").apply(REDACT | {"find": "ZEBRA"})


def test_an_embedded_font_that_holds_the_words_goes(load):
    fonts = '<w:font w:name="House"><w:embedRegular r:id="a6"/></w:font>'
    part = (
        "word/fontTable.xml",
        "font",
        "word/fonts/a.ttf",
        "application/x-font-ttf",
        NAME.encode("utf-16-be"),
    )
    driver = load(files.with_parts(word(p("Text"), fontTable=fonts), part))
    assert driver.apply(REDACT)["changes"][0]["removed"] == {"embedded font": 1}
    assert scan.holders(driver.data, NAME) == driver.xpath("//w:embedRegular", "word/fontTable.xml") == []


def test_offsets_that_were_read_before_it_are_refused(load):
    with refused("STALE_TARGET"):
        load(word(p(f"{NAME} pays"))).apply(
            REDACT | {"replace": "X"},
            {"op": "replace_text_range", "target": "p1", "range": [0, 3], "text": "a"},
        )


def test_it_is_never_tracked_and_heeds_protection(load):
    driver = load(word(p(NAME), p("Due")))
    receipt = driver.apply(
        REDACT, {"op": "replace_text", "find": "Due", "replace": "Paid"}, track={"author": "Us"}
    )
    assert driver.xpath("//w:delText/text()") == ["Due"] and receipt["tracked_as"] == "Us"
    guard = '<w:documentProtection w:edit="trackedChanges" w:enforcement="1"/>'
    with refused("RISK_BLOCKED"):
        load(word(p(bookmark(NAME, r("a"))), settings=guard)).apply(REDACT)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"find": "Nobody"}, "COUNT_MISMATCH"),
        ({"expect_count": 2}, "COUNT_MISMATCH"),
        ({"replace": f"not {NAME}"}, "INVALID_REQUEST"),
        ({"replace": "a\nb"}, "INVALID_REQUEST"),
        ({"find": r"\w+", "regex": True}, "INVALID_REQUEST"),
        ({"target": "p1"}, "INVALID_REQUEST"),
    ],
)
def test_bad_requests(load, fields, code):
    with refused(code):
        load(word(p(NAME))).apply(REDACT | fields)


@pytest.mark.parametrize(("find", "after"), [("Ann", "Dear\vX\vLee"), ("Lee", "Dear\vAnn\vX")])
def test_a_slides_formatted_line_break_ends_a_word(load, find, after):
    line_break = '<a:br><a:rPr lang="en-US"/></a:br>'
    runs = line_break.join(f"<a:r><a:t>{word}</a:t></a:r>" for word in ("Dear", "Ann", "Lee"))
    driver = load(build.deck(f"<a:p>{runs}</a:p>"))
    driver.apply({"op": "redact", "find": find, "whole_word": True, "replace": "X"})
    assert after in driver.texts()


def test_all_may_be_expected(load):
    driver = load(word(p(f"{NAME} pays {NAME}.")))
    driver.apply({**REDACT, "expect_count": "all"})
    assert driver.texts() == ["[client] pays [client]."]


def test_a_name_leaves_the_addresses_that_are_typed_as_text(load):
    typed = p("See https://common", r("paper.example/a", "b"), " or write to legal@common-paper.example.")
    driver = load(word(p("Common Paper signs."), typed, p("A common-paper size. Commonpaper.")))
    driver.apply({"op": "redact", "find": "Common Paper", "replace": "X"})
    assert driver.texts() == [
        "X signs.",
        "See https://X.example/a or write to legal@X.example.",
        "A common-paper size. Commonpaper.",
    ]


def test_the_replacement_is_not_taken_for_a_persons_name(load):
    driver = load(files.with_parts(word(p(f"By {NAME}")), files.core(author=NAME)))
    assert driver.apply(REDACT, {"op": "sanitize"})["warnings"] == []
