import csv
import io
import json
import os
import subprocess

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from docpatch.export import markdown
from docpatch.export.blocks import BULLET, Line, Rows, Words
from support import build, corpus
from support.build import p, r, table, word
from support.driver import refused

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1+1", "\uff1d1+1", "\t=1", "-1-1"]
NUMBERS = ["-5", "+7", "-1.5", "12"]


def exported(driver, to, target=None):
    out = driver.folder / f"out.{to}"
    answer = driver.document.export(target, to=to, out=out, overwrite=True)
    assert (answer["file"], answer["bytes"]) == (str(out.resolve()), out.stat().st_size)
    return out.read_bytes().decode()


def sheet(driver, target=None):
    text = exported(driver, "csv", target)
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


def test_word_as_text_and_markdown(load):
    driver = load(build.sample_word())
    text = exported(driver, "txt")
    assert text.startswith("Scope\nThe scope terms are binding on both parties for 30 days.\n1. First duty")
    assert "Cell 0\tCell 1\tCell 2\n" in text
    assert text.endswith("Headers\nServices agreement\n")
    text = exported(driver, "md")
    assert text.startswith("# Scope\n\nThe scope terms are **binding** *on both parties* for 30 days.\n\n1. ")
    assert "| Cell 0 | Cell 1 | Cell 2 |\n| --- | --- | --- |\n| Cell 3 |" in text
    assert exported(driver, "txt", "h:Scope").splitlines()[-1] == "2. Second duty under Scope."
    assert exported(driver, "txt", "t1/r2") == "Cell 3\tCell 4\tCell 5\n"


def test_a_deck_as_markdown(load):
    driver = load(build.sample_deck())
    text = exported(driver, "md")
    assert text.startswith("# Slide 1: Results this quarter\n\n- Revenue is up **by a tenth**\n- Costs are")
    assert "## Notes\n\nSpeak slowly here\n\n# Slide 2: Prices\n\n| Cell 0 |" in text
    assert "Revenue" not in exported(driver, "txt", "s2")


def test_notes_are_kept_and_tracked_changes_accepted(load):
    note = '<w:r><w:footnoteReference w:id="4"/></w:r>'
    body = p("Due in ", build.deleted("30"), build.inserted(r("45")), note, " days")
    driver = load(word(body, footnotes=f'<w:footnote w:id="4">{p("Calendar days.")}</w:footnote>'))
    assert exported(driver, "md") == "Due in 45[^1] days\n\n[^1]: Calendar days.\n"
    assert exported(driver, "txt") == "Due in 45[1] days\n[1] Calendar days.\n"


def test_only_web_and_mail_links_are_links(load):
    links = (build.field(f'HYPERLINK "{to}"', "here") for to in ("https://example.com/a(b)", "javascript:x"))
    assert exported(load(word(*map(p, links))), "md") == "[here](https://example.com/a%28b%29)\n\nhere\n"


PIECES = [*"ab1 *_`[]()<>!#|\\&;~-+=.:\v", "1. ", "&amp;", "---", "<b>", "    "]
WORDS = st.builds(
    Words,
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join),
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, None, "https://example.com/"]),
    st.just(False),
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from(["paragraph", "heading", "item", "cell"]))
def test_text_stays_text_in_markdown(words, kind):
    line = Line(words, 2 if kind == "heading" else None, BULLET if kind == "item" else "")
    source = markdown.written([Rows([[[line]]]) if kind == "cell" else line])
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(source)
    inline = [child for token in tokens for child in token.children or () if child.content != "<br>"]
    assert {token.tag for token in inline} <= {"", "em", "strong", "a"}
    shown = "".join(token.content for token in inline if token.type == "text")
    assert "".join(shown.split()) == "".join("".join(own.text for own in words).split()), source


def test_csv_follows_the_grid(load):
    driver = load(word(table(["a", "b", "ü"], ["1,5", 'say "x"', p("two") + p("lines")]), p()))
    driver.apply({"op": "merge_cells", "target": "t1/r1/c1..t1/r1/c2"})
    assert sheet(driver) == [["a\nb", "", "ü"], ["1,5", 'say "x"', "two\nlines"]]
    assert sheet(driver, "t1/r2/c1..t1/r2/c2") == [["1,5", 'say "x"']]
    assert sheet(load(build.sample_deck()), "s2")[2] == ["Cell 6", "Cell 7", "Cell 8"]


def test_csv_needs_one_table(load):
    with refused("AMBIGUOUS_TARGET", "2 tables") as answer:
        sheet(load(word(table(["a"]), p(), table(["b"]), p())))
    assert [at[:2] for at in answer["candidates"]] == ["t1", "t2"]
    with refused("TARGET_NOT_FOUND", "no table"):
        sheet(load(word(p("text"))))


def risky(load):
    driver = load(word(p()))
    driver.apply({"op": "add_table", "rows": [FORMULAS + NUMBERS]})
    return driver


def test_formulas_are_disarmed_and_numbers_are_not(load):
    assert sheet(risky(load)) == [[f"'{text}" for text in FORMULAS] + NUMBERS]


@pytest.mark.office
def test_calc_reads_formulas_as_text_and_numbers_as_numbers(load, tmp_path):
    exported(risky(load), "csv")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "out.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=200)
    (cells,) = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert [cell.data_type for cell in cells] == ["s"] * len(FORMULAS) + ["n"] * len(NUMBERS)


@pytest.mark.parametrize("make", [build.sample_word, build.sample_deck])
def test_every_address_of_the_index_resolves(load, make):
    driver = load(make())
    index = json.loads(exported(driver, "index"))
    assert (index["format_version"], index["revision"]) == (1, driver.revision)
    assert {"paragraph", "row", "cell"} < {entry["kind"] for entry in index["entries"]}
    assert {row["at"] for row in driver.rows()} <= {entry["at"] for entry in index["entries"]}
    assert driver.document.inspect(*(entry["at"] for entry in index["entries"]))["ok"]


def test_an_export_replaces_nothing_unasked_and_never_a_document(load, tmp_path):
    driver = load(build.sample_word())
    exported(driver, "txt")
    with refused("OUTPUT_EXISTS"):
        driver.document.export(to="txt", out=tmp_path / "out.txt")
    os.link(driver.path, tmp_path / "same.txt")
    for out in (driver.path, driver.path.with_suffix(".agent.candidate.docx"), tmp_path / "same.txt"):
        with refused("INVALID_REQUEST", "name of its own"):
            driver.document.export(to="txt", out=out, overwrite=True)
    assert driver.data == driver.original


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(6), ids=lambda path: path.name)
def test_real_files_lose_no_text(load, path):
    driver = load(path)
    text = "".join(exported(driver, "txt").split())
    entries = json.loads(exported(driver, "index"))["entries"]
    wanted = [e for e in entries if e["kind"] == "paragraph" and not e["text"].strip("‹›#").isdecimal()]
    words = {word for entry in wanted for word in entry["text"].split() if word.isalpha()}
    assert [word for word in words if word not in text] == []
    assert exported(driver, "md").endswith("\n")
