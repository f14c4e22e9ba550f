"""The closed vocabulary in which a step tells the verifier what it does. Elements are those being edited."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.hunks import Hunk

ANY = "*"
OWN_TEXT = "text()"


class Words(Struct, frozen=True):
    """What new content must read as. Without either field, it must hold no text."""

    text: str = ""
    """From the request, with a newline between paragraphs. Empty paragraphs do not count."""
    copy_of: Sequence[Element] = ()
    """Or else the elements whose text and character formatting it repeats."""


class Insertion(Struct, frozen=True):
    parent: Element
    previous: Element | None
    """The child that the new elements follow, or None if they come first."""
    elements: Sequence[Element]
    words: Words


class Removal(Struct, frozen=True):
    element: Element


class Move(Struct, frozen=True):
    parent: Element
    previous: Element | None
    element: Element


class Renaming(Struct, frozen=True):
    """An element gets another tag. Its attributes and all inside it stay."""

    element: Element
    tag: str


class Unwrapping(Struct, frozen=True):
    """The children of `content`, which is `wrapper` or a child of it, take the wrapper's place."""

    wrapper: Element
    content: Element


class Properties(Struct, frozen=True):
    """Only what these paths of qualified names lead to may change. An attribute's name starts with "@"."""

    element: Element
    paths: Sequence[Sequence[str]]


class DeepProperties(Struct, frozen=True):
    """Attributes and elements with these names may change at any depth."""

    element: Element
    names: frozenset[str]


class Substitution(Struct, frozen=True):
    """Replacements in an attribute, or with None in the element's own text. The verifier makes them itself."""

    element: Element
    attribute: str | None
    hunks: Sequence[Hunk]


class AttributeRemoval(Struct, frozen=True):
    """Attributes with these names go, at any depth. The verifier removes them itself."""

    element: Element
    names: Sequence[str]


class Absence(Struct, frozen=True):
    """Some words are nowhere in the written file."""

    hits: Callable[[str], Sequence[tuple[Any, ...]]]
    """The start and end of each match in a text, by the request's options."""
    literal: str
    """The words themselves; empty for a pattern."""
    crosses_paragraphs: bool


class Resolution(Struct, frozen=True):
    """A revision mark is accepted or rejected. The verifier works out for itself what comes of that."""

    mark: Element
    accept: bool
    into: Element | None
    """If a paragraph loses its mark, the paragraph that follows it."""


class Marking(Struct, frozen=True):
    """Runs of a paragraph come to be tracked as inserted, deleted or moved. Nothing else changes.

    The author's own insertion goes instead of being deleted. A move replaces the author's insertion or deletion.
    """

    element: Element
    runs: Sequence[Element]
    tag: str
    author: str


class Regrouping(Struct, frozen=True):
    """Neighbouring clicks of an animation sequence give way to others that hold the same effects."""

    element: Element
    """The sequence's list of clicks."""
    clicks: Sequence[Element]
    named: Collection[Element]
    """The effects that may come, go or change places. No effect changes in itself."""


class Renumbering(Struct, frozen=True):
    """The nodes of a `p:timing` get other ids. Whatever waits for a node still waits for the same one.

    Conditions on nodes that have gone, and empty lists, may go.
    """

    element: Element


class TimingFallback(Struct, frozen=True):
    """An `mc:Fallback` comes to hold the timing beside it, less what PowerPoint 2007 does not know."""

    element: Element


Cell = tuple[str, int, int]
"""A workbook's cell: the sheet's name, then the row and the column, from 1."""
CellValue = str | float | None


class ChartData(Struct, frozen=True):
    """An empty element of a chart comes to hold exactly this data."""

    element: Element
    levels: Sequence[Sequence[CellValue]]
    """Only categories have more than one, the outermost first."""
    number_format: str | None
    """None for text."""
    cells: Collection[Cell] = ()
    """Those that it refers to."""


class ChartText(Struct, frozen=True):
    """A title or label gets this text, with the formatting of its first paragraph and its first run."""

    element: Element
    text: str


