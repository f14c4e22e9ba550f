"""Tools as clients list and call them: a plain schema, and arguments as clients really send them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from docpatch.commands.source import Answer
from docpatch.errors import DocpatchError, nearest
from docpatch.mcp.open_documents import OpenDocuments
from docpatch.mcp.tools import CALLS, Call
from docpatch.protocol import patch, schema

# Some clients refuse a schema with more than these.
_PLAIN = ("type", "enum", "items", "properties", "required")


class Tool(NamedTuple):
    """A call, perhaps with some arguments `fixed` and only those `offered` left to the agent."""

    call: type[Call]
    description: str
    fixed: Mapping[str, Any] = {}
    offered: Collection[str] | None = None
    required: Collection[str] = ()

    @property
    def writes(self) -> bool:
        return self.call.writes and not self.fixed.get("dry_run")

    def schema(self) -> dict[str, Any]:
        whole = _plain(schema.of_type(self.call))
        offered = whole["properties"] if self.offered is None else ("file", *self.offered)
        properties = {name: field for name, field in whole["properties"].items() if name in offered}
        required = [name for name in properties if name in (*whole.get("required", ()), *self.required)]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def run(
        self, documents: OpenDocuments, own_schema: dict[str, Any], arguments: Mapping[str, Any]
    ) -> Answer:
        valid = list(own_schema["properties"])
        arguments = {name: value for name, value in arguments.items() if value is not None}
        for name in arguments:
            if name not in valid:
                message = f'There is no argument "{name[:100]}".{nearest(name, valid)}'
                raise DocpatchError("INVALID_REQUEST", message, valid=valid)
        for name in self.required:
            if not arguments.get(name):
                raise DocpatchError("INVALID_REQUEST", f'This tool needs "{name}".')
        call = patch.convert(_decoded(arguments, own_schema) | dict(self.fixed), self.call)
        if documents.policy.read_only and call.is_writing():
            raise DocpatchError("NOT_GRANTED", "This server is read-only.")
        return call.run(documents)


def standard() -> dict[str, Tool]:
    return {call.__name__.lower(): Tool(call, " ".join((call.__doc__ or "").split())) for call in CALLS}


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
