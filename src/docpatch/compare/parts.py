"""Compares the parts that have no address: styles, numbering, themes, properties, macros and any other."""

import re
from collections.abc import Iterator

from docpatch.compare import matching, word_styles
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import BOUND_DATA, Difference
from docpatch.compare.facts import Facts, Side, differing
from docpatch.package import content_types, relationships
from docpatch.package.namespaces import A, W
from docpatch.package.relationships import ROOT
from docpatch.protocol.model import PAGE_KINDS, Node

_SUBJECTS = {
    "stylesWithEffects": "styles", "settings": "settings",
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
# Lists are compared one by one.
_RENEWED_BY_SAVING = ("thumbnail", "viewProps", "numbering")
_NO_PART_OF_A_REDLINE = (
    "fontTable",
    "webSettings",
    "stylesWithEffects",
    "glossaryDocument",
    "",
)
_MADE_WHEN_NEEDED = ("settings", "core-properties", "extended-properties", "custom-properties")
_OF_NOTES = re.compile(r"settings/(foot|end)notePr($|/(foot|end)note$)")
_SETTINGS_THAT_SHOW = re.compile(
    r"evenAndOddHeaders|mirrorMargins|[pP]rotection|trackRevisions|(foot|end)notePr"
)
_KEPT_BY_OFFICE = re.compile(r"fontTable|webSettings|stylesWithEffects|docProps/app|presProps|people")


def compare(old: Side, new: Side, back: Counterparts, found: list[Difference]) -> Iterator[Difference]:
    """`found` are the differences of the content. Those that bring a new style are tied to it."""
    passed = [*_RENEWED_BY_SAVING, *_OF_COMMENTS]
    passed += ["tableStyles"] * any(map(_is_about_table, found))
    passed += _NO_PART_OF_A_REDLINE if new.purpose == "proof" else ()
    come = [each.node for each in found if each.old is None and each.kind in PAGE_KINDS]
    gone = [each.node for each in found if each.new is None and each.kind in PAGE_KINDS]
    olds, news = (
        [item for item in _loose(side, own).items() if item[1] not in passed]
        for side, own in ((old, gone), (new, come))
    )
    counterparts = matching.by_keys(olds, news, lambda item: item, lambda item: item[1] or None)
    for before, after in matching.paired(olds, news, counterparts):
        was, part = before and before[0], after and after[0]
        kind = (after or before or ("", ""))[1]
        if kind == "notesMaster" and not (was and part):
            continue  # It comes with the first notes.
        if was and part:
            back.parts[part] = was
            if old.has_same(was, new, part):
                continue
        if kind == "styles":
            yield from word_styles.compare(old, new, was, part, found)
            continue
        facts = _facts(old, was, kind), _facts(new, part, kind)
        if kind.endswith("properties") and _entries(facts[0]) == _entries(facts[1]):
            continue
        if (was and part) or kind in _MADE_WHEN_NEEDED or (kind, new.purpose) == ("customXml", "proof"):
            own = list(differing(_SUBJECTS.get(kind, "part"), None, None, *facts))
        else:
            own = [
                Difference("added", None, None, "", kind) if part else Difference("removed", None, None, kind)
            ]
        ties = frozenset([BOUND_DATA] if kind in ("customXml", "core-properties") else [])
        yield from (
            d._replace(part=part or was or "", aspect="part", subjects=(was, part), ties=ties) for d in own
        )
    for change in differing("package", None, None, _unseen(old), _unseen(new), aspect=""):
        yield change._replace(part=new.package.main)


def is_bookkeeping(each: Difference) -> bool:
    """Whether Office may make this difference merely by saving."""
    if each.change == "settings":
        return not _SETTINGS_THAT_SHOW.search(f"{each.before} {each.after}")
    if each.change == "styles":
        return each.is_upkeep or "stylesWithEffects" in each.part
    return each.kind == "part" and bool(_KEPT_BY_OFFICE.search(each.part))


def _facts(side: Side, part: str | None, kind: str) -> Facts:
    lines = side.of_part(part) if part else ()
    if kind in _MADE_WHEN_NEEDED:
        lines = tuple(line for line in lines[1:] if not _OF_NOTES.match(line))
    if kind.endswith("properties"):  # An empty one says what its absence would.
        lines = tuple(
            line for line in lines if " " in line and not (side.purpose == "proof" and "/creator " in line)
        )
    if kind == "settings" and side.purpose == "proof":
        return tuple(
            line for line in lines if _SETTINGS_THAT_SHOW.search(line) and "trackRevisions" not in line
        )
    if kind == "customXml" and side.purpose == "proof":  # Only its values, not the schemas that it names.
        return tuple(line for line in lines if line.endswith('"') and not line.startswith("schema"))
    return lines


def _entries(lines: Facts) -> list[list[str]]:
    """The lines of each of a file's properties. The order of the properties means nothing."""
    entries: list[list[str]] = []
    for line in lines:
        if not entries or line.partition(" ")[0].count("/") < 2:
            entries.append([])
        entries[-1].append(line)
    return sorted(entries)


def _is_about_table(each: Difference) -> bool:
    """A deck's table brings its style along."""
    return (
        each.new is not None
        and each.aspect in ("whole", "properties")
        and each.new.element.find(f".//{A.tbl}") is not None
    )


def _loose(side: Side, pages: list[Node]) -> dict[str, str]:
    """The parts that no other comparison takes in, each with the kind of relationship that leads to it.

    The `pages` are those that only this side has. What they lead to goes with them, as does a master's theme.
    """
    package = side.package
    reachable = set(package.reachable())
    found: dict[str, str] = {}
    lone = {page.part for page in pages}
    for source in (own for own in (ROOT, *side.names) if own not in lone):
        links = package.relationships(source)
        if source == ROOT or any(not link.external and link.target not in side.names for link in links):
            links = links if source == ROOT else side.implicit(source)
            found |= {link.target: link.kind for link in links if not link.external}
    for part in package.parts:
        if part not in reachable and part != content_types.PART and relationships.source_of(part) is None:
            found[part] = ""
    apart = side.names.keys() | {theme for page in lone for theme in package.related(page, "theme")}
    return {part: kind for part, kind in found.items() if package.has(part) and part not in apart}


def _unseen(side: Side) -> Facts:
    """The kind of file, the links that nothing shows, and the lines that stand above notes."""
    package = side.package
    lines = [f"kind {package.extension}"]
    for source in side.names if side.purpose == "review" else ():
        if any(link.external for link in package.relationships(source)):
            lines += [f"{link.kind} {link.target}" for link in side.implicit(source) if link.external]
    for kind in ("footnotes", "endnotes"):
        for part in package.related(package.main, kind):
            separators = (note for note in package.xml(part) if note.get(W.type, "normal") != "normal")
            lines += [f"separator {t.text}" for note in separators for t in note.iter(W.t)]
    return tuple(sorted(lines))
