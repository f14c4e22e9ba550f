"""Diagrams of things that follow each other: a process and a timeline."""

from collections.abc import Sequence

from docpatch.slides.diagrams.canvas import BOTTOM, TOP, Block, Canvas, Wire, Words, spread
from docpatch.slides.diagrams.requests import Item, Milestone


def process_across(steps: Sequence[Item], canvas: Canvas) -> None:
    """A row of arrows, each with its detail beneath it."""
    accent, gap, has_details = canvas.palette.accent, canvas.gap, any(step.detail for step in steps)
    point = canvas.size * (0.7 if has_details else 0.9)
    columns = spread(canvas.width - point + gap / 2, len(steps), gap)
    width = columns[0][1]
    labels = [canvas.words(Item(label=step.label), accent) for step in steps]
    if not has_details:
        labels = [[label[0]._replace(text=str(n), scale=1.7), *label] for n, label in enumerate(labels, 1)]
    details = [canvas.words(step, with_label=False) for step in steps]
    band = max(
        canvas.height * (0.2 if has_details else 0.52),
        *(canvas.need(label, width - point, 0.3) for label in labels),
    )
    needed = max(canvas.need(detail, width, 0.6) for detail in details)
    depth = max(canvas.height * 0.5, needed) + gap if has_details else 0
    top = (canvas.height - band - depth) * 0.4
    for index, ((x, _), label, detail) in enumerate(zip(columns, labels, details, strict=True)):
        preset = "chevron" if index else "homePlate"
        canvas.add(Block(x, top, width + point - gap / 2, band, label, accent, preset, point, inset=0.2))
        if has_details:
            canvas.add(
                Block(
                    x,
                    top + band + gap,
                    width,
                    depth - gap,
                    detail,
                    canvas.palette.panel,
                    align="l",
                    anchor="t",
                    inset=0.6,
                    drop=(depth - gap - needed) * 0.4,
                )
            )


def process_down(steps: Sequence[Item], canvas: Canvas) -> None:
    """A column of numbered steps, for labels or details that are too long for a row."""
    accent, has_details = canvas.palette.accent, any(step.detail for step in steps)
    rows = spread(canvas.height, len(steps), canvas.gap * (0.7 if len(steps) < 7 else 0.35))
    for number, (step, (y, height)) in enumerate(zip(steps, rows, strict=True), 1):
        if has_details:
            width, label = canvas.width * 0.32, canvas.words(Item(label=f"{number}  {step.label}"), accent)
        else:
            width, label = canvas.size * 3.2, canvas.words(Item(label=str(number)), accent)
        canvas.add(
            Block(
                0,
                y,
                width,
                height,
                label,
                accent,
                "homePlate",
                canvas.size * 0.7,
                "l" if has_details else "ctr",
                inset=0.4,
            )
        )
        left, words = width + canvas.gap / 2, canvas.words(step, with_label=not has_details)
        canvas.add(
            Block(left, y, canvas.width - left, height, words, canvas.palette.panel, align="l", inset=0.4)
        )


def timeline_across(milestones: Sequence[Milestone], canvas: Canvas) -> None:
    """Cards above and below a line by turns, which gives each nearly twice the width."""
    palette, count, dot = canvas.palette, len(milestones), canvas.size * 0.9
    width = min(canvas.width * 0.36, 2 * (canvas.width + canvas.gap) / (count + 1) - canvas.gap)
    cards, stem = [_dated(canvas, each) for each in milestones], canvas.height * 0.1
    height, middle = (
        max(canvas.height * 0.32, *(canvas.need(card, width) for card in cards)),
        canvas.height / 2,
    )
    canvas.add(Block(0, middle - 1.5, canvas.width, 3, fill=palette.veil(0.3)))
    for index, card in enumerate(cards):
        x = (canvas.width - width) * (index / (count - 1) if count > 1 else 0.5)
        mark = canvas.add(
            Block(x + (width - dot) / 2, middle - dot / 2, dot, dot, fill=palette.accent, preset="ellipse")
        )
        block = canvas.add(
            Block(
                x, middle + stem if index % 2 else middle - stem - height, width, height, card, palette.panel
            )
        )
        canvas.wires.append(Wire(mark, block, (BOTTOM, TOP) if index % 2 else (TOP, BOTTOM)))


def timeline_down(milestones: Sequence[Milestone], canvas: Canvas) -> None:
    palette, dot = canvas.palette, canvas.size * 0.8
    dates = [
        [Words(" ".join(str(each.date).split()), palette.accent_text, 1, True)] if each.date else []
        for each in milestones
    ]
    line = min(canvas.width * 0.3, max(map(canvas.length, dates)) + canvas.size) + dot
    canvas.add(Block(line - 1.5, 0, 3, canvas.height, fill=palette.veil(0.3)))
    for each, date, (y, height) in zip(
        milestones, dates, spread(canvas.height, len(dates), canvas.gap / 3), strict=True
    ):
        if date:
            canvas.add(Block(0, y, line - dot, height, date, align="r", inset=0.2))
        canvas.add(
            Block(line - dot / 2, y + (height - dot) / 2, dot, dot, fill=palette.accent, preset="ellipse")
        )
        words = [w._replace(color=palette.on(palette.panel.color).text) for w in canvas.words(each)]
        canvas.add(
            Block(
                line + dot * 1.5,
                y,
                canvas.width - line - dot * 1.5,
                height,
                words,
                palette.panel,
                align="l",
                inset=0.3,
            )
        )


def _dated(canvas: Canvas, milestone: Milestone) -> list[Words]:
    words = canvas.words(milestone, bullets=False)
    if milestone.date is None:
        return words
    plain = canvas.palette.on(canvas.palette.panel.color).text
    date = Words(" ".join(str(milestone.date).split()), canvas.palette.accent_text, 1.1, True)
    return [date, *(each._replace(color=plain, bold=each.bold and bool(milestone.detail)) for each in words)]
