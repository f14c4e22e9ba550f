"""A drawn slide on which the rules make their findings."""

from collections.abc import Callable, Hashable
from functools import cached_property

from docpatch.qa.finding import Finding, Fix
from docpatch.slides.measure.drawn_page import DrawnPage, DrawnShape, DrawnText


class Scene(DrawnPage):
    @cached_property
    def subjects(self) -> list[DrawnShape]:
        """The shapes that the rules examine, alone and with their neighbours. A receipt sets fewer than all."""
        return self.own

    def finding(
        self,
        rule: str,
        about: DrawnShape | DrawnText,
        message: str,
        amount: float = 0,
        fix: Fix | Callable[[], Fix | None] | None = None,
        other: DrawnShape | None = None,
    ) -> Finding:
        """Make a finding. One in a cell has its table's identity, so that it stays the same when rows are added."""
        item, element = (about.item, about.holder) if isinstance(about, DrawnText) else (about, about.element)
        identity: Hashable = item.id if other is None else frozenset((item.id, other.id))
        return Finding(
            rule, self.part, element, message, identity, amount, fix, other.element if other else None
        )
