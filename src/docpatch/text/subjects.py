"""Finds a format's own half of an operation that both formats share."""

from importlib import import_module
from types import ModuleType

from docpatch.protocol.edit import Edit


def subject(edit: Edit, name: str) -> ModuleType:
    """The module of that name in the package of the edited file's format."""
    return import_module(f"docpatch.{edit.model.format}.{name}")
