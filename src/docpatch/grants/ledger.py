"""Stores where a grant's targets are in each revision, so that later commands find the same nodes."""

from pathlib import Path

import msgspec

from docpatch.engine import files
from docpatch.errors import DocpatchError
from docpatch.grants import locators
from docpatch.grants.grant import Grant
from docpatch.grants.locators import Locator, ResolvedEntry
from docpatch.package import limits
from docpatch.store.failures import writing
from docpatch.store.files import write_output
from docpatch.store.layout import DocumentPaths
from docpatch.store.permissions import create_folder
from docpatch.text.model import FormatModel

FORMAT = 1
_MOST_REVISIONS = 50


class Ledger(msgspec.Struct):
    format: int = FORMAT
    revisions: dict[str, list[Locator]] = {}
    """Oldest first. Earlier ones serve again after `discard` or `restore`."""

    def held(self, model: FormatModel, grant: Grant) -> list[ResolvedEntry]:
        """The granted nodes in a package as opened. Addresses are resolved in the first revision seen."""
        revision = model.package.revision
        if revision in self.revisions:
            return [locators.find(model, tie, same_revision=True) for tie in self.revisions[revision]]
        if self.revisions:
            held = [locators.find(model, tie, same_revision=False) for tie in [*self.revisions.values()][-1]]
        else:
            held = [locators.hold(model, role, entry) for role, entry in grant.entries()]
        self.note(revision, [locators.tie(model, each) for each in held])
        return held

    def note(self, revision: str, tied: list[Locator]) -> None:
        self.revisions.pop(revision, None)
        self.revisions[revision] = tied
        for old in [*self.revisions][1:-_MOST_REVISIONS]:
            del self.revisions[old]

    def save(self, path: Path, layout: DocumentPaths) -> None:
        working = layout.working()
        with writing(path):
            for folder in (path.parent.parent, path.parent):
                create_folder(folder, layout.paths.values())
        write_output(path, msgspec.json.encode(self), overwrite=True, like=working.path if working else None)


def read(path: Path) -> Ledger:
    try:
        ledger = msgspec.json.decode(files.read(path, limits.PARSED_PART_BYTES), type=Ledger)
    except msgspec.DecodeError:
        ledger = None
    if ledger is None or ledger.format != FORMAT or not ledger.revisions:
        message = (
            f"{path} is damaged or from a newer docpatch, so nothing is granted. Its owner can delete it."
        )
        raise DocpatchError("NOT_GRANTED", message)
    return ledger
