"""Every operation meets the contract on a built file, and on a sample of the corpus. `sweep.py` runs all of it."""

import random

import pytest

from docpatch.protocol import registry
from support import build, contract, corpus, validator

CASES = contract.load_cases()
SAMPLES = {"docx": build.sample_word, "pptx": build.sample_deck}
each_case = pytest.mark.parametrize(("op", "folder"), sorted(CASES))


@pytest.mark.parametrize(("format_", "folder"), [("word", "docx"), ("slides", "pptx")])
def test_every_operation_has_a_case(format_, folder):
    assert {op for op, own in CASES if own == folder} == set(registry.operations(format_))


@each_case
def test_on_a_built_file(op, folder, tmp_path):
    outcome = contract.run(
        CASES[op, folder],
        (CASES[op, folder].sample or SAMPLES[folder])(),
        tmp_path,
        validate=validator.BINARY is not None,
    )
    assert outcome == "applied"


@pytest.mark.corpus
@each_case
def test_on_real_files(op, folder, tmp_path):
    """Damage is planted in the built file, and by `sweep.py` in real ones."""
    files = corpus.files(folder)
    random.Random(op).shuffle(files)
    applied = 0
    for path in (path for path in files if path.stat().st_size < 400_000):
        validate = not applied and validator.BINARY is not None
        applied += (
            contract.run(CASES[op, folder], path, tmp_path, validate=validate, plant=False) == "applied"
        )
        if applied == 2:
            break
    assert applied
