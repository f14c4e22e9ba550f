"""Compares `text_overflow` findings with where LibreOffice draws the text of real decks.

    python benchmarks/overflow.py FOLDER [--cache DIR] [--half 0|1] [--misses]

Each shape's text gets a colour of its own in a copy of the deck, so every glyph in the PDF can be traced to
its shape. A shape truly overflows if its glyphs pass its box by more than the rule's own allowance.
"""

import argparse
import ctypes
import hashlib
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from docpatch.drawing.measure import frames
from docpatch.drawing.measure.frames import Rectangle
from docpatch.drawing.theme import theme_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.qa.deck import overflow
from docpatch.qa.deck.scene import Scene
from docpatch.render import office
from docpatch.render.applications import libreoffice
from docpatch.render.copies import Copy
from docpatch.slides.format import SlidesFormat
from docpatch.slides.formatting.inheritance import AUTOFITS, Layers, TextStyles
from docpatch.slides.measure import shaped_text
from docpatch.slides.measure.drawn_page import DrawnText
from docpatch.slides.measure.paint import Painter

SLIDES_A_DECK = 40
MARK_RED = 0x5B
KEPT_PARTS = ("officeDocument", "slide", "slideLayout", "slideMaster", "theme", "themeOverride")


class Trial(NamedTuple):
    name: str
    lengthens: bool
    is_like_for_like: bool
    """Whether both sides are given the same installed fonts, and LibreOffice may not refit the text."""


TRIALS = (
    Trial("as saved, like for like", False, True),
    Trial("lengthened, like for like", True, True),
    Trial("as saved, LibreOffice's own autofit and fonts", False, False),
)


