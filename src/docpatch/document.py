"""The library's face: one method for each command, answering as the command line prints."""

from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from docpatch.commands.source import Answer, Source, ok
from docpatch.errors import DocpatchError
from docpatch.protocol.paging import Page

if TYPE_CHECKING:
    from docpatch.commands.memory import Memory
    from docpatch.grants.grant import Grant
    from docpatch.grants.permit import Permit

    AnyGrant = Permit | Grant | Mapping[str, Any] | str | PathLike[str]

Use = Literal["original", "accepted", "candidate"]
AnyPath = str | PathLike[str]


class Paging(TypedDict, total=False):
    """Which columns and which page of a list to give."""

    fields: Sequence[str] | None
    cursor: str | None
    max_chars: int
    max_bytes: int | None


class Document:
    """A Word or PowerPoint file, given by any of its three paths or as bytes. Methods raise `DocpatchError`.

    The options are the host's, and hold for every call. `folders` is where a patch's files may lie: by default
    the working folder, or for bytes nowhere. `reopen` and `require_qa` make those checks mandatory. `grant`
    limits every patch, `resolver` loads a grant's resources, and `save` is given each new revision. `warm`
    keeps the file parsed between calls, which must then come from one thread at a time.
    """

    def __init__(
        self,
        path: AnyPath | bytes,
        *,
        folders: Sequence[AnyPath] | None = None,
        allow_risks: Collection[str] = (),
        reopen: bool = False,
        require_qa: bool = False,
        grant: "AnyGrant | None" = None,
        resolver: Callable[[str], bytes] | None = None,
        save: Callable[[bytes, str], object] | None = None,
        warm: bool = False,
    ) -> None:
        self._memory: Memory | None = None
        if isinstance(path, bytes | bytearray | memoryview):
            from docpatch.commands import memory

            self._memory, folders = memory.Memory(bytes(path)), folders or ()
            self._source: Source = self._memory
        elif warm:
            from docpatch.commands.cached_document import CachedDocument

            self._source = CachedDocument(Path(path))
        else:
            self._source = Source(Path(path))
        self._folders = [Path.cwd()] if folders is None else [Path(folder) for folder in folders]
        self._allowed_risks = frozenset(allow_risks)
        self._reopen, self._require_qa = reopen, require_qa
        self._resolver = resolver
        self._permits = self._permits_for(grant)
        for permit in self._permits:
            from docpatch.commands.permits import tie_if_possible

            tie_if_possible(self._source, permit)
        self._saver = None
        if save is not None:
            from docpatch.commands.save_hook import Saver

            self._saver = Saver(save, lambda: self.data)

    @property
    def data(self) -> bytes:
        """The bytes of the working version."""
        if self._memory is not None:
            return self._memory.data
        from docpatch.engine import files
        from docpatch.package import limits

        return files.read(self._source.versions.select().path, limits.FILE_BYTES)

    @property
    def saved(self) -> bool:
        """Whether the save hook succeeded for the revision that is current now."""
        return self._saver is not None and self._saver.is_saved

    def save(self) -> Answer:
        """Give the working version to the save hook, as after a failure. `apply` does so by itself."""
        if self._saver is None:
            raise DocpatchError("INVALID_REQUEST", "This Document has no save hook. Give it one with save=.")
        return ok(self._saver.save())

    def prepare(self, grant: "Grant | Mapping[str, Any] | AnyPath", *, seconds: float = 60) -> "Permit":
        """Tie a grant to the nodes that it names now, for `preview` and `apply`. It lasts five minutes at most."""
        from docpatch.commands.permits import tie_now
        from docpatch.grants import grant as grants
        from docpatch.grants.permit import Permit

        permit = Permit(*grants.load(grant), resolver=self._resolver, seconds=seconds)
        tie_now(self._source, permit)
        return permit

    def preview(self, patch: Mapping[str, Any], *, grant: "AnyGrant | None" = None) -> Answer:
        """The receipt that `apply` would give. Nothing changes."""
        return self.apply(patch, grant=grant, dry_run=True)

    def cancel(self, grant: "Permit") -> None:
        """End a prepared grant. Once this returns, no patch is committed under it, even one that has begun."""
        grant.cancel()

    def inspect(
        self,
        *targets: str,
        view: str | None = None,
        for_edit: bool = False,
        use: Use | None = None,
        **page: Unpack[Paging],
    ) -> Answer:
        """Read a view of the whole document, or of targets."""
        from docpatch.commands import read

        return read.inspect(self._source, use, targets, view, Page(**page), for_edit=for_edit)

    def search(
        self,
        text: str,
        *,
        within: str | None = None,
        regex: bool = False,
        ignore_case: bool = False,
        whole_word: bool = False,
        exact: bool = False,
        use: Use | None = None,
        **page: Unpack[Paging],
    ) -> Answer:
        """Find text across runs, everywhere a reader can see it."""
        from docpatch.commands import read
        from docpatch.text.needle import Needle

        needle = Needle(text, regex=regex, ignore_case=ignore_case, whole_word=whole_word, exact=exact)
        return read.search(self._source, use, needle, within, Page(**page))

    def apply(
        self,
        patch: Mapping[str, Any],
        *,
        grant: "AnyGrant | None" = None,
        dry_run: bool = False,
        out: AnyPath | None = None,
        approve: Collection[str] = (),
        restart_from_baseline: bool = False,
        reopen: bool = False,
        require_qa: bool = False,
        use: Use | None = None,
    ) -> Answer:
        """Run a patch, all or nothing, and write the verified candidate (or `out`)."""
        from docpatch.commands import apply

        options = apply.Options(
            use,
            _path(out),
            dry_run,
            restart_from_baseline,
            approve,
            self._allowed_risks,
            reopen or self._reopen,
            require_qa or self._require_qa,
            self._folders,
            [*self._permits_for(grant), *self._permits],
        )
        if self._memory is not None:
            receipt = self._memory.apply(patch, options)
        else:
            receipt = apply.apply(self._source, patch, options)
        if self._saver is None or dry_run or out is not None:
            return receipt
        return receipt | self._saver.save(receipt["revision"])

    def diff(
        self,
        other: AnyPath | None = None,
        *,
        redline: AnyPath | None = None,
        author: str | None = None,
        html: AnyPath | None = None,
        overwrite: bool = False,
        use: Use | None = None,
        **page: Unpack[Paging],
    ) -> Answer:
        """What changed: in the candidate, with its review token, or from this very file to `other`."""
        from docpatch.commands import diff

        outputs = diff.Outputs(_path(redline), author, _path(html), overwrite, self._allowed_risks)
        return diff.diff(self._source, use, _path(other), outputs, Page(**page))

    def verify(
        self,
        *,
        against: AnyPath | None = None,
        audit: AnyPath | None = None,
        touched: Sequence[str] = (),
        use: Use | None = None,
    ) -> Answer:
        """Check integrity, or prove that only what an audit record or `touched` names differs from `against`."""
        from docpatch.commands import verify

        if (audit and touched) or (touched and against is None):
            raise DocpatchError("INVALID_REQUEST", "Give --against OLD with either --audit or --touched.")
        if against is None and audit:
            return verify.as_created(self._source, use, Path(audit))
        if against is None:
            return verify.alone(self._source, use)
        path = self._source.versions.select(use).path if use else self._source.path
        return verify.against(path, Path(against), _path(audit), touched)

    def accept(self, token: str, *, out: AnyPath | None = None, overwrite: bool = False) -> Answer:
        """Make the reviewed candidate the accepted version, and deliver a copy to `out`."""
        from docpatch.store import review

        return ok(review.accept(self._source.versions, token, _path(out), overwrite))

    def discard(self, *, everything: bool = False) -> Answer:
        """Drop the candidate, or with `everything` the accepted version too. Both go to the backups."""
        from docpatch.store import review

        if self._memory is not None:
            return ok(self._memory.discard())
        return ok(review.discard(self._source.versions, everything))

    def restore(self, name: str | None = None, *, last: bool = False, backup: bool = False) -> Answer:
        """List the backups, bring one back by `name`, undo the `last` patch, or make a `backup`."""
        from docpatch.store import backups

        versions = self._source.versions
        if (name is not None) + last + backup > 1:
            raise DocpatchError("INVALID_REQUEST", "Give one of a backup's name, --last and --backup.")
        if name is not None:
            return ok(backups.restore(versions, name))
        if last:
            return ok(backups.restore_last(versions))
        return ok(backups.make_backup(versions) if backup else backups.list_backups(versions))

    def render(
        self,
        *targets: str,
        changed: bool = False,
        sheet: bool = False,
        dpi: int = 96,
        out: AnyPath | None = None,
        overwrite: bool = False,
        use: Use | None = None,
    ) -> Answer:
        """Make PNG pictures of pages, slides or objects."""
        from docpatch.commands.diff import token_of
        from docpatch.render import pictures

        with self._source.open(use) as opened, self._source.baseline(opened.version) as baseline:
            found = pictures.render(
                opened.model,
                list(targets),
                baseline=opened.model if opened.version == "original" else baseline,
                changed=changed,
                out=_path(out),
                dpi=dpi,
                sheet=sheet,
                allowed_risks=self._allowed_risks,
                overwrite=overwrite,
            )
            return opened.head | found | token_of(opened, baseline)

    def qa(self, *, everything: bool = False, use: Use | None = None, **page: Unpack[Paging]) -> Answer:
        """Layout findings that are new or worse than in the baseline, or with `everything` all of them."""
        from docpatch.commands import read

        return read.qa(self._source, use, Page(**page), everything=everything)

    def export(
        self,
        target: str | None = None,
        *,
        to: Literal["pdf", "txt", "md", "csv", "index"],
        out: AnyPath,
        overwrite: bool = False,
        use: Use | None = None,
    ) -> Answer:
        """Write a sidecar file. None is ever read back into a document."""
        from docpatch.commands import export

        return export.export(self._source, use, target, to, Path(out), overwrite, self._allowed_risks)

    def create(
        self,
        spec: Mapping[str, Any],
        *,
        template: AnyPath | None = None,
        out: AnyPath | None = None,
        dry_run: bool = False,
        overwrite: bool = False,
    ) -> Answer:
        """Make this document or deck from a spec, as a candidate (or `out`)."""
        from docpatch.commands import apply, create

        if self._permits or self._source.has_selection:
            raise DocpatchError(
                "NOT_GRANTED", "A grant or a selection allows edits, not a new document in its place."
            )
        options = apply.Options(
            out=_path(out),
            dry_run=dry_run,
            allowed_risks=self._allowed_risks,
            reopen=self._reopen,
            require_qa=self._require_qa,
            folders=self._folders,
        )
        return create.create(self._source, spec, template, options, overwrite=overwrite)

    def _permits_for(self, grant: "AnyGrant | None") -> "list[Permit]":
        if grant is None:
            return []
        from docpatch.grants import grant as grants
        from docpatch.grants.permit import Permit

        return [grant if isinstance(grant, Permit) else Permit(*grants.load(grant), resolver=self._resolver)]


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)
