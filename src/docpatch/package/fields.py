"""Parses Word's fields, which nest, cross paragraphs and split their code over runs, and their instructions."""

import re
from collections.abc import Callable, Iterable, Iterator

from docpatch.package.namespaces import W
from docpatch.package.xml import Element

LEAVES = (W.fldChar, W.instrText, W.delInstrText)
"""The children of runs that make up a field in its long form."""

OpenField = tuple[str, bool]
"""A field's instruction so far, and whether its result has begun."""

_TOKEN = (
    r'(\\[^\s"\\])'  # A switch.
    r'|"((?:\\.|[^"\\])*)"?|[“”„]((?:\\.|[^"“”\\])*)["“”]?'  # An argument in straight or curly quotes.
    r'|((?:\\\\|[^\s"\\])+)'  # A bare word.
)
_DIGITS = "0123456789", "０１２３４５６７８９"
_CASES: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "caps": lambda text: re.sub(r"\w[\w'\u2019]*", lambda word: word[0].capitalize(), text),
    "firstcap": lambda text: text[:1].upper() + text[1:],
    "dbchar": lambda text: text.translate(str.maketrans(*_DIGITS)) if text.isdecimal() else text,
    "sbchar": lambda text: text.translate(str.maketrans(*_DIGITS[::-1])) if text.isdecimal() else text,
}


class Field:
    """A marker that lies outside what was read is None. A `w:fldSimple` is its own `begin` and `end`."""

    def __init__(self, begin: Element | None, parent: "Field | None" = None) -> None:
        self.begin = begin
        self.separate: Element | None = None
        self.end: Element | None = None
        self.has_result = False
        """Whether its code has ended."""
        self.parent = parent
        """The field in whose code or result it lies."""
        self.host: Field | None = parent.host if parent and parent.has_result else parent
        """The nearest field in whose code it lies."""
        self.code: list[str] = []
        self.parts: list[Element | Field] = []
        """Its own markers and code, and the fields that it is the host of."""

    @property
    def instruction(self) -> str:
        return "".join(self.code)

    @property
    def name(self) -> str:
        return name_of(self.instruction)

    @property
    def own_leaves(self) -> list[Element]:
        """Its markers and code, without the fields in that."""
        return [part for part in self.parts if not isinstance(part, Field)]

    @property
    def leaves(self) -> list[Element]:
        """All that is not its result: its markers, and its code with any fields in that."""
        found, waiting = [], self.parts[::-1]
        while waiting:
            if isinstance(part := waiting.pop(), Field):
                waiting += reversed(part.parts)
            else:
                found.append(part)
        return found

    @property
    def formats(self) -> list[str]:
        """The word after each `\\*` switch, such as "ROMAN" or "Upper"."""
        return [argument for switch, argument in _arguments(self.instruction) if switch == "\\*"]

    @property
    def is_whole(self) -> bool:
        return self.begin is not None and self.end is not None

    def cased(self, text: str) -> str:
        """The text in the letter case that the switches ask for."""
        return cased(text, self.formats)


class FieldParser:
    """Takes markers and code in document order, as elements or as found in bytes."""

    def __init__(self, open_fields: Iterable[OpenField] = ()) -> None:
        self.fields: list[Field] = []
        """In the order in which they begin."""
        self.open: list[Field] = []
        """Outermost first."""
        self._stray: Field | None = None  # It takes the markers and code of a field whose start is unknown.
        for instruction, has_result in open_fields:
            field = self.add("begin")
            field.code, field.has_result = [instruction], has_result

    @property
    def state(self) -> tuple[OpenField, ...]:
        """What another parser needs to go on from here."""
        return tuple((field.instruction, field.has_result) for field in self.open)

    def read(self, element: Element) -> Field:
        """Take one of `LEAVES` or a `w:fldSimple`. Returns the field that it belongs to."""
        if element.tag == W.fldSimple:
            return self.add_simple(element, element.get(W.instr, ""))
        code = element.text if element.tag == W.instrText else None
        return self.add(element.get(W.fldCharType, ""), code or "", element)

    def add(self, kind: str, code: str = "", leaf: Element | None = None) -> Field:
        """Take a marker ("begin", "separate" or "end"), or else some code."""
        field = self.open[-1] if self.open else self._stray
        if kind == "begin":
            self.open.append(field := self._start(leaf))
            if field.host:
                field.host.parts.append(field)
        elif field is None:
            field = self._stray = self._start(None)
        if leaf is not None:
            field.parts.append(leaf)
        if kind == "separate":
            field.separate, field.has_result = leaf, True
        elif kind == "end":
            field.end = leaf
            if self.open:
                self.open.pop()
            else:
                self._stray = None
        elif not field.has_result:  # Within another's code, a field's result is stored as code too.
            field.code.append(code)
        return field

    def add_simple(self, element: Element, instruction: str) -> Field:
        """Take a field that is one element."""
        field = self._start(element)
        field.end, field.code, field.parts = element, [instruction], [element]
        return field

    def _start(self, begin: Element | None) -> Field:
        self.fields.append(Field(begin, self.open[-1] if self.open else self._stray))
        return self.fields[-1]


def read_fields(elements: Iterable[Element]) -> list[Field]:
    """The fields among `LEAVES` and `w:fldSimple` elements that are given in document order."""
    parser = FieldParser()
    for element in elements:
        parser.read(element)
    return parser.fields


def cased(text: str, formats: Iterable[str]) -> str:
    """The text as the words of `\\*` switches, such as "Lower", change its case or width, one after another."""
    for word in formats:
        text = _CASES.get(word.lower(), str)(text)
    return text


def name_of(instruction: str) -> str:
    """The first word, in capitals."""
    first = re.search(_TOKEN, instruction)
    return (first[4] or "").upper() if first else ""


def arguments(instruction: str) -> dict[str, str]:
    """The argument after each switch, such as "\\l". The field's own has the key ""."""
    found: dict[str, str] = {}
    for switch, argument in _arguments(instruction):
        found[switch] = argument if switch else found.get("") or argument
    return found


def quoted(text: str) -> str:
    """Text as one argument of a field, whatever it holds. Word also ends an argument at a curly quote."""
    return '"' + re.sub(r'["\\\u201c\u201d]', r"\\\g<0>", text) + '"'


def _arguments(instruction: str) -> Iterator[tuple[str, str]]:
    """Each switch after the field's name with its argument, and each other argument with the switch ""."""
    switch = ""
    for own, straight, curly, word in re.findall(_TOKEN, instruction)[1:]:
        if not own:
            yield switch, re.sub(r"\\(.)", r"\1", straight or curly) or word
        elif switch:
            yield switch, ""
        switch = own.lower()
    if switch:
        yield switch, ""
