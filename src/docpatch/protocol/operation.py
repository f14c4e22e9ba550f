"""How an operation is declared. Its schema, help and reference page are derived from this."""

import re
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.model import Node

Risk = Literal["low", "medium", "medium_high", "high"]


class Operation(Fields, kw_only=True, tag_field="op"):
    """Subclass with `tag="name", kw_only=True` in an `operations` package. The docstring is the reference."""

    risk: ClassVar[Risk]
    example: ClassVar[dict[str, Any]]
    """The fields of a typical request, without `op`."""
    overwrites: ClassVar[bool] = False
    """Whether the target is overwritten or deleted, so that even a named one needs a precondition."""
    needs_target: ClassVar[bool] = True
    trackable: ClassVar[bool] = True
    """False for a content change that Word cannot track, which is then refused under `track`."""
    is_of_whole_file: ClassVar[bool] = False
    """True if it takes no target, is never tracked, and needs a grant of everything."""
    reports_itself: ClassVar[bool] = False
    """True if `run` always reports its own changes, so that a large target's text need not be read first."""
    address_fields: ClassVar[tuple[str, ...]] = ()
    """Other fields that hold an address or a list of them, so that they too refer to the revision read."""
    paragraph_fields: ClassVar[tuple[str, ...]] = ()
    """The fields, "target" included, in which a picture, chart or section stands for its paragraphs."""

    text_field: ClassVar[str] = ""
    """The field in whose place `marked` may stand."""
    needs_text: ClassVar[bool] = True
    takes_tags: ClassVar[bool] = True
    """If not, `marked` may hold only entities, and `run` finds its text in the `text_field`."""

    target: str | None = None
    result: Annotated[str, Meta(pattern=r"^\$?[^\s/#$.]{1,64}$")] | None = None
    expected_old_text: str | None = None
    expected_old_sha256: str | None = None

    @classmethod
    def op(cls) -> str:
        return str(cls.__struct_config__.tag)

    def addresses(self) -> list[str]:
        """Every address in the request but the target."""
        values = [getattr(self, name) for name in self.address_fields]
        found = [item for value in values for item in (value if isinstance(value, list) else [value])]
        for marked in self.marked_texts():
            found += re.findall(r"""<(?:a|ref)\s[^<>]*?\bto\s*=\s*["']([^"'&]+)["']""", marked)
        return [item for item in found if isinstance(item, str)]

    def marked_texts(self) -> list[str]:
        """That of `marked`, or of each paragraph in `text`."""
        holders = text if type(text := getattr(self, "text", None)) is list and text else [self]
        return [marked for own in holders if (marked := getattr(own, "marked", None))]

    def run(self, edit: Edit) -> Node | None:
        """Edit through `edit.steps`, and confirm the outcome. Returns what `result` names, if not the target."""
        raise NotImplementedError
