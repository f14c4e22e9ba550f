"""Writes list definitions, and puts paragraphs into lists."""

import re
from collections.abc import Sequence

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.list_request import Marker
from docpatch.text.paragraph import Paragraph
from docpatch.word.formatting import properties
from docpatch.word.formatting.numbering import LEVELS, Numbering, Place, parse_int
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.paragraphs.reader import value
from docpatch.word.parts import ensure_part

STEP_TWIPS = 720
HANGING_TWIPS = 360

_BULLETS = (("\uf0b7", "Symbol"), ("o", "Courier New"), ("\uf0a7", "Wingdings"))
_FORMATS = ("decimal", "lowerLetter", "lowerRoman")
_STYLE_SERIES = re.compile(r"(List (?:Bullet|Number))(?: [2-5])?")


def usual_levels(model: WordModel, *, bullets: bool) -> list[Element]:
    """The nine levels of the list that Word's own button makes."""
    return [
        make_level(model, depth, "bullet", *_BULLETS[depth % 3])
        if bullets
        else make_level(model, depth, _FORMATS[depth % 3], f"%{depth + 1}.")
        for depth in range(LEVELS)
    ]


def make_level(model: WordModel, depth: int, format_: str, pattern: str, font: str | None = None) -> Element:
    side = "start" if model.package.is_strict else "left"
    level = xml.make(W.lvl, {W.ilvl: str(depth)})
    for tag, stored in ((W.start, "1"), (W.numFmt, format_), (W.lvlText, pattern)):
        level.append(xml.make(tag, {W.val: stored}))
    indents = {W(side): str(STEP_TWIPS * (depth + 1)), W.hanging: str(HANGING_TWIPS)}
    level.append(xml.make(W.pPr, None, xml.make(W.ind, indents)))
    fonts = {W.ascii: font, W.hAnsi: font} if font else {}
    level.append(xml.make(W.rPr, None, xml.make(W.rFonts, {**fonts, W.hint: "default"})))
    return level


def marked_level(model: WordModel, above: Sequence[Element], depth: int, marker: Marker) -> Element:
    """In "1.1" the levels above show in digits, whatever they are themselves."""
    if marker.is_bullet:
        return make_level(model, depth, "bullet", marker.before)
    shown = range(max(depth - marker.depth, 0), depth + 1)
    level = make_level(
        model, depth, marker.format, marker.before + ".".join(f"%{n + 1}" for n in shown) + marker.after
    )
    if any(value(own, W.numFmt) not in ("decimal", marker.format) for own in above[shown.start : depth]):
        order.insert(level, xml.make(W.isLgl))
    return level


def reference(place: Place) -> Element:
    return xml.make(
        W.numPr, None, xml.make(W.ilvl, {W.val: str(place.level)}), xml.make(W.numId, {W.val: place.list_id})
    )


def with_level(edit: Edit, model: WordModel, list_id: str, level: Element, *, in_place: bool) -> str:
    """The list with one level redefined. Unless `in_place`, it is a new list that counts on with the old one."""
    numbering, place = Numbering(model), Place(list_id, parse_int(level.get(W.ilvl), 0))
    if numbering.level(place) is None:
        _complete(edit, model, numbering, place)
    old = Numbering(model).level(place)
    if in_place and old and old.element.find(W.pStyle) is None:
        with edit.steps.supporting():
            edit.steps.insert(level, after=old.element)
            edit.steps.remove(old.element)
        return list_id
    own = xml.make(W.num, None, *map(xml.clone, numbering.lists[list_id].findall(W.abstractNumId)))
    own.append(xml.make(W.lvlOverride, {W.ilvl: str(place.level)}, level))
    return add_list(edit, model, own)


def define(edit: Edit, model: WordModel, levels: list[Element]) -> str:
    """The id of a new list with a definition, and so a count, of its own."""
    id_ = add_definition(edit, model, levels)
    return add_list(edit, model, xml.make(W.num, None, xml.make(W.abstractNumId, {W.val: id_})))


def add_definition(edit: Edit, model: WordModel, levels: list[Element]) -> str:
    id_ = Numbering(model).index.next_id(W.abstractNum)
    nsid = xml.make(W.nsid, {W.val: word_state(edit).ids.paragraph()})  # Word merges those that share one.
    kind = xml.make(W.multiLevelType, {W.val: "multilevel" if len(levels) > 1 else "singleLevel"})
    _add(edit, xml.make(W.abstractNum, {W.abstractNumId: id_}, nsid, kind, *levels))
    return id_


