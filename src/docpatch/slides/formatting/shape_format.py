"""A shape's fill, line and shadow: written as a request gives them, and read back as a view prints them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from docpatch.drawing import colors, fills, values
from docpatch.drawing.colors import FILLS
from docpatch.drawing.fills import AnyFill, AnyLine, AnyShadow, Line
from docpatch.drawing.theme import Theme, theme_of
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P, local_name
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_POINT, pixels, tidy
from docpatch.slides.formatting import effects as visual_effects
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.objects.geometry import Box

TAGS = {"fill": FILLS, "line": (A.ln,), "shadow": (A.effectLst, A.effectDag)}

_ELSEWHERE = {"table": "Use format_table or format_cells.", "chart": "Use format_chart."}
_TRANSFORMS = {A.tint: "tint", A.shade: "shade", A.alpha: "opacity"}


def paintable(edit: Edit, node: Node) -> list[Node]:
    """The shape, or the members of a group, that have a fill and a line of their own."""
    inner = shapes.walk(node.element) if node.element.tag == P.grpSp else [node.element]
    found = [Node("shape", node.part, shape) for shape in inner if shape.tag in (P.sp, P.pic, P.cxnSp)]
    if not found:
        kind = shapes.kind(node.element)
        advice = _ELSEWHERE.get(kind, "It is kept, not edited; place_shape and delete_shape take it whole.")
        message = f"{edit.model.path(node)} is of kind {kind}, with no fill or line of its own. {advice}"
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    return found


@contextmanager
def changing(edit: Edit, shape: Element, *paths: str) -> Iterator[Element]:
    """A step in which these paths within the shape's properties change. Gives the properties."""
    with edit.steps.properties(shape, *(f"{_holder(shape)}/{path}" for path in paths)):
        yield order.ensure(shape, _holder(shape))


def put(edit: Edit, shape: Element, child: Element) -> None:
    """Give a shape a fill, a line, a list of effects or an outline, in place of the one that it had."""
    edit.steps.put(shape, child, within=[_holder(shape)])


def paint(
    edit: Edit, node: Node, fill: AnyFill | None, line: AnyLine | None, shadow: AnyShadow | None
) -> None:
    package, shape = edit.package, node.element
    if fill is not None:
        edit.steps.set(shape, {"useBgFill": None})
        put(
            edit,
            shape,
            written := visual_effects.fill(
                edit, node.part, fill, (geometry.box(package, node.part, shape) or Box(0, 0, 1, 1))[2:4]
            ),
        )
        seen = inheritance.fill(package, node.part, shape)
        edit.confirm(seen is not None and seen.element is written, "the shape has its fill")
    if line is not None:
        is_unseen = line_of(package, node) is None
        with changing(
            edit, shape, *(f"a:ln/{path}" for path in _line_paths(line, is_unseen=is_unseen))
        ) as own:
            written = fills.put_line(package, own, line)
            if is_unseen and isinstance(line, Line) and not fills.has_paint(line):
                fills.put_fill(package, written, "tx1")  # A width or dash alone would show nothing.
        edit.confirm((line_of(package, node) is None) == (line == "none"), "the shape has its line")
    if shadow is not None:
        with changing(edit, shape, A.effectDag, *(f"a:effectLst/{tag}" for tag in fills.SHADOWS)) as own:
            fills.put_shadow(package, own, shadow)
        edit.confirm((shadow_of(package, node) is None) == (shadow is False), "the shape has its shadow")


def fill_of(package: Package, node: Node) -> Any:
    found = inheritance.fill(package, node.part, node.element)
    return found and _printed(found.element, theme_of(package, node.part), found.style_color)


def line_of(package: Package, node: Node) -> dict[str, Any] | None:
    layers, style_color = inheritance.outline(package, node.part, node.element)
    found = layers.child(*FILLS)
    if found is None or found.element.tag == A.noFill:
        return None
    first = next(found.element.iter(*colors.TAGS), None)
    line = _paint(first, theme_of(package, node.part), style_color)
    line["width"] = tidy(values.emu(layers.get("w"), EMU_PER_PIXEL) / EMU_PER_POINT)
    dash = layers.below(A.prstDash).get("val")
    line["dash"] = next((name for name, own in fills.DASHES.items() if own == dash != "solid"), None)
    for name, tag in (("start_arrow", A.headEnd), ("end_arrow", A.tailEnd)):
        line[name] = layers.below(tag).get("type")
    return {name: value for name, value in line.items() if value not in (None, "none")}


