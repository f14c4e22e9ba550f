"""Lists every string that a part stores for people, as opposed to the format's own keywords and measures.

The text model reads what a reader sees. This reads what a recipient can find: deleted text, codes and names too.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.namespaces import URIS, W, local_name
from docpatch.package.package import Package
from docpatch.package.vocabulary import STANDARD_NAMESPACE, Syntax, is_office_name
from docpatch.package.xml import Element

DELETED, INSERTED, ASIDE = 1, 2, 4
"""A slot's marks. Phonetic guides, second copies and hidden runs are aside: a word may run on across them."""

_PLACES = {
    "comments": "comment", "notesslide": "notes", "slidelayout": "layout", "slidemaster": "master",
    "notesmaster": "print master", "handoutmaster": "print master", "chartex": "chart data",
    "chartshapes": "chart drawing", "chart": "chart", "diagram": "SmartArt", "spreadsheetml": "workbook",
    "glossary": "building block", "-properties": "property", "ink": "ink",
}  # fmt: skip
_HOLDERS = ("p", "si", "is", "text")
_MARKS = {
    "del": DELETED, "moveFrom": DELETED, "ins": INSERTED, "moveTo": INSERTED, "rt": ASIDE, "rPh": ASIDE,
    "Fallback": ASIDE,
}  # fmt: skip
_CHARACTERS = {"br": "\v", "cr": "\v", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_TRACKED_MARKS = etree.XPath(
    "w:pPr/w:rPr/*[self::w:del or self::w:moveFrom or self::w:ins or self::w:moveTo]",
    namespaces={"w": URIS["w"]},
)

# Each row: the place, the syntax, and "element@attribute" or "element" for its text, without prefixes.
# An empty place is the part's own.
_STORED: list[tuple[str, Syntax, str]] = [
    ("", "prose", "text v pt literal oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter"),
    ("", "prose", "separator trendline/name textpath@string tableColumn@name s@v cacheField@name"),
    ("", "formula", "f formula formula1 formula2 definedName calculatedColumnFormula @location @sqref sqref"),
    ("", "format", "formatCode @formatCode"),
    ("", "label", "lvlText@val"),
    ("alt text", "prose", "@descr @title @alt @altText @altTextSummary tblCaption@val tblDescription@val"),
    ("tip", "prose", "@tooltip @phldrT @prompt @promptTitle @error @errorTitle hyperlink@display @comment @caption"),
    ("tip", "prose", "helpText@val statusText@val description@val title@val desc@val @description"),
    ("author", "prose", "@author @initials @userName @displayName author author@name cmAuthor@name"),
    ("author", "prose", "@suggestedsigner @suggestedsigner2 @signinginstructions"),
    ("author", "address", "@userId @contact @ed @suggestedsigneremail"),
    ("name", "prose", "cNvPr@name docPr@name cSld@name @matchingName section@name custShow@name oleObj@name"),
    ("name", "prose", "theme@name themeFamily@name clrScheme@name fontScheme@name fmtScheme@name custClr@name"),
    ("name", "prose", "snd@name sndTgt@name wavAudioFile@name @styleName cellStyle@name bmk@name @bmkName"),
    ("name", "name", "control@name @shapeid @ShapeID r@idref @tgtFrame customXml@element table@name"),
    ("name", "name", "table@displayName definedName@name docPart@val moveFromRangeStart@name"),
    ("name", "name", "moveToRangeStart@name attr@name caption@name autoCaption@caption"),
    ("name", "name", "shape@id group@id rect@id roundrect@id oval@id line@id polyline@id image@id"),
    ("sheet name", "name", "sheet@name worksheetSource@sheet"),
    ("bookmark", "name", "bookmarkStart@name ffData/name@val"),
    ("style name", "style", "name@val aliases@val @styleId pStyle@val rStyle@val tblStyle@val basedOn@val"),
    ("style name", "style", "next@val link@val numStyleLink@val styleLink@val clickAndTypeStyle@val"),
    ("style name", "style", "defaultTableStyle@val"),
    ("font name", "font", "@typeface font@name rFonts@ascii rFonts@hAnsi rFonts@cs rFonts@eastAsia altName@val"),
    ("control", "prose", "alias@val tag@val @displayText listItem@value @lastValue listEntry@val"),
    ("control", "prose", "textInput/default@val ocxPr@value sectionTitle@val"),
    ("control", "path", "@xpath @prefixMappings schemaRef@uri attachedSchema@val customXml@uri"),
    ("field code", "code", "@instr FieldCodes"),
    ("link address", "address", "@href @src @althref @docLocation @url"),
    ("link address", "name", "hyperlink@anchor"),
    ("variable", "prose", "docVar@val tag@name attr@val"),
    ("variable", "name", "docVar@name"),
    ("mail merge", "prose", "query@val connectString@val udl@val table@val mailSubject@val addressFieldName@val"),
    ("mail merge", "prose", "fieldMapData/name@val"),
    ("property", "prose", "lpstr lpwstr bstr keywords value category contentStatus lastModifiedBy version Company"),
    ("property", "prose", "Manager Template HyperlinkBase Application PresentationFormat"),
    ("property", "name", "property@name @linkTarget"),
    ("property", "number", "i4 i8 r8 int decimal"),
    ("stored copy", "packed", "@gfxdata @equationxml fldData binData blob docsCustomData"),
]  # fmt: skip
_RULES = {key: (place, syntax) for place, syntax, keys in _STORED for key in keys.split()}
_BY_PARENT = {key.partition("/")[2].partition("@")[0] for key in _RULES if "/" in key}


class Slot(NamedTuple):
    """An attribute, or with None an element's text. A fixed slot, such as a tab, cannot be changed."""

    element: Element
    attribute: str | None
    text: str
    marks: int = 0
    is_fixed: bool = False


class Passage(NamedTuple):
    """Slots that read as one string."""

    part: str
    place: str
    syntax: Syntax
    slots: Sequence[Slot]

    @property
    def text(self) -> str:
        return "".join([slot.text for slot in self.slots])

    def readings(self) -> list[Sequence[Slot]]:
        """As it reads with its changes accepted, rejected and shown, with and without what is aside."""
        present = 0
        for slot in self.slots:
            present |= slot.marks
        if not present:
            return [self.slots]
        masks = (DELETED, DELETED | ASIDE, INSERTED, INSERTED | ASIDE, ASIDE, 0)
        return [
            [slot for slot in self.slots if not slot.marks & mask]
            for mask in dict.fromkeys(mask & present for mask in masks)
        ]


def tree(package: Package, part: str) -> Element | None:
    """The part's root, unless it is no XML, or is a picture or a page that only its own programs may parse."""
    type_ = (package.types.of(part) or "").lower()
    is_markup = type_.endswith(("xml", "vmldrawing")) or part.lower().endswith((".xml", ".rels"))
    if not is_markup or "svg" in type_ or "html" in type_ or package.read(part).startswith(b"PK"):
        return None
    try:
        return package.xml(part)
    except DocpatchError:
        if package.is_body(part):
            raise
        return None  # Other programs' data, and Office's own VML, may be malformed.


def xml_comments(package: Package, part: str) -> list[str]:
    """Read from the bytes, as a Word body's tree lacks those between its blocks."""
    data = package.read(part)
    data = package.current(part) if b"<!--" in data else b""
    found = (own.partition(b"-->")[0] for own in data.split(b"<!--")[1:])
    return [text for own in found if (text := own.decode(errors="replace").strip())]


def place_of(package: Package, part: str) -> str:
    type_ = (package.types.of(part) or "").lower()
    return next((place for word, place in _PLACES.items() if word in type_), "text")


def of_links(package: Package, part: str) -> Iterator[Passage]:
    """The external addresses in a relationships part, as passages of the part that links to them."""
    source = relationships.source_of(part) or ""
    external = {link.id for link in package.relationships(source) if link.external}
    for entry in xml.children(package.xml(part)):
        if entry.get("Id") in external:
            yield Passage(source, "link address", "address", [Slot(entry, "Target", entry.get("Target", ""))])


def of(
    package: Package,
    part: str,
    roots: Iterable[Element],
    *,
    across: bool = False,
    takes_font: Callable[[str], object] = lambda _: False,
) -> Iterator[Passage]:
    """With `across`, all paragraphs are one passage, with a newline after each.

    Fonts' names would be most of the passages, so only those that `takes_font` chooses are given.
    """
    own = place_of(package, part)
    paragraphs: dict[Element, list[Slot]] = {}
    codes: list[list[Slot]] = [[]]
    wordless: set[object] = set()  # Most elements are formatting, and repeat one that was read before.
    for element in chain.from_iterable(root.iter("*") for root in roots):
        if (likeness := (element.tag, *element.items())) in wordless and element.text is None:
            continue
        name, is_office = _described(str(element.tag))
        stored = [
            Passage(part, rule[0] or own, rule[1], [Slot(element, str(attribute), value)])
            for attribute, value in element.items()
            if value
            and (rule := _rule(element, name, is_office, str(attribute), own))
            and (rule[1] != "font" or takes_font(value))
        ]
        yield from stored
        if is_office and name == "fldChar":
            codes.append([])
        elif is_office and name in ("instrText", "delInstrText"):
            codes[-1].append(_leaf(element, element.text or "")[1])
        elif is_office and (name in _CHARACTERS or (name in ("t", "delText") and not len(element))):
            if name != "tab" or not element.attrib:  # A tab stop has a position.
                holder, slot = _leaf(element, _CHARACTERS.get(name) or element.text or "")
                paragraphs.setdefault(holder, []).append(slot._replace(is_fixed=name in _CHARACTERS))
        elif (
            (text := element.text)
            and not text.isspace()
            and (rule := _text_rule(element, name, is_office, own))
        ):
            yield Passage(part, rule[0] or own, rule[1], [Slot(element, None, text)])
        elif not stored and name not in _BY_PARENT:
            wordless.add(likeness)
    yield from (Passage(part, "field code", "code", slots) for slots in codes if slots)
    yield from (Passage(part, own, "prose", slots) for slots in _chained(paragraphs, across=across))


@cache
def _described(tag: str) -> tuple[str, bool]:
    return local_name(tag), is_office_name(tag)


@cache
def _listed(name: str, attribute: str) -> tuple[str, Syntax] | None:
    if attribute[0] == "{" and not is_office_name(attribute):
        return "custom XML", "prose"
    local = local_name(attribute)
    is_id = "relationships}" in attribute
    return None if is_id else _RULES.get(f"{name}@{local}") or _RULES.get(f"@{local}")


def _rule(
    element: Element, name: str, is_office: bool, attribute: str, own: str
) -> tuple[str, Syntax] | None:
    if not is_office:
        return None if is_office_name(attribute) else (_foreign(own), "prose")
    if name in _BY_PARENT:
        parent = local_name(xml.tag_of(xml.parent_of(element)))
        if rule := _RULES.get(f"{parent}/{name}@{local_name(attribute)}"):
            return rule
        if attribute == "val":  # A workbook's font.
            return "font name", "font"
    rule = _listed(name, attribute)
    if rule and name == "dataBinding" and attribute.endswith("xpath"):
        # The elements of a standard store keep their names.
        return None if re.search(STANDARD_NAMESPACE, element.get(W.prefixMappings, "")) else rule
    return rule


def _text_rule(element: Element, name: str, is_office: bool, own: str) -> tuple[str, Syntax] | None:
    if not is_office:
        return _foreign(own), "markup" if (element.text or "").lstrip().startswith("<") else "prose"
    if name == "name":
        return _RULES["trendline/name"]
    if name in ("v", "pt") and (parent := element.getparent()) is not None:
        if local_name(xml.tag_of(parent)) == "c":
            type_ = parent.get("t", "n")
            return ("", "number") if type_ == "n" else ("", "prose") if type_ == "str" else None
        if xml.ancestor(element, "{*}numCache", "{*}numLit", "{*}numDim") is not None:
            return "", "number"
    return _RULES.get(name)


def _foreign(own: str) -> str:
    return own if own != "text" else "custom XML"


def _leaf(element: Element, text: str) -> tuple[Element, Slot]:
    """The paragraph or string that a leaf lies in, and the leaf's slot."""
    marks, holder = 0, element
    for holder in element.iterancestors():
        name = _described(str(holder.tag))[0]
        if name in _HOLDERS:
            break
        marks |= _MARKS.get(name, 0)
        if holder.tag == W.r and len(holder) > 1 and next(holder[0].iterchildren(W.vanish), None) is not None:
            marks |= ASIDE
    return holder, Slot(element, None, text, marks)


def _chained(paragraphs: dict[Element, list[Slot]], *, across: bool) -> Iterator[list[Slot]]:
    """A paragraph whose mark is tracked may run on into the next."""
    flows: dict[Element | None, list[Slot]] = {}
    for paragraph, slots in paragraphs.items():
        key = xml.ancestor(paragraph, W.txbxContent)
        flow = flows.setdefault(key, [])
        flow += slots
        marks = sum({_MARKS[_described(own.tag)[0]] for own in _TRACKED_MARKS(paragraph)})
        if marks or across:
            flow.append(Slot(paragraph, None, "\n", marks, is_fixed=True))
        else:
            yield flows.pop(key)
    yield from flows.values()
