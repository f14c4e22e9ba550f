"""Inserts a child where the schema wants it. Office ignores or repairs misplaced children."""

from functools import cache

from docpatch.package import xml
from docpatch.package.namespaces import MC, qualified
from docpatch.package.order_table import ORDERS
from docpatch.package.xml import Element

_MANY_CHILDREN = 50


def insert(parent: Element, child: Element) -> Element:
    """Add `child` after its own kind and before whatever must follow it."""
    sibling = _previous(parent, xml.tag_of(child))
    parent.insert(0, child) if sibling is None else sibling.addnext(child)
    return child


def previous(parent: Element, tag: str) -> Element | None:
    """The child that a new one must follow; the last one if the table has no order for the parent."""
    if xml.tag_of(parent) in _orders():
        return _previous(parent, tag)
    return next(parent.iterchildren("*", reversed=True), None)


def _previous(parent: Element, tag: str) -> Element | None:
    ranks = ranks_of(xml.tag_of(parent))
    rank = ranks[tag]
    # Among the many entries of a list, lxml passes over the later kinds much faster.
    is_long = len(parent) > _MANY_CHILDREN
    tags = [MC.AlternateContent, *(own for own in ranks if ranks[own] <= rank)] if is_long else ["*"]
    siblings = parent.iterchildren(*tags, reversed=True)
    return next((own for own in siblings if ranks.get(_standing_for(own), rank + 1) <= rank), None)


def put(parent: Element, child: Element) -> Element:
    """Add `child` in place of any like it, or that it excludes, as one fill excludes another."""
    drop(parent, *rivals(xml.tag_of(parent), xml.tag_of(child)))
    return insert(parent, child)


def ensure(parent: Element, *path: str) -> Element:
    """The descendant at `path`, made where it is missing."""
    for tag in path:
        child = parent.find(tag)
        parent = insert(parent, xml.make(tag)) if child is None else child
    return parent


def drop(parent: Element | None, *tags: str) -> None:
    if parent is not None and tags:
        for child in list(parent.iterchildren(*tags)):
            parent.remove(child)


def arrange(parent: Element) -> None:
    """Sort the children as the schema wants them, since some programs write any order. Unknown ones come last."""
    ranks = ranks_of(xml.tag_of(parent))
    parent[:] = sorted(parent, key=lambda child: ranks.get(xml.tag_of(child), len(ranks)))


def rivals(parent_tag: str, tag: str) -> list[str]:
    """`tag` and the alternatives that share its place."""
    ranks = ranks_of(parent_tag)
    return [other for other, rank in ranks.items() if rank == ranks[tag]]


def _standing_for(sibling: Element) -> str:
    """The tag by which a child is ordered. A transition or chart style with a fallback counts as what it wraps."""
    wrapped = sibling.find("{*}Fallback/*") if sibling.tag == MC.AlternateContent else None
    return xml.tag_of(sibling if wrapped is None else wrapped)


@cache
def ranks_of(parent_tag: str) -> dict[str, int]:
    prefix, order = _orders()[parent_tag]
    return {
        qualified(name if ":" in name else f"{prefix}:{name}"): rank
        for rank, alternatives in enumerate(order.split())
        for name in alternatives.split("|")
    }


@cache
def _orders() -> dict[str, tuple[str, str]]:
    return {
        qualified(parent): (parents.partition(":")[0], order)
        for parents, order in ORDERS.items()
        for parent in parents.split()
    }
