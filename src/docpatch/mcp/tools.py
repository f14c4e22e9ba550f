"""The ten tools. Each is its arguments, its description for agents, and the library call that it makes."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from docpatch.commands import discovery
from docpatch.commands.source import Answer, Source
from docpatch.document import Paging, Use
from docpatch.errors import DocpatchError
from docpatch.mcp.open_documents import OpenDocuments
from docpatch.protocol.fields import Fields
from docpatch.store.layout import Layout

_PATCH = {
    "properties": {
        "revision": {"type": "string"},
        "operations": {"type": "array", "items": {"type": "object"}},
        "track": {"type": "object"},
    },
    "required": ["operations"],
}


class Call(Fields, kw_only=True):
    writes: ClassVar[bool] = False
    """Whether the tool is there to write, so that a read-only server does not list it."""

    def is_writing(self) -> bool:
        return self.writes

    def run(self, documents: OpenDocuments) -> Answer:
        raise NotImplementedError


class OnFile(Call, kw_only=True):
    file: str


class Paged(OnFile, kw_only=True):
    cursor: str | None = None

    def page(
        self, documents: OpenDocuments, fields: list[str] | None = None, max_chars: int | None = None
    ) -> Paging:
        most = documents.policy.max_chars
        return Paging(
            cursor=self.cursor,
            fields=fields,
            max_chars=min(max_chars or most, most),
            max_bytes=documents.policy.max_bytes,
        )


class Inspect(Paged, kw_only=True):
    """Read a view of a file or of `targets`. Default: outline; with targets, text. Others: tables, charts,
    shapes, layouts, notes, comments, revisions, controls, format, images. Pass `next` as `cursor`."""

    targets: list[str] | None = None
    view: str | None = None
    fields: list[str] | None = None
    use: Use | None = None
    max_chars: int | None = None

    def run(self, documents: OpenDocuments) -> Answer:
        with documents.document(self.file) as document:
            page = self.page(documents, self.fields, self.max_chars)
            return document.inspect(*self.targets or (), view=self.view, use=self.use, **page)


class Search(Paged, kw_only=True):
    """Find text everywhere a reader can see it, or `within` a target."""

    text: str
    within: str | None = None
    regex: bool = False
    ignore_case: bool = False
    whole_word: bool = False

    def run(self, documents: OpenDocuments) -> Answer:
        with documents.document(self.file) as document:
            return document.search(
                self.text,
                within=self.within,
                regex=self.regex,
                ignore_case=self.ignore_case,
                whole_word=self.whole_word,
                **self.page(documents),
            )


class Apply(OnFile, kw_only=True):
    """Run a patch, all or nothing, into a verified candidate (or the new file `out`).
    Example: {"revision":R,"operations":[{"op":"replace_text","target":"p5#a3f9","find":"30","replace":"45"}]}.
    Addresses refer to the revision read. "result":"x" names what an operation made as "$x".
    "track":{"author":A} writes Word tracked changes. The receipt has the next revision and addresses."""

    writes = True

    patch: Annotated[dict[str, Any], Meta(extra_json_schema=_PATCH)]
    dry_run: bool = False
    out: str | None = None
    use: Use | None = None

    def is_writing(self) -> bool:
        return not self.dry_run

    def run(self, documents: OpenDocuments) -> Answer:
        policy, guard = documents.policy, self.patch.get("guard")
        if self.patch.get("revision") == "any":
            policy.require("allow_any_revision", 'Applying a patch to "any" revision')
        if self.out is not None and isinstance(guard, dict) and guard.get("allow_overwrite"):
            policy.require("allow_overwrite", "Overwriting a file")
        if self.out is None and self.use not in (None, "candidate") and not self.dry_run:
            _require_nothing_dropped(documents, self.file, self.use)
        out = None if self.out is None else policy.output(self.out)
        with documents.document(self.file) as document:
            return document.apply(
                self.patch, dry_run=self.dry_run, out=out, approve=policy.approve, use=self.use
            )


class Diff(Paged, kw_only=True):
    """What the candidate changed, or from `file` to `other`. `redline` (.docx) or `html` writes it to a file."""

    other: str | None = None
    redline: str | None = None
    html: str | None = None

    def is_writing(self) -> bool:
        return self.redline is not None or self.html is not None

    def run(self, documents: OpenDocuments) -> Answer:
        policy = documents.policy
        with documents.document(self.file) as document:
            return document.diff(
                None if self.other is None else policy.path(self.other),
                redline=None if self.redline is None else policy.output(self.redline),
                html=None if self.html is None else policy.output(self.html),
                **self.page(documents),
            )


class Render(OnFile, kw_only=True):
    """Pictures of pages, slides or `targets`; only those `changed`; or one contact `sheet`."""

    targets: list[str] | None = None
    changed: bool = False
    sheet: bool = False
    dpi: int = 96
    use: Use | None = None

    def run(self, documents: OpenDocuments) -> Answer:
        with documents.document(self.file) as document:
            targets = self.targets or ()
            return document.render(
                *targets, changed=self.changed, sheet=self.sheet, dpi=self.dpi, use=self.use
            )


class Check(Paged, kw_only=True):
    """qa (default): layout faults that edits added, or `all`, each with a fix. verify: file integrity, or that
    only `touched` differs from the file `against`."""

    kind: Literal["qa", "verify"] = "qa"
    all: bool = False
    against: str | None = None
    touched: list[str] | None = None

    def run(self, documents: OpenDocuments) -> Answer:
        against = None if self.against is None else documents.policy.path(self.against)
        with documents.document(self.file) as document:
            if self.kind == "verify" or against is not None or self.touched:
                return document.verify(against=against, touched=self.touched or ())
            return document.qa(everything=self.all, **self.page(documents))


class Export(OnFile, kw_only=True):
    """Write a sidecar file of a document or of `target`."""

    writes = True

    to: Literal["pdf", "txt", "md", "csv", "index"]
    out: str
    target: str | None = None
    overwrite: bool = False

    def run(self, documents: OpenDocuments) -> Answer:
        if self.overwrite:
            documents.policy.require("allow_overwrite", "Overwriting a file")
        out = documents.policy.output(self.out)
        with documents.document(self.file) as document:
            return document.export(self.target, to=self.to, out=out, overwrite=self.overwrite)


class Create(OnFile, kw_only=True):
    """Make a deck or document from `spec` (see schema). Or fill `template` from `data`, `rows` or a JSON or CSV
    `data_file`; for rows, `file` is a folder and `name` like "{{client}}.docx"."""

    writes = True

    spec: dict[str, Any] | None = None
    template: str | None = None
    data: dict[str, Any] | None = None
    rows: list[dict[str, Any]] | None = None
    data_file: str | None = None
    name: str | None = None
    overwrite: bool = False

    def run(self, documents: OpenDocuments) -> Answer:
        policy = documents.policy
        if self.overwrite:
            policy.require("allow_overwrite", "Overwriting a file")
        if policy.grant is not None:
            raise DocpatchError("NOT_GRANTED", "The server's grant allows edits, not new documents.")
        template = None if self.template is None else _template(documents, self.template)
        given = [each for each in (self.data, self.rows, self.data_file) if each is not None]
        if self.spec is not None and not given:
            with documents.document(self.file) as document:
                return document.create(self.spec, template=template, overwrite=self.overwrite)
        if self.spec is not None or len(given) != 1 or template is None:
            raise DocpatchError(
                "INVALID_REQUEST", 'Give "spec", or else "template" and one of data, rows and data_file.'
            )
        return _fill(documents, self, template, given[0])


class Schema(Call, kw_only=True):
    """The fields and an example of each of `ops`. With no argument, lists operations and views. `topic` create
    describes a spec; templates lists them, or describes `template`."""

    ops: Annotated[list[str], Meta(max_length=30)] | None = None
    topic: Literal["create", "templates", "doctor"] | None = None
    template: str | None = None
    cursor: str | None = None

    def run(self, documents: OpenDocuments) -> Answer:
        if self.template is not None or self.topic == "templates":
            from docpatch.commands import templates

            if self.template is None:
                return templates.list_templates()
            page = Paging(
                cursor=self.cursor, max_chars=documents.policy.max_chars, max_bytes=documents.policy.max_bytes
            )
            return templates.inspect(_template(documents, self.template), **page)
        if self.topic is not None and not self.ops:
            return discovery.doctor() if self.topic == "doctor" else discovery.schema_of("create")
        return discovery.schema_of(brief=self.ops or [])


class Versions(OnFile, kw_only=True):
    """List or make backups, undo the last patch, or restore backup `name` as the candidate. On the person's
    word, if the host allows: discard the candidate, or accept it with the review_token of diff."""

    writes = True

    action: Literal["list", "backup", "undo", "restore", "discard", "accept"]
    name: str | None = None
    token: str | None = None

    def is_writing(self) -> bool:
        return self.action != "list"

    def run(self, documents: OpenDocuments) -> Answer:
        policy, action = documents.policy, self.action
        if action == "accept":
            policy.require("allow_accept", "Accepting")
        elif action == "discard" or (action in ("undo", "restore") and _is_limited(documents, self.file)):
            policy.require("allow_discard", "Dropping edits")
        if (action == "accept") != (self.token is not None) or (action == "restore") != (
            self.name is not None
        ):
            raise DocpatchError("INVALID_REQUEST", 'Give "token" with accept, and "name" with restore, only.')
        with documents.document(self.file) as document:
            if self.token is not None:
                return document.accept(self.token)
            if action == "discard":
                return document.discard()
            return document.restore(self.name, last=action == "undo", backup=action == "backup")


CALLS = (Inspect, Search, Apply, Diff, Render, Check, Export, Create, Schema, Versions)


def _is_limited(documents: OpenDocuments, file: str) -> bool:
    """Going back to another revision would change more than a grant or a selection allows."""
    return documents.policy.grant is not None or Source(documents.policy.document(file)).has_selection


def _require_nothing_dropped(documents: OpenDocuments, file: str, use: str | None) -> None:
    working = Layout(documents.policy.document(file)).working()
    if working is not None and working.name != use:
        documents.policy.require("allow_discard", "Dropping edits")


def _template(documents: OpenDocuments, name: str) -> str:
    """A built-in template's name, or a file inside the roots."""
    from docpatch.compose import builtin

    return name if name in builtin.names() else str(documents.policy.path(name))


def _fill(
    documents: OpenDocuments, call: Create, template: str, data: str | dict[str, Any] | list[Any]
) -> Answer:
    from docpatch.commands import templates

    policy = documents.policy
    out = policy.output(call.file)
    return templates.fill(
        template,
        policy.path(data) if isinstance(data, str) else data,
        str(out),
        name=call.name,
        overwrite=call.overwrite,
        allow_risks=policy.allow_risks,
        folders=policy.roots,
        max_chars=min(policy.max_chars, policy.max_bytes or policy.max_chars),
    )
