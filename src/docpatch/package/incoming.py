"""A package's relationships read backwards, so that asking what leads to a part does not walk the whole file."""

from collections.abc import Callable, Iterator, Mapping

from docpatch.package.content_types import key
from docpatch.package.relationships import ROOT, Relationship


class Incoming:
    """It learns of each relationship that is added. One that is gone is passed over when it comes up."""

    def __init__(self, links_of: Callable[[str], Mapping[str, Relationship]]) -> None:
        self._links_of = links_of
        self._by_target: dict[str, dict[tuple[str, str], None]] = {}
        self._sources: set[str] = set()
        self.learn(ROOT)

    def learn(self, source: str, added: Relationship | None = None) -> None:
        """Index the relationships of a part, or only the one `added` to them, and all that they lead to."""
        links = [added] if added and source in self._sources else self._links_of(source).values()
        self._sources.add(source)
        waiting = [(source, link) for link in links]
        for owner, link in waiting:
            if not link.external:
                self._by_target.setdefault(key(link.target), {})[owner, link.id] = None
                if link.target not in self._sources:
                    self._sources.add(link.target)
                    waiting += [(link.target, own) for own in self._links_of(link.target).values()]

    def links_to(self, part: str) -> Iterator[tuple[str, Relationship]]:
        """Each relationship that leads to a part, after its source."""
        for source, id_ in self._by_target.get(key(part), ()):
            link = self._links_of(source).get(id_)
            if link and not link.external and key(link.target) == key(part):
                yield source, link

    def is_reachable(self, part: str) -> bool:
        """Whether a chain of relationships leads to the part from the package's own."""
        seen, path = {part}, [self.links_to(part)]
        while path:
            source = next((source for source, _ in path[-1] if source not in seen), None)
            if source == ROOT:
                return True
            if source is None:
                path.pop()
            else:
                seen.add(source)
                path.append(self.links_to(source))
        return False
