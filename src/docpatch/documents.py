"""The library's interface to several files at once."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from docpatch.commands import batch
from docpatch.commands.options import AnyPath
from docpatch.commands.source import Answer
from docpatch.document import Document
from docpatch.errors import DocpatchError


class Documents:
    """Several files, or folders of them. The options, and each method's arguments, are those of `Document`.

    Each file is its own transaction. One that fails raises nothing: the answer has `done`, `failed` and `files`.
    """

    def __init__(self, *paths: AnyPath, **options: Any) -> None:
        if not paths:
            raise DocpatchError("INVALID_REQUEST", "Give at least one file or folder.")
        self._paths, self._options = [Path(path) for path in paths], options

    def inspect(self, *targets: str, **options: Any) -> Answer:
        return self._run(Document.inspect, targets, options)

    def search(self, text: str, *more: str, **options: Any) -> Answer:
        return self._run(Document.search, (text, *more), options)

    def apply(self, patch: Mapping[str, Any], **options: Any) -> Answer:
        return self._run(Document.apply, (), options | {"patch": patch})

    def _run(self, method: Callable[..., Answer], words: tuple[str, ...], options: dict[str, Any]) -> Answer:
        def call(path: Path, own: dict[str, Any]) -> Answer:
            return method(Document(path, **self._options), *words, **own)

        return batch.run(batch.documents(self._paths), options, call)
