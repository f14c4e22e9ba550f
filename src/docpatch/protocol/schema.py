"""JSON Schema for patches and operations, derived from the registry."""

from inspect import cleandoc
from typing import Any

import msgspec

from docpatch.errors import DocpatchError, nearest
from docpatch.protocol import registry
from docpatch.protocol.operation import Operation
from docpatch.protocol.patch import Envelope
from docpatch.protocol.select import Select

COMMON = Operation.__struct_fields__


def catalogue() -> dict[str, dict[str, type[Operation]]]:
    """Each operation's declaration in each format that has it."""
    found: dict[str, dict[str, type[Operation]]] = {}
    for format_ in registry.FORMATS:
        for name, kind in registry.operations(format_).items():
            found.setdefault(name, {})[format_] = kind
    return dict(sorted(found.items()))


def summary(kind: type[Operation]) -> str:
    return description(kind).partition("\n\n")[0].replace("\n", " ")


def description(kind: type[Operation]) -> str:
    return cleandoc(kind.__doc__ or "")


def of_type(kind: Any) -> dict[str, Any]:
    """A self-contained schema. Null equals omitted, so it is left out."""
    schema = msgspec.json.schema(kind)
    inlined: dict[str, Any] = _inlined(schema, schema.pop("$defs", {}), ())
    return inlined


def of_operation(name: str, format_: str | None = None) -> dict[str, Any]:
    """An operation's schema, risk and example. Where the formats differ, the schema has one branch for each."""
    formats = {
        f: kind for f in registry.FORMATS if format_ in (None, f) and (kind := registry.operation(f, name))
    }
    if not formats:
        valid = list(registry.operations(format_) if format_ else catalogue())
        message = f'There is no operation "{name}".{nearest(name, valid)}'
        raise DocpatchError("INVALID_REQUEST", message, valid=valid)
    kinds = list(dict.fromkeys(formats.values()))
    schemas = [_of_declaration(kind) for kind in kinds]
    if len(kinds) > 1:
        schemas = [{"title": title, **schema} for title, schema in zip(formats, schemas, strict=True)]
    return {
        "op": name,
        "formats": list(formats),
        "risk": kinds[0].risk,
        "schema": schemas[0] if len(kinds) == 1 else {"anyOf": schemas},
        "example": {"op": name, **kinds[0].example},
    }


def of_patch(*, full: bool) -> dict[str, Any]:
    """The envelope, with every operation's schema or only the fields that all share."""
    schema = of_type(Envelope)
    items: dict[str, Any]
    if full:
        kinds = dict.fromkeys(kind for formats in catalogue().values() for kind in formats.values())
        items = {"anyOf": [_of_declaration(kind) for kind in kinds]}
    else:
        items = {"type": "object", "properties": of_type(Operation)["properties"], "required": ["op"]}
        items["properties"]["op"] = {"enum": list(catalogue())}
    schema["$defs"] = {"select": of_type(Select)}
    for each in items.get("anyOf", [items]):
        each["properties"]["target"] = {"type": ["string", "array"], "items": {"type": "string"}}
        each["properties"]["select"] = {"$ref": "#/$defs/select"}
        each["required"] = [name for name in each["required"] if name != "target"]
    schema["properties"]["operations"]["items"] = items
    return schema


def _of_declaration(kind: type[Operation]) -> dict[str, Any]:
    schema = of_type(kind)
    if kind.needs_target:
        schema["required"].append("target")
    return schema


def _inlined(schema: Any, definitions: dict[str, Any], inside: tuple[str, ...]) -> Any:
    if isinstance(schema, list):
        return [_inlined(item, definitions, inside) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    if reference := schema.pop("$ref", None):
        name = reference.rpartition("/")[2]
        if name in inside:
            return {"type": "object"}
        schema, inside = {**definitions[name], **schema}, (*inside, name)
        del schema["title"]
    if schema.get("default", 0) in (None, []):
        del schema["default"]
    if schema.get("required") == []:
        del schema["required"]
    if "description" in schema:
        schema["description"] = " ".join(schema["description"].split())
    for key, value in schema.items():
        if key == "properties":
            schema[key] = {name: _field(field, definitions, inside) for name, field in value.items()}
        elif key != "default":
            schema[key] = _inlined(value, definitions, inside)
    return schema


def _field(schema: dict[str, Any], definitions: dict[str, Any], inside: tuple[str, ...]) -> Any:
    rest = {key: value for key, value in schema.items() if key != "anyOf"}
    choices = [choice for choice in schema.get("anyOf", ()) if choice != {"type": "null"}]
    if choices:
        rest = {**choices[0], **rest} if len(choices) == 1 else {"anyOf": choices, **rest}
    return _inlined(rest, definitions, inside)
