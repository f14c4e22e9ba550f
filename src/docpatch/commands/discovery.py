"""`schema`, `capabilities`, `doctor` and `cache`: what this installation can do."""

import sys
from pathlib import Path
from typing import Annotated, get_args

from docpatch.commands.declaration import Option
from docpatch.commands.options import AnyPath, Application, Compact
from docpatch.commands.source import Answer, ok
from docpatch.errors import Code, DocpatchError
from docpatch.package import kinds, limits, risks
from docpatch.protocol import registry
from docpatch.version import __version__


def schema_of(
    command: Annotated[
        str, Option("apply, create, select or an operation", "NAME", positional=True, mcp="indirect")
    ] = "apply",
    *others: Annotated[
        str, Option("more of these, all given briefly", "NAME", positional=True, mcp="indirect")
    ],
    compact: Compact = False,
    op: Annotated[str | None, Option("one operation, with an example", "NAME", mcp="unlisted")] = None,
    # Far longer than a tool result may be.
    full: Annotated[bool, Option("every operation", mcp="no")] = False,
    brief: Annotated[
        list[str] | None,
        Option(
            "these operations' fields in a few lines; with none, all names",
            "OP",
            several="any",
            mcp="indirect",
        ),
    ] = None,
) -> Answer:
    """Give the JSON Schema of a patch, an operation or a spec."""
    from docpatch.protocol import schema
    from docpatch.protocol.brief import of_operations, of_select, overview

    named = [name for name in (command, *others, op) if name and name != "apply"]
    specs: dict[str, Answer] = {"select": of_select()} if "select" in named else {}
    if "create" in named:
        from docpatch.compose import spec

        specs["create"] = spec.schema()
    if specs:
        named = [name for name in (*named, *(brief or ())) if name not in specs]
        if len(specs) == 1 and not named:
            return ok(*specs.values())
        return ok(specs, of_operations(named) if named else {})
    if others or (compact and not full) or brief is not None:
        brief = [*named, *(brief or ())]
    op = named[0] if named else None
    if brief is not None:
        return ok(of_operations(brief) if brief else overview())
    if op is not None:
        return ok(schema.of_operation(op))
    return ok({"schema": schema.of_patch(full=full)})


def capabilities() -> Answer:
    """List operations, views, risks and limits."""
    from docpatch.protocol import schema

    rows = [
        [name, " ".join(formats), next(iter(formats.values())).risk]
        for name, formats in schema.catalogue().items()
    ]
    return ok(
        {
            "docpatch": __version__,
            "files": list(kinds.MAIN_TYPES),
            "fields": ["op", "formats", "risk"],
            "rows": rows,
            "views": {format_: sorted(registry.views(format_)) for format_ in registry.FORMATS},
            "risks": get_args(risks.RiskType),
            "error_codes": get_args(Code),
            "limits": {
                name.lower(): value
                for name, value in vars(limits).items()
                if name.isupper() and name != "MEGABYTE"
            },
        }
    )


def doctor(
    *,
    self_test: Annotated[
        bool, Option("have the office application open a sample of every operation", mcp="no")
    ] = False,
    out: Annotated[AnyPath | None, Option("keep those samples in this folder", "DIR", mcp="no")] = None,
    application: Application = None,
) -> Answer:
    """Say what is installed, and how to get the rest."""
    from importlib.metadata import PackageNotFoundError, version

    from docpatch.render import office

    if out is not None and not self_test:
        raise DocpatchError("INVALID_REQUEST", "--out keeps the samples of a self-test. Add --self-test.")
    installed, tested = office.status(application), {}
    if self_test:
        from docpatch.commands.self_test import run

        # With no application at all, the attempt says how to get one.
        formats = [format_ for format_, name in installed["application"].items() if name] or ["word"]
        tested = run(formats, application, None if out is None else Path(out))
    libraries: dict[str, str | None] = {}
    for name in ("lxml", "msgspec", "pillow", "pypdfium2", "uharfbuzz", "mcp"):
        try:
            libraries[name] = version(name)
        except PackageNotFoundError:
            libraries[name] = None
    return ok(
        {
            "docpatch": __version__,
            "python": sys.version.split()[0],
            "libraries": libraries,
            "operations": {format_: len(registry.operations(format_)) for format_ in registry.FORMATS},
            **installed,
        },
        tested,
    )


def cache(*, clear: Annotated[bool, Option("empty it")] = False) -> Answer:
    """Show or clear the cache of rendered pictures."""
    from docpatch.render import cache
    from docpatch.render.applications import profile

    if clear:
        profile.remove_idle()
    return ok(cache.clear() if clear else cache.summary())
