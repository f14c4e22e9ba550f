"""Gives the id of a style that a request names. A file holds only the built-in styles that it has used."""

import re
from typing import NamedTuple

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting.colors import shade_of
from docpatch.word.model import WordModel
from docpatch.word.parts import ensure_part


class _Builtin(NamedTuple):
    priority: int
    paragraph: str = ""
    run: str = ""
    type: str = "paragraph"
    based_on: str | None = "Normal"
    is_followed_by_normal: bool = False
    table: str = ""


def _size(points: float) -> str:
    return f'<w:sz w:val="{points * 2:.0f}"/><w:szCs w:val="{points * 2:.0f}"/>'


def _color(digits: str, slot: str, change: str = "") -> str:
    return f'<w:color w:val="{digits}" w:themeColor="{slot}" {change}/>'


def _character(priority: int, run: str) -> _Builtin:
    return _Builtin(priority, run=run, type="character", based_on=None)


def _heading(level: int, run: str) -> _Builtin:
    spacing = f'<w:spacing w:before="{40 if level > 1 else 240}" w:after="0"/>'
    paragraph = f'<w:keepNext/><w:keepLines/>{spacing}<w:outlineLvl w:val="{level - 1}"/>'
    return _Builtin(9, paragraph, _HEADING_FONT + run, is_followed_by_normal=True)


_HEADING_FONT = (
    '<w:rFonts w:asciiTheme="majorHAnsi" w:eastAsiaTheme="majorEastAsia" w:hAnsiTheme="majorHAnsi" '
    'w:cstheme="majorBidi"/>'
)
_BOLD, _ITALIC = "<w:b/><w:bCs/>", "<w:i/><w:iCs/>"
_ACCENT = _color("2F5496", "accent1", 'w:themeShade="BF"')
_DARK_ACCENT = _color("1F3763", "accent1", 'w:themeShade="7F"')
_GRAY = _color("404040", "text1", 'w:themeTint="BF"')
_SINGLE = '<w:spacing w:after="0" w:line="240" w:lineRule="auto"/>'
_CLOSE = "<w:contextualSpacing/>"
_RAISED = '<w:vertAlign w:val="superscript"/>'
_UNDERLINED = '<w:u w:val="single"/>'
_TABS = '<w:tabs><w:tab w:val="center" w:pos="4680"/><w:tab w:val="right" w:pos="9360"/></w:tabs>'
_MARGINS = "".join(
    f'<w:{side} w:w="{twips}" w:type="dxa"/>'
    for side, twips in (("top", 0), ("left", 108), ("bottom", 0), ("right", 108))
)
_BORDERS = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="auto"/>'
    for side in ("top", "left", "bottom", "right", "insideH", "insideV")
)
_HEADING_FORMATS = (
    _ACCENT + _size(16), _ACCENT + _size(13), _DARK_ACCENT + _size(12), _ITALIC + _ACCENT, _ACCENT,
    _DARK_ACCENT, _ITALIC + _DARK_ACCENT, _GRAY + _size(10.5), _ITALIC + _GRAY + _size(10.5),
)  # fmt: skip

_BUILTINS = {
    "Normal": _Builtin(0, based_on=None),
    **{f"heading {n}": _heading(n, run) for n, run in enumerate(_HEADING_FORMATS, 1)},
    **{
        f"toc {n + 1}": _Builtin(
            39, f'<w:spacing w:after="100"/><w:ind w:left="{220 * n}"/>', is_followed_by_normal=True
        )
        for n in range(9)
    },
    **{
        f"List {kind} {n}".removesuffix(" 1"): _Builtin(99, _CLOSE)
        for kind in ("Bullet", "Number")
        for n in range(1, 6)
    },
    "Title": _Builtin(
        10,
        _SINGLE + _CLOSE,
        f'{_HEADING_FONT}<w:spacing w:val="-10"/><w:kern w:val="28"/>{_size(28)}',
        is_followed_by_normal=True,
    ),
    "Subtitle": _Builtin(11, run=_GRAY + '<w:spacing w:val="15"/>', is_followed_by_normal=True),
    "TOC Heading": _Builtin(
        39,
        '<w:numPr><w:numId w:val="0"/></w:numPr><w:outlineLvl w:val="9"/>',
        based_on="heading 1",
        is_followed_by_normal=True,
    ),
    "caption": _Builtin(
        35,
        '<w:spacing w:after="200" w:line="240" w:lineRule="auto"/>',
        _ITALIC + _color("44546A", "text2") + _size(9),
        is_followed_by_normal=True,
    ),
    "table of figures": _Builtin(99, '<w:spacing w:after="0"/>', is_followed_by_normal=True),
    "Quote": _Builtin(
        29,
        '<w:spacing w:before="200"/><w:ind w:left="864" w:right="864"/><w:jc w:val="center"/>',
        _ITALIC + _GRAY,
        is_followed_by_normal=True,
    ),
    "Intense Quote": _Builtin(
        30,
        '<w:spacing w:before="360" w:after="360"/><w:ind w:left="864" w:right="864"/><w:jc w:val="center"/>',
        _ITALIC + _ACCENT,
        is_followed_by_normal=True,
    ),
    "Body Text": _Builtin(99, '<w:spacing w:after="120"/>'),
    "No Spacing": _Builtin(1, _SINGLE, based_on=None),
    "List Paragraph": _Builtin(34, '<w:ind w:left="720"/>' + _CLOSE),
    **dict.fromkeys(("header", "footer"), _Builtin(99, _TABS + _SINGLE)),
    **dict.fromkeys(("footnote text", "endnote text"), _Builtin(99, _SINGLE, _size(10))),
    **dict.fromkeys(("footnote reference", "endnote reference"), _character(99, _RAISED)),
    "annotation text": _Builtin(99, '<w:spacing w:line="240" w:lineRule="auto"/>', _size(10)),
    "annotation reference": _character(99, _size(8)),
    "Hyperlink": _character(99, _color("0563C1", "hyperlink") + _UNDERLINED),
    "FollowedHyperlink": _character(99, _color("954F72", "followedHyperlink") + _UNDERLINED),
    "Strong": _character(22, _BOLD),
    "Emphasis": _character(20, _ITALIC),
    "Placeholder Text": _character(99, '<w:color w:val="666666"/>'),
    "page number": _character(99, ""),
    "Normal Table": _Builtin(
        99,
        type="table",
        based_on=None,
        table=f'<w:tblInd w:w="0" w:type="dxa"/><w:tblCellMar>{_MARGINS}</w:tblCellMar>',
    ),
    "Table Grid": _Builtin(
        39, _SINGLE, type="table", based_on="Normal Table", table=f"<w:tblBorders>{_BORDERS}</w:tblBorders>"
    ),
}
_NAMES = {name.casefold(): name for name in _BUILTINS}
_NAMES |= {"comment text": "annotation text", "comment reference": "annotation reference"}
_LIST_STEP_TWIPS = 360


