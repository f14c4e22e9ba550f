"""Diagrams of things side by side: cards and a matrix."""

import math
from collections.abc import Sequence
from itertools import product

from docpatch.errors import DocpatchError
from docpatch.slides.diagrams.canvas import Block, Canvas, Words, spread
from docpatch.slides.diagrams.requests import Card, Item, Matrix

_RULE_POINTS = 4


def card_columns(count: int, aspect: float) -> list[int]:
    """The numbers of cards in a row that are worth trying, the best first."""
    best = count if count <= (4 if aspect > 2 else 3) else 2 if count == 4 else 3 if count in (5, 6, 9) else 4
    return list(dict.fromkeys(each for each in (best, 3, 2, 1) if each <= count))


def cards(items: Sequence[Card], across: int, canvas: Canvas) -> None:
    palette, gap, rows = canvas.palette, canvas.gap, -(-len(items) // across)
    width, plain = spread(canvas.width, across, gap)[0][1], palette.on(palette.panel.color).text
    figures = [
        [Words(" ".join(str(item.value).split()), palette.accent_text, 1, True)]
        if item.value is not None
        else []
        for item in items
    ]
    longest = max(map(canvas.length, figures))
    scale = max(1, min(2.6, (width * 0.9 - 1.4 * canvas.size) / longest)) if longest else 1
    texts = [
        [
            *(w._replace(scale=scale) for w in figure),
            *(
                w._replace(color=plain, bold=w.bold and bool(item.detail)) if figure else w
                for w in canvas.words(item)
            ),
        ]
        for item, figure in zip(items, figures, strict=True)
    ]
    has_details = any(item.detail for item in items)
    if has_details and not longest:
        texts = [[w._replace(scale=w.scale * 1.12) for w in words] for words in texts]
    least = (canvas.height * (0.7 if rows == 1 else 1) - gap * (rows - 1)) / rows
    needed = max(canvas.need(words, width, 0.7) + _RULE_POINTS for words in texts)
    height = max(least, needed)
    drop = (
        (height - needed) * 0.45 if has_details else 0
    )  # The headings line up, and the longest text is centred.
    top = (canvas.height - rows * (height + gap) + gap) * 0.4
    align, anchor = ("l", "t") if has_details else ("ctr", "ctr")
    for index, words in enumerate(texts):
        row, column = divmod(index, across)
        missing = max(0, (row + 1) * across - len(items))
        x, y = (column + missing / 2) * (width + gap), top + row * (height + gap)
        canvas.add(Block(x, y, width, _RULE_POINTS, fill=palette.accent))
        canvas.add(
            Block(
                x,
                y + _RULE_POINTS,
                width,
                height - _RULE_POINTS,
                words,
                palette.panel,
                align=align,
                anchor=anchor,
                inset=0.7,
                drop=drop,
            )
        )


def matrix_columns(wanted: Matrix) -> int:
    count = len(wanted.cells)
    across = (
        len(wanted.columns)
        if wanted.columns
        else count // len(wanted.rows)
        if wanted.rows
        else math.ceil(math.sqrt(count))
    )
    if not across or count % across or (wanted.rows and len(wanted.rows) * across != count):
        raise DocpatchError(
            "INVALID_REQUEST",
            f'The {count} "cells" of the matrix do not fill its rows and columns. Give one for each.',
        )
    return across


def matrix(wanted: Matrix, canvas: Canvas) -> None:
    palette, gap, across = canvas.palette, canvas.gap / 2, matrix_columns(wanted)
    strip = canvas.size * 1.5
    left, top = (
        (strip + gap) * (bool(wanted.rows) + bool(wanted.y_axis)),
        (strip + gap) * bool(wanted.columns),
    )
    width, height = canvas.width - left, canvas.height - top - (strip + gap) * bool(wanted.x_axis)
    columns, rows = spread(width, across, gap), spread(height, len(wanted.cells) // across, gap)

    def heading(
        text: str, x: float, y: float, length: float, *, is_upright: bool, is_axis: bool = False
    ) -> None:
        words = [
            Words(
                " ".join(text.split()),
                palette.text if is_axis else palette.label_on(palette.accent.color),
                0.82,
                True,
            )
        ]
        sides = (length, strip) if is_upright else (strip, length)
        canvas.add(
            Block(x, y, *sides, words, None if is_axis else palette.accent, inset=0.1, is_upright=is_upright)
        )

    for text, (x, length) in zip(wanted.columns or (), columns, strict=False):
        heading(text, left + x, 0, length, is_upright=True)
    for text, (y, length) in zip(wanted.rows or (), rows, strict=False):
        heading(text, left - strip - gap, top + y, length, is_upright=False)
    for cell, ((y, down), (x, along)) in zip(wanted.cells, product(rows, columns), strict=True):
        words = canvas.words(Item(label=cell) if isinstance(cell, str) else cell)
        align = "l" if any(each.bullet for each in words) else "ctr"
        canvas.add(Block(left + x, top + y, along, down, words, palette.panel, align=align, inset=0.7))
    if wanted.x_axis:
        heading(f"{wanted.x_axis} →", left, top + height + gap, width, is_upright=True, is_axis=True)
    if wanted.y_axis:
        heading(f"{wanted.y_axis} →", 0, top, height, is_upright=False, is_axis=True)
