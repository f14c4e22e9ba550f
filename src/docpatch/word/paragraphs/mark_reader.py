"""Reads the links, controls, comments and things of a Word paragraph, and the formatting that its runs show."""

from collections.abc import Hashable, Iterator
from weakref import WeakKeyDictionary

from docpatch.drawing.theme import Theme, theme_of
from docpatch.package import xml
from docpatch.package.fields import arguments
from docpatch.package.namespaces import MC, M, R, W, local_name
from docpatch.package.xml import Element
from docpatch.text import marks
from docpatch.text.marks import Atom, Bound, Kind, Mark, visible_fonts
from docpatch.text.paragraph import Paragraph
from docpatch.text.stream import Edge, Enclosure, Item, Marker, Piece
from docpatch.word.formatting import effective, inheritance
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_THINGS: dict[str, Kind] = {
    W.footnoteReference: "footnote", W.endnoteReference: "endnote", W.drawing: "picture", W.pict: "picture",
    MC.AlternateContent: "picture", W.object: "object", M.oMath: "equation", M.oMathPara: "equation",
    W.br: "break", W.pgNum: "field", W.contentPart: "object",
}  # fmt: skip
_ALSO_SEEN = (W.dstrike, W.outline, W.shadow, W.emboss, W.imprint, W.em, W.bdr, W.position)

_themes: WeakKeyDictionary[WordModel, Theme] = WeakKeyDictionary()

Found = Piece | Bound | tuple[Mark, int, str]


def values(model: WordModel, paragraph: Element, piece: Piece) -> dict[str, Hashable]:
    layers = inheritance.of_run(model, paragraph, piece.run)
    found = {name: own.value for name, own in effective.run_values(layers, _theme(model), piece.text).items()}
    for tag in _ALSO_SEEN:
        own = inheritance.nearest(layers, tag)
        if own and (value := own.properties.get(W.val, "1")) not in ("0", "false", "none", "nil"):
            found[local_name(tag)] = value
    if (direction := inheritance.nearest(layers, W.rtl)) and reader.is_on(direction.properties):
        found["complex_font"] = found.pop("font", None)
    if font := reader.symbol_font(piece.run.find(W.rPr)):
        found["symbol"] = font
        found.pop("font", None)
    return visible_fonts(found, piece.text)


def _theme(model: WordModel) -> Theme:
    if model not in _themes:
        _themes[model] = theme_of(model.package, model.package.main)
    return _themes[model]


def read(model: WordModel, paragraph: Paragraph) -> Iterator[Found]:
    """A wrapper or comment that holds nothing is a thing, unless nobody can see it."""
    found: list[Found] = []
    for own in _Reader(model, paragraph).read():
        opening = found[-1] if found else None
        if isinstance(own, Bound) and isinstance(opening, Bound) and opening.mark is own.mark:
            is_seen = own.mark.kind == "control" and own.mark.first is not None and is_live(own.mark.first)
            found[-1:] = [(own.mark, own.start, "")] if is_seen else []
        else:
            found.append(own)
    yield from found


def with_bookmarks(paragraph: Paragraph, items: list[marks.Item]) -> list[marks.Item]:
    """Only those that lie wholly in the paragraph, and in no field."""
    stream = paragraph.stream.items
    free = [own for own in stream if type(own) is Marker and all(e.kind != "field" for e in own.enclosures)]
    starts: dict[str | None, Marker] = {}
    bounds: list[marks.Item] = []
    for own in free:
        if own.element.tag == W.bookmarkStart:
            starts[own.element.get(W.id)] = own
        elif own.element.tag == W.bookmarkEnd and (start := starts.pop(own.element.get(W.id), None)):
            mark = Mark("bookmark", paragraph, start.element, own.element)
            bounds += [Bound(mark, True, start.start), Bound(mark, False, own.start)]
    if not bounds:
        return items
    first = {own.element: n for n, own in reversed(list(enumerate(stream)))}
    last = {own.element: n for n, own in enumerate(stream)}

    def place(item: marks.Item) -> tuple[int, int]:
        """Among those at one offset, a character comes last."""
        mark, is_opening = (item.thing, True) if isinstance(item, Atom) else item[:2]
        if mark is None:
            return item.start, len(stream)
        element = mark.first if is_opening else mark.last
        return item.start, -1 if element is None else (first if is_opening else last)[element]

    return sorted([*items, *bounds], key=place)


def is_live(element: Element) -> bool:
    """Whether anything in it is not tracked as deleted."""
    runs = list(element.iter(W.r, M.r))
    return not runs or any(not reader.is_removed(run) and run.find(W.del_) is None for run in runs)