def ensure(edit: Edit, model: WordModel, name: str, type_: str) -> str:
    """The id of a style, which is added as Word defines it if it is a built-in one that the file lacks."""
    styles, stored = model.styles, _NAMES.get(name.strip().casefold())
    if id_ := styles.find(name, type_) or (stored and styles.find(stored, type_)):
        return id_
    if stored == "Normal" and styles.default_id:
        return styles.default_id
    if stored is None or type_of(name) != type_:
        return styles.require(name, type_)
    with edit.steps.supporting():
        style = _defined(edit, model, stored)
        id_ = add(edit, model, style)
        if stored.startswith(("List Bullet", "List Number")):
            _give_list(edit, model, style, stored)
    return id_


def name_of_id(id_: str) -> str | None:
    """The built-in style that has this id in an English Word."""
    return next((name for name in _NAMES if name.replace(" ", "") == id_.casefold()), None)


def type_of(name: str) -> str | None:
    """The type of the built-in style of that name."""
    stored = _NAMES.get(name.strip().casefold())
    return _BUILTINS[stored].type if stored else None


def add(edit: Edit, model: WordModel, style: Element) -> str:
    """Put a new style into the document, under a free id made from its name."""
    styles = model.styles
    words = re.findall("[A-Za-z0-9]+", xml.attribute(style, W.name, W.val) or "")
    stem = "".join(word[0].upper() + word[1:] for word in words).replace("Toc", "TOC") or "Style"
    stem = stem.replace("Annotation", "Comment").replace("NormalTable", "TableNormal")
    taken = {id_.casefold() for id_ in styles.by_id}
    ids = (f"{stem}{number or ''}" for number in range(len(taken) + 1))
    style.set(W.styleId, id_ := next(id_ for id_ in ids if id_.casefold() not in taken))
    edit.steps.add(edit.package.xml(ensure_part(edit, "styles")), style)
    return id_


def _defined(edit: Edit, model: WordModel, name: str) -> Element:
    builtin = _BUILTINS[name]
    sections = (("pPr", builtin.paragraph), ("rPr", builtin.run), ("tblPr", builtin.table))
    markup = "".join(f"<w:{tag}>{inner}</w:{tag}>" for tag, inner in sections if inner)
    if model.package.is_strict:
        markup = re.sub(
            '(w:|"(?=right))(left|right)', lambda m: m[1] + ("start", "end")[m[2] == "right"], markup
        )
    shown = "<w:qFormat/>" if builtin.priority < 39 else "<w:unhideWhenUsed/>"
    style = xml.fragment(
        f'<w:style w:type="{builtin.type}"><w:name w:val="{name}"/>'
        f'<w:uiPriority w:val="{builtin.priority}"/>{shown}{markup}</w:style>'
    )
    # A document without a default style has nothing to base one on, and needs none.
    base = model.styles.default_id if builtin.based_on == "Normal" else None
    if builtin.based_on not in (None, "Normal"):
        base = ensure(edit, model, builtin.based_on or "", builtin.type)
    following = model.styles.default_id if builtin.is_followed_by_normal else None
    for tag, id_ in ((W.basedOn, base), (W.next, following)):
        if id_:
            order.insert(style, xml.make(tag, {W.val: id_}))
    _fit_theme(model, style)
    return style


def _fit_theme(model: WordModel, style: Element) -> None:
    """Store the values that this document's theme gives, or do without the theme if it has none."""
    run = style.find(W.rPr)
    if run is None or not run.xpath("*[@*[contains(local-name(), 'heme')]]"):
        return
    from docpatch.drawing import theme

    scheme = theme.theme_of(model.package, model.package.main)
    if scheme.font_scheme is None:
        order.drop(run, W.rFonts)
    for color in run.iterchildren(W.color):
        if digits := shade_of(model, color):
            color.set(W.val, digits)
        else:
            order.put(run, xml.make(W.color, {W.val: color.get(W.val, "")}))


def _give_list(edit: Edit, model: WordModel, style: Element, name: str) -> None:
    from docpatch.word.formatting import lists

    level = lists.usual_levels(model, bullets="Bullet" in name)[0]
    order.insert(level, xml.make(W.pStyle, {W.val: style.get(W.styleId, "")}))
    for indents in level.iter(W.ind):
        depth = int(name[-1]) if name[-1].isdecimal() else 1
        indents.set(W.start if model.package.is_strict else W.left, str(_LIST_STEP_TWIPS * depth))
    list_id = xml.make(W.numId, {W.val: lists.define(edit, model, [level])})
    edit.steps.put(style, list_id, within=(W.pPr, W.numPr))
