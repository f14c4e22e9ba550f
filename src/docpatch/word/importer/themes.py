"""Keeps fonts and colours as they are when markup leaves the theme that it refers to."""

from docpatch.drawing.theme import theme_of
from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element
from docpatch.word.formatting import effective, inheritance
from docpatch.word.formatting.inheritance import DIRECT, Layer
from docpatch.word.formatting.properties import FONT_SLOTS
from docpatch.word.importer.markup import form
from docpatch.word.model import WordModel


class ThemeValues:
    def __init__(self, source: WordModel, model: WordModel) -> None:
        self._theirs, ours = (theme_of(own.package, own.package.main) for own in (source, model))
        self._defaults = inheritance.defaults(source, W.rPr)
        self._fonts_differ = form(self._theirs.font_scheme) != form(ours.font_scheme)
        self._colors_differ = form(self._theirs.color_scheme) != form(ours.color_scheme)

    def pin(self, root: Element) -> None:
        """Put values in place of references to whatever differs between the two themes."""
        for fonts in root.iter(W.rFonts) if self._fonts_differ else ():
            holder = fonts.getparent()
            layers = self._defaults if holder is None else [Layer(holder, DIRECT), *self._defaults]
            for slot, themed in FONT_SLOTS.items():
                found = W(themed) in fonts.attrib and effective.font(layers, self._theirs, slot)
                if found and found.value:
                    del fonts.attrib[W(themed)]
                    fonts.set(W(slot), found.value)
        # Word stores a theme colour's value beside its name.
        for element in root.iter(W("*")) if self._colors_differ else ():
            for name in [name for name in element.attrib if local_name(name).startswith("theme")]:
                del element.attrib[name]
