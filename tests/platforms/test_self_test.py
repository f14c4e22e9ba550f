"""`doctor --self-test` covers every operation, and says which samples an application refuses."""

import functools

import pytest

from docpatch.commands import discovery, self_test
from docpatch.compose import sample_files, samples
from docpatch.errors import DocpatchError
from docpatch.protocol import registry
from docpatch.render import office
from docpatch.render.applications.interface import Converted
from support import build
from support.driver import refused

each_format = pytest.mark.parametrize("format_", registry.FORMATS)
MADE = functools.cache(lambda format_, make=samples.samples: list(make(format_)))


@pytest.fixture(autouse=True)
def _made_once(monkeypatch):
    monkeypatch.setattr(samples, "samples", MADE)


@each_format
def test_every_operation_has_a_sample(format_):
    lacking = {sample.name: sample.problem for sample in MADE(format_) if not sample.data}
    assert not lacking, (
        "These examples do not fit the sample file. Add a request to FIELDS in compose/samples.py."
    )
    assert {sample.name for sample in MADE(format_)} >= set(registry.operations(format_))


@pytest.mark.office
@each_format
def test_libreoffice_opens_every_sample(format_):
    report = self_test.run([format_], "libreoffice", None)["self_test"][format_]
    assert (report["application"], report["failed"]) == ("LibreOffice", [])
    assert report["opened"] == [sample.name for sample in MADE(format_) if sample.data]


class Fussy:
    """An application that would repair any file with these words."""

    name, is_strict = "Fussy", True

    def __init__(self, words):
        self.words = words

    def convert(self, job):
        if any(self.words in part for copy in job.copies for part in build.unzipped(copy).values()):
            raise DocpatchError("REPAIR_NEEDED", "It is damaged.")
        return [Converted(b"")] * len(job.copies)


@pytest.fixture
def install(monkeypatch):
    def installed(application):
        monkeypatch.setattr(office, "choose", lambda *_: application)
        monkeypatch.setattr(office, "status", lambda _: {"application": {"word": "Fussy", "slides": None}})
        few = [samples.Sample(text, build.word(build.p(text))) for text in ("one", "two", "zebra", "four")]
        monkeypatch.setattr(samples, "samples", lambda _: few)

    return installed


def test_the_samples_at_fault_are_named_and_can_be_kept(install, tmp_path):
    install(Fussy(b"zebra"))
    answer = discovery.doctor(self_test=True, out=tmp_path)
    assert (answer["ok"], answer["error_code"]) == (False, "REPAIR_NEEDED")
    report = answer["self_test"]["word"]
    assert (report["opened"], [row[0] for row in report["failed"]]) == (["one", "two", "four"], ["zebra"])
    assert (tmp_path / "unedited.docx").read_bytes() == sample_files.sample("word")
    assert (tmp_path / "zebra.docx").is_file()


def test_an_application_that_opens_nothing_blames_no_operation(install):
    install(Fussy(b"Services agreement"))
    with refused("REPAIR_NEEDED", "It is damaged."):
        discovery.doctor(self_test=True)


def test_without_an_application_it_says_how_to_get_one(monkeypatch):
    monkeypatch.setenv("DOCPATCH_SOFFICE", "no-such-program")
    with refused("RENDERER_UNAVAILABLE", "Install LibreOffice"):
        discovery.doctor(self_test=True)
