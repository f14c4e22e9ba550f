"""A story is one flow of paragraphs: the body, a header, a note, a comment or a text box."""

import re
from collections.abc import Collection, Container, Hashable
from functools import cached_property

from docpatch.package import xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.digests import Digests
from docpatch.protocol.model import Node
from docpatch.text.needle import UNSEEN, Needle
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.skim import Skim

WHOLE_SECTION, EMPTY_SECTION = "whole section", "empty section"
"""The `detail` of the paragraphs that stand for a section."""
KINDS = {
    W.body: "body",
    W.hdr: "header",
    W.ftr: "footer",
    W.footnote: "note",
    W.endnote: "note",
    W.comment: "comment",
    W.txbxContent: "box",
}


class Story:
    def __init__(self, package: Package, part: str, root: Element) -> None:
        self.package = package
        self.part = part
        self.root = root
        self.node = Node(KINDS[xml.tag_of(root)], part, root)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def texts(self) -> list[str]:
        return [reader.text_of(paragraph) for paragraph in self._paragraphs]

    @cached_property
    def digests(self) -> Digests:
        return Digests(self.texts)

    def paragraph(self, index: int) -> Element:
        return self._paragraphs[index]

    def paragraphs(self, indexes: range | list[int] | None = None) -> list[Element]:
        return [self.paragraph(index) for index in (range(len(self)) if indexes is None else indexes)]

    def index(self, paragraph: Element) -> int:
        return self._indexes[paragraph]

    def find(self, *tags: str) -> list[Element]:
        """The story's own elements with these names."""
        return reader.own(self.root, *tags)

    @cached_property
    def tables(self) -> list[Element]:
        return self.find(W.tbl)

    @property
    def table_count(self) -> int:
        return len(self.tables)

    def table(self, index: int) -> Element:
        return self.tables[index]

    def table_index(self, table: Element) -> int:
        return self.tables.index(table)

    def table_identities(self) -> list[Hashable]:
        """Like `identities`."""
        return [self.package.places.get(table) for table in self.tables]

    def indexes_for(self, needle: Needle) -> list[int]:
        if needle.crosses_paragraphs:
            return list(range(len(self))) if needle.hits("\n".join(self.texts)) else []
        whole = "".join(self.texts)
        fragment = "" if any(character in whole for character in UNSEEN) else needle.fragment
        return [n for n, text in enumerate(self.texts) if fragment in text and needle.hits(text)]

    def retext(self, paragraph: Element) -> None:
        """Take note that a paragraph's text, and nothing else, has changed."""
        if "texts" in self.__dict__:
            self.texts[self.index(paragraph)] = reader.text_of(paragraph)
            self.__dict__.pop("digests", None)

    def identities(self) -> list[Hashable]:
        """For each paragraph, something that is equal in the base and in the edited package."""
        return [self.package.places.get(paragraph) for paragraph in self._paragraphs]

    @cached_property
    def _paragraphs(self) -> list[Element]:
        return reader.paragraphs_in(self.root)

    @cached_property
    def _indexes(self) -> dict[Element, int]:
        return {paragraph: index for index, paragraph in enumerate(self._paragraphs)}


