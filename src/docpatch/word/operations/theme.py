"""A document's theme."""

from typing import ClassVar

from docpatch.drawing import theme_writer
from docpatch.drawing.theme_writer import ThemeFields
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.word.formatting import colors
from docpatch.word.model import WordModel, word_model
from docpatch.word.parts import ensure_part

_THEME_TYPE = "application/vnd.openxmlformats-officedocument.theme+xml"


class SetTheme(ThemeFields, tag="set_theme", kw_only=True):
    """Change theme colours and fonts, and so every style and text that uses them. `preset` sets them all."""

    trackable = False
    example: ClassVar = {"colors": {"accent1": "1F4E79"}, "heading_font": "Georgia"}

    def run(self, edit: Edit) -> None:
        if self.target is not None:
            raise DocpatchError("INVALID_REQUEST", 'A document has one theme. Leave out "target".')
        model, package = word_model(edit), edit.package
        if (part := package.first_related(package.main, "theme")) is None:
            root = xml.fragment(theme_writer.markup("Office", *theme_writer.PRESETS["office"]))
            part = edit.steps.add_part("word/theme/theme{}.xml", root, _THEME_TYPE)
            edit.steps.relate(package.main, "theme", part)
        overrides = (own for each in package.parts for own in package.related(each, "themeOverride"))
        self.write(edit, package.xml(part), [package.xml(own) for own in overrides])
        colors.follow_theme(edit, model)
        if self.preset or self.body_font:
            _use_font(edit, model, "minor")
        if self.preset or self.heading_font:
            _use_font(edit, model, "major")


def _use_font(edit: Edit, model: WordModel, which: str) -> None:
    """If no style uses the theme's "minor" or "major" font, body text or headings come to, so that it shows."""
    root = edit.package.xml(ensure_part(edit, "styles"))
    if any(fonts.get(W.asciiTheme, "").startswith(which) for fonts in root.iter(W.rFonts)):
        return
    styles = model.styles
    if which == "major":
        ids = [id_ for id_ in styles.by_id if styles.level_of_style(id_) or styles.name(id_) == "Title"]
        holders = [styles.by_id[id_] for id_ in ids]
    else:
        holders = list(styles.chain(styles.default_id))[:1]
        holders = holders or [edit.steps.ensure(root, W.docDefaults, W.rPrDefault)]
    for holder in holders:
        with edit.steps.properties(holder, "w:rPr/w:rFonts"):
            fonts = order.ensure(holder, W.rPr, W.rFonts)
            for slot in ("ascii", "hAnsi"):
                fonts.attrib.pop(W(slot), "")
                fonts.set(W(f"{slot}Theme"), f"{which}HAnsi")
