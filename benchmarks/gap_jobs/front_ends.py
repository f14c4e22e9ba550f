"""Runs one command through a front end, and gives the CPU time that it took. Linux and macOS only."""

import gc
import json
import os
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
from docpatch.render import cache

MOST_SECONDS = 15
_COMMANDS = {command.name: command for command in commands()}
_TOOLS = {
    "qa": ("check", {}),
    "verify": ("check", {"kind": "verify"}),
    "accept": ("versions", {"action": "accept"}),
    "discard": ("versions", {"action": "discard"}),
    "merge": ("versions", {"action": "merge"}),
    "template list": ("schema", {"topic": "templates"}),
    "template inspect": ("schema", {}),
}
NOT_IN_MCP = ("forget", "capabilities", "cache")


class Failed(Exception):
    pass


class _TooSlow(BaseException):
    """Not an `Exception`, so that the product does not take it for an error of its own."""


def use_cache(folder):
    """Jobs empty the cache of pictures, so they get one of their own."""
    os.environ[cache.VARIABLE] = timing.ENVIRONMENT[cache.VARIABLE] = str(folder)


def library(command, name, values):
    function, values = _COMMANDS[command].function, dict(values)
    documents = [Document(values.pop("file", name))] if declaration.is_method(function) else []
    try:
        with _timed() as seconds:
            answer = declaration.call(function, values, *documents)
            if not answer["ok"]:
                raise Failed(answer["message"][:150])
    except DocpatchError as error:
        raise Failed(f"{error.code}: {error.message[:150]}") from error
    return seconds[0]


def cli(command, name, values):
    """The whole process."""
    words, values = command.split(), {"file": name, **values}
    for argument in _COMMANDS[command].arguments():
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
    tool, arguments = _tool_call(command, name, values)
    with _timed() as seconds:
        result = anyio.run(handlers.call_tool, None, CallToolRequestParams(name=tool, arguments=arguments))
        if result.is_error:
            raise Failed(result.content[0].text[:150])
    return seconds[0]


def _tool_call(command, name, values):
    tool, own = _TOOLS.get(command, (command, {}))
    arguments = {"all" if key == "everything" else key: value for key, value in values.items()} | own
    if command == "restore":
        return "versions", {"file": name, "action": "undo" if "last" in values else "backup"}
    if command == "template fill":
        data = {"data" if isinstance(values["data"], dict) else "data_file": values["data"]}
        return "create", {"file": values["out"], "template": values["template"], **data}
    return tool, arguments if tool == "schema" else {"file": name, **arguments}


FRONT_ENDS = {"library": library, "cli": cli, "mcp": mcp}


@contextmanager
def _timed():
    """Gives a list that holds the seconds afterwards. Work that takes `MOST_SECONDS` is cut short."""

    def stop(*_):
        raise _TooSlow

    seconds = []
    gc.collect()
    gc.freeze()  # So that neither the job nor the next collection passes all that was imported.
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
    """With that of finished subprocesses. `time.process_time` counts only in ticks while a timer runs."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)
