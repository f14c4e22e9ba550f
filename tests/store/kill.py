"""Kills real processes in the middle of commands: python tests/store/kill.py --runs 1000

First once before every write of every command, then at random moments until there were enough kills.
"""

import argparse
import itertools
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

if __name__ == "__main__":
    sys.path[:1] = [str(Path(__file__).parents[1]), str(Path(__file__).parents[2] / "src")]

from store import real
from store.interruptions import MERGES, SCENARIOS, at_each_write, check_goes_on, check_whole, visible

COMMANDS = SCENARIOS | MERGES
# A forked process has the imports already, and costs milliseconds.
PROCESSES = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def child(name, doc, fatal_write, pipe):
    count = itertools.count()

    def die_if_due(*call):
        if next(count) == fatal_write:
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    pipe.send("started")
    started_s = time.monotonic()
    with at_each_write(die_if_due):
        COMMANDS[name][1](real, doc)
    pipe.send((next(count), time.monotonic() - started_s))


class Victim:
    """A scenario made ready once, with what it does when left alone."""

    def __init__(self, name, folder):
        self.name, (prepare, self.command) = name, COMMANDS[name]
        self.ready, self.doc = folder / "ready" / "report.docx", folder / "run" / "report.docx"
        self.ready.parent.mkdir(parents=True)
        real.write(self.ready, "text")
        prepare(real, self.ready)
        # Once in this process, so that no fork pays for the command's imports.
        self.command(real, shutil.copytree(self.ready.parent, self.doc.parent) / self.doc.name)
        self.writes, self.duration_s = self.run()
        self.before, self.after = visible(self.ready), visible(self.doc)

    def run(self, fatal_write=None, delay_s=None):
        """The command's writes and seconds, or None if it was killed before it ended."""
        shutil.rmtree(self.doc.parent, ignore_errors=True)
        shutil.copytree(self.ready.parent, self.doc.parent)
        ours, theirs = PROCESSES.Pipe(duplex=False)
        process = PROCESSES.Process(target=child, args=(self.name, self.doc, fatal_write, theirs))
        process.start()
        theirs.close()
        with ours:
            ours.recv()
            if delay_s is not None:
                time.sleep(delay_s)
                process.kill()
            process.join()
            assert process.exitcode != 1, "the command failed by itself"
            try:
                return ours.recv()
            except EOFError:
                return None

    def kill(self, **when):
        """Kill the command and check all that must hold. Returns how far it had come."""
        if self.run(**when):
            return "ended first"
        try:
            now = visible(self.doc)
            check_whole(self.doc, self.before, self.after)
            check_goes_on(real, self.doc, self.command, self.before, self.after)
        except Exception as error:
            error.add_note(f"after killing {self.name!r} at {when}")
            raise
        return "old" if now == self.before else "new" if now == self.after else "between two files"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="how many kills")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, at_writes, at_random = random.Random(options.seed), Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        victims = [Victim(name, Path(folder, str(number))) for number, name in enumerate(COMMANDS)]
        steps = [(victim, write) for victim in victims for write in range(victim.writes)]
        for victim, write in chance.sample(steps, min(len(steps), options.runs)):
            at_writes[victim.kill(fatal_write=write)] += 1
        while (kills := at_writes + at_random).total() - kills["ended first"] < options.runs:
            victim = chance.choice(victims)
            at_random[victim.kill(delay_s=chance.uniform(0, victim.duration_s))] += 1
    print(f"{len(victims)} commands with {len(steps)} writes")
    print(f"before a write: {dict(at_writes)}")
    print(f"at a random moment: {dict(at_random)}")
    print(f"{options.runs} kills, no fault")


if __name__ == "__main__":
    main()
