"""The parts that a deck has once, such as its table styles and its lists of authors."""

from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"


def ensure(edit: Edit, kind: str, empty: Element, content_type: str = CONTENT_TYPE) -> str:
    """The part that the presentation relates to by a kind or a full type. If there is none, `empty` becomes it."""
    package, name = edit.package, kind.rpartition("/")[2]
    if (part := package.first_related(package.main, kind)) is None:
        part = edit.steps.add_part(f"ppt/{name}.xml", empty, content_type.format(name))
        edit.steps.relate(package.main, kind, part)
    return part
