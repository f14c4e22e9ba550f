"""Every shape, back to front, with its box on the slide. Those of a layout or master have their own address."""

from collections.abc import Iterable, Iterator
from functools import partial

from docpatch.drawing import presets
from docpatch.package import xml
from docpatch.package.namespaces import MC, M, P
from docpatch.protocol.addresses import excerpt, members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.units import pixels
from docpatch.slides.formatting import frame_settings, inheritance, shape_format
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import connectors, geometry, locks, shape_rows, shapes

_MOST_OWNERS = 20
_FIELDS = [
    "at",
    "kind",
    "x",
    "y",
    "width",
    "height",
    "name",
    "text",
    "placeholder",
    "group",
    "rotation",
    "flags",
]
_MORE = [
    "order", "owner", "box_owner", "preset", "adjustments", "alt", "hidden", "locked", "flip_horizontal",
    "flip_vertical", "fill", "line", "shadow", "frame", "start", "end",
]  # fmt: skip


def view(model: SlidesModel, targets: list[Node], *, with_inherited: bool = True) -> Listing:
    scopes = members_of(targets) or model.slides()
    width, height = map(pixels, geometry.slide_size(model.package))
    shown: Iterable[tuple[Node, bool]] = _shown(model, scopes)
    summary: dict[str, object] = {"slide_size": [width, height]}
    if not with_inherited:
        shown = list(shown)
        owners = dict.fromkeys(node.part for node, is_inherited in shown if is_inherited)
        summary["behind"] = " ".join(model.path(model.page(part)) for part in list(owners)[:_MOST_OWNERS])
        shown = [found for found in shown if not found[1]]
    return Listing(_FIELDS, (partial(_row, model, *found) for found in shown), more=_MORE, summary=summary)


def _shown(model: SlidesModel, scopes: list[Node]) -> Iterator[tuple[Node, bool]]:
    """Each shape, and whether it is inherited. What many slides inherit is listed once.

    Hidden guides are listed only when their layout or master is the target.
    """
    listed = {scope.part for scope in scopes if scope.kind in ("layout", "master")}
    for scope in scopes:
        behind = (
            inheritance.shown_owners(model.package, scope.part) if scope.kind in ("slide", "layout") else []
        )
        for owner in (owner for owner in behind[:-1] if owner not in listed):
            listed.add(owner)
            yield from (
                (n, True)
                for n in model.shapes(model.page(owner))
                if shapes.placeholder(n.element) is None and not shapes.is_hidden(n.element)
            )
        yield from ((node, False) for node in shape_rows.within(model, [scope]))


def _row(model: SlidesModel, node: Node, is_inherited: bool) -> Row:
    shape, slot = node.element, shapes.slot(node.element)
    group, mark = xml.ancestor(shape, P.grpSp), shapes.placeholder(shape)
    row = shape_rows.common(model, node)
    is_hidden = shapes.is_hidden(shape)
    is_locked = locks.is_locked(shape)
    switches = {
        "inherited": is_inherited,
        "hidden": is_hidden,
        "locked": is_locked,
        "equation": shape.tag == P.sp and next(shape.iter(M.oMath), None) is not None,
        "kept": shapes.kind(shape) in shapes.KEPT,
    }
    ends = [None if joint is None else f"sh{joint.get('id')}" for joint in connectors.joints(shape)]
    row |= {
        "kind": shapes.kind(shape),
        "text": excerpt(model.text(node), 40) if shape.tag == P.sp else None,
        "placeholder": None if mark is None else shapes.role(shape) or mark.get("type"),
        "group": None if group is None else f"sh{shapes.id_of(group)}",
        "flags": " ".join(name for name, is_on in switches.items() if is_on),
        "order": lambda: (
            1 + sum(1 for _ in slot.itersiblings(*shapes.TAGS, MC.AlternateContent, preceding=True))
        ),
        "owner": model.path(model.page(node.part)),
        "box_owner": model.path(model.page(row["box_owner"])) if "box_owner" in row else None,
        "hidden": is_hidden or None,
        "locked": is_locked or None,
        "start": ends[0],
        "end": ends[1],
        **(_look(model, node) if shape.tag in (P.sp, P.pic, P.cxnSp) else {}),
    }
    return row


def _look(model: SlidesModel, node: Node) -> Row:
    package = model.package
    outline = connectors.outline(package, node.part, node.element)
    return {
        "preset": None if outline is None else outline.get("prst", "freeform"),
        "adjustments": presets.adjustments_of(outline) or None,
        "fill": partial(shape_format.fill_of, package, node),
        "line": partial(shape_format.line_of, package, node),
        "shadow": partial(shape_format.shadow_of, package, node),
        "frame": partial(frame_settings.of, package, node) if node.element.tag == P.sp else None,
    }
