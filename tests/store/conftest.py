import pytest

from docpatch.store.versions import Versions


@pytest.fixture
def doc(tmp_path):
    path = tmp_path / "report.docx"
    path.write_text("text")
    return path


@pytest.fixture
def versions(doc):
    return Versions(doc)
