"""Brings pages from another deck: fitted to this one, on masters and layouts that are reused where they match."""

from docpatch.drawing import conformance
from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import geometry, graphics
from docpatch.slides.pages import deck_parts, default_text, design_digests, design_list
from docpatch.slides.pages.related_parts import Copier, copy_relationships
from docpatch.slides.pages.slide_scale import GRAPHIC_PROPERTIES, PAGE_PROPERTIES, Scale
from docpatch.slides.table import table_styles


def open_deck(edit: Edit, file: File) -> SlidesModel:
    """A deck or template that the patch names."""
    data = edit.file(file, limits.FILE_BYTES)
    try:
        source = Package(data)
        if source.format != "slides":
            raise DocpatchError("UNSUPPORTED_FILE", "It is a Word file. Give a deck.")
    except DocpatchError as error:
        raise DocpatchError(
            error.code, f"{file.path or file.ref} cannot be imported from. {error.message}"
        ) from None
    edit.sources.append(source)
    return type(slides_model(edit))(source)


class Importer:
    def __init__(self, edit: Edit, source: Package) -> None:
        self._edit, self._source, self._model = edit, source, slides_model(edit)
        self._copier = Copier(edit, source)
        self._found: dict[str, str] = {}
        self.scale = Scale(
            geometry.slide_size(source),
            geometry.slide_size(edit.package),
            with_signs=edit.package.writes_percent_signs,
        )
        self._their_text = default_text.of(source.xml(source.main))
        self._our_text = default_text.of(self._model.presentation)
        self.scale.measures(self._their_text)
        for levels in (self._their_text, self._our_text):
            conformance.converted(levels, with_signs=edit.package.writes_percent_signs)

    def fit(self, part: str, *, keeps_formatting: bool = True) -> None:
        """Fit a page that has just been copied, with its charts, diagrams and table styles."""
        package, steps, root = self._edit.package, self._edit.steps, self._edit.package.xml(part)
        with steps.supporting(), steps.deep_properties(root, *PAGE_PROPERTIES, "a:lstStyle"):
            self._fitted(root, keeps_formatting=keeps_formatting)
        for graphic in graphics.parts(package, part, root) if self.scale.factor != 1 else ():
            with steps.supporting(), steps.deep_properties(package.xml(graphic), *GRAPHIC_PROPERTIES):
                self.scale.graphic(package.xml(graphic))
        for table in root.iter(A.tbl):
            self.bring_style(table)

    def layout(self, theirs: str) -> str:
        """This deck's layout that looks like the source's, copied if there is none."""
        if theirs not in self._found:
            their_master = self._source.related(theirs, "slideMaster")[0]
            master = self._master(their_master)
            wanted, package = self._likeness(theirs), self._edit.package
            ours = [
                part for part in package.related(master, "slideLayout") if part not in self._found.values()
            ]
            found = next(
                (p for p in ours if design_digests.of_page(package, p, package.xml(p)) == wanted), None
            )
            if found is None:
                self._copier.copies[their_master] = master
                found = self._copier.copy(theirs)
                self.fit(found)
                design_list.add(self._edit, master, "slideLayout", found)
            self._found[theirs] = found
        return self._found[theirs]

    def _master(self, theirs: str) -> str:
        if theirs not in self._found:
            package = self._edit.package
            wanted = [self._likeness(part) for part in (theirs, *self._source.related(theirs, "theme"))]
            for ours in self._model.parts("master"):
                parts = (ours, *package.related(ours, "theme"))
                if [design_digests.of_page(package, part, package.xml(part)) for part in parts] == wanted:
                    self._found[theirs] = ours
                    return ours
            # Masters may share a theme in the source, but PowerPoint wants one for each.
            copier = Copier(self._edit, self._source)
            self._found[theirs] = copied = copier.start(theirs)
            copier.finish(theirs, "slideLayout")
            with self._edit.steps.supporting():
                self._edit.steps.remove(*package.xml(copied).findall(f"{P.sldLayoutIdLst}/*"))
            self.fit(copied)
            design_list.add(self._edit, package.main, "slideMaster", copied)
        return self._found[theirs]

    def _likeness(self, part: str) -> str:
        """Of a part of the source, as it would be once copied."""
        root = xml.clone(self._source.xml(part))
        if self._source.is_strict != self._edit.package.is_strict:
            conformance.converted(root, with_signs=self._edit.package.writes_percent_signs)
        return design_digests.of_page(self._source, part, root if root.tag == A.theme else self._fitted(root))

    def _fitted(self, root: Element, *, keeps_formatting: bool = True) -> Element:
        self.scale.page(root)
        if keeps_formatting:
            default_text.pin(root, self._their_text, self._our_text)
        return root

    def bring_style(self, table: Element) -> None:
        edit, package = self._edit, self._edit.package
        theirs = table_styles.style_of(self._source, "", table)
        if theirs is None or table_styles.style_of(package, "", table) is not None:
            return
        style = conformance.converted(xml.clone(theirs[0]), with_signs=package.writes_percent_signs)
        part = deck_parts.ensure(
            edit, "tableStyles", xml.make(A.tblStyleLst, {"def": style.get("styleId", "")})
        )
        copy_relationships(edit, self._source, theirs[1], part, style)
        with edit.steps.supporting():
            edit.steps.add(package.xml(part), style)
