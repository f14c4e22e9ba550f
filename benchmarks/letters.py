"""1,000 letters from one CSV file, against docxtpl in the same run.

    python benchmarks/letters.py [--rows 1000] [--runs 3]

docxtpl runs in one process, as its documentation shows. docpatch runs on all cores, and where the system allows
also on one. It verifies each letter and waits until it is on the disk; docxtpl does neither.
"""

import argparse
import csv
import os
import shutil
import sys
import tempfile
from pathlib import Path

import docx
import timing

DOCXTPL = """
import csv, os, sys
from docxtpl import DocxTemplate
template, data, out = sys.argv[1:]
os.mkdir(out)
document = DocxTemplate(template)
with open(data, encoding="utf-8", newline="") as file:
    for row in csv.DictReader(file):
        document.render(row, autoescape=True)
        document.save(os.path.join(out, row["reference"] + ".docx"))
"""
ONE_CORE = """
import os, sys
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
from docpatch.__main__ import script
script()
"""
TERMS = "The services continue on the present terms, and either party may end them with thirty days' notice. "


def write_template(path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Our reference: {{reference}}"
    for line in ("{{company}}", "{{street}}", "{{city}}", "{{date}}"):
        document.add_paragraph(line)
    document.add_heading("Renewal of your agreement", 1)
    document.add_paragraph("Dear {{contact}},")
    paragraph = document.add_paragraph("The agreement with {{company}} renews at ")
    paragraph.add_run("{{amount}}").bold = True
    paragraph.add_run(" a year.")
    for _ in range(6):
        document.add_paragraph(TERMS * 3)
    table = document.add_table(2, 2, "Table Grid")
    for cell, text in zip(table._cells, ("Plan", "Fee", "{{plan}}", "{{amount}}"), strict=True):
        cell.text = text
    document.add_paragraph("Yours sincerely,")
    document.save(path)


def write_rows(path, count):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["reference", "company", "street", "city", "date", "contact", "amount", "plan"])
        for n in range(count):
            address = [f"Client {n} & Co", f"{n} High Street", "Zürich"]
            writer.writerow(
                [f"R{n:05}", *address, "1 March 2026", f"Buyer {n}", f"€{1000 + n:,}", "Standard"]
            )


def text_of(path):
    document = docx.Document(path)
    cells = [cell.text for cell in document.tables[0]._cells]
    return [p.text for p in (*document.sections[0].header.paragraphs, *document.paragraphs)] + cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        template, data, out, kept = (Path(scratch, n) for n in ("letter.docx", "rows.csv", "out", "kept"))
        write_template(template)
        write_rows(data, options.rows)
        fill = ["template", "fill", template, "--data", data, "--out", out, "--name", "{{reference}}.docx"]
        commands = {
            "docxtpl": [sys.executable, "-c", DOCXTPL, template, data, out],
            "docpatch": [sys.executable, "-m", "docpatch", *fill],
        }
        if hasattr(os, "sched_setaffinity"):
            commands["docpatch, one core"] = [sys.executable, "-c", ONE_CORE, *fill]

        def check_and_clear():
            """Every run must write all letters, with the text that docxtpl gave them."""
            if out.exists():
                names = sorted(path.name for path in out.iterdir())
                assert len(names) == options.rows, len(names)
                if not kept.exists():
                    out.rename(kept)
                    return
                for name in names[:: max(1, options.rows // 20)]:
                    assert text_of(out / name) == text_of(kept / name), name
                shutil.rmtree(out)

        costs = timing.measure(commands, options.runs, check_and_clear)
        check_and_clear()
    theirs = costs["docxtpl"].seconds
    print(f"{options.rows:,} letters, {os.cpu_count()} cores, median of {options.runs}")
    for name, cost in costs.items():
        print(f"{name:20} {cost.seconds:6.2f} s  {cost.seconds / theirs:5.2f} of docxtpl's time")
    return 0 if costs["docpatch"].seconds <= theirs / 2 else 1


if __name__ == "__main__":
    sys.exit(main())
