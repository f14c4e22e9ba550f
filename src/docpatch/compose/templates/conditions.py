"""Works out Word's IF fields, by which a mail merge chooses between two texts."""

import operator
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from docpatch.package import fields, xml
from docpatch.package.fields import Field
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.tables import figures
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.node_text import inline_holder

_SPACES = {W.tab: "\t", W.br: "\v"}
_CONTENT = (W.fldSimple, W.drawing, W.pict, W.object, W.sym, W.footnoteReference, W.endnoteReference)
_READ = (*fields.LEAVES, W.t, *_SPACES, *_CONTENT)
_NESTED = "\x00"  # Stands for a field in the code, so that no value is ever read as code.
_ARGUMENT = r'(?:["“”„]([^"“”]*)["“”]|([^\s"“”„=<>\\]++))'
_CONDITION = re.compile(
    rf"\s*IF\s*{_ARGUMENT}\s*(<>|<=|>=|=|<|>)\s*{_ARGUMENT}\s*{_ARGUMENT}(?:\s*{_ARGUMENT})?\s*(?:\\\*.*)?",
    re.IGNORECASE | re.DOTALL,
)
_DEEPEST = 20  # As in Word.
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Piece(NamedTuple):
    text: str
    formatting: Element | None
    """The `w:rPr` of the code that it came from."""


class _Nested(NamedTuple):
    field: Field
    formatting: Element | None


class Condition:
    """An IF field whose code lies in one paragraph."""

    def __init__(self, field: Field, code: list[Piece | _Nested], match: re.Match[str]) -> None:
        self.field = field
        self._comparison = match[3]
        spans = (match.span(n if match[n] is not None else n + 1) for n in (1, 4, 6, 8))
        self._left, self._right, self._if_true, self._if_false = (code[start:end] for start, end in spans)

    @property
    def nested(self) -> Iterator[Field]:
        every = (*self._left, *self._right, *self._if_true, *self._if_false)
        return (each.field for each in every if isinstance(each, _Nested))

    def result(self, merged: Callable[[Field], str]) -> list[Piece]:
        """The text that it chooses. `merged` gives the text of a merge field."""

        def pieces(code: list[Piece | _Nested]) -> Iterator[Piece]:
            for each in code:
                if isinstance(each, Piece):
                    yield each
                elif inner := read(each.field):
                    yield from inner.result(merged)
                else:
                    yield Piece(merged(each.field), each.formatting)

        left, right = ("".join(piece.text for piece in pieces(side)) for side in (self._left, self._right))
        chosen = list(pieces(self._if_true if self._holds(left, right) else self._if_false))
        text = "".join(piece.text for piece in chosen)
        cased = self.field.cased(text)
        return chosen if cased == text else [Piece(cased, chosen[0].formatting)]

    def _holds(self, left: str, right: str) -> bool:
        """Two numbers are compared as such. In text, the right side may have the wildcards ? and *."""
        first, second = figures.numbers([left, right])
        if self._comparison in _ORDER:
            compare = _ORDER[self._comparison]
            return bool(compare(left, right) if first is None or second is None else compare(first, second))
        is_equal = (
            fnmatchcase(left, right.replace("[", "[[]")) if None in (first, second) else first == second
        )
        return is_equal == (self._comparison == "=")


def outermost(field: Field) -> Field:
    """The field that shows on the page: this one, or the one in whose code it lies."""
    while field.host is not None:
        field = field.host
    return field


def is_workable(field: Field, depth: int = 1) -> bool:
    """Whether it is a condition that holds only text, merge fields and other such conditions."""
    condition = read(field) if depth <= _DEEPEST else None
    return bool(
        condition and all(f.name == "MERGEFIELD" or is_workable(f, depth + 1) for f in condition.nested)
    )


def read(field: Field) -> Condition | None:
    """None for another kind of field, and for a condition that spans paragraphs or holds more than text."""
    if field.name != "IF" or field.begin is None or field.end is None or field.begin.tag == W.fldSimple:
        return None
    paragraph = inline_holder(field.begin)
    if paragraph is None or inline_holder(field.end) is not paragraph:
        return None
    leaves = reader.own(paragraph, *_READ)
    nested = {
        f.begin: f for f in fields.read_fields(e for e in leaves if e.tag in (*fields.LEAVES, W.fldSimple))
    }
    code: list[Piece | _Nested] = []
    at, stop = (
        leaves.index(field.begin) + 1,
        leaves.index(field.end if field.separate is None else field.separate),
    )
    while at < stop:
        leaf = leaves[at]
        if (inner := nested.get(leaf)) and inner.end is not None:
            last = reader.own(leaf, *_READ)[-1] if leaf.tag == W.fldSimple else inner.end
            own = leaves[at : (at := leaves.index(last, at)) + 1]
            code.append(_Nested(inner, _formatting(next((e for e in own if e.text), leaf))))
        elif leaf.tag in _CONTENT:
            return None
        elif xml.ancestor(leaf, *reader.REMOVED) is None:
            code += [
                Piece(letter, _formatting(leaf))
                for letter in _SPACES.get(xml.tag_of(leaf)) or leaf.text or ""
            ]
        at += 1
    match = _CONDITION.fullmatch("".join(each.text if isinstance(each, Piece) else _NESTED for each in code))
    return match and Condition(field, code, match)


def _formatting(leaf: Element) -> Element | None:
    return xml.parent_of(leaf).find(W.rPr)
