"""Counts, and digests that tell whether two decks have the same text and the same structure."""

from docpatch.package.namespaces import A, P
from docpatch.protocol import element_counts
from docpatch.protocol.addresses import members_of
from docpatch.protocol.digests import digest
from docpatch.protocol.element_counts import tag
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.slides import addresses
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.slides.pages import layout_names

_DIGITS = 16


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    """One row a slide or target. Rewording leaves `structure_digest` as it is."""
    rows = [
        {
            "at": node,
            "text_digest": digest(model.text(node))[:_DIGITS],
            "structure_digest": digest(*_structure(model, node))[:_DIGITS],
        }
        for node in members_of(targets) or model.slides()
    ]
    fields = ["at", "text_digest", "structure_digest"]
    summary = {field: digest(*(row[field] for row in rows))[:_DIGITS] for field in fields[1:]}
    return Listing(fields, rows, summary={"counts": counts(model), **summary})


def counts(model: SlidesModel) -> dict[str, int]:
    package, slides = model.package, model.parts("slide")
    on_slides = element_counts.count(
        map(package.markup, slides), tables=tag("tbl"), images=tag("pic"), charts=tag("chart")
    )
    parts = [part for slide in slides for part in package.related(slide, "comments")]
    said = element_counts.count(map(package.markup, parts), comments=tag("cm"), replies=tag("reply"))
    return {
        "slides": len(slides),
        **{k: on_slides[k] for k in ("tables", "images", "charts")},
        "comments": said.total(),
    }


def _structure(model: SlidesModel, node: Node) -> list[object]:
    found: list[object] = [layout_names.behind(model.package, node.part) if node.kind == "slide" else None]
    inner = (
        model.shapes(node)
        if node.kind in (*addresses.PAGES, "notes") or node.element.tag == P.grpSp
        else [node]
    )
    for shape in (each.element for each in inner):
        kind = (shapes.kind(shape), shapes.role(shape)) if shape.tag in shapes.TAGS else None
        depth = len(list(shape.iterancestors(P.grpSp)))
        found.append((kind, depth, [len(shape.findall(f".//{inside}")) for inside in (A.tr, A.tc, A.p)]))
    return found
