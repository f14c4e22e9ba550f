"""Adding, changing, reordering and deleting animation effects."""

from itertools import pairwise
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing import conformance, fills, values
from docpatch.drawing.colors import FILLS
from docpatch.drawing.paragraph import level_of
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.steps import Steps
from docpatch.protocol.units import Color, Length, emu
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import slides_model
from docpatch.slides.motion import animations, builds, effect_order, effects, pieces, timeline, timing
from docpatch.slides.motion.animations import TRIGGERS
from docpatch.slides.motion.effect_index import EffectIndex
from docpatch.slides.motion.effects import Effect
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.pages.slide_list import Placed, neighbour_of

_OPTIONS = {
    "color": ("font_color", "fill_color", "line_color"),
    "scale": ("grow",),
    "angle": ("spin",),
    "path": ("move",),
}


class Playing(Operation, kw_only=True):
    """How an effect plays."""

    kind: effects.Kind | None = None
    direction: effects.Direction | None = None
    trigger: Literal["on_click", "with_previous", "after_previous"] | None = None
    duration: Annotated[int, Meta(ge=10, le=59_000)] | None = None
    delay: Annotated[int, Meta(ge=0, le=3_600_000)] | None = None
    color: Color | None = None
    scale: Annotated[float, Meta(gt=0, le=10)] | None = None
    angle: fills.Degrees | None = None
    path: (
        Annotated[
            list[tuple[Length, Length]],
            Meta(min_length=1, max_length=200, description="[x,y] offsets from its place."),
        ]
        | None
    ) = None

    def write(self, edit: Edit, effect: Element, wanted: Effect, target: Element, duration_ms: int) -> None:
        for field, names in _OPTIONS.items():
            if getattr(self, field) is not None and wanted.name not in names:
                raise DocpatchError("INVALID_REQUEST", f'"{field}" goes with the effect "{names[0]}".')
        if wanted.name == "appear" and self.duration is not None:
            raise DocpatchError("INVALID_REQUEST", '"appear" takes no time. Give a "delay", or use "fade".')
        amount = effects.amount_of(effect, wanted)
        if self.color:
            amount = fills.color(edit.package, self.color)
        elif self.scale or self.angle is not None:
            amount = str(round(100_000 * self.scale if self.scale else 60_000 * (self.angle or 0)))
        elif self.path:  # It counts in widths and heights of the slide.
            width, height = geometry.slide_size(edit.package)
            amount = " ".join(
                ["M 0 0", *(f"L {emu(x) / width:.5f} {emu(y) / height:.5f}" for x, y in self.path), "E"]
            )
        if wanted.name == "move" and amount == "":
            raise DocpatchError("INVALID_REQUEST", '"move" needs a "path", such as [[200,0]].')
        usual_ms = effects.usual_duration_ms(wanted.name or "")
        duration_ms = usual_ms and (self.duration or duration_ms or usual_ms)
        subject = xml.attribute(target, "*", "spid"), timing.paragraph_indexes(target)
        with edit.steps.properties(effect, "@presetID", "@presetClass", "@presetSubtype", "p:childTnLst"):
            effects.write(effect, wanted, target, duration_ms, amount)
            behaviours = order.ensure(effect, P.childTnLst)
            conformance.converted(behaviours, with_signs=edit.package.writes_percent_signs)
        seen = effects.read(effect), (timing.shape_id(effect), timing.paragraph_indexes(effect))
        edit.confirm(seen == (wanted, subject), "the effect is the one requested")
        _confirm_timing(edit, effect, None, None, duration_ms)


