"""Runs random patches on each Word file of the corpus, tracked and directly, and compares the results.

    python tests/revisions/random_tracked.py [--patches 20] [--seed N] [--jobs N] [--files TEXT]

Rejecting the tracked patch must give the original, and accepting it the direct edit: both when an independent
reader settles the changes and when docpatch does. A patch has up to five operations on neighbouring paragraphs,
often among other authors' changes, links, fields, controls, notes and tables.
"""

import argparse
import copy
import json
import os
import random
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[2] / "src"), str(Path(__file__).parents[1])]

from docpatch import DocpatchError  # noqa: E402
from docpatch.engine import files, pipeline, runner  # noqa: E402
from support import build, contract, corpus, oracle, redline  # noqa: E402
from support.driver import Driver  # noqa: E402

WORDS = ["new", "two words ", " and more", "新しい", "a\tb", "x\vy", ""]


def words_in(row, chance):
    """The range of up to four of a paragraph's words, in UTF-16 units."""
    edges = sorted({0, *(m.end() for m in re.finditer(r"\w+|\W", row["text"]))})
    start = chance.randrange(len(edges))
    ends = edges[start], edges[min(start + chance.randint(0, 7), len(edges) - 1)]
    return [len(row["text"][:end].encode("utf-16-le")) // 2 for end in ends]


def reworded(text, chance):
    words = text.split(" ")
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(words))
        words[at : at + chance.randint(0, 2)] = [chance.choice([*WORDS, "\n"])]
    return " ".join(words)


def on_text(row, other, chance):
    at, some = row["at"], {"target": row["at"], "range": words_in(row, chance)}
    stretch = chance.choice([at, "..".join(r["at"] for r in sorted((row, other), key=lambda r: r["n"]))])
    return [
        {"op": "replace_text_range", **some, "text": chance.choice([*WORDS, "one\ntwo"])},
        {"op": "replace_text_range", **some, "text": chance.choice(WORDS)},
        {"op": "replace_paragraph_text", "target": at, "text": reworded(row["text"], chance)},
        {"op": "insert_paragraph_after", "target": at, "text": chance.choice(["After", "One\nTwo"])},
        {"op": "insert_paragraph_before", "target": at, "text": "Before"},
        {"op": "delete_paragraph", "target": stretch},
        {"op": "move_paragraph", "target": at, chance.choice(["after", "before"]): other["at"]},
        {"op": "split_paragraph", "target": at, "offset": some["range"][0]},
        {"op": "merge_paragraphs", "target": at},
        {"op": "format_text", **some, **chance.choice([{"bold": True}, {"size": 15}, {"clear": ["bold"]}])},
        {"op": "format_paragraph", "target": stretch, "alignment": "center"},
        {"op": "set_list", "target": at, "kind": "bullet"},
        {"op": "set_hyperlink", **some, "url": "https://example.com/"},
        {"op": "insert_field", **some, "kind": "page"},
        {"op": "add_note", "target": at, "text": "A note."},
        {"op": "insert_break", "target": at, "kind": "page"},
        {"op": "add_image", "target": at, "file": {"path": "logo.png"}},
        {"op": "add_table", "target": at, "rows": [["a", "b"]]},
    ]


def on_table(cell, chance):
    table, row = cell.rsplit("/", 2)[0], cell.rsplit("/", 1)[0]
    return [
        {"op": "replace_table_cell_text", "target": cell, "text": chance.choice(["Cell", "One\nTwo", ""])},
        {"op": "insert_table_row", "target": row, "cells": ["New"]},
        {"op": "delete_table_row", "target": row},
        {"op": "format_cells", "target": cell, "fill": "FFFF00"},
        {"op": "delete_table", "target": table},
    ]


def random_patch(rows, marked, chance):
    centre = chance.choice(marked if marked and chance.random() < 0.6 else rows)
    story = centre["at"].rpartition("p")[0]
    near = [r for r in rows[max(centre["n"] - 2, 0) : centre["n"] + 3] if r["at"].rpartition("p")[0] == story]
    operations = []
    for row in [centre, *chance.choices(near, k=chance.choice([0, 1, 1, 2, 4]))]:
        choices = on_text(row, chance.choice(near), chance) + (
            on_table(row["cell"], chance) if row["cell"] else []
        )
        operations.append(chance.choice(choices))
    return operations


