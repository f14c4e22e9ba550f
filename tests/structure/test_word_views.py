"""The Word views omit nothing, cost little, and work on real files."""

import json
import re

import pytest
from lxml import etree

from docpatch.protocol import registry
from support import build, corpus, oracle
from support.build import p, word


def test_clause_numbers_and_objects_are_shown(load):
    driver = load(build.sample_word())
    rows = driver.rows()
    assert [row["label"] for row in rows if row["label"]] == ["1.", "2.", "3.", "4."]
    assert [row["objects"] for row in rows if row["objects"]] == [["img1"]]
    outline = driver.document.inspect()
    assert (outline["counts"]["tables"], [row[1] for row in outline["rows"]]) == (1, ["Scope", "Payment"])
    assert [row["at"].partition("#")[0] for row in driver.rows("anchors")] == ["h:Scope", "h:Payment"]


def test_a_style_is_at_its_name(load):
    answer = load(word(p("Scope", style="Titre1"))).document.inspect(view="styles")
    row = answer["rows"][0]
    assert (answer["fields"][0], row[0], row[answer["fields"].index("name")]) == ("at", *["Heading 1"] * 2)


def test_an_equation_is_named_and_found_but_not_edited(load):
    driver = load(word(p("So ", "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>")))
    assert driver.rows()[0]["objects"] == ["equation: x=1"]
    assert driver.document.search("x=1")["count"] == 1
    receipt = driver.apply({"op": "replace_text", "find": "x=1", "replace": "y", "expect_count": 0})
    assert "Also found in p1" in receipt["warnings"][0]


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(40, "docx"), ids=lambda path: path.name)
def test_the_text_view_omits_nothing_and_spends_little(load, path):
    driver = load(path)
    rows = driver.rows()
    shown = {row["text"] for row in rows}
    for part, data in driver.members.items():
        if re.fullmatch(r"word/(document|header|footer|footnotes|endnotes)\d*\.xml", part):
            root = etree.fromstring(data)
            root[:] = [
                child for child in root if oracle.get(child, "type") in (None, "normal")
            ]  # No separators.
            for text in {oracle.text(each) for each in oracle.paragraphs(root)} - {""} - shown:
                # A symbol font's private code reads as the one character that the page shows.
                pattern = re.sub("[\uf020-\uf0ff]", ".", re.escape(text))
                assert any(re.fullmatch(pattern, own) for own in shown), (part, text)
    page = driver.document.inspect(view="text", max_chars=262_144)
    answer, objects = page["rows"], page["fields"].index("objects")
    texts = [
        text
        for row in answer
        for text in (*row[1:2], *(own.partition(": ")[2] for o in row[objects : objects + 1] for own in o))
    ]
    spent = len(json.dumps(answer, ensure_ascii=False, separators=(",", ":"))) - sum(
        len(json.dumps(t, ensure_ascii=False)) - 2 for t in texts
    )
    assert spent <= 40 * len(answer) + 2, spent / len(answer)


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(30), ids=lambda path: path.name)
def test_every_view_works_and_writes_nothing(load, path):
    driver = load(path)
    for view in registry.views("word" if path.parent.name == "docx" else "slides"):
        assert driver.document.inspect(view=view)["fields"][0] == "at", view
    assert list(driver.folder.iterdir()) == [driver.path]


def test_imported_content_in_an_unknown_character_set_does_not_fail_the_view(load):
    members = build.unzipped(
        word(
            p("Own"),
            '<w:altChunk r:id="c"/>',
            links=f'<Relationship Id="c" Type="{build.OFFICE}/aFChunk" Target="c.mht"/>',
            members={"word/c.mht": 'Content-Type: text/html; charset="unicode"\n\n<p>Hi</p>'},
        )
    )
    types = b'<Default Extension="mht" ContentType="message/rfc822"/></Types>'
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(b"</Types>", types)
    assert load(build.zipped(members)).texts() == ["Own", ""]
