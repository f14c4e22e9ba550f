"""The driver for `interruptions` that goes through `docpatch.Document`, on a small Word file."""

import io
import os
import re
import zipfile
from unittest import mock

from docpatch import Document
from support import build

END = " END"


def _paragraphs(path):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        assert archive.testzip() is None
        markup = archive.read("word/document.xml").decode()
    return [re.sub("<[^>]*>", "", each).strip() for each in markup.split("</w:p>")[:-1]]


def write(path, text):
    path.write_bytes(build.word(build.p(text + END)))


def read(path):
    return " ".join(_paragraphs(path)).removesuffix(END)


def type_into(path, word):
    """As a first paragraph, so that it is a change apart from a patch's, which adds to the end."""
    path.write_bytes(build.word(*map(build.p, [word, *_paragraphs(path)])))


@mock.patch.dict(os.environ, SOURCE_DATE_EPOCH="1700000000")
def apply(path, word, *, revision="any", request_id=None, out=None, **options):
    if options.get("creating"):
        return Document(path).create({"blocks": [word + END]})
    patch = {
        "revision": revision,
        "request_id": request_id,
        "guard": {"allow_overwrite": options.get("allow_overwrite")},
        "operations": [{"op": "replace_text", "find": END, "replace": f" {word}{END}"}],
    }
    return Document(path).apply(patch, out=out, restart_from_baseline=options.get("restart", False))


def accept(path, **options):
    return Document(path).accept(Document(path).diff()["review_token"], **options)


@mock.patch.dict(os.environ, SOURCE_DATE_EPOCH="1700000000")
def accept_without(path, word):
    listed = Document(path).diff(fields=["id", "after"])
    dropped = [id_ for _, id_, after in listed["rows"] if after == word]
    return Document(path).accept(listed["review_token"], without=dropped)


@mock.patch.dict(os.environ, SOURCE_DATE_EPOCH="1700000000")
def merge(path):
    assert Document(path).merge()["collisions"] == []


def discard(path, everything=False):
    return Document(path).discard(everything=everything)


@mock.patch.dict(os.environ, SOURCE_DATE_EPOCH="1700000000")
def restore_last(path):
    return Document(path).restore(last=True)


def make_backup(path):
    return Document(path).restore(backup=True)
