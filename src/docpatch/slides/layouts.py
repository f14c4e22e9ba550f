"""Finds the layout that a request names, or the one that suits a slide."""

import re
from collections import Counter

from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides import placeholders, shapes
from docpatch.slides.model import SlidesModel


def name_of(layout: Element) -> str:
    return xml.attribute(layout, P.cSld, "name") or layout.get("matchingName") or layout.get("type", "")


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
    """By address, name or type. Of several with one name, that under the master of the slide `beside`."""
    if re.fullmatch(r"layout\d+(#\w*)?", wanted):
        return model.resolve(wanted).part
    roots = {part: model.package.xml(part) for part in _nearest_first(model, beside)}
    for describe in (name_of, lambda root: root.get("type", "")):
        for part, root in roots.items():
            if _folded(describe(root)) == _folded(wanted) != "":
                return part
    names = list(dict.fromkeys(map(name_of, roots.values())))
    message = f'This deck has no layout "{wanted}".{nearest(wanted, names)}'
    raise DocpatchError("TARGET_NOT_FOUND", message, valid=names)


def suiting(model: SlidesModel, wanted: list[str], beside: str | None, like: Element | None = None) -> str:
    """The layout whose placeholders come closest to the roles `wanted`; of those, one named or typed `like`."""
    package = model.package
    own = _master_of(model, beside)

    def misfit(part: str) -> tuple[object, ...]:
        root = package.xml(part)
        offered, needed = (Counter(map(_content, each)) for each in (roles(root), wanted))
        is_namesake = like is not None and _folded(name_of(root)) == _folded(name_of(like))
        return (
            (needed - offered).total(),
            not is_namesake,
            (offered - needed).total(),
            (Counter(wanted) - Counter(roles(root))).total(),
            package.first_related(part, "slideMaster") != own,
            root.get("type") != ("obj" if like is None else like.get("type")),
            # A divider has a title and a line of text too, but only an ordinary slide takes any content.
            like is None and not any(mark.get("type", "obj") == "obj" for _, mark in placeholders.of(root)),
        )

    if not model.parts("layout"):
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "This deck has no layout. Save it from PowerPoint first."
        )
    return min(model.parts("layout"), key=misfit)


def _content(role: str) -> str:
    return role if role == "title" else "content"


def _master_of(model: SlidesModel, slide: str | None) -> str | None:
    layout = slide and model.package.first_related(slide, "slideLayout")
    return (
        model.package.first_related(layout, "slideMaster")
        if layout
        else next(iter(model.parts("master")), None)
    )


def _nearest_first(model: SlidesModel, slide: str | None) -> list[str]:
    own = _master_of(model, slide)
    return sorted(
        model.parts("layout"), key=lambda part: model.package.first_related(part, "slideMaster") != own
    )


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
