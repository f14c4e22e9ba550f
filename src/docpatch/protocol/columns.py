"""Which columns of a listing to give, under their own names or those that agents try."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from docpatch.errors import DocpatchError, nearest
from docpatch.protocol import addresses
from docpatch.protocol.listing import Listing, Row, values_of
from docpatch.protocol.model import Model, Node

_FROM_ADDRESS = ("sha256", "object_id", "slide_index", "slide.number", "slide.title", "shape_id", "shape.id")
_SHAPE = "shape."


def chosen(model: Model, listing: Listing, wanted: Sequence[str]) -> Listing:
    """The listing with the wanted columns, after its first. "shape.*" stands for all."""
    own = list(dict.fromkeys([*listing.fields, *listing.more, "sha256"]))
    named = [name for each in wanted for name in (own if each in ("*", "shape.*") else [each])]
    for name in named:
        if name not in _FROM_ADDRESS and name.removeprefix(_SHAPE) not in own:
            message = f'This view has no field "{name}".{nearest(name, own)}'
            raise DocpatchError("INVALID_REQUEST", message, valid=own)
    fields = list(dict.fromkeys([listing.fields[0], *named]))
    return listing._replace(fields=fields, rows=(partial(_row, model, row, fields) for row in listing.rows))


def _row(model: Model, row: Row | Callable[[], Row], fields: list[str]) -> Row:
    values = values_of(row)
    node = values.get("at")
    return {
        name: _from_address(model, node, name)
        if name in _FROM_ADDRESS and name not in values and isinstance(node, Node)
        else values.get(name.removeprefix(_SHAPE))
        for name in fields
    }


def _from_address(model: Model, node: Node, name: str) -> Any:
    if name == "sha256":
        return model.digest(node)
    path = model.path(node)
    if name == "object_id":
        return path
    found = re.search(r"/sh(\d+)" if name.startswith("shape") else r"^s(\d+)", path)
    if found and name == "slide.title":
        with suppress(DocpatchError):
            return model.text(addresses.resolve(model, f"{found[0]}/title").node)
        return None
    return int(found[1]) if found else None
