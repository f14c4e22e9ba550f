"""The rules by which an element is compared with its twin after a step that sets properties or rewrites it."""

from collections.abc import Hashable

from docpatch.package.xml import Element
from docpatch.protocol import claims
from docpatch.verify.canonical import Mask, attributes, own_text
from docpatch.verify.difference import DifferenceError
from docpatch.verify.stream import TEXTS


def check(claim: claims.Rewrite, twin: Element) -> None:
    match claim:
        case claims.ChartData() | claims.ChartText():
            from docpatch.verify import charts

            charts.check(claim, twin)
        case claims.Renumbering(element):
            from docpatch.verify import animations

            animations.check_renumbering(element, twin)
        case claims.TimingFallback(element):
            from docpatch.verify import animations

            animations.check_fallback(element, twin)
        case claims.DeepProperties(element, names):
            mask = dict.fromkeys(names, True)
            if _without(twin, mask) != _without(element, mask) or _texts(twin) != _texts(element):
                raise DifferenceError(element, "more changed than the properties that the edit named")


def require_same_text(element: Element, twin: Element, mask: Mask) -> None:
    """A property that is taken over whole brings no text and takes none."""
    tags = [name for name, inner in mask.items() if inner is True and name[0] == "{"]
    before, after = (
        [text for child in side.iterchildren(*tags) for text in _texts(child)] if tags else []
        for side in (twin, element)
    )
    if before != after:
        raise DifferenceError(element, "its text changed with its properties")
    for name, inner in mask.items():
        if inner is not True:
            for child, own in zip(element.iterchildren(name), twin.iterchildren(name), strict=False):
                require_same_text(child, own, inner)


def _texts(element: Element) -> list[str]:
    return [leaf.text for leaf in element.iter(*TEXTS) if leaf.text]


def _without(element: Element, mask: Mask) -> Hashable:
    """The canonical form less all that the mask names. None for a list of properties that is then empty."""
    kept = (_without(child, mask) for child in element.iterchildren("*") if child.tag not in mask)
    form = attributes(element, mask), own_text(element), tuple(filter(None, kept))
    return (str(element.tag), *form) if any(form) or not str(element.tag).endswith("Pr") else None
