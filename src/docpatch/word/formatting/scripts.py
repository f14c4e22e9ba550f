"""Gives new text the direction and language that Word needs to set its script."""

from collections.abc import Sequence

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text import scripts
from docpatch.text.paragraph import Paragraph
from docpatch.word.formatting import inheritance
from docpatch.word.model import word_model
from docpatch.word.paragraphs import reader

_TWINS = {W.b: W.bCs, W.i: W.iCs, W.sz: W.szCs}
"""Right-to-left text obeys the second of each."""


def mark(edit: Edit, paragraph: Paragraph, hunks: Sequence[Hunk]) -> None:
    """New text is the author's own, so under tracking its formatting needs no record."""
    model = word_model(edit)
    has_letters = any(map(str.isalpha, paragraph.text))
    for start, end, language in _ranges(paragraph.text, hunks) if has_letters else ():
        if not language and not any(map(reader.is_on, paragraph.element.iter(W.rtl))):
            continue  # Latin text with a sign such as the euro's needs no reading of the styles.
        is_rtl = language in scripts.RIGHT_TO_LEFT
        slot = W.eastAsia if language[:2] in ("zh", "ja", "ko") else W.bidi
        layers = inheritance.of_run(model, paragraph.element, paragraph.piece_at(start).run)
        direction, own = inheritance.nearest(layers, W.rtl), inheritance.nearest(layers, W.lang, slot)
        stated = own and own.properties.get(slot)
        wanted = scripts.refined(language, [stated])
        if is_rtl == bool(direction and reader.is_on(direction.properties)) and wanted in ("", stated):
            continue
        names = (W.rtl, W.lang, *_TWINS.values())
        with (
            edit.steps.supporting(),
            edit.steps.format(paragraph.element, paragraph.text, start, end, *names),
        ):
            for run in paragraph.isolate(edit, start, end):
                properties = order.ensure(run, W.rPr)
                order.drop(properties, W.rtl)
                if is_rtl:
                    order.insert(properties, xml.make(W.rtl))
                    for plain in list(properties.iterchildren(*_TWINS)):
                        if properties.find(twin := _TWINS[xml.tag_of(plain)]) is None:
                            order.insert(properties, xml.make(twin, dict(plain.items())))
                if wanted not in ("", stated):
                    order.ensure(properties, W.lang).set(slot, wanted)


def _ranges(text: str, hunks: Sequence[Hunk]) -> list[tuple[int, int, str]]:
    """A run states a language for each script, so only a change of direction needs a run of its own."""
    found: list[tuple[int, int, str]] = []
    for start, end, language in scripts.written(text, hunks):
        first, last, earlier = found[-1] if found else (0, -1, "")
        if (
            last == start
            and not (earlier and language)
            and (earlier or language) not in scripts.RIGHT_TO_LEFT
        ):
            found[-1] = (first, end, earlier or language)
        else:
            found.append((start, end, language))
    return found
