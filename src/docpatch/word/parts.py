"""The parts that a Word document has one of, and only once it needs them."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


def ensure_part(edit: Edit, kind: str) -> str:
    """The "styles", "numbering", "settings" or like part, which is added empty if there is none."""
    package = edit.package
    if part := package.first_related(package.main, kind):
        return part
    usual = f"word/{kind}.xml"
    part = package.free_name(f"word/{kind}{{}}.xml") if package.has(usual) else usual
    edit.write_part(part, xml.make(W(kind)), CONTENT_TYPE.format(kind))
    edit.relate(package.main, kind, part)
    return part
