"""Writes a request's formatting into DrawingML runs and paragraphs."""

from collections.abc import Sequence
from typing import Any

from docpatch.drawing import fills, reader
from docpatch.drawing.colors import FILLS
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, local_name
from docpatch.package.xml import Element
from docpatch.protocol import units
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text import format_settings, measures, scripts
from docpatch.text.content import ParagraphFormat, RunFormat
from docpatch.text.format_settings import Settings, TextEffects
from docpatch.text.paragraph import Paragraph

_SWITCH = {True: "1", False: "0"}
CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "bold": ("b", _SWITCH),
    "italic": ("i", _SWITCH),
    "underline": (
        "u",
        {True: "sng", False: "none", "double": "dbl", "dotted": "dotted", "dashed": "dash", "wavy": "wavy"}
        | {"thick": "heavy", "dot_dash": "dotDash", "words": "words"},
    ),
    "strike": ("strike", {True: "sngStrike", False: "noStrike"}),
    "all_caps": ("cap", {True: "all", False: "none"}),
    "small_caps": ("cap", {True: "small", False: "none"}),
    "alignment": (
        "algn",
        {"left": "l", "center": "ctr", "right": "r", "justify": "just", "distribute": "dist"},
    ),
    "direction": ("rtl", {"rtl": "1", "ltr": "0"}),
}
"""Fields that are one attribute, with its value for each of theirs."""
INDENTS = {"left_indent": "marL", "right_indent": "marR", "first_line_indent": "indent"}
SPACINGS = {"space_before": A.spcBef, "space_after": A.spcAft, "line_spacing": A.lnSpc}
FONTS = {"font": (A.latin, A.ea, A.cs), "east_asian_font": (A.ea,), "complex_font": (A.cs,)}

_BASELINES = {"superscript": 0.3, "subscript": -0.25}
_ATTRIBUTES = {name: own for name, (own, _) in CHOICES.items()} | INDENTS
_ATTRIBUTES |= {"size": "sz", "letter_spacing": "spc", "language": "lang", "level": "lvl"} | dict.fromkeys(
    _BASELINES, "baseline"
)
_CHILDREN = FONTS | {name: (tag,) for name, tag in SPACINGS.items()}
_CHILDREN |= {"color": FILLS, "highlight": (A.highlight,), "effects": (A.ln, A.effectLst, A.gradFill)}
_WIDEST_EMU = 51206400


def format_runs(edit: Edit, paragraph: Paragraph, start: int, end: int, wanted: RunFormat) -> None:
    settings, element = resolved(format_settings.settings(wanted, RunFormat)), paragraph.element
    paths = claimed(settings)
    if start < end:
        with paragraph.formatting(edit, start, end, *paths) as runs:
            for run in runs:
                is_symbol = any(font.tag == A.latin for font in reader.symbol_fonts(run))
                own = format_settings.sparing_symbols(settings, run.findtext(A.t) or "", is_symbol=is_symbol)
                write_run(edit, properties := order.ensure(run, A.rPr), own)
                edit.confirm(_has(edit, properties, own), "the text has that formatting")
    # The end of a paragraph holds the formatting of what is typed there next.
    if (start, end) == (0, len(paragraph.text)) and (not end or element.find(A.endParaRPr) is not None):
        with (
            edit.steps.supporting(),
            edit.steps.properties(element, *(f"a:endParaRPr/{path}" for path in paths)),
        ):
            write_run(edit, order.ensure(element, A.endParaRPr), settings)


def mark_languages(edit: Edit, paragraph: Paragraph, hunks: Sequence[Hunk]) -> None:
    """PowerPoint picks a theme's font, and the direction of punctuation, by each run's language."""
    for start, end, language in scripts.written(paragraph.text, hunks):
        runs = [piece.run for piece in paragraph.pieces_in(start, end)]
        stated = [xml.attribute(run, A.rPr, name) for run in runs for name in ("lang", "altLang")]
        wanted = scripts.refined(
            language, [*stated, *(own.get("lang") for own in paragraph.element.iter(A.rPr))]
        )
        if wanted and any(own != wanted for own in stated[::2]):
            with edit.steps.supporting(), paragraph.formatting(edit, start, end, "@lang") as runs:
                for run in runs:
                    order.ensure(run, A.rPr).set("lang", wanted)


def format_paragraph(edit: Edit, paragraph: Paragraph, wanted: ParagraphFormat) -> None:
    settings = resolved(format_settings.settings(wanted, ParagraphFormat))
    with edit.steps.properties(paragraph.element, *(f"a:pPr/{path}" for path in claimed(settings))):
        write_paragraph(edit, properties := order.ensure(paragraph.element, A.pPr), settings)
    edit.confirm(_has(edit, properties, settings), "the paragraph has that formatting")


