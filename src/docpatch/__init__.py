"""Verified edits of real Word and PowerPoint files."""

from docpatch.document import Document
from docpatch.errors import DocpatchError
from docpatch.version import __version__

__all__ = ["DocpatchError", "Document", "__version__"]
