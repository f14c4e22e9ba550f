"""Gives a paragraph the wanted atoms, and says in the receipt what went."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text import atom_plan, bookmark_places
from docpatch.text.links import Destination, safe
from docpatch.text.marks import Atom, Mark, Reading, link_of, marks_of
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span

_MAIL = r"[^\s@]+@[^\s@]+\.\w+"
_WEB = r"(?i)(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?"


def write(edit: Edit, readings: Sequence[Reading], paragraphs: Sequence[Sequence[Atom]]) -> None:
    """Give each paragraph its atoms, which may come from any of the others."""
    markups = {reading.paragraph: reading.markup for reading in readings}
    paragraphs = bookmark_places.follow(readings, paragraphs)
    wanted: set[Mark] = set()
    for reading, atoms in zip(readings, paragraphs, strict=True):
        reading.lend_formatting(edit)
        for mark in dict.fromkeys(mark for atom in atoms for mark in (*atom.around, atom.thing) if mark):
            wanted.add(mark)
            if mark.paragraph is not reading.paragraph and mark.paragraph in markups:
                markups[mark.paragraph].lend(edit, mark)
    for reading, atoms in zip(readings, paragraphs, strict=True):
        _write_one(edit, reading, atoms, wanted)


def _write_one(edit: Edit, reading: Reading, atoms: Sequence[Atom], wanted: set[Mark]) -> None:
    if [atom.content for atom in atoms] == [atom.content for atom in reading.atoms]:
        return
    paragraph, markup = reading.paragraph, reading.markup
    # A sign that only a symbol font has takes that font wherever it is repeated.
    signs = {
        a.text: a.formatting for a in reading.atoms if a.text > "\uefff" and "symbol" in a.formatting.values
    }
    atoms = [
        a._replace(formatting=signs[a.text], like=-1)
        if a.text in signs and a.start < 0 and not a.formatting.is_special
        else a
        for a in atoms
    ]
    plan, reformatted = atom_plan.plan(reading, atoms, wanted)
    if plan.changes:
        markup.write(edit, plan)
        edit.rewritten.add(paragraph.element)
    edit.confirm(paragraph.text == "".join(atom.text for atom in atoms), "the paragraph has its new text")
    for _, group in groupby(enumerate(reformatted), lambda own: (own[1][0] - own[0], own[1][1][1:3])):
        characters = [character for _, character in group]
        start, end, like = characters[0][0], characters[-1][0] + 1, characters[0][1]._replace(like=-1)
        claim = atom_plan.taking(reading, like, start, end)
        with edit.steps.format(
            paragraph.element, paragraph.text, start, end, *claim.names, origin=claim.origin
        ):
            markup.reformat(edit, start, end, like)
    paragraph.mark_scripts(edit, plan.hunks)
    if any(atom.thing or atom.around for atom in atoms):
        edit.confirm(
            _places(Reading(markup).atoms) == _places(atoms), "each link, note and picture is in its place"
        )
    model = format_model(edit)
    if lost := [
        m for m in marks_of(reading.items) if m not in wanted and m.first not in model.borrowed_markup
    ]:
        listed = ", ".join(f"{mark.kind} <{mark.name}>" for mark in lost)
        edit.last_checks.append(partial(_warn_of_lost, model.holder(paragraph), listed))
    _follow_addresses(edit, reading, atoms)


def _warn_of_lost(node: Node, listed: str, edit: Edit) -> None:
    """Only after the last operation is the address final, and found without counting paragraphs anew."""
    where = edit.model.path(node) if edit.is_there(node) else "text that a later operation removed or joined"
    edit.warn(f"Deleted from {where}: {listed}.")


def _places(atoms: Sequence[Atom]) -> list[tuple[object, ...]]:
    """The text with the address that each character leads to, and the things among it."""
    shown = (
        atom for atom in atoms if atom.text or (atom.thing and atom.thing.kind not in ("control", "field"))
    )
    return [(a.text, a.thing and a.thing.kind, a.text and (link := link_of(a)) and link.shows) for a in shown]


def _linked(atoms: Sequence[Atom]) -> list[tuple[Mark, int, str]]:
    """Each link with its offset and its text."""
    found, offset = [], 0
    for link, group in groupby(atoms, link_of):
        text = "".join(atom.text for atom in group)
        found += [(link, offset, text)] if link else []
        offset += len(text)
    return found


def _follow_addresses(edit: Edit, reading: Reading, atoms: Sequence[Atom]) -> None:
    """A link that showed its own address, and now shows another, leads there."""
    showing = {link: text for link, _, text in _linked(reading.atoms) if _bare(text) == _bare(link.shows)}
    for link, start, text in _linked(atoms):
        if (
            link in showing
            and _bare(text) != _bare(link.shows)
            and (url := _address(text.strip(), link.shows))
        ):
            span = Span(reading.paragraph, start, start + len(text))
            format_model(edit).link(edit, span, Destination(safe(url), None, link.tooltip))
            edit.followed["links"] += 1


def _bare(address: str) -> str:
    bare = re.sub(r"^(https?://|mailto:|tel:)?(www\.)?|\?subject=.*", "", address.strip().lower())
    return re.sub(r"[ ().-]", "", bare) if re.fullmatch(r"\+?[\d ().-]+", bare) else bare.rstrip("/")


def _address(text: str, old: str) -> str | None:
    if re.fullmatch(_MAIL, text := text.removeprefix("mailto:")):
        return f"mailto:{text}" + "".join(old.partition("?")[1:] if old.startswith("mailto:") else ())
    if old.startswith("tel:"):
        return f"tel:{_bare(text)}" if re.fullmatch(r"\+?\d+", _bare(text)) else None
    if web := re.fullmatch(_WEB, text):
        return text if web[1] else ("http://" if old.startswith("http://") else "https://") + text
    return None
