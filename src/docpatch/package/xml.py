"""Parsing, building and serializing XML, with entities and the network off."""

import copy
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Any, TypeAlias

from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.package.archive import damaged
from docpatch.package.background import alongside
from docpatch.package.namespaces import MC, PREFIXES, URIS

Element: TypeAlias = etree._Element

DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'
# What may stand before the root element, a document type declaration excepted.
PROLOG = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)

_WORTH_A_THREAD_BYTES = 100_000
_MANY_NODES = 500


class _NoFiles(etree.Resolver):
    def resolve(self, _url: str | None, _id: str | None, context: object) -> Any:
        """Refuse every file: without `collect_ids`, libxml2 would open the one that a DOCTYPE names."""
        return self.resolve_string(" ", context, base_url=None)


class _Discard:
    def close(self) -> None:
        """A parser target without callbacks: the parser builds nothing."""


_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False)
_PARSER.resolvers.add(_NoFiles())


def parse(data: bytes, part: str = "XML") -> Element:
    try:
        root = etree.fromstring(data, _PARSER)
    except etree.XMLSyntaxError as error:
        raise _refusal(error, data, part) from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise _doctype(part)
    return root


def checking_well_formed(data: bytes, part: str) -> AbstractContextManager[None]:
    """Check, while the block runs, that a part is well-formed. Its error outranks the block's."""
    if _has_doctype(data):
        raise _doctype(part)

    def check() -> None:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, target=_Discard())  # type: ignore[call-overload]
        try:
            etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            raise _refusal(error, data, part) from None

    return alongside(check, is_long=len(data) > _WORTH_A_THREAD_BYTES)


def is_utf8(data: bytes) -> bool:
    declared = re.match(rb"""(?:\xef\xbb\xbf)?<\?xml[^>]*?encoding\s*=\s*["']([^"']*)""", data)
    return declared[1].lower() in (b"utf-8", b"utf8") if declared else b"\0" not in data[:4]


def prolog_size(data: bytes) -> int:
    match = PROLOG.match(data)
    return match.end() if match else 0


def serialize(root: Element, original: bytes | None = None) -> bytes:
    """A part's bytes, never indented, keeping whatever stood around the root in `original`."""
    if original is None or not is_utf8(original):
        return DECLARATION + etree.tostring(root.getroottree(), encoding="utf-8")
    nodes = [root, *root.itersiblings()]
    return original[: prolog_size(original)] + b"".join(etree.tostring(n, encoding="utf-8") for n in nodes)


def make(
    tag: str, attributes: Mapping[str, str] | None = None, *children: Element, text: str | None = None
) -> Element:
    """A new element. This, `set` and `.text` are the only ways for users' text to enter XML."""
    uris = [name[1:].partition("}")[0] for name in (tag, *(attributes or ())) if name[0] == "{"]
    prefixes = {PREFIXES[uri]: uri for uri in uris if PREFIXES.get(uri, "xml") != "xml"}
    element = etree.Element(tag, attributes, prefixes)
    element.extend(children)
    element.text = text
    return element


def fragment(markup: str) -> Element:
    """Parse our own fixed markup, declaring the usual prefixes that it uses. Never give it users' text."""
    used = dict.fromkeys(re.findall(r"[<\s](\w+):\w", markup))
    missing = [prefix for prefix in used if prefix in URIS and f"xmlns:{prefix}=" not in markup]
    declarations = "".join(f' xmlns:{prefix}="{URIS[prefix]}"' for prefix in missing if prefix != "xml")
    markup = re.sub(r">\s+<", "><", markup.strip())
    return parse(re.sub(r"^<[^\s/>]+", lambda start: start[0] + declarations, markup).encode())


def clone(element: Element) -> Element:
    copied = copy.deepcopy(element)
    copied.tail = None
    # A copy keeps only the prefixes that its names use; these attributes use prefixes in their values.
    for choice in element.iter(MC.Choice):
        wanted = {p: choice.nsmap[p] for p in choice.get("Requires", "").split() if p in choice.nsmap}
        _add_prefixes(copied, wanted)
    return copied


def remove(element: Element) -> None:
    parent = element.getparent()
    if parent is not None:
        with in_pieces(element):
            parent.remove(element)


