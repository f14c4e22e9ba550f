"""One row a slide, with the deck's counts, size and risks. Only the slides shown are parsed."""

from collections import Counter
from functools import partial

from docpatch.drawing import values
from docpatch.package import risks
from docpatch.package.namespaces import P14, P
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.units import pixels
from docpatch.slides import addresses
from docpatch.slides.looks import backgrounds
from docpatch.slides.model import SlidesModel
from docpatch.slides.motion import timing, transitions
from docpatch.slides.objects import geometry, kept, shapes
from docpatch.slides.pages import layouts

_UNREMARKABLE = ("placeholder", "text_box", "shape", "connector", "group")


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    sections = list(model.presentation.iter(P14.section))
    names = {member.get("id"): s.get("name") for s in sections for member in s.iter(P14.sldId)}
    counts = {f"{kind}s": len(model.parts(kind)) for kind in ("slide", "layout", "master")}
    summary = {
        "counts": counts | ({"sections": len(sections)} if sections else {}),
        "size": [pixels(length) for length in geometry.slide_size(model.package)],
        "risks": list(risks.scan(model.package)),
    }
    parts = layouts.slides_under(model, targets) if targets else model.parts("slide")
    rows = (partial(_row, model, part, names.get(model.identity(part))) for part in parts)
    fields = ["at", "title", "layout", "holds", *(["section"] if sections else []), "hidden", "starts"]
    more = [name for name in ("section", "transition", "background") if name not in fields]
    return Listing(fields, rows, more, summary)


def _row(model: SlidesModel, part: str, section: str | None) -> Row:
    slide, layout = model.page(part), model.package.first_related(part, "slideLayout")
    every = model.shapes(slide)
    title = " ".join(model.text(node) for node in every if shapes.role(node.element) == "title").strip()
    texts = (model.text(node).strip() for node in every if node.element.tag == P.sp)
    return {
        "at": slide,
        "title": title,
        "layout": layout and layouts.name_of(model.package.xml(layout)),
        "holds": _holds(model, slide, every),
        "section": section,
        "hidden": None if values.flag(slide.element.get("show"), True) else True,
        "starts": None if title else excerpt(next(filter(None, texts), ""), 60),
        "transition": transitions.printed(slide.element),
        "background": backgrounds.printed(model.package, part),
    }


def _holds(model: SlidesModel, slide: Node, every: list[Node]) -> str:
    kinds = Counter(kept.name_of(node.element) or shapes.kind(node.element) for node in every)
    kinds["activex"] = len(model.package.related(slide.part, "control"))
    kinds["animation"] = len(timing.all_effects(timing.of(slide.element)))
    if model.package.related(slide.part, "comments"):
        kinds["comment"] = len(addresses.subject("comment").nodes(model, slide))
    kinds["notes"] = bool(model.text(model.notes(slide)).strip())
    shown = {kind: count for kind, count in kinds.items() if count and kind not in _UNREMARKABLE}
    return ", ".join(kind if count == 1 else f"{count} {kind}s" for kind, count in shown.items())
