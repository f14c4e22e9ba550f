"""Finds elements of a live tree again in a copy's own tree."""

from collections.abc import Iterable
from functools import cache

from docpatch.package import xml
from docpatch.package.xml import Element

ElementPath = tuple[int, ...]
"""The position among its siblings of each ancestor below the root, and then the element's own."""


def of(elements: Iterable[Element]) -> list[ElementPath]:
    @cache
    def positions(parent: Element) -> dict[Element, int]:
        return {child: position for position, child in enumerate(xml.children(parent))}

    def path(element: Element) -> ElementPath:
        parent = element.getparent()
        return () if parent is None else (*path(parent), positions(parent)[element])

    return list(map(path, elements))


def at(root: Element, paths: Iterable[ElementPath]) -> list[Element]:
    @cache
    def children(path: ElementPath) -> list[Element]:
        return list(xml.children(element(path)))

    def element(path: ElementPath) -> Element:
        return children(path[:-1])[path[-1]] if path else root

    return list(map(element, paths))
