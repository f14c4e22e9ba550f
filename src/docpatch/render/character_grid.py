"""LibreOffice gives a character two cells of a grid that is narrower than it, where Word narrows the character."""

import re

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element

_NARROWED = re.compile(rb'docGrid\s(?=[^>]*"linesAndChars")[^>]*charSpace="(-\d{1,6})"')


def narrowing_twips(body: bytes) -> int:
    """By how much the last such grid narrows each character; 0 if there is none."""
    return next((int(own) * 20 // 4096 for own in reversed(_NARROWED.findall(body))), 0)


def replace(root: Element, twips: int) -> None:
    """In a copy's body or styles, keep the grid's lines and space the characters instead."""
    for grid in root.iter(W.docGrid):
        if grid.get(W.type) == "linesAndChars" and grid.get(W.charSpace, "").startswith("-"):
            grid.set(W.type, "lines")
    for defaults in root.iterfind(f"{W.docDefaults}/{W.rPrDefault}/{W.rPr}"):
        order.put(defaults, xml.make(W.spacing, {W.val: str(twips)}))
