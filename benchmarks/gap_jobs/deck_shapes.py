"""Decks of awkward shapes. Each is the deck that the operations' examples fit, with its bulk from slide 7 on."""

import copy
import io

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI
from pptx.util import Pt

from docpatch.compose import sample_files
from gap_jobs.jobs import OUTSIDE, entry


def _sample():
    """The deck and its seventh slide."""
    deck = pptx.Presentation(io.BytesIO(sample_files.sample("slides")))
    slide = deck.slides.add_slide(deck.slides[5].slide_layout)
    slide.shapes.title.text = OUTSIDE
    return deck, slide


def _area(deck):
    return 0, deck.slide_height // 4, deck.slide_width, deck.slide_height * 3 // 4


def _add_slide(deck, layout, number):
    slide = deck.slides.add_slide(layout)
    title, body = slide.placeholders
    title.text, body.text = f"Part {number}", entry(number)
    return slide


def slides(size, path):
    """Every fifth has notes."""
    deck, _ = _sample()
    for number in range(max(size, 3)):
        slide = _add_slide(deck, deck.slides[1].slide_layout, number)
        if number % 5 == 0:
            slide.notes_slide.notes_text_frame.text = f"Say {number}"
    deck.save(path)


def layouts(size, path):
    """A layout for each slide, as years of pasting leave them."""
    deck, _ = _sample()
    first, master = deck.slides[1].slide_layout, deck.slide_master
    listed = master.element.sldLayoutIdLst
    for number in range(size):
        root = copy.deepcopy(first.element)
        root.cSld.name = f"{number}_Content"
        name = PackURI(f"/ppt/slideLayouts/slideLayout{100 + number}.xml")
        part = type(first.part)(name, first.part.content_type, first.part.package, root)
        part.relate_to(master.part, RELATIONSHIP_TYPE.SLIDE_MASTER)
        listed.append(item := copy.deepcopy(listed[-1]))
        item.set("id", str(int(item.get("id")) + 1))
        item.rId = master.part.relate_to(part, RELATIONSHIP_TYPE.SLIDE_LAYOUT)
        _add_slide(deck, part.slide_layout, number)
    deck.save(path)


def _boxes(deck, slide, size, lines=5):
    """A grid of labelled boxes, whose ids count from 100. `lines` is a box's height in ems of its label."""
    columns = int(size**0.5) + 1
    _, top, width, height = _area(deck)
    width, height = width // columns, height // columns
    box = slide.shapes.add_shape(1, 0, 0, width, height)
    frame = box.text_frame
    frame.text = "Label"
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.paragraphs[0].runs[0].font.size = max(Pt(1), height // lines)
    made = [copy.deepcopy(box.element) for _ in range(size)]
    for number, element in enumerate(made):
        box.element.addprevious(element)
        row, column = divmod(number, columns)
        element.x, element.y = column * width, top + row * height
        element.nvSpPr.cNvPr.id = 100 + number
        next(element.iter("{*}t")).text = entry(number)
    box.element.getparent().remove(box.element)
    return made


def shapes(size, path):
    deck, slide = _sample()
    _boxes(deck, slide, size)
    deck.save(path)


def overflowing(size, path):
    """Each label runs over its neighbours."""
    deck, slide = _sample()
    _boxes(deck, slide, size, lines=2)
    deck.save(path)


def groups(size, path):
    """The same boxes in groups of three, which are grouped in threes again, up to one group."""
    deck, slide = _sample()
    level, empty = _boxes(deck, slide, size), slide.shapes.add_group_shape().element
    id_ = 100 + size
    while len(level) > 1:
        members, level = level, []
        for start in range(0, len(members), 3):
            empty.addprevious(group := copy.deepcopy(empty))
            group.nvGrpSpPr.cNvPr.id = id_ = id_ + 1
            group.extend(members[start : start + 3])
            left, top, width, height = group._child_extents
            group.x, group.y, group.cx, group.cy = left, top, width, height
            group.chOff.x, group.chOff.y, group.chExt.cx, group.chExt.cy = left, top, width, height
            level.append(group)
    empty.getparent().remove(empty)
    deck.save(path)


def paragraphs(size, path):
    """One text box, s7/sh3."""
    deck, slide = _sample()
    slide.shapes.add_textbox(*_area(deck)).text_frame.text = "\n".join(map(entry, range(size)))
    deck.save(path)


def table(size, path):
    """One table of four columns, s7/sh3."""
    deck, slide = _sample()
    rows = slide.shapes.add_table(size, 4, *_area(deck)).table._tbl.tr_lst
    for number, row in enumerate(rows):
        for cell, text in zip(row.tc_lst, (entry(number), "Open", f"{number % 97}", "EUR"), strict=True):
            cell.txBody.p_lst[0].append_text(text)
    deck.save(path)


def chart(size, path):
    """One line chart, s7/sh3, with its points in two series."""
    deck, slide = _sample()
    data = CategoryChartData()
    data.categories = [f"Day {number}" for number in range(size // 2)]
    for name, period in (("North", 97), ("South", 89)):
        data.add_series(name, [number % period for number in range(size // 2)])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, *_area(deck), data)
    deck.save(path)
