"""Compares two Word documents story by story. A body block with equal bytes is never parsed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import takewhile

from docpatch.compare import (
    matching,
    paragraphs,
    word_bookmarks,
    word_content,
    word_headers,
    word_lists,
    word_tables,
    word_ties,
)
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import Difference
from docpatch.compare.facts import Purpose, Side, differing, ids_in, markup_of
from docpatch.compare.matching import Key, Match
from docpatch.compare.word_content import text_in
from docpatch.compare.word_side import (
    CONTAINERS,
    MOVED_HERE,
    ON_PAGES,
    SERIES,
    STRUCK,
    WordSide,
    boxes,
    children,
    is_struck,
)
from docpatch.package import xml
from docpatch.package.namespaces import MC, W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.text import alignment
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking
from docpatch.word.stories import KINDS
from docpatch.word.table import grid

_BLOCK_KINDS = ("paragraph", "table", "control")
_MANY = 100
_LIKE_NO_OTHER = "\0"
_WORDS = rb"(?:<w:t>[^<]*+</w:t>|<w:tab/>|<w:br/>)++"
_DIVIDED = re.compile(
    rb"(<w:r(?: [^<>]*)?>(?:<w:rPr/>|<w:rPr>.*?</w:rPr>)?+)(%s(?:</w:r>\1%s)+)" % (_WORDS, _WORDS)
)


def compare(
    old: Model | None, new: Model, back: Counterparts, purpose: Purpose
) -> tuple[list[Difference], tuple[Side, Side] | None]:
    after = WordSide(new, purpose)
    if old is None:
        blocks = after.blocks(range(len(new.package.blocks)))
        stories = [node.element for series in SERIES for node in after.model.counted(series)]
        found = [after.lone("added", element) for element in (*blocks, *stories) if element.tag != W.sectPr]
        return [change for change in found if change], None
    before = WordSide(old, purpose)
    return _Comparison(before, after, back).changes(), (before, after)


class _Comparison:
    def __init__(self, old: WordSide, new: WordSide, back: Counterparts) -> None:
        self._old, self._new, self._back = old, new, back
        back.parts[new.package.main] = old.package.main
        self._unpaired: set[str] = set()
        """The ids of the notes and comments that only one version has."""
        self._relinked: dict[str, set[str]] = {}
        self._replaced_rows: set[Element] = set()
        self._undivided = cache(_undivided)
        self._columns: dict[Element, list[Match]] = {}
        """For each new row of a table whose columns came or went, how its cells are paired."""

    def changes(self) -> list[Difference]:
        lists = list(word_lists.compare(self._old, self._new, self._back))
        stories = [pair for series in SERIES for pair in self._pair_stories(series)]
        found = [*self._body(), *(change for pair in stories for change in self._pair(*pair))]
        return [*self._with_tracked_moves(found), *lists]

    def _with_tracked_moves(self, found: list[Difference]) -> Iterator[Difference]:
        """A paragraph that was struck out as moved, and its copy elsewhere, are told as one move."""
        left: dict[str, list[Difference]] = {}
        for change in found:
            if change.change == "tracked" and not change.after and _mover(change.new, W.moveFrom) is not None:
                left.setdefault(change.before, []).append(change)
        replaced: dict[Difference, list[Difference]] = {}
        for change in found if left else ():
            if change.change == "added" and (new := change.new) and (by := _mover(new, W.moveTo)) is not None:
                after = word_content.read(self._new, new.part, new.element, as_moved=True)
                if left.get(after.original) and (old := (source := left[after.original].pop(0)).old):
                    before = word_content.read(self._old, old.part, old.element)
                    moved = Difference("moved", old, new, before.text, after.text, f"tracked by {by}")
                    told = [moved, *paragraphs.compare(old, new, before, after)]
                    replaced[source] = [source._replace(is_upkeep=True).tied(new)]
                    replaced[change] = [each._replace(aspect="").tied(new) for each in told]
                    replaced[change].append(change._replace(is_upkeep=True).tied(new))
        return (own for change in found for own in replaced.get(change, [change]))

    def _pair_stories(self, series: str) -> list[tuple[Element | None, Element | None]]:
        """Pairs them, and gives each pair one name, by which references to them are compared."""
        sides = self._old, self._new
        if series in ON_PAGES:
            olds, news, matches = self._pair_headers(series)
        else:
            olds, news = (side.model.counted(series) for side in sides)
            matches = self._pair_notes(series, olds, news)
        pairs = []
        for i, j, _ in matches:
            nodes = (None if i is None else olds[i], None if j is None else news[j])
            for side, node in zip(sides, nodes, strict=True):
                if node and series in ON_PAGES:
                    side.names[node.part] = f"old {series}{i}" if j is None else f"{series}{j + 1}"
                elif node and j is not None and i is not None:
                    side.labels[series, node.element.get(W.id, "")] = str(j + 1)
                elif node:
                    self._unpaired.add(node.element.get(W.id, ""))
            if nodes[0] and nodes[1]:
                self._back.parts[nodes[1].part] = nodes[0].part
            pairs.append((nodes[0] and nodes[0].element, nodes[1] and nodes[1].element))
        parts = [side.package.related(side.package.main, f"{series}s") for side in sides]
        for side, own in zip(sides, parts, strict=True):
            side.names.update(dict.fromkeys(own, f"{series}s"))
        for was, part in zip(*parts, strict=False):
            # As a pair that was compared in detail, so that no note is taken for the one in its place.
            self._back.elements[self._new.package.xml(part)] = self._old.package.xml(was)
        return pairs

    def _pair_notes(self, series: str, olds: list[Node], news: list[Node]) -> list[Match]:
        """Notes or comments that read alike, such as "Ibid.", are told apart by the paragraphs that refer to them."""
        keys = [
            [Key(n.element.get(W.author, ""), text_in(n.element)) for n in nodes] for nodes in (olds, news)
        ]
        if keys[0] != keys[1] and any(len(set(own)) < len(own) for own in keys):
            for side, nodes, own in ((self._old, olds, keys[0]), (self._new, news, keys[1])):
                references = side.package.body.find(W(f"{series}Reference"))
                hosts = {each.get(W.id): xml.ancestor(each, W.p) for each in references}
                for index, node in enumerate(nodes):
                    if (host := hosts.get(node.element.get(W.id))) is not None:
                        own[index] = own[index]._replace(
                            rest=(reader.text_of(host), node.element.get(W.date))
                        )
        keys[1] = [
            key._replace(kind=_LIKE_NO_OTHER) if node.element in self._back.apart else key
            for key, node in zip(keys[1], news, strict=True)
        ]
        return list(matching.align(*keys))

    def _pair_headers(self, kind: str) -> tuple[list[Node], list[Node], list[Match]]:
        if self._new.purpose == "redline":
            olds, news, found = word_headers.by_section(kind, self._old, self._new, self._blocks)
        else:
            olds, news, found = word_headers.by_likeness(kind, self._old, self._new)
        gone = sorted(set(range(len(olds))) - set(found.values()))
        return (
            olds,
            news,
            [*(Match(found.get(j), j) for j in range(len(news))), *(Match(i, None) for i in gone)],
        )

    @cached_property
    def _blocks(self) -> list[Match]:
        olds, news = self._old.package.blocks, self._new.package.blocks
        if self._new.purpose == "proof" and len(olds) == len(news):
            # A redline that is right reads the same block for block, so only those with other bytes need a key.
            numbers = [n for n in range(len(news)) if not self._are_alike(olds.block(n), news.block(n))]
            keys = (list(map(side.key, side.blocks(numbers))) for side in (self._old, self._new))
            if not any(map(news.is_long, numbers)) and next(keys) == next(keys):
                return [Match(n, n) for n in range(len(news))]
        held = (side.field_paragraphs() for side in (self._old, self._new))
        return self._aligned(self._old.body_keys(), self._new.body_keys(), held, is_end=True)

    def _aligned(
        self, olds: list[Key], news: list[Key], held: Iterable[dict[int, Element]], *, is_end: bool
    ) -> list[Match]:
        """A paragraph that is newly struck out is still the old one, as is one whose move was settled.

        `held` gives, for each version, at least the paragraphs that hold a field's marker.
        """
        in_old, in_new = set(olds), set(news)
        olds = [
            key._replace(rest=()) if key.rest == MOVED_HERE and key not in in_new else key for key in olds
        ]
        news = [
            key._replace(kind="paragraph") if key.kind == STRUCK and key not in in_old else key
            for key in news
        ]
        if self._new.purpose != "redline":
            return list(matching.align(olds, news))
        matches = list(matching.align(*_with_field_ends((olds, news), held)))
        return _sharing_last_mark(matches, olds, news) if is_end else matches

    def _body(self) -> Iterator[Difference]:
        old, new = self._old, self._new
        shells = (side.facts(side.package.body.root, side.package.main, (W.body,)) for side in (old, new))
        yield from differing(
            "background", old.model.body.node, new.model.body.node, *shells, aspect="background"
        )
        main, olds, news = new.package.main, old.package.blocks, new.package.blocks
        if self._is_same(olds.data, news.data, main):
            self._back.blocks = {number: number for number in range(len(news))}
            return

        def is_same(i: int | None, j: int | None) -> bool:
            return i is not None and j is not None and self._is_same(olds.block(i), news.block(j), main)

        every = self._blocks
        self._back.blocks = {j: i for i, j, _ in every if i is not None and j is not None}
        matches = [match for match in every if match.moved or not is_same(match.old, match.new)]
        old.blocks(sorted(match.old for match in matches if match.old is not None))
        new.blocks([match.new for match in matches if match.new is not None])
        matches = self._by_bookmarks(matches, old.package.body.block, new.package.body.block)
        for i, j, _ in matches:
            if j is not None:
                self._back.blocks.pop(j, None)
                if i is not None:
                    self._back.blocks[j] = i
        yield from self._matched(matches, old.package.body.block, new.package.body.block)

    def _by_bookmarks(self, matches: list[Match], *blocks: Callable[[int], Element]) -> list[Match]:
        is_redline = self._new.purpose == "redline"
        return word_bookmarks.followed(matches, (self._old, self._new), blocks) if is_redline else matches

    def _are_alike(self, old: bytes, new: bytes) -> bool:
        """Whether they are equal. A proof also passes over the division of runs, which settling a redline leaves."""
        return old == new or (self._new.purpose == "proof" and self._undivided(old) == self._undivided(new))

    def _is_same(self, old: bytes, new: bytes, part: str) -> bool:
        """Whether two pieces of markup are alike, and each id in them leads to the same thing."""
        if not self._are_alike(old, new) or (self._is_relisted and b"numId" in new):
            return False
        if part not in self._relinked:
            was = self._back.parts.get(part) or part
            self._relinked[part] = {
                link.id
                for link in self._old.package.relationships(was)
                if self._old.link_stamp(link)
                != self._new.link_stamp(self._new.package.relationship(part, link.id))
            }
        changed = self._relinked[part], self._renumbered
        return not any(changed) or not any(id_ in own for id_ in ids_in(new) for own in changed)

    @cached_property
    def _is_relisted(self) -> bool:
        return any(kind == "list" and id_ != label for (kind, id_), label in self._old.labels.items())

    @cached_property
    def _renumbered(self) -> set[str]:
        """The ids that name another note or comment in each version."""
        olds, news = self._old.labels, self._new.labels
        keys = (key for key in olds.keys() | news.keys() if key[0] != "list")
        return self._unpaired | {key[1] for key in keys if olds.get(key) != news.get(key)}

    def _matched(
        self, matches: Iterable[Match], old_at: Callable[[int], Element], new_at: Callable[[int], Element]
    ) -> list[Difference]:
        pairs = (
            (None if i is None else old_at(i), None if j is None else new_at(j), m) for i, j, m in matches
        )
        return word_ties.of_siblings(
            [each for old, new, m in pairs for each in self._pair(old, new, moved=m)]
        )

    def _pair(self, old: Element | None, new: Element | None, *, moved: bool = False) -> Iterator[Difference]:
        if old is None or new is None:
            lone = [self._old.lone("removed", old)] if old is not None else []
            yield from filter(None, lone + ([self._new.lone("added", new)] if new is not None else []))
            return
        if self._new.purpose == "redline" and not self._can_track(old, new):
            yield from (*self._pair(old, None), *self._pair(None, new))
            return
        self._back.elements[new] = old
        nodes = self._old.node(old), self._new.node(new)
        if moved and new.tag not in KINDS:
            yield Difference("moved", *nodes, text_in(old), text_in(new), aspect="place")
        if new.tag == W.p:
            yield from self._paragraphs(*nodes)
        elif new.tag in CONTAINERS:
            kind = nodes[1].kind if new.tag in (W.comment, W.sdt) else "format"
            own = differing(kind, *nodes, self._old.properties(old), self._new.properties(new))
            found = [each._replace(subjects=(old, new)) for each in own]
            is_control = new.tag == W.sdt and bool(found)
            if new.tag == W.tbl and (columns := word_tables.aligned_columns(old, new)):
                self._columns.update(dict.fromkeys(grid.rows(new), columns))
            found += self._siblings(children(old), children(new), self._columns.get(new))
            found = [each.tied(new) for each in found] if is_control else found
            if new.tag == W.tbl and self._new.purpose == "redline":
                yield from self._trackable(old, new, found)
            else:
                yield from word_ties.of_table(new, found) if new.tag == W.tbl else found
        else:
            kind, after = word_content.marker(self._new, nodes[1].part, new)
            before = word_content.marker(self._old, nodes[0].part, old)[1]
            is_section = new.tag == W.sectPr
            own = differing("section" if is_section else kind, *nodes, before, after)
            found = [
                each._replace(aspect="section" if is_section else "whole", subjects=(old, new))
                for each in own
            ]
            yield from word_ties.of_pair((self._old, self._new), old, new, found, Difference("", *nodes))

    def _can_track(self, old: Element, new: Element) -> bool:
        """Word tracks none of a control's properties, so such a control is replaced whole, as are some text boxes."""
        if new.tag == W.sdt:
            return self._old.properties(old) == self._new.properties(new)
        if new.tag == W.txbxContent:
            before, after = (
                word_content.unlike_copies(side, side.part(box), xml.ancestor(box, MC.AlternateContent))
                for side, box in ((self._old, old), (self._new, new))
            )
            return before == after
        return new not in self._replaced_rows

    def _trackable(self, old: Element, new: Element, found: list[Difference]) -> list[Difference]:
        """The differences of two tables: cell by cell if that fits one grid, else with whole rows, else whole."""
        if word_tables.fits(old, new, found, self._back):
            return word_ties.of_table(new, found)
        if word_tables.count_columns(old) == word_tables.count_columns(new):
            self._replaced_rows |= word_tables.reshaped_rows(old, new, found, self._back)
            own = [each for each in found if each.subjects == (old, new)]
            return [each.tied(new) for each in (*own, *self._siblings(children(old), children(new)))]
        return [*self._pair(old, None), *self._pair(None, new)]

    def _paragraphs(self, old: Node, new: Node) -> Iterator[Difference]:
        before = word_content.read(self._old, old.part, old.element)
        found = list(
            paragraphs.compare(old, new, before, word_content.read(self._new, new.part, new.element))
        )
        content = (new.element, "content")
        values = [each._replace(subjects=(old.element, new.element)) for each in self._form_values(old, new)]
        blank = Difference("markup", old, new)
        yield from word_ties.of_pair((self._old, self._new), old.element, new.element, found + values, blank)
        inner = list(self._siblings(boxes(old.element), boxes(new.element)))
        if any(each.change == "text box" for each in found):  # The box is then carried whole.
            inner = [each.tied(content) for each in inner]
        yield from inner

    def _form_values(self, old: Node, new: Node) -> Iterator[Difference]:
        """The legacy checkboxes and lists of a paragraph, whose values are not among its text."""
        for before, after in zip(_form_fields(old), _form_fields(new), strict=False):
            values = (self._old.model.text(before),), (self._new.model.text(after),)
            yield from differing("control", before, after, *values, aspect="content")

    def _siblings(
        self, olds: list[Element], news: list[Element], columns: list[Match] | None = None
    ) -> list[Difference]:
        """Those with equal bytes are not read, so that the cost of a long table follows its changes."""
        before, after = _markups(olds), _markups(news)
        part = self._new.part(news[0]) if news else ""

        def differs(match: Match) -> bool:
            i, j, is_moved = match
            if i is None or j is None or is_moved or not self._is_same(before[i], after[j], part):
                return True
            if self._replaced_rows and not self._replaced_rows.isdisjoint(news[j].iter(W.tr)):
                return True
            self._back.elements[news[j]] = olds[i]
            self._back.identical.update((olds[i], news[j]))
            return False

        if self._correspond(olds, news):
            numbers = (n for n in range(len(olds)) if differs(Match(n, n)))
            return [change for n in numbers for change in self._pair(olds[n], news[n])]
        if columns and all(own.tag == W.tc and not is_struck(own) for own in (*olds, *news)):
            matches = columns
        else:
            matches = self._align_between(olds, news, *alignment.common_ends(before, after))
        changed = self._by_bookmarks(list(filter(differs, matches)), olds.__getitem__, news.__getitem__)
        found = self._matched(changed, olds.__getitem__, news.__getitem__)
        if any(i is not None and j is not None and news[j].tag in (W.p, W.tr, W.tc) for i, j, _ in matches):
            return found
        return [each.tied(*news[:1]) for each in found]  # Taken singly, they could leave their holder empty.

    def _align_between(self, olds: list[Element], news: list[Element], head: int, tail: int) -> list[Match]:
        """So many at the start and at the end are known to be the same."""
        middles = olds[head : len(olds) - tail], news[head : len(news) - tail]
        keys = list(map(self._old.key, middles[0])), list(map(self._new.key, middles[1]))
        inner = self._aligned(*keys, (dict(enumerate(own)) for own in middles), is_end=not tail)
        return [
            *(Match(n, n) for n in range(head)),
            *(
                Match(None if i is None else head + i, None if j is None else head + j, m)
                for i, j, m in inner
            ),
            *(Match(len(olds) + n, len(news) + n) for n in range(-tail, 0)),
        ]

    def _correspond(self, olds: list[Element], news: list[Element]) -> bool:
        """A cell's only paragraph, and the cells of rows of one length, are paired by their place."""
        if len(olds) != len(news) or (len(olds) > 1 and olds[0].tag != W.tc):
            return False
        is_alike = [old.tag for old in olds] == [new.tag for new in news]
        return is_alike and not (self._new.purpose == "redline" and any(map(is_struck, olds)))


