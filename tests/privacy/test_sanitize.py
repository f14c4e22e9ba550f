import io
import json
import re
from pathlib import Path

import pptx
import pytest
from PIL import Image

from docpatch import Document
from privacy import files
from privacy.files import HIDDEN, NAME
from support import build, scan
from support.build import field, p, r, word
from support.driver import refused

ROOT = Path(__file__).parents[2]
SANITIZE = {"op": "sanitize"}
OBJECT = p(
    '<w:r><w:object><o:OLEObject xmlns:o="urn:schemas-microsoft-com:office:office" r:id="a5"/></w:object></w:r>'
)


def hidden(driver):
    return driver.document.inspect(view="hidden")["counts"]


def test_the_views(load):
    driver = load(files.contract())
    assert [tuple(row.values()) for row in driver.rows("properties")] == [
        ("title", f"{NAME} deal", ""),
        ("author", "Cy Moss", ""),
        ("last_modified_by", "Ann Lee", ""),
        ("Matter", f"{NAME} 14", "custom"),
        ("MSIP_Label_1_Name", "Confidential", "label"),
    ]
    assert {
        ("p2", "deleted text", f"as {NAME} asked"),
        ("p9", "hidden text", "Our floor is 90."),
        ("p6", "link address", "https://example.com/%5Aorblatt%20Inc"),
        ("word/people.xml", "reviewer", "Ann Lee ann.lee@example.com"),
        ("word/settings.xml", "template", f"file:///C:/Clients/{NAME}/Deal.dotx"),
    } < {(row["at"].partition("#")[0], row["kind"], row["text"]) for row in driver.rows("hidden")}
    assert [row["kind"] for row in driver.rows("hidden", "p9")] == ["hidden text"]


def test_faint_text_and_unused_headers_are_listed(load):
    runs = r("White", '<w:color w:val="FFFFFF"/>'), r("Blacked", '<w:highlight w:val="black"/>')
    members = build.unzipped(word(*map(p, runs), header=p("Old client")))
    members["word/document.xml"] = members["word/document.xml"].replace(b'"default"', b'"first"')
    assert hidden(load(build.zipped(members))) == {"faint text": 2, "unused header": 1}


def test_search_lists_hidden_matches_last(load):
    answer = load(files.contract()).document.search(NAME)
    places = [row[3] if len(row) > 3 else "" for row in answer["rows"]]
    assert places[0] == "" and answer["hidden"] == sum(map(bool, places)) and answer["count"] == len(places)
    assert {"deleted text", "field code", "link address", "property", "custom XML", "author"} < set(places)
    assert {row[-1] for row in load(files.deck()).document.search(NAME)["rows"] if len(row) > 3} == {
        "property", "name", "alt text", "prompt", "workbook", "picture metadata", "part name",
    }  # fmt: skip


def test_a_contract(load):
    driver = load(files.contract())
    texts, revisions = driver.texts("p1..p11"), len(driver.rows("revisions"))
    receipt = driver.apply(SANITIZE)
    for gone in (
        "Ann Lee",
        "ann.lee",
        "Cy Moss",
        "Counsel",
        "floor",
        "Ask ",
        "00AB12CD",
        "Deal.dotx",
        "Matter",
    ):
        assert scan.holders(driver.data, gone) == [], gone
    assert driver.texts("p1..p10") == [text.partition(" Tell")[0] for text in texts if "floor" not in text]
    assert [row["author"] for row in driver.rows("revisions")] == ["Author"] * revisions
    assert [row["at"] for row in driver.rows("properties")] == ["title", "MSIP_Label_1_Name"]
    row = receipt["changes"][0]
    assert (row["removed"]["comment"], row["removed"]["hidden text"], row["removed"]["reviewer"]) == (1, 2, 3)
    assert row["left"] == {
        "tracked change": revisions,
        "title": 1,
        "sensitivity label": 1,
        "custom XML": 1,
        "XML comment": 1,
    }
    assert "Tracked changes remain" in receipt["warnings"][0] and "tracked_as" not in receipt
    assert driver.apply(SANITIZE)["changed_parts"] == []


