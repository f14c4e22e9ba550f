"""Keeps what rejecting a tracked change of a bound date needs, where the text shows less than the whole date.

Word tracks a control's text but not its value, and "March 2026" does not say which day it was. Word reads a bound
date from the data, so while the change is pending the control's own `w:fullDate` holds the former date.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.text.paragraph import PlacedHunk
from docpatch.word.forms import bindings
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking


def former(package: Package, control: Element) -> datetime | None:
    """The date that a control holds for the rejection of its pending change, if any."""
    own = _settings(control)
    if own is None or not _authors(control) or (store := bindings.store_of(package, control)) is None:
        return None
    held = _moment(own.get(W.fullDate, ""))
    return None if held == _moment(store.value) else held


@contextmanager
def changing(edit: Edit, model: WordModel, node: Node, store: bindings.Store) -> Iterator[None]:
    """The body gives a control, and all that are bound with it, a new value."""
    old = _moment(store.value)
    may_be_lost = edit.author is not None and (old or _authors(node.element))
    bound = bindings.bound_to(model, store) if may_be_lost else []
    settings = {each: own for each in bound if (own := _settings(each.element)) is not None}
    held = {each: moment for each in settings if (moment := former(edit.package, each.element))}
    if others := {author for each in held for author in _authors(each.element)} - {edit.author}:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION",
            f"{min(others)} has a pending change of that date, and Word has room for only one former date. "
            "Accept or reject it first, in this patch if you like.",
        )
    was_shown = _is_shown(model, settings, old)
    yield
    new = _moment(store.value)
    if kept := next(iter(held.values()), None if was_shown and _is_shown(model, settings, new) else old):
        if kept != new and not any(_authors(each.element) for each in settings):
            _retype(edit, model, node if node in settings else next(iter(settings)))
        with edit.steps.supporting():
            for own in (own for each, own in settings.items() if _authors(each.element)):
                _state(edit, own, kept)


def settle(edit: Edit, model: WordModel, node: Node, held: datetime, *, accept: bool) -> None:
    """After changes were resolved in a control whose `former` date was `held`."""
    from docpatch.word.forms import dates

    own, store = _settings(node.element), bindings.store_of(edit.package, node.element)
    assert own is not None and store is not None
    text = model.text(node)
    if _authors(node.element):
        _state(edit, own, held)
    elif not accept and dates.read(own, text, held.isoformat()) == held:
        bindings.write(edit, store, dates.put(edit, own, held, text))
    else:
        _state(edit, own, dates.read(own, text, store.value))


def _is_shown(model: WordModel, settings: dict[Node, Element], moment: datetime | None) -> bool:
    """Whether the text of one of the controls tells all of a date."""
    if not settings or moment is None:
        return True
    from docpatch.word.forms import dates

    return any(dates.read(own, model.text(node), "") == moment for node, own in settings.items())


def _retype(edit: Edit, model: WordModel, node: Node) -> None:
    """A new date that reads like the old one still needs a change that can be rejected."""
    for paragraph, start, end, _ in (span for span in model.spans(node) if span.text):
        hunk = Hunk(start, end, paragraph.text[start:end], start, (node.element,))
        paragraph.splice(edit, [PlacedHunk(hunk)])


def _state(edit: Edit, own: Element, moment: datetime | None) -> None:
    edit.steps.set(own, {W.fullDate: f"{moment.isoformat()}Z" if moment else None})


def _settings(control: Element) -> Element | None:
    """The `w:date` of a control whose data is a date, and not the text that it shows."""
    own = control.find(f"{W.sdtPr}/{W.date}")
    return None if reader.value(own, W.storeMappedDataAs) == "text" else own


def _authors(control: Element) -> set[str]:
    return {mark.get(W.author, "") for mark in control.iter(*tracking.MARKS)}


def _moment(value: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(value.strip()).replace(tzinfo=None, microsecond=0)
    return None
