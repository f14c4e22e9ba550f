"""Runs a patch's operations, in order, on a package in memory."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Protocol

import msgspec
from msgspec.structs import replace

from docpatch.engine import verification
from docpatch.engine.targets import MOST_ERRORS, Targets
from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.privacy import leftovers
from docpatch.protocol import cancellation
from docpatch.protocol.edit import Change, Edit, ReadFile
from docpatch.protocol.fields import File
from docpatch.protocol.model import PAGE_KINDS, Model, Node
from docpatch.protocol.operation import Operation, Risk
from docpatch.protocol.patch import DEFAULT_AUTHOR, Patch, Track, raise_together
from docpatch.protocol.steps import Scope, Steps
from docpatch.protocol.unused_parts import Sweeper
from docpatch.text.model import FormatModel, format_model
from docpatch.text.splice_plan import MarksNeededError
from docpatch.verify.difference import DifferenceError
from docpatch.verify.replay import Replay

_MOST_RESTARTS = 10


def _no_files(file: File, most_bytes: int) -> bytes:
    raise DocpatchError("NOT_GRANTED", "This host gives a patch no files.")


class Watch(Protocol):
    """Sees each operation before and after it runs, and may refuse it."""

    def before(self, operation: Operation) -> None: ...

    def after(self, operation: Operation, result: Node | None) -> None: ...


class Host(msgspec.Struct, frozen=True):
    """What the caller of a patch supplies, and a patch cannot."""

    allowed_risks: Collection[str] = ()
    read_file: ReadFile = _no_files
    page_numbers: Callable[[Model, list[Element]], tuple[list[int], str]] | None = None
    watch: Callable[[Edit], Sequence[Watch]] | None = None
    is_interactive: bool = False
    """See `Edit.is_interactive`. A redline or a template has nobody to ask."""


class Done(msgspec.Struct, frozen=True):
    """One operation as it was carried out."""

    operation: Operation
    risk: Risk
    changes: list[tuple[Change, str | None]]
    """Each with its text afterwards."""
    tally: Mapping[str, Mapping[str, int]] = {}
    position: int = 0
    """Its index in the patch, which operations made from one with many targets share."""


class Run(msgspec.Struct, frozen=True):
    edit: Edit
    done: list[Done]
    results: dict[str, Node]
    replay: Replay


def run(package: Package, patch: Patch, host: Host) -> Run:
    """`package` is editable and as opened. Nothing is written."""
    attempt = _Attempt(package, patch, host)
    if attempt.targets.errors:
        _refuse(attempt, patch, host)
    attempt.settle_marks()
    _finish(attempt.edit, attempt.sweeper)
    return Run(attempt.edit, attempt.done, attempt.targets.results, attempt.replay)


def run_steps(package: Package, work: Callable[[Edit], None], author: str | None, host: Host) -> Run:
    """Like `run`, for steps that no operation of a patch makes."""
    edit, replay = _begin(open_model(package), author, host)
    with _reporting_failed_steps(package):
        work(edit)
    _finish(edit, Sweeper(edit.steps))
    return Run(edit, [], {}, replay)


def _begin(model: FormatModel, author: str | None, host: Host) -> tuple[Edit, Replay]:
    replay = Replay(model.package)
    edit = Edit(
        model, Steps(model, replay, author), allowed_risks=host.allowed_risks, read_file=host.read_file
    )
    edit.page_numbers, edit.is_interactive = host.page_numbers, host.is_interactive
    return edit, replay


def _finish(edit: Edit, sweeper: Sweeper) -> None:
    """Update the stored copies of what has changed, and remove what nothing uses any more."""
    with _reporting_failed_steps(edit.package):
        format_model(edit).finish(edit)
        leftovers.remove(edit)
    sweeper.sweep(final=True)
    for check in edit.last_checks:
        check(edit)


class _Attempt:
    """One pass over a patch's operations. Those after a refused one are tried too, so that all errors are known."""

    def __init__(self, package: Package, patch: Patch, host: Host) -> None:
        model = open_model(package)
        edit, self.replay = _begin(model, _author(model, patch), host)
        self.edit = edit
        watches = host.watch(edit) if host.watch else ()
        self.targets, self.sweeper = Targets(edit, patch), Sweeper(edit.steps)
        self.done: list[Done] = []
        self.is_cut_short = False
        """Whether an operation failed halfway, so that the rest could not be tried."""
        self._operations = patch.operations
        if any(
            "of=" in marked.replace(" ", "")
            for operation in patch.operations
            for marked in operation.marked_texts()
        ):
            from docpatch.text import loans

            with _reporting_failed_steps(package):
                loans.prepare(edit, patch.operations)
        for index, operations in self.targets.expanded.items():
            edit.position = index
            try:
                with _reporting_failed_steps(package), _untracked_if_whole(edit, patch.operations[index]):
                    self.done += _run_each(edit, self.targets, index, operations, watches, self.sweeper)
            except MarksNeededError as error:  # Found before a paragraph is touched, and every one is named.
                self.targets.errors[index] = error
            except DocpatchError as error:
                self.targets.errors[index] = error
                if error.code == "CANCELLED" or len(self.failed()) >= MOST_ERRORS:
                    break
                if edit.steps.of_operation:
                    self.is_cut_short = index < max(self.targets.expanded)
                    break

    def explain_marks(self) -> None:
        """Put one error in the place of all that ask for marked text, or add one for words that left their marks."""
        model, errors = format_model(self.edit), self.targets.errors
        deleted = [
            (done.position, change.node)
            for done in (self.done if model.typed else ())
            for change, _ in done.changes
            if change.deleted and change.node.kind in ("paragraph", "range", "heading", "shape")
        ]
        if deleted or model.departures or len(self.failed()) < len(errors):
            from docpatch.engine import marks_needed

            marks_needed.explain(self.edit, self._operations, deleted, errors)

    def settle_marks(self) -> None:
        self.explain_marks()
        raise_together(self.targets.errors)
        if format_model(self.edit).loans:
            from docpatch.text import loans

            with _reporting_failed_steps(self.edit.package):
                loans.settle(self.edit)

    def failed(self) -> dict[int, DocpatchError]:
        return {n: own for n, own in self.targets.errors.items() if not isinstance(own, MarksNeededError)}


