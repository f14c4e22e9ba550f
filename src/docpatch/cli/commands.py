"""The commands of the command line. Each is a library function, whose signature declares its arguments."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

from docpatch.commands import declaration
from docpatch.commands.declaration import Argument, Function, Option
from docpatch.commands.options import File, Risks
from docpatch.document import Document
from docpatch.package import kinds, limits

_QUIET_S = 5  # An agent pays for progress lines too, so a quick compact command has none.
_MoreFiles = Annotated[str, Option("more documents or folders", "FILE", positional=True)]


class Command:
    """`risks` adds --allow-risk to a method of `Document`, and `progress` logs to standard error.

    `signature` declares the arguments of a function that only passes them on. `many` lets it take several files.
    """

    def __init__(
        self,
        name: str,
        function: Function,
        *,
        risks: bool = False,
        progress: bool = False,
        many: bool = False,
        signature: Callable[..., object] | None = None,
    ) -> None:
        self.name, self.function, self._many = name, function, many
        self._risks, self._progress, self._signature = risks, progress, signature or function

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    def arguments(self) -> list[Argument]:
        found = [argument for argument in declaration.arguments_of(self._signature) if argument.option.cli]
        if declaration.is_method(self.function):
            found.insert(0, Argument("file", File, required=True))
        if self._many and not any(argument.variadic for argument in found):
            found.insert(1, Argument("files", _MoreFiles, variadic=True))
        return [*found, Argument("allow_risks", Risks)] if self._risks else found

    def run(self, arguments: list[Argument], values: dict[str, Any]) -> dict[str, Any] | None:
        is_compact = values.get("compact", False)
        declared = {argument.name for argument in arguments}
        values = {name: value for name, value in values.items() if name in declared}
        if self._progress:
            _show_progress(is_compact=is_compact)
        if not declaration.is_method(self.function):
            return declaration.call(self.function, values)
        folders = [Path.cwd()]
        for argument in arguments:
            given = values.get(argument.name)
            if given is not None and argument.type == dict[str, Any]:
                folders += [] if given == "-" or _is_json(given) else [Path(given).absolute().parent]
                values[argument.name] = _read_json(given, argument.name)
            elif given and argument.option.role == "template":  # It may lie anywhere, so allow that one file.
                folders.append(Path(given).absolute())
        names, risks = [values.pop("file")], values.pop("allow_risks", ())
        names += _more_files(values) if self._many else []

        def call(path: Path | str, own: dict[str, Any]) -> dict[str, Any]:
            return (
                declaration.call(self.function, own, Document(path, folders=folders, allow_risks=risks)) or {}
            )

        if not self._many or (len(names) == 1 and not _is_folder(names[0])):
            return call(names[0], values)
        from docpatch.commands import batch

        _show_progress(is_compact=is_compact)
        return batch.run(batch.documents(map(Path, names)), values, call)


def commands() -> Iterator[Command]:
    """Every command. A caller that stops at the one it wants does not import the modules of the rest."""
    yield Command("inspect", Document.inspect, many=True)
    yield Command("search", Document.search, many=True)
    yield Command("apply", Document.apply, risks=True, many=True)
    yield Command("diff", Document.diff, risks=True)
    yield Command("verify", Document.verify)
    yield Command("accept", Document.accept)
    yield Command("merge", Document.merge)
    yield Command("discard", Document.discard)
    yield Command("restore", Document.restore)
    yield Command("forget", Document.forget)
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


def _show_progress(*, is_compact: bool) -> None:
    import logging

    handler = logging.StreamHandler()
    handler.addFilter(lambda record: not is_compact or record.relativeCreated >= _QUIET_S * 1000)
    logging.getLogger("docpatch").addHandler(handler)
    logging.getLogger("docpatch").setLevel(logging.INFO)


def _more_files(values: dict[str, Any]) -> list[str]:
    """Take the files out of the words after the first one, which are otherwise targets or phrases."""
    if "text" in values:
        words = [values["text"], *values.get("more", ())]
        files = list(takewhile(_is_document, words[:-1]))
        values["text"], *values["more"] = words[len(files) :]
    elif "targets" in values:
        files = list(takewhile(_is_document, values["targets"]))
        values["targets"] = values["targets"][len(files) :]
    else:
        files = list(values.pop("files", ()))
    return files


def _is_document(word: str) -> bool:
    """A further folder ends in a slash, so that a phrase or an address is never taken for one."""
    if word.endswith(("/", os.sep)):
        return _is_folder(word)
    return Path(word).suffix.lower() in kinds.MAIN_TYPES and (
        os.path.lexists(word) or not re.search("[ :]", word)
    )


def _is_folder(name: str) -> bool:
    return os.path.isdir(name)  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)


def _is_json(given: str) -> bool:
    return given.lstrip().startswith("{") and given.rstrip().endswith("}")


def _read_json(name: str, what: str) -> Any:
    from docpatch.engine import files
    from docpatch.protocol.patch import parse_json

    if _is_json(name):
        return parse_json(name, f"The {what}")
    if name != "-":
        return parse_json(files.read(Path(name), limits.PATCH_BYTES), f"The {what}")
    from docpatch.cli import standard_input

    return parse_json(standard_input.read(what), f"The {what}")