class Lender(Struct, frozen=True, eq=False):
    """A paragraph as it is now. Later steps may take formatting from it, even after it has changed."""

    paragraph: Element


class Origin(Struct, frozen=True):
    """The character of a lender whose formatting some text takes."""

    lender: Lender
    offset: int
    is_copy: bool = False
    """If so, each further character has the formatting of the lender's next one."""


class FormatRange(Struct, frozen=True):
    """The run properties that may change in a range of the new text, or that may differ from its `origin`."""

    start: int
    end: int
    names: frozenset[str]
    origin: Origin | None = None


class Splice(Struct, frozen=True):
    """A change to a stretch of paragraphs, read as one text with a newline between them.

    All other characters keep their formatting, and all other markers their place among those characters.
    """

    olds: Sequence[Element]
    news: Sequence[Element]
    author: str | None
    """If set, rejecting this author's revisions must give the same text as before."""
    hunks: Sequence[Hunk] = ()
    formats: Sequence[FormatRange] = ()
    adds: Sequence[str] = ()
    """A name for each marker or wrapper that may be added."""
    drops: Sequence[Element] = ()
    """The markers that may go, or elements that hold them."""
    adds_all: bool = False
    """Whether every one of `adds` must be added."""


class NewPart(Struct, frozen=True):
    part: str
    content: bytes | Element
    content_type: str | None = None
    words: Words = Words()


class CellStyle(NamedTuple):
    like: str
    """The number of a style that the workbook already has."""
    number_format: str | None = None
    """In place of that style's own."""


class WorkbookCells(Struct, frozen=True):
    """A workbook is saved again with these cells changed. All other cells, settings and members stay."""

    part: str
    content: bytes
    chart: Element
    """Where an error is said to be."""
    values: Mapping[Cell, CellValue]
    """None empties a cell."""
    styles: Mapping[Cell, CellStyle]
    owned: Collection[Cell]
    """Those that the chart showed before. Any other that gets a value must have been empty."""
    frozen: Collection[Cell] = ()
    """Those among `values` that lose their formula."""
    formulas: Mapping[Cell, str] = MappingProxyType({})
    """Other cells' formulas that follow the chart's data. Only their references change."""
    new_formulas: Mapping[Cell, str] = MappingProxyType({})
    """Those among `values` that get a formula, whose stored result their value is."""
    tables: Collection[str] = ()
    """The members whose table may change its range and its columns."""
    is_new: bool = False
    """If so, no other cell holds anything."""


class NestedPackage(Struct, frozen=True):
    """A package in a part is saved again, and differs only by the steps that were taken inside it."""

    part: str
    content: bytes


class PartType(Struct, frozen=True):
    part: str
    content_type: str


class PartRemoval(Struct, frozen=True):
    part: str


class NewRelationship(Struct, frozen=True):
    source: str
    id: str
    kind: str
    target: str
    external: bool


class RelationshipRemoval(Struct, frozen=True):
    source: str
    id: str


Rewrite = ChartData | ChartText | DeepProperties | Marking | Renumbering | TimingFallback
"""Claims that cover all of one `element`. The verifier compares it before and after, by the claim's own rule."""
TreeClaim = (
    Insertion
    | Removal
    | Move
    | Renaming
    | Substitution
    | AttributeRemoval
    | Unwrapping
    | Properties
    | Splice
    | Resolution
    | Regrouping
    | Rewrite
)
PackageClaim = (
    NewPart | NestedPackage | WorkbookCells | PartType | PartRemoval | NewRelationship | RelationshipRemoval
)


class Verifier(Protocol):
    def checking(self, claim: TreeClaim) -> AbstractContextManager[None]:
        """Held while the step edits."""

    def follow(self, claim: PackageClaim) -> None: ...

    def expect(self, claim: Absence) -> None: ...

    def remember(self, lender: Lender) -> None: ...

    def inside(self, part: str, package: Package) -> "Verifier":
        """A verifier for the steps on the package that a part is."""
