"""A paragraph as atoms: characters and things, each with its formatting and with what lies around it.

Marked text prints atoms, and both marked and plain requests are turned into atoms before they are written.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec.structs import replace

from docpatch.package import relationships, xml
from docpatch.package.xml import Element
from docpatch.protocol.claims import FormatRange, Lender
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.paragraph import Paragraph
from docpatch.text.stream import Piece

Kind = Literal[
    "formatting", "link", "control", "comment", "footnote", "endnote", "picture", "field", "equation", "break",
    "ruby", "object", "bookmark",
]  # fmt: skip
NOTES = ("footnote", "endnote")
WRAPPERS = ("link", "control")
RANGES = ("comment", "bookmark")
"""Their two ends stand among the text. Word cannot track their coming or going."""

_PREFIXES = {
    "link": "a", "control": "cc", "comment": "c", "footnote": "fn", "endnote": "en", "picture": "img",
    "field": "f", "equation": "eq", "break": "br", "ruby": "ruby", "object": "x",
}  # fmt: skip
_FORMAT_PREFIXES = {
    "hidden": "hidden", "superscript": "sup", "subscript": "sub", "bold": "b", "italic": "i", "underline": "u",
}  # fmt: skip
SPECIAL = frozenset(("hidden", "superscript", "subscript", "position", "symbol"))
"""Formatting that new words never inherit."""
_EMPHASIS = {*_FORMAT_PREFIXES, *SPECIAL, "strike", "color", "highlight", "all_caps", "small_caps"}
_SEEN_ON_A_SPACE = ("hidden", "underline", "strike", "highlight")


class Formatting:
    """What a reader sees of some runs' properties. In one paragraph, equal ones are the same object."""

    def __init__(self, paragraph: Paragraph, values: Mapping[str, Hashable], source: Piece | None) -> None:
        self.paragraph = paragraph
        self.values = values
        self.source = source
        """Text that has it."""
        self.is_derived = False
        """Whether no text has it: it is that of `source`, less a link's and anything `SPECIAL`."""
        self.lender: Lender | None = None
        """Set by `Reading.lend_formatting`."""

    @property
    def is_special(self) -> bool:
        return not SPECIAL.isdisjoint(self.values)

    def emphasis_over(self, other: "Formatting") -> set[str]:
        names = (name for name in _EMPHASIS if self.values.get(name) != other.values.get(name))
        return set(names)


class Mark:
    """What one numbered tag stands for."""

    def __init__(
        self, kind: Kind, paragraph: Paragraph, first: Element | None = None, last: Element | None = None
    ) -> None:
        self.kind = kind
        self.paragraph = paragraph
        self.first = first
        """With `last`, where its markup starts and ends. An end in another paragraph is None."""
        self.last = first if last is None else last
        self.name = ""
        self.shows = ""
        """A link's address, an equation's LaTeX or a field's code."""
        self.tooltip: str | None = None
        self.formatting: Formatting | None = None
        """That of the untagged text in it."""
        self.link: Mark | None = None
        """For formatting, the link that it lies in."""
        self.like = -1
        """For formatting, the offset of a character that has it."""
        self.is_fixed = False
        """It reaches into other paragraphs, so it can neither move nor go."""
        self.is_new = False
        """A request made it, and `first` is not in the document yet."""
        self.copy: list[Element] = []
        """The markup that takes its place when it moves and cannot itself be carried."""
        self.move = ""
        """For a range that moves under tracking, the name of the move by which rejecting takes it back."""


class Atom(NamedTuple):
    text: str
    """One character, or all that a thing shows."""
    formatting: Formatting
    around: tuple[Mark, ...] = ()
    """Links, controls and comments, outermost first."""
    thing: Mark | None = None
    start: int = -1
    """Its offset in the paragraph as it stands, or -1 for new text."""
    like: int = -1
    """For new text, the offset of the character to follow if not `formatting.source`."""

    @property
    def content(self) -> tuple[object, ...]:
        return self[:4]


class Bound(NamedTuple):
    """Where a link, control or comment opens or closes."""

    mark: Mark
    is_opening: bool
    start: int = -1
    text: str = ""


Item = Atom | Bound


class Change(NamedTuple):
    """Neighbouring items that give way to others."""

    start: int
    old: list[Item]
    new: list[Item]
    previous: Item | None
    """The item that the new ones follow: the last of `old`, or else the one before."""

    @property
    def end(self) -> int:
        return self.start + sum(len(item.text) for item in self.old)


class Plan(NamedTuple):
    changes: list[Change]
    hunks: list[Hunk]
    formats: list[FormatRange]
    """Where new text takes its formatting from, if it is not just like one character of this paragraph."""
    wanted: set[Mark]
    """All that the operation keeps, here or in another paragraph."""


