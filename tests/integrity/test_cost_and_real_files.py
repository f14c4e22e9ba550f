import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docpatch.package import xml
from docpatch.package.blocks import BlockIndex
from docpatch.package.package import Package
from docpatch.verify import integrity
from docpatch.verify.integrity import faults, hunks, new_faults
from integrity import files
from integrity.judging import replaced
from package.archives import MAIN, document, paragraph, zipped
from support import corpus


@pytest.mark.parametrize(
    "edit",
    [
        paragraph("changed"),
        '<w:p><w:ins w:id="9000"/></w:p>',
        '<w:p w14:paraId="00009000"><w:pPr><w:pStyle w:val="Quote"/></w:pPr></w:p>',
        f"<w:p>{files.marker('begin')}{files.marker('end')}</w:p>",
    ],
)
def test_a_small_edit_parses_little_of_a_long_body(edit, monkeypatch):
    block = '<w:p w14:paraId="{0:08X}"><w:pPr><w:pStyle w:val="Quote"/></w:pPr><w:ins w:id="{0}"/>{1}</w:p>'
    field = files.marker("begin") + files.marker("end")
    old = files.word("".join(block.format(n, field) + paragraph(n) for n in range(1, 2000)))
    new = replaced(replaced(old, MAIN, paragraph(5), edit), MAIN, paragraph(1900), paragraph("other"))
    packages, parsed, parse = [Package(zipped(members)) for members in (old, new)], [], xml.parse
    monkeypatch.setattr(xml, "parse", lambda data, part: parsed.append(len(data)) or parse(data, part))
    assert new_faults(*packages, [MAIN]) == []
    assert 0 < sum(parsed) < len(old[MAIN]) / 50


def test_an_edit_of_one_slide_reads_no_other():
    old = files.deck()
    packages = [Package(zipped(members)) for members in (old, replaced(old, files.SLIDE, "Text", "Other"))]
    assert new_faults(*packages, [files.SLIDE]) == []
    read = [
        [p for p in package.parts if p.startswith("ppt/") and package.is_parsed(p)] for package in packages
    ]
    assert [[part for part in parts if part.endswith(".xml")] for parts in read] == [[], [files.SLIDE]]


@given(st.text("abc", max_size=12), st.text("abcd", max_size=12))
def test_blocks_outside_the_hunks_are_equal(old, new):
    old, new = (("ab" * 50 + "c").join(text[start::3] for start in range(3)) for text in (old, new))
    indexes = [BlockIndex(document("".join(map(paragraph, text))).encode(), MAIN) for text in (old, new)]
    patched = list(old)
    for before, after in reversed(hunks.between(*indexes)):
        patched[before.start : before.stop] = new[after.start : after.stop]
    assert "".join(patched) == new


def test_the_docs_list_the_rules():
    source = "".join(path.read_text("utf-8") for path in Path(integrity.__file__).parent.glob("*.py"))
    rules = set(re.findall(r'(?:yield |Fault\(|\(\()\s*"([a-z]+(?:-[a-z]+)*)",', source))
    page = (Path(__file__).parents[2] / "docs" / "verification.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([a-z-]+)`", page.partition("## Integrity rules")[2], re.MULTILINE)) == rules


@pytest.mark.corpus
def test_most_real_files_are_sound_and_none_is_blamed_for_what_it_had():
    sample, faulty = corpus.sample(40), 0
    for path in sample:
        with Package(path) as old, Package(path) as new:
            faulty += bool(faults(old))
            assert new_faults(old, new, old.parts) == [], path
    assert faulty < len(sample) / 3
