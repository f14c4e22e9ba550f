"""Proves that words are in no part of the written file, by a scan of its own.

The editor lists the places that hold people's words. This scan goes the other way, and reads every text and every
worded attribute that it does not know to be the format's. So a place that the editor overlooks is refused.
"""

import base64
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from urllib.parse import unquote

from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import binary_text, content_types, relationships, xml
from docpatch.package.namespaces import local_name
from docpatch.package.package import Package
from docpatch.package.vocabulary import MASK, STANDARD_NAMESPACE, Syntax, is_office_name, masked
from docpatch.package.xml import Element
from docpatch.protocol.claims import Absence
from docpatch.verify.difference import Difference

_CHARACTERS = {"br": " ", "cr": " ", "tab": " ", "noBreakHyphen": "-"}
_TRACKING = ("{*}del", "{*}moveFrom", "{*}ins", "{*}moveTo")
_KEYWORD_TEXTS = re.compile(
    r"align|posOffset|pct\w+|tableStyleId|attrName|trace|bool|filetime|date|cy|clsid|created|modified|lastPrinted"
    r"|revision|AppVersion|LinkType|LockedField|[xy]|col|row|\w+Off|[A-Z]\w*"
)
_WORDED_TEXTS = ("Company", "Manager", "Template", "HyperlinkBase")
_WORDED = re.compile(r"(?<![A-Za-z0-9])[A-Z][a-z]{2}|[^\x00-\x7f]|\w@\w")
_NAMING = re.compile(
    r".*@(?:descr|title|alt|tooltip|author|userId|displayText|string|instr|href|src)|hyperlink@anchor"
    r"|(?:cNvPr|docPr|bookmarkStart|cSld|section|sheet|property|docVar|cmAuthor)@name|(?:alias|tag|docVar)@val"
)
_KEYWORDS = re.compile(
    r".*@(?:typeface|script|uri|action|font|ascii|hAnsi|cs|eastAsia|style|path|eqn|lang|Ignorable|[Pp]rogI[dD]|type"
    r"|DrawAspect|Type|UpdateMode|ObjectType|char|hash\w*|salt\w*|algorithmName|crypt\w+|method|providerId|argValue"
    r"|roundtripDataSignature|macroName|format|element|namespaceuri|presId|\w+TypeId|presName|uniqueId|\w*[fF]orName"
    r"|ref|\w*color2?|default\w+Style|persistence|[ts]|i|styleName|xpath|scaled|spid|connectlocs|adj)"
    r"|(?:font|altName|mathFont|\w*[cC]hr|lsdException|docPartGallery|docPartCategory|dateFormat|mappedName|rFont"
    r"|noLineBreaks\w+|smartTag\w*|tableStyleInfo|feature|mcd|param|choose|if|else|forEach|layoutNode|styleLbl|ocxPr"
    r"|activeWritingStyle|compatSetting|decimalSymbol|listSeparator|entryMacro|exitMacro|brushProperty|channel\w*"
    r"|format|strVal|r|proxy|label|gd|shapetype|placeholder)@.*"
)
_SYNTAXES: list[tuple[str, Syntax]] = [
    (r".*@instr|FieldCodes", "code"),
    (r".*@?formatCode", "format"),
    (r"f|formula\d?|definedName|calculatedColumnFormula|sqref|.*@location", "formula"),
    (r"lvlText@val", "label"),
    (r".*@styleId|(?:name|aliases|basedOn|next|link|\w*Style|\w*[sS]tyleLink)@val", "style"),
    (r".*@prefixMappings|attachedSchema@val", "path"),
    (r".*@(?:href|src|url|userId|contact)", "address"),
    (r".*@(?:name|id|anchor|ShapeID|shapeid)", "name"),
]
_PACKED = ("gfxdata", "equationxml", "binData", "blob", "docsCustomData")
_MARKUP_VALUE = re.compile(r"""(?i)\s(?:alt|title|href|src|content)\s*=\s*["'](?!data:)([^"')<>]*)""")