class BodyStory(Story):
    """Knows the text of every paragraph, but parses a block only when one of its elements is asked for."""

    def __init__(self, package: Package, earlier: dict[Element, str], changed: Container[Element]) -> None:
        """`earlier` holds texts that were read before steps changed the body. They stand unless `changed`."""
        self._earlier, self._changed = earlier, changed
        self._body = package.body
        super().__init__(package, package.main, self._body.element)
        self._known: dict[int, Element] = {}
        self._known_indexes: dict[Element, int] = {}
        self._block_at: list[int] = []
        self._first_of: dict[int, int] = {}
        self._tables_in: dict[Element, list[Element]] = {}

    @cached_property
    def texts(self) -> list[str]:
        skimmed, numbers = Skim.of(self._body).texts, self._body.numbers
        texts: list[str] = []
        for child in xml.children(self.root):
            if child.tag == UNLOADED:
                number = numbers[child]
                self._first_of[number] = len(texts)
                found = skimmed[number]
            else:
                number = -1
                found = list(map(self._text_of, self._learn(child, len(texts))))
            texts += found
            self._block_at += [number] * len(found)
        return texts

    def paragraph(self, index: int) -> Element:
        if index < len(self) and index not in self._known:
            number = self._block_at[index]
            self._learn(self._body.block(number), self._first_of[number])
        return self._known[index]

    def paragraphs(self, indexes: range | list[int] | None = None) -> list[Element]:
        indexes = range(len(self)) if indexes is None else indexes
        self._body.load(sorted({self._block_at[index] for index in indexes if index < len(self)} - {-1}))
        return super().paragraphs(indexes)

    def index(self, paragraph: Element) -> int:
        if len(self) and paragraph not in self._known_indexes:
            block = top_block(paragraph)
            self._learn(block, self._first_of[self._body.numbers[block]])
        return self._known_indexes[paragraph]

    def pass_on_texts(self) -> None:
        """Spare the story that replaces this one the reading of each parsed paragraph."""
        if "texts" in self.__dict__:
            self._earlier.update((paragraph, self.texts[n]) for paragraph, n in self._known_indexes.items())

    @property
    def table_count(self) -> int:
        return len(self._table_holders)

    def table(self, index: int) -> Element:
        holder = self._table_holders[index]
        block = self._body.block(holder) if isinstance(holder, int) else holder
        return self._own_tables(block)[index - self._first_tables[holder]]

    def table_index(self, table: Element) -> int:
        block, firsts = top_block(table), self._first_tables
        return firsts[block if block in firsts else self._body.numbers[block]] + self._own_tables(
            block
        ).index(table)

    def table_identities(self) -> list[Hashable]:
        return [
            (holder, n - self._first_tables[holder])
            if isinstance(holder, int) and not self._body.is_loaded(holder)
            else self.package.places.get(self.table(n))
            for n, holder in enumerate(self._table_holders)
        ]

    def find(self, *tags: str) -> list[Element]:
        self._body.find(*tags)
        return super().find(*tags)

    def indexes_with(self, tag: str, style_ids: Collection[str], default_id: str | None) -> list[int]:
        """The paragraphs that may have a property: those that state it, and those in one of some styles."""
        every, body = range(len(self)), self._body
        if default_id in style_ids:
            return list(every)
        if style_ids:
            ids = b"|".join(re.escape(id_.encode()) for id_ in style_ids)
            body.load(body.numbers_matching(rb"""Style\s[^<>]*["'](?:%s)["']""" % ids))
        styled = [own for own in reader.own(self.root, W.pStyle) if own.get(W.val) in style_ids]
        holders = {xml.ancestor(own, W.p) for own in (*styled, *self.find(tag))}
        return sorted(self.index(paragraph) for paragraph in holders if paragraph is not None)

    def identities(self) -> list[Hashable]:
        places = self.package.places
        found: list[Hashable] = []
        for child in xml.children(self.root):
            if child.tag == UNLOADED:
                number = self._body.numbers[child]
                found += [(number, n) for n in range(len(Skim.of(self._body).texts[number]))]
            else:
                found += [places.get(paragraph) for paragraph in reader.paragraphs_in(child)]
        return found

    @cached_property
    def _table_holders(self) -> list[Element | int]:
        """For each table, the block that it is or lies in; its number if that was not parsed yet."""
        len(self)  # Text is skimmed from a block that is not parsed yet, which is quicker.
        counts, numbers = Skim.of(self._body).table_counts(self._body.index), self._body.numbers
        holders: list[Element | int] = []
        for child in xml.children(self.root):
            if child.tag == UNLOADED:
                holders += [numbers[child]] * counts.get(numbers[child], 0)
            else:
                holders += [child] * len(self._own_tables(child))
        return holders

    @cached_property
    def _first_tables(self) -> dict[Element | int, int]:
        return {holder: index for index, holder in reversed(list(enumerate(self._table_holders)))}

    def _own_tables(self, block: Element) -> list[Element]:
        if block not in self._tables_in:
            self._tables_in[block] = reader.own(block, W.tbl)
        return self._tables_in[block]

    def _text_of(self, paragraph: Element) -> str:
        text = None if paragraph in self._changed else self._earlier.get(paragraph)
        return reader.text_of(paragraph) if text is None else text

    def _learn(self, block: Element, first: int) -> list[Element]:
        paragraphs = reader.paragraphs_in(block)
        indexes = range(first, first + len(paragraphs))
        self._known.update(zip(indexes, paragraphs, strict=True))
        self._known_indexes.update(zip(paragraphs, indexes, strict=True))
        return paragraphs


def story_root(element: Element) -> Element | None:
    """The root of the story that an element lies in, or is."""
    found: Element | None = element
    while found is not None and found.tag not in KINDS:
        found = found.getparent()
    return found


def top_block(element: Element) -> Element:
    """The child of its story's root that holds an element."""
    while (parent := element.getparent()) is not None and parent.tag not in KINDS:
        element = parent
    return element


def neighbour(package: Package, block: Element, *, after: bool) -> Element | None:
    """The next or previous paragraph, table or control among a block's siblings, passing over markers."""
    sibling = block.getnext() if after else block.getprevious()
    while sibling is not None:
        if sibling.tag == UNLOADED:
            sibling = package.body.loaded(sibling)
        if sibling.tag in reader.BLOCKS:
            return sibling
        sibling = sibling.getnext() if after else sibling.getprevious()
    return None


def story_parts(package: Package, *more: str) -> list[str]:
    """The headers, footers and notes, and then the parts of `more` kinds, such as "comments"."""
    kinds = ("header", "footer", "footnotes", "endnotes", *more)
    return package.related(package.main, *kinds)


def story_markup(package: Package, *more: str) -> list[bytes]:
    """The bytes of the body and of `story_parts` as opened, in which things can be found without parsing."""
    return [package.blocks.data, *map(package.markup, story_parts(package, *more))]
