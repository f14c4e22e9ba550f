"""Reads the text and open fields of a body's blocks straight from their bytes, parsing only unusual ones.

`reader` defines the text. Tests hold the two to the same result, on generated markup and on real files.
"""

import re
from bisect import bisect_left
from weakref import WeakKeyDictionary

from docpatch.package import xml
from docpatch.package.blocks import BlockIndex
from docpatch.package.body import Body
from docpatch.package.fields import FieldParser, OpenField
from docpatch.package.namespaces import URIS, W
from docpatch.word.paragraphs import reader

_UNUSUAL = (
    rb"(?:del|moveFrom|sym|ruby|ptab|noBreakHyphen|txbxContent|cr)(?=[\s/>])"
    rb"|(?:tab|br)\s*>|tab\s(?![^>]*:pos=|\s*/)|br(?![\s/]*>|\s+\w+:type=.page)"
)
_TOKENS = rb"<%s:(t(?:\s[^>]*)?(?<!/)>[^<]*|p(?=[\s/>])|tab\s*/>|br\s*/>|" + _UNUSUAL + b")"
_FOREIGN = (b"AlternateContent", b"oMath", b"Symbol", b"dings", URIS["w"].encode())
_FIELD_TOKENS = (
    rb"""<(?:[\w.-]++:)?(?:fldChar\s[^<>]*?fldCharType\s*=\s*["'](\w+)|instrText(?:\s[^<>]*)?>([^<]+)</)"""
)
# Field markers within these do not count, so a block that may hold one is parsed.
_HIDING_FIELDS = (b"del", b"moveFrom", b"txbxContent", b"Fallback", b"<!", b"<?")
_TABLE = rb"tbl(?<=[<:/]tbl)[\s/>]"
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_PARSED_TOGETHER = 500

_skims: WeakKeyDictionary[BlockIndex, "Skim"] = WeakKeyDictionary()


class Skim:
    """Facts about the body as it was opened."""

    def __init__(self, body: Body) -> None:
        self.texts = _texts(body, body.index)
        """For each block, the text of each of its paragraphs."""
        self._table_counts: dict[int, int] | None = None
        self._marked: list[int] | None = None
        self._states: list[tuple[OpenField, ...]] = [()]

    @classmethod
    def of(cls, body: Body) -> "Skim":
        if body.index not in _skims:
            _skims[body.index] = cls(body)
        return _skims[body.index]

    def table_counts(self, index: BlockIndex) -> dict[int, int]:
        """How many tables each block has that has any, without those in text boxes."""
        if self._table_counts is None:
            self._table_counts = {n: _table_count(index, n) for n in index.numbers_matching(_TABLE)}
        return self._table_counts

    def fields_before(self, body: Body, number: int) -> tuple[OpenField, ...]:
        if self._marked is None:
            marked = body.numbers_matching(b"fldChar") if body.has(b"fldChar") else []
            self._marked = sorted({*marked, *body.numbers_matching(b"instrText")}) if marked else []
        count = bisect_left(self._marked, number)
        for block in self._marked[len(self._states) - 1 : count]:
            self._states.append(_fields_after(self._states[-1], body.index, block))
        return self._states[count]


def _table_count(index: BlockIndex, number: int) -> int:
    """Only a table with no other in it is counted without parsing."""
    data = index.block(number)
    if data.startswith(b"<w:tbl>") and len(re.findall(_TABLE, data)) == 2:
        return 1
    return len(reader.own(index.parse([number])[0], W.tbl))


def _fields_after(
    open_fields: tuple[OpenField, ...], index: BlockIndex, number: int
) -> tuple[OpenField, ...]:
    data = index.block(number)
    if any(word in data for word in _HIDING_FIELDS):
        return reader.fields_after(open_fields, *index.parse([number]))
    parser = FieldParser(open_fields)
    for kind, code in re.findall(_FIELD_TOKENS, data):
        parser.add(kind.decode(), _unescaped(code.decode().replace("\r\n", "\n").replace("\r", "\n")))
    return parser.state


def _texts(body: Body, index: BlockIndex) -> list[list[str]]:
    """`index` is the body's own, or that of a long block's pieces."""
    prefix = next((name for name, uri in body.element.nsmap.items() if uri == URIS["w"]), None)
    if prefix is None or index.has_opaque or list(body.element.nsmap.values()).count(URIS["w"]) > 1:
        texts, unusual = [[""]] * len(index), set(range(len(index)))
    else:
        texts, unusual = _skimmed(index, prefix)
        for word in filter(body.has, _FOREIGN):
            unusual.update(index.numbers_matching(re.escape(word)))
    numbers = []
    for number in sorted(unusual):
        if pieces := index.pieces(number):
            texts[number] = [text for own in _texts(body, pieces) for text in own]
        else:
            numbers.append(number)
    for start in range(0, len(numbers), _PARSED_TOGETHER):
        batch = numbers[start : start + _PARSED_TOGETHER]
        for number, block in zip(batch, index.parse(batch), strict=True):
            texts[number] = _parsed_texts(block)
    for id_ in body.symbol_styles:  # These are read in place, where their styles are known.
        for number in body.numbers_matching(re.escape(id_)):
            texts[number] = _parsed_texts(body.block(number))
    return texts


def _parsed_texts(block: xml.Element) -> list[str]:
    return [reader.text_of(paragraph) for paragraph in reader.paragraphs_in(block)]


def _skimmed(index: BlockIndex, prefix: str) -> tuple[list[list[str]], set[int]]:
    """Every step works on the whole body at once. NUL and SOH, which XML cannot hold, mark its divisions."""
    find = re.compile(_TOKENS % re.escape(prefix.encode())).findall
    data = index.data
    blocks = [
        b"\1<" + b"<".join(find(data, start, end))
        for start, end in zip(index.starts, index.ends, strict=True)
    ]
    marked = re.sub(rb"<p(?=[<\x01]|\Z)", b"\0", b"".join(blocks)).replace(b"\r\n", b" ")
    for usual in (b'<t xml:space="preserve">', b"<t>"):  # This is much quicker than the pattern for all.
        marked = marked.replace(usual, b"")
    marked = re.sub(rb"<t(?:\s[^>]*)?>|<(?=\x01|\Z)", b"", marked)
    marked = re.sub(rb"<br\s*/>", b"\v", re.sub(rb"<tab\s*/>", b"\t", marked))
    lines = marked.decode().split("\1")[1:]
    unusual = {number for number, line in enumerate(lines) if "<" in line}
    spaced = (_unescaped(line).replace("\n", " ").replace("\r", " ") for line in lines)
    return [line.split("\0")[1:] for line in spaced], unusual


def _unescaped(text: str) -> str:
    return re.sub(r"&(#?)(\w+);", _character, text) if "&" in text else text


def _character(reference: re.Match[str]) -> str:
    name = reference[2]
    if not reference[1]:
        return _ENTITIES.get(name, "")
    return chr(int(name[1:], 16) if name[0] == "x" else int(name))
