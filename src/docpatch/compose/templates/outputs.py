"""Checks a request to fill a template, and writes its one file or its folder of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from docpatch.compose.templates import batch, file_names, groups, records
from docpatch.compose.templates.records import Record
from docpatch.compose.templates.template import Template
from docpatch.compose.templates.values import Values, listed, loose, missing
from docpatch.errors import DocpatchError
from docpatch.package.kinds import MAIN_TYPES
from docpatch.store import files
from docpatch.store.failures import writing
from docpatch.store.layout import refuse_kept_name


class Request(NamedTuple):
    out: Path
    name: str | None
    stem: str
    """The template's, after which files are named by default."""
    sources: Sequence[Path]
    overwrite: bool
    group_by: str | None = None
    encoding: str | None = None


class Made(NamedTuple):
    head: dict[str, Any]
    warnings: list[str]
    report: batch.Report | None = None


def make(template: Template, data: Any, request: Request) -> Made:
    _require_fillable(template)
    names = [name for blank in template.blanks for name in blank.names] + file_names.names_in(
        request.name or ""
    )
    names += [request.group_by] if request.group_by else []
    found = records.read(data, names, request.encoding)
    out = files.resolve(request.out)
    refuse_kept_name(out)
    request = request._replace(out=out)
    is_file = out.suffix.lower() in MAIN_TYPES and not out.is_dir()
    if isinstance(found, Mapping):
        found = [Record(1, None, found)]
        is_file = is_file or not (request.name or out.is_dir())
    warnings = _unused(names, found)
    if request.group_by:
        found = groups.grouped(found, request.group_by, template.blanks)
    if not is_file:
        return _each(template, found, request, warnings)
    if len(found) > 1 or request.name:
        message = "For several rows, or with a name for each, the output is a folder, not a file."
        raise DocpatchError("INVALID_REQUEST", message)
    if found[0].fault:
        raise DocpatchError("INVALID_REQUEST", found[0].fault)
    writer = batch.Writer(template.saved_as(out.suffix), out.parent, request.sources, request.overwrite)
    filled = writer.write(found[0].values, out.name)
    files.sync_folder(out.parent)
    return Made(
        {"file": str(out), "revision": filled.sha256[:16], "verified": True}, filled.warnings + warnings
    )


def _require_fillable(template: Template) -> None:
    """Otherwise each file would show the template's own placeholder, or the text of its last merge."""
    if template.left:
        at, name = template.left[0]
        message = (
            f'"{name[:80]}" in {at} cannot be filled: it stands in the code of a field that only Word can work '
            "out, or where no text is filled. Type it as {{name}} in ordinary text, and a condition as "
            "{{#name}}…{{/name}}. `template inspect` lists all such as not_filled."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)


def _each(template: Template, found: list[Record], request: Request, warnings: list[str]) -> Made:
    stem, extension = request.stem + "-{{#}}", template.extensions[0]
    if request.name:
        stem, extension = file_names.split(request.name, extension)
    template = template.saved_as(extension)
    if found[0].line is not None and not request.group_by:
        warnings += _check_columns(template, stem, found)
    with writing(request.out):
        if request.out.exists() and not request.out.is_dir():
            raise DocpatchError("OUTPUT_EXISTS", f"{request.out} is a file. For rows, name a folder.")
        request.out.mkdir(parents=True, exist_ok=True)
    writer = batch.Writer(template, request.out, request.sources, request.overwrite)
    report = batch.run(writer, file_names.Namer(stem, extension, len(found)), found)
    files.sync_folder(request.out)
    return Made({"folder": str(request.out), "verified": True}, report.warnings + warnings, report)


def _check_columns(template: Template, stem: str, found: list[Record]) -> list[str]:
    """A column that CSV lacks is said once, before anything is written. Empty cells give empty text."""
    columns = max((record.values for record in found), key=len)
    names = [blank.names[0] for blank in template.blanks if blank.kind != "control" and blank.is_value]
    names += (conditions := [blank.names[0] for blank in template.blanks if blank.tag and blank.tag.opens])
    names = list(dict.fromkeys(names + file_names.names_in(stem)))
    by_column = Values({column: column for column in columns})
    if absent := [name for name in names if by_column.find([name]) is None]:
        error = missing(absent, columns)
        message = f"No column for {listed(absent)}. The header has {listed(list(columns))}."
        raise DocpatchError(error.code, message, **error.details)
    warnings = []
    for name in (name for name in names if name not in conditions):
        column = by_column.find([name])
        if lines := [record.line for record in found if record.values.get(column) == ""]:
            warnings.append(
                f'"{name}" is empty in {len(lines)} of {len(found)} rows, first at line {lines[0]}.'
            )
    return warnings


def _unused(names: list[str], found: list[Record]) -> list[str]:
    """A mistyped name would otherwise leave a control as it was, unnoticed."""
    known = {loose(name[:at]) for name in names for at, c in enumerate(name + ".") if c == "."}
    known |= {loose(name.partition(".")[2]) for name in names}
    keys = dict.fromkeys(str(key) for record in found for key in record.values)
    unused = [key for key in keys if loose(key) not in known]
    return [f"The template has no place for {listed(unused)}."] if unused else []
