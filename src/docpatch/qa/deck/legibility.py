"""Text that is too faint against what lies behind it, or too small."""

from collections.abc import Iterator

from docpatch.drawing import colors
from docpatch.drawing.colors import Color
from docpatch.package.namespaces import A
from docpatch.protocol.units import tidy
from docpatch.qa.deck.paint import Painter
from docpatch.qa.deck.scene import DrawnText, Scene
from docpatch.qa.finding import Finding, Fix
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import FILLS, Fill
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.shaped_text import Autofit, Run
from docpatch.slides.objects.geometry import Point
from docpatch.slides.table import table_styles

# Below WCAG's 3, which Office's own themes miss with white text on most of their accents.
LEAST_CONTRAST = 2.4
_GOOD_CONTRAST = 4.5
_FOOTERS = ("dt", "ftr", "sldNum", "hdr")


def findings(scene: Scene, painter: Painter) -> Iterator[Finding]:
    """One finding of each kind for a shape, at the worst cell if it is a table."""
    for item in scene.own:
        texts = [
            text
            for text in scene.texts_of(item)
            if item.role not in _FOOTERS and text.ink.meets(scene.bounds)
        ]
        faint = [finding for text in texts for finding in _faint(scene, painter, text)]
        tiny = [finding for text in texts for finding in _tiny(scene, text)]
        yield from (max(found, key=lambda finding: finding.amount) for found in (faint, tiny) if found)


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


def _faint(scene: Scene, painter: Painter, text: DrawnText) -> Iterator[Finding]:
    lines = text.layout.lines
    points = {line.center for line in (lines[0], lines[len(lines) // 2], lines[-1])}
    backs = [back for point in sorted(points) for back in _backdrop(scene, painter, text, point)]
    if not backs or not all(map(_is_known, backs)):
        return
    rated = [(_contrast(scene, painter, run, backs), run) for run in text.frame.text.runs]
    faint = [(rating, run) for rating, run in rated if rating and rating[0] < LEAST_CONTRAST]
    if not faint:
        return
    (ratio, color, back), run = min(faint, key=lambda found: found[0][0])

    def fix() -> Fix | None:
        whole = "".join(other.text for _, other in rated)
        is_findable = len(faint) == 1 and whole.count(run.text.strip()) == 1
        if run.properties.child(A.hlinkClick, A.highlight) or not (len(faint) == len(rated) or is_findable):
            return None  # A link takes its colour from the theme.
        words = {} if len(faint) == len(rated) else {"find": run.text.strip()}
        return {"op": "format_text", "target": text.holder, **words, "color": _readable_on(scene, back)}

    message = f"Text in {color.hex} on {back.hex} has a contrast of only {ratio:.1f} to 1."
    yield scene.finding("low_contrast", text, message, -ratio, fix)


def _backdrop(scene: Scene, painter: Painter, text: DrawnText, point: Point) -> list[Color]:
    """The opaque colours that may be behind the text at a point; empty if a picture or the like is."""
    layers = []
    behind = [*scene.inherited, *(item for item in scene.near(text.ink) if item.depth <= text.item.depth)]
    for item in reversed(behind):
        if item is text.item and item.table:
            if table_styles.is_undefined(scene.package, item.part, text.holder):
                return []
            layers.append(painter.of_cell(item, text.holder))
            layers.append(
                painter.of_fill(inheritance.table_background(scene.package, item.part, text.holder))
            )
        else:
            layers.append(painter.at(item, point))
        if any(layer and all(color.alpha == 1 for color in layer) for layer in layers[-2:]):
            break
    else:
        layers.append(painter.of_fill(inheritance.background(scene.package, scene.part)))
    backs = [colors.WHITE]
    for layer in filter(None, reversed(layers)):
        if not all(map(_is_known, layer)):
            return []
        ranked = sorted((color.over(back) for color in layer for back in backs), key=lambda c: c.luminance)
        backs = [ranked[0], ranked[-1]]
    return backs


def _contrast(
    scene: Scene, painter: Painter, run: Run, backs: list[Color]
) -> tuple[float, Color, Color] | None:
    """The best ratio that the run may have, with its two colours. None if an effect sets it off."""
    properties = run.properties
    if properties.below(A.ln).child(A.solidFill, A.gradFill) or properties.below(A.effectLst).child(A.glow):
        return None
    if highlight := properties.child(A.highlight):
        backs = [colors.resolve(highlight.element, scene.theme) or colors.WHITE]
    if properties.child(A.hlinkClick):
        inks = painter.of_slot("hlink") + _own_colors(painter, run) * bool(
            properties.below(A.hlinkClick).child(A.extLst)
        )
    else:
        inks = _own_colors(painter, run)
    if not all(map(_is_known, inks)):
        return None
    pairs = ((ink.over(back), back) for ink in inks if ink.alpha for back in backs)
    return max(((colors.contrast(*pair), *pair) for pair in pairs), default=None)


def _own_colors(painter: Painter, run: Run) -> list[Color]:
    fill = run.properties.child(*FILLS)
    return painter.of_fill(Fill(*fill)) if fill else painter.of_slot("tx1")


def _readable_on(scene: Scene, back: Color) -> str:
    for slot in ("tx1", "bg1"):
        color = colors.resolve(scene.theme.slot(slot), scene.theme)
        if color and colors.contrast(color, back) >= _GOOD_CONTRAST:
            return slot
    return max((colors.BLACK, colors.WHITE), key=lambda color: colors.contrast(color, back)).hex


def _is_known(color: Color) -> bool:
    return color.red >= 0
