"""Brings the font files that another deck embeds, for the pages that come from it."""

from collections.abc import Iterable
from functools import cache

from docpatch.drawing.theme import owners
from docpatch.package import xml
from docpatch.package.namespaces import A, P, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.objects import graphics
from docpatch.slides.pages.related_parts import Copier

_FACES = (P.regular, P.bold, P.italic, P.boldItalic)
_NAMING = (A.latin, A.ea, A.cs, A.sym, A.font, A.buFont)
_FLAGS_OFFSET, _SUBSET = 12, 1
"""In the header of an Embedded OpenType file."""


def bring(edit: Edit, source: Package, pages: Iterable[str], others: Iterable[str]) -> None:
    """Embed those of the source's fonts that `pages` of this deck use.

    A subset has only the letters of the source's text. It stays behind if `others`, the pages with this deck's own
    text, use that font too, since their letters would be missing from it.
    """
    package, presentation = edit.package, edit.package.xml(edit.package.main)
    offered, present = _embedded(source), _embedded(package)
    used = _used(package, pages) if offered else set()
    used_by_others = cache(lambda: _used(package, others))
    for name in (name for name in offered if name in used):
        theirs, ours = _files(source, offered[name]), _files(package, present.get(name))
        new = [face for face in theirs if face not in ours]
        is_lacking = any(_is_subset(data) and data != theirs.get(face, data) for face, data in ours.items())
        if not ours and any(map(_is_subset, theirs.values())) and name in used_by_others():
            new, is_lacking = [], True
        if is_lacking:
            edit.warn(
                f'Only some letters of the font "{_name(offered[name])}" are embedded, so it cannot serve both '
                "files' text. Embed it again in PowerPoint, for readers who lack it."
            )
        if new:
            with edit.steps.supporting():
                _embed(edit, source, offered[name], present.get(name), new)
                edit.steps.set(presentation, {"embedTrueTypeFonts": "1"})


def _embed(edit: Edit, source: Package, theirs: Element, ours: Element | None, faces: list[str]) -> None:
    """Give this deck's entry for a font, or a new one, these of the source's faces."""
    main, steps = edit.package.main, edit.steps
    if ours is None:
        ours = xml.make(P.embeddedFont, None, *map(xml.clone, theirs.findall(P.font)))
        steps.add(steps.ensure(edit.package.xml(main), P.embeddedFontLst), ours)
    for face in theirs.iterchildren(*faces):
        Copier(edit, source).relink(copy := xml.clone(face), source.main, main)
        steps.put(ours, copy)


def _embedded(package: Package) -> dict[str, Element]:
    """Each `p:embeddedFont`, by its case-folded name."""
    entries = package.xml(package.main).iterfind(f"{P.embeddedFontLst}/{P.embeddedFont}")
    return {name.casefold(): entry for entry in entries if (name := _name(entry))}


def _name(entry: Element) -> str:
    return xml.attribute(entry, P.font, "typeface") or ""


def _files(package: Package, entry: Element | None) -> dict[str, bytes]:
    """By the tag of each face."""
    parts = {face: package.target(package.main, xml.attribute(entry, face, R.id)) for face in _FACES}
    return {face: package.read(part) for face, part in parts.items() if part}


def _is_subset(data: bytes) -> bool:
    return len(data) > _FLAGS_OFFSET and bool(data[_FLAGS_OFFSET] & _SUBSET)


def _used(package: Package, pages: Iterable[str]) -> set[str]:
    """The case-folded fonts that pages name, with their notes, charts, diagrams and all that they inherit from."""
    shown = [own for page in pages for own in (page, *package.related(page, "notesSlide"))]
    parts = {owner for page in shown for owner in owners(package, page)}
    parts |= {own for part in parts for own in graphics.parts(package, part, package.xml(part))}
    parts |= {own for part in parts for own in package.related(part, "theme", "themeOverride")}
    return {
        font.get("typeface", "").casefold() for part in parts for font in package.xml(part).iter(*_NAMING)
    }
