"""A command is declared once, as the signature of the library function that carries it out.

Each parameter has its type and default as usual, and an `Option` in `Annotated` with what the front ends need.
The command line and the MCP tools read the declaration with `arguments_of`.
"""

import inspect
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, ForwardRef, Literal, Union, get_args, get_origin

Function = Callable[..., dict[str, Any] | None]

Several = Literal["commas", "repeated", "one or more", "any"]
"""How the command line takes a list: `A,B`, the flag again for each item, or words after the flag."""

Offer = Literal["listed", "unlisted", "indirect", "host", "no"]
"""How MCP offers an argument.

- listed: in the tool's schema.
- unlisted: accepted, but left out of the schema, which agents pay for in every conversation.
- indirect: the tool sets it from an argument of its own.
- host: only the host sets it, when it starts the server.
- no: not at all.
"""

Role = Literal["input", "output", "template", "overwrite"]
"""What an argument does on disk, so that the MCP server can hold it to the host's policy."""


class Option:
    """How the front ends present one parameter. `flag` is needed only where it differs from the name."""

    def __init__(
        self,
        help_: str,
        metavar: str | None = None,
        *,
        flag: str | None = None,
        positional: bool = False,
        several: Several = "commas",
        role: Role | None = None,
        cli: bool = True,
        mcp: Offer = "listed",
    ) -> None:
        self.help, self.metavar, self.flag, self.positional = help_, metavar, flag, positional
        self.several, self.role, self.cli, self.mcp = several, role, cli, mcp


class Argument:
    """One parameter of a command. `type` is that of its value in JSON."""

    def __init__(self, name: str, annotation: Any, *, required: bool = False, variadic: bool = False) -> None:
        if get_origin(annotation) is not Annotated:
            raise TypeError(f'The parameter "{name}" needs an Option.')
        declared, option = get_args(annotation)
        self.name, self.required, self.variadic = name, required, variadic
        self.option: Option = option
        self.type: Any = list[str] if variadic else _json_type(declared)


def arguments_of(function: Callable[..., object]) -> list[Argument]:
    """The parameters that a function declares. `**options: Unpack[SomeTypedDict]` gives one for each key."""
    found = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            keys = get_args(parameter.annotation)[0].__annotations__
            found += [Argument(key, annotation) for key, annotation in keys.items()]
        elif parameter.kind is parameter.VAR_POSITIONAL:
            found.append(Argument(name, parameter.annotation, variadic=True))
        elif name != "self":
            found.append(Argument(name, parameter.annotation, required=parameter.default is parameter.empty))
    return found


def is_method(function: Function) -> bool:
    """Whether the command is a method of `Document`, and so needs a file."""
    return function.__code__.co_varnames[:1] == ("self",)


def call(function: Function, values: Mapping[str, Any], *document: object) -> dict[str, Any] | None:
    """Call a command with its arguments by name, and with its document if it is a method."""
    code, keywords = function.__code__, dict(values)
    rest = keywords.pop(inspect.getargs(code).varargs or "", ())
    leading = (
        [keywords.pop(name) for name in code.co_varnames[len(document) : code.co_argcount]] if rest else []
    )
    return function(*document, *leading, *rest, **keywords)


def _json_type(declared: Any) -> Any:
    """A union stands for its first member, so `str | PathLike` is a string. So is a forward reference."""
    origin = get_origin(declared)
    if origin in (Union, UnionType):
        return _json_type(next(member for member in get_args(declared) if member is not NoneType))
    if isinstance(declared, ForwardRef):
        return str
    if origin is None or origin is Literal:
        return declared
    return dict[str, Any] if issubclass(origin, Mapping) else list[str]
