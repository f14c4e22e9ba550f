"""Text that is too faint against what lies behind it, or too small."""

from collections.abc import Callable, Iterator
from functools import partial

from docpatch.drawing.palette import Palette
from docpatch.package.namespaces import A
from docpatch.protocol.units import tidy
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding, Fix
from docpatch.slides.formatting.inheritance import FOOTER_TYPES
from docpatch.slides.measure import contrast, text_fit
from docpatch.slides.measure.drawn_page import DrawnText
from docpatch.slides.measure.ground import Ground
from docpatch.slides.measure.shaped_text import Autofit


def faint_texts(scene: Scene, ground: Ground) -> Iterator[Finding]:
    return _worst_of_each(scene, partial(_faint, scene, ground))


def tiny_texts(scene: Scene) -> Iterator[Finding]:
    return _worst_of_each(scene, partial(_tiny, scene))


def _worst_of_each(scene: Scene, rule: Callable[[DrawnText], Iterator[Finding]]) -> Iterator[Finding]:
    """One finding for a shape, at the worst cell if it is a table."""
    for item in scene.subjects:
        texts = [
            text
            for text in scene.texts_of(item)
            if item.role not in FOOTER_TYPES and text.ink.meets(scene.bounds)
        ]
        if found := [finding for text in texts for finding in rule(text)]:
            yield max(found, key=lambda finding: finding.amount)


def _tiny(scene: Scene, text: DrawnText) -> Iterator[Finding]:
    runs, autofit = text.frame.text.runs, text.frame.autofit
    size = text_fit.smallest(runs, autofit)
    # Sizes are meant for a slide 7.5 inches high; a lower one is enlarged more when it is shown.
    if size >= text_fit.READABLE_SIZE * min(1, scene.bounds.height / 540):
        return

    def fix() -> Fix | None:
        scale = text_fit.READABLE_SIZE / size
        if text.item.table or autofit != Autofit() or len({run.size for run in runs}) > 1:
            return None
        fits = text_fit.fits(text.frame, text.box, Autofit(scale))
        return {"op": "format_text", "target": text.holder, "size": text_fit.READABLE_SIZE} if fits else None

    shrunk = "" if autofit.font_scale == 1 else " once it is shrunk to fit"
    yield scene.finding("tiny_text", text, f"Some text is only {tidy(size)} pt{shrunk}.", -size, fix)


def _faint(scene: Scene, ground: Ground, text: DrawnText) -> Iterator[Finding]:
    faint = [rating for rating in contrast.ratings(ground, text) if rating.ratio < contrast.LEAST_CONTRAST]
    if not faint:
        return
    ratio, color, back, run = min(faint, key=lambda rating: rating.ratio)

    def fix() -> Fix | None:
        runs = text.frame.text.runs
        is_findable = len(faint) == 1 and "".join(other.text for other in runs).count(run.text.strip()) == 1
        if run.properties.child(A.hlinkClick, A.highlight) or not (len(faint) == len(runs) or is_findable):
            return None  # A link takes its colour from the theme.
        words = {} if len(faint) == len(runs) else {"find": run.text.strip()}
        return {
            "op": "format_text",
            "target": text.holder,
            **words,
            "color": Palette(scene.theme, [back]).text.name,
        }

    message = f"Text in {color.hex} on {back.hex} has a contrast of only {ratio:.1f} to 1."
    yield scene.finding("low_contrast", text, message, -ratio, fix)
