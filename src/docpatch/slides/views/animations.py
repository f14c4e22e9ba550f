"""Every animation effect, in the order in which it plays."""

from functools import partial

from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.motion import animations, effects, playback, timing
from docpatch.slides.objects import shapes

_FIELDS = (
    "at",
    "shape",
    "kind",
    "effect",
    "trigger",
    "duration",
    "delay",
    "direction",
    "trigger_shape",
    "note",
    "playback",
)


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    scopes = members_of(targets) or map(model.page, model.parts("slide"))
    nodes = (node for scope in scopes for node in animations.within(model, scope))
    return Listing(_FIELDS, (partial(_row, model, node) for node in nodes), ["text"])


def _row(model: SlidesModel, node: Node) -> Row:
    effect = node.element
    known, subject = effects.read(effect), _shape(model, node, timing.shape_id(effect))
    indexes = timing.paragraph_indexes(effect)
    if subject and (paragraphs := model.paragraphs(subject)[indexes.start : indexes.stop]):
        first, last = paragraphs[0].node, paragraphs[-1].node
        subject = first if first == last else model.between(first, last)
    plays = subject and subject.kind == "shape" and shapes.kind(subject.element) in ("audio", "video")
    kept = animations.kept_as(effect) or (None if known.name else "unknown effect")
    return {
        "at": node,
        "shape": subject,
        "kind": known.kind,
        "effect": animations.name_of(effect),
        "trigger": animations.trigger_of(effect),
        "duration": timing.duration_ms(effect) or None,
        "delay": timing.delay_ms(effect) or None,
        "direction": known.direction,
        "trigger_shape": _shape(model, node, timing.clicked_shape_id(timing.sequence_of(effect))),
        "note": f"{kept}; kept as it is" if kept and known.kind != "media" else None,
        "playback": playback.printed(subject.element) if subject and plays else None,
        "text": subject and model.text(subject),
    }


def _shape(model: SlidesModel, node: Node, id_: str | None) -> Node | None:
    return next(iter(model.shapes_by_id(model.page(node.part)).get(id_ or "", ())), None)
