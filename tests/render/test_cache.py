import os

import pytest

from docpatch.errors import DocpatchError
from docpatch.render import cache


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCPATCH_CACHE_DIR", str(tmp_path))


def test_the_least_recently_used_go_first(monkeypatch):
    monkeypatch.setattr(cache, "LIMIT_BYTES", 20)
    for age, name in enumerate("abcd", 1):
        os.utime(cache.store(name, b"0123456789"), (age, age))
    cache.find("a")
    cache.trim()
    assert [name for name in "abcd" if cache.find(name)] == ["a", "d"]


def test_clear_removes_only_what_is_ours(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    path = cache.store("a", b"123")
    assert os.name == "nt" or not (path.stat().st_mode | path.parents[1].stat().st_mode) & 0o077
    assert (cache.summary()["files"], cache.summary()["bytes"]) == (1, 3)
    assert (cache.clear()["removed_bytes"], cache.summary()["files"]) == (3, 0)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_unusable_folder_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DOCPATCH_CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(DocpatchError, match=r"WRITE_FAILED.*DOCPATCH_CACHE_DIR"):
        cache.summary()
