"""What most slides of a layout state for themselves, which a new slide of that layout should state too."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache, cached_property, partial
from typing import Any, TypeVar

from docpatch.drawing import colors, values
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import design_digests, placeholders

T = TypeVar("T", bound=Hashable)
_MOST_SLIDES = 8
_SAME_EMU = 60_000


class Habits:
    def __init__(
        self, package: Package, slides: list[str], *, least: int = 2, is_mixed: bool = False
    ) -> None:
        """It takes `least` slides that agree to make a habit. With `is_mixed`, they have various layouts."""
        self._package, self._least, self._is_mixed = package, least, is_mixed
        self._slides = slides[:: len(slides) // _MOST_SLIDES + 1]
        self._heirs = cache(self._find_heirs)

    def box(self, placeholder: Element, *, least: int = 2) -> Box | None:
        """Where the slides move a placeholder of their layout, if at least so many agree."""
        boxes = [geometry.stated_box(shape) for shape in self._heirs(placeholder)]
        keys = [box and box.width and tuple(round(side / _SAME_EMU) for side in box[:2]) for box in boxes]
        usual = _most(keys, min(least, self._least))
        return max(
            (box for box, key in zip(boxes, keys, strict=True) if box and usual and key == usual),
            key=lambda b: b.width,
            default=None,
        )

    def formatting(self, placeholder: Element) -> dict[str, Any]:
        """The size, weight, font and colour that the slides give its text, as `format_text` takes them."""
        stated = [shape.find(f"{P.txBody}/{A.p}/{A.r}/{A.rPr}") for shape in self._heirs(placeholder)]
        runs = [xml.make(A.rPr) if run is None else run for run in stated]
        theme = theme_of(self._package, self._slides[0]) if runs else None
        most = partial(_most, least=self._least)
        font = most([xml.attribute(run, A.latin, "typeface") for run in runs])
        color = theme and most([colors.printed(run.find(A.solidFill), theme) for run in runs])
        found = {
            "size": min(400, values.points(most([run.get("sz") for run in runs]))),
            "bold": xml.flag(most([run.get("b") for run in runs])),
            "font": None if (font or "").startswith("+") else font,
            "color": None if color == "phClr" else color,
        }
        return {name: value for name, value in found.items() if value}

    @cached_property
    def background(self) -> tuple[str, Element] | None:
        """The background that the slides give themselves, with a slide that has it."""
        found = {part: self._package.xml(part).find(f"{P.cSld}/{P.bg}") for part in self._slides}
        keys = [
            None if bg is None else design_digests.of_page(self._package, part, bg)
            for part, bg in found.items()
        ]
        usual = _most(keys, self._least)
        return next(
            (
                (p, bg)
                for (p, bg), key in zip(found.items(), keys, strict=True)
                if bg is not None and key == usual
            ),
            None,
        )

    @cached_property
    def artwork(self) -> list[tuple[str, Element]]:
        """The logos and bands at the edges that most slides repeat, each with a slide that has it."""
        (width, height), found = geometry.slide_size(self._package), dict[Hashable, dict[str, Element]]()
        for part in self._slides:
            for shape in shapes.members(shapes.tree(self._package.xml(part))):
                box = geometry.stated_box(shape)
                is_plain = (
                    shapes.kind(shape) in ("picture", "shape", "connector")
                    and next(shape.iter(A.t, P.ph, A.hlinkClick, A.stCxn, A.endCxn), None) is None
                )
                if (
                    box
                    and is_plain
                    and shapes.slot(shape) is shape
                    and (
                        box.y + box.height < height / 4
                        or box.y > height * 0.85
                        or box.x + box.width < width / 8
                    )
                ):
                    look = [
                        design_digests.of_page(self._package, part, each)
                        for each in shape.iter(P.blipFill, P.spPr)
                    ]
                    found.setdefault(tuple(look), {})[part] = shape
        return [
            next(iter(each.items()))
            for each in found.values()
            if len(each) >= max(3, 0.75 * len(self._slides))
        ]

    def _find_heirs(self, placeholder: Element) -> list[Element]:
        """The slides' shapes that stand for a placeholder. Any title stands for that of a content layout."""
        is_title = shapes.role(placeholder) == "title"
        if self._is_mixed and (
            xml.attribute(placeholder, f".//{P.ph}", "type") != "title"
            or placeholder.getroottree().getroot().get("type") == "secHead"
        ):
            return []
        return [
            shape
            for part in self._slides
            for shape, _ in placeholders.of(self._package.xml(part))
            if shape.tag == P.sp
            and (
                shapes.role(shape) == "title"
                if is_title
                else any(
                    each.element is placeholder for each in inheritance.chain(self._package, part, shape)
                )
            )
        ]


def _most(choices: Sequence[T], least: int) -> T | None:
    """The choice of a clear majority."""
    for choice, times in Counter(choices).most_common(1):
        if times >= least and times >= 0.6 * len(choices):
            return choice
    return None
