"""Carries differences between two decks."""

from collections.abc import Sequence
from functools import cached_property

from docpatch.compare.carry import deck_pages
from docpatch.compare.carry.carrier import Carrier, Place, VersionCopier, beside, holder_of
from docpatch.compare.carry.deck_comments import Comments
from docpatch.compare.deck import MEMBERS
from docpatch.compare.deck_ties import PAGES
from docpatch.compare.difference import Difference
from docpatch.package import xml
from docpatch.package.namespaces import MC, A, P
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.objects import shapes
from docpatch.slides.pages import embedded_fonts
from docpatch.slides.pages.importer import Importer
from docpatch.slides.pages.related_parts import Copier

_INSIDE = ("shape", "paragraph", "row", "cell")
_FRAMES = (A.xfrm, P.xfrm)
_LEADING = (P.nvGrpSpPr, P.grpSpPr, A.bodyPr, A.lstStyle, A.tblPr, A.tblGrid)
_OF_A_PAGE = {"animation": P.timing, "transition": P.transition, "background": P.bg}
_NAMING_A_SHAPE = {A.stCxn: "id", A.endCxn: "id", P.spTgt: "spid", P.bldP: "spid", P.bldGraphic: "spid"}


class DeckCarrier(Carrier):
    def carry(self, differences: Sequence[Difference]) -> None:
        self._ids: dict[tuple[str, str], str] = {}
        """Shapes of the new version that have another id in the target, by part and id."""
        self._bodies: set[Element] = set()
        pages = deck_pages.Pages(self, self._copier)
        pages.add(differences)
        inner = [each for each in differences if each.kind in _INSIDE and each.aspect]
        self._number(inner)
        done: set[object] = set()
        for each in sorted(inner, key=lambda each: (each.new is None, each.aspect != "properties")):
            if (key := (each.new_subject, each.old_subject, each.aspect)) not in done:
                done.add(key)
                self._inside(each, done)
        for body in self._bodies:
            if body.find(A.p) is None:
                self.steps.insert(xml.make(A.p), into=body)
        for each in differences:
            if each.aspect == "part":
                self.carry_part(each, self._copier)
            elif each.old and each.new and each.new.kind not in _INSIDE:
                self._page(each.aspect, each.old, each.new)
        pages.finish(differences)
        Comments(self, self._copier, self._ids).carry(differences)
        whole = (
            each.new.element for each in differences if each.new and each.aspect in ("whole", "properties")
        )
        for table in (table for element in whole for table in element.iter(A.tbl)):
            Importer(self.edit, self.source).bring_style(table)
        added = (each.node.part for each in differences if (each.change, each.kind) == ("added", "slide"))
        embedded_fonts.bring(self.edit, self.source, [self._copier.copies[part] for part in added], ())

    @cached_property
    def _copier(self) -> Copier:
        pages = (part for kind in PAGES for part in deck_pages.deck(self.ours.new).parts(kind))
        return VersionCopier(
            self.edit, self.source, {part: own for part in pages if (own := self.target_part(part))}
        )

    def copies(self, originals: Sequence[Element], part: str, place: Place) -> list[Element]:
        made = list(map(xml.clone, originals))
        destination = self.edit.package.part_of(holder_of(place)) or ""
        for copy in made:
            self._copier.relink(copy, part, destination)
            for element in copy.iter(P.cNvPr, *_NAMING_A_SHAPE) if self._ids else ():
                name = _NAMING_A_SHAPE.get(xml.tag_of(element), "id")
                element.set(name, self._ids.get((part, id_ := element.get(name, "")), id_))
        return self.steps.insert(made, copy_of=originals, **place)

    def in_parent(self, element: Element, parent: Element) -> Element | None:
        return super().in_parent(shapes.slot(element) if element.tag in shapes.TAGS else element, parent)

    def _number(self, differences: list[Difference]) -> None:
        """A shape keeps its id in the target, and a new one gets an id that is free there."""
        used: dict[str, set[int]] = {}
        for new in self.ours.back.elements:
            own = self.counterpart(new) if new.tag in shapes.TAGS else None
            if own is not None and shapes.id_of(own) != shapes.id_of(new):
                self._ids[self.source.part_of(new) or "", shapes.id_of(new)] = shapes.id_of(own)
        for node in (d.new for d in differences if d.new and d.old is None and d.new.kind == "shape"):
            if node.part not in used:
                used[node.part] = shapes.ids(self.edit.package.xml(self.target_part(node.part) or ""))
            taken, id_ = used[node.part], shapes.id_of(node.element)
            if id_.isdecimal() and int(id_) in taken:
                free = shapes.free_id(taken | shapes.ids(self.source.xml(node.part)))
                self._ids[node.part, id_] = str(free)
                taken.add(free)

    def _inside(self, each: Difference, done: set[object]) -> None:
        old, new, node = each.old, each.new, each.node
        shape = shapes.holder(node.element)
        is_of_the_slot = each.aspect in ("whole", "place") and node.kind == "shape"
        if shape is not None and shapes.slot(shape) is not shape and not is_of_the_slot:
            self._both_forms(shape if new else self.ours.forth.of(shape), done)
        elif new is None:
            self._remove(self.target(each.old_subject))
        elif old is None:
            self._add(new)
        elif each.aspect == "place":
            own = self.placed[new.element] = self._current(new.element)
            self.steps.move(shapes.slot(own) if new.kind == "shape" else own, **self._place(new))
        elif each.aspect == "content":
            self._replace(self._current(new.element), new.element, new.part)
        elif each.aspect == "geometry":
            own = self._current(new.element)
            for path in (".", P.spPr, P.grpSpPr):
                if (to := own.find(path)) is not None and (of := new.element.find(path)) is not None:
                    self.take_children(to, of, new.part, lambda e: e.tag not in _FRAMES, deep=False)
        else:
            self._properties(self._current(new.element), new)

    def _current(self, new: Element) -> Element:
        found = self.counterpart(new)
        assert found is not None
        return found

    def _properties(self, own: Element, new: Node) -> None:
        held = {"row": (A.tc,), "cell": (A.p,)}.get(new.kind, (A.p, A.tr))
        roots = (own, new.element)

        def is_held(element: Element) -> bool:
            if element.tag in _FRAMES:
                return any(holder in roots for holder in list(element.iterancestors())[:2])
            return element.tag in held or (
                element.tag in MEMBERS and own.tag == P.grpSp and element.getparent() in roots
            )

        self.take(own, new.element, new.part, is_held)
        self._bodies.update(own.iterchildren(P.txBody, A.txBody))

    def _both_forms(self, shape: Element | None, done: set[object]) -> None:
        """A shape that is stored twice is replaced whole, so that its two forms agree."""
        if shape is not None and shape not in done:
            done.add(shape)
            part = self.source.part_of(shape) or ""
            made = self._replace(shapes.slot(self._current(shape)), shapes.slot(shape), part)
            self.replaced[shape] = next(made.iter(*shapes.TAGS))

    def _replace(self, own: Element, new: Element, part: str) -> Element:
        [made] = self.copies([new], part, {"after": own})
        self.replaced[new] = made
        if new in self.placed:
            self.placed[new] = made
        self.steps.remove(own)
        return made

    def _remove(self, own: Element) -> None:
        if own.tag == A.p and own.getparent() is not None:
            self._bodies.add(xml.parent_of(own))
        self.steps.remove(shapes.slot(own) if own.tag in shapes.TAGS else own)

    def _add(self, new: Node) -> None:
        original = shapes.slot(new.element) if new.kind == "shape" else new.element
        if new.element.tag == P.grpSp and original is new.element:
            original = xml.clone(original)  # Its members are added or moved one by one.
            for member in original.findall("*"):
                if member.tag in MEMBERS:
                    xml.remove(member)
        if xml.ancestor(original, MC.AlternateContent) is None:
            [made] = self.copies([original], new.part, self._place(new))
            self.placed[new.element] = next(made.iter(xml.tag_of(new.element)))

    def _place(self, new: Node) -> Place:
        element = shapes.slot(new.element) if new.kind == "shape" else new.element
        parent = self._container(xml.parent_of(element), new.part)
        earlier = element.itersiblings("*", preceding=True)
        if new.kind == "shape":
            earlier = (next(own.iter(*shapes.TAGS), own) for own in earlier)
        return beside(self.after_landmark(earlier, parent), parent, *_LEADING)

    def _container(self, new: Element, part: str) -> Element:
        """The target's shape tree, group, text body, table or row. A text body is made if it is missing."""
        if (found := self.counterpart(new)) is not None:
            return found
        parent = self._container(xml.parent_of(new), part)
        if (found := parent.find(xml.tag_of(new))) is None:
            wanted = {xml.tag_of(new)}
            self.take_children(
                parent,
                xml.parent_of(new),
                part,
                lambda e: (
                    e.tag == A.p or (e.getparent() in (parent, new.getparent()) and e.tag not in wanted)
                ),
            )
            found = parent.find(xml.tag_of(new))
        assert found is not None
        return found

    def _page(self, aspect: str, old: Node, new: Node) -> None:
        def subject(element: Element) -> str | None:
            inner = next(element.iterfind("*/*"), element) if element.tag == MC.AlternateContent else element
            return next((name for name, tag in _OF_A_PAGE.items() if inner.tag == tag), None)

        def is_held(element: Element) -> bool:
            lists = (P.spTree, P.sldLayoutIdLst, P.extLst)
            return element.tag in lists or subject(element) is not None

        if aspect == "properties":
            self.take(self.target(old.element), new.element, new.part, is_held)
        elif aspect in _OF_A_PAGE:
            path = P.cSld if aspect == "background" else "."
            to, of = self.target(old.element).find(path), new.element.find(path)
            if to is not None and of is not None:
                self.take_children(to, of, new.part, lambda e: subject(e) != aspect, deep=False)
