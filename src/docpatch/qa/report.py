"""Findings as rows: for the `qa` command, and for the receipt of every patch."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from docpatch.package.xml import Element
from docpatch.protocol.footprint import Route
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Model, Node
from docpatch.qa.finding import Finding, Fix

FIELDS = ("at", "rule", "severity", "message", "fix")
MOST_REPEATS = 6
"""A warning that is repeated word for word more often than this is one habit of the design, and one row."""

_NAMED_REPEATS = 10
_FIXES_IN_A_RECEIPT = 20  # Each takes measuring, and `qa` gives the rest.

NodeOf = Callable[[str, Element], Node]


def listing(model: Model, baseline: Model | None) -> Listing:
    """Errors first. With a baseline, only what is new or worse."""
    summary: dict[str, Any] = {}
    if model.format == "word":
        from docpatch.qa.word import checks as word

        found, node_of = word.findings(model, baseline), word.node
    else:
        from docpatch.qa.deck import checks as deck

        (found, substituted), node_of = deck.findings(model, baseline), deck.node
        summary = {"substituted_fonts": substituted} if substituted else {}
    groups = _grouped(sorted(found, key=lambda finding: not finding.is_error))
    errors = sum(finding.is_error for finding in found)
    summary = {"errors": errors, "warnings": len(groups) - errors, **summary}
    return Listing(FIELDS, [partial(_row, model, node_of, group) for group in groups], ("also",), summary)


def added_errors(
    model: Model,
    baseline: Model | None,
    changed_parts: Collection[str] | None = None,
    shapes: Mapping[str, list[Route]] = {},
) -> list[dict[str, Any]]:
    """The errors that are new or worse than in `baseline`.

    With `changed_parts`, only the slides that those parts affect are checked. `shapes` are the footprint's.
    """
    if model.format == "word":
        from docpatch.qa.word import checks as word

        found, node_of = word.findings(model, baseline, errors_only=True), word.node
    else:
        from docpatch.qa.deck import checks as deck

        found, node_of = deck.added_errors(model, baseline, changed_parts, shapes), deck.node
    found[_FIXES_IN_A_RECEIPT:] = [finding._replace(fix=None) for finding in found[_FIXES_IN_A_RECEIPT:]]
    rows = (_row(model, node_of, [finding]) for finding in found)
    return [
        {name: row[name] for name in FIELDS if row[name]} | {"at": model.address(row["at"])} for row in rows
    ]


def _grouped(found: list[Finding]) -> list[list[Finding]]:
    alike = defaultdict(list)
    for finding in found:
        if not finding.is_error and finding.other is None:
            alike[finding.rule, finding.message].append(finding)
    groups = []
    for finding in found:
        repeats = alike[finding.rule, finding.message]
        if len(repeats) <= MOST_REPEATS:
            groups.append([finding])
        elif finding is repeats[0]:
            groups.append(repeats)
    return groups


def _row(model: Model, node_of: NodeOf, group: list[Finding]) -> dict[str, Any]:
    finding = group[0]
    at, *others = (node_of(each.part, each.element) for each in group)
    message = finding.message
    if finding.other is not None:
        message = message.replace("{other}", model.path(node_of(finding.part, finding.other)))
    if others:
        named = ", ".join(map(model.path, others[:_NAMED_REPEATS]))
        message += f" The same at {len(others)} more: {named}{', …' if len(others) > _NAMED_REPEATS else '.'}"
    return {
        "at": at,
        "rule": finding.rule,
        "severity": "error" if finding.is_error else "warning",
        "message": message,
        "fix": _addressed(model, node_of, finding),
        "also": [model.address(other) for other in others],
    }


def _addressed(model: Model, node_of: NodeOf, finding: Finding) -> Fix | None:
    fix = finding.fix() if callable(finding.fix) else finding.fix
    if fix and "target" in fix:
        return fix | {"target": model.address(node_of(finding.part, fix["target"]))}
    return fix
