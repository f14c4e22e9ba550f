"""Keeps the places where a Word document shows its own properties in step with them."""

from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.fields.field_writer import fields_of
from docpatch.word.forms import bindings, controls
from docpatch.word.model import word_model

_FIELDS = ("DOCPROPERTY", "TITLE", "SUBJECT", "AUTHOR", "KEYWORDS", "COMMENTS", "LASTSAVEDBY")


def follow(edit: Edit, changed: list[Element]) -> None:
    """Word reloads a bound control on opening, but until then readers and other programs see its old text."""
    model = word_model(edit)
    with edit.steps.supporting():
        for element in changed:
            for control in bindings.bound_to(model, bindings.Store(element, None)):
                if element.text or not controls.shows_placeholder(control.element):
                    bindings.show(edit, model, control, element.text or "")
    if any(field.name in _FIELDS for story in model.stories() for field in fields_of(story)):
        edit.warn("Fields that show a property keep their old text until Word updates them.")
