"""Comments and their replies, with the shape and text that each is on."""

from functools import partial

from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt, members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides import addresses
from docpatch.slides.comments import comment_threads
from docpatch.slides.comments.comment_threads import AC
from docpatch.slides.model import SlidesModel

_QUOTED = 120


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    """A slide gives all its comments, a shape those on it, and a comment its own thread."""
    commented = (model.page(part) for part in model.parts("slide") if model.package.related(part, "comments"))
    scopes = members_of(targets) or commented
    nodes = dict.fromkeys(node for scope in scopes for node in _within(model, scope))
    rows = [partial(_row, model, node) for node in nodes]
    return Listing(["at", "author", "text", "in", "on", "reply_to", "resolved"], rows, ["date", "on_text"])


def _within(model: SlidesModel, scope: Node) -> list[Node]:
    if scope.kind == "comment":
        return [scope._replace(element=member) for member in comment_threads.thread(scope.element)]
    if scope.kind in addresses.PAGES:
        return comment_threads.nodes(model, scope)
    if scope.kind != "shape":
        return [] if scope.kind.startswith("chart") else _within(model, addresses.parent_of(model, scope))
    return [
        node for node in comment_threads.nodes(model, model.page(scope.part)) if _shape(model, node) == scope
    ]


def _row(model: SlidesModel, node: Node) -> Row:
    comment = node.element
    first, shape = comment_threads.thread(comment)[0], _shape(model, node)
    quoted = _quoted(model.text(shape), first.find(f"*/{AC.txMk}")) if shape else ""
    return {
        "at": node,
        "author": comment_threads.author(model, node),
        "text": model.text(node),
        "in": shape,
        "on": excerpt(quoted, _QUOTED) if first is comment else None,
        "reply_to": None if first is comment else node._replace(element=first),
        "resolved": comment_threads.is_resolved(comment) or None,
        "date": comment.get("created") or comment.get("dt"),
        "on_text": quoted,
    }


def _shape(model: SlidesModel, node: Node) -> Node | None:
    monikers = comment_threads.thread(node.element)[0].findall(f"*/{AC('*')}[@id]")
    found = (
        model.shapes_by_id(model.page(str(node.detail))).get(monikers[-1].get("id", "")) if monikers else None
    )
    return found[0] if found else None


def _quoted(text: str, moniker: Element | None) -> str:
    numbers = [] if moniker is None else [moniker.get("cp", ""), moniker.get("len", "0")]
    if not numbers or not all(number.isdecimal() for number in numbers):
        return ""
    start, length = (2 * int(number) for number in numbers)
    return text.encode("utf-16-le")[start : start + length].decode("utf-16-le", "ignore")
