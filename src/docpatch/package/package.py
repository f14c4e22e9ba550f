"""A package: parts read on demand, and changes held in memory until they are written elsewhere."""

import io
import weakref
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from docpatch.errors import DocpatchError
from docpatch.package import content_types, kinds, limits, relationships, strict, writer, xml
from docpatch.package.archive import Archive, Member, damaged
from docpatch.package.blocks import BlockIndex
from docpatch.package.body import Body
from docpatch.package.content_types import ContentTypes, key
from docpatch.package.lookup import Key, Lookup
from docpatch.package.namespaces import P, W
from docpatch.package.places import OUTSIDE_BLOCKS, Place, Places
from docpatch.package.relationships import ROOT, Relationship
from docpatch.package.xml import Element

if TYPE_CHECKING:
    from docpatch.package.incoming import Incoming

_ROOT_PLACE = (OUTSIDE_BLOCKS, 0)
_REMEMBERED = (W.txbxContent, P.txBody)


class Package:
    """Any OPC package, an embedded workbook too. Part names are ZIP member names, without a leading "/".

    Trees from `xml` are live. In a package opened with `editable`, changes to them reach `changes`.
    """

    def __init__(self, source: Path | bytes | Archive, *, editable: bool = False) -> None:
        self.places = Places()
        self.archive = source if isinstance(source, Archive) else Archive(source)
        self._editable = editable
        self._children: dict[Element, list[Element]] = {}
        self._members: dict[str, Member] = {}
        self._names: dict[str, str] = {}
        self._written: dict[str, bytes] = {}
        self._trees: dict[str, Element] = {}
        self._tree_names: dict[Element, str] = {}
        self._lookups: dict[str, dict[Key, Lookup]] = {}  # By `Key.part`.
        # For `element_at`: the elements of a block or part that it has passed, and those still to come.
        self._walks: dict[Element, tuple[list[Element], Iterator[Element]]] = {}
        self._last_numbers: dict[str, int] = {}
        self._relationships: dict[str, dict[str, Relationship]] = {}
        self._related: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        try:
            self._list_members()
            self.main = self._main_part()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        """Take removed trees apart, since lxml searches a whole tree each time it frees one of its elements."""
        for element in self.places:
            if element.getparent() is None and self.places[element][1:] != _ROOT_PLACE:
                xml.take_apart(element)

    def close(self) -> None:
        self.archive.close()

    # What it is

    @property
    def extension(self) -> str:
        """The extension that fits the content, such as ".potx". Refuses anything but Word and PowerPoint."""
        return kinds.extension_of(self.types.of(self.main))

    @cached_property
    def format(self) -> kinds.Format:
        return kinds.format_of(self.extension)

    @cached_property
    def is_strict(self) -> bool:
        return any(r.type.startswith(strict.RELATIONSHIPS) for r in self.relationships(ROOT))

    @cached_property
    def writes_percent_signs(self) -> bool:
        """Whether to write "50%" rather than a whole number. Strict files differ, so this follows the theme."""
        themes = (part for part in self.parts if (self.types.of(part) or "").endswith(".theme+xml"))
        return self.is_strict and any(b'%"' in self.read(theme) for theme in islice(themes, 1))

    @property
    def revision(self) -> str:
        return self.archive.sha256[:16]

    # Reading

    @property
    def parts(self) -> list[str]:
        return list(self._names.values())

    def has(self, part: str) -> bool:
        return key(part) in self._names

    def read(self, part: str) -> bytes:
        """The part's bytes as opened or last written; edits to its live tree are in `current`."""
        name = self._name(part)
        if name in self._written:
            return self._written[name]
        limits.require(f"The size of {name} in bytes", self._members[name].size, limits.PARSED_PART_BYTES)
        return self.archive.read(self._members[name])

    def head(self, part: str, size: int) -> bytes:
        name = self._name(part)
        return (
            self._written[name][:size]
            if name in self._written
            else self.archive.head(self._members[name], size)
        )

    def current(self, part: str) -> bytes:
        """The part's bytes with every edit so far."""
        return self._edited(self._name(part)) or self.read(part)

    def size(self, part: str) -> int:
        name = self._name(part)
        return len(self._written[name]) if name in self._written else self._members[name].size

    def markup(self, part: str) -> bytes:
        """An XML part's bytes as opened, in UTF-8 and with Transitional namespaces."""
        data = self.read(part)
        if not xml.is_utf8(data):
            data = xml.serialize(xml.parse(data, part))
        return strict.to_transitional(data) if self._is_strict_markup(part, data) else data

    def is_parsed(self, part: str) -> bool:
        return self._name(part) in self._trees

    def xml(self, part: str) -> Element:
        """The part's root. For a Word body this parses every block; `body` parses only what is touched."""
        name = self._name(part)
        if name not in self._trees:
            if self.is_body(name):
                self.body.load(range(len(self.body.index)))
                self._trees[name] = self.body.root
            else:
                self._trees[name] = root = xml.parse(self.markup(name), name)
                self._tree_names[root] = name
                if name not in self._written:
                    self._number(root, name, OUTSIDE_BLOCKS)
        return self._trees[name]

    def part_of(self, element: Element) -> str | None:
        """The part whose live tree holds the element; None if it was removed."""
        root = [element, *element.iterancestors()][-1]
        if "body" in self.__dict__ and root is self.body.root:
            return self.main
        name = self._tree_names.get(root)
        return name if name and self._trees.get(name) is root else None

    def having(self, key: Key, value: str | None) -> list[Element]:
        """The elements with an id or a name, in either letter case."""
        lookups = self._lookups.setdefault(key.part, {})
        if key not in lookups:
            roots = [self.xml(part) for part in self.related(self.main, *key.kinds)]
            roots += [self.xml(key.part)] if key.part else []
            lookups[key] = Lookup(key, [*(self.body.find(key.tag) if "body" in key.kinds else ()), *roots])
        found = lookups[key].having(value or "")
        return [own for own in found if (part := self.part_of(own)) is not None and key.part in ("", part)]

    def note_changed(self, part: str, elements: Sequence[Element]) -> None:
        """Tell `having` of new elements, and of those in which an id may have come or changed."""
        for lookup in (*self._lookups.get("", {}).values(), *self._lookups.get(part, {}).values()):
            lookup.unread.update(dict.fromkeys(elements))

    def as_opened(self, *, editable: bool = False) -> "Package":
        """The same file again, without any of the edits. It is editable on request, or if this one is."""
        base = Package(self.archive, editable=editable or self._editable)
        if "blocks" in self.__dict__:
            base.blocks = self.blocks
        return base

    def element_at(self, place: Place) -> Element:
        """The element at a place, in a package that has not been edited."""
        if not self.is_body(place.part):
            root = self.xml(place.part)
        elif place.block == OUTSIDE_BLOCKS:
            return self.body.root
        else:
            root = self.body.block(place.block)
        if root not in self._walks:
            self._walks[root] = [], root.iter("*")
        passed, rest = self._walks[root]
        passed.extend(islice(rest, max(0, place.ordinal + 1 - len(passed))))
        return passed[place.ordinal]

    def children_as_opened(self, element: Element) -> list[Element]:
        """The children that a text box or a text body had before any edit, whether or not they are still there."""
        return self._children.get(element, [])

    def is_body(self, part: str) -> bool:
        return part == getattr(self, "main", None) and "word" in (self.types.of(part) or "")

    @cached_property
    def blocks(self) -> BlockIndex:
        """The byte spans of a Word body as opened."""
        return BlockIndex(self.markup(self.main), self.main)

    def blocks_like(self, other: "Package") -> BlockIndex:
        """Like `blocks`, but only the bytes that differ from another version are scanned."""
        if "blocks" not in self.__dict__:
            self.blocks = BlockIndex(self.markup(self.main), self.main, other.blocks)
        return self.blocks

    @cached_property
    def body(self) -> Body:
        body = Body(self.blocks, self.main, lambda block, number: self._number(block, self.main, number))
        for styles in map(self.markup, self.related(self.main, "styles")):
            fonts = filter(styles.__contains__, (b"Symbol", b"Wingdings", b"Webdings"))
            if any(b"ascii=%s%s" % (quote, font) in styles for font in fonts for quote in (b'"', b"'")):
                from docpatch.package import symbol_styles

                kinds = ("header", "footer", "footnotes", "endnotes", "comments")
                stories = (self.markup(part) for part in self.related(self.main, *kinds))
                body.symbol_styles = symbol_styles.enter(self, styles, chain([self.blocks.data], stories))
        if self._editable:
            body.start_editing()
            blocks = set(body.element)
            self.places.enter(self.main, OUTSIDE_BLOCKS, (e for e in body.root.iter("*") if e not in blocks))
        return body

    @cached_property
    def types(self) -> ContentTypes:
        return ContentTypes(self.xml(content_types.PART))

    def relationships(self, source: str) -> list[Relationship]:
        return list(self._links(source).values())

    def relationship(self, source: str, id_: str | None) -> Relationship | None:
        return self._links(source).get(id_ or "")

    def target(self, source: str, id_: str | None) -> str | None:
        """The part that a relationship leads to; None if it is unknown, external or dangling."""
        link = self.relationship(source, id_)
        return link.target if link and not link.external and self.has(link.target) else None

    def related(self, source: str, *kinds: str) -> list[str]:
        """The parts that `source` relates to by each kind ("image") or full type in turn."""
        if (found := self._related.get((source, kinds))) is None:
            found = self._related[source, kinds] = [
                link.target
                for kind in kinds
                for link in self._links(source).values()
                if kind in (link.kind, link.type) and not link.external and self.has(link.target)
            ]
        return found.copy()

    def first_related(self, source: str, kind: str) -> str | None:
        return next(iter(self.related(source, kind)), None)

    def reachable(self, start: str = ROOT) -> Iterator[str]:
        """Every part that a chain of relationships leads to from `start`."""
        seen, waiting = {start}, [start]
        while waiting:
            for link in self.relationships(waiting.pop()):
                if not link.external and link.target not in seen and self.has(link.target):
                    seen.add(link.target)
                    waiting.append(link.target)
                    yield link.target

    @cached_property
    def incoming(self) -> "Incoming":
        """What leads to each part. Its first use reads all the relationships."""
        from docpatch.package.incoming import Incoming

        package = weakref.proxy(self)  # A circle of references would keep the parsed parts in memory.
        return Incoming(
            lambda source: package._links(source) if source == ROOT or package.has(source) else {}
        )

    def unreachable(self) -> list[str]:
        """The parts that nothing leads to, and the relationship parts of those."""
        reached = set(map(key, (ROOT, content_types.PART, *self.reachable())))
        owners = {part: relationships.source_of(part) for part in self.parts}
        return [
            part for part, source in owners.items() if key(part if source is None else source) not in reached
        ]

    # Changing

    def free_name(self, pattern: str) -> str:
        """A name that no part has or had, from a pattern such as "ppt/slides/slide{}.xml"."""

        def is_taken(name: str) -> bool:
            return self.has(name) or key(name) in self._keys_in_use

        if "{}" not in pattern:
            if not is_taken(pattern):
                return pattern
            pattern = "{}.".join(pattern.rsplit(".", 1))
        number = self._last_numbers.get(pattern, 1)
        while is_taken(pattern.replace("{}", str(number))):
            number += 1
        self._last_numbers[pattern] = number
        return pattern.replace("{}", str(number))

    @cached_property
    def _keys_in_use(self) -> set[str]:
        """The names that a new part must avoid, even those of missing parts that a relationship names."""
        sources = (source for part in self.parts if (source := relationships.source_of(part)) is not None)
        targets = (
            link.target for source in sources for link in self.relationships(source) if not link.external
        )
        return set(map(key, chain(self._members, targets)))

    def write(self, part: str, content: bytes | Element, content_type: str | None = None) -> None:
        """Add or replace a part. An element becomes the part's live tree."""
        name = self._names.setdefault(key(part), part)
        self._trees.pop(name, None)
        self._forget_lookups(name)
        self._relationships.pop(relationships.source_of(name) or name, None)
        if not isinstance(content, bytes):
            self._trees[name], self._tree_names[content] = content, name
            content = xml.serialize(content)
            content = strict.to_strict(content) if self.is_strict else content
        self._written[name] = content
        self._related.clear()
        if content_type:
            self.types.cover(name, content_type)
        if "incoming" in self.__dict__:
            source = relationships.source_of(name)
            self.incoming.learn(name if source is None else source)

    def remove(self, part: str) -> None:
        """Remove a part with its relationships and its content type."""
        for name in (part, relationships.part_of(part)):
            if self.has(name):
                name = self._names.pop(key(name))
                self._written.pop(name, None)
                self._trees.pop(name, None)
                self.types.forget(name)
        self._relationships.pop(part, None)
        self._related.clear()

    def relate(self, source: str, kind: str, target: str, *, external: bool = False, id_: str = "") -> str:
        """The id of a relationship to `target`. An equal one is reused unless `id_` is given."""
        type_ = relationships.type_of(kind, is_strict=self.is_strict)
        links = self._links(source)
        if not id_:
            for link in links.values():
                if link.target == target and (link.type, link.external) == (type_, external):
                    return link.id
            number = len(links) + 1
            while (id_ := f"rId{number}") in links:
                number += 1
        part = relationships.part_of(source)
        if not self.has(part):
            self.write(part, relationships.empty(), relationships.CONTENT_TYPE)
        entry = relationships.entry(id_, type_, source, target, external=external)
        self.xml(part).append(entry)
        self._forget_lookups(target)
        self._relationships[source] = {**links, id_: (link := relationships.read(entry, source)[0])}
        self._related.clear()
        if "incoming" in self.__dict__:
            self.incoming.learn(source, link)
        return id_

    def unrelate(self, source: str, id_: str) -> None:
        if id_ in self._links(source):
            root = self.xml(relationships.part_of(source))
            for entry in root.xpath("*[@Id=$id]", id=id_):
                root.remove(entry)
            del self._relationships[source][id_]
            self._related.clear()

    def changes(self, base: "Package | None" = None) -> dict[str, bytes | None]:
        """Every member whose bytes now differ from the file's; None for one that is gone.

        `base` is the file as opened, if its trees will be wanted anyway.
        """
        changes: dict[str, bytes | None] = {name: None for name in self._members if not self.has(name)}
        for name in self._names.values():
            if (data := self._edited(name, base)) is not None:
                changes[name] = data
            elif name in self._written and not self._is_as_opened(name):
                changes[name] = self._written[name]
        return changes

    def save(self, out: BinaryIO) -> None:
        """Write the package with its changes."""
        writer.write(self.archive, self.changes(), out)

    def to_bytes(self) -> bytes:
        out = io.BytesIO()
        self.save(out)
        return out.getvalue()

    def _forget_lookups(self, part: str) -> None:
        if part.lower().endswith(".xml"):
            self._lookups.clear()

    def _is_as_opened(self, name: str) -> bool:
        member, data = self._members.get(name), self._written[name]
        return member is not None and member.size == len(data) and self.archive.read(member) == data

    def _edited(self, name: str, base: "Package | None" = None) -> bytes | None:
        """The bytes of a part whose live tree has changed."""
        if not self._editable:
            return None
        if name == self.main and "body" in self.__dict__:
            data = self.body.changed_bytes()
        elif name in self._trees:
            before = self.markup(name)
            data = xml.serialize(self._trees[name], before)
            if data == before:
                return None
            # lxml gives back other bytes for some untouched parts, so those are compared through it.
            root = base.xml(name) if base and name not in self._written else xml.parse(before, name)
            if data == xml.serialize(root, before):
                return None
        else:
            return None
        if data is not None and self.is_strict and self._is_strict_markup(name, original := self.read(name)):
            return strict.to_strict(data, original)
        return data

    def _is_strict_markup(self, part: str, data: bytes) -> bool:
        return (
            not part.lower().endswith(".rels")
            and part != content_types.PART
            and self.is_strict
            and strict.MARK in data
        )

    def _name(self, part: str) -> str:
        try:
            return self._names[key(part)]
        except KeyError:
            raise damaged(f"its part {part} is missing") from None

    def _number(self, root: Element, part: str, block: int) -> None:
        if self._editable and not part.lower().endswith(".rels"):
            self.places.enter(part, block, root.iter("*"))
            self._children.update((e, list(xml.children(e))) for e in root.iter(*_REMEMBERED))

    def _links(self, source: str) -> dict[str, Relationship]:
        if source not in self._relationships:
            part = relationships.part_of(source)
            links = relationships.read(self.xml(part), source) if self.has(part) else []
            self._relationships[source] = {link.id: self._as_named(link) for link in links}
        return self._relationships[source]

    def _as_named(self, link: Relationship) -> Relationship:
        """The link with its target spelled as the ZIP member is."""
        name = link.target if link.external else self._names.get(key(link.target), link.target)
        return link if name == link.target else link._replace(target=name)

    def _list_members(self) -> None:
        for member in self.archive.members:
            if member.name and not member.name.endswith("/"):
                if key(member.name) in self._names:
                    raise damaged(f"it holds {member.name} twice")
                self._names[key(member.name)] = member.name
                self._members[member.name] = member

    def _main_part(self) -> str:
        if not self.has(content_types.PART) and not self.has(relationships.part_of(ROOT)):
            what = "an OpenDocument file" if self.has("mimetype") else "a ZIP archive, not an Office file"
            raise DocpatchError("UNSUPPORTED_FILE", f"This is {what}. Save it as .docx or .pptx.")
        main = self.first_related(ROOT, "officeDocument")
        if main is None:
            raise damaged("its main part is missing")
        return main
