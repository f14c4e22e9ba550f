"""What an edit removes leaves the file, what comes in brings nothing, and a history can be removed."""

import io
import json
import struct
from pathlib import Path

import docx
import pypdfium2
import pytest
from PIL import Image

from docpatch import Document
from docpatch.commands import templates
from docpatch.package.media_metadata import without_metadata
from privacy import files
from privacy.files import NAME
from support import build, scan
from support.build import deleted, inserted, p, r, word
from support.driver import refused

EVERYWHERE = {"op": "replace_text", "find": NAME, "replace": "Acme", "expect_count": "all"}


def has_thumbnail(driver):
    return "docProps/thumbnail.jpeg" in driver.members


def test_a_decks_thumbnail_goes_when_its_cover_changes(load):
    driver = load(build.sample_deck())
    driver.apply({"op": "replace_text", "find": "exclude", "replace": "include"})
    driver.apply({"op": "set_notes", "target": "s1", "text": "Faster"})
    assert has_thumbnail(driver)
    driver.apply({"op": "replace_text", "find": "Hiring", "replace": "Work"})
    assert not has_thumbnail(driver)
    assert Document(driver.file).verify(against=driver.path, touched=["s1", "s1/notes", "s2"])["verified"]


def test_a_documents_thumbnail_goes_when_its_first_page_changes(load):
    made = docx.Document()
    made.add_paragraph("Cover"), made.add_page_break(), made.add_paragraph("Annex")
    driver = load(build.saved(made))
    driver.apply({"op": "replace_text", "find": "Annex", "replace": "Schedule"})
    assert has_thumbnail(driver)
    driver.apply({"op": "delete_paragraph", "target": "p1"})
    assert not has_thumbnail(driver)


def listing(data, name, text):
    members = build.unzipped(data)
    listed = f'<{name}><vt:vector size="1" baseType="lpstr"><vt:lpstr>{text}</vt:lpstr></vt:vector></{name}><Company>'
    members["docProps/app.xml"] = (
        members["docProps/app.xml"]
        .replace(b"<Company/>", b"<Company></Company>")
        .replace(b"<Company>", listed.encode())
    )
    assert text.encode() in members["docProps/app.xml"]
    return build.zipped(members)


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "replace_text", "find": "Title 2", "replace": "New"},
        {"op": "delete_shape", "target": "s2/title"},
    ],
)
def test_an_old_slide_title_leaves_the_properties(load, operation):
    driver = load(listing(build.deck(build.ap("One"), build.ap("Two")), "TitlesOfParts", "Title 2"))
    driver.apply({"op": "replace_text", "find": "Two", "replace": "2"})
    assert b"Title 2" in driver.members["docProps/app.xml"]
    driver.apply(operation)
    assert b"Title 2" not in driver.members["docProps/app.xml"]


def test_an_old_title_and_link_leave_a_documents_properties(load):
    driver = load(build.sample_word())
    driver.apply(
        {"op": "set_hyperlink", "find": "Signed", "url": "https://zorblatt.example"},
        {"op": "set_properties", "title": NAME},
    )
    driver = load(listing(listing(driver.data, "HLinks", "https://zorblatt.example"), "TitlesOfParts", NAME))
    driver.apply({"op": "remove_hyperlink", "find": "Signed"}, {"op": "set_properties", "title": "Deal"})
    assert scan.holders(driver.data, NAME) == []


def test_a_bound_value_goes_with_its_last_control(load):
    controls = [p(files.bound("/deal/fee", NAME))] * 2
    driver = load(
        files.with_parts(word(p("Keep"), *controls), *files.store(f"<deal><fee>{NAME}</fee></deal>"))
    )
    driver.apply({"op": "delete_paragraph", "target": "p3"})
    assert NAME.encode() in driver.members["customXml/item1.xml"]
    driver.apply({"op": "delete_paragraph", "target": "p2"}, track=True)
    driver.apply({"op": "accept_revisions"})
    assert scan.holders(driver.data, NAME) == []