def check(claim: Absence, package: Package, path: str = "", depth: int = 0) -> Iterator[Difference]:
    for member in package.archive.members:
        texts = _of_member(claim, package, member.name) if package.has(member.name) else ()
        name = relationships.source_of(member.name) or member.name
        if _holds(claim, unquote(masked(name, "part"))):
            yield Difference(path + member.name, "its name holds the redacted words")
        elif not member.name.endswith("/") and (inner := _package_in(package, member.name, depth)):
            yield from check(claim, inner, f"{path}{member.name}/", depth + 1)
        elif place := next((place for place, text in texts if _holds(claim, text)), None):
            yield Difference(path + member.name, f"the redacted words are still in {place}")


def _holds(claim: Absence, text: str) -> bool:
    return any(end > start and MASK not in text[start:end] for start, end, *_ in claim.hits(text))


def _package_in(package: Package, part: str, depth: int) -> Package | None:
    if depth < binary_text.DEEPEST_PACKAGE and (data := package.read(part)).startswith(b"PK"):
        with suppress(DocpatchError):
            return Package(data)
    return None


def _of_member(claim: Absence, package: Package, part: str) -> Iterator[tuple[str, str]]:
    """Each text of a part, after what it lies in."""
    if (source := relationships.source_of(part)) is not None:
        for link in package.relationships(source):
            address = masked(link.target, "address" if link.external else "part")
            yield from (("an address", own) for own in (address, unquote(address)))
    elif part != content_types.PART:
        yield from _of_bytes(claim, package.read(part), (package.types.of(part) or "").lower(), part)


def _of_bytes(claim: Absence, data: bytes, type_: str, part: str) -> Iterator[tuple[str, str]]:
    is_page = "html" in type_ or "svg" in type_
    is_xml = type_.endswith(("xml", "vmldrawing")) or part.lower().endswith(".xml")
    if is_xml and not is_page:
        with suppress(DocpatchError):
            yield from _of_tree(claim, xml.parse(data, part))
            return
    if "rfc822" in type_ or "multipart" in type_:
        from email import message_from_bytes

        for piece in message_from_bytes(data).walk():
            yield "its subject", str(piece.get("Subject", ""))
            if isinstance(content := piece.get_payload(decode=True), bytes):
                yield from _of_bytes(claim, content, piece.get_content_type(), "")
    elif (is_xml or is_page) and not data.startswith(b"\x1f\x8b"):
        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
        yield from _of_page(data.decode(encoding, "replace"))
    else:
        yield from (("its bytes", text) for text in binary_text.readings(data, claim.literal))


def _of_page(markup: str) -> Iterator[tuple[str, str]]:
    inline = re.sub(r"(?i)</?(?:b|i|u|a|em|strong|span|font|tspan|w:\w*(?:r|t|rPr))\b[^<>]*>", "", markup)
    yield "its text", html.unescape(re.sub(r"<!--|-->|<[^<>]*>", MASK, inline))
    yield from (("a value", html.unescape(masked(own, "address"))) for own in _MARKUP_VALUE.findall(markup))


def _of_tree(claim: Absence, root: Element) -> Iterator[tuple[str, str]]:
    is_custom = not re.match(STANDARD_NAMESPACE, xml.tag_of(root).removeprefix("{"))
    notes = root.xpath("//comment() | //processing-instruction()")
    yield from (
        ("a comment", note.text or "")
        for note in notes
        if note.getparent() is not None or note.tag is etree.Comment
    )
    paragraphs: dict[Element, list[Element]] = {}
    codes: list[list[Element]] = [[]]
    read: set[object] = set()  # Elements without text, of which all that counts has been given.
    for element in root.iter("*"):
        if (likeness := (element.tag, *element.items())) in read and element.text is None:
            continue
        name, is_office = local_name(tag := str(element.tag)), is_office_name(tag)
        for attribute, value in element.items():
            yield from _of_attribute(claim, name, is_office, str(attribute), value)
        if is_custom:
            yield from (("a name", masked(str(own), "path")) for own in (tag, *element.attrib))
        if not is_office:
            for text in filter(None, (element.text, *(child.tail for child in element))):
                yield from _of_page(text) if text.lstrip().startswith("<") else [(f"<{name}>", text)]
        elif name == "fldChar":
            codes.append([])
        elif name.endswith("nstrText"):
            codes[-1].append(element)
        elif name in ("t", "delText") or (name in _CHARACTERS and not (name == "tab" and element.attrib)):
            holder = next(element.iterancestors("{*}p", "{*}si", "{*}is", "{*}text"), element)
            paragraphs.setdefault(holder, []).append(element)
        elif element.text and not element.text.isspace():
            yield from _of_value(claim, name, element)
        else:
            read.add(likeness)
    is_tracked = next(root.iter(*_TRACKING), None) is not None
    lines = [_views(leaves, is_tracked) for leaves in paragraphs.values()]
    for views in [list(map("\n".join, zip(*lines, strict=True)))] if claim.crosses_paragraphs else lines:
        yield from (("the text", text) for text in set(views))
    yield from (
        ("a field's code", masked(text, "code")) for code in codes for text in set(_views(code, is_tracked))
    )


