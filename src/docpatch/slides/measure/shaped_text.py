"""Turns a text body into paragraphs that can be measured: every character with its width and size."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from docpatch.drawing import reader, values
from docpatch.drawing.measure import breaks, fonts, shaping
from docpatch.drawing.measure.fonts import Font
from docpatch.drawing.measure.paragraphs import Paragraph, Spacing
from docpatch.drawing.theme import Theme
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.formatting.inheritance import BULLETS, Layers, TextStyles
from docpatch.text.stream import Marker, Piece, formatting

DEFAULT_SIZE = 18
ALIGNMENTS = {"ctr": 0.5, "r": 1.0, "dec": 1.0}

_RAISED_SCALE = 2 / 3
_SMALL_CAPITALS_SCALE = 0.8
_EAST_ASIAN_SCRIPTS = {"ja": "Jpan", "ko": "Hang", "zh-TW": "Hant", "zh-HK": "Hant"}


class Autofit(NamedTuple):
    """What PowerPoint stored when it last shrank the text."""

    font_scale: float = 1
    spacing_reduction: float = 0

    def scaled(self, size: float) -> float:
        """PowerPoint shows shrunk text at whole sizes."""
        return size if self.font_scale == 1 else max(1, int(size * self.font_scale + 0.5))


class Run(NamedTuple):
    text: str
    properties: Layers
    element: Element | None = None

    @property
    def size(self) -> float:
        return max(1, values.points(self.properties.get("sz"), DEFAULT_SIZE))


class ShapedText:
    """A text body's runs with their effective properties. They are shaped once, when first measured."""

    def __init__(self, package: Package, part: str, text_body: Element, theme: Theme) -> None:
        styles = TextStyles(package, part, text_body)
        self._theme = theme
        self._paragraphs = [
            (styles.paragraph(p), list(_runs(styles, p))) for p in text_body.iterchildren(A.p)
        ]
        self._shaped: dict[tuple[str, Font, bool], list[float]] = {}

    @property
    def every_run(self) -> list[Run]:
        return [run for _, runs in self._paragraphs for run in runs]

    @property
    def runs(self) -> list[Run]:
        """Those that show something."""
        return [run for run in self.every_run if run.text.strip()]

    def substitutions(self) -> dict[str, str]:
        """Each font that this machine lacks, with what measures it instead."""
        choices = {
            font.family: fonts.choose(font)
            for run in self.runs
            for text, font in self._by_script(run)
            if text.strip() and not breaks.is_east_asian(text[0])  # Those are square in any font.
        }
        return {family: choice.name for family, choice in choices.items() if not choice.is_exact}

    def paragraphs(self, autofit: Autofit) -> list[Paragraph]:
        return [self._paragraph(properties, runs, autofit) for properties, runs in self._paragraphs]

    def _paragraph(self, properties: Layers, runs: list[Run], autofit: Autofit) -> Paragraph:
        def length(name: str, default: int = 0) -> float:
            return values.emu(properties.get(name), default) / EMU_PER_POINT

        text = "".join(run.text for run in runs)
        right_to_left = xml.flag(properties.get("rtl"))
        alignment = ALIGNMENTS.get(properties.get("algn") or "", 0)
        line_spacing = _spacing(properties, A.lnSpc, autofit) or Spacing(1 - autofit.spacing_reduction)
        stops = properties.child(A.tabLst)
        sized = [(run, autofit.scaled(run.size)) for run in runs]
        return Paragraph(
            text,
            [width for run, size in sized for width in self._widths(run, size)],
            [each for run, size in sized for each in [size] * (len(run.text) or run is runs[-1])],
            margin_start=length("marL"),
            margin_end=length("marR"),
            indent=length("indent"),
            bullet_width=_bullet_ems(properties) * sized[0][1] if text else 0,
            alignment=1 - alignment if right_to_left else alignment,
            right_to_left=right_to_left,
            line_spacing=line_spacing,
            before=_spacing(properties, A.spcBef, autofit) or Spacing(),
            after=_spacing(properties, A.spcAft, autofit) or Spacing(),
            tabs=tuple(map(_tab_stop, stops.element.iterchildren(A.tab))) if stops else (),
            default_tab=max(1, length("defTabSz", 914400)),
        )

    def _widths(self, run: Run, size: float) -> list[float]:
        if not run.text:
            return []
        properties = run.properties
        kerning = 0 < values.points(properties.get("kern"), size) <= size
        capitals = properties.get("cap")
        ems: list[float] = []
        for text, font in self._by_script(run):
            if capitals in ("all", "small"):
                text = "".join(character.upper()[0] for character in text)
            ems += self._shape(text, font, kerning)
        if capitals == "small":
            ems = [
                w * _SMALL_CAPITALS_SCALE if c.islower() else w for c, w in zip(run.text, ems, strict=True)
            ]
        size *= _RAISED_SCALE if values.fraction(properties.get("baseline")) else 1
        spacing = values.points(properties.get("spc"))
        return [0 if c in "\t\v" else w * size + spacing for c, w in zip(run.text, ems, strict=True)]

    def _by_script(self, run: Run) -> Iterator[tuple[str, Font]]:
        properties = run.properties
        style = xml.flag(properties.get("b")), xml.flag(properties.get("i"))
        latin = family(properties, A.latin, self._theme) or "Arial"
        if run.text.isascii():
            yield run.text, Font(latin, *style)
            return
        for tag, characters in groupby(run.text, _font_tag):
            yield "".join(characters), Font(family(properties, tag, self._theme) or latin, *style)

    def _shape(self, text: str, font: Font, kerning: bool) -> list[float]:
        if (text, font, kerning) not in self._shaped:
            self._shaped[text, font, kerning] = shaping.advances(text, font, kerning=kerning)
        return self._shaped[text, font, kerning]


