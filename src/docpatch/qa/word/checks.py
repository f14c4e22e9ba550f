"""Runs the rules on a document and on its baseline."""

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.model import Model, Node
from docpatch.qa.finding import Finding, new_or_worse
from docpatch.qa.word import completeness, drafting, references, widths
from docpatch.word.model import WordModel

_ERROR_RULES = (references.broken, widths.too_wide)
_WARNING_RULES = (
    references.stale_contents,
    completeness.unfilled_controls,
    completeness.leftover_fields,
    completeness.skipped_levels,
    drafting.dangling_references,
    drafting.defined_terms,
)


def findings(model: Model, baseline: Model | None, *, errors_only: bool = False) -> list[Finding]:
    assert isinstance(model, WordModel)
    reported = []
    for rule in _ERROR_RULES if errors_only else _ERROR_RULES + _WARNING_RULES:
        found = list(rule(model))
        reported += (
            new_or_worse(found, rule(baseline)) if found and isinstance(baseline, WordModel) else found
        )
    if isinstance(baseline, WordModel) and not errors_only:
        reported += drafting.renumbered_references(model, baseline)
    return reported


def node(part: str, element: Element) -> Node:
    return Node({W.tbl: "table", W.sdt: "control"}.get(str(element.tag), "paragraph"), part, element)
