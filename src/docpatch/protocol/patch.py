"""The patch envelope, and decoding with the hints that make a retry succeed."""

import re
from collections.abc import Callable, Mapping
from itertools import count
from types import MappingProxyType
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from docpatch.errors import DocpatchError, nearest
from docpatch.package import limits
from docpatch.protocol import registry
from docpatch.protocol.digests import read_check
from docpatch.protocol.fields import Fields
from docpatch.protocol.operation import Operation

if TYPE_CHECKING:
    from docpatch.protocol.select import Select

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
    """A patch. Give `revision` (from any read) or `source_sha256`, and the `read` of a compact read."""

    revision: str | None = None
    read: str | None = None
    source_sha256: str | None = None
    document_id: str | None = None
    request_id: Name | None = None
    guard: Guard = msgspec.field(default_factory=Guard)
    track: Track | bool | None = None
    schema_version: Literal["2.0"] = "2.0"
    strict: bool = True
    abort_on_validation_error: bool = True
    operations: list[Any]


class Patch(msgspec.Struct, frozen=True):
    envelope: Envelope
    operations: list[Operation]
    many: "Mapping[int, list[str] | Select]" = MappingProxyType({})
    """By position in `operations`, the targets of those that have a list of them or `select`."""
    invalid: Mapping[int, DocpatchError] = MappingProxyType({})
    """Likewise why an operation could not be decoded. A bare `Operation` holds its place."""


