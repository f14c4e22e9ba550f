"""A Word document with its changes in place, its tables as tables, and its comments beside their words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from docpatch.compare.difference import Difference
from docpatch.compare.page.cards import Cards, bubble, row
from docpatch.compare.page.markup import Content, changed_words, color, tag
from docpatch.compare.page.view import View, holder_of
from docpatch.compare.page.word_text import Painter
from docpatch.compare.phrases import Phrase
from docpatch.compare.word_content import text_in
from docpatch.compare.word_side import boxes, children
from docpatch.compare.wording import reformatted_words
from docpatch.package import xml
from docpatch.package.namespaces import PIC, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.word.comments.comment_threads import Threads
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import KINDS
from docpatch.word.table import grid

_SAMPLE = 60
_LEADING = 8
_LONG_BYTES, _MANY_ROWS = 10_000, 12


def _painter(model: Model) -> Painter:
    assert isinstance(model, WordModel)
    return Painter(model)


class _Item(NamedTuple):
    """A block of the body by its number, or one row or block of a long table or control."""

    block: int
    piece: Element | None = None
    is_first: bool = True
    is_last: bool = True

    @property
    def is_row(self) -> bool:
        return self.piece is not None and self.piece.tag == W.tr


class WordView(View):
    around = 2

    def __init__(self, cards: Cards) -> None:
        super().__init__(cards)
        comparison = self.comparison
        self._new = _painter(comparison.new)
        self._old = _painter(comparison.old) if comparison.old else self._new
        self._body = comparison.new.package.body
        self._margin: list[HtmlElement] = []
        self.place_removed(lambda old: comparison.forth.of(_holder(old)))

    @cached_property
    def _comments(self) -> dict[tuple[Painter, str | None], Element]:
        listed = ((side, Threads(side.model.package).comments) for side in (self._old, self._new))
        return {(side, comment.get(W.id)): comment for side, comments in listed for comment in comments}

    @cached_property
    def _items(self) -> list[_Item]:
        index, found = self._body.index, list[_Item]()
        for number, (start, end) in enumerate(zip(index.starts, index.ends, strict=True)):
            is_long = end - start > _LONG_BYTES and self._body.block(number).tag in (W.tbl, W.sdt)
            inner = children(self._body.block(number)) if is_long else []
            if len(inner) > _MANY_ROWS:
                found += [_Item(number, own, own is inner[0], own is inner[-1]) for own in inner]
            else:
                found.append(_Item(number))
        return found

    def count(self) -> int:
        return len(self._items)

    def folded(self, numbers: Sequence[int]) -> Phrase:
        items = [self._items[number] for number in numbers]
        if all(item.is_row for item in items):
            return Phrase("{} unchanged rows", "{} 个未更改的行").of(len(items))
        count = len({item.block if item.is_row else item for item in items})
        return Phrase("{} unchanged paragraphs and tables", "{} 个未更改的段落和表格").of(count)

    def changed(self) -> set[int]:
        """With the first row of a long table that has changes, since that names its columns."""
        inner = [each.new.element for each in self.comparison.differences if each.new]
        inner += [new for new, _ in self._gone if new is not None]
        edited = {holder.get(W.id) for own in inner if (holder := holder_of(own, W.comment)).tag == W.comment}
        inner += (
            [own for own in self._body.find(W.commentReference) if own.get(W.id) in edited] if edited else []
        )
        holders = {holder for own in inner for holder in (own, *own.iterancestors())}
        blocks = {self._body.numbers.get(holder): holder for holder in holders}

        def is_changed(item: _Item) -> bool:
            block = blocks[item.block]
            is_new = any(each.aspect == "whole" for _, each in self.cards.at.get(block, ()))
            precedes_loss = item.is_last and bool(self.removed(block, after=True))
            return item.is_first or item.piece in holders or is_new or precedes_loss

        first = {0} if self.removed(self._body.element, after=False) else set()
        return first | {n for n, item in enumerate(self._items) if item.block in blocks and is_changed(item)}

    def item(self, number: int) -> Iterator[HtmlElement]:
        item = self._items[number]
        block = self._body.block(item.block)
        yield from self._whole(self.removed(self._body.element, after=False) * (number == 0), self._old)
        yield from (
            self._whole([block], self._new) if item.piece is None else self._piece(block, item.piece, item)
        )
        yield from self._whole(self.removed(block, after=True) * item.is_last, self._old)

    def _whole(self, blocks: list[Element], side: Painter) -> Iterator[HtmlElement]:
        for own in blocks:
            if own.tag == W.tbl:
                yield from self._table(own, self._blocks(own, side))
            else:
                yield from self._row(list(self._block(own, side)))

    def _piece(self, block: Element, piece: Element, item: _Item) -> Iterator[HtmlElement]:
        every = (*self.removed(block, after=False) * item.is_first, piece, *self.removed(piece, after=True))
        shown = (each for own in every for each in self._block(own, self._new if own is piece else self._old))
        if block.tag == W.tbl:
            return self._table(block, shown)
        state, id_ = self.state(block)
        return self._row([tag("div", state, *shown, data_change=id_)])

    def _table(self, table: Element, shown_rows: Iterable[HtmlElement]) -> Iterator[HtmlElement]:
        """In pieces, so that in a long table each card stands beside its row."""
        state, id_ = self.state(table)
        pieces: list[tuple[list[HtmlElement], list[HtmlElement]]] = []
        for own in shown_rows:
            margin, self._margin = [*self.cards.due(), *self._margin], []
            if not pieces or margin:
                pieces.append(([], []))
            pieces[-1][0].append(own)
            pieces[-1][1].extend(margin)
        for rows, margin in pieces:
            yield row([tag("table", state, _columns(table), *rows, data_change=id_)], margin)

    def appendix(self) -> Iterator[HtmlElement]:
        nodes = (
            (each.node, self._new if each.new else self._old)
            for each in self.comparison.differences
            if each.kind != "part"
        )
        stories: dict[Element, tuple[Node, Painter]] = {}
        for node, side in nodes:
            root = holder_of(node.element, W.hdr, W.ftr, W.footnote, W.endnote)
            if root.tag in (W.hdr, W.ftr, W.footnote, W.endnote):
                own = self.comparison.forth.of(root) if side is self._old and side is not self._new else None
                root, side = (root, side) if own is None else (own, self._new)
                stories[root] = (
                    Node(KINDS[xml.tag_of(root)], side.model.package.part_of(root) or "", root),
                    side,
                )
        for root, (node, side) in stories.items():
            title = tag("h2", "part", self.cards.places.at(side.model, node))
            yield from self._row([title, self._container("div", root, side)])

    def _row(self, paper: list[HtmlElement]) -> Iterator[HtmlElement]:
        margin, self._margin = [*self.cards.due(), *self._margin], []
        if paper or margin:
            yield row(paper, margin)

    def _blocks(self, parent: Element, side: Painter) -> Iterator[HtmlElement]:
        own = children(parent)
        present = set(own)
        for child in self.with_removed(parent, own):
            yield from self._block(child, side if child in present else self._old)

    def _container(
        self, name: str, element: Element, side: Painter, classes: str = "", **attributes: object
    ) -> HtmlElement:
        state, id_ = self.state(element)
        return tag(
            name, f"{classes} {state}".strip(), *self._blocks(element, side), data_change=id_, **attributes
        )

    def _block(self, element: Element, side: Painter) -> Iterator[HtmlElement]:
        if element.tag == W.p:
            yield self._paragraph(element, side)
            yield from (self._container("div", box, side, "box") for box in boxes(element))
            yield from (
                self._container("div", box, self._old, "box") for box in self.removed(element, after=False)
            )
        elif element.tag == W.tbl:
            table = self._container("table", element, side)
            table.insert(0, _columns(element))
            yield table
        elif element.tag == W.tr:
            yield self._container("tr", element, side)
        elif element.tag == W.tc:
            fill = color(xml.attribute(element, f"{W.tcPr}/{W.shd}", W.fill))
            style = f"--wash:{fill}" if fill not in ("", "auto", "#FFFFFF") else ""
            classes = "continued" if grid.continues_above(element) else ""
            yield self._container(
                "td", element, side, classes, colspan=reader.value(element, W.tcPr, W.gridSpan), style=style
            )
        elif element.tag in (W.sdt, W.customXml) and _holder(element).tag not in (W.tbl, W.tr):
            yield self._container("div", element, side)
        elif element.tag in (W.sdt, W.customXml):
            self.cards.meet(element)
            yield from self._blocks(element, side)
        elif element.tag == W.sectPr and self.cards.meet(element):
            yield tag("h2", "part", Phrase("Page setup", "页面设置"))

    def _paragraph(self, element: Element, side: Painter) -> HtmlElement:
        state, id_ = self.state(element)
        stream, found = reader.read(element), self.cards.at.get(element, [])
        old = self.comparison.back.of(element) if side is self._new and found else None
        is_lone = any(self.cards.at.get(own) for own in element.iterancestors()) or state in (
            "added",
            "removed",
        )
        has_picture = is_lone or any(each.change in ("picture", "object") for _, each in found)
        new = partial(side.stretch, stream, is_changed=has_picture)
        words: list[Content]
        if old is not None and (change := self.words_change(element)):
            before = reader.read(old)
            words = list(
                changed_words(before.text, stream.text, partial(self._old.stretch, before), new, change)
            )
        else:
            words = list(new(0, len(stream.text)))
        if old is not None:
            words[:0] = self._former_pictures(old, found)
            self._sample(old, found)
        self._comments_on(element, side, old)
        mark = next(element.iter(W.r), element)
        label = (
            tag("span", "aside label run", side.labels[element], style=side.run_style(element, mark))
            if element in side.labels
            else None
        )
        at = (
            side.model.path(Node("paragraph", side.model.package.part_of(element) or "", element))
            if side is self._new
            else ""
        )
        name = f"h{min(level + 2, 6)}" if (level := side.model.styles.heading_level(element)) else "p"
        style = side.paragraph_style(element)
        return tag(
            name, f"text {state}".strip(), label, *words, style=style, dir="auto", data_at=at, data_change=id_
        )

    def _former_pictures(self, old: Element, found: Sequence[tuple[str, Difference]]) -> list[Content]:
        id_ = next((id_ for id_, each in found if each.change == "picture"), None)
        drawings = (
            [own for own in reader.own(old, W.drawing) if own.find(f".//{PIC.pic}") is not None]
            if id_
            else []
        )
        shown = [each for drawing in drawings for each in self._old.marker(drawing, is_changed=True)]
        return [tag("del", "", *shown, data_change=id_)] if shown else []

    def _sample(self, old: Element, found: Sequence[tuple[str, Difference]]) -> None:
        """Beside a paragraph whose formatting has changed, some of it as it looked before."""
        before = reader.read(old)
        if before.text.strip() and any(
            each.change in ("format", "style") and each.aspect != "content" for _, each in found
        ):
            first = next(filter(None, (reformatted_words(each) for _, each in found)), "")
            start = max(before.text.find(first.partition("…")[0].strip()) - _SAMPLE // 4, 0)
            words = self._old.stretch(before, start, min(len(before.text), start + _SAMPLE))
            sample = tag(
                "p", "", "…" * bool(start), *words, "…" * (len(before.text) > start + _SAMPLE), dir="auto"
            )
            self._margin.append(
                tag("aside", "sample", tag("b", "", Phrase("It looked like this", "原来的样式")), sample)
            )

    def _comments_on(self, paragraph: Element, side: Painter, old: Element | None) -> None:
        sources = [(side, paragraph), *([] if old is None else [(self._old, old)])]
        for own, holder in sources:
            for reference in reader.own(holder, W.commentReference):
                if (comment := self._comments.get((own, reference.get(W.id)))) is None:
                    continue
                is_old = own is not self._new
                other = (
                    (self.comparison.forth if is_old else self.comparison.back).of(comment)
                    if self.cards.at
                    else comment
                )
                if is_old and other is not None:
                    continue
                ids = [id_ for inner in comment.iter(W.comment, W.p) for id_, _ in self.cards.meet(inner)]
                texts = [None if e is None else text_in(e) for e in (other, comment)]
                self._margin.append(
                    bubble(comment.get(W.author, ""), texts[is_old], texts[not is_old], "".join(ids[:1]))
                )


def _columns(table: Element) -> HtmlElement:
    # Not by a path, whose search would go on through all the rows for each piece of a long table.
    columns = (own for stated in islice(table, _LEADING) for own in stated.iterchildren(W.gridCol))
    widths = [max(grid.length_emu(own), 1) for own in columns]
    return tag("colgroup", "", *(tag("col", style=f"width:{width / sum(widths):.1%}") for width in widths))


def _holder(element: Element) -> Element:
    """What the comparison takes for an element's parent."""
    parent = xml.parent_of(element)
    if element.tag == W.txbxContent:
        return holder_of(parent, W.p)
    return xml.parent_of(parent) if parent.tag == W.sdtContent else parent
