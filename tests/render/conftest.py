import pytest

from docpatch.render import office


@pytest.fixture(scope="module")
def warm():
    with office.keep_warm():
        yield
