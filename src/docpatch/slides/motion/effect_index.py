"""A page's effects and builds by shape, so that a long patch need not read the whole timing each time."""

from collections import defaultdict
from collections.abc import Iterable

from docpatch.drawing import values
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.slides.motion import timing


class EffectIndex:
    """It stays right as long as it is told of the effects that come and go."""

    def __init__(self, root: Element) -> None:
        self.needs_tidying = False
        self._effects: dict[str | None, dict[Element, None]] = defaultdict(dict)
        self._builds_used: set[tuple[str | None, str | None]] = set()
        self._last_build: dict[str | None, int] = {}
        tree = timing.of(root)
        self.note(timing.all_effects(tree))
        for build in () if tree is None else tree.iterfind(f"{P.bldLst}/*"):
            self._note_build(build.get("spid"), build.get("grpId"))

    def effects_of(self, shape_id: str | None) -> list[Element]:
        return list(self._effects[shape_id])

    def next_build(self, shape_id: str) -> str:
        """A `grpId` that the shape does not have."""
        return str(self._last_build.get(shape_id, -1) + 1)

    def note(self, new: Iterable[Element]) -> None:
        for effect in new:
            shape_id, group = timing.shape_id(effect), effect.get("grpId")
            self._effects[shape_id][effect] = None
            self._builds_used.add((shape_id, group))
            self._note_build(shape_id, group)

    def forget(self, gone: Iterable[Element]) -> None:
        for effect in gone:
            self._effects[timing.shape_id(effect)].pop(effect, None)

    def abandoned_builds(self, tree: Element) -> list[Element]:
        """Those that had effects and now have none."""
        unused = self._builds_used - {(timing.shape_id(e), e.get("grpId")) for e in timing.all_effects(tree)}
        return [b for b in tree.iterfind(f"{P.bldLst}/*") if (b.get("spid"), b.get("grpId")) in unused]

    def _note_build(self, shape_id: str | None, group: str | None) -> None:
        self._last_build[shape_id] = max(self._last_build.get(shape_id, -1), int(values.number(group, -1)))
