"""The review page's routes."""

import threading
from collections.abc import Awaitable, Callable, Collection
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from docpatch.commands import conflict, merge, review, selection
from docpatch.commands.source import Answer, Source, ok
from docpatch.commands.workers import Workers
from docpatch.compare.page import whole
from docpatch.errors import as_docpatch_error
from docpatch.protocol import patch
from docpatch.protocol.fields import Fields
from docpatch.review import bands
from docpatch.review.guard import Guard

T = TypeVar("T")
Endpoint = Callable[[Request], Awaitable[Response]]


class Decision(Fields):
    token: str
    dropped: tuple[str, ...] = ()


class Settlement(Fields):
    token: str
    way: conflict.Way


class Shown(Fields):
    revision: str


class Fold(Shown):
    start: int
    stop: int


class Note(Shown):
    id: str
    text: Annotated[str, Meta(max_length=2000)]


class Selected(Shown):
    entries: list[str | dict[str, Any]]


class Drawing(Fields):
    revision: str
    allow_risks: list[str]


class Review:
    def __init__(self, source: Source, allowed_risks: Collection[str]) -> None:
        self._source = source
        self._allowed_risks = allowed_risks
        self._images: dict[Path, int] = {}
        self._numbering = threading.Lock()
        self._workers = Workers()

    def app(self, secret: str, port: int) -> Starlette:
        source, own = self._source, files(__package__)
        routes = [
            Route("/", _static(own.joinpath("page.html").read_bytes(), "text/html")),
            Route("/page.js", _static(own.joinpath("page.js").read_bytes(), "text/javascript")),
            Route(
                "/page.css", _static(whole.STYLE.encode() + own.joinpath("page.css").read_bytes(), "text/css")
            ),
            Route("/image/{number:int}", self._image),
            self._call(
                "stamp",
                Fields,
                lambda _: ok({"stamp": review.stamp(source), "name": source.versions.original.name}),
            ),
            self._call("view", Fields, lambda _: review.view(source)),
            self._call("pictures", Drawing, self._pictures),
            self._call(
                "fold", Fold, lambda asked: review.unfolded(source, asked.revision, asked.start, asked.stop)
            ),
            self._call("findings", Shown, lambda asked: review.findings(source, asked.revision)),
            self._call("note", Note, lambda asked: review.note(source, asked.revision, asked.id, asked.text)),
            self._call("accept", Decision, lambda asked: review.accept(source, asked.token, asked.dropped)),
            self._call("undo", Decision, lambda asked: review.undo(source, asked.token)),
            self._call("discard", Decision, lambda asked: review.discard(source, asked.token)),
            self._call(
                "settle",
                Settlement,
                lambda asked: ok(conflict.settle(source.versions, asked.token, asked.way)),
            ),
            self._call("merge", Fields, lambda _: ok(merge.merge(source.versions))),
            self._call(
                "select", Selected, lambda asked: review.hand_over(source, asked.entries, asked.revision)
            ),
            self._call("clear", Fields, lambda _: selection.clear(source)),
        ]
        return Starlette(
            routes=[Mount(f"/{secret}", routes=routes)], middleware=[Middleware(Guard, secret, port)]
        )

    def _call(self, name: str, fields: type[T], run: Callable[[T], Answer]) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                asked = patch.convert(patch.parse_json(await request.body(), "The request"), fields)
                return JSONResponse(await run_in_threadpool(self._workers.run, lambda: run(asked)))
            except Exception as error:
                return JSONResponse(as_docpatch_error(error).answer())

        return Route(f"/{name}", endpoint, methods=["POST"])

    def _pictures(self, asked: Drawing) -> Answer:
        """Each picture's address by its name, and for a page the bands in which it differs from its other version."""
        old, new = review.pictures_of(
            self._source, asked.revision, {*self._allowed_risks, *asked.allow_risks}
        )
        with self._numbering:
            found = {
                f"{side} {at}": f"image/{self._images.setdefault(image, len(self._images))}"
                for side, images in (("old", old), ("new", new))
                for at, image in images.items()
            }
        names = [at for at in dict.fromkeys((*new, *old)) if at.startswith("page")]
        pages = [{"at": at, **bands.of(old.get(at), new.get(at))} for at in names]
        return ok({"pictures": found, "pages": pages})

    async def _image(self, request: Request) -> Response:
        """Only pictures that this page has drawn; an address never names a path."""
        for image in list(self._images)[request.path_params["number"] :][:1]:
            if image.is_file():
                return FileResponse(image, media_type="image/png")
        return Response(status_code=404)


def _static(content: bytes, media_type: str) -> Endpoint:
    async def endpoint(_: Request) -> Response:
        return Response(content, media_type=media_type)

    return endpoint
