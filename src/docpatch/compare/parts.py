"""Compares the parts that have no address: styles, numbering, themes, properties, macros and any other."""

from collections.abc import Iterator

from docpatch.compare import matching, word_styles
from docpatch.compare.change import Change
from docpatch.compare.facts import Facts, Side, differing
from docpatch.package import content_types, relationships
from docpatch.package.namespaces import W
from docpatch.package.relationships import ROOT

_SUBJECTS = {
    "stylesWithEffects": "styles", "numbering": "numbering", "settings": "settings",
    "theme": "theme", "core-properties": "properties", "extended-properties": "properties",
    "custom-properties": "properties", "vbaProject": "macros", "customXml": "data",
}  # fmt: skip
# These follow from the comments, which have rows of their own.
_OF_COMMENTS = (
    "commentsExtended",
    "commentsIds",
    "commentsExtensible",
    "people",
    "commentAuthors",
    "authors",
)
_RENEWED_BY_SAVING = ("thumbnail", "viewProps")


def compare(old: Side, new: Side, found: list[Change]) -> Iterator[Change]:
    passed = [*_RENEWED_BY_SAVING, *(_OF_COMMENTS if any(map(_is_about_comment, found)) else ())]
    olds, news = ([item for item in _loose(side).items() if item[1] not in passed] for side in (old, new))
    counterparts = matching.by_keys(olds, news, lambda item: item, lambda item: item[1] or None)
    kept = set(counterparts.values())
    yield from (
        Change("removed", None, None, kind, part=p) for i, (p, kind) in enumerate(olds) if i not in kept
    )
    for j, (part, kind) in enumerate(news):
        if j not in counterparts:
            yield Change("added", None, None, "", kind, part=part)
        elif old.stamp(was := olds[counterparts[j]][0]) == new.stamp(part):
            continue
        elif kind == "styles":
            yield from word_styles.compare(old, new, was, part)
        else:
            changes = differing(_SUBJECTS.get(kind, "part"), None, None, old.of_part(was), new.of_part(part))
            yield from (change._replace(part=part) for change in changes)
    for change in differing("package", None, None, _unseen(old), _unseen(new)):
        yield change._replace(part=new.package.main)


def _is_about_comment(change: Change) -> bool:
    nodes = filter(None, (change.old, change.new))
    return any(node.kind == "comment" or "comment" in node.part.lower() for node in nodes)


def _loose(side: Side) -> dict[str, str]:
    """The parts that no other comparison takes in, each with the kind of relationship that leads to it."""
    package = side.package
    reachable = set(package.reachable())
    found: dict[str, str] = {}
    for source in (ROOT, *side.names):
        links = package.relationships(source)
        if source == ROOT or any(not link.external and link.target not in side.names for link in links):
            links = links if source == ROOT else side.implicit(source)
            found |= {link.target: link.kind for link in links if not link.external}
    for part in package.parts:
        if part not in reachable and part != content_types.PART and relationships.source_of(part) is None:
            found[part] = ""
    return {part: kind for part, kind in found.items() if package.has(part) and part not in side.names}


def _unseen(side: Side) -> Facts:
    """The kind of file, the links that nothing shows, and the lines that stand above notes."""
    package = side.package
    lines = [f"kind {package.extension}"]
    for source in side.names:
        if any(link.external for link in package.relationships(source)):
            lines += [f"{link.kind} {link.target}" for link in side.implicit(source) if link.external]
    for kind in ("footnotes", "endnotes"):
        for part in package.related(package.main, kind):
            separators = (note for note in package.xml(part) if note.get(W.type, "normal") != "normal")
            lines += [f"separator {t.text}" for note in separators for t in note.iter(W.t)]
    return tuple(sorted(lines))
