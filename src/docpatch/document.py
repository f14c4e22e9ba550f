"""The library's interface. Each command on a file is a method, which returns what the command line prints."""

from collections.abc import Callable, Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

from docpatch.commands.declaration import Option
from docpatch.commands.options import (
    AnyPath,
    Application,
    Approvals,
    DryRun,
    MaxBytes,
    MaxChars,
    NewFile,
    Overwrite,
    Paging,
    Reopen,
    RequireQa,
    Target,
    Version,
)
from docpatch.commands.source import Answer, Source, ok
from docpatch.errors import DocpatchError, shortened
from docpatch.protocol.page import USUAL, Page, require_budget

if TYPE_CHECKING:
    from docpatch.commands.memory import MemoryDocument
    from docpatch.grants.grant import Grant
    from docpatch.grants.permit import Permit

    AnyGrant = Permit | Grant | Mapping[str, Any] | str | PathLike[str]

_JSON_FILE = "a JSON file, or - for standard input"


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
        self._memory: MemoryDocument | None = None
        if isinstance(path, bytes | bytearray | memoryview):
            from docpatch.commands import memory

            self._memory, folders = memory.MemoryDocument(bytes(path)), folders or ()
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
            from docpatch.commands.permits import bind_if_possible

            bind_if_possible(self._source, permit)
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

        return files.read(self._source.versions.select(self._source.versions.named).path, limits.FILE_BYTES)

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
        from docpatch.commands.permits import bind_now
        from docpatch.grants import grant as grants
        from docpatch.grants.permit import Permit

        permit = Permit(*grants.load(grant), resolver=self._resolver, seconds=seconds)
        bind_now(self._source, permit)
        return permit

    def preview(self, patch: Mapping[str, Any], *, grant: "AnyGrant | None" = None) -> Answer:
        """The receipt that `apply` would give. Nothing changes."""
        return self.apply(patch, grant=grant, dry_run=True)

    def cancel(self, grant: "Permit") -> None:
        """End a prepared grant. Once this returns, no patch is committed under it, even one that has begun."""
        grant.cancel()

    def inspect(
        self,
        *targets: Target,
        view: Annotated[
            str | None, Option("outline, text, blanks and more, or several: `capabilities` lists them", "V,W")
        ] = None,
        select: Annotated[
            Mapping[str, Any] | None, Option("preview a select: JSON, a file, or -", "S", mcp="unlisted")
        ] = None,
        for_edit: Annotated[
            bool, Option("add a patch to fill in", "edit", flag="--for", mcp="unlisted")
        ] = False,
        use: Version = None,
        **page: Unpack[Paging],
    ) -> Answer:
        """Read a view of a document, or of targets."""
        from docpatch.commands import read

        return read.inspect(self._source, use, targets, view, Page(**page), for_edit=for_edit, select=select)

    def search(
        self,
        text: Annotated[str, Option("what to find", "TEXT", positional=True)],
        *more: Annotated[str, Option("other phrases to find too", "TEXT", positional=True)],
        paragraphs: Annotated[bool, Option("give whole paragraphs, with their clause numbers")] = False,
        within: Annotated[str | None, Option("search only here", "TARGET", flag="--in")] = None,
        regex: Annotated[bool, Option("TEXT is a regular expression")] = False,
        ignore_case: Annotated[bool, Option("match either case")] = False,
        whole_word: Annotated[bool, Option("match whole words only")] = False,
        exact: Annotated[bool, Option("tell kinds of quote, hyphen and space apart", mcp="unlisted")] = False,
        use: Version = None,
        **page: Unpack[Paging],
    ) -> Answer:
        """Find text, hidden places included."""
        from docpatch.commands import read
        from docpatch.text.needle import AnyOf, Needle

        options = {"regex": regex, "ignore_case": ignore_case, "whole_word": whole_word, "exact": exact}
        needles = [Needle(phrase, **options) for phrase in (text, *more)]
        needle = AnyOf(needles) if more else needles[0]
        return read.search(self._source, use, needle, within, Page(**page), paragraphs=paragraphs)

    def apply(
        self,
        patch: Annotated[Mapping[str, Any], Option(_JSON_FILE, "P")],
        *,
        grant: Annotated[
            "AnyGrant | None", Option("a JSON file that limits what the patch may do", "G", mcp="host")
        ] = None,
        dry_run: DryRun = False,
        out: NewFile = None,
        approve: Approvals = (),
        restart_from_baseline: Annotated[bool, Option("drop the candidate first", mcp="unlisted")] = False,
        reopen: Reopen = False,
        application: Application = None,
        require_qa: RequireQa = False,
        use: Version = None,
        max_chars: MaxChars = USUAL,
        max_bytes: MaxBytes = None,
    ) -> Answer:
        """Run a patch, all or nothing, and write the verified candidate."""
        from docpatch.commands import apply

        require_budget(page := Page(max_chars=max_chars, max_bytes=max_bytes))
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
            application=application,
        )
        if self._memory is not None:
            receipt = self._memory.apply(patch, options)
        else:
            receipt = apply.apply(self._source, patch, options)
        if self._saver is not None and not dry_run and out is None:
            receipt |= self._saver.save(receipt["revision"])
        return shortened(receipt, page.budget)

    def diff(
        self,
        other: Annotated[
            AnyPath | None, Option("the newer file", "OTHER", positional=True, role="input")
        ] = None,
        *,
        redline: Annotated[
            AnyPath | None, Option("write the differences as tracked changes", "OUT", role="output")
        ] = None,
        author: Annotated[str | None, Option("the author of the redline", "NAME")] = None,
        html: Annotated[
            AnyPath | None, Option("write the comparison as one page", "OUT", role="output")
        ] = None,
        overwrite: Overwrite = False,
        use: Version = None,
        **page: Unpack[Paging],
    ) -> Answer:
        """Show what changed in the candidate, or between two files.

        For the candidate, the answer has the review token that `accept` needs.
        """
        from docpatch.commands import diff

        outputs = diff.Outputs(_path(redline), author, _path(html), overwrite, self._allowed_risks)
        return diff.diff(self._source, use, _path(other), outputs, Page(**page))

    def verify(
        self,
        *,
        against: Annotated[AnyPath | None, Option("the earlier file", "OLD", role="input")] = None,
        audit: Annotated[
            AnyPath | None,
            Option(
                "the audit record of the patch between the two, or of create",
                "A",
                role="input",
                mcp="unlisted",
            ),
        ] = None,
        touched: Annotated[
            Sequence[str], Option("the addresses in OLD that may differ", "TARGET", several="one or more")
        ] = (),
        use: Version = None,
    ) -> Answer:
        """Check integrity, or prove that only named targets differ."""
        from docpatch.commands import verify

        if (audit and touched) or (touched and against is None):
            raise DocpatchError("INVALID_REQUEST", "Give --against OLD with either --audit or --touched.")
        if against is None and audit:
            return verify.as_created(self._source, use, Path(audit))
        if against is None:
            return verify.alone(self._source, use)
        path = self._source.versions.select(use).path if use else self._source.path
        return verify.against(path, Path(against), _path(audit), touched)

    def accept(
        self,
        token: Annotated[str, Option("the review_token of diff, render or the review page", "T")],
        *,
        out: Annotated[
            AnyPath | None, Option("also deliver a copy", "NAME", role="output", mcp="unlisted")
        ] = None,
        overwrite: Annotated[
            bool, Option("replace an existing copy", role="overwrite", mcp="unlisted")
        ] = False,
        only: Annotated[
            Sequence[str] | None,
            Option(
                "accept only these changes, by the ids of diff", "ID", several="one or more", mcp="unlisted"
            ),
        ] = None,
        without: Annotated[
            Sequence[str] | None,
            Option(
                "accept all but these changes", "ID", flag="--except", several="one or more", mcp="unlisted"
            ),
        ] = None,
    ) -> Answer:
        """Make the reviewed candidate the accepted version."""
        from docpatch.commands import accept

        return ok(accept.accept(self._source.versions, token, _path(out), overwrite, only, without))

    def merge(self) -> Answer:
        """Make a candidate from a person's newer file and our changes that do not collide with theirs."""
        from docpatch.commands import merge

        return ok(merge.merge(self._source.versions))

    def discard(
        self,
        *,
        # No agent may drop what a person has accepted.
        everything: Annotated[bool, Option("drop the accepted version too", flag="--all", mcp="no")] = False,
    ) -> Answer:
        """Drop the candidate into the backups."""
        from docpatch.store import review

        if self._memory is not None:
            return ok(self._memory.discard())
        return ok(review.discard(self._source.versions, everything))

    def restore(
        self,
        name: Annotated[str | None, Option("the backup to bring back", "BACKUP", positional=True)] = None,
        *,
        last: Annotated[bool, Option("undo the last patch", mcp="indirect")] = False,
        backup: Annotated[bool, Option("back up the working version now", mcp="indirect")] = False,
    ) -> Answer:
        """List backups, make one, bring one back, or undo the last patch."""
        from docpatch.store import backups

        versions = self._source.versions
        if (name is not None) + last + backup > 1:
            raise DocpatchError("INVALID_REQUEST", "Give one of a backup's name, --last and --backup.")
        if name is not None:
            return ok(backups.restore(versions, name))
        if last:
            from docpatch.commands import judge

            return ok(backups.restore_last(versions, judge.merged))
        return ok(backups.make_backup(versions) if backup else backups.list_backups(versions))

    def forget(
        self, *, confirm: Annotated[bool, Option("remove it; without this, only say what it holds")] = False
    ) -> Answer:
        """Remove a document's history: its backups and audit records.

        The original, the accepted file and the candidate stay. The cache of rendered pages is emptied too.
        """
        from docpatch.render import cache
        from docpatch.store import history

        versions = self._source.versions
        answer = history.remove(versions) if confirm else history.describe(versions)
        answer["holds"]["cached_renderings"] = (
            cache.clear()["removed_files"] if confirm else cache.summary()["files"]
        )
        advice = {} if confirm else {"message": "Pass --confirm to remove it for good."}
        return ok({"removed": confirm}, answer, advice)

    def render(
        self,
        *targets: Target,
        changed: Annotated[bool, Option("only what differs from the baseline")] = False,
        sheet: Annotated[bool, Option("one labelled contact sheet")] = False,
        dpi: Annotated[int, Option("pixels an inch (default 96)", "N", mcp="unlisted")] = 96,
        # MCP attaches the pictures to its answer.
        out: Annotated[AnyPath | None, Option("the folder to write into", "DIR", mcp="no")] = None,
        overwrite: Annotated[bool, Option("replace pictures in that folder", mcp="no")] = False,
        application: Application = None,
        use: Version = None,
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
                application=application,
            )
            return opened.head | found | token_of(opened, baseline)

    def qa(
        self,
        *,
        everything: Annotated[
            bool, Option("also what the baseline already had", flag="--all", mcp="indirect")
        ] = False,
        use: Version = None,
        **page: Unpack[Paging],
    ) -> Answer:
        """Check layout, with no office application.

        Only findings that are new or worse than in the baseline are given, unless `everything`.
        """
        from docpatch.commands import read

        return read.qa(self._source, use, Page(**page), everything=everything)

    def export(
        self,
        target: Annotated[
            str | None, Option("only this part, such as a table", "TARGET", positional=True)
        ] = None,
        *,
        to: Annotated[Literal["pdf", "txt", "md", "csv", "index"], Option("the kind of file")],
        out: Annotated[AnyPath, Option("the file to write", "PATH", role="output")],
        markup: Annotated[bool, Option("show tracked changes in a PDF", mcp="unlisted")] = False,
        overwrite: Overwrite = False,
        application: Application = None,
        use: Version = None,
    ) -> Answer:
        """Write a PDF, text, Markdown, CSV or index file."""
        from docpatch.commands import export

        return export.export(
            self._source,
            use,
            target,
            to,
            Path(out),
            overwrite,
            self._allowed_risks,
            application,
            markup=markup,
        )

    def create(
        self,
        spec: Annotated[Mapping[str, Any], Option(_JSON_FILE, "S")],
        *,
        template: Annotated[
            AnyPath | None, Option("a built-in template's name, or a file", "T", role="template")
        ] = None,
        out: NewFile = None,
        dry_run: DryRun = False,
        overwrite: Overwrite = False,
        reopen: Reopen = False,
        application: Application = None,
        require_qa: RequireQa = False,
    ) -> Answer:
        """Make a new deck or document from a spec."""
        from docpatch.commands import apply, create

        if self._permits or self._source.has_selection:
            raise DocpatchError(
                "NOT_GRANTED", "A grant or a selection allows edits, not a new document in its place."
            )
        options = apply.Options(
            out=_path(out),
            dry_run=dry_run,
            allowed_risks=self._allowed_risks,
            reopen=reopen or self._reopen,
            require_qa=require_qa or self._require_qa,
            folders=self._folders,
            application=application,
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
