"""Writes a request's formatting into a `w:rPr` or `w:pPr`, whether of text or of a style."""

from typing import Any

from docpatch.package import order, xml
from docpatch.package.namespaces import W, qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text import measures
from docpatch.text.format_settings import HIGHLIGHTS, Settings
from docpatch.word.formatting import decorations, inheritance
from docpatch.word.formatting.colors import color_attributes
from docpatch.word.formatting.inheritance import Layer
from docpatch.word.model import WordModel

CHILDREN = {
    "bold": "w:b w:bCs", "italic": "w:i w:iCs", "underline": "w:u", "strike": "w:strike w:dstrike",
    "superscript": "w:vertAlign", "subscript": "w:vertAlign", "all_caps": "w:caps w:smallCaps",
    "small_caps": "w:smallCaps w:caps", "size": "w:sz w:szCs", "font": "w:rFonts",
    "east_asian_font": "w:rFonts", "complex_font": "w:rFonts", "color": "w:color w14:textFill",
    "highlight": "w:highlight w:shd", "language": "w:lang", "character_style": "w:rStyle",
    "letter_spacing": "w:spacing",
    "style": "w:pStyle", "level": "w:pStyle w:numPr w:ind", "alignment": "w:jc", "left_indent": "w:ind",
    "right_indent": "w:ind", "first_line_indent": "w:ind", "space_before": "w:spacing",
    "space_after": "w:spacing", "line_spacing": "w:spacing", "direction": "w:bidi",
    "keep_with_next": "w:keepNext", "keep_together": "w:keepLines", "page_break_before": "w:pageBreakBefore",
    "underline_color": "w:u", "emphasis": "w:em", "hidden": "w:vanish", "letter_scale": "w:w",
    "raised": "w:position", "text_border": "w:bdr", "effects": "w14:textOutline w14:glow w14:shadow w14:textFill",
    "least_line_spacing": "w:spacing", "widow_control": "w:widowControl", "snap_to_grid": "w:snapToGrid",
    "outline_level": "w:outlineLvl", "tab_stops": "w:tabs", "borders": "w:pBdr", "shading": "w:shd",
}  # fmt: skip
"""The children that each field may change. The first is its own."""
UNDERLINES = {True: "single", False: "none", "double": "double", "dotted": "dotted", "dashed": "dash"}
UNDERLINES |= {"wavy": "wave", "thick": "thick", "dot_dash": "dotDash", "words": "words"}
EMPHASES = {True: "dot", False: "none", "comma": "comma", "circle": "circle"}
BODY_TEXT_LEVEL = 9
FONT_SLOTS = {"ascii": "asciiTheme", "hAnsi": "hAnsiTheme", "eastAsia": "eastAsiaTheme", "cs": "cstheme"}
TWIPS_PER_POINT = 20
SINGLE_LINE = 240

_SLOTS_OF = {"font": list(FONT_SLOTS), "east_asian_font": ["eastAsia"], "complex_font": ["cs"]}
_LANGUAGE_SLOTS = dict.fromkeys(("zh", "ja", "ko"), W.eastAsia)
_LANGUAGE_SLOTS |= dict.fromkeys(("ar", "he", "fa", "ur", "yi", "ps", "th", "hi"), W.bidi)
# The attributes of a measure, and those that would win over it, from any layer.
MEASURES = {
    "left_indent": ("left start", "leftChars startChars"),
    "right_indent": ("right end", "rightChars endChars"),
    "first_line_indent": ("firstLine hanging", "firstLineChars hangingChars"),
    "space_before": ("before", "beforeLines beforeAutospacing"),
    "space_after": ("after", "afterLines afterAutospacing"),
    "line_spacing": ("line lineRule", ""),
    "least_line_spacing": ("line lineRule", ""),
}


def children_for(settings: Settings) -> list[str]:
    """The children of a `w:rPr` or `w:pPr` that writing these settings may change."""
    return list(dict.fromkeys(child for name in settings for child in CHILDREN[name].split()))


