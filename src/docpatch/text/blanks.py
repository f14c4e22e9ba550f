"""Recognises what waits to be filled in a text, and tidies up after it is filled."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from docpatch.protocol.edit import Edit
from docpatch.text.content import RunFormat
from docpatch.text.paragraph import Paragraph

TICK = r"[☐☒☑□]|\[\s*[xX✓]?\s*\]|\((?:\s+|\s+[xX]\s+)\)"
# A number in brackets is a citation, and one that follows a name is an index.
BLANK = (
    rf"{TICK}|(?<![A-Za-z]{{2}}(?=\[\w\]))\[(?![\d\s,–-]+\]|sic\])"
    r"(?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){1,600}\]"
    r"|\{\{[^{}\n]{1,80}\}\}|\{[^\W\d][\w .'’-]{0,80}\}|<<[^<>\n]{1,80}>>|【[^【】\n]{0,80}】|[_＿]{3,}|\.{6,}|…{3,}"
)
_PROMPT = r"(?i)\b(insert|enter|type|fill|select|choose|specify|name|date|address|amount|number|title|tb[acd]|x{2,})\b"
_LONGEST_PROMPT = 120


class _Unhighlighted(RunFormat, kw_only=True):
    clear: tuple[str, ...] = ("highlight",)


def is_blank(text: str) -> bool:
    return re.fullmatch(BLANK, text.strip()) is not None


def is_prompt(highlighted: str) -> bool:
    """Whether highlighted words ask for something, rather than stress something."""
    is_short = len(highlighted) <= _LONGEST_PROMPT
    return bool(re.search(BLANK, highlighted) or (is_short and re.search(_PROMPT, highlighted)))


def highlighted(paragraph: Paragraph) -> list[tuple[int, int]]:
    if next(paragraph.element.iter("{*}highlight"), None) is None:
        return []
    found = []
    for is_on, group in groupby(
        paragraph.pieces, lambda piece: piece.run.find("{*}rPr/{*}highlight") is not None
    ):
        pieces = list(group)
        found += [(pieces[0].start, pieces[-1].end)] * is_on
    return found


@contextmanager
def filling(edit: Edit, paragraphs: Iterable[Paragraph]) -> Iterator[None]:
    """Text that takes the place of a highlighted prompt within this loses the highlight."""
    before = {p: [p.text[start:end] for start, end in highlighted(p)] for p in dict.fromkeys(paragraphs)}
    yield
    for paragraph, old in before.items():
        if not old or not edit.is_there(paragraph.node):
            continue
        now = {(start, end): paragraph.text[start:end] for start, end in highlighted(paragraph)}
        if not all(is_prompt(text) for text in old if text not in now.values()):
            continue
        for (start, end), text in now.items():
            kept = [edge for blank in re.finditer(BLANK, text) for edge in blank.span()]
            edges = [start, *(start + edge for edge in kept), end] if text not in old else []
            for first, last in zip(edges[::2], edges[1::2], strict=True):
                if first < last:
                    paragraph.format_runs(edit, first, last, _Unhighlighted())


def without_double_stop(text: str, start: int, end: int, new: str) -> str:
    """A value such as "Acme Inc." for a blank that ends its sentence."""
    is_doubled = new[-1:] in (".", "。") and text[end : end + 1] == new[-1] and not new.endswith("..")
    return new[:-1] if is_doubled and is_blank(text[start:end]) else new