def effects(package: Package, node: Node) -> tuple[Element | None, Element | None]:
    """The shape's list of effects, and the colour that "phClr" stands for in the theme's."""
    layers = inheritance.chain(package, node.part, node.element)
    if own := layers.below(P.grpSpPr if node.element.tag == P.grpSp else P.spPr).child(*TAGS["shadow"]):
        return own.element, None
    reference = layers.below(P.style).child(A.effectRef)
    style = theme_of(package, node.part).style(reference.element) if reference else None
    if reference is None or style is None:
        return None, None
    return next(style.iterchildren(*TAGS["shadow"]), None), colors.element_in(reference.element)


def shadow_of(package: Package, node: Node) -> dict[str, Any] | None:
    listed, style_color = effects(package, node)
    shadow = None if listed is None else next(listed.iter(A.outerShdw), None)
    if shadow is None:
        return None
    return _paint(colors.element_in(shadow), theme_of(package, node.part), style_color) | {
        "blur": pixels(values.emu(shadow.get("blurRad"))),
        "distance": pixels(values.emu(shadow.get("dist"))),
        "angle": tidy(values.degrees(shadow.get("dir"))),
    }


def readable_text_color(package: Package, node: Node, size_points: float | None) -> str:
    """Whichever of the theme's text and background colours stands out on the shape's fill."""
    found, theme = inheritance.fill(package, node.part, node.element), theme_of(package, node.part)
    text, back = (colors.resolve(theme.slot(name), theme) for name in ("tx1", "bg1"))
    if found is None or text is None or back is None:
        return "tx1"
    style_color = colors.resolve(found.style_color, theme)
    tones = [
        c.over(back) for e in found.element.iter(*colors.TAGS) if (c := colors.resolve(e, theme, style_color))
    ]
    of_text, of_back = (min((colors.contrast(c, tone) for tone in tones), default=0) for c in (text, back))
    enough = 3 if (size_points or 18) >= 18 else 4.5  # WCAG asks less of large text.
    return "bg1" if of_back >= min(of_text, enough) and tones else "tx1"


def _holder(shape: Element) -> str:
    return P.grpSpPr if shape.tag == P.grpSp else P.spPr


def _line_paths(line: AnyLine, *, is_unseen: bool) -> list[str]:
    """What a request changes within an `a:ln`."""
    if isinstance(line, str):
        return list(FILLS)
    given = {
        "@w": line.width,
        "a:prstDash": line.dash,
        "a:custDash": line.dash,
        "a:headEnd/@type": line.start_arrow,
        "a:tailEnd/@type": line.end_arrow,
    }
    paints = FILLS if is_unseen or fills.has_paint(line) else ()
    return [*paints, *(path for path, value in given.items() if value is not None)]


def _printed(fill: Element, theme: Theme, style_color: Element | None) -> Any:
    if fill.tag == A.solidFill:
        solid = _paint(colors.element_in(fill), theme, style_color)
        return solid if len(solid) > 1 else solid.get("color")
    if fill.tag != A.gradFill:
        return {"noFill": "none", "blipFill": "picture"}.get(local_name(xml.tag_of(fill)), "pattern")
    stops = [
        _paint(colors.element_in(stop), theme, style_color)
        | {"position": tidy(values.fraction(stop.get("pos")))}
        for stop in sorted(fill.iter(A.gs), key=lambda stop: values.fraction(stop.get("pos")))
    ]
    if fill.find(A.path) is not None:
        return {"gradient": stops, "radial": True}
    return {"gradient": stops, "angle": tidy(values.degrees(xml.attribute(fill, A.lin, "ang")))}


def _paint(color: Element | None, theme: Theme, style_color: Element | None) -> dict[str, Any]:
    """A theme slot with its transforms where a request can say them, else the colour that results."""
    if color is None:
        return {}
    amounts = {xml.tag_of(each): values.fraction(each.get("val")) for each in xml.children(color)}
    if color.get("val") == "phClr" and not amounts and style_color is not None:
        return _paint(style_color, theme, None)
    darker, lighter = 1 - amounts.pop(A.lumMod, 1), amounts.pop(A.lumOff, 0)
    is_usual = 0 <= darker <= 1 and (not lighter or abs(darker - lighter) < 0.001)
    if (
        color.tag == A.schemeClr
        and color.get("val") != "phClr"
        and is_usual
        and set(amounts) <= set(_TRANSFORMS)
    ):
        transforms = {_TRANSFORMS[tag]: tidy(amount, 3) for tag, amount in amounts.items()}
        return (
            {"color": color.get("val")}
            | ({"brightness": tidy(lighter or -darker, 3)} if darker else {})
            | transforms
        )
    resolved = colors.resolve(color, theme, colors.resolve(style_color, theme))
    if resolved is None:
        return {}
    return {"color": resolved.hex} | ({"opacity": tidy(resolved.alpha, 3)} if resolved.alpha < 1 else {})
