"""Tracked changes as a person sees them: what one author did in one place is one, however it is stored."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from docpatch.package import xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import MC, M, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.text.model import NodeKind
from docpatch.text.paragraph import Span
from docpatch.word import anchors
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import node_text, reader
from docpatch.word.stories import story_root

_TEXT_KINDS = {"Ins": "insert", "Del": "delete", "MoveFrom": "move_from", "MoveTo": "move_to"}
CONTROL_RANGES = {W(f"customXml{name}RangeStart"): kind for name, kind in _TEXT_KINDS.items()}
"""These enclose the edges of a control that was inserted, deleted or moved."""
MOVE_RANGES = {W.moveFromRangeStart: "move_from", W.moveToRangeStart: "move_to"}
RANGE_ENDS = {start: start.replace("RangeStart", "RangeEnd") for start in (*MOVE_RANGES, *CONTROL_RANGES)}
KINDS = {
    W.ins: "insert", W.del_: "delete", W.moveFrom: "move_from", W.moveTo: "move_to", **MOVE_RANGES, **CONTROL_RANGES,
    W.rPrChange: "format", W.pPrChange: "paragraph_format", W.numberingChange: "numbering",
    W.sectPrChange: "section_format", W.cellIns: "insert_cell", W.cellDel: "delete_cell", W.cellMerge: "merge_cells",
    **dict.fromkeys((W.tblPrChange, W.tblPrExChange, W.tblGridChange, W.trPrChange, W.tcPrChange), "table_format"),
}  # fmt: skip
RECORDS = tuple(tag for tag in KINDS if tag.endswith("Change"))
"""These hold former properties."""

OF_A_TABLE = ("table_format", "insert_cell", "delete_cell", "merge_cells")
_CONTINUED = (*_TEXT_KINDS.values(), "format")
_MOVED = {"delete": W.moveFrom, "insert": W.moveTo}
_NOT_CONTENT = (W.rPr, W.commentReference, W.lastRenderedPageBreak)


class Revision(NamedTuple):
    kind: str
    elements: list[Element]

    @property
    def author(self) -> str:
        return next(filter(None, (element.get(W.author) for element in self.elements)), "")


# A revision stays what it was when first seen, so that an address means the same throughout a patch.
_seen: WeakKeyDictionary[WordModel, dict[Element, Revision]] = WeakKeyDictionary()


def nodes(model: WordModel) -> list[Node]:
    """In the stories, then in comments, styles and list definitions."""
    seen, found = _seen.setdefault(model, {}), []
    for part, root in _roots(model):
        for revision in _Grouping(root).revisions:
            seen.setdefault(revision.elements[0], revision)
            found.append(Node("revision", part, revision.elements[0]))
    return found


def starts_at(model: WordModel, element: Element) -> bool:
    """An edit may divide a revision, and its second half then starts where none did."""
    model.counted("revision")
    return element in _seen[model]


def of(model: WordModel, node: Node) -> Revision:
    if node.element not in _seen.get(model, ()):
        model.counted("revision")
    return _seen[model][node.element]


def text(model: WordModel, node: Node) -> str:
    """What was inserted, deleted, moved or formatted, with "\\n" for a paragraph's mark."""
    revision = of(model, node)
    if revision.kind.endswith("_row"):
        row = xml.parent_of(xml.parent_of(node.element))
        if revision.kind == "insert_row":  # Another author may have edited it since.
            return "\t".join(
                "".join(map(reader.text_of, reader.paragraphs_in(cell))) for cell in row.iter(W.tc)
            )
        return "\t".join("".join(map(reader.run_text, reader.own(cell, W.r))) for cell in row.iter(W.tc))
    return "".join(map(covered_text, revision.elements))


def identity(model: WordModel, node: Node) -> object:
    element = node.element
    # Some programs give every revision the same id.
    place = paragraph_of(model, element)
    where = (
        None
        if place is None or story_root(place) is None
        else model.digest(Node("paragraph", node.part, place))
    )
    return (
        of(model, node).kind,
        element.get(W.author),
        element.get(W.date),
        element.get(W.id, "0").strip("0") or where,
    )


