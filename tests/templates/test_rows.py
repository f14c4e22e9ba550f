import json
import os
import subprocess
import sys

import docx
import pytest

from docpatch.commands import templates
from docpatch.compose.templates import workers
from docpatch.store import permissions
from support.build import p, word
from support.driver import refused


@pytest.fixture
def letter(tmp_path):
    (path := tmp_path / "letter.docx").write_bytes(word(p("{{client}} owes {{amount_due}}")))
    return path


@pytest.fixture
def each(tmp_path, letter):
    """Fills the letter for each row. Returns the answer, and each file's text by name."""

    def run(data, **options):
        if isinstance(data, str | bytes):
            (tmp_path / "rows.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
            data = tmp_path / "rows.csv"
        answer = templates.fill(letter, data, out := tmp_path / "out", **options)
        return answer, {path.name: docx.Document(path).paragraphs[0].text for path in sorted(out.iterdir())}

    return run


@pytest.mark.parametrize(
    "text",
    [
        'client,amount_due\nZoë,"1,50"\n"B; C",007\n',
        '\ufeffClient ; AMOUNT DUE\r\n\r\nZoë;1,50\r\n;\r\n"B; C";="007"\r\n\r\n',
        'sep=;\nclient;amount_due;\nZoë;1,50;\n"B; C";007;',
        "amount_due\tclient\r1,50\tZoë\r007\tB; C\r",
        'Debtors, March\n\nclient,amount_due,note\nZoë, "1,50","two\nlines"\nB; C,007,\n',
    ],
)
def test_csv_as_spreadsheets_save_it(each, text):
    answer, made = each(text)
    assert made == {"letter-1.docx": "Zoë owes 1,50", "letter-2.docx": "B; C owes 007"}
    assert (answer["ok"], answer["written"], answer["files"]) == (True, 2, list(made))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("client,amount_due\nA,1\nZoë,2\n".encode("cp1252"), "Line 3 of the data is not UTF-8"),
        ('client,amount_due\nA,1\n"B,2\nC,3\n', "line 3"),
        ("client,amount\nA,1\n", 'No column for "amount_due"'),
        ("client,client,amount_due\nA,B,1\n", 'Line 1 has two columns "client"'),
        ("Client,CLIENT,amount_due\nA,B,1\n", 'two columns "Client", "CLIENT"'),
        ("client,amount_due\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_unclear_csv_is_refused_before_anything_is_written(each, tmp_path, text, words):
    with refused("INVALID_REQUEST", words):
        each(text)
    assert not (tmp_path / "out").exists()


def test_rows_that_fail_are_reported_and_the_others_written(each):
    answer, made = each('client,amount_due\nA,1,50\n\n"B\nB",2\nC\nD,\n')
    assert made == {"letter-2.docx": "B\nB owes 2", "letter-4.docx": "D owes "}
    assert (answer["ok"], answer["written"], answer["failed"]) == (False, 2, 2)
    assert [row[:3] for row in answer["rows"]] == [[1, 2, "INVALID_REQUEST"], [3, 6, "INVALID_REQUEST"]]
    assert '"amount_due" is empty in 1 of 4 rows, first at line 7.' in answer["warnings"]


def test_units_and_totals_become_no_letter(each):
    answer, made = each("client,city,amount_due\n,,€\nTotal,Paris,1\nTotal,,1\n")
    assert list(made.values()) == ["Total owes 1"]
    assert [row[3].partition(".")[0] for row in answer["rows"]] == [
        "Line 2 looks like a row of units",
        "Line 4 looks like a row of totals",
    ]


def test_the_report_stays_within_the_budget(each):
    answer, _ = each([{"client": "A"}] * 60 + [5] * 3000, max_chars=2048)
    assert (answer["failed"], answer["rows"][0][3][:25]) == (3060, 'No value for "amount_due"')
    assert len(json.dumps(answer, separators=(",", ":"))) <= 2048


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ("../../up", "_.._up"),
        ("/etc/x", "_etc_x"),
        ("C:\\a\\b", "C__a_b"),
        ("nul", "_nul"),
        ("COM1.txt", "_COM1.txt"),
        ('a<b>?*|". ', "a_b_____"),
        ("two\nlines", "two lines"),
        ("x.Agent", "x_Agent"),
        ("é" * 400, "é" * 75),
    ],
)
def test_a_value_cannot_choose_a_path(each, tmp_path, value, name):
    _, made = each([{"client": value, "amount_due": 1}], name="{{client}}")
    assert list(made) == [f"{name}.docx"]
    assert {path.name for path in tmp_path.iterdir()} == {"letter.docx", "out"}


def test_a_name_is_needed_and_given_once_in_any_case(each):
    answer, made = each("client,amount_due\nAcme,1\nACME,2\n..,3\n", name="{{client}}.docx", overwrite=True)
    assert made == {"Acme.docx": "Acme owes 1"}
    assert [row[2] for row in answer["rows"]] == ["OUTPUT_EXISTS", "INVALID_REQUEST"]


