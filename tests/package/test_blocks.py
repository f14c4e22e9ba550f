import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.blocks import BlockIndex
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from package import archives
from package.archives import MAIN, document, paragraph, unzipped, word, zipped
from package.block_oracle import assert_agrees_with_a_full_parse
from support import corpus

# "~" stands for the prefix.
NOISE = st.sampled_from(
    ["", "", "\r\n  ", "a > b/>", "é&amp;", "<!-- <~p> -->", "<!--</~p></~body>-->",
     "<![CDATA[</~p><~tbl>]]>", "<?pi <~p/> </~p>?>", "<![CDATA[<!--]]>", "<!--<![CDATA[-->"]
)  # fmt: skip
ATTRIBUTES = st.sampled_from(
    ["", " ", ' a=">"', " a='/>'", """ a="'" b='"'""", '\na = "/"\t', ' xmlns:x="y"']
)
NAMES = st.sampled_from(["p", "p", "pPr", "p-x", "tbl", "sdt", "body"])


def elements(content):
    full = st.builds("<~{0}{1}>{2}</~{0}{3}>".format, NAMES, ATTRIBUTES, content, st.sampled_from(["", " "]))
    return full | st.builds("<~{}{}/>".format, NAMES, ATTRIBUTES)


CONTENT = st.recursive(NOISE, lambda inner: st.lists(elements(inner) | NOISE, max_size=3).map("".join))
BLOCKS = st.lists(st.tuples(NOISE, elements(CONTENT)).map("".join), max_size=5)
PREFIXES = st.sampled_from(["w", "", "ns0", "文", "a.b"])


def awkward(prefix, blocks, noise):
    markup = (
        f'<?xml version="1.0"?><!-- <~body> --><~document a=">" xmlns{prefix and ":"}{prefix}="{archives.W}">'
        f"<~background><~body/></~background>{noise}<~body>{''.join(blocks)}{noise}</~body></~document>\n"
    )
    return markup.replace("~", prefix and prefix + ":").encode()


@settings(max_examples=200)
@given(PREFIXES, BLOCKS, NOISE)
def test_the_index_agrees_with_a_full_parse(prefix, blocks, noise):
    index = BlockIndex(awkward(prefix, blocks, noise), MAIN)
    assert len(index) == len(blocks)
    assert_agrees_with_a_full_parse(index)


@given(PREFIXES, BLOCKS, BLOCKS, NOISE)
def test_blocks_that_are_read_but_not_edited_keep_their_bytes(prefix, before, after, noise):
    def main(text):
        return awkward(prefix, [*before, f"<~p><~t>{text}</~t></~p>", *after], noise)

    package = Package(zipped(word(main("old"))), editable=True)
    (text,) = package.xml(MAIN).iter(W.t)
    assert package.changes() == {}
    text.text = "new"
    assert unzipped(package.to_bytes())[MAIN] == main("new")


def test_blocks_are_moved_removed_and_added_without_loading_the_others():
    odd = "<w:p  w:x='&#65;' ></w:p >"
    package = Package(zipped(word(document(paragraph("a") + odd + paragraph("b")))), editable=True)
    body = package.body
    body.element.append(body.block(0))
    body.element.replace(body.block(2), xml.make(W.tbl))
    assert package.changes() == {MAIN: document(odd + "<w:tbl/>" + paragraph("a")).encode()}


def test_an_empty_body_takes_a_block():
    package = Package(zipped(word(document("").replace("<w:body></w:body>", "<w:body/>"))), editable=True)
    body = package.body.element
    assert package.changes() == {}
    body.append(xml.make(W.p))
    assert package.changes() == {MAIN: document("<w:p/>").encode()}


@pytest.mark.corpus
def test_the_index_agrees_on_every_real_document():
    for path in corpus.files("docx"):
        with Package(path) as package:
            assert_agrees_with_a_full_parse(package.blocks)


@pytest.mark.corpus
def test_reading_every_part_of_a_real_file_changes_nothing():
    for path in corpus.sample(20):
        with Package(path, editable=True) as package:
            for part in [package.main, *filter(lambda name: name.endswith(".xml"), package.reachable())]:
                package.xml(part)
            assert package.changes() == {}, path


@settings(max_examples=200)
@given(PREFIXES, BLOCKS, BLOCKS, BLOCKS, BLOCKS, NOISE)
def test_an_index_made_like_another_is_the_same_as_a_fresh_one(prefix, before, old, new, after, noise):
    like = BlockIndex(awkward(prefix, [*before, *old, *after], noise), MAIN)
    data = awkward(prefix, [*before, *new, *after], noise)
    followed, fresh = BlockIndex(data, MAIN, like), BlockIndex(data, MAIN)
    assert (followed.starts, followed.ends, followed.tail) == (fresh.starts, fresh.ends, fresh.tail)


@pytest.mark.parametrize("damage", ["<w:p>", "<!--", "</w:body>", "&nbsp;"])
def test_an_index_made_like_another_still_refuses_damage(damage):
    like = BlockIndex(document(paragraph("a") + paragraph("b")).encode(), MAIN)
    with pytest.raises(DocpatchError, match="DAMAGED_FILE"):
        BlockIndex(document(paragraph("a") + damage + paragraph("b")).encode(), MAIN, like)
