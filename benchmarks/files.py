"""The files that the speed benchmarks edit, generated once into a temporary folder."""

import copy
import io
import random
import tempfile
from pathlib import Path

import docx
import pptx
from PIL import Image
from pptx.util import Inches
from timing import PHRASE

FOLDER = Path(tempfile.gettempdir()) / "docpatch-benchmarks"

_WORDS = ["party", "fee", "term", "notice", "service", "shall", "agreement", "the", "of", "under", "written"]


def small_document() -> Path:
    return _cached("small.docx", lambda: _document(40, 0))


def large_document(scale: int = 1) -> Path:
    """20,000 paragraphs of five runs each, and 30 MB of pictures."""
    return _cached(f"large{scale}.docx", lambda: _document(20_000 * scale, 30 * scale))


def large_deck(scale: int = 1) -> Path:
    """300 slides, and 100 MB of pictures."""
    return _cached(f"large{scale}.pptx", lambda: _deck(300 * scale, 100 * scale))


def long_contract() -> Path:
    """3,000 paragraphs of five runs each, which is some 150 pages."""
    return _cached("contract.docx", lambda: _document(3000, 0))


def priced_table() -> Path:
    """A paragraph, and a table of 5,000 rows and four columns."""
    return _cached("table.docx", lambda: _table(5000))


def _cached(name, make) -> Path:
    FOLDER.mkdir(exist_ok=True)
    if not (path := FOLDER / name).exists():
        make().save(FOLDER / "unfinished")
        (FOLDER / "unfinished").replace(path)
    return path


def _sentence(chance, words):
    return " ".join(chance.choices(_WORDS, k=words)) + f" {chance.randrange(10**6)} "


def _picture(chance):
    """A megabyte of noise, which like a photograph does not compress."""
    out = io.BytesIO()
    Image.frombytes("RGB", (577, 577), chance.randbytes(577 * 577 * 3)).save(out, "PNG", compress_level=1)
    return out


def _document(paragraphs, megabytes):
    chance, document = random.Random(1), docx.Document()
    heading, body = document.add_heading("Heading", 1), document.add_paragraph()
    for number in range(5):
        run = body.add_run("text ")
        run.bold, run.italic, run.font.name = number == 1, number == 3, "Calibri"
    for _ in range(megabytes):
        document.add_picture(_picture(chance), Inches(1))
    end = document.element.body.sectPr
    for number in range(paragraphs):
        end.addprevious(element := copy.deepcopy((body if number % 50 else heading)._p))
        for text in element.iter("{*}t"):
            text.text = _sentence(chance, 4)
        if number == paragraphs // 2 + 1:
            text.text = f"is due {PHRASE}."
    return document


def _table(rows):
    chance, document = random.Random(1), docx.Document()
    document.add_paragraph("The prices are as follows.")
    table = document.add_table(1, 4, "Table Grid")
    for cell in table.rows[0].cells:
        cell.text = "Heading"
    for _ in range(rows):
        table._tbl.append(row := copy.deepcopy(table._tbl[2]))
        for text in row.iter("{*}t"):
            text.text = _sentence(chance, 1).strip()
    document.add_paragraph("Signed.")
    return document


def _deck(slides, megabytes):
    chance, presentation = random.Random(1), pptx.Presentation()
    for number in range(slides):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = _sentence(chance, 3)
        lines = [_sentence(chance, 4) for _ in range(4)]
        slide.placeholders[1].text = "\n".join([*lines, f"Due {PHRASE}" if number == slides // 2 else "End"])
        if number % (slides // megabytes) == 0:
            slide.shapes.add_picture(_picture(chance), Inches(9), Inches(6.5), Inches(0.8))
    return presentation