def _refuse(attempt: _Attempt, patch: Patch, host: Host) -> None:
    """Raise all of a patch's errors together. Those past a half-made edit are found from a clean start."""
    for _ in range(_MOST_RESTARTS):
        if not attempt.is_cut_short:
            break
        attempt = _Attempt(attempt.edit.package.as_opened(), replace(patch, invalid=attempt.failed()), host)
    attempt.explain_marks()
    raise_together(attempt.targets.errors)


@contextmanager
def _reporting_failed_steps(package: Package) -> Iterator[None]:
    try:
        yield
    except DifferenceError as error:
        raise verification.failed_step(package, error) from None


def _untracked_if_whole(edit: Edit, operation: Operation) -> Scope:
    if operation.is_of_whole_file and operation.target is not None:
        raise DocpatchError("INVALID_REQUEST", f'{operation.op()} is of the whole file. Leave out "target".')
    return edit.steps.as_author(None if operation.is_of_whole_file else edit.author)


def _author(model: FormatModel, patch: Patch) -> str | None:
    track = patch.envelope.track
    if model.format != "word" and track:
        raise DocpatchError("UNSUPPORTED_OPERATION", 'PowerPoint has no tracked changes. Leave out "track".')
    if isinstance(track, Track):
        return track.author
    return DEFAULT_AUTHOR if track or (track is None and model.tracks_by_default()) else None


def _run_each(
    edit: Edit,
    targets: Targets,
    index: int,
    operations: list[Operation],
    watches: Sequence[Watch],
    sweeper: Sweeper,
) -> list[Done]:
    """Run one operation on each of its targets. Words to be found everywhere need not be in every target."""
    done, missed = [], []
    in_doubt: list[Node | None] = []
    for operation in operations:
        edit.begin(None, {})
        cancellation.check()
        if not targets.can_run(index, operation):
            break
        try:
            done.append(replace(_run_one(edit, targets, operation, watches, sweeper), position=index))
        except MarksNeededError as error:
            is_whole = edit.optional_target is not None and not hasattr(operation, "find")
            in_doubt += [edit.optional_target] if is_whole else error.nodes
        except DocpatchError as error:
            is_absent = error.code == "COUNT_MISMATCH" and error.details.get("count") == 0
            if not is_absent or getattr(operation, "expect_count", None) != "all":
                raise
            missed.append(error)
    if in_doubt:
        raise MarksNeededError(*filter(None, in_doubt))
    if missed and not done:
        raise missed[0]
    return done


def _run_one(
    edit: Edit, targets: Targets, operation: Operation, watches: Sequence[Watch], sweeper: Sweeper
) -> Done:
    model = format_model(edit)
    if edit.author is not None and not operation.trackable:
        message = f'Word cannot track {operation.op()}. Send it in a patch with "track":false.'
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
    if targets.is_done_already(operation):
        edit.begin(None, {})
        edit.warn(f"An earlier operation of this patch had already deleted {operation.target}.")
        targets.record(operation, None)
        return Done(operation, "low", [])
    target, nodes = targets.of(operation)
    edit.begin(target, nodes)
    for watch in watches:
        watch.before(operation)
    # A whole page's text says little in a receipt, and reading it for every added shape would be quadratic.
    before = (
        ""
        if target is None or target.kind in PAGE_KINDS or operation.reports_itself
        else edit.text_before(target)
    )
    try:
        result = operation.run(edit) or target
    except ValueError as error:
        if "XML compatible" not in str(error):
            raise
        raise DocpatchError(
            "INVALID_REQUEST", "A line break (\\u000b) can stand only in a paragraph's text."
        ) from None
    if target is not None and not edit.changes:
        edit.changes.append(Change(target, before))
    if operation.is_of_whole_file and (
        edit.steps.of_operation or edit.steps.parts or edit.steps.relationships
    ):
        edit.steps.touch(edit.package.xml(edit.package.main))  # So that protection applies.
    model.settle(edit, operation)
    for watch in watches:
        watch.after(operation, result)
    sweeper.sweep(final=False)
    targets.record(operation, result)
    changes = [(change, _text_after(edit, change)) for change in edit.changes]
    return Done(operation, _risk(edit, targets, operation), changes, edit.tally)


def _text_after(edit: Edit, change: Change) -> str | None:
    node = edit.remaining(change.node)
    if node is None or change.deleted:
        return None
    return "" if node.kind in PAGE_KINDS and change.before == "" else edit.model.text(node)


def _risk(edit: Edit, targets: Targets, operation: Operation) -> Risk:
    if edit.is_high_risk:
        return "high"
    only_text = operation.op() == "set_content_control_value" or all(
        step.kind == "splice" or step.supporting for step in edit.steps.of_operation
    )
    return (
        "low"
        if operation.risk == "medium" and only_text and targets.is_named_anchor(operation)
        else operation.risk
    )
