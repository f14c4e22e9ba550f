"""Puts effects in order, in the groups that PowerPoint writes. Only the clicks around a change are read."""

from collections.abc import Collection, Iterable, Iterator

from docpatch.drawing import values
from docpatch.package import order, xml
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.steps import Steps
from docpatch.slides.motion import timing
from docpatch.slides.motion.timing import CLICK, WITH

Clicks = list[Element]
"""Neighbouring `p:par` children of a sequence."""


def new_effect(starts: str, delay_ms: int = 0) -> Element:
    """An effect without behaviours, yet to be placed."""
    effect = _group(str(delay_ms))[0]
    effect.set("nodeType", starts)
    return effect


def append(steps: Steps, sequence: Element, new: Iterable[Element]) -> None:
    holder = steps.ensure(sequence, P.childTnLst)
    for effect in new:
        last = _last_in(sequence)
        if last is None or timing.trigger(effect) == CLICK:
            steps.insert(_click_group(sequence, [effect]), into=holder)
        elif _is_group(last) and _is_group(_last_in(last)):
            siblings, par = _joining(last, effect)
            steps.insert(par, into=siblings)
        else:
            arrange(steps, sequence, [*timing.effects(sequence), effect], [effect])


def put_beside(steps: Steps, new: list[Element], neighbour: Element, *, before: bool) -> None:
    clicks = _around(neighbour, ())
    playing = _playing(clicks)
    index = playing.index(neighbour) + (not before)
    _replace(steps, timing.sequence_of(neighbour), clicks, [*playing[:index], *new, *playing[index:]], new)


def remove(steps: Steps, unwanted: list[Element]) -> None:
    going = set(unwanted)
    for sequence, clicks, playing in _neighbourhoods(unwanted):
        _replace(steps, sequence, clicks, [e for e in playing if e not in going], going.intersection(playing))


def regroup(steps: Steps, retimed: list[Element]) -> None:
    """After the trigger, delay or duration of these effects has changed."""
    changed = set(retimed)
    for sequence, clicks, playing in _neighbourhoods(retimed):
        _replace(steps, sequence, clicks, playing, (), changed)


def arrange(
    steps: Steps,
    sequence: Element,
    wanted: list[Element],
    named: Collection[Element],
    retimed: Collection[Element] = (),
) -> None:
    """Make a whole sequence play just these effects. Only those `named` may come, go or change places."""
    _replace(steps, sequence, sequence.findall(f"{P.childTnLst}/{P.par}"), wanted, named, retimed)


def played_around(effect: Element) -> list[Element]:
    """The effects of its click and of the one before."""
    return _playing(_around(effect, ()))


def _neighbourhoods(effects: list[Element]) -> Iterator[tuple[Element, Clicks, list[Element]]]:
    waiting = set(effects)
    for effect in effects:
        if effect in waiting:
            clicks = _around(effect, waiting)
            waiting.difference_update(playing := _playing(clicks))
            yield timing.sequence_of(effect), clicks, playing


def _around(effect: Element, changing: Collection[Element]) -> Clicks:
    """The effect's click and those that it could merge into: back to one that is sure to start on a click."""
    sequence = timing.sequence_of(effect)
    clicks = [next(par for par in effect.iterancestors(P.par) if xml.ancestor(par, P.cTn) is sequence)]
    for earlier in clicks[0].itersiblings(P.par, preceding=True):
        clicks.append(earlier)
        if any(timing.trigger(e) == CLICK and e not in changing for e in _playing([earlier])[:1]):
            break
    return clicks[::-1]


def _playing(clicks: Clicks) -> list[Element]:
    return [effect for click in clicks for effect in timing.effects_in(click)]


def _replace(
    steps: Steps,
    sequence: Element,
    old: Clicks,
    wanted: list[Element],
    named: Collection[Element],
    retimed: Collection[Element] = (),
) -> None:
    with steps.regroup(steps.ensure(sequence, P.childTnLst), old, named):
        rebuild(sequence, old, wanted, retimed)
    if _last_in(sequence) is None:
        steps.remove(xml.parent_of(sequence))


def rebuild(sequence: Element, old: Clicks, wanted: list[Element], retimed: Collection[Element]) -> None:
    """The edit of a regrouping step. Clicks whose effects are as they were keep their groups."""
    holder = order.ensure(sequence, P.childTnLst)
    groups = {tuple(timing.effects_in(click)): click for click in old}
    clicks: list[list[Element]] = []
    for effect, starts in [(effect, timing.trigger(effect)) for effect in wanted]:
        effect.set("nodeType", starts)
        if starts == CLICK or not clicks:
            clicks.append([])
        clicks[-1].append(effect)
    previous = old[0].getprevious() if old else None
    for click in old:
        holder.remove(click)
    for members in clicks:
        group = groups.get(tuple(members))
        if group is None or any(effect in retimed for effect in members):
            group = _click_group(sequence, members)
        holder.insert(0, group) if previous is None else previous.addnext(group)
        previous = group


def _click_group(sequence: Element, members: list[Element]) -> Element:
    click = _group("indefinite" if timing.is_main(sequence) else "0")
    if timing.is_main(sequence) and timing.trigger(members[0]) != CLICK:
        begin = xml.make(P.tn, {"val": sequence.get("id", "")})
        order.ensure(click[0], P.stCondLst).append(xml.make(P.cond, {"evt": "onBegin", "delay": "0"}, begin))
    for effect in members:
        siblings, par = _joining(click[0], effect)
        siblings.append(par)
    return click


def _joining(click: Element, effect: Element) -> tuple[Element, Element]:
    """A list, and what to add to it so that an effect plays in a click's last moment or in a new one after it."""
    moment = _last_in(click)
    if moment is not None and timing.trigger(effect) == WITH:
        return order.ensure(moment, P.childTnLst), xml.parent_of(effect)
    group = _group(str(0 if moment is None else _end_ms(moment)))
    order.ensure(group[0], P.childTnLst).append(xml.parent_of(effect))
    return order.ensure(click, P.childTnLst), group


def _end_ms(moment: Element) -> int:
    ends = [0]
    for effect in moment.iterfind(f"{P.childTnLst}/{P.par}/{P.cTn}"):
        runs = values.number(effect.get("repeatCount"), 1000) / 1000
        runs *= 2 if xml.flag(effect.get("autoRev")) else 1
        ends.append(timing.delay_ms(effect) + round(timing.duration_ms(effect) * runs))
    return timing.delay_ms(moment) + max(ends)


def _last_in(node: Element) -> Element | None:
    """The `p:cTn` of the last group or effect that a sequence or a group holds."""
    pars = (
        par for held in node.iterchildren(P.childTnLst) for par in held.iterchildren(P.par, reversed=True)
    )
    return next((inner for par in pars for inner in par.iterchildren(P.cTn)), None)


def _is_group(node: Element | None) -> bool:
    return node is not None and not node.get("presetClass") and _last_in(node) is not None


def _group(delay: str) -> Element:
    start = xml.make(P.stCondLst, None, xml.make(P.cond, {"delay": delay}))
    return xml.make(P.par, None, xml.make(P.cTn, {"id": "", "fill": "hold"}, start, xml.make(P.childTnLst)))
