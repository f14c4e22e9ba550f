"""Turns a deck's spec into operations on a template without slides."""

from docpatch.compose import pieces, plan
from docpatch.compose.designs import Designs
from docpatch.compose.plan import Plan
from docpatch.compose.slide import NewSlide
from docpatch.compose.spec import Deck
from docpatch.slides.model import SlidesModel
from docpatch.text import content


def planned(spec: Deck, model: SlidesModel) -> Plan:
    steps, designs, made = Plan(), Designs(model), []
    if isinstance(spec.theme, dict):
        with plan.at("theme"):
            steps.add("theme", "set_theme", **plan.passed(spec.theme))
    for index, slide in enumerate(spec.slides):
        place = f"slides[{index}]"
        with plan.at(place):
            shown = pieces.of(slide, place)
            with plan.at(f"{place}.layout"):
                design = designs.named(slide.layout or pieces.kind_of(slide, shown, is_first=not index))
            made.append(new := NewSlide(steps, place, design))
            new.build(slide, shown)
    # Last, because a new slide copies the footers of the one before, which would shift its shapes' ids.
    for new in made:
        number = (spec.slide_numbers and new.design.has_number) or None
        if (spec.footer or number) and not any(frame.type == "ctrTitle" for frame in new.design.frames):
            steps.add("footer", "set_footer", new.address, text=spec.footer or None, slide_number=number)
    first = " ".join(paragraph.plain for paragraph in content.paragraphs(spec.slides[0].title or ""))
    steps.describe(spec, spec.title or first)
    return steps
