"""Looks for words in a file as a curious recipient would. It shares no code with the product."""

import html
import io
import re
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be")
_PEOPLE = ("creator", "lastModifiedBy", "Manager")
_WORDED = {
    "descr", "title", "alt", "tooltip", "author", "instr", "string", "displayText", "anchor", "href", "userId",
}  # fmt: skip
_NAMED = {
    "cNvPr",
    "docPr",
    "bookmarkStart",
    "cSld",
    "section",
    "sheet",
    "property",
    "docVar",
    "cmAuthor",
    "author",
}


def members(data, path=""):
    """Every member's name and bytes, with those of nested archives."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            if content.startswith(b"PK\x03\x04"):
                yield from members(content, f"{path}{name}/")
            else:
                yield path + name, content


def holders(data, word):
    """The members that hold a word which the format never uses: anywhere, in any case, however it is escaped."""
    word, found = word.casefold(), []
    for name, content in members(data):
        texts = [name, *(content[at:].decode(code, "ignore") for code in ENCODINGS for at in (0, 1))]
        texts.append(re.sub("<[^>]*>", "", texts[1]))
        if any(word in unquote(html.unescape(html.unescape(text))).casefold() for text in texts):
            found.append(name)
    return found


def _local(name):
    return name.rpartition("}")[2]


def _trees(data):
    for name, content in members(data):
        if name.lower().endswith((".xml", ".rels", ".vml", ".svg")):
            try:
                yield name, ElementTree.fromstring(content)
            except ElementTree.ParseError:
                continue


def _paragraphs(element, line):
    """Yields each paragraph's text. A break or tab is a space."""
    for child in element:
        name = _local(child.tag)
        if name in ("p", "si", "is"):
            yield from _paragraphs(child, own := [])
            yield "".join(own)
        elif name in ("t", "delText") and not len(child):
            line.append(child.text or "")
        elif name in ("br", "tab", "cr", "ptab", "noBreakHyphen"):
            line.append(" ")
        else:
            yield from _paragraphs(child, line)


def paragraphs(data):
    return [(name, text) for name, root in _trees(data) for text in _paragraphs(root, []) if text]


def worded(data):
    """Each member's texts and its worded attributes, for a word that the format may use too."""
    yield from paragraphs(data)
    for name, root in _trees(data):
        for element in root.iter():
            tag = _local(element.tag)
            if tag not in ("t", "delText", "align", "attrName") and element.text:
                yield name, element.text
            for attribute, value in element.items():
                attribute = _local(attribute)
                is_named = (attribute == "name" and tag in _NAMED) or (
                    attribute == "val" and tag in ("alias", "tag")
                )
                is_link = attribute == "Target" and element.get("TargetMode") == "External"
                is_data = re.search(r"(?i)customxml/item\d", name) and not re.match("http://schemas", value)
                if attribute in _WORDED or is_named or is_link or is_data:
                    yield name, unquote(value)


def authors(data):
    """Whoever the file names as its author, a reviewer or a commenter."""
    found = set()
    for name, root in _trees(data):
        for element in root.iter() if "customxml" not in name.lower() else ():
            tag, values = _local(element.tag), {_local(key): value for key, value in element.items()}
            found.update(values.get(key) for key in ("author", "userId", "userName", "contact"))
            if tag in ("cmAuthor", "author"):
                found.update((values.get("name"), element.text))
            elif tag in _PEOPLE:
                found.add(element.text)
    return {name.strip() for name in found if name and name.strip()} - {"Author"}
