"""A deck with its changes in place: each changed slide as a sketch that a picture will cover, and as its text."""

from collections.abc import Iterator, Sequence
from functools import partial

from lxml.html import HtmlElement

from docpatch.compare.page.cards import Cards, bubble, row
from docpatch.compare.page.markup import Content, changed_words, color, plain_changes, tag
from docpatch.compare.page.view import View
from docpatch.compare.phrases import Phrase
from docpatch.drawing import reader
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.slides.comments import comment_threads
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import geometry, shapes
from docpatch.text.stream import Stream, formatting

_KINDS = {
    "picture": Phrase("Picture", "图片"),
    "chart": Phrase("Chart", "图表"),
    "smartart": Phrase("Diagram", "图示"),
}
_SWITCHES = {"b": "font-weight:700", "i": "font-style:italic"}
_NOT_DRAWN = ("comments", "transition", "animation")
_SKETCHED = 120


def _deck(model: Model) -> SlidesModel:
    assert isinstance(model, SlidesModel)
    return model


class DeckView(View):
    def __init__(self, cards: Cards) -> None:
        super().__init__(cards)
        comparison = self.comparison
        self._new, self._old = _deck(comparison.new), _deck(comparison.old or comparison.new)
        self._slides = self._new.parts("slide")
        self._touched: dict[tuple[bool, str], list[Node]] = {}
        """For each slide that differs, of the new version (True) and of the old, what a picture shows of that."""
        for each in comparison.differences:
            for is_new, node in ((True, each.new), (False, each.old)):
                if node is not None and (each.change, node.kind) != ("moved", "slide"):
                    slide = self._slide_of(self._new if is_new else self._old, node)
                    is_drawn = slide == node.part and node.kind != "notes" and each.aspect not in _NOT_DRAWN
                    self._touched.setdefault((is_new, slide), []).extend([node] * is_drawn)
        self._lost = self._removed_slides()
        self.place_removed(self._home)

    def _slide_of(self, model: SlidesModel, node: Node) -> str:
        page = model.page(node.part) if node.kind != "comment" else node
        return str(page.detail) if page.kind in ("notes", "comment") else node.part

    def _home(self, old: Element) -> Element | None:
        """The new shape, row, cell or page that held something removed."""
        holders = (own for own in old.iterancestors() if own in self.comparison.forth.elements)
        return next((self.comparison.forth.elements[own] for own in holders), None)

    def _removed_slides(self) -> dict[int, list[str]]:
        """By the number of the new slide that follows them."""
        found: dict[int, list[str]] = {}
        numbers, following = {part: n for n, part in enumerate(self._slides)}, 0
        moved = {
            each.old.part
            for each in self.comparison.differences
            if each.old and each.change == "moved" and each.kind == "slide"
        }
        for part in self._old.parts("slide") if self.comparison.old else ():
            if (own := self.comparison.forth.parts.get(part)) is None:
                found.setdefault(following, []).append(part)
            elif part not in moved:
                following = numbers[own] + 1
        return found

    def count(self) -> int:
        return len(self._slides) + (len(self._slides) in self._lost)

    def folded(self, numbers: Sequence[int]) -> Phrase:
        if len(numbers) == 1:
            return Phrase("Slide {} is unchanged", "幻灯片 {} 未更改").of(numbers[0] + 1)
        return Phrase("Slides {} to {} are unchanged", "幻灯片 {} 至 {} 未更改").of(
            numbers[0] + 1, numbers[-1] + 1
        )

    def changed(self) -> set[int]:
        parts = {part if is_new else self.comparison.forth.parts.get(part) for is_new, part in self._touched}
        parts |= {each.new.part for each in self.comparison.differences if each.new}
        return {number for number, part in enumerate(self._slides) if part in parts} | self._lost.keys()

    def item(self, number: int) -> Iterator[HtmlElement]:
        for part in self._lost.get(number, ()):
            yield self._slide(self._old, part)
        yield from (self._slide(self._new, part) for part in self._slides[number : number + 1])

    def _slide(self, model: SlidesModel, part: str) -> HtmlElement:
        page, is_new = model.page(part), model is self._new
        state, id_ = self.state(page.element)
        was = self.comparison.back.parts.get(part) if is_new else part
        title = tag("h2", "part", self.cards.places.at(model, page), data_whole=model.path(page) * is_new)
        figures = []
        if self._touched.get((is_new, part)) or self._touched.get((False, was or "")):
            figures += [self._figure(self._old, was, Phrase("Before", "修改前"))] if was else []
            figures += [self._figure(model, part, Phrase("After", "修改后"))] if is_new else []
        content = list(self._shapes(model, page))
        notes = model.notes(page)
        is_noted = notes.element.tag == P.notes and (model.text(notes) or (is_new, part) in self._touched)
        said = list(self._shapes(model, notes)) if is_noted else []
        for change, each in self.cards.at.get(notes.element, ()):
            if each.kind == "notes" and each.is_text:  # One version has no notes page.
                words = plain_changes(each.before, each.after, change)
                said = [tag("p", "text", *words, dir="auto")]
        if any(own.text_content() for own in said):
            content.append(
                tag(
                    "div",
                    f"box {self.state(notes.element)[0] * (notes.element is not page.element)}",
                    tag("b", "aside", Phrase("Speaker notes", "备注")),
                    *said,
                )
            )
        comments = list(self._comments(model, page))
        text = tag("div", f"slide {state}".strip(), *content, data_change=id_)
        return row([title, tag("div", "figures", *figures), text], [*self.cards.due(), *comments])

    def _figure(self, model: SlidesModel, part: str, caption: Phrase) -> HtmlElement:
        """Its size is fixed, so nothing moves when the picture arrives."""
        is_new, page = model is self._new, model.page(part)
        width, height = geometry.slide_size(model.package)
        marked = {shapes.holder(node.element) for node in self._touched.get((is_new, part), ())}
        frames = []
        for shape in model.shapes(page):
            if shape.element.tag != P.grpSp and (box := geometry.box(model.package, part, shape.element)):
                sides = {
                    "left": box.x / width,
                    "top": box.y / height,
                    "width": box.width / width,
                    "height": box.height / height,
                }
                style = ";".join(f"{name}:{share:.2%}" for name, share in sides.items())
                frames.append(
                    tag("span", "sketch", model.text(shape)[:_SKETCHED], style=style, aria_hidden="true")
                )
                frames += [tag("span", "outline", style=style)] * (shape.element in marked)
        name = f"{'new' if is_new else 'old'} {model.path(page)}"
        frame = tag(
            "div", "frame", *frames, style=f"aspect-ratio:{width}/{height}", data_picture=name, tabindex=0
        )
        return tag("figure", "", tag("figcaption", "", caption), frame)

    def _shapes(self, model: SlidesModel, page: Node) -> Iterator[HtmlElement]:
        own = {shape.element: shape for shape in model.shapes(page)}
        for group in (page.element, *(element for element in own if element.tag == P.grpSp)):
            yield from (self._shape(self._old, gone) for gone in self.removed(group, after=False))
        for element in own:
            if page.kind != "notes" or shapes.role(element) == "body" or element in self.cards.at:
                yield self._shape(model, element)
            yield from (self._shape(self._old, gone) for gone in self.removed(element, after=True))

    def _shape(self, model: SlidesModel, element: Element) -> HtmlElement:
        state, id_ = self.state(element)
        if element.tag not in shapes.TAGS:
            return tag("div")
        if (table := shapes.table(element)) is not None:
            rows = self._inside(model, element, table.findall(A.tr))
            return tag("div", f"scroll {state}", tag("table", "", *rows), data_change=id_)
        paragraphs = element.findall(f"{P.txBody}/{A.p}")
        has_text = any(map(reader.text_of, paragraphs)) or any(self.cards.at.get(own) for own in paragraphs)
        content = list(self._inside(model, element, paragraphs)) if has_text else []
        if not content and (state or shapes.kind(element) in _KINDS):
            content = [tag("span", "chip", _KINDS.get(shapes.kind(element), Phrase("Shape", "形状")))]
        role = "title" if shapes.role(element) == "title" else ""
        return tag("div", f"shape {role} {state}", *content, data_change=id_)

    def _inside(self, model: SlidesModel, parent: Element, own: list[Element]) -> Iterator[HtmlElement]:
        present = set(own)
        for child in self.with_removed(parent, own):
            side = model if child in present else self._old
            state, id_ = self.state(child)
            if child.tag == A.tr:
                yield tag("tr", state, *self._inside(side, child, child.findall(A.tc)), data_change=id_)
            elif child.tag == A.tc and not shapes.is_covered(child):
                inner = self._inside(side, child, child.findall(f"{A.txBody}/{A.p}"))
                yield tag(
                    "td",
                    state,
                    *inner,
                    colspan=child.get("gridSpan"),
                    rowspan=child.get("rowSpan"),
                    data_change=id_,
                )
            elif child.tag == A.p:
                yield self._paragraph(side, child, state, id_)

    def _paragraph(self, model: SlidesModel, element: Element, state: str, id_: str) -> HtmlElement:
        stream = reader.read(element, newline="\n")
        words: list[Content] = list(_stretch(stream, 0, len(stream.text)))
        if (change := self.words_change(element)) and (old := self.comparison.back.of(element)) is not None:
            before = reader.read(old, newline="\n")
            words = list(
                changed_words(
                    before.text, stream.text, partial(_stretch, before), partial(_stretch, stream), change
                )
            )
        at = (
            model.path(Node("paragraph", model.package.part_of(element) or "", element))
            if model is self._new
            else ""
        )
        level = xml.attribute(element, A.pPr, "lvl") or ""
        style = f"margin-inline-start:{level}em" if level.isdecimal() else ""
        return tag("p", f"text {state}".strip(), *words, dir="auto", style=style, data_at=at, data_change=id_)

    def _comments(self, model: SlidesModel, page: Node) -> Iterator[HtmlElement]:
        found = [
            (id_, each)
            for id_, each in self.cards.at.get(page.element, ())
            if each.kind == "comment" and each.is_text
        ]
        for id_, each in found:
            author = comment_threads.author(self._new if each.new else self._old, each.node)
            yield bubble(author, each.before, each.after, id_)
        for node in comment_threads.nodes(model, page):
            if all(each.new != node for _, each in found):
                yield bubble(comment_threads.author(model, node), model.text(node), model.text(node))


def _stretch(stream: Stream, start: int, end: int) -> Iterator[Content]:
    for piece in stream.pieces:
        if text := piece.between(start, end):
            own = formatting(piece.run)
            rules = [rule for name, rule in _SWITCHES.items() if own is not None and xml.flag(own.get(name))]
            rules += ["text-decoration:underline"] * (own is not None and own.get("u", "none") != "none")
            if ink := color(xml.attribute(own, f"{A.solidFill}/{A.srgbClr}", "val")):
                rules.append(f"--hue:{ink}")
            yield tag("span", "run", text, style=";".join(rules))
