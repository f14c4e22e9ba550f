"""Picks the revision marks that a target and an author name, and those that must be settled with them."""

from collections.abc import Iterable, Iterator, Sequence

from docpatch.package import fields, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word import anchors
from docpatch.word.forms import bindings
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import dependents, reader
from docpatch.word.revisions import revision_list
from docpatch.word.revisions.revision_list import KINDS, Revision
from docpatch.word.stories import story_parts, story_root

_MOVES = {W.moveFrom: W.del_, W.moveTo: W.ins}


def everywhere(model: WordModel) -> list[Element]:
    """With the marks that no address reaches: in second copies of text boxes, and in notes' separators."""
    package = model.package
    parts = [*story_parts(package, "comments"), *revision_list.parts_aside(model)]
    found = [
        *revision_list.loaded_body(model).iter(*KINDS),
        *(e for part in dict.fromkeys(parts) for e in package.xml(part).iter(*KINDS)),
    ]
    return list(filter(revision_list.is_current, found))


def within(model: WordModel, target: Node) -> set[Element]:
    found: set[Element] = set()
    for node in target.each:
        if node.kind == "revision":
            found.update(_with_halves(model, revision_list.of(model, node)))
        elif node.kind == "bookmark":
            found.update(_in_bookmark(model, node))
        elif node.kind == "image":
            found.update(node.element.iterancestors(*KINDS))
        else:
            found.update(node.element.iter(*KINDS))
    # A row, a cell or a table is covered when all its paragraphs are.
    paragraphs = {p for node in target.each if node.kind != "revision" for p in node.element.iter(W.p)}
    for holder in {holder for p in paragraphs for holder in p.iterancestors(W.tc, W.tr, W.tbl, W.sdt)}:
        if paragraphs.issuperset(holder.iter(W.p)):
            found.update(holder.iter(*KINDS))
    return {
        element for element in found if revision_list.is_current(element) and not xml.in_fallback(element)
    }


class Pending:
    """A document's revision marks. Settling some leaves the list good, so one serves many operations."""

    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._positions = {mark: position for position, mark in enumerate(everywhere(model))}
        self._owners: dict[Element, Node] = {}
        self._moves: dict[str | None, list[Element]] = {}
        for node in model.counted("revision"):
            revision = revision_list.of(model, node)
            self._owners.update(dict.fromkeys(revision.elements, node))
            if name := revision_list.move_name(revision):
                self._moves.setdefault(name, []).extend(revision.elements)
        self._repeats = dict(_repeats(self._positions)) if self._moves else {}

    def left(self, marks: Iterable[Element] | None = None) -> list[Element]:
        """Those of the marks, or of all, that are still in the document; in its order."""
        known = self._positions if marks is None else self._positions.keys() & marks
        return sorted(filter(self._model.package.part_of, known), key=self._positions.__getitem__)

    def covered(self, marks: Sequence[Element]) -> list[Node]:
        """The revisions of which nothing is left besides these marks."""
        chosen = set(marks)
        return [
            n
            for n in self._touched(marks)
            if chosen.issuperset(self.left(revision_list.of(self._model, n).elements))
        ]

    def completed(self, chosen: set[Element]) -> set[Element]:
        """Add what cannot be settled alone: all of a move, a row, a table's grid, a field, a note or a bound value."""
        model = self._model
        chosen = self._with_repeats(chosen | set(_of_notes(model, chosen)))
        found = set(chosen)
        for node in self._touched(chosen):
            revision = revision_list.of(model, node)
            found.update(self._moves.get(revision_list.move_name(revision), ()))
            if (revision.kind.endswith("_row") and node.element in chosen) or _is_of_grid(revision):
                found.update(revision.elements)
        wanted = set(map(_kind_and_author, found))
        tied = (*_in_fields(model, found), *_of_controls(model, found), *_in_notes(model, found))
        return self._with_repeats(found | {e for e in tied if _kind_and_author(e) in wanted})

    def _with_repeats(self, marks: set[Element]) -> set[Element]:
        return marks | {self._repeats[mark] for mark in marks if mark in self._repeats}

    def _touched(self, marks: Iterable[Element]) -> list[Node]:
        return list(dict.fromkeys(self._owners[mark] for mark in marks if mark in self._owners))


def _kind_and_author(mark: Element) -> tuple[str, str | None]:
    """The ends of a move count as a deletion and an insertion, which is how the notes in it are tracked."""
    return _MOVES.get(tag := xml.tag_of(mark), tag), mark.get(W.author)


