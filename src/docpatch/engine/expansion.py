"""Turns an operation with many targets into one operation for each, which grants and receipts then see."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.addresses import MOST_LISTED, excerpt
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text.model import FormatModel

if TYPE_CHECKING:
    from docpatch.protocol.select import Kind, Select

# What `select` looks for when it names no kind, by the first of these words in the operation's name.
_KINDS: "dict[str, Kind]" = {
    "slide": "slide", "notes": "slide", "footer": "slide", "image": "picture", "chart": "chart", "control": "control",
    "cell": "cell", "cells": "cell", "row": "row", "table": "table", "comment": "comment", "paragraph": "paragraph",
    "shape": "shape", "shapes": "shape",
}  # fmt: skip
_ON_TEXT = ("format_text", "format_paragraph", "replace_text", "set_list", "replace_fonts")


class Expansion(NamedTuple):
    operations: list[Operation]
    selected: dict[str, Node] = {}  # noqa: RUF012 (never changed)
    """The nodes that `select` found, by the addresses that the operations have for them."""


def expand(model: FormatModel, operation: Operation, many: "list[str] | Select") -> Expansion:
    selected: dict[str, Node] = {}
    places: list[dict[str, Any]] = []
    if isinstance(many, list):
        places = [{"target": address} for address in many]
    else:
        for node, range_ in _selected(model, operation, many):
            selected[address := model.address(node)] = node
            places.append({"target": address} | ({"range": range_} if range_ else {}))
    if "shapes" in operation.address_fields and places:  # It works on all its shapes together.
        shapes = [place["target"] for place in places] + (getattr(operation, "shapes", None) or [])
        return Expansion([replace(operation, shapes=shapes)], selected)
    if operation.result is not None and len(places) != 1:
        message = f'"result" names one thing, but this operation has {len(places)} targets. Leave it out.'
        raise DocpatchError("INVALID_REQUEST", message)
    if "after" in operation.address_fields and getattr(operation, "after", None):
        # Each lands directly after the place, so they would end up in reverse.
        if operation.op().startswith("move_"):
            places[1:] = [b | {"after": a["target"]} for a, b in pairwise(places)]
        else:
            places.reverse()
    return Expansion([replace(operation, **place) for place in places], selected)


def _selected(
    model: FormatModel, operation: Operation, select: "Select"
) -> list[tuple[Node, tuple[int, int] | None]]:
    from docpatch.text import selection

    name = operation.op()
    is_about_its_target = name not in _ON_TEXT and not name.startswith("add_")
    kind = next((_KINDS[word] for word in _KINDS if word in name.split("_")), None)
    if name.startswith("add_") and model.format == "slides" and name not in ("add_comment", "add_animation"):
        kind, is_about_its_target = "chart" if "series" in name else "slide", True
    found = selection.matches(model, select, kind if is_about_its_target else None)
    if len(found) != select.expect_count and not (select.expect_count == "all" and found):
        listed = [[model.address(each.node), excerpt(each.text(model), 60)] for each in found[:MOST_LISTED]]
        counted = f"{len(found)}, not {select.expect_count}" if found else "nothing"
        message = f'"select" matches {counted}. `inspect --select` previews it.'
        raise DocpatchError("COUNT_MISMATCH", message, count=len(found), matches=listed)
    takes_range = hasattr(operation, "range") and getattr(operation, "find", None) is None
    if not takes_range and any(each.range for each in found):
        message = f'That selects parts of paragraphs, which {name} cannot take. Give "select" a "kind".'
        raise DocpatchError("INVALID_REQUEST", message)
    return [(each.node, each.range) for each in found if name not in _ON_TEXT or model.spans(each.node)]
