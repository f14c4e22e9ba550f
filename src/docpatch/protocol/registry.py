"""Looks up operations and views, importing no more than a command needs."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from docpatch.errors import DocpatchError, nearest
from docpatch.protocol.listing import View
from docpatch.protocol.operation import Operation
from docpatch.protocol.operation_index import MODULES

FORMATS = ("word", "slides")
_SHARED = ("text", "tables", "drawing", "charts", "privacy", "protocol")


@cache
def operation(format_: str, name: str) -> type[Operation] | None:
    module = MODULES[format_].get(name)
    return None if module is None else _declared_in(f"docpatch.{module}")[name]


def operations(format_: str) -> dict[str, type[Operation]]:
    """All of a format's operations. This imports every module, and is what `MODULES` is generated from."""
    modules = _modules(format_, "operations")
    return {name: found for module in modules for name, found in _declared_in(module).items()}


def views(format_: str) -> dict[str, str]:
    """Each view's module. A view is the function `view` in a module of its name."""
    return {module.rpartition(".")[2]: module for module in _modules(format_, "views")}


def view(format_: str, name: str, *, compact: bool = False) -> View:
    """A view with a compact form of its own has it in a module of its name in the package `compact`."""
    modules = views(format_)
    if compact:
        modules |= {module.rpartition(".")[2]: module for module in _modules(format_, "compact")}
    if name not in modules:
        message = f'This kind of file has no view "{name}".{nearest(name, modules)}'
        raise DocpatchError("INVALID_REQUEST", message, valid=sorted(modules))
    found: View = import_module(modules[name]).view
    return found


def _modules(format_: str, folder: str) -> Iterator[str]:
    for package in (*_SHARED, format_):
        for path in sorted((Path(__file__).parents[1] / package / folder).glob("[!_]*.py")):
            yield f"docpatch.{package}.{folder}.{path.stem}"


@cache
def _declared_in(module: str) -> dict[str, type[Operation]]:
    members = [
        m for m in vars(import_module(module)).values() if isinstance(m, type) and m.__module__ == module
    ]
    # A base that only shares fields has no tag of its own, and msgspec then uses the class's name.
    return {m.op(): m for m in members if issubclass(m, Operation) and m.op() != m.__name__}