class _Reader:
    def __init__(self, model: WordModel, paragraph: Paragraph) -> None:
        self._model, self._paragraph = model, paragraph
        self._items = paragraph.stream.items
        self._enclosures = {
            own.first: own
            for item in self._items
            if isinstance(item, Piece | Marker)
            for own in item.enclosures
        }
        self._closing: dict[Element | None, Mark] = {}
        live = [item.element for item in self._items if isinstance(item, Marker) and not _is_deleted(item)]
        self._comment_ends = {own.get(W.id): own for own in live if own.tag == W.commentRangeEnd}
        self._references = {own.get(W.id) for own in live if own.tag == W.commentReference}

    def read(self) -> Iterator[Found]:
        index = 0
        while index < len(self._items):
            item = self._items[index]
            if whole := self._whole(index):
                mark, end = whole
                text = "".join(own.text for own in self._items[index:end] if type(own) is Piece)
                mark.shows = text if mark.kind == "ruby" else mark.shows
                if text or mark.is_fixed or (mark.first is not None and is_live(mark.first)):
                    yield mark, item.start, text
                index = end
                continue
            index += 1
            if isinstance(item, Piece):
                yield item
            elif isinstance(item, Edge) or (isinstance(item, Marker) and not _is_deleted(item)):
                yield from self._bound(item)

    def _whole(self, index: int) -> tuple[Mark, int] | None:
        """The thing that starts at an item, and the index of the item after it."""
        item, items = self._items[index], self._items
        element = item.element
        enclosures = item.enclosures if isinstance(item, Piece | Marker) else ()
        opened = self._enclosures.get(element) if isinstance(item, Marker | Edge) else None
        field = next((own for own in (*enclosures, opened) if own and own.kind == "field"), None)
        if field is not None:
            return self._field(index, field)
        if (
            isinstance(item, Edge)
            and item.is_opening
            and element.tag in (W.ruby, W.fldSimple)
            and opened is None
        ):
            mark = Mark("ruby" if element.tag == W.ruby else "field", self._paragraph, element)
            return mark, self._after(index, element)
        if not isinstance(item, Marker) or element.tag not in _THINGS or _is_deleted(item):
            return None
        mark, end = Mark(_THINGS[xml.tag_of(element)], self._paragraph, element), index + 1
        if mark.kind == "equation":
            from docpatch.equations.latex import latex_of

            mark.shows = latex_of(element)
        # A note's mark of the author's own, such as "*", is the text that follows in its run.
        while xml.flag(element.get(W.customMarkFollows)) and getattr(items[end], "run", None) is item.run:
            mark.last, end = items[end].element, end + 1
        return mark, end

    def _field(self, index: int, field: Enclosure) -> tuple[Mark, int]:
        mark = Mark("field", self._paragraph, field.first, field.last)
        mark.last, mark.shows = field.last, field.source
        mark.is_fixed = field.first is None or field.last is None
        return mark, len(self._items) if field.last is None else self._after(index, field.last)

    def _after(self, index: int, last: Element) -> int:
        ends = (
            n
            for n in range(index, len(self._items))
            if (own := self._items[n]).element is last and not (isinstance(own, Edge) and own.is_opening)
        )
        return next(ends, len(self._items) - 1) + 1

    def _bound(self, item: Edge | Marker) -> Iterator[Bound]:
        element = item.element
        if element in self._closing and not (isinstance(item, Edge) and item.is_opening):
            yield Bound(self._closing.pop(element), False, item.start)
        elif (mark := self._opened_by(item)) is not None:
            self._closing[mark.last] = mark
            yield Bound(mark, True, item.start)

    def _opened_by(self, item: Edge | Marker) -> Mark | None:
        element, paragraph = item.element, self._paragraph
        if element.tag == W.commentRangeStart:
            end = self._comment_ends.get(id_ := element.get(W.id))
            is_whole = end is not None and id_ in self._references and self._is_outside_fields(end, item)
            return Mark("comment", paragraph, element, end) if is_whole else None
        if isinstance(item, Edge) and not item.is_opening:
            return None
        own = self._enclosures.get(element)
        if own is None and element.tag == W.sdt and not reader.is_unseen(element):
            return Mark("control", paragraph, element)
        if own is None or own.last is None:
            return None
        mark = Mark(own.kind, paragraph, element, own.last)
        if own.kind == "link":
            relationship = self._model.package.relationship(paragraph.part, element.get(R.id))
            mark.tooltip = element.get(W.tooltip) or arguments(own.source).get("\\o")
            mark.shows = relationship.target if relationship else arguments(own.source).get("", "")
        return mark

    def _is_outside_fields(self, end: Element, start: Item) -> bool:
        """Whether a comment ends after it starts, and not within a thing."""
        last = next(item for item in self._items if item.element is end)
        return (
            isinstance(last, Marker)
            and last.start >= start.start
            and all(e.kind != "field" for e in last.enclosures)
        )


def _is_deleted(marker: Marker) -> bool:
    return any(revision.tag in reader.REMOVED for revision in marker.revisions)
