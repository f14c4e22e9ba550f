"""Small pieces of the page: text, phrases in both languages, changed words and pictures."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lxml import html
from lxml.html import HtmlElement

from docpatch.compare.phrases import Phrase
from docpatch.package.package import Package
from docpatch.text.words import phrases

Content = HtmlElement | str
Stretch = Callable[[int, int], Iterable[Content]]
"""Gives the markup of a range of a paragraph's text."""

_SHOWN_TYPES = ("image/png", "image/jpeg", "image/gif", "image/bmp")
_LARGEST_PICTURE_BYTES = 1_500_000


def tag(name: str, classes: str = "", /, *content: Content | Phrase | None, **attributes: Any) -> HtmlElement:
    """An element. An underscore in an attribute's name stands for a hyphen, and an empty attribute is left out."""
    element = html.Element(name)
    for key, value in {"class": classes, **attributes}.items():
        if value not in ("", None):
            element.set(key.replace("_", "-"), _text(str(value)))
    for each in content:
        if isinstance(each, Phrase):
            element.extend([tag("span", "en", each.en), tag("span", "zh", each.zh)])
        elif isinstance(each, str) and len(element):
            element[-1].tail = (element[-1].tail or "") + _text(each)
        elif isinstance(each, str):
            element.text = (element.text or "") + _text(each)
        elif each is not None:
            element.append(each)
    return element


def serialized(elements: Iterable[HtmlElement]) -> str:
    return "".join(html.tostring(element, encoding="unicode") for element in elements)


def changed_words(before: str, after: str, old: Stretch, new: Stretch, change: str = "") -> Iterator[Content]:
    """The new text, with each rewrite as the old phrase and then the new."""
    old_at = new_at = 0
    for hunk in phrases(before, after):
        yield from new(new_at, new_at := new_at + hunk.start - old_at)
        if hunk.end > hunk.start:
            yield tag("del", "", *old(hunk.start, hunk.end), data_change=change)
        if hunk.text:
            yield tag("ins", "", *new(new_at, new_at := new_at + len(hunk.text)), data_change=change)
        old_at = hunk.end
    yield from new(new_at, len(after))


def plain_changes(before: str, after: str, change: str = "") -> Iterator[Content]:
    return changed_words(before, after, lambda a, b: [before[a:b]], lambda a, b: [after[a:b]], change)


def picture(package: Package, part: str | None, width: float, height: float) -> HtmlElement | None:
    """The picture itself, at a size that is known before it loads. None if a browser cannot show it."""
    type_ = part and package.types.of(part)
    if not part or type_ not in _SHOWN_TYPES or package.size(part) > _LARGEST_PICTURE_BYTES:
        return None
    source = f"data:{type_};base64,{base64.b64encode(package.read(part)).decode()}"
    return tag(
        "img",
        "picture",
        src=source,
        width=max(round(width), 16),
        height=max(round(height), 16),
        alt=" ",
        tabindex=0,
    )


def color(value: object) -> str:
    """For CSS; empty unless it is six hex digits or a plain name."""
    text = str(value or "")
    if re.fullmatch("[0-9A-Fa-f]{6}", text):
        return f"#{text}"
    return text if re.fullmatch("[A-Za-z]{3,12}", text) else ""


def _text(text: str) -> str:
    """HTML holds no control character. The length stays, so that a selection's offsets are the document's."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\n", text)
