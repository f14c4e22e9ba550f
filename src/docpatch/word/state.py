"""What a patch on a Word document remembers from one operation to the next."""

from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.word.ids import Ids
from docpatch.word.paragraphs.successors import Successors


class PatchState:
    def __init__(self, package: Package) -> None:
        self.ids = Ids(package)
        self.successors = Successors(package)
        self.own_deletions: set[Element] = set()
        """The `w:del` elements that this patch made, which further deleted runs may join."""
