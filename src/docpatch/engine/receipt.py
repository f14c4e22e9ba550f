"""Describes a finished run: briefly in the receipt, and in full in the audit record."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

import msgspec

from docpatch.engine.runner import Run
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.edit import Change, Edit
from docpatch.protocol.model import Model, Node
from docpatch.protocol.shifts import Shift
from docpatch.text.alignment import common_ends
from docpatch.text.model import format_model
from docpatch.text.needle import AnyOf, Needle

_CONTEXT = 20
_LONGEST = 100
_MOST_CHANGE_BYTES = 12_000
_MOST_SHIFTS = 100
_MOST_ALIKE = 10


class Description(msgspec.Struct, frozen=True):
    changes: list[dict[str, Any]]
    """In full, as the audit record holds them."""
    shifts: list[Shift]
    results: dict[str, str | None]
    warnings: list[str]
    updated: dict[str, int]
    """How many fields and links followed the edits."""
    occurrences: Mapping[str, Any]


def describe(run: Run, base: Model) -> Description:
    edit = run.edit
    changes = []
    for done in run.done:
        head = {"operation_index": done.position, "op": done.operation.op(), "risk": done.risk}
        reported = [] if done.tally else done.changes
        changes += [head | _change(edit, base, *change) for change in reported] or [{**head, **done.tally}]
    rearranged = {
        step.part
        for step in edit.steps.log
        if step.kind in ("insert", "remove", "move") or (step.kind == "rewrite" and not step.paths)
    }
    results = {name: _address(edit, node) for name, node in run.results.items()}
    occurrences = _occurrences(edit)
    return Description(
        changes,
        edit.model.shifts(base, rearranged) if rearranged else [],
        results,
        list(edit.warnings),
        dict(edit.followed),
        occurrences,
    )


def _occurrences(edit: Edit) -> dict[str, Any]:
    """How many matches were replaced, and of words replaced everywhere the spellings that the text still has."""
    if not edit.replacements:
        return {}
    from docpatch.text import search

    model, new = format_model(edit), [text for texts, _ in edit.replacements for text in texts]
    old = [own.needle for own in model.replaced_words if own.is_sweeping]
    loose = [Needle(own.find, ignore_case=True) for own in old if not own.is_regex]
    found: dict[str, Any] = {"replaced": sum(count for _, count in edit.replacements)}
    # Where new text holds the old words, as in a swap, what is left of them cannot be told apart.
    if len(loose) == len(old) > 0 and not any(own.hits(text) for own in loose for text in new):
        found["left_in_text"] = dict(search.spellings(model, AnyOf(loose)).most_common(_MOST_ALIKE)) or 0
    if found.get("left_in_text"):
        from docpatch.privacy import old_words

        old_words.warn_of_other_case(edit, model.replaced_words)
    return found


def brief(description: Description, *, with_risks: bool) -> dict[str, Any]:
    """What the receipt shows. Whatever is too long for it is counted, and stands in the audit record."""
    changes, size = [], 0
    for row in _folded(description.changes, with_risks=with_risks):
        if (size := size + len(msgspec.json.encode(row))) > _MOST_CHANGE_BYTES:
            break
        changes.append(row)
    found: dict[str, Any] = {"changes": changes, "shifts": description.shifts[:_MOST_SHIFTS]}
    left_out = {
        "changes": len(description.changes) - sum(row.get("count", 1) for row in changes),
        "shifts": len(description.shifts) - _MOST_SHIFTS,
    }
    found |= {f"more_{name}": count for name, count in left_out.items() if count > 0}
    found |= {f"{name}_updated": count for name, count in description.updated.items()}
    return found | {"results": description.results, **description.occurrences}


def _folded(changes: list[dict[str, Any]], *, with_risks: bool) -> Iterator[dict[str, Any]]:
    """Many changes of one kind, one after another, are given as the first of them, a `count` and the `last` place."""
    for _, group in groupby(changes, _likeness):
        alike = list(group)
        if len(alike) <= _MOST_ALIKE:
            yield from (_short(change, with_risk=with_risks) for change in alike)
        else:
            last = alike[-1].get("at") or alike[-1].get("was")
            row = _short(alike[0], with_risk=with_risks) | {"count": len(alike), "last": last}
            if any("paragraphs" in change for change in alike):
                row["paragraphs"] = sum(change.get("paragraphs", 1) for change in alike)
            yield row


def _likeness(change: dict[str, Any]) -> object:
    """Changes of text are alike if one operation made them, and others if operations of one name did."""
    is_text = "removed" in change or ("after" in change and change.get("before") != change["after"])
    return change["op"], change["risk"], change["operation_index"] if is_text else None


def _change(edit: Edit, base: Model, change: Change, after: str | None) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if change.before is not None:
        if (old := edit.as_read.get(change.node)) is None and (node := _in_base(edit, base, change.node)):
            old = base.address(node), base.digest(node)
        found = {"before": change.before} | ({"was": old[0], "old_sha256": old[1]} if old else {})
    if not change.deleted and (node := edit.remaining(change.node)):
        found |= {"at": edit.model.address(node), "new_sha256": edit.model.digest(node)}
    if (
        change.node.kind == "heading" and len(change.node.members) > 1
    ):  # Its address does not say how far it goes.
        found["paragraphs"] = len(change.node.members)
    return found if after is None else found | {"after": after}


def _in_base(edit: Edit, base: Model, node: Node) -> Node | None:
    place = edit.package.places.get(node.element)
    if place is None or node.members:
        return None
    node = node._replace(element=base.package.element_at(place))
    return node if base.has(node) else None


def _address(edit: Edit, node: Node) -> str | None:
    remaining = edit.remaining(node)
    return None if remaining is None else edit.model.address(remaining)


def _short(change: dict[str, Any], *, with_risk: bool) -> dict[str, Any]:
    row: dict[str, Any] = {
        name: change[name] for name in ("op", "removed", "left", "paragraphs") if name in change
    }
    row |= {"at": change["at"]} if "at" in change else {"was": change["was"]} if "was" in change else {}
    before, after = change.get("before"), change.get("after")
    if before is not None and after is not None:
        if before != after:
            head, tail = common_ends(before, after)
            row |= {"before": _around(before, head, tail), "after": _around(after, head, tail)}
    elif before or after:
        row["before" if before else "after"] = excerpt(before or after or "", _LONGEST // 2)
    return row | ({"risk": change["risk"]} if with_risk else {})


def _around(text: str, head: int, tail: int) -> str:
    """What differs, with a little of what does not."""
    start, end = max(0, head - _CONTEXT), len(text) - max(0, tail - _CONTEXT)
    return ("…" if start else "") + excerpt(text[start:end] + ("…" if end < len(text) else ""), _LONGEST)
