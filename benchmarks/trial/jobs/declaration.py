"""What a job is, and what several checks share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import reading
from reading import same, slides, texts


class Job(NamedTuple):
    folder: str
    files: dict[str, str | None]
    """Each file's name, and its source in the corpus; None for one to be made."""
    request: str
    check: Callable[[Path, Path], None]
    """Takes the original and the result."""


SETS: dict[str, list[Job]] = {}
COMMON_PAPER = "docx/openagreements-common-paper-{}-template.docx"


def job(files, request):
    """Adds a check to the set that its module is named after."""

    def add(check):
        SETS.setdefault(check.__module__.rpartition(".")[2], []).append(
            Job(check.__name__, files, " ".join(request.split()), check)
        )
        return check

    return add


def replaced(lines, pairs):
    pattern = "|".join(map(re.escape, pairs))
    assert all(any(old in line for line in lines) for old in pairs), "the job does not fit its file"
    return [re.sub(pattern, lambda match: pairs[match[0]], line) for line in lines]


def require_tracked(old, new, author):
    same(texts(new, "ins"), texts(old), "after rejecting")
    assert {own for _, own, _ in reading.revisions(new)} == {author}, "the changes' author"


def same_slides(new, wanted):
    same(map(reading.lines, slides(new)), wanted, "slides")


def lines_of(path, pairs=None):
    """The lines of each slide, with `pairs` replaced."""
    every = ["\n".join(reading.lines(slide)) for slide in slides(path)]
    return [text.split("\n") if text else [] for text in (replaced(every, pairs) if pairs else every)]
