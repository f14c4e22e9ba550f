"""Makes text fit its shape and a table its slide, or makes them fill their room."""

from docpatch.drawing import fills, values
from docpatch.drawing.paragraph import level_of, sized_holders
from docpatch.drawing.theme import theme_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_POINT, tidy
from docpatch.slides.formatting import effective, inheritance
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.shaped_text import Autofit, Run
from docpatch.slides.measure.table_layout import Table
from docpatch.slides.measure.text_layout import TextFrame
from docpatch.slides.objects import free_space, geometry, shape_moves, shapes
from docpatch.slides.objects.geometry import Box

_TOLERANCE_POINTS = 3
_FULL = 0.9
"""The share of its box that text is spread over."""


def frame_of(edit: Edit, node: Node) -> TextFrame:
    body = order.ensure(node.element, P.txBody)
    return TextFrame(edit.package, node.part, body, theme_of(edit.package, node.part))


def overflows(edit: Edit, node: Node, box: Box) -> bool:
    """Whether a reader would see the text leave its box. A loose line that does not wrap has no box to leave."""
    if node.element.find(f"{P.txBody}//{A.t}") is None or (frame := frame_of(edit, node)).is_warped:
        return False
    layout = frame.layout(box)
    is_label = not frame.wraps and shapes.placeholder(node.element) is None
    if len(layout.lines) == 1 and (is_label or max(layout.overflow[::2]) <= 0):
        return False
    return max(layout.overflow) > _TOLERANCE_POINTS or (
        len(layout.lines) > 1 and not text_fit.fits(frame, box) and max(layout.overflow) > 0
    )


def settle(edit: Edit, node: Node, least_size: float = text_fit.READABLE_SIZE) -> bool:
    """Cure an overflow: a short placeholder grows into its room, and then the text shrinks. False if it cannot."""
    box = geometry.box(edit.package, node.part, node.element)
    if box is not None and shapes.table(node.element) is not None:
        return shrink_table(edit, node, box, least_size)
    if box is None or not overflows(edit, node, box):
        return True
    if (room := free_space.room_of(edit.package, node.part, node.element)) and room != box:
        shape_moves.place(edit, node, box := room)
    if shapes.role(node.element) == "title" and (taller := _room_above(edit, node, box)):
        shape_moves.place(edit, node, box := taller)
    return shrink(edit, node, box, least_size)


