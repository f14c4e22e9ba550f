"""What a patch on a Word document remembers from one operation to the next."""

from typing import Any

from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word.ids import Ids
from docpatch.word.paragraphs.successors import Successors


class PatchState:
    def __init__(self, package: Package) -> None:
        self.ids = Ids(package)
        self.successors = Successors(package)
        self.latest_blocks: dict[Node, Element] = {}
        """The last paragraph or table that was put after each anchor."""
        self.handled_controls: set[Element] = set()
        """Controls whose state and bound XML the current operation has itself brought up to date."""
        self.retyped_controls: set[Element] = set()
        """Controls whose text an operation has changed, other than to follow one with the same binding."""
        self.bookmark_names: set[str] = set()
        """Every name that a bookmark has had, case-folded, once the patch adds one. It spares a search."""
        self.lost_bookmarks: dict[str, set[Element]] = {}
        """The names of deleted bookmarks, each with the starts that still had it then, as under tracking."""
        self.control_tags: set[str] = set()
        """Every tag that a control has had, once the patch adds one."""
        self.pending_revisions: tuple[int, object] = (0, None)
        """The list of revision marks that the last resolving used. It is good while the log has this many steps."""
        self.rejections: list[slice] = []
        """The stretches of the log in which tracked changes were rejected."""
        self.own_deletions: set[Element] = set()
        """The `w:del` elements that this patch made, which further deleted runs may join."""
        self.lent: set[Element] = set()
        """Markup whose copy, in another paragraph, has the same note, comment or bookmark."""
        self.made_contents: set[Element] = set()
        """The starts of the tables of contents that this patch wrote, which were therefore right."""
        self.laid_out: set[Element] = set()
        """The paragraphs whose page numbers this patch took from a layout, and the entries that replaced them."""
        self.steps_at_layout = 0
        """The length of the log after the last layout."""
        self.outlines: set[str] = set()
        """The lists that define_list made."""
        self.may_number_any = False
        """Whether paragraphs may have come by a number through a style, or arrived with one."""
        self.imported_references: dict[tuple[Element, str, str], tuple[Element, str]] = {}
        """By paragraph, word and number: the paragraph that an imported typed reference means, and its old label."""
        self.grids: dict[Element, Any] = {}
        """Once the patch asks for a grid: the `Grid` that each section is to have, or None."""
        self.written_grids: dict[frozenset[tuple[str, str]], Any] = {}
        """The same by the attributes that were written, for sections that are split off later."""
