"""Collects what operations say they will change, before they change it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from docpatch.package import relationships, xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import A, W, qualified
from docpatch.package.package import Package, Place
from docpatch.package.xml import Element
from docpatch.protocol.claims import ANY, Allowed, Claim
from docpatch.protocol.provenance import Hunk, Provenance

_PARAGRAPHS = (W.p, A.p)
_RUN_HOLDERS = (
    W.r,
    W.hyperlink,
    W.sdt,
    W.sdtContent,
    W.fldSimple,
    W.smartTag,
    W.ins,
    W.del_,
    W.moveFrom,
    W.moveTo,
    A.r,
    A.br,
    A.fld,
)


class Touch(NamedTuple):
    """One call on the footprint. Protection, grants and stored copies are worked out from these."""

    kind: str
    """The name of the method that was called."""
    element: Element
    """For "insert", the parent."""
    lineage: tuple[Element, ...]
    """The element and its ancestors, as they were then."""
    supporting: bool
    beside: Element | None = None
    hunks: tuple[Hunk, ...] = ()
    old: str = ""
    """The text in which the hunks count."""
    paths: tuple[str, ...] = ()
    """For "properties", which."""


class Footprint:
    """Call a method first, then make the change that it describes; the verifier refuses all else.

    Elements that an earlier operation made may be named too: they lie within that operation's claim.
    """

    def __init__(self, package: Package) -> None:
        self._package = package
        self._claims: dict[Place, Claim] = {}
        self._texts: dict[Place, Provenance] = {}
        self._moved: set[Element] = set()
        self._supporting = False
        self.parts: set[str] = set()
        self.relationships: set[tuple[str, str]] = set()
        self.touches: list[Touch] = []
        self.released: set[tuple[str, str]] = set()
        """Relationships that claimed markup used. Those that nothing uses at the end are removed."""

    @contextmanager
    def supporting(self) -> Iterator[None]:
        """Mark claims as upkeep that the real change needs: a twin, a style, an animation's entry.

        Protection and grants judge only the real change.
        """
        before, self._supporting = self._supporting, True
        try:
            yield
        finally:
            self._supporting = before

    def properties(self, element: Element, *paths: str) -> None:
        """Named properties may be set or removed: "w:pPr/w:jc", "p:spPr/a:xfrm/@rot", "@w:val", "text()".

        A path ending in an element covers all children of that name, and all that they hold.
        """
        self._touch("properties", element, paths=paths)
        for path in paths:
            self._claim_path(element, steps(path))

    def subtree(self, element: Element) -> None:
        """Anything inside the element may change. It stays in its place, and keeps its name."""
        self._touch("subtree", element)
        self._release(element)
        if (claim := self._claim(element)) is None:
            self._claim_path(element, [])
        else:
            claim.subtree = True

    def insert(self, parent: Element, after: Element | None, count: int = 1) -> None:
        """Exactly `count` new children will follow the child `after`, or come first if that is None."""
        self._touch("insert", parent, beside=after)
        self._widen_gap(parent, after, count)

    def insert_before(self, sibling: Element, count: int = 1) -> None:
        self._touch("insert", xml.parent_of(sibling), beside=sibling)
        self._widen_gap(xml.parent_of(sibling), _previous(sibling), count)

    def append(self, parent: Element, *tags: str) -> None:
        """Children with these names may be added anywhere, as styles or comments are. The others stay."""
        self._touch("append", parent)
        if (claim := self._claim(parent)) is None:
            self._claim_path(parent, [])
        else:
            claim.appended += [tag for tag in tags if tag not in claim.appended]

    def remove(self, element: Element) -> None:
        """The element will be removed with all that it holds."""
        self._touch("remove", element)
        self._release(element)
        self._take_out(element)
        if claim := self._claim(element):
            claim.removed, claim.moved = True, False
        for inner in self._moved.intersection(element.iter()) if self._moved else ():
            self._claims[self._package.places[inner]].moved = False

    def move(self, element: Element) -> None:
        """The element will stand elsewhere in its part, unchanged. Claim its new place with `insert`."""
        self._touch("move", element)
        self._take_out(element)
        if claim := self._claim(element):
            claim.removed = claim.moved = True
            self._moved.add(element)

    def text(self, paragraph: Element, old: str, hunks: Iterable[Hunk], author: str | None = None) -> None:
        """The paragraph, now reading `old`, will have exactly these replacements. Markers and looks stay."""
        hunks = tuple(hunks)
        self._touch("text", paragraph, hunks=hunks, old=old)
        if provenance := self._provenance(paragraph, old, author):
            provenance.splice(hunks)

    def looks(self, paragraph: Element, old: str, start: int, end: int, *paths: str) -> None:
        """These run properties ("w:b", "@sz", "*" for all) may change in a range. Runs may be split."""
        self._touch("looks", paragraph, hunks=(Hunk(start, end, old[start:end], start),), old=old)
        self._release(paragraph)
        if provenance := self._provenance(paragraph, old):
            provenance.restyle(start, end, tuple(steps(path)[0] for path in paths))

    def inline(self, paragraph: Element, old: str, *tags: str) -> None:
        """Markers or wrappers with these names may be added among the text. Runs may be split.

        After this, `remove` and `unwrap` may name the paragraph's own markers and wrappers.
        """
        self._touch("inline", paragraph)
        if provenance := self._provenance(paragraph, old):
            provenance.inline.update(tags)

    def unwrap(self, wrapper: Element) -> None:
        """A link, control or simple field inside a claimed paragraph will go, and its runs stay."""
        self._touch("unwrap", wrapper)
        self._release(wrapper)
        if claim := self._claim(wrapper):
            claim.unwrapped = True

    def release(self, *elements: Element) -> None:
        """Relationships that these runs use, within a claimed paragraph, may fall out of use."""
        for element in elements:
            self._release(element)

    def allowed(self) -> Allowed:
        for place, provenance in self._texts.items():
            self._claims[place].text = provenance.claim()
        # A text claim follows characters, and cannot follow them through a claim on the runs that hold them.
        for touch in self.touches:
            if _rebuilds_runs(touch):
                paragraph = next((e for e in touch.lineage if e.tag in _PARAGRAPHS), touch.element)
                if (held := self._package.places.get(paragraph)) in self._texts:
                    self._claims[held].subtree = True
        return Allowed(list(self._claims.values()), sorted(self.parts), sorted(self.relationships))

    def _touch(
        self,
        kind: str,
        element: Element,
        beside: Element | None = None,
        hunks: tuple[Hunk, ...] = (),
        old: str = "",
        paths: tuple[str, ...] = (),
    ) -> None:
        lineage = (element, *element.iterancestors())
        self.touches.append(Touch(kind, element, lineage, self._supporting, beside, hunks, old, paths))

    def _claim(self, element: Element) -> Claim | None:
        place = self._package.places.get(element)
        if place is None and element.tag == UNLOADED:
            place = Place(self._package.main, self._package.body.numbers[element], 0)
        if place is not None and place not in self._claims:
            self._claims[place] = Claim(*place)
        return None if place is None else self._claims[place]

    def _provenance(self, paragraph: Element, old: str, author: str | None = None) -> Provenance | None:
        if (claim := self._claim(paragraph)) is None or claim.subtree:
            return None
        place = self._package.places[paragraph]
        if place not in self._texts:
            self._texts[place] = Provenance(old)
        self._texts[place].author = author or self._texts[place].author
        return self._texts[place]

    def _claim_path(self, element: Element, path: list[str]) -> None:
        """Record a path on the deepest base element that it passes, so that overlapping claims agree."""
        climbed = False
        while element not in self._package.places:
            parent = element.getparent()
            if parent is None:
                return
            element, path, climbed = parent, [xml.tag_of(element), *path], True
        claim = self._claim(element)
        if claim is None or (climbed and not any(known[0] == path[0] for known in claim.properties)):
            return  # A new sibling, not a new property: its gap covers it.
        inner = element.findall(path[0]) if path[0].startswith("{") else []
        if len(path) > 1 and len(inner) == 1 and inner[0] in self._package.places:
            self._claim_path(inner[0], path[1:])
        elif path not in claim.properties:
            claim.properties.append(path)
            if path[0].startswith("@"):
                self._release(element)
            for child in inner:
                self._release(child, claim.part)

    def _widen_gap(self, parent: Element, after: Element | None, count: int) -> None:
        if parent not in self._package.places:
            self._claim_path(parent, [])
            return
        if after is not None and not self._is_in_place(after):
            after = next(filter(self._is_in_place, after.itersiblings("*", preceding=True)), None)
        if claim := self._claim(parent if after is None else after):
            if after is None:
                claim.first += count
            else:
                claim.after += count

    def _take_out(self, element: Element) -> None:
        if self._is_in_place(element):
            return
        parent = xml.parent_of(element)
        claim = self._claim(parent)
        if claim is None or (element.tag not in claim.appended and [element.tag] not in claim.properties):
            self._widen_gap(parent, _previous(element), -1)

    def _is_in_place(self, element: Element) -> bool:
        return element.tag == UNLOADED or (element in self._package.places and element not in self._moved)

    def _release(self, element: Element, part: str | None = None) -> None:
        ids = [node.get(name, "") for node, name in relationships.ids_in(element)]
        if ids and (part := part or self._package.part_of(element)):
            self.released.update((part, id_) for id_ in ids)


def _rebuilds_runs(touch: Touch) -> bool:
    tag = touch.element.tag
    if touch.kind in ("insert", "append"):
        return tag in _PARAGRAPHS or tag in _RUN_HOLDERS
    if touch.kind == "remove":
        return tag in _RUN_HOLDERS and any(leaf.text for leaf in touch.element.iter(W.t, W.delText, A.t))
    is_look = tag in (W.rPr, A.rPr) and touch.lineage[1].tag in _RUN_HOLDERS
    is_run = tag in (W.r, A.r) or (tag in _RUN_HOLDERS and touch.kind != "properties")
    return touch.kind in ("subtree", "move", "properties") and (is_run or is_look)


def steps(path: str) -> list[str]:
    """A property path as qualified names; attributes keep their "@"."""
    return [_step(step) for step in re.findall(r"(?:\{[^}]*\}|[^/])+", path)]


def _step(step: str) -> str:
    if step in (ANY, "text()") or ":" not in step or "{" in step:
        return step
    return "@" + qualified(step[1:]) if step.startswith("@") else qualified(step)


def _previous(element: Element) -> Element | None:
    return next(element.itersiblings("*", preceding=True), None)
