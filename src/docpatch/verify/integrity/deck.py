"""Rules between the parts of a deck: its lists of slides and masters, layouts and notes."""

from collections.abc import Iterator

from docpatch.package.namespaces import P14, P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.verify.integrity.fault import Finding, parse_int, repeated

_FIRST_SLIDE_ID, _FIRST_MASTER_ID = 256, 1 << 31


def findings(package: Package, part: str, root: Element) -> Iterator[Finding]:
    if root.tag == P.presentation:
        yield from _slide_list(package, root)
        yield from _sections(root)
        yield from _masters(package, root)
    elif root.tag == P.sld:
        if len(package.related(part, "slideLayout")) != 1:
            yield "slide-layout", "The slide does not have exactly one layout."
        if any(
            package.related(notes, "slide")[:1] != [part] for notes in package.related(part, "notesSlide")
        ):
            yield "notes-link", "The slide's notes do not point back at it."
    elif root.tag == P.notes:
        if not any(part in package.related(s, "notesSlide") for s in package.related(part, "slide")):
            yield "notes-link", "The notes do not point at the slide that has them."
        if not package.related(part, "notesMaster"):
            yield "notes-link", "The notes have no notes master."
    elif root.tag == P.sldLayout:
        masters = package.related(part, "slideMaster")
        if len(masters) != 1 or part not in package.related(masters[0], "slideLayout"):
            yield "slide-layout", "The layout does not belong to exactly one master."
    elif root.tag == P.sldMaster:
        listed = _listed(package, part, root, P.sldLayoutId)
        if set(package.related(part, "slideLayout")).difference(listed):
            yield "slide-layout", "The master does not list all its layouts."
    if root.tag in (P.sldMaster, P.notesMaster) and not package.related(part, "theme"):
        yield "master-list", "The master has no theme."


def _listed(package: Package, part: str, root: Element, tag: str) -> list[str]:
    return list(filter(None, (package.target(part, entry.get(R.id)) for entry in root.iter(tag))))


def _unlisted(package: Package, kind: str, listed: list[str]) -> list[str]:
    others = sorted(set(package.parts) - set(listed))
    return [part for part in others if (package.types.of(part) or "").endswith(f".{kind}+xml")]


def _slide_list(package: Package, root: Element) -> Iterator[Finding]:
    ids = [entry.get("id") for entry in root.iter(P.sldId)]
    for id_ in repeated(ids):
        yield "repeated-id", f"Slide id {id_} is repeated."
    for value in ids:
        if not _FIRST_SLIDE_ID <= parse_int(value, 0) < _FIRST_MASTER_ID:
            yield "id-range", f"Slide id {value} is out of range."
    slides = _listed(package, package.main, root, P.sldId)
    for slide in repeated(slides):
        yield "slide-list", f"{slide} is in the slide list twice."
    for slide in _unlisted(package, "slide", slides):
        yield "slide-list", f"{slide} is not in the slide list."
    for slide in sorted(set(_listed(package, package.main, root, P.sld)) - set(slides)):
        yield "custom-show", f"A custom show names {slide}, which is not in the slide list."


def _sections(root: Element) -> Iterator[Finding]:
    sections = list(root.iter(P14.section))
    members = [entry.get("id") for section in sections for entry in section.iter(P14.sldId)]
    if sections and members != [entry.get("id") for entry in root.iter(P.sldId)]:
        yield "sections", "The sections do not hold each slide once, in the deck's order."
    for id_ in repeated(section.get("id") for section in sections):
        yield "repeated-id", f"Section id {id_} is repeated."


def _masters(package: Package, root: Element) -> Iterator[Finding]:
    masters = _listed(package, package.main, root, P.sldMasterId)
    notes_masters = _listed(package, package.main, root, P.notesMasterId)
    for part in _unlisted(package, "slideMaster", masters) + _unlisted(package, "notesMaster", notes_masters):
        yield "master-list", f"{part} is not listed in the presentation."
    entries = [*root.iter(P.sldMasterId), *(e for m in masters for e in package.xml(m).iter(P.sldLayoutId))]
    ids = [id_ for entry in entries if (id_ := entry.get("id"))]
    for id_ in repeated(ids):
        yield "repeated-id", f"Master or layout id {id_} is repeated."
    for id_ in ids:
        if not _FIRST_MASTER_ID <= parse_int(id_, 0) < 1 << 32:
            yield "id-range", f"Master or layout id {id_} is out of range."
