"""A Word document as blocks, with all tracked changes accepted."""

from collections.abc import Iterable, Iterator

from docpatch.export.blocks import BULLET, Block, Line, Note, Rows, Words, is_blank, rows_of, titled
from docpatch.package import fields, xml
from docpatch.package.namespaces import DGM, M, R, V, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.text.stream import Marker, Piece, formatting
from docpatch.word.drawings.objects import words_of
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import hidden_text, reader
from docpatch.word.table.tables import Table

_APART = {"box": "Text boxes", "header": "Headers", "footer": "Footers"}


class Reader:
    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._items = numbering.items(model)
        self._notes = {
            (kind, n.element.get(W.id)): n
            for kind in reader.NOTE_REFERENCES.values()
            for n in model.counted(kind)
        }
        self._numbers: dict[Node, str] = {}

    def blocks(self, target: Node | None) -> Iterator[Block]:
        """The body, or the target; then the other stories, and the notes that were referred to."""
        model = self._model
        is_of_table = target is not None and target.each[0].kind in ("row", "cell") and target.kind != "cell"
        if target is not None and is_of_table and (table := Table.holding(model, target.each[0])):
            yield self.rows(table, target)
        elif target is not None and target.kind.startswith("chart"):
            yield from (Line([Words(text)]) for text in model.text(target).split("\n"))
        else:
            yield from self._flow(model.spans(target or model.body.node))
        for series, title in _APART.items() if target is None else ():
            stories = {model.text(node): node for node in model.counted(series) if model.text(node).strip()}
            yield from [titled(title, 1)] if stories else []
            for story in stories.values():
                yield from self._flow(model.spans(story))
        for note, number in list(self._numbers.items()):
            yield Note(number, self._lines(model.spans(note)))

    def rows(self, table: Table, target: Node) -> Rows:
        return rows_of(
            table, table.area_of(target), lambda cell: self._lines(self._model.spans(table.cell_node(cell)))
        )

    def _flow(self, spans: list[Span]) -> Iterator[Block]:
        """A table that lies wholly among the spans is given as one."""
        whole = {span.paragraph.element for span in spans}
        waiting: list[Span] = []
        given: dict[Element, bool] = {}
        for span in spans:
            paragraph = span.paragraph
            for element in reversed(list(paragraph.element.iterancestors(W.tbl))):
                if element not in given:
                    node = Node("table", paragraph.part, element)
                    given[element] = all(own.paragraph.element in whole for own in self._model.spans(node))
                    if given[element]:
                        yield from self._lines(waiting)
                        yield self.rows(Table(self._model, node), node)
                        waiting = []
                if given[element]:
                    break
            else:
                waiting.append(span)
        yield from self._lines(waiting)

    def _lines(self, spans: Iterable[Span]) -> list[Line]:
        lines: list[Line] = []
        carried: list[Words] = []
        for span in spans:
            element = span.paragraph.element
            words, carried = carried + self._words(span), []
            if reader.is_mark_deleted(element):
                carried = words
            else:
                lines.append(self._line(element, words))
        return [line for line in [*lines, Line(carried)] if line.label or not is_blank(line)]

    def _line(self, paragraph: Element, words: list[Words]) -> Line:
        styles, item = self._model.styles, self._items.get(paragraph)
        is_title = styles.name(styles.of(paragraph)) == "Title"
        heading = 1 if is_title else styles.heading_level(paragraph)
        if item is None or not item.label:
            return Line(words, heading)
        is_bullet = (
            item.label == item.full
            and len(item.label) == 1
            and (item.label == "o" or not item.label.isalnum())
        )
        return Line(words, heading, BULLET if is_bullet else item.label, item.place.level)

    def _words(self, span: Span) -> list[Words]:
        found = []
        for item in span.paragraph.stream.items:
            run = item.run if isinstance(item, Piece | Marker) else None
            if run is not None and hidden_text.is_hidden(self._model, span.paragraph.element, run):
                continue
            if isinstance(item, Piece) and (text := item.between(span.start, span.end)):
                found.append(self._styled(span.paragraph.part, item, text))
            elif isinstance(item, Marker) and span.is_whole and (reference := self._reference(item.element)):
                found.append(reference)
            elif isinstance(item, Marker) and span.is_whole:
                found += self._of_objects(span.paragraph.part, item.element)
        return found

    def _of_objects(self, part: str, holder: Element) -> Iterator[Words]:
        """The words of SmartArt and WordArt, and equations as LaTeX."""
        for element in reader.own(holder, M.oMath, V.textpath, DGM.relIds):
            if xml.ancestor(element, *reader.REMOVED) is None and (
                text := words_of(self._model, part, element)
            ):
                yield Words(f"${text}$" if element.tag == M.oMath else text.replace("\n", "\v"))

    def _reference(self, leaf: Element) -> Words | None:
        note = self._notes.get((reader.NOTE_REFERENCES.get(xml.tag_of(leaf), ""), leaf.get(W.id)))
        if note is None or xml.ancestor(leaf, *reader.REMOVED) is not None:
            return None
        return Words(self._numbers.setdefault(note, str(len(self._numbers) + 1)), is_note=True)

    def _styled(self, part: str, piece: Piece, text: str) -> Words:
        direct = formatting(piece.run)
        layers = [] if direct is None else [direct]
        styles = self._model.styles.chain(reader.value(direct, W.rStyle))
        layers += [own for style in styles for own in style.findall(W.rPr)]
        bold, italic = (
            reader.is_on(next((e for own in layers for e in own.findall(tag)), None)) for tag in (W.b, W.i)
        )
        return Words(text, bold, italic, self._link(part, piece))

    def _link(self, part: str, piece: Piece) -> str | None:
        for link in (enclosure for enclosure in piece.enclosures if enclosure.kind == "link"):
            if address := fields.arguments(link.source).get(""):
                return address
            id_ = None if link.first is None else link.first.get(R.id)
            related = self._model.package.relationship(part, id_)
            return related.target if related else None
        return None