def write_run(edit: Edit, properties: Element, settings: Settings) -> None:
    """Into a claimed `a:rPr`, `a:endParaRPr` or `a:defRPr`."""
    for name, wanted in settings.items():
        if wanted is False and _is_the_other(properties, name):
            continue
        _reset(properties, name)
        if wanted is None:
            continue
        if name == "effects":
            _write_effects(edit, properties, wanted)
        elif name in FONTS:
            for tag in FONTS[name]:
                order.insert(properties, xml.make(tag, {"typeface": wanted}))
        elif name in ("color", "highlight"):
            holder = xml.make(A.solidFill if name == "color" else A.highlight)
            order.insert(properties, holder).append(fills.color(edit.package, wanted))
        else:
            properties.set(_ATTRIBUTES[name], _stored(edit, name, wanted))


def _write_effects(edit: Edit, properties: Element, wanted: TextEffects) -> None:
    package = edit.package
    if wanted.gradient:
        fills.put_fill(package, properties, fills.Fill(gradient=[*wanted.gradient]))
    if wanted.outline:
        fills.put_line(package, properties, fills.Line(color=wanted.outline, width=0.75))
    if wanted.shadow:
        fills.put_shadow(package, properties, fills.Shadow(color=wanted.shadow, blur=4, distance=3))
    if wanted.glow:
        color = fills.color(package, fills.Paint(color=wanted.glow, opacity=0.5))
        order.insert(order.ensure(properties, A.effectLst), xml.make(A.glow, {"rad": "63500"}, color))


def write_paragraph(edit: Edit, properties: Element, settings: Settings) -> None:
    for name, wanted in settings.items():
        _reset(properties, name)
        if wanted is not None and name in SPACINGS:
            order.insert(properties, xml.make(SPACINGS[name], None, _spacing(edit, name, wanted)))
        elif wanted is not None:
            properties.set(_ATTRIBUTES[name], _stored(edit, name, wanted))


def claimed(settings: Settings) -> list[str]:
    if foreign := [name for name in settings if name not in _ATTRIBUTES and name not in _CHILDREN]:
        advice = 'Use "level" instead.' if foreign[0] == "style" else "Leave it out."
        raise DocpatchError("INVALID_REQUEST", f'Slides have no "{foreign[0]}"; only Word has. {advice}')
    attributes = [f"@{_ATTRIBUTES[name]}" for name in settings if name in _ATTRIBUTES]
    attributes += [A.effectDag, *FILLS] if "effects" in settings else []  # A gradient replaces the colour.
    return attributes + [f"a:{local_name(tag)}" for name in settings for tag in _CHILDREN.get(name, ())]


def resolved(settings: Settings) -> Settings:
    """There is nothing to clear of what only Word has."""
    for name, wanted in settings.items():
        if measures.counted(wanted) is not None and (name in INDENTS or name in SPACINGS):
            raise DocpatchError("INVALID_REQUEST", f'On a slide "{name}" is not in characters or lines.')
    return {n: v for n, v in settings.items() if v is not None or n in _ATTRIBUTES or n in _CHILDREN}


def _has(edit: Edit, properties: Element, settings: Settings) -> bool:
    """Whether each value that was set stands there, once, after all the others were written."""
    return all(
        properties.get(_ATTRIBUTES[name]) == _stored(edit, name, wanted)
        if name in _ATTRIBUTES
        else len(list(properties.iterchildren(*_CHILDREN[name]))) == len(FONTS.get(name, [name]))
        for name, wanted in settings.items()
        if wanted and name != "effects"
    )


def _reset(properties: Element, name: str) -> None:
    properties.attrib.pop(_ATTRIBUTES.get(name, name), "")
    order.drop(properties, *_CHILDREN.get(name, ()))


def _is_the_other(properties: Element, name: str) -> bool:
    """Two fields share an attribute, and turning one off leaves the other on."""
    baseline, capitals = properties.get("baseline", "0"), properties.get("cap")
    return {
        "superscript": baseline.startswith("-"),
        "subscript": baseline[:1] in "123456789",
        "all_caps": capitals == "small",
        "small_caps": capitals == "all",
    }.get(name, False)


def _stored(edit: Edit, name: str, wanted: Any) -> str:
    if name in _BASELINES:
        return fills.percent(edit.package, _BASELINES[name] * wanted)
    if name in CHOICES:
        return CHOICES[name][1][wanted]
    if name not in INDENTS:
        return str(round(wanted * 100) if name in ("size", "letter_spacing") else wanted)
    emu = units.emu(wanted)
    if abs(emu) > _WIDEST_EMU or (emu < 0 and name != "first_line_indent"):
        raise DocpatchError("INVALID_REQUEST", f'"{name}" is out of range: on a slide it is 0 to 56 inches.')
    return str(emu)


def _spacing(edit: Edit, name: str, wanted: float | str) -> Element:
    points = float(wanted.removesuffix("pt")) if isinstance(wanted, str) else wanted
    if name == "line_spacing" and not isinstance(wanted, str):
        return xml.make(A.spcPct, {"val": fills.percent(edit.package, wanted)})
    return xml.make(A.spcPts, {"val": str(round(points * 100))})
