"""Finds a Word document's fields, and builds their markup."""

from collections.abc import Iterable

from docpatch.package import fields, xml
from docpatch.package.fields import Field
from docpatch.package.namespaces import XML, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.paragraphs import reader, runs
from docpatch.word.revisions import tracking


def fields_in(roots: Iterable[Element]) -> list[Field]:
    return fields.read_fields(
        leaf for root in roots for leaf in reader.own(root, *fields.LEAVES, W.fldSimple)
    )


MARKERS = (W.fldChar, W.instrText, W.fldChar, W.fldChar)
"""Those of one new field."""


def make_field(instruction: str, result: list[Element], properties: Element | None = None) -> list[Element]:
    """The runs of a field around those of its result: one for each marker, as Word writes them."""

    def run(leaf: Element) -> Element:
        made = runs.make_run("", properties)
        made.append(leaf)
        return made

    begin, separate, end = (
        run(xml.make(W.fldChar, {W.fldCharType: k})) for k in ("begin", "separate", "end")
    )
    code = run(xml.make(W.instrText, {XML.space: "preserve"}, text=f" {instruction.strip()} "))
    return [begin, code, separate, *result, end]


def write_code(edit: Edit, field: Field, instruction: str) -> None:
    """Give a field another instruction. It is never tracked."""
    for leaf in field.own_leaves:
        if leaf.tag == W.fldSimple:
            edit.steps.set(leaf, {W.instr: instruction})
        elif leaf.tag == W.instrText:
            edit.steps.set(leaf, {XML.space: "preserve"})
            edit.steps.set_text(leaf, instruction)
            instruction = ""


def enclose(edit: Edit, first: Element, last: Element, instruction: str) -> None:
    """Make the inline elements from `first` to `last` the result of a new field. Call it within an `inline` step."""
    properties = None if instruction.startswith("HYPERLINK") else first.find(W.rPr)
    *opening, end = make_field(instruction, [], properties)
    tracking.insert_runs(edit, [end], last, after=True)
    tracking.insert_runs(edit, opening, first, after=False)


def expand(edit: Edit, simple: Element) -> list[Element]:
    """Write a `w:fldSimple` in the long form, which alone can be tracked. Returns what takes its place."""
    *opening, end = make_field(simple.get(W.instr, ""), [], simple.find(f".//{W.r}/{W.rPr}"))
    data, begin = simple.findall(W.fldData), opening[0][-1]
    begin.extend(map(xml.clone, data))
    begin.attrib.update({name: value for name, value in simple.items() if name != W.instr})
    edit.steps.insert(opening, before=simple)
    edit.steps.insert(end, after=simple)
    edit.steps.remove(*data)
    return [*opening, *edit.steps.unwrap(simple), end]


def in_long_form(edit: Edit, field: Field) -> Field:
    """The field, expanded if it is a `w:fldSimple`."""
    is_simple = field.begin is not None and field.begin.tag == W.fldSimple
    return fields_in(expand(edit, field.begin))[0] if field.begin is not None and is_simple else field
