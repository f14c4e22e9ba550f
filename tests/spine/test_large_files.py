"""A large file is hashed, written and synced on other threads, with the same outcomes as a small one."""

import errno
import os
import random

import pytest

from docpatch.package import writer
from docpatch.package.archive import LARGE_BYTES
from support import build, oracle
from support.build import p
from support.driver import refused

SWAP = {"op": "replace_text", "find": "Acme", "replace": "Bolt"}


@pytest.fixture
def large(load):
    members = {"word/filler.xml": b"<a>" + random.Random(1).randbytes(LARGE_BYTES).hex().encode() + b"</a>"}
    driver = load(build.word(p("For Acme", build.deleted("Acme")), members=members))
    assert len(driver.original) > LARGE_BYTES
    return driver


def test_the_result_is_whole_and_old_words_are_reported(large):
    receipt = large.apply(SWAP, track=False)
    assert oracle.changed_members(large.original, large.data) == {"word/document.xml"}
    assert receipt["revision"] == large.revision and "deleted text" in receipt["warnings"][0]


def test_a_conflict_outranks_what_a_stale_patch_runs_into(large):
    with refused("REVISION_CONFLICT"):
        large.apply(SWAP | {"find": "Absent"}, revision="0" * 16)


@pytest.mark.parametrize(("module", "name"), [(writer, "write"), (os, "fsync")])
def test_a_failure_on_another_thread_publishes_nothing(large, monkeypatch, module, name):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(module, name, full)
    with refused("WRITE_FAILED", "disk space"):
        large.apply(SWAP)
    assert not list(large.folder.glob("*.candidate.*"))
