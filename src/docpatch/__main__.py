"""The process of the `docpatch` command. Agents start it dozens of times, so its start and end are kept short."""

import atexit
import gc
import os
import sys


def _import_msgspec() -> None:
    """msgspec prefers the backports in `typing_extensions`, which are slow to import and which we do not need."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        import msgspec  # noqa: F401

        del sys.modules["typing_extensions"]


def script() -> None:
    # Most objects live until the process ends, so looking for garbage among them only costs time.
    gc.set_threshold(200_000)
    # A thread that hashes or writes needs the interpreter between its chunks, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0002)
    _import_msgspec()
    status = None

    @atexit.register
    def end() -> None:
        """This runs after the other exit handlers, and spares freeing each object."""
        if status is not None:
            os._exit(status)

    from docpatch.cli import main

    sys.exit(status := main())


if __name__ == "__main__":
    script()