class Markup(ABC):
    """One paragraph's marks in its format's markup."""

    wraps_links: bool
    """Whether a link is markup around runs, rather than a property of each."""
    never_taken: frozenset[str]
    """The run properties that text may not share with the text whose formatting it takes."""
    not_derived: frozenset[str]
    """Those that a derived formatting may lack."""

    def __init__(self, paragraph: Paragraph) -> None:
        self.paragraph = paragraph

    @abstractmethod
    def read(self) -> Iterator[Piece | Bound | tuple[Mark, int, str]]:
        """Text, bounds, and each thing with its offset and the text that it shows."""

    def with_bookmarks(self, items: list[Item]) -> list[Item]:
        """The items, with the bounds of the paragraph's bookmarks among them. A bookmark has no tag."""
        return items

    @abstractmethod
    def values(self, piece: Piece) -> dict[str, Hashable]:
        """The formatting that a reader sees, under the names of `format_text` where it has them."""

    @abstractmethod
    def new_thing(
        self, edit: Edit, kind: Kind, content: str, was: Element | None
    ) -> tuple[Element, Paragraph | None]:
        """An equation from LaTeX, set like the one that it `was`; or a note's mark, with the note's empty paragraph."""

    @abstractmethod
    def lend(self, edit: Edit, mark: Mark) -> None:
        """Copy a mark's markup for another paragraph, before this one is written."""

    def withdraw(self, edit: Edit, mark: Mark) -> bool:
        """Take out what is left of a mark that another operation has taken. False if it is still in use."""
        return mark.first is None or edit.package.part_of(mark.first) is None

    @abstractmethod
    def write(self, edit: Edit, plan: Plan) -> None: ...

    @abstractmethod
    def reformat(self, edit: Edit, start: int, end: int, like: Atom) -> None:
        """Give text that stays the formatting of an atom. Call it within a `format` step."""


class Reading:
    """A paragraph's atoms, and its marks by their tags' names, which count from `first_number`."""

    def __init__(self, markup: Markup, first_number: int = 1) -> None:
        self.markup, self.paragraph = markup, markup.paragraph
        found = list(markup.read())
        formats = self._formats([piece for piece in found if type(piece) is Piece])
        stretches = list(_with_surroundings(found))
        self.base = self._bases([(own, around) for own, around in stretches if type(own) is Piece], formats)
        """The formatting of untagged text."""
        self.items: list[Item] = []
        for index, (own, around) in enumerate(stretches):
            if isinstance(own, Bound):
                self.items.append(own)
            elif isinstance(own, Piece):
                formatting = formats[own.start]
                if own.text.isspace():
                    beside = (stretches[n][0] for n in (index - 1, index + 1) if 0 <= n < len(stretches))
                    sides = [formats[side.start] for side in beside if type(side) is Piece]
                    formatting = _of_space(formatting, sides, self.base_in(around))
                self.items += [
                    Atom(c, formatting, around, None, own.start + n) for n, c in enumerate(own.text)
                ]
            else:
                self.items.append(Atom(own[2], self.base_in(around), around, own[0], own[1]))
        self.atoms = [item for item in self.items if type(item) is Atom]
        self.things = {atom.thing: atom for atom in self.atoms if atom.thing}
        self.is_outdated = False
        """Whether the patch has changed what its tags' names mean since they were read."""
        self.marks: dict[str, Mark] = {}
        self.tags = self._tags(first_number)
        """For each atom, the marks whose paired tags lie around it."""

    def lend_formatting(self, edit: Edit) -> None:
        """Keep each formatting as it is now, whatever then becomes of the runs that have it."""
        lender = edit.steps.lender(self.paragraph.element)
        of_marks = (mark.formatting for mark in self.marks.values() if mark.formatting)
        for own in {self.base, *of_marks, *(atom.formatting for atom in self.atoms)}:
            own.lender = lender
            own.source = own.source and replace(own.source, run=xml.clone(own.source.run))

    def base_in(self, around: Sequence[Mark]) -> Formatting:
        return next((mark.formatting for mark in reversed(around) if mark.formatting), self.base)

    def _formats(self, pieces: list[Piece]) -> dict[int, Formatting]:
        """By each piece's offset. A font counts only where it is not the usual one for its script."""
        values = [self.markup.values(piece) for piece in pieces]
        for name in ("font", "east_asian_font", "complex_font"):
            lengths: Counter[Hashable] = Counter()
            for piece, own in zip(pieces, values, strict=True):
                lengths[own.get(name)] += len(piece.text.strip()) * (name in own)
            usual = max(lengths, key=lengths.__getitem__, default=None)
            values = [{k: v for k, v in own.items() if (k, v) != (name, usual)} for own in values]
        known: dict[frozenset[tuple[str, Hashable]], Formatting] = {}
        for piece, own in sorted(
            zip(pieces, values, strict=True), key=lambda pair: -len(pair[0].text.strip())
        ):
            known.setdefault(frozenset(own.items()), Formatting(self.paragraph, own, piece))
        return {piece.start: known[frozenset(own.items())] for piece, own in zip(pieces, values, strict=True)}

    def _bases(
        self, pieces: list[tuple[Piece, tuple[Mark, ...]]], formats: dict[int, Formatting]
    ) -> Formatting:
        """Gives each link and control the formatting of its untagged text. Returns the paragraph's."""
        lengths: dict[Mark | None, Counter[Formatting]] = {None: Counter()}
        for piece, around in pieces:
            holder = next((mark for mark in reversed(around) if mark.kind in WRAPPERS), None)
            lengths.setdefault(holder, Counter())[formats[piece.start]] += sum(map(str.isalnum, piece.text))
        for holder, own in lengths.items():
            if holder is not None:
                holder.formatting = _plainest(own) or next(iter(own))
        if base := _plainest(lengths[None]):
            return base
        source = max((piece for piece, _ in pieces), key=lambda piece: len(piece.text), default=None)
        values = {} if source is None else formats[source.start].values
        base = Formatting(self.paragraph, {k: v for k, v in values.items() if k not in SPECIAL}, source)
        base.is_derived = True
        return base

    def _tags(self, number: int) -> list[tuple[Mark, ...]]:
        tags: list[tuple[Mark, ...]] = []
        for (formatting, around), group in groupby(self.atoms, lambda atom: atom[1:3]):
            atoms, base, own = list(group), self.base_in(around), around
            prefix = ""
            if formatting is not base:
                span = Mark("formatting", self.paragraph)
                span.formatting, span.link, own = formatting, link_of(atoms[0]), (*around, span)
                span.like = next((atom.start for atom in atoms if atom.text.strip()), -1)
                added = (
                    p for n, p in _FORMAT_PREFIXES.items() if n in formatting.values and n not in base.values
                )
                prefix = next(added, "s")
            for mark in (*own, *(atom.thing for atom in atoms if atom.thing)):
                if not mark.name:
                    mark.name = f"{_PREFIXES.get(mark.kind, prefix)}{number + len(self.marks)}"
                    self.marks[mark.name] = mark
            tags += [own] * len(atoms)
        return tags


