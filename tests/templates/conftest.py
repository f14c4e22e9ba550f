import pytest

from docpatch.commands import templates


@pytest.fixture
def fill(tmp_path):
    """Fills a template, given as bytes, from one object. Returns the file's bytes; `fill.answer` is the answer."""

    def run(template, data, suffix=".docx", out=None, **options):
        source, path = tmp_path / f"template{suffix}", tmp_path / (out or f"filled{suffix}")
        source.write_bytes(template)
        run.answer = templates.fill(source, data, path, **options)
        assert source.read_bytes() == template
        return path.read_bytes()

    return run
