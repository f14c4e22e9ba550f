"""Reads requests from standard input before the SDK does, which would turn a cell's 12.50 into 12.5."""

import json
import os
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

import anyio

from docpatch.errors import DocpatchError
from docpatch.protocol.patch import parse_json


async def lines() -> AsyncIterator[str]:
    """As the SDK does, it leaves child processes no standard input from which to take a request."""
    with (
        os.fdopen(os.dup(0), encoding="utf-8", errors="replace") as wire,
        Path(os.devnull).open("rb") as nothing,
    ):
        os.dup2(nothing.fileno(), 0)
        async for line in anyio.wrap_file(wire):
            yield with_digits(line)


def with_digits(line: str) -> str:
    """Numbers in table cells and in a template's data become text, as on the command line."""
    if re.search(r"[:,\[]\s*-?\d+\.\d", line):
        with suppress(DocpatchError):  # The SDK or the tool says what is wrong with it.
            match request := parse_json(line):
                case {"params": {"arguments": {"template": _} as arguments}}:
                    as_text = parse_json(line, fraction=str)["params"]["arguments"]
                    arguments |= {name: as_text[name] for name in ("data", "rows") if name in as_text}
            return json.dumps(request)
    return line
