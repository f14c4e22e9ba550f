"""Each section's paragraphs and page setup, as format_section takes it."""

from functools import partial

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_TWIP, pixels
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.pages import page_design, page_setup, sections
from docpatch.word.paragraphs import reader

_FIELDS = ["at", "paragraphs", "width", "height", "orientation", "margins", "columns", "start"]
_FIELDS += ["different_first_page", "first_page_number", "page_number_format"]
_DESIGN = ["grid", "line_numbers", "page_borders", "vertical_alignment", "mirror_margins", "page_color"]


def view(model: WordModel, targets: list[Node]) -> Listing:
    wanted = {
        n.element if n.kind == "section" else sections.governing(model, n.element)
        for t in targets
        for n in t.each
    }
    nodes = [node for node in model.counted("section") if not targets or node.element in wanted]
    used = {name for node in nodes for name in page_design.described(model, node.element)}
    fields = [*_FIELDS, *(name for name in _DESIGN if name in used)]
    return Listing(fields, (partial(_row, model, node) for node in nodes))


def _row(model: WordModel, node: Node) -> Row:
    section, span = node.element, sections.paragraph_indexes(model, node)
    width, height = (pixels(twips * EMU_PER_TWIP) for twips in page_setup.size_twips(section))
    start, first = reader.value(section, W.type), xml.attribute(section, W.pgNumType, W.start)
    return {
        "at": node,
        "paragraphs": f"p{span.start + 1}..p{span.stop}" if span else None,
        "width": width,
        "height": height,
        "orientation": "landscape" if width > height else "portrait",
        "margins": {
            s: pixels(abs(page_setup.margin_twips(section, s)) * EMU_PER_TWIP)
            for s in page_setup.MARGINS_TWIPS
        },
        "columns": numbering.parse_int(xml.attribute(section, W.cols, W.num), 1),
        "start": next(
            (name for name, stored in page_setup.STARTS.items() if stored == start), start or "next_page"
        ),
        "different_first_page": reader.is_on(section.find(W.titlePg)) or None,
        "first_page_number": first and numbering.parse_int(first, 1),
        "page_number_format": xml.attribute(section, W.pgNumType, W.fmt),
        **page_design.described(model, section),
    }
