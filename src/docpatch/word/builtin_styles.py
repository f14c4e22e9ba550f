"""Gives the id of a style that a request names."""

from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel


def ensure(edit: Edit, model: WordModel, name: str, type_: str) -> str:
    return model.styles.require(name, type_)
