"""Verified edits of real Word and PowerPoint files."""

from docpatch.version import __version__

TYPE_CHECKING = (
    False  # `typing` is among the modules that the command imports after it has tuned the collector.
)
if TYPE_CHECKING:
    from docpatch.document import Document
    from docpatch.documents import Documents
    from docpatch.errors import DocpatchError
else:

    def __getattr__(name: str) -> object:
        """Each class is imported when it is asked for."""
        from importlib import import_module

        modules = {"Document": "document", "Documents": "documents", "DocpatchError": "errors"}
        if name not in modules:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"docpatch.{modules[name]}"), name)


__all__ = ["DocpatchError", "Document", "Documents", "__version__"]
