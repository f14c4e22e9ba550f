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
from functools import lru_cache
from pathlib import Path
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


@lru_cache(maxsize=8)
def _documents(doc):
    """The original, the accepted file, the candidate and the output. Under Wine, each look at the disk is slow."""
    return [*Versions(doc).paths.values(), _out(doc)]


def _bytes_of(path):
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _files_under(folder):
    return [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]


def visible(doc):
    """The bytes of each document in the folder, or None."""
    return {path.name: _bytes_of(path) for path in _documents(doc)}


def check_whole(doc, before, after):
    """The original is untouched, each file is the old or the new one, and a new result has its record."""
    now, (_, accepted, candidate, out) = visible(doc), _documents(doc)
    assert now[doc.name] == before[doc.name]
    for name, data in now.items():
        # Accepting some changes first makes a candidate of them alone.
        is_narrowed = name == candidate.name and not after[name] and data == after[accepted.name]
        assert data in (before[name], after[name]) or is_narrowed, name
    replaced = set(before.values()) - {None, *now.values()}
    new = [name for name in (candidate.name, out.name) if now[name] and now[name] not in before.values()]
    files = _files_under(doc.parent) if replaced or new else []
    kept = (path.read_bytes() for path in files if path.suffix == ".docx")
    assert not replaced or replaced.issubset(kept), "a file was replaced without a backup"
    records = [path for path in files if path.suffix == ".json" and "audit" in path.parent.name + path.name]
    for name in new:
        assert hashlib.sha256(now[name]).hexdigest() in map(_result_of, records), (
            f"{name} has no audit record"
        )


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
    litter = (
        p.name for p in _files_under(doc.parent) if p.suffix in (".tmp", ".lock") or "journal" in p.name
    )
    assert list(litter) == []
