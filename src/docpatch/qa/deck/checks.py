"""Runs the rules on a deck's slides, and on the same slides of its baseline, which are found by id."""

from collections.abc import Callable, Collection

from lxml import etree

from docpatch.drawing.theme import owners
from docpatch.package import relationships
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.qa.deck import collisions, logos, overflow
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding, new_or_worse
from docpatch.slides.measure.paint import Painter
from docpatch.slides.model import SlidesModel

_SHARED_TYPES = ("slideLayout+xml", "slideMaster+xml", "theme+xml", "themeOverride+xml")


def findings(model: Model, baseline: Model | None) -> tuple[list[Finding], dict[str, str]]:
    """The findings, and the substitute for each font that this machine lacks."""
    assert isinstance(model, SlidesModel)
    earlier = _earlier_scenes(model, baseline)
    found: list[Finding] = []
    substituted: dict[str, str] = {}
    for part in model.parts("slide"):
        scene = Scene(model, part)
        found += _new_on(scene, earlier, _all_rules)
        for text in scene.texts:
            substituted |= text.frame.text.substitutions()
    return found, substituted


def added_errors(
    model: Model, baseline: Model | None, changed_parts: Collection[str] | None = None
) -> list[Finding]:
    """The new or worse errors on every slide.

    With `changed_parts`, as for a receipt, those on the slides that the parts affect, and text that became unreadable.
    """
    assert isinstance(model, SlidesModel)
    earlier = _earlier_scenes(model, baseline)
    slides = model.parts("slide") if changed_parts is None else _affected(model, baseline, changed_parts)
    found, unreadable = [], []
    only_slides = all(
        (model.package.types.of(part) or "").endswith(".slide+xml") for part in changed_parts or ()
    )
    for scene in (Scene(model, part) for part in slides):
        found += _new_on(scene, earlier, _error_rules)
        if changed_parts is not None and not (only_slides and _is_only_reworded(scene, baseline)):
            unreadable += _new_on(scene, earlier, _contrast_rules)
    return found + unreadable


def _is_only_reworded(scene: Scene, baseline: Model | None) -> bool:
    """Whether a slide changed only in its words, which spares decoding its pictures."""
    if baseline is None or not baseline.package.has(scene.part):
        return False
    old, new = (
        [(e.tag, e.items()) for e in root.iter("*")]
        for root in (baseline.package.xml(scene.part), scene.root)
    )
    return old == new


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


def _new_on(
    scene: Scene, earlier: Callable[[str], Scene | None], rules: Callable[[Scene], list[Finding]]
) -> list[Finding]:
    found = rules(scene)
    before = earlier(scene.part) if found else None
    return new_or_worse(found, rules(before)) if before else found


def _earlier_scenes(model: SlidesModel, baseline: Model | None) -> Callable[[str], Scene | None]:
    if not isinstance(baseline, SlidesModel):
        return lambda _: None
    parts = {baseline.identity(part): part for part in baseline.parts("slide")}
    return lambda part: Scene(baseline, old) if (old := parts.get(model.identity(part))) else None


def _affected(model: SlidesModel, baseline: Model | None, changed_parts: Collection[str]) -> list[str]:
    package, slides = model.package, model.parts("slide")
    changed = {relationships.source_of(part) or part for part in changed_parts}
    if baseline is None or (package.main in changed and _deck_settings(model) != _deck_settings(baseline)):
        return slides
    # Finding a slide's layout means reading its relationships, which a small patch should not pay for.
    if not any((package.types.of(part) or "").endswith(_SHARED_TYPES) for part in changed):
        charts = {part for part in changed if (package.types.of(part) or "").endswith(".chart+xml")}
        return [
            s
            for s in slides
            if s in changed or (charts and not charts.isdisjoint(package.related(s, "chart")))
        ]
    chains = {slide: owners(package, slide) for slide in slides}
    return [s for s, chain in chains.items() if changed & {*chain, *package.related(chain[-1], "theme")}]


def _deck_settings(model: Model) -> list[bytes]:
    root = model.package.xml(model.package.main)
    return [
        etree.tostring(child, method="c14n", exclusive=True)
        for child in root.iterchildren(P.sldSz, P.defaultTextStyle)
    ]
