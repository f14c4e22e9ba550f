"""XML reduced to what it means: no prefixes, attribute order, comments or indentation."""

import hashlib
from collections.abc import Hashable, Iterable
from typing import Any

import msgspec

from docpatch.package.xml import Element

Mask = dict[str, Any]
"""The properties that may differ: by name, True for all of one, or a mask of what is inside it."""

_SPACE_COUNTS = ("}t", "}delText", "}instrText", "}delInstrText", "}text", "}v")
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"


def canonical(element: Element) -> Hashable:
    inner = tuple(map(canonical, element.iterchildren("*"))) if len(element) else ()
    return str(element.tag), tuple(sorted(element.items())), own_text(element), inner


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


def mask_of(paths: Iterable[list[str]], inherited: Mask | None = None) -> Mask:
    mask = dict(inherited or {})
    for first, *rest in paths:
        if mask.get(first) is not True:
            mask[first] = mask_of([rest], mask.get(first)) if rest else True
    return mask
