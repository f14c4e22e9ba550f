"""One row a slide, with the deck's counts, size and risks. Only the slides shown are parsed."""

from functools import partial

from docpatch.package import risks, xml
from docpatch.package.namespaces import P14, P
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.units import pixels
from docpatch.slides.model import SlidesModel
from docpatch.slides.motion import timing
from docpatch.slides.objects import embedded_content, geometry, shapes
from docpatch.slides.pages import layout_names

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
    parts = _slides_under(model, targets) if targets else model.parts("slide")
    rows = (partial(_row, model, part, names.get(model.identity(part))) for part in parts)
    fields = ["at", "title", "layout", "holds", *(["section"] if sections else []), "hidden", "starts"]
    more = [name for name in ("section", "transition", "background") if name not in fields]
    return Listing(fields, rows, more, summary)


def _row(model: SlidesModel, part: str, section: str | None) -> Row:
    slide = model.page(part)
    every = model.shapes(slide)
    title = " ".join(model.text(node) for node in every if shapes.role(node.element) == "title").strip()
    texts = (model.text(node).strip() for node in every if node.element.tag == P.sp)
    return {
        "at": slide,
        "title": title,
        "layout": layout_names.behind(model.package, part),
        "holds": _holds(model, slide, every),
        "section": section,
        "hidden": None if xml.flag(slide.element.get("show"), True) else True,
        "starts": None if title else excerpt(next(filter(None, texts), ""), 60),
        "transition": partial(_transition, slide),
        "background": partial(_background, model, part),
    }


def _slides_under(model: SlidesModel, targets: list[Node]) -> list[str]:
    from docpatch.slides.pages import layouts

    return layouts.slides_under(model, targets)


def _transition(slide: Node) -> object:
    from docpatch.slides.motion import transitions

    return transitions.printed(slide.element)


def _background(model: SlidesModel, part: str) -> str | None:
    from docpatch.slides.formatting import backgrounds

    return backgrounds.printed(model.package, part)


def _holds(model: SlidesModel, slide: Node, every: list[Node]) -> str:
    # Most slides have nothing but text, so each search is made only on a sign that it may find something.
    elements = [node.element for node in every]
    if not embedded_content.equations(slide.element):
        elements = [element for element in elements if element.tag != P.sp]
    kinds = [embedded_content.name_of(element) or shapes.kind(element) for element in elements]
    related = {link.kind for link in model.package.relationships(slide.part)}
    if "control" in related:
        kinds += ["activex"] * len(model.package.related(slide.part, "control"))
    kinds += ["animation"] * len(timing.all_effects(timing.of(slide.element)))
    if "comments" in related:
        kinds += ["comment"] * len(model.children(slide, "comment"))
    if "notesSlide" in related and model.text(model.notes(slide)).strip():
        kinds.append("notes")
    shown = {kind: kinds.count(kind) for kind in dict.fromkeys(kinds) if kind not in _UNREMARKABLE}
    return ", ".join(kind if count == 1 else f"{count} {kind}s" for kind, count in shown.items())
