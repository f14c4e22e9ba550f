"""`select`: the description of many targets, which any operation takes in place of one."""

from typing import Annotated, Literal

from msgspec import Meta, field

from docpatch.protocol.fields import Fields

Kind = Literal[
    "slide", "shape", "placeholder", "text_box", "connector", "group", "picture", "chart", "table", "row", "cell",
    "paragraph", "run", "notes", "control", "comment",
]  # fmt: skip
_Compared = Annotated[str, Meta(pattern=r"^[<>]=?\d{1,4}(\.\d+)?$")]
_Names = str | list[str] | None


class Criteria(Fields, kw_only=True):
    """All that are given must hold. Of a list, any one value will do."""

    within: Annotated[_Names, Meta(description="Addresses.")] = field(default=None, name="in")
    kind: Kind | None = None
    role: Annotated[_Names, Meta(description="A placeholder's; in Word title, heading, list or body.")] = None
    style: _Names = None
    level: Annotated[int | list[int] | None, Meta(description="List level, from 0.")] = None
    name: Annotated[_Names, Meta(description="Of a shape, layout or control; * is a wildcard.")] = None
    text: Annotated[_Names, Meta(description="Words that it contains, in either case.")] = None
    regex: str | None = None
    font: _Names = None
    size: Annotated[float | _Compared | None, Meta(description='Points, or as in "<12".')] = None
    color: _Names = None
    picture: Annotated[str | None, Meta(description="The address of a picture with the same content.")] = None


class Select(Criteria, kw_only=True):
    """Many targets. With `font`, `size` or `color` and no `kind`, it selects just the text that has them."""

    exclude: Criteria | list[Criteria] | None = field(default=None, name="not")
    expect_count: Annotated[int, Meta(ge=0)] | Literal["all"]
