"""One job in an application that the person may be using too. Whatever happens, it is left as it was found."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Any, Literal, NamedTuple, Protocol

import msgspec

from docpatch.errors import Code, DocpatchError
from docpatch.package.kinds import Format

RESULT = "result.json"

Maker = Literal["office", "wps"]


class Target(NamedTuple):
    """An installed application, as the worker needs to know it."""

    name: str
    maker: Maker
    format: Format
    channel: Literal["com", "applescript"]
    path: str
    """Its program."""
    id: str
    """Its class for COM, or its bundle for AppleScript."""
    bits: int = 0
    """For COM: 32 or 64, if the class names another application in the registry's other view."""


class Request(NamedTuple):
    target: Target
    folder: str
    sources: list[str]
    bookmarks: list[str]
    opens_only: bool
    lock: str


class Result(msgspec.Struct):
    pages: list[dict[str, int]] = []
    code: Code | None = None
    message: str = ""


class Driver(Protocol):
    """The calls to one application. Each raises `DocpatchError`."""

    @property
    def settings(self) -> Mapping[str, Any]:
        """The values that turn off macros, link updates and dialogs."""

    def connect(self) -> None: ...

    def get(self, setting: str) -> Any:
        """None if the application has no such setting."""

    def set(self, setting: str, value: Any) -> None: ...

    def open(self, source: Path) -> None: ...

    def export(self, pdf: Path) -> None: ...

    def pages_of(self, bookmarks: Sequence[str]) -> dict[str, int]: ...

    def close(self, source: Path) -> None:
        """Close this copy, if it is open."""

    def disconnect(self) -> None:
        """Quit the application, but only if this job started it and nobody has taken it over."""

    def interrupt(self) -> None:
        """From another thread: cut short a call that hangs, if that harms nothing of the person's."""


def run(driver: Driver, request: Request, given_up: Event) -> Result:
    """The result has the first failure, as later ones mostly follow from it."""
    result = Result()

    def attempt(call: Callable[..., object], *arguments: object) -> None:
        try:
            call(*arguments)
        except DocpatchError as error:
            if result.code is None:
                result.code, result.message = error.code, error.message

    def prepare() -> None:
        driver.connect()
        for setting, value in driver.settings.items():
            if (before := driver.get(setting)) not in (None, value):
                afterwards.callback(attempt, driver.set, setting, before)
                driver.set(setting, value)

    def convert(source: Path) -> None:
        driver.open(source)
        if not (request.opens_only or given_up.is_set()):
            driver.export(source.with_suffix(".pdf"))
        result.pages.append(
            driver.pages_of(request.bookmarks) if request.bookmarks and not given_up.is_set() else {}
        )

    with ExitStack() as afterwards:
        afterwards.callback(attempt, driver.disconnect)
        attempt(prepare)
        for source in map(Path, request.sources):
            if result.code is None and not given_up.is_set():
                with ExitStack() as closing:
                    closing.callback(attempt, driver.close, source)
                    attempt(convert, source)
    return result


def needs_repair(name: str, words: str) -> DocpatchError:
    message = f"{name} will not open the file without repairing it ({words}). Check it with verify."
    return DocpatchError("REPAIR_NEEDED", message)


def stopped(name: str, words: str) -> DocpatchError:
    message = f"{name} crashed or could not be started ({words}). Check that it opens by hand, and try again."
    return DocpatchError("RENDER_FAILED", message)


def failed(name: str, words: str) -> DocpatchError:
    return DocpatchError(
        "RENDER_FAILED", f"{name} reported a failure ({words}). Try it with the file by hand."
    )
