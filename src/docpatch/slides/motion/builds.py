"""Keeps animations of paragraphs, which name them by index, in step with a shape's text."""

from collections.abc import Iterable

from docpatch.drawing import values
from docpatch.drawing.paragraph import level_of
from docpatch.drawing.reader import text_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.steps import Steps
from docpatch.slides.model import slides_state
from docpatch.slides.motion import effect_order, timeline, timing
from docpatch.slides.objects import shapes


def is_shown(paragraph: Element) -> bool:
    """PowerPoint gives an empty paragraph no effect of its own."""
    return bool(text_of(paragraph).strip()) or paragraph.find(".//{*}oMath") is not None


def follow_paragraphs(edit: Edit, root: Element, bodies: Iterable[Element]) -> None:
    """Effects follow their paragraphs or go with them, and a new paragraph joins the build around it."""
    stale = []
    for body in bodies:
        as_opened = [child for child in edit.package.children_as_opened(body) if child.tag == A.p]
        before, now = slides_state(edit).counted_paragraphs.get(body, as_opened), body.findall(A.p)
        if before and before != now:
            stale += [(group, before, now) for group in _groups(edit, root, xml.parent_of(body))]
            timeline.remember_paragraphs(edit, body)
    if stale:
        with edit.steps.supporting(), timeline.rewriting(edit, root) as tree:
            for group, before, now in stale:
                _follow(
                    edit.steps, tree, group, before, {paragraph: index for index, paragraph in enumerate(now)}
                )


def _groups(edit: Edit, root: Element, shape: Element) -> list[list[Element]]:
    """The effects on a shape's paragraphs, by the build that they belong to."""
    id_ = shapes.id_of(shape)
    own = set(filter(timing.paragraph_indexes, timeline.index(edit, root).effects_of(id_)))
    # Of shapes that share an id, the timing means the first.
    if not own or next((each for each in shapes.walk(root) if shapes.id_of(each) == id_), None) is not shape:
        return []
    groups: dict[object, list[Element]] = {}
    for effect in filter(own.__contains__, timing.all_effects(timing.of(root))):
        key = timing.sequence_of(effect), effect.get("grpId"), effect.get("presetClass")
        groups.setdefault(key, []).append(effect)
    return list(groups.values())


def _follow(
    steps: Steps, tree: Element, group: list[Element], before: list[Element], indexes: dict[Element, int]
) -> None:
    sequence = timing.sequence_of(group[0])
    covered = {
        effect: [before[n] for n in timing.paragraph_indexes(effect) if n < len(before)] for effect in group
    }
    starts = [timing.paragraph_indexes(effect)[0] for effect in group]
    staying = []
    for effect in group:
        if numbers := [indexes[paragraph] for paragraph in covered[effect] if paragraph in indexes]:
            _aim(steps, effect, min(numbers), max(numbers))
            staying.append(effect)
    playing = [effect for effect in timing.effects(sequence) if effect in staying or effect not in covered]
    if starts == sorted(starts):  # It played from the top down, and still does.
        in_order = iter(sorted(staying, key=lambda effect: timing.paragraph_indexes(effect)[0]))
        playing = [next(in_order) if effect in covered else effect for effect in playing]
    animated = {paragraph for paragraphs in covered.values() for paragraph in paragraphs}
    build = _build_of(tree, group[0])
    is_whole = len(animated) > 1 and all(p in animated for p in before if p in indexes and is_shown(p))
    added = []
    if staying and (is_whole or (build is not None and build.get("build") == "p")):
        depth = 1 if build is None else int(values.number(build.get("bldLvl"), 1))
        added = _join(steps, playing, staying, list(indexes), set(indexes) - set(before), depth)
    effect_order.arrange(steps, sequence, playing, [*group, *added])


def _join(
    steps: Steps,
    playing: list[Element],
    group: list[Element],
    paragraphs: list[Element],
    new: set[Element],
    depth: int,
) -> list[Element]:
    """Give each new paragraph a copy of its neighbour's effect, and return the copies.

    A paragraph that is `depth` levels in comes with its parent.
    """
    added = []
    by_index = {index: effect for effect in group for index in timing.paragraph_indexes(effect)}
    for index, paragraph in enumerate(paragraphs):
        if paragraph not in new or index in by_index or not is_shown(paragraph):
            continue
        earlier = [n for n in by_index if n < index]
        neighbour = by_index[max(earlier) if earlier else min(by_index)]
        peers = [n for n in by_index if level_of(paragraphs[n]) == level_of(paragraph)]
        like = by_index[min(peers, key=lambda n: abs(n - index))] if peers else neighbour
        starts = timing.trigger(like) if peers or level_of(paragraph) < depth else timing.WITH
        by_index[index] = effect = timing.copy_of(like, f"for paragraph {index}")
        effect.set("nodeType", starts)
        _aim(steps, effect, index, index)
        playing.insert(playing.index(neighbour) + bool(earlier), effect)
        added.append(effect)
    return added


def _build_of(tree: Element, effect: Element) -> Element | None:
    wanted = timing.shape_id(effect), effect.get("grpId")
    return next((b for b in tree.iter(P.bldP) if (b.get("spid"), b.get("grpId")) == wanted), None)


def _aim(steps: Steps, effect: Element, first: int, last: int) -> None:
    for span in effect.iter(P.pRg):
        steps.set(span, {"st": str(first), "end": str(last)})
