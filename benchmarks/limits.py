"""Whole-process CPU time and peak memory of refusing input past each limit: python benchmarks/limits.py

Fails unless every answer is LIMIT_EXCEEDED, within 2 s and 300 MB. Linux and macOS only.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import run

MOST_SECONDS, MOST_MEGABYTES = 2, 300


def main():
    with tempfile.TemporaryDirectory() as folder:
        # Made in another process, since a child's peak memory counts from that of its parent.
        maker = [sys.executable, Path(__file__).with_name("oversized.py"), folder]
        cases = json.loads(subprocess.run(maker, check=True, stdout=subprocess.PIPE).stdout)
        print("| Input | CPU time | Peak memory |\n|---|--:|--:|")
        missed = []
        for name, arguments in cases.items():
            ended = run([sys.executable, "-m", "docpatch", *arguments])
            print(f"| {name} | {ended.cpu_seconds:.2f} s | {ended.megabytes:.0f} MB |", flush=True)
            is_refused = json.loads(ended.output).get("error_code") == "LIMIT_EXCEEDED"
            if not is_refused or ended.cpu_seconds > MOST_SECONDS or ended.megabytes > MOST_MEGABYTES:
                missed.append(f"{name}: {ended.output[:300].decode(errors='replace')}")
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