class Claim(NamedTuple):
    """A mark with the words by which it is known wherever they turn up. All are case-folded."""

    name: str
    kind: Kind
    element: Element | None
    words: tuple[str, ...]
    """Those that it lies around. A note or an equation has none."""
    sentence: tuple[str, ...]
    """Those of its sentence; for a note, up to the note."""


class Loan:
    """A mark that an operation takes from a paragraph which it does not write."""

    def __init__(self, reading: Reading, mark: Mark, bookmarks: Sequence[Mark]) -> None:
        self.reading, self.mark = reading, mark
        self.bookmarks = bookmarks
        """Those around nothing but this thing."""
        self.relationships = [
            (node, name, relationship)
            for own in mark.copy
            for node, name in relationships.ids_in(own)
            if (
                relationship := reading.paragraph.package.relationship(reading.paragraph.part, node.get(name))
            )
        ]
        self.taker: Paragraph | None = None


def marks_of(items: Iterable[Item]) -> list[Mark]:
    """The things and bounded marks among items, in order."""
    found = (item.mark if isinstance(item, Bound) else item.thing for item in items)
    return list(dict.fromkeys(filter(None, found)))


def link_of(atom: Atom) -> Mark | None:
    return next((mark for mark in atom.around if mark.kind == "link"), None)


def visible_fonts(values: dict[str, Hashable], text: str) -> dict[str, Hashable]:
    """Without the font of a script that the text has no letter of, and without black, which is the default."""
    has_others = any(c.isalnum() and not "\u2e80" <= c <= "\uffef" for c in text)
    unseen = {("color", "000000"), *([] if has_others else [("font", values.get("font"))])}
    return {name: value for name, value in values.items() if (name, value) not in unseen}


def _with_surroundings(
    found: Iterable[Piece | Bound | tuple[Mark, int, str]],
) -> Iterator[tuple[Piece | Bound | tuple[Mark, int, str], tuple[Mark, ...]]]:
    around: tuple[Mark, ...] = ()
    for own in found:
        if isinstance(own, Bound):
            around = (*around, own.mark) if own.is_opening else tuple(m for m in around if m is not own.mark)
        yield own, around


def _plainest(lengths: Counter[Formatting]) -> Formatting | None:
    """The commonest formatting, unless that only adds emphasis to another which some words have."""
    usual = [own for own, _ in lengths.most_common() if not own.is_special]
    is_mixed = sum(map(bool, lengths.values())) > 1
    for own in usual:
        items = set(own.values.items())
        if not any(
            (lengths[other] or is_mixed) and set(other.values.items()) < items and own.emphasis_over(other)
            for other in usual
        ):
            return own
    return None


def _of_space(own: Formatting, sides: list[Formatting], base: Formatting) -> Formatting:
    """A space shows little of its formatting, so it goes with its surroundings where it can."""
    wanted = sides[0] if len(sides) == 2 and sides[0] is sides[1] else base
    return wanted if all(own.values.get(n) == wanted.values.get(n) for n in _SEEN_ON_A_SPACE) else own