def family(properties: Layers, tag: str, theme: Theme) -> str:
    """A run's `a:latin`, `a:ea` or `a:cs` font, with the theme's references resolved."""
    named = properties.child(tag)
    typeface = named.element.get("typeface", "") if named else "+mn-lt" if tag == A.latin else ""
    language = properties.get("lang") or ""
    script = _EAST_ASIAN_SCRIPTS.get(language) or _EAST_ASIAN_SCRIPTS.get(language[:2], "Hans")
    return theme.font(typeface, script if tag == A.ea else None)


def _runs(styles: TextStyles, paragraph: Element) -> Iterator[Run]:
    """The runs, then an empty one with the formatting that an empty last line has."""
    stream, last = reader.read(paragraph, newline="\v"), None
    for item in stream.items:
        if isinstance(item, Piece | Marker) and item.run is not None:
            last = formatting(item.run)
            yield Run(item.text if isinstance(item, Piece) else "", styles.run(paragraph, last), item.run)
    mark = stream.mark.formatting
    yield Run("", styles.run(paragraph, last if mark is None else mark))


def _font_tag(character: str) -> str:
    if breaks.is_east_asian(character):
        return A.ea
    return A.cs if "\u0590" <= character <= "\u0eff" else A.latin


def _spacing(properties: Layers, tag: str, autofit: Autofit) -> Spacing | None:
    found = properties.child(tag)
    if found is None:
        return None
    if (share := xml.attribute(found.element, A.spcPct, "val")) is None:
        return Spacing(points=values.points(xml.attribute(found.element, A.spcPts, "val")))
    lines = values.fraction(share)
    if tag == A.lnSpc:
        return Spacing(max(0.01, lines - autofit.spacing_reduction))
    return Spacing(lines * (1 - autofit.spacing_reduction))


def _bullet_ems(properties: Layers) -> float:
    """A bullet nearly always ends short of the margin, where its exact width changes nothing."""
    bullet = properties.child(*BULLETS)
    if bullet is None or bullet.element.tag == A.buNone:
        return 0
    return 0.85 if bullet.element.tag == A.buAutoNum else 0.4


def _tab_stop(stop: Element) -> tuple[float, float]:
    return values.emu(stop.get("pos")) / EMU_PER_POINT, ALIGNMENTS.get(stop.get("algn", ""), 0)
