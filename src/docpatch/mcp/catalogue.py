"""Derives each tool's schema from its commands, and decodes arguments as clients really send them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, cast

import msgspec

from docpatch.commands.declaration import Argument
from docpatch.commands.source import Answer
from docpatch.errors import DocpatchError, nearest
from docpatch.mcp.invocation import arguments_of
from docpatch.mcp.open_documents import OpenDocuments
from docpatch.mcp.tools import CALLS, Call
from docpatch.protocol import patch, schema
from docpatch.protocol.page import Page

# Some clients refuse a schema with more than these.
_PLAIN = ("type", "enum", "items", "properties", "required")
_STYLE = {"compact": True, "verbose": False}
"""Arguments that every tool takes, with their defaults."""


class Tool:
    """A call, perhaps with some arguments `fixed` and only those `offered` left to the agent."""

    def __init__(
        self,
        call: type[Call],
        description: str,
        fixed: Mapping[str, Any] | None = None,
        offered: Collection[str] | None = None,
        required: Collection[str] = (),
    ) -> None:
        self.call, self.description = call, description
        self._fixed, self._required = dict(fixed or {}), required
        self.writes = call.writes and not self._fixed.get("dry_run")
        whole = _whole_schema(call)
        fields = whole["properties"]
        if offered is None:
            accepted, listed = list(fields), [name for name in fields if name not in _unlisted(call)]
        else:
            accepted = listed = [name for name in fields if name in ("file", *offered)]
        self.accepted = {name: fields[name] for name in accepted}
        """The schema of each argument that an agent may send, listed or not."""
        self.schema = {"type": "object", "properties": {name: fields[name] for name in listed}}
        if needed := [name for name in listed if name in (*whole.get("required", ()), *required)]:
            self.schema["required"] = needed

    def run(self, documents: OpenDocuments, arguments: Mapping[str, Any]) -> Answer:
        style = _style_of(arguments)
        arguments = {
            name: value for name, value in arguments.items() if value is not None and name not in style
        }
        for name in arguments:
            if name not in self.accepted:
                message = f'There is no argument "{name[:100]}".{nearest(name, self.accepted)}'
                raise DocpatchError("INVALID_REQUEST", message, valid=list(self.accepted))
        for name in self._required:
            if not arguments.get(name):
                raise DocpatchError("INVALID_REQUEST", f'This tool needs "{name}".')
        decoded = _decoded(arguments, {"type": "object", "properties": self.accepted})
        call = patch.convert(decoded | self._fixed, _request_type(self.call))
        values = {
            name: value
            for name, value in msgspec.structs.asdict(call).items()
            if value is not None and name not in self.call.__struct_fields__
        }
        if documents.policy.read_only and call.is_writing(values):
            raise DocpatchError("NOT_GRANTED", "This server is read-only.")
        return call.run(documents, values | style)


def is_compact(arguments: Mapping[str, Any]) -> bool:
    return Page(**_style_of(arguments)).is_compact


def _style_of(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: usual if arguments.get(name) is None else arguments[name] in (True, "true")
        for name, usual in _STYLE.items()
    }


def standard() -> dict[str, Tool]:
    return {call.__name__.lower(): Tool(call, " ".join((call.__doc__ or "").split())) for call in CALLS}


def _offered(call: type[Call]) -> list[Argument]:
    """The arguments of a tool's commands that an agent may send."""
    every = (argument for command in call.commands for argument in arguments_of(command).values())
    return [argument for argument in every if argument.option.mcp in ("listed", "unlisted")]


def _unlisted(call: type[Call]) -> set[str]:
    return {argument.name for argument in _offered(call) if argument.option.mcp == "unlisted"}


@cache
def _request_type(call: type[Call]) -> type[Call]:
    """The tool's own fields with its commands' arguments. A tool with several commands requires none of those."""
    fields: dict[str, tuple[str, Any] | tuple[str, Any, None]] = {
        each.name: (each.name, each.type)
        if each.required and len(call.commands) == 1
        else (each.name, each.type | None, None)
        for each in _offered(call)
        if each.name not in call.__struct_fields__
    }
    return cast(type[Call], msgspec.defstruct(call.__name__, fields.values(), bases=(call,), kw_only=True))


@cache
def _whole_schema(call: type[Call]) -> dict[str, Any]:
    return _plain(schema.of_type(_request_type(call)))


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    plain = {key: field[key] for key in _PLAIN if key in field}
    if "enum" in plain:
        plain = {"type": "string", **plain}
    if "items" in plain:
        plain["items"] = _plain(plain["items"])
    if "properties" in plain:
        plain["properties"] = {name: _plain(inner) for name, inner in plain["properties"].items()}
    return plain


def _decoded(value: Any, field: Mapping[str, Any]) -> Any:
    """Some clients send an array, an object or a number as a string of JSON."""
    type_ = field.get("type", "string")
    if isinstance(value, str) and type_ != "string":
        if type_ == "array" and not value.lstrip().startswith("["):
            value = [value]
        elif type_ in ("array", "object"):
            value = patch.parse_json(value, "An argument")
        else:
            with suppress(DocpatchError):  # Validation then names the argument.
                value = patch.parse_json(value)
    if isinstance(value, dict):
        return {
            name: _decoded(inner, field.get("properties", {}).get(name, {})) for name, inner in value.items()
        }
    if isinstance(value, list) and "items" in field:
        return [_decoded(item, field["items"]) for item in value]
    return value
