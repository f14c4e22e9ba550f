"""The links, fields and equations of a paragraph in a shape, table or chart, and how they are rewritten."""

from collections.abc import Callable, Hashable, Iterator

from lxml import etree

from docpatch.drawing import paragraph as runs
from docpatch.drawing import reader, values
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import MC, URIS, A, M, R, qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text import atom_plan, splice_plan
from docpatch.text.marks import Atom, Bound, Kind, Mark, Markup, Plan, link_of, marks_of, visible_fonts
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.stream import Marker, Piece

_MATH = qualified("a14:m")


def _stated(piece: Piece) -> dict[str, Hashable]:
    """The emphasis that a run states itself, for text that inherits from no slide."""
    own = piece.run.find(A.rPr)
    get = dict([] if own is None else own.items()).get
    baseline = values.fraction(get("baseline"))
    found: dict[str, Hashable] = {
        "bold": xml.flag(get("b")),
        "italic": xml.flag(get("i")),
        "size": get("sz"),
    }
    found |= {"superscript": baseline > 0, "subscript": baseline < 0, "underline": get("u", "none") != "none"}
    found["color"] = None if own is None else b"".join(map(etree.tostring, own.iterchildren(A.solidFill)))
    return {name: value for name, value in found.items() if value}


class DrawingMarkup(Markup):
    wraps_links = False
    never_taken = frozenset((A.hlinkClick, "@lang", "@err"))
    not_derived = frozenset(["@baseline"])

    def __init__(self, paragraph: Paragraph, shown: Callable[[Piece], dict[str, Hashable]] = _stated) -> None:
        super().__init__(paragraph)
        self._shown = shown

    def values(self, piece: Piece) -> dict[str, Hashable]:
        is_symbol = reader.symbol_fonts(piece.run) and not any(
            c.isascii() and c.isalnum() for c in piece.text
        )
        return visible_fonts(
            self._shown(piece) | ({"symbol": True} if is_symbol and piece.text.strip() else {}), piece.text
        )

    def read(self) -> Iterator[Piece | Bound | tuple[Mark, int, str]]:
        paragraph, link = self.paragraph, None
        for item in paragraph.stream.items:
            if isinstance(item, Piece):
                first = next((own.first for own in item.enclosures if own.kind == "link"), None)
                if link is not None and link.first is not first:
                    yield Bound(link, False, item.start)
                    link = None
                if link is None and first is not None:
                    yield Bound(link := self._link(first), True, item.start)
                if field := next((own for own in item.enclosures if own.kind == "field"), None):
                    mark = Mark("field", paragraph, item.run)
                    mark.shows = field.source
                    yield mark, item.start, item.text
                else:
                    yield item
            elif isinstance(item, Marker) and next(item.element.iter(M.oMath), None) is not None:
                from docpatch.equations.latex import latex_of

                mark = Mark("equation", paragraph, item.element)
                mark.shows = latex_of(next(item.element.iter(M.oMathPara, M.oMath)))
                yield mark, item.start, ""
        if link is not None:
            yield Bound(link, False, len(paragraph.text))

    def new_thing(self, edit: Edit, kind: Kind, content: str, was: Element | None) -> tuple[Element, None]:
        """Programs that know no equations show its LaTeX."""
        if kind != "equation":
            raise DocpatchError(
                "INVALID_REQUEST", "Only the body of a Word document has notes. Leave out that tag."
            )
        from docpatch.equations.omml import equation

        old = None if was is None else next(was.iter(M.oMathPara, M.oMath))
        math = xml.make(_MATH, None, equation(content, old, in_word=False))
        choice = xml.ancestor(self.paragraph.element, MC.Choice)
        if choice is not None and "a14" in choice.get("Requires", ""):
            return math, None
        both = etree.Element(MC.AlternateContent, nsmap={prefix: URIS[prefix] for prefix in ("mc", "a14")})
        both.append(xml.make(MC.Choice, {"Requires": "a14"}, math))
        both.append(xml.make(MC.Fallback, None, *runs.make_runs(" ".join(content.split()), None)))
        return both, None

    def lend(self, edit: Edit, mark: Mark) -> None:
        if mark.kind != "link" and mark.first is not None:
            mark.copy = [xml.clone(mark.first)]

    def reformat(self, edit: Edit, start: int, end: int, like: Atom) -> None:
        wanted = self._properties(like)
        for run in self.paragraph.isolate(edit, start, end):
            language = xml.attribute(run, A.rPr, "lang")
            order.drop(run, A.rPr)
            if wanted is not None:
                order.insert(run, xml.clone(wanted)).attrib.update({"lang": language} if language else {})

    def write(self, edit: Edit, plan: Plan) -> None:
        paragraph, element, twins = self.paragraph, self.paragraph.element, self.paragraph.second_copies()
        leaving = [
            mark.first for change in plan.changes for mark in marks_of(change.old) if mark.first is not None
        ]
        made = [
            [own for part in atom_plan.stretches(change.new) for own in self._made(*part)]
            for change in plan.changes
        ]
        adds = [xml.tag_of(own) for elements in made for own in elements if own.tag not in (A.r, A.br)]
        with edit.steps.splice(
            element, paragraph.text, plan.hunks, adds=adds, drops=leaving, formats=plan.formats
        ):
            doomed = []
            for change, elements in zip(reversed(plan.changes), reversed(made), strict=True):
                index = self._index_after(change.previous)
                element[index:index] = elements
                pieces = [
                    own for own in paragraph.pieces_in(change.start, change.end) if own.run not in leaving
                ]
                doomed += [runs.isolate(piece, change.start, change.end) for piece in reversed(pieces)]
            if doomed and len(doomed) + len(leaving) == len(runs.content(element)):
                runs.keep_formatting(edit, element, doomed[-1])
            for run in (*doomed, *leaving):
                xml.remove(run)
        hunks = [Hunk(c.start, c.end, "".join(item.text for item in c.new)) for c in plan.changes]
        with edit.steps.supporting():
            for twin in twins:
                twin.splice(edit, splice_plan.plan(Span.whole(twin), hunks))

    def _link(self, run: Element) -> Mark:
        mark = Mark("link", self.paragraph, run)
        id_ = xml.attribute(run, f"{A.rPr}/{A.hlinkClick}", R.id)
        relationship = self.paragraph.package.relationship(self.paragraph.part, id_)
        mark.shows = relationship.target if relationship and relationship.external else ""
        mark.copy = [xml.clone(click) for click in run.iterfind(f"{A.rPr}/{A.hlinkClick}")]
        mark.tooltip = mark.copy[0].get("tooltip")
        return mark

    def _index_after(self, item: Atom | Bound | None) -> int:
        element = self.paragraph.element
        if not isinstance(item, Atom):
            return len(element.findall(A.pPr))
        own = None if item.thing is None else item.thing.first
        if own is None:
            own = runs.divide(self.paragraph.piece_at(item.start), item.start + 1, after=True)
        return element.index(own) + 1

    def _made(self, item: Atom | Bound, text: str) -> list[Element]:
        assert isinstance(item, Atom)
        if item.thing is None:
            return runs.make_runs(text, self._properties(item))
        return item.thing.copy or [xml.clone(own) for own in [item.thing.first] if own is not None]

    def _properties(self, atom: Atom) -> Element | None:
        formatting, paragraph, link = atom.formatting, self.paragraph, link_of(atom)
        if formatting.source is None:
            found = runs.typing_properties(paragraph.element)
        else:
            is_here = atom.like >= 0 and formatting.paragraph is paragraph
            found = (paragraph.piece_at(atom.like) if is_here else formatting.source).run.find(A.rPr)
        if found is None and link is None:
            return None
        found = xml.make(A.rPr) if found is None else runs.renamed(found, A.rPr)
        order.drop(found, A.hlinkClick)
        for click in link.copy if link else ():
            order.insert(found, xml.clone(click))
        if formatting.is_derived:
            found.attrib.pop("baseline", "")
        return found
