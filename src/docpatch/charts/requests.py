"""A chart's data as requests give it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from docpatch.charts import categories as category_lists
from docpatch.charts import data, kinds
from docpatch.charts.categories import Category
from docpatch.charts.data import GENERAL, MOST_POINTS, Column, Series
from docpatch.charts.kinds import Kind
from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.protocol.fields import Fields, File

MOST_SERIES = 255
_LONGEST_CELL = 32_767

Number = Annotated[float, Meta(ge=-1e300, le=1e300)]
Numbers = Annotated[list[Number | None], Meta(min_length=1, max_length=MOST_POINTS)]
NumberFormat = Annotated[str, Meta(min_length=1, max_length=255, description='As in Excel: "#,##0", "0.0%".')]
Categories = Annotated[
    list[str | Number | Annotated[list[str], Meta(max_length=9)] | None],
    Meta(min_length=1, max_length=MOST_POINTS, description='Text, numbers, or levels such as ["2026","Q1"].'),
]
DateFormat = Annotated[
    str,
    Meta(
        pattern="[dy]|mmm", max_length=255, description='Makes dates of "2026-01-31", shown as in "mmm yy".'
    ),
]


Trend = Literal["linear", "exponential", "logarithmic", "polynomial", "power", "moving_average"]
Totals = Annotated[
    list[str], Meta(description="A waterfall's categories that stand on zero. A null value is summed.")
]


class Source(Fields, kw_only=True):
    """Cells of an .xlsx file, with names in the first row and categories in the first column."""

    file: File
    range: (
        Annotated[str, Meta(description='"Sheet1!A1:C5", a sheet or a name; by default the first sheet.')]
        | None
    ) = None
    by_rows: Annotated[bool, Meta(description="Each row is a series.")] = False


class SeriesData(Fields, kw_only=True):
    name: str | None = None
    values: Annotated[Numbers, Meta(description="null is a gap.")]
    x: Annotated[Numbers, Meta(description="Scatter and bubble, in place of shared categories.")] | None = (
        None
    )
    sizes: Numbers | None = None
    number_format: NumberFormat | None = None


class NewSeries(SeriesData, kw_only=True):
    kind: Annotated[kinds.Name, Meta(description="Column, line and area combine.")] | None = None
    secondary: Annotated[bool, Meta(description="On a second value axis.")] | None = None
    trendline: Trend | None = None


def categories_of(
    given: Sequence[Category] | None, old: Series, date_format: str | None, *, from_1904: bool
) -> Column | None:
    if given is None:
        if date_format:
            raise DocpatchError("INVALID_REQUEST", '"date_format" needs "categories".')
        return None
    return category_lists.column_of(given, old.get("categories"), date_format, from_1904=from_1904)


def series_of(wanted: SeriesData, shared: Column | None, old: Series, kind: Kind) -> Series:
    """What a request leaves out stays as in `old`."""
    series = dict(old)
    if wanted.name is not None:
        series["name"] = data.named(wanted.name)
    if wanted.name == "":
        del series["name"]
    if shared is not None:
        series["categories"] = shared
    label = f'Series "{data.name_of(series)}"'
    if (wanted.x and not kind.is_xy) or (wanted.sizes and kind.name != "bubble"):
        message = f'{label} is of kind {kind.name}; "x" is for scatter and bubble, and "sizes" for bubble.'
        raise DocpatchError("INVALID_REQUEST", message)
    for role, numbers in (("categories", wanted.x), ("values", wanted.values), ("sizes", wanted.sizes)):
        if numbers:
            code = (role == "values" and wanted.number_format) or (role in old and old[role].number_format)
            series[role] = Column((tuple(numbers),), code or GENERAL)
    if kind.name == "bubble" and "sizes" not in series:
        raise DocpatchError("INVALID_REQUEST", f'{label} needs "sizes".')
    for role in ("categories", "sizes"):
        count = len(data.points_of(series, role))
        was_uneven = (count, len(wanted.values)) == (len(data.points_of(old, role)), len(data.points_of(old)))
        if role in series and count != len(wanted.values) and not was_uneven:
            what = "x values" if role == "categories" and kind.is_xy else role
            message = (
                f"{label} has {len(wanted.values)} values for {count} {what}. Match them; null is a gap."
            )
            raise DocpatchError("INVALID_REQUEST", message)
    require_short_texts(series)
    return series


def require_short_texts(series: Series) -> None:
    texts = (v for column in series.values() for level in column.levels for v in level if isinstance(v, str))
    limits.require("The length of a name or category", max(map(len, texts), default=0), _LONGEST_CELL)


def require_size(count: int, points: int) -> None:
    limits.require("The number of series in a chart", count, MOST_SERIES)
    limits.require("The number of values in a chart", points, 2 * MOST_POINTS)
