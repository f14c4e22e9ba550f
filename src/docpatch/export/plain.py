"""Blocks as plain text: a line for each paragraph or table row, with tabs between cells."""

from collections.abc import Iterable, Iterator

from docpatch.export.blocks import Block, Line, Note


def written(blocks: Iterable[Block]) -> str:
    return "".join(f"{line}\n" for block in blocks for line in _lines(block)).lstrip("\n")


def text_of(line: Line) -> str:
    text = "".join(f"[{words.text}]" if words.is_note else words.text for words in line.words)
    return (f"{line.label} {text}" if line.label else text).replace("\v", "\n")


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Line):
        yield f"\n{text_of(block)}" if block.heading else "  " * block.level + text_of(block)
    elif isinstance(block, Note):
        yield f"[{block.number}] " + "\n".join(map(text_of, block.lines)).strip()
    else:
        yield from (
            "\t".join(" ".join(" ".join(map(text_of, cell)).split()) for cell in row) for row in block.cells
        )
