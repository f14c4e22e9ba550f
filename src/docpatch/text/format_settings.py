"""The fields of the operations that format text, and the settings that a request comes to."""

from typing import Annotated, Any, Literal

from msgspec import Meta, defstruct

from docpatch.errors import DocpatchError
from docpatch.protocol.fields import Fields, require_not_cleared
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import THEME_SLOTS, Color, Length
from docpatch.text import measures
from docpatch.text.content import ExactPoints, ParagraphFormat, RunFormat

HIGHLIGHTS = {
    "yellow": "FFFF00", "green": "00FF00", "cyan": "00FFFF", "magenta": "FF00FF", "blue": "0000FF",
    "red": "FF0000", "darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000",
    "darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000", "darkGray": "808080",
    "lightGray": "C0C0C0", "black": "000000", "white": "FFFFFF",
}  # fmt: skip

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


class MoreRunFormat(RunFormat, kw_only=True):
    """With the rarer fields, all for Word. New text does without them, which keeps its schema short."""

    underline_color: Color | None = None
    emphasis: bool | Literal["comma", "circle"] | None = None
    hidden: bool | None = None
    letter_scale: Annotated[int, Meta(ge=1, le=600, description="Percent.")] | None = None
    raised: Annotated[float, Meta(ge=-1584, le=1584, description="Points.")] | None = None
    text_border: Line | None = None
    effects: TextEffects | None = None


class MoreParagraphFormat(ParagraphFormat, kw_only=True):
    """Likewise."""

    least_line_spacing: ExactPoints | None = None
    widow_control: bool | None = None
    snap_to_grid: bool | None = None
    outline_level: Annotated[int, Meta(ge=0, le=9)] | None = None
    tab_stops: Annotated[list[TabStop], Meta(max_length=64)] | None = None
    borders: Rule | list[Rule] | None = None
    shading: Color | None = None


_MORE: dict[type[Fields], type[Fields]] = {RunFormat: MoreRunFormat, ParagraphFormat: MoreParagraphFormat}
# These say what text is, rather than how it looks.
_NEVER_CLEARED = ("style", "level", "direction", "language", "character_style", "hidden", "outline_level")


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
    require_not_cleared(given, cleared)
    if "all" in getattr(wanted, "clear", ()):
        cleared += [name for name in names if name not in (*_NEVER_CLEARED, *given) and hasattr(wanted, name)]
    if "line_spacing" in given and "least_line_spacing" in given:
        raise DocpatchError("INVALID_REQUEST", 'Give "line_spacing" or "least_line_spacing", not both.')
    given |= {name: measures.line_spacing(given[name]) for name in given if name.endswith("line_spacing")}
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
