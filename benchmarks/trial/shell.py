"""The trial's shell: runs the command on standard input in a run's folder, and logs it with its output."""

import json
import os
import subprocess
import sys
from pathlib import Path

LONGEST = 30_000
"""Agents' own shells cut their output at about this many characters."""


def main(run: Path) -> int:
    command = sys.stdin.buffer.read().decode(errors="replace")
    path = f"{run / '.trial' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=run,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    output = done.stdout.decode(errors="replace")
    if len(output) > LONGEST:
        output = f"{output[:LONGEST]}\n[{len(output) - LONGEST} more characters]\n"
    with (run / ".trial" / "log.jsonl").open("a", encoding="utf-8") as log:
        log.write(json.dumps({"command": command, "output": output}) + "\n")
    sys.stdout.buffer.write(output.encode())
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
