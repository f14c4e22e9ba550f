"""The words that belong to the file format. They stay when the same word is redacted, or the file would break."""

import re
from functools import cache
from typing import Literal

Syntax = Literal[
    "prose", "label", "format", "number", "markup", "packed",
    "name", "style", "font", "code", "address", "formula", "path", "part",
]  # fmt: skip
"""What kind of string a text is. From "name" on, it cannot hold any character, and its letter case means little."""

NAMES: tuple[Syntax, ...] = ("name", "style", "font", "code", "address", "formula", "path", "part")
MASK = "\0"
STANDARD_NAMESPACE = (
    r"(?:https?://(?:schemas\.(?:openxmlformats\.org|microsoft\.com)|www\.w3\.org|purl\.)|urn:schemas-micro)"
)

_OFFICE_NAMESPACE = re.compile(
    r"openxmlformats\.org/(?!officeDocument/2006/bibliography)|purl\.oclc\.org/ooxml|urn:schemas-microsoft-com:"
    r"|microsoft\.com/office/(?:word|powerpoint|drawing|spreadsheetml|excel|thememl|20\d\d/(?:activeX|extlst|mipLabel))"
    r"|/2003/InkML|/2003/04/emma|microsoft\.com/ink|purl\.org/dc/terms|/XML/1998/|/XMLSchema-instance|customooxmlschemas"
)
_FIELDS = """
    addin addressblock advance ask author autonum autonumlgl autonumout autotext autotextlist barcode bibliography
    bidioutline citation comments compare control createdate database date dde ddeauto displaybarcode docproperty
    docvariable edittime embed eq filename filesize fillin formcheckbox formdropdown formtext gotobutton greetingline
    hyperlink if import include includepicture includetext index info keywords lastsavedby link listnum macrobutton
    mergebarcode mergefield mergerec mergeseq next nextif noteref numchars numpages numwords page pageref print
    printdate private quote rd ref revnum savedate section sectionpages seq set shape skipif styleref subject symbol
    ta tc template time title toa toc useraddress userinitials username xe"""
_STYLES = """
    accent acronym address annotation article authorities balloon bibliography block body book bottom bullet caption
    char cite classic closing code colorful columns comment contemporary continue dark date default definition
    document e-mail effects elegant emphasis endnote envelope figures first followed font footer footnote form grid
    hashtag header heading html hyperlink indent index intense keyboard light line link list macro map medium mention
    message no normal note number of outline page paragraph placeholder plain preformatted professional quote
    reference return revision salutation sample section shading signature simple smart spacing standard strong subject
    subtitle subtle table text theme title toa toc top typewriter unresolved variable web"""
_FONTS = """
    antiqua aptos arial baskerville black bodoni bold book bookman calibri cambria candara century comic condensed
    consolas constantia corbel courier david display face franklin garamond georgia gill gothic helvetica impact italic
    liberation light linotype lucida math medium microsoft miriam mono ms mt narrow neue new noto old open palatino pro
    regular roboto rockwell roman sans schoolbook script segoe serif source style symbol tahoma text times trebuchet ui
    unicode verdana wingdings"""
_PART_WORDS = """
    active app authors bin calc chain changes chart charts chunk colors comment comments connections content core
    custom customizations data definition diagrams doc docm docmetadata document docx drawing drawings effects
    embeddings emf endnotes ex excel extended extensible extensions external fntdata font fonts footer footnotes gif
    glossary handout hdphoto header htm html ids image info ink item jpeg jpg label layout layouts link links macro
    manager master masters media metadata microsoft modern notes numbering object odttf office ole origin override
    people pivot png point power ppt pptx pres presentation printer project props quick rels revision settings
    shared sheet sig sigs slide slides strings style styles svg table tables tablestyles tag tags taskpanes theme
    thumbnail tiff types ui vba view vml wdp web webextension webextensions with wmf word workbook worksheet
    worksheets x xl xls xlsx xml xmlsignatures"""
_SCHEME = r"\b(?i:https?|mailto|file|ftp|tel):"


def _any_of(words: str) -> str:
    return "(?i:" + "|".join(sorted(words.split(), key=len, reverse=True)) + ")"


_OWN_WORDS: dict[Syntax, str] = {
    "label": r"%\d",
    "format": r"""(?P<kept>"[^"]*")|[^"]+""",
    "name": r"^(?:_Toc|_Ref|_Hlk|_GoBack$|_(?:top|blank|self|parent)$|_xlnm\.\w+|#?_x0000_\w+|MSIP_Label_.*)",
    "style": rf"^(?:{_any_of(_STYLES)}|3D|[\d\s(),/-])++$",
    "font": rf"^\+.*|\b{_any_of(_FONTS)}\b",
    "code": rf"^\s*{_any_of(_FIELDS)}\b|\\\*\s*\w+|(?<!\S)\\[A-Za-z]\b|\b_(?:Toc|Ref|Hlk)|{_SCHEME}",
    "address": _SCHEME,
    "formula": r"""(?P<kept>"[^"]*"|'[^']*'|[\w.]++!)|[\w.]++\("""
    r"""|\$?\b[A-Z]{1,3}\$?\d+\b|\$[A-Z\d]+|\b(?:[\d.]+|TRUE|FALSE)\b""",
    "path": rf"""{STANDARD_NAMESPACE}[^"'\s]*|\bxml(?:ns)?\b|\bxsi:\w+|\bns\d+\b|\[\d+\]|\btext\(\)""",
    "part": rf"(?<![^/.])(?:{_any_of(_PART_WORDS)}|[\d_\[\]-]|(?<=[\d_])[A-F]++)++(?![^/.])|\.\w+$",
}


def masked(text: str, syntax: Syntax) -> str:
    """The text with `MASK` in place of each character of the format's own words."""
    if syntax not in _OWN_WORDS:
        return text
    return _pattern(syntax).sub(lambda found: found[0] if found.lastgroup else MASK * len(found[0]), text)


@cache
def is_office_name(name: str) -> bool:
    """Whether Office defines the element or attribute. All that others hold is data."""
    return _OFFICE_NAMESPACE.search(name.rpartition("}")[0]) is not None


@cache
def _pattern(syntax: Syntax) -> re.Pattern[str]:
    return re.compile(_OWN_WORDS[syntax])
