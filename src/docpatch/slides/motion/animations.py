"""A slide's animation effects, counted in the order in which they play."""

from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.motion import effects, timing
from docpatch.slides.objects import shapes
from docpatch.text.model import NodeKind

TRIGGERS = {"on_click": timing.CLICK, "with_previous": timing.WITH, "after_previous": timing.AFTER}


def nodes(model: SlidesModel, slide: Node) -> list[Node]:
    return [node_of(slide.part, effect) for effect in timing.all_effects(timing.of(slide.element))]


def within(model: SlidesModel, node: Node) -> list[Node]:
    """The animation that a node is, or those of a page, or of the shape that the node is or lies in."""
    if node.kind == "animation":
        return [node]
    shape, every = shapes.holder(node.element), nodes(model, model.page(node.part))
    return [each for each in every if shape is None or timing.shape_id(each.element) == shapes.id_of(shape)]


def node_of(part: str, effect: Element) -> Node:
    return Node("animation", part, effect, detail=part)


def text(model: SlidesModel, node: Node) -> str:
    """Such as "entrance fade sh3/p2"."""
    effect = node.element
    numbers = timing.paragraph_indexes(effect)
    paragraph = f"/p{numbers[0] + 1}" if numbers else ""
    return f"{effects.read(effect).kind} {name_of(effect)} sh{timing.shape_id(effect)}{paragraph}"


def described(model: SlidesModel, node: Node) -> str:
    """Such as "entrance fly sh3/p2 left on_click 500 ms"."""
    effect = node.element
    duration, delay = timing.duration_ms(effect), timing.delay_ms(effect)
    words = [text(model, node), effects.read(effect).direction, trigger_of(effect)]
    words += [f"{duration} ms" if duration else None, f"after {delay} ms" if delay else None]
    return " ".join(filter(None, words))


def identity(model: SlidesModel, node: Node) -> object:
    return model.identity(node.part), node.element.get("id")


def name_of(effect: Element) -> str:
    command = (xml.attribute(effect, f"{P.childTnLst}/{P.cmd}", "cmd") or "").partition("(")[0]
    return effects.read(effect).name or command or f"preset {effect.get('presetID', 'none')}"


def trigger_of(effect: Element) -> str:
    return next(name for name, node_type in TRIGGERS.items() if node_type == timing.trigger(effect))


def kept_as(effect: Element) -> str | None:
    """What an effect is, if it can only be retriggered, moved or deleted."""
    is_own = effect.get("presetClass") == "entr" or effects.read(effect).name == "move"
    if effect.find(f".//{P.animMotion}") is not None and not is_own:
        return "motion path"
    if (steps := effect.find(P.iterate)) is not None and steps.get("type") in ("lt", "wd"):
        return "per-letter animation" if steps.get("type") == "lt" else "per-word animation"
    return "media command" if effect.get("presetClass") == "mediacall" else None


KIND = NodeKind(nodes, text, identity)
