"""Compares two decks: slides by their identity, and shapes by their ids."""

import re
from collections.abc import Hashable, Iterator
from operator import itemgetter

from docpatch.compare import deck_ties, matching, paragraphs
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.deck_ties import PAGES
from docpatch.compare.difference import Aspect, Difference
from docpatch.compare.facts import Facts, Purpose, Side, differing, ids_in, markup_of
from docpatch.compare.matching import Key
from docpatch.compare.paragraphs import Content
from docpatch.drawing import reader
from docpatch.drawing.reader import text_of
from docpatch.package import xml
from docpatch.package.namespaces import MC, P14, A, P
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.comments import comment_threads
from docpatch.slides.model import SlidesModel
from docpatch.slides.motion import animations
from docpatch.slides.objects import shapes
from docpatch.text.stream import Edge, Marker, Piece, formatting

MEMBERS = (*shapes.TAGS, MC.AlternateContent)
_LISTS = (P.sldIdLst, P.sldLayoutIdLst, P.sldMasterIdLst)
_APART = (*_LISTS, P.notesMasterIdLst, P14.sectionLst)
_ASPECTS: dict[str, Aspect] = {
    "geometry": "geometry", "animation": "animation", "transition": "transition", "background": "background",
    "layout": "layout", "group": "place",
}  # fmt: skip
_OF_A_PAGE = ("notesSlide", "comments")
_FIRST_ID = 256
_MERE_WRAPPER = re.compile(r"commentRel|^\w+/AlternateContent(/Choice|/Fallback)?( |$)")


def compare(
    old: Model | None, new: Model, back: Counterparts, purpose: Purpose
) -> tuple[list[Difference], tuple[Side, Side] | None]:
    after = _Deck(new, purpose)
    if old is None:
        return [after.lone("added", slide) for slide in after.model.slides()], None
    before = _Deck(old, purpose)
    return deck_ties.tied(before, after, list(_Comparison(before, after, back).changes())), (before, after)


