"""Small files to render, and ways to read what came out."""

import io
import zipfile

import pptx
import pypdfium2
from PIL import Image

from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.render import pictures

RED = (255, 0, 0)


def saved(document):
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def model_of(source):
    return open_model(Package(source if isinstance(source, bytes) else saved(source)))


def deck_of(*titles):
    deck = pptx.Presentation()
    for title in titles:
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    return deck


def render(source, *targets, baseline=None, **options):
    options = {"out": None, "allowed_risks": (), "overwrite": False, **options}
    before = None if baseline is None else model_of(baseline)
    return pictures.render(model_of(source), list(targets), baseline=before, changed=bool(before), **options)


def page_texts(pdf):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def red_png():
    out = io.BytesIO()
    Image.new("RGB", (40, 40), RED).save(out, "PNG")
    return out.getvalue()


def red_pixels(path):
    with Image.open(path) as image:
        return sum(n for n, (r, g, b) in image.getcolors(1 << 24) if r > 230 and g < 40 and b < 40)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
