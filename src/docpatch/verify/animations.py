"""The verifier's own reading of a slide's animation effects, and the rules for steps that rearrange them."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.namespaces import MC, P14, P
from docpatch.package.xml import Element
from docpatch.protocol.claims import Regrouping
from docpatch.verify.canonical import attributes, canonical, is_same, own_text
from docpatch.verify.copies import Copy
from docpatch.verify.difference import DifferenceError

_CLICK, _WITH, _AFTER = _TRIGGERS = ("clickEffect", "withEffect", "afterEffect")
_TRIGGER, _ID = {"@nodeType": True}, {"@id": True}
_LISTS = {P.childTnLst, P.subTnLst, P.stCondLst, P.endCondLst, P.bldLst}


class _Start(NamedTuple):
    """What starts an effect."""

    trigger: str | None
    by_place: str | None
    """The trigger that its place among the groups amounts to."""


@contextmanager
def regrouping(claim: Regrouping, copy: Copy) -> Iterator[None]:
    """Check the new clicks effect by effect, then take them over. The other clicks are not read."""
    holder, own_holder = claim.element, copy.twin(claim.element)
    assert own_holder is not None
    previous, following = None, holder.find("*")
    if claim.clicks:
        previous = next(claim.clicks[0].itersiblings("*", preceding=True), None)
        following = next(claim.clicks[-1].itersiblings("*"), None)
    own_previous, own_following = (
        None if edge is None else copy.twin(edge) for edge in (previous, following)
    )
    olds = _between(own_holder, own_previous, own_following)
    yield
    if any(edge is not None and edge.getparent() is not holder for edge in (previous, following)):
        raise DifferenceError(holder, "another animation was lost")
    news = _between(holder, previous, following)
    _compare(claim, copy, olds, news)
    for old in olds:
        xml.remove(old)  # It stays whole, since an effect that is being moved is compared when it comes back.
    for new in news:
        copy.attach(copy.make_twin(new), own_holder, new.getprevious())


def check_renumbering(timing: Element, twin: Element) -> None:
    if _unnumbered(timing) != _unnumbered(twin):
        raise DifferenceError(timing, "an animation changed when the nodes were renumbered")


def check_fallback(fallback: Element, twin: Element) -> None:
    originals = xml.parent_of(twin).findall(f"{MC.Choice}/{P.timing}")[:1]
    newer = {
        next(element.iterancestors(P.seq, P.extLst), element)
        for original in originals
        for element in original.iter(P14("*"))
    }
    wanted = [_without_newer(original, newer) for original in originals]
    if [_without_newer(child, set()) for child in xml.children(fallback)] != wanted:
        raise DifferenceError(fallback, "the animations for older programs differ from the others")


def _between(holder: Element, previous: Element | None, following: Element | None) -> list[Element]:
    onward = holder.iterchildren("*") if previous is None else previous.itersiblings("*")
    return list(takewhile(lambda child: child is not following, onward))


def _compare(claim: Regrouping, copy: Copy, olds: list[Element], news: list[Element]) -> None:
    before, after, named = dict(_effects(olds)), dict(_effects(news)), set(claim.named)
    named_twins = set(map(copy.twin, named))
    kept = [copy.twin(effect) for effect in after if effect not in named]
    if kept != [twin for twin in before if twin not in named_twins] or _others(olds) != _others(news):
        raise DifferenceError(claim.element, "another animation was lost, added or moved")
    for index, (effect, start) in enumerate(after.items()):
        old = None
        if (twin := copy.twin(effect)) is not None:
            old = before.get(twin, _Start(twin.get("nodeType"), None))
            if old.trigger != start.trigger or not _is_same_effect(twin, effect):
                raise DifferenceError(effect, "an animation changed when the effects were regrouped")
        if index and start.by_place != start.trigger and start != old:
            raise DifferenceError(effect, "an animation is not in the group that its trigger calls for")


def _effects(pars: Iterable[Element], depth: int = 0) -> Iterator[tuple[Element, _Start]]:
    """Each effect's `p:cTn`, in playing order. Some programs leave out the groups for clicks or moments."""
    for node in (node for par in pars if par.tag == P.par for node in par.iterchildren(P.cTn)):
        inner = node.findall(f"{P.childTnLst}/*")
        if depth < 2 and not node.get("presetClass") and all(child.tag == P.par for child in inner):
            yield from _effects(inner, depth + 1)
            continue
        own, *outer = node.iterancestors(P.par)
        is_in_later_group = any(group.getprevious() is not None for group in outer[:1])
        by_place = _WITH if own.getprevious() is not None else _AFTER if is_in_later_group else _CLICK
        stated = node.get("nodeType")
        yield node, _Start(stated if stated in _TRIGGERS else by_place, by_place if depth == 2 else None)


def _others(children: list[Element]) -> list[Hashable]:
    return [canonical(child) for child in children if child.tag != P.par]


def _is_same_effect(first: Element, second: Element) -> bool:
    """Apart from the trigger, which an effect may state or leave to its place."""
    mine, theirs = list(xml.children(first)), list(xml.children(second))
    is_alike = attributes(first, _TRIGGER) == attributes(second, _TRIGGER) and len(mine) == len(theirs)
    return is_alike and all(map(is_same, mine, theirs))


def _unnumbered(timing: Element) -> Hashable:
    """The canonical form in which nodes have no id, and references give the position of their node."""
    positions: dict[str | None, int] = {}
    for position, node in enumerate(timing.iter(P.cTn)):
        positions.setdefault(node.get("id"), position)
    dangling = {named.getparent() for named in timing.iter(P.tn) if named.get("val") not in positions}

    def form(element: Element) -> Hashable:
        tag = str(element.tag)
        if tag == P.tn:
            return tag, positions[element.get("val")]
        kept = (form(child) for child in xml.children(element) if child not in dangling)
        inner = tuple(filter(None, kept)) if len(element) else ()
        own = attributes(element, _ID if tag == P.cTn else None)
        return (tag, own, own_text(element), inner) if inner or tag not in _LISTS else None

    return form(timing)


def _without_newer(element: Element, newer: set[Element]) -> Hashable:
    """None for a list of nodes that is then empty."""
    kept = (_without_newer(child, newer) for child in xml.children(element) if child not in newer)
    inner = tuple(filter(None, kept))
    own = tuple(item for item in attributes(element) if not item[0].startswith(P14("")))
    return (str(element.tag), own, own_text(element), inner) if inner or element.tag != P.childTnLst else None
