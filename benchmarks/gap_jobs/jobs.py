"""What a shape and a job are, and the jobs that suit both formats."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from docpatch import Document
from docpatch.compose import sample_files, samples
from docpatch.protocol import registry

OUTSIDE = "Outsider"
"""Every file has this word once, outside its bulk."""
EVERYWHERE = "30 days"


def entry(number):
    """One of the many texts of a file's bulk."""
    words = ("licence", "invoice", "renewal", "handover", "audit", "refund", "warranty")
    return f"Entry {number}: the {words[number % 7]} follows the {words[number % 5]} within {EVERYWHERE}."


class File:
    """A generated file, as a job sees it while it words its request."""

    def __init__(self, path: Path, size: int):
        self.path, self.size = path, size
        self.revision = hashlib.sha256(path.read_bytes()).hexdigest()[:16]

    @cached_property
    def entries(self) -> list[str]:
        """The address of each `entry`, without its check."""
        document, found, cursor = Document(self.path, warm=True), [], None
        while True:
            answer = document.search(
                r"Entry \d+:", regex=True, fields=["at"], cursor=cursor, max_chars=262_144
            )
            found += [row[0].partition("#")[0] for row in answer["rows"]]
            if (cursor := answer.get("next")) is None:
                return found

    @property
    def middle(self) -> str:
        return self.entries[len(self.entries) // 2]

    @property
    def spread(self) -> list[str]:
        """Every tenth entry: the targets of a long patch, which so grows with the file."""
        return self.entries[::10]

    @cached_property
    def theirs(self) -> bytes:
        """The file as a person has edited it meanwhile."""
        return sample_files.edited(self.path.read_bytes(), [replacing(OUTSIDE, "Visitor")])

    @cached_property
    def template(self) -> bytes:
        """The file with a field in each entry."""
        operation = replacing(EVERYWHERE, "{{term}}", expect_count="all")
        return sample_files.edited(self.path.read_bytes(), [operation])

    def saved(self, stem: str, data: bytes) -> str:
        """Write a file of the same format into the job's folder. Gives its name."""
        Path(name := stem + self.path.suffix).write_bytes(data)
        return name


class Job(NamedTuple):
    name: str
    command: str
    values: Callable[[File], dict] = lambda file: {}
    """The command's arguments, by their names in the library. The job runs in a folder of its own.

    "file" names another document than the generated one.
    """
    after: "Job | None" = None
    """An edit that is made first, and not timed."""
    needs_office: bool = False


class Shape(NamedTuple):
    name: str
    format: str
    make: Callable[[int, Path], None]
    size: int
    """It is timed at this size and at ten times it. 0 is for a small file, which is timed by every front end."""
    jobs: Sequence[Job]
    more_jobs: Sequence[Job]
    """Those that only `--all` or `--job` runs."""


class Ratio(NamedTuple):
    """A target: one job against another, as whole processes on one file."""

    shape: str
    size: int
    job: str
    against: str
    most: float


def edit(name, operations, track=False):
    """A patch. `operations` takes the file, and gives one operation or a list. Files that they name are made up."""

    def values(file):
        made = operations(file)
        listed = made if isinstance(made, list) else [made]
        for name in {operation["file"]["path"] for operation in listed if "file" in operation}:
            Path(name).write_bytes(sample_files.made_up(name))
        guard = {"require_preconditions": False}
        return {"patch": {"revision": file.revision, "guard": guard, "operations": listed, "track": track}}

    return Job(name, "apply", values)


def long_patch(name, operation, track=False):
    """One operation for each of the file's `spread`. `operation` takes an address and a number."""
    return edit(
        f"long patch: {name}", lambda file: [operation(at, n) for n, at in enumerate(file.spread)], track
    )


def replacing(find, replace, **fields):
    return {"op": "replace_text", "find": find, "replace": replace, **fields}


WORD_OUTSIDE = edit("a word outside", lambda file: replacing(OUTSIDE, "Visitor"))
"""The yardstick: what any job must pay for the size of the file."""
WORD_INSIDE = edit("a word inside", lambda file: replacing("follows", "precedes", target=file.middle))
REPLACE_ALL = edit("replace everywhere", lambda file: replacing(EVERYWHERE, "45 days", expect_count="all"))
QA = Job("qa", "qa", lambda file: {"everything": True})


def views(*names):
    return [Job(f"view {name}", "inspect", lambda file, name=name: {"view": name}) for name in names]


def all_views(format_):
    return views(*registry.views(format_))


def commands(change=WORD_INSIDE):
    """Every command on a file that needs no office application. Those about a candidate follow `change`."""

    def token(file):
        return {"token": Document(file.path.name).diff()["review_token"]}

    def first_change(file):
        document = Document(file.path.name)
        document.apply({"revision": "any", "operations": [replacing(OUTSIDE, "Visitor")]})
        answer = document.diff(fields=["id"])
        return {"token": answer["review_token"], "only": [answer["rows"][0][-1]]}

    def overtaken(file):
        Path(file.path.name).write_bytes(file.theirs)
        return {}

    def audited(file):
        answer = Document(file.path.name).apply(**change.values(file))
        return {"use": "candidate", "against": file.path.name, "audit": answer["audit"]}

    def template(file):
        return {"template": file.saved("template", file.template)}

    def filling(file):
        return template(file) | {"data": {"term": "45 days"}, "out": f"out{file.path.suffix}"}

    return [
        Job("search", "search", lambda file: {"text": EVERYWHERE}),
        Job("verify", "verify"),
        Job("verify an audit record", "verify", audited),
        QA,
        *(
            Job(f"export {to}", "export", lambda file, to=to: {"to": to, "out": f"out.{to}"})
            for to in ("txt", "md", "index")
        ),
        Job("diff", "diff", after=change),
        Job("diff page", "diff", lambda file: {"html": "out.html"}, change),
        Job("accept", "accept", token, change),
        Job("accept one change", "accept", first_change, change),
        Job("merge", "merge", overtaken, change),
        Job("back up", "restore", lambda file: {"backup": True}, change),
        Job("undo", "restore", lambda file: {"last": True}, change),
        Job("discard", "discard", after=change),
        Job("forget", "forget", lambda file: {"confirm": True}, change),
        Job("template inspect", "template inspect", template),
        Job("template fill", "template fill", filling),
        creating("create on it as a template", lambda size: 3, is_template=True),
    ]


def _spec(file, count, text=entry):
    if file.path.suffix == ".pptx":
        return {"slides": [{"title": f"Part {n}", "bullets": [text(n)]} for n in range(count)]}
    return {"blocks": [text(n) if n % 10 else {"heading": f"Part {n}"} for n in range(count)]}


def creating(name, count, is_template=False):
    """`count` gives the number of slides or paragraphs for the file's size."""

    def values(file):
        made = {"file": f"new{file.path.suffix}", "spec": _spec(file, count(file.size))}
        return made | ({"template": file.path.name} if is_template else {})

    return Job(name, "create", values)


def composing():
    """Jobs that read nothing of the file, and make as much as its size says."""

    def template(file, field):
        name = f"template{file.path.suffix}"
        Document(name).create(_spec(file, 2, lambda n: field), out=name)
        return {"template": name}

    def rows(file):
        lines = ["term", *map(entry, range(file.size // 10 + 2))]
        Path("rows.csv").write_text("\n".join(lines), encoding="utf-8")
        return template(file, "{{term}}") | {"data": "rows.csv", "out": "letters"}

    def items(file):
        data = {"terms": list(map(entry, range(file.size + 2)))}
        return template(file, "{{terms}}") | {"data": data, "out": f"out{file.path.suffix}"}

    return [
        creating("create", lambda size: size + 3),
        Job("template fill, a file for each row", "template fill", rows),
        Job("template fill, a long list", "template fill", items),
    ]


def rendering(target):
    """Their times include the office application's. They start with no cached pictures."""
    return [
        Job("render", "render", lambda file: {"targets": [target]}, needs_office=True),
        Job("render what changed", "render", lambda file: {"changed": True}, WORD_OUTSIDE, needs_office=True),
        Job("export pdf", "export", lambda file: {"to": "pdf", "out": "out.pdf"}, needs_office=True),
    ]


WITHOUT_A_FILE = [Job(name, name) for name in ("schema", "capabilities", "template list", "cache")]


def examples(format_):
    """Each operation's example, for a file that starts as the format's sample does."""

    def job(name):
        fields = {"target": "p5" if format_ == "word" else "s3"} if name == "replace_text" else {}
        made = edit(f"example {name}", lambda file: fields | _fitted(format_, name).operation)
        return made._replace(needs_office=name in ("refresh_fields", "insert_table_of_contents"))

    return list(map(job, registry.MODULES[format_]))


_fitted = cache(samples.fitted)
