"""Runs the contract of every operation on every corpus file, and counts the outcomes.

python tests/sweep.py [OP ...] [--sample N] [--validate N] [--plant N] [--jobs N] [--files TEXT]
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1] / "src"), str(Path(__file__).parent)]

from support import contract, corpus, damage  # noqa: E402

CASES = contract.load_cases()


def attempt(job):
    damage.REFUSED.clear()
    return *outcome_of(job), damage.REFUSED.copy()


def outcome_of(job):
    key, path, checks = job
    with tempfile.TemporaryDirectory() as folder:
        try:
            outcome = contract.run(CASES[key], path, Path(folder), **checks)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            return "failed", f"{error!r:.300} at {Path(frame.filename).name}:{frame.lineno}"
    return (outcome, "") if isinstance(outcome, str) else ("refused", outcome.message[:200])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*")
    parser.add_argument("--sample", type=int, help="only this many files for each operation")
    parser.add_argument(
        "--validate", type=int, default=1, help="run the SDK validator on every Nth file; 0 for none"
    )
    parser.add_argument("--plant", type=int, default=1, help="plant damage in every Nth file; 0 for none")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--files", default="", help="only files with this in their name")
    parser.add_argument(
        "--skip", type=int, default=0, help="go on after this many files; the smallest come first"
    )
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ["SOURCE_DATE_EPOCH"] = "1767225600"
    jobs = []
    for key in sorted(CASES):
        if not options.ops or key[0] in options.ops:
            files = [path for path in corpus.files(key[1]) if options.files in path.name]
            random.Random(key[0]).shuffle(files)
            for n, path in enumerate(files[: options.sample]):
                every = {"validate": options.validate, "plant": options.plant}
                jobs.append((key, path, {check: bool(nth) and n % nth == 0 for check, nth in every.items()}))
    jobs.sort(key=lambda job: (job[1].stat().st_size, job[1]))
    skipped = set(list(dict.fromkeys(path for _, path, _ in jobs))[: options.skip])
    jobs = [job for job in jobs if job[1] not in skipped]
    counts, refused, reached = defaultdict(Counter), Counter(), None
    with suppress(KeyboardInterrupt), ProcessPoolExecutor(options.jobs) as pool:  # Then count what has run.
        for (key, path, _), (outcome, reason, plants) in zip(
            jobs, pool.map(attempt, jobs, chunksize=40), strict=True
        ):
            counts[key][outcome] += 1
            refused += plants
            if path != reached:
                print(path.name, file=sys.stderr, flush=True)
            reached = path
            if reason:
                print(f"{outcome} {key[0]} {path.name}: {reason}", file=sys.stderr, flush=True)
    print(f"Ended at {reached and reached.name}", file=sys.stderr)
    counts["(all)", ""] = sum(counts.values(), Counter())
    print("| Operation | Files | Applied | Refused | Failed |\n|---|---|--:|--:|--:|")
    for (op, folder), count in sorted(counts.items()):
        print(f"| {op} | {folder} | {count['applied']} | {count['refused']} | {count['failed']} |")
    print(f"\nPlants refused: {refused.total()} {dict(refused)}")
    return int(not jobs or any(count["failed"] for count in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
