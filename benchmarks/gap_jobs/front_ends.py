"""Runs one command through a front end, and gives the CPU time that it took. Linux and macOS only."""

import gc
import json
import resource
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import timing

from docpatch import DocpatchError, Document
from docpatch.cli.arguments import flag_of
from docpatch.cli.commands import commands
from docpatch.commands import declaration

MOST_SECONDS = 15
_TOOLS = {
    "qa": ("check", {}),
    "verify": ("check", {"kind": "verify"}),
    "accept": ("versions", {"action": "accept"}),
    "discard": ("versions", {"action": "discard"}),
    "restore": ("versions", {"action": "undo"}),
}


class Failed(Exception):
    pass


class _TooSlow(BaseException):
    """Not an `Exception`, so that the product does not take it for an error of its own."""


def library(command, name, values):
    try:
        with _timed() as seconds:
            declaration.call(getattr(Document, command), values, Document(name))
    except DocpatchError as error:
        raise Failed(f"{error.code}: {error.message[:150]}") from error
    return seconds[0]


def cli(command, name, values):
    """The whole process."""
    words = [command, name]
    for argument in next(each for each in commands() if each.name == command).arguments():
        if (value := values.get(argument.name)) is None:
            continue
        if isinstance(value, dict):
            Path("request.json").write_text(json.dumps(value), encoding="utf-8")
            value = "request.json"
        words += filter(None, [flag_of(argument)])
        words += [] if value is True else value if isinstance(value, list) else [str(value)]
    ended = timing.run([sys.executable, "-m", "docpatch", *words])
    if ended.status:
        raise Failed(json.loads(ended.output).get("error_code"))
    return ended.cpu_seconds


def mcp(command, name, values):
    """A running server's first call on the file, without the transport, which warm.py times."""
    import anyio
    from mcp.types import CallToolRequestParams

    from docpatch.mcp import catalogue, server
    from docpatch.mcp.policy import Policy

    policy = Policy([Path.cwd()], allow_accept=True, allow_discard=True)
    handlers = server.Handlers(policy, catalogue.standard())
    tool, own = _TOOLS.get(command, (command, {}))
    renamed = {"all" if key == "everything" else key: value for key, value in values.items() if key != "last"}
    request = CallToolRequestParams(name=tool, arguments={"file": name, **renamed, **own})
    with _timed() as seconds:
        result = anyio.run(handlers.call_tool, None, request)
    if result.is_error:
        raise Failed(result.content[0].text[:80])
    return seconds[0]


FRONT_ENDS = {"library": library, "cli": cli, "mcp": mcp}


@contextmanager
def _timed():
    """Gives a list that holds the seconds afterwards. Work that takes `MOST_SECONDS` is cut short."""

    def stop(*_):
        raise _TooSlow

    seconds = []
    gc.collect()
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    start = _cpu_seconds()
    try:
        yield seconds
    except _TooSlow:
        pass
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        seconds.append(_cpu_seconds() - start)


def _cpu_seconds():
    """`time.process_time` counts only in ticks while a timer runs."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime
