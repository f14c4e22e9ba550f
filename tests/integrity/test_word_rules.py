import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from integrity.files import FAULTY_BODIES, TEXT, bookmark, cell, marker, run, styled, table, text_box, word
from integrity.judging import blamed, found, replaced
from package.archives import MAIN, paragraph

FAR = "".join(map(paragraph, range(30)))
COMMENT = '<w:comment w:id="1"><w:p w14:paraId="00000011"/></w:comment>'
ANCHOR = [
    '<w:commentRangeStart w:id="1"/>',
    '<w:commentRangeEnd w:id="1"/>',
    run('<w:commentReference w:id="1"/>'),
]
NOTE = run('<w:footnoteReference w:id="2"/>')
STORIES = {
    "header": run('<wp:docPr id="9"/>'),
    "comments": COMMENT,
    "commentsExtended": '<w15:commentEx w15:paraId="00000011"/>',
    "footnotes": f'<w:footnote w:type="separator" w:id="0">{TEXT}</w:footnote>'
    f'<w:footnote w:id="2">{TEXT}</w:footnote>',
    "settings": '<w:footnotePr><w:footnote w:id="0"/></w:footnotePr>',
    "numbering": '<w:abstractNum w:abstractNumId="0"/>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
}
BOXED = f'<w:p w14:paraId="00000022">{bookmark(8, "boxed")}</w:p>'
SOUND = [
    *ANCHOR,
    NOTE,
    f"<w:p>{marker('begin')}{marker('separate')}</w:p>",
    f"<w:p>{marker('end')}</w:p>",
    '<w:bookmarkStart w:id="5" w:name="far"/>',
    "<w:bookmarkEnd w:id = '5'/>",
    styled('<w:pStyle w:val="Quote"/><w:numPr><w:numId w:val="1"/></w:numPr><w:ind w:left="1.5pt"/>'),
    styled('<w:numPr><w:numId w:val="0"/></w:numPr>'),
    text_box(BOXED, BOXED),
    run('<a:blip r:embed="rId1"/>'),
    '<w:p><w:ins w:id="6"><w:del w:id="7"><w:r><w:delText>a</w:delText></w:r></w:del></w:ins></w:p>',
    table(2, cell('<w:vMerge w:val="restart"/>') + cell(),
          '<w:trPr><w:gridAfter w:val="1"/></w:trPr>' + cell("<w:vMerge/>")),
    "<w:sectPr><w:footerReference/><w:headerReference/></w:sectPr>",
]  # fmt: skip
RICH = word(FAR.join(SOUND), **STORIES)


def test_a_sound_document_has_no_faults():
    assert found(RICH) == set()
    assert blamed(word(TEXT), RICH) == blamed(RICH, word(TEXT)) == set()


@pytest.mark.parametrize(("rule", "markup"), FAULTY_BODIES)
def test_a_planted_fault_is_found_and_blamed_on_the_edit_that_planted_it(rule, markup):
    faulty = word(FAR + markup + FAR)
    assert found(faulty) == blamed(word(FAR + FAR), faulty) == {rule}
    assert blamed(faulty, word(TEXT + markup.replace("<w:p>", '<w:p w:rsidR="1">') + FAR + FAR)) == set()
    assert blamed(word(FAR + FAR), faulty, sources=[faulty]) == set()


@pytest.mark.parametrize(
    ("rule", "part", "before", "after"),
    [
        ("missing-anchor", MAIN, ANCHOR[2], ""),
        ("missing-anchor", MAIN, NOTE, ""),
        ("repeated-id", MAIN, TEXT[:5], NOTE + TEXT[:5]),
        ("repeated-id", "word/comments.xml", COMMENT, COMMENT + '<w:comment w:id="1"/>'),
        ("repeated-id", MAIN, "<w:sectPr>", run('<wp:docPr id="9"/>') + "<w:sectPr>"),
        ("repeated-id", "word/header.xml", "</w:p>", '<w:ins w:id="6"/></w:p>'),
        ("unpaired-range", MAIN, ANCHOR[1], ""),
        ("unpaired-range", MAIN, SOUND[6], ""),
        ("unclosed-field", MAIN, SOUND[5], ""),
        ("undefined-reference", "word/styles.xml", "Quote", "Other"),
        ("undefined-reference", "word/numbering.xml", 'w:numId="1"', 'w:numId="2"'),
        ("undefined-reference", "word/numbering.xml", '<w:abstractNum w:abstractNumId="0"/>', ""),
        ("undefined-reference", "word/comments.xml", COMMENT, ""),
        ("undefined-reference", "word/comments.xml", "00000011", "00000012"),
        ("undefined-reference", "word/settings.xml", '"0"', '"-1"'),
        ("missing-relationship", "word/_rels/document.xml.rels", '"rId1"', '"rId50"'),
        ("undeclared-prefix", MAIN, "<w:document ", '<w:document mc:Ignorable="w16du" '),
        ("section-last", MAIN, "</w:body>", "<w:p/></w:body>"),
        ("unreadable-part", MAIN, "</w:body>", ""),
        ("unreadable-part", "word/header.xml", "</w:p>", ""),
    ],
)
def test_a_fault_between_distant_places(rule, part, before, after):
    faulty = replaced(RICH, part, before, after)
    assert found(faulty) == blamed(RICH, faulty) == {rule}


def test_moving_the_end_of_a_range_before_its_start():
    moved = word(SOUND[7] + FAR.join(block for block in SOUND if block != SOUND[7]), **STORIES)
    assert blamed(RICH, moved) == {"unpaired-range"}


@pytest.mark.parametrize(
    "markup",
    [
        run("<w:rPr><w:sz/><w:b/><w:b/></w:rPr>"),
        styled('<w:pStyle w:val="Missing"/><w:ind w:left="1.5"/>'),
        run('<a:blip r:embed="rId99"/>'),
        table(2, cell()),
        text_box(paragraph("a"), paragraph("b")),
    ],
)
def test_copying_faulty_markup_is_not_blamed(markup):
    old = word(markup + FAR * 40)
    assert found(old)
    assert blamed(old, word(markup + FAR * 40 + markup)) == set()
    assert blamed(old, word(markup + FAR * 40, header=TEXT + markup)) <= {"missing-relationship"}


def test_splitting_and_formatting_a_run_with_misordered_properties_is_not_blamed():
    old, half = "<w:r><w:rPr><w:u/><w:b/></w:rPr></w:r>", "<w:r><w:rPr><w:u/><w:i/></w:rPr></w:r>"
    assert blamed(word(f"<w:p>{old}</w:p>"), word(f"<w:p>{old}{half}{old}</w:p>")) == set()


def test_one_ragged_table_does_not_excuse_another():
    ragged = table(2, cell()) + FAR
    assert blamed(word(ragged + table(3, cell() * 3)), word(ragged + table(3, cell() * 2))) == {"table-grid"}


@settings(max_examples=120)
@given(st.data())
def test_checking_an_edit_finds_what_checking_the_whole_result_finds(data):
    blocks = [block for sound in SOUND for block in (TEXT, paragraph(len(sound)), sound)]
    old = word("".join(blocks), **STORIES)
    for _ in range(data.draw(st.integers(1, 3))):
        block = blocks.pop(at := data.draw(st.integers(0, len(blocks) - 1)))
        if data.draw(st.booleans()):
            blocks.insert(at, block)
        if data.draw(st.booleans()):
            blocks.insert(data.draw(st.integers(0, len(blocks))), block)
    new = word("".join(blocks), **STORIES)
    assert blamed(old, new) == found(new)
