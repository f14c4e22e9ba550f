"""Writes Markdown's blocks into a document, in its own styles."""

import re
from urllib.parse import unquote

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import PIC, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.text import links
from docpatch.text.content import Content, ParagraphFormat
from docpatch.text.format_settings import MoreParagraphFormat, Rule
from docpatch.text.links import Destination
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.rewriter import fill, rewrite
from docpatch.word import notes
from docpatch.word.drawings import picture_runs
from docpatch.word.fields import links as word_links
from docpatch.word.formatting import direct_format, lists, prose
from docpatch.word.formatting.numbering import Numbering, Place
from docpatch.word.markdown import blocks
from docpatch.word.markdown.blocks import Block, Line, Listing, Picture
from docpatch.word.model import WordModel
from docpatch.word.operations.add_table import AddTable
from docpatch.word.operations.images import AddImage
from docpatch.word.paragraphs import markers, node_text, reader
from docpatch.word.revisions import tracking
from docpatch.word.table.tables import Table


def insert(edit: Edit, model: WordModel, anchor: Node, markdown: str, *, after: bool) -> Node:
    found, writer = blocks.read(markdown), _Writer(edit, model, anchor, after=after)
    made = [None if block.rows else writer.paragraph(block) for block in found]
    nodes: list[Node] = []
    for number, (block, paragraph) in enumerate(zip(found, made, strict=True)):
        if paragraph is not None:
            nodes.append(edit.created(paragraph.node))
        else:
            following = next((own.node for own in made[number:] if own is not None), None)
            is_after = following is None and (after or bool(nodes))
            nodes.append(writer.table(block, following or (nodes[-1] if nodes else anchor), after=is_after))
    writer.link_within()
    if len(nodes) == 1:
        return nodes[0]
    return range_of(
        [Node("paragraph", anchor.part, p) for node in nodes for p in reader.paragraphs_in(node.element)]
    )


