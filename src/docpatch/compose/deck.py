"""Turns a deck's spec into operations on a template without slides."""

from docpatch.compose import plan, slide_content
from docpatch.compose.layout_choice import LayoutChooser
from docpatch.compose.plan import Plan
from docpatch.compose.slide import NewSlide
from docpatch.compose.spec import Deck
from docpatch.slides.model import SlidesModel
from docpatch.text import content


def planned(spec: Deck, model: SlidesModel) -> Plan:
    steps, chooser, made = Plan(), LayoutChooser(model), []
    if isinstance(spec.theme, dict):
        with plan.at("theme"):
            steps.add("theme", "set_theme", **plan.passed(spec.theme))
    for index, slide in enumerate(spec.slides):
        place = f"slides[{index}]"
        with plan.at(place):
            contents = slide_content.of(slide, place)
            with plan.at(f"{place}.layout"):
                layout = chooser.named(
                    slide.layout or slide_content.kind_of(slide, contents, is_first=not index)
                )
            made.append(new := NewSlide(steps, place, layout))
            new.build(slide, contents)
    # Last, because a new slide copies the footers of the one before, which would shift its shapes' ids.
    for new in made:
        number = (spec.slide_numbers and new.layout.has_number) or None
        if (spec.footer or number) and not any(
            placeholder.type == "ctrTitle" for placeholder in new.layout.placeholders
        ):
            steps.add("footer", "set_footer", new.address, text=spec.footer or None, slide_number=number)
    first = " ".join(paragraph.plain for paragraph in content.paragraphs(spec.slides[0].title or ""))
    steps.describe(spec, spec.title or first)
    return steps
