"""Serves the review page on loopback, at an address that holds a secret."""

import gc
import json
import secrets
import socket
import threading
import webbrowser
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import uvicorn

from docpatch.commands.source import Source, ok
from docpatch.errors import DocpatchError
from docpatch.render import office
from docpatch.review.app import Review

_LOOPBACK = "127.0.0.1"


def serve(file: str, *, port: int = 0, no_browser: bool = False, allow_risks: Collection[str] = ()) -> None:
    """Prints the page's address, then runs until it is interrupted."""
    source = Source(Path(file))
    with source.model_of(source.versions.find().path):
        pass  # A file that cannot be opened is refused now, not on the page.
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise DocpatchError(
            "INVALID_REQUEST", f"Port {port} cannot be used ({error}). Leave out --port."
        ) from None
    port, secret = listener.getsockname()[1], secrets.token_urlsafe(24)
    address = f"http://{_LOOPBACK}:{port}/{secret}/"
    print(json.dumps(ok({"url": address}), separators=(",", ":")), flush=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    app = Review(source, allow_risks).app(secret, port)
    # An access log would hold the secret.
    config = uvicorn.Config(
        app, log_level="critical", access_log=False, lifespan="off", timeout_graceful_shutdown=2
    )
    gc.freeze()  # So that collections need not pass all that was imported.
    with listener, office.keep_warm(), suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
