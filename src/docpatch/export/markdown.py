"""Blocks as GitHub-flavoured Markdown, in which the document's own text is never read as markup."""

import re
from collections.abc import Iterable
from itertools import groupby
from urllib.parse import quote

from docpatch.export.blocks import BULLET, Block, Line, Note, Rows, Words

# An underscore inside a word, and an ampersand that starts no entity, mean nothing.
_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\$(?=[^\s\d])")
_OPENS_BLOCK = re.compile(r"^(?:(\d+)(?=[.)](?:\s|$))|(?=[-+=#>:]))")
_NUMBERED = re.compile(r"\d{1,9}[.)]")
_SAFE_LINK = re.compile("(https?|mailto):", re.IGNORECASE)
_BREAK = "<br>"


def written(blocks: Iterable[Block]) -> str:
    chunks: list[str] = []
    open_items: list[tuple[int, int]] = []
    for block in blocks:
        if isinstance(block, Line) and (marker := _marker(block)):
            gap = "\n" if open_items else "\n\n"
            open_items = [item for item in open_items if item[0] < block.level]
            indent = open_items[-1][1] if open_items else 0
            # Only a list that starts at 1 may follow a line of text directly.
            gap = gap if marker in ("-", "1.") or not indent else "\n\n"
            open_items.append((block.level, indent + len(marker) + 1))
            chunks += [gap, f"{' ' * indent}{marker} {_starting(_inline(block.words))}"]
        elif text := _block(block):
            open_items = []
            chunks += ["\n\n", text]
    return "".join(chunks[1:]) + "\n"


def _marker(line: Line) -> str | None:
    """Markdown's lists know bullets and plain numbers. Any other label, such as "(b)", is kept as text."""
    if line.heading:
        return None
    return "-" if line.label == BULLET else line.label if _NUMBERED.fullmatch(line.label) else None


def _block(block: Block) -> str:
    if isinstance(block, Rows):
        rows = [[_BREAK.join(map(_labelled, cell)) for cell in row] for row in block.cells if row]
        rows[1:1] = [["---"] * len(row) for row in rows[:1]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if isinstance(block, Note):
        return f"[^{block.number}]: {_starting(_BREAK.join(map(_labelled, block.lines)))}"
    if block.heading:
        text = _labelled(block._replace(words=[words._replace(bold=False) for words in block.words]))
        return f"{'#' * min(block.heading, 6)} " + text.replace("#", "\\#")
    return _starting(_labelled(block))


def _labelled(line: Line) -> str:
    return _inline([Words(f"{line.label} "), *line.words] if line.label else line.words)


def _starting(text: str) -> str:
    """Text at the start of a line, which must not open a list, heading, quotation or rule."""
    return _OPENS_BLOCK.sub(lambda match: f"{match[1] or ''}\\", text)


def _inline(words: list[Words]) -> str:
    text = ""
    for link, group in groupby(words, key=lambda own: own.link if _SAFE_LINK.match(own.link or "") else None):
        inner = _emphasized(list(group))
        if link and inner.strip():
            inner = f"[{inner}]({quote(link, safe=':/?#@!$&+,;=%')})"
        text = _joined(text, inner)
    return text.strip()


def _emphasized(words: list[Words]) -> str:
    stretches = [
        (look, "".join(own.text for own in group) if not look[2] else "][^".join(own.text for own in group))
        for look, group in groupby(words, key=lambda own: (own.bold, own.italic, own.is_note))
    ]
    text = ""
    for index, ((bold, italic, is_note), own) in enumerate(stretches):
        following = stretches[index + 1][1][:1] if index + 1 < len(stretches) else ""
        mark = "*" * (2 * bold + italic)
        text = _joined(text, f"[^{own}]" if is_note else _marked(own, mark, text[-1:], following))
    return text


def _marked(text: str, mark: str, before: str, after: str) -> str:
    """Asterisks count only in some surroundings; elsewhere they would show, so the emphasis is given up."""
    core = text.strip()
    lead, _, trail = text.partition(core) if core else (text, "", "")
    edges = ((core[:1], lead or before), (core[-1:], trail or after))
    counts = all(not out.strip() or (own.isalnum() and out != "*") for own, out in edges)
    mark = mark if core and counts else ""
    return f"{_escaped(lead)}{mark}{_escaped(core)}{mark}{_escaped(trail)}"


def _joined(text: str, more: str) -> str:
    """Text beside a link or a note's mark must not make it a picture, another link or a definition."""
    if text.endswith("!") and more.startswith("["):
        return f"{text[:-1]}\\!{more}"
    return f"{text}\\{more}" if text.endswith("]") and more.startswith(("(", ":")) else text + more


def _escaped(text: str) -> str:
    return re.sub("[\v\n\r]", _BREAK, _MARKUP.sub(r"\\\g<0>", text))
