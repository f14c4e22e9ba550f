"""Opens a package as the model of its format, importing only that format."""

from docpatch.package.package import Package
from docpatch.text.model import TextModel


def open_model(package: Package) -> TextModel:
    if package.format == "word":
        from docpatch.word.model import WordModel

        return WordModel(package)
    from docpatch.slides.model import SlidesModel

    return SlidesModel(package)
