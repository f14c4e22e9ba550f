"""The only way in which an operation changes a document.

Each step edits, tells the verifier its claim, enters the log and drops the caches that it outdates. A change made
outside a step fails verification. Steps also work on elements that are not in the document yet.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import TypeVar

from lxml import etree

from docpatch.package import order, relationships, xml
from docpatch.package.namespaces import A, W, qualified
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol import claims
from docpatch.protocol.claims import FormatRange, Origin, Splice, Verifier, Words
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.protocol.model import Model
from docpatch.protocol.step_log import Kind, Step

Elements = TypeVar("Elements", bound=Element | Sequence[Element])
Scope = AbstractContextManager[None]
"""A step whose edit is the body of a `with` statement."""

_PARAGRAPHS = (W.p, A.p)


class _Uncached:
    """Stands for the model of a package that has none, such as a workbook."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.versions: dict[Element, int] = {}

    def outdate(self, step: Step) -> None:
        """There is nothing to forget."""

    def outdate_part(self, part: str) -> None:
        """There is nothing to forget."""


class Steps:
    def __init__(self, model: Model | _Uncached, verifier: Verifier, author: str | None) -> None:
        self._model, self.package, self._verifier = model, model.package, verifier
        self._supporting = False
        self._operation_start = 0
        self.author = author
        """Who tracked changes are made as; None for direct edits."""
        self.log: list[Step] = []
        self.parts: set[str] = set()
        """The parts that were written whole or removed."""
        self.relationships: set[tuple[str, str]] = set()
        """Those that were added or removed, by source part and id."""
        self.released: set[tuple[str, str]] = set()
        """Relationships that removed markup used. The engine removes those that nothing else uses."""
        self.unlinked: set[str] = set()
        """Parts that lost a relationship. The engine removes those that nothing else leads to."""

    def begin_operation(self) -> None:
        self._operation_start = len(self.log)

    @property
    def of_operation(self) -> list[Step]:
        """The steps of the operation that is running."""
        return self.log[self._operation_start :]

    @contextmanager
    def supporting(self) -> Iterator[None]:
        """Mark steps as upkeep that the real change needs, such as a style. Protection and grants pass them."""
        before, self._supporting = self._supporting, True
        try:
            yield
        finally:
            self._supporting = before

    @contextmanager
    def as_author(self, name: str | None) -> Iterator[None]:
        """Track changes as somebody else for a while, or with None edit directly."""
        before, self.author = self.author, name
        try:
            yield
        finally:
            self.author = before

    # Splices. Within one, the other steps name the markers that come, go or change.

    def splice(
        self,
        paragraph: Element,
        old: str,
        hunks: Sequence[Hunk],
        *,
        adds: Sequence[str] = (),
        drops: Sequence[Element] = (),
        formats: Sequence[FormatRange] = (),
    ) -> Scope:
        """Exactly these replacements in a paragraph that reads `old`. See `Splice` for the rest."""
        claim = Splice([paragraph], [paragraph], self.author, hunks, formats, adds, drops)
        step = self._step("splice", paragraph, hunks=tuple(hunks), old=old)
        return self._scope(claim, step._replace(has_markers=bool(adds or drops)), [paragraph])

    def format(
        self, paragraph: Element, old: str, start: int, end: int, *names: str, origin: Origin | None = None
    ) -> Scope:
        """These run properties ("w:b", "@sz", "*" for all) change in a range. Runs may be split.

        With an `origin`, the range takes its formatting, but for those properties.
        """
        formats = [FormatRange(start, end, frozenset(parse_path(name)[0] for name in names), origin)]
        step = self._step("format", paragraph, hunks=(Hunk(start, end, old[start:end], start),), old=old)
        return self._scope(Splice([paragraph], [paragraph], self.author, (), formats), step, [paragraph])

    def lender(self, paragraph: Element) -> claims.Lender:
        """Have the verifier remember a paragraph's formatting, so that an `Origin` can refer to it."""
        self._verifier.remember(lender := claims.Lender(paragraph))
        return lender

    def inline(self, paragraph: Element, *adds: str, drops: Sequence[Element] = ()) -> Scope:
        """One marker or wrapper for each of these names is added among the text, or `drops` go. Runs may be split."""
        claim = Splice([paragraph], [paragraph], self.author, (), (), adds, drops, adds_all=True)
        return self._scope(claim, self._step("inline", paragraph), [paragraph])

    def divide(self, paragraph: Element) -> Scope:
        """Runs are split, and nothing else changes. It is left out of the log."""
        return self._scope(Splice([paragraph], [paragraph], self.author), self._step("divide", paragraph))

    @contextmanager
    def split(self, first: Element, second: Element, offset: int) -> Iterator[None]:
        """Puts the new paragraph `second` after `first`. The body moves the content from `offset` on into it."""
        claim = Splice([first], [first, second], self.author, [Hunk(offset, offset, "\n")])
        with self._scope(claim, self._step("split", first)._replace(other=second)):
            first.addnext(second)
            yield
        self._record(self._step("insert", xml.parent_of(first), beside=first))

    @contextmanager
    def join(self, first: Element, second: Element, offset: int, *, keep: Element) -> Iterator[None]:
        """The body moves the content of two neighbours into `keep`, whose formatting holds. The other is removed.

        `offset` is the length of the first one's text.
        """
        other = second if keep is first else first
        removal = self._step("remove", other)
        claim = Splice([first, second], [keep], self.author, [Hunk(offset, offset + 1, "")])
        with self._scope(claim, self._step("join", keep)._replace(other=other)):
            yield
            xml.remove(other)
        self._record(removal)

    # Properties

    def properties(self, element: Element, *paths: str) -> Scope:
        """Named properties are set or removed: "w:pPr/w:jc", "p:spPr/a:xfrm/@rot", "@w:val".

        A path that ends in an element covers all children of that name, but never text inside them. The elements
        on the way may be made, and removed once they are empty.
        """
        parsed = [parse_path(path) for path in paths]
        names = {path[0] for path in parsed}
        tags = [name for name in names if name[0] == "{"]
        watched = list(element.iterchildren(*tags)) if tags else []
        is_linking = any(name.startswith("@{") for name in names)
        step = self._step("properties", element, paths=paths)
        return self._scope(claims.Properties(element, parsed), step, [element] if is_linking else watched)

    def set(self, element: Element, attributes: Mapping[str, str | None]) -> None:
        """Set attributes; None removes one."""
        with self.properties(element, *(f"@{name}" for name in attributes)):
            xml.set_attributes(element, attributes)

    def set_text(self, element: Element, text: str | None) -> None:
        """Set the text of an element that holds a value, such as a title or a number."""
        claim = claims.Substitution(element, None, [Hunk(0, len(element.text or ""), text or "")])
        with self._scope(claim, self._step("properties", element, paths=(claims.OWN_TEXT,))):
            element.text = text

    def substitute(self, element: Element, attribute: str | None, hunks: Sequence[Hunk]) -> None:
        """Exactly these replacements in an attribute, or with None in the element's own text. Never tracked."""
        step = self._step("rewrite", element, paths=(f"@{attribute}" if attribute else claims.OWN_TEXT,))
        with self._scope(claims.Substitution(element, attribute, hunks), step):
            if attribute is None:
                element.text = spliced(element.text or "", hunks)
            else:
                element.set(attribute, spliced(element.get(attribute, ""), hunks))

    def strip(self, element: Element, *attributes: str) -> None:
        """Remove these attributes from an element and all inside it. None of them may name a relationship."""
        step = self._step("rewrite", element, paths=tuple(f"@{name}" for name in attributes))
        with self._scope(claims.AttributeRemoval(element, attributes), step):
            etree.strip_attributes(element, *attributes)

    def put(self, element: Element, child: Element, *, within: Sequence[str] = ()) -> Element:
        """Set a property in place of any that it excludes. `within` is the path to its parent, made if missing."""
        rivals = order.rivals(within[-1] if within else xml.tag_of(element), xml.tag_of(child))
        with self.properties(element, *("/".join([*within, tag]) for tag in rivals)):
            return order.put(order.ensure(element, *within), child)

    def drop(self, element: Element | None, *tags: str) -> None:
        """Remove the properties with these names, if there are any."""
        if element is not None and tags and next(element.iterchildren(*tags), None) is not None:
            with self.properties(element, *tags):
                order.drop(element, *tags)

    def ensure(self, element: Element, *path: str) -> Element:
        """The descendant at `path`, made empty where it is missing."""
        if (found := element.find("/".join(path))) is not None:
            return found
        with self.properties(element, "/".join(path)):
            return order.ensure(element, *path)

    def touch(self, element: Element) -> None:
        """Log a change that leaves an element's own markup as it is, so that protection and grants apply."""
        self._record(self._step("properties", element))

    def deep_properties(self, element: Element, *names: str) -> Scope:
        """Attributes ("@sz") and elements ("a:xfrm") with these names change at any depth. All else stays."""
        return self.rewrite(claims.DeepProperties(element, frozenset(parse_path(name)[0] for name in names)))

    def rewrite(self, claim: claims.Rewrite) -> Scope:
        """The body changes the inside of an element as a claim with a rule of its own describes."""
        return self._scope(claim, self._step("rewrite", claim.element), [claim.element])

    def regroup(self, holder: Element, clicks: Sequence[Element], named: Collection[Element]) -> Scope:
        """The body rebuilds these clicks of an animation sequence. See `Regrouping`."""
        return self._scope(claims.Regrouping(holder, clicks, named), self._step("regroup", holder), clicks)

    # Structure. A place is `after` or `before` a sibling, or `into` a parent as its last child.

    def insert(
        self,
        new: Elements,
        *,
        after: Element | None = None,
        before: Element | None = None,
        into: Element | None = None,
        text: str = "",
        copy_of: Sequence[Element] = (),
    ) -> Elements:
        """Put new elements in place. If they hold text, give it from the request, or say what they copy."""
        parent, previous = _place(after, before, into)
        step = self._step("insert", parent, beside=previous if before is None else before)
        self._insert(_each(new), parent, previous, Words(text, copy_of), step._replace(new=tuple(_each(new))))
        return new

    def add(
        self, parent: Element, child: Element, *, text: str = "", copy_of: Sequence[Element] = ()
    ) -> Element:
        """Insert an entry of a list, such as a style or a comment, where the schema wants it."""
        step = self._step("append", parent)._replace(new=(child,))
        self._insert([child], parent, order.previous(parent, xml.tag_of(child)), Words(text, copy_of), step)
        return child

    def remove(self, *elements: Element) -> None:
        for element in elements:
            step = self._step("remove", element)
            self._release(step, _links(element))
            with self._scope(claims.Removal(element), step):
                xml.remove(element)

    def move(
        self,
        moved: Element | Sequence[Element],
        *,
        after: Element | None = None,
        before: Element | None = None,
        into: Element | None = None,
    ) -> None:
        """Move elements of the document, unchanged, to another place in it."""
        elements = _each(moved)
        parent, previous = _place(after, before, into)
        while previous is not None and previous in elements:
            previous = _previous(previous)
        arrival = self._step("insert", parent, beside=previous if before is None else before)
        for element in elements:
            step = self._step("move", element)
            if step.lineage[-1] is not arrival.lineage[-1]:
                self._release(step, _links(element))
            with self._scope(claims.Move(parent, previous, element), step), xml.in_pieces(element):
                _attach(element, parent, previous)
            previous = element
        if elements:
            self._record(arrival)
            if arrival.part is not None:
                self.package.note_changed(arrival.part, elements)

    def rename(self, element: Element, tag: str) -> None:
        """Give an element another tag, as when an axis of dates becomes one of categories."""
        if element.tag != tag:
            with self._scope(claims.Renaming(element, tag), self._step("rewrite", element)):
                element.tag = tag

    def wrap(
        self, elements: Sequence[Element], wrapper: Element, *, content: Element | None = None
    ) -> Element:
        """Put a new wrapper around siblings. They go into `content`, a descendant of it, if that is given."""
        self.insert(wrapper, before=elements[0])
        self.move(elements, into=wrapper if content is None else content)
        if self.log and self.log[-1].element is (wrapper if content is None else content):
            self.log.pop()  # They arrive where they were, which the wrapper's own "insert" has said.
        return wrapper

    def unwrap(self, wrapper: Element, *, content: Element | None = None) -> list[Element]:
        """Put the children of a wrapper, or of its child `content`, in its place. Returns them."""
        content = wrapper if content is None else content
        kept, step = list(xml.children(content)), self._step("unwrap", wrapper)
        with self._scope(claims.Unwrapping(wrapper, content), step):
            for child in kept:
                wrapper.addprevious(child)
            self._release(step, _links(wrapper))
            xml.remove(wrapper)
        return kept

    @contextmanager
    def resolve(
        self, mark: Element, *, accept: bool, going: Element | None = None, into: Element | None = None
    ) -> Iterator[None]:
        """The body accepts or rejects a revision mark.

        `going` is what that removes: content, a row, a cell, or a paragraph whose content runs on `into` the next.
        """
        step = self._step("resolve", mark) if going is None else self._step("remove", going)
        is_filling = into is not None and any(child.tag != W.pPr for child in step.element)
        is_of_section = step.lineage[1].tag == W.sectPr
        self._release(step, _links(step.lineage[1] if is_of_section else step.element))
        with self._scope(claims.Resolution(mark, accept, into), step):
            yield
        if into is not None and is_filling:
            self._record(self._step("join", into))

    # Parts and relationships

    def add_part(
        self,
        pattern: str,
        content: bytes | Element,
        content_type: str,
        *,
        text: str = "",
        copy_of: Sequence[Element] = (),
    ) -> str:
        """Add a part under a free name, from a pattern such as "ppt/slides/slide{}.xml". See `insert` for text."""
        part = self.package.free_name(pattern)
        self.write_part(claims.NewPart(part, content, content_type, Words(text, copy_of)))
        return part

    def write_part(self, claim: claims.NewPart) -> None:
        self._verifier.follow(claim)
        self.parts.add(claim.part)
        self.package.write(claim.part, claim.content, claim.content_type)
        self._model.outdate_part(claim.part)

    def write_cells(self, claim: claims.WorkbookCells) -> None:
        """Replace an embedded workbook. Its cells are checked even if it has not changed."""
        self._verifier.follow(claim)
        if claim.content != self.package.read(claim.part):
            self.parts.add(claim.part)
            self.package.write(claim.part, claim.content)

    @contextmanager
    def inside(self, part: str, inner: Model | Package) -> Iterator["Steps"]:
        """Steps on the package that a part is, opened as editable. It is written back if they change it."""
        model = _Uncached(inner) if isinstance(inner, Package) else inner
        yield Steps(model, self._verifier.inside(part, model.package), None)
        if model.package.changes():
            self._verifier.follow(claims.NestedPackage(part, content := model.package.to_bytes()))
            self.parts.add(part)
            self.package.write(part, content)

    def require_absent(self, claim: claims.Absence) -> None:
        """Have the verifier scan the written file for words that must be nowhere in it."""
        self._verifier.expect(claim)

    def set_content_type(self, part: str, content_type: str) -> None:
        self._verifier.follow(claims.PartType(part, content_type))
        self.parts.add(part)
        self.package.types.cover(part, content_type)

    def remove_part(self, part: str) -> None:
        self._verifier.follow(claims.PartRemoval(part))
        self.parts.add(part)
        self.package.remove(part)
        self._model.outdate_part(part)

    def relate(self, source: str, kind: str, target: str, *, external: bool = False, id_: str = "") -> str:
        """The id of a relationship of a standard kind ("image") or a full type. An equal one is reused."""
        id_ = self.package.relate(source, kind, target, external=external, id_=id_)
        self._verifier.follow(claims.NewRelationship(source, id_, kind, target, external))
        self.relationships.add((source, id_))
        if not external:
            self._model.outdate_part(source)
        return id_

    def unrelate(self, source: str, id_: str) -> None:
        """Remove a relationship. There is no need to do so for one that only removed markup used."""
        self._verifier.follow(claims.RelationshipRemoval(source, id_))
        self.relationships.add((source, id_))
        self.unlinked.update(filter(None, [self.package.target(source, id_)]))
        self.package.unrelate(source, id_)
        self._model.outdate_part(source)

    def unrelate_all(self, source: str, kind: str) -> None:
        """Remove every relationship of a kind, such as "thumbnail"."""
        for link in self.package.relationships(source):
            if link.kind == kind:
                self.unrelate(source, link.id)

    def _insert(
        self, elements: list[Element], parent: Element, previous: Element | None, words: Words, step: Step
    ) -> None:
        with (
            self._scope(claims.Insertion(parent, previous, elements, words), step)
            if elements
            else nullcontext()
        ):
            for element in elements:
                _attach(element, parent, previous)
                previous = element

    def _step(
        self,
        kind: Kind,
        element: Element,
        beside: Element | None = None,
        hunks: tuple[Hunk, ...] = (),
        old: str = "",
        paths: tuple[str, ...] = (),
    ) -> Step:
        lineage = (element, *element.iterancestors())
        part = self.package.part_of(lineage[-1])
        return Step(kind, element, lineage, part, self._supporting, beside, hunks, old, paths)

    @contextmanager
    def _scope(self, claim: claims.TreeClaim, step: Step, watched: Sequence[Element] = ()) -> Iterator[None]:
        """`watched` are elements in which markup that uses a relationship may go."""
        if step.part is None:
            yield
        else:
            if step.kind != "divide":
                self.log.append(step)
            used = {id_ for element in watched for id_ in _links(element)}
            with self._verifier.checking(claim):
                yield
            if used:
                self._release(step, used - _links(step.element))
        self._outdate(step)

    def _record(self, step: Step) -> None:
        if step.part is not None:
            self.log.append(step)
        self._outdate(step)

    def _outdate(self, step: Step) -> None:
        versions = self._model.versions
        inner = step.element.iter(*_PARAGRAPHS) if step.kind == "rewrite" else ()
        for paragraph in (step.element, *(e for e in step.lineage[1:] if e.tag in _PARAGRAPHS), *inner):
            versions[paragraph] = versions.get(paragraph, 0) + 1
        if step.part is not None and step.kind != "divide":
            self._model.outdate(step)
            if step.kind != "remove":
                self.package.note_changed(step.part, _changed_by(step))

    def _release(self, step: Step, ids: Iterable[str]) -> None:
        if (part := step.part) is not None:
            # An id that names nothing may yet be given to a new relationship, which must stay.
            self.released.update((part, id_) for id_ in ids if self.package.relationship(part, id_))


