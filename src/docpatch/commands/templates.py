"""`template list`, `template inspect` and `template fill`."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Unpack

import msgspec

from docpatch.commands.declaration import Option
from docpatch.commands.options import (
    AnyPath,
    Application,
    MaxBytes,
    MaxChars,
    Overwrite,
    Paging,
    Reopen,
    RequireQa,
    Risks,
)
from docpatch.commands.source import Answer, accepted_version, ok
from docpatch.compose import builtin
from docpatch.engine import files
from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package import limits
from docpatch.package.kinds import format_of
from docpatch.package.package import Package
from docpatch.protocol import paging
from docpatch.protocol.page import USUAL, Page, require_budget

if TYPE_CHECKING:
    from docpatch.compose.templates.batch import Report

_LONGEST_MESSAGE = 400
_Template = Annotated[
    AnyPath, Option("a built-in template's name, or a file", "T", positional=True, role="template")
]


def list_templates() -> Answer:
    """List the built-in templates."""
    return ok({"fields": ["name", "description"], "rows": [list(row) for row in builtin.names().items()]})


def inspect(template: _Template, **page: Unpack[Paging]) -> Answer:
    """List a template's layouts, controls and {{fields}}."""
    from docpatch.compose.templates import listing

    with Package(_built_in(template) or accepted_version(Path(template))) as package:
        model = open_model(package)
        head = ok({"revision": package.revision})
        return paging.answer(model, head, listing.listing(model), Page(**page), "template")


def fill(
    template: _Template,
    data: Annotated[
        str | Path | Mapping[str, Any] | Sequence[Mapping[str, Any]],
        Option("a JSON object or list, or a CSV or .xlsx file", "D", role="input", mcp="indirect"),
    ],
    out: Annotated[
        AnyPath, Option("the file to write; for rows, the folder", "PATH", role="output", mcp="indirect")
    ],
    *,
    name: Annotated[
        str | None, Option('for rows, each file\'s name, such as "{{client}}.docx"', "PATTERN")
    ] = None,
    group_by: Annotated[
        str | None, Option("one file for the rows that share this column's value", "COLUMN", mcp="unlisted")
    ] = None,
    encoding: Annotated[
        str | None,
        Option("of text data that is neither UTF-8 nor UTF-16, such as gb18030", "NAME", mcp="unlisted"),
    ] = None,
    overwrite: Overwrite = False,
    allow_risks: Risks = (),
    reopen: Reopen = False,
    application: Application = None,
    require_qa: RequireQa = False,
    folders: Annotated[Sequence[Path] | None, Option("where pictures may lie", cli=False, mcp="host")] = None,
    max_chars: MaxChars = USUAL,
    max_bytes: MaxBytes = None,
) -> Answer:
    """Fill a template from a JSON object, or once for each row of a list.

    Pictures that values name are found in `folders`: by default the data's folder and the working one.
    """
    from docpatch.compose.templates import outputs
    from docpatch.compose.templates.template import Setup, Template

    require_budget(page := Page(max_chars=max_chars, max_bytes=max_bytes))
    content = _built_in(template)
    sources = [] if content else [Path(template).absolute()]
    if isinstance(data, str | Path):
        sources.append(Path(data).absolute())
    if folders is None:
        folders = [*([sources[-1].parent] if isinstance(data, str | Path) else []), Path.cwd()]
    setup = Setup(
        content or files.read(accepted_version(Path(template)), limits.FILE_BYTES),
        folders,
        tuple(allow_risks),
    )
    if require_qa or reopen:
        from docpatch.commands import checks

        check = partial(
            checks.require,
            require_qa=require_qa,
            reopen=reopen,
            allowed_risks=allow_risks,
            application=application,
        )
        setup = setup._replace(check=check)
    opened = Template(setup)
    request = outputs.Request(Path(out), name, Path(template).stem, sources, overwrite, group_by, encoding)
    made = outputs.make(opened, data, request)
    answer = ok(made.head)
    if reopen:
        answer |= checks.reopened(format_of(opened.extensions[0]), application)
    room = page.budget - len(msgspec.json.encode(answer)) - 2 * _LONGEST_MESSAGE
    if warnings := _fitting([text[:_LONGEST_MESSAGE] for text in made.warnings], room // 3, "warnings"):
        answer["warnings"] = warnings
    return answer if made.report is None else answer | _account(made.report, room * 2 // 3)


def _built_in(template: AnyPath) -> bytes | None:
    return builtin.load(template) if isinstance(template, str) else None


def _account(report: "Report", room: int) -> Answer:
    results = report.results
    names = [result.name for _, result in results if result.code is None]
    failed = [(record, result) for record, result in results if result.code is not None]
    answer = {
        "written": len(names),
        "failed": len(failed),
        "files": _fitting(names, min(room // 4, 400), "files"),
    }
    if not failed:
        return answer
    rows = [[record.number, record.line, r.code, r.message[:_LONGEST_MESSAGE]] for record, r in failed]
    shown = _within(rows, room // 2)
    number, _, code, cause = rows[0]
    message = f"{len(failed)} of {len(results)} rows failed; {len(names)} were written. Row {number}: {cause}"
    answer = DocpatchError(code, message, document_unchanged=not names).answer() | answer  # type: ignore[arg-type]
    answer |= {"fields": ["row", "line", "error_code", "message"], "rows": shown}
    if others := [row[0] for row in rows[len(shown) :]]:
        answer["also_failed"] = _fitting(others, room // 4, "rows")
    return answer


def _fitting(items: list[Any], room: int, what: str) -> list[Any]:
    shown = _within(items, room - 30)
    return shown if len(shown) == len(items) else [*shown, f"and {len(items) - len(shown)} more {what}"]


def _within(items: list[Any], room: int) -> list[Any]:
    for count, item in enumerate(items):
        if (room := room - len(msgspec.json.encode(item)) - 1) < 0:
            return items[:count]
    return items
