"""`schema`, `capabilities`, `doctor` and `cache`: what this installation can do."""

import sys
from importlib.metadata import PackageNotFoundError, version
from typing import get_args

from docpatch.commands.source import Answer, ok
from docpatch.errors import Code, DocpatchError
from docpatch.package import kinds, limits, risks
from docpatch.protocol import registry, schema
from docpatch.protocol.brief import of_operations, overview
from docpatch.version import __version__


def schema_of(
    command: str = "apply", *, op: str | None = None, full: bool = False, brief: list[str] | None = None
) -> Answer:
    """The JSON Schema of a patch, of one operation, or of a spec for `create`."""
    if command == "create":
        from docpatch.compose import spec

        return ok(spec.schema())
    if command != "apply":
        raise DocpatchError(
            "INVALID_REQUEST", "There are schemas for apply and create.", valid=["apply", "create"]
        )
    if brief is not None:
        return ok(of_operations(brief) if brief else overview())
    if op is not None:
        return ok(schema.of_operation(op))
    return ok({"schema": schema.of_patch(full=full)})


def capabilities() -> Answer:
    """The operations, views, kinds of file, risks, error codes and limits."""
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


def doctor() -> Answer:
    """What is installed, and how to get what is missing."""
    from docpatch.render import office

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
            "libreoffice": office.status(),
        }
    )


def cache(*, clear: bool = False) -> Answer:
    """Show or clear the cache of rendered pictures."""
    from docpatch.render import cache, profile

    if clear:
        profile.remove_idle()
    return ok(cache.clear() if clear else cache.summary())
