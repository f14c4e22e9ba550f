"""Finds the layout that a request names, or the one that suits a slide."""

import re
from collections import Counter

from docpatch.drawing.theme import owners
from docpatch.errors import DocpatchError, nearest
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.addresses import members_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.slides.pages import placeholders
from docpatch.slides.pages.layout_names import name_of


def roles(page: Element) -> list[str]:
    """What a page's placeholders are for, footers aside."""
    found = (shapes.role(shape) or mark.get("type", "") for shape, mark in placeholders.of(page))
    return [role for role in found if role not in placeholders.FOOTERS]


def slides_under(model: SlidesModel, targets: list[Node]) -> list[str]:
    """The parts of the slides that the targets are or lie on, or that a layout, master or theme is behind."""
    found: list[str] = []
    for node in members_of(targets):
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


def rename(edit: Edit, page: Node, name: str) -> None:
    """A master is known by the name of its theme."""
    package = edit.package
    siblings = package.related(owners(package, page.part)[-1], "slideLayout") if page.kind == "layout" else []
    if any(part != page.part and folded(name_of(package.xml(part))) == folded(name) for part in siblings):
        raise DocpatchError(
            "INVALID_REQUEST", f'The master already has a layout "{name}". Choose another name.'
        )
    edit.steps.set(edit.steps.ensure(page.element, P.cSld), {"name": name})
    for theme in package.related(page.part, "theme"):
        edit.steps.set(package.xml(theme), {"name": name})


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
