"""Narrows the tables and pictures that fitted their old pages and would stick out of their new ones."""

from collections.abc import Iterable

from docpatch.package import xml
from docpatch.package.namespaces import PIC, WP, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.tables.grid import shared_out
from docpatch.word.drawings import images, picture_frames
from docpatch.word.model import WordModel
from docpatch.word.pages import text_area
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking
from docpatch.word.table.tables import Table

_SLACK = 1.03
"""A table's cell margins may stand outside the text."""


def wide_things(blocks: Iterable[Element]) -> list[Element]:
    """The outer tables, and the pictures in lines outside them."""
    outer = (
        own
        for block in blocks
        for own in reader.own(block, W.tbl, PIC.pic)
        if xml.ancestor(own, W.tbl) is xml.ancestor(block, W.tbl)  # The blocks may stand in a cell.
    )
    return [
        own
        for own in outer
        if own.tag == W.tbl or (xml.ancestor(own, WP.inline) is not None and not images.is_grouped(own))
    ]


def room_emu(model: WordModel, thing: Element) -> int:
    return text_area.size_emu(model, thing)[0]


def fit(edit: Edit, model: WordModel, thing: Element, old_room_emu: int) -> None:
    room, part = room_emu(model, thing), edit.package.part_of(thing) or ""
    if room >= old_room_emu:
        return
    with tracking.suspended(edit), edit.steps.supporting():
        if thing.tag != W.tbl:
            width, height = picture_frames.size_emu(thing)
            if width > room:
                picture_frames.resize(edit, thing, (room, round(height * room / width)))
            return
        table = Table(model, Node("table", part, thing))
        widths, is_share = (
            table.grid.stated_widths_emu,
            xml.attribute(thing, f"{W.tblPr}/{W.tblW}", W.type) == "pct",
        )
        if not is_share and all(widths) and widths == table.grid.widths_emu and sum(widths) > room * _SLACK:
            table.set_widths(edit, shared_out(room, widths))
