"""Takes out of a part whatever names something outside the package, other than by a relationship.

Names are matched in any namespace, as LibreOffice accepts several for the same markup.
"""

from lxml import etree

from docpatch.package import risks
from docpatch.package.fields import Field, FieldParser
from docpatch.package.namespaces import local_name
from docpatch.package.xml import Element

_ACTIVE_ELEMENTS = ["mailMerge", "attachedTemplate", "subDoc", "frameset", "OLEObject", "externalData"]
_ADDRESS_ATTRIBUTES = {"src", "href", "althref", "link", "movie"}
# Not a risk, but LibreOffice would put the copy's name and path in place of the saved result.
_NAMING_FIELDS = {"FILENAME", "TEMPLATE"}
_CODE = ("{*}instrText", "{*}delInstrText", "{*}t", "{*}delText")


def markup(root: Element) -> None:
    etree.strip_elements(root, *("{*}" + name for name in _ACTIVE_ELEMENTS), with_tail=False)
    for element in root.iter("{*}blip", "{*}svgBlip", "{urn:schemas-microsoft-com:vml}*"):
        for name in list(element.attrib):
            if local_name(name).lower() in _ADDRESS_ATTRIBUTES:
                del element.attrib[name]
    for simple in list(root.iter("{*}fldSimple")):
        if any(_must_go(value) for name, value in simple.items() if local_name(name) == "instr"):
            simple.tag = "unlinked-field"
    etree.strip_tags(root, "unlinked-field")
    if next(root.iter("{*}fldChar"), None) is not None:
        _unlink_fields(root)


def _unlink_fields(root: Element) -> None:
    """Leave the saved result of each field that would fetch, as Word's Unlink Fields does."""
    parser = FieldParser()
    codes: dict[
        Field, list[Element]
    ] = {}  # The text before a separator, with the results of the fields there.
    for element in root.iter("{*}fldChar", *_CODE):
        if kind := next((v for name, v in element.items() if local_name(name) == "fldCharType"), None):
            parser.add(kind, leaf=element)
        elif parser.open and (
            field := parser.open[-1].host if parser.open[-1].has_result else parser.open[-1]
        ):
            codes.setdefault(field, []).append(element)
    for field, code in codes.items():
        # Deleted code counts for some versions of LibreOffice and not for others.
        kept = [piece for piece in code if not local_name(str(piece.tag)).startswith("del")]
        if any(_must_go("".join("".join(p.itertext()) for p in pieces)) for pieces in (code, kept)):
            for element in [*code, *field.own_leaves]:
                element.tag = "unlinked-field"
    etree.strip_elements(root, "unlinked-field", with_tail=False)


def _must_go(code: str) -> bool:
    name = risks.field_name(code)
    return name in risks.FIELDS or name in _NAMING_FIELDS
