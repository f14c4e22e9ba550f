"""The lists of a deck's masters and of each master's layouts."""

from docpatch.drawing import values
from docpatch.drawing.theme import owners
from docpatch.package import xml
from docpatch.package.namespaces import P, R
from docpatch.protocol.edit import Edit
from docpatch.slides.model import slides_model
from docpatch.slides.objects import shapes
from docpatch.slides.pages.deck_parts import CONTENT_TYPE

_FIRST_ID, _LAST_ID = 2**31, 2**32 - 1
_LISTS = {"slideMaster": (P.sldMasterIdLst, P.sldMasterId), "slideLayout": (P.sldLayoutIdLst, P.sldLayoutId)}


def add(edit: Edit, owner: str, kind: str, part: str) -> None:
    """List a "slideMaster" in the presentation, or a "slideLayout" in its master."""
    list_tag, tag = _LISTS[kind]
    entry = xml.make(tag, {"id": _new_id(edit), R.id: edit.steps.relate(owner, kind, part)})
    with edit.steps.supporting():
        edit.steps.add(edit.steps.ensure(edit.package.xml(owner), list_tag), entry)


def remove(edit: Edit, owner: str, kind: str, part: str) -> None:
    """The part leaves the file once nothing else leads to it."""
    for link in edit.package.relationships(owner):
        if link.target == part and link.kind == kind:
            edit.steps.remove(
                *(
                    entry
                    for entry in list(edit.package.xml(owner).iter(_LISTS[kind][1]))
                    if entry.get(R.id) == link.id
                )
            )
            edit.steps.unrelate(owner, link.id)


def is_used_unseen(edit: Edit, part: str) -> bool:
    """Whether a slide that the file holds, but the deck does not list, is drawn with a layout or master."""
    package, listed = edit.package, set(slides_model(edit).parts("slide"))
    unlisted = (
        each
        for each in package.reachable()
        if each not in listed and package.types.of(each) == CONTENT_TYPE.format("slide")
    )
    return any(part in owners(package, slide) for slide in unlisted)


def remove_master(edit: Edit, master: str) -> None:
    """The presentation's own theme is that of its first master."""
    package = edit.package
    remove(edit, package.main, "slideMaster", master)
    themes = package.related(slides_model(edit).parts("master")[0], "theme")
    for link in package.relationships(package.main):
        if link.kind == "theme" and themes and link.target != themes[0]:
            edit.steps.unrelate(package.main, link.id)
            edit.steps.relate(package.main, "theme", themes[0], id_=link.id)


def _new_id(edit: Edit) -> str:
    """Masters and layouts draw on one pool."""
    model = slides_model(edit)
    roots = [model.presentation, *map(edit.package.xml, model.parts("master"))]
    entries = (entry for root in roots for entry in root.iter(P.sldMasterId, P.sldLayoutId))
    taken = {int(values.number(entry.get("id"))) for entry in entries}
    return str(shapes.free_id(taken, _FIRST_ID, _LAST_ID))
