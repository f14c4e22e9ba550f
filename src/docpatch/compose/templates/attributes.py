"""Fills the fields that stand outside text: in link addresses, alt text, properties and a chart's data."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, unquote

from docpatch.errors import DocpatchError
from docpatch.package import fields, relationships, xml
from docpatch.package.namespaces import C, R, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.qa.finding import TEMPLATE_FIELD
from docpatch.word.fields import field_codes

TEXT, CODE, CHART = "text", "code", "chart"
"""What a node's `detail` is where it is not the name of an attribute."""
_ALT = ("descr", "title", "alt", W.val)
_DESCRIBED = ("{*}docPr", "{*}cNvPr", "{urn:schemas-microsoft-com:vml}shape", W.tblCaption, W.tblDescription)
_LINKS = (W.hyperlink, "{*}hlinkClick")
_PROPERTIES = ("core-properties", "extended-properties", "custom-properties")
_ESCAPED_FIELD = re.compile(r"(?i)(?:%7b){2}(.{1,240}?)(?:%7d){2}")


def everywhere(package: Package) -> Iterator[Node]:
    kinds = ("header", "footer", "footnotes", "endnotes", "slide")
    for part in [package.main, *package.related(package.main, *kinds)]:
        is_linked = any(
            link.external and "{{" in _unescaped(link.target) for link in package.relationships(part)
        )
        if (
            is_linked
            or re.search(rb'(?i)="[^"<]*(?:\{\{|%7b)|instrText[^<]*(?:\{|%7b)', package.markup(part))
            or package.related(part, "chart")
        ):
            yield from within(package, part, [package.xml(part)])
    for part in package.related(relationships.ROOT, *_PROPERTIES):
        if b"{{" in package.read(part):
            yield from (
                Node("field", part, own, detail=TEXT)
                for own in package.xml(part).iter("*")
                if "{{" in (own.text or "")
            )


def within(package: Package, part: str, roots: Iterable[Element]) -> Iterator[Node]:
    for root in roots:
        for element in root.iter(*_DESCRIBED):
            yield from (
                Node("field", part, element, detail=name) for name in _ALT if "{{" in element.get(name, "")
            )
        yield from (Node("field", part, own, detail=R.id) for own in root.iter(*_LINKS))
        yield from (Node("field", part, own, detail=CHART) for own in root.iter(C.chart) if own.get(R.id))
        for field in fields.read_fields(root.iter(*fields.LEAVES, W.fldSimple)):
            if field.name == "HYPERLINK" and field.begin is not None:
                yield Node("field", part, field.begin, detail=CODE)


def text_of(package: Package, node: Node) -> str:
    """What holds the fields."""
    element = node.element
    if node.detail == CHART:
        chart = package.target(node.part, element.get(R.id))
        return (
            "\n".join(own.text or "" for own in package.xml(chart).iterfind(f".//{C.ser}//{C.v}"))
            if chart
            else ""
        )
    if node.detail == CODE:
        return _unescaped(fields.arguments(_field(element).instruction).get("", ""))
    if node.detail == R.id:
        link = package.relationship(node.part, element.get(R.id))
        return _unescaped(link.target) if link and link.external else ""
    return (element.text if node.detail == TEXT else element.get(str(node.detail))) or ""


def fill(edit: Edit, node: Node, text: Callable[[str], str]) -> None:
    """`text` gives what a field, braces and all, is to read as."""

    def filled(template: str) -> str:
        return TEMPLATE_FIELD.sub(lambda found: re.sub("[\n\v]", " ", text(found[0])), template)

    element, old = node.element, text_of(edit.package, node)
    if node.detail == CHART:
        from docpatch.charts import rewording

        rewording.write(edit, node, filled)
    elif node.detail == TEXT:
        edit.steps.set_text(element, filled(old))
    elif node.detail == R.id:
        edit.steps.set(
            element, {R.id: edit.steps.relate(node.part, "hyperlink", _address(old, text), external=True)}
        )
    elif node.detail == CODE:
        _write_code(edit, _field(element), _address(old, text))
    else:
        edit.steps.set(element, {str(node.detail): filled(old)})


def _address(template: str, text: Callable[[str], str]) -> str:
    """A value is all of an address, or else a part that can add no path, query or host of its own."""
    from docpatch.text import links

    def part(found: re.Match[str]) -> str:
        return quote(text(found[0]), safe="@+" if template.lower().startswith(("mailto:", "tel:")) else "")

    is_whole = TEMPLATE_FIELD.fullmatch(template.strip("/"))
    address = text(template.strip("/")) if is_whole else TEMPLATE_FIELD.sub(part, template)
    try:
        return links.safe(address)
    except DocpatchError:
        message = f'The link "{template}" comes to "{address[:80]}", which is no https, http, mailto or tel address.'
        raise DocpatchError("INVALID_REQUEST", message) from None


def _write_code(edit: Edit, field: fields.Field, address: str) -> None:
    switches = {name: value for name, value in fields.arguments(field.instruction).items() if name}
    code = " ".join(
        [
            " HYPERLINK",
            fields.quoted(address),
            *(f"{n} {v and fields.quoted(v)}" for n, v in switches.items()),
        ]
    )
    field_codes.write_code(edit, field, code)


def _field(begin: Element) -> fields.Field:
    holder = xml.ancestor(begin, W.p)
    found = fields.read_fields(() if holder is None else holder.iter(*fields.LEAVES, W.fldSimple))
    return next((field for field in found if field.begin is begin), fields.Field(begin))


def _unescaped(address: str) -> str:
    """Word stores the braces of a field in an address as %7b and %7d."""
    return _ESCAPED_FIELD.sub(lambda found: "{{" + unquote(found[1]) + "}}", address)