def write_style(model: WordModel, paragraph: Element, style_id: str | None) -> None:
    """Call it within `direct_format.reformatting`."""
    own = order.ensure(paragraph, W.pPr)
    order.drop(own, W.pStyle)
    if style_id not in (None, model.styles.default_id):
        order.insert(own, xml.make(W.pStyle, {W.val: style_id or ""}))


def write_run(edit: Edit, model: WordModel, properties: Element, settings: Settings) -> None:
    for name, wanted in settings.items():
        tags = [qualified(child) for child in CHILDREN[name].split()]
        if name in _SLOTS_OF:
            write_font(properties, _SLOTS_OF[name], wanted)
        elif name == "underline_color":
            _color_underline(model, properties, wanted)
        elif wanted is None:
            order.drop(properties, *(tags[:1] if name.endswith("caps") else tags))
        elif name == "language":
            slot = _LANGUAGE_SLOTS.get(wanted.partition("-")[0].lower(), W.val)
            order.ensure(properties, W.lang).set(slot, wanted)
        elif wanted is False and name.endswith("caps"):
            order.put(properties, switch(tags[0], False))
        elif wanted is False and name.endswith("script"):
            if xml.attribute(properties, W.vertAlign, W.val) in (None, name):
                order.put(properties, xml.make(W.vertAlign, {W.val: "baseline"}))
        else:
            order.drop(properties, *tags)
            for child in _run_children(edit, model, properties, name, wanted):
                order.insert(properties, child)


def write_paragraph(model: WordModel, properties: Element, settings: Settings, layers: list[Layer]) -> None:
    """All but the style and the level. `layers` are those of `properties`, itself included."""
    for name, wanted in sorted(settings.items(), key=lambda setting: setting[0] != "direction"):
        tag = qualified(CHILDREN[name].split()[0])
        if name in ("style", "level"):
            continue
        if name in MEASURES:
            _write_measure(model, order.ensure(properties, tag), name, wanted, layers)
        elif wanted is None:
            order.drop(properties, tag)
        elif name == "tab_stops":
            decorations.write_tabs(model, properties, wanted, layers)
        elif name == "borders":
            decorations.write_borders(model, properties, wanted)
        elif name == "shading":
            order.put(properties, decorations.shading(model, wanted))
        elif name == "outline_level":
            order.put(properties, xml.make(tag, {W.val: str(wanted - 1 if wanted else BODY_TEXT_LEVEL)}))
        elif name == "alignment":
            order.put(properties, xml.make(tag, {W.val: _justification(model, wanted, layers)}))
        else:
            order.put(properties, switch(tag, wanted in (True, "rtl")))


def switch(tag: str, on: bool) -> Element:
    return xml.make(tag, None if on else {W.val: "0"})


def _run_children(edit: Edit, model: WordModel, properties: Element, name: str, wanted: Any) -> list[Element]:
    tags = [qualified(child) for child in CHILDREN[name].split()]
    match name:
        case "bold" | "italic":
            return [switch(tag, wanted) for tag in tags]
        case "letter_spacing":
            twips = round(wanted * TWIPS_PER_POINT)
            return [
                xml.make(
                    W.spacing,
                    {W.val: f"{twips / TWIPS_PER_POINT}pt" if model.package.is_strict else str(twips)},
                )
            ]
        case "size":
            return [xml.make(tag, {W.val: str(round(wanted * 2))}) for tag in tags]
        case "underline":
            return [xml.make(W.u, {W.val: UNDERLINES[wanted]})]
        case "superscript" | "subscript":
            return [xml.make(W.vertAlign, {W.val: name})]
        case "color":
            return [xml.make(W.color, color_attributes(model, wanted, W.val, W.themeColor))]
        case "emphasis":
            return [xml.make(W.em, {W.val: EMPHASES[wanted]})]
        case "letter_scale":
            return [xml.make(W.w, {W.val: f"{wanted}%" if model.package.is_strict else str(wanted)})]
        case "raised":
            return [xml.make(W.position, {W.val: str(round(wanted * 2))})]
        case "text_border":
            return [decorations.line(model, W.bdr, wanted)]
        case "effects":
            return list(decorations.effects(wanted))
        case "character_style":
            return [xml.make(W.rStyle, {W.val: model.style_id(edit, wanted, "character")})]
        case "highlight":
            # Word's highlighter has sixteen colours and no place in a style; shading serves for the rest.
            named = next((own for own, digits in HIGHLIGHTS.items() if digits == wanted), None)
            if named and xml.ancestor(properties, W.style) is None:
                return [xml.make(W.highlight, {W.val: named})]
            return [decorations.shading(model, wanted)]
    return [switch(tags[0], wanted)]


