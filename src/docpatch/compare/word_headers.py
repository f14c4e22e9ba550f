"""Pairs the headers, or the footers, of two Word documents. A section without its own shows that of the one before."""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence

from docpatch.compare import matching, word_content
from docpatch.compare.facts import Side
from docpatch.compare.matching import Match
from docpatch.package import xml
from docpatch.package.namespaces import R, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.text.alignment import Pair
from docpatch.word.model import WordModel
from docpatch.word.pages import sections
from docpatch.word.paragraphs import reader


def by_likeness(kind: str, old: Side, new: Side) -> tuple[list[Node], list[Node], dict[int, int]]:
    """Both versions' parts, and for each new one that has one, its old counterpart."""
    olds, news = (_shown(side, kind) for side in (old, new))
    slots = _slots(old, kind, olds) | _slots(new, kind, news)
    return (
        olds,
        news,
        matching.by_keys(
            olds,
            news,
            lambda node: (slots.get(node), _text(node)),
            lambda node: (node.part, _text(node)),
            lambda node: _text(node) or None,
            slots.get,
        ),
    )


def by_section(
    kind: str, old: Side, new: Side, blocks: Sequence[Match]
) -> tuple[list[Node], list[Node], dict[int, int]]:
    """Likewise for a redline. Tracking cannot give a section another part, so its old one must become its new one.

    Where a part would have to become two, the section is entered in that side's `to_unlink`.
    """
    models = _model(old), _model(new)
    kept = _kept_sections(*models, blocks)
    forth: dict[str | None, str | None] = {}
    back: dict[str | None, str | None] = {}
    for pages in sections.PAGES:
        shown = [sections.in_use(model, kind, pages) for model in models]
        for i, j in kept:
            own = (model.counted("section")[n].element for model, n in zip(models, (i, j), strict=True))
            if all(sections.reference(section, kind, pages) is None for section in own):
                continue
            was, now = shown[0][i], shown[1][j]
            taken = (
                was is not None and forth.get(was, now) != now,
                now is not None and back.get(now, was) != was,
            )
            for side, number, is_taken in zip((old, new), (i, j), taken, strict=True):
                side.to_unlink += [(number, kind, pages)] * is_taken
            if not any(taken):
                forth[was], back[now] = now, was
    olds, news = (model.counted(kind) for model in models)
    places = {node: node.part for node in olds if node.part in forth}
    places |= {node: back[node.part] or "" for node in news if node.part in back}
    return olds, news, matching.by_keys(olds, news, lambda node: places.get(node, (_text(node),)))


def _kept_sections(old: WordModel, new: WordModel, blocks: Sequence[Match]) -> list[Pair]:
    """The numbers of the sections whose break stays where it is."""
    olds, news = _sections_by_block(old), _sections_by_block(new)
    pairs = ((olds.get(i, []), news.get(j, [])) for i, j, is_moved in blocks if not is_moved)
    return [pair for own in pairs if len(own[0]) == len(own[1]) for pair in zip(*own, strict=True)]


def _sections_by_block(model: WordModel) -> dict[int | None, list[int]]:
    numbers, found = model.package.body.numbers, dict[int | None, list[int]]()
    for number, node in enumerate(model.counted("section")):
        block = next(own for own in (node.element, *node.element.iterancestors()) if own in numbers)
        found.setdefault(numbers[block], []).append(number)
    return found


def _shown(side: Side, kind: str) -> list[Node]:
    """For a proof, a reference that shows what its absence would is entered in `side.unseen`, and does not count."""
    nodes = _model(side).counted(kind)
    if side.purpose != "proof":
        return nodes
    filled = {node.part: node for node in nodes if _is_filled(node.element)}
    inherited: dict[str | None, Node | None] = {}
    parts = set()
    for reference in side.package.body.find(W(f"{kind}Reference")):
        part, pages = _part(side, reference), reference.get(W.type, "default")
        if _show_the_same(side, filled.get(part), inherited.get(pages)):
            side.unseen.add(reference)
        else:
            parts.add(part)
            inherited[pages] = filled.get(part)
    side.names.update((node.part, f"{kind}s") for node in nodes if node.part not in parts)
    return [node for node in nodes if node.part in parts]


def _is_filled(root: Element) -> bool:
    return reader.shows_anything(root) or root.find(W.tbl) is not None


def _show_the_same(side: Side, one: Node | None, other: Node | None) -> bool:
    """None stands for a blank part."""
    if one is None or other is None or one is other:
        return one is other
    return _text(one) == _text(other) and _content(side, one) == _content(side, other)


def _content(side: Side, node: Node) -> Hashable:
    """Equal for parts that show the same, however their runs are divided."""
    root = node.element
    read = (word_content.read(side, node.part, own) for own in root.iter(W.p) if not xml.in_fallback(own))
    paragraphs = [(own.text, own.properties, *own.items, *own.starts, *own.formats) for own in read]
    return side.facts(root, node.part, (W.p,)), *paragraphs


def _slots(side: Side, kind: str, nodes: list[Node]) -> dict[Node, Hashable]:
    """For each part, its type and its number among those. That of the last section counts apart."""
    found: dict[str, Hashable] = {}
    counts: Counter[str | None] = Counter()
    for reference in side.package.body.find(W(f"{kind}Reference")) if nodes else ():
        if reference not in side.unseen and (part := _part(side, reference)) not in found:
            pages, is_last = reference.get(W.type), xml.parent_of(xml.parent_of(reference)).tag == W.body
            found[part] = pages, sys.maxsize if is_last else counts[pages]
            counts[pages] += 1
    return {node: found.get(node.part) for node in nodes}


def _part(side: Side, reference: Element) -> str:
    return side.package.target(side.package.main, reference.get(R.id)) or ""


def _text(node: Node) -> str:
    return word_content.text_in(node.element)


def _model(side: Side) -> WordModel:
    assert isinstance(side.model, WordModel)
    return side.model
