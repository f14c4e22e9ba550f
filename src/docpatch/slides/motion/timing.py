"""A slide's timing tree, kept in the structure that PowerPoint writes.

A sequence holds a group for each click; that holds a group for each moment at which effects start; and
that holds the effects. An effect is named here by its `p:cTn`.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import cast

from lxml.etree import XPath

from docpatch.drawing import values
from docpatch.package import order, xml
from docpatch.package.namespaces import MC, P14, URIS, A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

CLICK, WITH, AFTER = "clickEffect", "withEffect", "afterEffect"

_ROOT = '<p:par><p:cTn id="1" dur="indefinite" restart="never" nodeType="tmRoot"/></p:par>'
_MAIN_SEQUENCE = """
<p:seq concurrent="1" nextAc="seek"><p:cTn id="main" dur="indefinite" nodeType="mainSeq"/>
<p:prevCondLst><p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>
<p:nextCondLst><p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst>
</p:seq>"""
_ON_CLICK = '<p:cond evt="onClick" delay="0"><p:tgtEl><p:spTgt spid=""/></p:tgtEl></p:cond>'
_CLICKED_SEQUENCE = f"""
<p:seq concurrent="1" nextAc="seek">
<p:cTn id="" restart="whenNotActive" fill="hold" evtFilter="cancelBubble" nodeType="interactiveSeq">
<p:stCondLst>{_ON_CLICK}</p:stCondLst><p:endSync evt="end" delay="0"><p:rtn val="all"/></p:endSync></p:cTn>
<p:nextCondLst>{_ON_CLICK}</p:nextCondLst></p:seq>"""
# Some producers leave out a level of groups, so a node that acts is an effect at any depth.
_INNER = "p:childTnLst/p:par/p:cTn"
_ACTS = "@presetClass != '' or p:childTnLst/*[not(self::p:par)]"
_EFFECT, _GROUP = f"{_INNER}[{_ACTS}]", f"{_INNER}[not({_ACTS})]"
_IN_CLICK = XPath(f"{_EFFECT} | {_GROUP}/{_INNER}", namespaces=URIS)
_IN_SEQUENCE = XPath(f"{_EFFECT} | {_GROUP}/{_EFFECT} | {_GROUP}/{_GROUP}/{_INNER}", namespaces=URIS)
_SHAPE_ID = XPath("(.//p:cBhvr | .//p:cMediaNode)/p:tgtEl/*/@spid", namespaces=URIS, smart_strings=False)
_NEVER_EMPTY = (P.childTnLst, P.subTnLst, P.stCondLst, P.endCondLst, P.bldLst)


def of(root: Element) -> Element | None:
    """The `p:timing` of a page. Of one stored in two forms, the first."""
    for child in root.iterchildren(P.timing, MC.AlternateContent):
        if (found := child if child.tag == P.timing else child.find(f"*/{P.timing}")) is not None:
            return found
    return None


def sequences(timing: Element | None) -> list[Element]:
    """The `p:cTn` of the main sequence, then of each that a click on a shape starts."""
    found = (
        [] if timing is None else [node for each in timing.iter(P.seq) for node in each.iterchildren(P.cTn)]
    )
    return sorted(found, key=lambda sequence: not is_main(sequence))


def is_main(sequence: Element) -> bool:
    return sequence.get("nodeType") == "mainSeq"


def effects(holder: Element) -> list[Element]:
    """The effects of a sequence or of one click, in the order in which they play."""
    is_click = (parent := holder.getparent()) is not None and parent.tag == P.par
    return cast("list[Element]", (_IN_CLICK if is_click else _IN_SEQUENCE)(holder))


def all_effects(timing: Element | None) -> list[Element]:
    return [effect for sequence in sequences(timing) for effect in effects(sequence)]


def sequence_of(effect: Element) -> Element:
    return next(next(effect.iterancestors(P.seq)).iterchildren(P.cTn))


def trigger(effect: Element) -> str:
    """Some producers leave it to the effect's place among the groups."""
    if (stated := effect.get("nodeType")) in (CLICK, WITH, AFTER):
        return str(stated)
    pars = [*effect.iterancestors(P.par)][:2]
    later = [par.getprevious() is not None for par in pars]
    return WITH if later[0] else AFTER if later[-1] else CLICK


def shape_id(node: Element) -> str | None:
    """The shape that an effect or a media node acts on."""
    return next(iter(cast("list[str]", _SHAPE_ID(node))), None)


