"""Which of a file's properties differ, so that a merge can take them one by one."""

from docpatch.compare.changes import Comparison
from docpatch.compare.difference import Difference
from docpatch.compare.facts import TRACES_IN_PROPERTIES
from docpatch.package import xml
from docpatch.package.namespaces import local_name
from docpatch.package.package import Package
from docpatch.package.xml import Element

Name = tuple[str, str]
"""A property's tag, and the case-folded name of a custom one."""


def listed(package: Package, part: object) -> dict[Name, Element]:
    entries = xml.children(package.xml(part)) if isinstance(part, str) else ()
    return {(xml.tag_of(own), own.get("name", "").casefold()): own for own in entries}


def changed(comparison: Comparison, each: Difference) -> dict[Name, Element | None]:
    """Each property that differs, as the new version has it. Empty unless the difference is of properties."""
    if (each.change, each.aspect) != ("properties", "part") or comparison.old is None:
        return {}
    old = listed(comparison.old.package, each.old_subject)
    new = listed(comparison.new.package, each.new_subject)
    return {
        name: new.get(name)
        for name in old | new
        if _value(old.get(name)) != _value(new.get(name))
        and not TRACES_IN_PROPERTIES.fullmatch(local_name(name[0]))
    }


def _value(entry: Element | None) -> list[tuple[str, str]]:
    return [] if entry is None else [(xml.tag_of(own), own.text) for own in entry.iter("*") if own.text]