def _changed_by(step: Step) -> Sequence[Element]:
    """The elements within which an id may have come or changed. A group's properties leave its members alone."""
    if step.kind in ("insert", "append"):
        return step.new
    tags = [parse_path(path)[0] for path in step.paths] if step.kind == "properties" else []
    if tags and all(tag.startswith("{") for tag in tags):
        return list(step.element.iterchildren(*tags))
    return [element for element in (step.element, step.other) if element is not None]


@cache
def parse_path(path: str) -> tuple[str, ...]:
    """A property path as qualified names; attributes keep their "@"."""
    return tuple(map(_qualified, re.findall(r"(?:\{[^}]*\}|[^/])+", path)))


def _qualified(name: str) -> str:
    if ":" not in name or "{" in name:
        return name
    return "@" + qualified(name[1:]) if name.startswith("@") else qualified(name)


def _each(given: Element | Sequence[Element]) -> list[Element]:
    return list(given) if isinstance(given, Sequence) else [given]


def _place(
    after: Element | None, before: Element | None, into: Element | None
) -> tuple[Element, Element | None]:
    """The parent, and the child that comes before the place."""
    if after is not None:
        return xml.parent_of(after), after
    if before is not None:
        return xml.parent_of(before), _previous(before)
    assert into is not None
    return into, next(into.iterchildren("*", reversed=True), None)


def _attach(element: Element, parent: Element, previous: Element | None) -> None:
    parent.insert(0, element) if previous is None else previous.addnext(element)


def _previous(element: Element) -> Element | None:
    return next(element.itersiblings("*", preceding=True), None)


def _links(element: Element) -> set[str]:
    return {node.get(name, "") for node, name in relationships.ids_in(element)}
