"""An organisation chart: a tree that is drawn from the top down."""

from docpatch.package import limits
from docpatch.slides.diagrams.canvas import BOTTOM, LEFT, TOP, Block, Canvas, Wire
from docpatch.slides.diagrams.requests import MOST_NODES, Person

_INDENT = 0.16
"""The share of a box's width by which the boxes that hang beneath it are set in."""


def reports(person: Person) -> list[Person]:
    return [Person(label=each) if isinstance(each, str) else each for each in person.reports]


def everyone(head: Person) -> list[Person]:
    found = [head]
    for person in found:
        found += reports(person)
        limits.require("The number of boxes in an org_chart", len(found), MOST_NODES)
    return found


def draw(head: Person, canvas: Canvas, *, hangs: bool) -> None:
    """With `hangs`, the lowest reports hang in a column beneath their manager, which saves width."""

    def is_hung(person: Person) -> bool:
        return (
            hangs
            and bool(person.reports)
            and not any(each.reports for each in reports(person))
            and person is not head
        )

    def span(person: Person) -> int:
        return 1 if is_hung(person) else max(1, sum(map(span, reports(person))))

    def depth(person: Person) -> int:
        return 1 + (len(person.reports) if is_hung(person) else max(map(depth, reports(person)), default=0))

    palette, levels, slot = canvas.palette, depth(head), canvas.width / span(head)
    width = min(slot - canvas.gap * 0.7, canvas.width * 0.3)
    narrowest = width * (1 - _INDENT * hangs)
    height = max(canvas.need(canvas.words(each, bullets=False), narrowest, 0.3) for each in everyone(head))
    height = max(height, min(canvas.height * 0.68 / levels, canvas.height * 0.28))
    step = height + max(
        canvas.size * 0.9, min(height, (canvas.height - levels * height) / max(1, levels - 1))
    )
    top = (canvas.height - height - (levels - 1) * step) * 0.4

    def place(person: Person, left: float, level: int) -> Block:
        fill = palette.accent if person is head else None
        x = left + (span(person) * slot - width) / 2
        block = Block(
            x,
            top + level * step,
            width,
            height,
            canvas.words(person, fill, bullets=False),
            fill or palette.panel,
            inset=0.3,
        )
        canvas.add(block).outline = palette.accent if level == 1 else None
        for index, report in enumerate(reports(person), 1):
            if is_hung(person):
                words = canvas.words(report, bullets=False)
                below = canvas.add(
                    Block(
                        x + width * _INDENT,
                        block.y + index * step,
                        width * (1 - _INDENT),
                        height,
                        words,
                        palette.panel,
                        inset=0.3,
                    )
                )
                canvas.wires.append(Wire(block, below, (LEFT, LEFT)))
            else:
                canvas.wires.append(Wire(block, place(report, left, level + 1), (BOTTOM, TOP)))
                left += span(report) * slot
        return block

    place(head, 0, 0)
