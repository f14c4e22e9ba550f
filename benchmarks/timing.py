"""Times whole processes, taking turns so that each sees the same machine."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

PHRASE, REPLACEMENT = "within thirty days", "within sixty days"
# An installed package has its bytecode; a checkout gets it in the first run.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Ended(NamedTuple):
    status: int
    output: bytes
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(commands: dict[str, list], runs: int, prepare=lambda: None) -> dict[str, Cost]:
    """Medians, after one run that warms the caches."""
    costs = {name: [] for name in commands}
    for _ in range(runs + 1):
        for name, command in commands.items():
            prepare()
            costs[name].append(_once(command))
    return {
        name: Cost(*map(statistics.median, zip(*found[1:], strict=True))) for name, found in costs.items()
    }


def run(command: list) -> Ended:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, env=ENVIRONMENT)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)  # Linux and macOS only.
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Ended(status, output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def _once(command: list) -> Cost:
    ended = run(command)
    if ended.status:
        raise SystemExit(f"{command} failed: {ended.output[:500]!r}")
    return Cost(ended.seconds, ended.megabytes)
