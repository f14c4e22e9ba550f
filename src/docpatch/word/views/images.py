"""Every picture, in every story: inline, floating, grouped and in the older VML."""

from functools import partial

from docpatch.drawing import pictures
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import WP, W
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.units import pixels
from docpatch.word.drawings import images, picture_frames, vml
from docpatch.word.model import WordModel


def view(model: WordModel, targets: list[Node]) -> Listing:
    holders = {member.element for target in targets for member in target.each}
    for target in targets:
        holders.update(span.paragraph.element for span in model.spans(target))
    nodes = [
        node
        for node in model.counted("image")
        if not targets or not holders.isdisjoint((node.element, *node.element.iterancestors()))
    ]
    return Listing(
        ["at", "in", "width", "height", "part", "alt", "wrap", "crop", "effects", "kind", "revision", "link"],
        (partial(_row, model, node) for node in nodes),
        more=["name", "bytes", "x", "y", "origin"],
    )


def _row(model: WordModel, node: Node) -> Row:
    package, picture = model.package, node.element
    paragraph, fill, wrap = (
        xml.ancestor(picture, W.p),
        images.fill_of(picture),
        picture_frames.wrap_of(picture),
    )
    lengths = (*picture_frames.position_emu(picture), *picture_frames.size_emu(picture))
    effects = (
        vml.effects_of(picture)
        if fill is None
        else pictures.effects_of(fill, theme_of(package, package.main))
    )
    return {
        "at": node,
        "in": None if paragraph is None else Node("paragraph", node.part, paragraph),
        **{
            n: pixels(v) for n, v in zip(("x", "y", "width", "height"), lengths, strict=True) if v is not None
        },
        **pictures.source(package, node.part, images.id_of(picture)),
        "alt": images.alt_of(picture),
        "wrap": None if wrap == "inline" else wrap,
        "crop": images.cut_of(picture).printed(),
        "effects": effects or None,
        "kind": "ole" if images.is_object(picture) else "grouped" if images.is_grouped(picture) else None,
        "revision": images.revision_of(picture),
        "name": xml.attribute(images.frame_of(picture), WP.docPr, "name"),
        "origin": picture_frames.origin_of(picture),
    }
