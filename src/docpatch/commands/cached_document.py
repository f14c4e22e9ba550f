"""A document whose versions stay parsed between commands, for as long as their files stay the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docpatch.commands.source import Source, exactly
from docpatch.package.archive import Archive
from docpatch.package.blocks import BlockIndex
from docpatch.store.digests import Seen, look, stamp
from docpatch.text.model import FormatModel


class CachedDocument(Source):
    """For one thread at a time. No file is held open between commands, so Office can save over it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._parsed: dict[Path, tuple[Seen, FormatModel]] = {}

    @contextmanager
    def model_of(self, path: Path) -> Iterator[FormatModel]:
        before, model = self._parsed.pop(path, (None, None))
        seen = look(path, before) if before else None
        if model is not None and seen is not None and seen.sha256 == model.package.archive.sha256:
            with model.package:
                self._parsed[path] = seen, model
                yield model
            return
        stamped = stamp(path)  # Before the file is read, so that a write meanwhile shows.
        with exactly(path) as model:
            yield model
            self._parsed[path] = Seen(model.package.archive.sha256, stamped), model

    def base_of(self, path: Path) -> tuple[Archive, BlockIndex | None]:
        before, model = self._parsed.get(path, (None, None))
        if model is None or before is None or look(path, before).sha256 != before.sha256:
            return super().base_of(path)
        return model.package.archive, model.package.blocks if model.format == "word" else None
