"""The commands of the command line. Each is a library function, whose signature declares its arguments."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from docpatch.commands import declaration
from docpatch.commands.declaration import Argument, Function
from docpatch.commands.options import File, Risks
from docpatch.document import Document
from docpatch.package import limits


class Command:
    """`risks` adds --allow-risk to a method of `Document`, and `progress` logs to standard error.

    `signature` declares the arguments of a function that only passes them on.
    """

    def __init__(
        self,
        name: str,
        function: Function,
        *,
        risks: bool = False,
        progress: bool = False,
        signature: Callable[..., object] | None = None,
    ) -> None:
        self.name, self.function = name, function
        self._risks, self._progress, self._signature = risks, progress, signature or function

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    def arguments(self) -> list[Argument]:
        found = [argument for argument in declaration.arguments_of(self._signature) if argument.option.cli]
        if declaration.is_method(self.function):
            found.insert(0, Argument("file", File, required=True))
        return [*found, Argument("allow_risks", Risks)] if self._risks else found

    def run(self, arguments: list[Argument], values: dict[str, Any]) -> dict[str, Any] | None:
        if self._progress:
            import logging

            logging.getLogger("docpatch").addHandler(logging.StreamHandler())
            logging.getLogger("docpatch").setLevel(logging.INFO)
        if not declaration.is_method(self.function):
            return declaration.call(self.function, values)
        values, folders = dict(values), [Path.cwd()]
        for argument in arguments:
            given = values.get(argument.name)
            if given is not None and argument.type == dict[str, Any]:
                folders += [] if given == "-" else [Path(given).absolute().parent]
                values[argument.name] = _read_json(given, argument.name)
            elif given and argument.option.role == "template":  # It may lie anywhere, so allow that one file.
                folders.append(Path(given).absolute())
        document = Document(values.pop("file"), folders=folders, allow_risks=values.pop("allow_risks", ()))
        return declaration.call(self.function, values, document)


def commands() -> Iterator[Command]:
    """Every command. A caller that stops at the one it wants does not import the modules of the rest."""
    yield Command("inspect", Document.inspect)
    yield Command("search", Document.search)
    yield Command("apply", Document.apply, risks=True)
    yield Command("diff", Document.diff, risks=True)
    yield Command("verify", Document.verify)
    yield Command("accept", Document.accept)
    yield Command("discard", Document.discard)
    yield Command("restore", Document.restore)
    yield Command("render", Document.render, risks=True, progress=True)
    yield Command("qa", Document.qa)
    yield Command("export", Document.export, risks=True, progress=True)
    yield Command("create", Document.create, risks=True)

    from docpatch.commands import templates

    yield Command("template list", templates.list_templates)
    yield Command("template inspect", templates.inspect)
    yield Command("template fill", templates.fill, progress=True)

    from docpatch.commands import discovery, skill

    yield Command("schema", discovery.schema_of)
    yield Command("capabilities", discovery.capabilities)
    yield Command("doctor", discovery.doctor, progress=True)
    yield Command("cache", discovery.cache)
    yield Command("skill", skill.install)

    from docpatch.cli import servers
    from docpatch.mcp.policy import Policy

    yield Command("review", servers.review)
    yield Command("mcp", servers.mcp, signature=Policy)


def _read_json(name: str, what: str) -> Any:
    from docpatch.cli import standard_input
    from docpatch.engine import files
    from docpatch.protocol.patch import parse_json

    data = standard_input.read(what) if name == "-" else files.read(Path(name), limits.PATCH_BYTES)
    return parse_json(data, f"The {what}")
