"""What a slide of a spec shows under its title, and so which kind of slide it is."""

from typing import Any, NamedTuple

from docpatch.compose import plan
from docpatch.compose.plan import OBJECTS
from docpatch.compose.spec import Column, Items, Slide
from docpatch.errors import DocpatchError
from docpatch.slides.diagrams.requests import DIAGRAMS
from docpatch.text.content import Content, Run

HEADING_COLOR = "accent1"


class ParagraphGroup(NamedTuple):
    """Consecutive paragraphs with the same kind of list."""

    paragraphs: list[Content]
    list_kind: str
    """As `set_list` names it; empty to leave that to the placeholder."""


class ContentBlock(NamedTuple):
    """Text, or an "image", "chart" or "table" with the fields of its operation and any heading."""

    place: str
    kind: str
    groups: tuple[ParagraphGroup, ...] = ()
    fields: dict[str, Any] | None = None


def of(slide: Slide, place: str) -> list[ContentBlock]:
    """A slide's content blocks, from left to right."""
    left, right = (
        _column(side, f"{place}.{name}") for name, side in (("left", slide.left), ("right", slide.right))
    )
    drawn = [
        ContentBlock(f"{place}.{name}", "album" if name == "album" else "diagram", fields={name: value})
        for name in (*DIAGRAMS, "album")
        if (value := getattr(slide, name)) is not None
    ]
    return [*left, *_own(slide, place), *drawn, *right]


def kind_of(slide: Slide, blocks: list[ContentBlock], *, is_first: bool) -> str:
    kinds = [block.kind for block in blocks]
    if slide.quote:
        return "quote"
    if slide.figures:
        return "key figures"
    if not kinds:
        return "blank" if not (slide.title or slide.subtitle) else "title" if is_first else "section"
    if len(kinds) > 1:
        return "picture with text" if kinds == ["text", "image"] else "two columns"
    return {"chart": "chart", "table": "table", "diagram": "title only", "album": "title only"}.get(
        kinds[0], "bullets"
    )


def _column(side: Items | Column | None, place: str) -> list[ContentBlock]:
    if not isinstance(side, Column):
        return [ContentBlock(place, "text", (_body(side),))] if side else []
    heading = [Content(runs=[Run(text=side.heading, bold=True, color=HEADING_COLOR)])] if side.heading else []
    found = _own(side, place, *([ParagraphGroup(heading, "none")] if heading else []))
    if len(found) == 2 and found[0].groups == (ParagraphGroup(heading, "none"),):
        return [found[1]._replace(groups=found[0].groups)]
    if len(found) > 1:
        message = "A column holds text or one image, chart or table, and may have a heading."
        with plan.at(place):
            raise DocpatchError("INVALID_REQUEST", message)
    return found


def _own(fields: Slide | Column, place: str, *groups: ParagraphGroup) -> list[ContentBlock]:
    if fields.body:
        groups += (_body(fields.body),)
    for items, list_kind in ((fields.bullets, "bullet"), (fields.numbered, "number")):
        if items:
            groups += (ParagraphGroup(plan.paragraphs(items), list_kind),)
    named = next((f"{place}.{n}" for n in ("bullets", "numbered", "body") if getattr(fields, n)), place)
    found = [ContentBlock(named, "text", groups)] if any(group.paragraphs for group in groups) else []
    for name in OBJECTS:
        if getattr(fields, name) is not None:
            with plan.at(f"{place}.{name}"):
                found.append(ContentBlock(f"{place}.{name}", name, fields=plan.fields_of(fields, name)))
    return found


def _body(items: Items) -> ParagraphGroup:
    """The paragraphs of `body`. A single paragraph of prose gets no bullet."""
    return ParagraphGroup(
        plan.paragraphs(items), "none" if isinstance(items, str) and "\n" not in items else ""
    )
