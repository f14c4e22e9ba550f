"""On real files: a phrase across differently formatted runs gets new first and last words."""

import re

import pytest
from lxml import etree

from support import corpus, oracle

pytestmark = pytest.mark.corpus
FIRST, LAST = "Zqxfirst", "Zqxlast"
_NOT_PLAIN = "fldChar fldSimple fld dataBinding dropDownList AlternateContent"


def phrases(data):
    """(has mixed looks, part, paragraph number, words) for phrases that occur once in the file."""
    roots = {
        part: etree.fromstring(content)
        for part, content in oracle.members(data).items()
        if re.search(
            r"(word/document\d*|slides/slide\d+|diagrams/data\d+|notesSlide\d+|(header|footer|notes)\d*)\.xml$",
            part,
        )
    }
    everything = "\n".join(oracle.text(p) for root in roots.values() for p in oracle.paragraphs(root))
    everything = re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", everything)
    for part, root in roots.items():
        if not re.search("document|slides/", part):
            continue
        depth = 0
        for number, paragraph in enumerate(oracle.paragraphs(root)[:400]):
            marks = [oracle.get(mark, "fldCharType") for mark in paragraph.iter("{*}fldChar")]
            depth += marks.count("begin") - marks.count("end")
            scope = next(paragraph.iterancestors("{*}sdt"), paragraph)
            if depth or any(oracle.name(element) in _NOT_PLAIN.split() for element in scope.iter()):
                continue
            characters = oracle.characters(paragraph)
            text = "".join(character for character, _ in characters)
            words = list(re.finditer(r"(?<![^\s(])[^\W\d_\u2e80-\uffff]+(?![^\s).,:;!?])", text))
            for first, last in ((a, b) for gap in (2, 1) for a, b in zip(words, words[gap:], strict=False)):
                phrase = text[first.start() : last.end()]
                if everything.count(phrase) == 1:
                    looks = {look for _, look in characters[first.start() : last.end()]}
                    yield len(looks) > 1, part, number, (first.span(), last.span())


def left_to_right(formatting):
    """The new words are Latin, so they do not take a right-to-left run's direction."""
    attributes, children = formatting
    return attributes, tuple(child for child in children if child[0] != "rtl" or is_off(child))


def is_off(switch):
    return any(value in ("0", "false", "off") for _, value in switch[1])


@pytest.mark.parametrize("path", corpus.sample(60), ids=lambda path: path.name)
def test_a_phrase_across_runs_keeps_every_look(path, load, record_property):
    driver = load(path, allow_risks=("signature", "protection"))
    found = max(phrases(driver.original), key=lambda phrase: phrase[0], default=None)
    record_property("phrase", found and ("mixed" if found[0] else "plain"))
    if found is None:
        assert driver.apply()["changed_parts"] == [] and driver.data == driver.original
        return
    _, part, number, ((a, b), (c, d)) = found
    before = oracle.paragraphs(etree.fromstring(oracle.members(driver.original)[part]))
    old, text = oracle.characters(before[number]), oracle.text(before[number])
    receipt = driver.apply(
        {"op": "replace_text", "find": text[a:d], "replace": FIRST + text[b:c] + LAST}, track=False
    )
    after = oracle.paragraphs(driver.xml(part))
    new_words = [
        [(character, left_to_right(old[start][1])) for character in word]
        for word, start in ((FIRST, a), (LAST, c))
    ]
    assert oracle.characters(after[number]) == old[:a] + new_words[0] + old[b:c] + new_words[1] + old[d:]
    assert oracle.markers(after[number]) == oracle.markers(before[number])
    assert oracle.changed_members(driver.original, driver.data) == set(receipt["changed_parts"])
    assert oracle.edited_members(driver.original, driver.data) == {part}
    if "document" in part:
        pairs = zip(
            *(oracle.blocks(oracle.members(d)[part]) for d in (driver.original, driver.data)), strict=True
        )
        assert sum(first != second for first, second in pairs) == 1


@pytest.mark.parametrize("path", corpus.sample(40), ids=lambda path: path.name)
def test_every_printed_address_leads_back_to_its_text(path, load):
    driver = load(path)
    rows = [row for row in driver.rows() if row["text"]]
    for row in rows[:: max(1, len(rows) // 8)]:
        assert driver.rows("text", row["at"])[0]["text"] == row["text"]
