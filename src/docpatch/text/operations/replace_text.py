"""Replacing text by what it says."""

from itertools import groupby
from typing import ClassVar

from docpatch.errors import DocpatchError, first_few
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import blanks, text_matches
from docpatch.text.folding import fold
from docpatch.text.hunk_writer import apply_hunks, require_editable
from docpatch.text.model import ReplacedWords, format_model
from docpatch.text.needle import AnyOf, Needle
from docpatch.text.splice_plan import InFieldError, MarksNeededError
from docpatch.text.text_matches import Count, Match


class ReplaceText(Operation, tag="replace_text", kw_only=True):
    """Replace text wherever it is found, keeping each word's formatting.

    Without a target it covers the body, tables, controls, headers, footers, notes and text boxes; or slides,
    groups, tables, speaker notes and SmartArt. Matches in comments, charts, layouts, masters and the results of
    fields are reported and left. Straight and curly quotes, and kinds of hyphen and space, match one another
    unless `exact`. With `regex`, `replace` may use \\1 and \\g<name>; a literal $1 is \\$1.

    `"replace":{"old":"new",…}`, with no `find`, makes all its replacements at once, so two names can swap. Each
    must occur; `expect_count` is of them all and defaults to "all". A filled blank loses its prompt's highlight.
    """

    risk = "medium"
    needs_target = False
    text_field = "replace"
    example: ClassVar = {"find": "30 days", "replace": "45 days"}

    find: str | None = None
    replace: str | dict[str, str] | None = None
    marked: Marked | None = None
    expect_count: Count | None = None
    regex: bool = False
    ignore_case: bool = False
    whole_word: bool = False
    exact: bool = False

    def run(self, edit: Edit) -> Node | None:
        model, scope = format_model(edit), edit.optional_target
        needle = self._needle()
        found = list(text_matches.matches(model, needle, scope))
        count: Count = self.expect_count if self.expect_count is not None else 1 if self.find else "all"
        notes: list[str] = []
        if scope is None:
            found, notes = self._editable(edit, needle, found)
            if aside := [model.path(node) for node, text in model.texts_aside(needle) if needle.hits(text)]:
                notes.append(
                    f"Also found in {_listed(aside)}, in text that this does not change without a target."
                )
        elif self._replaces_data(edit, needle, scope, len(found), count):
            self._replace(edit, needle, found)
            return None
        elif not found and needle.hits(model.text(scope)):
            message = f"That text of {model.path(scope)} is data. Use set_chart_data, or the operation for its kind."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        if isinstance(needle, AnyOf) and count != 0:
            matched = {match.hit.needle for match in found}
            if missing := [own for own in needle.needles if own not in matched]:
                text_matches.require_count(model, AnyOf(missing), scope, [], "all", notes)
        text_matches.require_count(model, needle, scope, found, count, notes)
        if any(self._is_folded(match) for match in found):
            notes.append("Matched other quotes, hyphens or spaces than were typed; unchanged ones were kept.")
        for note in notes:
            edit.warn(note)
        holders = list(dict.fromkeys(model.holder(match.spans[0].paragraph) for match in found))
        for holder in holders:
            edit.changing(holder)
        if count != 1:
            new = self.replace.values() if isinstance(self.replace, dict) else [self._plain]
            edit.replacements.append((list(new), len(found)))
        with blanks.filling(edit, (match.spans[0].paragraph for match in found)):
            self._replace(edit, needle, found)
        if scope is None:
            for own in dict.fromkeys(match.hit.needle or needle for match in found):
                if not own.hits(self.replace[own.find] if isinstance(self.replace, dict) else self._plain):
                    model.replaced_words.append(ReplacedWords(own, count != 1))
        return holders[0] if len(holders) == 1 else None

    def _needle(self) -> Needle:
        options = {name: getattr(self, name) for name in ("regex", "ignore_case", "whole_word", "exact")}
        if not isinstance(self.replace, dict) and self.find is not None:
            return Needle(self.find, **options)
        if isinstance(self.replace, dict) and self.replace and self.find is None:
            return AnyOf([Needle(find, **options) for find in self.replace])
        message = 'Give "find" and a string in "replace", or else only "replace":{"old":"new"}.'
        raise DocpatchError("INVALID_REQUEST", message)

    def _hunks(self, needle: Needle, match: Match) -> list[Hunk]:
        needle, hit = match.hit.needle or needle, match.hit
        new = self.replace[needle.find] if isinstance(self.replace, dict) else self._plain
        return needle.hunks(match.text, hit, blanks.without_double_stop(match.text, hit.start, hit.end, new))

    def _editable(self, edit: Edit, needle: Needle, found: list[Match]) -> tuple[list[Match], list[str]]:
        editable, skipped, model = [], [], edit.model
        for match in found:
            try:
                if len(match.spans) == 1:
                    require_editable(edit, match.spans[0], self._hunks(needle, match))
                editable.append(match)
            except InFieldError as error:
                skipped.append(f"{model.path(match.spans[0].paragraph.node)} {{{error.source}}}")
        return editable, [f"Skipped in the result of a field: {_listed(skipped)}."] if skipped else []

    def _replaces_data(
        self, edit: Edit, needle: Needle, scope: Node, in_titles: int, expected: Count
    ) -> bool:
        """Reword a targeted chart's categories and series names, unless the count means only its titles."""
        model = format_model(edit)
        count = sum(len(needle.hits(label)) for label in model.data_labels(scope))
        if not count or in_titles == expected:
            return False
        if expected not in ("all", count := count + in_titles):
            message = f'That occurs {count} times in {model.path(scope)}, not {expected}. Set "expect_count".'
            raise DocpatchError("COUNT_MISMATCH", message, count=count)

        def reworded(text: str) -> str:
            for hit in reversed(needle.hits(original := text)):
                own = hit.needle or needle
                new = self.replace[own.find] if isinstance(self.replace, dict) else self._plain
                text = text[: hit.start] + own.replaced(original, hit, new) + text[hit.end :]
            return text

        model.reword_data(edit, scope, reworded)
        return True

    def _is_folded(self, match: Match) -> bool:
        found = match.text[match.hit.start : match.hit.end]
        typed = match.hit.needle.find if match.hit.needle else self.find or ""
        return found != typed and fold(found) == fold(typed)

    def _replace(self, edit: Edit, needle: Needle, found: list[Match]) -> None:
        if self.marked is not None or needle.crosses_paragraphs:
            for match in reversed(found):
                self._rewrite(edit, needle, match)
            return
        in_doubt: list[Node] = []
        for _, group in groupby(found, lambda match: match.spans[0].paragraph):
            changes = [(m.spans[0], self._hunks(needle, m)) for m in group]
            try:
                for paragraph in apply_hunks(edit, changes)[1:]:
                    edit.created(paragraph.node)
            except MarksNeededError as error:
                in_doubt += error.nodes
        if in_doubt:
            raise MarksNeededError(*in_doubt)

    def _rewrite(self, edit: Edit, needle: Needle, match: Match) -> None:
        from docpatch.protocol.tags import escaped
        from docpatch.text import content, rewriter

        text: content.Text
        if self.marked is None:
            text = spliced(match.text[match.hit.start : match.hit.end], self._hunks(needle, match))
        else:
            text = content.either(None, needle.expanded(match.text, match.hit, self.marked, escaped))
        rewriter.rewrite(edit, match.spans, content.paragraphs(text))

    @property
    def _plain(self) -> str:
        if isinstance(self.replace, str):
            return self.replace
        from docpatch.text import content

        return "\n".join(own.plain for own in content.paragraphs(content.either(None, self.marked)))


def _listed(places: list[str]) -> str:
    return first_few(list(dict.fromkeys(places)), 10)
