"""A slide's timing tree, kept in the structure that PowerPoint writes.

A sequence holds a group for each click; that holds a group for each moment at which effects start; and
that holds the effects. An effect is named here by its `p:cTn`.
"""

from typing import cast

from lxml.etree import XPath

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import MC, URIS, P
from docpatch.package.xml import Element
from docpatch.protocol.steps import Steps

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
_OWN = f"p:cTn[not({_ACTS})]"
_IN_CLICK = XPath(f"p:cTn[{_ACTS}] | {_OWN}/{_EFFECT} | {_OWN}/{_GROUP}/{_INNER}", namespaces=URIS)
_SHAPE_ID = XPath("(.//p:cBhvr | .//p:cMediaNode)/p:tgtEl/*/@spid", namespaces=URIS, smart_strings=False)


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


def effects(sequence: Element) -> list[Element]:
    """In the order in which they play."""
    return [effect for click in sequence.iterfind(f"{P.childTnLst}/{P.par}") for effect in effects_in(click)]


def effects_in(click: Element) -> list[Element]:
    """Those of one `p:par` of a sequence."""
    return cast("list[Element]", _IN_CLICK(click))


def all_effects(timing: Element | None) -> list[Element]:
    return [effect for sequence in sequences(timing) for effect in effects(sequence)]


def effects_on(timing: Element | None, shape: str) -> list[Element]:
    """Those of the shape with this id."""
    return [effect for effect in all_effects(timing) if shape_id(effect) == shape]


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
    """Of one run. The behaviour that only shows or hides a shape takes no time."""
    ends = [
        delay_ms(node) + values.number(node.get("dur")) * (2 if xml.flag(node.get("autoRev")) else 1)
        for node in effect.iterfind(f"{P.childTnLst}/*/{P.cBhvr}/{P.cTn}")
    ]
    longest = round(max(ends, default=0))
    return longest if longest > 1 else 0


def top_nodes(steps: Steps, timing: Element) -> Element:
    """The list that holds the sequences and media nodes, made if need be."""
    nodes = steps.ensure(timing, P.tnLst)
    if nodes.find(f"{P.par}/{P.cTn}") is None:
        steps.insert(xml.fragment(_ROOT), into=nodes)
    return steps.ensure(next(nodes.iter(P.cTn)), P.childTnLst)


def main_sequence(steps: Steps, timing: Element) -> Element:
    nodes = top_nodes(steps, timing)
    # Where it usually is, since `sequences` searches the whole tree.
    found = next(filter(is_main, nodes.iterfind(f"{P.seq}/{P.cTn}")), None)
    if found is None and not any(map(is_main, sequences(timing))):
        steps.insert(xml.fragment(_MAIN_SEQUENCE), before=nodes.find("*"), into=nodes)
    return sequences(timing)[0] if found is None else found


def clicked_sequence(steps: Steps, timing: Element, shape: str) -> Element:
    """The sequence that a click on the shape with this id starts, made if need be."""
    for sequence in sequences(timing):
        if not is_main(sequence) and clicked_shape_id(sequence) == shape:
            return sequence
    made = xml.fragment(_CLICKED_SEQUENCE)
    for target in made.iter(P.spTgt):
        target.set("spid", shape)
    return steps.insert(made, into=top_nodes(steps, timing))[0]


def target_of(shape: str, paragraph_index: int | None = None) -> Element:
    """A `p:tgtEl`."""
    target = xml.make(P.spTgt, {"spid": shape})
    if paragraph_index is not None:
        span = xml.make(P.pRg, dict.fromkeys(("st", "end"), str(paragraph_index)))
        target.append(xml.make(P.txEl, None, span))
    return xml.make(P.tgtEl, None, target)


def copy_of(effect: Element, label: str) -> Element:
    """A copy, yet to be placed. What its behaviours wait for within it, they wait for in the copy."""
    copied = xml.clone(xml.parent_of(effect))
    for node in copied.iter(P.cTn):
        old = node.get("id")
        node.set("id", f"{old} {label}")
        for reference in copied.iter(P.tn):
            if reference.get("val") == old:
                reference.set("val", node.get("id", ""))
    return copied[0]
