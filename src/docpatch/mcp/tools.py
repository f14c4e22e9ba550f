"""The ten tools. Each has a description for agents, and takes the arguments that its commands declare.

A tool that serves several commands has fields of its own, by which it chooses among them.
"""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from docpatch.commands import discovery, templates
from docpatch.commands.declaration import Function
from docpatch.commands.source import Answer, Source
from docpatch.document import Document
from docpatch.errors import DocpatchError
from docpatch.mcp.invocation import invoke
from docpatch.mcp.open_documents import OpenDocuments
from docpatch.mcp.policy import Policy
from docpatch.protocol.fields import Fields
from docpatch.store.layout import DocumentPaths

Values = dict[str, Any]
"""The commands' arguments that an agent sent, by name."""

_PATCH = {
    "properties": {
        "revision": {"type": "string"},
        "read": {"type": "string"},
        "operations": {"type": "array", "items": {"type": "object"}},
        "track": {"type": "object"},
    },
    "required": ["operations"],
}


class Call(Fields, kw_only=True):
    commands: ClassVar[tuple[Function, ...]]
    writes: ClassVar[bool] = False
    """Whether the tool is there to write, so that a read-only server does not list it."""

    def is_writing(self, values: Values) -> bool:
        return self.writes and not values.get("dry_run")

    def run(self, documents: OpenDocuments, values: Values) -> Answer:
        raise NotImplementedError


class OnFile(Call, kw_only=True):
    file: str

    def run(self, documents: OpenDocuments, values: Values) -> Answer:
        return invoke(documents, self.commands[0], values, self.file)


class Inspect(OnFile, kw_only=True):
    """Read a view of a file or of `targets`. Default: outline; with targets, text. Others, or several with commas:
    blanks, fonts, charts, shapes, layouts, comments, revisions, format. Pass `next` as `cursor`."""

    commands = (Document.inspect,)


class Search(OnFile, kw_only=True):
    """Find `text` and `more` phrases, everywhere or `within` a target."""

    commands = (Document.search,)


class Apply(OnFile, kw_only=True):
    """Run a patch, all or nothing, into a verified candidate (or the new file `out`).
    Example: {"revision":R,"read":C,"operations":[{"op":"replace_text","target":"p5","find":"30","replace":"45"}]}.
    For many, list targets or give "select":{"role":"title","expect_count":"all"}.
    "result":"x" names what an operation made as "$x".
    "track":{"author":A} writes Word tracked changes."""

    commands = (Document.apply,)
    writes = True

    patch: Annotated[dict[str, Any], Meta(extra_json_schema=_PATCH)]

    def run(self, documents: OpenDocuments, values: Values) -> Answer:
        policy, guard = documents.policy, self.patch.get("guard")
        if self.patch.get("revision") == "any":
            policy.require(
                policy.allow_any_revision, "--allow-any-revision", 'Applying a patch to "any" revision'
            )
        if "out" in values and isinstance(guard, dict) and guard.get("allow_overwrite"):
            policy.require(policy.allow_overwrite, "--allow-overwrite", "Overwriting a file")
        if self.is_writing(values) and self._drops_edits(policy, values):
            _require_discard(policy)
        return super().run(documents, values | {"patch": self.patch})

    def _drops_edits(self, policy: Policy, values: Values) -> bool:
        if policy.path(self.file).is_dir():
            return bool(values.get("restart_from_baseline")) or values.get("use") not in (None, "candidate")
        working = DocumentPaths(policy.document(self.file)).working()
        if working is None:
            return False
        if values.get("restart_from_baseline") and working.name == "candidate":
            return True
        return "out" not in values and values.get("use") not in (None, "candidate", working.name)


class Diff(OnFile, kw_only=True):
    """What the candidate changed, or from `file` to `other`. `redline` (.docx) or `html` writes it to a file."""

    commands = (Document.diff,)

    def is_writing(self, values: Values) -> bool:
        return "redline" in values or "html" in values


class Render(OnFile, kw_only=True):
    """Pictures of pages, slides or `targets`; only those `changed`; or one contact `sheet`."""

    commands = (Document.render,)


class Check(OnFile, kw_only=True):
    """qa (default): layout faults that edits added, or `all`, each with a fix. verify: file integrity, or that
    only `touched` differs from the file `against`."""

    commands = (Document.qa, Document.verify)

    kind: Literal["qa", "verify"] = "qa"
    all: bool = False

    def run(self, documents: OpenDocuments, values: Values) -> Answer:
        if self.kind == "verify" or "against" in values or "audit" in values or values.get("touched"):
            return invoke(documents, Document.verify, values, self.file)
        return invoke(documents, Document.qa, values | {"everything": self.all}, self.file)


