"""Changes the letter case of a field's result through its switches, so that an update keeps the change."""

from collections.abc import Sequence

from docpatch.package import fields
from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.paragraph import PlacedHunk, Span
from docpatch.text.stream import Enclosure
from docpatch.word.fields import field_codes
from docpatch.word.fields.field_results import of_marker
from docpatch.word.paragraphs import extents
from docpatch.word.revisions import tracking

_SWITCHES = (["Lower"], ["FirstCap"], ["Lower", "FirstCap"], ["Lower", "Caps"], ["DBCHAR"], ["SBCHAR"])
# The fields whose result is one piece of text. Others, such as citations, take no such switch.
_TAKING_SWITCHES = {
    "AUTHOR", "COMMENTS", "CREATEDATE", "DATE", "DOCPROPERTY", "DOCVARIABLE", "FILENAME", "FILLIN", "IF", "INFO",
    "KEYWORDS", "LASTSAVEDBY", "MERGEFIELD", "NOTEREF", "NUMCHARS", "NUMPAGES", "NUMWORDS", "PAGE", "PAGEREF",
    "PRINTDATE", "QUOTE", "REF", "REVNUM", "SAVEDATE", "SECTION", "SECTIONPAGES", "SEQ", "STYLEREF", "SUBJECT",
    "TEMPLATE", "TIME", "TITLE", "USERADDRESS", "USERINITIALS", "USERNAME",
}  # fmt: skip


def add(edit: Edit, result: Span, field: Enclosure, wanted: Sequence[str]) -> bool:
    """Returns False, having done nothing, if no switch turns the result into a `wanted` text of its length."""
    if field.first is None or field.last is None or fields.name_of(field.source) not in _TAKING_SWITCHES:
        return False
    if result.text in wanted:
        return True
    switches = next((own for own in _SWITCHES if fields.cased(result.text, own) in wanted), None)
    if switches is None or len(new := fields.cased(result.text, switches)) != len(result.text):
        return False
    paragraph = result.paragraph
    if (separator := field_codes.in_long_form(edit, of_marker(field.first)).separate) is None:
        return False
    anchor = extents.own_run(edit, separator)
    code = field_codes.make_field(" ".join(f"\\* {own}" for own in switches), [], anchor.find(W.rPr))[1]
    with edit.steps.inline(paragraph.element, W.instrText):
        tracking.insert_runs(edit, [code], anchor, after=False)
    hunks = [
        Hunk(piece.start, piece.end, text, piece.start)
        for piece in paragraph.pieces_in(result.start, result.end)
        if (text := new[piece.start - result.start : piece.end - result.start]) != piece.text
    ]
    paragraph.splice(edit, list(map(PlacedHunk, hunks)))
    return True
