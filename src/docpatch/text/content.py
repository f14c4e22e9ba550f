"""New text as requests give it: a string, or paragraphs with styles and formatted runs."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.fields import Fields, Marked
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Color, FontPoints, Length
from docpatch.text import measures

if TYPE_CHECKING:
    from docpatch.protocol.tags import Part

Name = Annotated[str, Meta(min_length=1, max_length=253)]
Level = Annotated[int, Meta(ge=0, le=8, description="List level, from 0.")]
_Highlight = Annotated[str, Meta(description='A colour, or a name such as "yellow".')]
_Points = Annotated[float, Meta(ge=0, le=1584, description="Points.")]
_Lines = Annotated[str, Meta(pattern=r"^\d{1,2}(\.\d+)? ?(lines?|行)$")]
SizeName = Annotated[str, Meta(pattern=f"^{measures.SIZE_PATTERN}$")]
_Multiple = Annotated[float, Meta(ge=0.06, le=132)]
ExactPoints = Annotated[str, Meta(pattern=r"^[1-9]\d{0,2}(\.\d+)? ?(pt|磅)$")]
_Spacing = Annotated[str, Meta(pattern=r"^[1-9]\d{0,2}(\.\d+)? ?(pt|磅|lines?|行|倍|%)$")]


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


class ParagraphFormat(Fields, kw_only=True):
    style: str | None = None
    level: Level | None = None
    alignment: Literal["left", "center", "right", "justify", "distribute"] | None = None
    left_indent: Length | None = None
    right_indent: Length | None = None
    first_line_indent: Length | None = None
    space_before: _Points | _Lines | None = None
    space_after: _Points | _Lines | None = None
    line_spacing: _Multiple | _Spacing | None = None
    direction: Literal["ltr", "rtl"] | None = None
    keep_with_next: bool | None = None
    keep_together: bool | None = None
    page_break_before: bool | None = None


class ClearedFormat(RunFormat, kw_only=True):
    clear: tuple[str, ...]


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
    from docpatch.protocol import tags

    if content.text is not None or content.runs is not None:
        raise DocpatchError("INVALID_REQUEST", 'A paragraph has "marked", "text" or "runs", not two of them.')
    fields = {name: getattr(content, name) for name in ParagraphFormat.__struct_fields__}
    return [
        MarkedLine(**fields, text="".join(p.text for p in line), parts=line) for line in tags.lines(marked)
    ]


def is_set(fields: Fields, kind: type[Fields]) -> bool:
    """Whether any field that `kind` declares is given."""
    return any(getattr(fields, name) not in (None, []) for name in kind.__struct_fields__)
