"""One version of a Word document as a comparison reads it: its blocks, their keys and their properties."""

import re
from collections.abc import Sequence
from functools import cached_property

from docpatch.compare import (
    word_content,
    word_ties,
)
from docpatch.compare.difference import Difference
from docpatch.compare.facts import Facts, Purpose, Side, differing, ids_in, markup_of
from docpatch.compare.matching import Key
from docpatch.compare.word_content import text_in
from docpatch.package import relationships, xml
from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.word import node_lists
from docpatch.word.comments.comment_threads import Threads
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.skim import Skim
from docpatch.word.revisions import tracking
from docpatch.word.stories import KINDS

_BLOCKS = {"p": "paragraph", "tbl": "table", "tr": "row", "tc": "cell", "sdt": "control", "sectPr": "section"}
PROPERTIES = (W.tblPr, W.tblGrid, W.trPr, W.tblPrEx, W.tcPr, W.sdtPr, W.sdtEndPr, W.customXmlPr)
CONTAINERS = (W.tbl, W.tr, W.tc, W.sdt, W.customXml, *KINDS)
SERIES = ("header", "footer", "footnote", "endnote", "comment")
ON_PAGES = ("header", "footer")
_TRACKED_MARK = rb"[<:](?:del|moveFrom|moveTo)\s[^<>]*/>"
_BREAK = re.compile(rb"<(?:\w+:)?(br|sectPr)[\s/>]")
STRUCK, MOVED_HERE = "struck paragraph", "moved here"


