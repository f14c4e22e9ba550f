"""The history of a large file stores what its versions share once."""

import hashlib
import shutil
from pathlib import Path

import pytest

from docpatch import Document
from docpatch.store.versions import Versions
from support import build
from support.driver import refused

LARGE = build.word(
    build.p("Draft v0."), members={"word/media/film.png": hashlib.shake_128(b"").digest(400_000)}
)


@pytest.fixture
def driver(load):
    made = load(LARGE)
    made.revisions = [made.apply(bump(n))["revision"] for n in range(24)]
    return made


def bump(number):
    return {"op": "replace_text", "find": f"v{number}.", "replace": f"v{number + 1}."}


def test_many_patches_take_little_room_and_each_comes_back_exactly(driver):
    stored = sum(path.stat().st_size for path in Versions(driver.path).folder.rglob("*") if path.is_file())
    assert stored < 2.5 * len(LARGE)
    assert [row[2] for row in driver.document.restore()["rows"][:20]] == driver.revisions[-2:-22:-1]
    assert driver.document.restore(last=True)["revision"] == driver.revisions[-2] == driver.revision
    assert driver.document.restore(driver.revisions[8])["revision"] == driver.revision


def test_a_damaged_piece_is_refused_and_changes_nothing(driver):
    piece = max(Versions(driver.path).snapshot_folder.iterdir(), key=lambda path: path.stat().st_size)
    piece.write_bytes(piece.read_bytes()[::-1])
    with refused("DAMAGED_FILE"):
        driver.document.restore(last=True)
    assert driver.revision == driver.revisions[-1]


def test_the_first_patch_stores_the_pictures_once(load):
    made = load(LARGE)
    made.apply(bump(0))
    stored = sum(path.stat().st_size for path in Versions(made.path).folder.rglob("*") if path.is_file())
    assert stored < 1.2 * len(LARGE)


@pytest.mark.parametrize("patches_before", [1, 2])
@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(build.word(build.p("Other")))])
def test_backups_outlast_the_copy_of_the_original(load, patches_before, spoil):
    made = load(LARGE)
    revisions = [made.apply(bump(n))["revision"] for n in range(patches_before)]
    spoil(next(Versions(made.path).backup_folder.glob("*-original.docx")))
    revisions += [made.apply(bump(n))["revision"] for n in range(patches_before, 4)]
    for revision in revisions[:-1]:
        assert made.document.restore(revision)["revision"] == revision == made.revision


def test_a_snapshot_of_format_1_is_read(load):
    made = load(LARGE)
    first, data = made.apply(bump(0))["revision"], made.data
    made.apply(bump(1))
    folder = Versions(made.path).snapshot_folder
    packs = {hashlib.sha256(half).hexdigest()[:32]: half for half in (data[:70_000], data[70_000:])}
    for name, half in packs.items():
        (folder / name).write_bytes(half)
    next(folder.glob(f"{first}*.pieces")).write_text("".join(f"{n} {len(h)}\n" for n, h in packs.items()))
    made.apply(bump(2))
    assert made.document.restore(first)["revision"] == first == made.revision


def test_a_copy_without_the_hidden_folder_is_no_conflict(load, tmp_path):
    made = load(LARGE)
    made.apply(bump(0))
    (folder := tmp_path / "copy").mkdir()
    for path in (made.file, made.path):
        shutil.copy(path, folder)
    assert Document(folder / made.path.name).inspect()["version"] == "candidate"
