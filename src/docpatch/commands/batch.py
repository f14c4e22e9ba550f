"""Runs one command on several files or a folder. Each file is its own transaction, and there is one summary."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from docpatch.commands.source import Answer, ok
from docpatch.errors import DocpatchError, as_docpatch_error, shortened
from docpatch.package import kinds
from docpatch.protocol import cancellation
from docpatch.protocol.page import SMALLEST, USUAL
from docpatch.protocol.paging import size_in_bytes
from docpatch.store.layout import original_of

log = logging.getLogger("docpatch")
_BRIEF = ("ok", "revision", "file", "warnings", "error_code", "message")


def documents(names: Iterable[Path]) -> list[Path]:
    """A folder stands for the documents directly in it. Each document is given once, whatever versions it has."""
    found: dict[Path, Path] = {}
    for name in names:
        inside = sorted(name.iterdir()) if name.is_dir() else None
        own = [
            p
            for p in inside or ()
            if p.suffix.lower() in kinds.MAIN_TYPES and not p.name.startswith(("~$", "."))
        ]
        if inside is not None and not own:
            raise DocpatchError("FILE_NOT_FOUND", f"The folder {name} holds no Word or PowerPoint file.")
        for path in map(original_of, own) if own else [name]:
            found.setdefault(original_of(path.absolute()), path)
    return list(found.values())


def run(
    paths: list[Path], values: Mapping[str, Any], call: Callable[[Path, dict[str, Any]], Answer]
) -> Answer:
    """A file that fails does not stop the rest. Reads share the page, and `next` goes on to further files."""
    if values.get("out"):
        raise DocpatchError(
            "INVALID_REQUEST", "--out names one file. Leave it out, and each gets its candidate."
        )
    values, is_patch = dict(values), "patch" in values
    cursor = re.fullmatch(r"f([0-9]{1,9})", values.pop("cursor", None) or "f0")
    if cursor is None:
        raise DocpatchError(
            "CURSOR_STALE", 'That "next" is one file\'s. Give that file alone, with its "max_chars".'
        )
    most_bytes = values.get("max_bytes") or 4 * USUAL
    budget = min(values.get("max_chars") or USUAL, most_bytes)
    # A share counts characters, and the first file's must fit even if each takes three bytes.
    share = max(SMALLEST, min((budget - 200) // len(paths), most_bytes // 3) - 200)
    entries: list[Answer] = []
    more: Answer = {}
    size = 200
    for number, path in list(enumerate(paths))[int(cursor[1]) :]:
        cancellation.check()
        log.info("File %d of %d", number + 1, len(paths))
        try:
            answer = call(path, values | {"max_chars": share})
        except Exception as error:
            answer = as_docpatch_error(error).answer(share)
        entry = {"source": str(path)} | {
            name: value for name, value in answer.items() if name != "schema_version"
        }
        entry |= {"max_chars": share} if "next" in entry else {}
        size += size_in_bytes(entry) + 1
        if size > budget and entries and not is_patch:
            more = {"next": f"f{number}"}
            break
        entries.append(entry)
    failed = sum(not entry["ok"] for entry in entries)
    summary = ok({"ok": not failed, "done": len(entries) - failed, "failed": failed, "files": entries}, more)
    if size <= budget or not is_patch:
        return summary
    entries.sort(key=lambda entry: (entry["ok"], not entry.get("warnings")))
    brief = [{name: entry[name] for name in ("source", *_BRIEF) if name in entry} for entry in entries]
    return shortened(summary | {"files": brief}, budget)
