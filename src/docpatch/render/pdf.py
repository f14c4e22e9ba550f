"""PDF export, and the check that the application opens a file."""

from collections.abc import Collection, Sequence

from docpatch.errors import DocpatchError
from docpatch.package.package import Package
from docpatch.protocol.model import Model
from docpatch.render import cache, copies, pages, raster, risk_gate, slide_pictures
from docpatch.render.applications.interface import Application, Job
from docpatch.render.deck import Deck, SlidePage


def to_pdf(
    model: Model, target: str | None, allowed_risks: Collection[str], application: Application
) -> bytes:
    """The whole file, or the slides or pages of `target`. Hidden slides are included only when named."""
    risk_gate.require_allowed(model.package, allowed_risks)
    pdf = (_of_pages if model.package.format == "word" else _of_slides)(model, target, application)
    cache.trim()
    return pdf


def reopen(packages: Sequence[Package], allowed_risks: Collection[str], application: Application) -> None:
    """Have the application open whole files of one format now, and raise if it cannot or would repair one."""
    stripped, slide_counts = [], []
    for package in packages:
        risk_gate.require_allowed(package, allowed_risks)
        parts = [] if package.format == "word" else [slide.part for slide in Deck(package).slides]
        slide_counts.append(max(1, len(parts)))  # LibreOffice shows one blank slide for a deck with none.
        try:
            stripped.append(copies.Copy(package, slides=parts, is_strict=application.is_strict).to_bytes())
        except DocpatchError as error:
            raise DocpatchError("RENDER_FAILED", error.message) from None
    format_ = packages[0].format
    for converted, slides in zip(
        application.convert(Job(format_, stripped, opens_only=True)), slide_counts, strict=True
    ):
        # LibreOffice gives up on a slide without a word.
        if format_ == "slides" and converted.pdf and (opened := raster.page_count(converted.pdf)) != slides:
            message = f"{application.name} opened {opened} of {slides} slides. Check the file with verify."
            raise DocpatchError("RENDER_FAILED", message)


def _of_pages(model: Model, target: str | None, application: Application) -> bytes:
    layout, chosen = pages.select(model, [target] if target else [], application)
    return raster.joined([(layout.pdf, chosen[target])]) if target else layout.pdf


def _of_slides(model: Model, target: str | None, application: Application) -> bytes:
    deck = Deck(model.package)
    if target:
        views = [choice.view for choice in slide_pictures.select(model, deck, [target]).values()]
    else:
        views = [SlidePage(slide) for slide in deck.slides if not deck.is_hidden(slide)]
    if not views:
        raise DocpatchError(
            "TARGET_NOT_FOUND", "The deck has no slide to show. Add one, or name a hidden one."
        )
    # As few copies as can be: links between slides work only within one.
    runs = list(deck.groups(views))
    pdfs = slide_pictures.convert(deck, runs, application)
    if len(pdfs) == 1:
        return pdfs[0]
    return raster.joined([(pdf, range(1, len(run) + 1)) for pdf, run in zip(pdfs, runs, strict=True)])
