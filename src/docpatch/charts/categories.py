"""Categories as requests give them and the view prints them: text, numbers, dates or levels."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from docpatch.charts import data
from docpatch.charts.data import GENERAL, Column, Value
from docpatch.errors import DocpatchError

Category = str | float | list[str] | None


def are_dates(column: Column | None) -> bool:
    code = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", column.number_format or "" if column else "")
    return re.search("(?i)[dy]|mmm", code) is not None


def column_of(
    categories: Sequence[Category], old: Column | None, date_format: str | None, *, from_1904: bool
) -> Column:
    """ISO dates are dates if the old categories were, or if a format is given. Otherwise text stays text."""
    labels = [category for category in categories if not isinstance(category, list)]
    if date_format or are_dates(old):
        days = [_serial(label, from_1904) for label in labels]
        if labels == categories and all(
            day is not None or not label for day, label in zip(days, labels, strict=True)
        ):
            return Column((tuple(days),), date_format or (old and old.number_format) or None)
        if date_format:
            raise DocpatchError("INVALID_REQUEST", 'With "date_format", write every category as 2026-01-31.')
    if len(labels) < len(categories):
        return _levels(categories)
    if any(isinstance(label, str) for label in labels):
        return Column((tuple(data.text_of(label) or None for label in labels),))
    return Column((tuple(labels),), (old and not are_dates(old) and old.number_format) or GENERAL)


def shown(column: Column | None, *, from_1904: bool) -> list[Category]:
    if column is None:
        return []
    if len(column.levels) > 1:
        path, paths = [""] * len(column.levels), list[Category]()
        for point in zip(*column.levels, strict=True):
            start = next((depth for depth, label in enumerate(point) if label is not None), len(point) - 1)
            path = [*path[:start], *map(data.text_of, point[start:])]
            paths.append(path)
        return paths
    if are_dates(column):
        return [_date(value, from_1904) for value in column.points]
    return list(column.points)


def text_of(category: Category) -> str:
    return " ".join(category) if isinstance(category, list) else data.text_of(category)


def _levels(categories: Sequence[Category]) -> Column:
    """As in a sheet, a group is named only beside its first member."""
    paths = [category for category in categories if isinstance(category, list) and category]
    if len(paths) < len(categories) or len(set(map(len, paths))) > 1:
        message = 'Give every category the same number of levels, such as ["2026","Q1"].'
        raise DocpatchError("INVALID_REQUEST", message)
    depths, before = range(len(paths[0])), [[], *paths]
    return Column(
        tuple(
            tuple(
                None
                if depth < depths[-1] and path[: depth + 1] == previous[: depth + 1]
                else path[depth] or None
                for path, previous in zip(paths, before, strict=False)
            )
            for depth in depths
        )
    )


def _epoch(from_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)


def _serial(label: Value, from_1904: bool) -> float | None:
    if not isinstance(label, str) or not re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?", label):
        return None
    try:
        return (datetime.fromisoformat(label) - _epoch(from_1904)) / timedelta(days=1)
    except ValueError:
        return None


def _date(value: Value, from_1904: bool) -> Value:
    if value is None or isinstance(value, str) or not 0 <= value < 2_900_000:
        return value
    return (_epoch(from_1904) + timedelta(seconds=round(value * 86400))).isoformat().removesuffix("T00:00:00")
