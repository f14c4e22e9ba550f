"""The parameters that several commands share."""

from collections.abc import Collection, Sequence
from os import PathLike
from typing import Annotated, Literal, TypedDict

from docpatch.commands.declaration import Option

AnyPath = str | PathLike[str]
Use = Literal["original", "accepted", "candidate"]

_USE = "a version other than the working one"
_OVERWRITE = "replace an existing output"

File = Annotated[str, Option("the document, by any of its three paths", "FILE", positional=True)]
Target = Annotated[str, Option("an address, such as p12, h:Payment or s3", "TARGET", positional=True)]
Version = Annotated[Use | None, Option(_USE, mcp="unlisted")]
Overwrite = Annotated[bool, Option(_OVERWRITE, role="overwrite", mcp="unlisted")]
DryRun = Annotated[bool, Option("give the receipt and write nothing")]
NewFile = Annotated[AnyPath | None, Option("skip review and write this file", "NEW", role="output")]
Reopen = Annotated[
    bool, Option("have the office application open the result before it is published", mcp="unlisted")
]
Application = Annotated[
    Literal["libreoffice", "office", "wps"] | None,
    Option("the office application (default: the first found)", mcp="no"),
]
RequireQa = Annotated[bool, Option("refuse a result that adds a layout error", mcp="unlisted")]
Risks = Annotated[
    Collection[str], Option("go past a risk; may be repeated", "TYPE", flag="--allow-risk", mcp="host")
]
Approvals = Annotated[Collection[str], Option("allow a high-risk operation with --out", "OP", mcp="host")]
MaxChars = Annotated[int, Option("the longest answer, 2048 to 262144 (default 20000)", "N", mcp="unlisted")]
MaxBytes = Annotated[int | None, Option("the longest answer in bytes", "N", mcp="host")]
Compact = Annotated[bool, Option("the same facts in the fewest tokens", mcp="indirect")]
Verbose = Annotated[bool, Option("every field", mcp="indirect")]


class Paging(TypedDict, total=False):
    """Which columns and which page of a list to give."""

    fields: Annotated[Sequence[str] | None, Option("the columns to give", "A,B", mcp="unlisted")]
    cursor: Annotated[str | None, Option('the "next" of the last answer', "C")]
    compact: Compact
    verbose: Verbose
    max_chars: MaxChars
    max_bytes: MaxBytes
