"""The parts that a Word document has one of, and only once it needs them."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.protocol.claims import NewPart
from docpatch.protocol.edit import Edit

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


def ensure_part(edit: Edit, kind: str) -> str:
    """The "styles", "numbering", "settings" or like part, which is added empty if there is none."""
    package = edit.package
    if part := package.first_related(package.main, kind):
        return part
    usual = f"word/{kind}.xml"
    part = package.free_name(f"word/{kind}{{}}.xml") if package.has(usual) else usual
    edit.steps.write_part(NewPart(part, xml.make(W(kind)), CONTENT_TYPE.format(kind)))
    edit.steps.relate(package.main, kind, part)
    return part


def story_markup(package: Package) -> list[bytes]:
    """The bytes of the body, headers, footers and notes, in which things can be counted without parsing."""
    kinds = ("header", "footer", "footnotes", "endnotes")
    parts = (part for kind in kinds for part in package.related(package.main, kind))
    return [package.blocks.data, *map(package.markup, parts)]
