import pytest

from docpatch.engine import runner
from revisions import random_tracked
from support import build, corpus


def test_random_tracked_patches_on_a_built_file():
    outcomes, failures = random_tracked.on_file((build.sample_word(), 40, 1))
    assert not failures and outcomes["agreed"] > 30


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(6, "docx", "ins/del"), ids=lambda path: path.name)
def test_random_tracked_patches_among_other_authors_changes(path):
    outcomes, failures = random_tracked.on_file((path, 5, path.name))
    assert not failures and outcomes["agreed"]


def outcome(data, *operations):
    return random_tracked.outcome_of(data, list(operations), runner.Host())


def marked(properties, content=""):
    return f"<w:p><w:pPr><w:rPr>{properties}</w:rPr></w:pPr>{content}</w:p>"


@pytest.mark.parametrize("in_cell", [False, True])
@pytest.mark.parametrize("inserted", ["", '<w:ins w:id="3" w:author="Bob"/>'])
@pytest.mark.parametrize(
    "operation", [{"op": "add_table", "rows": [["a"]]}, {"op": "insert_paragraph_after", "text": "New"}]
)
def test_what_is_added_after_a_deleted_last_paragraph_leaves_nothing_when_rejected(
    operation, inserted, in_cell
):
    struck = '<w:del w:id="1" w:author="Alice"><w:r><w:delText>Old</w:delText></w:r></w:del>'
    blocks = build.p("Kept") + marked(inserted + '<w:del w:id="2" w:author="Alice"/>', struck)
    data = build.word(build.table([blocks]) + build.p("End") if in_cell else blocks)
    assert outcome(data, operation | {"target": "p2"}) == ("agreed", "")


@pytest.mark.parametrize(("first", "second"), [("<w:b/>", "<w:i/>"), ("", "<w:i/>"), ("<w:b/>", "")])
def test_text_typed_into_joined_empty_paragraphs_has_the_first_ones_font(first, second):
    data = build.word(marked(first), marked(second), build.p("End"))
    typing = {"op": "replace_paragraph_text", "target": "p1", "text": "New"}
    after = {"op": "insert_paragraph_after", "target": "p1", "text": "New"}
    for later in (typing, after):
        assert outcome(data, {"op": "merge_paragraphs", "target": "p1"}, later) == ("agreed", "")
