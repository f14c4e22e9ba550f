"""The grammar of addresses: steps joined by "/", each with an optional check, and ranges."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.model import CHECK_DIGITS, Model, Node

T = TypeVar("T")

NAMED_ANCHORS = ("cc:", "bm:", "h:", "id:")
LONGEST = 1000
MOST_LISTED = 20

_CHECK = re.compile(r"(.+)#([0-9a-fA-F]{4})", re.DOTALL)
_NUMBERED = re.compile(r"([a-z]+)([0-9]{1,10})")


class Resolved(msgspec.Struct, frozen=True):
    node: Node
    checked: bool
    positional: bool


def resolve(model: Model, address: str, start: Node | None = None) -> Resolved:
    """Follow an address from the document, or from `start`."""
    address = address.strip()
    if not address or len(address) > LONGEST:
        raise DocpatchError("INVALID_REQUEST", f"An address has 1 to {LONGEST} characters, such as p12#a3f9.")
    left, dots, right = address.partition("..")
    if right.isdecimal() and (start_of_range := _NUMBERED.match(left.rpartition("/")[2])):
        right = start_of_range[1] + right  # As in "p3..7".
    if not dots or not _NUMBERED.match(right):
        return _follow(model, start, address)
    # The second end may leave out the steps that it shares with the first.
    shared = left.split("/")[: -right.count("/") - 1]
    first, last = _follow(model, start, left), _follow(model, start, "/".join([*shared, right]))
    if first.node.kind != last.node.kind:
        raise DocpatchError("INVALID_REQUEST", f"The two ends of {address} are of different kinds.")
    return Resolved(model.between(first.node, last.node), first.checked and last.checked, True)


def numbered(token: str) -> tuple[str, int] | None:
    """ "p12" as ("p", 12)."""
    match = _NUMBERED.fullmatch(token)
    return (match[1], int(match[2])) if match else None


def nth(items: Sequence[T], prefix: str, number: int) -> T:
    """The item at a position counted from 1."""
    if 1 <= number <= len(items):
        return items[number - 1]
    valid = f"Use {prefix}1 to {prefix}{len(items)}." if items else "There is none of that kind here."
    raise DocpatchError("TARGET_NOT_FOUND", f"There is no {prefix}{number}. {valid}")


def unknown(token: str, valid: str) -> DocpatchError:
    if token.isdecimal():  # Compact text leaves out letters that repeat.
        return DocpatchError("TARGET_NOT_FOUND", f'Put its letters before "{token[:20]}", as in {valid}.')
    return DocpatchError("TARGET_NOT_FOUND", f'"{token}" is not an address here. Use {valid}.')


def range_of(nodes: Sequence[Node]) -> Node:
    if not nodes:
        raise DocpatchError(
            "INVALID_REQUEST", "A range runs forwards, and both ends lie in the same story, shape or table."
        )
    return Node("range", nodes[0].part, nodes[0].element, tuple(nodes))


def one_or_range(nodes: Sequence[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else range_of(nodes)


def members_of(targets: Iterable[Node]) -> list[Node]:
    """The targets, with each range as its members."""
    return [node for target in targets for node in target.each]


def slice_between(nodes: Sequence[Node], first: Node, last: Node) -> Node:
    found = first in nodes and last in nodes
    return range_of(nodes[nodes.index(first) : nodes.index(last) + 1] if found else [])


def excerpt(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _follow(model: Model, node: Node | None, address: str) -> Resolved:
    tokens = address.split("/")
    checked = False
    positional = node is None and not address.startswith(NAMED_ANCHORS)
    while True:
        try:
            node, check, used = _take(model, node, tokens)
        except DocpatchError as error:
            if error.code == "AMBIGUOUS_TARGET" and (found := _told_apart(model, node, tokens)):
                return found
            raise
        if check:
            _require_check(model, node, check.lower())
        checked = checked or bool(check)
        if not (tokens := tokens[used:]):
            return Resolved(node, checked, positional)
        positional = positional or numbered(tokens[0].partition("#")[0]) is not None


def _told_apart(model: Model, parent: Node | None, tokens: list[str]) -> Resolved | None:
    """Generated decks repeat shape ids. The check of a paragraph or cell then says which shape is meant."""
    if not numbered(tokens[0]) or not _CHECK.fullmatch(tokens[-1]):
        return None
    found = []
    for node in model.lookup(parent, tokens[0]):
        with suppress(DocpatchError):
            found.append(_follow(model, node, "/".join(tokens[1:])))
    return replace(found[0], positional=True) if len(found) == 1 else None


def _take(model: Model, parent: Node | None, tokens: list[str]) -> tuple[Node, str, int]:
    """The next node, its check, and how many tokens named it: a name may itself hold "/" or "#"."""
    named = ":" in tokens[0]
    readings = []
    for used in range(min(len(tokens), 8) if named else 1, 0, -1):
        token = "/".join(tokens[:used])
        match = _CHECK.fullmatch(token)
        if named or not match:
            readings.append((token, "", used))
        if match:
            readings.append((match[1], match[2], used))
    for token, check, used in readings[:-1]:
        try:
            return _only(model, parent, token, check), check, used
        except DocpatchError as error:
            if error.code != "TARGET_NOT_FOUND":
                raise
    token, check, used = readings[-1]
    return _only(model, parent, token, check), check, used


def _only(model: Model, parent: Node | None, token: str, check: str) -> Node:
    try:
        nodes = model.lookup(parent, token)
    except DocpatchError as error:
        if error.code == "TARGET_NOT_FOUND" and check and (place := numbered(token)) and place[1] > 1:
            _raise_if_moved(model, parent, place[0], token, check.lower())
        raise
    if len(nodes) > 1 and check:
        nodes = [node for node in nodes if model.digest(node).startswith(check.lower())] or nodes
    if len(nodes) > 1:
        candidates = [model.address(node) for node in nodes[:MOST_LISTED]]
        raise DocpatchError(
            "AMBIGUOUS_TARGET",
            f"{token} fits {len(nodes)} nodes: {', '.join(candidates)}. Use one of those addresses.",
            candidates=candidates,
        )
    return nodes[0]


def _raise_if_moved(model: Model, parent: Node | None, prefix: str, token: str, check: str) -> None:
    """A position past the end is stale, not missing, when its node is still there."""
    try:
        first = model.lookup(parent, f"{prefix}1")[0]
    except DocpatchError:
        return
    if moved := _with_check(model, first, check):
        message = f"There is no {token} now; the {first.kind} with check {check} is {_paths(moved)}."
        raise DocpatchError("STALE_TARGET", message, candidates=moved)


def _require_check(model: Model, node: Node, check: str) -> None:
    if model.digest(node)[:CHECK_DIGITS] == check:
        return
    moved = _with_check(model, node, check)
    where = (
        f"the {node.kind} with check {check} is {_paths(moved)}" if moved else f"nothing has check {check}"
    )
    text = excerpt(model.text(node))
    raise DocpatchError(
        "STALE_TARGET",
        f'{model.path(node)} now reads "{text}"; {where}.',
        candidates=moved,
        current=model.address(node),
        current_text=text,
    )


def _with_check(model: Model, like: Node, check: str) -> list[str]:
    fitting = (peer for peer in model.peers(like) if model.digest(peer).startswith(check))
    return [model.address(peer) for peer in islice(fitting, MOST_LISTED)]


def _paths(addresses: list[str]) -> str:
    return " or ".join(address.rpartition("#")[0] for address in addresses)
