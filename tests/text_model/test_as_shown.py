"""Text is read as the page shows it, and written so that the page shows it."""

import json

import pytest

from docpatch.mcp.requests import with_digits
from docpatch.protocol.patch import parse_json
from docpatch.word.formatting.number_formats import formatted
from support.build import ap, control, deck, p, r, unzipped, word, zipped
from support.driver import refused
from support.paragraphs import LEGAL, both_ways

SYMBOL = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def swap(find, replace, **fields):
    return {"op": "replace_text", "find": find, "replace": replace, **fields}


def test_symbol_fonts_are_read_as_unicode_and_written_with_their_font(load):
    driver = load(
        word(
            p("5 ", r("m", SYMBOL), "g"),
            p("5 ", symbol("Symbol", "F06D"), "g"),
            p(symbol("Wingdings", "F0A8")),
        )
    )
    assert driver.texts("p1..p2") == ["5 μg"] * 2
    driver.apply(
        swap("μ", "α", target="p1"), swap("μg", "mg", target="p2"), swap(driver.texts("p3")[0], "\U0001f5f9")
    )
    driver.apply({"op": "format_text", "target": "p1", "font": "Arial"}, swap("α", "α or m", target="p1"))
    assert driver.texts() == ["5 α or mg", "5 mg", "\U0001f5f9"]
    assert driver.xpath("//w:r[w:rPr/w:rFonts/@w:ascii='Symbol']/w:t/text()") == ["\uf061"]
    assert driver.xpath("//w:sym/@*") == ["Wingdings", "F0FE"]


def test_a_decks_symbols_are_read_and_kept(load):
    arrow = '<a:r><a:rPr><a:sym typeface="Wingdings"/></a:rPr><a:t>\uf0e0</a:t></a:r>'
    driver = load(deck(ap("Plan ", arrow, " build")))
    assert driver.texts("s1/body") == ["Plan \U0001f86a build"]
    driver.apply(
        {"op": "replace_shape_text", "target": "s1/body", "text": "Design \U0001f86a build \U0001f86a ship"}
    )
    assert (
        "".join(driver.xpath("//a:r[a:rPr/a:sym]/a:t/text()", "ppt/slides/slide1.xml")).strip()
        == "\uf0e0" * 2
    )