def paragraph_of(model: WordModel, element: Element) -> Element | None:
    """Where a revision's element shows: its own paragraph, or the first one of what it belongs to."""
    if (holder := node_text.inline_holder(element)) is not None or story_root(element) is None:
        return holder
    holders = (
        element.itersiblings() if element.tag in RANGE_ENDS else element.iterancestors(W.tc, W.tr, W.tbl)
    )
    story = model.story_of(element)
    found = next((paragraph for holder in holders for paragraph in holder.iter(W.p)), None)
    return story.paragraph(len(story) - 1) if found is None and len(story) else found


def place(model: WordModel, node: Node) -> list[Span]:
    """The text that a revision is in or at."""
    elements = [element for element in of(model, node).elements if element.getparent() is not None]
    runs = [run for element in elements for run in _runs(element)]
    if runs and story_root(runs[0]) is not None:
        spans = anchors.spans_between(model, runs[0], runs[-1])
        last = spans[-1]
        return [
            *spans[:-1],
            last._replace(end=max([last.end, *(p.end for p in last.paragraph.pieces if p.run is runs[-1])])),
        ]
    paragraph = paragraph_of(model, node.element)
    return [] if paragraph is None else [Span.whole(model.paragraph(node.part, paragraph))]


def move_name(revision: Revision) -> str | None:
    """What the two ends of a move share."""
    return next((e.get(W.name) for e in revision.elements if e.tag in MOVE_RANGES), None)


def is_current(element: Element) -> bool:
    """Former properties may repeat the revision marks that they had."""
    return xml.ancestor(element, *RECORDS) is None


def is_mark(element: Element) -> bool:
    """Whether a revision is of a paragraph's mark."""
    properties = xml.parent_of(element)
    return properties.tag == W.rPr and xml.parent_of(properties).tag == W.pPr


def parts_aside(model: WordModel) -> list[str]:
    """The parts outside every story that can hold revisions."""
    package = model.package
    kinds = ("styles", "stylesWithEffects", "numbering")
    glossaries = package.related(package.main, "glossaryDocument")
    parts = [
        part
        for owner in (package.main, *glossaries)
        for kind in kinds
        for part in package.related(owner, kind)
    ]
    return [part for part in dict.fromkeys((*parts, *glossaries)) if b"author" in package.markup(part)]


def loaded_body(model: WordModel) -> Element:
    """The body, with every block parsed that may hold a revision or the end of one's range."""
    body = model.package.body
    for pattern in (rb"author\s*=", b"tblGridChange", b"RangeEnd"):
        body.load(body.numbers_matching(pattern))
    return body.element


def _roots(model: WordModel) -> Iterator[tuple[str, Element]]:
    loaded_body(model)
    yield from ((story.part, story.root) for story in model.stories())
    yield from ((node.part, node.element) for node in model.counted("comment"))
    yield from ((part, model.package.xml(part)) for part in parts_aside(model))


def _runs(element: Element) -> list[Element]:
    if element.tag != W.rPrChange:
        return reader.own(element, W.r)
    owner = xml.parent_of(xml.parent_of(element))
    return [owner] if owner.tag == W.r else []


def covered_text(element: Element) -> str:
    if element.getparent() is None:
        return ""
    if is_mark(element):
        return "\n"
    return "".join(map(reader.run_text, _runs(element))) or "".join(t.text or "" for t in element.iter(M.t))


