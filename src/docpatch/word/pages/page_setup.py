"""Reads a section's page setup, and changes it, as a revision when the patch is tracked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_TWIP, measure_emu
from docpatch.word.model import WordModel
from docpatch.word.revisions import tracking

PAPERS_TWIPS = {
    "A3": (16838, 23811), "A4": (11906, 16838), "A5": (8391, 11906), "Letter": (12240, 15840), "Legal": (12240, 20160),
}  # fmt: skip
Start = Literal["next_page", "continuous", "even_page", "odd_page"]
STARTS = {"next_page": "nextPage", "continuous": "continuous", "even_page": "evenPage", "odd_page": "oddPage"}
MARGINS_TWIPS = {
    "top": 1440,
    "right": 1440,
    "bottom": 1440,
    "left": 1440,
    "header": 720,
    "footer": 720,
    "gutter": 0,
}


def twips(parent: Element | None, path: str, name: str, usual: int = 0) -> int:
    length = measure_emu(xml.attribute(parent, path, name), EMU_PER_TWIP)
    return usual if length is None else round(length / EMU_PER_TWIP)


def size_twips(section: Element | None) -> tuple[int, int]:
    return twips(section, W.pgSz, W.w, 12240), twips(section, W.pgSz, W.h, 15840)


def margin_twips(section: Element | None, side: str) -> int:
    return twips(section, W.pgMar, W(side), MARGINS_TWIPS[side])


def text_twips(section: Element | None) -> tuple[int, int]:
    """The width and the height between the margins."""
    width, height = size_twips(section)
    across, down = (
        sum(abs(margin_twips(section, side)) for side in sides)
        for sides in (("left", "right", "gutter"), ("top", "bottom"))
    )
    return width - across, height - down


def every_section(edit: Edit, model: WordModel) -> list[Node]:
    """Some programs leave out the last section's properties; then they are added."""
    body = model.body.root
    if all(node.element.getparent() is not body for node in model.counted("section")):
        with edit.steps.supporting():
            edit.steps.insert(xml.make(W.sectPr), into=body)
    return model.counted("section")


def targeted_sections(edit: Edit, model: WordModel) -> list[Node]:
    if edit.optional_target is None:
        return every_section(edit, model)
    return list(edit.target("section", "range").each)


@contextmanager
def changing(edit: Edit, section: Element, *children: str) -> Iterator[None]:
    with edit.steps.properties(section, *children, "w:sectPrChange"), tracking.changing(edit, section):
        yield
