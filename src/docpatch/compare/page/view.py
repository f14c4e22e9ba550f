"""What the pages of both formats share: the order of old and new content, and the folding of what did not change."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from lxml.html import HtmlElement

from docpatch.compare.page.cards import Cards, row
from docpatch.compare.page.markup import tag
from docpatch.compare.phrases import Phrase
from docpatch.package import xml
from docpatch.package.xml import Element

_OPEN_AT_FIRST = 60


class View:
    """A document as numbered items: top-level blocks, or slides."""

    around = 0
    """How many unchanged items are shown on each side of a change."""

    def __init__(self, cards: Cards) -> None:
        self.cards, self.comparison = cards, cards.comparison
        self._gone: dict[tuple[Element | None, bool], list[Element]] = {}

    def count(self) -> int:
        raise NotImplementedError

    def folded(self, numbers: Sequence[int]) -> Phrase:
        """What a fold of these items is labelled with."""
        raise NotImplementedError

    def changed(self) -> set[int]:
        raise NotImplementedError

    def item(self, number: int) -> Iterator[HtmlElement]:
        raise NotImplementedError

    def appendix(self) -> Iterator[HtmlElement]:
        """What has changed outside the items."""
        return iter(())

    def rows(self, *, is_lazy: bool) -> Iterator[HtmlElement]:
        """If `is_lazy`, a fold holds only the numbers of its items, for the live page to ask for."""
        changed = self.changed()
        shown = {near for own in changed for near in range(own - self.around, own + self.around + 1)}
        shown = shown if self.comparison.changes else set(range(_OPEN_AT_FIRST))
        for is_shown, group in groupby(range(self.count()), shown.__contains__):
            numbers = list(group)
            if is_shown or len(numbers) <= self.around:
                yield from self.items(numbers)
            else:
                label = tag("summary", "", self.folded(numbers))
                inside = () if is_lazy else self.items(numbers)
                yield tag(
                    "details", "fold", label, *inside, data_items=f"{numbers[0]} {numbers[-1] + 1}" * is_lazy
                )
        yield from self.appendix()
        if rest := self.cards.rest():
            yield row(
                [tag("h2", "part", Phrase("Changes to the document as a whole", "对整个文档的更改"))], rest
            )

    def items(self, numbers: Sequence[int]) -> Iterator[HtmlElement]:
        """A row with nothing in its margin joins the one before it, so that text flows on beside a card."""
        rows: list[HtmlElement] = []
        for each in (each for number in numbers for each in self.item(number)):
            paper, margin = each
            rows[-1][0].extend(paper) if rows and not len(margin) else rows.append(each)
        return iter(rows)

    def place_removed(self, parent_of: Callable[[Element], Element | None]) -> None:
        """Note each removed element after the nearest earlier sibling that has stayed, or first in its parent."""
        comparison = self.comparison
        moved = {each.old_subject for each in comparison.differences if each.aspect == "place"}
        homes: dict[Element, tuple[Element | None, bool]] = {}
        for each in comparison.differences:
            if (
                each.new is None
                and isinstance(old := each.old_subject, Element)
                and old.getparent() is not None
            ):
                home = (parent_of(old), False)
                for sibling in old.itersiblings("*", preceding=True):
                    if sibling in homes:
                        home = homes[sibling]
                        break
                    if sibling not in moved and (found := comparison.forth.of(sibling)) is not None:
                        home = (found, True)
                        break
                homes[old] = home
                self._gone.setdefault(home, []).append(old)

    def removed(self, new: Element | None, *, after: bool) -> list[Element]:
        return self._gone.get((new, after), [])

    def with_removed(self, parent: Element, children: Sequence[Element]) -> Iterator[Element]:
        yield from self.removed(parent, after=False)
        for child in children:
            yield child
            yield from self.removed(child, after=True)

    def state(self, element: Element) -> tuple[str, str]:
        """The class of an element that came, went, moved or was formatted, and the id of that change."""
        # A slide's comments are listed with it, but are shown beside it.
        found = [(id_, each) for id_, each in self.cards.meet(element) if each.aspect != "comments"]
        for wanted in ("added", "removed", "moved"):
            if id_ := next((id_ for id_, each in found if each.change == wanted), None):
                return wanted, id_
        others = (id_ for id_, each in found if not each.is_text and not each.is_upkeep)
        return ("touched", id_) if (id_ := next(others, None)) else ("", "")

    def words_change(self, element: Element) -> str:
        """The id of the change to an element's text."""
        return next(
            (id_ for id_, each in self.cards.at.get(element, ()) if each.change in ("text", "tracked")), ""
        )


def holder_of(element: Element, *tags: str) -> Element:
    """The element, if it is one of these, or else the nearest around it."""
    found = element if element.tag in tags else xml.ancestor(element, *tags)
    return element if found is None else found