@pytest.mark.parametrize(
    ("source", "target"),
    [(files.illustrated(build.png(), f"{NAME}.png"), "img1"), (files.deck(), "s1/sh3")],
    ids=["word", "deck"],
)
def test_a_replaced_picture_takes_its_file_name_along(load, tmp_path, source, target):
    (tmp_path / "new.png").write_bytes(build.png(color="green"))
    driver = load(source)
    driver.apply({"op": "replace_image", "target": target, "file": {"path": "new.png"}})
    assert scan.holders(driver.data, f"{NAME}.png") == scan.holders(driver.data, f"{NAME}.jpg") == []


def test_a_reviewer_goes_with_their_last_change(load):
    driver = load(files.contract())
    driver.apply({"op": "accept_revisions", "author": "Ann Lee"})
    assert driver.xpath("//@w15:author", "word/people.xml") == ["Counsel", f"Bo {NAME}"]
    driver.apply({"op": "accept_revisions"}, {"op": "delete_comment", "target": "comment1"})
    assert "word/people.xml" not in driver.members


@pytest.mark.parametrize(
    "operation", [{"op": "delete_comment", "target": "s1/comment1"}, {"op": "delete_slide", "target": "s1"}]
)
def test_a_commenter_goes_with_their_last_comment(load, operation):
    driver = load(build.sample_deck())
    driver.apply(
        *(
            {"op": "add_comment", "target": at, "text": "Why?", "author": by}
            for at, by in (("s1", NAME), ("s2", "Us"))
        )
    )
    driver.apply(operation)
    assert scan.holders(driver.data, NAME) == []
    assert [row["author"] for row in driver.rows("comments")] == ["Us"]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "TIFF", "WEBP"])
def test_a_photo_brings_only_its_pixels(load, tmp_path, kind):
    (tmp_path / "photo").write_bytes(photo := files.photo(kind) + NAME.encode() * (kind != "WEBP"))
    driver = load(word(p("Text")))
    driver.apply({"op": "add_image", "target": "p1", "file": {"path": "photo"}})
    (stored,) = (Image.open(io.BytesIO(data)) for name, data in driver.members.items() if "media/" in name)
    assert stored.convert("RGB").tobytes() == Image.open(io.BytesIO(photo)).convert("RGB").tobytes()
    assert not stored.getexif().get_ifd(0x8825) and NAME not in str(stored.info)
    assert scan.holders(driver.data, NAME) == []


def test_a_turned_photo_stays_turned_and_a_film_keeps_its_size():
    (exif := Image.Exif()).update({0x0112: 6, 0x013B: NAME})
    Image.new("RGB", (4, 2)).save(out := io.BytesIO(), "JPEG", exif=exif)
    assert dict(Image.open(io.BytesIO(without_metadata(out.getvalue()))).getexif()) == {0x0112: 6}

    def box(name, content):
        return struct.pack(">I4s", len(content) + 8, name) + content

    film = (
        box(b"ftyp", b"mp42")
        + box(b"moov", box(b"udta", box(b"\xa9xyz", b"+10.3")))
        + box(b"mdat", b"frames")
    )
    assert without_metadata(film) == film.replace(b"udta" + box(b"\xa9xyz", b"+10.3"), b"free" + bytes(13))


def test_imported_slides_bring_no_other_sheets_and_no_location(load, tmp_path):
    (tmp_path / "theirs.pptx").write_bytes(files.deck())
    driver = load(build.deck(build.ap("Ours")))
    driver.apply({"op": "import_slides", "file": {"path": "theirs.pptx"}, "slides": [1, 2]})
    assert [own for own in ("Floor price", "Costing", f"At {NAME}") if scan.holders(driver.data, own)] == []
    (sheet,) = files.workbook_of(driver.data).worksheets
    assert (sheet["B3"].value, sheet["F9"].value) == (2, "Aside")


def test_a_chart_whose_sheets_are_unclear_is_imported_with_its_values_alone(load, tmp_path):
    members = build.unzipped(files.deck())
    for name in (name for name in members if "charts/chart" in name and name.endswith(".xml")):
        members[name] = members[name].replace(b" data'!", b" gone'!")
    (tmp_path / "theirs.pptx").write_bytes(build.zipped(members))
    driver = load(build.deck(build.ap("Ours")))
    driver.apply({"op": "import_slides", "file": {"path": "theirs.pptx"}, "slides": [1, 2]})
    assert [own for own in ("Floor price", "Costing", "Aside") if scan.holders(driver.data, own)] == []
    assert files.workbook_of(driver.data).worksheets[0]["B3"].value == 2


