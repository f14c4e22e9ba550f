"""Writes the differences between two documents as tracked changes on the older one, and proves the result."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from docpatch.compare import report
from docpatch.compare.abridged import Abridged
from docpatch.compare.carry import run
from docpatch.compare.changes import Change, Comparison
from docpatch.compare.facts import Side
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.listing import Row
from docpatch.protocol.model import Model
from docpatch.word.comments.comment_threads import Threads
from docpatch.word.format import WordFormat
from docpatch.word.importer.content import Importer
from docpatch.word.model import WordModel, word_model
from docpatch.word.pages import page_parts, sections
from docpatch.word.revisions import resolver, revision_scope
from docpatch.word.revisions.revision_list import CONTROL_RANGES, RANGE_ENDS


class Redline(NamedTuple):
    data: bytes
    not_expressed: list[Row]
    """How the redline differs from the new version once accepted, or from the old one once rejected."""


def between(old: Model | None, new: Model, author: str, allowed_risks: Collection[str]) -> Redline:
    if not isinstance(old, WordModel) or not isinstance(new, WordModel):
        message = "A redline needs two versions of a Word document; PowerPoint has no tracked changes."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    with suppress(DocpatchError):
        if abridged := Abridged(old.package, new.package):
            before, after = map(WordFormat, abridged.versions())
            made = _proved(before, after, author, allowed_risks)
            # Addresses and values from the shortened versions are of no use to a reader, so naming one takes the whole.
            is_told = all(row["kind"] == "part" and row["change"] != "data" for row in made.not_expressed)
            if is_told and (data := abridged.restored(made.data)):
                return made._replace(data=data)
    return _proved(old, new, author, allowed_risks)


def _proved(old: WordModel, new: WordModel, author: str, allowed_risks: Collection[str]) -> Redline:
    wanted, former = (
        _settled(model, how) if revision_scope.everywhere(model) else model
        for model, how in ((new, "accept"), (old, "reject"))
    )
    comparison = Comparison(old, wanted, purpose="redline")
    if any(side.to_unlink for side in comparison.sides):
        comparison = Comparison(*map(_unlinked, comparison.sides), purpose="redline")
    data, accepted, rejected = _tracked(comparison, author, allowed_risks)
    proof = Comparison(accepted, wanted, purpose="proof")
    if unreached := _unreached_comments(proof, comparison.new):
        # Word tracks neither a comment's place nor its state, so such a comment is deleted and made anew.
        comparison = Comparison(comparison.old, comparison.new, purpose="redline", apart=unreached)
        data, accepted, rejected = _tracked(comparison, author, allowed_risks)
        proof = Comparison(accepted, wanted, purpose="proof")
    left = _rows(proof)
    known = {(row["change"], row["before_text"], row["after_text"]) for row in left}
    undone = _rows(Comparison(rejected, former, purpose="proof"))
    left += [row for row in undone if (row["change"], row["after_text"], row["before_text"]) not in known]
    return Redline(data, left)


def _tracked(
    comparison: Comparison, author: str, allowed_risks: Collection[str]
) -> tuple[bytes, Model, Model]:
    """The redline, and what it is once accepted and once rejected."""
    states: list[Model] = []
    base = comparison.sides[0]

    def attempt(changes: Sequence[Change]) -> bytes:
        data = run.carried(comparison, changes, author=author, allowed_risks=allowed_risks)
        made = WordFormat(Package(data))
        made.package.blocks_like(base.package)
        if (parted := _parted(made)) and parted - _parted(base.model):
            raise DocpatchError(
                "VERIFICATION_FAILED", "A paragraph parts a tracked control from its revision."
            )
        states[:] = [_settled(made, how) for how in ("accept", "reject")]
        return data

    # A change that fails verification, as made or as settled, is left out, so the proof names it.
    data, _ = run.all_that_verify(comparison.groups, attempt)
    return data, states[0], states[1]


def _parted(model: Model) -> set[tuple[str, str | None]]:
    """The ranges that track a control's edge, but hold a paragraph too.

    Settling passes over such a paragraph, so no comparison shows it, while other programs lose sight of the control.
    """
    assert isinstance(model, WordModel)
    ends, found = [RANGE_ENDS[start] for start in CONTROL_RANGES], set[tuple[str, str | None]]()
    for story in (story for story in model.stories() if story.find(*CONTROL_RANGES, *ends)):
        open_ids: set[str | None] = set()
        for own in story.find(*CONTROL_RANGES, *ends, W.p):
            if own.tag in CONTROL_RANGES:
                open_ids.add(own.get(W.id))
            elif own.tag in ends:
                open_ids.discard(own.get(W.id))
            else:
                found.update((story.part, id_) for id_ in open_ids)
    return found


def _unreached_comments(proof: Comparison, wanted: Model) -> set[Element]:
    """Those that the accepted redline has elsewhere or in another state, with their replies."""
    assert isinstance(wanted, WordModel)
    names = {tie for each in proof.differences for tie in each.ties}  # These name a comment by its number.
    # One whose place is far off is not even recognised, and counts as added.
    restated = {
        each.new.element.get(W.id)
        for each in proof.differences
        if each.new and each.kind == "comment" and each.change in ("comment", "added")
    }
    comments, threads = [node.element for node in wanted.counted("comment")], Threads(wanted.package)
    found = {
        own for n, own in enumerate(comments, 1) if ("comment", str(n)) in names or own.get(W.id) in restated
    }
    return found | {own for own in comments if found and threads.parent(own) in found}


def _rows(proof: Comparison) -> list[Row]:
    """Text first, formatting last."""
    assert isinstance(proof.old, WordFormat) and isinstance(proof.new, WordFormat)
    found = [each for change in proof.changes for each in change.shown]
    found.sort(key=lambda each: (not each.is_text, each.change == "format"))
    return [report.row(proof.old, proof.new, each) for each in found]


def _unlinked(side: Side) -> Model:
    """The version with a copy of its header or footer for each section that is to show another. It looks the same."""
    source = side.model
    assert isinstance(source, WordModel)

    def unlink(edit: Edit) -> None:
        every = word_model(edit).counted("section")
        for number, kind, pages in side.to_unlink:
            shared, section = sections.in_use(source, kind, pages)[number], every[number].element
            copy = Importer(edit, source, is_version=True).page_part(shared or "", kind)
            if (own := sections.reference(section, kind, pages)) is not None:
                edit.steps.remove(own)
            page_parts.show(edit, section, kind, pages, copy)

    return (
        WordFormat(Package(run.verified(run.editable(source).package, unlink))) if side.to_unlink else source
    )


def _settled(model: WordModel, how: str) -> WordFormat:
    def settle(edit: Edit) -> None:
        own = word_model(edit)
        resolver.resolve(edit, own, revision_scope.everywhere(own), accept=how == "accept")
        edit.confirm(not revision_scope.everywhere(own), "the tracked changes are settled")

    settled = Package(run.verified(run.editable(model).package, settle))
    settled.blocks_like(model.package)
    return WordFormat(settled)
