"""Recognises what waits to be filled in a text, and tidies up after it is filled."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.paragraph import Paragraph

# Each alternative starts with a plain character, since `re` then skips to those several times as fast.
TICK = r"☐|☒|☑|□|\[\s*[xX✓]?\s*\]|\((?:\s+|\s+[xX]\s+)\)"
# A number in brackets is a citation, and one that follows a name is an index.
BLANK = (
    rf"{TICK}|\[(?<![A-Za-z]{{2}}\[(?=\w\]))(?![\d\s,–-]+\]|sic\])"
    r"(?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){1,600}\]"
    r"|\{\{[^{}\n]{1,80}\}\}|\{[^\W\d][\w .'’-]{0,80}\}|<<[^<>\n]{1,80}>>|<(?<!\w<)[A-Z][a-z]+(?: [A-Za-z]+){1,8}>"
    r"|【[^【】\n]{0,80}】|__+(?:[/.-]__+){1,2}|_[_＿]{2,}|＿[_＿]{2,}|\.\.{5,}|……{2,}"
)
GAP = "|".join([*(f"{space}[ \xa0\u3000]{{2,}}" for space in " \xa0\u3000"), "\t"])
_PROMPT = r"(?i)\b(insert|enter|type|fill|select|choose|specify|name|date|address|amount|number|title|tb[acd]|x{2,})\b"
_LONGEST_PROMPT = 120
_ORDER = r"(?i)\W*(insert|enter|type|fill|select|choose|specify|tb[acd]|x{2,})\b"
_MARKS = ("highlight", "shading", "style")
_DARK, _NEAR_WHITE = 150, 240


def is_blank(text: str) -> bool:
    return re.fullmatch(BLANK, text.strip()) is not None


def prompts(paragraph: Paragraph) -> list[tuple[int, int]]:
    """Where words that ask for something are set off by a highlight, shading or a character style."""
    places = (
        (start, end)
        for mark in _MARKS
        for start, end in _marked(paragraph, mark)
        if _is_prompt(paragraph.text[start:end], mark)
    )
    return list(dict.fromkeys(places))


def writing_lines(paragraph: Paragraph) -> list[tuple[int, int]]:
    """Where underlined spaces or tabs make a line to write on."""

    def is_underlined(run: Element) -> bool:
        own = run.find(f"{W.rPr}/{W.u}")
        return (run.find("{*}rPr[@u='sng']") is not None) if own is None else own.get(W.val, "none") != "none"

    stretches = (
        list(group) for is_on, group in groupby(paragraph.pieces, lambda own: is_underlined(own.run)) if is_on
    )
    places = (
        (pieces[0].start, pieces[-1].end) for pieces in (stretches if re.search(GAP, paragraph.text) else ())
    )
    return [(a, b) for a, b in places if (text := paragraph.text[a:b]).isspace() and re.search(GAP, text)]


def _is_prompt(words: str, mark: str) -> bool:
    """Whether they ask for something, rather than stress something. Shading is more often design."""
    is_short = len(words) <= _LONGEST_PROMPT
    if mark == "shading":
        return is_blank(words) or bool(is_short and re.match(_ORDER, words))
    return bool(re.search(BLANK, words) or (is_short and re.search(_PROMPT, words)))


def _marked(paragraph: Paragraph, mark: str) -> list[tuple[int, int]]:
    tag = {"highlight": "{*}highlight", "shading": W.shd, "style": W.rStyle}[mark]
    if next(paragraph.element.iter(tag), None) is None:
        return []

    def is_on(run: Element) -> bool:
        if (own := run.find(f"{{*}}rPr/{tag}")) is None or mark == "highlight":
            return own is not None
        if mark == "shading":
            return _is_tint(own.get(W.fill, ""))
        # A control takes its own prompt's style away.
        is_controls = any(
            c.find(f"{W.sdtPr}/{W.showingPlcHdr}") is not None for c in run.iterancestors(W.sdt)
        )
        return not is_controls and own.get(W.val) in paragraph.prompt_styles()

    found = []
    for has_mark, group in groupby(paragraph.pieces, lambda piece: is_on(piece.run)):
        pieces = list(group)
        found += [(pieces[0].start, pieces[-1].end)] * has_mark
    return found


def _is_tint(fill: str) -> bool:
    """Light text needs its dark ground, and text pasted from a web page brings a nearly white one."""
    if not re.fullmatch("[0-9A-Fa-f]{6}", fill):
        return False
    red, green, blue = channels = bytes.fromhex(fill)
    return min(channels) < _NEAR_WHITE and 0.3 * red + 0.59 * green + 0.11 * blue > _DARK


@contextmanager
def filling(edit: Edit, paragraphs: Iterable[Paragraph]) -> Iterator[None]:
    """Text that takes the place of a prompt within this loses the prompt's highlight, shading or style."""
    before = {
        (p, mark): [p.text[start:end] for start, end in _marked(p, mark)]
        for p in dict.fromkeys(paragraphs)
        for mark in _MARKS
    }
    yield
    for (paragraph, mark), old in before.items():
        if not old or not edit.is_there(paragraph.node):
            continue
        now = {(start, end): paragraph.text[start:end] for start, end in _marked(paragraph, mark)}
        gone = [text for text in old if text not in now.values()]
        if not all(_is_prompt(text, mark) for text in gone):
            continue
        from docpatch.text.content import ClearedFormat

        unmarked = ClearedFormat(clear=("character_style" if mark == "style" else "highlight",))
        for (start, end), text in now.items():
            kept = [edge for blank in re.finditer(BLANK, text) for edge in blank.span()]
            edges = [start, *(start + edge for edge in kept), end] if text not in old else []
            for first, last in zip(edges[::2], edges[1::2], strict=True):
                if first < last:
                    paragraph.format_runs(edit, first, last, unmarked)


def without_double_stop(text: str, start: int, end: int, new: str, *, is_known: bool = False) -> str:
    """A value such as "Acme Inc." for a blank that ends its sentence. `is_known` says that it is a blank."""
    is_doubled = new[-1:] in (".", "。") and text[end : end + 1] == new[-1] and not new.endswith("..")
    old = text[start:end]
    return new[:-1] if is_doubled and (is_known or is_blank(old) or re.match(_ORDER, old)) else new
