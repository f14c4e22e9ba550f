"""Derives a parser from a command's declaration. Wrong usage is answered in JSON like any error."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NoReturn, get_args, get_origin

from docpatch.cli.commands import commands
from docpatch.commands.declaration import Argument, Several
from docpatch.commands.options import Compact, Verbose
from docpatch.errors import DocpatchError, nearest
from docpatch.version import __version__

_HELP_WIDTH = 100
_LISTS: dict[Several, dict[str, Any]] = {
    "commas": {"action": "extend", "type": lambda text: list(filter(None, map(str.strip, text.split(","))))},
    "repeated": {"action": "append"},
    "one or more": {"action": "extend", "nargs": "+"},
    "any": {"nargs": "*"},
}


class UsageError(DocpatchError):
    def __init__(self, message: str, **details: Any) -> None:
        super().__init__("INVALID_REQUEST", message, **details)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


class _Joined(argparse.Action):
    """`--view a --view b` is `--view a,b`."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, value: Any, flag: object = None
    ) -> None:
        setattr(namespace, self.dest, ",".join(filter(None, [getattr(namespace, self.dest, ""), value])))


def parse(argv: Sequence[str]) -> tuple[Callable[[], dict[str, Any] | None], dict[str, Any]]:
    """The call that the words ask for, and its arguments.

    Options that are not given are left out, so that the library's defaults are the only ones.
    """
    words = list(argv)
    command = next(
        (each for each in commands() if each.name.split() == words[: each.name.count(" ") + 1]), None
    )
    if command is None:
        _explain(words)
    parser = _Parser(
        f"docpatch {command.name}",
        # Otherwise argparse lays out the usage line on every run.
        usage=None if {"-h", "--help"} & set(words) else argparse.SUPPRESS,
        description=command.summary,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
        # Left to ask the terminal for its width, argparse imports shutil and three compression libraries.
        formatter_class=partial(argparse.HelpFormatter, width=_HELP_WIDTH),
    )
    arguments = command.arguments()
    for argument in arguments:
        parser.add_argument(flag_of(argument) or argument.name, **settings_of(argument))
    for name, annotation in (("compact", Compact), ("verbose", Verbose)):  # Every command takes these.
        if all(argument.name != name for argument in arguments):
            parser.add_argument(f"--{name}", **settings_of(Argument(name, annotation)))
    values = vars(parser.parse_intermixed_args(words[len(command.name.split()) :]))
    values |= {each.name: True for each in arguments if each.type is bool and each.name in values}
    return partial(command.run, arguments, values), values


def flag_of(argument: Argument) -> str | None:
    option = argument.option
    return None if option.positional else option.flag or "--" + argument.name.replace("_", "-")


def settings_of(argument: Argument) -> dict[str, Any]:
    """The keywords of `add_argument`."""
    option, type_ = argument.option, argument.type
    settings: dict[str, Any] = {"help": option.help}
    if not option.positional:
        settings |= {"dest": argument.name, "required": argument.required}
    elif argument.variadic:
        return settings | {"metavar": option.metavar, "nargs": "*", "default": ()}
    elif not argument.required:
        settings["nargs"] = "?"
    if type_ is bool:  # One with a metavar is turned on by that word, as in `--for edit`.
        return settings | ({"choices": [option.metavar]} if option.metavar else {"action": "store_true"})
    if get_origin(type_) is Literal:
        return settings | {"choices": get_args(type_)}
    if type_ is int:
        settings["type"] = int
    elif argument.name == "view":
        settings["action"] = _Joined
    elif type_ == list[str]:
        settings |= _LISTS[option.several]
    return settings | {"metavar": option.metavar}


def _explain(words: list[str]) -> NoReturn:
    summaries = {command.name: command.summary for command in commands()}
    if not {"-h", "--help", "--version"} & set(words):
        given = " ".join(words[: 2 if words[:1] == ["template"] else 1])
        problem = f'There is no command "{given}".{nearest(given, summaries)}' if given else "Give a command."
        raise UsageError(f"{problem} See `docpatch --help`.", valid=list(summaries))
    listing = "\n".join(f"  {name:<18}{summary}" for name, summary in summaries.items())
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
