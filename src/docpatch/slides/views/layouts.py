"""The layouts that slides can be made from, with their placeholders."""

from collections import Counter
from functools import partial

from docpatch.drawing.theme import owners
from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.pages import layout_names, layouts


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    package, parts = model.package, model.parts("layout")
    if nodes := members_of(targets):
        named = {node.part for node in nodes}
        used = {owner for node in nodes for owner in owners(package, node.part)}
        parts = [part for part in parts if part in used or named.intersection(owners(package, part))]
    uses = Counter(package.first_related(slide, "slideLayout") for slide in model.parts("slide"))
    fields = ["at", "name", "placeholders", "slides", *(["master"] if len(model.parts("master")) > 1 else [])]
    rows = (partial(_row, model, part, uses[part]) for part in parts)
    return Listing(fields, rows, [name for name in ("master", "type") if name not in fields])


def _row(model: SlidesModel, part: str, uses: int) -> Row:
    layout, master = model.page(part), model.package.first_related(part, "slideMaster")
    return {
        "at": layout,
        "name": layout_names.name_of(layout.element),
        "placeholders": " ".join(layouts.roles(layout.element)),
        "slides": uses or None,
        "master": model.page(master) if master in model.parts("master") and master else None,
        "type": layout.element.get("type"),
    }
