"""Counts the o200k tokens that six scripted jobs send and receive, with docpatch and by editing XML.

No model runs: each side follows a script that knows what to do, and makes no mistake. Needs the corpus, and
`npm install` in tests/. Usage: python benchmarks/tokens.py [--show]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from jobs import JOBS
from transcripts import ByHand, WithDocpatch

PROJECT = Path(__file__).resolve().parents[1]
CORPUS = Path(os.environ.get("DOCPATCH_CORPUS") or PROJECT.parent / "shared" / "corpus")
_COUNT = """
const { encode } = require("gpt-tokenizer/encoding/o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(texts.reduce((sum, text) => sum + encode(text).length, 0));
"""


def count(texts: list[str]) -> int:
    data = json.dumps(texts).encode()
    return int(subprocess.check_output(["node", "-e", _COUNT], input=data, cwd=PROJECT / "tests"))


def measure(job) -> list[int]:
    """Every side must really do the job: its file is opened with another library and checked."""
    counts = []
    for side in ("docpatch", "parts", "excerpts"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / job.name
            if job.source:
                shutil.copy(CORPUS / job.source, path)
            if side == "docpatch":
                job.with_docpatch(agent := WithDocpatch(path))
            else:
                job.by_hand(agent := ByHand(path, excerpts=side == "excerpts"))
            job.check(agent.finish(), "\n".join(agent.transcript))
        if "--show" in sys.argv and side == "docpatch":
            print(*agent.transcript[1:], sep="\n", file=sys.stderr)
        counts.append(count(agent.transcript))
    return counts


def row(label: str, ours: int, parts: int, excerpts: int) -> str:
    return f"| {label} | {ours:,} | {parts:,} | {1 - ours / parts:.0%} | {excerpts:,} | {1 - ours / excerpts:.0%} |"


def main() -> None:
    print("| Job | docpatch | XML, whole parts | Fewer | XML, excerpts | Fewer |\n|---|--:|--:|--:|--:|--:|")
    measured = []
    for job in JOBS:
        measured.append(measure(job))
        print(row(job.title, *measured[-1]), flush=True)
    print(row("All six", *map(sum, zip(*measured, strict=True))))


if __name__ == "__main__":
    main()
