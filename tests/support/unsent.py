"""With `pytest --unsent`, fails the run if an operation has a field or enum value that no passing test sent."""

import functools

import pytest
from msgspec import Struct, inspect

from docpatch.engine import pipeline
from docpatch.protocol import schema

_sent = set()


def pytest_addoption(parser):
    parser.addoption("--unsent", nargs="?", const="", help="check operations with this in their name, or all")


@pytest.fixture(autouse=True)
def _record_what_is_sent(request, monkeypatch):
    real = pipeline.carry_out

    def recording(archive, envelope, *rest):
        outcome = real(archive, envelope, *rest)
        request.node.sent.update(
            f for operation in envelope.operations for f in _facts(operation["op"], operation)
        )
        return outcome

    request.node.sent = set()
    monkeypatch.setattr(pipeline, "carry_out", recording)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.when == "call" and report.passed:
        report.sent = sorted(item.sent)
    return report


def pytest_runtest_logreport(report):
    _sent.update(getattr(report, "sent", ()))


def pytest_sessionfinish(session):
    wanted = session.config.getoption("--unsent")
    if wanted is None or hasattr(session.config, "workerinput"):
        return
    missing = sorted(
        {
            f"{name}{fact}"
            for name, formats in schema.catalogue().items()
            for kind in formats.values()
            for fact, owner in _declared(inspect.type_info(kind), "", name)
            if wanted in name and not any(f"{op}{path}" in _sent for op, path in _uses()[owner])
        }
    )
    if missing:
        print("\nNo passing test sends:", *missing, sep="\n  ")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@functools.cache
def _uses():
    """A field that operations share through one class is one piece of code, so any of them may send it."""
    uses = {}
    for name, formats in schema.catalogue().items():
        for kind in formats.values():
            for fact, owner in _declared(inspect.type_info(kind), "", name):
                uses.setdefault(owner, []).append((name, fact))
    return uses


def _declared(type_, path, owner):
    if isinstance(type_, inspect.StructType) and path.count(".") < 5:
        for field in type_.fields:
            declarer = next(
                c
                for c in reversed(type_.cls.__mro__)
                if issubclass(c, Struct) and field.name in c.__struct_fields__
            )
            yield f"{path}.{field.encode_name}", (declarer, field.name)
            yield from _declared(field.type, f"{path}.{field.encode_name}", (declarer, field.name))
    elif isinstance(type_, inspect.LiteralType):
        yield from ((f"{path}={value}", (owner, value)) for value in type_.values)
    elif isinstance(type_, inspect.UnionType):
        for member in type_.types:
            yield from _declared(member, path, owner)
    elif isinstance(type_, inspect.Metadata | inspect.CollectionType):
        yield from _declared(getattr(type_, "item_type", None) or type_.type, path, owner)


def _facts(path, value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _facts(f"{path}.{key}", item)
    elif isinstance(value, list | tuple):
        for item in value[:200]:
            yield from _facts(path, item)
    elif len(str(value)) < 40:
        yield f"{path}={value}"
