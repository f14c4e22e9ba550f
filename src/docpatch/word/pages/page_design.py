"""What pages have besides their size: a grid, line numbers, borders, a colour and the numbering of notes."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.text.format_settings import Rule
from docpatch.word.formatting import decorations, inheritance
from docpatch.word.formatting.colors import color_attributes
from docpatch.word.formatting.numbering import parse_int
from docpatch.word.model import WordModel
from docpatch.word.pages import page_setup
from docpatch.word.paragraphs import reader
from docpatch.word.parts import ensure_part
from docpatch.word.revisions import tracking

NumberFormat = Literal["decimal", "lowerRoman", "upperRoman", "lowerLetter", "upperLetter", "chineseCounting"]
_Restart = Literal["page", "section", "never"]
_POSITIONS = {
    W.footnotePr: {"page_bottom": "pageBottom", "below_text": "beneathText"},
    W.endnotePr: {"section_end": "sectEnd", "document_end": "docEnd"},
}
_LEAST_PITCH_TWIPS = 100
_BORDER_SPACE_POINTS = 24


class Grid(Fields, kw_only=True):
    """Lines a page, and characters a line."""

    lines: Annotated[int, Meta(ge=1, le=200)]
    characters: Annotated[int, Meta(ge=1, le=200)] | None = None


class LineNumbers(Fields, kw_only=True):
    every: Annotated[int, Meta(ge=1, le=100)] = 1
    start: Annotated[int, Meta(ge=1, le=32767)] = 1
    restart: _Restart = "never"


class Notes(Fields, kw_only=True):
    format: NumberFormat | Literal["decimalEnclosedCircle", "chicago"] | None = None
    start: Annotated[int, Meta(ge=1, le=32767)] | None = None
    restart: _Restart | None = None
    position: Literal["page_bottom", "below_text", "section_end", "document_end"] | None = None


def grid(model: WordModel, section: Element, wanted: Grid) -> Element:
    width, height = page_setup.text_twips(section)
    if height // wanted.lines < _LEAST_PITCH_TWIPS:
        message = (
            f'"lines" is how many a page holds, and this one has room for {height // _LEAST_PITCH_TWIPS}.'
        )
        raise DocpatchError("INVALID_REQUEST", message)
    attributes = {W.type: "lines", W.linePitch: str(height // wanted.lines)}
    if wanted.characters:
        # The file states how much wider than the default style's size a character is, in 4096ths of a point.
        extra = int((width / wanted.characters / 20 - _usual_points(model)) * 4096 // 1)
        attributes |= {W.type: "linesAndChars", W.charSpace: str(extra)}
    return xml.make(W.docGrid, attributes)


def note_grid(model: WordModel, section: Element, wanted: Grid | None) -> None:
    """Remember the grid that a section was just given, or that it was cleared."""
    state = model.state
    state.grids = state.grids or dict.fromkeys(node.element for node in model.counted("section"))
    state.grids[section] = wanted
    if wanted:
        state.written_grids[_stored_grid(section)] = wanted


def keep_grids(edit: Edit, model: WordModel) -> None:
    """A grid is stored relative to the margins and the default size, which later operations may have changed."""
    for section in [node.element for node in model.counted("section")]:
        stored = _stored_grid(section)
        wanted = model.state.grids.get(section, model.state.written_grids.get(stored))
        if wanted and frozenset((fitted := grid(model, section, wanted)).items()) != stored:
            with page_setup.changing(edit, section, W.docGrid):
                order.put(section, fitted)


def _stored_grid(section: Element) -> frozenset[tuple[str, str]]:
    return frozenset(item for own in section.iterchildren(W.docGrid) for item in own.items())


def line_numbers(wanted: LineNumbers) -> Element:
    restart = {"page": "newPage", "section": "newSection", "never": "continuous"}[wanted.restart]
    start = {W.start: str(wanted.start - 1)} if wanted.start > 1 else {}  # Word counts it from 0.
    return xml.make(W.lnNumType, {W.countBy: str(wanted.every), **start, W.restart: restart})


def borders(model: WordModel, wanted: Rule | Sequence[Rule]) -> Element:
    rules = decorations.ruled_sides(wanted)
    lines = (
        decorations.line(model, W(side), rule, _BORDER_SPACE_POINTS if rule.space is None else rule.space)
        for side in decorations.SIDES
        if (rule := rules.get(side))
    )
    return xml.make(W.pgBorders, {W.offsetFrom: "page"}, *lines)


def write_notes(properties: Element, wanted: Notes) -> None:
    positions = _POSITIONS[xml.tag_of(properties)]
    if wanted.position not in (None, *positions) or (properties.tag, wanted.restart) == (W.endnotePr, "page"):
        message = f"Those notes stand at {' or '.join(positions)}, and only footnotes restart on each page."
        raise DocpatchError("INVALID_REQUEST", message)
    restart = {"page": "eachPage", "section": "eachSect", "never": "continuous"}.get(wanted.restart or "")
    position = positions.get(wanted.position or "")
    for tag, value in (
        (W.pos, position),
        (W.numFmt, wanted.format),
        (W.numStart, wanted.start),
        (W.numRestart, restart),
    ):
        if value is not None:
            order.put(properties, xml.make(tag, {W.val: str(value)}))


def place_endnotes(edit: Edit, wanted: Notes) -> None:
    """Word reads where endnotes stand from the document's settings."""
    tracking.require_direct(edit, "where endnotes stand")
    settings = edit.package.xml(ensure_part(edit, "settings"))
    with edit.steps.properties(settings, "w:endnotePr/w:pos"):
        write_notes(order.ensure(settings, W.endnotePr), Notes(position=wanted.position))


