"""Puts the page together, for the review server or as one file."""

from importlib.resources import files

from lxml import html

from docpatch.compare.changes import Comparison
from docpatch.compare.page.cards import Cards
from docpatch.compare.page.markup import tag
from docpatch.compare.page.view import View
from docpatch.compare.phrases import Phrase

STYLE = files(__package__).joinpath("page.css").read_text(encoding="utf-8")

_ENLARGING = ".picture:focus { width: 100%; } figure:focus-within { grid-column: 1 / -1; }"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def view_of(comparison: Comparison, *, is_live: bool) -> View:
    cards = Cards(comparison, is_live=is_live)
    if comparison.new.format == "word":
        from docpatch.compare.page.word import WordView

        return WordView(cards)
    from docpatch.compare.page.deck import DeckView

    return DeckView(cards)


def standalone(comparison: Comparison, old_name: str, new_name: str) -> bytes:
    """One file with no script, which loads nothing. A checkbox turns its words into Chinese."""
    title, count = f"{old_name} → {new_name}", len(comparison.changes)
    rows = list(view_of(comparison, is_live=False).rows(is_lazy=False))
    cards = [card for row in rows for card in row.find_class("card")]
    for card, previous, following in zip(cards, [None, *cards], [*cards[1:], None], strict=False):
        links = [(previous, Phrase("Previous", "上一处")), (following, Phrase("Next", "下一处"))]
        card.append(
            tag(
                "nav",
                "",
                *(tag("a", "", word, href=f"#{to.get('id')}") for to, word in links if to is not None),
            )
        )
    head = tag(
        "head",
        "",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", "", title),
        tag("style", "", STYLE + _ENLARGING),
    )
    counted = Phrase(f"{count or 'No'} change{'s' * (count != 1)}", f"{count} 处更改")
    header = tag(
        "header",
        "",
        tag("h1", "", title),
        tag("a", "state", counted, href=f"#{cards[0].get('id')}" if cards else ""),
        tag("label", "", tag("input", type="checkbox", id="chinese"), " 中文"),
    )
    page = tag("html", "", head, tag("body", "", header, tag("main", "", *rows)), lang="en")
    return html.tostring(page, doctype="<!DOCTYPE html>", encoding="utf-8")
