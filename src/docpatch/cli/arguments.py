"""Turns the table of commands into a parser. Wrong usage is answered in JSON like any error."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from docpatch.cli.commands import COMMANDS, Command
from docpatch.errors import DocpatchError, nearest
from docpatch.version import __version__


class UsageError(DocpatchError):
    def __init__(self, message: str, **details: Any) -> None:
        super().__init__("INVALID_REQUEST", message, **details)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> tuple[Callable[..., dict[str, Any] | None], dict[str, Any]]:
    """The function of the command that was asked for, and its arguments."""
    words = list(argv)
    name = next((name for name in COMMANDS if name.split() == words[: len(name.split())]), None)
    if name is None:
        _explain(words)
    arguments = parser(name, COMMANDS[name]).parse_intermixed_args(words[len(name.split()) :])
    return COMMANDS[name].run, vars(arguments)


def parser(name: str, command: Command) -> argparse.ArgumentParser:
    # Options that are not given are left out, so that the library's defaults are the only ones.
    found = _Parser(
        f"docpatch {name}",
        description=command.summary,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    for flag, settings in command.arguments.items():
        found.add_argument(flag, **settings)
    return found


def _explain(words: list[str]) -> NoReturn:
    if not {"-h", "--help", "--version"} & set(words):
        given = " ".join(words[: 2 if words[:1] == ["template"] else 1])
        problem = f'There is no command "{given}".{nearest(given, COMMANDS)}' if given else "Give a command."
        raise UsageError(f"{problem} See `docpatch --help`.", valid=list(COMMANDS))
    listing = "\n".join(f"  {name:<18}{command.summary}" for name, command in COMMANDS.items())
    overview = _Parser(
        "docpatch",
        usage="docpatch COMMAND [ARGUMENT ...]",
        description=f"Verified edits of Word and PowerPoint files.\n\ncommands:\n{listing}",
        epilog="`docpatch COMMAND --help` lists a command's arguments.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    overview.add_argument("--version", action="version", version=f"docpatch {__version__}")
    overview.parse_known_args(words)
    raise UsageError("Give a command. See `docpatch --help`.")
