"""Operations described in a line each, at a fraction of the tokens of their JSON Schema."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from docpatch.protocol import registry, schema
from docpatch.protocol.select import Select

_MOST_VALUES = 40
_MOST_CLEARED = 10
_SHORT = 24
_MOST_MEANT, _MOST_EXPLAINED, _MISSPELLED = 2, 5, 0.88
_VERBS = {
    "add",
    "change",
    "create",
    "delete",
    "edit",
    "format",
    "insert",
    "remove",
    "replace",
    "set",
    "update",
}
_PARAGRAPH = "Paragraph"
_TYPES = {"string": "str", "integer": "int", "number": "num", "boolean": "bool"}

_Path = tuple[str, ...]
"""An operation, and the fields that lead from it to one."""
_Seen = dict[str, _Path]
"""Where the answer has spelled out each long type."""


def overview() -> dict[str, Any]:
    """The names of all operations, by the formats that have them, and of all views."""
    groups: dict[str, list[str]] = {}
    for name, formats in schema.catalogue().items():
        groups.setdefault("both" if len(formats) > 1 else next(iter(formats)), []).append(name)
    return {
        "operations": {group: " ".join(names) for group, names in groups.items()},
        "views": {format_: " ".join(sorted(registry.views(format_))) for format_ in registry.FORMATS},
    }


def meant(name: str, format_: str | None = None) -> list[str]:
    """The operation of that name, or else those that a guess such as "page_size" may mean."""
    formats = [own for own in registry.FORMATS if format_ in (None, own)]
    if any(registry.operation(own, name) for own in formats):
        return [name]
    guessed = _words(name)
    subjects, scores = guessed - _VERBS, dict[str, float]()
    for other, kind in (pair for own in formats for pair in registry.operations(own).items()):
        named, summary = _words(other), _words(schema.summary(kind))
        fields = _words(" ".join(set(kind.__struct_fields__) - set(schema.COMMON)))
        score = sum(3 if word in named else (word in summary) + (word in fields) for word in subjects)
        likeness = SequenceMatcher(None, name[:100], other).ratio()
        if score or likeness > _MISSPELLED:
            is_removal = [not words.isdisjoint(("delete", "remove")) for words in (guessed, named)]
            score += 10 * (likeness > _MISSPELLED) - 2 * (is_removal[0] != is_removal[1])
            scores[other] = max(scores.get(other, -2), score + likeness)
    return sorted(scores, key=lambda other: -scores[other])[:_MOST_MEANT]


def usage(operations: Iterable[Any], format_: str) -> dict[str, str]:
    """What operations that could not be decoded should look like, so that a retry needs no `schema`."""
    given = dict.fromkeys(
        own["op"] for own in operations if isinstance(own, Mapping) and isinstance(own.get("op"), str)
    )
    names = [
        name
        for guess in list(given)[:_MOST_EXPLAINED]
        for name in meant(guess, format_)
        # An operation of the other format was no guess, so only a namesake may serve.
        if _words(guess) & _words(name) - _VERBS or meant(guess) != [guess]
    ]
    return {name: entry["does"] for name, entry in of_operations(names, format_)["operations"].items()}


def of_operations(names: Sequence[str], format_: str | None = None) -> dict[str, Any]:
    """A field marked * is required, and one without a type is a string, and a/b:bool gives two the same type.

    Nothing long is said twice, and an example is given only where fields nest.
    """
    described: dict[str, Any] = {}
    seen: _Seen = {}
    for name in dict.fromkeys(own for guess in names for own in meant(guess, format_) or [guess]):
        whole = schema.of_operation(name, format_)
        entry = described[name] = {}
        for branch in whole["schema"].get("anyOf", [whole["schema"]]):
            hidden = {"op", *schema.COMMON} - ({"target"} & set(branch["required"]))
            owner = f"{name}.{branch['title']}" if "title" in branch else name
            text = f"{branch['description']} Fields: {_fields(branch, hidden, seen, (owner,)) or 'none'}"
            entry[branch.get("title", "does")] = text.replace('"', "'")
        if any(isinstance(value, dict | list) for value in whole["example"].values()):
            entry["example"] = {key: value for key, value in whole["example"].items() if key != "op"}
    legend = {
        _PARAGRAPH: "{text or runs:[{text, format_text's fields}], style, level, format_paragraph's fields}"
    }
    return {"operations": described} | (legend if re.search(rf"[|:\[]{_PARAGRAPH}", str(described)) else {})


def of_select() -> dict[str, Any]:
    whole = schema.of_type(Select)
    fields = _fields(whole, {"not"}, {}, ("select",)).replace('"', "'")
    return {"does": whole["description"], "fields": f"{fields}, not (the same fields, or a list of such)"}


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall("[a-z]+", text.lower())}


def _fields(object_: dict[str, Any], hidden: set[str], seen: _Seen, path: _Path) -> str:
    required = object_.get("required", ())
    by_type: dict[str, list[str]] = {}
    for name, field in object_["properties"].items():
        if name not in hidden:
            by_type.setdefault(_described(name, field, seen, (*path, name)), []).append(
                name + "*" * (name in required)
            )
    return ", ".join(("/" if type_ else ", ").join(names) + type_ for type_, names in by_type.items())


def _described(name: str, field: dict[str, Any], seen: _Seen, path: _Path) -> str:
    if name == "clear" and len(field.get("items", {}).get("enum", ())) > _MOST_CLEARED:
        return ":[all or names of fields]"
    key = json.dumps(field)
    if key in seen:
        first = seen[key]
        return f":same as {'.'.join(first[1:] if first[0] == path[0] else first)}"
    type_ = _type(field, seen, path)
    text = "" if type_ == "str" else f":{type_}"
    if "description" in field and "properties" not in field:
        text += f" ({field['description'].rstrip('.')})"
    if len(text) > _SHORT:
        seen[key] = path
    return text


def _type(field: dict[str, Any], seen: _Seen, path: _Path) -> str:
    if "anyOf" in field:
        return "|".join(dict.fromkeys(_type(choice, seen, path) for choice in field["anyOf"]))
    if "enum" in field:
        values = [str(value) for value in field["enum"]]
        return "|".join(values[:_MOST_VALUES]) + ("|…" if len(values) > _MOST_VALUES else "")
    if "runs" in field.get("properties", ()):
        return _PARAGRAPH
    if "properties" in field:
        return f"{{{_fields(field, set(), seen, path)}}}"
    if field.get("type") == "array":
        items = field.get("prefixItems") or [field.get("items", {})]
        return f"[{','.join(_type(item, seen, path) for item in items)}]"
    return _TYPES.get(field.get("type", "any"), str(field.get("type", "any")))
