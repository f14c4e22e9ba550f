"""The process of the `docpatch` command. Agents start it dozens of times, so its start and end are kept short."""

import atexit
import gc
import os
import sys


def script() -> None:
    # Most objects live until the process ends, so looking for garbage among them only costs time.
    gc.set_threshold(200_000)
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