def test_hidden_text_is_marked_and_left_out_of_exports(load, tmp_path):
    driver = load(word(p("Fee 100. Never 80.")))
    driver.apply({"op": "format_text", "find": " Never 80.", "hidden": True})
    assert driver.rows()[0]["objects"] == ["hidden text: Never 80."]
    assert driver.rows("marked")[0]["text"] == "Fee 100.<hidden1> Never 80.</hidden1>"
    driver.document.export(to="txt", out=tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text(encoding="utf-8").strip() == "Fee 100."


def test_matches_see_through_unseen_characters_and_end_on_whole_letters(load):
    driver = load(word(p("Con\u00adtractor, Con\u200btractor"), p("Cafe\u0301 👍🏽 🇩🇪🇫🇷")))
    driver.apply(swap("Contractor", "Supplier", expect_count=2))
    assert driver.texts("p1") == ["Supplier, Supplier"]
    for find in ("Cafe", "👍", "🇪🇫"):
        with refused("COUNT_MISMATCH"):
            driver.apply(swap(find, "x"))


def test_new_text_gets_the_direction_and_language_of_its_script(load):
    source = word(p("NAME"), p(r("שלום", "<w:rtl/>")), p("Word"))
    driver = both_ways(
        load,
        source,
        swap("NAME", "שלום (בדיקה)."),
        swap("שלום", "Hello", target="p2"),
        swap("Word", "日本です"),
    )
    assert driver.xpath("//w:r[w:rPr/w:rtl]/w:t/text()") == ["שלום (בדיקה)."]
    assert driver.xpath("//w:lang/@*") == ["he-IL", "ja-JP"]
    slides = load(deck(ap(("Old", 'lang="en-US"'))))
    slides.apply(swap("Old", "한국어"))
    assert slides.xpath("//a:rPr/@lang", "ppt/slides/slide1.xml") == ["ko-KR"]


def test_a_reading_goes_with_its_word(load):
    ruby = f"<w:r><w:ruby><w:rt>{r('とうきょう')}</w:rt><w:rubyBase>{r('東京')}</w:rubyBase></w:ruby></w:r>"
    driver = load(word(p("本社は", ruby, "です。"), p(ruby, "へ")))
    driver.apply(swap("東京", "大阪", target="p1"), swap("へ", "から"))
    assert [row["text"] for row in driver.rows("marked")] == ["本社は大阪です。", "<ruby1>東京</ruby1>から"]


def test_thai_is_compared_by_words(load):
    driver = load(word(p("ผมชอบกินข้าวผัดมากและไปตลาดทุกวัน")))
    driver.apply(
        {"op": "replace_paragraph_text", "target": "p1", "text": "ผมชอบกินข้าวต้มมากและไปตลาดทุกวัน"}, track=LEGAL
    )
    assert "".join(driver.xpath("//w:delText/text()")) in ("ผัด", "ข้าวผัด")


def test_google_docs_wrappers_are_unseen(load):
    source = word(p(control("goog_rdk_0", r("One point. Another point."))))
    assert load(source).rows("marked")[0]["text"] == "One point. Another point."
    assert load(source).rows("controls") == []
    assert len(both_ways(load, source, {"op": "split_paragraph", "find": "Another"}).texts()) == 2


def test_numbers_in_cells_keep_their_digits(load):
    driver = load(word(p("a")))
    driver.apply(parse_json('{"op":"add_table","target":"p1","width":400.50,"rows":[[12.50,4.10,0.00001]]}'))
    assert driver.texts("t1") == ["12.50", "4.10", "0.00001"]


@pytest.mark.parametrize(
    ("format_", "number", "label"),
    [
        ("α, β, γ, ...", 2, "β"),
        ("japaneseLegal", 12, "壱拾弐"),
        ("koreanLegal", 21, "스물하나"),
        ("koreanDigital2", 12, "一二"),
        ("hindiCounting", 21, "इक्कीस"),
        ("hindiVowels", 2, "ख"),
        ("thaiCounting", 21, "ยี่สิบเอ็ด"),
        ("vietnameseCounting", 15, "mười lăm"),
        ("ideographZodiacTraditional", 11, "甲戌"),
    ],
)
def test_list_numbers_are_written_as_on_the_page(format_, number, label):
    assert formatted(number, format_) == label


def test_a_symbol_font_that_a_style_sets_is_read_and_written_too(load):
    styles = (
        f'<w:style w:type="character" w:styleId="Sign"><w:name w:val="Sign"/><w:rPr>{SYMBOL}</w:rPr></w:style>'
        '<w:style w:type="character" w:styleId="Greek"><w:name w:val="Greek"/><w:basedOn w:val="Sign"/></w:style>'
        f'<w:style w:type="paragraph" w:styleId="Signs"><w:name w:val="Signs"/><w:rPr>{SYMBOL}</w:rPr></w:style>'
    )
    greek, latin = '<w:rStyle w:val="Greek"/>', '<w:rFonts w:ascii="Arial"/>'
    plain = word(p("5 ", r("m", greek), "g"), p("ab", r("c", latin), style="Signs"), p(r("m", greek + latin)))
    members = unzipped(plain)
    members["word/styles.xml"] = members["word/styles.xml"].replace(
        b"</w:styles>", f"{styles}</w:styles>".encode()
    )
    driver, other = load(zipped(members)), load(plain)
    assert (driver.texts(), other.texts()) == (["5 μg", "αβc", "m"], ["5 mg", "abc", "m"])
    assert both_ways(load, driver.original, swap("μg", "πg"), swap("5", "six")).texts("p1") == ["six πg"]
    with refused("UNSUPPORTED_OPERATION", "has the font Symbol"):
        driver.apply(swap("αβc", "words"))
    driver.apply(swap("μg", "mg"))
    assert (driver.texts("p1"), driver.xpath("//w:p[1]//w:rStyle")) == (["5 mg"], [])


def test_numbers_keep_their_digits_over_mcp():
    def sent(arguments):
        return json.loads(with_digits(f'{{"id":1,"params":{{"arguments":{arguments}}}}}'))["params"][
            "arguments"
        ]

    table = sent('{"patch":{"operations":[{"op":"add_table","width":1.50,"rows":[[12.50]]}]}}')
    assert table["patch"]["operations"] == [{"op": "add_table", "width": 1.5, "rows": [["12.50"]]}]
    assert sent('{"template":"t","rows":[{"fee":4.10}]}')["rows"] == [{"fee": "4.10"}]


def test_numbers_in_words_are_in_the_language_of_their_paragraph(load):
    level = '<w:lvl w:ilvl="0"><w:start w:val="21"/><w:numFmt w:val="ordinalText"/><w:lvlText w:val="%1"/></w:lvl>'
    lists = f'<w:abstractNum w:abstractNumId="1">{level}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'  # noqa: E501
    item = '<w:numPr><w:numId w:val="1"/></w:numPr><w:rPr><w:lang w:val="{}"/></w:rPr>'
    items = (p("x", properties=item.format(language)) for language in ("de-AT", "en-GB", "es-MX", "pl-PL"))
    labels = [row["label"] for row in load(word(*items, numbering=lists)).rows()]
    assert labels == ["Einundzwanzigste", "Twenty-second", "Vigésimo tercero", "24."]
