"""Giving a document another file's styles, theme and numbering."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.charts.imported_parts import ImportCopier
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.operation import Operation
from docpatch.text.content import Name
from docpatch.word.formatting import colors, lists
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.importer import sources
from docpatch.word.importer.colors import Recolorer
from docpatch.word.importer.content import Importer
from docpatch.word.importer.formatting import Restyler
from docpatch.word.importer.styles import FORMATTING
from docpatch.word.model import WordModel, word_model
from docpatch.word.pages import fitting, page_parts, page_setup, sections
from docpatch.word.paragraphs import reader
from docpatch.word.parts import ensure_part

_PAGE_SETUP = (W.pgSz, W.pgMar, W.pgBorders, W.docGrid)


class ApplyTemplate(Operation, tag="apply_template", kw_only=True):
    """Take the styles, theme and numbering of a template or another document; or only the `styles` named.

    Stated fonts and colours give way, as do sizes and spacing that headings or most of the text state, unless
    `keep_direct`. `include` brings its headers and footers, or its page setup, too.
    """

    risk = "high"
    needs_target = False
    trackable = False
    example: ClassVar = {"file": {"path": "brand.dotx"}, "include": ["headers"]}

    file: File
    styles: Annotated[list[Name], Meta(min_length=1)] | None = None
    include: list[Literal["headers", "page_setup"]] | None = None
    keep_direct: bool = False

    def run(self, edit: Edit) -> None:
        if self.target is not None:
            raise DocpatchError(
                "INVALID_REQUEST", 'A template is for the whole document. Leave out "target".'
            )
        model, theirs = word_model(edit), sources.opened(edit, self.file)
        sources.accept_revisions(theirs)
        importer, old = Importer(edit, theirs), Numbering(model)
        importer.brings_headers, importer.restyler.sheds, importer.recolorer = True, False, None
        chosen = self._chosen(theirs)
        old_lists = {id_: old.definition(old.of_style(id_)[0] or "") for id_ in model.styles.by_id}
        if self.styles is None and not self.keep_direct:
            _recolor(edit, model, theirs, set(map(importer.styles.namesake, chosen)))
        if self.styles is None:
            _take_theme(edit, model, theirs)
            _take_defaults(edit, importer, theirs)
        taken = {own: id_ for id_ in chosen if (own := _take_style(edit, model, importer, theirs, id_))}
        _leave_old_lists(edit, model, {id_: old_lists.get(id_) for id_ in taken})
        for id_ in taken:
            lists.spare_derived_styles(edit, model, id_)
        if self.styles is None and not self.keep_direct:
            _shed(edit, model, importer, set(taken))
        if self.include:
            self._take_pages(edit, model, importer, theirs)
        edit.is_high_risk = model.state.may_number_any = True
        edit.confirm(taken.keys() <= model.styles.by_id.keys(), "the document has the template's styles")

    def _chosen(self, theirs: WordModel) -> list[str]:
        styles = theirs.styles
        if self.styles is None:
            return [id_ for id_, style in styles.by_id.items() if style.get(W.type) != "numbering"]
        return [
            styles.find(name, "character") or styles.find(name, "table") or styles.require(name)
            for name in self.styles
        ]

    def _take_pages(self, edit: Edit, model: WordModel, importer: Importer, theirs: WordModel) -> None:
        if not (own := theirs.counted("section")):
            raise DocpatchError("UNSUPPORTED_FILE", 'The template has no page setup. Leave out "include".')
        # Its longest section is that of the text, rather than of a cover.
        number = max(range(len(own)), key=lambda n: (len(sections.paragraph_indexes(theirs, own[n])), n))
        every = [node.element for node in page_setup.every_section(edit, model)]
        if "page_setup" in (self.include or ()):
            edit.package.body.find(W.tbl, W.drawing)
            rooms = {own: fitting.room_emu(model, own) for own in fitting.wide_things([model.body.root])}
            for section in every:
                _take_setup(edit, section, importer.definition(own[number].element, tags=_PAGE_SETUP))
            for thing, room in rooms.items():
                fitting.fit(edit, model, thing, room)
        if "headers" in (self.include or ()):
            edit.steps.remove(
                *(
                    reference
                    for section in every
                    for reference in section.iterchildren(*reader.HEADER_REFERENCES)
                )
            )
            for kind in ("header", "footer"):
                for pages in sections.PAGES:
                    if part := sections.in_use(theirs, kind, pages)[number]:
                        page_parts.show(edit, every[0], kind, pages, importer.page_part(part, kind))
            for section in every:
                edit.steps.drop(section, W.titlePg)
            if reader.is_on(own[number].element.find(W.titlePg)):
                edit.steps.put(every[0], xml.make(W.titlePg))
            _take_settings(edit, theirs, W.evenAndOddHeaders)


def _take_theme(edit: Edit, model: WordModel, theirs: WordModel) -> None:
    package = edit.package
    if (theme := theirs.package.first_related(theirs.package.main, "theme")) is None:
        return
    edit.steps.unrelate_all(package.main, "theme")
    edit.steps.relate(package.main, "theme", ImportCopier(edit, theirs.package).copy(theme))
    _take_settings(edit, theirs, W.clrSchemeMapping)
    colors.follow_theme(edit, model)


def _take_settings(edit: Edit, theirs: WordModel, tag: str) -> None:
    edit.steps.drop(word_model(edit).settings, tag)
    if theirs.settings is not None and (own := theirs.settings.find(tag)) is not None:
        edit.steps.put(edit.package.xml(ensure_part(edit, "settings")), xml.clone(own))


def _take_defaults(edit: Edit, importer: Importer, theirs: WordModel) -> None:
    root = edit.package.xml(ensure_part(edit, "styles"))
    found = theirs.package.xml(theirs.styles.part).findall(W.docDefaults) if theirs.styles.part else []
    for original in found:
        defaults = importer.definition(original)
        for language in root.findall(f"{W.docDefaults}/{W.rPrDefault}/{W.rPr}/{W.lang}"):
            for properties in defaults.iter(W.rPr):
                order.put(properties, xml.clone(language))  # The text's language is as it was.
        edit.steps.put(root, defaults)


def _take_style(edit: Edit, model: WordModel, importer: Importer, theirs: WordModel, id_: str) -> str | None:
    existing = importer.styles.namesake(id_)
    ours = importer.styles.id_of(id_)
    if existing is None or ours is None:
        return ours
    style, new = model.styles.by_id[ours], importer.styles.definition(id_)
    following = importer.styles.id_of(reader.value(theirs.styles.by_id[id_], W.next))
    with edit.steps.properties(style, *FORMATTING, W.next):
        order.drop(style, *FORMATTING, W.next)
        for child in list(new.iterchildren(*FORMATTING)):
            order.insert(style, child)
        if following:
            order.insert(style, xml.make(W.next, {W.val: following}))
    for level in (
        level for own in Numbering(model).definitions.values() for level in own.iterchildren(W.lvl)
    ):
        if reader.value(level, W.pStyle) == ours:
            edit.steps.drop(level, W.pStyle)
    importer.styles.tie(id_, ours)
    return ours


def _leave_old_lists(edit: Edit, model: WordModel, old_lists: dict[str, Element | None]) -> None:
    """A heading that names its list itself would keep its old number."""
    numbering = Numbering(model)
    for own in model.body.find(W.numPr):
        paragraph = xml.parent_of(own).getparent()
        if (
            paragraph is None
            or paragraph.tag != W.p
            or (style := model.styles.of(paragraph)) not in old_lists
        ):
            continue
        place, is_numbered = numbering.of(paragraph), numbering.of_style(style)[0] not in (None, "0")
        was_the_styles = place and numbering.definition(place.list_id) is old_lists[style or ""]
        if place and model.styles.level_of_style(style) and (is_numbered or was_the_styles):
            edit.steps.drop(paragraph.find(W.pPr), W.numPr, W.ind)


def _shed(edit: Edit, model: WordModel, importer: Importer, styles: set[str]) -> None:
    restyler = Restyler(edit, model, importer.styles, importer.lists, sheds=True, keeps=False)
    stories = (story for story in model.stories() if story.root.tag not in (W.hdr, W.ftr))
    styled = (
        p
        for story in stories
        for p in story.paragraphs()
        if (own := model.styles.of(p)) is None or own in styles
    )
    for holder, tags in [found for paragraph in styled for found in restyler.needless(paragraph)]:
        edit.steps.drop(holder, *tags)


def _recolor(edit: Edit, model: WordModel, theirs: WordModel, taken: set[str | None]) -> None:
    recolorer = Recolorer(model, theirs)
    own_styles = [style for id_, style in model.styles.by_id.items() if id_ not in taken]
    roots = [edit.package.xml(part) for part in dict.fromkeys(story.part for story in model.stories())]
    for element, attributes in [
        change for root in (*roots, *own_styles) for change in recolorer.changes(root)
    ]:
        edit.steps.set(element, attributes)
    for root in roots:
        recolorer.charts(edit, edit.package.part_of(root) or "", root)
    recolorer.report(edit, '"keep_direct" keeps them.')


def _take_setup(edit: Edit, section: Element, wanted: Element) -> None:
    """A landscape section stays one."""
    old, new = page_setup.size_twips(section), page_setup.size_twips(wanted)
    if old[0] > old[1] and new[0] < new[1]:
        order.put(wanted, xml.make(W.pgSz, {W.w: str(new[1]), W.h: str(new[0]), W.orient: "landscape"}))
    with page_setup.changing(edit, section, *_PAGE_SETUP):
        order.drop(section, *_PAGE_SETUP)
        for child in list(wanted):
            order.insert(section, child)
