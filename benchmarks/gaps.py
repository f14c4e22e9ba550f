"""Ranks where docpatch is slowest, in CPU time: python benchmarks/gaps.py [--shape RE] [--job RE] [--all]

Each job is timed on files of awkward shapes, at a size and at ten times it. Its growth is the ratio of the two,
and its cost is its time at the larger size against that of replacing one word outside the file's bulk. Small
files are timed through every front end. The targets follow, as ratios of whole processes. Linux and macOS only.

Jobs that need an office application run only with --office. `doctor`, `skill` and the servers' start are not timed.
"""

import argparse
import contextlib
import cProfile
import hashlib
import inspect
import pstats
import re
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gap_jobs import deck, word
from gap_jobs.front_ends import FRONT_ENDS, MOST_SECONDS, NOT_IN_MCP, Failed, library, use_cache
from gap_jobs.jobs import WORD_OUTSIDE, File

from docpatch import DocpatchError
from docpatch.compose.sample_files import EXTENSIONS
from docpatch.render import cache as pictures

FOLDER = Path(tempfile.gettempdir()) / "docpatch-benchmarks"
SHAPES = {shape.name: shape for shape in [*word.SHAPES, *deck.SHAPES]}
MOST_GROWTH = 12
LEAST_SECONDS = 0.1
"""A quicker job's growth is mostly noise, and is not ranked."""


class Row(NamedTuple):
    shape: str
    job: str
    front_end: str
    seconds: list[float]
    """At each size."""
    cost: float

    @property
    def growth(self):
        return self.seconds[-1] / max(self.seconds[0], 0.001)  # The clock ticks, and may show 0.

    def _is_cut(self, seconds):
        return seconds >= MOST_SECONDS and self.front_end != "cli"

    def __str__(self):
        times = " → ".join(
            f"{seconds:.3f}{' (cut short)' * self._is_cut(seconds)}" for seconds in self.seconds
        )
        growth = f"{self.growth:.1f}" if len(self.seconds) > 1 else ""
        return f"| {self.shape} | {self.job} | {self.front_end} | {times} | {growth} | {self.cost:.1f} |"


@cache
def file_of(name, size):
    """Generated once for each version of its generator."""
    shape = SHAPES[name]
    version = hashlib.sha256(Path(inspect.getfile(shape.make)).read_bytes()).hexdigest()[:8]
    path = FOLDER / f"{name}-{size}-{version}{EXTENSIONS[shape.format]}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            shape.make(size, unfinished := Path(folder, path.name))
            unfinished.replace(path)
    return File(path, size)


def jobs_of(shape, *, everything):
    listed = [WORD_OUTSIDE, *shape.jobs, *(shape.more_jobs if everything else ())]
    found = {}
    for job in listed:
        found.setdefault(job.name, job)
    return found


def time_job(job, file, front_end):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        name = Path(shutil.copy(file.path, folder)).name
        if job.needs_office:
            pictures.clear()
        if job.after:
            library(job.after.command, name, job.after.values(file))
        try:
            values = job.values(file)
        except DocpatchError as error:
            raise Failed(f"in preparing it, {error.code}: {error.message[:150]}") from error
        return front_end(job.command, name, values)


def rows(shape, options, warmed, refused):
    """`warmed` has the jobs whose modules this process has imported. `refused` gains those that docpatch refuses."""
    size = max(10, round(shape.size * options.scale))
    sizes = [size, 10 * size] if shape.size else [0]
    listed = jobs_of(shape, everything=options.all or options.office or options.job is not None)
    chosen = [
        job
        for name, job in listed.items()
        if re.search(options.job or "", name) and job.needs_office == options.office
    ]
    for name in options.via or (["library"] if shape.size else FRONT_ENDS) if chosen else ():
        front_end, files = FRONT_ENDS[name], [file_of(shape.name, size) for size in sizes]
        yardstick = min(time_job(WORD_OUTSIDE, files[-1], front_end) for _ in range(2))
        for job in (job for job in chosen if name != "mcp" or job.command not in NOT_IN_MCP):
            try:
                if name != "cli" and (shape.format, job.name) not in warmed:
                    time_job(job, files[0], front_end)
                    warmed.add((shape.format, job.name))
                seconds = [time_job(job, file, front_end) for file in files]
            except Failed as error:
                refused.append(f"- {shape.name}, {job.name}, {name}: {error}")
                continue
            yield Row(shape.name, job.name, name, seconds, seconds[-1] / yardstick)
            if options.profile:
                time_job(job, files[-1], _profiled(options.profile))


def _profiled(lines):
    def run(*request):
        with cProfile.Profile() as profile:
            library(*request)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(lines)

    return run


def print_table(title, found):
    print(f"\n{title}\n\n| Shape | Job | Through | Seconds | Growth | Cost |\n|---|---|---|--:|--:|--:|")
    print(*found, sep="\n")


def print_ratios(ratios, runs=3):
    print("\nTargets\n\n| Shape | Job | Against | Seconds | Ratio | At most |\n|---|---|---|--:|--:|--:|")
    for name, size, job, against, most in ratios:
        file, listed = file_of(name, size), jobs_of(SHAPES[name], everything=True)
        turns = [
            [time_job(listed[own], file, FRONT_ENDS["cli"]) for own in (job, against)] for _ in range(runs)
        ]
        ours, theirs = map(min, zip(*turns, strict=True))
        print(
            f"| {name}, {size} | {job} | {against} | {ours:.2f}, {theirs:.2f} | {ours / theirs:.1f} | {most} |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", default="", metavar="RE", help=f"of {', '.join(SHAPES)}")
    parser.add_argument("--job", metavar="RE", help="chosen from all jobs")
    parser.add_argument("--all", action="store_true", help="every view, command and operation on each shape")
    parser.add_argument("--via", action="append", choices=FRONT_ENDS, help="repeatable")
    parser.add_argument("--office", action="store_true", help="time rendering and PDFs instead")
    parser.add_argument("--scale", type=float, default=1, help="multiply the sizes, as by 0.5 or 3")
    parser.add_argument("--top", type=int, default=20, help="the rows in each ranking")
    parser.add_argument("--profile", type=int, metavar="LINES", help="print each job's profile")
    parser.add_argument("--targets", action="store_true", help="time only the targets")
    options = parser.parse_args()
    shapes = [shape for name, shape in SHAPES.items() if re.search(options.shape, name)]
    use_cache(FOLDER)
    found, warmed, refused = [], set(), []
    for shape in () if options.targets else shapes:
        for row in rows(shape, options, warmed, refused):
            print(row, file=sys.stderr, flush=True)
            found.append(row)
    if len(found) > options.top:
        slow = (row for row in found if row.seconds[-1] >= LEAST_SECONDS)
        growing = sorted(slow, key=lambda row: -row.growth)[: options.top]
        print_table(f"By growth, which should be at most {MOST_GROWTH}", growing)
        print_table("By cost", sorted(found, key=lambda row: -row.cost)[: options.top])
    if refused:
        print("\nRefused\n", *refused, sep="\n")
    ratios = [ratio for ratio in [*word.RATIOS, *deck.RATIOS] if SHAPES[ratio.shape] in shapes]
    if ratios and options.job is None and not options.office:
        print_ratios(ratios)


if __name__ == "__main__":
    main()
