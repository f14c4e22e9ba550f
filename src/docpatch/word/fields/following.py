"""Brings up to date the fields that a patch has made stale, and no others."""

from collections.abc import Callable, Sequence
from functools import cache

from docpatch.errors import first_few
from docpatch.package.fields import Field, arguments
from docpatch.package.namespaces import R, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.links import links_in
from docpatch.text.paragraph import PlacedHunk, Span
from docpatch.text.words import difference
from docpatch.word import anchors, protection
from docpatch.word.fields import contents, field_values, links, saved_pages
from docpatch.word.fields.contents import Entry
from docpatch.word.fields.field_refresh import Refresh
from docpatch.word.fields.field_results import write_shifts
from docpatch.word.fields.field_writer import fields_of, unlink_fields
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import dependents, reader
from docpatch.word.paragraphs.node_text import inline_holder

_MOST_NAMED = 10


def follow(edit: Edit, model: WordModel) -> None:
    following = _Following(edit, model)
    for names in field_values.STAGES:
        following.results(names)
    for field in fields_of(model.body):
        if field.name == "TOC" and not field_values.is_locked(field):
            following.table_of_contents(field)
    following.lost_references()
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
        paragraphs = contents.paragraphs_of(model, field, first, last)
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
            if self._may_change(part, [*paragraphs, last]):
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

    def lost_references(self) -> None:
        """What refers to a deleted bookmark becomes plain text, where Word would put an error message."""
        edit, model, plain = self._edit, self._model, set()
        # A tracked deletion leaves the bookmark in the file. Its references change in the same way as it did.
        lost = {
            key: name
            for key, name in dependents.lost_bookmarks(model).items()
            if bool(model.state.lost_bookmarks[name]) == (edit.author is not None)
        }
        for story in model.stories() if lost else ():
            doomed = [
                field
                for field in fields_of(story)
                if _bookmark_of(field) in lost
                and field.is_whole
                and field.host is None
                and field.begin is not None
                and (holder := inline_holder(field.begin)) is not None
                and self._may_change(story.part, [holder])
            ]
            plain |= {lost[_bookmark_of(field)] for field in doomed}
            if doomed:
                unlink_fields(edit, model, doomed)
            for link in story.find(W.hyperlink):
                name, holder = lost.get(link.get(W.anchor, "").casefold()), inline_holder(link)
                if not name or link.get(R.id) or holder is None:
                    continue
                spans = links_in(Span.whole(model.paragraph(story.part, holder)))
                span = next((span for own, span in spans.items() if own.first is link), None)
                if span is not None and self._may_change(story.part, [holder]):
                    links.unlink(edit, span)
                    plain.add(name)
        if plain:
            named = ", ".join(sorted(plain)[:_MOST_NAMED]) + (" and more" if len(plain) > _MOST_NAMED else "")
            edit.warn(
                f"References to deleted bookmarks are now plain text, which may need rewording: {named}."
            )

    def report(self) -> None:
        if paths := [self._model.path(node) for node in dict.fromkeys(self._left)]:
            self._edit.warn(
                f"This patch made fields stale that it may not change, in {first_few(paths, _MOST_NAMED)}."
            )

    def _may_change(self, part: str, paragraphs: list[Element]) -> bool:
        """If not, the place is named."""
        is_locked = any(map(anchors.is_content_locked, paragraphs[0].iterancestors(W.sdt)))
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


def _bookmark_of(field: Field) -> str:
    """The case-folded name of the bookmark in this file that a field shows or leads to, or ""."""
    given = arguments(field.instruction)
    if field.name == "HYPERLINK":
        return "" if given.get("") else given.get("\\l", "").casefold()
    return given.get("", "").casefold() if field.name in ("REF", "PAGEREF", "NOTEREF") else ""
