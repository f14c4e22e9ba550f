"""The slides that a Word document's outline gives: one for each top heading."""

from docpatch.compose.spec import Slide
from docpatch.errors import DocpatchError
from docpatch.export.blocks import Line, Rows
from docpatch.export.word_blocks import Reader
from docpatch.package.package import Package
from docpatch.text.content import Content
from docpatch.word.format import WordFormat


def slides(data: bytes) -> list[Slide]:
    """Lower headings and paragraphs become bullets, and each table gets a slide of its own. Long slides continue."""
    package = Package(data)
    if package.format != "word":
        raise DocpatchError("UNSUPPORTED_FILE", '"outline" names a Word document with headings.')
    model = WordFormat(package)
    blocks = [
        block
        for block in Reader(model).blocks(model.body.node)
        if isinstance(block, Rows) or (isinstance(block, Line) and _text(block))
    ]
    if (top := min((b.heading for b in blocks if isinstance(b, Line) and b.heading), default=None)) is None:
        raise DocpatchError(
            "INVALID_REQUEST", "The document has no headings, so it gives no slides. Apply heading styles."
        )
    made: list[Slide] = []
    depth = 0
    for block in blocks:
        if isinstance(block, Rows):
            rows = [["\n".join(map(_text, cell)) for cell in row] for row in block.cells]
            if (
                made
                and not (made[-1].bullets or made[-1].table or made[-1].subtitle)
                and (len(made) > 1 or blocks[0] is not block)
            ):
                made[-1].table = rows
            else:
                made.append(Slide(title=made[-1].title if made else None, table=rows, continued=True))
        elif isinstance(block, Line) and (block.heading == top or not made):
            made.append(Slide(title=_text(block), continued=True))
            depth = 0
        elif isinstance(block, Line):
            if made[-1].table:
                made.append(Slide(title=made[-1].title, continued=True))
            level = block.heading - top - 1 if block.heading else depth + block.level
            depth = level + 1 if block.heading else depth
            made[-1].bullets = [*(made[-1].bullets or ()), Content(text=_text(block), level=min(level, 8))]
    return made


def _text(line: Line) -> str:
    return " ".join("".join(words.text for words in line.words if not words.is_note).split())
