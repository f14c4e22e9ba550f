"""Replacing fonts."""

import re
from collections.abc import Iterator
from typing import ClassVar

from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import A, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked
from docpatch.protocol.operation import Operation
from docpatch.text.content import Name
from docpatch.text.model import format_model

_NAMING = {
    W.rFonts: (W.ascii, W.hAnsi, W.eastAsia, W.cs),
    **dict.fromkeys((A.latin, A.ea, A.cs, A.sym, A.font, A.buFont), ("typeface",)),
}
# These describe the old font, and would steer the choice of a substitute for the new one.
_DESCRIBING = ("panose", "pitchFamily", "charset")


class ReplaceFonts(Operation, tag="replace_fonts", kw_only=True):
    """Replace the font `find` with the font `replace`, in the target or everywhere.

    Without a target it also changes styles, lists, layouts, masters, charts and the theme. With one, or under
    tracking, it formats the text that shows in that font.
    """

    risk = "medium"
    needs_target = False
    text_field, takes_tags = "replace", False
    example: ClassVar = {"find": "Calibri", "replace": "Arial"}

    find: Name
    replace: Name = ""
    marked: Marked | None = None

    def run(self, edit: Edit) -> None:
        old = self.find.strip().casefold()
        if edit.optional_target is None and edit.author is None:
            used = self._everywhere(edit, old)
        else:
            used = format_model(edit).replace_font(edit, edit.optional_target, old, self.replace)
        if old not in map(str.casefold, used):
            valid = sorted(name for name in used if name and not name.startswith("+"))
            message = f'The font "{self.find}" is not used there.{nearest(self.find, valid)}'
            raise DocpatchError("TARGET_NOT_FOUND", message, valid=valid[:100])

    def _everywhere(self, edit: Edit, old: str) -> set[str]:
        """Returns the fonts that were there."""
        found = [(element, name, element.get(name, "")) for element, name in _namings(edit.package)]
        for element, name, family in found:
            if family.casefold() == old:
                edit.steps.set(element, {name: self.replace, **dict.fromkeys(_DESCRIBING)})
        edit.is_high_risk = True
        left = {element.get(name, "").casefold() for element, name, _ in found}
        edit.confirm(old not in left or old == self.replace.casefold(), "the old font is named nowhere")
        return {family for element, _, family in found if element.tag != A.font or family.casefold() == old}


def _namings(package: Package) -> Iterator[tuple[Element, str]]:
    """Every attribute that names a font."""
    for part in package.reachable():
        if package.is_body(part):
            elements = package.body.find(*_NAMING)
        elif (package.types.of(part) or "").endswith("+xml") and (
            package.is_parsed(part) or re.search(b"rFonts|typeface", package.markup(part))
        ):
            elements = list(package.xml(part).iter(*_NAMING))
        else:
            continue
        for element in elements:
            # A record of earlier formatting says what was, and stays true.
            if xml.ancestor(element, W.rPrChange) is None:
                yield from ((element, name) for name in _NAMING[xml.tag_of(element)])