def test_a_deck(load):
    driver = load(files.deck())
    driver.apply({"op": "add_comment", "target": "s2", "text": "Too low", "author": "Ann Lee"})
    left = driver.apply(SANITIZE)["changes"][0]["left"]
    for gone in ("Ann Lee", "Too low", "Cy Moss", "pay more", "Unseen", "Users", f"At {NAME}"):
        assert scan.holders(driver.data, gone) == [], gone
    assert not any("thumbnail" in name or "notesSlides" in name for name in driver.members)
    assert left == dict.fromkeys(
        (
            "hidden slide",
            "hidden shape",
            "off-slide shape",
            "cropped area",
            "unused cells",
            "title",
            "design text",
        ),
        1,
    )


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("hidden_slides", "hidden slide", ["Fallback offer"]),
        ("hidden_shapes", "hidden shape", ['hidden="1"']),
        ("off_slide_shapes", "off-slide shape", ["Parked"]),
        ("unused_cells", "unused cells", ["Floor price", "Costing", "Aside"]),
    ],
)
def test_what_goes_on_request(load, name, kind, words):
    driver = load(files.deck())
    assert driver.apply(SANITIZE | {name: True})["changes"][0]["removed"][kind] == 1
    assert [own for own in words if scan.holders(driver.data, own)] == []
    assert [cell.value for cell in files.workbook_of(driver.data).worksheets[-1]["B"][:3]] == [
        "Sales",
        1500000,
        2,
    ]


def test_a_crop_becomes_the_picture(load):
    driver = load(files.deck())
    driver.apply(SANITIZE | {"cropped_areas": True})
    (picture,) = (Image.open(io.BytesIO(data)) for name, data in driver.members.items() if "media/" in name)
    assert picture.size == (20, 20) and picture.getpixel((10, 10))[2] < 30
    assert driver.xpath("//a:srcRect", "ppt/slides/slide1.xml") == []


def test_custom_xml_goes_and_bound_text_stays(load):
    driver = load(files.contract())
    driver.apply(SANITIZE | {"custom_xml": True})
    assert not any("customXml" in name for name in driver.members)
    assert driver.texts("p7") == [f"Fee of {NAME}"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("comments", "comment"), ("hidden_text", "hidden text"), ("notes", "notes"), ("properties", "property"),
        ("authors", "reviewer"), ("editing_ids", "editing ids"), ("paths", "template"), ("thumbnail", "thumbnail"),
        ("picture_metadata", "picture metadata"),
    ],
)  # fmt: skip
def test_each_kind_can_stay(load, name, kind):
    driver = load(files.deck() if name in ("notes", "thumbnail", "picture_metadata") else files.contract())
    count = hidden(driver)[kind]
    driver.apply(SANITIZE | {name: False} | ({"hidden_text": False} if name == "thumbnail" else {}))
    assert hidden(driver)[kind] == count


def test_comments_that_stay_lose_their_authors(load):
    driver = load(files.deck())
    driver.apply({"op": "add_comment", "target": "s2", "text": "Too low", "author": "Ann Lee"})
    driver.apply(SANITIZE | {"comments": False})
    assert [(row["author"], row["text"]) for row in driver.rows("comments")] == [("Author", "Too low")]
    assert scan.holders(driver.data, "Ann Lee") == []


def test_text_hidden_by_a_style_and_fields(load):
    style = f'<w:style w:type="character" w:styleId="Aside"><w:name w:val="Aside"/><w:rPr>{HIDDEN}</w:rPr></w:style>'
    aside = '<w:rStyle w:val="Aside"/>'
    entry = field(' XE "Secret" ', "").replace("<w:r>", f"<w:r><w:rPr>{HIDDEN}</w:rPr>")
    half = field(" PAGE ", "1").replace("<w:r><w:instr", f"<w:r><w:rPr>{HIDDEN}</w:rPr><w:instr")
    shown = r("Shown ", aside + '<w:vanish w:val="0"/>')
    driver = load(word(p(shown, r("Secret", aside), entry, half), styles=build.STYLES + style))
    driver.apply(SANITIZE)
    assert scan.holders(driver.data, "Secret") == []
    assert (driver.texts(), driver.xpath("//w:instrText/text()")) == (["Shown 1"], [" PAGE "])


def test_no_name_of_many_is_passed_over(load):
    def by(count):
        authors = ";".join(f"Person {number:04}" for number in range(count))
        return load(files.with_parts(word(p("By Person 0249")), files.core(author=authors)))

    assert '"Person 0249" still stands in' in by(250).apply(SANITIZE)["warnings"][0]
    with refused("LIMIT_EXCEEDED", "people"):
        by(1001).apply(SANITIZE)


def test_what_the_page_shows_stays_and_is_reported(load):
    data = word(p("By Cy Moss, matter ", field(" DOCPROPERTY Matter ", "14")))
    driver = load(files.with_parts(data, files.core(author="Cy Moss"), files.custom(Matter="14", Fee="90")))
    assert '"Cy Moss" still stands in: text (p1)' in driver.apply(SANITIZE)["warnings"][0]
    assert [row["at"] for row in driver.rows("properties")] == ["Matter"]


