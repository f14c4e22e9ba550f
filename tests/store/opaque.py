"""Drives the store as the library does, on files whose "patches" only append a word."""

import hashlib
from contextlib import contextmanager

import pytest

from docpatch.errors import DocpatchError
from docpatch.store import backups, review
from docpatch.store.transaction import Transaction
from docpatch.store.versions import Versions, review_token


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def apply(path, word, *, request_id=None, high_risk=(), meanwhile=None, result=None, **options):
    request_id = request_id or word
    with Transaction(Versions(path, Judge()), **options) as tx:
        if receipt := tx.replay(request_id, word):
            return receipt
        base = None if options.get("creating") else tx.base.path.read_bytes()
        result = result or (base or b"new") + b" " + word.encode()
        tx.temporary().write_bytes(result)
        receipt = {"file": str(tx.destination), "audit": str(tx.audit_path(request_id))}
        receipt |= {"unaccepted": tx.unaccepted_high_risk}
        if meanwhile:
            meanwhile()
        tx.publish(
            base_sha256=base and sha256(base),
            result_sha256=sha256(result),
            request_id=request_id,
            fingerprint=word,
            high_risk=list(high_risk),
            audit={"changes": [word]},
            receipt=receipt,
        )
    return receipt


class Judge:
    def describe(self, old, new):
        before = old if isinstance(old, bytes) else old.read_bytes()
        return [word for word in new.read_text().split() if word not in before.decode().split()]

    def standing(self, before, ours, theirs):
        return "apart"


def token(path):
    versions = Versions(path)
    baseline = versions.baseline()
    return review_token(
        sha256(versions.candidate.read_bytes()), baseline and sha256(baseline.path.read_bytes())
    )


def accept(path, **options):
    return review.accept(Versions(path, Judge()), token(path), **options)


def accept_without(path, word):
    data, unwanted = Versions(path).candidate.read_bytes(), f" {word}".encode()
    return accept(path, choose=lambda: data.replace(unwanted, b"") if unwanted in data else None)


def working(path):
    return Versions(path, Judge()).select().path.read_text()


def type_into(path, word):
    with path.open("a") as file:
        file.write(f" {word}")


def tree(folder):
    """Every file under a folder, with its bytes."""
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def backed_up(path):
    return [backup.read_text() for backup in sorted(Versions(path).backup_folder.glob("*"))]


@contextmanager
def refused(code):
    with pytest.raises(DocpatchError) as caught:
        yield caught
    assert caught.value.code == code, caught.value


def discard(path, everything=False):
    return review.discard(Versions(path), everything)


def restore_last(path):
    return backups.restore_last(Versions(path))


def make_backup(path):
    return backups.make_backup(Versions(path))


def write(path, text):
    path.write_text(text)


def read(path):
    return path.read_text()
