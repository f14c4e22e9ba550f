"""A document whose versions stay parsed between commands, for as long as their files stay the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docpatch.commands.source import Source
from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.store.digests import Seen, look
from docpatch.text.model import TextModel


class Warm(Source):
    """For one thread at a time. No file is held open between commands, so Office can save over it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._parsed: dict[Path, tuple[Seen, TextModel]] = {}

    @contextmanager
    def model_of(self, path: Path) -> Iterator[TextModel]:
        before, model = self._parsed.pop(path, (None, None))
        seen = look(path, before)
        if model is None or before is None or seen.sha256 != before.sha256:
            model = open_model(Package(path))
        with model.package:
            try:
                yield model
            finally:
                if model.package.archive.sha256 == seen.sha256:
                    self._parsed[path] = seen, model