def set_switches(edit: Edit, switches: Mapping[str, bool | None]) -> None:
    for tag, on in switches.items():
        if on is not None:
            tracking.require_direct(edit, "mirror margins, a book fold, hyphenation or the page colour")
            settings = edit.package.xml(ensure_part(edit, "settings"))
            edit.steps.put(settings, xml.make(tag)) if on else edit.steps.drop(settings, tag)
            edit.confirm(reader.is_on(settings.find(tag)) == on, "the document has that setting")


def set_color(edit: Edit, model: WordModel, color: str | None) -> None:
    set_switches(edit, {W.displayBackgroundShape: color is not None})
    root = xml.parent_of(model.body.root)
    with edit.steps.properties(root, W.background):
        order.drop(root, W.background)
        if color is not None:
            root.insert(0, xml.make(W.background, color_attributes(model, color, W.color, W.themeColor)))


def described(model: WordModel, section: Element) -> dict[str, Any]:
    """Under the names that format_section takes."""
    found: dict[str, Any] = {}
    pitch = page_setup.twips(section, W.docGrid, W.linePitch)
    if pitch > 0 and (kind := xml.attribute(section, W.docGrid, W.type)) not in (None, "default"):
        width, height = page_setup.text_twips(section)
        found["grid"] = {"lines": height // pitch}
        points = _usual_points(model) + parse_int(xml.attribute(section, W.docGrid, W.charSpace), 0) / 4096
        if kind != "lines" and points > 0:
            found["grid"]["characters"] = int(width / 20 / points)
    if (every := parse_int(xml.attribute(section, W.lnNumType, W.countBy), 0)) > 0:
        found["line_numbers"] = {"every": every}
    for own in section.iterchildren(W.pgBorders):
        found["page_borders"] = decorations.read_sides(own)
    if (vertical := reader.value(section, W.vAlign)) not in (None, "top"):
        found["vertical_alignment"] = "justify" if vertical == "both" else vertical
    if model.settings is not None and reader.is_on(model.settings.find(W.mirrorMargins)):
        found["mirror_margins"] = True
    if (color := xml.attribute(model.body.root.getparent(), W.background, W.color)) not in (None, "FFFFFF"):
        found["page_color"] = color
    return found


def _usual_points(model: WordModel) -> float:
    style = model.styles.by_id.get(model.styles.default_id or "")
    return inheritance.size_points(inheritance.of_style(model, style, W.rPr))
