import io
import random
import struct
import zipfile

import pytest

from docpatch.errors import DocpatchError
from docpatch.package.archive import Archive
from docpatch.package.package import Package
from package.archives import MAIN, document, paragraph, types, unzipped, word, zipped
from support import build, corpus

MEMBERS = {
    "z/last.bin": random.Random(1).randbytes(3000),
    **word(),
    "a/图片.png": b"picture" * 99,
    "empty": b"",
}
EXPECTED = unzipped(zipped(MEMBERS))
NEW_MAIN = document(paragraph("Changed")).encode()
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0")


class Pipe(io.BytesIO):
    """Without seeking, zipfile writes sizes after each member, in a data descriptor."""

    def seek(self, *_):
        raise OSError


def with_comment(comment):
    data = zipped(MEMBERS)
    return data[:-2] + struct.pack("<H", len(comment)) + comment


def edited(data):
    package = Package(data, editable=True)
    package.write(MAIN, NEW_MAIN)
    return package.to_bytes()


def stored_bytes(data):
    found = {}
    for entry in zipfile.ZipFile(io.BytesIO(data)).infolist():
        start = entry.header_offset + 30 + sum(struct.unpack_from("<HH", data, entry.header_offset + 26))
        found[entry.filename] = (entry.compress_type, entry.date_time, data[start:][: entry.compress_size])
    return found


def assert_only_main_changes(data):
    result = edited(data)
    assert list(unzipped(result).items()) == list({**EXPECTED, MAIN: NEW_MAIN}.items())
    assert Package(data, editable=True).to_bytes() == data


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(zipped(MEMBERS), id="deflated"),
        pytest.param(zipped(MEMBERS, zipfile.ZIP_STORED), id="stored"),
        pytest.param(zipped(MEMBERS, out=Pipe()), id="data descriptors"),
        pytest.param(zipped(MEMBERS, out=Pipe(), force_zip64=True), id="wide data descriptors"),
        pytest.param(zipped(MEMBERS) + b"\n", id="trailing newline"),
        pytest.param(zipped(MEMBERS) + b"\0" * 100_000, id="trailing padding"),
        pytest.param(with_comment(b"a comment"), id="comment"),
        pytest.param(with_comment(b"PK\x05\x06 only looks like the end record"), id="end record in comment"),
    ],
)
def test_every_way_of_zipping_reads_and_writes_alike(data):
    assert_only_main_changes(data)


def test_zip64_directory(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 10)
        data = zipped(MEMBERS, force_zip64=True)
    assert b"PK\x06\x06" in data
    assert_only_main_changes(data)


def test_untouched_members_are_copied_as_stored():
    data = zipped(MEMBERS)
    before, after = stored_bytes(data), stored_bytes(edited(data))
    assert [name for name in before if before[name] != after[name]] == [MAIN]


def test_new_members_come_last_and_the_result_is_reproducible():
    def result():
        package = Package(zipped(MEMBERS), editable=True)
        package.write("a/新.png", b"new", "image/png")
        package.remove("z/last.bin")
        out = io.BytesIO()
        package.save(out)
        return out.getvalue()

    assert list(unzipped(result())) == [*list(MEMBERS)[1:], "a/新.png"]
    assert stored_bytes(result())["a/新.png"][1] == (1980, 1, 1, 0, 0, 0)
    assert result() == result()


def test_member_names_never_reach_the_file_system(tmp_path, monkeypatch):
    (folder := tmp_path / "inner").mkdir()
    monkeypatch.chdir(folder)
    assert unzipped(edited(zipped({**word(), "../outside.xml": "<a/>"})))["../outside.xml"] == b"<a/>"
    assert list(tmp_path.rglob("*")) == [folder]


def flagged_as_encrypted():
    data = bytearray(zipped(word()))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
REFUSALS = {
    "is empty": ("UNSUPPORTED_FILE", b""),
    "not a Word or PowerPoint": ("UNSUPPORTED_FILE", b"%PDF-1.7"),
    "legacy": ("UNSUPPORTED_FILE", COMPOUND + "WordDocument".encode("utf-16-le")),
    "password": ("ENCRYPTED_FILE", COMPOUND + "EncryptedPackage".encode("utf-16-le")),
    "encrypted": ("ENCRYPTED_FILE", flagged_as_encrypted()),
    "truncated": ("DAMAGED_FILE", zipped(word())[:-30]),
    "is truncated": ("DAMAGED_FILE", zipped({"a.xlsx": zipped(word()), **word()}, zipfile.ZIP_STORED)[:-30]),
    "not an Office file": ("UNSUPPORTED_FILE", zipped({"notes.txt": "hello"})),
    "OpenDocument": ("UNSUPPORTED_FILE", zipped({"mimetype": "application/vnd.oasis.opendocument.text"})),
    "Excel": ("UNSUPPORTED_FILE", zipped({**word(), "[Content_Types].xml": types({MAIN: WORKBOOK})})),
    "ZIP method": ("UNSUPPORTED_FILE", zipped(word(), zipfile.ZIP_BZIP2)),
    "twice": ("DAMAGED_FILE", zipped({**word(), "WORD/document.xml": "<a/>"})),
    "main part is missing": ("DAMAGED_FILE", zipped({k: v for k, v in word().items() if k != MAIN})),
    "checksum": ("DAMAGED_FILE", zipped(word(), zipfile.ZIP_STORED).replace(b"Hello", b"Jello")),
    "not well-formed": ("DAMAGED_FILE", zipped(word(document("<w:p>")))),
    "well-formed XML": ("DAMAGED_FILE", zipped(word(document("<undeclared:p/>")))),
    "no body": ("DAMAGED_FILE", zipped(word("<document/>"))),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_each_kind_of_unusable_file_has_its_own_message(words):
    code, data = REFUSALS[words]
    with pytest.raises(DocpatchError, match=words) as refusal:
        package = Package(data)
        assert package.format
        package.xml(MAIN)
    assert refusal.value.code == code


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "none.docx", tmp_path):
        with pytest.raises(DocpatchError, match="FILE_NOT_FOUND"):
            Package(path)


def test_a_file_cut_anywhere_is_refused():
    data = zipped(word())
    for size in range(len(data)):
        with pytest.raises(DocpatchError):
            Package(data[:size])


@pytest.mark.corpus
def test_real_files_that_must_be_refused():
    for path in (corpus.FOLDER / "refuse").iterdir():
        with pytest.raises(DocpatchError, match="legacy" if path.suffix in (".doc", ".ppt") else "ENCRYPTED"):
            Package(path)


@pytest.mark.corpus
def test_real_members_read_as_zipfile_reads_them():
    for path in corpus.sample(30):
        archive = Archive(data := path.read_bytes())
        assert [archive.read(member) for member in archive.members] == list(unzipped(data).values())


def test_part_names_in_any_case():
    assert Package(zipped({name.upper(): data for name, data in word().items()})).format == "word"


def test_a_new_part_does_not_take_a_name_that_a_broken_relationship_gives():
    link = f'<Relationship Id="x" Type="{build.OFFICE}/image" Target="media/image1.png"/>'
    assert Package(build.word(links=link)).free_name("word/media/image{}.png") == "word/media/image2.png"
