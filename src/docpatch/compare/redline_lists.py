"""Puts a paragraph that a redline inserts in the list, and at the level, that it has in the new version."""

from typing import Any

from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader


class Lists:
    """Programs number lists afresh, so a list is known by an item whose text both versions have."""

    def __init__(self, old: WordModel, new: WordModel) -> None:
        self._old, self._numbering = old, numbering.Numbering(new)
        self._old_items, self._new_items = numbering.items(old), numbering.items(new)
        by_text: dict[str, Element | None] = {}
        for paragraph in self._old_items:
            text = reader.text_of(paragraph)
            by_text[text] = None if text in by_text else paragraph
        self._members: dict[str, str] = {}
        """For each list of the new version, the address of an item to continue from."""
        for paragraph, item in self._new_items.items():
            if (
                item.place.list_id not in self._members
                and (own := by_text.get(reader.text_of(paragraph))) is not None
            ):
                self._members[item.place.list_id] = self._path(own)

    def requests(self, paragraph: Element, target: str, like: Node | None) -> list[dict[str, Any]]:
        """`like` is the old paragraph whose look the one at `target` has taken."""
        item, request = self._new_items.get(paragraph), {"op": "set_list", "target": target}
        level = None if item is None else self._numbering.level(item.place)
        if item is None or level is None:
            return [request | {"kind": "none"}] if like and like.element in self._old_items else []
        if member := self._members.get(item.place.list_id):
            return [request | {"continue_from": member, "level": item.place.level}]
        self._members[item.place.list_id] = target
        kind = "bullet" if level.format == "bullet" else "number"
        return [request | {"kind": kind, "level": item.place.level}]

    def _path(self, paragraph: Element) -> str:
        return self._old.path(Node("paragraph", self._old.story_of(paragraph).part, paragraph))
