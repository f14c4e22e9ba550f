"""Runs a carrier like a patch: by checked steps, and with the written file verified."""

from collections.abc import Collection, Sequence

from docpatch.compare.carry.carrier import Carrier
from docpatch.compare.changes import Comparison
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import Difference
from docpatch.engine import pipeline, runner
from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model


def editable(model: Model) -> Model:
    """The same file again, for changes to be carried to."""
    return open_model(Package(model.package.archive, editable=True))


def carried(
    ours: Comparison,
    differences: Sequence[Difference],
    theirs: Comparison | None = None,
    *,
    author: str | None = None,
    allowed_risks: Collection[str] = ("protection", "signature"),
) -> bytes:
    """The old version with these differences of `ours`, tracked if there is an `author`.

    With `theirs`, they go to its new version instead. That is `editable`, and it has the same old version.
    """
    assert ours.old is not None
    package = (theirs.new if theirs else editable(ours.old)).package
    onto = theirs.forth if theirs else Counterparts.same(ours.old.package, package)

    def work(edit: Edit) -> None:
        edit.sources += [ours.new.package, ours.old.package] if ours.old else []
        _carrier(package.format)(edit, ours, onto, theirs).carry(differences)

    run = runner.run_steps(package, work, author, runner.Host(allowed_risks))
    result = pipeline.write_and_verify(run).result
    assert isinstance(result, bytes)
    return result


def _carrier(format_: str) -> type[Carrier]:
    if format_ == "word":
        from docpatch.compare.carry.word import WordCarrier

        return WordCarrier
    from docpatch.compare.carry.deck import DeckCarrier

    return DeckCarrier
