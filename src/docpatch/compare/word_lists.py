"""Pairs the lists of two Word documents, whose ids say nothing, and compares their definitions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from docpatch.compare import matching
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import Difference
from docpatch.compare.facts import Facts, Side, differing
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.paragraphs.skim import Skim

_USE = re.compile(rb"""numId\s+\w+:val\s*=\s*["'](\d+)""")
_NO_PART_OF_THE_LOOK = (W.pStyle, W.name, W.multiLevelType, W.abstractNumId)


class _List(NamedTuple):
    id: str
    facts: Facts
    first_item: str | None
    """The text of its first item in the body; None if it has none."""


def definition(root: Element, id_: str) -> list[Element]:
    """A list's `w:num` and its `w:abstractNum`, as far as they exist."""
    found = [num for num in root.iterchildren(W.num) if num.get(W.numId) == id_][:1]
    wanted = [xml.attribute(num, W.abstractNumId, W.val) for num in found]
    return found + [own for own in root.iterchildren(W.abstractNum) if own.get(W.abstractNumId) in wanted][:1]


def compare(old: Side, new: Side, back: Counterparts) -> Iterator[Difference]:
    """Gives each pair one label. A list that only one version has comes and goes with its paragraphs."""
    parts = [side.package.first_related(side.package.main, "numbering") for side in (old, new)]
    if parts[0] and parts[1] and old.has_same(parts[0], new, parts[1]):
        ids = (num.get(W.numId, "") for num in new.package.xml(parts[1]).iterchildren(W.num))
        back.lists = {id_: id_ for id_ in ids}
        return
    olds, news = (_lists(side, part) if part else [] for side, part in zip((old, new), parts, strict=True))
    found = matching.by_keys(
        olds,
        news,
        lambda own: None if own.first_item is None else own,
        lambda own: None if own.first_item is None else own[1:],
        lambda own: own[:2],
        lambda own: (own.facts, own.first_item is None),
        lambda own: own.id if new.purpose == "review" else None,
    )
    old.labels.update((("list", own.id), f"former {own.id}") for own in olds)
    for j, i in sorted(found.items()):
        old.labels["list", olds[i].id] = news[j].id
        back.lists[news[j].id] = olds[i].id
        for each in differing("numbering", None, None, olds[i].facts, news[j].facts, aspect="list"):
            yield each._replace(part=parts[1] or "", subjects=(olds[i].id, news[j].id))


def _lists(side: Side, part: str) -> list[_List]:
    root, index = side.package.xml(part), side.package.blocks
    first: dict[str, int] = {}
    for use in _USE.finditer(index.data):
        first.setdefault(use[1].decode(), bisect_right(index.starts, use.start()) - 1)
    texts = Skim.of(side.package.body).texts
    abstracts = {
        own.get(W.abstractNumId): _inside(side, own, part) for own in root.iterchildren(W.abstractNum)
    }
    return [
        _List(
            id_ := num.get(W.numId, ""),
            (*abstracts.get(xml.attribute(num, W.abstractNumId, W.val), ()), *_inside(side, num, part)),
            "".join(texts[first[id_]][:1]) if id_ in first else None,
        )
        for num in root.iterchildren(W.num)
    ]


def _inside(side: Side, element: Element, part: str) -> Facts:
    own = (child for child in xml.children(element) if child.tag not in _NO_PART_OF_THE_LOOK)
    return tuple(line for child in own for line in side.facts(child, part, _NO_PART_OF_THE_LOOK))
