"""Word's IF fields in a mail merge."""

import io

import docx
import pytest

from support import build
from support.build import field, p, table, word
from support.driver import refused

BEGIN, SEPARATE, END = (f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("begin", "separate", "end"))


def code(text, formatting=""):
    escaped = text.replace("<", "&lt;")
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:instrText xml:space="preserve">{escaped}</w:instrText></w:r>'


def joined(parts):
    return "".join(part if part.startswith("<w:") else code(part) for part in parts)


def nested(*parts):
    """Within another's code, a field's last result is stored as code too."""
    return f"{BEGIN}{joined(parts)}{SEPARATE}{code('earlier')}{END}"


def merged(name):
    return nested(f" MERGEFIELD {name} ")


def simple(name):
    return f'<w:fldSimple w:instr=" MERGEFIELD {name} ">{code("earlier")}</w:fldSimple>'


def condition(*parts):
    return f"{BEGIN}{joined((' IF ', *parts))}{SEPARATE}{build.r('Mr Earlier')}{END}"


def first(data):
    assert not [
        w for w in (b"arlier", b"fld", b"instrText") if w in build.unzipped(data)["word/document.xml"]
    ]
    return docx.Document(io.BytesIO(data)).paragraphs[0]


@pytest.mark.parametrize("inner", [merged, simple])
@pytest.mark.parametrize(("sex", "shown"), [("F", "Ms"), ("M", "Mr"), ("", "Mr"), ('F" "x', "Mr")])
def test_a_condition_chooses_its_text(fill, inner, sex, shown):
    name = inner("name")
    template = word(p("Dear ", condition(inner("sex"), ' = "F" "Ms ', name, '" "Mr ', name, '" '), ","))
    assert first(fill(template, {"sex": sex, "name": "Lee"})).text == f"Dear {shown} Lee,"
    assert not fill.answer.get("warnings")


@pytest.mark.parametrize(
    ("value", "rest", "shown"),
    [
        ("1,000", " > 900 big small", "big"),
        ("5.0", '= 5 "same"', "same"),
        ("", ' <> "" "given" \\* MERGEFORMAT', ""),
        ("Bonn", ' = "B*n" “yes” “no” \\* Upper', "YES"),
    ],
)
def test_comparisons(fill, value, rest, shown):
    assert first(fill(word(p(condition(merged("x"), rest))), {"x": value})).text == shown


def test_conditions_nest(fill):
    inner = nested("IF ", merged("x"), ' = "b" "2" "3"')
    assert first(fill(word(p(condition(merged("x"), ' = "a" "1" ', inner))), {"x": "b"})).text == "2"


def test_the_chosen_text_has_the_formatting_of_its_code(fill):
    template = word(p(condition(merged("late"), ' = "yes" "Pay ', code("now", "<w:b/>"), '" ""')))
    runs = first(fill(template, {"late": "yes"})).runs
    assert [(run.text, bool(run.bold)) for run in runs] == [("Pay ", False), ("now", True)]


def test_each_repeated_row_has_its_own_choice(fill):
    template = word(table([p(condition(merged("items.n"), ' = 1 "one" "many"'))]), p())
    made = docx.Document(io.BytesIO(fill(template, {"items": [{"n": 1}, {"n": 2}]})))
    assert [row.cells[0].text for row in made.tables[0].rows] == ["one", "many"]


def test_a_condition_needs_its_value(fill):
    with refused("INVALID_REQUEST", 'No value for "sex"'):
        fill(word(p(condition(merged("sex"), ' = "F" "Ms" "Mr"'))), {"gender": "F"})


@pytest.mark.parametrize(
    "body",
    [
        [p(nested(" = 2 * ", merged("x")))],
        [p(condition(merged("x"), " > ", nested("DATE"), " late early"))],
        [p(joined([BEGIN, "IF ", merged("x"), ' = 1 "One'])), p(joined(['"', SEPARATE, END]))],
        [p(field("MERGEFIELD x", "«x»"), field("NEXT", ""), field("MERGEFIELD x", "«x»"))],
    ],
    ids=["formula", "date", "paragraphs", "labels"],
)
def test_what_only_word_can_work_out_is_refused_before_anything_is_written(fill, tmp_path, body):
    with refused("UNSUPPORTED_OPERATION", "cannot be filled"):
        fill(word(*body), {"x": 1})
    assert not (tmp_path / "filled.docx").exists()
