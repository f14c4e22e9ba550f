"""The copy that Office gets has no fault that the file lacks, or `--reopen` would blame the file for ours."""

import os

import pytest

from docpatch.compose import sample_files
from docpatch.package.package import Package
from docpatch.render import copies, pages
from docpatch.render.applications.interface import Converted
from docpatch.render.deck import Deck, SlidePage
from docpatch.verify import integrity
from support import build, corpus, validator

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ACTIVE = [
    path
    for feature in ("ole", "media", "macro", "external-link", "altChunk")
    for path in corpus.sample(1, "", feature)
]


class Recorder:
    name, is_strict = "Recorder", True

    def convert(self, job):
        (self.copy,) = job.copies
        return [Converted(b"", {})]


def copies_of(source):
    """The copy for reopening, and one for drawing."""
    package = Package(source)
    if package.format == "word":
        recorder = Recorder()
        recorder.name = os.urandom(8).hex()  # So that the cache never answers for it.
        assert pages.Pagination(package, recorder).pdf == b""
        return [copies.Copy(package, is_strict=True).to_bytes(), recorder.copy]
    deck = Deck(package)
    whole = copies.Copy(package, slides=[slide.part for slide in deck.slides], is_strict=True)
    group = next(deck.groups([SlidePage(slide) for slide in deck.slides[-4:]]))
    return [whole.to_bytes(), deck.copy(group, is_strict=True)]


def assert_sound(source, folder):
    known = {fault.gist for fault in integrity.faults(Package(source))}
    for copy in copies_of(source):
        assert [fault for fault in integrity.faults(Package(copy)) if fault.gist not in known] == []
        (path := folder / f"copy{sample_files.EXTENSIONS[Package(copy).format]}").write_bytes(copy)
        assert validator.new_errors(source, path) == []


@pytest.mark.node
@pytest.mark.parametrize("format_", ["word", "slides"])
def test_copies_of_the_samples(format_, tmp_path):
    (path := tmp_path / f"a{sample_files.EXTENSIONS[format_]}").write_bytes(sample_files.sample(format_))
    assert not validator.errors(path)
    assert_sound(path, tmp_path)


@pytest.mark.node
@pytest.mark.corpus
@pytest.mark.parametrize("path", dict.fromkeys(ACTIVE), ids=lambda path: path.name)
def test_copies_of_real_files_with_active_content(path, tmp_path):
    assert_sound(path, tmp_path)


def test_a_reference_that_was_already_broken_is_left_for_the_application_to_find():
    link = f'<w:p><w:hyperlink xmlns:r="{RELATIONSHIPS}" r:id="rId99">{build.r("list")}</w:hyperlink></w:p>'
    assert b'"rId99"' in build.unzipped(copies_of(build.word(link))[0])["word/document.xml"]


def test_comments_are_reopened_but_never_printed():
    reopened, drawn = (
        b"".join(build.unzipped(copy).values()) for copy in copies_of(sample_files.sample("word"))
    )
    assert b"Is this right?" in reopened
    assert b"Is this right?" not in drawn and b"commentReference " not in drawn
