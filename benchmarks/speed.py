"""Whole-process time and peak memory of docpatch, verified, beside python-docx and python-pptx.

python benchmarks/speed.py [--runs N] [--growth] [--handbook FILE] [--peer NAME=PYTHON ...]

A peer is the Python of an environment with a library that has the interface of python-docx or python-pptx,
or with adeu: `--peer paper-docx=a/bin/python --peer adeu-docx=b/bin/python`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import PHRASE, REPLACEMENT, measure

HERE = Path(__file__).parent
DOCPATCH = [sys.executable, "-m", "docpatch"]


def generated(call: str) -> Path:
    """Made in another process, since a child's peak memory counts from that of its parent."""
    code = f"import files; print(files.{call})"
    return Path(
        subprocess.run(
            [sys.executable, "-c", code], cwd=HERE, check=True, capture_output=True, text=True
        ).stdout.strip()
    )


def run_jobs(source: Path, operations: dict[str, list], others, runs: int):
    """Each patch is applied to a fresh copy, so every run pays for the first backup as well."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "work"
        path = folder / f"file{source.suffix}"

        def prepare():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            shutil.copyfile(source, path)
            os.sync()

        revision = docpatch("inspect", source, "--view", "parts")["revision"]
        commands = {}
        for name, listed in operations.items():
            patch = Path(scratch) / f"{name}.json"
            patch.write_text(json.dumps({"revision": revision, "operations": listed}), encoding="utf-8")
            commands[name] = [*DOCPATCH, "apply", path, "--patch", patch]
        return measure(commands | others(path, folder / f"out{source.suffix}"), runs, prepare)


def docpatch(*arguments):
    return json.loads(subprocess.run([*DOCPATCH, *arguments], check=True, capture_output=True).stdout)


def compare(label: str, source: Path, peers: dict[str, str], runs: int, *, baseline: bool = True):
    def others(path, out):
        def script(python, job, name=""):
            return [
                python,
                HERE / ("baseline_adeu.py" if "adeu" in name else "baseline.py"),
                job,
                path,
                out,
                PHRASE,
                REPLACEMENT,
            ]

        found = {"outline": [*DOCPATCH, "inspect", path], "copy": script(sys.executable, "copy")}
        if baseline:
            found |= {
                "theirs": script(sys.executable, "replace"),
                "their outline": script(sys.executable, "outline"),
            }
        return found | {
            name: script(python, "replace", name)
            for name, python in peers.items()
            if name.endswith(source.suffix[1:])
        }

    costs = run_jobs(
        source, {"ours": [{"op": "replace_text", "find": PHRASE, "replace": REPLACEMENT}]}, others, runs
    )
    ours, theirs = costs["ours"], costs.get("theirs")
    row(f"{label}: one replace", ours.seconds, theirs and theirs.seconds, "s")
    row(f"{label}: outline", costs["outline"].seconds, theirs and costs["their outline"].seconds, "s")
    row(f"{label}: peak memory", ours.megabytes, theirs and theirs.megabytes, "MB")
    print(f"| {label}: copy and sync (the floor) | {costs['copy'].seconds:.2f} s | | |")
    for name in peers.keys() & costs.keys():
        row(f"{label}: one replace, against {name}", ours.seconds, costs[name].seconds, "s")


def many_replacements(handbook: Path, runs: int):
    """Each operation replaces one word, in a paragraph of its own."""
    words, cursor = {}, []
    while len(words) < 1000:
        answer = docpatch(
            "search",
            handbook,
            "[a-z]{8,}",
            "--regex",
            "--max-chars",
            "262144",
            "--fields",
            "match,paragraph",
            *cursor,
        )
        words |= {at: word for at, word, text in answer["rows"] if text.count(word) == 1 and " the " in text}
        cursor = ["--cursor", answer.get("next", "")]
    operations = [
        {"op": "replace_text", "target": at, "find": word, "replace": "other"} for at, word in words.items()
    ]
    costs = run_jobs(handbook, {"one": operations[:1], "thousand": operations[:1000]}, lambda *_: {}, runs)
    row("Handbook: 1,000 replacements, against one", costs["thousand"].seconds, costs["one"].seconds, "s")


def row(job: str, ours: float, theirs: float | None, unit: str):
    digits = 2 if unit == "s" else 0
    other = f"{theirs:.{digits}f} {unit} | {ours / theirs:.2f}" if theirs else "|"
    print(f"| {job} | {ours:.{digits}f} {unit} | {other} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--growth", action="store_true", help="also at ten times the sizes")
    parser.add_argument("--handbook", type=Path, help="a long real document, for 1,000 replacements")
    parser.add_argument("--peer", action="append", default=[], help="its name ends in docx or pptx")
    options = parser.parse_args()
    peers = dict(peer.split("=", 1) for peer in options.peer)
    print("| Job | docpatch | Theirs | Ratio |\n|---|--:|--:|--:|")
    compare("Small document", generated("small_document()"), peers, options.runs * 3)
    compare("Large document", generated("large_document()"), peers, options.runs)
    compare("Large deck", generated("large_deck()"), peers, options.runs)
    if options.handbook:
        many_replacements(options.handbook, options.runs)
    if options.growth:
        compare("Document × 10", generated("large_document(10)"), {}, 2, baseline=False)
        compare("Deck × 10", generated("large_deck(10)"), {}, 2, baseline=False)


if __name__ == "__main__":
    main()
