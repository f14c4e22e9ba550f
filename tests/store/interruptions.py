"""Commands to interrupt, a way to interrupt them at any write, and what must hold afterwards.

A driver is a module with `apply`, `accept`, `accept_without`, `discard`, `restore_last`, `make_backup`, `write`,
`read` and `type_into`: `opaque` for the store alone, `real` for the library on Word files.
"""

import builtins
import hashlib
import io
import json
import os
from contextlib import ExitStack, contextmanager
from unittest import mock

from docpatch.store.versions import Versions


def _out(doc):
    return doc.with_name("new.docx")


def _nothing(driver, doc):
    pass


def _no_file(driver, doc):
    doc.unlink()


def _in_review(driver, doc):
    driver.apply(doc, "a")
    driver.accept(doc)
    driver.type_into(Versions(doc).accepted, "typed-accepted")
    driver.apply(doc, "b")
    driver.apply(doc, "c")
    driver.type_into(Versions(doc).candidate, "typed-candidate")


def _one_patch(driver, doc):
    driver.apply(doc, "a")
    driver.type_into(Versions(doc).candidate, "typed-candidate")


def _saved_meanwhile(driver, doc):
    _one_patch(driver, doc)
    driver.type_into(doc, "typed-original")


def _accepted_saved_meanwhile(driver, doc):
    _in_review(driver, doc)
    driver.type_into(Versions(doc).accepted, "typed-later")


def _delivered(driver, doc):
    driver.apply(doc, "a", out=_out(doc))
    driver.type_into(_out(doc), "typed-out")
    driver.apply(doc, "b")


# name: (what comes before, the command)
SCENARIOS = {
    "first apply": (_nothing, lambda d, doc: d.apply(doc, "z")),
    "apply": (_in_review, lambda d, doc: d.apply(doc, "z")),
    "restart": (_in_review, lambda d, doc: d.apply(doc, "z", restart=True)),
    "apply --out": (_nothing, lambda d, doc: d.apply(doc, "z", out=_out(doc))),
    "overwrite": (_delivered, lambda d, doc: d.apply(doc, "z", out=_out(doc), allow_overwrite=True)),
    "create": (_no_file, lambda d, doc: d.apply(doc, "z", creating=True)),
    "accept": (_in_review, lambda d, doc: d.accept(doc)),
    "accept --out": (_in_review, lambda d, doc: d.accept(doc, out=_out(doc))),
    "accept over": (_delivered, lambda d, doc: d.accept(doc, out=_out(doc), overwrite=True)),
    "accept some": (_in_review, lambda d, doc: d.accept_without(doc, "typed-candidate")),
    "discard": (_in_review, lambda d, doc: d.discard(doc)),
    "discard --all": (_in_review, lambda d, doc: d.discard(doc, everything=True)),
    "restore --last": (_in_review, lambda d, doc: d.restore_last(doc)),
    "undo first": (_one_patch, lambda d, doc: d.restore_last(doc)),
    "backup": (_in_review, lambda d, doc: d.make_backup(doc)),
}
# These compare documents, which only the `real` driver has.
MERGES = {
    "merge the original": (_saved_meanwhile, lambda d, doc: d.merge(doc)),
    "merge the accepted": (_accepted_saved_meanwhile, lambda d, doc: d.merge(doc)),
}


@contextmanager
def at_each_write(action):
    """Call `action(call's name, path)` before every call that changes the disk."""
    busy = False

    def wrap(name, function, writes):
        def wrapper(*args, **kwargs):
            nonlocal busy
            if not busy and writes(*args, **kwargs):
                busy = True
                try:
                    action(name, args[0])
                finally:
                    busy = False
            return function(*args, **kwargs)

        return wrapper

    def always(*args, **kwargs):
        return True

    def opens_to_write(file, mode="r", *args, **kwargs):
        return bool(set(mode) & set("wax+"))

    calls = [(os, name, always) for name in ("replace", "unlink", "link", "mkdir", "fsync")]
    calls += [(os, "open", lambda path, flags, *args, **kwargs: flags & os.O_CREAT)]
    calls += [(io, "open", opens_to_write), (builtins, "open", opens_to_write)]
    with ExitStack() as stack:
        for module, name, writes in calls:
            stack.enter_context(mock.patch.object(module, name, wrap(name, getattr(module, name), writes)))
        yield


def visible(doc):
    """The bytes of each document in the folder, or None."""
    paths = [*Versions(doc).paths.values(), _out(doc)]
    return {path.name: path.read_bytes() if path.exists() else None for path in paths}


def check_whole(doc, before, after):
    """The original is untouched, each file is the old or the new one, and a new result has its record."""
    now = visible(doc)
    assert now[doc.name] == before[doc.name]
    versions = Versions(doc)
    for name, data in now.items():
        # Accepting some changes first makes a candidate of them alone.
        is_narrowed = (
            name == versions.candidate.name and not after[name] and data == after[versions.accepted.name]
        )
        assert data in (before[name], after[name]) or is_narrowed, name
    everywhere = {path.read_bytes() for path in doc.parent.rglob("*.docx") if path.is_file()}
    assert set(before.values()) - {None} <= everywhere, "a file was replaced without a backup"
    records = [path for path in doc.parent.rglob("*.json") if "audit" in path.parent.name + path.name]
    recorded = {_result_of(path) for path in records}
    for name in (Versions(doc).candidate.name, _out(doc).name):
        if now[name] and now[name] not in before.values():
            assert hashlib.sha256(now[name]).hexdigest() in recorded, f"{name} has no audit record"


def _result_of(path):
    try:
        return json.loads(path.read_bytes()).get("result_sha256")
    except ValueError:  # Torn, so of a patch that was not published.
        return None


def check_goes_on(driver, doc, command, before, after):
    """The command can be run again if it did not take effect, the next patch works, and no litter stays."""
    versions = Versions(doc)
    if visible(doc) != after or before == after:
        command(driver, doc)
    assert visible(doc) == after
    check_whole(doc, before, after)
    text = driver.read(versions.select().path)
    driver.apply(doc, "next")
    assert driver.read(versions.select().path) == f"{text} next"
    if _out(doc).exists():
        Versions(_out(doc)).select()
    assert [
        p.name for p in doc.parent.rglob("*") if p.suffix in (".tmp", ".lock") or "journal" in p.name
    ] == []
