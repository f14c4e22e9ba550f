"""Gives paragraphs the text that a request has marked up."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol import tags
from docpatch.protocol.edit import Edit
from docpatch.protocol.tags import Part, Tag, invalid
from docpatch.text import atom_writer, loans, marked_text, moved_words
from docpatch.text.content import RunFormat
from docpatch.text.field_request import FieldRequest
from docpatch.text.links import Destination, safe
from docpatch.text.marks import WRAPPERS, Atom, Formatting, Kind, Loan, Mark, Reading, link_of
from docpatch.text.model import format_model
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.splice_plan import InFieldError
from docpatch.text.stream import Enclosure
from docpatch.text.words import similarity

_NEW_THINGS: dict[str, Kind] = {"fn": "footnote", "en": "endnote", "eq": "equation"}
_FROM_ELSEWHERE = 'A tag from the paragraph of another operation names it: <fn1 of="ADDRESS"/>.'
_SHOWS = ("text", "number", "page")


class Written(NamedTuple):
    span: Span
    breaks: list[int]
    """The offsets at which the span's further lines start."""


def write(edit: Edit, requests: Sequence[tuple[Span, Sequence[Sequence[Part]]]]) -> list[Written]:
    """Give each span, of as many paragraphs, its lines of marked text. Tags may move from one to another."""
    readings = _as_read(edit, [span.paragraph for span, _ in requests])
    emptied = {reading for reading, (_, lines) in zip(readings, requests, strict=True) if not any(lines)}
    builders = [
        _Builder(edit, readings, emptied, reading, *request)
        for reading, request in zip(readings, requests, strict=True)
    ]
    named = [atom.thing for builder in builders for atom in builder.atoms if atom.thing]
    if len(moved := set(named)) < len(named):
        twice = next(thing for thing in named if named.count(thing) > 1)
        raise invalid(f"<{twice.name}> stands twice, but there is only one {twice.kind}. {_FROM_ELSEWHERE}")
    wholes = [builder.whole(moved) for builder in builders]
    _require_one_place(wholes)
    for reading, atoms in zip(readings, wholes, strict=True):
        moved_words.note_changes(edit, reading, atoms, is_plain=False)
    atom_writer.write(edit, readings, wholes)
    return [builder.finish() for builder in builders]


def _as_read(edit: Edit, paragraphs: Sequence[Paragraph]) -> list[Reading]:
    """Tags have the names that a read gave them, whatever earlier operations did to other paragraphs."""
    model = format_model(edit)
    if not edit.steps.log:
        return marked_text.readings(model, paragraphs)
    found = []
    for paragraph in paragraphs:
        place = edit.package.places.get(paragraph.element)
        is_counted_alone = model.format == "word" and not model.versions.get(paragraph.element)
        if place is None or is_counted_alone:
            found.append(Reading(model.markup(paragraph)))
            continue
        twin = type(paragraph)(model.base, paragraph.part, model.base.package.element_at(place))
        names = list(marked_text.readings(model.base, [twin])[0].marks)
        reading = Reading(
            model.markup(paragraph), int(names[0].lstrip("abcdefghijklmnopqrstuvwxyz")) if names else 1
        )
        reading.is_outdated = list(reading.marks) != names
        found.append(reading)
    return found


def _require_one_place(paragraphs: Sequence[Sequence[Atom]]) -> None:
    """A control is in one piece, and a comment in one paragraph."""
    seen: dict[Mark, tuple[int, int]] = {}
    for number, atoms in enumerate(paragraphs):
        for index, atom in enumerate(atoms):
            for mark in (own for own in atom.around if own.kind != "link"):
                last = seen.get(mark, (number, index - 1))
                if last[0] != number or (mark.kind == "control" and last[1] != index - 1):
                    raise invalid(f"<{mark.name}> stands twice, but there is only one {mark.kind}.")
                seen[mark] = (number, index)


