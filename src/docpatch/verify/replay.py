"""Repeats each step of a patch on the verifier's own copy, so that the copy is what the result must be.

An insertion, removal or move is carried out from its claim. For any other step, the edited element is compared with
its twin by the claim's rule, and only then taken over.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from lxml import etree

from docpatch.package import xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.places import OUTSIDE_BLOCKS, Place
from docpatch.package.xml import Element
from docpatch.protocol import claims
from docpatch.protocol.footprint import Entry, Footprint
from docpatch.verify import crowded_slides, new_content, rewrites
from docpatch.verify.canonical import is_same, mask_of
from docpatch.verify.copies import Copy
from docpatch.verify.difference import DifferenceError
from docpatch.verify.splices import SpliceCheck
from docpatch.verify.stream import INLINE_HOLDERS, TEXTS, Format, Stream

_OF_CONTAINERS = {W.tblPr, W.tblGrid, W.trPr, W.tcPr, W.sdtPr}


class Replay:
    """Raises `DifferenceError`, with an edited element, when a step does not do what it claims."""

    def __init__(self, edited: Package) -> None:
        self.copy = Copy(edited)
        self._splices: dict[Element, SpliceCheck] = {}
        self._lent: dict[claims.Lender, list[Format]] = {}
        self._rewriting: set[Element] = set()
        self._entries: dict[Place, Entry] = {}
        self._parts: set[str] = set()
        self._relationships: set[tuple[str, str]] = set()
        self._moved: set[Element] = set()
        self._open: dict[str, Replay] = {}
        self.nested: list[tuple[str, Replay, bytes]] = []
        """Each package in a part that was saved again: the replay of its steps, and what was written."""
        self.absences: list[claims.Absence] = []
        self.blocks_changed = False
        """Whether top-level blocks of a Word body came, went or moved."""

    def checking(self, claim: claims.TreeClaim) -> AbstractContextManager[None]:
        if self._rewriting and not self._rewriting.isdisjoint(_lineage(claim)):
            return nullcontext()  # The outer claim's rule sees this step's outcome too.
        match claim:
            case claims.Splice():
                return self._splicing(claim)
            case claims.Properties():
                return self._setting(claim)
            case claims.Regrouping():
                self._note(claim.element)
                from docpatch.verify import animations

                return animations.regrouping(claim, self.copy)
            case claims.Resolution():
                from docpatch.verify import revisions

                revisions.resolve(claim, self.copy, self._note)
            case claims.Marking() if claim.element in self._splices:
                pass  # The splice's rule covers tracking.
            case claims.Insertion():
                self._insert(claim)
            case claims.Removal():
                self._remove(claim.element)
            case claims.Move():
                self._move(claim)
            case claims.Renaming():
                self._rename(claim)
            case claims.Substitution():
                self._substitute(claim)
            case claims.AttributeRemoval():
                self._strip(claim)
            case claims.Unwrapping():
                self._unwrap(claim)
            case _:
                return self._rewriting_whole(claim)
        return nullcontext()

    def follow(self, claim: claims.PackageClaim) -> None:
        package = self.copy.package
        match claim:
            case claims.NewPart(part, bytes() as data, content_type):
                package.write(part, data, content_type)
                self.copy.unparsed.add(part)
            case claims.NewPart(part, root, content_type, words):
                assert not isinstance(root, bytes)
                new_content.check(self.copy, root, [root], words)
                package.write(part, self.copy.make_twin(root), content_type)
            case claims.WorkbookCells(part, data):
                from docpatch.verify import workbooks

                workbooks.check(claim, before := package.read(part))
                if data == before:
                    return
                package.write(part, data)
            case claims.NestedPackage(part, data):
                self.nested.append((part, self._open.pop(part), data))
                package.write(part, data)
            case claims.PartType(part, content_type):
                package.types.cover(part, content_type)
            case claims.PartRemoval(part):
                package.remove(part)
            case claims.NewRelationship(source, id_, kind, target, external):
                if package.relationship(source, id_) is None:
                    package.relate(source, kind, target, external=external, id_=id_)
            case claims.RelationshipRemoval(source, id_):
                package.unrelate(source, id_)
        if isinstance(claim, claims.NewRelationship | claims.RelationshipRemoval):
            self._relationships.add((claim.source, claim.id))
        else:
            self._parts.add(claim.part)

    def expect(self, claim: claims.Absence) -> None:
        self.absences.append(claim)

    def remember(self, lender: claims.Lender) -> None:
        if (twin := self.copy.twin(lender.paragraph)) is not None:
            self._lent[lender] = Stream([twin]).formats

    def inside(self, part: str, package: Package) -> "Replay":
        self._open[part] = Replay(package)
        return self._open[part]

    def footprint(self) -> Footprint:
        """Call it once, after the last step."""
        if self.blocks_changed:
            self._note_blocks()
        places: dict[str, list[Place]] = {}
        for place in self._entries:
            places.setdefault(place.part, []).append(place)
        return Footprint(
            list(self._entries.values()),
            sorted(self._parts),
            sorted(self._relationships),
            shapes={
                part: routes
                for part, own in places.items()
                if part not in self._parts and (routes := crowded_slides.changed_shapes(self.copy, part, own))
            },
        )

    def number_in_place(self, block: Element) -> int | None:
        """The number of a block of the copy's body, unless it is new or has moved."""
        return None if block in self._moved else self.copy.package.body.numbers.get(block)

    def _insert(self, claim: claims.Insertion) -> None:
        if splice := self._splice_around(claim.parent):
            splice.allow_added(claim.elements)
        elif (parent := self.copy.twin(claim.parent, whole=False)) is not None:
            new_content.check(self.copy, claim.parent, claim.elements, claim.words)
            self._note(claim.parent)
            for element in reversed(claim.elements):
                self.copy.attach(self.copy.make_twin(element), parent, claim.previous)

    def _remove(self, element: Element) -> None:
        if splice := self._splice_around(xml.parent_of(element)):
            splice.allow_dropped(element.iter("*"))
        elif (twin := self.copy.twin(element)) is not None:
            # Otherwise damage could hide behind the removal of what it had emptied.
            if _text_of(twin) != _text_of(element) and element.tag != UNLOADED:
                raise DifferenceError(element, "its text changed before it was removed")
            self._note(xml.parent_of(element))
            self.copy.discard(twin)

    def _move(self, claim: claims.Move) -> None:
        element = claim.element
        source, destination = map(self._splice_around, (xml.parent_of(element), claim.parent))
        twin, parent = self.copy.twin(element), self.copy.twin(claim.parent, whole=False)
        if source or destination:
            if source is not destination:
                raise DifferenceError(element, "content moved across the edge of a splice")
        elif twin is not None and parent is not None:
            self._note(xml.parent_of(element))
            self._note(claim.parent)
            self._moved.add(twin)
            with xml.in_pieces(twin):
                self.copy.attach(twin, parent, claim.previous)

    def _rename(self, claim: claims.Renaming) -> None:
        if (twin := self.copy.twin(claim.element)) is not None:
            self._note(xml.parent_of(claim.element))
            twin.tag = claim.tag

    def _substitute(self, claim: claims.Substitution) -> None:
        element, attribute, hunks = claim.element, claim.attribute, claim.hunks
        if (twin := self.copy.twin(element)) is not None:
            self._note(element)
            text = (twin.text if attribute is None else twin.get(attribute)) or ""
            for start, end, new, *_ in reversed(hunks):
                text = text[:start] + new + text[end:]
            if attribute is None:
                twin.text = text
            else:
                twin.set(attribute, text)

    def _strip(self, claim: claims.AttributeRemoval) -> None:
        if (twin := self.copy.twin(claim.element)) is not None:
            self._note(claim.element)
            etree.strip_attributes(twin, *claim.names)

    def _unwrap(self, claim: claims.Unwrapping) -> None:
        wrapper, content = claim.wrapper, claim.content
        if splice := self._splice_around(xml.parent_of(wrapper)):
            splice.allow_dropped([wrapper, *(() if content is wrapper else xml.children(wrapper))])
        elif (twin := self.copy.twin(wrapper)) is not None and (inner := self.copy.twin(content)) is not None:
            self._note(xml.parent_of(wrapper))
            for child in list(xml.children(inner)):
                twin.addprevious(child)
            new_content.require_no_text(wrapper, twin)
            self.copy.discard(twin)

    @contextmanager
    def _setting(self, claim: claims.Properties) -> Iterator[None]:
        element, mask = claim.element, mask_of(claim.paths)
        twin = self.copy.twin(element, whole=not mask.keys() <= _OF_CONTAINERS)
        yield
        if twin is not None and mask:
            rewrites.require_same_text(element, twin, mask)
            self.copy.adopt_properties(element, twin, mask)
            self._note(element, list(mask))

    @contextmanager
    def _splicing(self, claim: claims.Splice) -> Iterator[None]:
        first = claim.olds[0]
        if outer := self._splices.get(first):
            outer.include(claim)
            yield
            return
        twins = [twin for twin in map(self.copy.twin, claim.olds) if twin is not None]
        if len(twins) < len(claim.olds):
            yield
            return
        if not all(map(is_same, twins, claim.olds)):  # Taking the outcome over could hide that.
            raise DifferenceError(first, "it differs from what the steps before this one made")
        check = SpliceCheck(claim, twins, self.copy.twin, self._lent)
        self._splices.update(dict.fromkeys((*claim.olds, *claim.news), check))
        self._note(first if claim.olds == claim.news else xml.parent_of(first))
        for paragraph in claim.olds if claim.olds != claim.news else ():
            self._note(paragraph)
        try:
            yield
        finally:
            self._splices = {paragraph: own for paragraph, own in self._splices.items() if own is not check}
        if not check.retypes():
            check.finish()
            self._adopt_paragraphs(claim, twins)

    def _adopt_paragraphs(self, claim: claims.Splice, twins: Sequence[Element]) -> None:
        for new in claim.news:
            if new not in claim.olds:
                twins[0].addnext(self.copy.make_twin(new))
        for old, twin in zip(claim.olds, twins, strict=True):
            self.copy.adopt(old, twin) if old in claim.news else self.copy.discard(twin)

    @contextmanager
    def _rewriting_whole(self, claim: claims.Rewrite) -> Iterator[None]:
        element = claim.element
        twin = self.copy.twin(element)
        self._rewriting.add(element)
        try:
            yield
        finally:
            self._rewriting.remove(element)
        if twin is not None:
            if isinstance(claim, claims.Marking):
                from docpatch.verify import revisions

                revisions.check_marking(claim, twin, self.copy)
            else:
                rewrites.check(claim, twin)
            self.copy.adopt(element, twin)
            self._note(element)

    def _splice_around(self, parent: Element) -> SpliceCheck | None:
        """The open splice among whose text and markers the children of `parent` lie."""
        while self._splices and parent.tag in INLINE_HOLDERS:
            parent = xml.parent_of(parent)
        return self._splices.get(parent)

    def _note(self, holder: Element, names: Sequence[str] = ()) -> None:
        """Enter in the footprint that the named properties of an element, or else anything in it, changed."""
        if holder.tag == W.body:
            self.blocks_changed = True
        elif (place := self.copy.place(holder)) is not None:  # A new element lies within its parent's entry.
            entry = self._entry(place)
            entry.subtree |= not names
            entry.properties += [[name] for name in names if [name] not in entry.properties]

    def _note_blocks(self) -> None:
        package = self.copy.package
        body = self.copy.edited.places[self.copy.edited.body.element]
        assert body.block == OUTSIDE_BLOCKS
        previous, missing = None, set(range(len(package.blocks)))
        for block in xml.children(package.body.element):
            if (number := self.number_in_place(block)) is not None:
                missing.remove(previous := number)
            elif previous is None:
                self._entry(body).first += 1
            else:
                self._entry(Place(package.main, previous, 0)).after += 1
        for number in sorted(missing):
            self._entry(Place(package.main, number, 0)).removed = True

    def _entry(self, place: Place) -> Entry:
        if place not in self._entries:
            self._entries[place] = Entry(*place)
        return self._entries[place]


def _lineage(claim: claims.TreeClaim) -> tuple[Element, ...]:
    """The element that a step works in, and its ancestors."""
    match claim:
        case claims.Splice():
            element = claim.olds[0]
        case claims.Insertion(parent=element) | claims.Move(parent=element):
            pass
        case claims.Unwrapping(wrapper=element) | claims.Resolution(mark=element):
            pass
        case _:
            element = claim.element
    return (element, *element.iterancestors())


def _text_of(element: Element) -> str:
    return "".join(leaf.text or "" for leaf in element.iter(*TEXTS))
