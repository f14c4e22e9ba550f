"""The notes that a person leaves on changes, for the agent."""

import msgspec

from docpatch.store.files import write_atomically
from docpatch.store.layout import DocumentPaths


class Note(msgspec.Struct):
    id: str
    """That of the change."""
    at: str
    change: str
    note: str
    revision: str
    """That of the candidate on which it was written."""


def read(layout: DocumentPaths) -> list[Note]:
    try:
        return msgspec.json.decode(layout.feedback_file.read_bytes(), type=list[Note])
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return []


def write(layout: DocumentPaths, notes: list[Note]) -> None:
    """The caller holds the document's lock."""
    if notes:
        write_atomically(
            layout.feedback_file, msgspec.json.encode(notes), list(layout.paths.values()), overwrite=True
        )
    else:
        layout.feedback_file.unlink(missing_ok=True)


def keep_only_on(layout: DocumentPaths, revision: str) -> None:
    """Notes on earlier candidates count as answered once a later one is accepted."""
    if notes := read(layout):
        write(layout, [note for note in notes if note.revision == revision])
