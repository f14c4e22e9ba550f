"""What a patch on a deck remembers from one operation to the next."""

from collections.abc import Hashable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from docpatch.package.xml import Element

if TYPE_CHECKING:
    from docpatch.slides.motion.effect_index import EffectIndex


class PatchState:
    def __init__(self) -> None:
        self.shape_ids: dict[Element, set[int]] = {}
        """By page: the ids that its shapes have, or had earlier in the patch."""
        self.copy_numbers: dict[tuple[str, str], Iterator[int]] = {}
        """By page and name: the numbers that are left for naming a shape's copies."""
        self.effect_indexes: dict[Element, EffectIndex] = {}
        """By page: its animation effects, for as long as its timing has not been tidied."""
        self.counted_paragraphs: dict[Element, list[Element]] = {}
        """By text body: its paragraphs, as the animations last numbered them."""
        self.serials = count()
        """Numbers from which the GUIDs of comments are made."""
        self.slide_ids: set[int] = set()
        """Those that the deck has or had, so that a deleted slide's id is not given to a new one."""
        self.added_after: dict[Element, Element] = {}
        """For each new `p:sldId`, the one that it was asked to follow."""
        self.latest_after: dict[Element, Element] = {}
        """For a `p:sldId`, the last new one that was asked to follow it."""
        self.layout_choosers: dict[str | None, Any] = {}
        """By master: what was learnt from the slides, which takes reading them all."""
        self.table_ids: dict[tuple[Element, str], Iterator[str]] = {}
        """The free ids for each table's rows ("rowId") and columns ("colId")."""
        self.row_heights_emu: dict[Hashable, int] = {}
        """The height that a table row's text needs, by all the markup that decides it."""
