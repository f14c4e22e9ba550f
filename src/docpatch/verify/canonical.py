"""XML reduced to what it means: no prefixes, attribute order, comments or indentation."""

import hashlib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import msgspec
from lxml import etree

from docpatch.package.xml import Element
from docpatch.protocol.claims import OWN_TEXT

Mask = dict[str, Any]
"""The properties that may differ: by name, True for all of one, or a mask of what is inside it."""

_SPACE_COUNTS = ("}t", "}delText", "}instrText", "}delInstrText", "}text", "}v")
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"


def canonical(element: Element) -> Hashable:
    has_text, inner = element.text, []
    if not has_text and not len(element):
        return str(element.tag), tuple(sorted(element.items())), "", ()
    # A slice is quicker than an iterator, and this runs for every element of a part.
    for child in element[:]:
        has_text = has_text or child.tail
        if isinstance(child.tag, str):
            inner.append(canonical(child))
    return (
        str(element.tag),
        tuple(sorted(element.items())),
        own_text(element) if has_text else "",
        tuple(inner),
    )


def is_same(first: Element, second: Element) -> bool:
    return has_same_bytes(first, second) or canonical(first) == canonical(second)


def has_same_bytes(first: Element, second: Element) -> bool:
    one, other = (etree.tostring(own, encoding="utf-8", with_tail=False) for own in (first, second))
    return one == other


def attributes(element: Element, mask: Mask | None = None) -> tuple[tuple[str, str], ...]:
    items = element.items()
    if mask:
        items = [item for item in items if f"@{item[0]}" not in mask]
    return tuple(sorted(items))


def own_text(element: Element) -> str:
    text = element.text or ""
    if len(element):
        text += "".join(child.tail or "" for child in element)
    if text.isspace() and not (
        str(element.tag).endswith(_SPACE_COUNTS) or (element.get(_PRESERVE) and not len(element))
    ):
        return ""
    return text


def digest(elements: Iterable[Element]) -> str:
    found = hashlib.sha256()
    for element in elements:
        found.update(msgspec.json.encode(canonical(element)))
    return found.hexdigest()


def mask_of(paths: Iterable[Sequence[str]], inherited: Mask | None = None) -> Mask:
    mask = dict(inherited or {})
    for first, *rest in paths:
        if mask.get(first) is not True:
            mask[first] = mask_of([rest], mask.get(first)) if rest else True
    return mask


def is_masked(element: Element, mask: Mask) -> bool:
    """Whether nothing of an element is left once what its parent's mask names is taken away."""
    inner = mask.get(str(element.tag))
    if inner is None or inner is True:
        return bool(inner)
    has_text = OWN_TEXT not in inner and own_text(element)
    is_bare = not attributes(element, inner) and not has_text
    return is_bare and all(is_masked(child, inner) for child in element.iterchildren("*"))
