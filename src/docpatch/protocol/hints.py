"""Adds to msgspec's errors what a retry needs: the valid names and values, and the nearest one."""

import re
from json import JSONDecodeError
from typing import Any

import msgspec
from msgspec import inspect

from docpatch.errors import DocpatchError, nearest


def explain(error: msgspec.ValidationError, kind: type[Any]) -> DocpatchError:
    problem, _, place = str(error).partition(" - at `$")
    place = place.rstrip("`")
    types = _types_at(inspect.type_info(kind), re.findall(r"\.(\w+)|\[", place))
    where = f' in "{place.lstrip(".")}"' if place else ""
    if unknown := re.search(r"unknown field `(.*)`", problem, re.DOTALL):
        valid = [f.encode_name for t in types if isinstance(t, inspect.StructType) for f in t.fields]
        message = f'Unknown field "{unknown[1][:100]}"{where}.{nearest(unknown[1], valid)}'
        return DocpatchError("INVALID_REQUEST", message, valid=valid)
    if wrong := re.search(r"Invalid enum value '?(.*?)'?$", problem, re.DOTALL):
        values = [value for t in types if isinstance(t, inspect.LiteralType) for value in t.values]
        message = f'"{wrong[1][:100]}" is not a valid value{where}.{nearest(wrong[1], map(str, values))}'
        return DocpatchError("INVALID_REQUEST", message, valid=values)
    if re.match(r"Expected `[^`]*\b(?:int|float)\b[^`]*`, got `(?:str|float)`", problem):
        advice = "Give a number without quotes, and a whole one without a point"
        return DocpatchError("INVALID_REQUEST", f"{problem.replace('`', chr(34))}{where}. {advice}.")
    if "matching regex" in problem and "|accent1|" in problem:
        message = (
            f'The colour{where} is six hex digits such as "1F4E79", or a theme colour such as "accent1".'
        )
        return DocpatchError("INVALID_REQUEST", message)
    return DocpatchError("INVALID_REQUEST", f"{problem.replace('`', chr(34)).rstrip('.')}{where}.")


def of_json(error: ValueError) -> str:
    """A sentence that names the usual causes of a syntax error, or nothing."""
    if not isinstance(error, JSONDecodeError):
        return ""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 200].lstrip()
    if not before and not after:
        return " It is empty."
    causes = {
        "```": "Remove the code fence around it.",
        r"//|/\*|#": "Remove the comment.",
        r",\s*[\]}]": "Remove the comma after the last item.",
        "['“‘]": "Use straight double quotes.",
    }
    rest = "," + after if before.endswith(",") and after[:1] in ("]", "}") else after
    return next((f" {advice}" for start, advice in causes.items() if re.match(start, rest)), "")


def _types_at(root: inspect.Type, steps: list[str]) -> list[inspect.Type]:
    """The types that a path of field names (or "" for an item) may lead to."""
    types = _alternatives(root)
    for step in steps:
        inner: list[inspect.Type] = []
        for found in types:
            if isinstance(found, inspect.StructType):
                inner += [field.type for field in found.fields if field.encode_name == step]
            elif isinstance(found, inspect.CollectionType):
                inner.append(found.item_type)
            elif isinstance(found, inspect.DictType):
                inner.append(found.value_type)
        types = [alternative for found in inner for alternative in _alternatives(found)]
    return types


def _alternatives(found: inspect.Type) -> list[inspect.Type]:
    if isinstance(found, inspect.Metadata):
        return _alternatives(found.type)
    if isinstance(found, inspect.UnionType):
        return [alternative for member in found.types for alternative in _alternatives(member)]
    return [found]