class AddAnimation(Playing, tag="add_animation", kw_only=True):
    """Animate a shape or a paragraph: on a click, and last unless `after` or `before` names an animation.

    `kind` is entrance by default; pulse, spin (`angle`), grow (`scale`) and the _color effects (`color`) are
    emphasis, and move follows a `path`. `"paragraphs":"all"` brings in bullets one by one, each with its
    sub-bullets; `by` does so for a chart, SmartArt or text. With `trigger_shape`, it plays when that is clicked.
    """

    risk = "medium_high"
    address_fields = ("after", "before", "trigger_shape")
    example: ClassVar = {"target": "s3#9f2c/body", "effect": "fade", "paragraphs": "all"}

    effect: effects.Name
    paragraphs: Literal["all"] | None = None
    by: Literal["series", "category", "node", "word", "letter"] | None = None
    trigger_shape: str | None = None
    after: str | None = None
    before: str | None = None

    def run(self, edit: Edit) -> Node:
        target = edit.target("shape", "paragraph", "range")
        shape, indexes = self._subject(edit, target)
        root, id_ = edit.package.xml(target.part), shapes.id_of(shape)
        wanted = effects.chosen(self.effect, self.kind, self.direction)
        known = timeline.index(edit, root)
        _require_no_conflict(known, id_, wanted, is_whole=indexes == [None] and self.by not in pieces.KINDS)
        subjects = [(index, timing.target_of(id_, index)) for index in indexes]
        if self.by and self.by in pieces.KINDS:
            subjects = [(None, each) for each in pieces.targets(edit.package, target, self.by)]
        elif self.by and shape.find(f"{P.txBody}//{A.t}") is None:
            raise DocpatchError("INVALID_REQUEST", f"Only a shape's text is animated by {self.by}.")
        with timeline.changing(edit, root) as tree:
            group = self._add_build(edit, known, tree, target) if target.kind == "shape" else None
            made: list[Element] = []
            triggers = []
            paragraphs = shape.findall(f"{P.txBody}/{A.p}")
            top = min((level_of(paragraphs[n]) for n in indexes if n is not None), default=0)
            for index, subject in subjects:
                follows = made and index is not None and level_of(paragraphs[index]) > top
                triggers.append("with_previous" if follows else self.trigger or "on_click")
                made.append(effect := effect_order.new_effect(TRIGGERS[triggers[-1]], self.delay or 0))
                if group is not None:
                    effect.set("grpId", group)
                self.write(edit, effect, wanted, subject, 0)
                if self.by in ("word", "letter"):
                    pause = xml.make(P.tmPct, {"val": fills.percent(edit.package, 0.1)})
                    pause = xml.make(P.tmAbs, {"val": "100"}) if wanted.name == "appear" else pause
                    order.insert(
                        effect, xml.make(P.iterate, {"type": "wd" if self.by == "word" else "lt"}, pause)
                    )
            self._place(edit, tree, target.part, made)
            known.note(made)
        for effect, trigger in zip(made, triggers, strict=True):
            _confirm_timing(edit, effect, trigger, self.delay or 0, self.duration)
        timeline.remember_paragraphs(edit, shape)
        edit.confirm(all(root in effect.iterancestors() for effect in made), "the effects are in a sequence")
        nodes = [edit.created(animations.node_of(target.part, effect)) for effect in made]
        return one_or_range(nodes)

    def _subject(self, edit: Edit, target: Node) -> tuple[Element, list[int | None]]:
        """The shape, and the index of each paragraph to animate, or None for the whole of it."""
        model, shape = slides_model(edit), shapes.holder(target.element)
        if shape is None or model.page(target.part).kind == "notes":
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "Only a whole shape on a slide, or its text, is animated."
            )
        if groups := list(shape.iterancestors(P.grpSp)):
            group = model.address(Node("shape", target.part, groups[-1]))
            message = f"PowerPoint animates a group as a whole. Target {group}, or ungroup it first."
            raise DocpatchError("UNSUPPORTED_OPERATION", message, candidates=[group])
        if len(model.shapes_by_id(model.page(target.part))[shapes.id_of(shape)]) > 1:
            message = "Another shape on the slide has the same id. Use duplicate_shape and animate the copy."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        if target.kind == "shape" and self.paragraphs is None:
            return shape, [None]
        if target.kind != "shape" and (self.paragraphs or target.each[0].kind != "paragraph"):
            raise DocpatchError(
                "INVALID_REQUEST", 'Target one shape, or some paragraphs without "paragraphs".'
            )
        named = {node.element for node in target.each}
        listed = enumerate(shape.iterfind(f"{P.txBody}/{A.p}"))
        indexes: list[int | None] = [n for n, p in listed if builds.is_shown(p) and named & {p, shape}]
        if not indexes:
            message = f"{model.path(target)} has no paragraphs of text to animate. Animate the whole shape."
            raise DocpatchError("INVALID_REQUEST", message)
        return shape, indexes

    def _add_build(self, edit: Edit, known: EffectIndex, tree: Element, target: Node) -> str | None:
        """List how a shape with text, a chart or a diagram is built. Returns the `grpId` of its effects."""
        shape, id_ = target.element, shapes.id_of(target.element)
        if shape.tag != P.sp and shapes.kind(shape) not in ("chart", "smartart"):
            return None
        group = known.next_build(id_)
        build = xml.make(P.bldP if shape.tag == P.sp else P.bldGraphic, {"spid": id_, "grpId": group})
        if shape.tag != P.sp:
            build.append(
                pieces.build(self.by) if self.by and self.by in pieces.KINDS else xml.make(P.bldAsOne)
            )
        elif self.paragraphs:
            build.set("build", "p")
        elif _is_drawn(edit, target.part, shape):
            build.set("animBg", "1")
        edit.steps.insert(build, into=edit.steps.ensure(tree, P.bldLst))
        return group

    def _place(self, edit: Edit, tree: Element, part: str, made: list[Element]) -> None:
        neighbour = neighbour_of(edit, self.after, self.before, "animation")
        button = None if self.trigger_shape is None else edit.node(self.trigger_shape, "shape")
        if any(node and node.part != part for node in (neighbour, button)) or (neighbour and button):
            message = 'Give one of "after", "before" and "trigger_shape", on the same slide as the target.'
            raise DocpatchError("INVALID_REQUEST", message)
        if neighbour:
            effect_order.put_beside(edit.steps, made, neighbour.element, before=self.before is not None)
        else:
            id_ = button and shapes.id_of(button.element)
            sequence = (
                timing.clicked_sequence(edit.steps, tree, id_)
                if id_
                else timing.main_sequence(edit.steps, tree)
            )
            effect_order.append(edit.steps, sequence, made)