def _room_above(edit: Edit, node: Node, box: Box) -> Box | None:
    """A taller box for a cover's title that stands on its foot and is meant to grow upwards with its text."""
    body = inheritance.body_properties(edit.package, node.part, node.element)
    autofit = body.child(*inheritance.AUTOFITS)
    if box.rotation or body.get("anchor") != "b" or autofit is None or autofit.element.tag != A.spAutoFit:
        return None
    others = (
        geometry.box(edit.package, node.part, shape) for shape in shapes.walk(edit.package.xml(node.part))
    )
    above = [other.y + other.height for other in others if other and other.y < box.y]
    top = max(text_fit.grown(frame_of(edit, node), box).y, geometry.slide_size(edit.package)[1] // 5, *above)
    return box._replace(y=top, height=box.y + box.height - top) if top < box.y else None


def shrink(edit: Edit, node: Node, box: Box, least_size: float) -> bool:
    frame = frame_of(edit, node)
    if text_fit.fits(frame, box):
        return True
    if (autofit := text_fit.shrunk(frame, box, least_size)) is None:
        return False
    body = order.ensure(node.element, P.txBody)
    if frame.wraps:
        shares = {"fontScale": autofit.font_scale, "lnSpcReduction": autofit.spacing_reduction}
        stored = {
            name: fills.percent(edit.package, share) for name, share in shares.items() if share not in (0, 1)
        }
        edit.steps.put(body, xml.make(A.normAutofit, stored), within=[A.bodyPr])
    else:  # Autofit heeds only the height, so a line that does not wrap would spring back.
        edit.steps.put(body, xml.make(A.noAutofit), within=[A.bodyPr])
        _set_sizes(edit, node.part, body, autofit)
    edit.confirm(text_fit.fits(frame_of(edit, node), box), "the text does not fit")
    _warn(edit, node, [frame], autofit)
    return True


def grow(edit: Edit, node: Node, box: Box) -> None:
    frame = frame_of(edit, node)
    if text_fit.fits(frame, box):
        return
    shape_moves.place(edit, node, text_fit.grown(frame, box))
    placed = geometry.box(edit.package, node.part, node.element)
    edit.confirm(placed is not None and text_fit.fits(frame, placed), "the shape does not hold its text")


def table_of(edit: Edit, node: Node) -> Table:
    element = shapes.table(node.element)
    assert element is not None
    return Table(edit.package, node.part, element, theme_of(edit.package, node.part))


def shrink_table(edit: Edit, node: Node, box: Box, least_size: float) -> bool:
    table, slide_height = table_of(edit, node), geometry.slide_size(edit.package)[1]
    if box.y + sum(table.heights_emu()) <= slide_height:
        return True
    if (
        fitted := text_fit.shrunk_table(table, text_fit.table_room_emu(box, slide_height), least_size)
    ) is None:
        return False
    _resize_table(edit, node, *fitted)
    edit.confirm(
        box.y + sum(table_of(edit, node).heights_emu()) <= slide_height, "the table does not end on the slide"
    )
    _warn(edit, node, [cell.frame for cell in table.cells], fitted[0])
    return True


def fill_table(edit: Edit, node: Node, most_size: float) -> None:
    """Enlarge a table's text as far as its rows have room, and no line wraps that did not."""
    table = table_of(edit, node)
    nothing, total = [0] * len(table.stated_heights_emu), sum(table.heights_emu())
    before = table.heights_emu(nothing)
    for scale in _scales([run for cell in table.cells for run in cell.frame.text.runs], most_size):
        # A little to spare, as a substitute font may be narrower than the real one.
        needed = table.heights_emu(nothing, Autofit(scale * 1.08))
        if sum(needed) <= 0.8 * total and all(
            new <= old * scale * 1.15 for old, new in zip(before, needed, strict=True)
        ):
            spare = (total - sum(needed)) // len(needed)
            _resize_table(edit, node, Autofit(scale), [height + spare for height in needed])
            return


def fill(edit: Edit, boxes: dict[Node, Box], most_size: float) -> None:
    """Enlarge and space out the text of shapes, all alike, so that it takes up their boxes."""
    frames = {node: frame_of(edit, node) for node in boxes}

    def used(node: Node, scale: float) -> float:
        return (
            boxes[node].height / EMU_PER_POINT - frames[node].layout(boxes[node], Autofit(scale)).spare_height
        )

    def share(scale: float) -> float:
        return max(used(node, scale) * EMU_PER_POINT / box.height for node, box in boxes.items())

    runs = [run for frame in frames.values() for run in frame.text.runs]
    if (
        not runs
        or any(frame.autofit != Autofit() or frame.turn for frame in frames.values())
        or share(1) > _FULL
    ):
        return
    scale = next((each for each in _scales(runs, most_size) if share(each * 1.05) <= 0.75), 1)
    gaps = {
        node: sum(level_of(p) == 0 for p in node.element.findall(f"{P.txBody}/{A.p}")[1:]) for node in boxes
    }
    spare = [
        (_FULL * box.height / EMU_PER_POINT - used(n, scale * 1.05)) / (gaps[n] + 0.5)
        for n, box in boxes.items()
        if gaps[n]
    ]
    widest = max(
        1.25 * scale * max(run.size for run in runs),
        min(box.height for box in boxes.values()) / EMU_PER_POINT / 8,
    )
    more = max(0, min([widest, *spare])) if spare else 0
    for node, box in boxes.items():
        _restyle_levels(edit, node, Autofit(scale), more)
        is_short = used(node, scale) + more * gaps[node] < 0.6 * box.height / EMU_PER_POINT
        if is_short and len(boxes) == 1 and scale > 1:
            edit.steps.set(edit.steps.ensure(node.element, P.txBody, A.bodyPr), {"anchor": "ctr"})


def _scales(runs: list[Run], most_size: float) -> list[float]:
    """Those that take the largest text to even sizes up to `most_size`, the largest first."""
    size = max((run.size for run in runs), default=most_size)
    return [larger / size for larger in range(int(most_size) // 2 * 2, int(size), -2)]


def _widen_hanging(edit: Edit, paragraph: Element, scale: float) -> None:
    """A larger number needs more room before its text."""
    own = paragraph.find(A.pPr)
    if (
        own is not None
        and own.find(A.buAutoNum) is not None
        and (indent := values.emu(own.get("indent"))) < 0
    ):
        more = round(indent * (1 - scale))
        edit.steps.set(own, {"marL": str(values.emu(own.get("marL")) + more), "indent": str(indent - more)})


def _restyle_levels(edit: Edit, node: Node, autofit: Autofit, more_points: float) -> None:
    """The shape's own list levels take the sizes and the spacing, so that text added later has them too."""
    body = order.ensure(node.element, P.txBody)
    styles = TextStyles(edit.package, node.part, body)
    for level, paragraph in {level_of(p): p for p in body.iterchildren(A.p)}.items():
        size, path = Run("", styles.run(paragraph, None)).size, (A.lstStyle, A(f"lvl{level + 1}pPr"))
        before = effective.of_paragraph(styles.paragraph(paragraph), size).get("space_before")
        if autofit.font_scale != 1:
            edit.steps.set(
                edit.steps.ensure(body, *path, A.defRPr), {"sz": str(round(autofit.scaled(size) * 100))}
            )
            for each in (p for p in body.iterchildren(A.p) if level_of(p) == level):
                _widen_hanging(edit, each, autofit.font_scale)
        if level == 0 and more_points >= 1:
            points = xml.make(
                A.spcPts, {"val": str(100 * min(1584, int(more_points + (before.value if before else 0))))}
            )
            edit.steps.put(body, xml.make(A.spcBef, None, points), within=path)


def set_row_heights(edit: Edit, node: Node, heights_emu: list[int]) -> None:
    for row, height in zip(node.element.iter(A.tr), heights_emu, strict=True):
        edit.steps.set(row, {"h": str(height)})
    for extent in node.element.iterfind(f"{P.xfrm}/{A.ext}"):
        edit.steps.set(extent, {"cy": str(sum(heights_emu))})


def _resize_table(edit: Edit, node: Node, autofit: Autofit, heights_emu: list[int]) -> None:
    for body in node.element.iter(A.txBody) if autofit.font_scale != 1 else ():
        _set_sizes(edit, node.part, body, autofit)
    set_row_heights(edit, node, heights_emu)


def _set_sizes(edit: Edit, part: str, body: Element, autofit: Autofit) -> None:
    styles = TextStyles(edit.package, part, body)
    for paragraph in body.iterchildren(A.p):
        for holder, tag in sized_holders(paragraph):
            properties = edit.steps.ensure(holder, tag)
            size = autofit.scaled(Run("", styles.run(paragraph, properties)).size)
            edit.steps.set(properties, {"sz": str(round(size * 100))})


def _warn(edit: Edit, node: Node, frames: list[TextFrame], autofit: Autofit) -> None:
    size = min(text_fit.smallest(frame.text.runs, autofit) for frame in frames)
    if autofit.font_scale < 1 and size < text_fit.READABLE_SIZE:
        edit.warn(
            f"Text in {edit.model.path(node)} is now only {tidy(size)} pt. Shorter text would read better."
        )