def test_an_embedded_document_and_unused_parts(load):
    inner = (
        "word/document.xml",
        "package",
        "word/embeddings/a.docx",
        f"{build.WORD_TYPE}document",
        files.contract(),
    )
    driver = load(files.with_parts(word(OBJECT), inner))
    driver = load(build.zipped(driver.members | {"word/old.xml": "<a>Ann Lee</a>"}))
    driver.apply(SANITIZE)
    assert "word/embeddings/a.docx" in driver.members
    assert scan.holders(driver.data, "Ann Lee") == scan.holders(driver.data, "floor") == []


def test_an_ole_object_loses_its_author_and_keeps_its_content(load):
    author, cell = b"\x1e\0\0\0\x08\0\0\0Cy Moss\0", b"\x07\0\0Cy Moss\0"
    part = "word/document.xml", "oleObject", "word/embeddings/a.xls", "application/vnd.ms-excel"
    driver = load(
        files.with_parts(
            word(OBJECT), (*part, b"\xd0\xcf\x11\xe0" + author + cell), files.core(author="Cy Moss")
        )
    )
    warnings = driver.apply(SANITIZE)["warnings"]
    assert driver.members[part[2]][4:] == author.replace(b"Cy Moss", b"Author ") + cell
    assert "object's bytes (word/embeddings/a.xls)" in warnings[0]


def test_protection_applies(load):
    guard = '<w:documentProtection w:edit="readOnly" w:enforcement="1"/>'
    with refused("RISK_BLOCKED"):
        load(files.with_parts(word(p("a"), settings=guard), files.core(author="Cy Moss"))).apply(SANITIZE)


def test_the_guide(load, tmp_path):
    guide = (ROOT / "docs" / "sending.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```json\n(.*?)```", guide.replace("Quillstone", NAME), re.DOTALL)
    patches = [json.loads(block) for block in blocks if '"operations"' in block]
    (outbox := tmp_path / "outbox").mkdir()
    for patch, source in zip(patches, (files.contract(), files.deck()), strict=True):
        driver = load(source)
        names = [operation["op"] for operation in patch["operations"]]
        assert " ".join(f"--approve {name}" for name in names) in guide
        out = outbox / driver.path.name
        audit = driver.document.apply(patch | {"revision": driver.revision}, out=out, approve=names)["audit"]
        assert Document(out).verify(against=driver.path, audit=audit)["verified"]
        for secret in (NAME, "Ann Lee", "Cy Moss", "floor", "asked", "Fallback offer", "Parked", "pay more"):
            assert scan.holders(out.read_bytes(), secret) == [], secret
            assert secret not in Path(audit).read_text(encoding="utf-8")
        assert set(Document(out).inspect(view="hidden")["counts"]) <= {
            "title", "sensitivity label", "link address", "field code", "tip", "bookmark", "control", "name",
            "style name", "design text", "part name", "XML comment",
        }  # fmt: skip
        assert driver.document.forget(confirm=True)["holds"]["audit_records"] == 1
    assert not (tmp_path / ".docpatch").exists() and not (outbox / ".docpatch").exists()


def test_a_comment_added_after_sanitizing_is_not_taken_for_a_removed_one(load):
    driver = load(build.word(p("One")))
    driver.apply({"op": "add_comment", "target": "p1", "text": "Old"})
    driver.apply(
        {"op": "resolve_comment", "target": "comment1"},
        SANITIZE,
        {"op": "add_comment", "target": "p1", "text": "New"},
    )
    assert [row["text"] for row in driver.rows("comments")] == ["New"]


def _edited(data, part, old, new):
    members = build.unzipped(data)
    assert old.encode() in members[part]
    return build.zipped(members | {part: members[part].replace(old.encode(), new.encode(), 1)})


def _with_stray_note(driver):
    driver.apply({"op": "add_note", "target": "p1", "text": NAME})
    return _edited(driver.data, "word/document.xml", "<w:footnoteReference ", "<w:softHyphen ")


def _with_filtered_series(_):
    data = build.sample_deck()
    series = f"<x:filteredBarSeries><x:ser><c:tx><c:v>{NAME}</c:v></c:tx></x:ser></x:filteredBarSeries>"
    extension = (
        f'<c:ext uri="x" xmlns:x="http://schemas.microsoft.com/office/drawing/2012/chart">{series}</c:ext>'
    )
    return _edited(
        data, "ppt/charts/chart1.xml", "</c:barChart>", f"<c:extLst>{extension}</c:extLst></c:barChart>"
    )