class UpdateAnimation(Playing, tag="update_animation", kw_only=True):
    """Change an animation, or a range of them. What is left out stays."""

    risk = "medium"
    example: ClassVar = {"target": "s3/anim2#5be1", "trigger": "after_previous", "duration": 750}

    effect: effects.Name | None = None

    def run(self, edit: Edit) -> None:
        target = edit.target("animation", "range")
        choices = (self.effect, self.kind, self.direction, self.color, self.scale, self.angle, self.path)
        is_redrawn = any(value is not None for value in choices)
        if not is_redrawn and (self.trigger, self.duration, self.delay) == (None, None, None):
            raise DocpatchError("INVALID_REQUEST", 'Say what to change, such as "effect" or "trigger".')
        known = timeline.index(edit, root := edit.package.xml(target.part))
        with timeline.changing(edit, root):
            for node in target.each:
                edit.changing(node)
                effect = node.element
                if (is_redrawn or self.duration) and (kept := animations.kept_as(effect)):
                    message = (
                        f'That is a {kept}, which is kept, not edited. Its "trigger" and "delay" can change.'
                    )
                    raise DocpatchError("UNSUPPORTED_OPERATION", message)
                if is_redrawn:
                    self._redraw(edit, known, effect)
                elif self.duration:
                    _stretch(edit.steps, effect, self.duration)
                self._retime(edit.steps, effect)
            effect_order.regroup(edit.steps, [node.element for node in target.each])
        for node in target.each:
            _confirm_timing(edit, node.element, self.trigger, self.delay, self.duration)

    def _redraw(self, edit: Edit, known: EffectIndex, effect: Element) -> None:
        old, target = effects.read(effect), effect.find(f".//{P.cBhvr}/{P.tgtEl}")
        name = self.effect or old.name
        if name is None or target is None:
            message = f'That effect ({animations.name_of(effect)}) is kept, not edited. Give a new "effect".'
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        stays_exit = old.kind == "exit" and effects.chosen(name, None, None).kind == "entrance"
        direction = self.direction or (old.direction if old.direction in effects.directions(name) else None)
        wanted = effects.chosen(name, self.kind or ("exit" if stays_exit else None), direction)
        if wanted.kind != old.kind:
            is_whole = not len(target[0])
            _require_no_conflict(known, timing.shape_id(effect), wanted, is_whole=is_whole)
        self.write(edit, effect, wanted, target, timing.duration_ms(effect))

    def _retime(self, steps: Steps, effect: Element) -> None:
        if self.delay is not None:
            steps.set(steps.ensure(effect, P.stCondLst, P.cond), {"delay": str(self.delay)})
        if self.trigger:
            steps.set(effect, {"nodeType": TRIGGERS[self.trigger]})


