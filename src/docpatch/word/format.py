"""Word's implementation of the format interface. Only `formats.py` imports it."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

from docpatch.package import xml
from docpatch.package.namespaces import V, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.shifts import Shift
from docpatch.text.model import NodeKind
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span, joined
from docpatch.text.stream import Enclosure
from docpatch.word import addresses, anchors, node_lists
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.paragraph import WordParagraph
from docpatch.word.stories import story_markup

if TYPE_CHECKING:
    from docpatch.tables.table import BaseTable
    from docpatch.text.catalogue import Catalogue
    from docpatch.text.field_request import FieldRequest
    from docpatch.text.links import Destination
    from docpatch.text.list_request import ListRequest
    from docpatch.text.marks import Markup


class WordFormat(WordModel):
    @cached_property
    def headings(self) -> dict[int, int]:
        return anchors.headings(self)

    @cached_property
    def headings_by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index in self.headings:
            found.setdefault(anchors.plain(self.body.texts[index]), []).append(index)
        return found

    @cached_property
    def controls_by_tag(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for node in self.counted("control"):
            found.setdefault(anchors.tag_of(node.element), []).append(node)
        return found

    def counted(self, series: str) -> list[Node]:
        if series not in self._counted:
            self._counted[series] = node_lists.count(self, series)
        return self._counted[series]

    def kind(self, name: str) -> NodeKind[WordModel, []] | None:
        match "chart" if name.startswith("chart") else name:
            case "revision":
                from docpatch.word.revisions.revision_list import KIND
            case "image":
                from docpatch.word.drawings.images import KIND
            case "section":
                from docpatch.word.pages.sections import KIND
            case "chart":
                from docpatch.word.drawings.charts import KIND
            case "form_field":
                from docpatch.word.forms.form_fields import KIND
            case "imported":
                from docpatch.word.drawings.imported import KIND
            case _:
                return None
        return KIND

    def paragraph(self, part: str, element: Element) -> WordParagraph:
        return WordParagraph(self, part, element)

    def style_id(self, edit: Edit, name: str, type_: str = "paragraph") -> str:
        from docpatch.word.formatting import builtin_styles

        return builtin_styles.ensure(edit, self, name, type_)

    # Addresses

    def lookup(self, parent: Node | None, token: str) -> list[Node]:
        return addresses.lookup(self, parent, token)

    def expect(self, addresses: Iterable[str]) -> None:
        if numbers := [
            found[1] for address in addresses if (found := re.match("p([1-9][0-9]{0,8})", address))
        ]:
            self.body.paragraphs([int(number) - 1 for number in numbers if int(number) <= len(self.body)])

    def as_paragraphs(self, node: Node) -> Node:
        from docpatch.word.paragraphs import node_text

        if node.kind == "section":
            from docpatch.word.pages import sections

            return sections.as_paragraphs(self, node)
        holder = node_text.inline_holder(node.element) if node.kind in ("image", "chart") else None
        return node if holder is None else Node("paragraph", node.part, holder)

    def between(self, first: Node, last: Node) -> Node:
        return addresses.between(self, first, last)

    def path(self, node: Node) -> str:
        return addresses.path(self, node)

    def has(self, node: Node) -> bool:
        if node.kind != "revision":
            return True
        from docpatch.word.revisions import revision_list

        return revision_list.starts_at(self, node.element)

    def address(self, node: Node) -> str:
        if node.kind == "heading" and not self.path(node).startswith("h:"):
            node = range_of(node.members)
        return super().address(node)

    def digest(self, node: Node) -> str:
        return addresses.digest_of(self, node)

    def peers(self, node: Node) -> Iterable[Node]:
        return addresses.peers(self, node)

    def shifts(self, base: Self, parts: Container[str | None]) -> list[Shift]:
        from docpatch.word import positions

        return positions.shifts(base, self, parts)

    # Text

    def text(self, node: Node) -> str:
        if node.kind == "paragraph":
            return reader.text_of(node.element)
        if node.kind == "range" and node.members[0].kind != "paragraph":
            return "\n".join(map(self.text, node.members))
        if kind := self.kind(node.kind):
            return kind.text(self, node)
        from docpatch.word.paragraphs import node_text

        text = node_text.of_long_block(self, node)
        return joined(self.spans(node)) if text is None else text

    def spans(self, node: Node) -> list[Span]:
        from docpatch.word.paragraphs import node_text

        return node_text.spans(self, node)

    def writable_spans(self, edit: Edit, node: Node) -> list[Span]:
        from docpatch.word.paragraphs import node_text

        node_text.fill_if_bare(edit, node)
        return node_text.writable_spans(self, node)

    def add_paragraph(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, style: str | None
    ) -> Paragraph:
        from docpatch.word.paragraphs import node_text

        return node_text.add_paragraph(edit, self, anchor, previous, after=after, style=style)

    def add_item(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, level: int
    ) -> Paragraph:
        from docpatch.word.formatting import list_neighbours
        from docpatch.word.paragraphs import node_text

        like = node_text.edge(self, anchor, after=after)[0]
        peer = None if like is None else list_neighbours.at_level(edit, self, like, level)
        return node_text.add_paragraph(edit, self, anchor, previous, after=after, style=None, peer=peer)

    def insert_markdown(self, edit: Edit, anchor: Node, markdown: str, *, after: bool) -> Node:
        from docpatch.word.markdown import writer

        return writer.insert(edit, self, anchor, markdown, after=after)

    def paragraphs_for(self, needle: Needle) -> Iterator[Paragraph]:
        for story in self.stories():
            yield from (self.paragraph(story.part, p) for p in story.paragraphs(story.indexes_for(needle)))

    def texts_aside(self, needle: Needle) -> Iterator[tuple[Node, str]]:
        for node in self.counted("comment"):
            yield node, "\n".join(self.story_of(node.element).texts)
        from docpatch.word.drawings import objects

        yield from objects.texts_aside(self)
        if any(part for part in self.package.parts if "chart" in part):
            yield from ((node, self.text(node)) for node in self.counted("chart"))

    def holder(self, paragraph: Paragraph) -> Node:
        if paragraph.element.tag == W.p:
            return paragraph.node
        from docpatch.word.drawings import charts

        return charts.showing(self, paragraph.part)

    def data_labels(self, node: Node) -> list[str]:
        if node.kind != "chart":
            if all(next(member.element.iter(V.textpath), None) is None for member in node.each):
                return []
            from docpatch.word.drawings import watermarks

            return [own.get("string", "") for own in watermarks.word_art(node)]
        from docpatch.charts import rewording

        return rewording.labels(self.package, node)

    def reword_data(self, edit: Edit, node: Node, reworded: Callable[[str], str]) -> None:
        if node.kind != "chart":
            from docpatch.word.drawings import watermarks

            watermarks.reword(edit, node, reworded)
            return
        from docpatch.charts import rewording

        rewording.apply(edit, node, reworded)

    # Subjects that load when first used

    @property
    def table_type(self) -> "type[BaseTable]":
        from docpatch.word.table.tables import Table

        return Table

    def _catalogue(self) -> "Catalogue":
        from docpatch.word.catalogue import WordCatalogue

        return WordCatalogue(self)

    def counts(self) -> dict[str, int]:
        from docpatch.word.views import fingerprint

        return fingerprint.counts(self)

    def markup(self, paragraph: Paragraph) -> "Markup":
        if paragraph.element.tag != W.p:
            from docpatch.drawing.markup import DrawingMarkup

            return DrawingMarkup(paragraph)
        from docpatch.word.paragraphs.markup import WordMarkup

        return WordMarkup(self, paragraph)

    def delete_paragraphs(self, edit: Edit, target: Node) -> None:
        from docpatch.word.paragraphs import paragraph_ranges

        paragraph_ranges.delete(edit, target)

    def move_paragraphs(self, edit: Edit, target: Node, place: Node, *, after: bool) -> Node:
        from docpatch.word.paragraphs import paragraph_ranges

        return paragraph_ranges.move(edit, target, place, after=after)

    def paragraphs_to_merge(self, edit: Edit, target: Node) -> Sequence[Paragraph]:
        from docpatch.word.paragraphs import paragraph_ranges

        return paragraph_ranges.to_merge(edit, target)

    def set_list(self, edit: Edit, paragraphs: Sequence[Paragraph], wanted: "ListRequest") -> None:
        from docpatch.word.formatting import list_items

        list_items.apply(edit, paragraphs, wanted)

    def replace_font(self, edit: Edit, target: Node | None, old: str, new: str) -> set[str]:
        from docpatch.word.formatting import font_names

        return font_names.replace_in_text(edit, target, old, new)

    def link(self, edit: Edit, span: Span, destination: "Destination") -> None:
        from docpatch.word.fields import links

        links.link(edit, span, destination)

    def unlink(self, edit: Edit, span: Span) -> None:
        from docpatch.word.fields import links

        links.unlink(edit, span)

    def link_object(self, edit: Edit, node: Node, destination: "Destination | None") -> bool:
        from docpatch.word.fields import links

        return links.link_object(edit, node, destination)

    def insert_field(self, edit: Edit, span: Span, wanted: "FieldRequest") -> Span:
        from docpatch.word.fields import computed_fields

        return computed_fields.insert(edit, span, wanted)

    def remove_fields(self, edit: Edit, spans: Sequence[Span], *, keep_text: bool) -> bool:
        from docpatch.word.fields import field_writer

        return field_writer.remove(edit, spans, keep_text=keep_text)

    def switch_field_case(self, edit: Edit, result: Span, field: Enclosure, wanted: Sequence[str]) -> bool:
        from docpatch.word.fields import case_switches

        return case_switches.add(edit, result, field, wanted)

    def show_properties(self, edit: Edit, changed: list[Element]) -> None:
        from docpatch.word.fields import shown_properties

        shown_properties.follow(edit, changed)

    # Called by the engine

    def tracks_by_default(self) -> bool:
        from docpatch.word import protection

        return protection.is_tracking(self)

    def settle(self, edit: Edit, operation: Operation) -> None:
        from docpatch.word import protection

        protection.require_permitted(edit, self, operation)
        if any(step.is_in_control for step in edit.steps.of_operation):
            from docpatch.word.forms import bindings

            bindings.follow(edit, self)
        if any(step.kind == "remove" and step.element.tag == W.sdt for step in edit.steps.of_operation):
            from docpatch.word.forms import repeating_sections

            repeating_sections.follow(edit)
        self.state.handled_controls.clear()
        lineages = (step.lineage for step in edit.steps.of_operation if step.lineage[-1].tag == W.styles)
        for style in dict.fromkeys(own for lineage in lineages for own in lineage if own.tag == W.style):
            if self.styles.by_id.get(style.get(W.styleId, "")) is style:
                with edit.steps.supporting():
                    edit.steps.remove(*self.styles.earlier_definitions(style))
        if any(step.lineage[-1].tag == W.comments for step in edit.steps.of_operation):
            from docpatch.word.comments import comment_writer

            comment_writer.keep_threads(edit)

    def finish(self, edit: Edit) -> None:
        if self.state.grids:
            from docpatch.word.pages import page_design

            page_design.keep_grids(edit, self)
        paths = (path for step in edit.steps.log for path in step.paths)
        if edit.is_interactive and (
            self.state.may_number_any or any("numPr" in p or "pStyle" in p for p in paths)
        ):
            from docpatch.word.formatting import typed_numbers

            typed_numbers.settle(edit, self)
        cuts = (step for step in edit.steps.log if any(hunk.end - hunk.start > 3 for hunk in step.hunks))
        if edit.position and any(next(step.element.iter(W.bookmarkStart), None) is not None for step in cuts):
            from docpatch.word.paragraphs import emptied_bookmarks

            emptied_bookmarks.follow(edit, self)
        if edit.is_interactive and (self.state.lost_bookmarks or self._may_have_outdated_fields(edit)):
            from docpatch.word.fields import following

            following.follow(edit, self)
        if self.state.lost_bookmarks:
            from docpatch.word.paragraphs import dependents

            dependents.warn_of_references(edit, self)
        if self.state.laid_out:
            from docpatch.word.fields import field_refresh

            field_refresh.renew_pages(edit, self)
        if edit.is_interactive and any(step.kind not in ("splice", "format") for step in edit.steps.log):
            from docpatch.word.fields import renumbering

            renumbering.warn(edit, self)
        if any(step.kind in ("remove", "unwrap") for step in edit.steps.log):
            from docpatch.word.forms import bindings

            bindings.forget_removed(edit, self)
        if any(xml.tag_of(e) == W.txbxContent for step in edit.steps.log for e in step.lineage):
            from docpatch.word.paragraphs import text_boxes

            text_boxes.mirror(edit)

    def _may_have_outdated_fields(self, edit: Edit) -> bool:
        """A field shows text only of a bookmark or a heading, so most changes of words need no look at any."""
        if all(step.kind in ("splice", "format") and not step.has_markers for step in edit.steps.log):
            paragraphs = {step.element for step in edit.steps.log if step.element.tag == W.p}
            tables = {table for own in paragraphs for table in own.iterancestors(W.tbl)}
            if any(next(table.iter(W.fldChar, W.fldSimple), None) is not None for table in tables):
                return True  # A formula shows the other cells.
            if not any(
                next(own.iter(W.bookmarkStart, W.bookmarkEnd), None) is not None
                or (own.find(W.pPr) is not None and self.styles.heading_level(own))
                for own in paragraphs
            ) or not any(map(_may_show_text, story_markup(self.package))):
                return False
        stories = story_markup(self.package)
        made = (own for step in edit.steps.log for own in (step.element, *step.new) if own.tag == W.p)
        return any(b"fldChar" in data or b"fldSimple" in data for data in stories) or any(
            next(own.iter(W.fldChar), None) is not None for own in made
        )


def _may_show_text(story: bytes) -> bool:
    """Whether any field's code may be that of a reference, a table of contents or a formula."""
    if b"instr" not in story:
        return False
    codes = b"".join(re.findall(rb"""instr(?:Text[^<>]*>|\s*=\s*["'])([^<>]*)""", story)).upper()
    return any(sign in codes for sign in (b"REF", b"TOC", b"=", b"&"))
