"""The reader of bytes gives the same text and the same open fields as the text model."""

import random

import pytest

from docpatch.package.package import Package
from docpatch.word.format import WordFormat
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.skim import Skim
from support import build, corpus

LEAVES = [
    "<w:t>plain</w:t>",
    '<w:t xml:space="preserve"> a &amp;lt; &#x4e2d;&#10;\r\nb </w:t>',
    "<w:t/>",
    "<w:t >model</w:t >",
    "<w:tab/>",
    "<w:tab />",
    "<w:tab></w:tab>",
    "<w:br/>",
    "<w:br></w:br>",
    '<w:br w:type="page"/>',
    '<w:br w:type="column"/>',
    '<w:br w:type="textWrapping" w:clear="all"/>',
    "<w:cr/>",
    "<w:noBreakHyphen/>",
    "<w:softHyphen/>",
    '<w:sym w:font="Wingdings" w:char="F0FC"/>',
    '<w:ptab w:alignment="right"/>',
    "<w:delText>gone</w:delText>",
    '<w:fldChar w:fldCharType="begin"/>',
    "<w:fldChar w:fldCharType='begin'></w:fldChar>",
    '<w:fldChar w:fldCharType="separate"/>',
    '<w:fldChar w:fldCharType="end"/>',
    '<w:fldChar w:fldCharType = "end"/>',
    '<w:instrText xml:space="preserve"> TOC \\o &quot;1-3&quot;\r\n</w:instrText>',
    "<w:instrText/>",
    "<w:delInstrText>PAGE</w:delInstrText>",
    '<w:t>fldCharType="begin" instrText></w:t>',
]
OPAQUE = ["<w:t>a<!-- <w:t>b</w:t> -->c</w:t>", "<w:t><![CDATA[<w:p>]]></w:t>", "<?note <w:tab/>?>"]
WRAPPERS = [
    *(f'<w:{name} w:id="1" w:author="A">{{}}</w:{name}>' for name in ("ins", "del", "moveFrom", "moveTo")),
    '<w:hyperlink w:anchor="a">{}</w:hyperlink>',
    '<w:fldSimple w:instr="PAGE">{}</w:fldSimple>',
    "<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>",
    "<w:smartTag>{}</w:smartTag>",
    "<w:r><w:ruby><w:rt><w:r><w:t>above</w:t></w:r></w:rt><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>",
    "<w:r><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r>",
]
PROPERTIES = [
    "",
    '<w:tabs><w:tab w:val="left" w:pos="720"/></w:tabs>',
    '<w:rPr><w:del w:id="2" w:author="A"/></w:rPr>',
]


def inline(rng, leaves):
    if rng.random() < 0.15:
        return rng.choice(WRAPPERS).format(inline(rng, leaves) + inline(rng, leaves))
    return f"<w:r>{''.join(rng.choices(leaves, k=rng.randrange(3)))}</w:r>"


def block(rng, leaves):
    paragraph = build.p(
        *(inline(rng, leaves) for _ in range(rng.randrange(3))), properties=rng.choice(PROPERTIES)
    )
    return rng.choice(
        [paragraph] * 6 + ["<w:p/>", f"<w:tbl><w:tr><w:tc>{paragraph}<w:p/></w:tc></w:tr></w:tbl>"]
    )


def assert_skim_equals_model(path):
    with Package(path) as package:
        texts, skim, body = list(WordFormat(package).body.texts), Skim.of(package.body), package.body
        skimmed = [skim.fields_before(body, number) for number in range(len(body.index))]
        blocks = body.index.parse(list(range(len(body.index))))
    assert texts == [reader.read(p).text for block in blocks for p in reader.paragraphs_in(block)]
    open_fields = ()
    for block, found in zip(blocks, skimmed, strict=True):
        assert found == open_fields
        open_fields = reader.fields_after(open_fields, block)


@pytest.mark.parametrize("seed", range(40))
def test_on_generated_markup(seed, tmp_path):
    rng = random.Random(seed)
    leaves = LEAVES + OPAQUE * (seed % 8 == 0)
    (path := tmp_path / "a.docx").write_bytes(build.word(*(block(rng, leaves) for _ in range(60))))
    assert_skim_equals_model(path)


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.files("docx"), ids=lambda path: path.name)
def test_on_real_files(path):
    assert_skim_equals_model(path)
