"""Which shapes of a slide a patch changed, so that its receipt need not examine all the others."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from lxml import etree

from docpatch.package.namespaces import P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.footprint import Route, elements_at
from docpatch.slides.measure import drawn_page
from docpatch.slides.objects import shapes
from docpatch.text import alignment


class EditedShapes(NamedTuple):
    ids: set[str]
    """Of those that came, went, changed or moved in the order, in either version."""
    has_old_shapes: bool
    """Whether any of them were there before, so that the places which they had matter too."""
    is_only_reworded: bool


def find(
    old: Package, new: Package, part: str, changed_parts: Collection[str], within: list[Route] | None
) -> EditedShapes | None:
    """None if the slide is new, or if what changed bears on all of its shapes.

    `within` are shapes that are known to hold every change, so that the others need not be compared.
    """
    if not old.has(part):
        return None
    roots = old.xml(part), new.xml(part)
    links = {link.id: link for link in old.relationships(part)}
    redrawn = [
        link
        for link in new.relationships(part)
        if link.id in links and (link.target in changed_parts or links[link.id] != link)
    ]
    designs = [[side.related(part, kind) for kind in ("slideLayout", "themeOverride")] for side in (old, new)]
    if (
        designs[0] != designs[1]
        or any(link.kind in ("image", "themeOverride") for link in redrawn)
        or _setting(roots[0]) != _setting(roots[1])
    ):
        return None
    olds, news = (_shapes_in(root, within) for root in roots)
    pairs = alignment.common([*map(_signature, olds)], [*map(_signature, news)])
    kept = {shape for i, j in pairs for shape in (olds[i], news[j])}
    gone, come = ([shape for shape in side if shape not in kept] for side in (olds, news))
    had, has = map(drawn_page.effects, roots)
    # An entrance or an emphasis that is added can only excuse a fault.
    animated = {id_ for id_, kind in had ^ has if (id_, kind) in had or kind in ("exit", "path")}
    others = [shape for shape in shapes.walk(roots[1]) if shapes.id_of(shape) in animated] if animated else []
    if any(link.kind == "chart" for link in redrawn):
        others += [shape for shape in shapes.walk(roots[1]) if shapes.kind(shape) == "chart"]
    is_in_place = all(i == j for i, j in pairs) and all(shape.tag != P.grpSp for shape in come)
    return EditedShapes(
        {shapes.id_of(inner) for shape in (*gone, *come, *others) for inner in shape.iter(*shapes.TAGS)},
        bool(gone),
        is_in_place and not others and [*map(_wordless, gone)] == [*map(_wordless, come)],
    )


def _shapes_in(root: Element, within: list[Route] | None) -> list[Element]:
    held = {shape for outer in elements_at(root, within or ()) for shape in outer.iter(*shapes.TAGS)}
    return [shape for shape in shapes.walk(root) if not within or shape in held]


def _setting(root: Element) -> Hashable:
    """What the shapes are drawn on and with: the background, the colour map and the transition."""
    found = [*root.iterfind(f"{P.cSld}/{P.bg}"), *root.iterchildren(P.clrMapOvr)]
    return root.get("showMasterSp"), drawn_page.morphs(root), *map(canonical, found)


def _signature(shape: Element) -> Hashable:
    """Equal for a shape that is as it was, in the same group. A group's members count apart."""
    own = shape.iterchildren(P.nvGrpSpPr, P.grpSpPr) if shape.tag == P.grpSp else [shape]
    return *map(etree.tostring, own), *map(shapes.id_of, shape.iterancestors(P.grpSp))


def _wordless(shape: Element) -> Hashable:
    return *((e.tag, *e.items()) for e in shape.iter("*")), *map(shapes.id_of, shape.iterancestors(P.grpSp))


def canonical(element: Element) -> bytes:
    return etree.tostring(element, method="c14n", exclusive=True)
