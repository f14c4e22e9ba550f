"""Accepting and rejecting tracked changes, and the switch that makes Word track them."""

from typing import ClassVar

from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.patch import Name
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader
from docpatch.word.parts import ensure_part
from docpatch.word.revisions import later_changes, resolver, revision_scope
from docpatch.word.revisions.revision_scope import Pending


class Resolve(Operation, kw_only=True):
    risk = "high"
    needs_target = False
    accepts: ClassVar[bool]

    author: Name | None = None

    def run(self, edit: Edit) -> None:
        model = word_model(edit)
        steps, earlier = model.state.pending_revisions
        pending = earlier if isinstance(earlier, Pending) and steps == len(edit.steps.log) else Pending(model)
        marks = pending.left(self._chosen(edit, model, pending))
        for node in pending.covered(marks):
            edit.deleting(node)
        start = len(edit.steps.log)
        has_added = resolver.resolve(edit, model, marks, accept=self.accepts)
        if not self.accepts:
            model.state.rejections.append(slice(start, len(edit.steps.log)))
        if not has_added:
            model.state.pending_revisions = len(edit.steps.log), pending
        left = pending.left(marks) if self.target or self.author else revision_scope.everywhere(model)
        edit.confirm(not left, "the tracked changes are settled")

    def _chosen(self, edit: Edit, model: WordModel, pending: Pending) -> set[Element]:
        target = edit.optional_target
        scope = set(pending.left()) if target is None else revision_scope.within(model, target)
        if target is not None and not scope:
            message = f"{model.path(target)} holds no tracked change. The revisions view lists them."
            raise DocpatchError("TARGET_NOT_FOUND", message)
        if self.author is not None:
            authors = sorted({author for mark in scope if (author := mark.get(W.author))})
            named = [a for a in authors if a == self.author] or [
                a for a in authors if a.casefold().split() == self.author.casefold().split()
            ]
            if len(named) != 1:
                where = f" in {model.path(target)}" if target else ""
                message = f'No tracked change{where} is by "{self.author}".{nearest(self.author, authors)}'
                raise DocpatchError("TARGET_NOT_FOUND", message, valid=authors)
            scope = {mark for mark in scope if mark.get(W.author) == named[0]}
        if not (self.target or self.author):
            return scope
        scope = pending.completed(scope)
        return scope.union(later_changes.accepted_along(scope)) if self.accepts else scope


class AcceptRevisions(Resolve, tag="accept_revisions", kw_only=True):
    """Accept a tracked change, a range of them, those within any target, or without a target all.

    `author` limits it to one author's. Both ends of a move are settled together.
    """

    accepts = True
    example: ClassVar = {"author": "Legal"}


class RejectRevisions(Resolve, tag="reject_revisions", kw_only=True):
    """Reject a tracked change, a range of them, those within any target, or without a target all.

    `author` limits it to one author's. Both ends of a move are settled together.
    """

    accepts = False
    example: ClassVar = {"target": "rev3#9b2e"}


class SetTrackChanges(Operation, tag="set_track_changes", kw_only=True):
    """Turn Word's Track Changes switch on or off. Whether this patch is tracked is up to its `track`."""

    risk = "medium"
    needs_target = False
    example: ClassVar = {"enabled": True}

    enabled: bool = True

    def run(self, edit: Edit) -> None:
        if self.target is not None:
            raise DocpatchError(
                "INVALID_REQUEST", 'The switch is for the whole document. Leave out "target".'
            )
        if self._is_on(edit) != self.enabled:
            settings = edit.package.xml(ensure_part(edit, "settings"))
            edit.steps.drop(settings, W.trackRevisions)
            if self.enabled:
                edit.steps.put(settings, xml.make(W.trackRevisions))
        edit.confirm(self._is_on(edit) == self.enabled, "the switch is set")

    def _is_on(self, edit: Edit) -> bool:
        settings = word_model(edit).settings
        return settings is not None and reader.is_on(settings.find(W.trackRevisions))
