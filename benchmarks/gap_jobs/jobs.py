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


class Job(NamedTuple):
    name: str
    command: str
    values: Callable[[File], dict] = lambda file: {}
    """The command's arguments, by their names in the library. The job runs in a folder of its own."""
    after: "Job | None" = None
    """An edit that is made first, and not timed."""


class Shape(NamedTuple):
    name: str
    format: str
    make: Callable[[int, Path], None]
    size: int
    """It is timed at this size and at ten times it. 0 is for a small file, which is timed by every front end."""
    jobs: Sequence[Job]
    more_jobs: Callable[[], Sequence[Job]] = list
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


def views(*names):
    return [Job(f"view {name}", "inspect", lambda file, name=name: {"view": name}) for name in names]


def all_views(format_):
    return views(*registry.views(format_))


def commands(change=WORD_INSIDE):
    """Every command on a file that needs no office application. Those about a candidate follow `change`."""

    def token(file):
        return {"token": Document(file.path.name).diff()["review_token"]}

    return [
        Job("search", "search", lambda file: {"text": EVERYWHERE}),
        Job("verify", "verify"),
        Job("qa", "qa", lambda file: {"everything": True}),
        *(
            Job(f"export {to}", "export", lambda file, to=to: {"to": to, "out": f"out.{to}"})
            for to in ("txt", "md", "index")
        ),
        Job("diff", "diff", after=change),
        Job("diff page", "diff", lambda file: {"html": "out.html"}, change),
        Job("accept", "accept", token, change),
        Job("undo", "restore", lambda file: {"last": True}, change),
        Job("discard", "discard", after=change),
    ]


def examples(format_):
    """Each operation's example, for a file that starts as the format's sample does."""
    return [
        edit(f"example {name}", lambda file, name=name: _fitted(format_, name).operation)
        for name in registry.MODULES[format_]
    ]


_fitted = cache(samples.fitted)