def test_a_new_file_takes_only_the_labels_of_its_templates_properties(tmp_path):
    (tmp_path / "old.docx").write_bytes(
        files.with_parts(build.sample_word(), files.custom(Client=NAME, MSIP_Label_1_Name="General"))
    )
    document = Document(tmp_path / "new.docx", folders=[tmp_path])
    document.create({"blocks": [{"text": "Hello"}]}, template="old.docx")
    assert [row[0] for row in document.inspect(view="properties")["rows"] if len(row) > 2] == [
        "MSIP_Label_1_Name"
    ]


def test_the_record_beside_an_output(load, tmp_path):
    driver, out = load(word(p(f"Sold to {NAME}."))), tmp_path / "outbox" / "offer.docx"
    out.parent.mkdir()
    patch = {"revision": driver.revision, "request_id": "a", "operations": [EVERYWHERE]}
    receipt = driver.document.apply(patch, out=out)
    record = Path(receipt["audit"]).read_text(encoding="utf-8")
    assert [own for own in (NAME, "Sold", tmp_path.name, "offer") if own in record] == []
    assert Document(out).verify(against=driver.path, audit=receipt["audit"])["verified"]
    (full,) = (tmp_path / ".docpatch").rglob("*.json")
    assert json.loads(full.read_bytes())["changes"][0]["before"] == f"Sold to {NAME}."
    assert driver.document.apply(patch, out=out) == receipt | {"replayed": True}
    driver.document.forget(confirm=True)
    assert driver.document.apply(patch, out=out)["replayed"]
    with refused("REQUEST_ID_REUSED"):
        driver.document.apply(patch | {"operations": []}, out=out)


def test_a_receipt_says_as_whom_it_tracked(load):
    driver, typing = (
        load(word(p("One", inserted(r("!"))))),
        {"op": "replace_text", "find": "One", "replace": "Two"},
    )
    receipt = driver.apply(typing)
    assert (receipt["tracked_as"], receipt["warnings"]) == ("docpatch", [])
    assert driver.apply(typing | {"find": "Two", "replace": "Three"})["tracked_as"] == "docpatch"
    assert "tracked_as" not in driver.apply({"op": "add_comment", "target": "p1", "text": "Why?"})
    assert "tracked_as" not in driver.apply(typing | {"find": "Three"}, track=False)


def test_replacing_everywhere_says_where_the_words_remain(load):
    (warning,) = (own for own in load(files.contract()).apply(EVERYWHERE)["warnings"] if "remains" in own)
    for place in (
        "deleted text (p1, p2, p3",
        "field code (p5",
        "link address (p6",
        "property (docProps/core.xml",
    ):
        assert place in warning


@pytest.mark.office
def test_a_pdf_shows_changes_accepted_unless_asked(load, tmp_path):
    document = load(word(p("Price ", deleted(NAME), inserted(r("agreed"))))).document

    def text(*target, **options):
        document.export(*target, to="pdf", out=tmp_path / "a.pdf", overwrite=True, **options)
        return pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes())[0].get_textpage().get_text_range()

    assert text("p1") == "Price agreed"
    assert NAME in text(markup=True)


def test_forget_says_what_it_holds_and_keeps_the_three_versions(load, tmp_path):
    driver = load(word(p(NAME)))
    document = driver.document
    driver.apply(EVERYWHERE)
    document.accept(document.diff()["review_token"])
    for old, new in (("Acme", "Beta"), ("Beta", "Gamma")):
        driver.apply(EVERYWHERE | {"find": old, "replace": new})

    def stored():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before, told = stored(), document.forget()
    assert stored() == before and not told["removed"]
    assert told["holds"]["audit_records"] == 3 and told["holds"]["backups"] >= 2
    assert document.forget(confirm=True)["holds"] == told["holds"]
    versions = {Path(path): before[Path(path)] for path in told["kept"]}
    assert {path: data for path, data in stored().items() if path.name != "state.json"} == versions
    assert len(versions) == 3 and document.restore()["rows"] == []
    driver.apply(EVERYWHERE | {"find": "Gamma"})
    driver.path.write_bytes(word(p("Typed")))
    with refused("ORIGINAL_CHANGED"):
        document.inspect()


