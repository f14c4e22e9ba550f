"""A document whose versions stay parsed between commands, for as long as their files stay the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docpatch.commands.source import Source, open_file
from docpatch.package.archive import Archive
from docpatch.package.blocks import BlockIndex
from docpatch.store.digests import FileDigest, digest_file, stamp
from docpatch.text.model import FormatModel


class CachedDocument(Source):
    """Use it from one thread at a time. No file stays open between commands, so Office can save over it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._parsed: dict[Path, tuple[FileDigest, FormatModel]] = {}

    @contextmanager
    def model_of(self, path: Path) -> Iterator[FormatModel]:
        before, model = self._parsed.pop(path, (None, None))
        seen = digest_file(path, before) if before else None
        if model is not None and seen is not None and seen.sha256 == model.package.archive.sha256:
            with model.package:
                self._parsed[path] = seen, model
                yield model
            return
        stamped = stamp(path)  # Before the file is read, so that a write meanwhile shows.
        with open_file(path) as model:
            yield model
            self._parsed[path] = FileDigest(model.package.archive.sha256, stamped), model

    def base_of(self, path: Path) -> tuple[Archive, BlockIndex | None]:
        before, model = self._parsed.get(path, (None, None))
        if model is None or before is None or digest_file(path, before).sha256 != before.sha256:
            return super().base_of(path)
        return model.package.archive, model.package.blocks if model.format == "word" else None