class _Deck(Side):
    model: SlidesModel

    def lone(self, change: str, node: Node) -> Difference:
        """The change for something that only this version has."""
        inner = self.model.shapes(node) if node.kind in PAGES or node.element.tag == P.grpSp else [node]
        kinds = [shapes.kind(each.element) for each in inner if each.kind == "shape"]
        holds = [kind for kind in kinds if kind not in ("placeholder", "text_box") or node.kind == "shape"]
        for link in node.element.iter(A.hlinkClick):
            holds += [f"link: {line.partition(' ')[2]}" for line in self.facts(link, node.part)[:1]]
        holds += ["hidden"] * (node.element.get("show") in ("0", "false"))
        if node.kind == "comment":
            holds = [f"by {comment_threads.author(self.model, node)}"]
        text, said = self.model.text(node), "; ".join(dict.fromkeys(holds))
        if change == "added":
            return Difference(change, None, node, "", text, said, aspect="whole")
        return Difference(change, node, None, text, "", said, aspect="whole")

    def content(self, paragraph: Node) -> Content:
        stream, part = reader.read(paragraph.element, newline="\n"), paragraph.part
        content = Content(self.facts(stream.mark.properties, part))
        for item in stream.items:
            match item:
                case Piece():
                    content.add(item.text, self.facts(formatting(item.run), part))
                case Edge(is_opening=True):
                    content.mark("field", (f"field {item.element.get('type')}",))
                case Marker(run=None):
                    content.mark("equation", self.facts(item.element, part))
        if not content.text:  # The mark's size is then the height of the line.
            content.properties += self.facts(stream.mark.formatting, part)
        return content

    def stamps(self, page: str) -> list[str]:
        """Of a page, its notes and its comments."""
        inner = self.package.related(page, *_OF_A_PAGE)
        return [self.stamp(part) for part in (page, *inner)]

    def page_facts(self, page: Node) -> dict[str, Facts]:
        """What a page holds besides shapes, by subject."""
        facts = self.facts(page.element, page.part, (P.spTree, *_LISTS))
        found: dict[str, Facts] = {"animation": (), "transition": (), "background": (), page.kind: ()}
        for subject, step in (("animation", "/timing"), ("transition", "/transition"), ("background", "/bg")):
            found[subject] = tuple(line for line in facts if step in line.partition(" ")[0])
        named = {line for lines in found.values() for line in lines}
        found[page.kind] = tuple(
            line for line in facts if line not in named and not _MERE_WRAPPER.search(line)
        )
        owners = self.package.related(
            page.part, {"slide": "slideLayout", "layout": "slideMaster"}.get(page.kind, "")
        )
        found["layout"] = found.get("layout", ()) + tuple(
            f"follows {self.names.get(part)}" for part in owners
        )
        return found

    def threads(self, slide: Node) -> dict[Node, list[Node]]:
        """Each first comment, with its replies."""
        nodes = {node.element: node for node in comment_threads.nodes(self.model, slide)}
        roots = map(self.package.xml, self.package.related(slide.part, "comments"))
        found = (members for root in roots for members in comment_threads.threads(root).values())
        return {nodes[first]: [nodes[own] for own in replies] for first, *replies in found}

    def comment_facts(self, comment: Node) -> Facts:
        """Without its text and replies, and without the ids that a merge may have to renew."""
        bare = xml.clone(comment.element)
        for own in (bare, *bare.iter(comment_threads.P15.parentCm)):
            xml.set_attributes(own, dict.fromkeys(comment_threads.IDS))
        return self.facts(bare, comment.part, comment_threads.INSIDE)

    def effects(self, page: Node) -> Facts:
        return tuple(animations.described(self.model, node) for node in animations.nodes(self.model, page))

    def shape_facts(self, shape: Node) -> dict[str, Facts]:
        element, part = shape.element, shape.part
        frame = next((e for path in ("{*}xfrm", "*/{*}xfrm") for e in element.iterfind(path)), None)
        skip = (
            A.p,
            A.tr,
            *(MEMBERS if element.tag == P.grpSp else ()),
            *([] if frame is None else [frame.tag]),
        )
        own = self.facts(element, part, tuple(map(str, skip)))
        if (second := shapes.second_form(element)) is not None:
            own += self.facts(second, part, tuple(map(str, skip)))
        links = tuple(line for line in own if "/hlink" in line.partition(" ")[0])
        shown = tuple(line for line in own if "/blip/" in line or "/graphicData/" in line)
        kind, apart = shapes.kind(element), {*links, *shown}
        group = xml.ancestor(element, P.grpSp)
        return {
            "geometry": tuple(_geometry(frame)),
            "link": links,
            kind if kind in ("chart", "table", "smartart", "ole") else "picture": shown,
            "format": tuple(line for line in own if line not in apart),
            "group": () if group is None else (f"in {shapes.properties(group).get('name')}",),
        }


