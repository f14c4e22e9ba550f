"""Calls a command for an agent, holding each argument to the host's policy by its declared role."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from docpatch.commands import declaration
from docpatch.commands.declaration import Argument, Function
from docpatch.commands.source import Answer
from docpatch.document import Document
from docpatch.errors import DocpatchError, shortened
from docpatch.mcp.open_documents import OpenDocuments
from docpatch.mcp.policy import Policy
from docpatch.protocol.paging import size_in_bytes

_MANY = (Document.inspect, Document.search, Document.apply)
_FOR_A_NOTE = 100


@cache
def arguments_of(command: Function) -> dict[str, Argument]:
    return {argument.name: argument for argument in declaration.arguments_of(command)}


def invoke(
    documents: OpenDocuments, command: Function, values: Mapping[str, Any], file: str | None = None
) -> Answer:
    """Run a command, on `file` if it is a method of `Document`."""
    policy, declared = documents.policy, arguments_of(command)
    for name, value in values.items():
        # A tool may serve several commands, and some clients send every argument that it has.
        if name not in declared and value and name not in ("compact", "verbose"):
            raise DocpatchError("INVALID_REQUEST", f'"{name}" does not go with the other arguments.')
    allowed = {
        name: _allowed(policy, declared[name], value) for name, value in values.items() if name in declared
    }
    allowed |= {name: value for name, value in _from_host(policy, values).items() if name in declared}

    def on_file(path: Path | str, own: Mapping[str, Any]) -> Answer:
        with documents.document(str(path)) as document:
            return declaration.call(command, own, document) or {}

    if file is None:
        answer = declaration.call(command, allowed)
    elif command in _MANY and (folder := policy.path(file)).is_dir():
        from docpatch.commands import batch

        answer = batch.run(batch.documents([folder]), allowed, on_file)
    else:
        answer = on_file(file, allowed)
    assert answer is not None
    if "max_bytes" in declared or not policy.max_bytes or size_in_bytes(answer) <= policy.max_bytes:
        return answer
    return shortened(answer, policy.max_bytes - _FOR_A_NOTE)  # The command has no pages.


def _allowed(policy: Policy, argument: Argument, value: Any) -> Any:
    match argument.option.role:
        case "overwrite" if value:
            policy.require(policy.allow_overwrite, "--allow-overwrite", "Overwriting a file")
        case "output":
            return policy.output(value)
        case "input" if isinstance(value, str):
            return policy.path(value)
        case "template":
            return _template(policy, value)
    return value


def _template(policy: Policy, name: str) -> str | Path:
    """A built-in template's name, or a file inside the roots."""
    from docpatch.compose import builtin

    return name if name in builtin.names() else policy.path(name)


def _from_host(policy: Policy, values: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that the host sets. An agent can only tighten them."""
    return {
        "allow_risks": policy.allow_risks,
        "approve": policy.approve,
        "folders": policy.roots,
        "max_bytes": policy.max_bytes,
        "max_chars": min(values.get("max_chars") or policy.max_chars, policy.max_chars),
        "reopen": policy.reopen or values.get("reopen", False),
        "require_qa": policy.require_qa or values.get("require_qa", False),
    }
