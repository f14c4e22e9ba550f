"""Operations that cure an error. Each is measured first, and is not offered if it would not work."""

from docpatch.drawing.measure.frames import Rectangle
from docpatch.package.namespaces import A, P
from docpatch.protocol.units import EMU_PER_POINT, pixels
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Fix
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.drawn_page import DrawnShape, DrawnText
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.objects import geometry

_GAP_POINTS = 6


def fit(scene: Scene, text: DrawnText) -> Fix | None:
    """Shrink the text, or let the box grow into free room if it follows its text or the text would be tiny."""
    shrink = {"op": "fit_text", "target": text.holder}
    shrunk = text_fit.shrunk(text.frame, text.box)
    is_readable = shrunk and text_fit.smallest(text.frame.text.runs, shrunk) >= text_fit.READABLE_SIZE
    if text.frame.fitting == A.spAutoFit or not is_readable:
        grown = text_fit.grown(text.frame, text.box)
        if text_fit.fits(text.frame, grown) and _is_free(scene, text.item, rectangle(grown)):
            return shrink | {"mode": "grow"}
    return shrink if shrunk else None


def text_on_slide(scene: Scene, text: DrawnText) -> Fix | None:
    if max(rectangle(text.box).beyond(scene.bounds)) <= 0:
        return fit(scene, text)
    return on_slide(scene, text.item, scene.extent(text.item)) or on_slide(scene, text.item, text.ink)


def table_on_slide(scene: Scene, item: DrawnShape) -> Fix | None:
    area = rectangle(item.box)
    left, top, right, _ = area.beyond(scene.bounds)
    stated = geometry.box(scene.package, item.part, item.element)
    if item.table and stated and max(left, top, right) <= 0:
        room_emu = text_fit.table_room_emu(stated, scene.size_emu[1])
        if text_fit.shrunk_table(item.table, room_emu, text_fit.READABLE_SIZE):
            return {"op": "fit_text", "target": item.element}
        if not (moved := on_slide(scene, item, area)) and text_fit.shrunk_table(item.table, room_emu):
            return {"op": "fit_text", "target": item.element}
        return moved
    return on_slide(scene, item, area)


def on_slide(scene: Scene, item: DrawnShape, area: Rectangle) -> Fix | None:
    """The shortest move that brings `area` onto the slide, if it lands on nothing."""
    left, top, right, bottom = (past + _GAP_POINTS if past > 0 else 0 for past in area.beyond(scene.bounds))
    across, down = left - right, top - bottom
    is_on_slide = max(area.moved(across, down).beyond(scene.bounds)) <= 0
    if is_on_slide and _is_free(scene, item, scene.ink(item).moved(across, down)):
        return _moved(item, across, down)
    return None


def apart(scene: Scene, item: DrawnShape, other: DrawnShape) -> Fix | None:
    """Fit whichever text has left its box for the other's place; else move one of the two to free room."""
    return (
        _fit_strayed(scene, item, other)
        or _fit_strayed(scene, other, item)
        or _clear_of(scene, item, other)
        or _clear_of(scene, other, item)
    )


def off(scene: Scene, item: DrawnShape, logo: DrawnShape) -> Fix | None:
    """Like `apart`, for text that lies on something which cannot be moved."""
    return _fit_strayed(scene, item, logo) or _clear_of(scene, item, logo)


def _fit_strayed(scene: Scene, item: DrawnShape, other: DrawnShape) -> Fix | None:
    for text in () if item.table else scene.texts_of(item):
        if max(text.layout.overflow) > 0 and not rectangle(text.box).meets(scene.ink(other)):
            return fit(scene, text)
    return None


def _clear_of(scene: Scene, item: DrawnShape, other: DrawnShape) -> Fix | None:
    ink, obstacle, extent = scene.ink(item), scene.ink(other), scene.extent(item)
    moves = [
        (0, obstacle.bottom - ink.top + _GAP_POINTS),
        (0, obstacle.top - ink.bottom - _GAP_POINTS),
        (obstacle.right - ink.left + _GAP_POINTS, 0),
        (obstacle.left - ink.right - _GAP_POINTS, 0),
    ]
    for move in sorted(moves, key=lambda move: abs(sum(move))):
        if max(extent.moved(*move).beyond(scene.bounds)) <= 0 and _is_free(scene, item, ink.moved(*move)):
            return _moved(item, *move)
    return None


def _moved(item: DrawnShape, across_points: float, down_points: float) -> Fix:
    steps = {"x": (item.box.x, across_points), "y": (item.box.y, down_points)}
    place = {
        name: round(pixels(start + step * EMU_PER_POINT)) for name, (start, step) in steps.items() if step
    }
    return {"op": "place_shape", "target": item.element, **place}


def _is_free(scene: Scene, item: DrawnShape, area: Rectangle) -> bool:
    """Whether `area` is on the slide, and clear of everything but the backdrops behind `item`."""
    taken = (
        scene.ink(other)
        for other in scene.near(area)
        if other is not item
        and other.element.tag != P.cxnSp
        and (other.depth > item.depth or scene.texts_of(other) or other.is_graphic)
    )
    return max(area.beyond(scene.bounds)) <= 0 and not any(map(area.meets, taken))
