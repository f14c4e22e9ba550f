"""What a careful reader of a contract checks: typed references, and defined terms."""

import re
from collections.abc import Iterator
from itertools import islice

from docpatch.qa.finding import Finding
from docpatch.word.fields import typed_references
from docpatch.word.model import WordModel

_TERM = r"[“\"]([^“”\"\n]{2,60}?)[,.]?[”\"]"
_DEFINITION = re.compile(
    rf"{_TERM}\s*(?:\([^()]{{1,60}}\)\s*)?"
    r"(?:means|shall mean|(?:has|have|shall have) the (?:same )?meaning|是指|系指|指)"
    rf"|[(（](?:[^()（）“\"]{{0,40}}"
    rf"(?:\b(?:the|this|an?|each|together|collectively|as),? |简称|下称|称为))?{_TERM}[)）]"
)
_BY_REFERENCE = re.compile(r"the (?:same )?meaning$")


def dangling_references(model: WordModel) -> Iterator[Finding]:
    finder = typed_references.Finder(model)
    for reference in finder.references():
        is_of_a_law = re.search(r"\d{3}", reference.number)  # No contract has so many clauses.
        if not reference.places and not is_of_a_law and finder.has_any(reference.word):
            paragraph, text = reference.span.paragraph, reference.span.text
            message = f'"{text}" leads nowhere: nothing in this document has that number.'
            yield Finding(
                "dangling_reference",
                paragraph.part,
                paragraph.element,
                message,
                (reference.word, reference.number),
            )


def renumbered_references(model: WordModel, baseline: WordModel) -> Iterator[Finding]:
    for reference, place in typed_references.renumbered(model, baseline):
        paragraph, text = reference.span.paragraph, reference.span.text
        message = f'"{text}" was typed, and what it meant is now {place.label}.'
        fix = typed_references.fix(model, reference, place)
        yield Finding("renumbered_reference", paragraph.part, paragraph.element, message, text, 0, fix)


def defined_terms(model: WordModel) -> Iterator[Finding]:
    body, places = model.body, dict[str, list[tuple[int, bool]]]()
    for index, text in enumerate(body.texts):
        for found in _DEFINITION.finditer(text):
            if (term := (found[1] or found[2]).strip())[:1].isupper() or term[:1] >= "\u3400":
                places.setdefault(term, []).append((index, bool(_BY_REFERENCE.search(found[0]))))
    everything = "\n".join(text for story in model.stories() for text in story.texts) if places else ""
    for term, own in places.items():
        stem = re.sub(r"(?<=\w{3})(ies|y|s|\(s\))$", "", term)
        pattern = re.escape(stem)
        if term[0] < "\u3400":  # A pattern that starts with the word itself is searched for far faster.
            pattern += rf"(?<!\w{pattern})(?:ies|y|e?s)?(?!\w)"
        if next(islice(re.finditer(pattern, everything), len(own), None), None) is None:
            yield Finding(
                "unused_term",
                body.part,
                body.paragraph(own[0][0]),
                f'"{term}" is defined but never used.',
                term,
            )
        defining = list(dict.fromkeys(index for index, is_pointer in own if not is_pointer))
        for index in defining[1:]:
            first = body.paragraph(defining[0])
            yield Finding(
                "duplicate_term",
                body.part,
                body.paragraph(index),
                f'"{term}" is also defined in {{other}}.',
                term,
                other=first,
            )
