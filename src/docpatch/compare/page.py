"""A comparison as HTML. It is built as a tree, so a document's text can only ever be text."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby

from lxml import html
from lxml.html import HtmlElement
from lxml.html.builder import E

from docpatch.compare.sides import Item, Line, Sides
from docpatch.text.words import difference

STYLE = files(__package__).joinpath("page.css").read_text(encoding="utf-8")

_AROUND_A_CHANGE = 2
_LONGEST_KEPT = 120
_RISKS = {"low": "low", "medium": "medium", "medium_high": "medium-high", "high": "high"}

Pair = tuple[Line | None, Line | None]


def standalone(sides: Sides, old_name: str, new_name: str) -> bytes:
    """One file with no script, which loads nothing."""
    title = _text(f"{old_name} → {new_name}")
    policy = {
        "http-equiv": "Content-Security-Policy",
        "content": "default-src 'none'; style-src 'unsafe-inline'",
    }
    head = E.head(E.meta(charset="utf-8"), E.meta(policy), E.title(title), E.style(STYLE))
    body = E.body(
        E.header(E.h1(title)), E.main(E.aside(change_list(sides)), side_by_side(sides, selectable=False))
    )
    return html.tostring(E.html({"lang": "en"}, head, body), doctype="<!DOCTYPE html>", encoding="utf-8")


def markup(element: HtmlElement) -> str:
    return html.tostring(element, encoding="unicode")


def change_list(sides: Sides) -> HtmlElement:
    rows = {
        (side, line.at): n for n, pair in enumerate(sides.pairs) for side, line in enumerate(pair) if line
    }
    entries = []
    for item in sides.items:
        lines = [*((1, at) for at in item.new_lines), *((0, at) for at in item.old_lines)]
        row = next((rows[line] for line in lines if line in rows), None)
        place = E.span(_text(item.at)) if row is None else E.a(_text(item.at), href=f"#line{row}")
        risk = E.span({"class": f"risk {item.risk}"}, f"{_RISKS[item.risk]} risk")
        described = E.p({"dir": "auto"}, *_described(item))
        if not item.change.is_text and len(described.text_content()) > _LONGEST_KEPT:
            described = E.details(E.summary("Details"), described)
        entries.append(E.li(E.div(place, f" {item.change.change}", risk), described))
    count = len(entries)
    return E.section({"id": "changes"}, E.h2(f"{count or 'No'} change{'s' * (count != 1)}"), E.ol(*entries))


def side_by_side(sides: Sides, *, selectable: bool) -> HtmlElement:
    """Long stretches without a change are folded."""
    marked = {(0, at) for item in sides.items for at in item.old_lines}
    marked |= {(1, at) for item in sides.items for at in item.new_lines}
    changed = {
        number
        for number, (old, new) in enumerate(sides.pairs)
        if old is None or new is None or old.text != new.text or {(0, old.at), (1, new.at)} & marked
    }
    shown = {
        near for number in changed for near in range(number - _AROUND_A_CHANGE, number + _AROUND_A_CHANGE + 1)
    }
    section = E.section({"id": "sides"}, E.div({"class": "line head"}, E.h2("Before"), E.h2("After")))
    for is_shown, numbers in groupby(range(len(sides.pairs)), lambda number: number in shown or not changed):
        lines = [_line(n, sides.pairs[n], is_changed=n in changed, selectable=selectable) for n in numbers]
        folded = not is_shown and len(lines) > 2
        section.extend([E.details(E.summary(f"{len(lines)} unchanged"), *lines)] if folded else lines)
    return section


def _line(number: int, pair: Pair, *, is_changed: bool, selectable: bool) -> HtmlElement:
    pieces = list(_pieces(*(line.text if line else "" for line in pair)))
    cells = []
    for line, hidden in zip(pair, ("ins", "del"), strict=True):
        if line is None:
            cells.append(E.div({"class": "cell absent"}))
            continue
        address = E.span({"class": "at"}, line.at)
        if selectable and hidden == "del":
            address = E.label({"class": "at"}, E.input(type="checkbox", value=line.at), line.at)
        words = [text if tag == "" else E(tag, text) for tag, text in pieces if tag != hidden]
        is_text = selectable and hidden == "del" and line.kind in ("text", "heading")
        text = E.span({"class": "words", "dir": "auto"} | ({"data-at": line.at} if is_text else {}), *words)
        label = [E.span({"class": "label"}, _text(line.label))] if line.label else []
        cells.append(E.div({"class": f"cell {line.kind}"}, address, *label, text))
    return E.div({"class": "line changed" if is_changed else "line", "id": f"line{number}"}, *cells)


def _described(item: Item) -> Sequence[str | HtmlElement]:
    change = item.change
    if change.is_text:
        pieces = list(_pieces(change.before, change.after))
    else:
        pieces = [("del", _text(change.before)), ("", " "), ("ins", _text(change.after))]
    found = [_shortened(text) if tag == "" else E(tag, text) for tag, text in pieces if text]
    return [*found, _text(f" [{change.holds}]")] if change.holds else found


def _pieces(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Stretches that are the same, deleted ("del") or inserted ("ins")."""
    position = 0
    for hunk in difference(old, new):
        stretches = [
            ("", old[position : hunk.start]),
            ("del", old[hunk.start : hunk.end]),
            ("ins", hunk.text),
        ]
        yield from ((tag, _text(text)) for tag, text in stretches if text)
        position = hunk.end
    yield "", _text(old[position:])


def _shortened(text: str) -> str:
    return (
        text
        if len(text) <= _LONGEST_KEPT
        else f"{text[: _LONGEST_KEPT // 3]} … {text[-_LONGEST_KEPT // 3 :]}"
    )


def _text(text: str) -> str:
    """HTML holds no control character. The length stays, so that a selection's offsets are the document's."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\n", text)
