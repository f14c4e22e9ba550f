"""A Word body whose blocks are parsed when touched, and spliced back among the untouched bytes."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Protocol
from weakref import WeakKeyDictionary

from lxml import etree

from docpatch.package import xml
from docpatch.package.archive import damaged
from docpatch.package.blocks import START_TAG, BlockIndex
from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element

UNLOADED = "unloaded-block"
Watcher = Callable[[Element, int], None]


class Owner(Protocol):
    """A package."""

    def part_of(self, element: Element) -> str | None: ...


SYMBOL_STYLES: WeakKeyDictionary[Owner, dict[str, str]] = WeakKeyDictionary()
"""For the few packages that need `symbol_styles`: each style's font, or "" if that is no symbol font."""


class Body:
    """A live tree in which each block not yet loaded is an `UNLOADED` stand-in.

    Pass a sibling through `loaded` before looking at it, and search with `find`, not `iter`.
    """

    def __init__(self, index: BlockIndex, part: str, watcher: Watcher) -> None:
        self.index = index
        self._watcher = watcher
        stand_ins = f'<{UNLOADED} xmlns=""/>'.encode() * len(index)
        self.root = xml.parse(index.head + stand_ins + index.tail, part)
        element = self.root.find(W.body)
        if element is None:
            raise damaged(f"{part} has no body")
        self.element = element
        self._blocks = list(xml.children(element))
        self.numbers = {block: number for number, block in enumerate(self._blocks)}
        """Each block of the file as opened, loaded or not, with its number in `index`."""
        self.symbol_styles: list[bytes] = []
        """The ids of the styles in use that set a symbol font."""
        self._as_loaded: dict[Element, bytes] = {}
        self._shell_as_loaded = self._shell()
        self._editable = False
        self._present: dict[bytes, bool] = {}

    def start_editing(self) -> None:
        """Remember how blocks serialize from now on, so that untouched ones keep their own bytes."""
        self._editable = True

    def block(self, number: int) -> Element:
        if not self.is_loaded(number):
            self.load([number])
        return self._blocks[number]

    def is_loaded(self, number: int) -> bool:
        return self._blocks[number].tag != UNLOADED

    def loaded(self, child: Element) -> Element:
        return self.block(self.numbers[child]) if child.tag == UNLOADED else child

    def load(self, numbers: Iterable[int]) -> None:
        wanted = [number for number in numbers if self._blocks[number].tag == UNLOADED]
        for number, block in zip(wanted, self.index.parse(wanted) if wanted else [], strict=True):
            self.put(number, block)
            self._watcher(block, number)
            if self._editable:
                self._as_loaded[block] = etree.tostring(block, encoding="utf-8", with_tail=False)

    def put(self, number: int, block: Element) -> None:
        """Put a parsed block in the place of its stand-in."""
        with xml.in_pieces(block) if self.index.is_long(number) else nullcontext():
            self.element.replace(self._blocks[number], block)
        self._blocks[number] = block
        self.numbers[block] = number

    def has(self, literal: bytes) -> bool:
        """Whether the blocks, as opened, have these bytes. It is quicker to ask than to compile a pattern."""
        if literal not in self._present:
            self._present[literal] = self.index.data.find(literal, self.index.first_byte) >= 0
        return self._present[literal]

    def numbers_matching(self, pattern: bytes) -> list[int]:
        """The blocks whose bytes, as opened, match a regular expression."""
        return self.index.numbers_matching(pattern)

    def find(self, *tags: str) -> list[Element]:
        """Every element with one of these names, in order, loading only blocks that may hold one."""
        for name in {local_name(tag) for tag in tags}:
            # A pattern that starts with a literal is searched for much faster.
            if self.has(literal := name.encode()):
                self.load(self.numbers_matching(rb"%s(?<=[<:]%s)[\s/>]" % (literal, literal)))
        return list(self.element.iter(*tags))

    def changed_bytes(self) -> bytes | None:
        """The part as it now stands, or None if it is as it was."""
        index, view = self.index, memoryview(self.index.data)
        shell = self._shell()
        head, tail = (index.head, index.tail) if shell == self._shell_as_loaded else shell
        pieces: list[bytes | memoryview] = [head]
        inherited = self._declarations()
        for child in xml.children(self.element):
            number = self.numbers.get(child)
            markup = None
            if child.tag != UNLOADED:
                markup = etree.tostring(child, encoding="utf-8", with_tail=False)
            if number is not None and markup == self._as_loaded.get(child):
                pieces.append(
                    view[index.ends[number - 1] if number else index.first_byte : index.ends[number]]
                )
            elif markup is not None:
                markup = _without(inherited, markup)
                if number is not None and index.is_long(number):
                    markup = self._with_own_bytes(number, _without(inherited, self._as_loaded[child]), markup)
                pieces += [b"" if number is None else index.lead(number), markup]
        data = b"".join([*pieces, tail])
        return None if data == index.data else data

    def markups(self, blocks: Iterable[Element]) -> list[bytes]:
        """The bytes that blocks have when they are written anew."""
        inherited = self._declarations()
        return [_without(inherited, etree.tostring(own, encoding="utf-8", with_tail=False)) for own in blocks]

    def _declarations(self) -> list[bytes]:
        """Those of the namespaces that every block inherits: all together, as lxml mostly writes them, and each."""
        each = [
            f' xmlns{":" + prefix if prefix else ""}="{uri}"'.encode()
            for prefix, uri in self.element.nsmap.items()
        ]
        return [b"".join(each), *each]

    def _with_own_bytes(self, number: int, as_loaded: bytes, markup: bytes) -> bytes:
        """Give the unchanged pieces of a long block their bytes back, where lxml writes them otherwise."""
        index = self.index
        if index.data.startswith(as_loaded, index.starts[number]) or not (own := index.pieces(number)):
            return markup
        before, after = (index.of_block(data).pieces(0) for data in (as_loaded, markup))
        if not before or not after or len(before) != len(own):
            return markup
        originals = {before.block(n): own.block(n) for n in range(len(own))}
        written = ((after.lead(n), after.block(n)) for n in range(len(after)))
        restored = (lead + originals.get(piece, piece) for lead, piece in written)
        return b"".join([*restored, markup[after.ends[-1] :]])

    def _shell(self) -> tuple[bytes, bytes]:
        """The bytes of the part before and after its blocks."""
        shell = etree.Element(self.root.tag, dict(self.root.attrib), self.root.nsmap)
        for child in xml.children(self.root):
            if child is self.element:
                etree.SubElement(shell, W.body, dict(child.attrib), child.nsmap).text = UNLOADED
            else:
                shell.append(xml.clone(child))
        head, _, tail = xml.serialize(shell, self.index.head).rpartition(UNLOADED.encode())
        return head, tail


def _without(declarations: list[bytes], markup: bytes) -> bytes:
    """Remove the inherited namespace declarations that lxml repeats on an element which is serialized alone."""
    match = START_TAG.match(markup)
    end = match.end() if match else 0
    tag = markup[:end]
    for declaration in declarations:
        if b"xmlns" not in (tag := tag.replace(declaration, b"", 1)):
            break
    return tag + markup[end:]
