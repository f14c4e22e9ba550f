"""How audio and video play. PowerPoint keeps that in the slide's timing, and trims on the shape."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from docpatch.drawing import fills, values
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import P14, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.model import Node
from docpatch.protocol.steps import Steps
from docpatch.protocol.units import Fraction, tidy
from docpatch.slides.motion import effect_order, timeline, timing
from docpatch.slides.objects import shapes

Milliseconds = Annotated[int, Meta(ge=0, le=86_400_000)]

_NODE = """
<p:{0}><p:cMediaNode><p:cTn id="" fill="hold" display="0"><p:stCondLst><p:cond delay="indefinite"/></p:stCondLst>
</p:cTn></p:cMediaNode></p:{0}>"""
_STOP = '<p:cond evt="onStopAudio" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond>'
_PLAY, _TOGGLE = "playFrom(0.0)", "togglePause"
# By field: the element under the media node, its attribute, and the value that turns it on and off.
_SWITCHES = {
    "loop": (f"*/{P.cTn}", "repeatCount", "indefinite", None),
    "rewind": (f"*/{P.cTn}", "fill", "remove", "hold"),
    "mute": (P.cMediaNode, "mute", "1", None),
    "hide_when_stopped": (P.cMediaNode, "showWhenStopped", "0", None),
    "across_slides": (P.cMediaNode, "numSld", "999", None),
    "full_screen": (".", "fullScrn", "1", None),
}
_CUTS = {
    "trim_start": (P14.trim, "st"),
    "trim_end": (P14.trim, "end"),
    "fade_in": (P14.fade, "in"),
    "fade_out": (P14.fade, "out"),
}


class Playback(Fields, kw_only=True):
    """`start` is in_sequence (at the next click) by default. Trims are the milliseconds cut from each end."""

    start: Literal["in_sequence", "automatic", "when_clicked"] | None = None
    volume: Fraction | None = None
    mute: bool | None = None
    loop: bool | None = None
    rewind: bool | None = None
    hide_when_stopped: bool | None = None
    full_screen: bool | None = None
    across_slides: bool | None = None
    trim_start: Milliseconds | None = None
    trim_end: Milliseconds | None = None
    fade_in: Milliseconds | None = None
    fade_out: Milliseconds | None = None


def printed(shape: Element) -> dict[str, Any]:
    """What is set, as a request gives it."""
    tree, id_ = timing.of(shape.getroottree().getroot()), shapes.id_of(shape)
    starts = [timing.trigger(e) for e in _plays(tree, id_) if timing.is_main(timing.sequence_of(e))]
    found: dict[str, Any] = {
        "start": "when_clicked" if not starts else "in_sequence" if starts[0] == timing.CLICK else "automatic"
    }
    if (node := _media_node(tree, id_)) is not None:
        found["volume"] = tidy(values.fraction(xml.attribute(node, P.cMediaNode, "vol"), 0.5), 5)
        found |= {f: xml.attribute(node, path, name) == on for f, (path, name, on, _) in _SWITCHES.items()}
    found |= {
        f: round(values.number(xml.attribute(shape, f".//{tag}", name))) for f, (tag, name) in _CUTS.items()
    }
    return {field: value for field, value in found.items() if value or field == "volume"}


def write(edit: Edit, media: Node, wanted: Playback, usual_start: str | None = None) -> None:
    shape, kind, id_ = media.element, shapes.kind(media.element), shapes.id_of(media.element)
    unfit = "full_screen" if kind == "audio" else "across_slides"
    if getattr(wanted, unfit):
        raise DocpatchError("INVALID_REQUEST", f'"{unfit}" does not apply to {kind}.')
    with timeline.rewriting(edit, edit.package.xml(media.part)) as tree:
        node = _media_node(tree, id_)
        if node is None:
            node = _add_media_node(edit, tree, kind, id_)
        if wanted.volume is not None:
            edit.steps.set(node[0], {"vol": fills.percent(edit.package, wanted.volume)})
        for field, (path, name, on, off) in _SWITCHES.items():
            for holder in node.iterfind(path) if getattr(wanted, field) is not None else ():
                edit.steps.set(holder, {name: on if getattr(wanted, field) else off})
        if start := wanted.start or usual_start:
            _set_start(edit.steps, tree, kind, id_, start)
    _cut(edit, shape, wanted)
    seen = printed(shape)
    asked = {field: getattr(wanted, field) for field in wanted.__struct_fields__}
    asked["volume"] = wanted.volume and tidy(wanted.volume, 5)
    edit.confirm(all(v in (None, seen.get(field, 0)) for field, v in asked.items()), "it plays as requested")


def _media_node(tree: Element | None, id_: str) -> Element | None:
    nodes = () if tree is None else tree.iter(P.audio, P.video)
    return next((node for node in nodes if timing.shape_id(node) == id_), None)


def _add_media_node(edit: Edit, tree: Element, kind: str, id_: str) -> Element:
    node = xml.fragment(_NODE.format(kind))
    node[0].set("vol", fills.percent(edit.package, 0.8))
    node[0].append(timing.target_of(id_))
    if kind == "audio":
        order.ensure(node[0][0], P.endCondLst).append(xml.fragment(_STOP))
    return edit.steps.insert(node, into=timing.top_nodes(edit.steps, tree))


def _plays(tree: Element | None, id_: str) -> list[Element]:
    own = timing.effects_on(tree, id_)
    return [e for e in own if (xml.attribute(e, f".//{P.cmd}", "cmd") or "").startswith(("play", _TOGGLE))]


def _set_start(steps: Steps, tree: Element, kind: str, id_: str, start: str) -> None:
    plays = _plays(tree, id_)
    in_main = [effect for effect in plays if timing.is_main(timing.sequence_of(effect))]
    if start == "when_clicked":
        effect_order.remove(steps, in_main)
    else:
        sequence = timing.main_sequence(steps, tree)
        effect = in_main[0] if in_main else _command(id_, _PLAY)
        steps.set(effect, {"nodeType": timing.AFTER if start == "automatic" else timing.CLICK})
        playing = timing.effects(sequence)
        if start == "automatic":  # With the slide, not after its last click.
            playing = [effect, *(other for other in playing if other is not effect)]
        wanted = playing if effect in playing else [*playing, effect]
        effect_order.arrange(steps, sequence, wanted, [effect], retimed=[effect])
    if plays == in_main and (kind == "video" or start == "when_clicked"):
        toggle = _command(id_, _TOGGLE if kind == "video" else _PLAY)
        effect_order.append(steps, timing.clicked_sequence(steps, tree, id_), [toggle])


def _command(id_: str, command: str) -> Element:
    effect = effect_order.new_effect(timing.CLICK)
    preset = "1" if command == _PLAY else "2"
    effect.attrib.update({"presetID": preset, "presetClass": "mediacall", "presetSubtype": "0"})
    behaviour = xml.make(
        P.cBhvr, None, xml.make(P.cTn, {"id": "", "dur": "1", "fill": "hold"}), timing.target_of(id_)
    )
    order.ensure(effect, P.childTnLst).append(xml.make(P.cmd, {"type": "call", "cmd": command}, behaviour))
    return effect


def _cut(edit: Edit, shape: Element, wanted: Playback) -> None:
    for field, (tag, name) in _CUTS.items():
        if (milliseconds := getattr(wanted, field)) is None:
            continue
        if (media := shape.find(f".//{P14.media}")) is None:
            message = (
                "Media in the form from before 2010 cannot be trimmed or faded. Add it again with add_media."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        with edit.steps.properties(media, f"{tag}/@{name}"):
            if (cut := media.find(tag)) is None:
                media.insert(0 if tag == P14.trim else len(media.findall(P14.trim)), cut := xml.make(tag))
            cut.set(name, str(milliseconds))
