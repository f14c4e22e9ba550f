"""Runs random patches of all operations over the corpus. Each must be verified or cleanly refused.

python tests/random_patches.py [--patches 10000] [--seed N] [--jobs N] [--files TEXT]

A patch joins the operations of several contract cases, and some are then sent to other targets or given odd values.
"""

import argparse
import copy
import json
import os
import random
import re
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1] / "src"), str(Path(__file__).parent)]

from docpatch import DocpatchError  # noqa: E402
from docpatch.engine import files, pipeline, runner  # noqa: E402
from support import contract, corpus  # noqa: E402

CASES_A_FILE = 16
ODD_TEXTS = ["", " ", "a\nb", "a\vb\t", "😀", "<&\"'>", "=A1", "x" * 300]
ODD_NUMBERS = [0, -1, 1, 0.5, 99, 10**7, 10**12]
OTHER_TARGETS = {
    "docx": "p1 p2..p4 t1 t1/r1 t1/r2/c1 t1/r1/c1..r2/c2 cc1 header1 footer1/p1 fn1 box1 "
    "box1/p1 comment1 rev1 img1 sec1 chart1",
    "pptx": "s1 s1..s2 s1/title s2/body s2/body/p1 s2/body/p1/run1 s1/notes s2/sh4 s1/anim1 "
    "layout1 layout1/title master1 theme1",
}


def material(driver, folder, chance):
    """The operations of some cases that apply to the file."""
    makers = [make for (_, own), make in sorted(contract.load_cases().items()) if own == folder]
    trials = (make(driver) for make in chance.sample(makers, min(CASES_A_FILE, len(makers))))
    return [trial.operations for trial in trials if trial]


def random_patch(pool, targets, chance):
    operations = []
    for number in range(chance.choice([1, 1, 2, 3, 4])):
        text = json.dumps(chance.choice(pool))
        operations += json.loads(re.sub(r'("result": "|"\$)(\w+)', rf"\g<1>\g<2>{number}", text))
    operation = chance.choice(operations)
    if chance.random() < 0.5:
        operation["target"] = chance.choice(
            [*(o["target"] for o in operations if "target" in o), *chance.sample(targets, 3)]
        )
    if chance.random() < 0.2:
        vary(operation, chance)
    return operations


def vary(holder, chance):
    keys = [
        key
        for key in (holder if isinstance(holder, dict) else range(len(holder)))
        if key not in ("op", "target")
    ]
    if (
        keys
        and isinstance(value := holder[key := chance.choice(keys)], dict | list)
        and chance.random() < 0.8
    ):
        vary(value, chance)
    elif keys and not isinstance(value, bool):
        holder[key] = chance.choice(
            ODD_TEXTS if isinstance(value, str) else [[]] if isinstance(value, list) else ODD_NUMBERS
        )


def attempt(data, operations, track, host):
    """An operation that is refused is taken out, and the rest are sent again."""
    while True:
        request = {
            "operations": copy.deepcopy(operations),
            "track": track,
            "guard": {"require_preconditions": False},
        }
        try:
            pipeline.apply_to_bytes(data, request, host)
            return "applied", ""
        except Exception as error:
            if not isinstance(error, DocpatchError) or error.code in (
                "VERIFICATION_FAILED",
                "INTERNAL_ERROR",
            ):
                frame = traceback.extract_tb(error.__traceback__)[-1]
                return "failed", f"{error!r:.250} at {Path(frame.filename).name}:{frame.lineno}"
            del operations[error.details.get("operation_index", 0)]
            if not operations:
                return "refused", error.code


def on_file(job):
    source, folder, count, seed = job
    chance, outcomes, failures = random.Random(seed), Counter(), []
    with tempfile.TemporaryDirectory() as scratch:
        driver = contract.Remembering(Path(scratch), source, allow_risks=contract.RISKS)
        pool, data = material(driver, folder, chance), driver.data
        listed = driver.document.inspect(view="text", fields=["sha256"])["rows"]
        targets = [
            *OTHER_TARGETS[folder].split(),
            *(row[0] for row in chance.sample(listed, min(20, len(listed)))),
        ]
        host = runner.Host(contract.RISKS, files.Folders([Path(scratch)]))
        for _ in range(count if pool else 0):  # A deck without slides may suit none of the cases.
            operations = random_patch(pool, targets, chance)
            track = folder == "docx" and chance.random() < 0.4
            outcome, reason = attempt(data, operations, track, host)
            outcomes[outcome] += 1
            if outcome == "failed":
                failures.append(f"{reason} track={track} {json.dumps(operations)}")
            elif outcome == "refused":
                outcomes[reason] += 1
    return outcomes, failures


def summary(total):
    return f"{total['applied']} applied, {total['refused']} refused, {total['failed']} failed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patches", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--files", default="", help="only files with this in their name")
    options = parser.parse_args()
    paths = [path for path in corpus.files() if options.files in path.name]
    random.Random(options.seed).shuffle(paths)
    paths = paths[: max(1, options.patches // 20)]
    count = -(-options.patches // len(paths))
    jobs = [(path, path.parent.name, count, f"{options.seed}{path.name}") for path in paths]
    total = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for path, (outcomes, failures) in zip(paths, pool.map(on_file, jobs), strict=True):
            total += outcomes
            for failure in failures:
                print(f"{path.name}: {failure}", file=sys.stderr, flush=True)
            print(f"After {path.name}: {summary(total)}", file=sys.stderr, flush=True)
    print(", ".join(f"{count} {code}" for code, count in total.most_common() if code.isupper()))
    print(summary(total))
    return int(bool(total["failed"]))


if __name__ == "__main__":
    sys.exit(main())