class Case(NamedTuple):
    page: int
    text: DrawnText
    allowance: Rectangle
    is_reported: bool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the PDFs for the next run")
    parser.add_argument("--half", type=int, choices=(0, 1), help="only the even or the odd decks")
    parser.add_argument("--misses", action="store_true", help="list each disagreement")
    options = parser.parse_args()
    decks = sorted(options.folder.glob("*.p[op]tx"))
    print("| Trial | Decks | Shapes | Both | Only ours | Only LibreOffice | Precision | Recall |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch, office.keep_warm():
        for trial in TRIALS:
            for half in (0, 1) if options.half is None else (options.half,):
                counts: Counter[tuple[bool, bool]] = Counter()
                for deck in decks[half::2]:
                    counts.update(outcomes(deck, trial, options.cache or Path(scratch), options.misses))
                if not counts:
                    raise SystemExit("LibreOffice drew no text of any deck in that folder.")
                both, ours, theirs = counts[True, True], counts[True, False], counts[False, True]
                shares = (f"{both / max(1, both + wrong):.1%}" for wrong in (ours, theirs))
                cells = (trial.name, ("even", "odd")[half], counts.total(), both, ours, theirs, *shares)
                print("|", " | ".join(map(str, cells)), "|", flush=True)


def outcomes(deck: Path, trial: Trial, cache: Path, lists_misses: bool) -> Iterator[tuple[bool, bool]]:
    """For each shape whose text LibreOffice drew: whether we report it, and whether it overflows there."""
    with Package(deck, editable=True) as package:
        slides = first_slides(package)
        if trial.lengthens:
            lengthen(package, slides, random.Random(deck.name))
        model = SlidesFormat(package)
        if trial.is_like_for_like:
            for text in (text for slide in slides for text in Scene(model, slide).texts):
                name_stand_ins(package, text)
        cases = [case for page, slide in enumerate(slides) for case in cases_on(Scene(model, slide), page)]
        if not cases:
            return
        for number, case in enumerate(cases):
            if trial.is_like_for_like:
                pin_autofit(package, case.text)
            placeholder(case.text, number)
        glyphs = drawn(pdf_of(package, slides, cache), cases)
    for number, ink in glyphs.items():
        case = cases[number]
        beyond = ink.beyond(Rectangle(0, 0, *(side / EMU_PER_POINT for side in case.text.box[2:4])))
        overflows = any(past > allowed for past, allowed in zip(beyond, case.allowance, strict=True))
        if lists_misses and overflows != case.is_reported:
            ours, theirs = ([round(side) for side in sides] for sides in (case.text.layout.overflow, beyond))
            print(f"{deck.name} s{case.page + 1}/sh{case.text.item.id}: ours {ours}, theirs {theirs}")
        yield case.is_reported, overflows


def first_slides(package: Package) -> list[str]:
    entries = package.xml(package.main).findall(f"{P.sldIdLst}/{P.sldId}")
    for entry in entries[SLIDES_A_DECK:]:
        package.unrelate(package.main, entry.get(R.id, ""))
        xml.remove(entry)
    return [part for entry in entries if (part := package.target(package.main, entry.get(R.id)))]


def lengthen(package: Package, slides: list[str], chance: random.Random) -> None:
    """As an edit would: every text becomes between one and four times as long."""
    for body in (body for slide in slides for body in package.xml(slide).iter(P.txBody)):
        factor = chance.uniform(1, 4)
        for text in body.iterfind(f"{A.p}/{A.r}/{A.t}"):
            text.text = " ".join([text.text or ""] * 4)[: round(len(text.text or "") * factor)]


def cases_on(scene: Scene, page: int) -> Iterator[Case]:
    painter = Painter(scene)
    reported = {found.element for found in overflow.findings(scene, painter) if found.rule == "text_overflow"}
    for text in scene.texts:
        if not text.item.table:
            yield Case(page, text, overflow.allowance(painter, text), text.holder in reported)


def looks(package: Package, text: DrawnText) -> Iterator[tuple[Element, Layers]]:
    """Each `a:rPr` and `a:endParaRPr`, with its effective properties."""
    for paragraph in text.holder.iter(A.p):
        styles = TextStyles(package, text.item.part, xml.parent_of(paragraph))
        runs = [order.ensure(run, A.rPr) for run in paragraph.iterchildren(A.r, A.fld, A.br)]
        for properties in (*runs, *paragraph.findall(A.endParaRPr)):
            yield properties, styles.run(paragraph, properties)


def name_stand_ins(package: Package, text: DrawnText) -> None:
    """LibreOffice would replace most missing fonts with DejaVu Sans, which is far wider than they are."""
    stand_ins, theme = text.frame.text.substitutions(), theme_of(package, text.item.part)
    for properties, layers in looks(package, text):
        if name := stand_ins.get(shaped_text.family(layers, A.latin, theme)):
            order.put(properties, xml.make(A.latin, {"typeface": name}))


def pin_autofit(package: Package, text: DrawnText) -> None:
    """LibreOffice refits text on opening, where PowerPoint draws what is stored."""
    body, autofit = order.ensure(text.holder, P.txBody), text.frame.autofit
    paragraphs = text.frame.text.paragraphs(autofit)
    for properties, layers in looks(package, text) if autofit.font_scale != 1 else ():
        properties.set("sz", str(round(autofit.scaled(shaped_text.Run("", layers).size) * 100)))
    for paragraph, measured in zip(body.findall(A.p), paragraphs, strict=True):
        if autofit.spacing_reduction and measured.line_spacing.lines:
            share = xml.make(A.spcPct, {"val": str(round(measured.line_spacing.lines * 100000))})
            order.put(order.ensure(paragraph, A.pPr), xml.make(A.lnSpc, None, share))
    frame = order.ensure(body, A.bodyPr)
    if text.frame.wraps or text.frame.fitting != A.spAutoFit:
        order.drop(frame, *AUTOFITS)
        order.insert(frame, xml.make(A.noAutofit))


def placeholder(text: DrawnText, number: int) -> None:
    for run in text.holder.iter(A.r, A.fld):
        properties = order.ensure(run, A.rPr)
        order.drop(properties, A.hlinkClick, A.ln, A.effectLst)
        color = xml.make(A.srgbClr, {"val": f"{MARK_RED:02X}{number:04X}"})
        order.put(properties, xml.make(A.solidFill, None, color))


def pdf_of(package: Package, slides: list[str], cache: Path) -> bytes:
    """Pictures and charts are left out, as they only cost time."""
    marked = Package(package.to_bytes())
    copy = Copy(
        marked, follow=lambda _, link: link if link.kind in KEPT_PARTS else None, slides=slides
    ).to_bytes()
    path = cache / f"{hashlib.sha256(copy).hexdigest()[:24]}.pdf"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(libreoffice.to_pdf([copy], "slides", ExportHiddenSlides=True)[0])
    return path.read_bytes()


def drawn(pdf: bytes, cases: list[Case]) -> dict[int, Rectangle]:
    """The bounds of each case's glyphs, in points from the top left corner of its upright box."""
    found = defaultdict(list)
    for page_number, page in enumerate(pypdfium2.PdfDocument(pdf)):
        characters, height = page.get_textpage(), page.get_height()
        for index in range(characters.count_chars()):
            red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
            pdfium.FPDFText_GetFillColor(characters, index, red, green, blue, alpha)
            number = green.value * 256 + blue.value
            is_ours = red.value == MARK_RED and number < len(cases) and cases[number].page == page_number
            if is_ours and chr(pdfium.FPDFText_GetUnicode(characters, index)).strip():
                left, bottom, right, top = characters.get_charbox(index)
                box = cases[number].text.box
                box = box._replace(flip_horizontal=box.flip_vertical)  # Text turns over, but is not mirrored.
                for x, y in ((left, height - top), (right, height - bottom)):
                    x, y = box.unplaced((x * EMU_PER_POINT, y * EMU_PER_POINT))
                    x, y = (x - box.x) / EMU_PER_POINT, (y - box.y) / EMU_PER_POINT
                    found[number].append(Rectangle(x, y, x, y))
    return {number: frames.union(points) for number, points in found.items()}


if __name__ == "__main__":
    main()
