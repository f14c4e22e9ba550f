"""Copying one paragraph's formatting to others."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.text.paragraph import Paragraph, Span
from docpatch.word.formatting import direct_format
from docpatch.word.importer.markup import form
from docpatch.word.model import word_model
from docpatch.word.revisions import tracking

# These say what text is, or where it stands, rather than how it looks.
_OWN = (W.lang, W.rtl, W.cs, W.vanish, W.noProof, W.bidi, W.cnfStyle, W.divId, W.framePr, W.pageBreakBefore)


class CopyFormat(Operation, tag="copy_format", kw_only=True):
    """Give paragraphs the style, list, layout and main text formatting of the paragraph `source`, or `only` some.

    Words that stand out, such as a bold term or a link, still do.
    """

    risk = "medium"
    address_fields = ("source",)
    paragraph_fields = ("target", "source")
    example: ClassVar = {"target": "p7#10bc..p9#77e1", "source": "p5#a3f9"}

    source: str
    only: Annotated[list[Literal["paragraph", "text"]], Meta(min_length=1)] | None = None

    def run(self, edit: Edit) -> None:
        model, wanted = word_model(edit), self.only or ["paragraph", "text"]
        sources, spans = model.spans(edit.node(self.source)), model.spans(edit.target())
        if not (sources and spans) or any(own[0].paragraph.element.tag != W.p for own in (sources, spans)):
            raise DocpatchError("INVALID_REQUEST", 'Both "source" and "target" are paragraphs, or hold some.')
        source = sources[0].paragraph
        layout = _formatting(source.element.find(W.pPr))
        text = _usual(source, sources[0])
        for span in spans:
            if "paragraph" in wanted:
                own = _formatting(span.paragraph.element.find(W.pPr))
                with direct_format.reformatting(edit, span.paragraph.element, *(own | layout)) as properties:
                    _write(properties, layout, own)
                found = _formatting(span.paragraph.element.find(W.pPr))
                edit.confirm(_forms(found) == _forms(layout), "the paragraph has the source's formatting")
            if "text" in wanted and span.text:
                _copy_text_formatting(edit, span, text)


def _copy_text_formatting(edit: Edit, span: Span, wanted: dict[str, Element]) -> None:
    paragraph = span.paragraph
    usual = _forms(_usual(paragraph, span))
    with edit.steps.format(
        paragraph.element, paragraph.text, span.start, span.end, *wanted, *usual, W.rPrChange
    ):
        for run in paragraph.isolate(edit, span.start, span.end):
            own = _forms(_formatting(run.find(W.rPr)))
            shared = [tag for tag in wanted | usual if own.get(tag) == usual.get(tag)]
            with direct_format.reformatting_run(edit, run) as properties:
                _write(
                    properties, {tag: wanted[tag] for tag in shared if tag in wanted}, dict.fromkeys(shared)
                )


def _usual(paragraph: Paragraph, span: Span) -> dict[str, Element]:
    run = paragraph.usual_run(list(paragraph.pieces_in(span.start, span.end)))
    return _formatting(None if run is None else run.find(W.rPr))


def _formatting(properties: Element | None) -> dict[str, Element]:
    if properties is None:
        return {}
    known = order.ranks_of(xml.tag_of(properties)).keys() - _OWN
    return {str(own.tag): own for own in tracking.recordable(properties) if own.tag in known}


def _forms(formatting: dict[str, Element]) -> dict[str, object]:
    return {tag: form(own) for tag, own in formatting.items()}


def _write(
    properties: Element, wanted: dict[str, Element], old: dict[str, Element] | dict[str, None]
) -> None:
    order.drop(properties, *old)
    for own in wanted.values():
        order.put(properties, xml.clone(own))