def _views(leaves: list[Element], is_tracked: bool) -> list[str]:
    """The text with its changes shown, accepted and rejected."""
    views: list[list[str]] = [[], [], []]
    for leaf in leaves:
        text = _CHARACTERS.get(local_name(str(leaf.tag))) or "".join(leaf.itertext())
        marks = set()
        for holder in leaf.iterancestors(*_TRACKING, "{*}p") if is_tracked else ():
            if (name := local_name(str(holder.tag))) == "p":
                break
            marks.add(1 if name in ("del", "moveFrom") else 2)
        for index in {0, 1, 2} - marks:
            views[index].append(text)
    return list(map("".join, views))


def _of_value(claim: Absence, name: str, element: Element) -> Iterator[tuple[str, str]]:
    text = element.text or ""
    if name in (*_PACKED, "fldData"):
        yield from _of_packed(claim, name, text)
    elif re.fullmatch(r"[-+.\dE]+", text) and name in ("v", "pt", "i4", "i8", "r8"):
        parent = xml.parent_of(element)
        is_index = parent.get("t") in ("s", "b") or local_name(str(parent.tag)) == "variant"
        if not is_index and any(hit[:2] == (0, len(text)) for hit in claim.hits(text)):
            yield "a figure", text
    elif name in _WORDED_TEXTS or not _KEYWORD_TEXTS.fullmatch(name):
        yield f"<{name}>", masked(text, _syntax(name))


def _of_attribute(
    claim: Absence, name: str, is_office: bool, attribute: str, value: str
) -> Iterator[tuple[str, str]]:
    key, kind = _classified(name, is_office, attribute)
    if kind == "data":
        yield key, value
    elif kind == "packed":
        yield from _of_packed(claim, key, value)
    elif kind == "naming" or (kind == "unknown" and _WORDED.search(value)):
        yield key, masked(value, _syntax(key))


@cache
def _classified(name: str, is_office: bool, attribute: str) -> tuple[str, str]:
    key = f"{name}@{local_name(attribute)}"
    if not (is_office_name(attribute) if attribute[0] == "{" else is_office):
        return key, "data"
    if not is_office or "relationships}" in attribute or (name, attribute) == ("name", "val"):
        return key, "keyword"
    if local_name(attribute) in _PACKED:
        return key, "packed"
    return key, "naming" if _NAMING.fullmatch(key) else "keyword" if _KEYWORDS.fullmatch(key) else "unknown"


def _of_packed(claim: Absence, place: str, text: str) -> Iterator[tuple[str, str]]:
    with suppress(ValueError):
        data = text.encode() if text.startswith("<") else base64.b64decode(text)
        if place == "fldData" and data.startswith(b"<"):
            yield from _of_page(data.decode("utf-8", "replace"))
        else:
            yield from ((place, own) for own in binary_text.readings(data, claim.literal))


@cache
def _syntax(key: str) -> Syntax:
    return next((syntax for pattern, syntax in _SYNTAXES if re.fullmatch(pattern, key)), "prose")
