"""Keeps another author's change as it was meant when the change that it was made on top of is settled."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from docpatch.package import xml
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.paragraphs import joins, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import settling, tracked_blocks, tracking


class LaterChanges:
    """Make it before the marks are rejected, and call `keep` before paragraphs are joined."""

    def __init__(self, edit: Edit, marks: Sequence[Element]) -> None:
        self._edit, self._rejected = edit, set(marks)
        self._covered: dict[str, list[Element]] = {}
        """Runs that come back in a paragraph that another author has deleted since, by that author."""
        deletions: dict[Element, list[Element]] = {}
        for mark in (mark for mark in marks if mark.tag in reader.REMOVED and len(mark)):
            if (paragraph := inline_holder(mark)) is not None:
                deletions.setdefault(paragraph, []).append(mark)
        for paragraph, own in deletions.items():
            others = [mark for mark in reader.own(paragraph, *reader.REMOVED) if mark not in self._rejected]
            for mark, author in _deleted_since(paragraph, own, others):
                self._covered.setdefault(author, []).extend(reader.own(mark, W.r, M.r))

    def keep(self, ending: dict[Element, Element]) -> bool:
        """`ending` gives the paragraph of each rejected paragraph mark. Returns whether revisions were added."""
        edit = self._edit
        for author, runs in self._covered.items():
            live = (run for run in runs if edit.package.part_of(run) and not reader.is_removed(run))
            with edit.steps.as_author(author):
                tracked_blocks.mark_runs(edit, live, W.del_)
        heirs = dict(self._heirs(ending))
        for mark in [mark for mark, paragraph in ending.items() if paragraph in heirs]:
            settling.settle(edit, mark, accept=True)
            del ending[mark]
        for paragraph, author in heirs.items():
            with edit.steps.as_author(author):
                tracking.mark_paragraph(edit, paragraph, W.ins)
        return bool(self._covered or heirs)

    def _heirs(self, ending: dict[Element, Element]) -> Iterator[tuple[Element, str]]:
        """What an author typed into a rejected paragraph keeps a paragraph of its own, as that author's insertion."""
        package = self._edit.package
        made = {paragraph: _when(mark) for mark, paragraph in ending.items() if package.part_of(paragraph)}
        nexts = {paragraph: joins.next_paragraph(package, paragraph) for paragraph in made}
        later = set(nexts.values())
        for first in (paragraph for paragraph in made if paragraph not in later):
            chain = [first]
            while (following := nexts.get(chain[-1])) is not None:
                chain.append(following)
            shown = [p for p in chain if reader.shows_anything(p) or p.find(f".//{W.delText}") is not None]
            # Where no paragraph follows, the last that shows anything cannot run on either.
            for paragraph, following in pairwise([*shown, *shown[-1:] * (chain[-1] in made)]):
                if author := _typist(paragraph, made[paragraph]) or _typist(following, made[paragraph]):
                    yield paragraph, author


def _typist(paragraph: Element, since: tuple[str, int]) -> str | None:
    """The author of what is left of a paragraph, if all of that has been inserted since some time."""
    runs = (run for run in reader.own(paragraph, W.r) if run.find(W.commentReference) is None)
    marks = [xml.ancestor(run, *reader.INSERTED) for run in runs]
    later = [mark for mark in marks if mark is not None and _when(mark) > since]
    return later[0].get(W.author) if later and later == marks else None


def accepted_along(marks: Collection[Element]) -> Iterator[Element]:
    """The earlier deletions in paragraphs that these marks delete whole. They have no place to come back to."""
    for paragraph in {settling.ended_by(mark, accept=True) for mark in marks}:
        if paragraph is not None:
            deletions = reader.own(paragraph, W.del_)
            earlier = [own for own in deletions if own not in marks and len(own)]
            later = [own for own in deletions if own in marks]
            yield from (mark for mark, _ in _deleted_since(paragraph, earlier, later))


def _deleted_since(
    paragraph: Element, marks: list[Element], others: list[Element]
) -> list[tuple[Element, str]]:
    """An author who deleted a paragraph's mark and all its text meant the words of earlier deletions too.

    Gives those of the marks, each with that author, if the other revisions amount to such a deletion.
    """
    authors = [own.get(W.author, "") for own in others if xml.parent_of(own).tag == W.rPr]
    theirs = [own for own in others if own.get(W.author, "") in authors[:1]]
    if not marks or not any(map(len, theirs)) or reader.text_of(paragraph):
        return []
    latest = max(map(_when, theirs))
    return [(mark, authors[0]) for mark in marks if _when(mark) < latest]


def _when(mark: Element) -> tuple[str, int]:
    """Within one second, ids tell the order."""
    id_ = mark.get(W.id, "")
    return mark.get(W.date, ""), int(id_) if id_.isdecimal() and len(id_) < 12 else 0
