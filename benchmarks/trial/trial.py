"""A live trial: one agent does eight jobs with docpatch, and another with only the Python libraries.

    python benchmarks/trial/trial.py prepare RUN --arm docpatch|libraries [--jobs first|second|…|seventh]
    python benchmarks/trial/trial.py score RUN... [--show]

`prepare` prints the agent's brief. `score` checks the results, and counts the calls and the o200k tokens of every
command and output, and of the skill once. It needs the corpus, and `npm install` in tests/.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from jobs import SETS, Job

PROJECT = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("DOCPATCH_CORPUS") or PROJECT.parent / "shared" / "corpus")
SKILL = PROJECT / "src" / "docpatch" / "skill" / "SKILL.md"

_TOOLS = {
    "docpatch": "Use the `docpatch` command, which the skill at the end describes. Do not use Python or unzip.",
    "libraries": "Use `python`, which has python-docx, python-pptx and lxml. Do not use docpatch or LibreOffice.",
}
_FORBIDDEN = {"docpatch": r"(?m)(^|[;&|]\s*)(python|unzip)", "libraries": r"docpatch|soffice"}
_TASK = """Do these eight jobs for me. Each has a folder of its own. Leave my files as they are, and leave each result
as a new file in the same folder, under any name. {tools}

Run every command through this shell, which starts in the folder that holds the jobs' folders:

    {shell} <<'END_OF_COMMAND'
    your command, on as many lines as you like
    END_OF_COMMAND

Use no other way to read, write or run anything. Work as you normally would. End with one line for each job.

{jobs}
"""
_COUNT = """
const { encode } = require("gpt-tokenizer/encoding/o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(text => encode(text, { disallowedSpecial: new Set() }).length)));
"""


def prepare(run: Path, arm: str, jobs: str) -> None:
    run.mkdir(parents=True)
    for job in SETS[jobs]:
        (run / job.folder).mkdir()
        for name, source in job.files.items():
            if source:
                shutil.copyfile(CORPUS / source, run / job.folder / name)
    (run / ".trial" / "bin").mkdir(parents=True)
    (run / ".trial" / "run.json").write_text(json.dumps({"arm": arm, "jobs": jobs}), encoding="utf-8")
    python = shlex.quote(sys.executable)
    name, command = ("docpatch", f"{python} -m docpatch") if arm == "docpatch" else ("python", python)
    for alias in [name, *["python3"] * (name == "python")]:
        _script(run / ".trial" / "bin" / alias, f'{command} "$@"')
    _script(
        run / "sh", f"{python} {shlex.join([str(Path(__file__).resolve().with_name('shell.py')), str(run)])}"
    )
    listed = "\n\n".join(f"{n}. In `{job.folder}/`: {job.request}" for n, job in enumerate(SETS[jobs], 1))
    task = _TASK.format(tools=_TOOLS[arm], shell=shlex.quote(str(run / "sh")), jobs=listed)
    if arm == "docpatch":
        shutil.copyfile(SKILL, run / ".trial" / SKILL.name)
        task += "\n" + SKILL.read_text(encoding="utf-8")
    (run / "TASK.md").write_text(task, encoding="utf-8")
    print(
        f"Read {run / 'TASK.md'} and do what it asks. Apart from that file, use only the shell that it names."
    )


def score(run: Path, *, show: bool) -> tuple[str, int, int, bool]:
    """The run's arm, its tokens and calls, and whether all is right."""
    settings = json.loads((run / ".trial" / "run.json").read_text(encoding="utf-8"))
    log, skill, arm = run / ".trial" / "log.jsonl", run / ".trial" / SKILL.name, settings["arm"]
    calls = (
        [json.loads(line) for line in log.read_text(encoding="utf-8").split("\n")[:-1]]
        if log.exists()
        else []
    )
    texts = [skill.read_text(encoding="utf-8") if skill.exists() else ""]
    taught, *counts = count(texts + [call[side] for call in calls for side in ("command", "output")])
    for call, sent, received in zip(calls, counts[::2], counts[1::2], strict=True) if show else ():
        print(f"--- sent {sent}\n{call['command']}--- received {received}\n{call['output']}")
    faults = {
        job.folder: fault for job in SETS[settings["jobs"]] if (fault := fault_of(job, run / job.folder))
    }
    if any(re.search(_FORBIDDEN[arm], call["command"]) for call in calls):
        faults["tools"] = "a command used the other arm's tools"
    total = taught + sum(counts)
    print(
        f"{run} ({arm}): {total:,} tokens (skill {taught:,}, commands {sum(counts[::2]):,}, "
        f"outputs {sum(counts[1::2]):,}), {len(calls)} calls, {len(faults)} wrong"
    )
    for name, fault in faults.items():
        print(f"  {name}: {fault}")
    return arm, total, len(calls), not faults


def fault_of(job: Job, folder: Path) -> str | None:
    """The result of each file is the newest other file of its kind; among several, one with its name in it."""
    for name, source in job.files.items():
        original = folder / name
        if source and original.read_bytes() != (CORPUS / source).read_bytes():
            return f"{name} was changed"
        made = [path for path in folder.glob(f"*{original.suffix}") if not job.files.get(path.name)]
        made = [path for path in made if len(job.files) == 1 or original.stem in path.name]
        if not made:
            return f"no result for {name}"
        try:
            job.check(original, max(made, key=lambda path: path.stat().st_mtime_ns))
        except Exception as error:
            return f"{type(error).__name__}: {str(error)[:300]}"
    return None


def count(texts: list[str]) -> list[int]:
    data = json.dumps(texts).encode()
    return json.loads(subprocess.check_output(["node", "-e", _COUNT], input=data, cwd=PROJECT / "tests"))


def _script(path: Path, command: str) -> None:
    path.write_text(f"#!/bin/sh\nexec {command}\n", encoding="utf-8")
    path.chmod(0o755)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["prepare", "score"])
    parser.add_argument("runs", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--arm", choices=list(_TOOLS), default="docpatch")
    parser.add_argument("--jobs", choices=list(SETS), default="first")
    parser.add_argument("--show", action="store_true", help="print each call with its tokens")
    options = parser.parse_args()
    if options.action == "prepare":
        for run in options.runs:
            prepare(run, options.arm, options.jobs)
        return 0
    scores = [score(run, show=options.show) for run in options.runs]
    ours, theirs = ([own for own in scores if own[0] == arm] for arm in _TOOLS)
    if ours and theirs:
        tokens, calls = (
            sum(own[n] for own in ours) / len(ours) / (sum(own[n] for own in theirs) / len(theirs) or 1)
            for n in (1, 2)
        )
        print(f"docpatch took {tokens:.2f} of the tokens and {calls:.2f} of the calls.")
    return 0 if all(own[3] for own in scores) else 1


if __name__ == "__main__":
    sys.exit(main())
