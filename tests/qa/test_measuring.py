import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import given
from hypothesis import strategies as st

import docpatch
from docpatch.drawing.measure.paragraphs import Paragraph, lines
from support.layout_faults import SENTENCE, box, deck


def broken(text, width, **properties):
    """Every character is one unit wide."""
    paragraph = Paragraph(text, [float(c not in "\t\v") for c in text], [1] * (len(text) + 1), **properties)
    return list(lines(paragraph, width, wraps=True))


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        ("one two three", 7, ["one two ", "three"]),
        ("well-known", 7, ["well-", "known"]),
        ("a b\xa0c", 3, ["a ", "b\xa0c"]),
        ("abcdefgh", 3, ["abc", "def", "gh"]),
        ("a\vb\v", 9, ["a\v", "b\v", ""]),
        ("收入增长成本", 4, ["收入增长", "成本"]),
        ("收入增长。成本", 4, ["收入增长。", "成本"]),
        ("收入增长）成本", 4, ["收入增", "长）成本"]),
        ("収入は「増加」", 4, ["収入は", "「増加」"]),
        ("使用Word文档", 5, ["使用", "Word文", "档"]),
        ("매출 증가했다", 5, ["매출 ", "증가했다"]),
    ],
)
def test_lines_break_where_a_reader_expects(text, width, expected):
    assert [line.text for line in broken(text, width)] == expected


def test_text_after_a_bullet_starts_at_the_margin():
    found = broken("ab cd", 7, margin_start=3, indent=-3, bullet_width=1)
    assert [(line.left, line.right) for line in found] == [(0, 5), (3, 5)]


def test_a_right_tab_ends_its_text_at_the_stop():
    assert broken("a\tbcd", 20, tabs=((10, 1),))[0].right == 10


@given(st.text("ab -字（\v", max_size=40), st.integers(1, 12))
def test_no_character_is_lost_and_no_line_is_too_long(text, width):
    found = broken(text, width)
    assert "".join(line.text for line in found).replace(" ", "") == text.replace(" ", "")
    assert all(line.right <= width or line.text.strip() in ("", *"ab-字（") for line in found)


def write_font(path, family, advance):
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder([".notdef", "any"])
    builder.setupCharacterMap(dict.fromkeys(range(32, 127), "any"))
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "any")})
    builder.setupHorizontalMetrics(dict.fromkeys((".notdef", "any"), (advance, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.save(path)


def qa_with_fonts(folder, data):
    (folder / "deck.pptx").write_bytes(data)
    settings = {
        "DOCPATCH_FONT_DIRS": str(folder / "fonts"),
        "DOCPATCH_CACHE_DIR": str(folder / "cache"),
        "PYTHONPATH": str(Path(docpatch.__file__).parents[1]),
    }
    command = [sys.executable, "-m", "docpatch", "qa", str(folder / "deck.pptx"), "--all"]
    return json.loads(
        subprocess.run(command, env=os.environ | settings, capture_output=True, check=True).stdout
    )


def test_without_fonts_widths_are_estimated_and_a_new_font_is_noticed(tmp_path):
    data = deck(lambda slide: (box(slide, SENTENCE, font="Very Wide"), box(slide, SENTENCE * 3, x=500)))
    answer = qa_with_fonts(tmp_path, data)
    assert [row[0][:6] for row in answer["rows"]] == ["s1/sh4"]
    assert answer["substituted_fonts"]["Very Wide"] == "estimated widths"
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts" / "broken.ttf").write_bytes(b"not a font")
    write_font(tmp_path / "fonts" / "wide.ttf", "Very Wide", 1000)
    answer = qa_with_fonts(tmp_path, data)
    assert [row[0][:6] for row in answer["rows"]] == ["s1/sh3", "s1/sh4"]
    assert "Very Wide" not in answer["substituted_fonts"]
