"""Verified edits of real Word and PowerPoint files."""

from docpatch.document import Document
from docpatch.errors import DocpatchError

__all__ = ["DocpatchError", "Document", "__version__"]
__version__ = "0.1.0"
