"""Fails each write of each command in turn, and lets a person save at each of them."""

import errno
import itertools
import os
import shutil
from contextlib import suppress

import pytest

from docpatch.errors import DocpatchError
from docpatch.store import files
from docpatch.store.versions import Versions
from store import opaque
from store.interruptions import SCENARIOS, at_each_write, check_goes_on, check_whole, visible


def sharing_violation():
    error = PermissionError(errno.EACCES, "The file is being used by another process")
    error.winerror = 32
    return error


FAULTS = {
    "full disk": (lambda: OSError(errno.ENOSPC, "No space left on device"), "WRITE_FAILED"),
    "read-only": (lambda: OSError(errno.EROFS, "Read-only file system"), "WRITE_FAILED"),
    "sharing violation": (sharing_violation, "DOCUMENT_BUSY"),
}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(files, "RETRY_PAUSES_S", (0, 0))
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


class Trial:
    """A scenario made ready once, and copied for each of its writes."""

    def __init__(self, name, folder):
        prepare, self.command = SCENARIOS[name]
        self.folder, self.ready = folder, folder / "ready" / "report.docx"
        self.ready.parent.mkdir()
        opaque.write(self.ready, "text")
        prepare(opaque, self.ready)
        paths = sorted(self.ready.parent.rglob("*"))
        self.tree = {
            p.relative_to(self.ready.parent): p.is_file() and (p.read_bytes(), p.stat()) for p in paths
        }
        doc, writes = self.fresh(), []
        with at_each_write(lambda *call: writes.append(call)):
            self.command(opaque, doc)
        self.before, self.after, self.writes = visible(self.ready), visible(doc), len(writes)
        assert self.writes > 5

    def fresh(self):
        """A copy with the same times. `copytree` makes five times the calls, which are slow under Wine."""
        shutil.rmtree(folder := self.folder / "run", ignore_errors=True)
        folder.mkdir()
        for name, file in self.tree.items():
            if file:
                (folder / name).write_bytes(file[0])
                os.utime(folder / name, ns=(file[1].st_atime_ns, file[1].st_mtime_ns))
            else:
                (folder / name).mkdir()
        return folder / self.ready.name

    def run(self, doc, when, action):
        """The command's error, if any, with `action` done before each write whose number `when` likes."""
        count = itertools.count()
        try:
            with at_each_write(lambda *call: when(next(count)) and action()):
                self.command(opaque, doc)
        except DocpatchError as error:
            return error
        return None


@pytest.mark.parametrize(
    ("fault", "lasting"), [("full disk", False), ("read-only", True), ("sharing violation", False)]
)
@pytest.mark.parametrize("name", SCENARIOS)
def test_each_write_fails(tmp_path, name, fault, lasting):
    trial, (make_error, code), failures = Trial(name, tmp_path), FAULTS[fault], 0

    def fail():
        raise make_error()

    for step in range(trial.writes):
        doc = trial.fresh()
        error = trial.run(doc, lambda n, step=step: n >= step if lasting else n == step, fail)
        check_whole(doc, trial.before, trial.after)
        if error:
            failures += 1
            assert error.code == code, step
            if error.answer()["document_unchanged"]:
                assert list(visible(doc).values())[:3] == list(trial.before.values())[:3], step
        else:
            assert visible(doc) == trial.after, step
        check_goes_on(opaque, doc, trial.command, trial.before, trial.after)
    assert failures > 3


def test_reading_works_in_a_read_only_folder_after_a_crash(tmp_path):
    trial = Trial("apply", tmp_path)

    def fail(*call):
        raise OSError(errno.EROFS, "Read-only file system")

    for step in range(trial.writes):
        doc = trial.fresh()
        trial.run(doc, lambda n, step=step: n >= step, fail)
        with at_each_write(fail):
            assert opaque.working(doc).encode() == Versions(doc).candidate.read_bytes()


@pytest.mark.parametrize("name", ["apply", "accept", "discard --all", "restore --last", "restart"])
@pytest.mark.parametrize("version", ["accepted", "candidate"])
@pytest.mark.parametrize("moment", ["during", "after a crash"])
def test_typing_at_any_step_is_never_lost(tmp_path, name, version, moment):
    trial = Trial(name, tmp_path)

    def crash():
        raise OSError(errno.EIO, "No later write happens")

    for step in range(trial.writes):
        doc = trial.fresh()
        path = Versions(doc).paths[version]
        if moment == "during":
            trial.run(doc, lambda n, step=step: n == step, lambda path=path: opaque.type_into(path, "late"))
        else:
            trial.run(doc, lambda n, step=step: n >= step, crash)
            opaque.type_into(path, "late")
        with suppress(DocpatchError):
            opaque.discard(doc, everything=True)
        opaque.apply(doc, "next")
        kept = " ".join(opaque.backed_up(doc)).split()
        assert {"late", "typed-accepted", "typed-candidate"} <= set(kept), step