class Export(OnFile, kw_only=True):
    """Write a sidecar file of a document or of `target`."""

    commands = (Document.export,)
    writes = True


class Create(OnFile, kw_only=True):
    """Make a deck or document from `spec` (see schema). Or fill `template` from `data`, `rows` or a JSON or CSV
    `data_file`; for rows, `file` is a folder and `name` like "{{client}}.docx"."""

    commands = (Document.create, templates.fill)
    writes = True

    data: dict[str, Any] | None = None
    rows: list[dict[str, Any]] | None = None
    data_file: str | None = None

    def run(self, documents: OpenDocuments, values: Values) -> Answer:
        if documents.policy.grant is not None:
            raise DocpatchError("NOT_GRANTED", "The server's grant allows edits, not new documents.")
        given = [each for each in (self.data, self.rows, self.data_file) if each is not None]
        if "spec" in values and not given:
            return invoke(documents, Document.create, values, self.file)
        if "spec" in values or len(given) != 1 or "template" not in values:
            raise DocpatchError(
                "INVALID_REQUEST", 'Give "spec", or else "template" and one of data, rows and data_file.'
            )
        if "out" in values:
            raise DocpatchError("INVALID_REQUEST", 'A template is filled into "file". Leave out "out".')
        return invoke(documents, templates.fill, values | {"data": given[0], "out": self.file})


class Schema(Call, kw_only=True):
    """The fields and an example of each of `ops`. With no argument, lists operations and views. `topic` create
    describes a spec; templates lists them, or describes `template`."""

    commands = (discovery.schema_of, discovery.doctor, templates.list_templates, templates.inspect)

    ops: Annotated[list[str], Meta(max_length=30)] | None = None
    topic: Literal["create", "select", "templates", "doctor"] | None = None

    def run(self, documents: OpenDocuments, values: Values) -> Answer:
        if "template" in values:
            return invoke(documents, templates.inspect, values)
        if self.topic == "templates":
            return invoke(documents, templates.list_templates, values)
        if self.topic == "doctor" and not self.ops:
            return invoke(documents, discovery.doctor, values)
        if self.topic in ("create", "select") and not self.ops:
            values = values | {"command": self.topic}
        elif self.ops or not values.get("op"):
            values = values | {"brief": self.ops or []}
        return invoke(documents, discovery.schema_of, values)


class Versions(OnFile, kw_only=True):
    """List or make backups, undo the last patch, or restore backup `name` as the candidate. On the person's
    word, if the host allows: discard the candidate, or accept it with the review_token of diff."""

    commands = (Document.restore, Document.discard, Document.accept, Document.merge)
    writes = True

    action: Literal["list", "backup", "undo", "restore", "merge", "discard", "accept"]

    def is_writing(self, values: Values) -> bool:
        return self.action != "list"

    def run(self, documents: OpenDocuments, values: Values) -> Answer:
        policy, action = documents.policy, self.action
        if action == "accept":
            policy.require(policy.allow_accept, "--allow-accept", "Accepting")
        elif action == "discard" or (
            action in ("undo", "restore", "merge") and _is_limited(policy, self.file)
        ):
            _require_discard(policy)
        if (action == "accept") != ("token" in values) or (action == "restore") != ("name" in values):
            raise DocpatchError("INVALID_REQUEST", 'Give "token" with accept, and "name" with restore, only.')
        if action == "accept":
            return invoke(documents, Document.accept, values, self.file)
        if action == "merge":
            return invoke(documents, Document.merge, values, self.file)
        if action == "discard":
            return invoke(documents, Document.discard, values, self.file)
        values = values | {"last": action == "undo", "backup": action == "backup"}
        return invoke(documents, Document.restore, values, self.file)


CALLS = (Inspect, Search, Apply, Diff, Render, Check, Export, Create, Schema, Versions)


def _is_limited(policy: Policy, file: str) -> bool:
    """Whether a grant or a selection is in force. Going back a revision would change more than it allows."""
    return policy.grant is not None or Source(policy.document(file)).has_selection


def _require_discard(policy: Policy) -> None:
    policy.require(policy.allow_discard, "--allow-discard", "Dropping edits")