def parse_json(data: bytes | str, what: str = "The patch", fraction: Callable[[str], Any] = float) -> Any:
    """JSON in UTF-8 or UTF-16, with or without a byte order mark.

    `fraction` reads numbers such as 1.50, but for those in a table's cells, which keep their digits as text.
    """
    import json

    limits.require(f"{what}'s size in bytes", len(data), limits.PATCH_BYTES)
    numbers = count(1)

    def counted(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        limits.require("The number of JSON objects", next(numbers), limits.JSON_OBJECTS)
        found = _without_repeats(pairs)
        cells = ("rows", "cells", "table") if "table" in str(found.get("op", "table")) else ()
        return {name: read(own, str if name in cells else fraction) for name, own in found.items()}

    def read(value: Any, convert: Callable[[str], Any]) -> Any:
        if type(value) is list:
            return [read(item, convert) for item in value]
        return convert(value.decode()) if type(value) is bytes else value

    try:
        # A fraction waits as bytes until the object that it stands in is known.
        return read(json.loads(data, object_pairs_hook=counted, parse_float=str.encode), fraction)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        from docpatch.protocol.hints import of_json

        message = f"{what} is not valid JSON in UTF-8 or UTF-16: {error}.{of_json(error)}"
        raise DocpatchError("INVALID_REQUEST", message) from None


def envelope(request: Any) -> Envelope:
    if isinstance(request, Mapping) and isinstance(operations := request.get("operations"), list | tuple):
        limits.require("The number of operations", len(operations), limits.OPERATIONS)
        found = convert({**request, "operations": []}, Envelope)
        found.operations = [msgspec.to_builtins(o) if isinstance(o, Operation) else o for o in operations]
    else:
        found = convert(request, Envelope)
    for name in ("strict", "abort_on_validation_error"):
        if not getattr(found, name):
            raise DocpatchError("INVALID_REQUEST", f'Verification cannot be turned off. Leave out "{name}".')
    if found.revision is None and found.source_sha256 is None:
        message = (
            'The patch needs the "revision" that inspect or search gave, or for many files "revision":"any".'
        )
        raise DocpatchError("INVALID_REQUEST", message)
    if found.read not in (None, read_check(found.revision or found.source_sha256 or "")):
        message = 'That "read" is of another revision, so its addresses may have moved. Read again.'
        raise DocpatchError("STALE_TARGET", message)
    return found


def decode(found: Envelope, format_: str) -> Patch:
    """Decode every operation, and report all invalid ones at once."""
    decoded = decode_valid(found, format_)
    raise_together(decoded.invalid)
    return decoded


def decode_valid(found: Envelope, format_: str) -> Patch:
    """Decode what can be, so that running it finds the patch's other faults too."""
    operations, invalid = [], {}
    many: dict[int, list[str] | Select] = {}
    for index, fields in enumerate(found.operations):
        try:
            operation, targets = _operation(fields, format_)
            many |= {} if targets is None else {index: targets}
        except DocpatchError as error:
            result = fields.get("result") if isinstance(fields, Mapping) else None
            operation, invalid[index] = Operation(result=result if isinstance(result, str) else None), error
        operations.append(operation)
    return Patch(found, operations, many, invalid)


def raise_together(errors: Mapping[int, DocpatchError]) -> None:
    """Raise the first of the operations' errors, if there is any, with a list of them all."""
    listed = [
        {"operation_index": index, "error_code": error.code, "message": error.message}
        | {name: value for name, value in error.details.items() if name in ("candidates", "near") and value}
        for index, error in sorted(errors.items())
    ]
    for index, error in sorted(errors.items()):
        error.details |= {"operation_index": index} | ({"errors": listed} if len(errors) > 1 else {})
        raise error


def convert(value: Any, kind: type[T]) -> T:
    """Typed fields from JSON values. Null equals omitted, and an error names the nearest valid choice."""
    try:
        return msgspec.convert(_cleaned(value, 0), kind)
    except msgspec.ValidationError as error:
        from docpatch.protocol.hints import explain

        raise explain(error, kind) from None


def _operation(fields: Any, format_: str) -> "tuple[Operation, list[str] | Select | None]":
    name = fields.get("op") if isinstance(fields, Mapping) else None
    if not isinstance(name, str):
        raise DocpatchError("INVALID_REQUEST", 'Each operation is an object with an "op".')
    kind = registry.operation(format_, name)
    if kind is None:
        valid = sorted(registry.operations(format_))
        if any(registry.operation(other, name) for other in registry.FORMATS):
            files = "Word documents" if format_ == "word" else "decks"
            message = f"{name} does not apply to {files}."
            raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request", valid=valid)
        message = f'There is no operation "{name[:100]}".{nearest(name, valid)}'
        raise DocpatchError("INVALID_REQUEST", message, valid=valid)
    many = _many(fields)
    if many is not None:
        fields = {key: value for key, value in fields.items() if key not in ("target", "select")}
    operation = convert(fields, kind)
    if kind.needs_target and operation.target is None and many is None:
        raise DocpatchError("INVALID_REQUEST", f'{name} needs a "target" or "select".')
    given = [
        own
        for own in (kind.text_field, "marked", "markdown")
        if kind.text_field and fields.get(own) is not None
    ]
    if len(given) > 1 or (kind.text_field and kind.needs_text and not given):
        other = "markdown" if "markdown" in given else "marked"
        raise DocpatchError("INVALID_REQUEST", f'{name} takes either "{kind.text_field}" or "{other}".')
    if given == ["marked"] and not kind.takes_tags:
        from docpatch.protocol import tags

        literal = {kind.text_field: tags.literal(fields["marked"], name), "marked": None}
        operation = convert({**fields, **literal}, kind)
    return operation, many


def _many(fields: Mapping[str, Any]) -> "list[str] | Select | None":
    target, select = fields.get("target"), fields.get("select")
    if select is not None:
        from docpatch.protocol.select import Select

        if target is not None:
            raise DocpatchError(
                "INVALID_REQUEST", 'Give "target" or "select". A select\'s place is its "in".'
            )
        if isinstance(select, Mapping) and select.get("expect_count") is None:
            message = 'Give "expect_count" inside "select": the number of matches, or "all".'
            raise DocpatchError("INVALID_REQUEST", message)
        return convert(select, Select)
    if not isinstance(target, list | tuple):
        return None
    if not target:
        raise DocpatchError("INVALID_REQUEST", 'The list in "target" is empty. Give at least one address.')
    limits.require("The number of targets", len(target), limits.OPERATIONS)
    return list(dict.fromkeys(convert(target, list[str])))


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