@contextmanager
def in_pieces(element: Element) -> Iterator[None]:
    """Hold this while a large element leaves its tree, which otherwise takes lxml quadratic time."""
    pieces = take_apart(element)
    yield
    for parent, piece in pieces:
        parent.append(piece)


def take_apart(element: Element) -> list[tuple[Element, Element]]:
    """Break a large element into small pieces. Gives each after its parent, in document order."""
    pieces = []
    if next(islice(element.iter(), _MANY_NODES, None), None) is not None:
        large = set(element.xpath(f"*[descendant::*[{_MANY_NODES}]]"))
        for child in list(element):
            pieces += [(element, child), *(take_apart(child) if child in large else ())]
            element.remove(child)
    return pieces


def parent_of(element: Element) -> Element:
    parent = element.getparent()
    if parent is None:
        raise ValueError("The element has no parent.")
    return parent


def ancestor(element: Element, *tags: str) -> Element | None:
    return next(element.iterancestors(*tags), None)


def child(parent: Element, tag: str) -> Element | None:
    """Quicker than `find`, which reads a path and then looks ahead for a second match, as through a table's rows."""
    for own in parent:
        if own.tag == tag:
            return own
    return None


def attribute(element: Element | None, path: str, name: str) -> str | None:
    """An attribute of the descendant at `path`, or None if anything on the way is missing."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get(name)


def flag(value: str | None, default: bool = False) -> bool:
    """The meaning of an attribute that is on or off."""
    return default if value is None else value in ("1", "true", "on")


def set_attributes(element: Element, attributes: Mapping[str, str | None]) -> None:
    """None removes an attribute."""
    for name, value in attributes.items():
        element.attrib.pop(name, "") if value is None else element.set(name, value)


def children(element: Element) -> Iterator[Element]:
    """Child elements, without comments and processing instructions."""
    return element.iterchildren("*")


def tag_of(element: Element) -> str:
    """The qualified name; empty for a comment or processing instruction."""
    tag = element.tag
    return tag if isinstance(tag, str) else ""


def in_fallback(element: Element) -> bool:
    """Whether the element belongs to the second copy of something, kept for older programs."""
    return ancestor(element, MC.Fallback) is not None


def declare(root: Element, prefix: str, *, ignorable: bool = False) -> None:
    """Declare a usual prefix on a part's root, and on request let older programs ignore it."""
    _add_prefixes(root, {name: URIS[name] for name in ([prefix, "mc"] if ignorable else [prefix])})
    used = next(name for name, uri in root.nsmap.items() if uri == URIS[prefix])
    listed = root.get(MC.Ignorable, "").split()
    if ignorable and used and used not in listed:
        root.set(MC.Ignorable, " ".join([*listed, used]))


def _add_prefixes(root: Element, wanted: Mapping[str, str]) -> None:
    missing = {prefix: uri for prefix, uri in wanted.items() if uri not in root.nsmap.values()}
    if missing:
        present = {prefix for element in root.iter("*") for prefix in element.nsmap if prefix}
        etree.cleanup_namespaces(root, top_nsmap=missing, keep_ns_prefixes=[*present, *missing])


def too_deep(part: str) -> DocpatchError:
    message = f"{part} nests deeper than {limits.NESTING} levels. Flatten its tables or groups."
    return DocpatchError("LIMIT_EXCEEDED", message)


def _has_doctype(data: bytes) -> bool:
    return data.startswith(b"<!DOCTYPE", prolog_size(data))


def _doctype(part: str) -> DocpatchError:
    return damaged(f"{part} declares a document type or entities, which Office files never do")


def _refusal(error: etree.XMLSyntaxError, data: bytes, part: str) -> DocpatchError:
    reason = str(error.msg)
    if _has_doctype(data):
        return _doctype(part)
    if reason.startswith("Excessive depth"):
        return too_deep(part)
    if "XML_PARSE_HUGE" in reason:
        return DocpatchError("LIMIT_EXCEEDED", f"{part} holds a single value of more than 10 MB. Shrink it.")
    return damaged(f"{part} is not well-formed XML at line {error.position[0]}, column {error.position[1]}")
