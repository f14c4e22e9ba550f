import struct
import zipfile

import pytest

from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.package.package import Package
from docpatch.protocol.patch import parse_json
from package.archives import MAIN, document, paragraph, word, zipped


def refused(words):
    return pytest.raises(DocpatchError, match=f"LIMIT_EXCEEDED.*{words}")


def claiming(data, name, size):
    """The archive with a member's expanded size misstated in the directory."""
    data = bytearray(data)
    struct.pack_into("<I", data, data.rindex(name.encode()) - 46 + 24, size)
    return bytes(data)


def nested(depth):
    return zipped(word(document("<w:sdt>" * depth + "</w:sdt>" * depth)))


def test_file_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)  # Not every file system can make 2 GB sparse.
    (path := tmp_path / "large.docx").write_bytes(zipped(word()))
    with refused("file's size"):
        Package(path)


def test_the_result_may_not_outgrow_the_limits(monkeypatch):
    package = Package(zipped(word()), editable=True)
    package.write("a.png", b"x" * 5000)
    for name, value in ("FILE_BYTES", 4000), ("MEMBERS", 3):
        with monkeypatch.context() as patch, refused("result's"):
            patch.setattr(limits, name, value)
            package.to_bytes()


def test_member_count():
    filler = {f"{number}": b"" for number in range(limits.MEMBERS - 2)}
    with refused("number of ZIP members"):
        Package(zipped({**word(), **filler}, zipfile.ZIP_STORED))


def test_expansion_ratio():
    with refused("expansion ratio"):
        Package(zipped({**word(), "zeros": bytes(limits.EXPANSION_FLOOR_BYTES + 1)}))


def test_expansion_spread_over_many_members():
    with refused("expansion ratio"):
        Package(zipped({**word(), **{f"{n}": bytes(limits.MEGABYTE) for n in range(40)}}))


def test_a_blank_bitmap_may_compress_as_it_likes():
    blank = bytes(8 * limits.MEGABYTE)
    assert Package(zipped({**word(), "blank.bmp": blank})).read("blank.bmp") == blank


def test_expanded_size():
    with refused("expanded size"):
        Package(claiming(zipped(word()), MAIN, limits.EXPANDED_BYTES))


def test_size_of_one_part():
    data = zipped(word(bytes(2 * limits.MEGABYTE)), zipfile.ZIP_STORED)
    with refused(f"size of {MAIN}"):
        Package(claiming(data, MAIN, limits.PARSED_PART_BYTES + 1)).read(MAIN)


def test_an_understated_size_is_not_believed():
    with pytest.raises(DocpatchError, match="checksum"):
        Package(claiming(zipped(word(bytes(limits.MEGABYTE))), MAIN, 10)).read(MAIN)


def test_nesting():
    assert len(Package(nested(limits.NESTING - 10)).xml(MAIN)) == 1
    with refused("nests deeper"):
        Package(nested(limits.NESTING + 10)).xml(MAIN)


def test_block_count(monkeypatch):
    monkeypatch.setattr(limits, "BLOCKS", 50)
    assert len(Package(zipped(word(document("<w:p/>" * 50)))).blocks) == 50
    with refused("number of blocks"):
        Package(zipped(word(document("<w:p/>" * 51)))).xml(MAIN)


def test_size_of_one_text():
    with refused("single value"):
        Package(zipped(word(document(paragraph("x" * 11_000_000))))).xml(MAIN)


def test_json_objects_are_counted_as_they_are_read(monkeypatch):
    monkeypatch.setattr(limits, "JSON_OBJECTS", 2)
    assert parse_json("[{},{}]") == [{}, {}]
    with refused("JSON objects"):
        parse_json("[{},{},{}, and the rest is never read")
