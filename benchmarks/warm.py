"""Times calls to a running MCP server, as its client sees them, and weighs the server after many calls.

Usage: python benchmarks/warm.py [RUNS | memory]. The memory is measured on Linux and macOS only.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import count, islice
from pathlib import Path

import anyio
import files
from mcp import Client, StdioServerParameters
from timing import ENVIRONMENT, PHRASE, REPLACEMENT

from docpatch.compose import sample_files

WEIGHED_AFTER = (20, 100, 500, 1000)
MOST_GROWTH = 1.5


def client_of(folder: Path) -> Client:
    arguments = ["-m", "docpatch", "mcp", "--allow-any-revision", "--allow-discard"]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=folder, env=ENVIRONMENT))


async def measure(source: Path, folder: Path, runs: int) -> dict[str, list[float]]:
    shutil.copy(source, folder)
    seconds = defaultdict(list)
    start = time.perf_counter()
    async with client_of(folder) as client:
        await client.list_tools()
        seconds["start and list tools"].append(time.perf_counter() - start)

        async def call(label, tool, **arguments):
            start = time.perf_counter()
            result = await client.call_tool(tool, {"file": source.name, **arguments})
            seconds[label].append(time.perf_counter() - start)
            if result.is_error:
                raise SystemExit(result.content[0].text)
            return json.loads(result.content[0].text)

        old = PHRASE
        for _ in range(runs + 1):
            new = f"{REPLACEMENT} of {time.time_ns()}"  # Never seen before, so that no picture is cached.
            await call("outline, file changed", "inspect")
            await call("outline", "inspect")
            found = await call("search", "search", text=old, compact=False)
            at = found["rows"][0][0]
            await call("read a paragraph", "inspect", targets=[at])
            edit = {"op": "replace_text", "target": at, "find": old, "replace": new}
            await call("apply", "apply", patch={"revision": found["revision"], "operations": [edit]})
            if source.suffix == ".pptx" and shutil.which("soffice"):
                await call("render the slide", "render", targets=[at.partition("/")[0]])
            old = new
    return seconds


def mixed_calls(folder: Path):
    """An endless day's work on 60 small documents and decks."""
    sources = [
        (files.small_document().read_bytes(), ".docx", PHRASE),
        (sample_files.sample("slides"), ".pptx", "Agenda"),
    ]
    for number in count():
        data, suffix, words = sources[number % 2]
        if not (path := folder / f"{number % 60}{suffix}").exists():
            path.write_bytes(data)
        edit = {"op": "replace_text", "find": words, "replace": f"Draft {number}", "expect_count": "all"}
        for tool, arguments in [
            ("inspect", {}),
            ("inspect", {"view": "format"}),
            ("search", {"text": words}),
            ("apply", {"patch": {"revision": "any", "operations": [edit]}}),
            ("diff", {}),
            ("check", {"all": True}),
            ("export", {"to": "md", "out": f"{number}.md"}),
            ("versions", {"action": "discard"}),
        ]:
            yield tool, {"file": path.name, **arguments}


def megabytes_of_child() -> float:
    child = subprocess.check_output(["pgrep", "-P", str(os.getpid())], text=True).split()[0]
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", child])) / 1024


async def weigh(folder: Path) -> list[float]:
    weights = []
    async with client_of(folder) as client:
        for number, call in enumerate(islice(mixed_calls(folder), WEIGHED_AFTER[-1]), 1):
            if (result := await client.call_tool(*call)).is_error:
                raise SystemExit(result.content[0].text)
            if number in WEIGHED_AFTER:
                weights.append(megabytes_of_child())
    return weights


def print_memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        weights = anyio.run(weigh, Path(folder))
    print(f"\n| Calls | Memory, MB | Against the first, at most {MOST_GROWTH} |\n|--:|--:|--:|")
    for calls, weight in zip(WEIGHED_AFTER, weights, strict=True):
        print(f"| {calls} | {weight:.0f} | {weight / weights[0]:.2f} |")


def print_times(runs: int) -> None:
    print("| File | Call | First, ms | Later, median ms |\n|---|---|--:|--:|")
    for source in (files.small_document(), files.large_document(), files.large_deck()):
        with tempfile.TemporaryDirectory() as folder:
            for label, (first, *later) in anyio.run(measure, source, Path(folder), runs).items():
                median = f"{statistics.median(later) * 1000:.0f}" if later else ""
                print(f"| {source.name} | {label} | {first * 1000:.0f} | {median} |")


if __name__ == "__main__":
    if sys.argv[1:] != ["memory"]:
        print_times(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
    print_memory()