def _undivided(markup: bytes) -> bytes:
    """With one run for neighbours that hold only text, tabs and breaks, and whose markup is otherwise the same."""
    plain = markup.replace(b'<w:t xml:space="preserve">', b"<w:t>")
    joined = _DIVIDED.sub(lambda runs: runs[1] + runs[2].replace(b"</w:r>" + runs[1], b""), plain)
    return joined.replace(b"</w:t><w:t>", b"")


def _markups(siblings: list[Element]) -> list[bytes]:
    """Many rows or paragraphs are cut from their parent's markup, which is several times quicker than one by one."""
    if (
        len(siblings) > _MANY
        and all(map(len, siblings))
        and len({(own.prefix, own.tag) for own in siblings}) == 1
    ):
        end = f"</{siblings[0].prefix}:{local_name(xml.tag_of(siblings[0]))}>".encode()
        if len(cut := markup_of(xml.parent_of(siblings[0])).split(end)[:-1]) == len(siblings):
            return cut
    return list(map(markup_of, siblings))


def _with_field_ends(keys: Sequence[list[Key]], held: Iterable[dict[int, Element]]) -> Sequence[list[Key]]:
    """The paragraphs that open or close a longer field pair only with their like, so that its markers stay.

    A redline cannot track one end of a field alone, as when a table of contents gains a first entry.
    """
    ends = [
        {
            n: step
            for n, e in side.items()
            if own[n].kind == "paragraph" and (step := word_ties.fields_opened(e))
        }
        for own, side in zip(keys, held, strict=True)
    ]
    if not ends[0] or list(ends[0].values()) != list(ends[1].values()):
        return keys
    return [
        [key._replace(kind=f"field end {steps[n]}") if n in steps else key for n, key in enumerate(own)]
        for own, steps in zip(keys, ends, strict=True)
    ]


