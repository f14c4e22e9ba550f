"""Hands each new revision to the host's save hook, and knows whether the current one is saved."""

import hashlib
import threading
from collections.abc import Callable

from docpatch.commands.source import Answer

SaveHook = Callable[[bytes, str], object]
"""Is given a document's bytes and their revision. It fails by raising, or by returning False."""


class Saver:
    def __init__(self, hook: SaveHook, current: Callable[[], bytes]) -> None:
        self._hook, self._current = hook, current
        self._saved: str | None = None
        self._turn = threading.RLock()

    @property
    def is_saved(self) -> bool:
        return self._saved == _revision(self._current())

    def save(self, revision: str | None = None) -> Answer:
        """Give the newest bytes to the hook. Calls take turns, so that a slow hook cannot store old bytes last.

        `revision` is that of the receipt to which the answer is added.
        """
        with self._turn:
            data = self._current()
            self._saved = None
            try:
                if self._hook(data, _revision(data)) is False:
                    return {"saved": False, "save_error": "The save hook declined."}
            except Exception as error:
                return {"saved": False, "save_error": f"The save hook raised {type(error).__name__}."}
            self._saved = _revision(data)
            return {"saved": self.is_saved and revision in (None, self._saved)}


def _revision(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
