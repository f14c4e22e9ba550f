"""`export`: writes a PDF, text, Markdown, CSV or index file."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec

from docpatch.commands.source import Answer, Source
from docpatch.errors import DocpatchError
from docpatch.package.kinds import MAIN_TYPES
from docpatch.protocol.model import Model, Node
from docpatch.store import files
from docpatch.store.layout import STORE_FOLDER
from docpatch.text.model import FormatModel

_KINDS = ("pdf", "txt", "md", "csv", "index")


def export(
    source: Source,
    use: str | None,
    target: str | None,
    to: str,
    out: Path,
    overwrite: bool,
    allowed_risks: Collection[str],
    application: str | None = None,
    *,
    markup: bool = False,
) -> Answer:
    if to not in _KINDS:
        raise DocpatchError("INVALID_REQUEST", f'There is no export to "{to}".', valid=list(_KINDS))
    if markup and to != "pdf":
        raise DocpatchError("INVALID_REQUEST", "--markup is for a PDF. The markup view gives it as text.")
    out = files.resolve(out)
    _require_sidecar(source, out)
    files.check_output(out, overwrite=overwrite)
    with source.open(use) as opened:
        model, made_by = opened.model, dict[str, object]()
        if to == "pdf":
            from docpatch.package import risks
            from docpatch.render import office, omissions, pdf

            chosen = office.choose(model.package.format, application)
            shown, place = (model, target) if markup else _accepted(model, target)
            data, made_by = pdf.to_pdf(shown, place, allowed_risks, chosen), {"application": chosen.name}
            if warnings := omissions.of(shown.package, risks.scan(shown.package), chosen):
                made_by["warnings"] = warnings
        else:
            data = _written(model, model.resolve(target) if target else None, to)
        answer = opened.head | {"file": str(out), "bytes": len(data)} | made_by
    like = source.versions.find(opened.version).path if source.layout else None
    files.write_output(out, data, overwrite=overwrite, like=like)
    return answer


def _accepted(model: FormatModel, target: str | None) -> tuple[Model, str | None]:
    """The document in memory with every tracked change accepted, and the target's address in it."""
    if model.format != "word" or not model.tracks_by_default():
        return model, target
    from docpatch.engine import runner
    from docpatch.formats import open_model
    from docpatch.package.package import Package
    from docpatch.protocol import patch

    package = Package(model.package.archive, editable=True)
    is_pages = not target or re.match(r"\s*page[0-9]", target)
    node = None if is_pages else open_model(package).resolve(target or "")
    accepting = patch.Envelope(track=False, operations=[{"op": "accept_revisions"}])
    edit = runner.run(package, patch.decode(accepting, "word"), runner.Host(["protection"])).edit
    if node is None:
        return edit.model, target
    if (remaining := edit.remaining(node)) is None:
        message = f"Nothing of {target} is left once its changes are accepted. Pass --markup to show them."
        raise DocpatchError("TARGET_NOT_FOUND", message)
    return edit.model, edit.model.address(remaining)


def _require_sidecar(source: Source, out: Path) -> None:
    """Refuse an output that would replace a document, its records or its backups, even with `--overwrite`."""
    is_version = source.layout and any(files.is_same(out, path) for path in source.layout.paths.values())
    if is_version or out.suffix.lower() in MAIN_TYPES or STORE_FOLDER in map(str.casefold, out.parts):
        message = f"{out} is the place of a document or its records. Give the export a name of its own."
        raise DocpatchError("INVALID_REQUEST", message)


def _written(model: FormatModel, target: Node | None, to: str) -> bytes:
    if to == "index":
        from docpatch.export.index import index

        return msgspec.json.encode(index(model, target)) + b"\n"
    from docpatch.export import markdown, plain, sheet

    if to == "csv":
        return sheet.written(_reader(model).rows(*sheet.chosen(model, target)))
    write = markdown.written if to == "md" else plain.written
    return write(_reader(model).blocks(target)).encode()


def _reader(model: Any) -> Any:
    if model.format == "word":
        from docpatch.export import word_blocks

        return word_blocks.Reader(model)
    from docpatch.export import slide_blocks

    return slide_blocks.Reader(model)
