"""Every link on text or on a picture, and where it leads."""

from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import WP, A, W
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.text.links import links_in
from docpatch.text.paragraph import Span
from docpatch.word.fields import links
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.node_text import inline_holder


def view(model: WordModel, targets: list[Node]) -> Listing:
    spans = (span for target in targets for span in _spans(model, target)) if targets else _all(model)
    return Listing(
        ["at", "text", "url", "to", "tooltip"], (row for span in spans for row in _rows(model, span))
    )


def _spans(model: WordModel, target: Node) -> list[Span]:
    holder = inline_holder(target.element) if target.kind == "image" else None
    return model.spans(target) if holder is None else [Span(model.paragraph(target.part, holder), 0, 0)]


def _all(model: WordModel) -> Iterator[Span]:
    for story in model.stories():
        holders = map(inline_holder, story.find(W.hyperlink, W.instrText, W.fldSimple, A.hlinkClick))
        paragraphs = dict.fromkeys(holder for holder in holders if holder is not None)
        yield from (Span.whole(model.paragraph(story.part, paragraph)) for paragraph in paragraphs)


def _rows(model: WordModel, span: Span) -> Iterator[Row]:
    paragraph = span.paragraph
    for link, linked in links_in(span).items():
        source = link.first if link.first is not None and link.first.tag == W.hyperlink else link.source
        yield {"at": paragraph.node, "text": linked.text, **links.described(model, paragraph.part, source)}
    for found in reader.own(paragraph.element, A.hlinkClick, W.hyperlink):
        is_on_picture = found.find(f"{W.r}/{W.drawing}") is not None and not reader.text_of(found)
        if is_on_picture or xml.parent_of(found).tag == WP.docPr:
            yield {"at": paragraph.node, **links.described(model, paragraph.part, found)}
