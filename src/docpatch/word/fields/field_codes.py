"""The markers and code of Word's fields, which nest, cross paragraphs and split their code over runs."""

import re
from collections.abc import Callable, Iterable

from docpatch.package import xml
from docpatch.package.namespaces import XML, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.paragraphs import reader, runs
from docpatch.word.revisions import tracking

LEAVES = (W.fldChar, W.instrText, W.delInstrText)
_CASES: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "caps": lambda text: re.sub(r"\w[\w'\u2019]*", lambda word: word[0].capitalize(), text),
    "firstcap": lambda text: text[:1].upper() + text[1:],
}


class Field:
    """A marker that lies outside what was read is None. A `w:fldSimple` is its own `begin` and `end`."""

    def __init__(self, begin: Element | None) -> None:
        self.begin = begin
        self.separate: Element | None = None
        self.end: Element | None = None
        self.leaves = [] if begin is None else [begin]
        """All that is not its result: its markers, and its code with any fields in that."""
        self.instruction = ""

    @property
    def name(self) -> str:
        return next(iter(self.instruction.upper().split()), "")

    @property
    def formats(self) -> list[str]:
        """The word after each `\\*` switch, such as "ROMAN" or "Upper"."""
        return re.findall(r'\\\*\s*"?(\w+)', self.instruction)

    def cased(self, text: str) -> str:
        """The text in the letter case that the switches ask for."""
        for word in self.formats:
            text = _CASES.get(word.lower(), str)(text)
        return text

    @property
    def is_whole(self) -> bool:
        return self.begin is not None and self.end is not None


def read(elements: Iterable[Element]) -> list[Field]:
    """The fields among markers, code and `w:fldSimple` elements that are given in document order."""
    found: list[Field] = []
    open_fields: list[Field] = []
    for leaf in elements:
        kind = leaf.get(W.fldCharType)
        for outer in open_fields:
            if (
                outer.separate is None
                and leaf.tag != W.fldSimple
                and (kind == "begin" or outer is not open_fields[-1])
            ):
                outer.leaves.append(leaf)
        if leaf.tag == W.fldSimple:
            found.append(field := Field(leaf))
            field.end, field.instruction = leaf, leaf.get(W.instr, "")
            continue
        if kind == "begin" or not open_fields:
            found.append(Field(leaf if kind == "begin" else None))
            open_fields.append(found[-1])
        field = open_fields[-1]
        if kind != "begin":
            field.leaves.append(leaf)
        if kind == "separate":
            field.separate = leaf
        elif kind == "end":
            open_fields.pop().end = leaf
        elif leaf.tag == W.instrText:
            field.instruction += leaf.text or ""
    return found


def fields_in(roots: Iterable[Element]) -> list[Field]:
    return read(leaf for root in roots for leaf in reader.own(root, *LEAVES, W.fldSimple))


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


def enclose(edit: Edit, first: Element, last: Element, instruction: str) -> None:
    """Make the inline elements from `first` to `last` the result of a new field. Call it within an `inline` step."""
    properties = None if instruction.startswith("HYPERLINK") else first.find(W.rPr)
    *opening, end = make_field(instruction, [], properties)
    tracking.insert_runs(edit, [end], last, after=True)
    tracking.insert_runs(edit, opening, first, after=False)


def quoted(text: str) -> str:
    """Text as one argument of a field, whatever it holds. Word also ends an argument at a curly quote."""
    return '"' + re.sub(r'["\\\u201c\u201d]', r"\\\g<0>", text) + '"'


def arguments(instruction: str) -> dict[str, str]:
    """The argument after each switch, such as "\\l". The field's own has the key ""."""
    found: dict[str, str] = {}
    switch = ""
    for quote, word in re.findall(r'"((?:\\.|[^"\\])*)"?|(\\[^\s"]|[^\s"]+)', instruction)[1:]:
        if word.startswith("\\") and len(word) == 2:
            found[switch := word.lower()] = ""
        elif not found.get(switch):
            found[switch], switch = re.sub(r"\\(.)", r"\1", quote) or word, ""
    return found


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
