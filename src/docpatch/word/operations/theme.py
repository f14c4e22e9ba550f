"""A document's theme."""

from typing import ClassVar

from docpatch.drawing.theme_writer import ThemeFields
from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import colors
from docpatch.word.model import word_model


class SetTheme(ThemeFields, tag="set_theme", kw_only=True):
    """Change theme colours and fonts, and so every style and text that uses them. `preset` sets them all."""

    trackable = False
    example: ClassVar = {"colors": {"accent1": "1F4E79"}, "heading_font": "Georgia"}

    def run(self, edit: Edit) -> None:
        if self.target is not None:
            raise DocpatchError("INVALID_REQUEST", 'A document has one theme. Leave out "target".')
        if (part := edit.package.first_related(edit.package.main, "theme")) is None:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "This document has no theme. apply_template brings one."
            )
        self.write(edit, edit.package.xml(part))
        colors.follow_theme(edit, word_model(edit))
