"""Setting a section's header or footer."""

import re
from contextlib import suppress
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import content
from docpatch.text.content import Content, ParagraphFormat, Text
from docpatch.text.paragraph import Span
from docpatch.text.rewriter import rewrite
from docpatch.text.splice_plan import InFieldError
from docpatch.word.fields import field_codes, field_writer
from docpatch.word.fields.field_results import result_span
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.pages import page_parts, page_setup, sections
from docpatch.word.paragraphs import reader, runs
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.parts import CONTENT_TYPE, ensure_part
from docpatch.word.revisions import tracking

_LONGEST_LABEL = 12
_LABEL = re.compile(
    r"(?i)(\t*)((?:page |seite |p\. ?|第 ?|[-–—] ?(?=\x01 ?[-–—]))?\x01(?:[^\t\x01]{1,6}\x02)?(?: ?页| ?[-–—]$)?)"
)
"""The tabs before a page number, and its label. \\x01 stands for the number, \\x02 for the count of pages."""
_COUNTS = {"1": "PAGE", "N": "NUMPAGES"}


class SetHeaderFooter(Operation, tag="set_header_footer", kw_only=True):
    """Set the header or footer of a section, or without a target of every section.

    Pictures in it stay, and so does a page number unless `page_number` is false or the text is empty.
    `page_number` adds the number after the text; it may be the first page's label, such as
    "— 1 —" or "Page 1 of N". Later sections that have none of their own
    show it too. `link_to_previous` makes the section share the one before instead.
    """

    risk = "medium"
    needs_target = False
    text_field = "text"
    needs_text = False
    example: ClassVar = {"kind": "footer", "text": "Page ", "page_number": True, "alignment": "center"}

    kind: Literal["header", "footer"]
    pages: Literal["default", "first", "even"] = "default"
    text: Text | None = None
    marked: Marked | None = None
    page_number: bool | Annotated[str, Meta(pattern="^[^1\n]*1[^1\n]*$", max_length=80)] | None = None
    alignment: Literal["left", "center", "right"] | None = None
    link_to_previous: bool = False

    def run(self, edit: Edit) -> Node | None:
        model = word_model(edit)
        if self.link_to_previous == bool(
            (self.text, self.marked) != (None, None) or self.page_number or self.alignment
        ):
            raise DocpatchError(
                "INVALID_REQUEST", 'Give "text", "page_number" or "alignment"; or "link_to_previous".'
            )
        targets = page_setup.targeted_sections(edit, model)
        if self.link_to_previous:
            self._link(edit, model, targets)
            return None
        if self.pages != "default":
            affected = targets if self.pages == "first" else model.counted("section")
            page_parts.keep_watermark(edit, [node.element for node in affected], self.pages)
        parts = self._own_parts(edit, model, targets)
        for section in targets:
            self._switch_on(edit, section)
        nodes = [Node(self.kind, part, edit.package.xml(part)) for part in parts]
        for node in nodes:
            edit.changing(node)
            self._write(edit, model, node)
        if others := [model.path(s) for s, part in self._others(model, targets).items() if part in parts]:
            edit.warn(f"That {self.kind} also shows in {', '.join(others[:20])}.")
        return nodes[0]

    def _shown(self, model: WordModel) -> dict[Node, str | None]:
        return dict(zip(model.counted("section"), sections.in_use(model, self.kind, self.pages), strict=True))

    def _others(self, model: WordModel, targets: list[Node]) -> dict[Node, str | None]:
        named = set(targets)
        return {section: part for section, part in self._shown(model).items() if section not in named}

    def _reference(self, section: Node) -> Element | None:
        return sections.reference(section.element, self.kind, self.pages)

    def _own_parts(self, edit: Edit, model: WordModel, targets: list[Node]) -> list[str]:
        """The parts of adjacent sections. One that has none, or shares that of another section, gets a new one."""
        shown = self._shown(model)
        staying = {p for s, p in self._others(model, targets).items() if self._reference(s) is not None}
        parts = []
        for section in targets:
            if section is targets[0] or self._reference(section) is not None:
                part = shown[section]
                parts.append(
                    self._new_part(edit, model, section, part) if part is None or part in staying else part
                )
        return list(dict.fromkeys(parts))

    def _new_part(self, edit: Edit, model: WordModel, section: Node, part: str | None) -> str:
        if part is not None:
            tracking.require_direct(edit, "which sections share a header")
        root = xml.make(
            W.hdr if self.kind == "header" else W.ftr, None, blank_paragraph(model.style_id(edit, self.kind))
        )
        if part is not None:  # As when Word unlinks one, it starts as a copy.
            root = _copy(edit, part)
        pattern, copied = f"word/{self.kind}{{}}.xml", [edit.package.xml(part)] if part else []
        new = edit.steps.add_part(pattern, root, CONTENT_TYPE.format(self.kind), copy_of=copied)
        for link in edit.package.relationships(part) if part else ():
            edit.steps.relate(new, link.type, link.target, external=link.external, id_=link.id)
        self._unlink(edit, section)
        page_parts.show(edit, section.element, self.kind, self.pages, new)
        return new

    def _write(self, edit: Edit, model: WordModel, node: Node) -> None:
        if isinstance(self.page_number, str) and _page_numbers(node):  # The label replaces the old one.
            holder = next(_page_numbers(node)[-1].iterancestors(W.p))
            whole = model.spans(Node("paragraph", node.part, holder))
            field_writer.remove(edit, whole, keep_text=False)
            if len(reader.text_of(holder)) <= _LONGEST_LABEL:
                rewrite(edit, model.spans(Node("paragraph", node.part, holder)), [Content(text="")])
        wanted = self.page_number
        if (self.text, self.marked) != (None, None):
            keeps_number = bool(self.text) and wanted is None
            old = _old_label(model, node) if keeps_number else None
            contents = content.paragraphs(content.either(self.text, self.marked))
            plain = "\n".join(own.plain for own in contents) if keeps_number else None
            _retype(edit, model, node, contents, plain)
            if old is not None:
                wanted = _label_after(model.text(node).rstrip("\n").rpartition("\n")[2], *old)
        spans = model.writable_spans(edit, node)
        for span in spans if self.alignment else ():
            span.paragraph.format(edit, ParagraphFormat(alignment=self.alignment))
        if wanted and not _page_numbers(node):
            last = [spans[-1], *(span for span in spans if span.text)][-1].paragraph
            like, end = last.pieces[-1].run.find(W.rPr) if last.pieces else None, len(last.text)
            label = wanted if isinstance(wanted, str) else "1"
            pieces, field = list(filter(None, re.split("(1|(?<![A-Za-z])N(?![A-Za-z.]))", label))), []
            for piece in pieces:
                run = [runs.make_run("1" if piece in _COUNTS else piece, like)]
                field += field_codes.make_field(_COUNTS[piece], run, like) if piece in _COUNTS else run
            number = Hunk(end, end, "".join("1" if piece in _COUNTS else piece for piece in pieces), end - 1)
            with edit.steps.splice(
                last.element,
                last.text,
                [number],
                adds=field_codes.MARKERS * sum(piece in _COUNTS for piece in pieces),
            ):
                last.element.extend(tracking.as_inserted(edit, field))
        edit.confirm(bool(_page_numbers(node)) or not wanted, "the page number is there")

    def _switch_on(self, edit: Edit, section: Node) -> None:
        """Word shows a first or even page's header only when told to."""
        if self.pages == "first" and not reader.is_on(section.element.find(W.titlePg)):
            with page_setup.changing(edit, section.element, "w:titlePg"):
                order.put(section.element, xml.make(W.titlePg))
        if self.pages == "even":
            settings = edit.package.xml(ensure_part(edit, "settings"))
            with edit.steps.supporting():
                edit.steps.put(settings, xml.make(W.evenAndOddHeaders))

    def _link(self, edit: Edit, model: WordModel, targets: list[Node]) -> None:
        tracking.require_direct(edit, "which sections share a header")
        later = [section for section in targets if section != model.counted("section")[0]]
        if not later:
            raise DocpatchError("INVALID_REQUEST", "The first section has none before it.")
        for section in later:
            edit.changing(section)
            self._unlink(edit, section)
        edit.confirm(all(self._reference(s) is None for s in later), "they are linked")

    def _unlink(self, edit: Edit, section: Node) -> None:
        if (own := self._reference(section)) is not None:
            edit.steps.remove(own)


