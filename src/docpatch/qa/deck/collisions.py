"""Text on other text, and text hidden by a picture or a filled shape."""

from collections.abc import Container, Iterator
from functools import lru_cache, partial
from itertools import islice

from docpatch.drawing.measure import frames
from docpatch.package.namespaces import P
from docpatch.qa.deck import fixes
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding
from docpatch.slides.measure.drawn_page import DrawnShape, DrawnText
from docpatch.slides.measure.paint import Painter
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.objects.geometry import Box, Point

_MOST_A_SHAPE = 3  # In a pile of shapes, naming every pair would help nobody.
LEAST_SAMPLES = 3  # About a letter and a half.
_MOST_SAMPLES_A_LINE = 400
# Lines collide when they share this much of their height. Less is a descender beside an ascender.
_SHARED_HEIGHT = 0.25


def findings(scene: Scene, painter: Painter) -> Iterator[Finding]:
    """Those of each pair of shapes in which one is a subject."""
    subjects = {item.depth for item in scene.subjects}
    lowers = {item.depth: item for item in scene.subjects}
    if len(subjects) < len(scene.own):
        for upper in scene.subjects:
            lowers |= {e.depth: e for e in scene.near(scene.extent(upper)) if e.depth < upper.depth}
    for depth, item in sorted(lowers.items()):
        if texts := lasting_texts(scene, item):
            found = _on_top_of(scene, painter, item, texts, None if depth in subjects else subjects)
            yield from islice(found, _MOST_A_SHAPE)


def _on_top_of(
    scene: Scene, painter: Painter, lower: DrawnShape, texts: list[DrawnText], only: Container[int] | None
) -> Iterator[Finding]:
    """`only` has the depths of the shapes to report, if not all."""
    for upper in scene.near(frames.union(text.ink for text in texts)):
        if upper.depth <= lower.depth or scene.is_animated(upper, "exit", "path"):
            continue
        area = rectangle(upper.box)
        under = [text for text in texts if text.ink.meets(area)]
        if under and _is_dimming_overlay(scene, painter, upper):
            return
        if only is not None and upper.depth not in only:
            continue
        if hidden := [
            (text, count) for text in under if (count := _hidden_samples(scene, painter, text, upper))
        ]:
            # A shape that is brought in over text is how a slide reveals something.
            if not scene.is_animated(upper, "entr"):
                yield _covered(scene, upper, hidden)
        elif crossed := _crossed(texts, lasting_texts(scene, upper)):
            yield _overlap(scene, *crossed)


def _is_dimming_overlay(scene: Scene, painter: Painter, item: DrawnShape) -> bool:
    """Whether a shape is a translucent sheet over most of the slide, which dims what lies beneath on purpose."""
    is_large = 2 * item.box.width * item.box.height > scene.size_emu[0] * scene.size_emu[1]
    return is_large and any(0.5 <= color.alpha < 1 for color in painter.at(item, item.box.center))


def lasting_texts(scene: Scene, item: DrawnShape) -> list[DrawnText]:
    """A shape's texts that are on the slide, unless an animation removes or moves the shape."""
    texts = [text for text in scene.texts_of(item) if text.ink.meets(scene.bounds)]
    return [] if texts and scene.is_animated(item, "exit", "path") else texts


def _covered(scene: Scene, cover: DrawnShape, hidden: list[tuple[DrawnText, int]]) -> Finding:
    text = hidden[0][0]
    kind = "picture" if cover.element.tag == P.pic else "table" if cover.table else "shape"
    fix = partial(fixes.apart, scene, text.item, cover)
    amount = sum(count for _, count in hidden)
    return scene.finding(
        "text_covered", text, f"The {kind} {{other}} hides some of this text.", amount, fix, cover
    )


def _overlap(scene: Scene, lower: DrawnText, upper: DrawnText, amount: int) -> Finding:
    fix = partial(fixes.apart, scene, upper.item, lower.item)
    return scene.finding(
        "text_overlap", upper, "This text lies on the text of {other}.", amount, fix, lower.item
    )


def _hidden_samples(scene: Scene, painter: Painter, text: DrawnText, cover: DrawnShape) -> int:
    if painter.is_clear(cover):
        return 0
    area = rectangle(cover.box)
    points = [point for bounds, line in text.lines if area.meets(bounds) for point in sample_points(line)]
    count = sum(_is_on_slide(scene, point) and painter.hides(cover, point) for point in points)
    return count if _is_noticeable(count, text.layout.lines) else 0


def _is_noticeable(count: int, lines: list[Box]) -> bool:
    """Whether so many sample points are enough, or else all that the lines have."""
    return count >= LEAST_SAMPLES or 0 < sum(map(_sample_count, lines)) <= count


def _crossed(
    lower_texts: list[DrawnText], upper_texts: list[DrawnText]
) -> tuple[DrawnText, DrawnText, int] | None:
    for lower in lower_texts:
        for upper in upper_texts:
            if lower.ink.meets(upper.ink):
                others = [(area, line) for area, line in lower.lines if area.meets(upper.ink)]
                count = sum(
                    _crossing(line, near)
                    for area, line in (upper.lines if others else ())
                    if (near := [other for bounds, other in others if area.meets(bounds)])
                )
                if _is_noticeable(count, upper.layout.lines):
                    return lower, upper, count
    return None


def _crossing(line: Box, others: list[Box]) -> int:
    """How many of the line's sample points lie on one of the other lines."""
    crossed: set[int] = set()
    for other in others:
        reach = (line.height + other.height) / 2 - _SHARED_HEIGHT * min(line.height, other.height)
        left, right, middle = other.x, other.x + other.width, other.center[1]
        points = enumerate(map(other.unplaced, sample_points(line)))
        crossed.update([n for n, (x, y) in points if left <= x <= right and abs(y - middle) < reach])
    return len(crossed)


@lru_cache(maxsize=1024)  # A line is tested against each of its neighbours.
def sample_points(line: Box) -> tuple[Point, ...]:
    """Points along the middle of a line, about two for each letter, at which overlap is tested."""
    count, middle = _sample_count(line), line.center[1]
    return tuple(line.placed((line.x + line.width * (n + 0.5) / count, middle)) for n in range(count))


def _sample_count(line: Box) -> int:
    return min(_MOST_SAMPLES_A_LINE, max(1, round(3 * line.width / max(1, line.height))))


def _is_on_slide(scene: Scene, point: Point) -> bool:
    return 0 <= point[0] <= scene.size_emu[0] and 0 <= point[1] <= scene.size_emu[1]
