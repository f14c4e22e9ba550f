"""Entities, encodings and Strict names."""

import gc

import pytest
from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import strict, xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from package import archives
from package.archives import MAIN, document, paragraph, unzipped, word, zipped
from support import corpus

STRICT_W = "http://purl.oclc.org/ooxml/wordprocessingml/main"
STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
GROWING = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def with_first_text(data, part, text):
    package = Package(data, editable=True)
    next(package.xml(part).iter(W.t)).text = text
    return unzipped(package.to_bytes())[part]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("part", [MAIN, "word/other.xml"])
@pytest.mark.parametrize("entities", ['<!ENTITY e9 "plain">', GROWING, '<!ENTITY e9 SYSTEM "{uri}">'])
def test_entities_are_refused_and_never_expanded(tmp_path, entities, part, encoding):
    (outside := tmp_path / "outside.txt").write_text("outside text")
    markup = f"<!-- first --><!DOCTYPE d [{entities.format(uri=outside.as_uri())}]>"
    data = (markup + document(paragraph("&e9;"))).encode(encoding)
    with pytest.raises(DocpatchError, match="DAMAGED_FILE") as refusal:
        Package(zipped({**word(), part: data})).xml(part)
    assert "outside text" not in refusal.value.message


@pytest.mark.parametrize("part", [MAIN, "word/other.xml"])
@pytest.mark.parametrize(
    ("declared", "codec", "mark"),
    [
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("UTF-8", "utf-8", "\ufeff"),
        ("ISO-8859-1", "latin-1", ""),
    ],
)
def test_other_encodings(part, declared, codec, mark):
    markup = f'{mark}<?xml version="1.0" encoding="{declared}"?>' + document(paragraph("a") + paragraph("é"))
    data = zipped({**word(), part: markup.encode(codec)})
    package = Package(data, editable=True)
    assert "".join(package.xml(part).itertext()) == "aé"
    assert package.changes() == {}
    assert "".join(xml.parse(with_first_text(data, part, "合同")).itertext()) == "合同é"


def test_what_stands_before_the_root_is_kept():
    prolog = "<?xml version='1.0'?>\n<?mso-application progid='Word.Document'?><!-- kept -->\n"
    for part in (MAIN, "word/other.xml"):
        data = zipped({**word(), part: prolog + document(paragraph("a"))})
        assert with_first_text(data, part, "b").decode() == prolog + document(paragraph("b"))


def as_strict(body):
    return document(body).replace(archives.W, STRICT_W, 1)


@pytest.mark.parametrize("part", [MAIN, "word/other.xml"])
def test_a_strict_part_is_edited_under_the_usual_names_and_stays_strict(part):
    data = zipped(
        {**word(as_strict(""), STRICT_LINKS), part: as_strict(paragraph("a") + paragraph(STRICT_W))}
    )
    assert with_first_text(data, part, archives.W).decode() == as_strict(
        paragraph(archives.W) + paragraph(STRICT_W)
    )


def test_new_parts_and_relationships_of_a_strict_file_are_strict():
    package = Package(zipped(word(as_strict(""), STRICT_LINKS)), editable=True)
    package.write("word/header1.xml", xml.make(W.hdr), archives.WORD_TYPE.format("header"))
    package.relate(MAIN, "header", "word/header1.xml")
    members = unzipped(package.to_bytes())
    assert STRICT_W.encode() in members["word/header1.xml"]
    assert f"{STRICT_LINKS}/header".encode() in members["word/_rels/document.xml.rels"]


@pytest.mark.parametrize(
    "markup",
    [
        '<a b="why?!>" xmlns="{0}"/>',
        "<a\nxmlns:w = '{0}'/>",
        '<a uri="{0}"><b c="1" xmlns:x="{0}" d="2"/></a>',
    ],
)
def test_strict_names_are_found_however_the_tag_is_written(markup):
    before, after = markup.format(STRICT_W).encode(), markup.format(archives.W).encode()
    assert strict.to_transitional(before) == after
    assert strict.to_strict(after, before) == before


@pytest.mark.parametrize(
    "markup",
    [
        """<a xmlns="x" descr=" xmlns='{}'"/>""",
        '<a><![CDATA[<b xmlns="{}">]]></a>',
        '<a><!-- <b xmlns="{}"> --></a>',
        '<a> xmlns="{}"</a>',
    ],
)
def test_text_that_looks_like_a_name_is_left_alone(markup):
    for swap, name in (strict.to_transitional, STRICT_W), (strict.to_strict, archives.W):
        assert swap(data := markup.format(name).encode()) == data


@pytest.mark.corpus
def test_real_strict_parts_come_back_byte_for_byte():
    checked = 0
    for path in corpus.files():
        with Package(path) as package:
            for part in package.parts if package.is_strict else ():
                if part.endswith(".xml"):
                    data = package.read(part)
                    assert strict.to_strict(package.markup(part), data) == data, (path, part)
                    checked += data != package.markup(part)
    assert checked


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_a_document_type_names_is_not_opened(tmp_path, encoding):
    (outside := tmp_path / "outside.dtd").write_text("<!ELEMENT unfinished")
    # Reading it would end in a syntax error; the refusal hides that, so the parser itself is asked.
    data = f'<!DOCTYPE a SYSTEM "{outside.as_uri()}"><a/>'.encode(encoding)
    assert etree.fromstring(data, xml._PARSER).tag == "a"
    with pytest.raises(DocpatchError, match="declares a document type"):
        xml.parse(data)


def test_a_broken_tag_named_depth_is_not_taken_for_nesting():
    with pytest.raises(DocpatchError, match="not well-formed"):
        xml.parse(b"<a><depthPercent></a>")


def test_a_large_element_is_loaded_removed_and_put_back_unchanged():
    rows = f"<w:tr><w:tc>{paragraph(' a ')}</w:tc></w:tr><!-- c -->\n" * 1000
    package = Package(
        zipped(word(document(f"<w:tbl><w:tr><w:tc><w:tbl>{rows}</w:tbl></w:tc></w:tr></w:tbl>")))
    )
    table = package.body.block(0)
    assert rows.encode() in etree.tostring(table)
    before, inside, row = etree.tostring(table), list(table.iter()), table[0]
    xml.remove(row)
    assert (len(table), list(row.iter())) == (0, inside[1:])
    table.append(row)
    assert etree.tostring(table) == before


def test_a_removed_tree_is_left_in_small_pieces_when_its_package_goes():
    package = Package(zipped(word(document(f"<w:tbl>{'<w:tr/>' * 1000}</w:tbl>"))), editable=True)
    xml.remove(table := package.body.block(0))
    assert len(table) == 1000
    del package
    gc.collect()
    assert len(table) == 0
