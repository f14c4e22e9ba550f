"""Opens the document that content or styles come from."""

from contextlib import AbstractContextManager, nullcontext

from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.package.package import Package
from docpatch.protocol import claims
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.steps import Steps
from docpatch.word.model import WordModel, word_model
from docpatch.word.revisions import resolver, revision_scope


class _Unchecked:
    """A source is changed in memory only, and is never written."""

    def checking(self, claim: claims.TreeClaim) -> AbstractContextManager[None]:
        return nullcontext()

    def follow(self, claim: claims.PackageClaim) -> None:
        pass

    def expect(self, claim: claims.Absence) -> None:
        pass

    def remember(self, lender: claims.Lender) -> None:
        pass

    def inside(self, part: str, package: Package) -> "_Unchecked":
        return self


def opened(edit: Edit, file: File | None) -> WordModel:
    """A private copy of a file that a patch names; without one, of the document as it was read."""
    data = edit.package.archive if file is None else edit.file(file, limits.FILE_BYTES)
    try:
        source = Package(data, editable=True)
        if source.format != "word":
            raise DocpatchError("UNSUPPORTED_FILE", "It is a deck. Name a Word file.")
    except DocpatchError as error:
        name = file and (file.path or file.ref)
        raise DocpatchError(error.code, f"{name} cannot be read. {error.message}") from None
    edit.sources.append(source.as_opened())
    return type(word_model(edit))(source)


def accept_revisions(source: WordModel) -> bool:
    """Accept the tracked changes of a copy from `opened`. Returns whether there were any."""
    if not (marks := revision_scope.everywhere(source)):
        return False
    steps = Steps(source, _Unchecked(), None)
    edit = Edit(source, steps, allowed_risks=("protection",), read_file=lambda *_: b"")
    resolver.resolve(edit, source, marks, accept=True)
    return True
