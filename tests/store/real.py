"""The driver for `interruptions` that goes through `docpatch.Document`, on a small Word file."""

import io
import os
from unittest import mock

import docx

from docpatch import Document

END = " END"


def _saved(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text + END)
    with mock.patch("time.time", lambda: 1700000000):  # ZIP members are dated.
        document.save(saved)
    return saved.getvalue()


def write(path, text):
    path.write_bytes(_saved(text))


def read(path):
    return docx.Document(path).paragraphs[0].text.removesuffix(END)


def type_into(path, word):
    """At the start, so that it does not collide with undoing a patch, which adds to the end."""
    write(path, f"{word} {read(path)}")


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


def discard(path, everything=False):
    return Document(path).discard(everything=everything)


@mock.patch.dict(os.environ, SOURCE_DATE_EPOCH="1700000000")
def restore_last(path):
    return Document(path).restore(last=True)


def make_backup(path):
    return Document(path).restore(backup=True)
