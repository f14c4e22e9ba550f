"""Decks of awkward shapes, and the jobs on each."""

import copy
import io

import pptx

from docpatch.compose import sample_files
from gap_jobs import jobs
from gap_jobs.jobs import OUTSIDE, REPLACE_ALL, WORD_INSIDE, Ratio, Shape, entry, views


def _sample():
    """The deck that the operations' examples fit, with one more slide, which is returned too."""
    deck = pptx.Presentation(io.BytesIO(sample_files.sample("slides")))
    slide = deck.slides.add_slide(deck.slides[5].slide_layout)
    slide.shapes.title.text = OUTSIDE
    return deck, slide


def slides(size, path):
    deck, _ = _sample()
    for number in range(max(size, 3)):
        slide = deck.slides.add_slide(deck.slides[1].slide_layout)
        title, body = slide.placeholders
        title.text, body.text = f"Part {number}", entry(number)
    deck.save(path)


def shapes(size, path):
    """One slide with a grid of labelled boxes."""
    deck, slide = _sample()
    columns = int(size**0.5) + 1
    width, height = deck.slide_width // columns, deck.slide_height * 3 // 4 // columns
    box = slide.shapes.add_shape(1, 0, 0, width, height)
    box.text = "Label"
    box.text_frame.paragraphs[0].runs[0].font.size = pptx.util.Pt(4)
    for number in range(size):
        box.element.addprevious(element := copy.deepcopy(box.element))
        row, column = divmod(number, columns)
        element.x, element.y = column * width, deck.slide_height // 4 + row * height
        element.nvSpPr.cNvPr.id = 100 + number
        next(element.iter("{*}t")).text = entry(number)
    box.element.getparent().remove(box.element)
    deck.save(path)


def _everything():
    return [*jobs.all_views("slides"), *jobs.commands(), *jobs.examples("slides")]


SHAPES = [
    Shape("small_deck", "slides", slides, 0, [*views("outline", "text"), *jobs.commands()], _everything),
    Shape("slides", "slides", slides, 30, [*views("outline", "text"), WORD_INSIDE, REPLACE_ALL], _everything),
    Shape("shapes", "slides", shapes, 100, [*views("shapes"), WORD_INSIDE], _everything),
]

RATIOS = [Ratio("shapes", 1000, "a word outside", "view shapes", 3)]