def _old_label(model: WordModel, node: Node) -> tuple[str, str] | None:
    """The tabs before the page number, and its label as `page_number` takes it."""
    numbers = _page_numbers(node)
    if not numbers or (number := result_span(model, node.part, numbers[0])) is None:
        return None
    text = number.paragraph.text
    for field in reversed(field_codes.fields_in([number.paragraph.element])):
        mark = {"PAGE": "\x01", "NUMPAGES": "\x02"}.get(field.name)
        if mark and field.begin is not None and (span := result_span(model, node.part, field.begin)):
            text = text[: span.start] + mark + text[span.end :]
    found = _LABEL.search(text)
    return (found[1], found[2].translate({1: "1", 2: "N"})) if found else ("", "1")


def _label_after(line: str, tabs: str, label: str) -> str:
    """The old label as it goes on from a new line of text, which may end with the label's first word."""
    word, number, rest = label.partition("1")
    if word and line.rstrip().casefold().endswith(word.strip().casefold()):
        tabs, label = "", number + rest
    return (tabs[line.count("\t") :] or ("" if line[-1:].isspace() else " ")) + label


def _retype(edit: Edit, model: WordModel, node: Node, contents: list[Content], plain: str | None) -> None:
    """Fields stay while the new text holds their results. Google Docs stores page numbers without one.

    Given the new text as `plain`, a paragraph that holds only the page number stays too.
    """
    numbers = (result_span(model, node.part, begin) for begin in _page_numbers(node))
    if isinstance(contents[0], content.MarkedLine):
        rewrite(edit, model.writable_spans(edit, node), contents)
        return
    others = [] if plain is None else _beside_number(model, node, plain)
    if others or all(span is None or span.text for span in numbers):
        with suppress(InFieldError), edit.guessing():
            rewrite(edit, others or model.writable_spans(edit, node), contents)
            return
    fields = field_codes.fields_in([span.paragraph.element for span in others] or [node.element])
    if names := sorted({field.name for field in fields}.difference(_COUNTS.values())):
        edit.warn(f"The new text took the place of the old {node.kind}'s fields: {', '.join(names)}.")
    field_writer.remove(edit, others or model.spans(node), keep_text=False)
    others = _beside_number(model, node, plain or "") if others else []
    with edit.guessing():
        rewrite(edit, others or model.writable_spans(edit, node), contents)


def _beside_number(model: WordModel, node: Node, new: str) -> list[Span]:
    """The other paragraphs, if the page number has the first or the last to itself and `new` does not repeat it."""
    spans, old = model.spans(node), _old_label(model, node)
    holders = [inline_holder(begin) for begin in _page_numbers(node)]
    for own, others in ((spans[0], spans[1:]), (spans[-1], spans[:-1])) if spans else ():
        is_label = old and re.sub(r"[\d\s]", "", own.text) == re.sub(r"[1N\s]", "", old[1])
        if is_label and holders == [own.paragraph.element]:
            return [] if own.text.strip() in (line.strip() for line in new.split("\n")) else others
    return []


def _copy(edit: Edit, part: str) -> Element:
    root = xml.parse(xml.serialize(edit.package.xml(part)))
    for marker in list(root.iter(W.bookmarkStart, W.bookmarkEnd)):
        xml.remove(marker)
    return word_state(edit).ids.renew(root)


def _page_numbers(node: Node) -> list[Element]:
    """Where each PAGE field begins."""
    begins = (field.begin for field in field_codes.fields_in([node.element]) if field.name == "PAGE")
    return [begin for begin in begins if begin is not None and not reader.is_removed(begin)]
