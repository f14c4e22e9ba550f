"""Text that runs over a logo: a small picture of the layout or master, which is always drawn behind it."""

from collections.abc import Iterator
from functools import partial

from docpatch.drawing import colors
from docpatch.drawing.colors import Color
from docpatch.package.namespaces import P
from docpatch.qa.deck import collisions, fixes
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding
from docpatch.slides.formatting import inheritance
from docpatch.slides.measure.drawn_page import DrawnShape, DrawnText
from docpatch.slides.measure.paint import Painter
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.objects import shapes
from docpatch.slides.objects.geometry import Point

# Shares of the slide. What is larger, or runs along a whole side, is a backdrop or a band.
_MOST_AREA, _MOST_SIDE = 0.08, 0.45
# Of a colour channel, from the background's. Less is a watermark, or the logo's own margin.
_LEAST_DIFFERENCE = 0.25


def findings(scene: Scene, painter: Painter) -> Iterator[Finding]:
    for logo in (item for item in scene.inherited if _is_logo(scene, item)):
        area = rectangle(logo.box)
        for item in (item for item in scene.subjects if not _is_badge(scene, logo, item)):
            texts = [text for text in collisions.lasting_texts(scene, item) if text.ink.meets(area)]
            if crossing := [(text, n) for text in texts if (n := _samples_on(scene, painter, text, logo))]:
                yield _finding(scene, logo, crossing[0][0], sum(count for _, count in crossing))


def _is_logo(scene: Scene, item: DrawnShape) -> bool:
    bounds = item.box.bounds()
    width, height = bounds.width / scene.size_emu[0], bounds.height / scene.size_emu[1]
    return item.element.tag == P.pic and width * height < _MOST_AREA and max(width, height) < _MOST_SIDE


def _samples_on(scene: Scene, painter: Painter, text: DrawnText, logo: DrawnShape) -> int:
    """How many of the text's sample points lie on visible pixels of the logo."""
    points = [point for line in text.layout.lines for point in collisions.sample_points(line)]
    backs = painter.of_fill(inheritance.background(scene.package, scene.part)) or [colors.WHITE]
    between = [*scene.inherited, *scene.near(text.ink)]
    between = [item for item in between if logo.depth < item.depth <= text.item.depth]

    def is_inked(point: Point) -> bool:
        color = painter.pixel(logo, point)
        if color is None or any(painter.hides(item, point) for item in between):
            return False
        return all(_stands_out(color, back) for back in backs)

    count = sum(map(is_inked, points))
    return count if count >= min(collisions.LEAST_SAMPLES, len(points)) else 0


def _stands_out(color: Color, back: Color) -> bool:
    if back.red < 0:  # A picture, whose colours are not known.
        return color.alpha > _LEAST_DIFFERENCE
    return any(abs(a - b) >= _LEAST_DIFFERENCE for a, b in zip(color.over(back)[:3], back[:3], strict=True))


def _is_badge(scene: Scene, logo: DrawnShape, item: DrawnShape) -> bool:
    """Whether the design itself centres a placeholder on the picture, as it may a slide number."""
    x, y = item.box.center
    box = logo.box.bounds()
    return item.box.owner != scene.part and 0 <= x - box.x <= box.width and 0 <= y - box.y <= box.height


def _finding(scene: Scene, logo: DrawnShape, text: DrawnText, amount: int) -> Finding:
    owner = "master" if scene.package.xml(logo.part).tag == P.sldMaster else "layout"
    name = shapes.properties(logo.element).get("name", "")
    message = f'This text lies on the picture "{name}" of the {owner}.'
    found = scene.finding("text_overlap", text, message, amount, partial(fixes.off, scene, text.item, logo))
    return found._replace(identity=(text.item.id, owner, logo.id))
