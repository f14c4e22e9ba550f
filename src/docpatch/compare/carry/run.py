"""Runs a carrier like a patch: by checked steps, and with the written file verified."""

from collections.abc import Callable, Collection, Sequence

from docpatch.compare.carry.carrier import Carrier
from docpatch.compare.changes import Change, Comparison
from docpatch.compare.counterparts import Counterparts
from docpatch.engine import pipeline, runner
from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model

_MOST_FAILURES = 20
_OF_THE_OWNER = ("protection", "signature")


def editable(model: Model) -> Model:
    """The same file again, for changes to be carried to."""
    return open_model(model.package.as_opened(editable=True))


def carried(
    ours: Comparison,
    changes: Sequence[Change],
    theirs: Comparison | None = None,
    *,
    author: str | None = None,
    allowed_risks: Collection[str] = _OF_THE_OWNER,
) -> bytes:
    """The old version with these changes of `ours`, tracked if there is an `author`.

    With `theirs`, they go to its new version instead. That is `editable`, and it has the same old version.
    """
    assert ours.old is not None
    package = (theirs.new if theirs else editable(ours.old)).package
    onto = theirs.forth if theirs else Counterparts.same(ours.old.package, package)

    chosen = {id(each) for change in changes for each in change.differences}
    differences = [each for each in ours.differences if id(each) in chosen]  # In reading order.

    def work(edit: Edit) -> None:
        edit.sources += [ours.new.package, ours.old.package] if ours.old else []
        _carrier(package.format)(edit, ours, onto, theirs).carry(differences)

    return verified(package, work, author, allowed_risks)


def verified(
    package: Package,
    work: Callable[[Edit], None],
    author: str | None = None,
    allowed_risks: Collection[str] = _OF_THE_OWNER,
) -> bytes:
    """The file that some steps make of an editable package."""
    run = runner.run_steps(package, work, author, runner.Host(allowed_risks))
    result = pipeline.write_and_verify(run).result
    assert isinstance(result, bytes)
    return result


def all_that_verify(
    changes: Sequence[Change], attempt: Callable[[Sequence[Change]], bytes]
) -> tuple[bytes, list[Change]]:
    """The result of `attempt`, and the changes that had to be left out of it. Those are found by halving."""
    kept: list[Change] = []
    waiting, left_out, data, failures = [changes], list[Change](), None, 0
    while waiting:
        tried = waiting.pop()
        try:
            data = attempt([*kept, *tried])
            kept += tried
        except DocpatchError as error:
            failures += 1
            if error.code not in ("VERIFICATION_FAILED", "UNSUPPORTED_OPERATION"):
                raise
            half = len(tried) // 2 if failures < _MOST_FAILURES else 0
            waiting += [tried[half:], tried[:half]] if half else []
            left_out += [] if half else tried
    return data or attempt([]), left_out


def _carrier(format_: str) -> type[Carrier]:
    if format_ == "word":
        from docpatch.compare.carry.word import WordCarrier

        return WordCarrier
    from docpatch.compare.carry.deck import DeckCarrier

    return DeckCarrier
