"""Hands a shape's animations to the shape that takes its place."""

from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.motion import effect_order, timeline, timing
from docpatch.slides.objects import shapes
from docpatch.slides.pages import related_parts


def copy_effects(edit: Edit, source: Node, copy: Node) -> None:
    """Animate a copy on another slide as its source is. An effect whose trigger stays behind plays on a click."""
    old_root, root = edit.package.xml(source.part), edit.package.xml(copy.part)
    old_id, new_id = shapes.id_of(source.element), shapes.id_of(copy.element)
    old_tree, effects = timing.of(old_root), timing.effects_on(timing.of(old_root), old_id)
    if old_tree is None or not effects:
        return
    builds = [xml.clone(build) for build in old_tree.iterfind(f"{P.bldLst}/*") if build.get("spid") == old_id]
    with edit.steps.supporting(), timeline.rewriting(edit, root) as tree:
        for effect in effects:
            made = timing.copy_of(effect, f"of shape {old_id} in {source.part}")
            made.set("nodeType", timing.trigger(effect))
            _retarget(made, old_id, new_id)
            related_parts.copy_relationships(edit, edit.package, source.part, copy.part, made)
            if timing.clicked_shape_id(timing.sequence_of(effect)) == old_id:
                sequence = timing.clicked_sequence(edit.steps, tree, new_id)
            else:
                sequence = timing.main_sequence(edit.steps, tree)
            effect_order.append(edit.steps, sequence, [made])
        for build in builds:
            _retarget(build, old_id, new_id)
            edit.steps.insert(build, into=edit.steps.ensure(tree, P.bldLst))
    timeline.remember_paragraphs(edit, copy.element)
    edit.confirm(
        len(timing.effects_on(timing.of(root), new_id)) == len(effects), "the shape has its animations"
    )


def animate_whole(edit: Edit, root: Element, shape_id: str) -> None:
    """For SmartArt that becomes a group. Of effects that took it piece by piece, the first takes all of it."""
    effects = timing.effects_on(timing.of(root), shape_id)
    if not effects:
        return
    firsts: dict[object, Element] = {}
    for effect in effects:
        is_piece = effect.find(f".//{P.graphicEl}") is not None
        firsts.setdefault((effect.get("grpId"), effect.get("presetClass")) if is_piece else effect, effect)
    with edit.steps.supporting(), timeline.rewriting(edit, root) as tree:
        effect_order.remove(edit.steps, [effect for effect in effects if effect not in firsts.values()])
        for effect in firsts.values():
            edit.steps.remove(*effect.iter(P.graphicEl))
            edit.steps.set(effect, {"grpId": None})
        edit.steps.remove(*(each for each in tree.iterfind(f"{P.bldLst}/*") if each.get("spid") == shape_id))


def _retarget(holder: Element, old_id: str, new_id: str) -> None:
    for node in holder.iter("*"):
        if node.get("spid") == old_id:
            node.set("spid", new_id)