class WordSide(Side):
    model: WordModel

    def __init__(self, model: Model, purpose: Purpose) -> None:
        super().__init__(model, purpose)
        self.threads = Threads(self.package)
        self.names[self.package.main] = "body"

    def bookmark_name(self, id_: str) -> str:
        return self._bookmarks.get(id_, "")

    def has_bookmark(self, name: str) -> bool:
        return name in self._bookmark_names

    @cached_property
    def _bookmark_names(self) -> set[str]:
        return set(self._bookmarks.values())

    @cached_property
    def _bookmarks(self) -> dict[str, str]:
        parts = (part for series in SERIES for part in self._parts_of(series))
        starts = [own for part in parts for own in self.package.xml(part).iter(W.bookmarkStart)]
        starts += self.package.body.find(W.bookmarkStart)
        return {start.get(W.id, ""): start.get(W.name, "") for start in starts}

    def _parts_of(self, series: str) -> list[str]:
        return self.package.related(self.package.main, series if series in ON_PAGES else f"{series}s")

    def style_name(self, id_: str) -> str:
        styles = self.model.styles
        return styles.name(id_ or styles.default_id) or "Normal"

    def blocks(self, numbers: Sequence[int]) -> list[Element]:
        self.package.body.load(numbers)
        return [self.package.body.block(number) for number in numbers]

    def field_paragraphs(self) -> dict[int, Element]:
        """The body's own paragraphs that hold a field's marker, by their numbers as blocks."""
        holding = self.package.body.numbers_matching(b"fldCharType")
        numbers = [n for n in holding if self.package.blocks.name(n).rpartition(b":")[2] == b"p"]
        return dict(zip(numbers, self.blocks(numbers), strict=True))

    def body_keys(self) -> list[Key]:
        index, keys = self.package.blocks, []
        for number, texts in enumerate(Skim.of(self.package.body).texts):
            name = index.name(number).rpartition(b":")[2].decode()
            text = "\n".join(texts)
            markup = b"" if text or name != "p" else index.block(number)
            shows = self.links(self.package.main, ids_in(markup)) + self._breaks(markup) if markup else ()
            keys.append(Key(_BLOCKS.get(name, name), text, shows))
        markers = [n for n, key in enumerate(keys) if key.kind.endswith(("Start", "End"))]
        tracked = self.package.body.numbers_matching(_TRACKED_MARK)
        for number, block in zip(tracked + markers, self.blocks(tracked + markers), strict=True):
            keys[number] = self.key(block)
        return keys

    def links(self, part: str, ids: list[str]) -> tuple[str, ...]:
        return tuple(filter(None, (self.link_stamp(self.package.relationship(part, id_)) for id_ in ids)))

    def key(self, element: Element) -> Key:
        name, text = local_name(xml.tag_of(element)), text_in(element)
        if element.tag in word_ties.ANCHORS:
            return Key(f"{name} {word_ties.name_of(self, element)}", "")
        if self.purpose == "redline" and is_struck(element):
            return Key(f"struck {name}", text)
        if name == "p" and not text and reader.is_mark_deleted(element):
            return Key(STRUCK, word_content.read(self, self.part(element), element).original, ())
        if name == "p" and tracking.mark_of(element, W.moveTo) is not None:
            return Key("paragraph", text, MOVED_HERE)
        ids = [] if text else [owner.get(key, "") for owner, key in relationships.ids_in(element)]
        breaks = () if text or name != "p" else self._breaks(markup_of(element))
        return Key(
            _BLOCKS.get(name, name), text, (self.links(self.part(element), ids) if ids else ()) + breaks
        )

    def _breaks(self, paragraph: bytes) -> tuple[str, ...]:
        """They tell a paragraph that holds only a break from an empty one. A redline tracks a break in either."""
        return tuple(map(bytes.decode, _BREAK.findall(paragraph))) if self.purpose == "review" else ()

    def part(self, element: Element) -> str:
        return self.package.part_of(element) or self.package.main

    def node(self, element: Element) -> Node:
        """The element's node, or that of the nearest thing around it that has an address."""
        tag = xml.tag_of(element)
        kind = KINDS.get(tag) or _BLOCKS.get(local_name(tag))
        return Node(kind, self.part(element), element) if kind else self.node(xml.parent_of(element))

    def properties(self, container: Element) -> Facts:
        part = self.part(container)
        if container.tag == W.comment:
            state = ("resolved",) * self.threads.is_resolved(container)
            parent = self.threads.parent(container)
            reply = (
                () if parent is None else (f"reply to {self.labels.get(('comment', parent.get(W.id, '')))}",)
            )
            return (
                *(f"{local_name(key)} {container.get(key)}" for key in (W.author, W.date)),
                *state,
                *reply,
            )
        return tuple(
            line for child in container.iterchildren(*PROPERTIES) for line in self.facts(child, part, (W.id,))
        )

    def lone(self, change: str, element: Element) -> Difference | None:
        """The difference for something that only this version has."""
        part, node, is_new = self.part(element), self.node(element), change == "added"
        old, new = (None, node) if is_new else (node, None)
        subjects = (None, element) if is_new else (element, None)
        if element.tag in (W.p, *CONTAINERS):
            contents = [word_content.read(self, part, p) for p in reader.paragraphs_in(element)]
            holds = [thing for content in contents for thing in content.holds() if thing != "markup"]
            holds += [f"text box: {text_in(box)}" for box in boxes(element)]
            holds += [f"by {author}" for author in [element.get(W.author)] if author]
            before, after = ("", text_in(element)) if is_new else (text_in(element), "")
            found = Difference(change, old, new, before, after, "; ".join(dict.fromkeys(holds)))
        else:
            kind, facts = word_content.marker(self, part, element)
            kind = "section" if element.tag == W.sectPr else kind
            facts = () if facts == ("sectPr",) else facts  # It says what its absence would.
            said = differing(kind, old, new, () if is_new else facts, facts if is_new else ())
            found = next(said, Difference(kind, old, new, is_upkeep=True))
        found = word_ties.of_lone(self, element, found._replace(aspect="whole", subjects=subjects))
        if element.tag == W.comment and (parent := self.threads.parent(element)) is not None:
            # A reply needs its thread, but not that thread's other changes.
            name = word_ties.name_of(self, parent)
            found = found if ("comment", parent.get(W.id, "")) in self.labels else found.tied(name)
        return found if found.ties or not found.is_upkeep else None


def is_struck(element: Element) -> bool:
    """Whether a paragraph's mark, a row, a cell or a control is deleted under tracking."""
    if element.tag == W.p:
        return reader.is_mark_deleted(element)
    if element.tag == W.sdt:
        ends = (W.customXmlDelRangeEnd, W.customXmlMoveFromRangeEnd)
        return any(child.tag in ends for child in children(element)[:1])
    if element.tag == W.tbl:
        return all(map(is_struck, element.iter(W.tr)))
    return any(element.find(path) is not None for path in (f"{W.trPr}/{W.del_}", f"{W.tcPr}/{W.cellDel}"))


def children(container: Element) -> list[Element]:
    inner = container.find(W.sdtContent) if container.tag == W.sdt else container
    return [] if inner is None else [child for child in xml.children(inner) if child.tag not in PROPERTIES]


def boxes(block: Element) -> list[Element]:
    """The text boxes that a block holds itself, each once."""
    own = block if block.tag == W.txbxContent else xml.ancestor(block, W.txbxContent)
    return [
        box
        for box in block.iterdescendants(W.txbxContent)
        if xml.ancestor(box, W.txbxContent) is own and not node_lists.is_second_copy(box)
    ]