class _Writer:
    def __init__(self, edit: Edit, model: WordModel, anchor: Node, *, after: bool) -> None:
        self._edit, self._model, self._anchor, self._after = edit, model, anchor, after
        self._lists: dict[Listing, str] = {}
        self._inner_links: list[tuple[Span | Node, str]] = []
        beside = node_text.edge(model, anchor, after=after)[1]
        self._near = prose.near(edit, beside)
        self._prose = prose.longest(model, self._near)

    def paragraph(self, block: Block) -> Paragraph:
        edit, model, side = self._edit, self._model, (self._anchor.kind, self._anchor.element, self._after)
        style, peer = self._look(block)
        previous = model.latest_inserts.get(side)
        previous = previous if previous and edit.is_there(previous.node) else None
        paragraph = node_text.add_paragraph(
            edit, model, self._anchor, previous, after=self._after, style=style, peer=peer
        )
        model.latest_inserts[side] = paragraph
        if block.kind == "item":
            self._number(paragraph, block.lists)
        elif block.lists:
            paragraph.format(
                edit, ParagraphFormat(left_indent=f"{lists.STEP_TWIPS * len(block.lists) / 20}pt")
            )
        elif block.kind == "rule":
            paragraph.format(edit, MoreParagraphFormat(borders=Rule(sides="bottom", width=0.75)))
        fill(edit, paragraph, Content(runs=block.line.runs))
        self._decorate(Span.whole(paragraph), block.line)
        return paragraph

    def table(self, block: Block, beside: Node, *, after: bool) -> Node:
        rows = [[Content(runs=line.runs, alignment=line.alignment) for line in row] for row in block.rows]
        with self._edit.aimed_at(beside):
            node = AddTable(rows=[[*row] for row in rows], before=not after).run(self._edit)
        table = Table(self._model, node)
        for cell, line in zip(table.grid.cells, (line for row in block.rows for line in row), strict=True):
            if line.links or line.things:
                self._decorate(self._model.spans(table.cell_node(cell))[0], line)
        return node

    def link_within(self) -> None:
        """`[terms](#payment-terms)` leads to a heading, or to a bookmark, once all is in place."""
        model, places = self._model, {}
        if self._inner_links:
            places = {_slug(node.element.get(W.name, "")): node for node in model.counted("bookmark")}
            for index in reversed(model.headings):
                places[_slug(model.body.texts[index])] = Node(
                    "paragraph", model.body.part, model.body.paragraph(index)
                )
        for linked, name in self._inner_links:
            if (place := places.get(_slug(name))) is None:
                raise DocpatchError("TARGET_NOT_FOUND", f'The link "#{name}" names no heading or bookmark.')
            self._link(linked, Destination(None, place, None))

    def _link_to(self, linked: Span | Node, url: str) -> None:
        if url.startswith("#"):
            self._inner_links.append((linked, unquote(url[1:])))
        else:
            self._link(linked, Destination(links.safe(url), None, None))

    def _link(self, linked: Span | Node, destination: Destination) -> None:
        if isinstance(linked, Span):
            word_links.link(self._edit, linked, destination)
        else:
            with self._edit.steps.as_author(None):  # The picture is new, and its link comes and goes with it.
                word_links.link_object(self._edit, linked, destination)

    def _look(self, block: Block) -> tuple[str, Element | None]:
        """A style, and any paragraph nearby that shows how this document uses it."""
        styles = self._model.styles
        if block.kind == "heading":
            id_ = styles.find(name := f"Heading {block.level}")
            return name, next(
                (own for own in self._near if id_ and styles.of(own) == id_ and reader.text_of(own)), None
            )
        if block.kind == "item":
            return self._list_style(block.lists) or "List Paragraph", None
        if block.kind in ("quote", "code"):
            return "Quote" if block.kind == "quote" else "No Spacing", None
        return "Normal", self._prose

    def _list_style(self, own: tuple[Listing, ...]) -> str | None:
        """The document's style for such an item, if it has one with a marker."""
        name = f"List {'Number' if own[-1].is_numbered else 'Bullet'} {len(own)}".removesuffix(" 1")
        id_ = self._model.styles.find(name)
        return name if id_ and Numbering(self._model).of_style(id_)[0] not in (None, "0") else None

    def _number(self, paragraph: Paragraph, own: tuple[Listing, ...]) -> None:
        """Each list has a count of its own."""
        edit, model, listing = self._edit, self._model, own[-1]
        styled = Numbering(model).of(paragraph.element) if self._list_style(own) else None
        depth = styled.level if styled else len(own) - 1
        if listing not in self._lists and styled:
            id_ = model.styles.of(paragraph.element)
            styled = Place(Numbering(model).of_style(id_)[0] or "", depth)
            self._lists[listing] = (
                lists.restarted(edit, model, styled, listing.start) if listing.is_numbered else styled.list_id
            )
        elif listing not in self._lists:
            levels = lists.usual_levels(model, bullets=not listing.is_numbered)
            order.put(levels[depth], xml.make(W.start, {W.val: str(listing.start)}))
            self._lists[listing] = lists.define(edit, model, levels)
        with direct_format.reformatting(edit, paragraph.element, "w:numPr", "w:ind"):
            lists.assign(edit, paragraph, Place(self._lists[listing], depth))
            lists.drop_indents(edit, paragraph)

    def _decorate(self, span: Span, line: Line) -> None:
        edit, paragraph = self._edit, span.paragraph
        for start, end, url in (link for link in line.links if link[0] < link[1]):
            self._link_to(Span(paragraph, span.start + start, span.start + end), url)
        made = [
            (
                span.start + offset,
                self._picture(paragraph, own) if isinstance(own, Picture) else self._note(paragraph, own),
            )
            for offset, own in line.things
        ]
        # Within text, each goes right after its character, and so before those that were put there earlier.
        inside = [own for own in made if own[0] < len(paragraph.text)]
        for offset, run in (*reversed(inside), *made[len(inside) :]):
            markers.put(edit, Span(paragraph, 0, offset), tracking.as_inserted(edit, [run])[0], at_end=True)
        for (_, own), (_, run) in zip(line.things, made, strict=True):
            if isinstance(own, Picture) and own.url is not None:
                self._link_to(Node("image", paragraph.part, next(run.iter(PIC.pic))), own.url)
        if any(isinstance(own, Picture) for _, own in line.things):
            picture_runs.make_room(edit, paragraph.element)

    def _note(self, paragraph: Paragraph, lines: list[Line]) -> Element:
        """Returns the run of its mark."""
        edit, model = self._edit, self._model
        note = notes.add(edit, model, "footnote", paragraph.element)
        with edit.steps.supporting():
            rewrite(edit, [model.spans(note)[0]._replace(start=1)], [Content(runs=own.runs) for own in lines])
            for number, (held, inner) in enumerate(zip(model.spans(note), lines, strict=True)):
                self._decorate(held._replace(start=0 if number else 1), inner)
        return notes.reference(edit, model, note)

    def _picture(self, paragraph: Paragraph, picture: Picture) -> Element:
        """Returns its run."""
        request = AddImage(file=File(path=picture.path), alt=picture.alt or None)
        drawing = request.drawing(self._edit, paragraph.node)
        self._edit.created(Node("image", paragraph.part, next(drawing.iter(PIC.pic))))
        return xml.make(W.r, None, drawing)


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
