"""Diagrams as requests give them."""

from typing import Annotated, Literal

from msgspec import Meta, field

from docpatch.protocol.fields import Fields

Label = Annotated[str, Meta(min_length=1, max_length=500)]
Detail = Annotated[str, Meta(max_length=2000)] | Annotated[list[Label], Meta(max_length=12)]
MOST_NODES = 40
DIAGRAMS = ("process", "timeline", "matrix", "org_chart", "cards", "flow")


class Item(Fields, kw_only=True):
    label: Label
    detail: Detail | None = None


class Milestone(Item, kw_only=True):
    date: Label | int | None = None


class Card(Fields, kw_only=True):
    label: Annotated[str, Meta(max_length=500)] = ""
    detail: Detail | None = None
    value: Label | int | float | None = None


class Matrix(Fields, kw_only=True):
    cells: Annotated[list[Label | Item], Meta(min_length=2, max_length=16, description="Row by row.")]
    columns: Annotated[list[Label], Meta(min_length=1, max_length=4)] | None = None
    rows: Annotated[list[Label], Meta(min_length=1, max_length=4)] | None = None
    x_axis: Label | None = None
    y_axis: Label | None = None


class Person(Item, kw_only=True):
    reports: "list[Label | Person]" = field(default_factory=list)


class Step(Item, kw_only=True):
    id: Label | None = None
    shape: Literal["box", "decision", "terminal"] = "box"


class Link(Fields, kw_only=True):
    start: Label = field(name="from")
    end: Label = field(name="to")
    label: Label | None = None


class Flow(Fields, kw_only=True):
    nodes: Annotated[list[Label | Step], Meta(min_length=1, max_length=MOST_NODES)]
    links: Annotated[list[tuple[Label, Label] | Link], Meta(max_length=2 * MOST_NODES)] | None = None
    direction: Literal["right", "down"] | None = None