@pytest.mark.parametrize("name", ["out.docx", "out.dotx"])
def test_a_filled_template_keeps_only_the_properties_that_it_shows_or_fills(tmp_path, name):
    source = word(p("Dear {{who}}"), p(build.field(" DOCPROPERTY Office ", "Leeds")))
    own = files.custom(Client=NAME, Office="Leeds", For="{{who}}", MSIP_Label_1_Name="General")
    (tmp_path / "old.docx").write_bytes(files.with_parts(source, own))
    templates.fill(tmp_path / "old.docx", {"who": "Ann"}, tmp_path / name)
    rows = Document(tmp_path / name).inspect(view="properties")["rows"]
    assert [row[:2] for row in rows] == [
        ["Office", "Leeds"],
        ["For", "Ann"],
        ["MSIP_Label_1_Name", "General"],
    ]


def test_search_looks_outside_the_markup():
    main, utf16 = "word/document.xml", f"\x01\x02Fee of {NAME}\0".encode("utf-16-le")
    data = files.with_parts(
        word(p("Text")),
        (main, "image", "word/media/image1.jpg", "image/jpeg", files.photo()),
        (main, "image", f"word/media/{NAME}.png", "image/png", build.png()),
        (main, "oleObject", "word/embeddings/oleObject1.bin", "application/octet-stream", utf16),
        (main, "package", "word/embeddings/a.docx", "application/zip", files.illustrated(files.photo("PNG"))),
    )
    found = Document(data).search(NAME, fields=["at", "hidden", "text"])
    assert [row[:2] for row in found["rows"]] == [
        ["word/media/image1.jpg", "picture metadata"],
        [f"word/media/{NAME}.png", "part name"],
        ["word/embeddings/oleObject1.bin", "object's bytes"],
        ["word/embeddings/a.docx/word/media/image1.png", "picture metadata"],
    ]
    assert found["rows"][2][2] == f"Fee of {NAME}"


def test_whole_paragraphs_come_with_a_count_of_hidden_matches():
    found = Document(files.with_parts(word(p("Text")), files.core(title=NAME))).search(NAME, paragraphs=True)
    assert (found["count"], found["hidden_in"]) == (0, {"property": 1})


def test_a_templates_photo_and_a_drawing_bring_no_metadata(load, tmp_path):
    made = docx.Document()
    made.add_paragraph("{{who}}")
    made.sections[0].header.paragraphs[0].add_run().add_picture(io.BytesIO(files.photo()))
    (tmp_path / "old.docx").write_bytes(build.saved(made))
    (tmp_path / "a.svg").write_text(
        f'<svg width="9" height="9"><metadata>{NAME}</metadata><!-- {NAME} --></svg>'
    )
    driver = load(word(p("Text")))
    driver.apply({"op": "add_image", "file": {"path": "a.svg"}})
    created = Document(tmp_path / "new.docx", folders=[tmp_path]).create(
        {"blocks": ["Hi"]}, template="old.docx"
    )
    filled = templates.fill(tmp_path / "old.docx", {"who": "Ann"}, tmp_path / "filled.docx")
    for data in (driver.data, *(Path(own["file"]).read_bytes() for own in (created, filled))):
        assert scan.holders(data, NAME) == [] and any("media/" in name for name, _ in scan.members(data))


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_replacing_everywhere_names_other_letter_case_and_pictures(load, kind):
    picture = ("word/document.xml", "image", "word/media/image1", f"image/{kind.lower()}", files.photo(kind))
    text = word(p(NAME), p("The US and us"), p(NAME.upper()))
    driver = load(files.with_parts(text, files.core(title=f"{NAME.upper()} for us"), picture))
    assert driver.apply({"op": "replace_text", "replace": {NAME: "Acme", "US": "UK"}})["warnings"] == [
        f'"{NAME}" remains in: property (docProps/core.xml); picture metadata (word/media/image1). '
        "redact removes words from the whole file.",
        f'"{NAME}" remains in other letter case in: p3.',
    ]
