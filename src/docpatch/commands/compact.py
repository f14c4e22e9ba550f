"""`--compact`: any command's answer without what an agent knows already or cannot use."""

import re
from typing import Any

from docpatch.commands.source import Answer
from docpatch.protocol import lines

_KNOWN = ("schema_version", "document_id", "audit", "changed_parts", "more_changed_parts", "retryable")
_USUAL = (("version", "original"), ("document_unchanged", True), ("next_action", "fix_request"))
_MOST_PLACES, _MOST_VALID = 3, 40


def answer(whole: Answer) -> Answer:
    found = {
        name: value
        for name, value in whole.items()
        if name not in _KNOWN
        and (name, value) not in _USUAL
        and (name == "lines" or value not in ([], {}, "", None))
    }
    if isinstance(found.get("fields"), list) and "rows" in whole:
        rows = [found.pop("fields"), *found.pop("rows", ())]
        found["lines"] = (
            [lines.cells(lines.plain(None, cell) for cell in row) for row in rows] if rows[1:] else []
        )
    if "failed" in whole and "files" in found and all("ok" in each for each in found["files"]):
        return found | {"files": [answer(each) for each in found["files"]]}
    if "error_code" in whole:
        return _refusal(found)
    if whole.get("verified") and "file" in whole:
        found.pop("version", None)
        found |= (
            {"changes": _changes(found["changes"])} if "changed_parts" in whole and "changes" in found else {}
        )
        if shifts := found.get("shifts"):
            more = ["…"] * (len(shifts) > _MOST_PLACES)
            found["shifts"] = " ".join([f"{old}→{new}" for old, new in shifts[:_MOST_PLACES]] + more)
    return found


def _refusal(found: Answer) -> Answer:
    if "usage" in found and re.match(
        "Unknown field|There is no operation|\\w+ does not apply", found["message"]
    ):
        found.pop("valid", None)
    if "errors" in found:  # The first of them is the refusal itself.
        first = {name: found[name] for name in ("valid", "matches") if name in found}
        errors = [_refusal(error) for error in [found["errors"][0] | first, *found["errors"][1:]]]
        kept = {name: found[name] for name in ("ok", "error_code", "more_errors", "usage") if name in found}
        return kept | {
            "message": f"{len(errors) + found.get('more_errors', 0)} operations would fail, and none was applied.",
            "errors": errors,
        }
    if isinstance(valid := found.get("valid"), list):
        is_long = len(valid) > _MOST_VALID and "Did you mean" in found["message"]
        found["valid"] = None if is_long else lines.plain(None, valid)
    if "matches" in found or found.get("error_code") == "PRECONDITION_REQUIRED":
        found["candidates"] = None
    return {name: value for name, value in found.items() if value is not None}


def _changes(changes: list[dict[str, Any]]) -> str:
    """Each kind of operation with how many things it changed, and where if they are few."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for change in changes:
        groups.setdefault(change["op"], []).append(change)
    described = []
    for name, group in groups.items():
        count = sum(change.get("count", 1) for change in group)
        places = [change["at"] for change in group if "at" in change] if count < _MOST_PLACES else []
        risk = [group[0]["risk"]] if "risk" in group[0] else []
        tallies = [
            f"{key} {lines.plain(None, change[key]) or 'nothing'}"
            for change in group
            for key in ("removed", "left")
            if key in change
        ]
        covered = sum(change.get("paragraphs", change.get("count", 1)) for change in group)
        extent = [f"({covered} paragraphs)"] if covered > count else []
        described.append(
            " ".join([name, *(tallies or dict.fromkeys(places) or [f"x{count}"]), *extent, *risk])
        )
    return "; ".join(described)
