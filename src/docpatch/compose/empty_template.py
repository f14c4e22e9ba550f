"""Makes a template of any file: its design stays, and nothing of its content does."""

from docpatch.package import kinds, media_metadata, order, relationships, xml
from docpatch.package.namespaces import P14, P, R, W, qualified
from docpatch.package.package import Package
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.privacy import properties
from docpatch.slides.model import SlidesModel
from docpatch.word.model import WordModel
from docpatch.word.pages import sections

# Kinds of relationship. A signature vouches for the old content, and the rest describe or show it.
_ABOUT_THE_FILE = ("thumbnail", "core-properties", "origin")
_MACROS = ("vbaProject", "keyMapCustomizations", "attachedToolbars", "extensibility")
_DECK_DESIGN = ("slideMaster", "notesMaster", "handoutMaster", "theme", "presProps", "tableStyles", "font")
_WORD_DESIGN = (
    "styles", "numbering", "settings", "theme", "fontTable", "footnotes", "endnotes", "glossaryDocument",
)  # fmt: skip
_KEPT_PROPERTIES = ("Company", "Application", "AppVersion")


def keep_artwork(model: SlidesModel) -> None:
    """Give each layout the background, logos and bands that its slides repeat, as they are about to go."""
    from docpatch.slides.design.layout_choice import LayoutChooser
    from docpatch.slides.objects import shapes

    package, chooser = model.package, LayoutChooser(model)
    for layout in chooser.parts:
        habits, root = chooser.layout(layout).habits, package.xml(layout)
        for slide, original in filter(None, [habits.background, *reversed(habits.artwork)]):
            copied = xml.clone(original)
            if copied.tag == P.bg:
                order.put(order.ensure(root, P.cSld), copied)
            else:
                shapes.properties(copied).set("id", str(shapes.free_id(shapes.ids(root))))
                order.ensure(root, P.cSld, P.spTree, P.grpSpPr).addnext(copied)
            for node, name in relationships.ids_in(copied):
                if link := package.relationship(slide, node.get(name)):
                    node.set(name, package.relate(layout, link.type, link.target, external=link.external))


def deck(package: Package, extension: str) -> bytes:
    """The deck without slides, as a file of that extension."""
    root = package.xml(package.main)
    order.drop(root, P.sldIdLst, P.custShowLst, P.custDataLst, P.photoAlbum, P.modifyVerifier)
    for listed in list(root.iter(P14.sectionLst)):
        xml.remove(xml.parent_of(listed))
    for part in package.related(package.main, "presProps"):
        for shown in list(package.xml(part).iter(P.custShow, P.sldRg)):
            xml.remove(shown)
    _drop_unused_links(package, package.main, root, _kept(_DECK_DESIGN, extension))
    for part in list(package.reachable()):  # A master's buttons may lead to slides.
        ids = {link.id for link in package.relationships(part) if link.kind == "slide"}
        for node, name in relationships.ids_in(package.xml(part)) if ids else ():
            if node.get(name) in ids:
                xml.remove(node)
        for id_ in ids:
            package.unrelate(part, id_)
    return _finished(package, extension)


def main_section(model: WordModel) -> Element:
    """The page setup, headers and footers of the section with the most text: not a cover's or an annex's."""
    nodes = model.counted("section")
    if not nodes:
        return xml.make(W.sectPr)
    lengths = [sum(len(model.body.texts[i]) for i in sections.paragraph_indexes(model, n)) for n in nodes]
    last = max(reversed(range(len(nodes))), key=lengths.__getitem__)
    section = xml.clone(nodes[last].element)
    order.drop(section, W.type, W.sectPrChange, W.printerSettings)
    for numbers in section.iterchildren(W.pgNumType):
        numbers.attrib.pop(W.start, "")
    for earlier in reversed(nodes[:last]):
        for kind in ("header", "footer"):
            for pages in sections.PAGES:
                shared = sections.reference(earlier.element, kind, pages)
                if shared is not None and sections.reference(section, kind, pages) is None:
                    section.insert(0, xml.clone(shared))
    return section


def has_footer(package: Package, section: Element) -> bool:
    own = sections.reference(section, "footer", "default")
    part = None if own is None else package.target(package.main, own.get(R.id))
    return part is not None and package.xml(part).find(f".//{W.r}") is not None


def document(package: Package, section: Element, paragraphs: int, extension: str) -> bytes:
    """The document with that many empty paragraphs in that one section, as a file of that extension."""
    root = xml.parse(package.markup(package.main), package.main)
    order.ensure(root, W.body)[:] = [*(xml.make(W.p) for _ in range(paragraphs)), section]
    package = Package(package.archive, editable=True)
    package.write(package.main, root)
    for kind in ("footnotes", "endnotes"):
        for part in package.related(package.main, kind):
            for note in [
                note for note in xml.children(package.xml(part)) if note.get(W.type, "normal") == "normal"
            ]:
                xml.remove(note)
            _drop_unused_links(package, part, package.xml(part))
    for part in package.related(package.main, "settings"):
        order.drop(package.xml(part), W.mailMerge, W.docVars, W.attachedTemplate, W.writeProtection)
        _drop_unused_links(package, part, package.xml(part))
    _drop_unused_links(package, package.main, root, _kept(_WORD_DESIGN, extension))
    return _finished(package, extension)


def _kept(design: tuple[str, ...], extension: str) -> tuple[str, ...]:
    return (*design, *_MACROS) if extension.endswith("m") else design


def _drop_unused_links(package: Package, part: str, root: Element, kept: tuple[str, ...] = ()) -> None:
    used = {node.get(name) for node, name in relationships.ids_in(root)}
    for link in package.relationships(part):
        if link.id not in used and (link.kind not in kept or not package.has(link.target)):
            package.unrelate(part, link.id)


def _finished(package: Package, extension: str) -> bytes:
    for link in package.relationships(ROOT):
        if link.kind in _ABOUT_THE_FILE or (link.kind in _MACROS and not extension.endswith("m")):
            package.unrelate(ROOT, link.id)
    for part in package.related(ROOT, "extended-properties"):
        root = package.xml(part)
        root[:] = [e for e in root if e.tag in [qualified(f"ep:{name}") for name in _KEPT_PROPERTIES]]
    for part in package.unreachable():
        package.remove(part)
    for part, data in media_metadata.cleaned_parts(package).items():
        package.write(part, data)
    for found in properties.unshown(package):
        xml.remove(found.element)
    package.types.cover(package.main, kinds.MAIN_TYPES[extension])
    return package.to_bytes()