class _Grouping:
    """Walks a story in reading order. A revision goes on while all content that follows is part of it."""

    def __init__(self, root: Element) -> None:
        self.revisions: list[Revision] = []
        self._open: dict[tuple[str, str], Revision] = {}
        self._spanning: dict[tuple[str, str], Revision] = {}
        """Those of a move's range or of a row, which take in everything like them."""
        self._of_tables: dict[tuple[Element | None, str], list[Revision]] = {}
        self._ranges: dict[tuple[str, str | None], tuple[str, str]] = {}
        marks = root.iter(*KINDS, *RANGE_ENDS.values())
        self._holders = {holder for mark in marks for holder in (mark, *mark.iterancestors())}
        """What holds no mark matters only while a revision is open, which it may end."""
        if self._holders:
            self._walk(root)

    def _walk(self, parent: Element) -> None:
        for child in xml.children(parent):
            tag = xml.tag_of(child)
            if tag in (W.txbxContent, MC.Fallback) or (tag == W.pPr and parent.tag == W.p):
                continue
            if tag in KINDS:
                self._add(child)
            elif key := self._ranges.pop((tag, child.get(W.id)), None):
                self._spanning.pop(key, None)
            if tag not in RECORDS and (self._open or child in self._holders):
                self._enter(child)

    def _enter(self, element: Element) -> None:
        tag = element.tag
        outer_rows = self._rows() if tag == W.tr else {}
        if tag in (W.r, M.r) and any(leaf.tag not in _NOT_CONTENT for leaf in element):
            own = [*element.iterchildren(*KINDS), *element.iterfind(f"{W.rPr}/*")]
            self._pass([*element.iterancestors(*KINDS), *own])
        elif tag in (W.tc, W.style, W.lvl, UNLOADED):
            self._open.clear()
        self._walk(element)
        if tag == W.p:
            self._pass(element.findall(f"{W.pPr}/{W.rPr}/*"))
            for properties in element.iterchildren(W.pPr):
                self._walk(properties)
        elif tag == W.tr:
            rows = self._rows()
            self._spanning = {
                key: open_ for key, open_ in self._spanning.items() if key not in rows
            } | outer_rows
            self._open.clear()

    def _rows(self) -> dict[tuple[str, str], Revision]:
        return {key: revision for key, revision in self._spanning.items() if revision.kind.endswith("_row")}

    def _pass(self, marks: list[Element]) -> None:
        """Go past content that has these marks, which ends every other revision."""
        keys = {_key(mark) for mark in marks if mark.tag in KINDS} if self._open else ()
        self._open = {key: revision for key, revision in self._open.items() if key in keys}

    def _add(self, element: Element) -> None:
        kind, author = key = _key(element)
        parent = xml.parent_of(element)
        if kind in OF_A_TABLE:
            known = self._of_tables.setdefault((xml.ancestor(element, W.tbl), kind), [])
            # A former grid names no author.
            revision = next((r for r in known if author == r.author or not (author and r.author)), None)
            if revision is None:
                known.append(revision := self._start(kind))
        elif move := self._move_around(element):
            revision = move
        elif parent.tag == W.trPr:
            revision = self._spanning[key] = self._start(f"{kind}_row")
        elif element.tag in MOVE_RANGES:
            revision = self._open.get(key)
            if revision is None or move_name(revision):
                revision = self._start(kind)
            self._spanning[key] = self._open[key] = revision
            self._ranges[RANGE_ENDS[xml.tag_of(element)], element.get(W.id)] = key
        elif parent.tag == W.numPr and (revision := self._open.get(key)) is None:
            revision = self._start("numbering")
        else:
            revision = self._spanning.get(key) or self._open.get(key) or self._start(kind)
            if kind in _CONTINUED:
                self._open[key] = revision
        revision.elements.append(element)

    def _move_around(self, element: Element) -> Revision | None:
        """Rows and controls that move are marked as deleted and inserted, but belong to the move."""
        kind, author = _key(element)
        parent, following = xml.parent_of(element), element.getnext()
        if kind not in _MOVED or not (parent.tag == W.trPr or element.tag in CONTROL_RANGES):
            return None
        is_before = following is not None and following.tag == W.sdt
        holder = following if following is not None and is_before else xml.parent_of(parent)
        move = self._spanning.get((KINDS[_MOVED[kind]], author))
        return move if move and holder.find(f".//{_MOVED[kind]}") is not None else None

    def _start(self, kind: str) -> Revision:
        self.revisions.append(revision := Revision(kind, []))
        return revision


def _key(element: Element) -> tuple[str, str]:
    return KINDS[xml.tag_of(element)], element.get(W.author, "")


KIND = NodeKind(nodes, text, identity)
