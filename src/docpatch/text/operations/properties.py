"""The document's properties: title, author and the like."""

import math
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, field

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.namespaces import qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.text.model import format_model

_Text = Annotated[str, Meta(max_length=32767)]
_Name = Annotated[str, Meta(min_length=1, max_length=255)]
_Custom = dict[_Name, Annotated[str, Meta(max_length=255)] | bool | int | float]

_TAGS = {
    "title": "dc:title", "subject": "dc:subject", "author": "dc:creator", "keywords": "cp:keywords",
    "description": "dc:description", "category": "cp:category", "status": "cp:contentStatus",
    "language": "dc:language", "last_modified_by": "cp:lastModifiedBy", "company": "ep:Company",
    "manager": "ep:Manager",
}  # fmt: skip
_OFFICE = "application/vnd.openxmlformats-officedocument.{}+xml"
_CORE = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties"
_CORE_TYPE = "application/vnd.openxmlformats-package.core-properties+xml"
# By prefix: the kind of relationship, the usual name, the root and the content type.
_PARTS = {
    "cp": (_CORE, "docProps/core.xml", "cp:coreProperties", _CORE_TYPE),
    "ep": ("extended-properties", "docProps/app.xml", "ep:Properties", _OFFICE.format("extended-properties")),
    "op": ("custom-properties", "docProps/custom.xml", "op:Properties", _OFFICE.format("custom-properties")),
}  # fmt: skip
_USER_DEFINED = "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}"


class SetProperties(Operation, tag="set_properties", kw_only=True):
    """Set the file's title, author and other properties.

    `custom` holds properties of your own, by name; `remove_custom` names those that go. In Word, controls that
    show a property follow it.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {"title": "Services agreement", "custom": {"Matter": "2026-014"}}

    title: _Text | None = None
    subject: _Text | None = None
    author: _Text | None = None
    keywords: _Text | None = None
    description: _Text | None = None
    category: _Text | None = None
    status: _Text | None = None
    language: _Text | None = None
    last_modified_by: _Text | None = None
    company: _Text | None = None
    manager: _Text | None = None
    clear: list[
        Literal[
            "title", "subject", "author", "keywords", "description", "category", "status", "language",
            "last_modified_by", "company", "manager",
        ]
    ] = field(default_factory=list)  # fmt: skip
    custom: _Custom = field(default_factory=dict)
    remove_custom: list[_Name] = field(default_factory=list)

    def run(self, edit: Edit) -> None:
        given = {name: value for name in _TAGS if (value := getattr(self, name)) is not None}
        if self.target is not None or not (given or self.clear or self.custom or self.remove_custom):
            raise DocpatchError("INVALID_REQUEST", 'Give at least one property, and no "target".')
        removed = {name.casefold() for name in self.remove_custom}
        both = [
            *(given.keys() & set(self.clear)),
            *(name for name in self.custom if name.casefold() in removed),
        ]
        if both:
            raise DocpatchError("INVALID_REQUEST", f'"{min(both)}" is both set and removed. Keep one.')
        changed = [
            _set(edit, _TAGS[name], text) for name, text in (dict.fromkeys(self.clear, "") | given).items()
        ]
        for name in self.remove_custom:
            _remove_custom(edit, name)
        for name, value in self.custom.items():
            _set_custom(edit, name, value)
        format_model(edit).show_properties(edit, [own for own in changed if own is not None])


def _existing(edit: Edit, prefix: str) -> Element | None:
    part = edit.package.first_related(relationships.ROOT, _PARTS[prefix][0].rpartition("/")[2])
    return None if part is None else edit.package.xml(part)


def _root(edit: Edit, prefix: str) -> Element:
    if (root := _existing(edit, prefix)) is None:
        kind, name, tag, content_type = _PARTS[prefix]
        part = edit.steps.add_part(name, root := xml.make(qualified(tag)), content_type)
        edit.steps.relate(relationships.ROOT, kind, part)
    return root


def _set(edit: Edit, name: str, text: str) -> Element | None:
    """A cleared property stays as an empty element, as Office leaves it, so that bindings still lead somewhere."""
    prefix, tag = "ep" if name.startswith("ep") else "cp", qualified(name)
    root = _root(edit, prefix) if text else _existing(edit, prefix)
    if root is None or (not text and root.find(tag) is None):
        return None
    edit.steps.remove(*root.findall(tag)[1:])
    if (element := root.find(tag)) is None:
        element = edit.steps.add(root, xml.make(tag))
    edit.steps.remove(*xml.children(element))
    edit.steps.set_text(element, text)
    edit.confirm([own.text for own in root.findall(tag)] == [text], "the property has its value")
    return element


def _named(root: Element, name: str) -> list[Element]:
    return [own for own in xml.children(root) if own.get("name", "").casefold() == name.casefold()]


def _remove_custom(edit: Edit, name: str) -> None:
    root = _existing(edit, "op")
    if root is None or not (found := _named(root, name)):
        valid = [] if root is None else [own.get("name") for own in xml.children(root)]
        raise DocpatchError("TARGET_NOT_FOUND", f'The file has no custom property "{name}".', valid=valid)
    edit.steps.remove(*found)


def _set_custom(edit: Edit, name: str, value: str | float) -> None:
    root = _root(edit, "op")
    if found := _named(root, name):
        edit.steps.remove(*xml.children(element := found[0]))
    else:
        ids = [int(id_) for own in xml.children(root) if (id_ := own.get("pid", "")).isdecimal()]
        attributes = {"fmtid": _USER_DEFINED, "pid": str(max([1, *ids]) + 1), "name": name}
        element = edit.steps.add(root, xml.make(qualified("op:property"), attributes))
    type_, text = _typed(value)
    edit.steps.insert(xml.make(qualified(f"vt:{type_}"), text=text), into=element)
    edit.confirm(_named(root, name)[0][0].text == text, "the property has its value")


def _typed(value: str | float) -> tuple[str, str]:
    if isinstance(value, str):
        return "lpwstr", value
    if isinstance(value, bool):
        return "bool", str(value).lower()
    if isinstance(value, int) and abs(value) < 2**31:
        return "i4", str(value)
    if abs(value) > 2**53 or not math.isfinite(value):
        raise DocpatchError(
            "INVALID_REQUEST", "That number is too large for a property. Give it as a string."
        )
    return "r8", repr(value)