def paragraph_indexes(effect: Element) -> range:
    """From 0; empty for an effect on a whole shape."""
    span = effect.find(f".//{P.pRg}")
    if span is None:
        return range(0)
    first, last = (min(max(0, int(values.number(span.get(name)))), 100_000) for name in ("st", "end"))
    return range(first, max(first, last) + 1)


def clicked_shape_id(sequence: Element) -> str | None:
    return xml.attribute(sequence, f"{P.stCondLst}/{P.cond}/{P.tgtEl}/*", "spid")


def delay_ms(node: Element) -> int:
    return round(values.number(xml.attribute(node, f"{P.stCondLst}/{P.cond}", "delay")))


def duration_ms(effect: Element) -> int:
    """Of one run. The step that only shows or hides a shape takes no time."""
    ends = [
        delay_ms(step) + values.number(step.get("dur")) * (2 if values.flag(step.get("autoRev")) else 1)
        for step in effect.iterfind(f"{P.childTnLst}/*/{P.cBhvr}/{P.cTn}")
    ]
    longest = round(max(ends, default=0))
    return longest if longest > 1 else 0


@contextmanager
def changing(edit: Edit, root: Element) -> Iterator[Element]:
    """Claim a page's `p:timing`, made if need be. Afterwards it is tidied and numbered afresh."""
    timing = of(root)
    if timing is None or timing.getparent() is root:
        edit.allow.properties(root, "p:timing")
        timing = order.ensure(root, P.timing)
    else:
        edit.allow.subtree(xml.parent_of(xml.parent_of(timing)))
    built = _builds_in_use(timing)
    yield timing
    unused = built - _builds_in_use(timing)
    for build in timing.findall(f"{P.bldLst}/*"):
        if (build.get("spid"), build.get("grpId")) in unused:
            xml.remove(build)
    _renumber(timing)
    for holder in reversed(list(timing.iter(*_NEVER_EMPTY))):
        if not len(holder):
            xml.remove(holder)
    _mirror(timing)
    remember_paragraphs(edit, root)


def top_nodes(timing: Element) -> Element:
    """The list that holds the sequences and media nodes."""
    nodes = order.ensure(timing, P.tnLst)
    if nodes.find(f"{P.par}/{P.cTn}") is None:
        nodes.append(xml.fragment(_ROOT))
    return order.ensure(next(nodes.iter(P.cTn)), P.childTnLst)


def main_sequence(timing: Element) -> Element:
    if not any(map(is_main, sequences(timing))):
        top_nodes(timing).insert(0, xml.fragment(_MAIN_SEQUENCE))
    return sequences(timing)[0]


def clicked_sequence(timing: Element, shape: str) -> Element:
    """The sequence that a click on the shape with this id starts, made if need be."""
    for sequence in sequences(timing):
        if not is_main(sequence) and clicked_shape_id(sequence) == shape:
            return sequence
    top_nodes(timing).append(made := xml.fragment(_CLICKED_SEQUENCE))
    for target in made.iter(P.spTgt):
        target.set("spid", shape)
    return made[0]


def target_of(shape: str, paragraph_index: int | None = None) -> Element:
    """A `p:tgtEl`."""
    target = xml.make(P.spTgt, {"spid": shape})
    if paragraph_index is not None:
        span = xml.make(P.pRg, dict.fromkeys(("st", "end"), str(paragraph_index)))
        target.append(xml.make(P.txEl, None, span))
    return xml.make(P.tgtEl, None, target)


def new_effect(starts: str, delay_ms: int = 0) -> Element:
    """An effect without behaviours, for `arrange` to place."""
    effect = _group(str(delay_ms))[0]
    effect.set("nodeType", starts)
    return effect


def copy_of(effect: Element, label: str) -> Element:
    """A copy for `arrange` to place. What its steps wait for within it, they wait for in the copy."""
    copied = xml.clone(xml.parent_of(effect))
    for node in copied.iter(P.cTn):
        old = node.get("id")
        node.set("id", f"{old} {label}")
        for reference in copied.iter(P.tn):
            if reference.get("val") == old:
                reference.set("val", node.get("id", ""))
    return copied[0]


def arrange(sequence: Element, wanted: list[Element], changed: Collection[Element] = ()) -> None:
    """Make a sequence play just these effects. Clicks whose effects are as they were keep their groups."""
    if not wanted:
        xml.remove(xml.parent_of(sequence))
        return
    holder = order.ensure(sequence, P.childTnLst)
    groups = {tuple(effects(group)): group for group in holder.iterfind(f"{P.par}/{P.cTn}")}
    clicks: list[list[Element]] = []
    for effect, starts in [(effect, trigger(effect)) for effect in wanted]:
        effect.set("nodeType", starts)
        if starts == CLICK or not clicks:
            clicks.append([])
        clicks[-1].append(effect)
    kept = [groups.get(tuple(click)) if set(click).isdisjoint(changed) else None for click in clicks]
    holder[:] = [
        _click_group(sequence, click) if group is None else xml.parent_of(group)
        for click, group in zip(clicks, kept, strict=True)
    ]