class _Comparison:
    def __init__(self, old: _Deck, new: _Deck, back: Counterparts) -> None:
        self._old, self._new, self._back = old, new, back
        back.parts[new.package.main] = old.package.main

    def changes(self) -> Iterator[Difference]:
        old, new = self._old, self._new
        counterparts = {kind: self._pair_pages(kind) for kind in reversed(PAGES)}
        for kind, found in reversed(counterparts.items()):
            olds, news = old.model.parts(kind), new.model.parts(kind)
            kept = set(found.values())
            yield from (old.lone("removed", old.model.page(p)) for i, p in enumerate(olds) if i not in kept)
            moved = {j for _, j, has_moved in matching.in_order(found) if has_moved}
            for j, part in enumerate(news):
                if j not in found:
                    yield new.lone("added", new.model.page(part))
                    continue
                if j in moved:
                    pages = old.model.page(olds[found[j]]), new.model.page(part)
                    yield Difference(
                        "moved", *pages, old.model.text(pages[0]), new.model.text(pages[1]), aspect="place"
                    )
                yield from self._page(olds[found[j]], part)
        facts = (side.facts(side.model.presentation, side.package.main, _APART) for side in (old, new))
        found_in_deck = [*differing("deck", None, None, *facts), *self._sections(counterparts["slide"])]
        yield from (each._replace(part=new.package.main) for each in found_in_deck)

    def _sections(self, counterparts: dict[int, int]) -> Iterator[Difference]:
        """Slides that came, went or moved say nothing about the sections that they are in."""
        stayed = [(i, j) for i, j, has_moved in matching.in_order(counterparts) if not has_moved]
        facts = []
        for index, side in enumerate((self._old, self._new)):
            parts = side.model.parts("slide")
            numbers = {side.model.identity(parts[pair[index]]): pair[1] + 1 for pair in stayed}
            sections = side.model.presentation.iter(P14.section)
            starts = (
                (
                    own.get("name"),
                    [numbers[id_] for e in own.iter(P14.sldId) if (id_ := e.get("id", "")) in numbers],
                )
                for own in sections
            )
            facts.append(
                tuple(f'section "{name}"' + (f" from s{own[0]}" if own else "") for name, own in starts)
            )
        return differing("section", None, None, facts[0], facts[1], aspect="section")

    def _pair_pages(self, kind: str) -> dict[int, int]:
        """Pairs them, and gives each pair one name, by which links to them are compared."""
        olds, news = ([(side, part) for part in side.model.parts(kind)] for side in (self._old, self._new))

        def owner(page: tuple[_Deck, str]) -> Hashable:
            """A layout is paired only within a pair of masters."""
            return tuple(map(page[0].names.get, page[0].package.related(page[1], "slideMaster")))

        def identity(page: tuple[_Deck, str]) -> Hashable:
            return page[0].model.identity(page[1]), owner(page)

        def wording(page: tuple[_Deck, str]) -> Hashable:
            node = page[0].model.page(page[1])
            words = xml.attribute(node.element, P.cSld, "name") or page[0].model.text(node).strip()
            return (words, owner(page)) if words else None

        # Some programs number slides afresh at every save, so that an id says nothing but the position.
        ids = [side.model.identity(part) for side, part in news]
        is_renumbered = ids == [str(_FIRST_ID + n) for n in range(len(ids))] and not any(
            self._old.package.has(part) and self._old.content_of(part) == self._new.content_of(part)
            for part in self._new.model.parts("master")
        )
        keys = (lambda page: (identity(page), wording(page)), wording) if is_renumbered else ()
        found = matching.by_keys(olds, news, *keys, identity, wording)
        for i, (side, part) in enumerate(olds):
            side.names[part] = f"old {kind}{i + 1}"
        for j, (side, part) in enumerate(news):
            side.names[part] = side.model.path(side.model.page(part)) if kind != "slide" else f"s{j + 1}"
            if j in found:
                was = self._back.parts[part] = olds[found[j]][1]
                self._old.names[was] = side.names[part]
                notes = side.package.related(part, "notesSlide"), self._old.package.related(was, "notesSlide")
                self._back.parts.update(zip(*notes, strict=False))
        for side, part in (*olds, *news):
            side.names[side.package.main] = "deck"
            for inner in _OF_A_PAGE:
                side.names.update(dict.fromkeys(side.package.related(part, inner), inner))
        return found

    def _page(self, old_part: str, new_part: str) -> Iterator[Difference]:
        old, new = self._old, self._new
        if old.stamps(old_part) == new.stamps(new_part):
            lists = new.package.related(new_part, "comments"), old.package.related(old_part, "comments")
            self._back.parts.update(zip(*lists, strict=True))
            return
        pages = old.model.page(old_part), new.model.page(new_part)
        yield from self._shapes(*pages)
        before, after = old.page_facts(pages[0]), new.page_facts(pages[1])
        # The timing's markup is shown only where the list of effects does not tell the versions apart.
        if (effects := (old.effects(pages[0]), new.effects(pages[1])))[0] != effects[1]:
            before["animation"], after["animation"] = effects
        yield from _by_subject(*pages, before, after)
        if pages[1].kind == "slide":
            yield from self._notes(old.model.notes(pages[0]), new.model.notes(pages[1]))
            yield from self._comments(*pages)

    def _notes(self, old: Node, new: Node) -> Iterator[Difference]:
        if old.element.tag == new.element.tag == P.notes:
            yield from self._shapes(old, new)
            yield from _by_subject(old, new, self._old.page_facts(old), self._new.page_facts(new))
        elif (texts := (self._old.model.text(old), self._new.model.text(new)))[0] != texts[1]:
            yield Difference("text", old, new, *texts, aspect="whole")

    def _comments(self, old_slide: Node, new_slide: Node) -> Iterator[Difference]:
        """Each is tied to the first comment of its thread, as the old version has it if it does."""
        olds, news = self._old.threads(old_slide), self._new.threads(new_slide)
        for before, after in self._pair_comments(list(olds), list(news)):
            first = before or after
            assert first is not None
            replies = self._pair_comments(olds[before] if before else [], news[after] if after else [])
            place = f"{old_slide.part} {list(olds).index(before) if before else ''}"
            for each in (each for pair in [(before, after), *replies] for each in self._comment(*pair)):
                slides = old_slide.element, new_slide.element
                yield each._replace(aspect="comments", subjects=slides, part=place).tied(first.element)

    def _pair_comments(self, olds: list[Node], news: list[Node]) -> list[tuple[Node | None, Node | None]]:
        """By their words and ids, then by either. Only those of one kind and author are paired."""
        keys = (
            [
                (
                    (node.element.tag, comment_threads.author(side.model, node)),
                    side.model.text(node),
                    tuple(map(node.element.get, comment_threads.IDS)),
                )
                for node in nodes
            ]
            for side, nodes in ((self._old, olds), (self._new, news))
        )
        found = matching.by_keys(next(keys), next(keys), tuple, itemgetter(0, 1), itemgetter(0, 2))
        return matching.paired(olds, news, found)

    def _comment(self, before: Node | None, after: Node | None) -> Iterator[Difference]:
        if before is None or after is None:
            yield self._lone(before, after)
            return
        self._back.elements[after.element] = before.element
        if (texts := (self._old.model.text(before), self._new.model.text(after)))[0] != texts[1]:
            yield Difference("text", before, after, *texts)
        yield from differing(
            "comment", before, after, self._old.comment_facts(before), self._new.comment_facts(after)
        )

    def _shapes(self, old_page: Node, new_page: Node) -> Iterator[Difference]:
        self._back.elements[new_page.element] = old_page.element
        olds, news = self._old.model.shapes(old_page), self._new.model.shapes(new_page)

        def id_(shape: Node) -> Hashable:
            return xml.tag_of(shape.element), shapes.id_of(shape.element)

        def name(shape: Node) -> Hashable:
            return xml.tag_of(shape.element), shapes.properties(shape.element).get("name")

        def wording(shape: Node) -> Hashable:
            text = "".join(map(text_of, shape.element.iter(A.p)))
            return (xml.tag_of(shape.element), text) if text else None

        found = matching.by_keys(
            olds, news, lambda s: (id_(s), name(s)), lambda s: (name(s), wording(s)), wording, id_
        )
        kept = set(found.values())
        yield from (self._old.lone("removed", shape) for i, shape in enumerate(olds) if i not in kept)
        moved = {j for _, j, has_moved in matching.in_order(found) if has_moved}
        for j, new in enumerate(news):
            if j not in found:
                yield self._new.lone("added", new)
                continue
            old = olds[found[j]]
            self._back.elements[new.element] = old.element
            if j in moved:
                yield Difference(
                    "order",
                    old,
                    new,
                    f"{found[j] + 1} of {len(olds)}",
                    f"{j + 1} of {len(news)}",
                    aspect="place",
                )
            if self._is_same(old, new):
                self._back.identical.update((old.element, new.element))
                continue
            own = [
                *self._inside(old, new),
                *_by_subject(old, new, self._old.shape_facts(old), self._new.shape_facts(new)),
            ]
            yield from deck_ties.of_diagram(new, own) if shapes.kind(new.element) == "smartart" else own

    def _is_same(self, old: Node, new: Node) -> bool:
        """Whether a shape need not be read: it stands alone, links to nothing, and has the same bytes."""
        is_alone = all(xml.parent_of(own.element).tag == P.spTree for own in (old, new))
        if (
            not is_alone
            or new.element.tag == P.grpSp
            or (markup := markup_of(new.element)) != markup_of(old.element)
        ):
            return False
        return not ids_in(markup)

    def _inside(self, old: Node, new: Node) -> Iterator[Difference]:
        """Compares a shape's paragraphs or rows, a row's cells, or a cell's paragraphs."""
        olds, news = _children(self._old.model, old), _children(self._new.model, new)
        is_by_place = new.kind == "row" and len(olds) == len(news)
        keys = (
            [Key(node.kind, "" if is_by_place else _text(node)) for node in nodes] for nodes in (olds, news)
        )
        for i, j, moved in matching.align(*keys):
            before, after = None if i is None else olds[i], None if j is None else news[j]
            if before is None or after is None:
                yield self._lone(before, after)
                continue
            self._back.elements[after.element] = before.element
            if moved:
                yield Difference(
                    "moved",
                    before,
                    after,
                    self._old.model.text(before),
                    self._new.model.text(after),
                    aspect="place",
                )
            if after.kind == "paragraph":
                own = paragraphs.compare(before, after, self._old.content(before), self._new.content(after))
                yield from (each._replace(aspect="content") for each in own)
            else:
                yield from self._inside(before, after)
                was = self._old.facts(before.element, before.part, (A.tc, A.p))
                yield from differing(
                    "format", before, after, was, self._new.facts(after.element, after.part, (A.tc, A.p))
                )

    def _lone(self, old: Node | None, new: Node | None) -> Difference:
        if new is not None:
            return self._new.lone("added", new)
        assert old is not None
        return self._old.lone("removed", old)


