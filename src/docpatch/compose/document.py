"""Turns a document's spec into operations on a template whose body is a row of empty paragraphs.

Those are slots. Text goes in before the next free one, and a table, picture, chart, break or table of contents
uses one up. So no block takes its formatting from another, and the order never depends on what an operation returns.
"""

from itertools import repeat

from msgspec.structs import replace

from docpatch.compose import plan
from docpatch.compose.plan import OBJECTS, Plan
from docpatch.compose.spec import Block, Passed, WordDocument
from docpatch.errors import DocpatchError
from docpatch.text.content import Content
from docpatch.word.formatting.styles import Styles

# Each kind of block, with the other fields that it may have.
_KINDS = {
    "heading": ("level", "style", "alignment"),
    "text": ("style", "alignment"),
    "runs": ("style", "alignment"),
    "bullets": ("style", "marker"),
    "numbered": ("style", "marker", "continued"),
    "table": ("caption",),
    "image": ("caption", "alignment"),
    "chart": ("caption",),
    "markdown": (),
    "contents": (),
    "page_break": (),
}
_AFTER_TABLE_POINTS = 10


def planned(spec: WordDocument, styles: Styles, *, has_footer: bool) -> tuple[Plan, int]:
    """The operations, and the number of slots that they need."""
    body = _Body(styles, continues=any(isinstance(b, Block) and b.continued for b in spec.blocks))
    steps = body.steps
    if isinstance(spec.theme, dict):
        raise DocpatchError(
            "INVALID_REQUEST", "theme: A document takes its theme from its template.", place="theme"
        )
    if spec.paper or spec.orientation or spec.margins:
        steps.add(
            "paper", "format_section", paper=spec.paper, orientation=spec.orientation, margins=spec.margins
        )
    for name, text in (("title", spec.title), ("subtitle", spec.subtitle)):
        if text:
            body.write(name, [Content(text=text, style=name.capitalize())])
    for index, block in enumerate(spec.blocks):
        with plan.at(place := f"blocks[{index}]"):
            body.add(place, Block(text=block) if isinstance(block, str) else block)
    if spec.header:
        steps.add("header", "set_header_footer", kind="header", text=spec.header)
    _footer(steps, spec, has_footer=has_footer)
    steps.describe(spec, spec.title)
    return steps, body.finish()


def _footer(steps: Plan, spec: WordDocument, *, has_footer: bool) -> None:
    """Add the spec's footer. Without one, the template's own stays."""
    numbered = bool(spec.footer or not has_footer) if spec.page_numbers is None else spec.page_numbers
    if not (spec.footer or numbered):
        return
    text = spec.footer or None
    if isinstance(text, str) and numbered and not text[-1].isspace():
        text += "  \u00b7  "
    alignment = None if has_footer else "center"
    steps.add(
        "footer", "set_header_footer", kind="footer", text=text, page_number=numbered, alignment=alignment
    )


