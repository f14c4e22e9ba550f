"""The positions of paragraphs, tables and rows that a patch shifted."""

from collections.abc import Container

from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.protocol.shifts import Shift, shifted
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import Story


def shifts(base: WordModel, edited: WordModel, parts: Container[str | None]) -> list[Shift]:
    if not any(story.part in parts for story in edited.stories()):
        return []
    old_stories = {base.package.places[story.root]: story for story in base.stories()}
    pairs = [(old_stories.get(edited.package.places.get(new.root)), new) for new in edited.stories()]  # type: ignore[arg-type]
    len(base.body)  # Text is skimmed from a block that is not parsed yet, which is quicker.
    # Identities agree only while both bodies have the same blocks loaded.
    for one, other in ((base, edited), (edited, base)):
        loaded = sorted(n for block, n in other.package.body.numbers.items() if block.tag != UNLOADED)
        one.package.body.load(loaded)
    return [shift for old, new in pairs if old is not None for shift in _of_story(base, edited, old, new)]


def _of_story(base: WordModel, edited: WordModel, old: Story, new: Story) -> list[Shift]:
    def identities(model: WordModel, elements: list[Element]) -> list[object]:
        return [model.package.places.get(element) for element in elements]

    prefix = "" if old is base.body else base.path(old.node) + "/"
    found = shifted(f"{prefix}p", old.identities(), new.identities())
    old_tables, new_tables = reader.own(old.root, W.tbl), reader.own(new.root, W.tbl)
    now = dict(zip(identities(edited, new_tables), new_tables, strict=True))
    if list(now) != identities(base, old_tables) or (found and now):
        found += shifted(f"{prefix}t", old.table_identities(), new.table_identities())
    for table in old_tables:
        if (counterpart := now.get(base.package.places[table])) is not None:
            rows = identities(base, base.rows(table)), identities(edited, edited.rows(counterpart))
            if rows[0] != rows[1]:
                found += shifted(base.path(Node("table", old.part, table)) + "/r", *rows)
    return found
