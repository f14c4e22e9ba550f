"""The interface that Word and PowerPoint each implement for the code that they share."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Concatenate, Generic, NamedTuple, ParamSpec, Self, TypeVar

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol import addresses
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Model, Node
from docpatch.protocol.operation import Operation
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.stream import Enclosure

if TYPE_CHECKING:
    from docpatch.text.catalogue import Catalogue
    from docpatch.text.field_request import FieldRequest
    from docpatch.text.links import Destination
    from docpatch.text.list_request import ListRequest
    from docpatch.text.marks import Claim, Loan, Markup

M = TypeVar("M", bound=Model)
Scope = ParamSpec("Scope")


class NodeKind(Generic[M, Scope]):
    """How a format lists and reads the nodes of a kind that has its own module, such as charts."""

    def __init__(
        self,
        nodes: Callable[Concatenate[M, Scope], list[Node]],
        text: Callable[[M, Node], str],
        identity: Callable[[M, Node], object],
        spans: Callable[[M, Node], list[Span]] = lambda model, node: [],
    ) -> None:
        self.nodes = nodes
        self.text = text
        self.identity = identity
        """What tells the node from others with the same text."""
        self.spans = spans


class ReplacedWords(msgspec.Struct, frozen=True):
    """What `replace_text` looked for without a target."""

    needle: Needle
    is_sweeping: bool
    """Whether it was meant for more than one match."""


class Typed(NamedTuple):
    """A change to some text that a request gave as plain text."""

    position: int
    """See `Edit.position`."""
    target: Node | None
    paragraph: Node
    old: str
    hunks: Sequence[Hunk]
    states_formatting: bool


class Departure(NamedTuple):
    """A link, note, comment, equation or emphasis whose words an operation has taken from their paragraph."""

    position: int
    target: Node | None
    paragraph: Node
    claim: "Claim"
    is_plain: bool = True
    """False if the request was marked text."""


class FormatModel(Model):
    """`word/format.py` and `slides/format.py` implement this, importing each subject when first needed."""

    @cached_property
    def latest_inserts(self) -> dict[tuple[str, Element, bool], Paragraph]:
        """The last paragraph that the patch put on each side of each anchor, so that new ones keep patch order."""
        return {}

    @cached_property
    def replaced_words(self) -> list[ReplacedWords]:
        """Those of the patch so far. The receipt says where they remain."""
        return []

    @cached_property
    def typed(self) -> list[Typed]:
        """With `departures` and `retagged`, it shows words that went from one operation to another."""
        return []

    @cached_property
    def departures(self) -> list[Departure]:
        return []

    @cached_property
    def retagged(self) -> dict[tuple[str, tuple[str, ...]], tuple[int, Node | None, Node]]:
        """By a tag's name and the new words that it was put on: the operation's position, target and paragraph."""
        return {}

    @cached_property
    def loans(self) -> "dict[tuple[str, str], Loan]":
        """What the patch's tags with an `of` stand for, by that address and the tag's name."""
        return {}

    @cached_property
    def borrowed_markup(self) -> set[Element | None]:
        """The first element of each of those marks."""
        return set()

    @cached_property
    def chart_texts(self) -> dict[Node, tuple[bytes, str]]:
        """The text of each chart that was read, after a digest of the markup that it was read from."""
        return {}

    @cached_property
    def base(self) -> Self:
        """The document as it was opened."""
        return type(self)(self.package.as_opened())

    def in_base(self, node: Node) -> Node | None:
        """The same node of `base`, or None for one that the patch made."""
        members = [own for own in map(self.in_base, node.members) if own]
        if (place := self.package.places.get(node.element)) is None:
            return None
        return node._replace(element=self.base.package.element_at(place), members=tuple(members))

    def resolve(self, address: str) -> Node:
        """The one node at an address, whose checks must fit."""
        return addresses.resolve(self, address).node

    # Reading

    @abstractmethod
    def spans(self, node: Node) -> list[Span]:
        """The node's editable text, a span for each paragraph."""

    @abstractmethod
    def paragraphs_for(self, needle: Needle) -> Iterable[Paragraph]:
        """In reading order, at least those paragraphs with a match that an edit without a target covers."""

    @abstractmethod
    def texts_aside(self, needle: Needle) -> Iterable[tuple[Node, str]]:
        """Likewise the text that is changed only when targeted: comments, charts, layouts and masters."""

    def grounds(self, node: Node) -> Sequence[tuple[float, float, float, float]]:
        """Samples of the colour behind a chart or picture; none where that is the theme's background."""
        return ()

    @abstractmethod
    def data_labels(self, node: Node) -> list[str]:
        """The categories and series names of a whole chart; nothing for any other node."""

    @abstractmethod
    def reword_data(self, edit: Edit, node: Node, reworded: Callable[[str], str]) -> None:
        """Change each of the `data_labels`, in the chart and its workbook."""

    def holder(self, paragraph: Paragraph) -> Node:
        """The node by which search results and receipts name a paragraph."""
        return paragraph.node

    @abstractmethod
    def counts(self) -> dict[str, int]:
        """How many there are of each thing that the fingerprint view lists."""

    @cached_property
    def catalogue(self) -> "Catalogue":
        return self._catalogue()

    @abstractmethod
    def _catalogue(self) -> "Catalogue": ...

    @abstractmethod
    def markup(self, paragraph: Paragraph) -> "Markup":
        """What reads and rewrites a paragraph's links, notes and other marks."""

    # Paragraphs

    @abstractmethod
    def writable_spans(self, edit: Edit, node: Node) -> list[Span]:
        """As `spans`, but at least one: a node that could hold text is given a paragraph, or refused."""

    @abstractmethod
    def add_paragraph(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, style: str | None
    ) -> Paragraph:
        """An empty paragraph beside `anchor`, or after the one that was added there before."""

    def insert_markdown(self, edit: Edit, anchor: Node, markdown: str, *, after: bool) -> Node:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", '"markdown" is for Word. On a slide, give "text" or "marked".'
        )

    def add_item(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, level: int
    ) -> Paragraph:
        """Likewise, formatted as the others at a level of the anchor's list."""
        return self.add_paragraph(edit, anchor, previous, after=after, style=None)

    @abstractmethod
    def delete_paragraphs(self, edit: Edit, target: Node) -> None: ...

    @abstractmethod
    def move_paragraphs(self, edit: Edit, target: Node, place: Node, *, after: bool) -> Node:
        """Returns the paragraphs at their new place."""

    @abstractmethod
    def paragraphs_to_merge(self, edit: Edit, target: Node) -> Sequence[Paragraph]:
        """Those of a range, or a single one and the next."""

    @abstractmethod
    def set_list(self, edit: Edit, paragraphs: Sequence[Paragraph], wanted: "ListRequest") -> None: ...

    @abstractmethod
    def replace_font(self, edit: Edit, target: Node | None, old: str, new: str) -> set[str]:
        """Give the font `new` to text that shows in `old`. Returns the fonts that were there."""

    # Links and fields

    @abstractmethod
    def link(self, edit: Edit, span: Span, destination: "Destination") -> None: ...

    @abstractmethod
    def unlink(self, edit: Edit, span: Span) -> None: ...

    @abstractmethod
    def link_object(self, edit: Edit, node: Node, destination: "Destination | None") -> bool:
        """Set or remove the link of a whole shape or picture. Returns whether it had one."""

    @abstractmethod
    def insert_field(self, edit: Edit, span: Span, wanted: "FieldRequest") -> Span:
        """Returns the field's result."""

    @abstractmethod
    def remove_fields(self, edit: Edit, spans: Sequence[Span], *, keep_text: bool) -> bool:
        """Returns whether there were any."""

    def switch_field_case(self, edit: Edit, result: Span, field: Enclosure, wanted: Sequence[str]) -> bool:
        """Have a field show one of these spellings of its result from now on. Returns whether it can."""
        return False

    def show_properties(self, edit: Edit, changed: list[Element]) -> None:
        """Update the places where the document shows these properties of its own."""

    # Called by the engine

    def tracks_by_default(self) -> bool:
        return False

    @abstractmethod
    def settle(self, edit: Edit, operation: Operation) -> None:
        """After an operation: honour protection, and update stored copies of what it changed."""

    @abstractmethod
    def finish(self, edit: Edit) -> None:
        """After the last operation."""


def format_model(edit: Edit) -> FormatModel:
    assert isinstance(edit.model, FormatModel)
    return edit.model
