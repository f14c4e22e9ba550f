"""What a rule finds, and whether it is new or worse than before."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from docpatch.package.xml import Element

ERRORS = (
    "text_overflow",
    "text_overlap",
    "text_covered",
    "text_off_slide",
    "table_off_slide",
    "chart_off_slide",
    "broken_reference",
    "table_too_wide",
)
TEMPLATE_FIELD = re.compile(r"\{\{[^{}\n]{1,80}\}\}")

Fix = dict[str, Any]
"""An operation whose `target`, if it has one, is still an element of the finding's part."""


class Finding(NamedTuple):
    rule: str
    part: str
    element: Element
    message: str
    identity: Hashable
    """What stays the same about it from one version of the file to the next."""
    amount: float = 0
    """How bad it is, in the rule's own measure."""
    fix: Fix | Callable[[], Fix | None] | None = None
    """A function where it takes measuring, which is done only for findings that are reported."""
    other: Element | None = None
    """What "{other}" in the message stands for."""

    @property
    def is_error(self) -> bool:
        return self.rule in ERRORS


def new_or_worse(found: Iterable[Finding], before: Iterable[Finding]) -> list[Finding]:
    """The findings that `before` lacks. Each earlier one cancels one like it that is no worse."""
    amounts: defaultdict[Hashable, list[float]] = defaultdict(list)
    for finding in sorted(before, key=lambda finding: finding.amount):
        amounts[finding.rule, finding.identity].append(finding.amount)
    reported = []
    for finding in found:
        earlier = amounts[finding.rule, finding.identity]
        if (excuse := bisect_left(earlier, finding.amount - 0.01)) < len(earlier):
            del earlier[excuse]
        else:
            reported.append(finding)
    return reported