def _sharing_last_mark(matches: list[Match], olds: list[Key], news: list[Key]) -> list[Match]:
    """Word never removes a story's last paragraph mark, so across a table or control the last paragraphs are paired."""
    ending = list(
        takewhile(lambda own: None in own[:2] or olds[own.old or 0].kind not in _BLOCK_KINDS, matches[::-1])
    )
    gone = [(i, olds[i].kind) for i, _, _ in ending if i is not None and olds[i].kind in _BLOCK_KINDS]
    come = [(j, news[j].kind) for _, j, _ in ending if j is not None and news[j].kind in _BLOCK_KINDS]
    if (
        not (gone and come)
        or not gone[0][1] == come[0][1] == "paragraph"
        or len({kind for _, kind in gone + come}) < 2
    ):
        return matches
    i, j = gone[0][0], come[0][0]
    return [Match(i, j) if match.new == j else match for match in matches if match.old != i]


def _form_fields(paragraph: Node) -> list[Node]:
    boxes = (xml.ancestor(own, W.fldChar) for own in reader.own(paragraph.element, W.checkBox, W.ddList))
    live = (own for own in boxes if own is not None and xml.ancestor(own, *reader.REMOVED) is None)
    return [Node("form_field", paragraph.part, marker) for marker in live]


def _mover(node: Node | None, tag: str) -> str | None:
    """Who tracked a whole paragraph as moved."""
    mark = None if node is None else tracking.mark_of(node.element, tag)
    return None if mark is None else mark.get(W.author, "")
