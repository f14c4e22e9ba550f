"""The checks that a caller can require of a result before it is published: `--require-qa` and `--reopen`."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package.kinds import Format
from docpatch.package.package import Package
from docpatch.protocol.model import Model
from docpatch.qa import report

_MOST_FINDINGS = 20


def require(
    base: Model,
    result: Path | bytes,
    *,
    require_qa: bool,
    reopen: bool,
    allowed_risks: Collection[str],
    application: str | None = None,
) -> None:
    """Raise unless the result passes. It is read as written and checked whole, exactly as `qa` would do."""
    with Package(result) as package:
        if require_qa and (errors := report.added_errors(open_model(package), base)):
            message = f"This adds a layout error at {errors[0]['at']}: {errors[0]['message']}"
            raise DocpatchError(
                "VERIFICATION_FAILED", message, findings=errors[:_MOST_FINDINGS], next_action="fix_request"
            )
        if reopen:
            from docpatch.render import office, pdf

            pdf.reopen([package], allowed_risks, office.choose(package.format, application))


def reopened(format_: Format, application: str | None) -> dict[str, Any]:
    """What an answer says once `--reopen` has passed."""
    from docpatch.render import office

    return {"reopened": True, "application": office.choose(format_, application).name}
