"""Gives a deck another slide size."""

from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.protocol.edit import Edit
from docpatch.slides.model import slides_model
from docpatch.slides.objects import geometry, graphics, transforms
from docpatch.slides.pages import placeholders
from docpatch.slides.pages.slide_scale import GRAPHIC_PROPERTIES, PAGE_PROPERTIES, Scale, Size


def resize(edit: Edit, new: Size, *, scales: bool = True) -> None:
    package = edit.package
    if (old := geometry.slide_size(package)) == new:
        return
    edit.steps.put(slides_model(edit).presentation, xml.make(P.sldSz, {"cx": str(new[0]), "cy": str(new[1])}))
    if scales:
        _scale_content(edit, Scale(old, new, spreads=True, with_signs=package.writes_percent_signs))
    _reshape_pictures_in_notes(edit, new)
    edit.confirm(geometry.slide_size(package) == new, "the slides have the size")


def _scale_content(edit: Edit, scale: Scale) -> None:
    model, package, steps = slides_model(edit), edit.package, edit.steps
    pages = [part for kind in ("master", "layout", "slide") for part in model.parts(kind)]
    shown = dict.fromkeys(own for part in pages for own in graphics.parts(package, part, package.xml(part)))
    # Sizes change, not words, so a lock on a shape's text is not passed.
    with steps.supporting():
        for defaults in model.presentation.findall(P.defaultTextStyle):
            with steps.deep_properties(defaults, *PAGE_PROPERTIES):
                scale.measures(defaults)
        for root in map(package.xml, pages):
            with steps.deep_properties(root, *PAGE_PROPERTIES):
                scale.page(root)
        for root in map(package.xml, shown if scale.factor != 1 else ()):
            with steps.deep_properties(root, *GRAPHIC_PROPERTIES):
                scale.graphic(root)


def _reshape_pictures_in_notes(edit: Edit, size: Size) -> None:
    """A notes page shows its slide in a frame of the slide's proportions."""
    package = edit.package
    pages = [
        page for slide in slides_model(edit).parts("slide") for page in package.related(slide, "notesSlide")
    ]
    for part in (*package.related(package.main, "notesMaster"), *pages):
        for shape, mark in placeholders.of(package.xml(part)):
            if mark.get("type") == "sldImg" and (box := geometry.stated_box(shape)):
                fitted = Scale(size, (box.width, box.height)).box(geometry.Box(0, 0, *size))
                with edit.steps.supporting():
                    transforms.write(edit, shape, fitted._replace(x=box.x + fitted.x, y=box.y + fitted.y))
