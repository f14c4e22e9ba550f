"""New text as requests give it: a string, or paragraphs with styles and formatted runs."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.operation import Fields
from docpatch.protocol.units import Color, FontPoints


class RunFormat(Fields, kw_only=True):
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    size: FontPoints | None = None
    font: str | None = None
    color: Color | None = None


class ParagraphFormat(Fields, kw_only=True):
    style: str | None = None
    level: Annotated[int, Meta(ge=0, le=8, description="List level, from 0.")] | None = None


class Run(RunFormat, kw_only=True):
    text: str


class Content(ParagraphFormat, kw_only=True):
    """One paragraph, with `text` or `runs`."""

    text: str | None = None
    runs: list[Run] | None = None

    @property
    def plain(self) -> str:
        return self.text or "".join(run.text for run in self.runs or ())


Text = str | list[str | Content]


def paragraphs(text: Text) -> list[Content]:
    """At least one paragraph, none of which holds a newline."""
    found = []
    for item in [text] if isinstance(text, str) else text:
        content = Content(text=item) if isinstance(item, str) else item
        if content.runs is None:
            found += [replace(content, text=line) for line in content.plain.split("\n")]
        elif content.text is not None or "\n" in content.plain:
            message = 'A paragraph has "text" or "runs", not both, and a run holds no \\n.'
            raise DocpatchError("INVALID_REQUEST", message)
        else:
            found.append(content)
    return found or [Content(text="")]


def is_set(fields: Fields, kind: type[Fields]) -> bool:
    """Whether any field that `kind` declares is given."""
    return any(getattr(fields, name) not in (None, []) for name in kind.__struct_fields__)
