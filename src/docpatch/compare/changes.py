"""Every difference between two versions of a document, in reading order."""

from docpatch.compare import parts
from docpatch.compare.change import Change
from docpatch.errors import DocpatchError
from docpatch.protocol.model import Model


def between(old: Model | None, new: Model) -> list[Change]:
    """Without an old version, everything was added."""
    if old is not None and old.format != new.format:
        message = "One file is a Word document and the other a deck. Compare two of the same kind."
        raise DocpatchError("INVALID_REQUEST", message)
    if new.format == "word":
        from docpatch.compare.word import compare
    else:
        from docpatch.compare.deck import compare
    found, sides = compare(old, new)
    return found if sides is None else [*found, *parts.compare(*sides, found)]
