"""Text that a slide draws and nobody sees, as it has the colour of its ground or lies under an opaque shape.

It may be design, so it is only listed.
"""

from collections.abc import Iterator

from docpatch.privacy.finding import Finding
from docpatch.slides.measure import contrast
from docpatch.slides.measure.drawn_page import DrawnPage, DrawnText
from docpatch.slides.measure.ground import Ground
from docpatch.slides.measure.paint import Painter
from docpatch.slides.model import SlidesModel

_INVISIBLE_CONTRAST = 1.1
_SAMPLES = 9


def findings(model: SlidesModel) -> Iterator[Finding]:
    for part in model.parts("slide"):
        page = DrawnPage(model, part)
        ground, painter = Ground(page), Painter(page)
        for text in (own for own in page.texts if own.ink.meets(page.bounds)):
            faint = [own.run for own in contrast.ratings(ground, text) if own.ratio < _INVISIBLE_CONTRAST]
            runs = faint or (text.frame.text.runs if _is_covered(page, painter, text) else [])
            if words := " ".join(run.text.strip() for run in runs).strip():
                yield Finding("faint text" if faint else "covered text", part, words, text.holder)


def _is_covered(page: DrawnPage, painter: Painter, text: DrawnText) -> bool:
    """Whether a shape that is always there lies on some of it."""
    covers = [
        item
        for item in page.near(text.ink)
        if item.depth > text.item.depth and not page.is_animated(item, "entr", "exit", "path")
    ]
    points = (
        line.placed((line.x + line.width * (number + 0.5) / _SAMPLES, line.center[1]))
        for line in (text.layout.lines if covers else ())
        for number in range(_SAMPLES)
    )
    return any(painter.hides(item, point) for point in points for item in covers)