def _repeats(marks: Iterable[Element]) -> Iterator[tuple[Element, Element]]:
    """A change in text that another author has moved stands at both ends of the move. Pairs the two, both ways."""
    ends: dict[tuple[object, ...], dict[str, list[Element]]] = {}
    for mark in marks:
        author = mark.get(W.author)
        beside = xml.parent_of(mark) if revision_list.is_mark(mark) else mark
        near = (*beside.iterchildren(*_MOVES), *mark.iterancestors(*_MOVES))
        if (move := next((own for own in near if own.get(W.author) != author), None)) is not None:
            key = (
                _kind_and_author(mark),
                mark.get(W.date),
                move.get(W.author),
                revision_list.covered_text(mark),
            )
            ends.setdefault(key, {tag: [] for tag in _MOVES})[xml.tag_of(move)].append(mark)
    for own in ends.values():
        for old, new in zip(*own.values(), strict=False):
            yield from ((old, new), (new, old))


def _with_halves(model: WordModel, revision: Revision) -> Iterator[Element]:
    """An earlier operation of the patch may have cut a revision in two."""
    members, known = set(revision.elements), model.package.places
    yield from members
    for paragraph in {xml.ancestor(element, W.p) for element in members} - {None}:
        latest: dict[tuple[object, ...], Element] = {}
        for element in () if paragraph is None else paragraph.iter(*KINDS):
            key = (element.tag, element.get(W.author), element.get(W.date))
            if element in known or not known:
                latest[key] = element
            elif latest.get(key) in members:
                yield element


def _in_bookmark(model: WordModel, bookmark: Node) -> Iterator[Element]:
    start, end = bookmark.element, anchors.bookmark_end(model, bookmark.element)
    paragraphs = [
        span.paragraph.element for span in anchors.spans_between(model, start, start if end is None else end)
    ]
    is_inside = not paragraphs or start not in paragraphs[0].iter(W.bookmarkStart)
    for paragraph in paragraphs:
        for element in (e for child in paragraph if child.tag != W.pPr for e in child.iter()):
            is_inside = element is start or (is_inside and element is not end)
            if is_inside and element.tag in KINDS:
                yield element
        if is_inside:
            yield from (e for properties in paragraph.iterchildren(W.pPr) for e in properties.iter(*KINDS))


def _is_of_grid(revision: Revision) -> bool:
    """Cells' former spans fit only the former grid, and a column is inserted or deleted whole."""
    return revision.kind.endswith(("_cell", "_cells")) or any(
        e.tag == W.tblGridChange for e in revision.elements
    )


def _in_fields(model: WordModel, chosen: set[Element]) -> Iterator[Element]:
    """The revisions around every marker and instruction of a field that has a chosen one around a marker."""
    markers = [marker for element in chosen for marker in reader.own(element, W.fldChar)]
    for story in {model.story_of(marker) for marker in markers if story_root(marker) is not None}:
        for field in fields.read_fields(story.find(*fields.LEAVES)):
            leaves = field.own_leaves if field.is_whole else []
            if any(not chosen.isdisjoint(e.iterancestors(*KINDS)) for e in leaves if e.tag == W.fldChar):
                yield from (mark for own in leaves for mark in own.iterancestors(*KINDS))


def _of_controls(model: WordModel, chosen: set[Element]) -> Iterator[Element]:
    """Controls that are bound to one value change together."""
    controls = {control for element in chosen for control in element.iterancestors(W.sdt)}
    for store in {bindings.store_of(model.package, control) for control in controls}:
        for node in bindings.bound_to(model, store) if store else ():
            yield from () if node.element in controls else node.element.iter(*KINDS)


def _in_notes(model: WordModel, chosen: Iterable[Element]) -> Iterator[Element]:
    references = [reference for element in chosen for reference in element.iter(*reader.NOTE_REFERENCES)]
    return (element for note in dependents.notes_of(model, references) for element in note.iter(*KINDS))


def _of_notes(model: WordModel, chosen: Iterable[Element]) -> Iterator[Element]:
    """A note whose own number is inserted or deleted comes or goes whole, so its reference does too."""
    for tag, kind in reader.NOTE_REFERENCES.items():
        wanted = {
            (note.get(W.id), _kind_and_author(mark))
            for mark in chosen
            if mark.find(f"{W.r}/{W(f'{kind}Ref')}") is not None
            for note in mark.iterancestors(W(kind))
        }
        for reference in (own for story in model.stories() for own in story.find(tag)) if wanted else ():
            for mark in reference.iterancestors(*KINDS):
                if (reference.get(W.id), _kind_and_author(mark)) in wanted:
                    yield mark
