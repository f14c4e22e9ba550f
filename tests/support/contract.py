"""The contract that every operation meets on every file that it applies to.

A case lives in `tests/cases/`. It reads a file through a `Driver` and gives a `Trial`, or None if the file has
nothing for the operation to act on.
"""

import importlib
import json
import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from docpatch import DocpatchError, Document
from docpatch.commands import apply
from docpatch.engine import pipeline
from support import damage, oracle, redline, validator
from support.driver import Driver

CASES = {}
RISKS = ("signature", "protection")
REFUSALS = ("UNSUPPORTED_OPERATION", "MARKS_NEEDED")


class Trial(NamedTuple):
    operations: list
    """The operation under test, after any that prepare for it."""
    check: Callable
    """Takes the driver after the edit, and asserts the expected result."""
    trackable: bool = False
    """Whether, in Word, it is also tried as a tracked change."""
    copies: bool = False
    """Whether it copies markup of the file, and so any error that this markup has."""


def case(op, *folders, sample=None):
    """Registers a case for "docx", "pptx" or both. `sample` builds a file for it, if the usual one will not do."""

    def register(make):
        make.sample = sample
        CASES.update({(op, folder): make for folder in folders or ("docx", "pptx")})
        return make

    return register


def load_cases():
    for path in sorted((Path(__file__).parents[1] / "cases").glob("[!_]*.py")):
        importlib.import_module(f"cases.{path.stem}")
    return CASES


class Remembering(Driver):
    """Many cases start by reading the same views of the same file, so the latest file's are kept."""

    views: ClassVar = {}

    def once(self, key, read):
        if self.file != self.path:
            return read()
        if self.views.get("of") != self.original:
            self.views.clear()
            self.views["of"] = self.original
        if key not in self.views:
            self.views[key] = pickle.dumps(read())
        return pickle.loads(self.views[key])

    def rows(self, view="text", *targets, **options):
        return self.once((view, targets, repr(options)), partial(super().rows, view, *targets, **options))


def run(make, source, folder, *, validate, plant=True):
    """Returns "applied", "not applicable" or the refusal. A broken contract raises."""
    driver = Remembering(folder, source, allow_risks=RISKS)
    trial = make(driver)
    if trial is None:
        return "not applicable"
    base = driver.data
    try:
        receipt = driver.apply(*trial.operations, track=False)
    except DocpatchError as error:
        if error.code not in REFUSALS:
            raise
        return error
    result = driver.data
    assert receipt["changed_parts"], "nothing changed"
    named = receipt["changed_parts"]
    if "more_changed_parts" in receipt:  # The audit record has them all.
        named = json.loads(Path(receipt["audit"]).read_text(encoding="utf-8"))["changed_parts"]
    assert oracle.changed_members(base, result) == set(named)
    trial.check(driver)
    if validate:
        assert not (errors := validator.new_errors(driver.path, driver.file, copies=trial.copies)), errors
    assert Document(driver.file).verify(against=_fresh(driver, base).path, audit=receipt["audit"])["verified"]
    apply = partial(_in_memory, base, trial, folder)
    again = damage.refuses_every_plant(apply, len(trial.operations)) if plant else apply()
    assert again == result, "the same patch gave other bytes"
    if trial.trackable and driver.path.suffix.startswith(".do"):
        try:
            _tracks_faithfully(_fresh(driver, base), trial, result, validate=validate, plant=plant)
        except DocpatchError as error:
            if "has a pending change" not in error.message:  # Word cannot record ours on top of theirs.
                raise
            return error
    return "applied"


def _fresh(driver, data):
    path = driver.folder / f"base{driver.path.suffix}"
    path.write_bytes(data)
    return Driver(driver.folder, path, allow_risks=RISKS)


def _in_memory(base, trial, folder, track=False):
    request = {"operations": trial.operations, "track": track, "guard": {"require_preconditions": False}}
    return pipeline.apply_to_bytes(
        base, request, apply.host(apply.Options(allowed_risks=RISKS, folders=[folder]))
    ).result


def _tracks_faithfully(driver, trial, direct, *, validate, plant):
    driver.apply(*trial.operations, track={"author": redline.AUTHOR})
    if validate:
        assert not (errors := validator.new_errors(driver.path, driver.file, copies=trial.copies)), errors
    if plant:
        apply = partial(_in_memory, driver.original, trial, driver.folder, {"author": redline.AUTHOR})
        damage.refuses_every_plant(apply, len(trial.operations))
    files = map(oracle.members, (driver.original, driver.data, direct))
    difference = next(redline.differences(*files), None)
    assert difference is None, difference
