"""Finds the layout that a request names, or the one that suits a slide."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError, nearest
from docpatch.package.namespaces import P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.pages import placeholders
from docpatch.slides.pages.layout_names import name_of


def roles(page: Element) -> list[str]:
    """What a page's placeholders are for, footers aside."""
    found = (shapes.role(shape) or mark.get("type", "") for shape, mark in placeholders.of(page))
    return [role for role in found if role not in placeholders.FOOTERS]


def slides_under(model: SlidesModel, targets: list[Node]) -> list[str]:
    """The parts of the slides that the targets are or lie on, or that a layout, master or theme is behind."""
    found: list[str] = []
    for node in (node for target in targets for node in target.each):
        page = model.resolve(model.path(node).partition("/")[0])
        found += [page.part] if page.kind == "slide" else dependants(model, page.part)
    return list(dict.fromkeys(found))


def dependants(model: SlidesModel, owner: str) -> list[str]:
    """The slides that are drawn with a layout, master or theme."""
    chains = {slide: owners(model.package, slide) for slide in model.parts("slide")}
    return [s for s, chain in chains.items() if owner in (*chain, *model.package.related(chain[-1], "theme"))]


def named(model: SlidesModel, wanted: str, beside: str | None) -> str:
    """By address, slide, name or type. Of several with one name, that under the master of the slide `beside`."""
    if re.fullmatch(r"layout\d+(#\w*)?", wanted):
        return model.resolve(wanted).part
    if re.fullmatch(r"s\d+(#\w*)?", wanted) and (
        own := model.package.related(model.resolve(wanted).part, "slideLayout")
    ):
        return own[0]
    roots = {part: model.package.xml(part) for part in _nearest_first(model, beside)}
    for describe in (name_of, lambda root: root.get("type", "")):
        for part, root in roots.items():
            if folded(describe(root)) == folded(wanted) != "":
                return part
    names = list(dict.fromkeys(map(name_of, roots.values())))
    message = f'This deck has no layout "{wanted}".{nearest(wanted, names)}'
    raise DocpatchError("TARGET_NOT_FOUND", message, valid=names)


def suiting(
    model: SlidesModel, wanted: list[str], beside: str | None, like: tuple[Package, str] | None = None
) -> str:
    """The layout that holds the roles `wanted` and is most `like` another deck's, or else the most ordinary."""
    package, own = model.package, _master_of(model, beside)
    theirs = None if like is None else like[0].xml(like[1])
    wants_cover = "subtitle" in wanted if like is None else _is_cover(*like)
    needed = Counter(map(_content, wanted))

    def misfits(part: str) -> Iterator[int]:
        """The weightiest first."""
        root = package.xml(part)
        offered = roles(root)
        yield (needed - Counter(map(_content, offered))).total()
        yield "body" in wanted and "body" not in offered
        yield package.first_related(part, "slideMaster") != own
        yield theirs is None or folded(name_of(root)) != folded(name_of(theirs))
        yield _is_cover(package, part) != wants_cover
        yield any(mark.get("orient") == "vert" for mark in root.iter(P.ph))
        yield len(offered)
        yield (Counter(wanted) - Counter(offered)).total()
        yield root.get("type") != ("obj" if theirs is None else theirs.get("type", "obj"))
        yield -round(10 * _widest_content(package, part))
        yield -len(dependants(model, part))

    left = {part: misfits(part) for part in model.parts("layout")}
    if not left:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "This deck has no layout. Save it from PowerPoint first."
        )
    while len(left) > 1 and (scores := {part: score for part in left for score in islice(left[part], 1)}):
        least = min(scores.values())
        left = {part: rest for part, rest in left.items() if scores[part] == least}
    return next(iter(left))


def _is_cover(package: Package, layout: str) -> bool:
    """A cover or a divider has a title and some text too, but its title is not at the top."""
    boxes = _boxes(package, layout, "title")
    return any(box.center[1] > 0.25 * geometry.slide_size(package)[1] for box in boxes)


def _widest_content(package: Package, layout: str) -> float:
    widths = (box.width for box in _boxes(package, layout, "body"))
    return max(widths, default=0) / geometry.slide_size(package)[0]


def _boxes(package: Package, layout: str, role: str) -> list[geometry.Box]:
    found = placeholders.with_role(package.xml(layout), role)
    return [box for shape in found if (box := geometry.box(package, layout, shape))]


def _content(role: str) -> str:
    return role if role == "title" else "content"


def _master_of(model: SlidesModel, slide: str | None) -> str | None:
    """Without a slide to go by, the master that most slides use."""
    used = Counter(owners(model.package, each)[-1] for each in ([slide] if slide else model.parts("slide")))
    return max(model.parts("master"), key=used.__getitem__, default=None)


def _nearest_first(model: SlidesModel, slide: str | None) -> list[str]:
    own = _master_of(model, slide)
    return sorted(
        model.parts("layout"), key=lambda part: model.package.first_related(part, "slideMaster") != own
    )


def folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
