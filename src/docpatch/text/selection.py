"""Finds what a `select` describes, in either format."""

import operator
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import groupby
from typing import Any, NamedTuple

from docpatch.errors import DocpatchError
from docpatch.protocol import utf16
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.protocol.select import Criteria, Kind, Select
from docpatch.text.model import FormatModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Span

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Match(NamedTuple):
    node: Node
    span: Span | None = None
    """The part of a paragraph that is meant, if not all of it."""

    @property
    def range(self) -> tuple[int, int] | None:
        if self.span is None:
            return None
        text = self.span.paragraph.text
        return utf16.units(text[: self.span.start]), utf16.units(text[: self.span.end])

    def text(self, model: FormatModel) -> str:
        return model.text(self.node) if self.span is None else self.span.text


def matches(model: FormatModel, select: Select, usual_kind: Kind | None = None) -> list[Match]:
    """`usual_kind` is what the operation works on, for a select that names no kind."""
    excluded = _listed(select.exclude)
    kind = select.kind or usual_kind or _implied_kind(model, [select, *excluded])
    wanted, unwanted = _Test(model, select), [_Test(model, criteria) for criteria in excluded]
    scopes = [member for address in _listed(select.within) for member in model.resolve(address).each]
    found: list[Match] = []
    for node in dict.fromkeys(model.catalogue.nodes("paragraph" if kind == "run" else kind, scopes)):
        if not wanted.fits(node):
            continue
        against = [test for test in unwanted if test.fits(node) and test.holds(node)]
        if kind == "run":
            found += _runs(model, node, wanted, against)
        elif wanted.formats(node) and not any(test.formats(node) for test in against):
            found.append(Match(node))
    return found


def listing(model: FormatModel, select: Select) -> Listing:
    found = matches(model, select)
    rows = ({"at": each.node, "text": excerpt(each.text(model), 60), "range": each.range} for each in found)
    return Listing(["at", "text", "range"], rows, summary={"count": len(found)})


def stretches(model: FormatModel, span: Span) -> Iterator[tuple[Span, dict[str, Any]]]:
    """Each run's part of a span, with its effective formatting."""
    for piece in span.paragraph.pieces_in(span.start, span.end):
        part = Span(span.paragraph, max(piece.start, span.start), min(piece.end, span.end))
        yield part, model.catalogue.run_values(span.paragraph, piece.run)


def _implied_kind(model: FormatModel, every: list[Criteria]) -> Kind:
    if any(map(_is_about_formatting, every)):
        return "run"
    if every[0].picture is not None:
        return "picture"
    return "paragraph" if model.format == "word" or any(c.level is not None for c in every) else "shape"


def _runs(model: FormatModel, node: Node, wanted: "_Test", against: "list[_Test]") -> Iterator[Match]:
    def is_wanted(stretch: tuple[Span, dict[str, Any]]) -> bool:
        return wanted.has(stretch[1]) and not any(test.has(stretch[1]) for test in against)

    for whole in model.spans(node):
        for is_match, group in groupby(stretches(model, whole), is_wanted):
            parts = [part for part, _ in group]
            span = parts[0]._replace(end=parts[-1].end)
            if is_match:
                yield Match(node, None if span.is_whole else span)


class _Test:
    def __init__(self, model: FormatModel, criteria: Criteria) -> None:
        self._model, self._criteria = model, criteria
        self._needles = [[Needle(text, ignore_case=True) for text in _listed(criteria.text)]]
        self._needles.append([Needle(pattern, regex=True) for pattern in _listed(criteria.regex)])
        self._picture = None
        if criteria.picture is not None:
            self._picture = model.catalogue.picture(model.resolve(criteria.picture))
            if self._picture is None:
                raise DocpatchError("INVALID_REQUEST", f"{criteria.picture} is not a stored picture.")
        self._places = {
            m.element for address in _listed(criteria.within) for m in model.resolve(address).each
        }

    def holds(self, node: Node) -> bool:
        """Whether the node is of the kind and in the place, which `not` must test for itself."""
        kind, lineage = self._criteria.kind, (node.element, *node.element.iterancestors())
        is_there = not self._places or not self._places.isdisjoint(lineage)
        return is_there and (kind is None or kind in self._model.catalogue.trait(node, "kinds"))

    def fits(self, node: Node) -> bool:
        catalogue, criteria = self._model.catalogue, self._criteria
        for name in ("role", "style", "level", "name"):
            if (wanted := getattr(criteria, name)) is not None and not _is_among(
                catalogue.trait(node, name), _listed(wanted)
            ):
                return False
        if self._picture is not None and catalogue.picture(node) != self._picture:
            return False
        if not any(self._needles):
            return True
        holders = [node]
        if node.kind == "slide" and criteria.role:  # "The slides whose title says…"
            roles = _listed(criteria.role)
            holders = [
                s for s in catalogue.nodes("shape", [node]) if _is_among(catalogue.trait(s, "role"), roles)
            ]
        text = "\n".join(map(self._model.text, holders))
        return all(any(needle.hits(text) for needle in needles) for needles in self._needles if needles)

    def formats(self, node: Node) -> bool:
        """Whether all the node's visible text has the formatting."""
        if not _is_about_formatting(self._criteria):
            return True
        parts = (found for span in self._model.spans(node) for found in stretches(self._model, span))
        visible = [values for part, values in parts if part.text.strip()]
        return bool(visible) and all(map(self.has, visible))

    def has(self, values: dict[str, Any]) -> bool:
        criteria, size = self._criteria, values.get("size")
        if isinstance(criteria.size, str):
            number = criteria.size.lstrip("<=>")
            if size is None or not _COMPARISONS[criteria.size.removesuffix(number)](size, float(number)):
                return False
        elif criteria.size not in (None, size):
            return False
        colors = [color.removeprefix("#") for color in _listed(criteria.color)]
        return (not criteria.font or _is_among([values.get("font")], _listed(criteria.font))) and (
            not colors or _is_among([values.get("color"), values.get("rgb")], colors)
        )


def _is_about_formatting(criteria: Criteria) -> bool:
    return (criteria.font, criteria.size, criteria.color) != (None, None, None)


def _is_among(own: Iterable[object], wanted: list[Any]) -> bool:
    patterns = [str(each).casefold().replace("[", "[[]") for each in wanted]
    return any(fnmatchcase(str(value).casefold(), p) for value in own if value is not None for p in patterns)


def _listed(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]
