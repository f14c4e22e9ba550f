"""A Word document's structure, worked out as far as it is asked for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.shifts import Shift
from docpatch.text.model import TextModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span, joined
from docpatch.word import addresses, anchors, counting
from docpatch.word.fields.open_fields import OpenFields
from docpatch.word.looks.styles import Styles
from docpatch.word.paragraphs import placing, reading
from docpatch.word.paragraphs.paragraph import WordParagraph
from docpatch.word.paragraphs.successors import Successors
from docpatch.word.stories import BodyStory, Story, story_root
from docpatch.word.table import grid

_STORIES = ("header", "footer", "footnote", "endnote", "box")
_WORKED_OUT = ("body", "styles", "headings", "headings_by_name", "controls_by_tag")


class WordModel(TextModel):
    """Node kinds: paragraph, range, heading, table, row, cell, control, bookmark, header, footer, note, box,
    comment, and those of `counting.SUBJECTS`."""

    format = "word"

    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self.open_fields = OpenFields(package)
        self.refresh()

    def refresh(self) -> None:
        self._stories: dict[Element, Story] = {}
        self._counted: dict[str, list[Node]] = {}
        self._rows: dict[Element, list[Element]] = {}
        self._positions: dict[int, tuple[Sequence[Any], dict[Any, int]]] = {}
        for name in _WORKED_OUT:
            self.__dict__.pop(name, None)

    # Structure

    @cached_property
    def body(self) -> BodyStory:
        return BodyStory(self.package)

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.package)

    @property
    def settings(self) -> Element | None:
        part = self.package.first_related(self.package.main, "settings")
        return self.package.xml(part) if part else None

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

    def stories(self, *, with_comments: bool = False) -> Iterator[Story]:
        """The body, headers, footers, notes and text boxes."""
        yield self.body
        for series in (*_STORIES, "comment") if with_comments else _STORIES:
            yield from (self.story_of(node.element) for node in self.counted(series))

    def story_of(self, element: Element) -> Story:
        root = story_root(element)
        if root is None:
            raise DocpatchError("STALE_TARGET", "An earlier operation of this patch deleted that text.")
        if root.tag == W.body:
            return self.body
        if root not in self._stories:
            self._stories[root] = Story(self.package, self.package.part_of(root) or "", root)
        return self._stories[root]

    def counted(self, series: str) -> list[Node]:
        """All nodes of a series ("control", "bookmark", "footnote", …), in the order of their addresses."""
        if series not in self._counted:
            self._counted[series] = counting.count(self, series)
        return self._counted[series]

    def rows(self, table: Element) -> list[Element]:
        if table not in self._rows:
            self._rows[table] = grid.rows(table)
        return self._rows[table]

    def position(self, items: Sequence[Any], item: Any) -> int:
        """An item's number, from 1, in one of this model's lists."""
        if id(items) not in self._positions:
            self._positions[id(items)] = (items, {each: number for number, each in enumerate(items, 1)})
        return self._positions[id(items)][1][item]

    def paragraph(self, part: str, element: Element) -> WordParagraph:
        return WordParagraph(self, part, element)

    def style_id(self, edit: Edit, name: str, type_: str = "paragraph") -> str:
        from docpatch.word.looks import builtin_styles

        return builtin_styles.ensure(edit, self, name, type_)

    # Addresses

    def step(self, parent: Node | None, token: str) -> list[Node]:
        return addresses.step(self, parent, token)

    def expect(self, addresses: Iterable[str]) -> None:
        if numbers := [
            found[1] for address in addresses if (found := re.match("p([1-9][0-9]{0,8})", address))
        ]:
            self.body.paragraphs([int(number) - 1 for number in numbers if int(number) <= len(self.body)])

    def between(self, first: Node, last: Node) -> Node:
        return addresses.between(self, first, last)

    def path(self, node: Node) -> str:
        return addresses.path(self, node)

    def address(self, node: Node) -> str:
        if node.kind == "heading" and not self.path(node).startswith("h:"):
            node = range_of(node.members)
        return super().address(node)

    def digest(self, node: Node) -> str:
        return addresses.digest_of(self, node)

    def peers(self, node: Node) -> Iterable[Node]:
        return addresses.peers(self, node)

    def shifts(self, base: Self) -> list[Shift]:
        from docpatch.word import positions

        return positions.shifts(base, self)

    # Text

    def text(self, node: Node) -> str:
        if node.kind == "paragraph":
            return reading.text_of(node.element)
        if node.kind == "range" and node.members[0].kind != "paragraph":
            return "\n".join(map(self.text, node.members))
        if counting.has_subject(node.kind):
            text: str = counting.subject(node.kind).text(self, node)
            return text
        return joined(self.spans(node))

    def spans(self, node: Node) -> list[Span]:
        return placing.spans(self, node)

    def writable_spans(self, edit: Edit, node: Node) -> list[Span]:
        return placing.writable_spans(self, node)

    def add_paragraph(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, style: str | None
    ) -> Paragraph:
        return placing.add_paragraph(edit, self, anchor, previous, after=after, style=style)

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
        chart: Node = counting.subject("chart").showing(self, paragraph.part)
        return chart

    # Editing

    def tracks_by_default(self) -> bool:
        from docpatch.word import protection

        return protection.is_tracking(self)

    def successor(self, edit: Edit, node: Node) -> Node:
        return node if edit.author is None else edit.kept(Successors).of(node)

    def settle(self, edit: Edit, operation: Operation) -> None:
        from docpatch.word import protection
        from docpatch.word.forms import bindings

        protection.require_permitted(edit, self, operation)
        bindings.follow(edit, self)
        if any(touch.lineage[-1].tag == W.comments for touch in edit.touches):
            from docpatch.word.markup import commenting

            commenting.keep_threads(edit)
        touches = edit.touches
        if any(touch.kind != "text" or touch.element.tag != W.p for touch in touches):
            self.refresh()
            return
        for touch in touches:
            self.story_of(touch.element).retext(touch.element)
        self.__dict__.pop("headings_by_name", None)
        self._counted.pop("revision", None)

    def finish(self, edit: Edit) -> None:
        if any(xml.tag_of(e) == W.txbxContent for touch in edit.allow.touches for e in touch.lineage):
            from docpatch.word.paragraphs import text_boxes

            text_boxes.mirror(edit)


def word_model(edit: Edit) -> WordModel:
    return edit.model_as(WordModel)
