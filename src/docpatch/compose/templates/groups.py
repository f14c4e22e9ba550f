"""Gathers the rows that share a value into one record, as the lines of an invoice are."""

from collections.abc import Sequence
from typing import Any

from docpatch.compose.templates.blanks import Blank
from docpatch.compose.templates.records import Record
from docpatch.compose.templates.values import Values, listed, loose, missing
from docpatch.errors import DocpatchError


def grouped(found: list[Record], column: str, blanks: Sequence[Blank]) -> list[Record]:
    """Each list that the template names and the data lacks stands for the rows of the group."""
    columns = {loose(str(key)) for record in found for key in record.values}
    if all(Values(record.values).find([column]) is None for record in found):
        raise missing([column], found[0].values)
    sections = [blank.names[0] for blank in blanks if blank.tag and blank.tag.opens]
    dotted = [name.partition(".")[0] for blank in blanks for name in blank.names if "." in name]
    lists = [name for name in dict.fromkeys([*sections, *dotted]) if name and loose(name) not in columns]
    # Within a section, a bare name may be a row's own.
    shared = (
        []
        if set(sections) & set(lists)
        else [name for blank in blanks for name in blank.names if "." not in name]
    )
    groups: dict[object, list[Record]] = {}
    for record in found:
        key = Values(record.values).find([column])
        groups.setdefault(record.number if key in (None, "") else str(key), []).append(record)
    if not lists:
        message = (
            "The template has no list for a group's rows. Put a field such as {{rows.item}} in a table row."
        )
        raise DocpatchError("INVALID_REQUEST", message)
    return [_merged(number, rows, column, lists, shared) for number, rows in enumerate(groups.values(), 1)]


def _merged(number: int, rows: list[Record], column: str, lists: list[str], shared: list[str]) -> Record:
    values: dict[str, Any] = {}
    for row in rows:
        values |= {key: value for key, value in row.values.items() if values.get(key) in (None, "")}
    fault = next((row.fault for row in rows if row.fault), "")
    if Values(values).find([column]) in (None, ""):
        fault = fault or f'This row has no "{column}", and so belongs to no group.'
    seen = (
        {str(own) for row in rows if (own := Values(row.values).find([name])) not in (None, "")}
        for name in shared
    )
    if differing := [name for name, own in zip(shared, seen, strict=True) if len(own) > 1]:
        fault = (
            fault
            or f"The rows of one group differ in {listed(list(dict.fromkeys(differing)))}. Make them agree."
        )
    for name in lists:
        own = [key for key in values if loose(str(key)).startswith(loose(name) + ".")]
        values[name] = [
            {**row.values, **{key.partition(".")[2]: row.values.get(key) for key in own}} for row in rows
        ]
        for key in own:
            del values[key]
    return Record(number, rows[0].line, values, fault)
