"""Replacing a shape's whole text."""

from typing import ClassVar

from docpatch.text.operations.rewrite_text import ReplaceWhole


class ReplaceShapeText(ReplaceWhole, tag="replace_shape_text", kw_only=True):
    """Give a shape new text. Paragraphs and words that stay keep their formatting; new ones take their neighbour's."""

    kinds = ("shape", "notes", "cell")
    example: ClassVar = {
        "target": "s3#9f2c/body",
        "text": ["Revenue is up", {"text": "Led by Asia", "level": 1}],
    }
