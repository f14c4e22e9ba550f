"""Compares two Word documents story by story. A body block with equal bytes is never parsed."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from docpatch.compare import matching, paragraphs, word_content
from docpatch.compare.change import Change
from docpatch.compare.facts import Facts, Side, differing, ids_in
from docpatch.compare.matching import Key, Match
from docpatch.package import relationships, xml
from docpatch.package.blocks import START_TAG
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
_PROPERTIES = (W.tblPr, W.tblGrid, W.trPr, W.tblPrEx, W.tcPr, W.sdtPr, W.sdtEndPr, W.customXmlPr)
_CONTAINERS = (W.tbl, W.tr, W.tc, W.sdt, W.customXml, *KINDS)
_SERIES = ("header", "footer", "footnote", "endnote", "comment")
_TRACKED_MARK = rb"[<:](?:del|moveFrom|moveTo)\s[^<>]*/>"
_STRUCK, _MOVED_HERE = "struck paragraph", "moved here"
_Placed = tuple[Match, tuple[int | None, int | None]]


def compare(old: Model | None, new: Model) -> tuple[list[Change], tuple[Side, Side] | None]:
    after = _Document(new)
    if old is None:
        blocks = after.blocks(range(len(new.package.blocks)))
        stories = [node.element for series in _SERIES for node in after.model.counted(series)]
        found = [after.lone("added", element) for element in (*blocks, *stories) if element.tag != W.sectPr]
        return [change for change in found if change], None
    before = _Document(old)
    return _Comparison(before, after).changes(), (before, after)


class _Document(Side):
    model: WordModel

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.threads = Threads(self.package)
        self.names[self.package.main] = "body"
        # Word marks the place of the last edit with a bookmark.
        for tag in re.findall(rb"<[^<>]*_GoBack[^<>]*>", self._return_point()):
            self.labels.update((("return point", id_), "") for id_ in ids_in(tag))

    def _return_point(self) -> bytes:
        data = self.package.blocks.data
        at = data.find(b'"_GoBack"')
        return data[max(0, at - 200) : at + 200] if at >= 0 else b""

    def style_name(self, id_: str) -> str:
        styles = self.model.styles
        return styles.name(id_ or styles.default_id) or "Normal"

    def blocks(self, numbers: Sequence[int]) -> list[Element]:
        self.package.body.load(numbers)
        return [self.package.body.block(number) for number in numbers]

    def body_keys(self) -> list[Key]:
        index, keys = self.package.blocks, []
        for number, texts in enumerate(Skim.of(self.package.body).texts):
            tag = START_TAG.match(index.data, index.starts[number])
            name = tag[1].rpartition(b":")[2].decode() if tag else ""
            text = "\n".join(texts)
            shows = () if text or name != "p" else self.links(self.package.main, ids_in(index.block(number)))
            keys.append(Key(_BLOCKS.get(name, name), text, shows))
        tracked = [
            n for n in self.package.body.numbers_matching(_TRACKED_MARK) if keys[n].kind == "paragraph"
        ]
        for number, block in zip(tracked, self.blocks(tracked), strict=True):
            keys[number] = self.key(block)
        return keys

    def links(self, part: str, ids: list[str]) -> tuple[str, ...]:
        return tuple(filter(None, (self.link_stamp(self.package.relationship(part, id_)) for id_ in ids)))

    def key(self, element: Element) -> Key:
        name, text = local_name(xml.tag_of(element)), _text(element)
        if name == "p" and not text and reader.is_mark_deleted(element):
            return Key(_STRUCK, word_content.read(self, self.part(element), element).original, ())
        if name == "p" and tracking.mark_of(element, W.moveTo) is not None:
            return Key("paragraph", text, _MOVED_HERE)
        ids = [] if text else [owner.get(key, "") for owner, key in relationships.ids_in(element)]
        return Key(_BLOCKS.get(name, name), text, self.links(self.part(element), ids) if ids else ())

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
            line
            for child in container.iterchildren(*_PROPERTIES)
            for line in self.facts(child, part, (W.id,))
        )

    def lone(self, change: str, element: Element) -> Change | None:
        """The change for something that only this version has."""
        part = self.part(element)
        if element.tag in (W.p, *_CONTAINERS):
            contents = [word_content.read(self, part, p) for p in reader.paragraphs_in(element)]
            holds = [thing for content in contents for thing in content.holds() if thing != "markup"]
            holds += [f"text box: {_text(box)}" for box in _boxes(element)]
            holds += [f"by {author}" for author in [element.get(W.author)] if author]
            text, node = _text(element), self.node(element)
            if change == "added":
                return Change(change, None, node, "", text, "; ".join(dict.fromkeys(holds)))
            return Change(change, node, None, text, "", "; ".join(dict.fromkeys(holds)))
        kind, facts = word_content.marker(self, part, element)
        kind, node = "section" if element.tag == W.sectPr else kind, self.node(element)
        sides = (None, node, (), facts) if change == "added" else (node, None, facts, ())
        return next(differing(kind, *sides), None)


class _Comparison:
    def __init__(self, old: _Document, new: _Document) -> None:
        self._old, self._new = old, new

    def changes(self) -> list[Change]:
        stories = [pair for series in _SERIES for pair in self._pair_stories(series)]
        found = [*self._body(), *(change for pair in stories for change in self._pair(*pair))]
        return list(self._with_tracked_moves(found))

    def _with_tracked_moves(self, found: list[Change]) -> Iterator[Change]:
        """A paragraph that was struck out as moved, and its copy elsewhere, make one change."""
        left: dict[str, list[Change]] = {}
        for change in found:
            if change.change == "tracked" and not change.after and _mover(change.new, W.moveFrom) is not None:
                left.setdefault(change.before, []).append(change)
        replaced: dict[Change, list[Change]] = {}
        for change in found if left else ():
            if change.change == "added" and (new := change.new) and (by := _mover(new, W.moveTo)) is not None:
                after = word_content.read(self._new, new.part, new.element, as_moved=True)
                if left.get(after.original) and (old := (source := left[after.original].pop(0)).old):
                    before = word_content.read(self._old, old.part, old.element)
                    moved = Change("moved", old, new, before.text, after.text, f"tracked by {by}")
                    replaced[source], replaced[change] = (
                        [],
                        [moved, *paragraphs.compare(old, new, before, after)],
                    )
        return (own for change in found for own in replaced.get(change, [change]))

    def _pair_stories(self, series: str) -> list[tuple[Element | None, Element | None]]:
        """Pairs them, and gives each pair one name, by which references to them are compared."""
        sides = self._old, self._new
        olds, news = (side.model.counted(series) for side in sides)
        if series in ("header", "footer"):
            found = matching.by_keys(
                olds, news, lambda n: (n.part, _text(n.element)), lambda n: _text(n.element), lambda n: n.part
            )
            matches = [Match(found.get(j), j) for j in range(len(news))]
            matches += [Match(i, None) for i in range(len(olds)) if i not in found.values()]
        else:
            keys = (
                [Key(n.element.get(W.author, ""), _text(n.element)) for n in nodes] for nodes in (olds, news)
            )
            matches = list(matching.align(*keys))
        pairs = []
        for i, j, _ in matches:
            nodes = (None if i is None else olds[i], None if j is None else news[j])
            for side, node in zip(sides, nodes, strict=True):
                if node and series in ("header", "footer"):
                    side.names[node.part] = f"old {series}{i}" if j is None else f"{series}{j + 1}"
                elif node:
                    side.names[node.part] = f"{series}s"
                    if j is not None and i is not None:
                        side.labels[series, node.element.get(W.id, "")] = str(j + 1)
            pairs.append((nodes[0] and nodes[0].element, nodes[1] and nodes[1].element))
        for side in sides if series not in ("header", "footer") else ():
            side.names.update(
                dict.fromkeys(side.package.related(side.package.main, f"{series}s"), f"{series}s")
            )
        return pairs

    def _body(self) -> Iterator[Change]:
        old, new = self._old, self._new
        main = old.package.main, new.package.main
        shells = (side.facts(side.package.body.root, side.package.main, (W.body,)) for side in (old, new))
        yield from differing("background", old.model.body.node, new.model.body.node, *shells)
        relinked = {
            link.id
            for link in old.package.relationships(main[0])
            if old.link_stamp(link) != new.link_stamp(new.package.relationship(main[1], link.id))
        }
        relinked.update(key[1] for key, label in old.labels.items() if new.labels.get(key, label) != label)
        if not relinked and old.package.blocks.data == new.package.blocks.data:
            return

        def is_same(i: int | None, j: int | None) -> bool:
            if i is None or j is None or (data := old.package.blocks.block(i)) != new.package.blocks.block(j):
                return False
            return not relinked or relinked.isdisjoint(ids_in(data))

        keys = old.body_keys()
        placed = [
            (match, around)
            for match, around in _placed(_aligned(keys, new.body_keys()), keys)
            if match.moved or not is_same(match.old, match.new)
        ]
        old.blocks(sorted({i for match, around in placed for i in (match.old, *around) if i is not None}))
        new.blocks([match.new for match, _ in placed if match.new is not None])
        yield from self._matched(placed, old.package.body.block, new.package.body.block)

    def _matched(
        self, placed: Iterable[_Placed], old_at: Callable[[int], Element], new_at: Callable[[int], Element]
    ) -> Iterator[Change]:
        for (i, j, moved), around in placed:
            changes = self._pair(
                None if i is None else old_at(i), None if j is None else new_at(j), moved=moved
            )
            before, after = (None if at is None else self._old.node(old_at(at)) for at in around)
            # Only the first change is of the block itself.
            yield from (
                c._replace(between=(before, after)) if not n and (i is None or moved) else c
                for n, c in enumerate(changes)
            )

    def _pair(self, old: Element | None, new: Element | None, *, moved: bool = False) -> Iterator[Change]:
        if old is None or new is None:
            lone = [self._old.lone("removed", old)] if old is not None else []
            yield from filter(None, lone + ([self._new.lone("added", new)] if new is not None else []))
            return
        nodes = self._old.node(old), self._new.node(new)
        if moved:
            yield Change("moved", *nodes, _text(old), _text(new))
        if new.tag == W.p:
            before = word_content.read(self._old, nodes[0].part, old)
            yield from paragraphs.compare(*nodes, before, word_content.read(self._new, nodes[1].part, new))
            yield from self._form_values(*nodes)
            yield from self._siblings(_boxes(old), _boxes(new))
        elif new.tag in _CONTAINERS:
            kind = nodes[1].kind if new.tag in (W.comment, W.sdt) else "format"
            yield from differing(kind, *nodes, self._old.properties(old), self._new.properties(new))
            yield from self._siblings(_children(old), _children(new))
        else:
            kind, after = word_content.marker(self._new, nodes[1].part, new)
            kind = "section" if new.tag == W.sectPr else kind
            yield from differing(kind, *nodes, word_content.marker(self._old, nodes[0].part, old)[1], after)

    def _form_values(self, old: Node, new: Node) -> Iterator[Change]:
        """The legacy checkboxes and lists of a paragraph, whose values are not among its text."""
        for before, after in zip(_form_fields(old), _form_fields(new), strict=False):
            yield from differing(
                "control", before, after, (self._old.model.text(before),), (self._new.model.text(after),)
            )

    def _siblings(self, olds: list[Element], news: list[Element]) -> Iterator[Change]:
        if [old.tag for old in olds] == [new.tag for new in news] and (len(olds) < 2 or olds[0].tag == W.tc):
            yield from (change for pair in zip(olds, news, strict=True) for change in self._pair(*pair))
            return
        keys = list(map(self._old.key, olds))
        matches = _aligned(keys, list(map(self._new.key, news)))
        yield from self._matched(_placed(matches, keys), olds.__getitem__, news.__getitem__)


def _aligned(olds: list[Key], news: list[Key]) -> Iterator[Match]:
    """A paragraph that is newly struck out is still the old one, as is one whose move was settled."""
    in_old, in_new = set(olds), set(news)
    return matching.align(
        [key._replace(rest=()) if key.rest == _MOVED_HERE and key not in in_new else key for key in olds],
        [
            key._replace(kind="paragraph") if key.kind == _STRUCK and key not in in_old else key
            for key in news
        ],
    )


def _form_fields(paragraph: Node) -> list[Node]:
    boxes = (xml.ancestor(own, W.fldChar) for own in reader.own(paragraph.element, W.checkBox, W.ddList))
    live = (own for own in boxes if own is not None and xml.ancestor(own, *reader.REMOVED) is None)
    return [Node("form_field", paragraph.part, marker) for marker in live]


def _mover(node: Node | None, tag: str) -> str | None:
    """Who tracked a whole paragraph as moved."""
    mark = None if node is None else tracking.mark_of(node.element, tag)
    return None if mark is None else mark.get(W.author, "")


def _placed(matches: Iterable[Match], old_keys: list[Key]) -> Iterator[_Placed]:
    """Gives each block that has come to its place the old blocks on both sides, passing over markers."""
    blocks = [
        i for i, key in enumerate(old_keys) if key.kind in ("paragraph", _STRUCK, "table", "row", "control")
    ]
    passed = 0
    for match in matches:
        if match.old is not None and not match.moved:
            passed = bisect_right(blocks, match.old)
            yield match, (None, None)
        else:
            yield (
                match,
                (blocks[passed - 1] if passed else None, blocks[passed] if passed < len(blocks) else None),
            )


def _children(container: Element) -> list[Element]:
    inner = container.find(W.sdtContent) if container.tag == W.sdt else container
    return [] if inner is None else [child for child in xml.children(inner) if child.tag not in _PROPERTIES]


def _boxes(block: Element) -> list[Element]:
    """The text boxes that a block holds itself, each once."""
    own = block if block.tag == W.txbxContent else xml.ancestor(block, W.txbxContent)
    return [
        box
        for box in block.iterdescendants(W.txbxContent)
        if xml.ancestor(box, W.txbxContent) is own and not node_lists.is_second_copy(box)
    ]


def _text(element: Element) -> str:
    return "\n".join(map(reader.text_of, reader.paragraphs_in(element)))
