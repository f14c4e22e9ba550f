"""One row a slide, and the deck's risks."""

from functools import partial

from docpatch.package import risks
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides import shapes
from docpatch.slides.model import SlidesModel


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    parts = [node.part for target in targets for node in target.each if node.kind == "slide"] or model.parts(
        "slide"
    )
    summary = {"counts": {"slides": len(model.parts("slide"))}, "risks": list(risks.scan(model.package))}
    return Listing(["at", "title"], (partial(_row, model, part) for part in parts), summary=summary)


def _row(model: SlidesModel, part: str) -> Row:
    slide = model.page(part)
    titles = [model.text(node) for node in model.shapes(slide) if shapes.role(node.element) == "title"]
    return {"at": slide, "title": " ".join(titles)}
