"""Writes run and paragraph formatting."""

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W, qualified
from docpatch.protocol.edit import Edit
from docpatch.text.content import ParagraphFormat, RunFormat
from docpatch.word import tracking
from docpatch.word.paragraph import WordParagraph


def format_runs(edit: Edit, paragraph: WordParagraph, start: int, end: int, wanted: RunFormat) -> None:
    settings = _run_settings(wanted)
    edit.allow.looks(paragraph.element, paragraph.text, start, end, *settings, "w:rPrChange")
    for run in paragraph.isolate(edit, start, end):
        properties = order.ensure(run, W.rPr)
        before = tracking.recordable(properties)
        for name, attributes in settings.items():
            order.put(properties, xml.make(qualified(name), attributes))
        if not tracking.is_own_insertion(edit, run.getparent()):
            tracking.record_change(edit, properties, before)


def format_paragraph(edit: Edit, paragraph: WordParagraph, wanted: ParagraphFormat) -> None:
    edit.allow.properties(paragraph.element, "w:pPr/w:pStyle", "w:pPr/w:numPr/w:ilvl", "w:pPr/w:pPrChange")
    properties = order.ensure(paragraph.element, W.pPr)
    with tracking.changing(edit, properties):
        if wanted.style is not None:
            order.put(properties, xml.make(W.pStyle, {W.val: paragraph.model.style_id(edit, wanted.style)}))
        if wanted.level is not None:
            if (numbering := properties.find(W.numPr)) is None:
                raise DocpatchError("INVALID_REQUEST", '"level" needs a paragraph that is in a list.')
            order.put(numbering, xml.make(W.ilvl, {W.val: str(wanted.level)}))


def _run_settings(wanted: RunFormat) -> dict[str, dict[str, str]]:
    settings: dict[str, dict[str, str]] = {}
    for name, switch in (("w:b", wanted.bold), ("w:i", wanted.italic)):
        if switch is not None:
            settings[name] = settings[name + "Cs"] = {} if switch else {W.val: "0"}
    if wanted.underline is not None:
        settings["w:u"] = {W.val: "single" if wanted.underline else "none"}
    if wanted.size is not None:
        settings["w:sz"] = settings["w:szCs"] = {W.val: str(round(wanted.size * 2))}
    if wanted.font is not None:
        settings["w:rFonts"] = dict.fromkeys((W.ascii, W.hAnsi, W.eastAsia, W.cs), wanted.font)
    if wanted.color is not None:
        settings["w:color"] = {W.val: wanted.color.lstrip("#").upper()}
    return settings
