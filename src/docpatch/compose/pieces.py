"""What a slide of a spec shows under its title, and so which kind of slide it is."""

from typing import Any, NamedTuple

from docpatch.compose import plan
from docpatch.compose.plan import OBJECTS
from docpatch.compose.spec import Column, Items, Slide
from docpatch.errors import DocpatchError
from docpatch.text.content import Content, Run


class Passage(NamedTuple):
    paragraphs: list[Content]
    list_kind: str
    """As `set_list` names it; empty to leave that to the placeholder."""


class Piece(NamedTuple):
    """Text, or an "image", "chart" or "table" with the fields of its operation and any heading."""

    place: str
    kind: str
    passages: tuple[Passage, ...] = ()
    fields: dict[str, Any] | None = None


def of(slide: Slide, place: str) -> list[Piece]:
    """From left to right."""
    left, right = (
        _column(side, f"{place}.{name}") for name, side in (("left", slide.left), ("right", slide.right))
    )
    return [*left, *_own(slide, place), *right]


def kind_of(slide: Slide, pieces: list[Piece], *, is_first: bool) -> str:
    kinds = [piece.kind for piece in pieces]
    if slide.quote:
        return "quote"
    if slide.figures:
        return "key figures"
    if not kinds:
        return "blank" if not (slide.title or slide.subtitle) else "title" if is_first else "section"
    if len(kinds) > 1:
        return "picture with text" if kinds == ["text", "image"] else "two columns"
    return kinds[0] if kinds[0] in ("chart", "table") else "bullets"


def _column(side: Items | Column | None, place: str) -> list[Piece]:
    if not isinstance(side, Column):
        return [Piece(place, "text", (_body(side),))] if side else []
    heading = [Content(runs=[Run(text=side.heading, bold=True, color="accent1")])] if side.heading else []
    found = _own(side, place, *([Passage(heading, "none")] if heading else []))
    if len(found) == 2 and found[0].passages == (Passage(heading, "none"),):
        return [found[1]._replace(passages=found[0].passages)]
    if len(found) > 1:
        message = "A column holds text or one image, chart or table, and may have a heading."
        with plan.at(place):
            raise DocpatchError("INVALID_REQUEST", message)
    return found


def _own(material: Slide | Column, place: str, *passages: Passage) -> list[Piece]:
    if material.body:
        passages += (_body(material.body),)
    for items, list_kind in ((material.bullets, "bullet"), (material.numbered, "number")):
        if items:
            passages += (Passage(plan.paragraphs(items), list_kind),)
    named = next((f"{place}.{n}" for n in ("bullets", "numbered", "body") if getattr(material, n)), place)
    found = [Piece(named, "text", passages)] if any(passage.paragraphs for passage in passages) else []
    for name in OBJECTS:
        if getattr(material, name) is not None:
            with plan.at(f"{place}.{name}"):
                found.append(Piece(f"{place}.{name}", name, fields=plan.fields_of(material, name)))
    return found


def _body(items: Items) -> Passage:
    """One paragraph of prose takes no bullet."""
    return Passage(plan.paragraphs(items), "none" if isinstance(items, str) and "\n" not in items else "")
