"""PowerPoint's implementation of the format interface. Only `formats.py` imports it."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Self

from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.shifts import Shift, shifted
from docpatch.slides import addresses
from docpatch.slides.model import SlidesModel
from docpatch.slides.paragraphs import node_text
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.model import NodeKind
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span

if TYPE_CHECKING:
    from docpatch.tables.table import BaseTable
    from docpatch.text.catalogue import Catalogue
    from docpatch.text.field_request import FieldRequest
    from docpatch.text.links import Destination
    from docpatch.text.list_request import ListRequest
    from docpatch.text.marks import Markup


class SlidesFormat(SlidesModel):
    def kind(self, name: str) -> NodeKind[SlidesModel, [Node]] | None:
        match "chart" if name.startswith("chart") else name:
            case "animation":
                from docpatch.slides.motion.animations import KIND
            case "comment":
                from docpatch.slides.comments.comment_threads import KIND
            case "chart":
                from docpatch.slides.objects.charts import KIND
            case _:
                return None
        return KIND

    def paragraph(self, part: str, element: Element) -> SlideParagraph:
        return SlideParagraph(self, part, element)

    def paragraphs(self, node: Node) -> list[SlideParagraph]:
        return node_text.own_paragraphs(self, node)

    # Addresses

    def lookup(self, parent: Node | None, token: str) -> list[Node]:
        return addresses.lookup(self, parent, token)

    def between(self, first: Node, last: Node) -> Node:
        return addresses.between(self, first, last)

    def path(self, node: Node) -> str:
        return addresses.path(self, node)

    def digest(self, node: Node) -> str:
        return addresses.digest_of(self, node)

    def peers(self, node: Node) -> Iterable[Node]:
        return addresses.peers(self, node)

    def shifts(self, base: Self, _parts: Container[str | None]) -> list[Shift]:
        return shifted("s", base.parts("slide"), self.parts("slide"))

    # Text

    def text(self, node: Node) -> str:
        return node_text.text(self, node)

    def spans(self, node: Node) -> list[Span]:
        return node_text.spans(self, node)

    def writable_spans(self, edit: Edit, node: Node) -> list[Span]:
        return node_text.writable_spans(edit, self, node)

    def add_paragraph(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, style: str | None
    ) -> Paragraph:
        return node_text.add_paragraph(edit, self, anchor, previous, after=after, style=style)

    def paragraphs_for(self, needle: Needle) -> Iterator[Paragraph]:
        from docpatch.slides.paragraphs import text_search

        return text_search.paragraphs_for(self, needle)

    def texts_aside(self, needle: Needle) -> Iterator[tuple[Node, str]]:
        from docpatch.slides.paragraphs import text_search

        return text_search.texts_aside(self, needle)

    def holder(self, paragraph: Paragraph) -> Node:
        is_chart = "chart" in (self.package.types.of(paragraph.part) or "")
        return self.frame_of(paragraph.part) if is_chart else paragraph.node

    def grounds(self, node: Node) -> list[tuple[float, float, float, float]]:
        from docpatch.slides.design import readability

        return list(readability.behind(self, node))

    def data_labels(self, node: Node) -> list[str]:
        if node.kind != "shape" or node.element.find("{*}graphic/*/{*}chart") is None:
            return []
        from docpatch.charts import rewording

        return rewording.labels(self.package, node)

    def reword_data(self, edit: Edit, node: Node, reworded: Callable[[str], str]) -> None:
        from docpatch.charts import rewording

        rewording.apply(edit, node, reworded)

    # Subjects that load when first used

    @property
    def table_type(self) -> "type[BaseTable]":
        from docpatch.slides.table.tables import Table

        return Table

    def _catalogue(self) -> "Catalogue":
        from docpatch.slides.catalogue import SlidesCatalogue

        return SlidesCatalogue(self)

    def counts(self) -> dict[str, int]:
        from docpatch.slides.views import fingerprint

        return fingerprint.counts(self)

    def markup(self, paragraph: Paragraph) -> "Markup":
        from docpatch.slides.paragraphs import markup

        return markup.of(self, paragraph)

    def delete_paragraphs(self, edit: Edit, target: Node) -> None:
        from docpatch.slides.paragraphs import paragraph_ranges

        paragraph_ranges.delete(edit, target)

    def move_paragraphs(self, edit: Edit, target: Node, place: Node, *, after: bool) -> Node:
        from docpatch.slides.paragraphs import paragraph_ranges

        return paragraph_ranges.move(edit, target, place, after=after)

    def paragraphs_to_merge(self, edit: Edit, target: Node) -> Sequence[Paragraph]:
        from docpatch.slides.paragraphs import paragraph_ranges

        return paragraph_ranges.to_merge(edit, target)

    def set_list(self, edit: Edit, paragraphs: Sequence[Paragraph], wanted: "ListRequest") -> None:
        from docpatch.slides.formatting import list_items

        list_items.apply(edit, paragraphs, wanted)

    def replace_font(self, edit: Edit, target: Node | None, old: str, new: str) -> set[str]:
        from docpatch.slides.formatting import font_names

        return font_names.replace_in_text(edit, target or edit.target(), old, new)

    def link(self, edit: Edit, span: Span, destination: "Destination") -> None:
        from docpatch.slides.fields import links

        links.link(edit, span, destination)

    def unlink(self, edit: Edit, span: Span) -> None:
        from docpatch.slides.fields import links

        links.unlink(edit, span)

    def link_object(self, edit: Edit, node: Node, destination: "Destination | None") -> bool:
        from docpatch.slides.fields import links

        return links.link_object(edit, node, destination)

    def insert_field(self, edit: Edit, span: Span, wanted: "FieldRequest") -> Span:
        from docpatch.slides.fields import field_writer

        return field_writer.insert(edit, span, wanted)

    def remove_fields(self, edit: Edit, spans: Sequence[Span], *, keep_text: bool) -> bool:
        from docpatch.slides.fields import field_writer

        return field_writer.remove(edit, spans, keep_text=keep_text)

    # Called by the engine

    def settle(self, edit: Edit, operation: Operation) -> None:
        from docpatch.slides import upkeep

        upkeep.settle(edit, self, operation)

    def finish(self, edit: Edit) -> None:
        if any(step.kind != "splice" for step in edit.steps.log):
            from docpatch.slides.motion import timeline

            timeline.tidy(edit)