def restarted(edit: Edit, model: WordModel, place: Place, start: int) -> str:
    """The id of a new list that is formatted like another, and counts one level from `start`."""
    copy = xml.clone(Numbering(model).lists[place.list_id])
    copy.attrib.clear()
    own = xml.make(W.lvlOverride, {W.ilvl: str(place.level)})
    for override in copy.findall(W.lvlOverride):
        order.drop(override, W.startOverride)
        if override.get(W.ilvl) == str(place.level):
            own = override
        elif not len(override):
            copy.remove(override)
    own.insert(0, xml.make(W.startOverride, {W.val: str(start)}))
    copy.append(own)
    return add_list(edit, model, copy)


def assign(edit: Edit, paragraph: Paragraph, place: Place | None) -> None:
    """Within `direct_format.reformatting`: put a paragraph at a place, or take it out of its list."""
    numbering, own = Numbering(word_model(edit)), order.ensure(paragraph.element, W.pPr)
    styled_id, styled_level = numbering.of_style(word_model(edit).styles.of(paragraph.element))
    order.drop(own, W.numPr)
    if place == (styled_id, styled_level) or (place is None and styled_id in (None, "0")):
        return
    if place is not None and numbering.level(place) is None:
        _complete(edit, word_model(edit), numbering, place)
    order.insert(own, reference(place or Place("0", 0)))


def set_level(edit: Edit, paragraph: Paragraph, level: int) -> None:
    """Within `direct_format.reformatting`. Where styles give the list, the style of that level is taken."""
    model, element = word_model(edit), paragraph.element
    numbering = Numbering(model)
    place = numbering.of(element)
    if place is None and level:
        message = '"level" needs a paragraph in a list. Give a style such as "List Bullet", or use set_list.'
        raise DocpatchError("INVALID_REQUEST", message)
    if place is None:
        return
    wanted, style = Place(place.list_id, level), model.styles.of(element)
    found = numbering.level(wanted)
    linked = value(found.element, W.pStyle) if found else None
    series = _STYLE_SERIES.fullmatch(model.styles.name(style))
    if series and level < 5 and numbering.level(Place(place.list_id, 1)) is None:
        # Each style of this series has a list of a single level.
        sibling = model.style_id(edit, f"{series[1]} {level + 1}" if level else series[1])
        if sibling != style:
            properties.write_style(model, paragraph.element, sibling)
            order.drop(element.find(W.pPr), W.numPr)
            drop_indents(edit, paragraph)
    elif wanted != place:
        if linked in model.styles.by_id and numbering.of_style(style)[0] not in (None, "0"):
            properties.write_style(model, paragraph.element, linked)
        assign(edit, paragraph, wanted)
        drop_indents(edit, paragraph)


def drop_indents(edit: Edit, paragraph: Paragraph) -> None:
    """A paragraph's own indents would hide those of its new place."""
    cleared = dict.fromkeys(("left_indent", "first_line_indent"))
    properties.write_paragraph(word_model(edit), order.ensure(paragraph.element, W.pPr), cleared, [])


def _complete(edit: Edit, model: WordModel, numbering: Numbering, place: Place) -> None:
    """Define the levels that a list lacks."""
    definition, first = numbering.definition(place.list_id), numbering.level(Place(place.list_id, 0))
    assert definition is not None
    defined = {own.get(W.ilvl): own for own in definition.iterchildren(W.lvl)}
    following = None
    with edit.steps.supporting():
        for level in reversed(usual_levels(model, bullets=not first or first.format == "bullet")):
            if level.get(W.ilvl) not in defined:
                edit.steps.insert(level, before=following, into=definition)
            following = defined.get(level.get(W.ilvl), level)
        for kind in definition.findall(W.multiLevelType):
            edit.steps.set(kind, {W.val: "multilevel"})


def add_list(edit: Edit, model: WordModel, element: Element) -> str:
    element.set(W.numId, id_ := Numbering(model).index.next_id(W.num))
    _add(edit, element)
    return id_


def _add(edit: Edit, element: Element) -> None:
    with edit.steps.supporting():
        edit.steps.add(edit.package.xml(ensure_part(edit, "numbering")), element)


def spare_derived_styles(edit: Edit, model: WordModel, id_: str) -> None:
    """Keep a heading's number from the styles of other levels that are based on it, such as "TOC Heading"."""
    styles = model.styles
    if (level := styles.level_of_style(id_)) is None or Numbering(model).of_style(id_)[0] in (None, "0"):
        return
    for own, style in styles.by_id.items():
        is_derived = (
            xml.attribute(style, W.basedOn, W.val) == id_ and style.find(f"{W.pPr}/{W.numPr}") is None
        )
        if is_derived and styles.level_of_style(own) != level:
            with edit.steps.supporting():
                edit.steps.put(style, reference(Place("0", 0)), within=[W.pPr])
