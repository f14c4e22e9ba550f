"""Bringing in content from another Word file, or copying it within this one."""

from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.package import risks, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol import addresses
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.word.fields import typed_references
from docpatch.word.formatting import prose
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.importer import anchors, sections, sources
from docpatch.word.importer.content import Importer
from docpatch.word.model import WordModel, word_model
from docpatch.word.pages import fitting
from docpatch.word.pages.sections import governing
from docpatch.word.paragraphs import dependents, node_text, reader
from docpatch.word.paragraphs.blocks import blocks_of
from docpatch.word.paragraphs.paragraph_marks import ends_section
from docpatch.word.revisions import tracking
from docpatch.word.stories import story_root


class ImportContent(Operation, tag="import_content", kw_only=True):
    """Copy a Word file's content after, or `before`, the target; without one, to the end.

    `source` is an address in that file, by default all of it; without `file`, in this document as it was read.
    It takes this document's styles, colours and pages, or with `"look":"source"` keeps its own, headers included.
    """

    risk = "medium_high"
    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {"file": {"path": "terms.docx"}, "source": "h:Warranty", "target": "p40#9f2c"}

    file: File | None = None
    source: str | None = None
    before: bool = False
    look: Literal["source", "destination"] = "destination"

    def run(self, edit: Edit) -> Node | None:
        if self.file is None and self.source is None:
            raise DocpatchError("INVALID_REQUEST", 'Give "file", or a "source" in this document.')
        model, theirs, had = word_model(edit), sources.opened(edit, self.file), risks.scan(edit.package)
        originals = self._originals(edit, theirs)
        if any(next(block.iter(W.altChunk), None) is not None for block in originals):
            tracking.require_direct(edit, "content that the source holds in another format")
        keeps_look = self.look == "source" and self.file is not None
        importer = Importer(edit, theirs, keeps_look=keeps_look, is_version=self.file is None)
        anchor, beside, after = self._place(edit, model)
        if not keeps_look:
            self._join_lists(model, importer, originals, beside)
        if importer.restyler.sheds:
            model.state.may_number_any = True
            importer.restyler.body_text = prose.body_style(model, prose.near(edit, beside))
        is_in_body = story_root(beside) is model.body.root and xml.ancestor(beside, W.tc) is None
        pages = sections.Sections(edit, theirs, importer, beside) if is_in_body else None
        if self.source is None:
            anchors.confine_contents(edit, originals)
        copies = importer.blocks(originals, beside, after=after)
        blocks = [copy for copy in copies if copy.tag in reader.BLOCKS]
        if after and anchor is not None:
            model.state.latest_blocks[anchor] = blocks[-1]
        if pages is not None:
            self._enclose(theirs, pages, originals, blocks, keeps_look=keeps_look)
        for old, new in zip(fitting.wide_things(originals), fitting.wide_things(blocks), strict=True):
            fitting.fit(edit, model, new, fitting.room_emu(theirs, old))
        paragraphs = [p for block in blocks for p in reader.paragraphs_in(block)]
        theirs_in_order = [p for block in originals for p in reader.paragraphs_in(block)]
        wanted = list(map(reader.text_of, theirs_in_order))
        edit.confirm(list(map(reader.text_of, paragraphs)) == wanted, "the content reads as it did")
        if any(map(typed_references.HINT.search, wanted)):
            typed_references.note_imported(model, theirs, dict(zip(theirs_in_order, paragraphs, strict=True)))
        if importer.recolorer is not None:
            importer.recolorer.report(edit, '"look":"source" keeps them.')
        self._warn(edit, theirs, had, has_headers=importer.brings_headers)
        part = edit.package.part_of(beside) or ""
        nodes = [Node("paragraph", part, paragraph) for paragraph in paragraphs]
        if len(blocks) == 1 and blocks[0].tag == W.tbl:
            nodes = [Node("table", part, blocks[0])]
        return edit.created(addresses.one_or_range(nodes)) if nodes else None

    def _originals(self, edit: Edit, theirs: WordModel) -> list[Element]:
        """The blocks to copy, with the markers between them."""
        theirs.package.xml(theirs.package.main)
        chosen = None if self.source is None else self._chosen(theirs, self.source)
        if sources.accept_revisions(theirs) and self.file is not None:
            edit.warn("The source has tracked changes. It was imported as it reads with them accepted.")
        if chosen is None:
            found = [child for child in xml.children(theirs.body.root) if child.tag != W.sectPr]
        else:
            found = blocks_of([p for p in chosen if theirs.package.part_of(p)])
            if any(xml.ancestor(block, W.tc) is not xml.ancestor(found[0], W.tc) for block in found):
                raise DocpatchError(
                    "INVALID_REQUEST", '"source" covers part of a table. Take all or none of it.'
                )
            found = dependents.with_markers(theirs, found)
        if not any(own.tag in reader.BLOCKS for own in found):
            raise DocpatchError("TARGET_NOT_FOUND", "The source has no content there.")
        return found

    def _chosen(self, theirs: WordModel, address: str) -> list[Element]:
        try:
            node = theirs.as_paragraphs(addresses.resolve(theirs, address).node)
        except DocpatchError as error:
            raise DocpatchError(error.code, f'In "source": {error.message}') from None
        if node.kind in ("bookmark", "control") and not all(span.is_whole for span in theirs.spans(node)):
            message = f"{address} covers part of a paragraph. Name whole paragraphs, or insert its text."
            raise DocpatchError("INVALID_REQUEST", message)
        if node.kind == "bookmark":
            return [span.paragraph.element for span in theirs.spans(node)]
        found = [p for member in node.each for p in reader.paragraphs_in(member.element)]
        if node.each[0].kind == "table" and len(found) == 1:  # Its only cell's text would not be the table.
            return [member.element for member in node.each]
        return found

    def _place(self, edit: Edit, model: WordModel) -> tuple[Node | None, Element, bool]:
        anchor, after = edit.optional_target, not self.before
        if anchor is None:
            return None, node_text.body_edge(edit, model, after=after), after
        if anchor.kind == "range":
            anchor = anchor.members[-1 if after else 0]
        beside = node_text.edge(model, anchor, after=after)[1]
        earlier = model.state.latest_blocks.get(anchor) if after else None
        return anchor, beside if earlier is None or earlier.getparent() is None else earlier, after

    def _join_lists(
        self, model: WordModel, importer: Importer, originals: list[Element], beside: Element
    ) -> None:
        """A clause that is put beside one with the same kind of number is counted with it."""
        importer.restyler.share_lists(restart=self.source is None)
        first = next(own for own in originals if own.tag in reader.BLOCKS)
        if self.source is not None and first.tag == beside.tag == W.p:
            theirs, ours = importer.lists.theirs.of(first), Numbering(model).of(beside)
            if theirs and ours and importer.lists.is_alike(theirs, ours._replace(level=theirs.level)):
                importer.lists.ids[theirs.list_id] = ours.list_id

    def _enclose(
        self,
        theirs: WordModel,
        pages: sections.Sections,
        originals: list[Element],
        blocks: list[Element],
        *,
        keeps_look: bool,
    ) -> None:
        breaks = [
            own for block in originals for own in block.iter(W.sectPr) if xml.parent_of(own).tag == W.pPr
        ]
        end = next(own for own in reversed(originals) if own.tag in reader.BLOCKS)
        last = None if ends_section(end) else governing(theirs, end)
        if last in breaks or (self.source is not None and not breaks):
            last = None
        if breaks or (last is not None and sections.differs(last, pages.around, keeps_look=keeps_look)):
            pages.enclose(blocks, breaks, last)

    def _warn(
        self, edit: Edit, theirs: WordModel, had: dict[risks.RiskType, list[str]], *, has_headers: bool
    ) -> None:
        if brought := [risk for risk, parts in risks.scan(edit.package).items() if parts != had.get(risk)]:
            edit.warn(f"The import brings content of these risks, untouched: {', '.join(brought)}.")
        shown = (
            theirs.text(node).strip() or next(node.element.iter(W.pict, W.drawing), None) is not None
            for kind in ("header", "footer")
            for node in theirs.counted(kind)
        )
        if self.source is None and not has_headers and any(shown):
            edit.warn(
                'The source\'s headers and footers were left out, with any watermark. "look":"source" brings them.'
            )
