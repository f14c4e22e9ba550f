"""Times calls to a running MCP server, as its client sees them. Usage: python benchmarks/warm.py [RUNS]"""

import json
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import anyio
import files
from mcp import Client, StdioServerParameters
from timing import ENVIRONMENT, PHRASE, REPLACEMENT


async def measure(source: Path, folder: Path, runs: int) -> dict[str, list[float]]:
    shutil.copy(source, folder)
    seconds = defaultdict(list)
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "docpatch", "mcp"], cwd=folder, env=ENVIRONMENT
    )
    start = time.perf_counter()
    async with Client(server) as client:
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
            found = await call("search", "search", text=old)
            at = found["rows"][0][0]
            await call("read a paragraph", "inspect", targets=[at])
            edit = {"op": "replace_text", "target": at, "find": old, "replace": new}
            await call("apply", "apply", patch={"revision": found["revision"], "operations": [edit]})
            if source.suffix == ".pptx" and shutil.which("soffice"):
                await call("render the slide", "render", targets=[at.partition("/")[0]])
            old = new
    return seconds


def main() -> None:
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    print("| File | Call | First, ms | Later, median ms |\n|---|---|--:|--:|")
    for source in (files.small_document(), files.large_document(), files.large_deck()):
        with tempfile.TemporaryDirectory() as folder:
            for label, (first, *later) in anyio.run(measure, source, Path(folder), runs).items():
                median = f"{statistics.median(later) * 1000:.0f}" if later else ""
                print(f"| {source.name} | {label} | {first * 1000:.0f} | {median} |")


if __name__ == "__main__":
    main()