def remove_effects(timing: Element, unwanted: Collection[Element]) -> None:
    for sequence in sequences(timing):
        present = effects(sequence)
        if any(effect in unwanted for effect in present):
            arrange(sequence, [effect for effect in present if effect not in unwanted])


def forget_shapes(edit: Edit, part: str, shape_ids: Iterable[str | int]) -> None:
    """Remove every effect, trigger, build and media node of shapes that are going.

    PowerPoint discards all animation on a slide whose timing names a missing shape.
    """
    root, ids = edit.package.xml(part), set(map(str, shape_ids))

    def mentions(holder: Element | None) -> list[Element]:
        return [] if holder is None else [node for node in holder.iter("*") if node.get("spid") in ids]

    if not mentions(of(root)):
        return
    with edit.allow.supporting(), changing(edit, root) as timing:
        remove_effects(timing, {effect for effect in all_effects(timing) if mentions(effect)})
        for node in mentions(timing):
            holder = xml.ancestor(node, P.par, P.seq, P.audio, P.video)
            xml.remove(node if holder is None else holder)
        top_nodes(timing)


def counted_paragraphs(_: Edit) -> dict[Element, list[Element]]:
    """For `Edit.kept`: each text body's paragraphs, as the timing last counted them."""
    return {}


def remember_paragraphs(edit: Edit, root: Element) -> None:
    """Note that a page's paragraph numbers are right as it now stands."""
    edit.kept(counted_paragraphs).update((body, body.findall(A.p)) for body in root.iter(P.txBody))


def _click_group(sequence: Element, members: list[Element]) -> Element:
    click = _group("indefinite" if is_main(sequence) else "0")
    if is_main(sequence) and trigger(members[0]) != CLICK:
        begin = xml.make(P.tn, {"val": sequence.get("id", "")})
        click[0][0].append(xml.make(P.cond, {"evt": "onBegin", "delay": "0"}, begin))
    moments = click[0][1]
    start_ms = end_ms = 0
    for effect in members:
        if trigger(effect) != WITH or not len(moments):
            start_ms = end_ms
            moments.append(_group(str(start_ms)))
        moments[-1][0][1].append(xml.parent_of(effect))
        runs = values.number(effect.get("repeatCount"), 1000) / 1000
        runs *= 2 if values.flag(effect.get("autoRev")) else 1
        end_ms = max(end_ms, start_ms + delay_ms(effect) + round(duration_ms(effect) * runs))
    return click


def _group(delay: str) -> Element:
    start = xml.make(P.stCondLst, None, xml.make(P.cond, {"delay": delay}))
    return xml.make(P.par, None, xml.make(P.cTn, {"id": "", "fill": "hold"}, start, xml.make(P.childTnLst)))


def _builds_in_use(timing: Element) -> set[tuple[str | None, str | None]]:
    return {(shape_id(effect), effect.get("grpId")) for effect in all_effects(timing)}


def _renumber(timing: Element) -> None:
    """Ids count up in document order. A condition on a node that has gone goes with it."""
    numbers: dict[str | None, str] = {}
    for number, node in enumerate(timing.iter(P.cTn), 1):
        numbers.setdefault(node.get("id"), str(number))
        node.set("id", str(number))
    for reference in list(timing.iter(P.tn)):
        if reference.get("val") in numbers:
            reference.set("val", numbers[reference.get("val")])
        else:
            xml.remove(xml.parent_of(reference))


def _mirror(timing: Element) -> None:
    """The form for programs from before 2010 is the same without what they do not know."""
    form = xml.parent_of(timing)
    fallback = xml.parent_of(form).find(MC.Fallback) if form.tag == MC.Choice else None
    if fallback is not None:
        fallback[:] = [plain := xml.clone(timing)]
        for newer in list(plain.iter(P14("*"))):
            holder = xml.ancestor(newer, P.seq, P.extLst)
            xml.remove(newer if holder is None else holder)
        for node in plain.iter("*"):
            for name in [name for name in node.attrib if name.startswith(P14(""))]:
                del node.attrib[name]
        for holder in list(plain.iter(P.childTnLst)):
            if not len(holder):
                xml.remove(holder)
