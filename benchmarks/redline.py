"""Whole-process CPU time of `diff --redline`, verified and proved, beside other redline engines.

python benchmarks/redline.py [--runs N] [--contract FILE] [--peer NAME=PYTHON ...]

A peer is the Python of an environment that has it: `--peer jubarte=a/bin/python` for jubarte-redlines, and
`--peer docxodus=a/bin/python` for python-redlines with Docxodus.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

import docx
import files
import timing

_READ = "import sys, pathlib; old, new, out = map(pathlib.Path, sys.argv[1:]); "
PEERS = {
    "jubarte": _READ + "from jubarte_redlines import compare_documents; "
    "out.write_bytes(compare_documents(old.read_bytes(), new.read_bytes(), author='A'))",
    "docxodus": _READ + "from python_redlines import DocxodusEngine; "
    "out.write_bytes(DocxodusEngine().run_redline('A', old.read_bytes(), new.read_bytes())[0])",
}
CHANGES = 100


def changed(source: Path, out: Path, pick) -> Path:
    """A copy with another word in each of the text elements that `pick` chooses."""
    document = docx.Document(source)
    for text in pick(list(document.element.body.iter("{*}t"))):
        words = text.text.split(" ")
        words[len(words) // 2] = "otherwise"
        text.text = " ".join(words)
    document.save(out)
    return out


def scattered(texts):
    return random.Random(1).sample([text for text in texts if len((text.text or "").split()) > 3], CHANGES)


def ours(old: Path, new: Path) -> list:
    out = new.with_name("redline.docx")
    return [sys.executable, "-m", "docpatch", "diff", old, new, "--redline", out, "--overwrite"]


def cpu_seconds(commands: dict[str, list], runs: int) -> dict[str, float]:
    """Medians. Our own command runs once beforehand, which also shows that its redline is complete."""
    for command in (own for own in commands.values() if "docpatch" in own):
        assert json.loads(timing.run(command).output)["not_expressed"] == 0
    rounds = [[timing.run(command) for command in commands.values()] for _ in range(runs)]
    assert not any(ended.status for own in rounds for ended in own)
    return {name: statistics.median(own[n].cpu_seconds for own in rounds) for n, name in enumerate(commands)}


def row(job: str, own: float, other: float | None = None):
    print(f"| {job} | {own:.2f} s | {f'{other:.2f} s | {own / other:.2f}' if other else '|'} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--contract", type=Path, help="a long real document, in place of the generated one")
    parser.add_argument("--peer", action="append", default=[], help=f"one of {', '.join(PEERS)}")
    options = parser.parse_args()
    print("| Job | docpatch | Against | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder, old = Path(scratch), options.contract or files.long_contract()
        new = changed(old, folder / "new.docx", scattered)
        peers = {
            name: [python, "-c", PEERS[name], old, new, folder / "theirs.docx"]
            for name, python in (peer.split("=", 1) for peer in options.peer)
        }
        costs = cpu_seconds({"ours": ours(old, new), **peers}, options.runs)
        for name in peers or [""]:
            row(
                f"{CHANGES} changes in a long contract {name and f'({name})'}", costs["ours"], costs.get(name)
            )
        if options.contract is None:
            old = files.priced_table()
            cell = changed(old, folder / "cell.docx", lambda texts: [texts[len(texts) // 2]])
            word = changed(old, folder / "word.docx", lambda texts: texts[:1])
            costs = cpu_seconds({"cell": ours(old, cell), "word": ours(old, word)}, options.runs)
            row("One cell of 5,000 rows (a word outside the table)", costs["cell"], costs["word"])


if __name__ == "__main__":
    main()
