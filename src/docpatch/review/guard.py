"""Keeps other sites, and other users of the machine, away from the page."""

import secrets

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard(BaseHTTPMiddleware):
    def __init__(self, app: ASGIApp, secret: str, port: int) -> None:
        super().__init__(app)
        self._secret = secret.encode()
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request) if self._admits(request) else PlainTextResponse("Forbidden", 403)
        response.headers.update(_HEADERS)
        return response

    def _admits(self, request: Request) -> bool:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        is_ours = origin == f"http://{host}" or (origin is None and request.method == "GET")
        given = request.scope["path"].lstrip("/").partition("/")[0].encode(errors="replace")
        return host in self._hosts and is_ours and secrets.compare_digest(given, self._secret)
