"""The parts that a Word document has one of, and only once it needs them."""

from docpatch.package import order, xml
from docpatch.package.namespaces import W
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


def ensure_notes(edit: Edit, kind: str) -> str:
    """The part for a "footnote" or an "endnote", with the separators that Word needs in it."""
    part, package = ensure_part(edit, f"{kind}s"), edit.package
    if len(root := package.xml(part)):
        return part
    for id_, separator in (("-1", "separator"), ("0", "continuationSeparator")):
        line = xml.make(W.p, None, xml.make(W.r, None, xml.make(W(separator))))
        edit.steps.add(root, xml.make(W(kind), {W.type: separator, W.id: id_}, line))
    for settings in map(package.xml, package.related(package.main, "settings")[:1]):
        with edit.steps.properties(settings, f"w:{kind}Pr/w:{kind}"):
            properties = order.ensure(settings, W(f"{kind}Pr"))
            order.drop(properties, W(kind))
            properties.extend(xml.make(W(kind), {W.id: id_}) for id_ in ("-1", "0"))
    return part
