"""A deck as blocks: each slide's title, its shapes from back to front, and its notes."""

from collections.abc import Iterator

from docpatch.drawing import values
from docpatch.drawing.paragraph import level_of
from docpatch.export.blocks import BULLET, Block, Line, Rows, Words, is_blank, rows_of, titled
from docpatch.package import xml
from docpatch.package.namespaces import A, P, R
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import embedded_content, shapes
from docpatch.slides.table.tables import Table
from docpatch.text.paragraph import Span
from docpatch.text.stream import Marker, Piece
from docpatch.word.formatting.number_formats import formatted

_COUNTING = {
    "alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle", "arabicDb": "decimalFullWidth", "ea1": "chineseCounting",
    "arabic1": "arabicAlpha", "arabic2": "arabicAbjad", "hebrew2": "hebrew2", "thaiAlpha": "thaiLetters",
    "thaiNum": "thaiNumbers", "hindiAlpha1": "hindiVowels", "hindiAlpha": "hindiConsonants", "hindiNum": "hindiNumbers",
}  # fmt: skip
_FORMS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}", "Minus": "{}-"}


class Reader:
    def __init__(self, model: SlidesModel) -> None:
        self._model = model

    def blocks(self, target: Node | None) -> Iterator[Block]:
        if target is not None and target.members and target.members[0].kind in ("row", "cell"):
            yield from self._node(target)
            return
        for node in self._model.slides() if target is None else target.each:
            yield from self._slide(node) if node.kind == "slide" else self._node(node)

    def rows(self, table: Table, target: Node) -> Rows:
        return rows_of(table, table.area_of(target), lambda cell: self._lines(table.cell_node(cell)))

    def _slide(self, slide: Node) -> Iterator[Block]:
        model = self._model
        own = [shape for shape in model.shapes(slide) if shape.element.tag != P.grpSp]
        title = next((shape for shape in own if shapes.role(shape.element) == "title"), None)
        name = " ".join(model.text(title).split()) if title else ""
        hidden = "" if xml.flag(slide.element.get("show"), True) else " (hidden)"
        yield titled(f"Slide {model.number(slide.part)}{hidden}{name and ': '}{name}", 1)
        for shape in own:
            if shape != title and shapes.role(shape.element) != "number":
                yield from self._node(shape)
        if notes := self._lines(model.notes(slide)):
            yield from (titled("Notes", 2), *notes)

    def _node(self, node: Node) -> Iterator[Block]:
        if node.kind != "cell" and (table := Table.holding(self._model, node.each[0])):
            yield self.rows(table, node)
        elif node.kind.startswith(("chart", "comment")) or shapes.kind(node.element) == "chart":
            yield from (Line([Words(text)]) for text in self._model.text(node).split("\n") if text)
        else:
            yield from self._lines(node)

    def _lines(self, node: Node) -> list[Line]:
        lines: list[Line] = []
        numbers: dict[int, int] = {}
        for span in self._model.spans(node):
            if is_blank(line := Line(self._words(span))):
                continue
            element = span.paragraph.element
            level = level_of(element)
            styles = inheritance.TextStyles(self._model.package, span.paragraph.part, xml.parent_of(element))
            bullet = styles.paragraph(element).child(*inheritance.BULLETS)
            count = numbers.get(level)
            numbers = {own: number for own, number in numbers.items() if own < level}
            if bullet and bullet.element.tag == A.buAutoNum:
                numbers[level] = count + 1 if count else int(values.number(bullet.element.get("startAt"), 1))
                line = line._replace(
                    label=_label(numbers[level], bullet.element.get("type", "")), level=level
                )
            elif bullet and bullet.element.tag != A.buNone:
                line = line._replace(label=BULLET, level=level)
            lines.append(line)
        return lines

    def _words(self, span: Span) -> list[Words]:
        found = []
        for piece in span.paragraph.stream.items:
            if isinstance(piece, Marker) and span.is_whole:
                found += [Words(f"${latex}$") for latex in embedded_content.equations(piece.element)]
            if not isinstance(piece, Piece) or not span.start <= piece.start < span.end:
                continue
            bold, italic = (xml.flag(xml.attribute(piece.run, A.rPr, name)) for name in "bi")
            id_ = xml.attribute(piece.run, f"{A.rPr}/{A.hlinkClick}", R.id)
            link = self._model.package.relationship(span.paragraph.part, id_)
            found.append(Words(piece.text, bold, italic, link.target if link else None))
        return found


def _label(number: int, scheme: str) -> str:
    """`scheme` is one such as "romanLcParenR" (ECMA-376, 20.1.10.61)."""
    text = formatted(
        number, next((own for name, own in _COUNTING.items() if scheme.startswith(name)), "decimal")
    )
    return next((form for name, form in _FORMS.items() if scheme.endswith(name)), "{}.").format(text)
