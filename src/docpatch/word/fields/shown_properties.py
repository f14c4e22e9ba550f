"""Keeps the places where a Word document shows its own properties in step with them."""

from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.forms import bindings, controls
from docpatch.word.model import word_model


def follow(edit: Edit, changed: list[Element]) -> None:
    """Word reloads a bound control on opening, but until then readers and other programs see its old text."""
    model = word_model(edit)
    with edit.steps.supporting():
        for element in changed:
            for control in bindings.bound_to(model, bindings.Store(element, None)):
                if element.text or not controls.shows_placeholder(control.element):
                    bindings.show(edit, model, control, element.text or "")
