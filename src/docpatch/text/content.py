"""New text as requests give it: a string, or paragraphs with styles and formatted runs."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, defstruct
from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.fields import Fields
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import THEME_SLOTS, Color, FontPoints, Length
from docpatch.text import measures

if TYPE_CHECKING:
    from docpatch.text.tags import Part

HIGHLIGHTS = {
    "yellow": "FFFF00", "green": "00FF00", "cyan": "00FFFF", "magenta": "FF00FF", "blue": "0000FF",
    "red": "FF0000", "darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000",
    "darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000", "darkGray": "808080",
    "lightGray": "C0C0C0", "black": "000000", "white": "FFFFFF",
}  # fmt: skip

Name = Annotated[str, Meta(min_length=1, max_length=253)]
Level = Annotated[int, Meta(ge=0, le=8, description="List level, from 0.")]
_Highlight = Annotated[str, Meta(description='A colour, or a name such as "yellow".')]
_Points = Annotated[float, Meta(ge=0, le=1584, description="Points.")]
_Lines = Annotated[str, Meta(pattern=r"^\d{1,2}(\.\d+)? ?(lines?|行)$")]
SizeName = Annotated[str, Meta(pattern=f"^{measures.SIZE_PATTERN}$")]
_Multiple = Annotated[float, Meta(ge=0.06, le=132)]
_Exactly = Annotated[str, Meta(pattern=r"^[1-9]\d{0,2}(\.\d+)?pt$")]

Settings = dict[str, Any]
"""The values to write, by field. None resets one to what it inherits."""


class Line(Fields, kw_only=True):
    style: Literal["solid", "dash", "dot", "double", "none"] = "solid"
    color: Color | None = None
    width: Annotated[float, Meta(ge=0.25, le=12, description="Points.")] = 1


class Rule(Line, kw_only=True):
    sides: Literal["all", "top", "left", "bottom", "right"] = "all"
    space: Annotated[int, Meta(ge=0, le=31, description="Points.")] | None = None


class TabStop(Fields, kw_only=True):
    position: Length
    alignment: Literal["left", "center", "right", "decimal"] = "left"
    leader: Literal["dot", "hyphen", "line"] | None = None


class TextEffects(Fields, kw_only=True):
    outline: Color | None = None
    glow: Color | None = None
    shadow: Color | None = None
    gradient: Annotated[list[Color], Meta(min_length=2, max_length=10)] | None = None


class RunFormat(Fields, kw_only=True):
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | Literal["double", "dotted", "dashed", "wavy", "thick", "dot_dash", "words"] | None = (
        None
    )
    strike: bool | None = None
    superscript: bool | None = None
    subscript: bool | None = None
    all_caps: bool | None = None
    small_caps: bool | None = None
    size: FontPoints | SizeName | None = None
    letter_spacing: Annotated[float, Meta(ge=-100, le=1000, description="Points.")] | None = None
    font: Name | None = None
    east_asian_font: Name | None = None
    complex_font: Name | None = None
    color: Color | None = None
    highlight: _Highlight | None = None
    language: Annotated[str, Meta(pattern=r"^[A-Za-z]{1,3}(-[A-Za-z0-9]{1,8}){0,4}$")] | None = None
    character_style: Name | None = None


class MoreRunFormat(RunFormat, kw_only=True):
    """With the rarer fields, all for Word. New text does without them, which keeps its schema short."""

    underline_color: Color | None = None
    emphasis: bool | Literal["comma", "circle"] | None = None
    hidden: bool | None = None
    letter_scale: Annotated[int, Meta(ge=1, le=600, description="Percent.")] | None = None
    raised: Annotated[float, Meta(ge=-1584, le=1584, description="Points.")] | None = None
    text_border: Line | None = None
    effects: TextEffects | None = None


class ParagraphFormat(Fields, kw_only=True):
    style: str | None = None
    level: Level | None = None
    alignment: Literal["left", "center", "right", "justify", "distribute"] | None = None
    left_indent: Length | None = None
    right_indent: Length | None = None
    first_line_indent: Length | None = None
    space_before: _Points | _Lines | None = None
    space_after: _Points | _Lines | None = None
    line_spacing: _Multiple | _Exactly | None = None
    direction: Literal["ltr", "rtl"] | None = None
    keep_with_next: bool | None = None
    keep_together: bool | None = None
    page_break_before: bool | None = None


class MoreParagraphFormat(ParagraphFormat, kw_only=True):
    """Likewise."""

    least_line_spacing: _Exactly | None = None
    widow_control: bool | None = None
    snap_to_grid: bool | None = None
    outline_level: Annotated[int, Meta(ge=0, le=9)] | None = None
    tab_stops: Annotated[list[TabStop], Meta(max_length=64)] | None = None
    borders: Rule | list[Rule] | None = None
    shading: Color | None = None


_MORE: dict[type[Fields], type[Fields]] = {RunFormat: MoreRunFormat, ParagraphFormat: MoreParagraphFormat}
# These say what text is, rather than how it looks.
_NEVER_CLEARED = ("style", "level", "direction", "language", "character_style", "hidden", "outline_level")


class Run(RunFormat, kw_only=True):
    text: str


class Content(ParagraphFormat, kw_only=True):
    """One paragraph, with `text`, `marked` or `runs`."""

    text: str | None = None
    marked: str | None = None
    runs: list[Run] | None = None

    @property
    def plain(self) -> str:
        return self.text or "".join(run.text for run in self.runs or ())


class MarkedLine(Content, kw_only=True):
    """One paragraph of marked text. Once it is written, `text` is what it reads as."""

    parts: "list[Part]"


Text = str | list[str | Content]
Marked = Annotated[
    str, Meta(description="In place of plain text: text with tags, as the marked view gives it.")
]


class WithText(Operation, kw_only=True):
    text_field = "text"

    text: Text = []  # noqa: RUF012 (a struct copies it)
    marked: Marked | None = None

    @property
    def given(self) -> Text:
        return either(self.text, self.marked)


def either(text: Text | None, marked: str | None) -> Text:
    return text or "" if marked is None else [Content(marked=marked)]


def paragraphs(text: Text) -> list[Content]:
    """At least one paragraph, none of which holds a newline."""
    found = []
    for item in [text] if isinstance(text, str) else text:
        content = Content(text=item) if isinstance(item, str) else item
        if content.marked is not None:
            found += _marked_lines(content, content.marked)
        elif content.runs is None:
            found += [replace(content, text=line) for line in content.plain.split("\n")]
        elif content.text is not None or "\n" in content.plain:
            message = 'A paragraph has "text" or "runs", not both, and a run holds no \\n.'
            raise DocpatchError("INVALID_REQUEST", message)
        else:
            found.append(content)
    return found or [Content(text="")]


def _marked_lines(content: Content, marked: str) -> list[Content]:
    from docpatch.text import tags

    if content.text is not None or content.runs is not None:
        raise DocpatchError("INVALID_REQUEST", 'A paragraph has "marked", "text" or "runs", not two of them.')
    fields = {name: getattr(content, name) for name in ParagraphFormat.__struct_fields__}
    return [
        MarkedLine(**fields, text="".join(p.text for p in line), parts=line) for line in tags.lines(marked)
    ]


def is_set(fields: Fields, kind: type[Fields]) -> bool:
    """Whether any field that `kind` declares is given."""
    return any(getattr(fields, name) not in (None, []) for name in kind.__struct_fields__)


def operation_with(*kinds: type[Fields], without: tuple[str, ...] = ()) -> Any:
    """A base for an operation that has the fields of `kinds`, and `clear`. A struct cannot have two bases."""
    fields = [
        (name, type_, None)
        for kind in kinds
        for name, type_ in (kind.__annotations__ | _MORE[kind].__annotations__).items()
        if name not in without
    ]
    names: Any = Literal[("all", *(name for name, *_ in fields))]
    return defstruct("Formatting", [*fields, ("clear", list[names], [])], bases=(Operation,), kw_only=True)


def settings(wanted: Fields, kind: type[Fields]) -> Settings:
    """What a request sets or clears of the fields that `kind` declares."""
    names = _MORE[kind].__struct_fields__
    given = {name: value for name in names if (value := getattr(wanted, name, None)) is not None}
    cleared = [name for name in getattr(wanted, "clear", ()) if name in names]
    if both := [name for name in cleared if name in given]:
        raise DocpatchError("INVALID_REQUEST", f'"{both[0]}" is both set and cleared. Keep one.')
    if "all" in getattr(wanted, "clear", ()):
        cleared += [name for name in names if name not in (*_NEVER_CLEARED, *given) and hasattr(wanted, name)]
    if "line_spacing" in given and "least_line_spacing" in given:
        raise DocpatchError("INVALID_REQUEST", 'Give "line_spacing" or "least_line_spacing", not both.')
    measures.require_plausible(given)
    if isinstance(size := given.get("size"), str) and size[:2] in measures.SIZE_NAMES:
        given["size"] = measures.points(size)
    for one, other in (("superscript", "subscript"), ("all_caps", "small_caps")):
        if given.get(one) and given.get(other):
            raise DocpatchError("INVALID_REQUEST", f'Text cannot be both "{one}" and "{other}". Keep one.')
        for on, off in ((one, other), (other, one)):
            if given.get(on):  # It replaces the other anyway.
                given.pop(off, None)
    if "highlight" in given:
        given["highlight"] = _highlight(given["highlight"])
    return dict.fromkeys(cleared) | given


def _highlight(value: str) -> str:
    digits = HIGHLIGHTS.get(value, value).removeprefix("#").upper()
    if value not in THEME_SLOTS and (len(digits) != 6 or digits.strip("0123456789ABCDEF")):
        message = f'"{value}" is no highlight. Give a colour or a name; "clear":["highlight"] removes one.'
        raise DocpatchError("INVALID_REQUEST", message, valid=list(HIGHLIGHTS))
    return value if value in THEME_SLOTS else digits


def sparing_symbols(given: Settings, text: str, *, is_symbol: bool) -> Settings:
    """Characters of a symbol font such as Wingdings mean nothing in any other, so they keep theirs."""
    if (
        "font" in given
        and text
        and (is_symbol or all("\uf000" <= character <= "\uf0ff" for character in text))
    ):
        return {name: value for name, value in given.items() if name != "font"}
    return given
