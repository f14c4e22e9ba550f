"""Removes the relationships and parts that an edit left unused, so that deleted content leaves the file."""

import re

from docpatch.package import relationships
from docpatch.package.package import Package
from docpatch.protocol.steps import Steps

_ONLY_BY_ID = ("image", "hdphoto", "hyperlink", "media", "audio", "video")
"""Relationships of these kinds serve nothing unless the part's markup names them."""


class Sweeper:
    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._in_doubt: set[tuple[str, str]] = set()
        """Relationships that were released but still in use, and that a later operation may drop."""

    def sweep(self, *, final: bool) -> None:
        """A Word body is costly to search, so its turn comes once, at the end."""
        package, steps = self._steps.package, self._steps
        if final:
            steps.released |= {
                each for each in self._in_doubt | steps.relationships if _is_by_id(package, *each)
            }
        by_part: dict[str, list[str]] = {}
        for part, id_ in sorted(steps.released):
            if final or not package.is_body(part):
                by_part.setdefault(part, []).append(id_)
                steps.released.discard((part, id_))
        for part, ids in by_part.items():
            used = _ids_in_use(package, part, ids) if package.has(part) else set(ids)
            for id_ in ids:
                if id_ in used:
                    self._in_doubt.add((part, id_))
                else:
                    steps.unrelate(part, id_)
                    _unrelate_drawing_of_diagram(steps, part)
        if steps.unlinked:
            for part in sorted(_cut_off(package, steps.unlinked)):
                steps.remove_part(part)
            steps.unlinked.clear()


def _cut_off(package: Package, suspects: set[str]) -> set[str]:
    """The suspects that nothing leads to, and the parts that only they lead to."""
    found, waiting = set(), list(suspects)
    for part in waiting:
        if part not in found and package.has(part) and not package.incoming.is_reachable(part):
            found.add(part)
            waiting += [link.target for link in package.relationships(part) if not link.external]
    return found


def _is_by_id(package: Package, part: str, id_: str) -> bool:
    link = package.relationship(part, id_)
    is_markup = package.has(part) and (package.is_parsed(part) or package.is_body(part))
    return is_markup and link is not None and link.kind in _ONLY_BY_ID


def _ids_in_use(package: Package, part: str, ids: list[str]) -> set[str]:
    """Those of `ids` at least."""
    if package.is_body(part):
        found = re.findall(
            rb""":(?:id|embed|link|dm|lo|qs|cs|pict|href|relid)\s*=\s*["']([^"']*)""", package.current(part)
        )
        return {id_.decode() for id_ in found}
    if not any(package.relationship(part, id_) for id_ in ids):
        return set()
    only = ids[0] if len(ids) == 1 else None
    return {node.get(name, "") for node, name in relationships.ids_in(package.xml(part), only)}


def _unrelate_drawing_of_diagram(steps: Steps, part: str) -> None:
    """SmartArt's drawing is related to the page, but named only in the diagram's data."""
    package = steps.package
    drawings = [link.id for link in package.relationships(part) if link.kind == "diagramDrawing"]
    datas = package.related(part, "diagramData") if drawings else []
    named = {ext.get("relId") for data in datas for ext in package.xml(data).iter("{*}dataModelExt")}
    for id_ in drawings:
        if id_ not in named:
            steps.unrelate(part, id_)
