"""Opens a package as the model of its format, importing only that format."""

from docpatch.package.package import Package
from docpatch.text.model import FormatModel


def open_model(package: Package) -> FormatModel:
    if package.format == "word":
        from docpatch.word.format import WordFormat

        return WordFormat(package)
    from docpatch.slides.format import SlidesFormat

    return SlidesFormat(package)
