"""Runs the rules on a deck's slides, and on the same slides of its baseline, which are found by id."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial

from docpatch.drawing.theme import owners
from docpatch.package import relationships
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.footprint import Route
from docpatch.protocol.model import Model, Node
from docpatch.qa.deck import collisions, edited_shapes, logos, overflow
from docpatch.qa.deck.edited_shapes import EditedShapes
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding, new_or_worse
from docpatch.slides.measure.paint import Painter
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.model import SlidesModel

_SHARED_TYPES = ("slideLayout+xml", "slideMaster+xml", "theme+xml", "themeOverride+xml")

Earlier = Callable[[], Scene | None]
"""Gives a slide as the baseline has it, if it does."""


def findings(model: Model, baseline: Model | None) -> tuple[list[Finding], dict[str, str]]:
    """The findings, and the substitute for each font that this machine lacks."""
    assert isinstance(model, SlidesModel)
    earlier = _earlier_scenes(model, baseline)
    found: list[Finding] = []
    substituted: dict[str, str] = {}
    for part in model.parts("slide"):
        scene = Scene(model, part)
        found += _new_on(scene, partial(earlier, part), _all_rules)
        for text in scene.texts:
            substituted |= text.frame.text.substitutions()
    return found, substituted


def added_errors(
    model: Model,
    baseline: Model | None,
    changed_parts: Collection[str] | None = None,
    shapes: Mapping[str, list[Route]] = {},
) -> list[Finding]:
    """The new or worse errors on every slide.

    With `changed_parts`, as for a receipt, those on the slides that the parts affect, and text that became unreadable.
    """
    assert isinstance(model, SlidesModel)
    earlier = _earlier_scenes(model, baseline)
    found, unreadable = [], []
    if changed_parts is None:
        for part in model.parts("slide"):
            found += _new_on(Scene(model, part), partial(earlier, part), _error_rules)
        return found
    for part, edited in _affected(model, baseline, changed_parts, shapes):
        scene = Scene(model, part)
        before: Earlier = cache(partial(earlier, part))
        if edited is not None:
            before = _narrowed(scene, before, edited)
        found += _new_on(scene, before, _error_rules)
        if edited is None or not edited.is_only_reworded:  # New words have the colours of the old.
            unreadable += _new_on(scene, before, _contrast_rules)
    return found + unreadable


def _narrowed(scene: Scene, before: Earlier, edited: EditedShapes) -> Earlier:
    """Have both versions examine only the edited shapes, and those that they may now cover, back or reveal."""
    ids = set(edited.ids)
    if not edited.is_only_reworded:
        sides = filter(None, (scene, before() if edited.has_old_shapes else None))
        for area in {rectangle(item.box) for side in sides for item in side.own if item.id in edited.ids}:
            others = (item for item in scene.near(area) if item.id not in ids)
            ids.update([item.id for item in others if scene.extent(item).meets(area)])

    def narrow(side: Scene | None) -> Scene | None:
        if side is not None:
            side.subjects = [item for item in side.own if item.id in ids]
        return side

    narrow(scene)
    return lambda: narrow(before())


def node(part: str, element: Element) -> Node:
    return Node({P.sld: "slide", A.tc: "cell"}.get(str(element.tag), "shape"), part, element)


def _error_rules(scene: Scene) -> list[Finding]:
    painter = Painter(scene)
    return [finding for rule in (overflow, collisions, logos) for finding in rule.findings(scene, painter)]


def _contrast_rules(scene: Scene) -> list[Finding]:
    from docpatch.qa.deck import chart_contrast, legibility
    from docpatch.slides.measure.ground import Ground

    ground = Ground(scene)
    return [*legibility.faint_texts(scene, ground), *chart_contrast.findings(scene, ground)]


def _all_rules(scene: Scene) -> list[Finding]:
    # Every `apply` looks for errors, and should not wait for these.
    from docpatch.qa.deck import arrangement, completeness, crossings, legibility

    return [
        *_error_rules(scene),
        *_contrast_rules(scene),
        *legibility.tiny_texts(scene),
        *crossings.findings(scene),
        *arrangement.findings(scene),
        *completeness.findings(scene),
    ]


def _new_on(scene: Scene, earlier: Earlier, rules: Callable[[Scene], list[Finding]]) -> list[Finding]:
    found = rules(scene)
    before = earlier() if found else None
    return new_or_worse(found, rules(before)) if before else found


def _earlier_scenes(model: SlidesModel, baseline: Model | None) -> Callable[[str], Scene | None]:
    if not isinstance(baseline, SlidesModel):
        return lambda _: None
    parts = {baseline.identity(part): part for part in baseline.parts("slide")}
    return lambda part: Scene(baseline, old) if (old := parts.get(model.identity(part))) else None


def _affected(
    model: SlidesModel,
    baseline: Model | None,
    changed_parts: Collection[str],
    shapes: Mapping[str, list[Route]],
) -> list[tuple[str, EditedShapes | None]]:
    """The slides that may be drawn differently, each with its edited shapes unless it is to be examined whole."""
    package, slides = model.package, model.parts("slide")
    changed = {relationships.source_of(part) or part for part in changed_parts}
    if baseline is None or (package.main in changed and _deck_settings(model) != _deck_settings(baseline)):
        return [(slide, None) for slide in slides]
    types = {package.types.of(part) or "" for part in changed}
    # Finding a slide's layout or charts means reading its relationships, which a small patch should not pay for.
    has_design, has_chart, has_table_style = (
        any(own.endswith(wanted) for own in types)
        for wanted in (_SHARED_TYPES, ".chart+xml", "tableStyles+xml")
    )
    found: list[tuple[str, EditedShapes | None]] = []
    for slide in slides:
        chain = owners(package, slide) if has_design else []
        if chain and not changed.isdisjoint([*chain[1:], *package.related(chain[-1], "theme")]):
            found.append((slide, None))
        elif slide in changed or (has_chart and not changed.isdisjoint(package.related(slide, "chart"))):
            edited = (
                None
                if has_table_style
                else edited_shapes.find(baseline.package, package, slide, changed, shapes.get(slide))
            )
            found += [(slide, edited)] if edited is None or edited.ids else []
    return found


def _deck_settings(model: Model) -> list[bytes]:
    root = model.package.xml(model.package.main)
    return list(map(edited_shapes.canonical, root.iterchildren(P.sldSz, P.defaultTextStyle)))
