"""The card that stands beside each change: where it is, what it does, and on the live page the choice about it."""

from collections.abc import Iterable, Iterator

from lxml.html import HtmlElement

from docpatch.compare import wording
from docpatch.compare.changes import Change, Comparison
from docpatch.compare.descriptions import POINT
from docpatch.compare.difference import Difference
from docpatch.compare.page.markup import plain_changes, tag
from docpatch.compare.phrases import Phrase
from docpatch.package.namespaces import P
from docpatch.package.xml import Element

_MOST_DETAILS, _MOST_POINTS = 4, 40
_BEFORE, _AFTER = Phrase("Before", "修改前"), Phrase("After", "修改后")


class Cards:
    """Each card is given out once, at the first place that shows its change."""

    def __init__(self, comparison: Comparison, *, is_live: bool) -> None:
        self.comparison, self.places, self._is_live = comparison, wording.Places(comparison), is_live
        self._waiting = dict(zip(comparison.ids, comparison.changes, strict=True))
        self._met: list[str] = []
        self.at: dict[Element, list[tuple[str, Difference]]] = {}
        """The differences of each element, with the ids of their changes. One that was removed is the old version's."""
        for id_, change in self._waiting.items():
            for each in change.differences:
                subject = each.old_subject if each.new_subject is None else each.new_subject
                if isinstance(subject, Element):
                    self.at.setdefault(subject, []).append((id_, each))

    def meet(self, element: Element) -> list[tuple[str, Difference]]:
        """An element's differences. Their cards are then `due`."""
        found = self.at.get(element, [])
        self._met += (id_ for id_, _ in found)
        return found

    def due(self) -> list[HtmlElement]:
        met, self._met = self._met, []
        return [self._card(id_, change) for id_ in met if (change := self._waiting.pop(id_, None))]

    def rest(self) -> list[HtmlElement]:
        """Those of changes that the page has no place for, such as a style's."""
        self._met = list(self._waiting)
        return self.due()

    def _card(self, id_: str, change: Change) -> HtmlElement:
        is_risky = any(map(_is_far_reaching, change.shown))
        head = tag(
            "h3",
            "",
            self.places.of_change(change),
            tag("span", "badge fresh", Phrase("New", "新")) if self._is_live else None,
            tag("span", "badge risky", Phrase("Check closely", "请仔细核对")) if is_risky else None,
        )
        details = (detail for each in change.shown[:_MOST_DETAILS] for detail in self._details(each))
        said = tag("p", "said", wording.summary(self.places, change))
        card = tag("article", "card", head, said, *details, id=id_, tabindex=-1)
        if self._is_live:
            card.append(_controls(can_drop=self.comparison.old is not None))
        return card

    def _details(self, each: Difference) -> Iterator[HtmlElement]:
        if each.change == "chart" and (table := _chart_table(each)) is not None:
            yield table
        elif each.kind == "note" and each.is_text:
            yield tag("p", "quote", *plain_changes(each.before.strip(), each.after.strip()), dir="auto")
        elif each.change == "revision":
            yield tag("p", "quote", *plain_changes(each.before, each.after), dir="auto")
        elif not each.is_text and each.change != "geometry":
            before, after = wording.contrast(each)
            if words := wording.reformatted_words(each):
                yield tag(
                    "p",
                    "detail",
                    tag("b", "", Phrase("Words", "文字")),
                    " ",
                    wording.quoted(words),
                    dir="auto",
                )
            if before.en and before != after:
                yield tag("p", "detail", tag("b", "", _BEFORE), " ", before)
            if after.en:
                yield tag(
                    "p",
                    "detail",
                    tag("b", "", _AFTER if before != after else Phrase("Changed", "已更改")),
                    " ",
                    after,
                )


def _is_far_reaching(each: Difference) -> bool:
    """Judged from the files, since a person may have typed in the candidate."""
    root = each.new.element.getroottree().getroot().tag if each.new else ""
    is_shared = each.change in ("theme", "macros") or root in (P.sldLayout, P.sldMaster)
    return is_shared or (each.change == "removed" and (each.kind != "paragraph" or bool(each.before.strip())))


def _controls(*, can_drop: bool) -> HtmlElement:
    choices = [
        tag("button", "keep", Phrase("Keep change", "保留更改"), aria_pressed="true"),
        tag("button", "drop", Phrase("Drop", "放弃"), aria_pressed="false"),
    ]
    note = tag(
        "label",
        "note",
        Phrase("Note to the agent", "给助手的留言"),
        tag("textarea", rows=2, maxlength=2000),
        hidden="hidden",
    )
    buttons = tag("div", "choice", *choices * can_drop, tag("button", "write", Phrase("Add note", "留言")))
    return tag("div", "controls", buttons, note)


def _chart_table(each: Difference) -> HtmlElement | None:
    before, after = (dict(_points(lines)) for lines in each.lines)
    names = list(before | after)
    rows = [
        tag(
            "tr",
            "",
            tag("th", "", name),
            tag("td", "", tag("del", "", before.get(name, ""))),
            tag("td", "", tag("ins", "", after.get(name, ""))),
        )
        for name in names[:_MOST_POINTS]
    ]
    if (more := len(names) - _MOST_POINTS) > 0:
        rows.append(tag("tr", "", tag("td", "", Phrase("and {} more", "另有 {} 项").of(more), colspan=3)))
    head = tag("tr", "", tag("td"), tag("th", "", _BEFORE), tag("th", "", _AFTER))
    return tag("table", "points", head, *rows) if rows else None


def _points(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        path, _, point = line.partition(" ")
        if path.endswith(POINT):
            name, _, value = point.rpartition(": ")
            yield name, value


def row(paper: Iterable[HtmlElement], margin: Iterable[HtmlElement] = ()) -> HtmlElement:
    return tag("div", "row", tag("div", "paper", *paper), tag("div", "margin", *margin))


def bubble(author: str, before: str | None, after: str | None, change: str = "") -> HtmlElement:
    """A comment. None stands for a version that lacks it."""
    words = plain_changes(before or "", after or "")
    return tag("aside", "comment", tag("b", "", author), tag("p", "", *words, dir="auto"), data_change=change)
