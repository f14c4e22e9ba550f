"""One edited file for each operation, made by fitting the operation's own example to a sample file."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from docpatch.compose import sample_files
from docpatch.errors import DocpatchError
from docpatch.package.kinds import Format
from docpatch.protocol import registry
from docpatch.protocol.operation import Operation

FIELDS: dict[tuple[Format, str], dict[str, Any]] = {
    ("word", "add_bookmark"): {"target": "p5", "name": "Due", "find": "30 days"},
    ("word", "insert_field"): {"target": "p5", "find": "4.2", "kind": "reference", "to": "h:Payment"},
    ("word", "remove_field"): {"target": "p11"},
    ("word", "text_to_table"): {"target": "p6..p7", "separator": " "},
    ("slides", "fit_text"): {"target": "s3/sh7", "mode": "fill"},
    ("slides", "delete_layout"): {"target": "layout7", "replacement": "layout2"},
    ("slides", "remove_field"): {"target": "s2/body/p1"},
    ("slides", "insert_field"): {"target": "s3/body/p5", "kind": "slide_number"},
    ("slides", "insert_paragraph_before"): {"target": "s3/body/p5", "text": "Definitions"},
    ("slides", "move_paragraph"): {"target": "s3/body/p5", "after": "s3/body/p7"},
    ("slides", "split_cell"): {"target": "s4/sh3/r4/c1"},
    ("slides", "set_slide_size"): {"preset": "4:3"},
    ("slides", "add_slide"): {"after": "s3", "title": "Outlook", "body": ["Hire"]},
    ("slides", "reconnect"): {"target": "s3/sh8", "end": "s3/sh6"},
}
"""Whole requests, for the operations whose examples cannot be fitted."""

_CHECK = r"#[0-9a-f]{4}\b"
_OBJECT = r"(^|\.\.)(?:s\d+/sh\d+|t\d+)"


class Sample(NamedTuple):
    name: str
    data: bytes | None
    """None if no request could be fitted."""
    problem: str = ""
    operation: dict[str, Any] | None = None


def samples(format_: Format) -> Iterator[Sample]:
    """A sample of each operation. For Word, a tracked one too wherever tracking changes the file."""
    for name in registry.operations(format_):
        yield (sample := fitted(format_, name))
        if format_ == "word" and sample.operation:
            tracked = _tracked(sample_files.sample(format_), sample.operation)
            if tracked not in (None, sample.data):
                yield Sample(f"{name} tracked", tracked)


def fitted(format_: Format, name: str) -> Sample:
    """The first variant of an operation's example that changes the sample file."""
    base, problems = sample_files.sample(format_), []
    for fields in _requests(format_, registry.operations(format_)[name]):
        operation = {"op": name, **fields}
        try:
            data = sample_files.edited(base, [operation])
        except DocpatchError as error:
            problems.append(str(error))
            continue
        if data != base:
            return Sample(name, data, operation=operation)
    return Sample(name, None, next(iter(problems), "It changed nothing."))


def _tracked(base: bytes, operation: dict[str, Any]) -> bytes | None:
    try:
        return sample_files.edited(base, [operation], author="docpatch")
    except DocpatchError:  # Word cannot track every change.
        return None


def _requests(format_: Format, kind: type[Operation]) -> Iterator[dict[str, Any]]:
    """Each variant of the example as it is, and then aimed at each kind of thing."""
    if (format_, kind.op()) in FIELDS:
        yield FIELDS[format_, kind.op()]
        return
    for fields in _variants({name: _fitted(value, format_) for name, value in kind.example.items()}):
        yield fields
        if isinstance(target := fields.get("target"), str):
            for place in sample_files.PLACES[format_]:
                # A cell, a series or an axis keeps its place within another table or chart.
                moved, count = re.subn(_OBJECT, rf"\g<1>{place}", target)
                yield fields | {"target": moved if count else place}


def _variants(example: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The example, then with words that the sample has, then without one field that may name what it lacks."""
    yield example
    if "find" in example:
        yield (example := example | {"find": "30 days"})
    for left_out in example:
        yield {name: value for name, value in example.items() if name != left_out}


def _fitted(value: Any, format_: Format) -> Any:
    """Addresses without checks, and headings that the sample has. A deck's paragraphs are on slide 3."""
    if isinstance(value, list):
        return [_fitted(item, format_) for item in value]
    if isinstance(value, dict):
        return {name: _fitted(item, format_) for name, item in value.items()}
    if not isinstance(value, str):
        return value
    value = re.sub(rf"(?<=\w){_CHECK}", "", value)
    value = re.sub(r"^h:(?!Term$).*", "h:Payment", value)
    return re.sub(r"(^|\.\.)(p\d+)\b", r"\1s3/body/\2", value) if format_ == "slides" else value
