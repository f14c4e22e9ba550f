"""Brings up to date the fields that a patch has made stale, and no others."""

from collections.abc import Callable, Sequence
from functools import cache

from docpatch.package.fields import Field, arguments
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import PlacedHunk, Span
from docpatch.text.words import difference
from docpatch.word import protection
from docpatch.word.fields import contents, field_values, saved_pages
from docpatch.word.fields.contents import Entry
from docpatch.word.fields.field_refresh import Refresh
from docpatch.word.fields.field_results import write_shifts
from docpatch.word.fields.field_writer import fields_of
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.node_text import inline_holder

_MOST_NAMED = 10


def follow(edit: Edit, model: WordModel) -> None:
    following = _Following(edit, model)
    for names in field_values.STAGES:
        following.results(names)
    for field in fields_of(model.body):
        if field.name == "TOC" and not field_values.is_locked(field):
            following.table_of_contents(field)
    following.report()


class _Following:
    def __init__(self, edit: Edit, model: WordModel) -> None:
        self._edit, self._model = edit, model
        self._left: list[Node] = []
        is_restricted = protection.restriction(model) not in (None, "trackedChanges")
        self._is_protected = is_restricted and "protection" not in edit.allowed_risks

    def results(self, names: Sequence[str]) -> None:
        model = self._model
        stale = [
            (part, field, text)
            for part, field, text in field_values.of(model, names, self._may_be_stale())
            if text and not field_values.is_locked(field) and field_values.shown(model, part, field) != text
        ]
        instructions = {field.instruction for _, field, _ in stale}
        places = {model.package.places.get(field.begin) for _, field, _ in stale if field.begin is not None}

        def is_stale(field: Field) -> bool:
            is_placed = field.begin is not None and model.base.package.places.get(field.begin) in places
            return is_placed or field.instruction in instructions

        before = field_values.of(model.base, names, is_stale) if stale else ()
        were_stale = {
            key
            for part, field, text in before
            if field.begin is not None and (shown := field_values.shown(model.base, part, field)) != text
            for key in (model.base.package.places.get(field.begin), (field.instruction, shown))
        }
        for part, field, text in stale:
            assert field.begin is not None
            holder = inline_holder(field.begin)
            # A field that moved as a copy is known by what it says.
            key = model.package.places.get(field.begin) or (
                field.instruction,
                field_values.shown(model, part, field),
            )
            if key in were_stale or holder is None or field.host is not None:
                continue
            if self._may_change(part, [holder]) and field_values.write(self._edit, model, part, field, text):
                self._edit.followed["fields"] += 1

    def _may_be_stale(self) -> Callable[[Field], bool]:
        """Where only words have changed, a reference is as it was unless it or its bookmark lies among them."""
        changed = self._model.versions
        if not all(
            step.kind in ("splice", "format")
            and not step.has_markers
            and not reader.is_mark_deleted(step.element)  # Its words decide whether such a one is numbered.
            and step.element.find(f"{W.pPr}/{W.sectPr}") is None
            for step in self._edit.steps.log
        ):
            return bool
        bookmarks = cache(lambda: field_values.bookmarks(self._model))

        def may_be_stale(field: Field) -> bool:
            bookmark = bookmarks().get(arguments(field.instruction).get("", "").casefold())
            ends = (field.begin, bookmark and bookmark.element)
            holders = (None if end is None else inline_holder(end) for end in ends)
            return any(holder is None or holder in changed for holder in holders)

        return may_be_stale

    def table_of_contents(self, field: Field) -> None:
        """An entry follows its heading's text. If headings came, went or moved, a table that was right is rebuilt."""
        model, part = self._model, self._model.body.part
        first, last = (None if end is None else inline_holder(end) for end in (field.begin, field.end))
        wanted = contents.entries(model, field.instruction)
        if wanted is None or first is None or last is None:
            return
        paragraphs = model.body.paragraphs(range(model.body.index(first), model.body.index(last) + 1))
        lines = contents.lines(field.instruction, paragraphs)
        if [line.words for line in lines] == [entry.text.split() for entry in wanted]:
            return
        places = model.base.package.places
        if (were := contents.entries(model.base, field.instruction)) is None:
            return  # It was imported with its bookmark, and reads as it did in its source.
        now = {model.package.places.get(entry.paragraph): entry for entry in wanted}
        waiting: dict[tuple[str, ...], list[Entry]] = {}
        for entry in were:
            waiting.setdefault(tuple(entry.text.split()), []).append(entry)
        pairs = [
            (line, now.get(places.get(own.pop(0).paragraph)))
            for line in lines
            if (own := waiting.get(tuple(line.words)))
        ]
        old_order = [(places.get(entry.paragraph), entry.level) for entry in were]
        is_regrouped = old_order != [
            (model.package.places.get(entry.paragraph), entry.level) for entry in wanted
        ]
        is_new = field.begin in model.state.made_contents
        if is_new or (
            is_regrouped and [line.words for line in lines] == [entry.text.split() for entry in were]
        ):
            if self._may_change(part, paragraphs):
                pages = {entry.paragraph: line.page for line, entry in pairs if entry}
                wanted = saved_pages.for_entries(model, wanted, pages)
                Refresh(self._edit, model, None).rebuild(part, field, wanted, first, last)
                self._edit.followed["fields"] += 1
                if "\\n" not in field.instruction and first not in model.state.laid_out:
                    self._edit.warn(
                        "The table of contents has new entries. refresh_fields renews its page numbers."
                    )
            return
        for line, due in pairs:
            if due and due.text.split() != line.words and self._may_change(part, [line.paragraph]):
                self._retype(line, due)

    def report(self) -> None:
        if paths := [self._model.path(node) for node in dict.fromkeys(self._left)]:
            more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
            self._edit.warn(
                f"This patch made fields stale that it may not change, in {', '.join(paths[:_MOST_NAMED])}{more}."
            )

    def _may_change(self, part: str, paragraphs: list[Element]) -> bool:
        """If not, the place is named."""
        locks = (reader.value(own, W.sdtPr, W.lock) for own in paragraphs[0].iterancestors(W.sdt))
        is_locked = any(lock in ("contentLocked", "sdtContentLocked") for lock in locks)
        if not (self._is_protected or is_locked) and all(map(self._edit.reaches, paragraphs)):
            return True
        self._left.append(Node("paragraph", part, paragraphs[0]))
        return False

    def _retype(self, line: contents.Line, due: Entry) -> None:
        paragraph = self._model.paragraph(self._model.body.part, line.paragraph)
        hunks = (h._replace(like=h.start - (0 < h.start == h.end)) for h in difference(line.text, due.text))
        paragraph.splice(self._edit, [PlacedHunk(hunk, after=hunk.start > 0) for hunk in hunks])
        write_shifts(self._edit, self._model, Span(paragraph, 0, len(due.text)), due.shifts)
        self._edit.followed["fields"] += 1
