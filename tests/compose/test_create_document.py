import json
import shutil
from pathlib import Path

import docx
import pytest

from docpatch import DocpatchError, Document
from docpatch.compose import spec
from support import build, corpus, validator

EXAMPLES = Path(__file__).parents[2] / "examples"
BLOCKS = [
    {"contents": {"page_numbers": False}},
    {"heading": "One"},
    {"bullets": ["a", ["b"]]},
    {"numbered": ["c", ["d"]]},
    {"table": [["e"]]},
    {"table": [["f"]], "caption": "g"},
    {"numbered": ["h"], "continue": True},
    {"page_break": True},
    {"heading": "Two", "level": 2},
    {"numbered": ["i"]},
    {"image": {"path": "picture.png", "alt": "A picture"}},
    {"chart": {"kind": "pie", "categories": ["x"], "series": [{"values": [1]}]}, "caption": "j"},
    {"runs": [{"text": "k", "bold": True}], "style": "Quote"},
    "l",
]


def example(name):
    return json.loads((EXAMPLES / name).read_text(encoding="utf-8"))


@pytest.fixture
def create(tmp_path):
    (tmp_path / "picture.png").write_bytes(build.png())

    def run(request, template=None):
        if isinstance(template, bytes):
            (tmp_path / "own.docx").write_bytes(template)
            template = "own.docx"
        document = Document(tmp_path / "new.docx", folders=[tmp_path, corpus.FOLDER])
        return document.create(request, template=template)["file"]

    return run


def labels(path):
    rows = Document(path).inspect(view="text", fields=["text", "label"])["rows"]
    return {row[-2]: row[-1] for row in rows if len(row) == 3}


def test_blocks_come_in_order_with_real_styles_and_lists(create):
    path = create({"title": "T", "blocks": BLOCKS, "paper": "Letter", "header": "Top"})
    document = docx.Document(path)
    body = [
        (block.style.name, block.text) if hasattr(block, "text") else ("table", block.cell(0, 0).text)
        for block in document.iter_inner_content()
    ]
    item = "List Paragraph"
    assert body[0] == ("Title", "T")
    assert [text.partition("\t")[0] for _, text in body[1:3]] == ["One", "Two"]
    assert body[body.index(("Heading 1", "One")) + 1 :] == [
        (item, "a"), (item, "b"), (item, "c"), (item, "d"), ("table", "e"), ("Normal", ""), ("table", "f"),
        ("Caption", "g"), (item, "h"), ("Normal", ""), ("Heading 2", "Two"), (item, "i"), ("Normal", ""),
        ("Normal", ""), ("Caption", "j"), ("Quote", "k"), ("Normal", "l"),
    ]  # fmt: skip
    assert [labels(path)[text] for text in "cdhi"] == ["1.", "1.a.", "2.", "1."]
    assert len(document.inline_shapes) == 2
    section = document.sections[0]
    assert (section.page_width.inches, section.header.paragraphs[0].text) == (8.5, "Top")
    assert "PAGE" in section.footer._element.xml


@pytest.mark.node
def test_every_block_has_no_validator_error(create):
    assert not validator.errors(create({"title": "T", "subtitle": "S", "author": "Legal", "blocks": BLOCKS}))


def test_the_example_in_the_schema_works(create):
    assert docx.Document(create(spec.schema()["document"]["example"])).core_properties.title == "Memo"


def test_a_users_document_gives_its_styles_and_page_and_none_of_its_content(create):
    old = docx.Document()
    old.add_comment(old.add_paragraph("SECRET").runs, "SECRET")
    old.core_properties.author = "SECRET"
    old.sections[0].footer.paragraphs[0].text = "House footer"
    old.sections[0].left_margin = 635_000
    blocks = [{"bullets": ["a", ["b"]]}, {"numbered": ["c", "d"]}, {"numbered": ["e"]}]
    path = create({"blocks": blocks}, build.saved(old))
    new = docx.Document(path)
    assert [p.style.name for p in new.paragraphs] == ["List Bullet", "List Bullet 2", *["List Number"] * 3]
    assert [labels(path)[text] for text in "cde"] == ["1.", "2.", "1."]
    assert (new.sections[0].footer.paragraphs[0].text, new.sections[0].left_margin) == (
        "House footer",
        635_000,
    )
    assert not [name for name, data in build.unzipped(Path(path).read_bytes()).items() if b"SECRET" in data]


@pytest.mark.parametrize(
    "block",
    [{}, {"heading": "a", "text": "b"}, {"text": "a", "level": 2}, {"text": "a", "style": "Nope"},
     {"numbered": ["a"], "continue": True}, {"table": []}],
)  # fmt: skip
def test_an_error_names_its_block(create, block):
    with pytest.raises(DocpatchError) as caught:
        create({"blocks": ["Fine", block]})
    assert caught.value.answer()["place"].startswith("blocks[1]")


def test_the_example_contract_is_what_its_spec_gives_and_takes_the_example_patch(create, tmp_path):
    def text(path):
        return Document(path).inspect(view="text", fields=["text", "style", "label"])["rows"]

    stored = shutil.copy(EXAMPLES / "contract.docx", tmp_path)
    assert text(create(example("contract.json"))) == text(stored)
    receipt = Document(stored).apply(example("patch.json"))
    assert [change["op"] for change in receipt["changes"]] == ["replace_text", "add_comment"]


@pytest.mark.corpus
@pytest.mark.parametrize("template", [f for f in corpus.files("docx") if f.suffix in (".dotx", ".dotm")][::2])
def test_real_templates(create, template):
    path = create({"blocks": BLOCKS}, template)
    assert docx.Document(path).paragraphs[-1].text == "l"  # It opens only as a .docx.
    assert not [name for name in build.unzipped(Path(path).read_bytes()) if "vba" in name]
