"""Turns a deck's spec into operations on a template without slides."""

from docpatch.compose import plan, slide_content
from docpatch.compose.plan import Plan
from docpatch.compose.slide import NewSlide
from docpatch.compose.spec import Deck
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.design.layout_choice import LayoutChooser
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import geometry
from docpatch.text import content

_LEAST_POINTS = 9


def planned(spec: Deck, model: SlidesModel, *, is_built_in: bool) -> Plan:
    """`model` is the template with its slides, from which its design is learnt."""
    steps, chooser, made = Plan(), LayoutChooser(model), []
    if isinstance(spec.theme, dict):
        with plan.at("theme"):
            steps.add("theme", "set_theme", **plan.passed(spec.theme))
    for index, slide in enumerate(spec.slides):
        place = f"slides[{index}]"
        with plan.at(place):
            contents = slide_content.of(slide, place)
            with plan.at(f"{place}.layout"):
                kind = slide_content.kind_of(slide, contents, is_first=not index)
                layout = chooser.named(slide.layout) if slide.layout else chooser.of_kind(kind)
            made.append(new := NewSlide(steps, place, layout))
            new.build(slide, contents)
    # A company's own text sizes are raised only where they would look lost.
    most_points = (28 if is_built_in else 20) * geometry.slide_size(model.package)[1] / (540 * EMU_PER_POINT)
    # Last, because a new slide copies the footers of the one before, which would shift its shapes' ids.
    for index, (slide, new) in enumerate(zip(spec.slides, made, strict=True)):
        number = (new.layout.has_number if spec.slide_numbers is None else spec.slide_numbers) or None
        is_cover = (
            new.layout.is_cover and any(each.type == "ctrTitle" for each in new.layout.offered)
            if index
            else new.layout.is_cover or (new.layout is chooser.of_kind("title") and new.is_bare)
        )
        if (spec.footer or number) and not is_cover:
            steps.add("footer", "set_footer", new.address, text=spec.footer or None, slide_number=number)
        steps.add(f"slides[{index}]", "set_slide", new.address, readable="inherited")
        mode = "continue" if slide.continued else "fill" if new.can_fill else "shrink"
        steps.add(
            f"slides[{index}]",
            "fit_text",
            new.address,
            mode=mode,
            min_size=_LEAST_POINTS,
            max_size=most_points,
        )
    first = " ".join(paragraph.plain for paragraph in content.paragraphs(spec.slides[0].title or ""))
    steps.describe(spec, spec.title or first)
    return steps