class _Builder:
    """Turns the marked text for one span into atoms, and afterwards makes what its plain tags ask for."""

    def __init__(
        self,
        edit: Edit,
        readings: Sequence[Reading],
        emptied: set[Reading],
        reading: Reading,
        span: Span,
        lines: Sequence[Sequence[Part]],
    ) -> None:
        self._edit, self._readings, self._reading, self._span = edit, readings, reading, span
        self._text = " ".join(part.text for line in lines for part in line)
        self._inside = marked_text.within(reading, span)
        self._emptied = emptied
        self._meanings: dict[Tag, Mark] = {}
        self._loans: dict[Mark, Loan] = {}
        self._nearby = {
            tag: part.text or line[max(index - 1, 0)].text.rstrip(". ").rpartition(". ")[2]
            for line in lines
            for index, part in enumerate(line)
            for tag in (*part.around, part.tag)
            if tag and tag.number
        }
        """For each numbered tag, its words or the sentence before it."""
        self._length = 0
        self._ranges: dict[Tag, list[int]] = {}
        self._notes: list[tuple[Paragraph, str]] = []
        self._breaks: list[int] = []
        self.atoms: list[Atom] = []
        self._context = self._context_of(
            {tag.name for line in lines for part in line for tag in part.around if not tag.of}
        )
        for number, line in enumerate(lines):
            self._breaks += [span.start + self._length] if number else []
            for part in line:
                self._add(part)

    def whole(self, moved: set[Mark]) -> list[Atom]:
        """With the atoms outside the span, but for things that tags have taken from there."""
        old, inside = self._reading.atoms, self._inside
        lent = format_model(self._edit).borrowed_markup
        moved = moved | {thing for thing in self._reading.things if thing.first in lent}
        before, after = (
            [a for a in own if a.thing not in moved] for own in (old[: inside.start], old[inside.stop :])
        )
        return [*before, *self.atoms, *after]

    def finish(self) -> Written:
        edit, paragraph, model = self._edit, self._span.paragraph, format_model(self._edit)
        for note, marked in self._notes:
            lines = tags.lines(marked)
            with edit.steps.supporting():
                (written,) = write(edit, [(Span(note, len(note.text), len(note.text)), lines)])
                for offset in reversed(written.breaks):
                    note.split(edit, offset)
        breaks, after = self._breaks, len(paragraph.text) - self._span.start - self._length
        ranges = {
            tag: Span(paragraph, self._span.start + own[0], self._span.start + own[1])
            for tag, own in self._ranges.items()
        }
        for tag, span in ranges.items():
            if tag.prefix in tags.FORMATS and span.text:
                wanted = replace(RunFormat(), **{tags.FORMATS[tag.prefix]: True})
                paragraph.format_runs(edit, span.start, span.end, wanted)
            elif tag.prefix == "a":
                model.link(edit, span, self._destination(tag, span))
        for tag, span in reversed([own for own in ranges.items() if own[0].prefix == "ref"]):
            growth = len(model.insert_field(edit, span, _reference(tag)).text) - (span.end - span.start)
            breaks = [offset + growth * (offset >= span.end) for offset in breaks]
        return Written(self._span._replace(end=len(paragraph.text) - after), breaks)

    def _context_of(self, named: set[str]) -> tuple[Mark, ...]:
        """New text within a paragraph stays in what lies around all that it replaces, unless it names that."""
        span, reading, inside = self._span, self._reading, self._inside
        for atom in reading.atoms:
            if atom.thing and any(atom.start < edge < atom.start + len(atom.text) for edge in span[1:3]):
                raise InFieldError(Enclosure("field", None, None, atom.thing.shows))
        if span.is_whole:
            return ()
        if inside:
            around = [reading.tags[index] for index in inside if reading.atoms[index].text]
        else:
            around = [
                reading.tags[n] if 0 <= n < len(reading.tags) else ()
                for n in (inside.start - 1, inside.start)
            ]
        own = [
            mark
            for tagged in around
            for mark in tagged
            if span.within is not None and mark.first is span.within
        ]
        shared = [mark for first in around[:1] for mark in first if all(mark in tagged for tagged in around)]
        return tuple(mark for mark in dict.fromkeys([*own, *shared]) if mark.name not in named)

    def _mark(self, tag: Tag) -> Mark:
        """Where several paragraphs have a tag of that name, it is that of the one most like this text."""
        if tag.of is not None:
            loan = loans.take(self._edit, tag, self._span.paragraph)
            self._loans[loan.mark] = loan
            return loan.mark
        holders = [reading for reading in self._readings if tag.name in reading.marks]
        if any(own.is_outdated for own in holders or self._readings):
            message = "An earlier operation of this patch changed that paragraph's tags. Make one operation of the two."
            raise DocpatchError("STALE_TARGET", message, next_action="fix_request")
        if not holders:
            valid = list(dict.fromkeys(name for reading in self._readings for name in reading.marks))
            raise invalid(
                f"there is no <{tag.name}> in that text. Read it with --view marked. {_FROM_ELSEWHERE}",
                valid=valid,
            )
        if tag not in self._meanings:
            # Paragraphs that are joined may bring tags of one name, which then mean one thing each.
            free = [own for own in holders if own is not self._reading and own in self._emptied]
            unused = (
                [own for own in holders if own.marks[tag.name] not in self._meanings.values()] if free else []
            )
            best = max(unused or holders, key=lambda own: self._likeness(own, tag, is_joined=bool(free)))
            self._meanings[tag] = best.marks[tag.name]
        return self._meanings[tag]

    def _likeness(self, reading: Reading, tag: Tag, *, is_joined: bool) -> float:
        if len(self._readings) == 1:
            return 1
        text = self._nearby.get(tag, self._text) if is_joined else self._text
        return similarity(reading.paragraph.text, text) + (0.01 if is_joined else 0.25) * (
            reading is self._reading
        )

    def _add(self, part: Part) -> None:
        marks = [*self._context, *(self._mark(tag) for tag in part.around if tag.number)]
        if things := [
            m for m in marks if m.kind not in ("formatting", "comment", *WRAPPERS) or self._shown(m)
        ]:
            raise invalid(f"<{things[0].name}/> holds no text. Write it as an empty tag.")
        around = tuple(dict.fromkeys(mark for mark in marks if mark.kind != "formatting"))
        plain = [tag for tag in part.around if not tag.number]
        if sum(mark.kind == "link" for mark in around) + sum(tag.prefix == "a" for tag in plain) > 1:
            raise invalid("a link cannot lie inside another.")
        formatting, emphasis = self._formatting(marks, Atom("", self._reading.base, around))
        start = self._length
        if part.tag is None:
            like = next((mark.like for mark in reversed(marks) if mark.formatting is formatting), -1)
            atoms = [Atom(character, formatting, around, like=like) for character in part.text]
        else:
            atoms = self._thing(part.tag, part.content, Atom("", formatting, around))
            plain += [part.tag] if part.tag.name == "ref" else []
        self.atoms += atoms
        self._length += sum(len(atom.text) for atom in atoms)
        for tag in (*plain, *(Tag(prefix, "", (), -1 - start) for prefix in emphasis)):
            self._ranges.setdefault(tag, [start, start])[1] = self._length

    def _shown(self, mark: Mark) -> Atom | None:
        """The atom of a thing."""
        if mark in self._loans:
            return self._loans[mark].reading.things.get(mark)
        return next(own for own in self._readings if own.paragraph is mark.paragraph).things.get(mark)

    def _formatting(self, marks: list[Mark], atom: Atom) -> tuple[Formatting, list[str]]:
        """That of the innermost tag, and the emphasis which tags that were not nested so before add to it."""
        spans = [mark for mark in marks if mark.kind == "formatting" and mark.formatting]
        fitting = [
            mark for mark in marks if mark.formatting and (mark not in spans or mark.link is link_of(atom))
        ]
        if link_of(atom):
            fitting = fitting[next((n for n, mark in enumerate(fitting) if mark.kind == "link"), 0) :]
        formatting = (fitting[-1].formatting if fitting else None) or self._reading.base
        prefixes = (mark.name.rstrip("0123456789") for mark in spans)
        return formatting, [
            p for p in prefixes if p in tags.FORMATS and tags.FORMATS[p] not in formatting.values
        ]

    def _thing(self, tag: Tag, content: str | None, atom: Atom) -> list[Atom]:
        literal = None if content is None else tags.unescaped(content)
        if tag.number:
            mark = self._mark(tag)
            if (old := self._shown(mark)) is None:
                if content is None and mark.kind != "control":
                    raise invalid(f"<{tag.name}> stands around words: <{tag.name}>…</{tag.name}>.")
                return [atom._replace(around=(*atom.around, mark))] if mark.kind == "control" else []
            if not literal or literal == mark.shows:
                bookmarks = self._loans[mark].bookmarks if mark in self._loans else ()
                return [old._replace(around=(*atom.around, *bookmarks))]
            if mark.kind == "ruby":  # The reading was that of the old word.
                return [atom._replace(text=character) for character in literal]
            if mark.kind != "equation":
                raise invalid(f"<{tag.name}/> holds no text. A note's text is edited at its own address.")
        elif tag.prefix == "ref":
            return [atom._replace(text="?")]
        elif tag.prefix not in _NEW_THINGS:
            return []
        if content is None or not literal or not literal.strip():
            raise invalid(f"<{tag.prefix}> needs its text: <{tag.prefix}>…</{tag.prefix}>.")
        kind = _NEW_THINGS[tag.prefix]
        was = self._mark(tag).first if tag.number else None
        element, note = self._reading.markup.new_thing(self._edit, kind, literal, was)
        self._notes += [] if note is None else [(note, content)]
        return [atom._replace(thing=_new(kind, self._reading.paragraph, element))]

    def _destination(self, tag: Tag, span: Span) -> Destination:
        given = dict(tag.attributes)
        if len(given) != 1 or not span.text or not all(given.values()):
            raise invalid('a new link is <a href="https://…">words</a>, or <a to="ADDRESS">words</a>.')
        if "to" in given:
            return Destination(None, self._edit.node(given["to"]), None)
        return Destination(safe(given["href"]), None, None)


def _new(kind: Kind, paragraph: Paragraph, element: Element) -> Mark:
    mark = Mark(kind, paragraph, element)
    mark.is_new = True
    return mark


def _reference(tag: Tag) -> FieldRequest:
    given = dict(tag.attributes)
    if "to" not in given or given.get("show", "text") not in _SHOWS:
        raise invalid('a cross-reference is <ref to="ADDRESS" show="text"/>.', valid=list(_SHOWS))
    return FieldRequest("reference", given["to"], given.get("show"))