def _children(model: SlidesModel, node: Node) -> list[Node]:
    if node.kind == "row":
        return [Node("cell", node.part, cell) for cell in node.element.iterchildren(A.tc)]
    if (table := shapes.table(node.element)) is not None:
        return [Node("row", node.part, row) for row in table.iterchildren(A.tr)]
    return [paragraph.node for paragraph in model.paragraphs(node)]


def _text(node: Node) -> str:
    return "\n".join(map(text_of, node.element.iter(A.p)))


def _by_subject(
    old: Node, new: Node, before: dict[str, Facts], after: dict[str, Facts]
) -> Iterator[Difference]:
    for subject in before | after:
        is_own = subject == new.kind == "layout"
        aspect = "properties" if is_own else _ASPECTS.get(subject, "properties")
        yield from differing(
            subject, old, new, before.get(subject, ()), after.get(subject, ()), aspect=aspect
        )


def _geometry(frame: Element | None) -> Iterator[str]:
    """In the protocol's units, with enough decimals to show the smallest move."""
    names = {"cx": "width", "cy": "height"}
    for element in () if frame is None else frame.iter("*"):
        prefix = "inner " if element.tag in (A.chOff, A.chExt) else ""
        for key, value in sorted(element.items()):
            if key == "rot" and value.lstrip("-").isdecimal():
                yield from [f"rotation {int(value) / 60_000:.10g}"] if int(value) else []
            elif element is not frame and value.lstrip("-").isdecimal():
                yield f"{prefix}{names.get(key, key)} {round(int(value) / EMU_PER_PIXEL, 4):.10g}"
            elif value not in ("0", "false"):
                yield f"{key} {value}"