class _Body:
    def __init__(self, styles: Styles, *, continues: bool) -> None:
        self._styles, self._continues = styles, continues
        self.steps = Plan()
        self._used = 0
        self._last_kind = ""
        self._last_numbered: str | None = None
        self._spare: list[str] = []
        self._contents: list[tuple[str, str, Passed]] = []

    @property
    def _slot(self) -> str:
        return f"p{self._used + 1}"

    def write(self, place: str, paragraphs: list[Content]) -> str:
        if self._last_kind == "table":  # Word gives a table no space below it.
            self._spare.append(f"p{self._used}")
            if paragraphs[0].style and not paragraphs[0].style.startswith("Heading"):
                paragraphs[0] = replace(paragraphs[0], space_before=_AFTER_TABLE_POINTS)
        self._last_kind = "text"
        return self.steps.make(place, "insert_paragraph_before", self._slot, text=paragraphs)

    def add(self, place: str, block: Block) -> None:
        kind = _kind_of(block)
        place = place if kind == "text" else f"{place}.{kind}"
        if kind in ("heading", "text", "runs"):
            style = block.style or (f"Heading {block.level or 1}" if kind == "heading" else "Normal")
            text = block.heading if kind == "heading" else block.text
            self.write(
                place,
                plan.paragraphs(
                    [Content(text=text, runs=block.runs, style=style, alignment=block.alignment)]
                ),
            )
        elif kind == "markdown":
            self._spare += [f"p{self._used}"] if self._last_kind == "table" else []
            self.steps.add(place, "insert_paragraph_before", self._slot, markdown=block.markdown)
            self._last_kind = "text"
        elif kind in ("bullets", "numbered"):
            self._list(place, block)
        elif getattr(block, kind) is not False:
            self._object(place, kind, block)

    def _list(self, place: str, block: Block) -> None:
        is_numbered = block.numbered is not None
        items = plan.paragraphs(block.numbered or block.bullets or [])
        if not items:
            return
        if block.continued and block.marker:
            raise DocpatchError(
                "INVALID_REQUEST", 'A list that continues keeps its marker. Leave out "marker".'
            )
        if block.continued and self._last_numbered is None:
            raise DocpatchError("INVALID_REQUEST", 'There is no "numbered" block before it to continue.')
        own = self._own_list_styles(block, items)
        styles = [
            item.style or block.style or name
            for item, name in zip(items, own or repeat("List Paragraph"), strict=False)
        ]
        made = self.write(
            place, [replace(item, style=s, level=None) for item, s in zip(items, styles, strict=True)]
        )
        each = [made] if len(items) == 1 else [f"{made}/p{n + 1}" for n in range(len(items))]
        if block.continued:
            self.steps.add(place, "set_list", made, continue_from=self._last_numbered, level=0)
        elif is_numbered:
            marker = None if own else block.marker or "1."  # A marker makes a new list, with all nine levels.
            self.steps.add(place, "set_list", made, kind="number", marker=marker, restart=bool(own) or None)
        else:
            self.steps.add(place, "set_list", made, kind="bullet", marker=block.marker)
        for address, item in zip(each, items, strict=True):
            if item.level and not own:
                self.steps.add(place, "set_list", address, level=item.level)
        if is_numbered:
            self._last_numbered = each[0]

    def _own_list_styles(self, block: Block, items: list[Content]) -> list[str]:
        """The template's style for each item, if it has them all. Its numbers serve short, flat lists only."""
        is_numbered = block.numbered is not None
        kind = "Number" if is_numbered else "Bullet"
        names = [f"List {kind} {(item.level or 0) + 1}".removesuffix(" 1") for item in items]
        is_plain = not (
            block.marker or (is_numbered and (self._continues or any(item.level for item in items)))
        )
        return names if is_plain and all(map(self._styles.find, set(names))) else []

    def _object(self, place: str, kind: str, block: Block) -> None:
        slot, steps = self._slot, self.steps
        fields = plan.fields_of(block, kind) if kind in OBJECTS else {}
        if kind == "table":
            steps.add(place, "add_table", slot, **fields, before=True)
        elif kind == "image":
            steps.add(place, "add_image", slot, **({"alignment": block.alignment} | fields), position="start")
            if block.caption:
                steps.add(place, "format_paragraph", slot, keep_with_next=True)
        elif kind == "contents":
            given = block.contents
            title = {"title": given} if isinstance(given, str) else {}
            self._contents.append((place, slot, plan.passed(given) if isinstance(given, dict) else title))
        else:
            if block.caption:
                steps.add(place, "format_paragraph", slot, keep_with_next=True)
            if kind == "chart":
                steps.add(place, "add_chart", slot, **fields, position="before")
            else:
                steps.add(place, "insert_break", slot, kind="page", before=True)
            self._spare.append(slot)
        self._used, self._last_kind = self._used + 1, kind
        if block.caption:
            self.write(place, [Content(text=block.caption, style="Caption")])

    def finish(self) -> int:
        if self._last_kind in ("text", ""):
            self._spare += [self._slot] if self._last_kind else []
            self._used += 1
        for slot in self._spare:
            self.steps.add("blocks", "delete_paragraph", slot)
        # Last, when every heading is there and on its page.
        for place, slot, fields in self._contents:
            self.steps.add(place, "insert_table_of_contents", slot, **fields, before=True)
        return self._used


def _kind_of(block: Block) -> str:
    given = [name for name in block.__struct_fields__ if getattr(block, name) is not None]
    kinds = [name for name in given if name in _KINDS]
    if len(kinds) != 1:
        message = f"A block has exactly one of {', '.join(_KINDS)}. Give each its own block."
        raise DocpatchError("INVALID_REQUEST", message, valid=list(_KINDS))
    if stray := [name for name in given if name not in (*kinds, *_KINDS[kinds[0]])]:
        name = stray[0].replace("continued", "continue")
        raise DocpatchError("INVALID_REQUEST", f'"{name}" does not go with "{kinds[0]}". Leave it out.')
    return kinds[0]