def test_the_pattern_names_no_folder(each):
    with refused("INVALID_REQUEST", "without a folder"):
        each("client,amount_due\nA,1\n", name="../{{client}}.docx")


def test_nothing_is_replaced_without_overwrite_and_never_the_template(each, letter):
    each("client,amount_due\nA,1\n")
    answer, made = each("client,amount_due\nA,2\n")
    assert (answer["error_code"], made) == ("OUTPUT_EXISTS", {"letter-1.docx": "A owes 1"})
    assert each("client,amount_due\nA,2\n", overwrite=True)[1] == {"letter-1.docx": "A owes 2"}
    with refused("OUTPUT_EXISTS", "never replaced"):
        templates.fill(letter, {"client": "A", "amount_due": 1}, letter, overwrite=True)


def test_a_lock_that_another_process_sweeps_away_is_taken_again(each, monkeypatch):
    match_group, swept = permissions._match_group, []

    def after_a_sweep(path, models):
        if not swept:
            swept.append(path.suffix)
            path.unlink()
        match_group(path, models)

    monkeypatch.setattr(permissions, "_match_group", after_a_sweep)
    assert each("client,amount_due\nA,1\n")[1] == {"letter-1.docx": "A owes 1"}
    assert swept == [".lock"]


def test_other_processes_take_their_share():
    jobs = ["__import__('time').sleep(0.005) or __import__('os').getpid()"] * 4_000
    assert any(pid != os.getpid() for pid in workers.results(eval, jobs, 2))


def test_the_jobs_of_a_process_that_dies_are_done_here():
    job = f"{{}} if __import__('os').getpid() == {os.getpid()} else __import__('os')._exit(1)"
    assert sorted(workers.results(eval, [job.format(n) for n in range(40)], 2)) == list(range(40))


def test_a_script_without_a_main_guard_runs_once_and_shows_progress(tmp_path, letter):
    (script := tmp_path / "host.py").write_text(
        "import logging, multiprocessing\n"
        "from docpatch.commands import templates\n"
        "from docpatch.compose.templates import workers\n"
        "multiprocessing.set_start_method('spawn')\n"
        "workers.process_count = lambda jobs: 2\n"
        "logging.basicConfig(level=logging.INFO, format='%(message)s')\n"
        "rows = [{'client': f'C{n}', 'amount_due': n} for n in range(300)]\n"
        "print(templates.fill('letter.docx', rows, 'out', name='{{client}}')['written'])\n"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    ran = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (ran.stdout.split(), ran.stderr.splitlines()[-1]) == (["300"], "300 of 300 rows done")
    assert len(list((tmp_path / "out").iterdir())) == 300
    assert docx.Document(tmp_path / "out" / "C299.docx").paragraphs[0].text == "C299 owes 299"


def test_a_name_that_the_locale_cannot_hold_fails_only_its_row(tmp_path, letter):
    (tmp_path / "rows.csv").write_bytes("client,amount_due\nA,1\nZoë,2\n".encode())
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = {**os.environ, **ascii_only, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    fill = ["template", "fill", letter, "--data", "rows.csv", "--out", "out", "--name", "{{client}}"]
    ran = subprocess.run(
        [sys.executable, "-m", "docpatch", *fill], cwd=tmp_path, env=environment, capture_output=True
    )
    answer = json.loads(ran.stdout)
    if sys.platform == "linux":
        assert (answer["files"], answer["error_code"]) == (["A.docx"], "INVALID_REQUEST")
        assert "is not a usable path" in answer["message"]
    else:  # Names are Unicode there, whatever the locale.
        assert answer["files"] == ["A.docx", "Zoë.docx"]


@pytest.mark.parametrize(
    ("format_", "cells", "wanted"),
    [
        ("0.000", ["7,125", "1.200", "3,5"], ["7.125", "1200.000", "3.500"]),
        ("0.000", ["7,125", "1.200", "3.5"], ["7125.000", "1.200", "3.500"]),
        ("0.000", ["7,125", "12", "１２．５"], ["12.000", "12.500"]),
        (
            "d MMM",
            ["01/02/2026", "31/03/2026", "2 May 2026", "4.6.2026"],
            ["1 Feb", "31 Mar", "2 May", "4 Jun"],
        ),
        ("d MMM", ["01/02/2026", "3/31/2026"], ["2 Jan", "31 Mar"]),
        ("d MMM", ["01/02/2026", "03/03/2026"], ["3 Mar"]),
    ],
)
def test_a_cell_that_reads_two_ways_is_read_by_its_column_or_refused(each, letter, format_, cells, wanted):
    letter.write_bytes(word(p(f"{{{{value|{format_}}}}}")))
    answer, made = each("value;other\n" + "".join(f"{cell};x\n" for cell in cells))
    assert list(made.values()) == wanted
    assert len(wanted) == len(cells) or "two ways" in answer["message"]
