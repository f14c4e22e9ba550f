"""The patch envelope, and decoding with the hints that make a retry succeed."""

import re
from collections.abc import Callable, Mapping
from itertools import count
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from docpatch.errors import DocpatchError, nearest
from docpatch.package import limits
from docpatch.protocol import registry
from docpatch.protocol.fields import Fields
from docpatch.protocol.operation import Operation

T = TypeVar("T")

DEFAULT_AUTHOR = "docpatch"
Name = Annotated[str, Meta(min_length=1, max_length=255)]

_NOT_TEXT = "[\x00-\x08\x0c-\x1f\ud800-\udfff\ufffe\uffff]"
_DEEPEST = 32


class Guard(Fields, kw_only=True):
    require_preconditions: bool = True
    allow_overwrite: bool = False


class Track(Fields, kw_only=True):
    author: Name = DEFAULT_AUTHOR


class Envelope(Fields, kw_only=True):
    """A patch. Give `revision` (from any read) or `source_sha256`."""

    revision: str | None = None
    source_sha256: str | None = None
    document_id: str | None = None
    request_id: Name | None = None
    guard: Guard = msgspec.field(default_factory=Guard)
    track: Track | bool | None = None
    schema_version: Literal["2.0"] = "2.0"
    strict: bool = True
    operations: list[Any]


class Patch(NamedTuple):
    envelope: Envelope
    operations: list[Operation]


def parse_json(data: bytes | str, what: str = "The patch", fraction: Callable[[str], Any] = float) -> Any:
    """JSON in UTF-8 or UTF-16, with or without a byte order mark. `fraction` reads numbers such as 1.50."""
    import json

    limits.require(f"{what}'s size in bytes", len(data), limits.PATCH_BYTES)
    numbers = count(1)

    def counted(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        limits.require("The number of JSON objects", next(numbers), limits.JSON_OBJECTS)
        return _without_repeats(pairs)

    try:
        return json.loads(data, object_pairs_hook=counted, parse_float=fraction)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        message = f"{what} is not valid JSON in UTF-8 or UTF-16: {error}."
        raise DocpatchError("INVALID_REQUEST", message) from None


def envelope(request: Any) -> Envelope:
    if isinstance(request, Mapping) and isinstance(operations := request.get("operations"), list | tuple):
        limits.require("The number of operations", len(operations), limits.OPERATIONS)
        found = convert({**request, "operations": []}, Envelope)
        found.operations = [msgspec.to_builtins(o) if isinstance(o, Operation) else o for o in operations]
    else:
        found = convert(request, Envelope)
    if not found.strict:
        raise DocpatchError("INVALID_REQUEST", 'Verification cannot be turned off. Leave out "strict".')
    if found.revision is None and found.source_sha256 is None:
        raise DocpatchError("INVALID_REQUEST", 'The patch needs the "revision" that inspect or search gave.')
    return found


def decode(found: Envelope, format_: str) -> Patch:
    """Decode every operation, and report all invalid ones at once."""
    operations, errors = [], {}
    for index, fields in enumerate(found.operations):
        try:
            operations.append(_operation(fields, format_))
        except DocpatchError as error:
            errors[index] = error
    raise_together(errors)
    return Patch(found, operations)


def raise_together(errors: Mapping[int, DocpatchError]) -> None:
    """Raise the first of the operations' errors, if there is any, with a list of them all."""
    listed = [
        {"operation_index": index, "error_code": error.code, "message": error.message}
        | {name: value for name, value in error.details.items() if name == "candidates"}
        for index, error in errors.items()
    ]
    for index, error in errors.items():
        error.details |= {"operation_index": index} | ({"errors": listed} if len(errors) > 1 else {})
        raise error


def convert(value: Any, kind: type[T]) -> T:
    """Typed fields from JSON values. Null equals omitted, and an error names the nearest valid choice."""
    try:
        return msgspec.convert(_cleaned(value, 0), kind)
    except msgspec.ValidationError as error:
        from docpatch.protocol.hints import explain

        raise explain(error, kind) from None


def _operation(fields: Any, format_: str) -> Operation:
    name = fields.get("op") if isinstance(fields, Mapping) else None
    if not isinstance(name, str):
        raise DocpatchError("INVALID_REQUEST", 'Each operation is an object with an "op".')
    kind = registry.operation(format_, name)
    if kind is None:
        valid = sorted(registry.operations(format_))
        if any(registry.operation(other, name) for other in registry.FORMATS):
            files = "Word documents" if format_ == "word" else "decks"
            raise DocpatchError("UNSUPPORTED_OPERATION", f"{name} does not apply to {files}.", valid=valid)
        message = f'There is no operation "{name[:100]}".{nearest(name, valid)}'
        raise DocpatchError("INVALID_REQUEST", message, valid=valid)
    operation = convert(fields, kind)
    if kind.needs_target and operation.target is None:
        raise DocpatchError("INVALID_REQUEST", f'{name} needs a "target".')
    return operation


def _cleaned(value: Any, depth: int) -> Any:
    if depth > _DEEPEST:
        raise _too_deep()
    if isinstance(value, str):
        if not value.isprintable() and (found := re.search(_NOT_TEXT, value)):
            message = f"Text may not hold U+{ord(found[0]):04X}. Use \\n, \\u000b (line break) or \\t."
            raise DocpatchError("INVALID_REQUEST", message)
    elif isinstance(value, float) and value - value != 0:
        raise DocpatchError("INVALID_REQUEST", "A number must be finite.")
    elif isinstance(value, Mapping):
        return {_cleaned(k, depth): _cleaned(v, depth + 1) for k, v in value.items() if v is not None}
    elif isinstance(value, list | tuple):
        return [_cleaned(item, depth + 1) for item in value]
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise ValueError(f"the field {name!a} is given twice")
        found[name] = value
    return found


def _too_deep() -> DocpatchError:
    return DocpatchError("LIMIT_EXCEEDED", f"The JSON nests deeper than {_DEEPEST} levels. Flatten it.")
