"""Commands in any order, with a person editing, copying and deleting files in between."""

import itertools
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from docpatch.errors import DocpatchError
from docpatch.store import backups, retention
from docpatch.store.versions import Versions
from store import opaque

NAMES = ["original", "accepted", "candidate"]


class ThreeVersions(RuleBasedStateMachine):
    """`files` is what each file should hold; `typed` is every word of the person's that must survive."""

    def __init__(self):
        super().__init__()
        self.patches = [mock.patch.object(retention, "MAX_BACKUPS", 1), mock.patch("os.fsync")]
        for patch in self.patches:
            patch.start()
        self.doc = Path(tempfile.mkdtemp()) / "report.docx"
        self.doc.write_text("text")
        self.versions = Versions(self.doc)
        self.files = {"original": "text"}
        self.typed = set()
        self.count = itertools.count()
        # Versions that the person has changed under our work; `unsure` when the model cannot tell.
        self.changed = set()
        self.unsure = False

    def teardown(self):
        for patch in self.patches:
            patch.stop()
        shutil.rmtree(self.doc.parent)

    def attempt(self, command, *refusals):
        try:
            command()
        except DocpatchError as error:
            assert error.code in refusals, error
            return False
        return True

    def conflicts(self, base):
        found = (
            ["ORIGINAL_CHANGED"] if base != "original" and (self.unsure or "original" in self.changed) else []
        )
        return found + ["BASELINE_CHANGED"] * (
            base == "candidate" and (self.unsure or "accepted" in self.changed)
        )

    def drop(self, *names):
        for name in names:
            self.files.pop(name, None)
        if "candidate" not in self.files:
            self.changed.discard("accepted")
            if "accepted" not in self.files:
                self.changed, self.unsure = set(), False

    def on_disk(self):
        return {name: path.read_text() for name, path in self.versions.paths.items() if path.exists()}

    def words_anywhere(self):
        documents = [path for path in self.doc.parent.rglob("*.docx") if path.is_file()]
        return {word for path in documents for word in path.read_text().split()}

    @rule(use=st.sampled_from([None, None, None, *NAMES]), restart=st.booleans())
    def apply(self, use, restart):
        word, restart = f"agent{next(self.count)}", restart and not use
        base = use or [name for name in NAMES[: 2 if restart else 3] if name in self.files][-1]
        refusals = [] if use else self.conflicts(base)
        if base not in self.files:
            refusals = ["NO_CANDIDATE", "FILE_NOT_FOUND"]
        if self.attempt(lambda: opaque.apply(self.doc, word, use=use, restart=restart), *refusals):
            assert self.unsure or not refusals
            self.files["candidate"] = f"{self.files[base]} {word}"
            self.changed, self.unsure = set(), False
            assert opaque.apply(self.doc, word)["replayed"]

    @rule()
    def accept(self):
        if "candidate" in self.files:
            refusals = self.conflicts("candidate")
            if self.attempt(lambda: opaque.accept(self.doc), *refusals):
                assert self.unsure or not refusals
                self.files["accepted"] = self.files.pop("candidate")
                self.changed, self.unsure = set(), False

    @rule(everything=st.booleans())
    def discard(self, everything):
        names = NAMES[1:] if everything else NAMES[2:]
        done = self.attempt(lambda: opaque.discard(self.doc, everything), "NO_CANDIDATE")
        assert done == any(name in self.files for name in names)
        self.drop(*names)

    @rule(index=st.integers(0, 5))
    def restore(self, index):
        if rows := backups.list_backups(self.versions)["rows"]:
            name = rows[index % len(rows)][0]
            self.files["candidate"] = (self.versions.backup_folder / name).read_text()
            backups.restore(self.versions, name)
            self.unsure |= bool(self.changed)

    @rule()
    def restore_last(self):
        if self.attempt(lambda: opaque.restore_last(self.doc), "NO_CANDIDATE", "FILE_NOT_FOUND"):
            if self.versions.candidate.exists():
                self.files["candidate"] = self.versions.candidate.read_text()
            else:
                self.drop("candidate")

    @rule()
    def make_backup(self):
        assert Path(opaque.make_backup(self.doc)["backup_file"]).read_text() in self.files.values()

    @rule(name=st.sampled_from(NAMES), in_place=st.booleans())
    def person_types(self, name, in_place):
        if name in self.files:
            word, path = f"person{next(self.count)}", self.versions.paths[name]
            self.files[name] += f" {word}"
            if not in_place:
                path.unlink()
            path.write_text(self.files[name])
            self.typed.add(word)
            if any(later in self.files for later in NAMES[NAMES.index(name) + 1 :]):
                self.changed.add(name)

    @rule(source=st.sampled_from(NAMES), to=st.sampled_from(NAMES))
    def person_copies(self, source, to):
        if source in self.files:
            self.files[to] = self.files[source]
            self.versions.paths[to].write_text(self.files[source])
            self.typed &= self.words_anywhere()
            self.unsure = True

    @rule(name=st.sampled_from(NAMES[1:]))
    def person_deletes(self, name):
        self.versions.paths[name].unlink(missing_ok=True)
        self.changed.discard(name)
        self.drop(name)
        self.typed &= self.words_anywhere()

    @rule()
    def person_deletes_the_store(self):
        shutil.rmtree(self.versions.folder.parent, ignore_errors=True)
        self.typed &= self.words_anywhere()
        self.unsure = True

    @invariant()
    def files_are_as_modelled(self):
        assert self.on_disk() == self.files

    @invariant()
    def no_typing_is_lost(self):
        assert self.typed <= self.words_anywhere()


TestThreeVersions = ThreeVersions.TestCase
TestThreeVersions.settings = settings(
    max_examples=40, stateful_step_count=40, deadline=None, derandomize=True, database=None
)