class MoveAnimation(Placed, tag="move_animation", kw_only=True):
    """Play an animation, or a range of them, `after` or `before` another on its slide."""

    risk = "medium"
    example: ClassVar = {"target": "s3/anim4#0c2d", "before": "s3/anim1#77aa"}

    def run(self, edit: Edit) -> None:
        target, neighbour = edit.target("animation", "range"), self.neighbour(edit, "animation")
        if neighbour is None or neighbour in target.each or neighbour.part != target.part:
            raise DocpatchError(
                "INVALID_REQUEST", 'Give "after" or "before": another animation of the slide.'
            )
        moved, before = [node.element for node in target.each], self.before is not None
        for node in target.each:
            edit.changing(node)
        with timeline.changing(edit, edit.package.xml(target.part)):
            for effect in moved:
                edit.steps.set(effect, {"nodeType": timing.trigger(effect)})
            effect_order.remove(edit.steps, moved)
            effect_order.put_beside(edit.steps, moved, neighbour.element, before=before)
        first, second = (moved[-1], neighbour.element) if before else (neighbour.element, moved[0])
        is_next = (first, second) in pairwise(effect_order.played_around(second))
        edit.confirm(is_next, "the animations play one after the other")


class DeleteAnimation(Operation, tag="delete_animation", kw_only=True):
    """Delete an animation, a range of them, or all those of a shape or a slide."""

    risk = "medium_high"
    overwrites = True
    example: ClassVar = {"target": "s3/anim2#5be1"}

    def run(self, edit: Edit) -> None:
        target = edit.target("animation", "shape", "slide", "range")
        going: dict[str, dict[Element, None]] = {}
        for node in target.each:
            going.setdefault(node.part, {}).update(dict.fromkeys(_effects_within(edit, node)))
        if not any(going.values()):
            raise DocpatchError("TARGET_NOT_FOUND", f"{edit.model.path(target)} has no animation.")
        for part, own in going.items():
            for effect in own:
                edit.deleting(animations.node_of(part, effect))
        for part, own in going.items():
            if own:
                with timeline.changing(edit, root := edit.package.xml(part)):
                    timeline.index(edit, root).forget(own)
                    effect_order.remove(edit.steps, list(own))
                edit.confirm(not any(root in e.iterancestors() for e in own), "the effects are gone")


def _confirm_timing(
    edit: Edit, effect: Element, trigger: str | None, delay_ms: int | None, duration_ms: int | None
) -> None:
    seen = animations.trigger_of(effect), timing.delay_ms(effect), timing.duration_ms(effect)
    pairs = zip((trigger, delay_ms, duration_ms), seen, strict=True)
    edit.confirm(all(asked in (None, found) for asked, found in pairs), "it is timed as requested")


def _effects_within(edit: Edit, node: Node) -> list[Element]:
    if node.kind == "shape":
        return timeline.index(edit, edit.package.xml(node.part)).effects_of(shapes.id_of(node.element))
    return [node.element] if node.kind == "animation" else timing.all_effects(timing.of(node.element))


def _require_no_conflict(known: EffectIndex, id_: str | None, wanted: Effect, *, is_whole: bool) -> None:
    others = known.effects_of(id_) if wanted.kind == "entrance" else ()
    entrance = next((other for other in others if other.get("presetClass") == "entr"), None)
    if entrance is not None and (entrance.find(f".//{P.spTgt}/*") is None) != is_whole:
        how = "piece by piece" if is_whole else "as a whole"
        message = f"The shape already enters {how}; it cannot do both. Use delete_animation on it first."
        raise DocpatchError("INVALID_REQUEST", message)


def _is_drawn(edit: Edit, part: str, shape: Element) -> bool:
    """Whether there is a fill or a line to animate along with the text."""
    found = (
        inheritance.fill(edit.package, part, shape),
        inheritance.outline(edit.package, part, shape)[0].child(*FILLS),
    )
    return any(paint and paint.element.tag != A.noFill for paint in found)


def _stretch(steps: Steps, effect: Element, duration_ms: int) -> None:
    """Rescale every behaviour of an effect, whatever it is. One that hides the shape stays at the very end."""
    old_ms = timing.duration_ms(effect)
    if not old_ms:
        raise DocpatchError(
            "INVALID_REQUEST", 'That effect takes no time. Give a "delay", or another "effect".'
        )
    for behaviour in effect.iterfind(f"{P.childTnLst}/*/{P.cBhvr}/{P.cTn}"):
        start, length = timing.delay_ms(behaviour), values.number(behaviour.get("dur"))
        new_start, new_end = (round(moment * duration_ms / old_ms) for moment in (start, start + length))
        if length > 1:
            steps.set(behaviour, {"dur": str(max(2, new_end - new_start))})
        elif start:
            new_start = max(0, new_end - 1)
        for condition in behaviour.iterfind(f"{P.stCondLst}/{P.cond}") if start else ():
            steps.set(condition, {"delay": str(new_start)})
