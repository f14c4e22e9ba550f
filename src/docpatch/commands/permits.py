"""Puts one `apply` under its grants: the host's, and the person's selection."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from msgspec.structs import replace

from docpatch.commands.source import Source
from docpatch.engine.files import Folders
from docpatch.engine.runner import Host
from docpatch.errors import DocpatchError
from docpatch.grants.locators import Locator
from docpatch.grants.permit import Permit, Selection
from docpatch.grants.watch import Watch
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File


class Permits:
    """The grants on one patch. With `is_lasting` its result becomes a version, which the grants then follow."""

    def __init__(
        self, source: Source, permits: Sequence[Permit], folders: Folders, *, is_lasting: bool
    ) -> None:
        self._permits = [*permits, *([Selection(source.versions)] if source.has_selection else [])]
        self._folders = folders
        self._layout = source.layout if is_lasting else None
        self._watches: list[Watch] = []
        for permit in self._permits:
            permit.attach(source.document_id, source.layout)

    def limit(self, host: Host) -> Host:
        return replace(host, read_file=self._read_file, watch=self._watch)

    def committing(self, revision: str) -> AbstractContextManager[None]:
        """A context to hold while the result is published. Call this while the base is still open."""
        self.require_live()
        return self._holding(revision, [watch.ties() for watch in self._watches])

    @contextmanager
    def _holding(self, revision: str, tied: list[list[Locator]]) -> Iterator[None]:
        with ExitStack() as stack:
            for permit, ties in zip(self._permits, tied, strict=True):
                stack.enter_context(permit.committing(revision, ties, self._layout))
            self.require_live()
            yield

    def require_live(self) -> None:
        for permit in self._permits:
            permit.require_live()

    def _watch(self, edit: Edit) -> Sequence[Watch]:
        self._watches = [permit.watch(edit) for permit in self._permits]
        for permit in self._permits:
            permit.keep(self._layout)  # A refused patch has fixed the grant's meaning too.
        return self._watches

    def _read_file(self, file: File, most_bytes: int) -> bytes:
        limiting = [permit for permit in self._permits if permit.limits_files]
        if not limiting or (file.path is None) == (file.ref is None):
            return self._folders(file, most_bytes)
        values = [permit.resource(file, self._folders.find) for permit in limiting]
        data = limiting[0].load(values[0], most_bytes)
        if path := limiting[0].path_of(values[0]):
            self._folders.note(path)
        self.require_live()
        return data


def bind_now(source: Source, permit: Permit) -> None:
    """Resolve a grant's addresses in the working version, which fixes their meaning. Nothing is written."""
    permit.attach(source.document_id, source.layout)
    with source.open(None, by_name=False) as opened:
        permit.held(opened.model)


def bind_if_possible(source: Source, permit: Permit) -> None:
    """Like `bind_now`, but a grant that does not fit raises only at the first write. Reading still works."""
    with suppress(DocpatchError):
        bind_now(source, permit)
