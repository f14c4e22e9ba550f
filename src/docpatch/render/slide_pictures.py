"""Pictures of slides, and of single shapes."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageChops

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol import addresses
from docpatch.protocol.model import Model, Node
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.render import cache, office, paths, raster
from docpatch.render.applications.interface import Application, Job
from docpatch.render.deck import BACKGROUND, Deck, Slide, SlidePage
from docpatch.slides.objects import geometry, shapes
from docpatch.text import alignment

BATCH = 25
"""How many slides the application gets at a time."""

log = logging.getLogger("docpatch")


class Selected(NamedTuple):
    """What a target asks to be drawn: a page, and the shape to crop it to."""

    view: SlidePage
    shape: Element | None = None


def draw(
    model: Model, targets: Sequence[str], baseline: Model | None, dpi: int, application: Application
) -> tuple[dict[str, Path], dict[str, Any]]:
    """Each target's PNG in the cache, and facts for the answer. With `baseline`, only what differs."""
    deck = Deck(model.package)
    chosen = select(model, deck, targets)
    facts: dict[str, Any] = {}
    if baseline is not None:
        before = Deck(baseline.package)
        changed = _changed(before, deck)
        chosen = {at: choice for at, choice in chosen.items() if choice.view.slide in changed}
        remaining = {slide.id for slide in deck.slides}
        facts["removed"] = [f"s{slide.number}" for slide in before.slides if slide.id not in remaining]
    views = [choice.view for choice in chosen.values()]
    drawn = _pictures(
        deck, [*views, *(SlidePage(v.slide, BACKGROUND) for v in views if v.only)], dpi, application
    )
    pictures = {}
    for at, (view, shape) in chosen.items():
        pictures[at] = drawn[view]
        if shape is not None:
            empty = drawn[SlidePage(view.slide, BACKGROUND)]
            pictures[at], origin = _cropped(deck, at, view.slide, shape, drawn[view], empty, dpi)
            facts.setdefault("origins", {})[at] = origin
    slides = dict.fromkeys(view.slide for view in views)
    facts["hidden"] = [f"s{slide.number}" for slide in slides if deck.is_hidden(slide)]
    return pictures, {name: fact for name, fact in facts.items() if fact}


def select(model: Model, deck: Deck, targets: Sequence[str]) -> dict[str, Selected]:
    """What the targets show, by address. Text, cells and chart parts are shown by their shape."""
    if not targets:
        return {f"s{slide.number}": Selected(SlidePage(slide)) for slide in deck.slides}
    by_part = {slide.part: slide for slide in deck.slides}
    chosen = {}
    for target in targets:
        for node in _on_slides(model, target, by_part):
            slide = by_part[node.part]
            shape = next(
                (e for e in (node.element, *node.element.iterancestors()) if e.tag in shapes.TAGS), None
            )
            if shape is None:
                chosen[f"s{slide.number}"] = Selected(SlidePage(slide))
            else:
                id_ = next((properties.get("id") for properties in shape.iter("{*}cNvPr")), "")
                at = f"s{slide.number}/sh{id_}"
                if at in chosen and chosen[at].shape is not shape:  # Some producers repeat an id.
                    at = model.address(Node("shape", slide.part, shape))
                chosen[at] = Selected(SlidePage(slide, paths.of([shape])[0]), shape)
    return chosen


def convert(deck: Deck, groups: Sequence[Sequence[SlidePage]], application: Application) -> list[bytes]:
    """Make a PDF for each group, with a page for each of its members."""
    job = Job("slides", [deck.copy(group, is_strict=application.is_strict) for group in groups])
    pdfs = [converted.pdf for converted in application.convert(job)]
    for group, pdf in zip(groups, pdfs, strict=True):
        if raster.page_count(pdf) != len(group):
            message = f"{application.name} lost slides from s{group[0].slide.number} on. Check the file with verify."
            raise DocpatchError("RENDER_FAILED", message)
    return pdfs


def _on_slides(model: Model, target: str, by_part: dict[str, Slide]) -> Sequence[Node]:
    address = target
    while address:
        nodes = addresses.resolve(model, address).node.each
        if nodes[0].part in by_part:
            return nodes
        address = address.rpartition("/")[0]
    raise DocpatchError(
        "INVALID_REQUEST", f"{target} is not on a slide. Render a slide that uses it, such as s1."
    )


def _changed(before: Deck, after: Deck) -> set[Slide]:
    """The slides that are new, edited or moved, but not those that only have another number."""
    old, new = [[(slide.id, deck.slide_digest(slide)) for slide in deck.slides] for deck in (before, after)]
    return set(after.slides) - {after.slides[index] for _, index in alignment.common(old, new)}


def _pictures(
    deck: Deck, views: Sequence[SlidePage], dpi: int, application: Application
) -> dict[SlidePage, Path]:
    width, height = (max(1, round(_pixels(side, dpi))) for side in geometry.slide_size(deck.package))
    raster.require_drawable(width, height, dpi)
    digests = {
        slide: (deck.slide_digest(slide), deck.printed_number(slide))
        for slide in {view.slide for view in views}
    }
    names = {
        view: cache.key("slide", application.name, digests[view.slide], view.only, dpi) + ".png"
        for view in views
    }
    found = {name: path for name in names.values() if (path := cache.find(name))}
    missing = list({name: view for view, name in names.items() if name not in found}.values())
    is_long = len(missing) > BATCH
    with office.keep_warm() if is_long else nullcontext():
        for start in range(0, len(missing), BATCH):
            groups = list(deck.groups(missing[start : start + BATCH]))
            for group, pdf in zip(groups, convert(deck, groups, application), strict=True):
                for page, view in enumerate(group, 1):
                    image = raster.picture(pdf, page, dpi, (width, height))
                    found[names[view]] = cache.store(names[view], raster.png(image))
            if is_long:
                log.info("Rendered %d of %d slides", min(start + BATCH, len(missing)), len(missing))
    return {view: found[name] for view, name in names.items()}


def _cropped(
    deck: Deck, at: str, slide: Slide, shape: Element, alone: Path, empty: Path, dpi: int
) -> tuple[Path, list[int]]:
    """The shape's box, widened to whatever it draws outside that, and where on the slide it starts."""
    with Image.open(alone) as image, Image.open(empty) as background:
        areas = [ImageChops.difference(image, background).getbbox()]
        if box := geometry.box(deck.package, slide.part, shape):
            x, y, width, height = (_pixels(length, dpi) for length in box.bounds()[:4])
            left, top = max(0, round(x)), max(0, round(y))
            right, bottom = min(image.width, round(x + width)), min(image.height, round(y + height))
            if left <= right and top <= bottom and left < image.width and top < image.height:
                areas.append((left, top, max(right, left + 1), max(bottom, top + 1)))
        if not any(areas):
            message = (
                f"{at} lies outside the slide or draws nothing. Render s{slide.number}, or inspect the shape."
            )
            raise DocpatchError("RENDER_FAILED", message)
        lefts, tops, rights, bottoms = zip(*filter(None, areas), strict=True)
        area = min(lefts), min(tops), max(rights), max(bottoms)
        name = cache.key(alone.name, area) + ".png"
        path = cache.find(name) or cache.store(name, raster.png(image.crop(area)))
    return path, [round(side * 96 / dpi) for side in area[:2]]


def _pixels(length_emu: float, dpi: int) -> float:
    return length_emu / EMU_PER_PIXEL * dpi / 96
