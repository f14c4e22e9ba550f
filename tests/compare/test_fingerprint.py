import pytest

from support import build


@pytest.mark.parametrize(
    ("make", "paragraph", "counts"),
    [
        (build.sample_word, "p2", {"tables": 1, "images": 1, "headings": 2, "comments": 0}),
        (build.sample_deck, "s1/sh3/p1", {"slides": 3, "tables": 1, "images": 1, "charts": 1}),
    ],
)
def test_rewording_changes_the_text_and_not_the_structure(load, make, paragraph, counts):
    driver = load(make())
    first = driver.document.inspect(view="fingerprint")
    driver.apply({"op": "replace_text", "find": "Cell 4", "replace": "Four"})
    second = driver.document.inspect(view="fingerprint")
    driver.apply({"op": "insert_paragraph_after", "target": paragraph, "text": "New"})
    third = driver.document.inspect(view="fingerprint")
    assert counts.items() <= first["counts"].items()
    assert first["text_digest"] != second["text_digest"]
    assert first["structure_digest"] == second["structure_digest"] != third["structure_digest"]
