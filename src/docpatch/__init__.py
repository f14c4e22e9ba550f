"""Verified edits of real Word and PowerPoint files."""

from typing import TYPE_CHECKING

from docpatch.errors import DocpatchError
from docpatch.version import __version__

if TYPE_CHECKING:
    from docpatch.document import Document
    from docpatch.documents import Documents
else:

    def __getattr__(name: str) -> object:
        """`Document` is imported when asked for, so that the command line can tune the collector first."""
        if name == "Documents":
            from docpatch.documents import Documents

            return Documents
        if name != "Document":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from docpatch.document import Document

        return Document


__all__ = ["DocpatchError", "Document", "Documents", "__version__"]
