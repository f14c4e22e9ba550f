"""The real server, but each call that would write is held midway until it is cancelled.

Its working folder gets the file `held` when a call waits, and `ended` with the answer when the call is over.
"""

import time
from itertools import count
from pathlib import Path

from docpatch.cli import main
from docpatch.commands import apply
from docpatch.compose.templates.template import Template
from docpatch.mcp import server
from docpatch.protocol import cancellation
from docpatch.render import raster


def hold(owner, name, *, after=0):
    original, calls = getattr(owner, name), count()

    def held(*arguments, **options):
        result = original(*arguments, **options)
        if next(calls) >= after:
            Path("held").touch()
            deadline = time.monotonic() + 60
            while not cancellation._thread.is_cancelled() and time.monotonic() < deadline:
                time.sleep(0.01)
        return result

    setattr(owner, name, held)


def call_and_tell(*arguments, call=server.Handlers._call):
    result = call(*arguments)
    Path("ending").write_text(result.content[0].text, encoding="utf-8")
    Path("ending").replace("ended")
    return result


hold(apply, "receipt_of")
hold(Template, "fill", after=2)
hold(raster, "png")
server.Handlers._call = call_and_tell
server.PROGRESS_EVERY_S = 0.05
main(["mcp", "--root", "root", "--allow-any-revision"])
