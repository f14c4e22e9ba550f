"""Everything that waits to be filled: brackets, underscores, prompts, empty controls and cells, and tick boxes."""

import re
from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.tables import blank_cells
from docpatch.text import blank_rows, blanks
from docpatch.text.blank_rows import LABEL, Blank
from docpatch.word import anchors
from docpatch.word.forms import controls, form_fields
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.scope import within
from docpatch.word.stories import Story

_SHADED_RUN = rb"shd [^>]*>\s*(?:<[^/>][^>]*/>\s*)*</\w+:rPr>"


def view(model: WordModel, targets: list[Node]) -> Listing:
    labels: dict[Element, str] = {}
    cells: list[Blank] = []
    for table in model.table_type.within(model, None):
        own, empty = blank_cells.read(table)
        labels |= own
        cells += empty
    forms = list(_forms(model, labels))
    taken = {(xml.ancestor(blank.at.element, W.p), blank.text) for blank in forms}
    taken |= {(p, blank.text) for blank in forms for p in blank.at.element.iter(W.p)}
    texts = [
        blank
        for story in model.stories()
        for blank in _in_story(model, story, labels)
        if (blank.at.element, blank.text.strip()) not in taken
    ]
    found = [*forms, *texts, *cells]
    wanted = set(within(model, [blank.at for blank in found], targets))
    return blank_rows.listing(blank for blank in found if blank.at in wanted)


def _in_story(model: WordModel, story: Story, labels: dict[Element, str]) -> Iterator[Blank]:
    has_highlights = story is not model.body or _may_mark_prompts(model)
    has_underlines = story is not model.body or b":u " in model.package.blocks.data
    pattern, previous = re.compile(blanks.BLANK + f"|{blanks.GAP}" * has_underlines), ""
    for index, text in enumerate(story.texts):
        if text and (has_highlights or pattern.search(text)):
            element = story.paragraph(index)
            label = _cell_label(element, labels) or excerpt(previous, LABEL)
            yield from blank_rows.in_paragraph(model.paragraph(story.part, element), label)
        previous = text.strip() or previous


def _may_mark_prompts(model: WordModel) -> bool:
    """From the body's bytes, so that most paragraphs of most documents need not be parsed."""
    data, names = model.package.blocks.data, ["highlight", *model.styles.of_prompts]
    return any(name.encode() in data for name in names) or re.search(_SHADED_RUN, data) is not None


def _forms(model: WordModel, labels: dict[Element, str]) -> Iterator[Blank]:
    for node in (*model.seen_controls(), *model.counted("form_field")):
        element, text = node.element, model.text(node)
        if node.kind == "control":
            is_tick, name = controls.type_of(element) == "checkbox", anchors.title_of(element)
            holds_more = next(element.iterdescendants(W.sdt, W.drawing, W.tbl), None) is not None
            is_empty = controls.shows_placeholder(element) or not (text.strip() or holds_more)
        else:
            is_tick, name, is_empty = form_fields.type_of(element) == "checkbox", "", not text.strip()
        if is_tick or is_empty:
            holder = xml.ancestor(element, W.p)
            around = "" if holder is None else reader.text_of(holder).replace(text or "\0", " ").strip()
            label = name or excerpt(around, LABEL) or _cell_label(element, labels)
            own_name = anchors.tag_of(element) if node.kind == "control" else form_fields.name_of(element)
            yield Blank(node, "tick" if is_tick else "control", text.strip(), label or own_name or "")


def _cell_label(element: Element, labels: dict[Element, str]) -> str:
    return next(filter(None, map(labels.get, element.iterancestors(W.tc))), "")
