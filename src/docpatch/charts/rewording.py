"""Replaces words in a chart's categories and series names."""

from collections.abc import Callable

from docpatch.charts import chart as charts
from docpatch.charts import requests
from docpatch.charts.data import Column, Series
from docpatch.charts.series_editor import Editor
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node

_ROLES = ("name", "categories")


def labels(package: Package, node: Node) -> list[str]:
    """Categories that several series share count once."""
    chart = charts.find(package, node)
    columns = dict.fromkeys(
        one[role] for one in (chart.read() if chart else ()) for role in _ROLES if role in one
    )
    return [
        label for column in columns for level in column.levels for label in level if isinstance(label, str)
    ]


def apply(edit: Edit, node: Node, reworded: Callable[[str], str]) -> None:
    edit.changing(node)
    edit.steps.touch(node.element)
    write(edit, node, reworded)


def write(edit: Edit, node: Node, reworded: Callable[[str], str]) -> None:
    """As `apply`, without an entry in the receipt."""

    def changed(column: Column) -> Column:
        levels = (
            tuple((reworded(v) or None) if isinstance(v, str) else v for v in level)
            for level in column.levels
        )
        return column._replace(levels=tuple(levels))

    editor = Editor(edit, charts.own(edit, node))
    wanted: dict[Element, Series] = {
        element: {role: changed(column) if role in _ROLES else column for role, column in one.items()}
        for element, one in editor.old.items()
    }
    for one in wanted.values():
        if one.get("name") == Column(((None,),)):
            del one["name"]
        requests.require_short_texts(one)
    editor.write(wanted, keeps_points=True)
