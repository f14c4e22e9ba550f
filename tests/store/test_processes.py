"""Real processes: a sample of the kills in kill.py, and writers that race."""

import random

import pytest

from docpatch import Document
from docpatch.engine import receipt
from docpatch.errors import DocpatchError
from docpatch.store.versions import Versions
from store import real
from store.kill import COMMANDS, PROCESSES, Victim

WRITERS = 8
KILLS = 3 if PROCESSES.get_start_method() == "fork" else 1  # A process that is not forked takes seconds.


@pytest.mark.parametrize("name", COMMANDS)
def test_kill(tmp_path, name):
    victim, chance = Victim(name, tmp_path), random.Random(name)
    for write in chance.sample(range(victim.writes // 2, victim.writes), KILLS):
        assert victim.kill(fatal_write=write) != "ended first"
    victim.kill(delay_s=chance.uniform(0, victim.duration_s))


def race(doc, write):
    start, results = PROCESSES.Barrier(WRITERS), PROCESSES.Queue()
    processes = [
        PROCESSES.Process(target=racer, args=(write, doc, n, start, results)) for n in range(WRITERS)
    ]
    for process in processes:
        process.start()
    outcomes = [results.get(timeout=120) for _ in processes]
    for process in processes:
        process.join()
    return sorted(outcomes)


def racer(write, doc, number, start, results):
    start.wait()
    try:
        results.put("replayed" if write(doc, number).get("replayed") else "done")
    except Exception as error:
        results.put(getattr(error, "code", repr(error)))


def own_word_until_it_lands(doc, number):
    while True:
        try:
            return real.apply(doc, f"w{number}", revision=Document(doc).inspect()["revision"])
        except DocpatchError as error:
            if error.code != "REVISION_CONFLICT":
                raise


def same_request(doc, number):
    return real.apply(doc, "same", request_id="1")


def same_output(doc, number):
    return real.apply(doc, f"w{number}", out=doc.with_name("new.docx"))


def overwriting_output(doc, number):
    return real.apply(doc, f"w{number}", out=doc.with_name("new.docx"), allow_overwrite=True)


@pytest.fixture
def doc(tmp_path):
    real.write(tmp_path / "report.docx", "text")
    return tmp_path / "report.docx"


def test_no_writers_edit_is_lost(doc):
    assert race(doc, own_word_until_it_lands) == ["done"] * WRITERS
    assert sorted(real.read(Versions(doc).candidate).split()) == ["text", *(f"w{n}" for n in range(WRITERS))]
    assert len(list(Versions(doc).audit_folder.glob("0*"))) == WRITERS


def test_one_request_sent_by_all_is_applied_once(doc):
    assert race(doc, same_request) == ["done"] + ["replayed"] * (WRITERS - 1)
    assert real.read(Versions(doc).candidate) == "text same"


def test_one_writer_gets_a_new_output(doc):
    assert race(doc, same_output) == ["OUTPUT_EXISTS"] * (WRITERS - 1) + ["done"]
    assert sorted(path.name for path in doc.parent.iterdir()) == [
        ".docpatch",
        "new.docx",
        "new.docx.audit.json",
        doc.name,
    ]


def test_every_overwritten_output_is_kept(doc):
    assert race(doc, overwriting_output) == ["done"] * WRITERS
    new = Versions(doc.with_name("new.docx"))
    texts = [real.read(path) for path in (new.original, *new.backup_folder.iterdir())]
    assert sorted(texts) == [f"text w{n}" for n in range(WRITERS)]


def test_a_save_during_a_patch_for_any_revision_is_not_lost(tmp_path, monkeypatch):
    real.write(doc := tmp_path / "report.docx", "text")
    real.apply(doc, "a")
    candidate, describe = Versions(doc).candidate, receipt.describe

    def describe_and_type(*arguments):
        description = describe(*arguments)
        real.type_into(candidate, "typed")
        return description

    monkeypatch.setattr(receipt, "describe", describe_and_type)
    with pytest.raises(DocpatchError, match="REVISION_CONFLICT"):
        real.apply(doc, "b", revision="any")
    assert real.read(candidate) == "typed text a"
