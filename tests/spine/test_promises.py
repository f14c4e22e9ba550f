"""Random patches on random files keep the four promises, by an oracle that shares no code with the product."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from support import build, oracle
from support.build import p, r
from support.driver import Driver

LOOKS = ["", "<w:b/>", "<w:i/>", '<w:color w:val="FF0000"/>']
SLIDE_LOOKS = ["", 'b="1"', 'i="1"', 'sz="1400"']
WORDS = st.sampled_from(["fee", "Ünit", "a&b", "<x>", "😀", "合", "term", "30"])


@st.composite
def sentences(draw):
    """Words, each with a look, whether its run is split in two, and what stands around it."""
    word = st.tuples(
        st.integers(0, 3), st.booleans(), st.sampled_from(["", "", "", "bookmark", "link", "theirs", "gone"])
    )
    return draw(st.lists(st.lists(word, min_size=1, max_size=6), min_size=2, max_size=5))


def name_of(number, position):
    return f"w{number}x{position}"


def word_file(plan, in_table):
    def word(number, position, look, split, around):
        text, id_ = name_of(number, position), 10 * number + position
        runs = r(text[:2], LOOKS[look]) + r(text[2:], LOOKS[look]) if split else r(text, LOOKS[look])
        return {
            "": runs,
            "bookmark": build.bookmark(f"b{id_}", runs, id_),
            "link": f'<w:hyperlink w:anchor="_top">{runs}</w:hyperlink>',
            "theirs": build.inserted(runs, id_=id_),
            "gone": build.deleted("old", id_=id_) + runs,
        }[around] + r(" ", LOOKS[look])

    blocks = [p(*(word(n, k, *each) for k, each in enumerate(words))) for n, words in enumerate(plan)]
    if in_table:
        blocks[0] = build.table([blocks[0]])
    return build.word(*blocks)


def deck_file(plan):
    def runs(number, position, look, split, _):
        text = name_of(number, position) + " "
        return [(part, SLIDE_LOOKS[look]) for part in ((text[:2], text[2:]) if split else (text,))]

    return build.deck(
        "".join(
            build.ap(*(x for k, w in enumerate(ws) for x in runs(n, k, *w))) for n, ws in enumerate(plan)
        ),
        build.ap("Other"),
    )


def draw_patch(data, plan, prefix):
    """Operations, and for each old paragraph the paragraphs that it should become, as (text, like) words.

    `like` is the position of the old word whose look is expected, or None where it is left open.
    """
    operations, expected = [], {}
    for number in data.draw(st.lists(st.integers(0, len(plan) - 1), min_size=1, unique=True)):
        words = [(name_of(number, k), k) for k in range(len(plan[number]))]
        target, at, new = (
            f"{prefix}p{number + 1}",
            data.draw(st.integers(0, len(words) - 1)),
            data.draw(WORDS),
        )
        old = words[at][0]
        kind = data.draw(
            st.sampled_from(["find", "untargeted", "range", "whole", "delete", "after", "before"])
        )
        expected[number] = [words]
        if kind in ("after", "before"):
            operations.append({"op": f"insert_paragraph_{kind}", "target": target, "text": new + " "})
            expected[number].insert(kind == "after", [(new, None)])
        elif kind == "delete":
            operations.append({"op": "replace_text", "target": target, "find": old + " ", "replace": ""})
            del words[at]
        else:
            start = sum(len(word) + 1 for word, _ in words[:at])
            words[at] = (new, at if new.isalnum() else None)
            operations.append(
                {
                    "find": {"op": "replace_text", "target": target, "find": old, "replace": new},
                    "untargeted": {"op": "replace_text", "find": old, "replace": new},
                    "range": {
                        "op": "replace_text_range",
                        "target": target,
                        "range": [start, start + len(old)],
                        "text": new,
                    },
                    "whole": {
                        "op": "replace_paragraph_text",
                        "target": target,
                        "text": "".join(w + " " for w, _ in words),
                    },
                }[kind]
            )
    return operations, expected


def without_language(look):
    """New Chinese text is marked as such."""
    return tuple(tuple(entry for entry in half if entry[0] != "lang") for half in look)


def check_paragraphs(before, after, expected):
    after = iter(after)
    for number, old in enumerate(before):
        if number not in expected:
            new = next(after)
            assert (oracle.content(new), oracle.text(new)) == (oracle.content(old), oracle.text(old))
            continue
        looks = [look for character, look in oracle.characters(old) if character == "w"]
        for words in expected[number]:
            new = next(after)
            assert oracle.text(new) == "".join(word + " " for word, _ in words)
            found, offset = oracle.characters(new), 0
            for word, like in words:
                own = {without_language(look) for _, look in found[offset : offset + len(word)]}
                assert like is None or own == {looks[like]}
                offset += len(word) + 1
            if len(words) != 1 or words[0][1] is not None or len(expected[number]) == 1:
                assert oracle.markers(new) == oracle.markers(old)
    assert next(after, None) is None


def check_integrity(root):
    ids = [oracle.get(e, "id") for e in root.iter("{*}ins", "{*}del", "{*}bookmarkStart")]
    assert len(ids) == len(set(ids))
    assert not root.xpath(
        "//*[local-name()='del']//*[local-name()='t'] | //*[local-name()='ins']//*[local-name()='ins']"
    )
    assert all(oracle.name(cell[-1]) == "p" for cell in root.iter("{*}tc"))


@settings(max_examples=120)
@given(sentences(), st.booleans(), st.booleans(), st.data())
def test_in_word(plan, in_table, tracked, data):
    operations, expected = draw_patch(data, plan, "")
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(Path(folder), word_file(plan, in_table))
        receipt = driver.apply(*operations, track={"author": "Us"} if tracked else False)
        result = driver.data
    part = "word/document.xml"
    assert oracle.changed_members(driver.original, result) == set(receipt["changed_parts"]) == {part}
    old, new = (oracle.members(side)[part] for side in (driver.original, result))
    untouched = [block for number, block in enumerate(oracle.blocks(old)) if number not in expected]
    assert [block for block in oracle.blocks(new) if block in untouched] == untouched
    before, after = etree.fromstring(old), etree.fromstring(new)
    check_paragraphs(oracle.paragraphs(before), oracle.paragraphs(after), expected)
    check_integrity(after)
    if tracked:
        assert oracle.reading(oracle.resolved(after, accept=False, author="Us")) == oracle.reading(before)


@settings(max_examples=40)
@given(sentences(), st.data())
def test_in_a_deck(plan, data):
    operations, expected = draw_patch(data, plan, "s1/body/")
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(Path(folder), deck_file(plan))
        receipt = driver.apply(*operations)
        result = driver.data
    part = "ppt/slides/slide1.xml"
    assert oracle.changed_members(driver.original, result) == set(receipt["changed_parts"])
    assert oracle.edited_members(driver.original, result) == {part}
    before, after = (etree.fromstring(oracle.members(side)[part]) for side in (driver.original, result))
    assert oracle.shape_of(before, ("p",)) == oracle.shape_of(after, ("p",))
    check_paragraphs(oracle.paragraphs(before)[1:], oracle.paragraphs(after)[1:], expected)
