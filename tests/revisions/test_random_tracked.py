import pytest

from revisions import random_tracked
from support import build, corpus


def test_random_tracked_patches_on_a_built_file():
    outcomes, failures = random_tracked.on_file((build.sample_word(), 40, 1))
    assert not failures and outcomes["agreed"] > 30


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(6, "docx", "ins/del"), ids=lambda path: path.name)
def test_random_tracked_patches_among_other_authors_changes(path):
    outcomes, failures = random_tracked.on_file((path, 5, path.name))
    assert not failures and outcomes["agreed"]