def paragraphs(driver):
    """All but comments', which are never tracked, and those among them that hold more than plain text."""
    rows = [
        row for row in driver.rows() if re.search(r"(?<!im)p\d+#", row["at"]) and "comment" not in row["at"]
    ]
    rows = [row | {"n": n, "at": row["at"].partition("#")[0]} for n, row in enumerate(rows)]
    places = " ".join(str(driver.rows(view)) for view in ("revisions", "fields", "hyperlinks", "controls"))
    named = set(re.findall(r"(?:\w+/)?p\d+", places))
    return rows, [row for row in rows if row["at"] in named or row["objects"]]


def applied(data, operations, track, host):
    request = {
        "operations": copy.deepcopy(operations),
        "track": track,
        "guard": {"require_preconditions": False},
    }
    return pipeline.apply_to_bytes(data, request, host)


def possible(data, operations, host):
    """The operations that are left once those that cannot be done directly are taken out, and their result."""
    while operations:
        try:
            return operations, applied(data, operations, False, host).result
        except DocpatchError as error:
            if error.code == "VERIFICATION_FAILED":
                raise
            index = error.details.get("operation_index", 0)
            operations = operations[:index] + operations[index + 1 :]
    return [], data


def faults(data, operations, direct, host):
    outcome = applied(data, operations, {"author": redline.AUTHOR}, host)
    original, tracked, direct = map(oracle.members, (data, outcome.result, direct))
    yield from redline.differences(original, tracked, direct)
    if f'author="{redline.AUTHOR}"'.encode() in b"".join(tracked.values()):
        for op, author in (("reject_revisions", redline.AUTHOR), ("accept_revisions", None)):
            settled = applied(outcome.result, [{"op": op, "author": author}], False, host).result
            yield from redline.settled_differences(op, oracle.members(settled), original, direct)


def outcome_of(data, operations, host):
    """Only a patch that is refused when tracked, and not directly, counts as "refused".

    It is "blocked" if it meets another author's change where Word has room for one only, as the guide describes.
    """
    try:
        operations, direct = possible(data, operations, host)
        fault = operations and next(faults(data, operations, direct, host), None)
    except DocpatchError as error:
        if error.code == "UNSUPPORTED_OPERATION" and "Accept or reject it first" in error.message:
            return "blocked", error.message
        return "failed" if error.code == "VERIFICATION_FAILED" else "refused", error.message[:200]
    except Exception as error:
        return "failed", f"{error!r:.200}"
    return ("failed", fault) if fault else ("agreed" if operations else "impossible", "")


def shrunk(data, operations, outcome, host):
    """As few of the operations as have the same outcome."""
    for operation in list(operations):
        fewer = [other for other in operations if other is not operation]
        if fewer and outcome_of(data, fewer, host)[0] == outcome:
            operations = fewer
    return operations


def on_file(job):
    source, count, seed = job
    chance, outcomes, failures = random.Random(seed), Counter(), []
    with tempfile.TemporaryDirectory() as scratch:
        driver = Driver(Path(scratch), source, allow_risks=contract.RISKS)
        (driver.folder / "logo.png").write_bytes(build.png())
        host, data = runner.Host(contract.RISKS, files.Folders([driver.folder])), driver.data
        rows, marked = paragraphs(driver)
        for _ in range(count if rows else 0):
            operations = random_patch(rows, marked, chance)
            outcome, _ = outcome_of(data, operations, host)
            outcomes[outcome] += 1
            if outcome in ("failed", "refused"):
                operations = shrunk(data, operations, outcome, host)
                reason = outcome_of(data, operations, host)[1]
                failures.append(f"{json.dumps(operations)}\n  {outcome}: {reason}")
    return outcomes, failures


def summary(total):
    names = "agreed", "blocked", "refused", "failed", "impossible"
    return ", ".join(f"{total[name]} {name}" for name in names)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patches", type=int, default=20, help="for each file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--files", default="", help="only files whose name matches this expression")
    options = parser.parse_args()
    os.environ["SOURCE_DATE_EPOCH"] = "1767225600"
    paths = [path for path in corpus.files("docx") if re.search(options.files, path.name)]
    jobs, total = [(path, options.patches, f"{options.seed}{path.name}") for path in paths], Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for path, (outcomes, failures) in zip(paths, pool.map(on_file, jobs), strict=True):
            total += outcomes
            for failure in failures:
                print(f"{path.name} {failure}", file=sys.stderr, flush=True)
            print(f"After {path.name}: {summary(total)}", file=sys.stderr, flush=True)
    print(summary(total))
    return int(bool(total["failed"]))


if __name__ == "__main__":
    sys.exit(main())
