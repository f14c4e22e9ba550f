"""Making a file safe to send, as Office's Document Inspector does."""

from collections import Counter
from collections.abc import Collection
from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError, nearest
from docpatch.package import risks
from docpatch.privacy import annotations, crops, metadata, nested, people, survey
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.steps import Steps
from docpatch.protocol.unused_parts import Sweeper
from docpatch.slides.model import SlidesModel
from docpatch.word.model import WordModel

# By field: the kinds of finding that it removes, as the hidden view names them.
_KINDS = {
    "comments": ("comment",),
    "hidden_text": ("hidden text",),
    "notes": ("notes",),
    "properties": ("property", "variable", "printer settings"),
    "authors": ("author", "reviewer", "signature"),
    "editing_ids": ("editing ids",),
    "paths": ("template", "mail merge", "file path", "picture path"),
    "thumbnail": ("thumbnail",),
    "picture_metadata": ("picture metadata",),
    "hidden_slides": ("hidden slide",),
    "hidden_shapes": ("hidden shape",),
    "off_slide_shapes": ("off-slide shape",),
    "cropped_areas": ("cropped area",),
    "unused_cells": ("unused cells", "filtered chart data"),
    "custom_xml": ("custom XML",),
}


class Sanitize(Operation, tag="sanitize", kw_only=True):
    """Remove what a recipient could find and a reader does not see, as Office's Document Inspector does.

    Each field says whether its kind goes; or `only` lists the fields whose kinds go, and all others stay.
    `authors` turns those of tracked changes into "Author" and removes the
    lists of reviewers; the changes themselves stay. `properties` spares the title and sensitivity labels. `paths`
    are the template's, the mail merge's, linked files' and those in pictures' descriptions. The receipt counts
    what went and what is left, which the hidden view lists. Never tracked.
    """

    risk = "high"
    needs_target = False
    is_of_whole_file = True
    example: ClassVar = {"hidden_slides": True, "cropped_areas": True}

    comments: bool = True
    hidden_text: bool = True
    notes: bool = True
    properties: bool = True
    authors: bool = True
    editing_ids: bool = True
    paths: bool = True
    thumbnail: bool = True
    picture_metadata: bool = True
    hidden_slides: bool = False
    hidden_shapes: bool = False
    off_slide_shapes: bool = False
    cropped_areas: bool = False
    unused_cells: bool = False
    custom_xml: bool = False
    only: Annotated[list[str], Meta(min_length=1)] | None = None

    def run(self, edit: Edit) -> None:
        chosen = self._chosen()
        kinds = {"unused part", "unused note", *(kind for name in chosen for kind in _KINDS[name])}
        if "authors" in chosen and risks.is_signed(edit.package):
            edit.require_allowed(
                "signature", "The file is digitally signed, and sanitize removes the signature."
            )
        Sweeper(edit.steps).sweep(final=True)
        before = list(survey.everything(edit.package, edit.model))
        _clean(edit, edit.steps, edit, kinds, 0)
        if "authors" in chosen:
            with edit.steps.supporting():
                people.follow(edit, [own.person for own in before if own.kind in kinds])
        left = Counter(own.kind for own in survey.everything(edit.package, edit.model))
        stayed = sorted(kinds.intersection(left))
        edit.confirm(not stayed, f"nothing is left of: {', '.join(stayed)}")
        edit.tally |= {"removed": dict(Counter(own.kind for own in before) - left), "left": dict(left)}
        if count := left["tracked change"]:
            edit.warn(
                f"Tracked changes remain ({count}), and show what was deleted. "
                "accept_revisions or reject_revisions settles them."
            )
        if count := left["linked file"]:
            edit.warn(
                f"Links to other files remain ({count}), by name or web address. The hidden view lists them."
            )
        if left["embedded object"] or left["macro"]:
            edit.warn("OLE objects and macros cannot be read, and may hold more. The hidden view lists them.")

    def _chosen(self) -> list[str]:
        if self.only is None:
            return [name for name in _KINDS if getattr(self, name)]
        usual = Sanitize()
        if any(getattr(self, name) != getattr(usual, name) for name in _KINDS):
            raise DocpatchError("INVALID_REQUEST", 'Give "only" or the fields of single kinds, not both.')
        for name in self.only:
            if name not in _KINDS:
                message = f'"only" has no kind "{name}".{nearest(name, _KINDS)}'
                raise DocpatchError("INVALID_REQUEST", message, valid=list(_KINDS))
        return self.only


def _clean(outermost: Edit, steps: Steps, edit: Edit | None, kinds: Collection[str], depth: int) -> None:
    """`edit` is that of the package being cleaned; a workbook has none."""
    package = steps.package
    if edit is not None:
        _clean_content(edit, kinds)
    with steps.supporting():
        if "comment" in kinds:
            annotations.remove_comments(steps, edit)
        if "notes" in kinds:
            annotations.remove_notes(steps)
        if edit is not None and "cropped area" in kinds:
            crops.remove(edit)
        Sweeper(steps).sweep(final=True)
        cells = survey.unused_cells(package) if "unused cells" in kinds else ()
        for found in [*cells, *metadata.findings(package)]:
            if found.kind in kinds and found.remove is not None:
                found.remove(steps)
        Sweeper(steps).sweep(final=True)
    for part in list(package.reachable()):
        if inner := nested.package_in(package, part, depth, editable=True):
            with nested.editing(outermost, steps, part, inner) as (own_steps, own_edit):
                _clean(outermost, own_steps, own_edit, kinds, depth + 1)


def _clean_content(edit: Edit, kinds: Collection[str]) -> None:
    if isinstance(edit.model, SlidesModel):
        from docpatch.privacy import slide_content

        slide_content.remove(edit, edit.model, kinds)
    elif isinstance(edit.model, WordModel):
        from docpatch.privacy import word_content

        if "hidden text" in kinds:
            word_content.remove_hidden_text(edit, edit.model)
        word_content.remove_hidden_shapes(edit, edit.model, kinds)
        word_content.remove_unused_notes(edit, edit.model)
