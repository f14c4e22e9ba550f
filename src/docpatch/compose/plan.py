"""The operations that build a spec, each with the place in the spec that asked for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from docpatch.compose.spec import ContentFields, Items, Passed, Spec
from docpatch.errors import DocpatchError
from docpatch.protocol import patch
from docpatch.text import content
from docpatch.text.content import Content

OBJECTS = ("image", "chart", "table")


class Plan:
    def __init__(self) -> None:
        self.operations: list[Any] = []
        self.places: list[str] = []

    def add(self, place: str, op: str, target: str | None = None, /, **fields: Any) -> None:
        self.operations.append(msgspec.to_builtins({"op": op, "target": target, **fields}))
        self.places.append(place)

    def make(self, place: str, op: str, target: str | None = None, /, **fields: Any) -> str:
        """As `add`, and gives the address of what the operation makes."""
        name = f"n{len(self.operations)}"
        self.add(place, op, target, **fields, result=name)
        return f"${name}"

    def describe(self, spec: Spec, title: str | None) -> None:
        """Give the file its properties."""
        if title or spec.author:
            self.add(
                "title", "set_properties", title=title and " ".join(title.split())[:255], author=spec.author
            )

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Say in an error where in the spec it arose, since the caller never saw our operations."""
        try:
            yield
        except DocpatchError as error:
            for details in (*error.details.get("errors", ()), error.details):
                if (index := details.pop("operation_index", None)) is not None:
                    details["place"] = self.places[index]
            if "place" in error.details:
                error.message = f"{error.details['place']}: {error.message}"
            raise


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say in an error that is raised while planning where in the spec it arose."""
    try:
        yield
    except DocpatchError as error:
        if "place" not in error.details:
            error.details["place"], error.message = place, f"{place}: {error.message}"
        raise


def paragraphs(items: Items) -> list[Content]:
    """A list inside the list is a level deeper."""
    found: list[Content] = []
    for item in [items] if isinstance(items, str) else items:
        if isinstance(item, list):
            inner = paragraphs(patch.convert(item, list[str | Content | list[Any]]))
            found += [replace(each, level=(each.level or 0) + 1) for each in inner]
        else:
            found += content.paragraphs([item])
    return found


def fields_of(content_fields: ContentFields, name: str) -> Passed:
    """The fields for the operation that adds an "image", "chart" or "table"."""
    value = getattr(content_fields, name)
    fields = passed(value) if isinstance(value, dict) else {"rows" if name == "table" else "path": value}
    if name == "image" and "path" in fields:
        fields["file"] = {"path": fields.pop("path")}
    return fields


def passed(fields: Passed) -> Passed:
    for name in ("op", "target", "result", "before", "position"):
        if name in fields:
            raise DocpatchError("INVALID_REQUEST", f'The spec decides where things go. Leave out "{name}".')
    return dict(fields)