def _with_hidden_box(_):
    box = f"<v:textbox><w:txbxContent>{p(NAME)}</w:txbxContent></v:textbox>"
    return word(p("Text", f'<w:r><w:pict><v:shape style="visibility:hidden">{box}</v:shape></w:pict></w:r>'))


def _with_foreign_part(driver):
    return files.with_parts(
        driver.data, ("", "http://example.org/own", "own.xml", "application/xml", f"<a>{NAME}</a>")
    )


@pytest.mark.parametrize(
    ("made", "kind"),
    [
        (_with_stray_note, "unused note"),
        (_with_filtered_series, "filtered chart data"),
        (_with_hidden_box, "hidden text"),
        (_with_foreign_part, "custom XML"),
    ],
)
def test_what_other_programs_leave_is_listed_and_goes(load, made, kind):
    document = Document(made(load(word(p("Text")))))
    assert [row[1] for row in document.inspect(view="hidden")["rows"] if NAME in row] == [kind]
    document.apply(
        {"revision": "any", "operations": [{"op": "sanitize", "unused_cells": True, "custom_xml": True}]}
    )
    assert scan.holders(document.data, NAME) == []


def test_text_that_a_slide_masks_is_listed(load):
    driver, box = load(build.deck(build.ap("Seen"))), {"target": "s1", "x": 0, "width": 300, "height": 40}
    driver.apply(
        {"op": "add_text_box", **box, "y": 600, "text": "White", "color": "FFFFFF"},
        {"op": "add_text_box", **box, "y": 660, "text": "Beneath"},
        {"op": "add_text_box", **box, "y": 660, "text": " ", "fill": "000000"},
    )
    found = {row["kind"]: row["text"] for row in driver.rows("hidden") if row["kind"].endswith(" text")}
    assert found == {"faint text": "White", "covered text": "Beneath"}


def test_a_comment_between_blocks_is_found_and_redacted(load):
    driver = load(word(f"<!-- {NAME} -->", p(NAME)))
    assert driver.document.search(NAME)["rows"][-1][-1] == "XML comment"
    driver.apply({"op": "redact", "find": NAME, "replace": "X"})
    assert (driver.texts(), scan.holders(driver.data, NAME)) == (["X"], [])


def test_a_comment_before_an_untouched_block_or_the_last_section_is_redacted(load):
    note = f"<!-- {NAME} -->"
    driver = load(
        word(p("One"), note, p(build.bookmark("Two", r("Two"))), note, build.table(["a"]), p(), note)
    )
    driver.apply({"op": "redact", "find": NAME})
    assert (driver.texts("bm:Two"), scan.holders(driver.data, NAME)) == (["Two"], [])


def test_a_linked_file_keeps_its_name_and_loses_its_folders(load):
    path = r"C:\Clients\Hush\costs.xlsx"
    link = f'<Relationship Id="a" Type="{build.OFFICE}/hyperlink" Target="file:///{path}" TargetMode="External"/>'
    code = field(r'LINK Excel.Sheet.12 "C:\\Clients\\Hush\\costs.xlsx" "Sheet1!R1C1" \a', "9")
    code = code.replace("Hush", 'Hu</w:instrText></w:r><w:r><w:instrText xml:space="preserve">sh')
    driver = load(word(p(f'<w:hyperlink r:id="a">{r("Costs")}</w:hyperlink>', code), links=link))
    driver.apply(SANITIZE)
    assert scan.holders(driver.data, "Clients") == []
    assert "".join(driver.xpath("//w:instrText/text()")).split()[2:4] == ['"costs.xlsx"', '"Sheet1!R1C1"']
    assert b'Target="costs.xlsx"' in build.unzipped(driver.data)["word/_rels/document.xml.rels"]


def test_an_animation_loses_its_cropped_area_and_a_drawing_is_refused(load):
    first, second = (Image.new("RGB", (40, 20), color) for color in ("red", "blue"))
    first.save(film := io.BytesIO(), "GIF", save_all=True, append_images=[second], duration=[50, 200], loop=0)
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(film, 0, 0).crop_left = 0.5
    driver = load(source := build.saved(deck))
    driver.apply(SANITIZE | {"cropped_areas": True})
    (data,) = (data for name, data in build.unzipped(driver.data).items() if "/media/" in name)
    with Image.open(io.BytesIO(data)) as image:
        image.seek(1)
        assert (image.size, image.info["duration"], image.info["loop"]) == ((20, 20), 200, 0)
    drawing = load(
        build.zipped(build.unzipped(source) | {"ppt/media/image1.gif": b"\xd7\xcd\xc6\x9a" + bytes(60)})
    )
    with refused("UNSUPPORTED_OPERATION", "image1.gif"):
        drawing.apply(SANITIZE | {"cropped_areas": True})