def _color_underline(model: WordModel, properties: Element, color: str | None) -> None:
    """Text that has no underline of its own gets a single one."""
    for line in properties.iterchildren(W.u):
        for name in set(line.keys()) - {W.val}:
            del line.attrib[name]
    if color is not None:
        line = order.ensure(properties, W.u)
        line.attrib.update(
            {W.val: line.get(W.val, "single"), **color_attributes(model, color, W.color, W.themeColor)}
        )


def write_font(properties: Element, slots: list[str], family: str | None) -> None:
    fonts = order.ensure(properties, W.rFonts)
    for slot in slots:
        fonts.attrib.pop(W(FONT_SLOTS[slot]), "")  # A theme font would win.
        fonts.attrib.pop(W(slot), "") if family is None else fonts.set(W(slot), family)
    if not fonts.attrib:
        properties.remove(fonts)


def _write_measure(model: WordModel, holder: Element, name: str, wanted: Any, layers: list[Layer]) -> None:
    own, rivals = ([W(local) for local in names.split()] for names in MEASURES[name])
    for attribute in (*own, *rivals):
        holder.attrib.pop(attribute, "")
    if wanted is not None:
        for rival in rivals:
            if inheritance.nearest(layers, xml.tag_of(holder), rival) is not None:
                holder.set(rival, "0")
        if (count := measures.counted(wanted)) is not None:
            # Word goes by the count. Other programs read the length that it comes to.
            index = (
                count < 0
                if name == "first_line_indent"
                else model.package.is_strict and name.endswith("indent")
            )
            holder.set(
                rivals[index], str(round((abs(count) if name == "first_line_indent" else count) * 100))
            )
            wanted = f"{count * _text_points(model, holder)}pt" if name.endswith("indent") else count * 12
        for attribute, stored in _measure(model, name, wanted, own).items():
            holder.set(attribute, str(stored))
    if not holder.attrib:
        xml.remove(holder)


def _text_points(model: WordModel, indents: Element) -> float:
    """The size of the first characters of the paragraph, or of the style, that has these indents."""
    owner = xml.parent_of(xml.parent_of(indents))
    if owner.tag == W.lvl:
        owner = model.styles.by_id.get(
            xml.attribute(owner, W.pStyle, W.val) or model.styles.default_id or "", owner
        )
    if owner.tag == W.p:
        layers = inheritance.of_run(model, owner, next(owner.iter(W.r), xml.parent_of(indents)))
    else:
        layers = inheritance.of_style(model, owner if owner.tag == W.style else None, W.rPr)
    return inheritance.size_points(layers)


def _measure(model: WordModel, name: str, wanted: Any, own: list[str]) -> dict[str, int | str]:
    if name.endswith("line_spacing"):
        if isinstance(wanted, str):
            return {
                W.line: decorations.twips(wanted),
                W.lineRule: "exact" if name == "line_spacing" else "atLeast",
            }
        return {W.line: round(wanted * SINGLE_LINE), W.lineRule: "auto"}
    if name.startswith("space"):
        return {own[0]: round(wanted * TWIPS_PER_POINT)}
    twips = decorations.twips(wanted)
    if name == "first_line_indent":
        return {own[twips < 0]: abs(twips)}
    return {own[model.package.is_strict]: twips}


def _justification(model: WordModel, alignment: str, layers: list[Layer]) -> str:
    if alignment not in ("left", "right"):
        return alignment.replace("justify", "both")
    # In a right-to-left paragraph, "left" in the file means where the line starts.
    is_end = (alignment == "right") != inheritance.is_right_to_left(layers)
    return (("start", "end") if model.package.is_strict else ("left", "right"))[is_end]
